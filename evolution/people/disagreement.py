"""The places in a level where people and a bot fail at clearly different rates."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolution.analysis.statistics import wilson
from evolution.people.progress import Course
from evolution.people.summary import People
from evolution.results.model import PersonaResult, Runs

REACH = 4  # tiles along the course, within which failures are of one place
LEAST_GAP = 0.1  # between the two rates
MOST_PLACES = 50  # that are tried


class Failures(NamedTuple):
    failures: int
    visits: int

    @property
    def rate(self) -> float:
        return self.failures / self.visits


class Disagreement(NamedTuple):
    x: int
    y: int
    people: Failures
    bot: Failures

    @property
    def gap(self) -> float:
        """Positive where people fail more."""
        return self.people.rate - self.bot.rate


class _Spans(NamedTuple):
    """Where along the course each run began, and where it failed: at infinity, if it won."""

    began: NDArray[np.float64]
    failed: NDArray[np.float64]
    cells: NDArray[np.int64]  # [run, 2], of its end

    @classmethod
    def of(cls, runs: Runs, course: Course, columns: int, rows: int) -> "_Spans":
        episodes, cells = runs.episodes, np.column_stack(runs.end_cells(columns, rows))
        starts = np.column_stack([episodes["start"]["column"], episodes["start"]["row"]]) + 0.5
        failed = np.where(episodes["won"], np.inf, course.along(cells + 0.5))
        return cls(np.minimum(np.where(runs.is_whole, 0, course.along(starts)), failed), failed, cells)

    def only(self, is_kept: NDArray[np.bool_]) -> "_Spans":
        return _Spans(self.began[is_kept], self.failed[is_kept], self.cells[is_kept])

    def within(self, low: float, high: float) -> NDArray[np.bool_]:
        return (self.failed >= low) & (self.failed <= high)

    def failures(self, low: float, high: float) -> Failures:
        """Of the runs that came into this stretch from before it."""
        visits = (self.began <= max(low, 0)) & (self.failed >= low)
        return Failures(int((visits & self.within(low, high)).sum()), int(visits.sum()))


def are_apart(first: Failures, second: Failures) -> bool:
    """By enough to matter, and with intervals that do not meet."""
    if not (first.visits and second.visits) or abs(first.rate - second.rate) < LEAST_GAP:
        return False
    (_, lower_end), (higher_start, _) = sorted(wilson(it.rate, it.visits) for it in (first, second))
    return lower_end < higher_start


def disagreements(people: People, bot: PersonaResult) -> list[Disagreement]:
    """The widest gap first. Places are taken around the peaks of failures, so that no pit is split in two."""
    level = people.env.level
    if people.env.game.spot_reach is None or not bot.attempts:
        return []
    has_way = bot.routes and bot.routes[0].share
    course = Course(bot.routes[0].points.reshape(-1, 2)) if has_way else people.course
    sides = [_Spans.of(it.runs, course, level.columns, level.rows) for it in (people, bot)]
    if bot.persona.is_a_crowd:  # its restarts would bring weak players to where only the good ones get
        sides[1] = sides[1].only(bot.runs.is_whole)
    heat = np.zeros(int(course.length) + 1)
    for side in sides:
        heat += np.bincount(side.failed[np.isfinite(side.failed)].astype(int), minlength=len(heat)) / len(side.failed)
    found, is_free = [], np.ones(len(heat), bool)
    for _ in range(MOST_PLACES):
        if not heat[peak := int(np.argmax(heat * is_free))] * is_free[peak]:
            break
        low, high = (_free_end(is_free, peak, way) for way in (-1, 1))
        is_free[low : high + 1], stretch = False, (low, np.nextafter(high + 1, 0))
        if are_apart(*(counts := [it.failures(*stretch) for it in sides])):
            worse = sides[counts[1].rate > counts[0].rate]
            cells, amounts = np.unique(worse.cells[worse.within(*stretch)], axis=0, return_counts=True)
            x, y = cells[np.argmax(amounts)].tolist()
            found.append(Disagreement(x, y, *counts))
    return sorted(found, key=lambda it: -abs(it.gap))


def _free_end(is_free: NDArray[np.bool_], peak: int, way: int) -> int:
    end = peak
    while abs(end - peak) < REACH and 0 <= end + way < len(is_free) and is_free[end + way]:
        end += way
    return end
