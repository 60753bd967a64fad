"""Ground that is sloped, or finer than a tile. A body rests on the highest ground anywhere under it."""

from math import ceil, floor
from typing import NamedTuple

import numpy as np

from engines.compiling import inner, outlined
from engines.records import Record, Table, dtype_of
from engines.route import Mask
from engines.sideview.collision import SKIN, columns_of, move_across, move_down, move_up, rows_of, traits_at
from engines.sideview.data import FLOOR, HIDDEN, NONE, SLOPE, SOLID, SPRING, Body, SideViewState, Terrain
from engines.sideview.hazards import is_in_the_clear
from engines.sideview.survey import walks_from
from engines.sideview.terrain import shifted, with_sky

STEP = 0.5  # tiles up that do not stop a body on the ground
SNAP = 0.75  # tiles down to which it keeps to the ground
STEEPEST = 2.0
NEARLY_A_TILE = 0.99
STRIDE = STEP / STEEPEST

NO_GROUND = 1e9  # the y of a surface that is not under the body


class Shape(Record):
    """In tiles from the lower left corner of its cell. Its top is a parabola through three heights."""

    left_height: float
    middle_height: float
    right_height: float
    left: float
    right: float
    underside: float


class _Row(NamedTuple):
    left_height: float = 1
    middle_height: float = 1
    right_height: float = 1
    left: float = 0
    right: float = 1
    underside: float = 0


_ROWS = {
    "whole": _Row(),
    "steep_up": _Row(0, 0.5, 1),
    "steep_down": _Row(1, 0.5, 0),
    "low_up": _Row(0, 0.25, 0.5),
    "high_up": _Row(0.5, 0.75, 1),
    "high_down": _Row(1, 0.75, 0.5),
    "low_down": _Row(0.5, 0.25, 0),
    "dip": _Row(1, 0.5, 1),
    "hump": _Row(0.5, 1, 0.5),
    "lower_half": _Row(0.5, 0.5, 0.5),
    "lower_quarter": _Row(0.25, 0.25, 0.25),
    "upper_half": _Row(underside=0.5),
    "upper_quarter": _Row(underside=0.75),
    "left_half": _Row(right=0.5),
    "right_half": _Row(left=0.5),
    "post": _Row(left=0.375, right=0.625),
}
SHAPE_NUMBERS = {name: number for number, name in enumerate(_ROWS)}
SHAPES = np.array([tuple(row) for row in _ROWS.values()], dtype_of(Shape))


@inner
def _height_at(shape: Shape, share: float) -> float:
    left, middle, right = shape.left_height, shape.middle_height, shape.right_height
    return left + (right - left) * share + (4 * middle - 2 * (left + right)) * share * (1 - share)


@inner
def _is_beside(body: Body, shape: Shape, column: int) -> bool:
    return (
        body.x + body.half_width - SKIN < column + shape.left or body.x - body.half_width + SKIN > column + shape.right
    )


@inner
def _surface(body: Body, cells: Table, column: int, row: int, traits: int) -> float:
    """The y of the highest ground of a floor tile that is under the body."""
    if not traits & SLOPE:
        return float(row)
    shape = SHAPES[cells[row, column].shape_number]
    if _is_beside(body, shape, column) or body.y - body.height + SKIN > row + 1 - shape.underside:
        return NO_GROUND
    first, last = max(body.x - body.half_width - column, 0.0), min(body.x + body.half_width - column, 1.0)
    middle = min(max(0.5, first), last)
    return row + 1 - max(_height_at(shape, first), _height_at(shape, middle), _height_at(shape, last))


@inner
def _overlap(state: SideViewState, body: Body, cells: Table) -> tuple[float, int]:
    """How far the body must rise to be clear of the ground, and the traits of the tile that asks most."""
    most, culprit = 0.0, 0
    for column in columns_of(body):
        for row in rows_of(body):
            traits = traits_at(state, cells, column, row)
            if traits & SOLID:
                depth = body.y - _surface(body, cells, column, row, traits)
                if depth > most:
                    most, culprit = depth, traits
    return most, culprit


@inner
def _is_enclosed(state: SideViewState, body: Body, cells: Table) -> bool:
    """By a block that has appeared around it, which it can walk out of."""
    for column in columns_of(body):
        for row in rows_of(body):
            is_in_level = 0 <= column < cells.shape[1]
            if is_in_level and traits_at(state, cells, column, row) & SOLID and cells[row, column].mark != NONE:
                return True
    return False


