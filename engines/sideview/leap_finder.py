"""Flies the leaps from one kind of place. Those of an earlier version of the level hold where nothing near changed."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engines.graph import Integers
from engines.records import Table, concatenated, new, table
from engines.route import NOWHERE, Mask, Move
from engines.sideview.data import CRUMBLING, Terrain
from engines.sideview.flights import Flight
from engines.sideview.leaps import try_leaps
from engines.sideview.recall import SURVEY_HOST, Flown, are_stale, conditions_in
from engines.sideview.sweeps import Sweep

PLACES_AT_A_TIME = 64
_IGNORED_BY_FLIGHTS = {"mark", "advance", "tile"}  # fields of a cell


class Footing(NamedTuple):
    """Some places, and the plans to try from each."""

    places: Mask  # [place row, column]
    plans: Integers


def safest(leaps: Table) -> Table:
    """Of the leaps that differ only in how they are done, the least risky, in their first order."""
    kinds = [leaps[name] for name in ("pickups", "needs", "wins", "target", "source")]
    order = np.lexsort((leaps["risk"], *kinds))
    is_first = np.any([np.diff(kind[order].astype(np.int64), prepend=NOWHERE) != 0 for kind in kinds], axis=0)
    return leaps[np.sort(order[is_first])]


class LeapFinder:
    def __init__(
        self, states: Table, world: Terrain, footing: Footing, tries_slips: bool, check: Callable[[], None]
    ) -> None:
        self._states, self._world, self._plans, self._check = states, world, footing.plans, check
        self._places, self._flight = footing.places.ravel(), new(Flight, tries_slips=tries_slips)
        self._scratch = table(Move, PLACES_AT_A_TIME * 2 * len(self._plans))
        self._sweeps, self._leaps = [table(Sweep, 0)], [table(Move, 0)]
        self._is_tried, self._host = np.zeros(len(self._places), bool), SURVEY_HOST.get()
        # A level that crumbles is surveyed both whole and bare, and each is remembered.
        crumbles = bool((world.cells["traits"] & CRUMBLING).any())
        self._conditions = *conditions_in(states.dtype, world), self._plans, tries_slips, crumbles
        empty = Flown(world.cells, self._sweeps[0], self._leaps[0])
        if self._host and (earlier := self._host.recall(self._conditions, empty)):
            self._take_over(earlier)

    @property
    def steps(self) -> int:
        return int(self._flight.steps)

    def _take_over(self, earlier: Flown) -> None:
        is_stale = are_stale(earlier.origins, earlier.cells, self._world, _IGNORED_BY_FLIGHTS)
        self._sweeps = [earlier.origins.compress(~is_stale)]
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
        if self._host and self.steps:
            flown = Flown(self._world.cells.ravel(), concatenated(self._sweeps), concatenated(self._leaps))
            self._host.keep(self._conditions, flown)
