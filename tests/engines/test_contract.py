"""What every game in the registry must do."""

from dataclasses import replace

import numpy as np
import pytest

from engines.registry import GAMES, stage_of
from engines.route import NOWHERE
from engines.route_game import RouteGame
from engines.senses import SenseSettings
from engines.stage import Stage
from engines.state import LOST, PLAYING, TIMEOUT
from evolution.crew import threads
from evolution.methods.registry import method_of
from evolution.players.panels import choose_personas
from evolution.probing.presets import PRESETS
from evolution.probing.probe import Prober
from evolution.probing.scale import ratings
from evolution.results.store import Store
from evolution.routes.solver import solve
from levels.legend import Role
from levels.level_file import LevelFile, open_level
from levels.project import level_paths
from studio.art.look import look_of
from tests.building import TINY, python, random_stage, retuned, scribble
from tests.engines import exercise

pytestmark = pytest.mark.usefixtures("warm")


@pytest.fixture
def game(any_game):
    return any_game


def stages(game, count=20):
    random = np.random.default_rng(0)
    yield from (stage_of(open_level(path, GAMES)) for path in level_paths(game.campaign))
    yield from (random_stage(game, random) for _ in range(count))
    yield from (Stage(game.practice_level(random)) for _ in range(count // 10))


def test_same_seed_twins_match_on_every_frame(game):
    for seed, stage in enumerate(stages(game)):
        twin = Stage(stage.level)
        one, other = stage.start(), twin.start()
        for action in stage.random_actions(300, seed):
            stage.advance(one, action)
            twin.advance(other, action)
            assert one.tobytes() == other.tobytes()


def test_a_restored_snapshot_continues_identically(game):
    for seed, stage in enumerate(stages(game)):
        states, actions = stage.start(), stage.random_actions(400, seed)
        stage.advance(states, actions[:60])
        snapshot = states.copy()
        trace = stage.advance(states, actions[60:])
        stage.advance(stage.start(), actions[::-1])  # nothing outside the state may remember this
        assert np.array_equal(stage.advance(snapshot, actions[60:]), trace)
        assert np.array_equal(snapshot, states)


def test_compiled_equals_interpreted(game):
    seed = exercise.seed_with_a_route(game) if isinstance(game, RouteGame) else 0
    interpreted = python("-W", "error", "-m", exercise.__name__, "digest", game.name, seed, NUMBA_DISABLE_JIT=1)
    assert interpreted.stdout.strip() == exercise.digest(game, seed), interpreted.stderr


def test_random_levels_and_buttons_stay_in_bounds(game):
    quickly = {"NUMBA_OPT": 1, "NUMBA_LOOP_VECTORIZE": 0}  # most of this test is compiling
    checked = python("-m", exercise.__name__, "roam", game.name, NUMBA_BOUNDSCHECK=1, **quickly)
    assert checked.stdout.strip() == "in bounds, and the check works", checked.stderr


def test_no_run_exceeds_the_bounds(route_game, crew):
    """So no level that any run wins can be called `no-route`, and no place on a winning run a trap."""
    game, random, ruled_out = route_game, np.random.default_rng(2), 0
    for number in range(400):
        level = scribble(game, random)
        stage = retuned(level, random) if number % 2 else Stage(level)
        bounds, solution = game.bounds(stage.world, stage.spawn), solve(stage, 1, crew)
        visited = solution.reachable(level)
        visited[stage.spawn[::-1]] = False
        assert not (visited & ~bounds.touchable & ~game.legend.where(level.tiles, Role.SOLID, Role.HAZARD)).any(), (
            number
        )
        if solution.verdict == "beatable":
            places = stage.advance(solution.replay.start(stage), solution.replay.actions)["place"][:-1]
            assert bounds.can_win, number
            assert not bounds.dead_ends[places[places != NOWHERE]].any(), number
        ruled_out += not bounds.can_win
    assert ruled_out >= 10


def test_time_runs_out_and_then_nothing_moves(game):
    file = LevelFile.from_text(game.blank_level(16, 10), game)
    stage = Stage(file.level(replace(file.draft, settings={"time_limit": 2})))
    states = stage.start()
    stage.advance(states, np.zeros(119))
    assert states["status"] == PLAYING
    stage.advance(states, 0)
    ended = states.copy()
    stage.advance(states, stage.random_actions(50, 0))
    assert (states["status"], states["cause"], np.array_equal(states, ended)) == (LOST, TIMEOUT, True)


def test_a_new_level_and_every_shipped_one_is_beatable(game, crew):
    blank = stage_of(LevelFile.from_text(game.blank_level(30, 12), game))
    for stage in (blank, *stages(game, count=0)):
        solution = method_of(game).solve(stage, PRESETS["quick"].solver_steps, crew)
        assert (solution.verdict, solution.traps, solution.unreachable) == ("beatable", [], [])


def test_every_shipped_level_is_rated_and_the_ratings_rise(game):
    rated = ratings(game)
    assert list(rated) == [path.stem for path in level_paths(game.campaign)]
    ranks = np.argsort(np.argsort(list(rated.values()), kind="stable"))
    assert np.corrcoef(ranks, range(len(ranks)))[0, 1] >= 0.8


def test_everything_in_play_has_a_sprite_and_every_cause_a_name(game):
    known = look_of(game).numbers
    for seed, stage in enumerate(stages(game, count=80)):
        states = stage.start()
        for actions in stage.random_actions(240, seed).reshape(-1, 20):
            stage.advance(states, actions)
            scene = game.scene(states[0], stage.world, 0, stage.level.columns)
            assert {it.sprite for it in (scene.player, *scene.figures)} | {it[2] for it in scene.changed} <= set(known)
            assert not isinstance(game, RouteGame) or np.isfinite(stage.sense(states, SenseSettings())).all()
        assert states["cause"][0] < len(game.causes)


def test_a_probe_is_repeatable_and_its_figures_are_those_of_its_replays(game, crew):
    stage, results = next(stages(game)), []
    for workers in (1, 2):
        with threads(workers) as own:
            prober = Prober(choose_personas(game)[-1:], TINY, 0, own, Store(fresh=True))
            results.append(prober.probe(stage))
    stored = replace(prober, crew=crew, store=Store())
    results.append(stored.stored(stage))
    assert len({result.digest for result in results}) == 1
    ((name, result),) = results[-1].personas.items()
    replays = [result.runs.replay(run) for run in np.flatnonzero(result.runs.is_whole)]
    assert (len(replays), np.mean([it.wins(stage) for it in replays])) == (TINY.attempts, result.clear_rate)
    states = replays[0].start(stage)
    past = stage.advance(states, replays[0].actions[:60])
    glimpse = stored.sights(stage, results[-1])[name][0].glimpse(stage, states, past, replays[0].actions[60:])
    assert len(glimpse.labels) == len(glimpse.values) > 0
