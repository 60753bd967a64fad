"""The hero's run and jump, in the order in which each frame applies them."""

from engines.compiling import inner
from engines.records import Table, assign
from engines.sideview.ballistics import eased
from engines.sideview.collision import (
    LONGEST_STEP,
    columns_of,
    is_beside_shape,
    is_level_with_shape,
    rows_of,
    traits_at,
)
from engines.sideview.data import (
    CEILING_SPIKES,
    DOWN,
    FLOOR_SPIKES,
    ICE,
    JUMP,
    LEFT,
    LEFT_BELT,
    LEFT_SPIKES,
    NONE,
    ON_WALL,
    PERCENT,
    POINTED,
    RIGHT,
    RIGHT_BELT,
    SHAPED_SPIKES,
    SPRING,
    SPRINT,
    THIN_SPIKES,
    UP,
    Body,
    Cell,
    Hero,
    SideViewState,
    Terrain,
)
from engines.sideview.gait import go_across, go_down, go_up
from engines.sideview.lifts import lift_position, lift_underfoot
from engines.sideview.settings import Motion


@inner
def place_hero(state: SideViewState, motion: Motion, column: int, row: int) -> None:
    assign(state.hero, state.blank_hero)
    state.has_shapes = motion.has_shapes
    hero, body = state.hero, state.hero.body
    body.x, body.y = column + 0.5, row + 1.0
    body.half_width, body.height = motion.half_width, motion.height
    hero.abilities, hero.facing, hero.lift = motion.abilities, 1, NONE


@inner
def is_supported(hero: Hero) -> bool:
    """By anything that gives back the moves spent in the air, which a wall does not."""
    return hero.air_frames == 0 and hero.clinging != ON_WALL and hero.dashing == 0


@inner
def direction_of(action: int) -> int:
    return (1 if action & RIGHT else 0) - (1 if action & LEFT else 0)


@inner
def vertical_of(action: int) -> int:
    return (1 if action & DOWN else 0) - (1 if action & UP else 0)


@inner
def approach(value: float, target: float, rate: float) -> float:
    return min(value + rate, target) if value < target else max(value - rate, target)


@inner
def traction_of(hero: Hero, motion: Motion) -> float:
    return motion.ice_grip if hero.underfoot & ICE else 1.0


@inner
def steer(hero: Hero, motion: Motion, action: int) -> None:
    body, direction = hero.body, direction_of(action)
    grip = 1.0 if body.grounded else motion.air_control
    target = direction * (motion.run_speed if action & SPRINT else motion.walk_speed)
    if direction * body.vx < 0:
        rate = motion.skid * grip
    elif abs(body.vx) > abs(target):
        rate = motion.friction if body.grounded else motion.air_friction
    else:
        rate = motion.acceleration * grip * (1.0 if action & SPRINT else motion.walk_effort)
    if motion.easing:
        rate *= eased(motion, abs(target - body.vx))
    body.vx = approach(body.vx, target, rate * traction_of(hero, motion))
    if direction:
        hero.facing = direction


@inner
def launch(hero: Hero, speed: float, can_be_cut: bool) -> None:
    hero.body.vy = -speed
    hero.body.grounded = False
    hero.jumping = can_be_cut
    hero.coyote = hero.buffered = hero.air_frames = hero.clinging = hero.dashing = 0
    hero.lift = NONE


@inner
def wants_to_jump(hero: Hero, motion: Motion, action: int) -> bool:
    """Call once a frame, then `launch` if the game allows it, then `finish_jump`."""
    held = action & JUMP != 0
    if held and (not hero.jump_held or (motion.jump_repeats and hero.body.grounded)):
        hero.buffered = motion.buffer_frames + 1
    hero.jump_held = held
    return hero.buffered > 0


@inner
def finish_jump(hero: Hero, motion: Motion) -> None:
    hero.buffered = max(hero.buffered - 1, 0)
    hero.coyote = max(hero.coyote - 1, 0)
    if hero.jumping and not hero.jump_held:
        hero.body.vy = max(hero.body.vy * motion.jump_cut, -motion.cut_speed)
        hero.jumping = False


@inner
def _move_vertically(state: SideViewState, cells: Table, distance: float) -> tuple[int, int]:
    """The column of a tile hit from below, or NONE, and the traits of a floor landed on, or 0."""
    bumped, underfoot = NONE, 0
    while True:
        part = min(max(distance, -LONGEST_STEP), LONGEST_STEP)
        if part >= 0:
            underfoot = go_down(state, state.hero.body, cells, part)
        else:
            bumped = go_up(state, state.hero.body, cells, -part)
        distance -= part
        if distance == 0 or underfoot or bumped != NONE:
            return bumped, underfoot


