"""What practice is worth on each section: the pass rate at the first try against the practised one."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolution.analysis.statistics import Z_95
from evolution.results.model import Exam, PersonaResult, SectionResult
from levels.shapes import Cell

EASY = 0.9  # a pass rate from which a section is not worth marking


class Practised(NamedTuple):
    label: str
    entry: Cell
    exit: Cell
    first_try: float
    pass_rate: float
    has_changed: bool  # by more than chance explains

    @property
    def is_hard(self) -> bool:
        return min(self.first_try, self.pass_rate) < EASY


def _practised(twins: list[SectionResult], attempts: int) -> Practised:
    """Routes that share a section often share its learners, so their first tries are counted once."""
    first, last = fmean(it.first_try or 0 for it in twins), fmean(it.pass_rate for it in twins)
    tries = max(sum(curve.exams[0].tries for curve in twins[0].curves if curve.exams), 1)
    later_tries = max(attempts * sum(it.weight for it in twins), 1)
    pooled = (first * tries + last * later_tries) / (tries + later_tries)
    chance = Z_95 * math.sqrt(max(pooled * (1 - pooled), 0) * (1 / tries + 1 / later_tries))
    return Practised(twins[0].label, twins[0].entry, twins[0].exit, first, last, abs(last - first) > chance)


def practised_sections(result: PersonaResult) -> list[Practised]:
    """None for a persona that plays at first sight, or whose method does not measure first tries."""
    by_ends = defaultdict[tuple[Cell, Cell], list[SectionResult]](list)
    for section in () if result.persona.first_sight else result.sections:
        if section.first_try is not None:
            by_ends[section.entry, section.exit].append(section)
    return [_practised(twins, result.attempts) for twins in by_ends.values()]


def most_helped(sections: Sequence[Practised]) -> Practised | None:
    helped = [it for it in sections if it.has_changed and it.pass_rate > it.first_try]
    return max(helped, key=lambda it: it.pass_rate - it.first_try, default=None)


def exam_curve(learners: Sequence[Sequence[Exam]]) -> NDArray[np.float64]:
    """[generation, pass rate; exam] of the learners together. One that stopped early keeps its last result."""
    points = []
    for generation in sorted({exam.generation for exams in learners for exam in exams}):
        latest = [it for exams in learners for it in [e for e in exams if e.generation <= generation][-1:]]
        if tries := sum(it.tries for it in latest):
            points.append((generation, sum(it.passes for it in latest) / tries))
    return np.reshape(points, (-1, 2)).T


def first_try_of(learners: Sequence[Sequence[Exam]], pass_rate: float) -> float | None:
    """The mean of two estimates: the first exam, and the practised pass rate less what the exams gained.

    An exam starts from rest, so it can be easier or harder than meeting the section on the way. The second estimate
    is free of that, but overstates the gain, since the best of several exams was kept.
    """
    generations, rates = exam_curve(learners)
    if not len(rates) or generations[0]:  # no start got as far as the section
        return None
    first, gain = rates[0], rates[-1] - rates[0]
    return float(first + np.clip(pass_rate - gain, 0, 1)) / 2
