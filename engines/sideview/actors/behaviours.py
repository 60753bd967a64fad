"""How actors move and fire."""

from math import floor, sqrt

from engines.compiling import inner, outlined
from engines.records import Table
from engines.sideview.actors.hunting import back_out_of_walls, has_floor_below, home_in, hunt
from engines.sideview.actors.kinds import (
    AIMS,
    BITER,
    BITER_HIDDEN_FRAMES,
    BOBS,
    CANNON,
    CANNON_RELOAD_FRAMES,
    CANNONBALL,
    FIREBALL,
    FLIES_STRAIGHT,
    FLITS,
    FOLLOWS_PATH,
    HOMES_IN,
    HUNTS,
    IS_FIRED,
    LURKS,
    PATROLS,
    SHELL,
    SHELLBACK,
    STOMP,
    WALKS,
)
from engines.sideview.collision import move_across, traits_at
from engines.sideview.data import NONE, POOL_SIZE, SOLID, Actor, Home, Terrain
from engines.sideview.engine_state import EngineState, Kind
from engines.sideview.gait import go_across
from engines.sideview.lifts import offset_along
from engines.sideview.movement import has_fallen_out
from engines.sideview.patrol import ACTOR_GRAVITY, drop, patrol
from engines.sideview.pool import add_actor
from engines.state import FRAMES_PER_SECOND

SHELL_REVIVES_AFTER = 5 * FRAMES_PER_SECOND
FIREBALL_LIFE = FRAMES_PER_SECOND

BOB_HEIGHT = 1.2  # tiles above and below a flyer's home
BOB_FRAMES = 150
BOB_TOP_SPEED = 0.08

FLIT_RANGE = 4.0  # tiles to each side of a bat's home
FLIT_HEIGHT, FLIT_FRAMES = 0.3125, 60

CANNON_RANGE = 14.0
CANNON_BLIND_SPOT = 2.0
CANNON_MUZZLE = 0.15  # tiles above its base

BITER_TRAVEL_FRAMES = 24
BITER_OUT_FRAMES = 60
BITER_SHYNESS = 1.9  # it stays in while the hero is this close

SHOT_LIFE = 108  # frames
MUZZLE_HEIGHT = 0.3  # tiles from a shooter's feet to the underside of its shot
SIGHT_ACROSS, SIGHT_DOWN = 11.0, 3.0  # tiles within which an enemy fires


@inner
def kind_of(world: Terrain, actor: Actor) -> Kind:
    kind: Kind = world.tuning.kinds[actor.kind]
    return kind


@inner
def become(world: Terrain, actor: Actor, number: int) -> None:
    actor.kind, actor.timer = number, 0
    kind = kind_of(world, actor)
    actor.body.half_width, actor.body.height, actor.health = kind.half_width, kind.height, kind.health
    actor.harmful = kind.cause != NONE and number != BITER
    actor.armoured = kind.beaten_by & STOMP == 0


def dress(state: EngineState, world: Terrain, actor: Actor, number: int) -> None:
    """Whatever works in cycles joins the world's clock, so its rhythm does not depend on when the hero came."""
    become(world, actor, number)
    if kind_of(world, actor).cycle_frames:
        actor.timer = state.clock % kind_of(world, actor).cycle_frames
    if actor.body.half_width > 0.5 and kind_of(world, actor).behaviour in (WALKS, PATROLS, HOMES_IN):
        back_out_of_walls(state, world.cells, actor.body)


@inner
def _is_at_a_ledge(state: EngineState, cells: Table, actor: Actor, kind: Kind) -> bool:
    """One that hops looks down as far as the floor that it left."""
    body = actor.body
    if not (body.grounded or kind.hop_height > 0):
        return False
    risen = kind.hop_height - body.vy * body.vy / (2 * ACTOR_GRAVITY)
    rows = 0 if body.grounded else floor(body.y + risen + 0.5) - floor(body.y)
    return not has_floor_below(state, cells, floor(body.x + actor.facing * body.half_width), floor(body.y), rows)


@inner
def _walk(state: EngineState, cells: Table, actor: Actor, kind: Kind) -> None:
    body = actor.body
    if kind.turns_at_ledges and _is_at_a_ledge(state, cells, actor, kind):
        actor.facing = -actor.facing
    body.vx = actor.facing * kind.speed
    if go_across(state, body, cells, body.vx):
        actor.facing = -actor.facing
        actor.gone = actor.gone or actor.kind == FIREBALL
    if body.grounded and kind.hop_height > 0:
        body.vy = -sqrt(2 * ACTOR_GRAVITY * kind.hop_height)
    drop(state, cells, body)
    if has_fallen_out(body, cells) or (actor.kind == FIREBALL and actor.timer > FIREBALL_LIFE):
        actor.gone = True


@inner
def _wave(clock: int, frames: int) -> float:
    """Two parabolas stand in for a quarter of a sine."""
    phase = 2.0 * (clock % frames) / frames - 1.0
    return phase * (1.0 - abs(phase))


@inner
def _bob(state: EngineState, cells: Table, actor: Actor, home: Home) -> None:
    """A flyer stops short of the tiles above and below it."""
    body = actor.body
    y = home.row + 1.0 + BOB_HEIGHT * 4.0 * _wave(state.clock, BOB_FRAMES)
    y = min(max(y, body.y - BOB_TOP_SPEED), body.y + BOB_TOP_SPEED)  # it catches up on waking
    edge = y - body.height if y < body.y else y
    body.vy = 0.0 if traits_at(state, cells, int(home.column), floor(edge)) & SOLID else y - body.y
    body.y += body.vy


