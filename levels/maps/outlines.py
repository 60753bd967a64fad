"""The cells that an object covers."""

from collections.abc import Iterator
from math import ceil, floor

import numpy as np
from numpy.typing import NDArray

from levels.maps.model import Cells, MapLevel, Shape
from levels.shapes import Box, Cell

Places = NDArray[np.int64]  # [cell, column and row]
SAMPLES_PER_TILE = 3
AROUND_A_TILE = Box(-256, -256, 256, 256)  # past which its shape is cut off


def extent(shape: Shape) -> tuple[float, float, float, float]:
    (left, top), (right, bottom) = shape.outline.min(axis=0).tolist(), shape.outline.max(axis=0).tolist()
    return left, top, right, bottom


def feet(shape: Shape) -> Cell:
    """The cell in which it stands."""
    left, top, right, bottom = extent(shape)
    return floor((left + right) / 2), floor(bottom - min((bottom - top) / 2, 0.5))


def _rectangle(left: float, top: float, right: float, bottom: float) -> NDArray[np.float64]:
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float)


def body_of(shape: Shape) -> Shape:
    """With the outline of its collider, or the box around them if it has several."""
    if not shape.colliders:
        return shape
    points = np.vstack([np.array(it.points, float) for it in shape.colliders])
    outline = _rectangle(*points.min(axis=0), *points.max(axis=0)) if shape.colliders[1:] else points
    return shape._replace(outline=outline, is_closed=True)


def first_of(cells: Cells) -> Shape:
    """One of them, as an object, in the cell at 0, 0."""
    return Shape(cells.thing, _rectangle(*cells.frame), flips=cells.flips, colliders=cells.colliders)


def runs_of(cells: Cells) -> Iterator[Shape]:
    """An object for each row of them that touch."""
    order, (left, top, right, bottom) = np.lexsort((cells.columns, cells.rows)), extent(body_of(first_of(cells)))
    places = np.column_stack([cells.columns, cells.rows])[order]
    for run in np.split(places, np.flatnonzero((np.diff(places, axis=0) != (1, 0)).any(axis=1)) + 1):
        yield Shape(cells.thing, _rectangle(*(run[0] + (left, top)), *(run[-1] + (right, bottom))))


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
