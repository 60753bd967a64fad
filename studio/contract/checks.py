"""Each check raises if a game breaks the contract, and says how."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from engines.game import Game
from engines.registry import GAMES, stage_of
from engines.route import NOWHERE
from engines.route_game import RouteGame
from engines.senses import SenseSettings
from engines.stage import Stage
from engines.state import LOST, PLAYING, TIMEOUT
from evolution.crew import Crew, threads
from evolution.methods.registry import method_of
from evolution.players.panels import choose_personas
from evolution.probing.presets import PRESETS
from evolution.probing.probe import Prober
from evolution.results.model import ProbeResult
from evolution.results.store import Store
from evolution.routes.solver import solve
from levels.legend import Role
from levels.level_file import LevelFile, open_levels
from studio.art.look import look_of
from studio.contract import exercise
from studio.contract.exercise import TINY
from studio.contract.scribbles import random_stage, retuned, scribble


class BrokenContractError(AssertionError):
    pass


def _expect(holds: object, fault: str, stage: Stage | None = None) -> None:
    if not holds:
        raise BrokenContractError(fault + (f", on this level:\n{stage.level.text}" if stage else ""))


def _stages(game: Game, count: int = 20) -> Iterator[Stage]:
    random = np.random.default_rng(0)
    yield from map(stage_of, open_levels(game.campaign, GAMES))
    yield from (random_stage(game, random) for _ in range(count))
    yield from (Stage(game.practice_level(random)) for _ in range(count // 10))


def twins_match_on_every_frame(game: Game, crew: Crew) -> None:
    for seed, stage in enumerate(_stages(game)):
        twin = Stage(stage.level)
        one, other = stage.start(), twin.start()
        for action in stage.random_actions(300, seed):
            stage.advance(one, action)
            twin.advance(other, action)
            _expect(one.tobytes() == other.tobytes(), "the same seed and actions gave two states", stage)


def a_restored_snapshot_continues_identically(game: Game, crew: Crew) -> None:
    for seed, stage in enumerate(_stages(game)):
        states, actions = stage.start(), stage.random_actions(400, seed)
        stage.advance(states, actions[:60])
        snapshot = states.copy()
        trace = stage.advance(states, actions[60:])
        stage.advance(stage.start(), actions[::-1])
        is_alike = np.array_equal(stage.advance(snapshot, actions[60:]), trace) and np.array_equal(snapshot, states)
        _expect(is_alike, "something outside the state changes in play", stage)


def compiled_equals_interpreted(game: Game, crew: Crew) -> None:
    seed = exercise.seed_with_a_route(game) if isinstance(game, RouteGame) else 0
    command = [sys.executable, "-P", "-W", "error", "-m", exercise.__name__, game.name, str(seed)]
    child = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    _expect(child.stdout.strip() == exercise.digest(game, seed), f"interpreted, it plays differently\n{child.stderr}")


def random_levels_and_buttons_stay_in_bounds(game: Game, crew: Crew) -> None:
    random = np.random.default_rng(1)
    for seed in range(64):
        level = random_stage(game, random).level if seed % 7 else game.practice_level(random)
        stage = retuned(level, random) if seed % 2 else Stage(level)
        try:
            stage.advance(stage.start(), random.integers(0, 1 << 31, 600).repeat(5))
            list(exercise.play_classic(stage, random, 200))
            Prober(choose_personas(game)[-2:][:1], TINY, 0, crew, Store(fresh=True)).probe(stage)
        except IndexError:
            _expect(False, "a kernel went outside an array", stage)
    try:
        stage.advance(stage.start()[:0], 0)
    except IndexError:
        return
    _expect(False, "bounds are not being checked")


def no_run_exceeds_the_bounds(game: Game, crew: Crew) -> int:
    """So no level that any run wins can be called `no-route`, nor a place on a win a trap. Counts those ruled out."""
    random, ruled_out = np.random.default_rng(2), 0
    for number in range(200 if isinstance(game, RouteGame) else 0):
        level = scribble(game, random)
        stage = retuned(level, random) if number % 2 else Stage(level)
        if (bounds := stage.route_game.bounds(stage.world, stage.spawn)) is None:
            continue
        solution = solve(stage, 1, crew)
        visited = solution.reachable(level) & ~game.legend.where(level.tiles, Role.SOLID, Role.HAZARD)
        visited[stage.spawn[::-1]] = False
        _expect(not (visited & ~bounds.touchable).any(), "a run reached a tile that `bounds` rules out", stage)
        if win := solution.win:
            places = stage.advance(win.start(stage), win.actions)["place"][:-1]
            is_allowed = bounds.can_win and not bounds.dead_ends[places[places != NOWHERE]].any()
            _expect(is_allowed, "a run won where `bounds` says that none can", stage)
        ruled_out += not bounds.can_win
    return ruled_out


def time_runs_out_and_then_nothing_moves(game: Game, crew: Crew) -> None:
    file = LevelFile.from_text(game.blank_level(16, 10), game)
    stage = Stage(file.level(replace(file.draft, settings={"time_limit": 2})))
    states = stage.start()
    stage.advance(states, np.zeros(119))
    _expect(states["status"] == PLAYING, "a player who stands still in a new level does not last", stage)
    stage.advance(states, 0)
    ended = states.copy()
    stage.advance(states, stage.random_actions(50, 0))
    _expect((states["status"][0], states["cause"][0]) == (LOST, TIMEOUT), "the time limit does not end the game")
    _expect(np.array_equal(states, ended), "the state changes after the end")


def new_and_shipped_levels_are_sound(game: Game, crew: Crew) -> None:
    blank = stage_of(LevelFile.from_text(game.blank_level(30, 12), game))
    for stage in (blank, *_stages(game, count=0)):
        solution = method_of(game).solve(stage, PRESETS["quick"].solver_steps, crew)
        _expect(solution.verdict == "beatable", "the solver finds no win", stage)
        _expect(not (solution.traps or solution.unreachable), "there is a trap, or a pickup out of reach", stage)


def everything_has_a_sprite_and_every_cause_a_name(game: Game, crew: Crew) -> None:
    known = look_of(game).numbers
    for seed, stage in enumerate(_stages(game, count=80)):
        states = stage.start()
        for actions in stage.random_actions(240, seed).reshape(-1, 20):
            stage.advance(states, actions)
            scene = game.scene(states[0], stage.world, 0, stage.level.columns)
            shown = {it.sprite for it in (scene.player, *scene.figures)} | {it[2] for it in scene.changed}
            _expect(shown <= set(known), f"the look lacks {sorted(shown - set(known))}")
            is_finite = not isinstance(game, RouteGame) or np.isfinite(stage.sense(states, SenseSettings())).all()
            _expect(is_finite, "a sense is not a finite number", stage)
        _expect(states["cause"][0] < len(game.causes), f"cause {states['cause'][0]} is not among `causes`")


def a_probe_is_repeatable_and_agrees_with_its_replays(game: Game, crew: Crew) -> None:
    stage, personas, results = next(_stages(game)), choose_personas(game)[-1:], []
    for workers in (1, 2):
        with threads(workers) as own:
            prober = Prober(personas, TINY, 0, own, Store(fresh=True))
            results.append(prober.probe(stage))
    stored = ProbeResult.model_validate_json(results[0].model_dump_json())
    _expect(len({it.digest for it in (*results, stored)}) == 1, "workers, or storing, change the result")
    ((name, result),) = stored.personas.items()
    replays = [result.runs.replay(run) for run in np.flatnonzero(result.runs.is_whole).tolist()]
    is_true = (len(replays), float(np.mean([it.wins(stage) for it in replays]))) == (TINY.attempts, result.clear_rate)
    _expect(is_true, "the clear rate is not that of the replays")
    states = replays[0].start(stage)
    past = stage.advance(states, replays[0].actions[:60])
    sight = replace(prober, crew=crew).sights(stage, stored)[name][0]
    glimpse = sight.glimpse(stage, states, past, replays[0].actions[60:])
    _expect(len(glimpse.labels) == len(glimpse.values) > 0, "the senses and their labels differ in number")


CHECKS: tuple[Callable[[Game, Crew], object], ...] = (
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
