"""Probes the levels that the history does not know, and lays all of them out in play order."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from engines.environment import Environment
from evolution.analysis.targets import TargetCheck, check_targets
from evolution.batches.runner import TaskRunner
from evolution.batches.subjects import Subject
from evolution.campaign.curve import Place, Rating, places_of, suggested_order
from evolution.campaign.summary import PROBE, Summary, pooled
from evolution.jobs import Progress, seconds_left
from evolution.people.plays import PlayedLevel
from evolution.people.rates import PeoplesRate, peoples_rate
from evolution.results.history import RunHistory
from evolution.results.model import ProbeResult
from evolution.results.store import Store, stamped
from evolution.warm_up import warm_up
from levels.errors import InputError
from levels.level import Level


class Row(NamedTuple):
    subject: Subject
    summary: Summary | None  # None until it is probed
    place: Place | None
    people: PeoplesRate | None = None

    @property
    def targets(self) -> list[TargetCheck]:
        return check_targets(self.subject.intent.targets, self.summary.personas) if self.summary else []


class Campaign(NamedTuple):
    """The levels of one game in one project."""

    title: str
    rows: list[Row]
    order: list[int]  # suggested, as positions among the rows

    @property
    def is_in_order(self) -> bool:
        return self.order == sorted(self.order)


def _history_key(level: Level, probe_key: str) -> str:
    return f"{level.fingerprint[:16]}/{stamped(probe_key)}"


def probe_key_of(history_key: str) -> str:
    """As stamped for the store."""
    return history_key.rpartition("/")[2]


def remember(path: Path, level: Level, probe_key: str, summary: Summary, tag: str) -> None:
    subject = f"{level.rulebook.name}: {path.stem}"
    RunHistory().add(PROBE, _history_key(level, probe_key), tag, subject, [path], summary)


def _recalled(level: Level, probe_key: str) -> Summary | None:
    with suppress(InputError):  # then it is probed again, and the fault is told when that cannot be kept
        return RunHistory().find(Summary, _history_key(level, probe_key))
    return None


def known_summary(subject: Subject) -> Summary | None:
    found = [summary for task in subject.tasks if (summary := _recalled(subject.level, task.key))]
    return pooled(found) if len(found) == len(subject.seeds) else None


class CampaignProbe:
    """`fault` says why the history was not kept, if it was not. The results are good all the same."""

    def __init__(self, subjects: Sequence[Subject]) -> None:
        self._subjects = subjects
        self.fault: InputError | None = None

    def note(self, subject: Subject, probe_key: str, summary: Summary) -> None:
        try:
            remember(subject.path, subject.level, probe_key, summary, subject.tag)
        except InputError as error:
            self.fault = error

    def run(self, runner: TaskRunner) -> list[Summary]:
        found: list[dict[int | None, Summary]] = [{} for _ in self._subjects]
        due = []
        for own, subject in zip(found, self._subjects, strict=True):
            for task in subject.tasks:
                runner.context.check()
                if not runner.store.is_fresh and (summary := _recalled(subject.level, task.key)):
                    own[task.seed] = summary
                    self.note(subject, task.key, summary)
                else:
                    due.append((own, subject, task))
        for number, result in runner.do([task for *_, task in due], "Probing"):
            own, subject, task = due[number]
            own[task.seed] = Summary.of(subject.level, result)
            self.note(subject, task.key, own[task.seed])
        return [pooled([own[seed] for seed in it.seeds]) for own, it in zip(found, self._subjects, strict=True)]


class ProbedLevel(NamedTuple):
    subject: Subject
    env: Environment
    result: ProbeResult


def measured(runner: TaskRunner, subjects: Sequence[Subject], every_seed: bool = False) -> Iterator[ProbedLevel]:
    """The whole results behind a survey, in order and one at a time. One that the store has dropped is made again."""
    began, store = time.monotonic(), Store()
    for number, subject in enumerate(subjects):
        warm_up(subject.game, runner.context)
        share, env = number / len(subjects), Environment(subject.level)
        runner.context.report(Progress(f"Writing: {number} of {len(subjects)}", share, seconds_left(began, share)))
        for task in subject.tasks[: None if every_seed else 1]:
            result = store.get(ProbeResult, [task.key]).get(task.key) or runner.in_order([task], "Probing")[0]
            yield ProbedLevel(subject, env, result)


def _home_of(subject: Subject) -> tuple[str, Path]:
    """A title, and the folder that tells it from others of that title."""
    folder = (subject.project.folder if subject.project else subject.path.parent).resolve()
    name = subject.project.name if subject.project else folder.name
    return name if name == subject.game.name else f"{name} ({subject.game.name})", folder


def campaigns_of(subjects: Sequence[Subject], summaries: Sequence[Summary | None]) -> list[Campaign]:
    campaigns = []
    for (title, _), group in groupby(zip(subjects, summaries, strict=True), lambda pair: _home_of(pair[0])):
        pairs = list(group)
        points = [Rating(it.difficulty, it.error) if it and it.difficulty is not None else None for _, it in pairs]
        rows = [
            Row(subject, summary, place, peoples_rate(PlayedLevel.of_subject(subject)))
            for (subject, summary), place in zip(pairs, places_of(points), strict=True)
        ]
        campaigns.append(Campaign(title, rows, suggested_order(points)))
    return campaigns
