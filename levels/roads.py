"""How pieces of road meet, for the rules, the art and the tools alike."""

import numpy as np
from numpy.typing import NDArray

from levels.legend import Legend, Side, Tiles
from levels.shapes import Cell

Sides = NDArray[np.uint8]  # [row, column] -> a `Side`

STEPS = {Side.EAST: (1, 0), Side.SOUTH: (0, 1), Side.WEST: (-1, 0), Side.NORTH: (0, -1)}  # clockwise
_CLOCKWISE = list(STEPS)


def turned(side: Side, quarters: int) -> Side:
    """Clockwise."""
    return _CLOCKWISE[(_CLOCKWISE.index(side) + quarters) % 4]


def opposite(side: Side) -> Side:
    return turned(side, 2)


def beside(cell: Cell, side: Side) -> Cell:
    return cell[0] + STEPS[side][0], cell[1] + STEPS[side][1]


def _joins(legend: Legend, tiles: Tiles) -> Sides:
    return np.array([tile.joins for tile in legend.tiles], np.uint8)[tiles]


def approaches(legend: Legend, tiles: Tiles) -> Sides:
    """The sides from which fixed pieces lead into each cell, on the axis that has more. Across wins a tie."""
    joins = _joins(legend, tiles)
    fixed, (rows, columns) = np.pad(np.where(joins == Side.ANY, 0, joins), 1), tiles.shape
    east, south, west, north = (
        (fixed[1 + dy :, 1 + dx :][:rows, :columns] & int(opposite(side)) != 0).astype(np.uint8)
        for side, (dx, dy) in STEPS.items()
    )
    down, across = north * int(Side.NORTH) + south * int(Side.SOUTH), east * int(Side.EAST) + west * int(Side.WEST)
    return np.asarray(np.where(north + south > east + west, down, across))


def ends_of(legend: Legend, tiles: Tiles) -> Sides:
    """The ends of each cell's piece, once those that turn to fit have done so."""
    joins = _joins(legend, tiles)
    fitted = np.where(approaches(legend, tiles) & int(Side.DOWN), np.uint8(Side.DOWN), np.uint8(Side.ACROSS))
    return np.where(joins == Side.ANY, fitted, joins)
