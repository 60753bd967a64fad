"""Pieces of track as a driver meets them, and from a chain of them to tiles."""

from collections.abc import Iterable, Sequence
from enum import Enum
from typing import NamedTuple

import numpy as np

from engines.racing.legend import LEGEND
from levels.legend import Side, Tiles
from levels.roads import beside, opposite, turned
from levels.shapes import Cell


class Kind(Enum):
    """How its tiles' names begin, and the quarter turns that it makes to the right."""

    STRAIGHT = "straight", 0
    SMOOTH_LEFT = "smooth", -1
    SMOOTH_RIGHT = "smooth", 1
    SHARP_LEFT = "sharp", -1
    SHARP_RIGHT = "sharp", 1
    OIL = "oil", 0
    GRAVEL = "gravel", 0
    START = "spawn", 0
    FINISH = "goal", 0

    def __init__(self, family: str, turn: int) -> None:
        self.family, self.turn = family, turn


KINDS = {kind.value: kind for kind in Kind}
PLAIN_KINDS = (Kind.STRAIGHT, Kind.SMOOTH_LEFT, Kind.SMOOTH_RIGHT, Kind.SHARP_LEFT, Kind.SHARP_RIGHT)
FAMILIES = [tile.name.partition("_")[0] for tile in LEGEND.tiles]
_CODES = {(FAMILIES[code], tile.joins): code for code, tile in enumerate(LEGEND.tiles)}


class Piece(NamedTuple):
    kind: Kind
    cell: Cell
    heading: Side  # of a car that enters it

    @property
    def exit(self) -> Side:
        return turned(self.heading, self.kind.turn)

    @property
    def next_cell(self) -> Cell:
        return beside(self.cell, self.exit)

    @property
    def tile(self) -> int:
        family = self.kind.family
        return _CODES.get((family, Side.ANY)) or _CODES[family, opposite(self.heading) | self.exit]

    def reversed(self) -> "Piece":
        return Piece(KINDS[self.kind.family, -self.kind.turn], self.cell, opposite(self.exit))


def lay(kinds: Iterable[Kind], cell: Cell = (0, 0), heading: Side = Side.EAST) -> list[Piece]:
    """End to end, the first in `cell`. They may overlap."""
    pieces = []
    for kind in kinds:
        pieces.append(piece := Piece(kind, cell, heading))
        cell, heading = piece.next_cell, piece.exit
    return pieces


def overlaps(pieces: Sequence[Piece], taken: Iterable[Cell] = ()) -> list[int]:
    """The positions of the pieces that lie on an earlier one, or on a cell that is taken."""
    firsts = {piece.cell: number for number, piece in reversed(list(enumerate(pieces)))} | dict.fromkeys(taken, -1)
    return [number for number, piece in enumerate(pieces) if firsts[piece.cell] != number]


def tiles_of(pieces: Sequence[Piece]) -> Tiles:
    """The smallest grid that holds them, wherever they lie. Where two overlap, the earlier shows."""
    cells = np.array([piece.cell for piece in pieces])
    cells -= cells.min(axis=0)
    tiles = np.zeros(cells.max(axis=0)[::-1] + 1, np.uint8)
    for piece, (x, y) in zip(pieces[::-1], cells[::-1].tolist(), strict=True):
        tiles[y, x] = piece.tile
    return tiles
