"""A stamp that the designer has stored under a number."""

from typing import Self

import numpy as np
from pydantic import model_validator

from levels.legend import AIR, Legend, Tiles
from levels.yaml_file import Strict


class StoredStamp(Strict):
    """By its tiles' names, since their numbers depend on the project."""

    names: list[str]
    rows: list[list[int]]  # positions in `names`

    @classmethod
    def of(cls, tiles: Tiles, legend: Legend) -> Self:
        codes, positions = np.unique(tiles, return_inverse=True)
        return cls(names=[legend.tiles[it].name for it in codes], rows=positions.reshape(tiles.shape).tolist())

    @model_validator(mode="after")
    def _is_a_grid(self) -> Self:
        grid = np.array(self.rows)  # which refuses rows of unequal length
        if not grid.size or grid.min() < 0 or grid.max() >= len(self.names):
            raise ValueError("a stamp must be a grid of its own tiles")
        return self

    def tiles(self, legend: Legend) -> Tiles:
        """One that this legend lacks is air."""
        return np.array([legend.codes.get(name, AIR) for name in self.names], np.uint8).take(self.rows)
