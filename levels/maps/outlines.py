"""The cells that an object covers."""

from math import ceil, floor

import numpy as np
from numpy.typing import NDArray

from levels.maps.model import MapLevel, Shape
from levels.shapes import Box, Cell

Places = NDArray[np.int64]  # [cell, column and row]
SAMPLES_PER_TILE = 3
GRID_TOLERANCE = 0.2  # tiles


def extent(shape: Shape) -> tuple[float, float, float, float]:
    (left, top), (right, bottom) = shape.outline.min(axis=0).tolist(), shape.outline.max(axis=0).tolist()
    return left, top, right, bottom


def feet(shape: Shape) -> Cell:
    """The cell in which it stands."""
    left, top, right, bottom = extent(shape)
    return floor((left + right) / 2), floor(bottom - min((bottom - top) / 2, 0.5))


def is_on_the_grid(shape: Shape) -> bool:
    steps = abs(shape.outline - np.roll(shape.outline, 1, axis=0))[0 if shape.is_closed else 1 :]
    return bool(
        abs(shape.outline - shape.outline.round()).max() <= GRID_TOLERANCE
        and (steps.min(axis=1) <= GRID_TOLERANCE).all()
    )


def _inside(outline: NDArray[np.float64], box: Box) -> Places:
    """Cells whose middles it encloses: each crossing of a row turns the rest of that row inside out."""
    turns = np.zeros((box.height, box.width + 1), np.uint8)
    for (x, y), (to_x, to_y) in zip(outline.tolist(), np.roll(outline, 1, axis=0).tolist(), strict=True):
        rows = np.arange(max(ceil(min(y, to_y) - 0.5), box.top), min(ceil(max(y, to_y) - 0.5), box.bottom))
        if len(rows):
            columns = np.ceil(x + (rows + 0.5 - y) * (to_x - x) / (to_y - y) - 0.5).clip(box.left, box.right)
            turns[rows - box.top, columns.astype(int) - box.left] ^= 1
    return np.argwhere(np.bitwise_xor.accumulate(turns, axis=1)[:, :-1])[:, ::-1] + (box.left, box.top)


def _along(line: NDArray[np.float64], level: MapLevel) -> Places:
    """A line on the edge between cells belongs to those below it, of which it is the surface."""
    lengths = np.hypot(*np.diff(line, axis=0, prepend=line[:1]).T).cumsum()
    level.spend(count := max(ceil(lengths[-1] * SAMPLES_PER_TILE), 1))
    steps = (np.arange(count) + 0.5) * lengths[-1] / count
    return np.unique(np.floor([np.interp(steps, lengths, it) for it in line.T]).astype(np.int64).T, axis=0)


def covered(shape: Shape, bounds: Box, level: MapLevel) -> Places:
    """Some may lie outside the bounds. One too thin to hold any cell's middle gets those along its own."""
    if not shape.is_closed:
        return _along(shape.outline, level)
    left, top, right, bottom = extent(shape)
    box = Box(
        max(floor(left), bounds.left),
        max(floor(top), bounds.top),
        min(ceil(right), bounds.right),
        min(ceil(bottom), bounds.bottom),
    )
    if box.width > 0 and box.height > 0:
        level.spend(box.height * (box.width + len(shape.outline)))
        if len(inside := _inside(shape.outline, box)):
            return inside
    x, y, is_flat = (left + right) / 2, (top + bottom) / 2, right - left >= bottom - top
    if max(right - left, bottom - top) <= 1:
        return np.array([(floor(x), floor(y))])
    return _along(np.array([(left, y), (right, y)] if is_flat else [(x, top), (x, bottom)]), level)
