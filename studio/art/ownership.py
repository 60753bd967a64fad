"""Which of a map's pictures stand for which cells of the level, and which cells have no picture."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from levels.legend import AIR, STARTS, Legend, Role, Tiles
from levels.maps.model import Shape
from studio.art.compositing import Indices
from studio.art.placements import Areas, Placements

Boxes = NDArray[np.int64]  # [box, left, top, right and bottom], in whole cells
ITEMS = *STARTS, Role.ENEMY, Role.PICKUP  # each is in one cell, however large its picture
OVERHANG = 0.2  # tiles by which a picture can reach into a cell and not count there
MOST_PAIRS = 8_000_000  # of a picture and a cell under it
SEARCH_TILES = 2  # from an item's feet to its cell


class Ours(IntEnum):
    """How much of our own sprite a cell needs."""

    NONE = 0
    FAINT = 1  # over a picture that may or may not show it
    FULL = 2


def _families(legend: Legend) -> Tiles:
    """Tiles that one thing of a map can turn into, by flips or by its shape, get one number."""
    families = np.arange(len(legend.tiles), dtype=np.uint8)
    for code, tile in enumerate(legend.tiles):
        others = [legend.codes[it] for it in (tile.mirror_image, tile.upside_down) if it in legend.codes]
        families[code] = legend.first(tile.role) if tile.role is Role.HAZARD else min([code, *others])
    return families


def _cells_under(areas: Areas, shape: tuple[int, ...]) -> Boxes:
    """At least the cell of its middle, if that is on the grid."""
    middles = (areas[:, :2] + areas[:, 2:]) / 2
    firsts, lasts = np.minimum(areas[:, :2] + OVERHANG, middles), np.maximum(areas[:, 2:] - OVERHANG, middles)
    return np.asarray(np.floor(np.hstack([firsts, lasts + 1])).clip(0, shape[::-1] * 2), np.int64)


def _sizes(boxes: Boxes) -> NDArray[np.int64]:
    return np.asarray((boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1]))


def _counts_in(boxes: Boxes, mask: NDArray[np.bool_]) -> NDArray[np.int64]:
    sums, (left, top, right, bottom) = np.pad(mask.cumsum(0).cumsum(1), ((1, 0), (1, 0))), boxes.T
    return np.asarray(sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left])


def _union(boxes: Boxes, shape: tuple[int, ...]) -> NDArray[np.bool_]:
    (left, top, right, bottom), (rows, columns) = boxes.T, np.add(shape, 1)
    corners = (top, left, 1), (top, right, -1), (bottom, left, -1), (bottom, right, 1)
    steps = sum(sign * np.bincount(y * columns + x, minlength=rows * columns) for y, x, sign in corners)
    return np.asarray(np.reshape(steps, (rows, columns)).cumsum(0).cumsum(1)[:-1, :-1] > 0)


def _pairs(boxes: Boxes, columns: int) -> tuple[Indices, Indices]:
    """Each box's number beside the number of each of its cells. The largest boxes are left out if need be."""
    sizes = _sizes(boxes)
    while sizes.sum() > MOST_PAIRS:
        sizes[sizes > sizes.max() // 2] = 0
    numbers = np.repeat(np.arange(len(boxes)), sizes)
    left, top, right, _ = boxes[numbers].T
    down, across = np.divmod(np.arange(len(numbers)) - (sizes.cumsum() - sizes)[numbers], right - left)
    return numbers, (top + down) * columns + left + across


def _extent(shape: object) -> NDArray[np.float64]:
    """Not a number, unless it is an object."""
    if not isinstance(shape, Shape):
        return np.full(4, np.nan)
    points = np.concatenate([shape.outline, *(it.points for it in shape.colliders)])
    return np.concatenate([points.min(axis=0), points.max(axis=0)])


def _feet(areas: Areas) -> NDArray[np.float64]:
    """A point in the cell where each stands."""
    return np.column_stack([areas[:, ::2].mean(axis=1), np.maximum(areas[:, 3] - 0.5, areas[:, 1::2].mean(axis=1))])


def _all_but_the_least(keys: Indices, values: NDArray[np.float64]) -> Indices:
    """The positions of all values but the least one of each key."""
    order = np.lexsort([values, keys])
    return np.asarray(order[1:][np.diff(keys[order]) == 0])


class Ownership:
    """Cells are numbered in reading order. `codes` has the tile that each group plays as, or air."""

    def __init__(
        self, placements: Placements, codes: Tiles, tiles: Tiles, legend: Legend, origin: tuple[int, int]
    ) -> None:
        self._tiles, self._legend, self._groups, self._group = tiles, legend, placements.groups, placements.group
        self.areas = placements.areas(lambda it: it.visible_bounds)  # of what can be seen of each
        owners, cells = self._owned(codes, origin)
        is_at_hand = np.array([it.sprite is not None for it in self._groups])[self._group[owners]]
        order = np.flatnonzero(is_at_hand)[np.argsort(cells[is_at_hand], kind="stable")]
        self._owners, self._cells = owners[order], cells[order]
        self._totals = np.bincount(self._owners, minlength=len(self.areas))
        self.ours = self._without_a_picture(lacking=cells[~is_at_hand])

    def _owned(self, codes: Tiles, origin: tuple[int, int]) -> tuple[Indices, Indices]:
        """Each placement beside each cell that holds its tile and lies under it, or under its object."""
        playing = np.flatnonzero(codes[self._group] != AIR)
        groups, areas, families = self._group[playing], self.areas[playing], _families(self._legend)
        extents = np.array([_extent(it.source) for it in self._groups]) - origin * 2
        is_object, is_item = ~np.isnan(extents[groups, 0]), self._legend.where(codes, *ITEMS)[groups]
        areas[is_object] = extents[groups[is_object]]
        areas[self._legend.where(codes, Role.GOAL)[groups] & is_object, 1] -= 1  # one on the floor is lifted out of it
        feet = _feet(areas)
        areas[is_item] = np.hstack([feet[is_item] - SEARCH_TILES, feet[is_item] + SEARCH_TILES])
        numbers, cells = _pairs(_cells_under(areas, self._tiles.shape), self._tiles.shape[1])
        holds = families[self._tiles.flat[cells]] == families[codes[groups[numbers]]]
        numbers, cells = numbers[holds], cells[holds]
        items = np.flatnonzero(is_item[numbers])
        middles = np.column_stack(np.divmod(cells[items], self._tiles.shape[1])[::-1]) + 0.5
        farther = items[_all_but_the_least(numbers[items], np.hypot(*(middles - feet[numbers[items]]).T))]
        return playing[np.delete(numbers, farther)], np.delete(cells, farther)

    def _without_a_picture(self, lacking: Indices) -> NDArray[np.uint8]:
        """Terrain need not have a picture of its own: a sprite that lies mostly on terrain is taken to show it."""
        tiles, sprites = self._tiles, [it.sprite for it in self._groups]
        numbers = {sprite: number for number, sprite in enumerate(dict.fromkeys(sprites))}
        is_seen = np.array([bool(it and it.image.getbbox()) for it in sprites])[self._group]
        is_item = np.zeros(len(is_seen), bool)
        is_item[self._owners] = self._legend.where(tiles.flat[self._cells], *ITEMS)
        is_scenery = is_seen & ~is_item
        boxes = _cells_under(self.areas[is_scenery], tiles.shape)
        sprite = np.array([numbers[it] for it in sprites])[self._group[is_scenery]]
        is_terrain = (tiles != AIR) & ~self._legend.where(tiles, *ITEMS, Role.GOAL)
        is_terrain &= tiles != self._legend.codes.get("hidden_block", AIR)  # or in play it would leave a hole
        shows_terrain = 2 * np.bincount(sprite, _counts_in(boxes, is_terrain)) >= np.bincount(sprite, _sizes(boxes))
        ours = np.where(tiles == AIR, Ours.NONE, Ours.FULL).astype(np.uint8)
        ours[is_terrain & _union(boxes, tiles.shape)] = Ours.FAINT
        ours[is_terrain & _union(boxes[shows_terrain[sprite]], tiles.shape)] = Ours.NONE
        ours.flat[lacking] = Ours.FULL
        ours.flat[self._cells[is_seen[self._owners]]] = Ours.NONE
        return ours

    def owners_of(self, cells: Indices) -> tuple[Indices, Indices]:
        """The placements that stand for any of these cells, each beside that cell."""
        firsts, lasts = (np.searchsorted(self._cells, cells + step) for step in (0, 1))
        counts = lasts - firsts
        pairs = np.arange(counts.sum()) + np.repeat(firsts - (counts.cumsum() - counts), counts)
        return self._owners[pairs], self._cells[pairs]

    def without(self, cells: Indices) -> tuple[Indices, Indices]:
        """The placements that go with these cells, and the cells that must be cut out of pictures that stay."""
        owners, owned = self.owners_of(cells)
        touched, counts = np.unique(owners, return_counts=True)
        gone = touched[counts == self._totals[touched]]
        is_pictured = (self.ours.flat[cells] == Ours.NONE) & (self._tiles.flat[cells] != AIR)
        return gone, np.setdiff1d(cells[is_pictured], owned[np.isin(owners, gone)])
