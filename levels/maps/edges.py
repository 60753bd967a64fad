"""A spawn or a goal at the edge of a level that has none of its own: for rooms that are entered and left."""

from collections.abc import Iterator

import numpy as np

from levels.legend import Role
from levels.maps.grid import FLOORS, Grid
from levels.maps.model import Doorway, MapLevel
from levels.maps.outlines import Places
from levels.maps.rules import ENTRANCE, EXITS, Rule, Rules
from levels.shapes import Box

OUTWARD = {"top": (0, -1), "bottom": (0, 1), "left": (-1, 0), "right": (1, 0)}


def stretches(level: MapLevel, rules: Rules, target: str, box: Box) -> Iterator[tuple[Rule, Doorway]]:
    """Those of the edges that the rules give this target, from the most particular."""
    for name in (ENTRANCE, EXITS):
        if (rule := rules.rule("edges", name)) and rule.target == target:
            yield from ((rule, it) for it in level.doorways if it.is_entrance == (name == ENTRANCE))
    for side in OUTWARD:
        if (rule := rules.rule("edges", side)) and rule.target == target:
            first, last = (box.left, box.right) if side in ("top", "bottom") else (box.top, box.bottom)
            yield rule, Doorway(side, first, last, False)  # type: ignore[arg-type]


def grown(box: Box, exits: list[Doorway]) -> Box:
    """By a row or a column beyond each edge that is left by."""
    left, top, right, bottom = (any(it.edge == side for it in exits) for side in ("left", "top", "right", "bottom"))
    return Box(box.left - left, box.top - top, box.right + right, box.bottom + bottom)


def _along(doorway: Doorway, box: Box) -> Places:
    """The cells just inside it."""
    across = {"top": box.top, "bottom": box.bottom - 1, "left": box.left, "right": box.right - 1}[doorway.edge]
    is_flat = doorway.edge in ("top", "bottom")
    first, last = (box.left, box.right) if is_flat else (box.top, box.bottom)
    along = np.arange(max(doorway.first, first), min(doorway.last, last))
    return np.column_stack([along, np.full_like(along, across)][:: 1 if is_flat else -1])


def lay_exits(grid: Grid, exits: list[Doorway], room: Box) -> None:
    """A goal lies beyond each open cell. The rest of what was added goes on as the room's edge is, or as its wall."""
    legend, wall = grid.legend, grid.legend.first(Role.SOLID)
    for edge in dict.fromkeys(it.edge for it in exits):
        inside = grid.inside(_along(Doorway(edge, min(room), max(room), False), room))
        is_walled = grid.has(inside, Role.SOLID) | (edge in ("left", "right"))
        grid.put(wall, inside[is_walled] + OUTWARD[edge])
    for doorway in exits:
        inside = grid.inside(_along(doorway, room))
        grid.put(legend.first(Role.GOAL), inside[~grid.has(inside, Role.SOLID)] + OUTWARD[doorway.edge])


def lay_entrance(grid: Grid, doorway: Doorway, room: Box) -> bool:
    """On the floor nearest to its lowest opening, or falling in from the top. False if there is nowhere."""
    edge, is_empty = grid.inside(_along(doorway, room)), grid.legend.where(grid.tiles, Role.EMPTY)
    openings = edge[is_empty[edge[:, 1], edge[:, 0]]]
    standing = np.argwhere(is_empty[:-1] & grid.legend.where(grid.tiles[1:], *FLOORS))[::-1, ::-1]
    if doorway.edge == "top" and len(openings):
        place = openings[len(openings) // 2]
    elif len(standing) and len(edge):
        near, outward = openings if len(openings) else edge, abs(np.array(OUTWARD[doorway.edge]))
        beyond = np.maximum(np.maximum(near.min(axis=0) - standing, standing - near.max(axis=0)), 0)
        place = standing[(beyond @ (2 - outward)).argmin()]
    else:
        return False
    grid.put(grid.legend.first(Role.SPAWN), place[None])
    return True
