"""Tables by which a ray crosses a row of cells in one step."""

import numpy as np
from numpy.typing import NDArray

from engines.records import Table
from engines.route import Mask
from engines.sideview.data import FLOOR, LADDER, RAY_ROWS, SKYLINE_REACH, STOP_BITS


def _bits_ahead(cells: Mask, wall: int) -> NDArray[np.uint32]:
    """[leftward, column, row + RAY_ROWS]. Each doubling takes in twice as many cells."""
    rows, columns = cells.shape
    bits = np.zeros((2, columns + 1, rows + 2 * RAY_ROWS), np.uint32)
    bits[:, :-1, RAY_ROWS:-RAY_ROWS], bits[:, -1] = (cells.T, cells.T[::-1]), wall
    for width in (1, 2, 4, 8, 16):
        bits[:, :-width] |= bits[:, width:] << np.uint32(width)
    return np.array([bits[0, :-1], bits[1, -2::-1]])


def ray_stops(cells: Table) -> NDArray[np.int64]:
    """The low half has a bit for each cell from this one on that may be floor; the high half, for those that vary."""
    before, after = cells["traits"], cells["marked_traits"]
    may_be_floor = (before | after) & (FLOOR | LADDER) != 0
    varies = may_be_floor & ((before & FLOOR == 0) | ((cells["mark"] >= 0) & (after & FLOOR == 0)))
    return _bits_ahead(may_be_floor, 1).astype(np.int64) | _bits_ahead(varies, 0).astype(np.int64) << STOP_BITS


def skylines(stops: NDArray[np.int64]) -> NDArray[np.int64]:
    """[column, leftward]. A wall at the side reaches up without end."""
    is_near = stops & ((2 << SKYLINE_REACH) - 1) != 0
    return np.where(is_near[..., 0], np.iinfo(np.int32).min, is_near.argmax(axis=2) - RAY_ROWS).T
