"""Matches the rows and columns of two versions of a level."""

from difflib import SequenceMatcher
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from levels.legend import AIR, Tiles
from levels.level import Level
from levels.shapes import Cell


def _common_start(one: list[bytes], other: list[bytes]) -> int:
    return len(list(takewhile(bool, map(bytes.__eq__, one, other))))


def _matches(before: Tiles, after: Tiles) -> NDArray[np.int64]:
    """For each row of `before`, the row of `after` that it became."""
    if len(before) == len(after):
        return np.arange(len(before))
    old, new = ([row.tobytes().strip(bytes([AIR])) for row in tiles] for tiles in (before, after))
    # Most edits are in one place. Matching only what lies between the equal ends is quick, and never slips a repeat.
    head = _common_start(old, new)
    tail = _common_start(old[head:][::-1], new[head:][::-1])
    became = np.arange(len(old))
    became[len(old) - tail :] += len(new) - len(old)
    middles = old[head : len(old) - tail], new[head : len(new) - tail]
    for _, first, last, new_first, new_last in SequenceMatcher(None, *middles).get_opcodes():
        moved = np.minimum(np.arange(last - first) + new_first, max(new_last - 1, new_first))
        became[head + first : head + last] = head + moved
    return np.minimum(became, len(after) - 1)


class Alignment:
    """Where the cells of an earlier level are in a later one, allowing for inserted and deleted rows and columns."""

    def __init__(self, before: Level, after: Level) -> None:
        self.columns = _matches(before.tiles.T, after.tiles.T)
        self.rows = _matches(
            before.tiles[:, np.searchsorted(self.columns, np.unique(self.columns))],
            after.tiles[:, np.unique(self.columns)],
        )
        self._shape = after.tiles.shape
        self.changed_tiles: NDArray[np.bool_] = self.moved(before.tiles) != after.tiles
        # Empty columns that came or went change no tile, but are an edit all the same.
        is_seam = np.bincount(self.columns, minlength=after.columns) != 1
        self.changed_tiles[:, is_seam & ~self.changed_tiles.any(axis=0)] = True

    def cell(self, x: int, y: int) -> Cell:
        return int(self.columns[x]), int(self.rows[max(y, 0)])

    def earlier_cell(self, x: int, y: int) -> Cell:
        return int(abs(self.columns - x).argmin()), int(abs(self.rows - y).argmin())

    def moved(self, tiles: Tiles) -> Tiles:
        """The earlier level's, in their later places."""
        moved = np.full(self._shape, AIR, np.uint8)
        moved[np.ix_(self.rows, self.columns)] = tiles
        return moved
