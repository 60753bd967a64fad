"""Cuts polygons into the part of each cell that they fill, as the engine can play it: a box with a curved top."""

from collections.abc import Sequence
from math import ceil, floor
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from levels.maps.model import MapLevel, Points
from levels.maps.outlines import Places
from levels.shapes import Box

SNAP = 0.07  # tiles from a cell's edge that count as on it: just over one pixel in 16
THINNEST = 0.15  # tiles; what a line is given, so that it is never lost as a sliver on both sides of an edge
STEPS = 128  # to a tile, as the engine has it
INSET = 1e-4  # tiles


class Form(NamedTuple):
    """Shares of a cell, from its top left."""

    left: float = 0
    right: float = 1
    left_top: float = 0
    middle_top: float = 0
    right_top: float = 0
    bottom: float = 1

    @property
    def tops(self) -> tuple[float, float, float]:
        return self.left_top, self.middle_top, self.right_top

    def top_at(self, x: float) -> float:
        """Its bottom, beside it."""
        is_beside = not self.left <= x <= self.right
        across = self.left, (self.left + self.right) / 2, self.right
        return self.bottom if is_beside else float(np.interp(x, across, self.tops))

    def joined(self, other: "Form") -> "Form":
        left, right = min(self.left, other.left), max(self.right, other.right)
        at_left, between, at_right = (min(self.top_at(x), other.top_at(x)) for x in (left, (left + right) / 2, right))
        bottom, highest = max(self.bottom, other.bottom), min(*self.tops, *other.tops)
        is_lost = min(at_left, between, at_right) >= bottom
        return Form(left, right, at_left, highest if is_lost else between, at_right, bottom)


WHOLE = Form()


def _thickened(points: Points) -> Any:
    """A line lies on top of what it stands for, or on its left if it is upright."""
    starts, ends = points[:-1], points[1:]
    is_steep = abs(ends - starts)[:, 1:] > 2 * abs(ends - starts)[:, :1]
    depth = np.where(is_steep, (THINNEST, 0), (0, THINNEST))
    return shapely.union_all(
        shapely.convex_hull(shapely.multipoints(np.stack([starts, ends, ends + depth, starts + depth], 1)))
    )


def _area(points: Points, is_closed: bool) -> Any:
    if not is_closed or len(points) < 3:
        return _thickened(points if len(points) > 1 else points[[0, 0]])
    low, high = points.min(axis=0), points.max(axis=0)
    if (high - low).min() < THINNEST:
        return shapely.box(*low, *np.maximum(high, low + THINNEST))
    return shapely.make_valid(shapely.Polygon(points), method="structure", keep_collapsed=False)


def _measured(pieces: Any, corners: Places) -> NDArray[np.float64]:
    """[piece, field of a form]"""
    left, top, right, bottom = shapely.bounds(pieces).T
    xs = np.stack([left + INSET, (left + right) / 2, right - INSET], axis=1)
    ends = np.stack([np.stack([xs, np.broadcast_to(y[:, None], xs.shape)], axis=2) for y in (top, bottom)], axis=2)
    crossings = shapely.bounds(shapely.intersection(pieces[:, None], shapely.linestrings(ends)))
    tops, bottoms = (
        np.where(np.isnan(it), usual[:, None], it)
        for it, usual in ((crossings[..., 1], top), (crossings[..., 3], bottom))
    )
    underside = np.maximum(bottoms.mean(axis=1), tops.max(axis=1))  # it is flat, so a sloping ceiling is averaged
    shares = np.column_stack([left, right, tops, underside]) - corners[:, [0, 0, 1, 1, 1, 1]]
    return np.asarray(np.where(shares < SNAP, 0, np.where(shares > 1 - SNAP, 1, np.round(shares * STEPS) / STEPS)))


def cut_up(outlines: Sequence[tuple[Points, bool]], bounds: Box, level: MapLevel) -> dict[Form, Places]:
    """The cells within the bounds that have each form. Each outline comes with whether it is closed."""
    level.spend(sum(len(points) for points, _ in outlines))
    area = shapely.union_all([_area(*it) for it in outlines])
    if area.is_empty:
        return {}
    left, top, right, bottom = area.bounds
    box = Box(
        max(floor(left), bounds.left),
        max(floor(top), bounds.top),
        min(ceil(right), bounds.right),
        min(ceil(bottom), bounds.bottom),
    )
    if box.width <= 0 or box.height <= 0:
        return {}
    level.spend(box.width * box.height)
    corners = np.column_stack(
        [it.ravel() for it in np.meshgrid(range(box.left, box.right), range(box.top, box.bottom))]
    )
    rim = area.boundary
    shapely.prepare([area, rim])
    is_near_the_rim = shapely.dwithin(rim, shapely.points(corners + 0.5), np.sqrt(0.5))
    found = {WHOLE: [corners[~is_near_the_rim & shapely.contains_xy(area, corners + 0.5)]]}
    corners = corners[is_near_the_rim]
    level.spend(len(corners) * int(shapely.get_num_coordinates(area)) // 8)
    pieces = shapely.intersection(area, shapely.box(*(corners + INSET).T, *(corners + 1 - INSET).T))
    is_filled = shapely.area(pieces) > 0
    if is_filled.any():
        for values, corner in zip(
            _measured(pieces[is_filled], corners[is_filled]).tolist(), corners[is_filled], strict=True
        ):
            if (form := Form(*values)).left < form.right and min(form.tops) < form.bottom:
                found.setdefault(form, []).append(corner[None])
    return {form: places for form, parts in found.items() if len(places := np.vstack(parts))}


def surfaces(cells: dict[Form, Places]) -> dict[Form, Places]:
    """Of a one-way floor, only the top holds anybody, and its thickness is nothing."""
    filled = {(x, y) for form, places in cells.items() if form.bottom == 1 for x, y in places.tolist()}
    found: dict[Form, list[tuple[int, int]]] = {}
    for form, places in cells.items():
        for x, y in places.tolist():
            if max(form.tops) > 0 or (x, y - 1) not in filled:
                found.setdefault(form._replace(bottom=1), []).append((x, y))
    return {form: np.array(places) for form, places in found.items()}
