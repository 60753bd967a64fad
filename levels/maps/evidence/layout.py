"""Where things lie in a map, to the nearest cell. It knows no physics, since a new project has none yet."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from levels.maps import outlines
from levels.maps.composing import on_credit, room_of
from levels.maps.model import MapLevel, Shape, Thing
from levels.maps.outlines import Places
from levels.maps.rules import Own
from levels.shapes import connected

Mask = NDArray[np.bool_]
Pair = tuple[str, Thing]  # a layer's name, and a thing in it
DEEPEST_PIT = 3  # rows


class Layout:
    def __init__(self, level: MapLevel) -> None:
        self.level = level
        self._layers = [it for it in level.layers if it.kind != "art" and not it.has_parallax]
        self.box = room_of(level, self._layers, Own())

    def _marks(self) -> Iterator[tuple[Pair, Places, Places]]:
        """Each with the cells that it covers, and those that it stands in."""
        for layer in self._layers:
            for cells in layer.cells:
                corners, first = np.column_stack([cells.columns, cells.rows]), outlines.first_of(cells)
                covered = outlines.covered(first._replace(colliders=()), outlines.AROUND_A_TILE, self.level)
                self.level.spend(len(corners) * len(covered))
                yield (
                    (layer.name, cells.thing),
                    (corners[:, None] + covered).reshape(-1, 2),
                    corners + outlines.feet(first),
                )
            for shape in layer.shapes:
                body = outlines.body_of(shape)
                yield (
                    (layer.name, shape.thing),
                    outlines.covered(body, self.box, self.level),
                    np.array([outlines.feet(body)]),
                )

    @cached_property
    def _places(self) -> dict[Pair, tuple[Places, Places]]:
        found: dict[Pair, list[list[Places]]] = {}
        with on_credit(self.level):
            for pair, *both in self._marks():
                found.setdefault(pair, []).append([self._inside(it) for it in both])
        return {
            pair: (np.vstack([it[0] for it in parts]), np.vstack([it[1] for it in parts]))
            for pair, parts in found.items()
        }

    def _inside(self, places: Places) -> Places:
        places = places - self.box[:2]
        return places[((places >= 0) & (places < (self.box.width, self.box.height))).all(axis=1)]

    @property
    def pairs(self) -> list[Pair]:
        return list(self._places)

    def mask(self, is_wanted: Callable[[Pair], object]) -> Mask:
        mask = np.zeros((self.box.height, self.box.width), bool)
        for pair, (covered, _) in self._places.items():
            if is_wanted(pair):
                mask[covered[:, 1], covered[:, 0]] = True
        return mask

    def feet(self, is_wanted: Callable[[Pair], object]) -> Places:
        return np.vstack(
            [np.zeros((0, 2), np.int64), *(it for pair, (_, it) in self._places.items() if is_wanted(pair))]
        )

    def is_along_the_bottom(self, shape: Shape) -> bool:
        left, top, right, _ = outlines.extent(outlines.body_of(shape))
        box = self.level.bounds or self.box
        return left <= box.left + 1 and right >= box.right - 1 and top >= box.bottom - DEEPEST_PIT

    def feet_of(self, pair: Pair) -> Places:
        return self._places[pair][1] if pair in self._places else np.zeros((0, 2), np.int64)


def at(mask: Mask, places: Places, dx: int = 0, dy: int = 0) -> Mask:
    """False outside it."""
    columns, rows = np.add(places, (dx, dy)).T
    is_inside = (columns >= 0) & (columns < mask.shape[1]) & (rows >= 0) & (rows < len(mask))
    return np.asarray(is_inside & mask[rows.clip(0, len(mask) - 1), columns.clip(0, mask.shape[1] - 1)])


def buried(solid: Mask, places: Places) -> Mask:
    """A figure that is only drawn a little into its floor is not."""
    return np.asarray(at(solid, places) & (at(solid, places, dy=-1) | (places[:, 1] == 0)))


def over_nothing(floors: Mask, places: Places) -> Mask:
    return ~at(np.logical_or.accumulate(floors[::-1])[::-1], places)


def open_space(solid: Mask, start: Places) -> Mask:
    """All that could be reached from the first of these places by a player who could fly, even over the level."""
    walls = np.pad(solid, ((1, 0), (0, 0))).astype(np.uint8)
    x, y = start[0] + (0, 1)
    y -= walls[y, x]
    space = np.zeros(walls.shape, bool)
    if not walls[y, x]:
        space[connected(walls, (x, y))[::-1]] = True
    return space[1:]
