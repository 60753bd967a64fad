"""Each check raises if a game breaks the contract, and says how."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from engines.environment import Environment
from engines.game import Game
from engines.registry import GAMES, env_of
from engines.route import NOWHERE
from engines.route_game import RouteGame
from engines.senses import SenseSettings
from engines.state import LOST, PLAYING, TIMEOUT
from evolution.jobs import JobContext, threads
from evolution.probing.persona_files import choose_personas
from evolution.probing.pipeline import Prober
from evolution.registry import method_of
from evolution.results.model import ProbeResult
from evolution.results.store import Store
from evolution.routes.solver import solve
from evolution.settings.presets import PRESETS
from levels.legend import Role
from levels.level_file import LevelFile, open_levels
from studio.art.look import look_of
from studio.contract import exercise
from studio.contract.exercise import TINY
from studio.contract.scribbles import random_env, retuned, scribble


class BrokenContractError(AssertionError):
    pass


def _expect(holds: object, fault: str, env: Environment | None = None) -> None:
    if not holds:
        raise BrokenContractError(fault + (f", on this level:\n{env.level.text}" if env else ""))


def _envs(game: Game, count: int = 20) -> Iterator[Environment]:
    random = np.random.default_rng(0)
    yield from map(env_of, open_levels(game.campaign, GAMES))
    yield from (random_env(game, random) for _ in range(count))
    yield from (Environment(game.practice_level(random)) for _ in range(count // 10))


def twins_match_on_every_frame(game: Game, context: JobContext) -> None:
    for seed, env in enumerate(_envs(game)):
        twin = Environment(env.level)
        one, other = env.start(), twin.start()
        for action in env.random_actions(300, seed):
            env.advance(one, action)
            twin.advance(other, action)
            _expect(one.tobytes() == other.tobytes(), "the same seed and actions gave two states", env)


def a_restored_snapshot_continues_identically(game: Game, context: JobContext) -> None:
    for seed, env in enumerate(_envs(game)):
        states, actions = env.start(), env.random_actions(400, seed)
        env.advance(states, actions[:60])
        snapshot = states.copy()
        trace = env.advance(states, actions[60:])
        env.advance(env.start(), actions[::-1])
        is_alike = np.array_equal(env.advance(snapshot, actions[60:]), trace) and np.array_equal(snapshot, states)
        _expect(is_alike, "something outside the state changes in play", env)


def compiled_equals_interpreted(game: Game, context: JobContext) -> None:
    seed = exercise.seed_with_a_route(game) if isinstance(game, RouteGame) else 0
    command = [sys.executable, "-P", "-W", "error", "-m", exercise.__name__, game.name, str(seed)]
    child = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    _expect(child.stdout.strip() == exercise.digest(game, seed), f"interpreted, it plays differently\n{child.stderr}")


def random_levels_and_buttons_stay_in_bounds(game: Game, context: JobContext) -> None:
    random = np.random.default_rng(1)
    for seed in range(36):
        level = random_env(game, random).level if seed % 7 else game.practice_level(random)
        env = retuned(level, random) if seed % 2 else Environment(level)
        try:
            env.advance(env.start(), random.integers(0, 1 << 31, 600).repeat(5))
            list(exercise.play_classic(env, random, 200))
            Prober(choose_personas(game)[-2:][:1], TINY, 0, context, Store(fresh=True)).probe(env)
        except IndexError:
            _expect(False, "a kernel went outside an array", env)
    try:
        env.advance(env.start()[:0], 0)
    except IndexError:
        return
    _expect(False, "bounds are not being checked")


def no_run_exceeds_the_bounds(game: Game, context: JobContext) -> int:
    """So no level that any run wins can be called `no-route`, nor a place on a win a trap. Counts those ruled out."""
    random, ruled_out = np.random.default_rng(2), 0
    for number in range(100 if isinstance(game, RouteGame) else 0):
        level = scribble(game, random)
        env = retuned(level, random) if number % 2 else Environment(level)
        if (bounds := env.route_game.bounds(env.world, env.spawn)) is None:
            continue
        solution = solve(env, 1, context)
        visited = solution.reachable(level) & ~game.legend.where(level.tiles, Role.SOLID, Role.HAZARD)
        visited[env.spawn[::-1]] = False
        _expect(not (visited & ~bounds.touchable).any(), "a run reached a tile that `bounds` rules out", env)
        if win := solution.win:
            places = env.advance(win.start(env), win.actions)["place"][:-1]
            is_allowed = bounds.can_win and not bounds.dead_ends[places[places != NOWHERE]].any()
            _expect(is_allowed, "a run won where `bounds` says that none can", env)
        ruled_out += not bounds.can_win
    return ruled_out


def time_runs_out_and_then_nothing_moves(game: Game, context: JobContext) -> None:
    file = LevelFile.from_text(game.blank_level(16, 10), game)
    env = Environment(file.level(replace(file.draft, settings={"time_limit": 2})))
    states = env.start()
    env.advance(states, np.zeros(119))
    _expect(states["status"] == PLAYING, "a player who stands still in a new level does not last", env)
    env.advance(states, 0)
    ended = states.copy()
    env.advance(states, env.random_actions(50, 0))
    _expect((states["status"][0], states["cause"][0]) == (LOST, TIMEOUT), "the time limit does not end the game")
    _expect(np.array_equal(states, ended), "the state changes after the end")


def new_and_shipped_levels_are_sound(game: Game, context: JobContext) -> None:
    blank = env_of(LevelFile.from_text(game.blank_level(30, 12), game))
    for env in (blank, *_envs(game, count=0)):
        solution = method_of(game).solve(env, PRESETS["quick"].solver_steps, context)
        _expect(solution.verdict == "beatable", "the solver finds no win", env)
        _expect(not (solution.traps or solution.unreachable), "there is a trap, or a pickup out of reach", env)


def everything_has_a_sprite_and_every_cause_a_name(game: Game, context: JobContext) -> None:
    known = look_of(game).numbers
    for seed, env in enumerate(_envs(game, count=80)):
        states = env.start()
        for actions in env.random_actions(240, seed).reshape(-1, 20):
            env.advance(states, actions)
            scene = env.game.scene(states[0], env.world, 0, env.level.columns)
            shown = {it.sprite for it in (scene.player, *scene.figures)} | {it[2] for it in scene.changed}
            _expect(shown <= set(known), f"the look lacks {sorted(shown - set(known))}")
            is_finite = not isinstance(game, RouteGame) or np.isfinite(env.sense(states, SenseSettings())).all()
            _expect(is_finite, "a sense is not a finite number", env)
        _expect(states["cause"][0] < len(env.game.causes), f"cause {states['cause'][0]} is not among `causes`")


def a_probe_is_repeatable_and_agrees_with_its_replays(game: Game, context: JobContext) -> None:
    env, personas, results = next(_envs(game)), choose_personas(game)[-1:], []
    for workers in (1, 2):
        with threads(workers) as own:
            prober = Prober(personas, TINY, 0, own, Store(fresh=True))
            results.append(prober.probe(env))
    stored = ProbeResult.model_validate_json(results[0].model_dump_json())
    _expect(len({it.digest for it in (*results, stored)}) == 1, "workers, or storing, change the result")
    ((name, result),) = stored.personas.items()
    replays = [result.runs.replay(run) for run in np.flatnonzero(result.runs.is_whole).tolist()]
    is_true = (len(replays), float(np.mean([it.wins(env) for it in replays]))) == (TINY.attempts, result.clear_rate)
    _expect(is_true, "the clear rate is not that of the replays")
    states = replays[0].start(env)
    past = env.advance(states, replays[0].actions[:60])
    observer = replace(prober, context=context).observers(env, stored)[name][0]
    seen = observer.observe(env, states, past, replays[0].actions[60:])
    _expect(len(seen.labels) == len(seen.values) > 0, "the senses and their labels differ in number")


CHECKS: tuple[Callable[[Game, JobContext], object], ...] = (
    twins_match_on_every_frame,
    a_restored_snapshot_continues_identically,
    compiled_equals_interpreted,
    random_levels_and_buttons_stay_in_bounds,
    no_run_exceeds_the_bounds,
    time_runs_out_and_then_nothing_moves,
    new_and_shipped_levels_are_sound,
    everything_has_a_sprite_and_every_cause_a_name,
    a_probe_is_repeatable_and_agrees_with_its_replays,
)
