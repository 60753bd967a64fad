"""The edits of a track: other turns, other surfaces, detours and short cuts, and joins for a broken road."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from functools import partial
from itertools import groupby, takewhile

import numpy as np

from engines.racing.legend import LEGEND
from engines.racing.pieces import KINDS, Kind, Piece
from engines.racing.road import road_of
from evolution.methods.edits import EASIER, EITHER, HARDER, Edit, counted
from levels.legend import AIR, Role, Side
from levels.level import Level
from levels.roads import STEPS, beside, ends_of, opposite
from levels.shapes import Box, Cell, cell_in_words

MOST_IN_A_ROW = 6  # turns or straights that one edit changes
LONGEST_REPLACED, LONGEST_DETOUR = 7, 7  # pieces
LONGEST_JOIN, MOST_JOIN_TURNS, JOINS_PER_PAIR = 12, 3, 4
MOST_LOOSE_ENDS = 16  # those nearest to where the road from the start breaks
TURN_FAMILIES = "smooth", "sharp"
SURFACES = Kind.OIL, Kind.GRAVEL
FIXED = Kind.START, Kind.FINISH


def _turns_in(pieces: list[Piece]) -> int:
    return sum(abs(piece.kind.turn) for piece in pieces)


def _with_turns(pieces: list[Piece], family: str) -> list[Piece]:
    return [it._replace(kind=KINDS[family, it.kind.turn]) if it.kind.turn else it for it in pieces]


def _roads(first: Piece, is_free: Callable[[Cell], bool], length: int, turns: int) -> Iterator[list[Piece]]:
    """Every chain of straights and smooth turns that goes on from a piece, over free cells."""
    stack: list[list[Piece]] = [[]]
    while stack:
        chain = stack.pop()
        last = chain[-1] if chain else first
        if len(chain) < length and is_free(cell := last.next_cell) and all(it.cell != cell for it in chain):
            can_turn = _turns_in(chain) < turns
            for kind in (Kind.STRAIGHT, Kind.SMOOTH_LEFT, Kind.SMOOTH_RIGHT) if can_turn else (Kind.STRAIGHT,):
                stack.append([*chain, Piece(kind, cell, last.exit)])
                yield stack[-1]


class _Track:
    def __init__(self, level: Level, region: Box) -> None:
        self._level, self._region, self._road = level, region, road_of(level)
        self._race = self._road.pieces[self._road.start :]

    def edits(self) -> Iterator[Edit]:
        if self._road.finish is None:
            yield from self._joins()
        else:
            yield from self._turns()
            yield from self._surfaces()
            yield from self._detours()

    def _is_grass(self, cell: Cell) -> bool:
        return self._region.holds(cell) and bool(self._level.tiles[cell[::-1]] == AIR)

    def _edit(self, kind: str, text: str, leaning: int, size: int, old: list[Piece], new: list[Piece]) -> Edit:
        tiles = dict.fromkeys((it.cell for it in old), AIR) | {it.cell: it.tile for it in new}
        cells = tuple((x, y, code) for (x, y), code in sorted(tiles.items()) if self._level.tiles[y, x] != code)
        at = (old or new)[0].cell
        return Edit(kind, f"{text} at {cell_in_words(*at)}", leaning, size, cells, berth=0, at=at)

    def _turns(self) -> Iterator[Edit]:
        """One turn, or the next few of its kind."""
        for old, new, verb, leaning in (("smooth", "sharp", "Sharpen", HARDER), ("sharp", "smooth", "Smooth", EASIER)):
            turns = [piece for piece in self._race if piece.kind.family == old]
            for row in _rows(turns):
                yield self._edit(
                    verb, f"{verb} {counted(len(row), 'turn')}", leaning, len(row), row, _with_turns(row, new)
                )

    def _surfaces(self) -> Iterator[Edit]:
        for kind, pieces in groupby(self._race, lambda piece: piece.kind):
            for row in _rows(list(pieces)) if kind in (Kind.STRAIGHT, *SURFACES) else ():
                for surface in SURFACES if kind is Kind.STRAIGHT else (Kind.STRAIGHT,):
                    verb, leaning = (
                        (f"Lay {surface.family} on", HARDER)
                        if surface in SURFACES
                        else (f"Clear the {kind.family} from", EASIER)
                    )
                    new = [piece._replace(kind=surface) for piece in row]
                    yield self._edit(verb, f"{verb} {counted(len(row), 'straight')}", leaning, len(row), row, new)

    def _detours(self) -> Iterator[Edit]:
        """Another way between two pieces, which leaves the road at once and meets it only at the end."""
        race = self._race
        for start, before in enumerate(race[:-1], 1):
            ahead = list(takewhile(lambda piece: piece.kind not in FIXED, race[start : start + LONGEST_REPLACED]))
            order = {piece.cell: number for number, piece in enumerate(ahead) if self._region.holds(piece.cell)}
            for new in _roads(before, partial(self._is_grass_or, order), LONGEST_DETOUR, LONGEST_DETOUR):
                old = ahead[: order.get(new[-1].cell, -1) + 1]
                if not old or new[-1].exit != old[-1].exit or any(order.get(it.cell, 0) >= len(old) for it in new):
                    continue
                if new[0].exit != old[0].exit and new[-1].heading != old[-1].heading:
                    yield from self._detour(old, new)

    def _is_grass_or(self, others: Container[Cell], cell: Cell) -> bool:
        return cell in others or self._is_grass(cell)

    def _detour(self, old: list[Piece], new: list[Piece]) -> Iterator[Edit]:
        more = _turns_in(new) - _turns_in(old)
        if more <= 0:
            text = f"Take a short cut with {counted(-more, 'turn')} fewer" if more else "Move a bend"
            yield self._edit("short cut", text, EASIER if more else EITHER, max(-more, 1), old, new)
            return
        for family in TURN_FAMILIES:
            text = f"Add a chicane of {_turns_in(new)} {family} turns"
            yield self._edit(f"{family} chicane", text, HARDER, more, old, _with_turns(new, family))

    def _loose_ends(self) -> list[tuple[Cell, Side]]:
        ends, (x, y), found = np.pad(ends_of(LEGEND, self._level.tiles), 1), self._race[-1].cell, []
        for side, (dx, dy) in STEPS.items():
            is_met = np.roll(ends, (-dy, -dx), (0, 1)) & int(opposite(side)) != 0
            found += [
                ((column - 1, row - 1), side) for row, column in np.argwhere((ends & int(side) != 0) & ~is_met).tolist()
            ]
        near = [(cell, side) for cell, side in found if self._region.holds(beside(cell, side))]
        return sorted(near, key=lambda end: abs(end[0][0] - x) + abs(end[0][1] - y))[:MOST_LOOSE_ENDS]

    def _joins(self) -> Iterator[Edit]:
        """From one loose end to another, over grass and over pieces that do not fit."""
        loose, fixed = self._loose_ends(), set(self._level.cells(Role.SPAWN, Role.GOAL))
        misfits = {cell for cell, _ in loose if self._region.holds(cell)} - fixed
        for cell, side in loose:
            found: defaultdict[tuple[Cell, Side], list[list[Piece]]] = defaultdict(list)
            is_free = partial(self._is_grass_or, misfits - {cell})
            for new in _roads(Piece(Kind.STRAIGHT, cell, side), is_free, LONGEST_JOIN, MOST_JOIN_TURNS):
                end = new[-1].next_cell, opposite(new[-1].exit)
                if end in loose and end[0] != cell and all(it.cell != end[0] for it in new):
                    found[end].append(new)
            for joins in found.values():
                for new in sorted(joins, key=lambda it: (len(it), _turns_in(it)))[:JOINS_PER_PAIR]:
                    text = f"Join the road with {counted(len(new), 'piece')}"
                    yield self._edit(f"join of {_turns_in(new)} turns", text, EITHER, len(new), [], new)


def _rows(pieces: list[Piece]) -> Iterator[list[Piece]]:
    for first in range(len(pieces)):
        yield from (pieces[first:end] for end in range(first + 1, min(first + MOST_IN_A_ROW, len(pieces)) + 1))


def track_edits(level: Level, region: Box) -> Iterator[Edit]:
    return _Track(level, region).edits()
