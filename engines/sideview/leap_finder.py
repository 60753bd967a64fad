"""Flies the leaps from one kind of place. Those of an earlier version of the level hold where nothing near changed."""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from math import ceil
from typing import NamedTuple, Protocol

import numpy as np

from engines.graph import Integers
from engines.records import Table, concatenated, new, table
from engines.route import NOWHERE, Mask, Move
from engines.sideview.data import CRUMBLING, Terrain
from engines.sideview.flights import Flight
from engines.sideview.leaps import try_leaps
from engines.sideview.sweeps import Sweep
from engines.sideview.terrain import MOST_FLOOR_RUN

PLACES_AT_A_TIME = 64
LOOKS_ACROSS, LOOKS_DOWN = 3, 5  # tiles beyond the body that can decide a leap or its risk
_IGNORED_BY_FLIGHTS = {"mark", "advance", "tile"}  # fields of a cell
_FLOOR_RUNS = {"floor_left", "floor_right"}  # which are read only where the hero stands


class Footing(NamedTuple):
    """Some places, and the plans to try from each."""

    places: Mask  # [place row, column]
    plans: Integers


class Flown(NamedTuple):
    cells: Table  # of the level in which they were flown, row by row
    sweeps: Table  # one for each place that was tried
    leaps: Table


class LeapMemory(Protocol):
    """`conditions` are all that decides a leap, besides the cells."""

    def recall(self, conditions: tuple[object, ...]) -> Flown | None: ...

    def keep(self, conditions: tuple[object, ...], flown: Flown) -> None: ...


LEAP_MEMORY = ContextVar[LeapMemory | None]("leap_memory", default=None)


def safest(leaps: Table) -> Table:
    """Of the leaps that differ only in how they are done, the least risky, in their first order."""
    kinds = [leaps[name] for name in ("pickups", "needs", "wins", "target", "source")]
    order = np.lexsort((leaps["risk"], *kinds))
    is_first = np.any([np.diff(kind[order].astype(np.int64), prepend=NOWHERE) != 0 for kind in kinds], axis=0)
    return leaps[np.sort(order[is_first])]


def _differ(before: Table, after: Table, fields: Iterable[str]) -> Mask:
    return np.asarray(np.any([before[name] != after[name] for name in fields], axis=0))


def _changed_cells(before: Table, after: Table) -> Mask:
    changed = _differ(before, after, set(after.dtype.names or ()) - _IGNORED_BY_FLIGHTS - _FLOOR_RUNS)
    for column in np.flatnonzero(changed[0]).tolist():  # no cell records the floor of one who stands on the top row
        changed[0, max(column - MOST_FLOOR_RUN, 0) : column + MOST_FLOOR_RUN + 1] = True
    return changed


def _comes_near(sweeps: Table, cells: Mask, across: int, down: int) -> Mask:
    """[sweep]: one of these cells is within so many tiles of its box."""
    counts, (rows, columns) = np.pad(cells.cumsum(0).cumsum(1), ((1, 0), (1, 0))), cells.shape
    left, right = (sweeps["left"] - across).clip(0, columns), (sweeps["right"] + 1 + across).clip(0, columns)
    top, bottom = (sweeps["top"] - down).clip(0, rows), (sweeps["bottom"] + 1 + down).clip(0, rows)
    return np.asarray(counts[bottom, right] - counts[top, right] - counts[bottom, left] + counts[top, left] > 0)


class LeapFinder:
    def __init__(
        self, states: Table, world: Terrain, footing: Footing, tries_slips: bool, check: Callable[[], None]
    ) -> None:
        self._states, self._world, self._plans, self._check = states, world, footing.plans, check
        self._places, self._flight = footing.places.ravel(), new(Flight, tries_slips=tries_slips)
        self._scratch = table(Move, PLACES_AT_A_TIME * 2 * len(self._plans))
        self._sweeps, self._leaps = [table(Sweep, 0)], [table(Move, 0)]
        self._is_tried, self._memory = np.zeros(len(self._places), bool), LEAP_MEMORY.get()
        # A level that crumbles is surveyed both whole and bare, and each is remembered.
        crumbles = bool((world.cells["traits"] & CRUMBLING).any())
        settings = np.asarray(world.motion).reshape(1), np.asarray(world.tuning).reshape(1), world.saws
        self._conditions = states.dtype.names, world.cells.shape, *settings, self._plans, tries_slips, crumbles
        if self._memory and (earlier := self._memory.recall(self._conditions)):
            self._take_over(earlier)

    @property
    def steps(self) -> int:
        return int(self._flight.steps)

    def _take_over(self, earlier: Flown) -> None:
        cells, motion = self._world.cells, self._world.motion
        before, across, down = earlier.cells.reshape(cells.shape), ceil(motion.half_width), ceil(motion.height / 2)
        is_stale = _comes_near(earlier.sweeps, _changed_cells(before, cells), across + LOOKS_ACROSS, down + LOOKS_DOWN)
        is_stale |= _comes_near(earlier.sweeps, _differ(before, cells, _FLOOR_RUNS), across, down + 1)
        self._sweeps = [earlier.sweeps.compress(~is_stale)]
        self._is_tried[self._sweeps[0]["place"]] = True
        self._leaps = [earlier.leaps.compress(self._is_tried[earlier.leaps["source"]])]

    def leaps_from(self, places: Integers) -> Table:
        """In order of their sources, from those of the places that are this footing's."""
        places = places[self._places[places]]
        due = places[~self._is_tried[places]]
        for first in range(0, len(due), PLACES_AT_A_TIME):
            sweeps = table(Sweep, len(batch := due[first : first + PLACES_AT_A_TIME]))
            sweeps["place"] = batch
            count = try_leaps(self._states, self._world, sweeps, self._plans, self._scratch, self._flight)
            self._sweeps.append(sweeps)
            self._leaps.append(safest(self._scratch[:count]))
            self._check()
        self._is_tried[due] = True
        leaps = concatenated(self._leaps)
        self._leaps = [leaps]
        rows = np.flatnonzero(np.isin(leaps["source"], places))
        return leaps.take(rows[np.argsort(leaps["source"][rows], kind="stable")])

    def sweeps_from(self, places: Mask) -> Table:
        sweeps = concatenated(self._sweeps)
        return sweeps.compress((places & self._places)[sweeps["place"]])

    def remember(self) -> None:
        if self._memory and self.steps:
            flown = Flown(self._world.cells.ravel(), concatenated(self._sweeps), concatenated(self._leaps))
            self._memory.keep(self._conditions, flown)
