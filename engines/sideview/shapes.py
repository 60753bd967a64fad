"""Ground that is sloped, or finer than a tile. A body rests on the highest ground anywhere under it."""

from math import ceil, floor

import numpy as np

from engines.compiling import inner, outlined
from engines.records import Table
from engines.route import Mask
from engines.sideview.collision import (
    SKIN,
    columns_of,
    is_beside_shape,
    move_across,
    move_down,
    move_up,
    rows_of,
    traits_at,
)
from engines.sideview.data import (
    FLOOR,
    HIDDEN,
    NONE,
    SHAPE_STEP,
    SLOPE,
    SOLID,
    SPRING,
    Body,
    Cell,
    SideViewState,
    Terrain,
)
from engines.sideview.hazards import is_in_the_clear
from engines.sideview.survey import walks_from
from engines.sideview.terrain import shifted, with_sky

STEP = 0.5  # tiles up that do not stop a body on the ground
SNAP = 0.75  # tiles down to which it keeps to the ground
STEEPEST = 2.0
NEARLY_A_TILE = 0.99
STRIDE = STEP / STEEPEST

NO_GROUND = 1e9  # the y of a surface that is not under the body


@inner
def _height_at(cell: Cell, share: float) -> float:
    """`share` is of the way from the shape's left edge to its right."""
    left, middle, right = cell.left_height * SHAPE_STEP, cell.middle_height * SHAPE_STEP, cell.right_height * SHAPE_STEP
    return min(left + (right - left) * share + (4 * middle - 2 * (left + right)) * share * (1 - share), 1.0)


@inner
def _surface(body: Body, cells: Table, column: int, row: int, traits: int) -> float:
    """The y of the highest ground of a floor tile that is under the body."""
    if not traits & SLOPE:
        return float(row)
    cell = cells[row, column]
    if is_beside_shape(body, cell, column) or body.y - body.height + SKIN > row + 1 - cell.underside * SHAPE_STEP:
        return NO_GROUND
    left = cell.left_edge * SHAPE_STEP
    width = cell.right_edge * SHAPE_STEP - left
    first = max((body.x - body.half_width - column - left) / width, 0.0)
    last = min((body.x + body.half_width - column - left) / width, 1.0)
    middle = min(max(0.5, first), last)
    return row + 1 - max(_height_at(cell, first), _height_at(cell, middle), _height_at(cell, last))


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


@inner
def _is_one_way_slope(cells: Table, column: int, row: int, traits: int) -> bool:
    return traits & (SOLID | SLOPE) == SLOPE and cells[row, column].left_height != cells[row, column].right_height


@outlined
def sink(state: SideViewState, body: Body, cells: Table, distance: float, reach: float) -> int:
    """Onto the highest ground within `reach`, whose traits are returned, or else down by `distance`."""
    lowest, underfoot = body.y + reach, 0
    step_up = STEP if body.grounded else 0.0  # onto a one-way slope; a solid one has lifted it already
    for row in range(floor(body.y - step_up - SKIN), floor(lowest) + 1):
        for column in columns_of(body):
            traits = traits_at(state, cells, column, row)
            if traits & FLOOR:
                surface = _surface(body, cells, column, row, traits)
                highest = body.y - 2 * SKIN - (step_up if _is_one_way_slope(cells, column, row, traits) else 0.0)
                if highest <= surface <= lowest:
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
                underside = row + 1 - (cells[row, column].underside * SHAPE_STEP if traits & SLOPE else 0.0)
                is_nearest = underside > lowest or (underside == lowest and bumped != NONE and column == floor(body.x))
                is_beside = traits & SLOPE != 0 and is_beside_shape(body, cells[row, column], column)
                if is_nearest and underside <= head + SKIN and not is_beside:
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
    own, other = (np.pad(cells[edge] * SHAPE_STEP, ((0, 1), (0, 0))) for edge in ("right_height", "left_height")[::dx])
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
