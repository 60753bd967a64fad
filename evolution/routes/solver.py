"""Can the level be finished? If following the planned route does not say, it searches as Go-Explore explores.

A win is proved by playing it back, and `no-route` by the game's own bounds.
"""

import time
from collections.abc import Callable, Iterator
from contextvars import copy_context
from dataclasses import replace
from functools import cache, partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from engines.environment import Environment
from engines.graph import UNREACHED, distances_to
from engines.records import Table, dtype_of, new, table
from engines.route import CHECK, GAIN_BITS, NOWHERE, Bounds, cell_of
from engines.state import FRAMES_PER_SECOND, PLAYING, TIMEOUT
from evolution.jobs import JobContext, Stop
from evolution.results.replay import Replay
from evolution.results.solution import Obstacle, Solution, Trap
from evolution.results.store import Store
from evolution.routes.kernels.search import (
    RUN_FRAMES,
    Archive,
    Known,
    RandomWalk,
    Slot,
    Tally,
    Trail,
    is_full,
    search,
    unroll,
)
from evolution.routes.rehearsal import followed_win, piloted_win
from evolution.routes.surveying import survey_of
from levels.legend import Role
from levels.level import LONGEST_TIME_LIMIT, Level
from levels.shapes import Cell

MOST_SNAPSHOTS = 32_768
KEYS_PER_TILE, MOST_KEYS = 16, 1 << 23
TRAILS_PER_KEY = 4
SLICE_STEPS = 100_000
STEPS_BEFORE_BOUNDS = 300_000  # most levels are won by then
QUIET_STEPS = 150_000  # with no new place for this long, and a fifth of the search, the level counts as explored
STEPS_PER_KEY = 200  # added to the budget, so that it grows with the level
MOST_TRAPS, TRIES_PER_TRAP = 50, 8
MOST_GAIN_SETS = 32
WALL_COST = 12  # in tiles of open air, when judging how near the goal a cell is

Answer = TypeVar("Answer")
LazyBounds = Callable[[], Bounds | None]