@inner
def _flit(state: EngineState, cells: Table, actor: Actor, kind: Kind, home: Home) -> None:
    """A bat keeps within its row."""
    body = actor.body
    body.y = home.row + 1.0 - FLIT_HEIGHT * (0.5 + 2.0 * _wave(state.clock, FLIT_FRAMES))
    body.vx = actor.facing * kind.speed
    if move_across(body, state, cells, body.vx) or (body.x - home.column - 0.5) * actor.facing > FLIT_RANGE:
        actor.facing = -actor.facing


@inner
def _follow_path(actor: Actor, kind: Kind, home: Home) -> None:
    body = actor.body
    across, down = offset_along(kind.path, int(actor.timer))
    x, y = home.column + 0.5 + across, home.row + 1.0 + down
    body.x, body.y, body.vx, body.vy = x, y, x - body.x, y - body.y
    actor.facing = 1 if body.vx > 0 else -1 if body.vx < 0 else actor.facing


@inner
def _aim_cannon(state: EngineState, world: Terrain, actor: Actor, home: Home) -> None:
    """A cannon and its ball are one actor, so firing needs no room in the pool."""
    body = actor.body
    body.x, body.y, body.vx = home.column + 0.5, home.row + 1.0 - CANNON_MUZZLE, 0.0
    across = state.hero.body.x - body.x
    actor.facing = 1 if across > 0 else -1
    clear = not traits_at(state, world.cells, int(home.column + actor.facing), int(home.row)) & SOLID
    if clear and actor.timer >= CANNON_RELOAD_FRAMES and CANNON_BLIND_SPOT < abs(across) < CANNON_RANGE:
        become(world, actor, CANNONBALL)


@inner
def _fly_from_cannon(state: EngineState, world: Terrain, actor: Actor, kind: Kind, home: Home) -> None:
    body = actor.body
    body.vx = actor.facing * kind.speed
    if move_across(body, state, world.cells, body.vx) or abs(body.x - home.column - 0.5) > CANNON_RANGE:
        become(world, actor, CANNON)


@inner
def _lurk(state: EngineState, actor: Actor, home: Home) -> None:
    """A biter rises from its pipe, waits, and sinks."""
    body = actor.body
    if actor.timer >= BITER_HIDDEN_FRAMES + 2 * BITER_TRAVEL_FRAMES + BITER_OUT_FRAMES:
        actor.timer = 0
    if actor.timer == BITER_HIDDEN_FRAMES and abs(state.hero.body.x - body.x) < BITER_SHYNESS:
        actor.timer -= 1
    since_rising = actor.timer - BITER_HIDDEN_FRAMES
    until_hidden = 2 * BITER_TRAVEL_FRAMES + BITER_OUT_FRAMES - since_rising
    out = min(max(min(since_rising, until_hidden) / BITER_TRAVEL_FRAMES, 0.0), 1.0)
    y = home.row + 1.0 - out
    body.vy, body.y = y - body.y, y
    actor.harmful = out > 0


@inner
def _fire(state: EngineState, world: Terrain, actor: Actor, kind: Kind) -> None:
    hero, body = state.hero.body, actor.body
    is_due = actor.timer % kind.cycle_frames == 0 and 0 <= body.x < world.cells.shape[1]
    if is_due and abs(hero.x - body.x) < SIGHT_ACROSS and abs(hero.y - body.y) < SIGHT_DOWN:
        if state.actor_count == POOL_SIZE:
            state.crowded = True
        else:
            shot = add_actor(state, world, int(kind.shot), body.x, body.y - MUZZLE_HEIGHT)
            shot.body.vx = shot.facing * world.tuning.enemy_shot_speed
            actor.facing = actor.facing if kind.behaviour == HUNTS else shot.facing


@outlined
def _move_otherwise(state: EngineState, world: Terrain, actor: Actor, kind: Kind) -> None:
    cells, behaviour = world.cells, kind.behaviour
    if behaviour == PATROLS:
        patrol(state, cells, actor, kind.speed)
    elif behaviour == FLIES_STRAIGHT:
        actor.gone = move_across(actor.body, state, cells, actor.body.vx) or actor.timer > SHOT_LIFE
    elif behaviour == HUNTS:
        hunt(state, cells, actor, kind)
    elif behaviour == HOMES_IN:
        home_in(state, cells, actor, kind)
    elif behaviour == BOBS:
        _bob(state, cells, actor, world.homes[actor.home])
    elif behaviour == FLITS:
        _flit(state, cells, actor, kind, world.homes[actor.home])
    elif behaviour == FOLLOWS_PATH:
        _follow_path(actor, kind, world.homes[actor.home])
    elif behaviour == AIMS:
        _aim_cannon(state, world, actor, world.homes[actor.home])
    elif behaviour == IS_FIRED:
        _fly_from_cannon(state, world, actor, kind, world.homes[actor.home])
    elif behaviour == LURKS:
        _lurk(state, actor, world.homes[actor.home])


@inner
def move_actor(state: EngineState, world: Terrain, actor: Actor) -> None:
    actor.timer += 1
    actor.dazed = max(actor.dazed - 1, 0)
    if actor.kind == SHELL and actor.timer >= SHELL_REVIVES_AFTER:
        become(world, actor, SHELLBACK)
    kind = kind_of(world, actor)
    if kind.behaviour == WALKS:
        _walk(state, world.cells, actor, kind)
    else:
        _move_otherwise(state, world, actor, kind)
    if kind.shot != NONE:
        _fire(state, world, actor, kind)
