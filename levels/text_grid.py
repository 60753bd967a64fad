"""A level file as a grid of characters, and back to the same bytes."""

import codecs
import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from levels.errors import InputError
from levels.files import MEGABYTE, decode

MOST_TILES_A_SIDE = 4096
MOST_TILES = 1_000_000
MOST_BYTES = 16 * MEGABYTE

Glyphs = NDArray[np.str_]  # [row, column] -> one character
PADDING = " "

_LINE_END = re.compile(r"(\r\n|\r|\n)")


def check_size(columns: int, rows: int, path: Path | None = None) -> None:
    remedy = "Split it into smaller levels."
    if columns > MOST_TILES_A_SIDE or rows > MOST_TILES_A_SIDE:
        problem = f"the level is {columns:,} by {rows:,} tiles, past the limit of {MOST_TILES_A_SIDE:,} a side"
        raise InputError(problem, remedy, path)
    if columns * rows > MOST_TILES:
        raise InputError(f"the level has {columns * rows:,} tiles, past the limit of {MOST_TILES:,}", remedy, path)


def glyphs_of(rows: list[str]) -> Glyphs:
    columns = max(map(len, rows))
    return np.array([row.ljust(columns, PADDING) for row in rows]).view("U1").reshape(len(rows), columns)


def rows_of(glyphs: Glyphs) -> list[str]:
    rows: list[str] = np.ascontiguousarray(glyphs).view(f"U{glyphs.shape[1]}")[:, 0].tolist()
    return rows


class TextGrid:
    """A file's characters, padded to a rectangle, with all that is needed to save it in its own style."""

    def __init__(self, data: bytes, path: Path | None = None) -> None:
        self.bytes = data
        text = decode(data, path)
        if "\0" in text:
            raise InputError("the text is not UTF-8", "Save the file as UTF-8.", path)
        body = text.rstrip()
        if not body:
            raise InputError("the level is empty", "Draw it with one character for each tile.", path)
        parts = _LINE_END.split(body)
        self._lines, self._line_ends = parts[::2], parts[1::2]
        self._tail = text[len(body) :]
        rows = [line.rstrip() for line in self._lines]
        check_size(max(map(len, rows)), len(rows), path)
        self.glyphs = glyphs_of(rows)
        self.glyphs.flags.writeable = False

    def to_bytes(self, glyphs: Glyphs) -> bytes:
        """The file with `glyphs` for its grid. Rows that did not change keep their bytes."""
        if np.array_equal(glyphs, self.glyphs):
            return self.bytes
        usual_end = self._line_ends[0] if self._line_ends else "\n"
        text = []
        old_rows = rows_of(self.glyphs)
        for index, row in enumerate(rows_of(glyphs)):
            if index:
                text.append(self._line_ends[index - 1] if index <= len(self._line_ends) else usual_end)
            unchanged = index < len(old_rows) and row.rstrip() == old_rows[index].rstrip()
            text.append(self._lines[index] if unchanged else row.rstrip(PADDING))
        if not "".join(text).strip():
            raise InputError("the level is empty", "Paint something first.")
        mark = codecs.BOM_UTF8 if self.bytes.startswith(codecs.BOM_UTF8) else b""
        return mark + ("".join(text) + self._tail).encode()