class _Search:
    def __init__(self, env: Environment) -> None:
        self._env, level = env, env.level
        keys = min(1 << max(level.tiles.size * KEYS_PER_TILE, 1 << 16).bit_length(), MOST_KEYS)
        self._snapshots = np.empty(MOST_SNAPSHOTS + 1, env.game.states)
        self._snapshots[:1] = env.start()
        self.archive = Archive(
            table(Slot, MOST_SNAPSHOTS),
            table(Known, keys),
            np.empty(keys * TRAILS_PER_KEY, dtype_of(Trail)),
            np.zeros((level.rows + 1) * level.columns, np.int32),
            np.zeros(level.tiles.shape, bool),
        )
        self.archive.slots["key"][0], self.archive.slots["work_left"][0] = NOWHERE, self._snapshots["work_left"][0]
        self.tally = new(Tally, kept=1, trails=1, winner=NOWHERE)  # trail 0 is the start

    @property
    def has_won(self) -> bool:
        return bool(self.tally.winner != NOWHERE)

    @property
    def is_explored(self) -> bool:
        return bool(self.tally.steps - self.tally.last_find > max(QUIET_STEPS, self.tally.steps // 5))

    def can_go_on(self, budget: int) -> bool:
        return self.tally.steps < budget + self.tally.kept * STEPS_PER_KEY and not is_full(self.archive, self.tally)

    def go_on(self, stop: Stop) -> None:
        stop.run(search, self._snapshots, self._env.world, self.archive, self.tally, self.tally.steps + SLICE_STEPS)

    @property
    def snapshots(self) -> Table:
        return self._snapshots[: min(self.tally.kept, MOST_SNAPSHOTS)]

    def replay(self, trail: int) -> Replay:
        chain, parents = [], self.archive.trails["parent"]
        while trail:
            chain.append(trail)
            trail = parents[trail]
        trails = self.archive.trails[chain[::-1]]
        actions = np.zeros(trails["frames"].sum(), np.int32)
        unroll(self._snapshots, trails, new(RandomWalk), actions)
        return Replay.of(actions, self._env.spawn)


def _checked(context: JobContext, work: Callable[..., Answer], *arguments: Any) -> Answer:
    """Work on bounds, which can be cancelled."""
    variables = copy_context()
    variables.run(CHECK.set, context.check)
    return variables.run(work, *arguments)


def _bounds(env: Environment, context: JobContext) -> Bounds | None:
    return _checked(context, env.route_game.bounds, env.world, env.spawn)


def _bounds_when_needed(env: Environment, context: JobContext) -> LazyBounds:
    return cache(partial(_bounds, env, context))


def _find_a_win(
    env: Environment,
    finder: _Search,
    budget: int,
    context: JobContext,
    bounds_of: LazyBounds,
    store: Store | None = None,
) -> Replay | None:
    """By a short search, then by a flawless pilot, then by a long search, unless bounds have ruled it out."""
    while not finder.has_won and finder.tally.steps < STEPS_BEFORE_BOUNDS and finder.can_go_on(budget):
        finder.go_on(context.stop)
    if not finder.has_won and _is_hopeless(env, bounds_of()):
        return None
    if (
        not finder.has_won
        and env.route_game.is_piloted
        and budget > STEPS_BEFORE_BOUNDS
        and (win := piloted_win(env, context, store))
    ):
        return win
    while not finder.has_won and finder.can_go_on(budget):
        finder.go_on(context.stop)
    return finder.replay(finder.tally.winner) if finder.has_won else None


def _is_hopeless(env: Environment, bounds: Bounds | None) -> bool:
    return bounds is not None and (
        not bounds.can_win or env.route_game.least_frames(env.world, env.spawn) > env.frame_limit
    )


def solve(env: Environment, budget: int, context: JobContext) -> Solution:
    """By search. `budget` is the least number of frames before giving up. The result does not depend on a seed."""
    *_, solution = _searched(env, budget, context, time.perf_counter(), _bounds_when_needed(env, context))
    return solution


def _proved(env: Environment, win: Replay) -> Replay:
    if not win.wins(env):
        raise RuntimeError(f"a win in {env.game.name} did not play back, so its rules are not repeatable")
    return win


def _out_of_reach(level: Level, bounds: Bounds | None) -> list[Cell]:
    return [(x, y) for x, y in level.cells(Role.PICKUP) if bounds and not bounds.touchable[y, x]]


def solutions(env: Environment, budget: int, context: JobContext, store: Store) -> Iterator[Solution]:
    """A win as soon as it is found, and then the whole solution.

    A search takes time by the square of a level's length. It is needed only if a player who follows the route does not
    win, or if there may be a trap.
    """
    began, game, level, bounds_of = time.perf_counter(), env.route_game, env.level, _bounds_when_needed(env, context)
    if not game.is_side_view or game.is_piloted or _is_hopeless(env, bounds := bounds_of()):
        yield from _searched(env, budget, context, began, bounds_of, store=store)
        return
    survey = survey_of(env, context, store)
    win, steps = followed_win(env, survey, context)
    if win is None or survey.area is None or (bounds and bounds.dead_ends.any()):
        yield from _searched(env, budget, context, began, bounds_of, win)
        return
    visited, trace = survey.area.copy(), env.advance(win.start(env), win.actions)
    rows, columns = (np.floor(trace[name]).astype(int) for name in "yx")
    is_inside = (rows >= 0) & (rows < level.rows) & (columns >= 0) & (columns < level.columns)
    visited[rows[is_inside], columns[is_inside]] = True
    found = {"unreachable": _out_of_reach(level, bounds), "visited": np.packbits(visited), "steps": steps}
    found |= {"first_win_seconds": time.perf_counter() - began, "is_whole": True}
    yield Solution.only_a_win(_proved(env, win), level).model_copy(update=found)


def _may_have_traps(env: Environment, bounds: Bounds | None, context: JobContext) -> bool:
    """That can be proved: a dead end, or a key or a move that could be left behind."""
    if bounds is None or bounds.dead_ends.any():
        return bounds is not None
    return _checked(context, env.route_game.dead_ends_with, env.world, env.spawn, 0) is not None


def _searched(
    env: Environment,
    budget: int,
    context: JobContext,
    began: float,
    bounds_of: LazyBounds,
    win: Replay | None = None,
    store: Store | None = None,
) -> Iterator[Solution]:
    finder, level = _Search(env), env.level
    win = win or _find_a_win(env, finder, budget, context, bounds_of, store)
    first_win_seconds = time.perf_counter() - began
    if win:
        yield Solution.only_a_win(_proved(env, win), level)
    bounds = bounds_of()
    is_hopeless = not win and _is_hopeless(env, bounds)
    may_find_a_trap = cache(partial(_may_have_traps, env, bounds, context))
    while not finder.is_explored and finder.can_go_on(budget):
        if win and finder.tally.steps >= budget and not may_find_a_trap():
            break
        finder.go_on(context.stop)
    win = _proved(env, finder.replay(finder.tally.winner)) if finder.has_won and not win else win
    farthest = None if win else _nearest_the_goal(level, np.flatnonzero(finder.archive.trail_to))
    nearest_miss = None if farthest is None else finder.replay(finder.archive.trail_to[farthest])
    cell = None if farthest is None else cell_of(farthest, level.columns)
    yield Solution(
        verdict="beatable" if win else "no-route" if is_hopeless else "unknown",
        replay=win or nearest_miss,
        farthest=cell,
        obstacle=None if win else _obstacle(env, finder, bounds, cell or env.spawn, budget, context),
        traps=_traps(env, finder, bounds, context) if bounds and bounds.can_win and not is_hopeless else [],
        unreachable=_out_of_reach(level, bounds),
        visited=np.packbits(finder.archive.visited),
        steps=int(finder.tally.steps),
        first_win_seconds=first_win_seconds if win else None,
    )


def _too_little_time(env: Environment, finder: _Search, budget: int, context: JobContext) -> str | None:
    level, limit = env.level, env.level.settings.time_limit
    if (least := env.route_game.least_frames(env.world, env.spawn)) > env.frame_limit:
        seconds = least / FRAMES_PER_SECOND
        return f"No route in time: the time limit is {limit:g} s, and the distance alone takes over {seconds:.1f} s"
    if finder.snapshots["frame"].max() + RUN_FRAMES < env.frame_limit or limit == LONGEST_TIME_LIMIT:
        return None
    unhurried = Environment(
        replace(level, settings=level.settings.model_copy(update={"time_limit": LONGEST_TIME_LIMIT}))
    )
    if _find_a_win(unhurried, _Search(unhurried), budget // 4, context, _bounds_when_needed(unhurried, context)):
        return f"No win found within the time limit of {limit:g} s, though there is one with more time"
    return None


def _obstacle(
    env: Environment, finder: _Search, bounds: Bounds | None, farthest: Cell, budget: int, context: JobContext
) -> Obstacle | None:
    game, is_ruled_out = env.route_game, bounds is not None and not bounds.can_win
    found = game.obstacle(env.level, bounds) if bounds and is_ruled_out else None
    if not (found or is_ruled_out) and game.is_side_view and (text := _too_little_time(env, finder, budget, context)):
        found = text, farthest
    if not found and (hindrance := game.hindrance(env.level, farthest)):
        verdict = "No route to the goal" if is_ruled_out else "No win found, and probably there is none"
        found = f"{verdict}: {hindrance[0]}", hindrance[1]
    return Obstacle(text=found[0], x=found[1][0], y=found[1][1]) if found else None


def _nearest_the_goal(level: Level, places: NDArray[np.int64]) -> int | None:
    """As the crow flies, if a crow could burrow at a price."""
    if not len(places):
        return None
    legend = level.rulebook.legend
    solid, goals = (np.pad(legend.where(level.tiles, role), ((1, 0), (0, 0))) for role in (Role.SOLID, Role.GOAL))
    numbers = np.arange(solid.size).reshape(solid.shape)
    one = np.concatenate([numbers[1:].ravel(), numbers[:, 1:].ravel()])
    other = np.concatenate([numbers[:-1].ravel(), numbers[:, :-1].ravel()])
    sources, targets = np.concatenate([one, other]), np.concatenate([other, one])
    costs = np.where(solid.ravel()[targets], WALL_COST, 1)
    distances = distances_to(np.where(goals.ravel(), 0, UNREACHED), sources, targets, costs)
    return int(places[np.argmin(distances[places])])


def _neighbourhoods(cells: list[Cell]) -> list[list[Cell]]:
    """Cells that touch, even at a corner, belong together."""
    left, groups = set(cells), []
    for cell in cells:
        if cell in left:
            left.remove(cell)
            groups.append([cell])
            for x, y in groups[-1]:
                beside = {(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)} & left
                left -= beside
                groups[-1].extend(sorted(beside))
    return groups


def _can_wait_it_out(env: Environment, replay: Replay) -> bool:
    states = replay.end(env)
    env.advance(states, np.zeros(env.frame_limit - replay.frames))
    return bool(states["status"][0] != PLAYING and states["cause"][0] == TIMEOUT)


def _lost_keys(env: Environment, finder: _Search, context: JobContext) -> dict[Cell, int]:
    """Trails to the places from which a player can get neither to the goal nor to what opens the way there."""
    snapshots, trails = finder.snapshots, {}
    if not env.route_game.is_piloted:
        return {}
    positions = env.positions(snapshots)
    gains = positions["stage"] & (1 << GAIN_BITS) - 1
    for own in np.unique(gains)[:MOST_GAIN_SETS].tolist():
        dead_ends = _checked(context, env.route_game.dead_ends_with, env.world, env.spawn, own)
        if dead_ends is not None:
            for slot in np.flatnonzero(
                (gains == own) & (positions["place"] != NOWHERE) & dead_ends[positions["place"]]
            ).tolist():
                trails[cell_of(int(positions["place"][slot]), env.level.columns)] = int(
                    finder.archive.slots["trail"][slot]
                )
    return trails


def _traps(env: Environment, finder: _Search, bounds: Bounds, context: JobContext) -> list[Trap]:
    columns, trail_to = env.level.columns, finder.archive.trail_to
    dead_ends = {
        cell_of(place, columns): trail_to[place] for place in np.flatnonzero(bounds.dead_ends & (trail_to > 0)).tolist()
    }
    lost_keys = {cell: trail for cell, trail in _lost_keys(env, finder, context).items() if cell not in dead_ends}
    traps = []
    for trails, lacks_a_key in ((dead_ends, False), (lost_keys, True)):
        for cells in _neighbourhoods(sorted(trails))[:MOST_TRAPS]:
            middle = np.mean(cells, axis=0)
            for x, y in sorted(cells, key=lambda cell: abs(cell - middle).sum())[:TRIES_PER_TRAP]:
                context.check()
                replay = finder.replay(trails[x, y])
                if _can_wait_it_out(env, replay):
                    traps.append(Trap(x=x, y=y, cells=sorted(cells), replay=replay, lacks_a_key=lacks_a_key))
                    break
    return traps
