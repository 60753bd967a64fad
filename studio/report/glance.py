"""The report's first screen: what is broken, what misses its target, and what has changed since the baseline."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from evolution.analysis.intent import TARGET, Reviewed
from evolution.analysis.targets import STATUS_WORDS, TargetCheck, band_in_words
from evolution.batches.subjects import Subject
from evolution.gate.changes import Changes
from evolution.gate.checking import STATUSES, Remark
from levels.shapes import cell_in_words
from studio import wording
from studio.art.colours import severity_colour
from studio.report.people import counted

MOST_SHOWN = {"phone": 3, "desktop": 8}  # items of a card, until it is opened
MISSING = "missing"  # the id of the section on levels that have none of their own
NO_BASELINE = "There is no baseline. Write one with “playprobe check --update”."


class Item(NamedTuple):
    name: str
    text: str
    link: str = MISSING


class Card(NamedTuple):
    id: str
    figure: str
    title: str
    tone: str
    entries: list[Item]
    note: str


class LevelBrief(NamedTuple):
    """What the first screen needs of one level."""

    name: str
    link: str
    is_beatable: bool
    faults: list[str]
    targets: list[TargetCheck]
    news: list[Remark]


def faults_of(subject: Subject, result: Reviewed) -> list[str]:
    """The worst first. What is marked as intended is no fault."""
    found = [it for it in result.findings if severity_colour(it) == "bad" and it.kind != TARGET and not it.is_intended]
    faults = [wording.capitalised(it.text) for it in found] + ["Not all of its map has rules"] * bool(subject.unmapped)
    if result.verdict == "beatable":
        return faults
    verdict = "Cannot be beaten" if result.verdict == "no-route" else "No win was found"
    return [". ".join([verdict, *faults[:1]]), *faults[1:]]


def missing_levels(left_out: Sequence[str], changes: Changes) -> tuple[list[Item], list[Item]]:
    """Those that cannot be played, and those that only the baseline has."""
    gone = [wording.title_of(PurePosixPath(it).stem) for it in changes.gone]
    return [Item("Left out.", f"{it}.") for it in left_out], [Item(it, "In the baseline, but gone") for it in gone]


def _broken(levels: Sequence[LevelBrief], unplayable: list[Item]) -> Card:
    items = unplayable + [
        Item(it.name, it.faults[0] + f" (and {len(it.faults) - 1} more)" * (len(it.faults) > 1), it.link)
        for it in sorted(levels, key=lambda it: it.is_beatable)
        if it.faults
    ]
    note = "" if items else "Every level can be beaten, and has no unintended trap."
    return Card("broken", str(len(items)), "broken", "bad" if items else "good", items, note)


def _distance(check: TargetCheck) -> float:
    rate, (low, high) = check.clear_rate or 0, check.band
    return max(low - rate, rate - high)


def _miss(check: TargetCheck) -> str:
    rate = wording.percent(check.clear_rate or 0)
    return f"{check.direction} for {check.persona}: {rate}, not {band_in_words(check.band)}"


def _off_target(levels: Sequence[LevelBrief]) -> Card:
    """The widest miss first."""
    counts = Counter[str](check.status for it in levels for check in it.targets)
    if not counts:
        note = "No level has a target. Give “targets” in a level's or the project's file."
        return Card("targets", "–", "off target", "dim", [], note)
    missed = [(it, misses) for it in levels if (misses := [one for one in it.targets if one.status == "missed"])]
    items = [
        Item(it.name, wording.capitalised("; ".join(map(_miss, misses))), it.link)
        for it, misses in sorted(missed, key=lambda pair: -max(map(_distance, pair[1])))
    ]
    tally = ", ".join(f"{counts[status]} {word}" for status, word in STATUS_WORDS.items() if counts[status])
    tone = "bad" if items else "good" if counts["met"] == counts.total() else "warning"
    return Card("targets", str(len(items)), "off target", tone, items, f"Targets: {tally}.")


def placed(remark: Remark) -> str:
    place = cell_in_words(*remark.where) if remark.where else ""
    return remark.text if place in remark.text else f"{remark.text} ({place})"


def _gravity(remarks: Iterable[Remark]) -> int:
    return max(STATUSES.index(it.status) for it in remarks)


def _changed(levels: Sequence[LevelBrief], changes: Changes, gone: list[Item]) -> Card:
    title, notes = "changed since the baseline", [f"A baseline cannot be read: {it.problem}." for it in changes.faults]
    if not changes.remarks:
        return Card("changes", "–", title, "warning" if notes else "dim", [], notes[0] if notes else NO_BASELINE)
    changed = sorted((it for it in levels if it.news), key=lambda it: -_gravity(it.news))
    items = [Item(it.name, ". ".join(dict.fromkeys(map(placed, it.news))), it.link) for it in changed] + gone
    if without := len(levels) - len(changes.remarks):
        notes.append(f"No baseline for {counted(without, 'level')}.")
    if changes.measured_otherwise:
        notes.append("Difficulty is not compared: the baseline has another preset or other personas.")
    has_failed = any(one.status == "failed" for it in changed for one in it.news)
    tone = "bad" if has_failed else "warning" if items else "good"
    return Card("changes", str(len(items)), title, tone, items, " ".join(notes[-2:]))


def cards_of(levels: Sequence[LevelBrief], left_out: Sequence[str], changes: Changes) -> list[Card]:
    """Each counts levels."""
    unplayable, gone = missing_levels(left_out, changes)
    return [_broken(levels, unplayable), _off_target(levels), _changed(levels, changes, gone)]
