"""The level gate, for a game's continuous integration."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

from rich.text import Text
from typer import Argument, Exit, Option

from evolution.batches.subjects import ProbeOptions, Subject
from evolution.gate import checking
from evolution.gate.baseline import BASELINE_FILE, read_baseline, write_baseline
from evolution.gate.checking import LevelCheck, Remark
from evolution.gate.names import baseline_in, home_of, name_in, names_in, respelt, without_files
from levels.coverage import left_out
from levels.errors import InputError
from levels.file_names import as_spelt, check_new_path
from levels.map_drift import idle_rules
from levels.peak.config import configs_at
from levels.project import is_project_file
from studio.cli import tables
from studio.cli.options import AsJson, Dialect, GameOption, Personas, PresetOption, Scheduler, Workers, report
from studio.cli.session import Loaded, batch, read, whole_project
from studio.report import documents

REGRESSION = 1
STYLES = {"ok": "green", "warning": "yellow", "unknown": "magenta", "failed": "bold red"}


def _on_the_rest(path: Path, levels: list[Loaded], home: Path) -> Iterator[LevelCheck]:
    for level, why in left_out(path, [it.path for it in levels]).items():
        yield LevelCheck(name_in(home, level), None, [Remark("warning", "unchecked", f"Not checked: {why}")])
    if (project := whole_project(path, levels[0].file)) and (texts := idle_rules(project)):
        yield LevelCheck(project.source.path.name, None, [Remark("warning", "project", text) for text in texts])


def _merged(outcomes: Iterable[LevelCheck]) -> list[LevelCheck]:
    """One row for each name."""
    rows: dict[str, LevelCheck] = {}
    for outcome in outcomes:
        rows.setdefault(outcome.name, outcome._replace(remarks=[])).remarks.extend(outcome.remarks)
    return list(rows.values())


def _sorted_out(
    levels: dict[str, Loaded], probe_options: ProbeOptions, accepted: Container[str]
) -> tuple[dict[str, Subject], list[LevelCheck]]:
    """An accepted level that has lost its goal, say, is a regression. Any other that cannot be played is bad input."""
    subjects, broken = {}, []
    for name, level in levels.items():
        try:
            playable = level.env().level
        except InputError as error:
            if name not in accepted:
                raise
            broken.append(
                LevelCheck(name, None, [Remark("failed", "unplayable", f"Cannot be played: {error.problem}")])
            )
        else:
            subjects[name] = probe_options.subject(level.path, level.file, playable)
    return subjects, broken


def _document(outcome: LevelCheck, level: Loaded | None) -> dict[str, Any]:
    return {
        "path": outcome.name,
        "status": outcome.status,
        "verdict": outcome.entry and outcome.entry.verdict,
        "difficulty": outcome.entry and outcome.entry.difficulty,
        "replayed": outcome.was_replayed,
        "remarks": [
            {"status": it.status, "kind": it.kind, "text": it.text, **dict(zip("xy", it.where or (), strict=False))}
            for it in outcome.remarks
        ],
        **(documents.about(level.file) if level else {"game": None, "notes": [], "unmapped": [], "guesses": []}),
    }


def _row(outcome: LevelCheck) -> list[str | Text]:
    lines = [it.text + (" (column {}, row {})".format(*it.where) if it.where else "") for it in outcome.remarks]
    return [Text(outcome.status, STYLES[outcome.status]), outcome.name, "\n".join(lines)]


def _advice(outcomes: list[LevelCheck], is_update: bool) -> Iterator[str]:
    failed = {it.kind for outcome in outcomes for it in outcome.remarks if it.status == "failed"}
    if failed - {"target"} and not is_update:
        yield "To accept this, run with --update."
    if "target" in failed:
        yield "A baseline cannot accept a missed target: change the level, or its target."


def check(
    path: Annotated[Path, Argument(help="A project, a folder of levels, a PEAK config or one level.")],
    update: Annotated[bool, Option("--update", help="Accept the levels as they are, and write the baseline.")] = False,
    baseline: Annotated[Path | None, Option(help=f"In place of the project's {BASELINE_FILE}.")] = None,
    persona: Personas = None,
    preset: PresetOption = "standard",
    workers: Workers = None,
    scheduler: Scheduler = None,
    game: GameOption = None,
    dialect: Dialect = None,
    as_json: AsJson = False,
) -> None:
    """Fail, with status 1, if a level can no longer be shown beatable, misses a target, or has a new trap or
    something unmapped.
    """
    loaded = read([path := as_spelt(Path(), path)], game, dialect)
    home = home_of(path, loaded[0].file.project)
    file = as_spelt(Path(), baseline) if baseline else baseline_in(home)
    levels = dict(zip(names_in(home, (it.path for it in loaded)), loaded, strict=True))
    check_new_path(file)
    if not (update or file.exists()):
        raise InputError("there is no baseline", "Write one with --update, and commit it.", file)
    is_folder = path.is_dir() and path.resolve() == home.resolve()
    is_whole = (is_folder or is_project_file(path)) and not configs_at(path)  # PEAK's configs share a folder
    entries = respelt(read_baseline(file, is_replaced=update and is_whole), levels) if file.exists() else {}
    subjects, broken = _sorted_out(levels, ProbeOptions(persona or (), preset), () if update else entries)
    with batch(workers, scheduler) as runner:
        outcomes = checking.check(runner, subjects, entries, update) + broken
    others = [name for name in entries if name not in levels]
    outcomes += checking.gone(others if is_whole else without_files(home, others))
    if update:
        now = entries | {outcome.name: outcome.entry for outcome in outcomes}
        write_baseline(file, {name: entry for name, entry in now.items() if entry})
        outcomes = [it._replace(remarks=[one for one in it.remarks if one.kind != "new"]) for it in outcomes]
    outcomes = _merged([*outcomes, *_on_the_rest(path, loaded, home)])
    counts = Counter(outcome.status for outcome in outcomes)
    totals = {status: counts[status] for status in checking.STATUSES}
    has_passed = update or not counts["failed"]
    ending = " ".join(
        [f"Wrote {file}." if update else "Passed." if has_passed else "Failed.", *_advice(outcomes, update)]
    )
    report(
        as_json,
        {"passed": has_passed, "counts": totals, "levels": [_document(it, levels.get(it.name)) for it in outcomes]},
        tables.table(["", "Level", ""], [_row(outcome) for outcome in outcomes]),
        Text(f"{', '.join(f'{count} {status}' for status, count in totals.items())}. {ending}"),
    )
    raise Exit(0 if has_passed else REGRESSION)
