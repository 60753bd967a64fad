"""The real attempts at one jump, played again so that they can be drawn."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import ceil
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.environment import Environment
from engines.graph import Integers
from engines.records import Table, concatenated
from engines.route import NOWHERE, Mask
from evolution.results.model import MISTAKES, Jump, PersonaResult
from levels.shapes import Cell

MADE = "made"
MOST_MISSED, MOST_MADE = 60, 60  # flights that are played again
MOST_FRAMES = 500_000  # for each of the two, so that a click on a very long level is answered at once
LEAST_RUNS = 5
RUN_UP_FRAMES = 8  # that are shown before a take-off
LEAST_FLIGHT = 6  # frames
GRACE_FRAMES = 12  # after leaving a floor, in which a rise is the jump from it
SAME_SPOT = 2  # tiles


class Flight(NamedTuple):
    outcome: str  # one of MISTAKES, or MADE
    x: NDArray[np.float64]  # of the player's centre
    y: NDArray[np.float64]
    takeoff: int  # its index


class Fan(NamedTuple):
    jump: Jump
    flights: list[Flight]  # a sample of each outcome
    mistakes: dict[str, int]  # of all these players' runs, not only the sample
    margins: dict[str, float]  # in tiles: by which a typical mistake missed, and a typical success had room to spare
    zone: tuple[float, float] | None  # the least and the greatest x from which a sampled attempt made it


def margins_of(misses: Table) -> dict[str, float]:
    """By mistake, its median size."""
    sizes: dict[str, list[float]] = {}
    for mistake, margin in misses[~np.isnan(misses["margin"])][["mistake", "margin"]].tolist():
        sizes.setdefault(MISTAKES[mistake], []).append(margin)
    return {name: round(median(sizes[name]), 2) for name in MISTAKES if name in sizes}


def _evenly(count: int, most: int, frames: float) -> Integers:
    """Indices spread over runs that last this long on average."""
    most = min(most, count, max(int(MOST_FRAMES / max(frames, 1)), LEAST_RUNS))
    return np.linspace(0, count - 1, most).round().astype(np.int64)


def _trace(env: Environment, result: PersonaResult, run: int) -> Table:
    replay = result.runs.replay(run)
    return env.advance(replay.start(env), replay.actions)


def _flight(outcome: str, trace: Table, first: int, last: int) -> Flight:
    """`first` is the last frame on the floor. A jump can still start a little after that."""
    rises = np.flatnonzero(np.diff(trace["y"][first : min(first + GRACE_FRAMES, last) + 1]) < 0)
    start = max(first - RUN_UP_FRAMES, 0)
    shown = trace[start : last + 1]
    return Flight(outcome, shown["x"], shown["y"], first - start + int(rises[0] if len(rises) else 0))


def _missed(env: Environment, players: Sequence[PersonaResult], own: Sequence[Table]) -> Iterator[Flight]:
    """Each mistake in proportion, and the rarest at least once."""
    misses, whose = concatenated(list(own)), np.repeat(range(len(own)), [len(it) for it in own])
    for mistake in np.unique(misses["mistake"]).tolist():
        rows = np.flatnonzero(misses["mistake"] == mistake)
        share = len(rows) / len(misses)
        for row in rows[_evenly(len(rows), ceil(MOST_MISSED * share), misses["last_frame"].mean() / share)].tolist():
            trace = _trace(env, players[whose[row]], int(misses["run"][row]))
            first, last = (max(int(misses[it][row]) - 1, 0) for it in ("first_frame", "last_frame"))
            yield _flight(MISTAKES[mistake], trace, first, last)


def _is_on(x: Integers, y: Integers, cell: Cell, floor: tuple[int, int]) -> Mask:
    return np.asarray((y == cell[1]) & (x >= floor[0]) & (x <= floor[1]))


def _crossing(env: Environment, jump: Jump, trace: Table) -> Flight | None:
    """The first flight from the jump's floor to its landing, or to a floor on the way or beyond that is no lower."""
    footed = np.flatnonzero(trace["place"] != NOWHERE)
    flies = np.flatnonzero(np.diff(footed) > LEAST_FLIGHT)
    first, last = footed[flies], footed[flies + 1]
    (x, y), (to_x, to_y) = (env.grid.cells(trace["place"][it].astype(np.int64)) for it in (first, last))
    heading = np.sign(jump.landing[0] - jump.takeoff[0])
    starts = _is_on(x, y, jump.takeoff, jump.takeoff_floor)
    starts |= np.maximum(abs(x - jump.takeoff[0]), abs(y - jump.takeoff[1])) <= SAME_SPOT
    starts &= ~_is_on(x, y, jump.landing, jump.landing_floor)
    is_ahead = ((to_x - jump.takeoff[0]) * heading > 0) & (to_y <= jump.landing[1])
    lands = _is_on(to_x, to_y, jump.landing, jump.landing_floor)
    lands |= is_ahead & ~_is_on(to_x, to_y, jump.takeoff, jump.takeoff_floor)
    found = np.flatnonzero(starts & lands)
    return _flight(MADE, trace, int(first[found[0]]), int(last[found[0]])) if len(found) else None


def _made(env: Environment, jump: Jump, players: Sequence[PersonaResult], own: Sequence[Table]) -> Iterator[Flight]:
    """Among the runs that got past the point at which others missed; or, if none did, among those that got farthest."""
    ends = np.concatenate([one.runs.got_to[misses["run"]] for one, misses in zip(players, own, strict=True)])
    for result, misses in zip(players, own, strict=True):
        runs = result.runs
        whole = runs.got_to[runs.is_whole]
        point = np.median(ends) if len(ends) else None
        passes = (
            runs.is_whole & (runs.got_to >= np.median(whole))
            if point is None
            else (runs.began_at <= point) & (runs.got_to > point)
        )
        passes[misses["run"]] = False
        passed, frames = np.flatnonzero(passes), runs.episodes["frames"].mean() * len(players)
        for run in passed[_evenly(len(passed), ceil(MOST_MADE / len(players)), frames)].tolist():
            if flight := _crossing(env, jump, _trace(env, result, run)):
                yield flight


def _room_to_spare(env: Environment, jump: Jump, made: Sequence[Flight]) -> dict[str, float]:
    """By how much more a typical success could have erred and still have landed."""
    half_width = env.game.scene(env.start()[0], env.world, 0, 0).player.width / 2
    first, last = jump.landing_floor
    rooms = [min(it.x[-1] - first, last + 1 - it.x[-1]) + half_width for it in made]
    rooms = [it for it in rooms if it > 0]
    return {MADE: round(float(median(rooms)), 2)} if rooms else {}


def fan_of(env: Environment, jumps: Sequence[Jump], jump: Jump, players: Sequence[PersonaResult]) -> Fan:
    """`jumps` are those of the probe that `players` are from."""
    if not (players := [it for it in players if it.runs.is_whole.any()]):
        return Fan(jump, [], {}, {}, None)
    number = jumps.index(jump)
    own = [it.misses[it.misses["jump"] == number] for it in players]
    misses, made = concatenated(own), list(_made(env, jump, players, own))
    counts = Counter(MISTAKES[it] for it in misses["mistake"].tolist())
    takeoffs = [float(it.x[it.takeoff]) for it in made]
    return Fan(
        jump,
        [*made, *_missed(env, players, own)],
        {name: counts[name] for name in MISTAKES if counts[name]},
        margins_of(misses) | _room_to_spare(env, jump, made),
        (min(takeoffs), max(takeoffs)) if made else None,
    )
