"""What has changed in some levels since their baselines, as the gate judges it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from evolution.batches.runner import TaskRunner
from evolution.batches.subjects import Subject
from evolution.gate.baseline import BaselineEntry, read_baseline
from evolution.gate.checking import LevelCheck, Remark, check
from evolution.gate.names import baseline_in, home_of, names_in, respelt, without_files
from levels.errors import InputError


@dataclass
class Changes:
    """Levels are known by their positions among the subjects."""

    remarks: dict[int, list[Remark]] = field(default_factory=dict)  # of each level whose project has a baseline
    gone: list[str] = field(default_factory=list)  # in a baseline, with no file now
    measured_otherwise: int = 0  # levels whose baseline is of other personas or another preset
    faults: list[InputError] = field(default_factory=list)  # of baselines that cannot be read


def _news(old: BaselineEntry | None, outcome: LevelCheck) -> list[Remark]:
    """The gate also remarks on what is wrong but was wrong before. It is silent on a harmless edit."""
    if old is None or (new := outcome.entry) is None:
        return [Remark("ok", "new", "New level")]
    kinds = {"trap", "drift", *(("unbeatable", "unknown", "fixed") if old.verdict != new.verdict else ())}
    news = [it for it in outcome.remarks if it.kind in kinds]
    if news or old.level == new.level:
        return news
    if old.method != new.method or old.difficulty is None or new.difficulty is None:
        return [Remark("ok", "edited", "Edited")]
    return [Remark("ok", "edited", f"Edited, and about as hard: {old.difficulty:.2f} → {new.difficulty:.2f}")]


def _compare(changes: Changes, runner: TaskRunner, home: Path, subjects: dict[int, Subject]) -> None:
    names = list(names_in(home, (it.path for it in subjects.values())))
    entries = respelt(read_baseline(baseline_in(home)), names)
    outcomes = check(runner, dict(zip(names, subjects.values(), strict=True)), entries, is_update=False)
    for position, outcome in zip(subjects, outcomes, strict=True):
        changes.remarks[position] = _news(entries.get(outcome.name), outcome)
        changes.measured_otherwise += any(it.kind == "method" for it in outcome.remarks)
    changes.gone += without_files(home, [name for name in entries if name not in names])


def changes_in(runner: TaskRunner, subjects: Sequence[Subject]) -> Changes:
    homes, changes = dict[Path, dict[int, Subject]](), Changes()
    for position, subject in enumerate(subjects):
        homes.setdefault(home_of(subject.path, subject.project), {})[position] = subject
    for home, own in homes.items():
        try:
            if baseline_in(home).exists():
                _compare(changes, runner, home, own)
        except InputError as fault:
            changes.faults.append(fault)
    return changes
