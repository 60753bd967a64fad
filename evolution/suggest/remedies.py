"""A finding's remedies: small edits, each with a full probe that shows what it does for every persona."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import dist, sqrt

import numpy as np

from evolution.analysis.findings import NEARBY
from evolution.analysis.intent import TARGET
from evolution.analysis.phrases import percent
from evolution.analysis.targets import check_targets
from evolution.jobs import Progress
from evolution.methods.edits import Edit, Series
from evolution.registry import method_of
from evolution.results.model import Finding, ProbeResult
from evolution.routes.evaluator import work_of
from evolution.suggest.screening import (
    GLANCE,
    SCREENING,
    TELLING_DIFFICULTY,
    Original,
    ProbedEdit,
    Screen,
    least_that_does,
    work_in,
)
from evolution.suggest.troubles import FAILURE_KINDS, burden, cells_of, failure_rate, heirs, is_local
from evolution.suggest.tuning import Tuner

MOST_REMEDIES = 3
USUAL_SERIES, MOST_SERIES = 6, 12  # that are tried: once there is a remedy, and while there is none
ENOUGH_WORK = 20_000_000  # see `work_of`; about two seconds. After it, a search that has a remedy begins no more
COSTLY_PROBE = ENOUGH_WORK // 4
SHOWN_BY_PLAY = FAILURE_KINDS | {"hidden_block", "late_threat"}
WORTH_SHOWING, ENOUGH, MOSTLY = 0.3, 0.5, 0.75  # of a finding's failures
PATIENCE = 2  # probes that miss a target, before one that only nears it is shown
FELT_RATE = 0.1  # removing this many failures must show in the whole level's difficulty
LARGEST_EASING = 6  # tiles; a larger edit does away with a challenge


@dataclass(frozen=True)
class Remedy(ProbedEdit):
    outcome: str  # what becomes of the finding, and of the level's targets


def _remedy(original: Original, after: ProbedEdit, outcome: str = "") -> Remedy:
    checks = check_targets(original.file.intent(original.draft).targets, after.result.personas)
    targets = "; ".join(f"{it.persona} {it.word}" for it in checks if it.status != "unplayed")
    parts = outcome, f"Targets: {targets}" if targets and after.result.verdict == "beatable" else ""
    return Remedy(**vars(after), outcome=". ".join(filter(None, parts)))


class _Fault:
    """A finding that is either there or not."""

    def __init__(self, original: Original, finding: Finding) -> None:
        self.original, self.finding = original, finding
        personas = original.prober.personas
        hesitant = [it for it in personas if it.first_sight and finding.kind in ("blind_jump", "hidden_block")]
        self.persona = next((it for it in personas if it.name == finding.persona), (hesitant or personas)[0])
        self._played_edits = set[Edit]()  # in screenings

    def work_after(self, probes: int) -> int:
        """It goes by the level's own probe, so neither the clock nor what is stored changes where a search ends."""
        result = self.original.result
        screening = work_of(result.personas[self.persona.name].runs.episodes)
        return probes * work_in(result) + len(self._played_edits) * screening

    def _screened(self, *edits: Edit) -> ProbeResult | None:
        preset = SCREENING if self.finding.kind in SHOWN_BY_PLAY else GLANCE
        self._played_edits.update(edits if preset is SCREENING else ())
        return self.original.screened_with(edits, self.persona, preset)

    def _like(self, result: ProbeResult) -> list[Finding]:
        return heirs(self.finding, self.original.result, result, self.original.env)

    def _is_gone(self, result: ProbeResult | None, edit: Edit) -> bool:
        return bool(result and result.verdict == self.original.result.verdict and not self._like(result))

    def choose(self, series: Series) -> Edit | None:
        """Some findings need a full probe to show."""
        if len(series) == 1 or not ((before := self._screened()) and self._like(before)):
            return series[len(series) // 2]
        return least_that_does(series, lambda edit: self._is_gone(self._screened(edit), edit))

    def outcome(self, after: ProbedEdit) -> str | None:
        """None if it is no remedy."""
        return "The finding is gone" if self._is_gone(after.result, after.edits[0]) else None


class _Blockage(_Fault):
    """A level can be blocked in several places, so getting as far as the next counts."""

    def _is_gone(self, result: ProbeResult | None, edit: Edit) -> bool:
        if result is None or result.verdict == "beatable":
            return result is not None
        reached, before = (np.unpackbits(it.solution.visited).sum() for it in (result, self.original.result))
        old = [(self.finding.x, self.finding.y), *((x, y) for x, y, _ in edit.cells)]
        blockages = [(it.x, it.y) for it in result.findings if it.kind == self.finding.kind]
        return bool(edit.cells and reached > before) and all(
            dist(one, new) > NEARBY for one in old for new in blockages
        )

    def choose(self, series: Series) -> Edit | None:
        return least_that_does(series, lambda edit: self._is_gone(self._screened(edit), edit))

    def outcome(self, after: ProbedEdit) -> str | None:
        if after.result.verdict == "beatable":
            return "The level can be finished"
        blockage = next(it for it in after.result.findings if it.kind == self.finding.kind)
        text = f"Players get past it, to another blockage at column {blockage.x}, row {blockage.y}"
        return text if self._is_gone(after.result, after.edits[0]) else None


class _Failures(_Fault):
    """A finding of which an edit leaves more or less."""

    @cached_property
    def screen(self) -> Screen:
        original, finding = self.original, self.finding
        return Screen.around(original, self.persona, cells_of(finding) * is_local(finding, original.env))

    @cached_property
    def _burden(self) -> float:
        seen = self.screen.difficulty * self.screen.easing
        return min(burden(self.finding, self.original.result, self.persona.name), seen)

    def choose(self, series: Series) -> Edit | None:
        series = [it for it in series if it.settings or it.size <= LARGEST_EASING] or series[:1]
        # A setting has few sizes, and screening them would take as long as the probe.
        is_a_costly_setting = series[0].settings and work_in(self.original.result) >= COSTLY_PROBE
        if is_a_costly_setting or not TELLING_DIFFICULTY <= self._burden < np.inf:
            return series[min(1, len(series) - 1)]

        enough = least_that_does(series, lambda edit: self._gain(edit) >= ENOUGH)
        return enough or next((it for it in (series[0], series[-1]) if self._gain(it) >= WORTH_SHOWING), None)

    def _gain(self, edit: Edit) -> float:
        """The share of the failures that it removes. A whole level's difficulty would drown one place's in chance."""
        self._played_edits.add(edit)
        screen, shift = self.screen, self.screen.shift([edit])
        if screen.cut is None and self.finding.shares and shift < np.inf:
            results = filter(None, (self._screened(), self._screened(edit)))
            old, new = (failure_rate(self._like(it), self.persona.name) for it in results)
            if old >= FELT_RATE:
                return 1 - new / old
        return -shift / self._burden

    def outcome(self, after: ProbedEdit) -> str | None:
        before, name, change = self.original.result, self.persona.name, self.original.compared_with(after)
        if change.shift is None or change.change == "harder" or change.shift.amount > 2 * change.shift.error:
            return None
        shift = change.personas[name].amount
        if not self.finding.shares:
            return "" if -shift >= WORTH_SHOWING * min(burden(self.finding, before, name), 1) else None
        old, new = failure_rate([self.finding], name), failure_rate(self._like(after.result), name)
        is_felt = shift < 0 or old - new < FELT_RATE
        text = f"Failures here, for {name}: {percent(old)} → {percent(new)}"
        return text if self._has_fallen(old, new) and is_felt else None

    def _has_fallen(self, old: float, new: float) -> bool:
        """Nearly to nothing, or else by more than chance explains."""
        visits = next((it.visits for it in self.finding.shares if it.persona == self.persona.name), 1)
        error = sqrt((old * (1 - old) + new * (1 - new)) / visits)
        return old > 0 and old - new >= min(max(WORTH_SHOWING * old, 2 * error), MOSTLY * old)


def _for_a_finding(original: Original, finding: Finding) -> Iterator[Remedy]:
    env, found = original.env, set[str]()
    kind = _Blockage if finding.kind == "blocked" else _Failures if finding.kind in FAILURE_KINDS else _Fault
    trouble = kind(original, finding)
    probes, is_hurried = 0, original.prober.preset.stopping is not None
    for tried, series in enumerate(original.writable(method_of(env.game).remedies(env, original.result, finding))):
        has_enough = len(found) == MOST_REMEDIES or (found and is_hurried and trouble.work_after(probes) >= ENOUGH_WORK)
        if has_enough or tried >= (USUAL_SERIES if found else MOST_SERIES):
            return
        if (edit := trouble.choose(series)) is None:
            continue
        after, probes = original.probe_with([edit]), probes + 1
        if after is None or after.level.fingerprint in found or original.is_harmed_by(after):
            continue
        if (outcome := trouble.outcome(after)) is not None:
            found.add(after.level.fingerprint)
            yield _remedy(original, after, outcome)


def _for_a_target(original: Original, name: str) -> Iterator[Remedy]:
    targets = original.file.intent(original.draft).targets
    (missed,) = (it for it in check_targets(targets, original.result.personas) if it.persona == name)
    proposals = Tuner(original, name, missed.band).proposals(PATIENCE, lambda it: it.result.personas[name].clear_rate)
    for after in islice(proposals, MOST_REMEDIES):
        yield _remedy(original, after)


def remedies_for(original: Original, finding: Finding) -> Iterator[Remedy]:
    """Up to three, each as soon as it has been measured. `finding` may be that of a missed target."""
    original.prober.context.report(Progress("Trying remedies"))
    if finding.kind == TARGET and finding.persona:
        return _for_a_target(original, finding.persona)
    return _for_a_finding(original, finding)
