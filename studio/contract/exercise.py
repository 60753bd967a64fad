"""Work for every kernel of a game. Run as a module it prints a digest, which the checks do with numba turned off."""

import sys
from collections.abc import Iterator

import numpy as np

from engines.game import Game
from engines.records import Table
from engines.registry import GAMES
from engines.route import Survey
from engines.route_game import RouteGame
from engines.senses import SenseSettings
from engines.stage import Stage
from evolution.players.brain import Arena, Brain, NetworkSettings, episodes_from, limits
from evolution.players.instinct import instinct_of
from evolution.players.personas import Persona
from evolution.probing.presets import Learning, Preset
from evolution.routes.chart import Charter, has_route
from evolution.routes.sections import without_a_way
from evolution.seeds import key_of
from studio.contract.scribbles import random_stage, scribble

TINY = Preset(
    name="tiny", solver_steps=1, attempts=6, learning=Learning(generations=1, pairs=1, starts=1, exam_starts=2)
)
NETWORKS = (
    NetworkSettings(),
    NetworkSettings(hidden=5, memory=2, action_feedback=True, senses=SenseSettings(kind="grid", grid_reach=2)),
)


def play_classic(stage: Stage, random: np.random.Generator, frames: int) -> Iterator[Table]:
    for settings in NETWORKS if isinstance(stage.game, RouteGame) else ():
        brain = Brain.classic(stage.route_game, settings)
        habits, ends = Persona().classic_habits(stage.game), limits(frames, frames, by_advance=True)
        genomes = random.standard_normal((1, brain.weight_count)).astype(np.float32)
        arena = Arena(stage, without_a_way(stage.level), brain, habits, ends)
        yield from arena.tournament(genomes, episodes_from(stage.starts([1]), 0), logged=True)


def _tiny_level(game: RouteGame, seed: int) -> tuple[Stage, Survey]:
    stage = Stage(scribble(game, np.random.default_rng(seed), most=(5, 4)))
    return stage, game.survey(stage.world, stage.spawn)


def seed_with_a_route(game: RouteGame) -> int:
    """Of the level that is quickest to survey. Found here, since an interpreted survey is slow."""
    surveys = {seed: _tiny_level(game, seed)[1] for seed in range(200)}
    usable = [seed for seed, survey in surveys.items() if has_route(survey) and len(survey.moves) > 10]
    return min(usable, key=lambda seed: surveys[seed].steps)


def digest(game: Game, tiny_seed: int) -> str:
    """Of random buttons, classic networks and the instinct, on random levels."""
    random, parts = np.random.default_rng(0), []
    for seed in range(8):
        is_scribbled = seed % 2 or isinstance(game, RouteGame)
        stage = random_stage(game, random) if is_scribbled else Stage(game.practice_level(random))
        states = stage.start()
        parts += [stage.advance(states, stage.random_actions(150, seed)), states, *play_classic(stage, random, 20)]
    if not isinstance(game, RouteGame):
        return key_of(*parts)
    stage, survey = _tiny_level(game, tiny_seed)
    way = Charter(stage, survey, Persona()).way()
    assert way, "the seed was chosen for its route"
    arena = Arena(stage, way.guide, Brain.knowing_the_route(game), Persona().habits(game), limits(90, 90))
    starts = episodes_from(stage.starts([1, 2]), survey.entrance)
    return key_of(*parts, survey.moves, *arena.tournament(instinct_of(game)[None], starts, logged=True))


if __name__ == "__main__":
    print(digest(GAMES[sys.argv[1]], int(sys.argv[2])))
