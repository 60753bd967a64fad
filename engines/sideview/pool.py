"""The few actors near the hero. All other enemies wait at their homes, which keeps a snapshot small."""

from math import floor

from engines.camera import Camera, shows
from engines.compiling import hook, inner
from engines.records import Table, assign
from engines.sideview.collision import flip_mark, is_marked
from engines.sideview.data import NONE, POOL_SIZE, Actor, Body, Home, SideViewState, Terrain

WAKE_RANGE = 12  # tiles, across and up or down
SLEEP_RANGE = 16
MOST_AWAKE = POOL_SIZE - 4  # the rest of the pool is for items and shots
OUT_OF_SIGHT = float(1 << 20)  # times an actor's y; a power of two, so that dividing by it is exact
ALARMING_RANGE = 4.0  # tiles
HIGHEST_OVERLOOKED = 1 / 64  # a y, which that takes below any level


@hook
def dress(state: SideViewState, world: Terrain, actor: Actor, kind: int) -> None:
    """Give an actor the size and nature of one of the game's kinds."""
    raise NotImplementedError


@inner
def add_actor(state: SideViewState, world: Terrain, kind: int, x: float, y: float) -> Actor:
    """The pool must have room. The new actor faces the hero."""
    actor = state.actors[state.actor_count]
    state.actor_count += 1
    actor.body.x, actor.body.y = x, y
    actor.body.vx = actor.body.vy = 0.0
    actor.body.grounded = actor.gone = False
    actor.facing = 1 if state.hero.body.x > x else -1
    actor.home, actor.dazed, actor.timer = NONE, 0, 0
    dress(state, world, actor, kind)
    return actor


@inner
def _range_to(body: Body, x: float, y: float) -> float:
    return max(abs(body.x - x), abs(body.y - y))


@inner
def _range_to_home(body: Body, home: Home) -> float:
    return _range_to(body, home.column + 0.5, home.row + 1.0)


@inner
def _send_home(state: SideViewState, homes: Table, actor: Actor) -> None:
    actor.gone = True
    if actor.home != NONE:
        flip_mark(state, int(homes[actor.home].mark))


@inner
def sweep(state: SideViewState) -> None:
    """Close the gaps left by actors that are gone."""
    for index in range(state.actor_count - 1, -1, -1):
        if state.actors[index].gone:
            state.actor_count -= 1
            assign(state.actors[index], state.actors[state.actor_count])


@inner
def _make_room(state: SideViewState, homes: Table, distance: float) -> bool:
    """Send the farthest enemy home if it is farther than `distance`, so that the nearest always act."""
    state.crowded = True
    farthest = NONE
    for index in range(state.actor_count):
        actor = state.actors[index]
        away = _range_to(state.hero.body, actor.body.x, actor.body.y)
        if actor.home != NONE and away > distance:
            farthest, distance = index, away
    if farthest != NONE:
        _send_home(state, homes, state.actors[farthest])
        sweep(state)
    return farthest != NONE


@inner
def _retire_far_actors(state: SideViewState, homes: Table) -> None:
    """An enemy goes home only when that is out of sight too, so it never reappears beside the hero."""
    hero = state.hero.body
    for index in range(state.actor_count):
        actor = state.actors[index]
        home_is_far = actor.home == NONE or _range_to_home(hero, homes[actor.home]) > SLEEP_RANGE
        if home_is_far and _range_to(hero, actor.body.x, actor.body.y) > SLEEP_RANGE:
            _send_home(state, homes, actor)
    sweep(state)


@inner
def wake_nearby(state: SideViewState, world: Terrain) -> None:
    hero = state.hero.body
    column, row = floor(hero.x), floor(hero.y)
    if column == state.scanned_column and row == state.scanned_row:
        return
    state.scanned_column, state.scanned_row = column, row
    _retire_far_actors(state, world.homes)
    for index in range(world.columns[max(column - WAKE_RANGE, 0)].first_home, len(world.homes)):
        home = world.homes[index]
        if home.column > column + WAKE_RANGE:
            break
        if abs(home.row - row) > WAKE_RANGE or is_marked(state, int(home.mark)):
            continue
        if state.actor_count < MOST_AWAKE or _make_room(state, world.homes, _range_to_home(hero, home)):
            flip_mark(state, int(home.mark))
            actor = add_actor(state, world, int(home.kind), home.column + 0.5, home.row + 1.0)
            actor.home = index
            if 0 <= actor.body.x - hero.x < world.motion.enemy_turn_range:
                actor.facing = 1


def overlook_actors(state: SideViewState, camera: Camera, left: float, top: float, is_looking: bool) -> None:
    for index in range(state.actor_count):
        body = state.actors[index].body
        if not is_looking:
            body.y = body.y / OUT_OF_SIGHT if body.y >= OUT_OF_SIGHT * HIGHEST_OVERLOOKED else body.y
        elif body.y >= HIGHEST_OVERLOOKED and not shows(camera, left, top, body.x, body.y - body.height / 2):
            body.y *= OUT_OF_SIGHT


def has_a_threat_near(state: SideViewState) -> bool:
    hero = state.hero.body
    for index in range(state.actor_count):
        actor = state.actors[index]
        if actor.harmful and max(abs(actor.body.x - hero.x), abs(actor.body.y - hero.y)) < ALARMING_RANGE:
            return True
    return False
