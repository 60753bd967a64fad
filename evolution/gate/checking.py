"""Judges levels against their marks. No level is blamed before its stored win and a long search have both failed."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Literal, NamedTuple

from engines.environment import Environment
from evolution.analysis.alignment import Alignment
from evolution.analysis.intent import named_by, region_at, reviewed_findings
from evolution.analysis.statistics import Z_95
from evolution.analysis.targets import TargetStatus
from evolution.batches.runner import TaskRunner
from evolution.batches.subjects import Subject
from evolution.batches.tasks import SolveTask
from evolution.campaign.summary import error_of
from evolution.gate.baseline import BaselineEntry, Caveat, Rate, Traps, Win
from evolution.gate.targets import checked_targets, has_every_rate, rates_in
from evolution.results.model import Finding, ProbeResult
from evolution.results.replay import Replay
from evolution.results.solution import Solution
from evolution.seeds import key_of
from evolution.settings.personas import rated_personas
from evolution.settings.presets import PRESETS
from evolution.warm_up import compile_once
from levels.link import on_unmapped
from levels.maps.model import Thing
from levels.portable import PortableLevel
from levels.shapes import Cell

Status = Literal["ok", "warning", "unknown", "failed"]
STATUSES: tuple[Status, ...] = "ok", "warning", "unknown", "failed"

LEAST_DRIFT = 0.15  # of difficulty: about one clear in ten
LONG_SEARCH = PRESETS["thorough"].solver_steps
KEY_LENGTH, DECIMALS = 16, 3
OF_A_TARGET: dict[TargetStatus, Status] = {"met": "ok", "near": "warning", "unplayed": "warning", "missed": "failed"}
CROWDED_WIN = "Too many enemies are near at once during the win: the farthest wait their turn"


class Remark(NamedTuple):
    status: Status
    kind: str  # docs/gate.md lists them
    text: str
    where: Cell | None = None


class LevelCheck(NamedTuple):
    name: str
    entry: BaselineEntry | None  # of the level as it is now; None if it is gone
    remarks: list[Remark]
    was_replayed: bool = False  # its stored win still wins

    @property
    def status(self) -> Status:
        return max((remark.status for remark in self.remarks), key=STATUSES.index, default="ok")


class _Found(NamedTuple):
    """What is kept of a probe while others are under way."""

    solution: Solution
    difficulty: float | None
    error: float
    win: Win | None
    caveats: list[Caveat]
    rates: dict[str, Rate]


def _method(subject: Subject) -> str:
    plays = sorted((persona.play, repr(persona.games)) for persona in rated_personas(subject.personas))
    # When attempts stop changes only a figure's error, which the baseline holds.
    return key_of(plays, subject.preset.model_dump_json(exclude={"stopping"}))[:KEY_LENGTH]


def _win_in(result: ProbeResult) -> Replay | None:
    if win := result.solution.win:
        return win
    fastest = ((one.runs, one.runs.fastest()) for one in result.personas.values())
    return next((runs.replay(run) for runs, run in fastest if run is not None), None)


def _caveats(subject: Subject, found: _Found) -> list[Caveat]:
    if found.caveats or not found.win:
        return found.caveats
    env = Environment(subject.level)
    return [Caveat(text=CROWDED_WIN)] if found.win.replay(env).end(env)["crowded"][0] else []


def _unmapped(subject: Subject) -> dict[str, int]:
    counts = Counter[str]()
    for layer, thing, amount in subject.unmapped_things:
        counts[_label(layer, thing)] += amount
    return dict(counts)


def _label(layer: str, thing: Thing) -> str:
    return f"{thing} in '{layer}'"


def _entry(subject: Subject, found: _Found) -> BaselineEntry:
    traps = [trap.cells for trap in found.solution.traps]
    return BaselineEntry(
        level=subject.level.fingerprint[:KEY_LENGTH],
        method=_method(subject),
        verdict="beatable" if found.win else found.solution.verdict,
        difficulty=None if found.difficulty is None else round(found.difficulty, DECIMALS),
        error=round(found.error, DECIMALS),
        win=found.win,
        traps=Traps.of(subject.level.tiles, traps) if traps else None,
        unmapped=_unmapped(subject),
        caveats=_caveats(subject, found),
        rates=found.rates,
    )


def _on_the_verdict(
    subject: Subject, old: BaselineEntry | None, new: BaselineEntry, solution: Solution
) -> Iterator[Remark]:
    was_beatable = old is not None and old.verdict == "beatable"
    where = (solution.obstacle.x, solution.obstacle.y) if solution.obstacle else solution.farthest
    if new.verdict == "no-route":
        why = solution.obstacle.text if solution.obstacle else "Players can get no nearer the goal than here"
        if old and old.verdict == "no-route":
            yield Remark("warning", "unbeatable", "Cannot be beaten, as in the baseline", where)
        else:
            yield Remark(
                "failed", "unbeatable", f"{'Can no longer' if was_beatable else 'Cannot'} be beaten. {why}", where
            )
    elif new.verdict == "unknown":
        start = "The stored win no longer wins, and no other" if was_beatable else "No win"
        chosen = subject.options.gate.fail_on_unknown
        status: Status = "failed" if (old is None or was_beatable if chosen is None else chosen) else "unknown"
        yield Remark(status, "unknown", f"{start} was found, though none is ruled out", where)
    elif old and not was_beatable:
        yield Remark("ok", "fixed", "Can now be beaten")


def _intended(subject: Subject, kind: str, cells: list[Cell]) -> set[Cell]:
    """Those of the findings of one kind, at these cells, that the designer has marked."""
    if not (cells and subject.intent.marks):
        return set()
    findings = [Finding(kind=kind, severity=0, text="", x=x, y=y) for x, y in cells]
    reviewed = reviewed_findings(findings, subject.intent, Environment(subject.level))
    return {(it.x, it.y) for it in reviewed if it.is_intended}


def _on_traps(subject: Subject, old: BaselineEntry | None, solution: Solution) -> Iterator[Remark]:
    known: set[Cell] = set()
    if old and old.traps:
        tiles, cells = old.traps.unpacked()
        alignment = Alignment(replace(subject.level, tiles=tiles), subject.level)
        known = {alignment.cell(*cell) for cell in cells}
    intended = _intended(subject, "trap", [(it.x, it.y) for it in solution.traps])
    for trap in solution.traps:
        if known.isdisjoint(trap.cells) and (trap.x, trap.y) not in intended:
            yield Remark("failed", "trap", "New trap: a player can live here, and never win", (trap.x, trap.y))


def _on_drift(subject: Subject, old: BaselineEntry, new: BaselineEntry) -> Iterator[Remark]:
    if old.difficulty is None or new.difficulty is None:
        return
    if old.method != new.method:
        status: Status = "warning" if subject.options.gate.most_drift is None else "failed"
        yield Remark(status, "method", "The personas or the preset have changed, so difficulty cannot be compared")
        return
    drift, most = new.difficulty - old.difficulty, subject.options.gate.most_drift
    text = f"{'Harder' if drift > 0 else 'Easier'}: difficulty {old.difficulty:.2f} → {new.difficulty:.2f}"
    if most is not None and round(abs(drift), DECIMALS) > most:
        yield Remark("failed", "drift", f"{text}, past the project's limit of {most:g}")
    elif abs(drift) > max(LEAST_DRIFT, Z_95 * math.hypot(old.error, new.error)):
        yield Remark("warning", "drift", text)


def _on_unmapped(subject: Subject, old: BaselineEntry | None) -> Iterator[Remark]:
    """What has no rule could be a wall, so only as much of it passes as the baseline has accepted."""
    accepted, now = old.unmapped if old else {}, _unmapped(subject)
    new = [it for it in subject.unmapped_things if now[key := _label(it.layer, it.thing)] > accepted.get(key, 0)]
    for text in on_unmapped(new):
        yield Remark("failed", "unmapped", f"{text} The baseline has not accepted that; map it, or map it to ignore.")
    for text in on_unmapped([it for it in subject.unmapped_things if it not in new]):
        yield Remark("warning", "unmapped", text)


def _qualifications(subject: Subject, old: BaselineEntry | None, new: BaselineEntry) -> list[Remark]:
    """Whether or not the level has changed."""
    intended = _intended(subject, "crowd", [it.where for it in new.caveats or () if it.where])
    crowds = [Remark("warning", "crowd", it.text, it.where) for it in new.caveats or () if it.where not in intended]
    notes = [Remark("ok", "note", text) for text in subject.notes if text not in subject.unmapped]
    guesses = [Remark("warning", "guess", text) for text in subject.guesses]
    targets = [Remark(OF_A_TARGET[it.status], "target", it.text) for it in checked_targets(subject, new.rates)]
    return [*targets, *_on_unmapped(subject, old), *guesses, *crowds, *notes]


def _in_regions(subject: Subject, outcome: LevelCheck) -> LevelCheck:
    if not subject.intent.regions:
        return outcome
    env = Environment(subject.level)
    regions = (region_at(subject.intent, it.where, env) if it.where else None for it in outcome.remarks)
    pairs = zip(outcome.remarks, regions, strict=True)
    return outcome._replace(remarks=[it._replace(text=named_by(region, it.text)) for it, region in pairs])


def _remarks(subject: Subject, old: BaselineEntry | None, new: BaselineEntry, solution: Solution) -> list[Remark]:
    news = _on_drift(subject, old, new) if old else [Remark("warning", "new", "Not in the baseline")]
    return [*_on_the_verdict(subject, old, new, solution), *_on_traps(subject, old, solution), *news]


def check(
    runner: TaskRunner, subjects: Mapping[str, Subject], entries: Mapping[str, BaselineEntry], is_update: bool
) -> list[LevelCheck]:
    """An unchanged level whose win still plays back is not probed, unless the baseline is being written."""
    held, outcomes = {}, {}
    for name, subject in subjects.items():
        compile_once(subject.game, runner.context)
        if (old := entries.get(name)) and old.win and old.win.holds(Environment(subject.level)):
            held[name] = old.win
            is_unchanged = (old.level, old.method) == (subject.level.fingerprint[:KEY_LENGTH], _method(subject))
            if is_unchanged and old.caveats is not None and has_every_rate(subject, old) and not is_update:
                outcomes[name] = LevelCheck(name, old, _qualifications(subject, old, old), was_replayed=True)

    due, found = [name for name in subjects if name not in outcomes], {}
    for number, result in runner.do([subjects[name].tasks[0] for name in due], "Probing"):
        win = held.get(due[number]) or ((replay := _win_in(result)) and Win.of(replay)) or None
        crowds = [Caveat(text=it.text, where=(it.x, it.y)) for it in result.findings if it.kind == "crowd"]
        rates = rates_in(subjects[due[number]], result)
        found[due[number]] = _Found(result.solution, result.difficulty, error_of(result), win, crowds, rates)

    doubtful = [name for name in due if not found[name].win and found[name].solution.verdict == "unknown"]
    searches = [SolveTask(PortableLevel.of(subjects[name].level), LONG_SEARCH) for name in doubtful]
    for name, solution in zip(doubtful, runner.in_order(searches, "Searching longer"), strict=True):
        win = Win.of(solution.win) if solution.win else None
        found[name] = found[name]._replace(solution=solution, win=win)

    for name in due:
        entry = _entry(subjects[name], found[name])
        remarks = _remarks(subjects[name], entries.get(name), entry, found[name].solution)
        remarks += _qualifications(subjects[name], entry if is_update else entries.get(name), entry)
        outcomes[name] = LevelCheck(name, entry, remarks, name in held)
    return [_in_regions(subject, outcomes[name]) for name, subject in subjects.items()]


def gone(names: list[str]) -> list[LevelCheck]:
    return [
        LevelCheck(name, None, [Remark("warning", "gone", "In the baseline, but gone or disabled")]) for name in names
    ]
