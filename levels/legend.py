"""What each character of a level means in one game."""

from dataclasses import dataclass
from enum import Enum, IntFlag
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Tiles = NDArray[np.uint8]  # [row, column] -> position in the legend
AIR = 0
WATER = "water"


class Role(Enum):
    """As much of a tile's meaning as code outside its game needs."""

    EMPTY = "empty"
    SOLID = "solid"
    PLATFORM = "platform"
    HAZARD = "hazard"
    PICKUP = "pickup"
    ENEMY = "enemy"
    SPAWN = "spawn"
    PARTNER = "partner"  # where a second player starts
    GOAL = "goal"

    @property
    def with_article(self) -> str:
        return f"{'an' if self.value[0] in 'aeiou' else 'a'} {self.value}"


STARTS = Role.SPAWN, Role.PARTNER  # a level has at most one of each


class Side(IntFlag):
    NONE = 0
    NORTH = 1
    EAST = 2
    SOUTH = 4
    WEST = 8
    ACROSS = EAST | WEST
    DOWN = NORTH | SOUTH
    ANY = ACROSS | DOWN


@dataclass(frozen=True)
class Tile:
    name: str
    glyph: str
    role: Role
    help: str
    mirror_image: str | None = None  # the tile that it becomes when flipped left to right, if another
    upside_down: str | None = None  # and when flipped top to bottom
    joins: Side = Side.NONE  # the ends of a piece of road; ANY for a straight that turns to fit its neighbours
    looks_like: str | None = None  # the sprite that it borrows, if it has none of its own

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").capitalize()


@dataclass(frozen=True)
class Legend:
    """A game's tiles, in palette order. The first is air."""

    tiles: tuple[Tile, ...]

    @cached_property
    def codes(self) -> dict[str, int]:
        return {tile.name: code for code, tile in enumerate(self.tiles)}

    @property
    def has_roads(self) -> bool:
        return any(tile.joins for tile in self.tiles)

    def first(self, *roles: Role) -> int:
        """Of the first of these roles that any tile has."""
        return next(code for role in roles for code, tile in enumerate(self.tiles) if tile.role is role)

    def where(self, tiles: Tiles, *roles: Role) -> NDArray[np.bool_]:
        return np.array([tile.role in roles for tile in self.tiles])[tiles]

    def submerged(self, tiles: Tiles) -> NDArray[np.bool_]:
        """The cells of things that lie in water: it is above them, or on both sides."""
        water = np.pad(np.isin(tiles, [self.codes[WATER]] if WATER in self.codes else []), 1)
        is_a_thing = ~self.where(tiles, Role.SOLID) & (tiles != AIR) & ~water[1:-1, 1:-1]
        return np.asarray(is_a_thing & (water[:-2, 1:-1] | water[1:-1, :-2] & water[1:-1, 2:]))
