"""What a level costs a player who tries again after each failure, from the spawn or the last checkpoint touched.

The expectation is exact for the measured pass rates. It is a ratio of sums of positive terms, so it holds however
unlikely a clear is.
"""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.state import FRAMES_PER_SECOND
from evolution.results.model import Cost, CostliestSection, Runs, SectionResult

SPAWN = "spawn"


class Leg(NamedTuple):
    """A part of a route with no checkpoint or start of a section inside it."""

    pass_rate: float
    seconds: float  # the mean of a try, whether it passes or not
    passing_seconds: float
    section: int | None = None  # its number among those given to `cost_of`
    checkpoint: Hashable = None  # at its start; equal on all routes that pass it
    touch_rate: float = 0.0  # of that checkpoint, which a player can jump over


class Course(NamedTuple):
    """One route's legs. Each try takes a route by its weight, among those that lead on from where the try starts."""

    weight: float
    legs: Sequence[Leg]
    time_limit: float = math.inf  # seconds


class _Outlook:
    """From a point of a route until the player fails, saves or wins. The point moves from the goal back to the spawn.

    Each array has a column for each section, as if nobody failed there, and a last one for the level as it is.
    """

    def __init__(self, course: Course, sections: int) -> None:
        self.course, self.behind = course, list(course.legs)
        self.cost = np.zeros((2, sections + 1))  # seconds and deaths, with all that follows a save
        self.escape = np.ones(sections + 1)  # the chance of saving or winning
        self._passing_seconds = 0.0

    def back_to(self, checkpoint: Hashable) -> float:
        """Returns its touch rate."""
        while self.behind:
            leg = self.behind.pop()
            is_spared = np.arange(len(self.escape)) == leg.section
            passes = np.where(is_spared, 1, leg.pass_rate)
            self.cost = [np.where(is_spared, leg.passing_seconds, leg.seconds), 1 - passes] + passes * self.cost
            self._passing_seconds += leg.passing_seconds
            self.escape = self.escape * passes * (self._passing_seconds <= self.course.time_limit)
            if leg.checkpoint == checkpoint:
                return leg.touch_rate
        return 0.0

    def save(self, touch_rate: float, from_there: NDArray[np.float64]) -> None:
        """A player does not keep returning to a checkpoint from which it can never finish."""
        is_of_use = np.isfinite(from_there[0])
        saves = touch_rate * is_of_use
        self.cost = saves * np.where(is_of_use, from_there, 0) + (1 - saves) * self.cost
        self.escape = saves + (1 - saves) * self.escape
        self._passing_seconds *= 1 - touch_rate


def _nearest_the_goal_first(courses: Sequence[Course]) -> list[Hashable]:
    shares = {leg.checkpoint: at / len(it.legs) for it in courses for at, leg in enumerate(it.legs) if leg.checkpoint}
    return sorted(shares, key=lambda checkpoint: -shares[checkpoint])


def _expected(courses: Sequence[Course], sections: int) -> NDArray[np.float64]:
    """As `_Outlook.cost`, from the spawn to a win. Not finite if there is none."""
    outlooks = [_Outlook(course, sections) for course in courses]
    for start in (*_nearest_the_goal_first(courses), SPAWN):
        through = [it for it in outlooks if start is SPAWN or any(leg.checkpoint == start for leg in it.behind)]
        touch_rates = [it.back_to(start) for it in through]
        with np.errstate(all="ignore"):
            cost = np.sum([it.course.weight * it.cost for it in through], axis=0)
            from_there = cost / np.sum([it.course.weight * it.escape for it in through], axis=0)
        for outlook, touch_rate in zip(through, touch_rates, strict=True):
            outlook.save(touch_rate, from_there)
    return np.asarray(from_there)


def cost_of(courses: Sequence[Course], sections: Sequence[SectionResult] = ()) -> Cost:
    """The costliest section is the one that would save most time if nobody failed there."""
    seconds, deaths = _expected(courses, len(sections))
    if not math.isfinite(seconds[-1]):
        worst = min(sections, key=lambda it: it.pass_rate) if len(sections) > 1 else None
        return Cost(seconds=None, deaths=None, costliest=worst and _costliest(worst, None))
    costliest = None
    if len(sections) > 1 and deaths[-1] > 0:
        number = int(np.argmin(np.where(deaths[:-1] < deaths[-1], seconds[:-1], np.inf)))
        costliest = _costliest(sections[number], max(float(seconds[-1] - seconds[number]), 0))
    return Cost(seconds=float(seconds[-1]), deaths=float(deaths[-1]), costliest=costliest)


def _costliest(section: SectionResult, seconds: float | None) -> CostliestSection:
    return CostliestSection(label=section.label, entry=section.entry, exit=section.exit, seconds=seconds)


def pooled_cost(costs: Sequence[Cost]) -> Cost | None:
    """Of one level's seeds. Wins a second and wins a try are averaged, as clear rates are."""
    finished = [(it.seconds, 1 + (it.deaths or 0), it) for it in costs if it.seconds]
    if not finished:
        return next(iter(costs), None)
    seconds = len(costs) / sum(1 / seconds for seconds, _, _ in finished)
    tries = len(costs) / sum(1 / tries for _, tries, _ in finished)
    own_seconds, _, nearest = min(finished, key=lambda it: abs(it[0] - seconds))
    worst = nearest.costliest
    if worst and worst.seconds:
        worst = worst.model_copy(update={"seconds": worst.seconds * seconds / own_seconds})
    return Cost(seconds=seconds, deaths=tries - 1, costliest=worst)


def cost_of_whole_attempts(runs: Runs) -> Cost:
    """Where every try starts from the beginning."""
    seconds, wins = runs.episodes["frames"] / FRAMES_PER_SECOND, runs.episodes["won"]
    return cost_of([Course(1, [Leg(wins.mean(), seconds.mean(), seconds[wins].sum() / max(wins.sum(), 1))])])
