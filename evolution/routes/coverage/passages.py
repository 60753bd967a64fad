"""Reads how a stretch of a route went from the attempts at the whole of it."""

from functools import cached_property

import numpy as np

from engines.episodes import FRAMES_PER_POINT
from engines.graph import Integers
from engines.route import NOWHERE
from evolution.routes.evaluator import Played
from evolution.routes.planning import PlannedRoute

_RUN_SHIFT = 32  # bits, below which a point's key has its progress


class Attempts:
    """A persona's runs along one route."""

    def __init__(self, route: PlannedRoute, played: Played) -> None:
        self.route, self._played = route, played

    @cached_property
    def _keys(self) -> Integers:
        """[point]. They never fall, since a point has the fewest tiles that its run has had left."""
        episodes, _, points = self._played
        return np.asarray(
            (np.arange(len(episodes)) << _RUN_SHIFT).repeat(episodes["point_count"]) - points["remaining"]
        )

    def _points_before(self, runs: Integers, remaining: int) -> Integers:
        """How many each run logged before it was so near the goal. All, if it never was."""
        reached = np.searchsorted(self._keys, (runs << _RUN_SHIFT) - remaining)
        return np.asarray(reached - self._played.episodes["first_point"][runs])

    def _remaining_at(self, step: int) -> int:
        path = self.route.path
        return int(self.route.waypoints["remaining"][path["source"][max(step, 0)]]) if step < len(path) else NOWHERE

    def between(self, first: int, last: int) -> tuple[Played, Integers]:
        """The runs that came to one step of the path, ended where they got to another. Also the frames they came at.

        An episode's `team` is its number, and it has `won` if it got there.
        """
        episodes, presses, points = self._played
        entry_at, exit_at = self._remaining_at(first), self._remaining_at(last)
        runs = np.flatnonzero((episodes["first_remaining"] >= entry_at) & (episodes["least_remaining"] <= entry_at))
        own, skipped, before_exit = episodes.take(runs), *(self._points_before(runs, it) for it in (entry_at, exit_at))
        has_passed = before_exit < own["point_count"] - ~own["won"]
        own["frames"] = np.where(
            has_passed, np.minimum(before_exit * FRAMES_PER_POINT + 1, own["frames"]), own["frames"]
        )
        own["won"] |= has_passed
        own["team"], counts = np.arange(len(own)), np.minimum(before_exit + 1, own["point_count"]) - skipped
        starts = counts.cumsum() - counts
        rows = np.arange(counts.sum()) + (own["first_point"] + skipped - starts).repeat(counts)
        own["first_point"], own["point_count"] = starts, counts
        return Played(own, presses, points.take(rows)), np.minimum(skipped * FRAMES_PER_POINT, own["frames"])
