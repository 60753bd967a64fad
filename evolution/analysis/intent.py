"""Applies a designer's intent to a probe's result. Nothing here is part of a probe, or of its key."""

from collections.abc import Sequence
from dataclasses import replace
from heapq import merge
from math import dist
from typing import Any

from engines.environment import Environment
from engines.state import TIMEOUT
from evolution.analysis.people import about_people
from evolution.analysis.targets import TargetCheck, check_targets
from evolution.results.model import Finding, PersonaResult, ProbeResult
from levels.draft import Draft
from levels.errors import InputError
from levels.intent import MOST_ANNOTATIONS, IntendedFinding, Intent, Region
from levels.shapes import Cell

TARGET = "target"  # the kind of finding
TARGET_SEVERITY = 1.5
MARK_REACH = 4  # tiles by which a finding can move and keep its mark
# These are about the whole level, wherever their pins stand.
UNPLACED_KINDS = frozenset({TARGET, "what-if", "garbage", "laps", "clock", "easy", "thinking", "idle"})


class Reviewed(ProbeResult):
    """A result as its designer sees it. Its findings are as `reviewed_findings` gives them, after any missed target."""

    measured: ProbeResult
    targets: list[TargetCheck]
    intent: Any  # an Intent

    @property
    def digest(self) -> str:
        return self.measured.digest

    def target_of(self, persona: str | None) -> TargetCheck | None:
        return next((it for it in self.targets if it.persona == persona), None)


def can_be_intended(finding: Finding) -> bool:
    return finding.kind not in (TARGET, "blocked")


def is_placed(finding: Finding, env: Environment) -> bool:
    """False if it is about the whole level."""
    is_anywhere = finding.kind == "deaths" and not env.game.spot_reach
    return not (is_anywhere or finding.kind in UNPLACED_KINDS or finding.cause == env.game.causes[TIMEOUT].name)


def _about(finding: Finding) -> str:
    """A jump is one finding, whatever the commonest cause of its failures."""
    return "jump" if finding.jump else (finding.persona if finding.kind == "ability" else finding.cause) or ""


def _marks_of(
    findings: Sequence[Finding], marks: Sequence[IntendedFinding], env: Environment
) -> dict[int, IntendedFinding]:
    """By the finding's index. The nearest pairs are made first, so a mark never covers a second finding."""
    pairs = [
        (distance, index, number)
        for number, mark in enumerate(marks)
        for index, it in enumerate(findings)
        if it.kind == mark.kind and can_be_intended(it) and mark.about in ("", _about(it))
        if (distance := dist(mark.cell, (it.x, it.y))) <= MARK_REACH or not is_placed(it, env)
    ]
    paired: dict[int, int] = {}
    for _, index, number in sorted(pairs):
        if index not in paired and number not in paired.values():
            paired[index] = number
    return {index: marks[number] for index, number in paired.items()}


def region_at(intent: Intent, cell: Cell, env: Environment) -> Region | None:
    """A fall out of the level counts for the bottom row, and so for the lowest region above that."""
    x, y = cell
    if (region := intent.region_at(cell)) or not (env.game.is_side_view and y == env.level.rows - 1):
        return region
    above = (it for it in intent.regions if it.bounds.left <= x < it.bounds.right)
    return max(above, key=lambda it: it.bounds.bottom, default=None)


def named_by(region: Region | None, text: str) -> str:
    return f"{region.name} · {text}" if region else text


def reviewed_findings(findings: Sequence[Finding], intent: Intent, env: Environment) -> list[Finding]:
    """Each is named by its region. Those marked as intended become minor, and come last."""
    marks, reviewed = _marks_of(findings, intent.marks, env), []
    for index, finding in enumerate(findings):
        change: dict[str, Any] = {"is_intended": True, "is_minor": True} if index in marks else {}
        cells = [(finding.x, finding.y), *finding.cells[:1]] if is_placed(finding, env) else []
        if region := next(filter(None, (region_at(intent, it, env) for it in cells)), None):
            change |= {"region": region.name, "text": named_by(region, finding.text)}
        reviewed.append(finding.model_copy(update=change) if change else finding)
    return sorted(reviewed, key=lambda it: it.is_intended)


def _on_a_miss(check: TargetCheck, result: ProbeResult, env: Environment) -> Finding:
    (x, y), played = env.spawn, result.personas[check.persona]
    replay = played.runs.replay(played.runs.typical()) if played.runs.is_whole.any() else None
    return Finding(
        kind=TARGET, severity=TARGET_SEVERITY, text=check.text, x=x, y=y, persona=check.persona, replay=replay
    )


def with_intent(
    result: ProbeResult, intent: Intent, env: Environment, people: Sequence[PersonaResult] = ()
) -> Reviewed:
    """The one way in which the window, the command line, the gate and the report apply a designer's intent.

    Where `people` fail and the bots do not, it adds findings.
    """
    measured = result.measured if isinstance(result, Reviewed) else result
    targets = check_targets(intent.targets, measured.personas)
    # Where nobody can win, what stops them is the thing to look at.
    misses = [it for it in targets if it.status == "missed" and measured.verdict == "beatable"]
    by_people = about_people(env, measured, people) if people else []
    found = list(merge(measured.findings, by_people, key=lambda it: (it.is_minor, -it.severity)))
    findings = [_on_a_miss(it, measured, env) for it in misses] + reviewed_findings(found, intent, env)
    fields = {name: getattr(measured, name) for name in ProbeResult.model_fields if name != "findings"}
    return Reviewed.model_construct(**fields, findings=findings, measured=measured, targets=targets, intent=intent)


def marked(draft: Draft, finding: Finding, shown: Sequence[Finding], env: Environment, is_intended: bool) -> Draft:
    """With or without a mark on `finding`, which is one of those `shown`."""
    index = next(index for index, it in enumerate(shown) if it is finding)
    old = _marks_of(shown, draft.intended, env).get(index)
    marks = [it for it in draft.intended if it is not old]
    if is_intended and can_be_intended(finding):
        if len(marks) >= MOST_ANNOTATIONS:
            raise InputError(f"a level can have {MOST_ANNOTATIONS} intended findings", "Unmark another first.")
        cell = max(finding.x, 0), max(finding.y, 0)
        marks.append(IntendedFinding(start=cell, end=cell, kind=finding.kind, about=_about(finding)))
    return replace(draft, intended=tuple(marks))
