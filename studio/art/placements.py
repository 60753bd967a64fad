"""Every picture that a map shows, as one table in drawing order. Lengths are in tiles."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from levels.maps.model import ACROSS, DIAGONAL, DOWN, Art, Bitmap, Cells, Layer, MapLevel, Point, Shape, Sprites, Thing
from levels.shapes import Cell
from studio.art.images import MOST_PIXELS, part_of, pixels_in, sheet_of

Areas = NDArray[np.float64]  # [area, left, top, right and bottom]
MOST_PLACEMENTS = 4_000_000
MOST_MAP_PIXELS = 2 * MOST_PIXELS  # of the images that are read for one level, and again of the parts that it keeps
FARTHEST = 1e6  # tiles; a picture that lies or reaches past this is left out


@dataclass(frozen=True, eq=False)
class Sprite:
    """An image at one size and angle."""

    image: Image.Image  # with premultiplied alpha
    across: Point  # along its top edge
    down: Point  # along its left edge
    opacity: float = 1

    @cached_property
    def bounds(self) -> NDArray[np.float64]:
        """From its top left corner, wherever a flip or a turn has put that."""
        return self._bounds_of(0, 0, 1, 1)

    @property
    def extent(self) -> NDArray[np.float64]:
        return np.asarray(self.bounds[2:] - self.bounds[:2])

    @cached_property
    def visible_bounds(self) -> NDArray[np.float64]:
        return self._bounds_of(*np.divide(self.image.getbbox() or (0, 0, 0, 0), self.image.size * 2))

    def _bounds_of(self, left: float, top: float, right: float, bottom: float) -> NDArray[np.float64]:
        corners = np.array([(left, top), (right, top), (left, bottom), (right, bottom)]) @ (self.across, self.down)
        return np.concatenate([corners.min(axis=0), corners.max(axis=0)])


class Group(NamedTuple):
    """The placements of one sprite for one part of a layer."""

    layer: Layer
    source: Cells | Shape | None  # None for scenery
    sprite: Sprite | None  # None if its image is not at hand


class Placements(NamedTuple):
    groups: list[Group]
    group: NDArray[np.int32]  # of each placement
    depth: NDArray[np.int32]  # its layer's number
    corners: NDArray[np.float64]  # [placement, x and y] of the top left of its sprite's bounds

    @property
    def has_art(self) -> bool:
        return any(it.sprite for it in self.groups)

    def areas(self, of_sprite: Callable[[Sprite], NDArray[np.float64]] = lambda it: it.bounds) -> Areas:
        """A placement without a sprite has the area of one tile."""
        own = [
            of_sprite(it.sprite) - np.tile(it.sprite.bounds[:2], 2) if it.sprite else (0, 0, 1, 1) for it in self.groups
        ]
        return np.asarray(np.tile(self.corners, 2) + np.array(own, float).reshape(-1, 4)[self.group])


class _Sprites:
    """Makes each sprite once, and stops at a limit on memory."""

    def __init__(self) -> None:
        self._sheets: dict[Path | Bitmap, Image.Image | None] = {}
        self._parts: dict[Art, Image.Image | None] = {}
        self._made: dict[object, Sprite] = {}
        self._pixels_read = self._pixels_kept = 0

    def _part(self, art: Art) -> Image.Image | None:
        if art.image not in self._sheets:
            self._sheets[art.image] = sheet_of(art.image) if self._pixels_read < MOST_MAP_PIXELS else None
            self._pixels_read += pixels_in(self._sheets[art.image])
        if art not in self._parts:
            self._parts[art] = part_of(self._sheets[art.image], art) if self._pixels_kept < MOST_MAP_PIXELS else None
            self._pixels_kept += pixels_in(self._parts[art])
        return self._parts[art]

    def of(self, it: Sprites, opacity: float) -> Sprite | None:
        (a, b), (c, d) = it.across, it.down
        is_sane = all(abs(length) < FARTHEST for length in (a, b, c, d)) and abs(a * d - b * c) > FARTHEST**-2
        if not is_sane or (image := self._part(it.art)) is None:
            return None
        key = it.art, a, b, c, d, opacity
        return self._made.setdefault(key, Sprite(image, (a, b), (c, d), min(max(0, opacity), 1)))


def _sprites_of(cells: Cells, art: Art) -> Sprites:
    left, top, right, bottom = cells.frame
    points = np.array([(0, 0), (1, 0), (0, 1)], float)[:, :: -1 if cells.flips & DIAGONAL else 1]
    points = np.where([cells.flips & ACROSS, cells.flips & DOWN], 1 - points, points)
    corner, *ends = points * (right - left, bottom - top) + (left, top)
    across, down = (tuple((end - corner).tolist()) for end in ends)
    return Sprites(art, np.column_stack([cells.columns, cells.rows]) + corner, across, down)


def _pictures_in(layer: Layer) -> Iterator[tuple[Cells | Shape | None, Sprites]]:
    yield from ((it, _sprites_of(it, it.thing.art)) for it in layer.cells if it.thing.art)
    yield from ((None, it) for it in layer.scenery)
    yield from ((shape, it) for shape in layer.shapes for it in shape.sprites)


def placements_of(
    level: MapLevel, origin: Cell = (0, 0), plays: Callable[[Layer, Thing], bool] = lambda *_: False
) -> Placements:
    """Measured from `origin`. A parallax layer has no one place in the level, so only what `plays` of it is kept."""
    sprites, groups, total = _Sprites(), list[Group](), 0
    tables = [np.zeros((0, 5))]  # corner, order within the layer, depth and group
    for depth, layer in enumerate(level.layers):
        for source, it in () if layer.is_hidden or not layer.opacity > 0 else _pictures_in(layer):
            if layer.has_parallax and not (source and plays(layer, source.thing)):
                continue
            if (total := total + len(it.corners)) > MOST_PLACEMENTS:
                return placements_of(MapLevel(level.path, None))
            sprite = sprites.of(it, layer.opacity * it.opacity)
            table = np.empty((len(it.corners), 5))
            table[:, :2] = it.corners + (sprite.bounds[:2] if sprite else 0) - np.array(origin)
            if isinstance(source, Cells):  # row by row, as editors draw them, and before the layer's other pictures
                table[:, 2] = (source.rows - FARTHEST) * FARTHEST + source.columns
                table[:, :2] = table[:, :2] if sprite else np.column_stack([source.columns, source.rows]) - origin
            else:
                table[:, 2] = len(groups)
            table[:, 3:] = depth, len(groups)
            tables.append(table[(abs(table[:, :2]) < FARTHEST).all(axis=1)])
            groups.append(Group(layer, source, sprite))
    table = np.concatenate(tables)
    table = table[np.lexsort(table[:, 2:4].T)]
    return Placements(groups, table[:, 4].astype(np.int32), table[:, 3].astype(np.int32), table[:, :2].copy())
