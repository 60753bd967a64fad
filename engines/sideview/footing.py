"""Where the hero stands, in the terms that routes and the solver use."""

from math import floor

from engines.compiling import inner
from engines.records import Table
from engines.rng import scramble
from engines.route import NOWHERE, place_of
from engines.sideview.collision import SKIN, traits_at
from engines.sideview.data import DEADLY, FLOOR, NONE, ON_LADDER, SAWN, SOLID, SPRING, SideViewState, Terrain
from engines.sideview.lifts import first_lift_near, lift_position
from engines.sideview.terrain import MOST_FLOOR_RUN

SPEED_CLASSES = 7
LONG_FLIGHT, FLIGHT_FRAMES_APART = 72, 12
LIFT_NOTICE = 10.0  # tiles within which waiting for a lift makes a new state
WAIT_CLASSES = 12
RESHAPE_NOTICE = 6
RESHAPE_CLASSES = 8


@inner
def find_foothold(state: SideViewState, world: Terrain) -> int:
    hero, body, cells = state.hero, state.hero.body, world.cells
    if hero.air_frames > 0:
        return int(hero.midair_place) + NOWHERE
    column, row = floor(body.x), floor(body.y + 0.5) - 1
    if hero.clinging:
        row = floor(body.y - (SKIN if hero.clinging == ON_LADDER else body.height / 2))
    elif hero.lift != NONE:
        left = lift_position(world.lifts[hero.lift], state.clock)[0]
        column = floor(min(max(body.x, left + SKIN), left + world.lifts[hero.lift].width - SKIN))
    else:
        row = floor(body.y + SKIN) - 1  # over a slope, the place is the cell above it
        if not traits_at(state, cells, column, row + 1) & FLOOR:
            column += 1 if body.x - column > 0.5 else -1
        if not (body.grounded or traits_at(state, cells, column, row + 1) & SPRING):
            return NOWHERE
    is_inside = 0 <= column < cells.shape[1] and -1 <= row < cells.shape[0]
    return int(place_of(column, row, cells.shape[1])) if is_inside else NOWHERE


@inner
def movement_key(state: SideViewState, world: Terrain) -> int:
    """Tells states apart by cell, speed, a lift's phase, and a tile just changed. In flight, only in a long fall."""
    hero, body = state.hero, state.hero.body
    is_flying = 0 < hero.air_frames < LONG_FLIGHT or hero.air_frames % FLIGHT_FRAMES_APART != 0
    if is_flying and not hero.is_branching:
        return NOWHERE
    place = place_of(floor(body.x), max(floor(body.y - SKIN), -1), world.cells.shape[1])
    speed = floor((body.vx / world.motion.run_speed + 1) / 2 * (SPEED_CLASSES - 1) + 0.5)
    speed, wait = min(max(speed, 0), SPEED_CLASSES - 1), 0
    lift = first_lift_near(world, body.x - LIFT_NOTICE)
    if lift < len(world.lifts) and world.lifts[lift].leftmost < body.x + LIFT_NOTICE:
        period = 2 * int(world.lifts[lift].frames_each_way)
        wait = state.clock % period * WAIT_CLASSES // period
    reshaped = 0
    if state.reshaped_column != NONE and abs(state.reshaped_column - body.x) < RESHAPE_NOTICE:
        where = place_of(int(state.reshaped_column), int(state.reshaped_row), world.cells.shape[1])
        reshaped = 1 + scramble(where) % (RESHAPE_CLASSES - 1)
    key = ((place * SPEED_CLASSES + speed) * WAIT_CLASSES + int(wait)) * RESHAPE_CLASSES + reshaped
    return int(key * 2 + int(body.grounded))


@inner
def floor_beside(cells: Table, column: int, row: int, side: int) -> int:
    """Cells of unbroken floor on one side of a place, up to MOST_FLOOR_RUN."""
    if not 0 <= column < cells.shape[1] or row >= cells.shape[0]:
        return 0
    if row >= 0:
        return int(cells[row, column].floor_right if side > 0 else cells[row, column].floor_left)
    run = 0
    while run < MOST_FLOOR_RUN and 0 <= column + side * (run + 1) < cells.shape[1]:
        if not cells[0, column + side * (run + 1)].traits & FLOOR:
            break
        run += 1
    return run


@inner
def track_at(cells: Table, column: int, row: int) -> int:
    is_inside = 0 <= column < cells.shape[1] and 0 <= row < cells.shape[0]
    return int(cells[row, column].track) if is_inside else NONE


@inner
def brink(state: SideViewState, world: Terrain, column: int, row: int, side: int) -> tuple[float, bool]:
    """The farthest safe x along a place's floor, and whether a wall or more floor comes after it."""
    run = floor_beside(world.cells, column, row, side)
    beyond = traits_at(state, world.cells, column + side * (run + 1), row)
    overhang = -world.motion.half_width if beyond & (SOLID | DEADLY | SAWN) else world.motion.half_width
    return column + 0.5 + side * (run + 0.5 + overhang), beyond & SOLID != 0 or run == MOST_FLOOR_RUN
