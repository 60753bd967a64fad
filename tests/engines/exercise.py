"""Run in a fresh interpreter by the contract tests, under numba's switches."""

import sys

import numpy as np

from engines.registry import GAMES
from engines.route_game import RouteGame
from engines.senses import SenseSettings
from engines.stage import Stage
from evolution.crew import threads
from evolution.players.brain import Arena, Brain, NetworkSettings, episodes_from, limits
from evolution.players.instinct import instinct_of
from evolution.players.panels import choose_personas
from evolution.players.personas import Persona
from evolution.probing.probe import Prober
from evolution.results.store import Store
from evolution.routes.chart import Charter, has_route
from evolution.routes.sections import without_a_way
from evolution.seeds import key_of
from tests.building import TINY, random_stage, retuned, scribble

NETWORKS = (
    NetworkSettings(),
    NetworkSettings(hidden=5, memory=2, action_feedback=True, senses=SenseSettings(kind="grid", grid_reach=2)),
)


def play_classic(stage, random, frames):
    for settings in NETWORKS if isinstance(stage.game, RouteGame) else ():
        brain = Brain.classic(stage.game, settings)
        habits, ends = Persona().classic_habits(stage.game), limits(frames, frames, by_advance=True)
        genomes = random.standard_normal((1, brain.weight_count)).astype(np.float32)
        arena = Arena(stage, without_a_way(stage.level), brain, habits, ends)
        yield from arena.tournament(genomes, episodes_from(stage.starts([1]), 0), logged=True)


def tiny_level(game, seed):
    stage = Stage(scribble(game, np.random.default_rng(int(seed)), most=(5, 4)))
    return stage, game.survey(stage.world, stage.spawn)


def seed_with_a_route(game):
    """Of the level that is quickest to survey. Found here, since an interpreted survey is slow."""
    surveys = {seed: tiny_level(game, seed)[1] for seed in range(200)}
    usable = [seed for seed, survey in surveys.items() if has_route(survey) and len(survey.moves) > 10]
    return min(usable, key=lambda seed: surveys[seed].steps)


def digest(game, tiny_seed):
    """Of random buttons, classic networks and the instinct, on random levels."""
    random, parts = np.random.default_rng(0), []
    for seed in range(8):
        stage = (
            random_stage(game, random)
            if seed % 2 or isinstance(game, RouteGame)
            else Stage(game.practice_level(random))
        )
        states = stage.start()
        parts += [stage.advance(states, stage.random_actions(150, seed)), states, *play_classic(stage, random, 20)]
    if not isinstance(game, RouteGame):
        return key_of(*parts)
    stage, survey = tiny_level(game, tiny_seed)
    guide = Charter(stage, survey, Persona()).way().guide
    arena = Arena(stage, guide, Brain.knowing_the_route(game), Persona().habits(game), limits(90, 90))
    starts = episodes_from(stage.starts([1, 2]), survey.entrance)
    return key_of(*parts, survey.moves, *arena.tournament(instinct_of(game)[None], starts, logged=True))


def roam(game):
    """Every kernel, on random levels with random settings."""
    random = np.random.default_rng(1)
    with threads(1) as crew:
        for seed in range(64):
            level = random_stage(game, random).level if seed % 7 else game.practice_level(random)
            stage = retuned(level, random) if seed % 2 else Stage(level)
            stage.advance(stage.start(), random.integers(0, 1 << 31, 600).repeat(5))
            list(play_classic(stage, random, 200))
            Prober(choose_personas(game)[1:2], TINY, 0, crew, Store(fresh=True)).probe(stage)
    try:
        stage.advance(stage.start()[:0], 0)
    except IndexError:
        return "in bounds, and the check works"
    return "bounds are not being checked"


if __name__ == "__main__":
    print({"digest": digest, "roam": roam}[sys.argv[1]](GAMES[sys.argv[2]], *sys.argv[3:]))