@inner
def _stride(state: SideViewState, body: Body, cells: Table, distance: float) -> bool:
    """True if something too high stopped it. In the air, only a slope that it meets gradually lifts a body."""
    x, y = body.x, body.y
    body.x += distance
    depth, traits = _overlap(state, body, cells)
    if depth <= SKIN:
        return False
    is_inside = body.half_width - SKIN <= body.x <= cells.shape[1] - body.half_width + SKIN
    allowed = STEP * body.grounded + (STEEPEST * abs(distance) if body.grounded or traits & SLOPE else 0.0)
    if is_inside and depth <= min(allowed, NEARLY_A_TILE) + SKIN:
        body.y -= depth
        if _overlap(state, body, cells)[0] <= SKIN:
            return False
    side = 1 if distance > 0 else -1
    edge = floor(body.x + side * (body.half_width - SKIN)) + 0.5 - side * (0.5 + body.half_width)
    body.x, body.y = x, y
    if _is_enclosed(state, body, cells):
        return move_across(body, state, cells, distance)
    body.x = edge if (edge - x) * side > 0 else x
    if _overlap(state, body, cells)[0] > SKIN:
        body.x = x
    return True


@outlined
def cross_shapes(state: SideViewState, body: Body, cells: Table, distance: float) -> bool:
    if is_in_the_clear(body, cells):
        body.x += distance
        return False
    strides = ceil(abs(distance) / STRIDE)
    for _ in range(strides):  # noqa: SIM110 (numba has no generator expressions)
        if _stride(state, body, cells, distance / strides):
            return True
    return False


@outlined
def sink(state: SideViewState, body: Body, cells: Table, distance: float, reach: float) -> int:
    """Onto the highest ground within `reach`, whose traits are returned, or else down by `distance`."""
    lowest, underfoot = body.y + reach, 0
    for row in range(floor(body.y - SKIN), floor(lowest) + 1):
        for column in columns_of(body):
            traits = traits_at(state, cells, column, row)
            if traits & FLOOR:
                surface = _surface(body, cells, column, row, traits)
                if body.y - 2 * SKIN <= surface <= lowest:
                    lowest, underfoot = surface, traits | (underfoot if surface == lowest else 0)
    body.y = lowest if underfoot else body.y + distance
    return underfoot


@outlined
def rise_under_shapes(state: SideViewState, body: Body, cells: Table, distance: float) -> int:
    """As `move_up`."""
    head = body.y - body.height
    lowest, bumped = head - distance + SKIN, NONE
    for row in range(floor(lowest), floor(head + SKIN) + 1):
        for column in columns_of(body):
            traits = traits_at(state, cells, column, row)
            if traits & (SOLID | HIDDEN):
                shape = SHAPES[cells[row, column].shape_number if traits & SLOPE else 0]
                underside = row + 1 - shape.underside
                is_nearest = underside > lowest or (underside == lowest and bumped != NONE and column == floor(body.x))
                if is_nearest and underside <= head + SKIN and not (traits & SLOPE and _is_beside(body, shape, column)):
                    lowest, bumped = underside, column
    body.y = body.y - distance if bumped == NONE else lowest + body.height
    return bumped


def across_any_ground(state: SideViewState, body: Body, cells: Table, distance: float) -> bool:
    return cross_shapes(state, body, cells, distance) if state.has_shapes else move_across(body, state, cells, distance)


def down_to_any_ground(state: SideViewState, body: Body, cells: Table, distance: float) -> int:
    if not state.has_shapes:
        return move_down(body, state, cells, distance)
    if is_in_the_clear(body, cells):
        body.y += distance
        return 0
    return sink(state, body, cells, distance, max(distance, SNAP) if body.grounded else distance)


def up_under_any_ground(state: SideViewState, body: Body, cells: Table, distance: float) -> int:
    return (
        rise_under_shapes(state, body, cells, distance) if state.has_shapes else move_up(body, state, cells, distance)
    )


def _rises(cells: Table, dx: int, dy: int) -> Table:
    """[place row, column] -> how much higher the ground is just inside the place at this offset."""
    own, other = (
        np.pad(SHAPES[edge][cells["shape_number"]], ((0, 1), (0, 0))) for edge in ("right_height", "left_height")[::dx]
    )
    return np.asarray(shifted(other, dx, dy) - dy - own)


def meets_next(cells: Table) -> Mask:
    """See `measure_floors`."""
    return np.asarray(abs(_rises(cells, 1, 0))[1:, :-1] <= STEP)


def slope_walks(world: Terrain, standing: Mask, level_walks: list[Table]) -> list[Table]:
    """The level walks that no step blocks, and those up and down slopes."""
    cells, walks = world.cells, []
    for moves in level_walks:
        across = moves["target"] - moves["source"]
        too_high = [(across == dx) & (_rises(cells, dx, 0).ravel()[moves["source"]] > STEP) for dx in (1, -1)]
        walks.append(moves[~np.any(too_high, axis=0)])
    floors = np.pad(cells["traits"], ((0, 1), (0, 0)))
    is_clear = ~with_sky(cells["traits"] & SOLID != 0)
    for dx in (1, -1):
        for dy in (1, -1):
            rises = _rises(cells, dx, dy)
            has_headroom = shifted(is_clear, dx, 0) if dy > 0 else shifted(is_clear, 0, -1)
            fits = (rises <= STEP) & (rises >= -SNAP) & has_headroom & (floors & SPRING == 0)
            walks.append(walks_from(standing & shifted(standing, dx, dy) & fits, dx, dy))
    return walks
