"""The hero's run and jump, in the order in which each frame applies them."""

from engines.compiling import inner
from engines.records import Table
from engines.sideview.collision import columns_of, move_up, rows_of, traits_at
from engines.sideview.data import (
    FLOOR_SPIKES,
    FLOOR_SPIKES_HEIGHT,
    JUMP,
    LEFT,
    NONE,
    RIGHT,
    SPRING,
    SPRINT,
    Body,
    Hero,
    SideViewState,
    Terrain,
)
from engines.sideview.gait import go_across, go_down
from engines.sideview.lifts import lift_position, lift_underfoot
from engines.sideview.settings import Motion


@inner
def place_hero(hero: Hero, motion: Motion, column: int, row: int) -> None:
    body = hero.body
    body.x, body.y = column + 0.5, row + 1.0
    body.vx = body.vy = hero.charge = 0.0
    body.half_width, body.height = motion.half_width, motion.height
    body.grounded = hero.jump_held = hero.jumping = False
    hero.clinging = hero.crouching = hero.rolling = hero.curled = False
    hero.coyote = hero.buffered = hero.air_frames = hero.wall = hero.locked = 0
    hero.facing = 1
    hero.lift = NONE


@inner
def direction_of(action: int) -> int:
    return (1 if action & RIGHT else 0) - (1 if action & LEFT else 0)


@inner
def approach(value: float, target: float, rate: float) -> float:
    return min(value + rate, target) if value < target else max(value - rate, target)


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
    body.vx = approach(body.vx, target, rate)
    if direction:
        hero.facing = direction


@inner
def launch(hero: Hero, speed: float, can_be_cut: bool) -> None:
    hero.body.vy = -speed
    hero.body.grounded = hero.clinging = False
    hero.jumping = can_be_cut
    hero.coyote = hero.buffered = hero.air_frames = 0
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
def _rise_or_fall(state: SideViewState, world: Terrain, fall_cap: float) -> int:
    hero, body, motion = state.hero, state.hero.body, world.motion
    body.vy = min(body.vy + (motion.gravity if body.vy < 0 else motion.fall_gravity), fall_cap)
    lift = lift_underfoot(hero, world, state.clock) if len(world.lifts) else NONE
    distance = body.vy if lift == NONE else lift_position(world.lifts[lift], state.clock)[1] - body.y
    bumped, underfoot = NONE, 0
    body.grounded = body.grounded and lift == NONE  # or a game whose ground holds on could pull it off the lift
    if distance >= 0:
        underfoot = go_down(state, body, world.cells, distance)
    else:
        bumped = move_up(body, state, world.cells, -distance)
    hero.lift = lift if bumped == NONE and not underfoot else NONE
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
def travel(state: SideViewState, world: Terrain, fall_cap: float) -> int:
    """Move at the speeds now set. Returns the column of a tile hit from below, or NONE."""
    hero, body = state.hero, state.hero.body
    carried = 0.0
    if hero.lift != NONE:
        lift = world.lifts[hero.lift]
        carried = lift_position(lift, state.clock)[0] - lift_position(lift, state.clock - 1)[0]
    if go_across(state, body, world.cells, body.vx + carried):
        body.vx = 0.0
    return _rise_or_fall(state, world, fall_cap)


@inner
def run_and_jump(state: SideViewState, world: Terrain, action: int) -> int:
    """The plainest `move`."""
    hero, motion = state.hero, world.motion
    steer(hero, motion, action)
    if wants_to_jump(hero, motion, action) and hero.coyote > 0:
        launch(hero, motion.jump_speed, True)
    finish_jump(hero, motion)
    return travel(state, world, motion.fall_cap)


@inner
def traits_touched(body: Body, state: SideViewState, cells: Table) -> int:
    touched = 0
    for row in rows_of(body):
        for column in columns_of(body):
            traits = traits_at(state, cells, column, row)
            if traits & FLOOR_SPIKES and body.y <= row + 1 - FLOOR_SPIKES_HEIGHT:
                traits &= ~FLOOR_SPIKES
            touched |= traits
    return touched


@inner
def has_fallen_out(body: Body, cells: Table) -> bool:
    return bool(body.y - body.height > cells.shape[0])
