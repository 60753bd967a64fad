"""The command that says what would help."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from rich.text import Text
from typer import Argument, Option

from evolution.analysis.intent import with_intent
from evolution.batches.subjects import ProbeOptions
from evolution.probing.pipeline import Prober
from evolution.results.model import Finding, ProbeResult
from evolution.results.store import Store
from evolution.suggest.remedies import Remedy, remedies_for
from evolution.suggest.screening import Original
from levels.errors import InputError
from levels.file_names import check_new_path
from studio import wording
from studio.cli.edited_levels import changes_in, save_beside
from studio.cli.options import AsJson, Dialect, Fresh, GameOption, Personas, PresetOption, Seed, Workers, report
from studio.cli.session import load_one, session
from studio.cli.terminal import show

USUAL_FINDINGS = 3


def _figures(result: ProbeResult) -> dict[str, Any]:
    personas = {name: it.model_dump(include={"clear_rate", "interval"}) for name, it in result.personas.items()}
    return result.model_dump(include={"verdict", "difficulty"}) | {"personas": personas}


def _document(remedy: Remedy, path: Path | None) -> dict[str, Any]:
    settings = {name: value for edit in remedy.edits for name, value in edit.settings}
    own = {"text": remedy.text, "outcome": remedy.outcome, "changes": changes_in(remedy), "settings": settings}
    return own | {"path": path and str(path)} | _figures(remedy.result)


def _lines(before: ProbeResult, remedy: Remedy, path: Path | None) -> Iterator[Text]:
    yield Text(f"   • {remedy.text}")
    effects = ", ".join(map(" ".join, wording.rate_changes(before, remedy.result).items()))
    yield from (Text(f"     {it}", "dim") for it in (effects, remedy.outcome, path and f"Saved {path}") if it)


def _chosen(findings: list[Finding], numbers: list[int], has_all: bool) -> dict[int, Finding]:
    numbered = dict(enumerate(findings, 1))
    if unknown := [it for it in numbers if it not in numbered]:
        raise InputError(f"there is no finding {unknown[0]}", f"The level has {len(findings)}.")
    main = (number for number, it in numbered.items() if not it.is_minor)
    return {it: numbered[it] for it in numbers or islice(main, None if has_all else USUAL_FINDINGS)}


def remedies(
    level: Annotated[Path, Argument(help="A level file. It is never changed.")],
    finding: Annotated[list[int] | None, Option(help="A finding's number, from 1. Repeat for more.")] = None,
    has_all: Annotated[bool, Option("--all", help="Every main finding, in place of the first three.")] = False,
    out: Annotated[Path | None, Option("--out", "-o", help="A folder in which to save each as a new level.")] = None,
    persona: Personas = None,
    preset: PresetOption = "standard",
    seed: Seed = None,
    workers: Workers = None,
    fresh: Fresh = False,
    game: GameOption = None,
    dialect: Dialect = None,
    as_json: AsJson = False,
) -> None:
    """For each of the worst findings, up to three small edits, and what each does for every persona."""
    loaded = load_one(level, game, dialect)
    file, documents = loaded.file, []
    if out and not out.is_dir():
        check_new_path(out)
    subject = ProbeOptions(persona or (), preset).subject(loaded.path, file, file.level())
    tell = (lambda *_: None) if as_json else show
    with session([loaded.game], 1, workers) as work:
        work.begin(level.name)
        prober = Prober(subject.personas, subject.preset, seed, work.context, Store(fresh=fresh))
        original = Original.probed(file, file.draft, prober)
        findings = with_intent(original.result, subject.intent, original.env).findings
        for number, it in _chosen(findings, finding or [], has_all).items():
            tell(Text(f"{number}. {wording.capitalised(it.text)}", "bold"))
            found = []
            for remedy in remedies_for(original, it):
                path = out and save_beside(file, remedy, out, f"{level.stem}_remedy")
                tell(*_lines(original.result, remedy, path))
                found.append(_document(remedy, path))
            if not found:
                tell(Text(f"   {wording.NO_REMEDY}"))
            documents.append({"number": number, **it.model_dump(include={"kind", "text", "x", "y"}), "remedies": found})
    whole = {"path": str(loaded.path), "before": _figures(original.result), "findings": documents}
    report(as_json, whole, *([] if documents else [Text("There is no main finding to mend.")]))
