"""Trains a game's pretrained policy on its random practice levels, by proximal policy optimisation.

Evolution scores a whole episode at a time, which is too little to go on for thousands of weights. Here each
decision gets its own credit. This runs only when a game's senses or rules change, never during a probe.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.environment import Environment
from engines.hooks import Vector
from engines.records import concatenated
from engines.route_game import RouteGame
from evolution.jobs import JobContext, Progress
from evolution.routes.backprop import Floats, Trainable
from evolution.routes.evaluator import Architecture
from evolution.routes.planning import HEIGHT_BIASES, RoutePlanner, has_route
from evolution.routes.practice import HARM_COST, Practice
from evolution.routes.pretrained import untrained_policy
from evolution.routes.scenarios import JUDGED_PAST
from evolution.routes.sections import divide
from evolution.settings.personas import USUAL_PERSONAS, load_persona
from resources import RESOURCES

LEVELS_PER_ROUND, LEAST_LEVELS = 4 / 3, 12
SCENARIOS_PER_ROUND, EPISODES_PER_SCENARIO, TASKS = 192, 5, 4
# Most practice goes to the scenarios that are passed about half the time.
LEAST_ATTENTION, HOPE = 0.1, 0.15
NEWS_WEIGHT = 0.4  # of a scenario's latest pass rate, in its running mean
BATCH = 2048
FIRST_STEP, LAST_STEP = 3e-3, 5e-5
CRITIC_HIDDEN = 96
FIRST_DISCOUNT, LAST_DISCOUNT = 0.985, 0.999  # for each decision; patience grows with skill
TRACE_DECAY = 0.93
CLIP = 0.2
# A pull toward the heuristics. Where tossing a coin does as well, as in tapping a button, nothing else would make a
# network take sides, and in a probe it has no coin.
HEURISTIC_PULL = 0.04
FIRST_ENTROPY_BONUS = 0.004  # the weight of entropy, which falls to nothing
# A pass is worth 1 and a failure nothing; a penalty would teach a beginner to stand still.
FIRST_TILE_REWARD, LAST_TILE_REWARD = 0.02, 0.002
NOISE = np.log(np.arange(1, 4096) / np.arange(4095, 0, -1)).astype(np.float32)  # logistic, so outputs are log-odds


class Experience(NamedTuple):
    """The first three have a row for each decision."""

    senses: Floats
    pressed: NDArray[np.bool_]
    rewards: Floats
    lengths: NDArray[np.int64]  # of the episodes
    pass_rates: NDArray[np.float64]  # of the scenarios


def curriculum(game: RouteGame, random: np.random.Generator, level_count: int) -> list[Practice]:
    """Sections of random levels, for the shipped personas in turn, without those that a persona cannot do."""
    personas = [load_persona(RESOURCES / "personas" / f"{name}.yaml") for name in USUAL_PERSONAS]
    scenarios = []
    for index in range(level_count):
        env, persona = Environment(game.practice_level(random)), personas[index % len(personas)]
        survey = game.survey(env.world, env.spawn)
        if has_route(survey):
            route = RoutePlanner(env, survey, persona).route(random.choice(HEIGHT_BIASES))
            unable = route.waypoints["remaining"][
                route.path["source"][route.path["needs"] & game.bits_of(persona.never) != 0]
            ]
            for section in divide(env.level, survey, route).sections:
                first, last = route.waypoints["remaining"][[section.entry, section.exit]]
                if not ((unable <= first) & (unable >= last - JUDGED_PAST)).any():
                    scenarios.append(Practice(section.scenario, persona, recovers=False))
    return scenarios


def _between(first: float, last: float, share: float) -> float:
    return first + (last - first) * min(share, 1)


def _gather(scenarios: list[Practice], weights: Vector, sense_count: int, done: float, seed: int) -> Experience:
    random = np.random.default_rng(seed)
    played = [scenario.starts(EPISODES_PER_SCENARIO, random) for scenario in scenarios]
    decisions = np.vstack(
        [scenario.evaluator.explore(weights, starts, NOISE) for scenario, starts in zip(scenarios, played, strict=True)]
    )
    episodes = concatenated(played)
    episodes = episodes[episodes["decision_count"] > 0]
    last, remaining, harm = episodes["decision_count"].cumsum() - 1, decisions[:, -2], decisions[:, -1]
    gains, hits = -np.diff(remaining, append=0), np.diff(harm, append=0)
    gains[last] = remaining[last] - episodes["least_remaining"] - episodes["least_objectives"]
    hits[last] = episodes["harm"] - harm[last]
    rewards = (_between(FIRST_TILE_REWARD, LAST_TILE_REWARD, 2 * done) * gains - HARM_COST * hits).astype(np.float32)
    rewards[last] += episodes["won"]
    senses, pressed = decisions[:, :sense_count], decisions[:, sense_count:-2] > 0
    return Experience(
        senses,
        pressed,
        rewards,
        episodes["decision_count"],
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
    heuristics: list[int],
    done: float,
    random: np.random.Generator,
) -> None:
    """`heuristics` are columns of the senses: one for each output, or none."""
    values = critic.forward(experience.senses)[:, 0]
    advantages = _advantages(experience, values, _between(FIRST_DISCOUNT, LAST_DISCOUNT, 2 * done))
    targets, advantages = values + advantages, (advantages - advantages.mean()) / (advantages.std() + 1e-6)
    was_likely = _likelihood(_chances(player.forward(experience.senses)), experience.pressed)
    step, entropy_bonus = _between(FIRST_STEP, LAST_STEP, done), FIRST_ENTROPY_BONUS * (1 - done)
    for rows in np.array_split(random.permutation(len(values)), max(len(values) // BATCH, 1)):
        senses, pressed, advantage = experience.senses[rows], experience.pressed[rows], advantages[rows]
        outputs = player.forward(senses)
        chances = _chances(outputs)
        ratio = _likelihood(chances, pressed) / was_likely[rows]
        gain = np.where((ratio - 1) * np.sign(advantage) < CLIP, ratio * advantage, 0)
        slopes = gain[:, None] * (pressed - chances) - entropy_bonus * outputs * chances * (1 - chances)
        player.climb(slopes + HEURISTIC_PULL * ((senses[:, heuristics] > 0) - chances) if heuristics else slopes, step)
        critic.climb(targets[rows, None] - critic.forward(senses), step)


def pretrain(game: RouteGame, start: Vector | None, rounds: int, context: JobContext) -> Vector:
    """Given a trained network to start from, it skips the first half of the course, which is for beginners."""
    random = np.random.default_rng(0)
    context.report(Progress("Drawing practice levels"))
    scenarios = curriculum(game, random, max(int(rounds * LEVELS_PER_ROUND), LEAST_LEVELS))
    wiring = Architecture.for_routes(game).wiring
    senses, heuristics = int(wiring.inputs), [game.route_labels.index(heuristic) for heuristic in game.heuristics]
    player = Trainable(untrained_policy(game) if start is None else start, senses, wiring.hidden)
    critic_size = (senses + 2) * CRITIC_HIDDEN + 1
    critic = Trainable(random.normal(0, 1 / np.sqrt(CRITIC_HIDDEN), critic_size), senses, CRITIC_HIDDEN)
    pass_rates = np.full(len(scenarios), 0.5)
    for number, done in enumerate(np.linspace(0 if start is None else 0.5, 1, rounds).tolist()):
        attention = LEAST_ATTENTION + (1 - pass_rates) * (pass_rates + HOPE)
        chosen = random.choice(
            len(scenarios), min(SCENARIOS_PER_ROUND, len(scenarios)), replace=False, p=attention / attention.sum()
        )
        tasks = [
            ([scenarios[n] for n in part], done, int(random.integers(1 << 32)))
            for part in np.array_split(chosen, TASKS)
        ]
        parts = list(context.map(lambda task: _gather(task[0], player.weights, senses, *task[1:]), tasks))
        experience = Experience(*map(np.concatenate, zip(*parts, strict=True)))
        pass_rates[chosen] += (experience.pass_rates - pass_rates[chosen]) * NEWS_WEIGHT
        _improve(player, critic, experience, heuristics, done, random)
        context.report(Progress(f"Passing {pass_rates.mean():.0%} of practice", (number + 1) / rounds))
    return player.weights
