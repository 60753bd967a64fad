"""From a level to the chain of pieces that runs through its start."""

from typing import NamedTuple

from engines.racing.legend import LEGEND
from engines.racing.pieces import FAMILIES, KINDS, Kind, Piece
from levels.errors import InputError
from levels.legend import Role, Side
from levels.level import Level
from levels.roads import Sides, beside, ends_of, opposite, turned
from levels.shapes import Box, Cell

MOST_PIECES = 400  # of a road, and of a race with all its laps


class Road(NamedTuple):
    """In the order of the race. Unless it is a ring, it stops at the finish or where it breaks."""

    pieces: list[Piece]
    start: int  # there may be road behind it
    finish: int | None  # None if the road does not lead to one
    is_ring: bool


def refuse_past_the_limit(pieces: int, what: str, remedy: str) -> None:
    if pieces > MOST_PIECES:
        raise InputError(f"the {what} is longer than the limit of {MOST_PIECES} pieces", remedy)


def _follow(level: Level, ends: Sides, spawn: Cell, heading: Side) -> list[Piece]:
    """From the start, until the road breaks or comes round to it."""
    pieces, bounds = [Piece(Kind.START, spawn, heading)], Box(0, 0, level.columns, level.rows)
    while bounds.holds(cell := pieces[-1].next_cell) and cell != spawn:
        heading, sides = pieces[-1].exit, Side(int(ends[cell[::-1]]))
        if opposite(heading) not in sides:
            break
        turn = next(turn for turn in (0, -1, 1) if turned(heading, turn) in sides)
        pieces.append(Piece(KINDS[FAMILIES[level.tiles[cell[::-1]]], turn], cell, heading))
        refuse_past_the_limit(len(pieces), "road", "Shorten it.")
    return pieces


def _first_finish(pieces: list[Piece]) -> int | None:
    return next((number for number, piece in enumerate(pieces) if piece.kind is Kind.FINISH), None)


def _claim(pieces: list[Piece]) -> tuple[bool, int, int]:
    """Of two ways from the start, the race takes the greater. A finish that touches the start is behind it."""
    finish = _first_finish(pieces)
    return finish != 1, finish or 0, len(pieces)


def road_of(level: Level) -> Road:
    ends, spawn = ends_of(LEGEND, level.tiles), (level.cells(Role.SPAWN) or [(0, 0)])[0]
    forward = Side.SOUTH if ends[spawn[::-1]] == Side.DOWN else Side.EAST
    ways = [_follow(level, ends, spawn, heading) for heading in (forward, opposite(forward))]
    ahead, behind = sorted(ways, key=_claim, reverse=True)
    finish = _first_finish(ahead)
    if ahead[-1].cell == beside(spawn, opposite(ahead[0].heading)) and ahead[-1].next_cell == spawn:
        return Road(ahead, 0, finish, is_ring=True)
    start = len(behind) - 1
    pieces = [piece.reversed() for piece in behind[:0:-1]] + (ahead if finish is None else ahead[: finish + 1])
    return Road(pieces, start, None if finish is None else start + finish, is_ring=False)
