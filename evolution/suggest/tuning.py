"""Brings one persona's clear rate into a range, by edits whose effects are screened apart and then added up.

Difficulty is a logarithm of the clear rate, so the effects of edits in different places add.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations, islice
from math import inf
from typing import NamedTuple

import numpy as np

from evolution.analysis.findings import NEARBY
from evolution.analysis.statistics import difficulty_of
from evolution.jobs import Progress
from evolution.methods.edits import EASIER, HARDER, Edit, Series, clash, in_turn
from evolution.registry import method_of
from evolution.results.model import Finding, ProbeResult
from evolution.suggest.screening import Original, ProbedEdit, Screen, least_that_does
from evolution.suggest.troubles import FAILURE_KINDS, burden, cells_of, is_local, near
from levels.bands import Band

FIRST_SERIES, MORE_SERIES, MOST_SERIES = 4, 2, 20
MOST_EDITS, MOST_OPTIONS, MOST_PROBES = 5, 18, 8
MARGIN = 0.1  # of clear rate: how far inside the range to aim
LEAST_TELLING_RATE = 0.02
LEAST_GAIN, FORECAST_ERROR = 0.06, 0.05  # of difficulty
LEAST_PROGRESS = (
    0.25  # of the way to the range or of a point of difficulty, for an edit that misses it to be worth showing
)
EDIT_COST, SIZE_COST, REPEAT_COST = 0.08, 0.01, 0.1  # in difficulty, beside missing the aim
SETTING_COST = 0.1  # it changes the feel of the whole level
CORRECTION_RANGE, DRIFT_RANGE = (0.05, 4), (0.9, 1.1)


class _Candidate(NamedTuple):
    series: Series
    finding: Finding | None = None  # that it may mend


@dataclass(eq=False)
class _Option:
    edit: Edit
    gain: float  # the forecast change of difficulty, positive in the direction that is wanted
    site: object  # options with one site are alternatives


Plan = tuple[_Option, ...]


class Tuner:
    def __init__(self, original: Original, name: str, band: Band) -> None:
        self._original, self._name, self._band = original, name, band
        self._played = played = original.result.personas[name]
        (low, high), margin = band, min(MARGIN, (band[1] - band[0]) / 2)
        self._need = EASIER if played.clear_rate < low else HARDER
        self._start = self._difficulty(original.result, played.clear_rate)
        self._wanted = abs(difficulty_of(low + margin if self._need == EASIER else high - margin) - self._start)
        self._least, self._most = sorted(self._need * (difficulty_of(end) - self._start) for end in band)
        self._candidates = self._eases() if self._need == EASIER else self._challenges()
        self._options: list[_Option] = []
        self._screened, self._tried, self._shown = 0, set[Plan](), list[Plan]()

    def _difficulty(self, result: ProbeResult, rate: float) -> float:
        """By the clear rate, unless too few clear it for that to tell."""
        return difficulty_of(rate) if rate > LEAST_TELLING_RATE else result.personas[self._name].difficulty or 0

    def _eases(self) -> Iterator[_Candidate]:
        """The remedies of the findings that cost this persona most."""
        original, result = self._original, self._original.result
        costly = [it for it in result.findings if it.kind in FAILURE_KINDS and not it.is_intended]
        costly = [it for it in costly if burden(it, result, self._name) >= LEAST_GAIN]
        bounds = original.bounds.grown(NEARBY)
        costly = [it for it in costly if not is_local(it, original.env) or any(map(bounds.holds, cells_of(it)))]
        costly.sort(key=lambda it: (not it.shares, -burden(it, result, self._name)))

        def of(finding: Finding) -> list[_Candidate]:
            remedies = method_of(original.env.game).remedies(original.env, result, finding)
            return [_Candidate(it, finding) for it in original.writable(remedies)]

        unique: dict[Edit, _Candidate] = {}
        for candidate in in_turn(*map(of, costly[: MOST_EDITS + 2])):
            unique.setdefault(candidate.series[0], candidate)
        local, general = ([it for edit, it in unique.items() if bool(edit.cells) == has] for has in (True, False))
        return in_turn(local[::3], local[1::3], local[2::3], general)

    def _challenges(self) -> Iterator[_Candidate]:
        env = self._original.env
        return map(
            _Candidate,
            self._original.writable(method_of(env.game).challenges(env, self._played, self._original.bounds)),
        )

    def _screen(self, candidate: _Candidate) -> list[_Option]:
        """The sizes that were tried in looking for one that would do alone."""
        (series, finding), original, gains = candidate, self._original, dict[Edit, float]()
        is_apart = not series[0].settings and (finding is None or is_local(finding, original.env))
        cells = cells_of(finding) if finding else [(x, y) for it in series for x, y, _ in it.cells]
        screen = Screen.around(original, self._played.persona, cells * is_apart)
        there = near(finding, original.result, original.env) if finding and screen.cut else []
        most = sum(burden(it, original.result, self._name) for it in there) or inf

        def does(edit: Edit) -> bool:
            if edit not in gains:
                gains[edit] = min(self._need * screen.shift([edit]), most)
            return gains[edit] >= min(self._wanted, 0.75 * most)

        if self._need == EASIER:
            least_that_does(series, does)
        elif does(middle := series[len(series) // 2]) or gains[middle] >= LEAST_GAIN or does(series[-1]):
            bisect_left(series, True, key=does)  # the smallest challenge seldom does, and the largest seldom can be won
        site = id(there[0]) if there else (series[0].kind, series[0].at)
        return [_Option(edit, gain, site) for edit, gain in gains.items() if LEAST_GAIN <= gain < inf]

    def _screen_more(self) -> bool:
        count = MORE_SERIES if self._screened else FIRST_SERIES
        batch = list(islice(self._candidates, min(count, MOST_SERIES - self._screened)))
        self._screened += len(batch)
        for options in self._original.prober.context.side_by_side(self._screen, batch):
            self._options += options
        return bool(batch)

    def _cost(self, plan: Plan) -> float:
        shown = {it.site for other in self._shown for it in other}
        own = sum(EDIT_COST + SIZE_COST * it.edit.size + REPEAT_COST * (it.site in shown) for it in plan)
        general = SETTING_COST * sum(not it.edit.cells for it in plan)
        return abs(sum(it.gain for it in plan) - self._wanted) + own + general

    def _is_new(self, plan: Plan) -> bool:
        """Not one that has been shown, in another size or with more added."""
        own = {(it.edit.kind, it.edit.at) for it in plan}
        others = ({(it.edit.kind, it.edit.at) for it in other} for other in self._shown)
        return plan not in self._tried and not any(it <= own or own <= it for it in others)

    def _best_plan(self) -> Plan | None:
        by_fit = sorted(self._options, key=lambda it: abs(it.gain - self._wanted))
        sites = dict.fromkeys(it.site for it in by_fit)
        nearest = list(islice(in_turn(*([it for it in by_fit if it.site == site] for site in sites)), MOST_OPTIONS))
        options = [it for it in self._options if it in nearest]
        apart = {pair for pair in combinations(options, 2) if pair[0].site != pair[1].site}
        apart = {(one, other) for one, other in apart if not clash(one.edit, other.edit)}
        plans = (plan for count in range(1, MOST_EDITS + 1) for plan in combinations(options, count))
        sound = (it for it in plans if apart.issuperset(combinations(it, 2)) and self._is_new(it))
        return min(sound, key=self._cost, default=None)

    def _miss(self, gain: float) -> float:
        return max(self._least - gain, gain - self._most, 0)

    def _is_progress(self, gain: float) -> bool:
        return self._miss(gain) <= max(self._miss(0) - LEAST_PROGRESS * min(self._miss(0), 1), 0)

    def _next_plan(self) -> Plan | None:
        """More is screened only while no plan is forecast to land in the range. None if none would even near it."""
        while True:
            plan = self._best_plan()
            forecast = sum(it.gain for it in plan or ())
            if plan and self._miss(forecast) <= FORECAST_ERROR:
                return plan
            if not self._screen_more():
                return plan if self._is_progress(forecast) else None

    def _learn(self, plan: Plan, gain: float) -> None:
        """The other sizes of its edits are probably out by as much, and other edits by a little of that."""
        correction = float(np.clip(gain / sum(it.gain for it in plan), *CORRECTION_RANGE))
        drift = float(np.clip(correction, *DRIFT_RANGE))
        used = {(it.edit.kind, it.edit.at) for it in plan}
        for option in self._options:
            option.gain *= correction if (option.edit.kind, option.edit.at) in used else drift

    def proposals(self, patience: int, rate_of: Callable[[ProbedEdit], float]) -> Iterator[ProbedEdit]:
        """Those that land in the range, each as soon as it is measured, and then the nearest misses.

        Once `patience` probes have found nothing, any clear progress is given at once.
        """
        misses, (low, high) = list[tuple[float, Plan, ProbedEdit]](), self._band
        while len(self._tried) < MOST_PROBES and (plan := self._next_plan()):
            self._original.prober.context.report(Progress("Measuring an edit", len(self._tried) / MOST_PROBES))
            self._tried.add(plan)
            after = self._original.probe_with(sorted((it.edit for it in plan), key=lambda it: it.at or (-1, -1)))
            if after is None or self._original.is_harmed_by(after):
                self._learn(plan, 0)
                continue
            rate = rate_of(after)
            self._learn(plan, gain := self._need * (self._difficulty(after.result, rate) - self._start))
            is_progress = self._is_progress(gain)
            if low <= rate <= high or (is_progress and not self._shown and len(self._tried) >= patience):
                self._shown.append(plan)
                yield after
            elif is_progress:
                misses.append((self._miss(gain), plan, after))
        self._tried.clear()
        for _, plan, after in sorted(misses, key=lambda it: it[0]):
            if self._is_new(plan):
                self._shown.append(plan)
                yield after
