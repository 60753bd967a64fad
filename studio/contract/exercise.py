"""Work for every kernel of a game. Run as a module it prints a digest, which the checks do with numba turned off."""

import sys
from collections.abc import Iterator

import numpy as np

from engines.environment import Environment
from engines.game import Game
from engines.records import Table
from engines.registry import GAMES
from engines.route import Survey
from engines.route_game import RouteGame
from engines.senses import SenseSettings
from evolution.routes.classic import ClassicSetup
from evolution.routes.evaluator import Architecture, Evaluator, episodes_from, limits
from evolution.routes.habits import habits_of
from evolution.routes.planning import RoutePlanner, has_route
from evolution.routes.pretrained import pretrained_policy
from evolution.seeds import key_of
from evolution.settings.personas import Persona
from evolution.settings.presets import Classic, Learning, NetworkSettings, Preset
from studio.contract.scribbles import random_env, scribble

TINY = Preset(
    name="tiny", solver_steps=1, attempts=6, learning=Learning(generations=1, pairs=1, starts=1, exam_starts=2)
)
NETWORKS = (
    NetworkSettings(),
    NetworkSettings(hidden=5, memory=2, action_feedback=True, senses=SenseSettings(kind="grid", grid_reach=2)),
)


def play_classic(env: Environment, random: np.random.Generator, frames: int) -> Iterator[Table]:
    for settings in NETWORKS if isinstance(env.game, RouteGame) else ():
        setup = ClassicSetup(env, Persona(), Classic(network=settings, episode_frames=frames, stall_frames=frames))
        genomes = random.standard_normal((1, setup.architecture.weight_count)).astype(np.float32)
        yield from setup.evaluator().evaluate(genomes, setup.start(1), logged=True)


def _tiny_level(game: RouteGame, seed: int) -> tuple[Environment, Survey]:
    env = Environment(scribble(game, np.random.default_rng(seed), most=(5, 4)))
    return env, game.survey(env.world, env.spawn)


def seed_with_a_route(game: RouteGame) -> int:
    """Of the level that is quickest to survey. Found here, since an interpreted survey is slow."""
    surveys = {seed: _tiny_level(game, seed)[1] for seed in range(200)}
    usable = [seed for seed, survey in surveys.items() if has_route(survey) and len(survey.moves) > 10]
    return min(usable, key=lambda seed: surveys[seed].steps)


def digest(game: Game, tiny_seed: int) -> str:
    """Of random buttons, classic networks and the pretrained policy, on random levels."""
    random, parts = np.random.default_rng(0), []
    for seed in range(8):
        is_scribbled = seed % 2 or isinstance(game, RouteGame)
        env = random_env(game, random) if is_scribbled else Environment(game.practice_level(random))
        states = env.start()
        parts += [env.advance(states, env.random_actions(150, seed)), states, *play_classic(env, random, 20)]
    if not isinstance(game, RouteGame):
        return key_of(*parts)
    env, survey = _tiny_level(game, tiny_seed)
    route = RoutePlanner(env, survey, Persona()).route()
    assert route, "the seed was chosen for its route"
    evaluator = Evaluator(
        env, route.waypoints, Architecture.for_routes(game), habits_of(Persona(), game), limits(90, 90)
    )
    starts = episodes_from(env.starts([1, 2]), survey.entrance)
    return key_of(*parts, survey.moves, *evaluator.evaluate(pretrained_policy(game)[None], starts, logged=True))


if __name__ == "__main__":
    print(digest(GAMES[sys.argv[1]], int(sys.argv[2])))
