"""Turns grids of numbers into a level, whichever file they came from."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from levels.errors import InputError
from levels.maps.model import Cells, Layer, MapLevel, Thing, groups_of
from levels.shapes import Box

ONLY_LAYER = "grid"  # the same in every file, so that a game's levels share their rules
BLANK = np.iinfo(np.int64).min  # a cell with nothing in it
LARGEST = 2**32 - 1  # either way
MOST_KINDS = 20_000  # of tile in a layer; more are measurements, not a level
FLIP_SHIFT, LARGEST_FLIPPED = 29, 2**20  # Tiled's export keeps flips in the top three of 32 bits

Grid = NDArray[np.int64]  # [row, column]


def grid_of(rows: list[list[int]]) -> Grid:
    grid = np.full((len(rows), max(map(len, rows))), BLANK)
    for index, row in enumerate(rows):
        grid[index, : len(row)] = row
    return grid


def filled_in(grids: Mapping[str, Grid]) -> dict[str, NDArray[np.bool_]]:
    """-1 is empty, and so is 0 in a level with no -1."""
    empty = -1 if any((grid == -1).any() for grid in grids.values()) else 0
    return {name: (grid != empty) & (grid != BLANK) for name, grid in grids.items()}


def _number_and_flips(value: int) -> tuple[int, int]:
    flips, number = divmod(value & LARGEST, 1 << FLIP_SHIFT)
    return (number, flips) if flips and number < LARGEST_FLIPPED else (value, 0)


def _layer(name: str, grid: Grid, is_filled: NDArray[np.bool_], path: Path) -> Layer:
    shifted = np.where(is_filled, grid, -LARGEST - 1).ravel() + LARGEST + 1  # so that only an empty cell is 0
    if len(np.unique(shifted)) > MOST_KINDS:
        raise InputError(f"it holds over {MOST_KINDS:,} different numbers", "Check that it is a level.", path)
    cells = []
    for value, places in groups_of(shifted):
        (number, flips), (rows, columns) = _number_and_flips(value - LARGEST - 1), np.divmod(places, grid.shape[1])
        cells.append(Cells(Thing("tiles", f"{name}:{number}"), columns, rows, flips))
    return Layer(name, "tiles", cells, [])


def level_of(path: Path, grids: Mapping[str, Grid], sources: list[Path]) -> MapLevel:
    """`grids` are its layers, from the back."""
    rows, columns = (max(grid.shape[axis] for grid in grids.values()) for axis in (0, 1))
    level, filled = MapLevel(path, Box(0, 0, columns, rows), sources=sources), filled_in(grids)
    level.layers = [_layer(name, grid, filled[name], sources[0]) for name, grid in grids.items()]
    return level
