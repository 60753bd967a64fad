"""The tiles that the flights from one place pass through."""

from typing import Annotated

from engines.compiling import entry, inner
from engines.records import Int, Record, Table
from engines.route import Mask

SIDE = 63  # tiles of the window in which single tiles are noted; a row of it is the bits of one number
WINDOW_LEFT, WINDOW_ABOVE = 31, 20  # tiles from the place


class Sweep(Record):
    rows: Annotated[list[int], SIDE]
    place: Int
    column: Int  # of the place
    row: Int
    left: Int  # the outermost tiles, however far off
    top: Int
    right: Int
    bottom: Int


@inner
def begin_sweep(sweep: Sweep, column: int, row: int) -> None:
    sweep.column = sweep.left = sweep.right = column
    sweep.row = sweep.top = sweep.bottom = row
    for index in range(SIDE):
        sweep.rows[index] = 0


@inner
def note_tile(sweep: Sweep, column: int, row: int) -> None:
    sweep.left, sweep.right = min(sweep.left, column), max(sweep.right, column)
    sweep.top, sweep.bottom = min(sweep.top, row), max(sweep.bottom, row)
    across, down = column - sweep.column + WINDOW_LEFT, row - sweep.row + WINDOW_ABOVE
    if 0 <= across < SIDE and 0 <= down < SIDE:
        sweep.rows[down] |= 1 << across


@entry
def mark_swept(sweeps: Table, area: Mask) -> None:
    """`area` is [row, column]."""
    for index in range(len(sweeps)):
        sweep = sweeps[index]
        left, top = sweep.column - WINDOW_LEFT, sweep.row - WINDOW_ABOVE
        for row in range(max(sweep.top, top, 0), min(sweep.bottom + 1, top + SIDE, area.shape[0])):
            for column in range(max(sweep.left, left, 0), min(sweep.right + 1, left + SIDE, area.shape[1])):
                if sweep.rows[row - top] >> (column - left) & 1:
                    area[row, column] = True