@inner
def _rise_or_fall(state: SideViewState, world: Terrain) -> int:
    hero, body, motion = state.hero, state.hero.body, world.motion
    lift = lift_underfoot(hero, world, state.clock) if len(world.lifts) else NONE
    distance = body.vy if lift == NONE else lift_position(world.lifts[lift], state.clock)[1] - body.y
    body.grounded = body.grounded and lift == NONE  # or a game whose ground holds on could pull it off the lift
    bumped, underfoot = _move_vertically(state, world.cells, distance)
    hero.lift, hero.underfoot = lift if bumped == NONE and not underfoot else NONE, underfoot
    body.grounded = underfoot != 0 or hero.lift != NONE
    hero.air_frames = 0 if body.grounded else hero.air_frames + 1
    if body.grounded:
        hero.coyote = motion.coyote_frames + 1
    if body.grounded or bumped != NONE:
        body.vy = 0.0
    if body.vy >= 0:
        hero.jumping = False
    if underfoot & SPRING:
        launch(hero, motion.spring_speed, False)
    return bumped


@inner
def _carried(state: SideViewState, world: Terrain) -> float:
    """How far a lift or a conveyor takes the hero across in this frame."""
    hero = state.hero
    if hero.lift != NONE:
        lift = world.lifts[hero.lift]
        distance = lift_position(lift, state.clock)[0] - lift_position(lift, state.clock - 1)[0]
        return distance if abs(distance) < LONGEST_STEP else 0.0  # it has gone back to its start
    if hero.underfoot & (LEFT_BELT | RIGHT_BELT):
        return world.motion.belt_speed * (int(hero.underfoot & RIGHT_BELT != 0) - int(hero.underfoot & LEFT_BELT != 0))
    return 0.0


@inner
def fall(body: Body, motion: Motion, fall_cap: float) -> None:
    gravity = motion.gravity if body.vy < 0 else motion.fall_gravity - motion.fall_drag * body.vy
    body.vy = min(body.vy + gravity, fall_cap)


@inner
def travel(state: SideViewState, world: Terrain) -> int:
    """Move at the speeds now set. Returns the column of a tile hit from below, or NONE."""
    body = state.hero.body
    distance = body.vx + _carried(state, world)
    while True:
        part = min(max(distance, -LONGEST_STEP), LONGEST_STEP)
        distance -= part
        if go_across(state, body, world.cells, part):
            body.vx = distance = 0.0
        if distance == 0:
            return _rise_or_fall(state, world)


@inner
def run_and_jump(state: SideViewState, world: Terrain, action: int) -> int:
    """A `move` for a game that has no abilities."""
    hero, motion = state.hero, world.motion
    steer(hero, motion, action)
    if wants_to_jump(hero, motion, action) and hero.coyote > 0:
        launch(hero, motion.jump_speed, True)
    finish_jump(hero, motion)
    fall(hero.body, motion, motion.fall_cap)
    return travel(state, world)


@inner
def _misses_spikes(body: Body, traits: int, cell: Cell, column: int, row: int) -> bool:
    """Those that fill only part of a cell which the body overlaps."""
    depth = cell.spike_depth / PERCENT
    if traits & SHAPED_SPIKES:
        height = max(cell.left_height, cell.middle_height, cell.right_height)
        return is_beside_shape(body, cell, column) or not is_level_with_shape(body, cell, row, height)
    if traits & FLOOR_SPIKES:
        is_clear, toward = body.y <= row + 1 - depth, body.vy
    elif traits & CEILING_SPIKES:
        is_clear, toward = body.y - body.height >= row + depth, -body.vy
    elif traits & LEFT_SPIKES:
        is_clear, toward = body.x - body.half_width >= column + depth, -body.vx
    else:
        is_clear, toward = body.x + body.half_width <= column + 1 - depth, body.vx
    return is_clear or (traits & POINTED != 0 and toward < 0)


@inner
def traits_touched(body: Body, state: SideViewState, cells: Table) -> int:
    touched = 0
    for row in rows_of(body):
        for column in columns_of(body):
            traits = traits_at(state, cells, column, row)
            if traits & THIN_SPIKES and _misses_spikes(body, traits, cells[row, column], column, row):
                traits &= ~THIN_SPIKES
            touched |= traits
    return touched


@inner
def has_fallen_out(body: Body, cells: Table) -> bool:
    return bool(body.y - body.height > cells.shape[0])
