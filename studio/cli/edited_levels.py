"""How commands hand over an edited level."""

from itertools import count
from pathlib import Path
from typing import Any

from evolution.suggest.screening import ProbedEdit
from levels.files import reporting_failure
from levels.level_file import LevelFile
from levels.saving import is_taken, save_level


def changes_in(edited: ProbedEdit) -> list[dict[str, Any]]:
    """Its tiles. A moving part's edit only marks a cell."""
    cells = sorted((x, y) for edit in edited.edits if not edit.parts for x, y, _ in edit.cells)
    return [{"x": x, "y": y, "glyph": str(edited.draft.glyphs[y, x])} for x, y in cells]


def save_beside(file: LevelFile, edited: ProbedEdit, folder: Path, stem: str) -> Path:
    """As a new level, with the first number that is free."""
    path = next(it for number in count(1) if not is_taken(it := folder / f"{stem}_{number}.txt"))
    with reporting_failure(path):
        folder.mkdir(parents=True, exist_ok=True)
        save_level(file, edited.draft, path)
    return path
