"""The command that suggests edits."""

import re
from pathlib import Path
from typing import Annotated, Any

from rich.console import RenderableType
from rich.text import Text
from typer import Argument, Option

from evolution.methods.probe import ProbeRequest
from evolution.probing.persona_files import choose_personas
from evolution.results.model import ProbeResult
from evolution.results.store import Store
from evolution.settings.presets import find_preset
from evolution.suggest.suggestions import Suggestion, Target, suggest_edits, usual_persona
from levels.errors import InputError
from levels.file_names import check_new_path
from levels.shapes import Box
from levels.text_grid import MOST_TILES_A_SIDE, rows_of
from studio import wording
from studio.cli.edited_levels import changes_in, save_beside
from studio.cli.options import AsJson, Dialect, Fresh, GameOption, PresetOption, Seed, Workers, report
from studio.cli.session import load_one, session

BEATABLE = "beatable"
PREVIEW_MARGIN = 8, 3  # columns and rows


def _target(text: str) -> float | None:
    if text.strip().lower() == BEATABLE:
        return None
    if found := re.fullmatch(r"\s*(\d+(?:\.\d*)?|\.\d+)\s*(%?)\s*", text):
        number = float(found[1])
        rate = number / 100 if found[2] or number > 1 else number
        if rate <= 1 and (found[1], found[2]) != ("1", ""):
            return rate
    raise InputError(f"the target '{text}' is not clear", f"Give a clear rate such as 60%, or '{BEATABLE}'.")


def _span(text: str | None, name: str) -> tuple[int, int]:
    if text is None:
        return 0, MOST_TILES_A_SIDE
    if not (found := re.fullmatch(r"\s*(\d+)\s*(?:[-–:,]|\.\.)\s*(\d+)\s*", text)):
        raise InputError(f"'{text}' is not a range of {name}", "Write the first and the last, such as 40-60.")
    first, last = sorted(map(int, found.groups()))
    return first, last + 1


def _preview(suggestion: Suggestion) -> Text:
    """The edited level around its changes, which stand out."""
    cells = suggestion.cells
    columns, rows = zip(*cells, strict=True)
    (across, down), lines = PREVIEW_MARGIN, rows_of(suggestion.draft.glyphs)
    text = Text(no_wrap=True, overflow="crop")
    for y in range(max(min(rows) - down, 0), min(max(rows) + down + 1, len(lines))):
        text.append("   ")
        for x in range(max(min(columns) - across, 0), min(max(columns) + across + 1, len(lines[y]))):
            text.append(lines[y][x], "reverse" if (x, y) in cells else "dim")
        text.append("\n")
    return text


def _figures(result: ProbeResult) -> dict[str, Any]:
    (played,) = result.personas.values()
    return result.model_dump(include={"verdict", "difficulty"}) | played.model_dump(include={"clear_rate", "interval"})


def suggest(
    level: Annotated[Path, Argument(help="A level file. It is never changed.")],
    target: Annotated[str, Option(help=f"A clear rate such as 60%, or '{BEATABLE}'.")],
    columns: Annotated[str | None, Option(help="Those that may change, such as 40-60; all by default.")] = None,
    rows: Annotated[str | None, Option(help="Likewise.")] = None,
    persona: Annotated[str | None, Option(help="Whose clear rate; experienced by default.")] = None,
    out: Annotated[Path | None, Option("--out", "-o", help="A folder in which to save each as a new level.")] = None,
    preset: PresetOption = "standard",
    seed: Seed = None,
    workers: Workers = None,
    fresh: Fresh = False,
    game: GameOption = None,
    dialect: Dialect = None,
    as_json: AsJson = False,
) -> None:
    """Find three small edits that make a level beatable, or give a persona a chosen clear rate."""
    rate, (left, right), (top, bottom) = _target(target), _span(columns, "columns"), _span(rows, "rows")
    loaded = load_one(level, game, dialect)
    file = loaded.file
    if out and not out.is_dir():
        check_new_path(out)
    (player,) = choose_personas(loaded.game, [persona or usual_persona(loaded.game)], file.project)
    wish, budget = Target(Box(left, top, right, bottom), rate), find_preset(preset, file.project)
    with session([loaded.game], 1, workers) as work:
        work.begin(level.name)
        advice = suggest_edits(
            file, file.draft, wish, ProbeRequest([player], budget, seed, work.context, Store(fresh=fresh))
        )
    readable: list[RenderableType] = []
    documents = []
    for number, it in enumerate(advice.suggestions, 1):
        readable += [
            Text(f"{number}. {it.text}", "bold"),
            Text(f"   {wording.effect(advice.before, it)}"),
            _preview(it),
        ]
        own = {"text": it.text, "on_target": it.is_on_target, "changes": changes_in(it), "path": None}
        documents.append(own | _figures(it.result))
    for it, document in zip(advice.suggestions, documents, strict=True):
        if out:
            document["path"] = str(save_beside(file, it, out, f"{level.stem}_suggestion"))
            readable.append(Text(f"Saved {document['path']}"))
    whole = {"persona": player.name, "before": _figures(advice.before), "suggestions": documents, "note": advice.note}
    report(as_json, whole, *readable, *([Text(advice.note)] if advice.note else []))
