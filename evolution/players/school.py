"""Trains a game's instinct on its random practice levels, by proximal policy optimisation.

Evolution scores a whole episode at a time, which is too little to go on for thousands of weights. Here each
decision gets its own credit. This runs only when a game's senses or rules change, never during a probe.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.hooks import Vector
from engines.route_game import RouteGame
from engines.stage import Stage
from evolution.crew import Crew, Progress
from evolution.players.backprop import Floats, Trainable
from evolution.players.brain import Brain
from evolution.players.instinct import newborn
from evolution.players.personas import USUAL_PANEL, load_persona
from evolution.players.practice import HARM_COST, Practice
from evolution.routes.chart import TASTES, Charter, has_route
from evolution.routes.sections import JUDGED_PAST, divide
from resources import RESOURCES

LEVELS_PER_ROUND, LEAST_LEVELS = 4 / 3, 12
LESSONS_PER_ROUND, EPISODES_PER_LESSON, TASKS = 192, 5, 4
# Most practice goes to the lessons that are passed about half the time.
LEAST_ATTENTION, HOPE = 0.1, 0.15
NEWS_WEIGHT = 0.4  # of a lesson's latest pass rate, in its running mean
BATCH = 2048
FIRST_STEP, LAST_STEP = 3e-3, 5e-5
CRITIC_HIDDEN = 96
FIRST_DISCOUNT, LAST_DISCOUNT = 0.985, 0.999  # for each decision; patience grows with skill
TRACE_DECAY = 0.93
CLIP = 0.2
# A pull toward the urges. Where tossing a coin does as well, as in tapping a button, nothing else would make a
# network take sides, and in a probe it has no coin.
OBEDIENCE = 0.04
FIRST_CURIOSITY = 0.004  # the weight of entropy, which falls to nothing
# A pass is worth 1 and a failure nothing; a penalty would teach a beginner to stand still.
FIRST_TILE_REWARD, LAST_TILE_REWARD = 0.02, 0.002
WHIMS = np.log(np.arange(1, 4096) / np.arange(4095, 0, -1)).astype(np.float32)  # logistic, so outputs are log-odds


class Experience(NamedTuple):
    """The first three have a row for each decision."""

    senses: Floats
    pressed: NDArray[np.bool_]
    rewards: Floats
    lengths: NDArray[np.int64]  # of the episodes
    pass_rates: NDArray[np.float64]  # of the lessons


def curriculum(game: RouteGame, random: np.random.Generator, level_count: int) -> list[Practice]:
    """Sections of random levels, for the shipped personas in turn, without those that a persona cannot do."""
    personas = [load_persona(RESOURCES / "personas" / f"{name}.yaml") for name in USUAL_PANEL]
    lessons = []
    for index in range(level_count):
        stage, persona = Stage(game.practice_level(random)), personas[index % len(personas)]
        survey = game.survey(stage.world, stage.spawn)
        if has_route(survey):
            way = Charter(stage, survey, persona).way(random.choice(TASTES))
            unable = way.guide["remaining"][way.path["source"][way.path["needs"] & game.bits_of(persona.never) != 0]]
            for section in divide(stage.level, survey, way).sections:
                first, last = way.guide["remaining"][[section.entry, section.exit]]
                if not ((unable <= first) & (unable >= last - JUDGED_PAST)).any():
                    lessons.append(Practice(section.lesson, persona))
    return lessons


def _between(first: float, last: float, share: float) -> float:
    return first + (last - first) * min(share, 1)


def _gather(lessons: list[Practice], weights: Vector, sense_count: int, done: float, seed: int) -> Experience:
    random = np.random.default_rng(seed)
    played = [lesson.starts(EPISODES_PER_LESSON, random) for lesson in lessons]
    thoughts = np.vstack(
        [lesson.arena.explore(weights, starts, WHIMS) for lesson, starts in zip(lessons, played, strict=True)]
    )
    episodes = np.concatenate(played, dtype=played[0].dtype)
    episodes = episodes[episodes["thought_count"] > 0]
    last, remaining, harm = episodes["thought_count"].cumsum() - 1, thoughts[:, -2], thoughts[:, -1]
    gains, hits = -np.diff(remaining, append=0), np.diff(harm, append=0)
    gains[last] = remaining[last] - episodes["least_remaining"] - episodes["least_chores"]
    hits[last] = episodes["harm"] - harm[last]
    rewards = (_between(FIRST_TILE_REWARD, LAST_TILE_REWARD, 2 * done) * gains - HARM_COST * hits).astype(np.float32)
    rewards[last] += episodes["won"]
    senses, pressed = thoughts[:, :sense_count], thoughts[:, sense_count:-2] > 0
    return Experience(
        senses,
        pressed,
        rewards,
        episodes["thought_count"],
        np.array([it["won"].mean() for it in played]),
    )


def _advantages(experience: Experience, values: Floats, discount: float) -> Floats:
    """Generalised advantage estimates."""
    lengths, last = experience.lengths, experience.lengths.cumsum() - 1
    later = np.roll(values, -1)
    later[last] = 0
    advantages: Floats = experience.rewards + discount * later - values
    for back in range(1, lengths.max()):
        rows = last[lengths > back] - back
        advantages[rows] += discount * TRACE_DECAY * advantages[rows + 1]
    return advantages


def _chances(outputs: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * outputs))


def _likelihood(chances: Floats, pressed: NDArray[np.bool_]) -> Floats:
    return np.asarray(np.maximum(np.where(pressed, chances, 1 - chances), 1e-4).prod(axis=1))


def _improve(
    player: Trainable,
    critic: Trainable,
    experience: Experience,
    urges: list[int],
    done: float,
    random: np.random.Generator,
) -> None:
    """`urges` are columns of the senses: one for each output, or none."""
    values = critic.forward(experience.senses)[:, 0]
    advantages = _advantages(experience, values, _between(FIRST_DISCOUNT, LAST_DISCOUNT, 2 * done))
    targets, advantages = values + advantages, (advantages - advantages.mean()) / (advantages.std() + 1e-6)
    was_likely = _likelihood(_chances(player.forward(experience.senses)), experience.pressed)
    step, curiosity = _between(FIRST_STEP, LAST_STEP, done), FIRST_CURIOSITY * (1 - done)
    for rows in np.array_split(random.permutation(len(values)), max(len(values) // BATCH, 1)):
        senses, pressed, advantage = experience.senses[rows], experience.pressed[rows], advantages[rows]
        outputs = player.forward(senses)
        chances = _chances(outputs)
        ratio = _likelihood(chances, pressed) / was_likely[rows]
        gain = np.where((ratio - 1) * np.sign(advantage) < CLIP, ratio * advantage, 0)
        slopes = gain[:, None] * (pressed - chances) - curiosity * outputs * chances * (1 - chances)
        player.climb(slopes + OBEDIENCE * ((senses[:, urges] > 0) - chances) if urges else slopes, step)
        critic.climb(targets[rows, None] - critic.forward(senses), step)


def school(game: RouteGame, start: Vector | None, rounds: int, crew: Crew) -> Vector:
    """Given a trained network to start from, it skips the first half of the course, which is for beginners."""
    random = np.random.default_rng(0)
    crew.tell(Progress("Drawing practice levels"))
    lessons = curriculum(game, random, max(int(rounds * LEVELS_PER_ROUND), LEAST_LEVELS))
    wiring = Brain.knowing_the_route(game).wiring
    senses, urges = int(wiring.inputs), [game.route_labels.index(urge) for urge in game.urges]
    player = Trainable(newborn(game) if start is None else start, senses, wiring.hidden)
    critic_size = (senses + 2) * CRITIC_HIDDEN + 1
    critic = Trainable(random.normal(0, 1 / np.sqrt(CRITIC_HIDDEN), critic_size), senses, CRITIC_HIDDEN)
    pass_rates = np.full(len(lessons), 0.5)
    for number, done in enumerate(np.linspace(0 if start is None else 0.5, 1, rounds).tolist()):
        attention = LEAST_ATTENTION + (1 - pass_rates) * (pass_rates + HOPE)
        chosen = random.choice(
            len(lessons), min(LESSONS_PER_ROUND, len(lessons)), replace=False, p=attention / attention.sum()
        )
        tasks = [
            ([lessons[n] for n in part], done, int(random.integers(1 << 32))) for part in np.array_split(chosen, TASKS)
        ]
        parts = list(crew.map(lambda task: _gather(task[0], player.weights, senses, *task[1:]), tasks))
        experience = Experience(*map(np.concatenate, zip(*parts, strict=True)))
        pass_rates[chosen] += (experience.pass_rates - pass_rates[chosen]) * NEWS_WEIGHT
        _improve(player, critic, experience, urges, done, random)
        crew.tell(Progress(f"Passing {pass_rates.mean():.0%} of practice", (number + 1) / rounds))
    return player.weights
