"""The cells that a map's tiles and objects take, and how much of each, as one of the game's tiles."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from levels.legend import Legend, Role, Side
from levels.level import Rulebook
from levels.maps import forms, outlines
from levels.maps.forms import WHOLE, Form
from levels.maps.grid import FIGURES
from levels.maps.model import ACROSS, DIAGONAL, DOWN, Cells, Frame, MapLevel, Shape
from levels.maps.outlines import Places
from levels.maps.targets import PLAIN_GROUND
from levels.shapes import Box

ONE_WAY = "one_way"
LARGEST_ITEM = 2.0  # tiles; a larger object is a field of pickups
TRANSPOSED = {Side.NORTH: Side.WEST, Side.WEST: Side.NORTH, Side.SOUTH: Side.EAST, Side.EAST: Side.SOUTH}
SPIKES_ON = {
    Side.SOUTH: "floor_spikes",
    Side.NORTH: "ceiling_spikes",
    Side.WEST: "left_wall_spikes",
    Side.EAST: "right_wall_spikes",
}


class Footprint(NamedTuple):
    code: int
    places: Places
    form: Form = WHOLE


def _flipped(legend: Legend, name: str, flips: int) -> int:
    """As in Tiled, the diagonal flip comes first."""
    if flips & DIAGONAL and name in SPIKES_ON.values():
        name = next(SPIKES_ON[TRANSPOSED[side]] for side, it in SPIKES_ON.items() if it == name)
    tile = legend.tiles[legend.codes[name]]
    if flips & DIAGONAL and tile.joins:
        joins = sum(to for side, to in TRANSPOSED.items() if side & tile.joins)
        tile = max(
            (it for it in (tile, *legend.tiles) if it.joins == joins),
            key=lambda it: it.name.partition("_")[0] == name.partition("_")[0],
            default=tile,
        )
    for flip, field in ((ACROSS, "mirror_image"), (DOWN, "upside_down")):
        if flips & flip and (other := getattr(tile, field)):
            tile = legend.tiles[legend.codes[other]]
    return legend.codes[tile.name]


def _exact(shape: Shape, code: int, rulebook: Rulebook, box: Box, level: MapLevel) -> Iterator[Footprint]:
    """Its collision data decides which parts of ground are one-way."""
    legend, groups = rulebook.legend, dict[int, list[tuple[np.ndarray, bool]]]()
    one_way = legend.codes.get(ONE_WAY, code) if legend.tiles[code].name in PLAIN_GROUND else code
    for collider in shape.colliders:
        groups.setdefault(one_way if collider.is_one_way else code, []).append((np.array(collider.points, float), True))
    for own, polygons in (groups or {code: [(shape.outline, shape.is_closed)]}).items():
        cells = forms.cut_up(polygons, box, level)
        for form, places in (forms.surfaces(cells) if legend.tiles[own].role is Role.PLATFORM else cells).items():
            yield Footprint(own, places, form)


def _of_shape(shape: Shape, code: int, rulebook: Rulebook, box: Box, level: MapLevel) -> Iterator[Footprint]:
    tile, body = rulebook.legend.tiles[code], outlines.body_of(shape)
    left, top, right, bottom = outlines.extent(body)
    size = max(right - left, bottom - top)
    if tile.role in FIGURES or (tile.role is Role.PICKUP and size <= LARGEST_ITEM):
        yield Footprint(code, np.array([outlines.feet(body)]))
    elif tile.name in rulebook.shaped_tiles and size > 0:
        yield from _exact(shape, code, rulebook, box, level)
    else:
        yield Footprint(code, outlines.covered(body, box, level))


def footprints(
    it: Cells | Shape, target: str | None, rulebook: Rulebook, box: Box, level: MapLevel
) -> Iterator[Footprint]:
    """In the map's own coordinates. Some places may lie outside the box. What is unmapped is taken for air."""
    if (
        target == "spikes"
        and it.flips & (DOWN | DIAGONAL)
        and not it.colliders
        and SPIKES_ON[Side.SOUTH] in rulebook.legend.codes
    ):
        target = SPIKES_ON[Side.SOUTH]  # as they are nearly always drawn
    code = _flipped(rulebook.legend, target, it.flips) if target else 0
    if isinstance(it, Shape):
        yield from _of_shape(it, code, rulebook, box, level)
        return
    corners = np.column_stack([it.columns, it.rows])
    if it.frame == Frame() and not (it.colliders and target in rulebook.shaped_tiles):
        yield Footprint(code, corners)
        return
    for one in _of_shape(outlines.first_of(it), code, rulebook, outlines.AROUND_A_TILE, level):
        level.spend(len(corners) * (len(one.places) - 1))
        yield one._replace(places=(corners[:, None] + one.places).reshape(-1, 2))
