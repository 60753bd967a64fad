"""How enemies, items and fireballs move."""

from math import floor, sqrt

from engines.compiling import inner
from engines.mario.species import (
    BITER,
    CANNONBALL,
    FIREBALL,
    FLYER,
    LOADED_CANNON,
    SHELL,
    SHELLBACK,
    SPECIES,
    WARY_SHELLBACK,
)
from engines.mario.state import MarioState
from engines.records import Table
from engines.sideview.collision import drop, move_across, traits_at
from engines.sideview.data import FLOOR, NONE, SOLID, Actor, Home, Terrain
from engines.sideview.movement import has_fallen_out
from engines.state import FRAMES_PER_SECOND

GRAVITY = 45 / FRAMES_PER_SECOND**2
FALL_CAP = 20 / FRAMES_PER_SECOND
SHELL_REVIVES_AFTER = 5 * FRAMES_PER_SECOND
FIREBALL_LIFE = FRAMES_PER_SECOND

BOB_HEIGHT = 1.2  # tiles above and below a flyer's home
BOB_FRAMES = 150
BOB_TOP_SPEED = 0.08

RELOAD_FRAMES = 75
CANNON_RANGE = 14.0
CANNON_BLIND_SPOT = 2.0
MUZZLE_HEIGHT = 0.15

BITER_TRAVEL_FRAMES = 24
BITER_OUT_FRAMES = 60
BITER_HIDDEN_FRAMES = 80
BITER_SHYNESS = 1.9  # it stays in while the hero is this close


@inner
def become(state: MarioState, actor: Actor, kind: int) -> None:
    species = SPECIES[kind]
    actor.kind, actor.timer = kind, 0
    actor.body.half_width, actor.body.height = species.half_width, species.height
    actor.harmful = species.cause != NONE and kind != BITER
    actor.armoured = species.armoured


def wake(state: MarioState, actor: Actor, kind: int) -> None:
    """Whatever works in cycles joins the world's clock, so its rhythm does not depend on when the hero came."""
    become(state, actor, kind)
    if kind == BITER:
        actor.timer = state.clock % BITER_HIDDEN_FRAMES
    elif kind == LOADED_CANNON:
        actor.timer = state.clock % RELOAD_FRAMES


@inner
def _walk(state: MarioState, cells: Table, actor: Actor) -> None:
    body, species = actor.body, SPECIES[actor.kind]
    if actor.kind == WARY_SHELLBACK and body.grounded:
        ahead = floor(body.x + actor.facing * body.half_width)
        if not traits_at(state, cells, ahead, floor(body.y)) & FLOOR:
            actor.facing = -actor.facing
    body.vx = actor.facing * species.speed
    if move_across(body, state, cells, body.vx):
        actor.facing = -actor.facing
        actor.gone = actor.gone or actor.kind == FIREBALL
    if body.grounded and species.hop_height > 0:
        body.vy = -sqrt(2 * GRAVITY * species.hop_height)
    drop(body, state, cells, GRAVITY, FALL_CAP)
    if has_fallen_out(body, cells) or (actor.kind == FIREBALL and actor.timer > FIREBALL_LIFE):
        actor.gone = True


@inner
def _bob(state: MarioState, cells: Table, actor: Actor, home: Home) -> None:
    """Two parabolas stand in for a sine. A flyer stops short of the tiles above and below it."""
    body = actor.body
    phase = 2.0 * (state.clock % BOB_FRAMES) / BOB_FRAMES - 1.0
    y = home.row + 1.0 + BOB_HEIGHT * 4.0 * phase * (1.0 - abs(phase))
    y = min(max(y, body.y - BOB_TOP_SPEED), body.y + BOB_TOP_SPEED)  # it catches up on waking
    edge = y - body.height if y < body.y else y
    body.vy = 0.0 if traits_at(state, cells, int(home.column), floor(edge)) & SOLID else y - body.y
    body.y += body.vy


@inner
def _aim_cannon(state: MarioState, cells: Table, actor: Actor, home: Home) -> None:
    """A cannon and its ball are one actor, so firing needs no room in the pool."""
    body = actor.body
    body.x, body.y, body.vx = home.column + 0.5, home.row + 1.0 - MUZZLE_HEIGHT, 0.0
    across = state.hero.body.x - body.x
    actor.facing = 1 if across > 0 else -1
    clear = not traits_at(state, cells, int(home.column + actor.facing), int(home.row)) & SOLID
    if clear and actor.timer >= RELOAD_FRAMES and CANNON_BLIND_SPOT < abs(across) < CANNON_RANGE:
        become(state, actor, CANNONBALL)


@inner
def _fly_straight(state: MarioState, cells: Table, actor: Actor, home: Home) -> None:
    body = actor.body
    body.vx = actor.facing * SPECIES[CANNONBALL].speed
    if move_across(body, state, cells, body.vx) or abs(body.x - home.column - 0.5) > CANNON_RANGE:
        become(state, actor, LOADED_CANNON)


@inner
def _lurk(state: MarioState, actor: Actor, home: Home) -> None:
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
def move_actor(state: MarioState, world: Terrain, actor: Actor) -> None:
    actor.timer += 1
    actor.dazed = max(actor.dazed - 1, 0)
    if actor.kind == SHELL and actor.timer >= SHELL_REVIVES_AFTER:
        become(state, actor, SHELLBACK)
    if actor.kind == FLYER:
        _bob(state, world.cells, actor, world.homes[actor.home])
    elif actor.kind == LOADED_CANNON:
        _aim_cannon(state, world.cells, actor, world.homes[actor.home])
    elif actor.kind == CANNONBALL:
        _fly_straight(state, world.cells, actor, world.homes[actor.home])
    elif actor.kind == BITER:
        _lurk(state, actor, world.homes[actor.home])
    else:
        _walk(state, world.cells, actor)
