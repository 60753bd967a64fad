"""Bodies against the tiles. The sides of a level are walls; above and below it is air."""

from math import floor

from engines.compiling import inner
from engines.records import Table
from engines.sideview.data import (
    FLOOR,
    GOAL,
    HIDDEN,
    NONE,
    SHAPE_STEP,
    SLOPE,
    SOLID,
    Body,
    Cell,
    SideViewState,
    Terrain,
)

SKIN = 1e-6  # a body that touches a tile does not overlap it
LONGEST_STEP = 0.99  # tiles; collisions look one tile ahead, so a longer move is made in parts


@inner
def is_marked(state: SideViewState, mark: int) -> bool:
    return (int(state.marks[mark >> 3]) >> (mark & 7)) & 1 == 1


@inner
def flip_mark(state: SideViewState, mark: int) -> None:
    state.marks[mark >> 3] ^= 1 << (mark & 7)


@inner
def set_mark(state: SideViewState, mark: int, is_set: bool) -> None:
    if is_marked(state, mark) != is_set:
        flip_mark(state, mark)


@inner
def traits_at(state: SideViewState, cells: Table, column: int, row: int) -> int:
    if column < 0 or column >= cells.shape[1]:
        return SOLID
    if row < 0:
        return int(cells[0, column].traits) & GOAL  # a goal that reaches the top cannot be jumped over
    if row >= cells.shape[0]:
        return 0
    cell = cells[row, column]
    if cell.mark != NONE and is_marked(state, int(cell.mark)):
        return int(cell.marked_traits)
    return int(cell.traits)


def is_hidden_block(state: SideViewState, world: Terrain, column: int, row: int) -> bool:
    return traits_at(state, world.cells, column, row) & HIDDEN != 0


@inner
def columns_of(body: Body) -> range:
    return range(floor(body.x - body.half_width + SKIN), floor(body.x + body.half_width - SKIN) + 1)


@inner
def rows_of(body: Body) -> range:
    return range(floor(body.y - body.height + SKIN), floor(body.y - SKIN) + 1)


@inner
def is_walled(state: SideViewState, cells: Table, body: Body, column: int) -> bool:
    for row in rows_of(body):  # noqa: SIM110 (numba has no generator expressions)
        if traits_at(state, cells, column, row) & (SOLID | SLOPE) == SOLID:
            return True
    return False


@inner
def overlap(one: Body, other: Body) -> bool:
    beside = abs(one.x - other.x) >= one.half_width + other.half_width
    return not beside and one.y > other.y - other.height and other.y > one.y - one.height


@inner
def is_beside_shape(body: Body, cell: Cell, column: int) -> bool:
    left, right = column + cell.left_edge * SHAPE_STEP, column + cell.right_edge * SHAPE_STEP
    return body.x + body.half_width - SKIN < left or body.x - body.half_width + SKIN > right


@inner
def is_level_with_shape(body: Body, cell: Cell, row: int, height: int) -> bool:
    """With the part of it that is below this height."""
    return (
        body.y - SKIN > row + 1 - height * SHAPE_STEP
        and body.y - body.height + SKIN < row + 1 - cell.underside * SHAPE_STEP
    )


@inner
def move_across(body: Body, state: SideViewState, cells: Table, distance: float) -> bool:
    """True if a wall stopped the body."""
    side = 1 if distance > 0 else -1
    reach = side * (body.half_width - SKIN)
    before = floor(body.x + reach)
    body.x += distance
    column = floor(body.x + reach)
    if column != before:
        for row in rows_of(body):
            if traits_at(state, cells, column, row) & SOLID:
                body.x = column + 0.5 - side * (0.5 + body.half_width)
                return True
    return False


@inner
def move_down(body: Body, state: SideViewState, cells: Table, distance: float) -> int:
    """The traits of the floor that stopped the body, or 0."""
    row = floor(body.y + distance)
    underfoot = 0
    if body.y <= row + SKIN:
        for column in columns_of(body):
            traits = traits_at(state, cells, column, row)
            if traits & FLOOR:
                underfoot |= traits
    body.y = row if underfoot else body.y + distance
    return underfoot


@inner
def move_up(body: Body, state: SideViewState, cells: Table, distance: float) -> int:
    """The column of the tile that stopped the head, the one nearest the middle, or NONE."""
    head = body.y - body.height
    row = floor(head - distance + SKIN)
    bumped = NONE
    if head >= row + 1 - SKIN:
        for column in columns_of(body):
            blocks = traits_at(state, cells, column, row) & (SOLID | HIDDEN)
            if blocks and (bumped == NONE or column == floor(body.x)):
                bumped = column
    body.y = body.y - distance if bumped == NONE else row + 1 + body.height
    return bumped
