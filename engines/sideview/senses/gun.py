"""What a player with a gun who knows the route senses besides the usual: ladders, health, targets and the boss."""

from math import floor

from engines.compiling import inner
from engines.hooks import Vector
from engines.records import Table
from engines.route import NOWHERE, Belief, cell_of
from engines.sideview.actors.kinds import BOSS
from engines.sideview.choices import (
    HEURISTIC_BACK,
    HEURISTIC_JUMP,
    HEURISTIC_ON,
    LOOKAHEAD_LABELS,
    MOVEMENT_HEURISTICS,
    OWN_AT,
    has_leap,
)
from engines.sideview.collision import traits_at
from engines.sideview.data import DOWN, FIRE, LADDER, NONE, SOLID, UP, Actor, Terrain
from engines.sideview.engine_state import EngineState
from engines.sideview.heuristics import heuristic
from engines.sideview.plans import PLANS
from engines.sideview.route_senses import closeness, unit

_HEURISTICS = ("heuristic: fire", "heuristic: go down", "heuristic: go up")
_OWN = ("health", "safe from hits", "facing ahead", "target ahead", "target behind", "at a ladder", "ladder ahead")
_BOSS = ("boss near", "boss ahead", "boss above", "boss's health")
LABELS = (*LOOKAHEAD_LABELS, *_HEURISTICS, *_OWN, *_BOSS)
HEURISTICS = (*MOVEMENT_HEURISTICS, *_HEURISTICS)
HEURISTIC_FIRE, HEURISTIC_DOWN, HEURISTIC_UP = range(OWN_AT, OWN_AT + len(_HEURISTICS))
STATUS_AT = OWN_AT + len(_HEURISTICS)
BOSS_AT = STATUS_AT + len(_OWN)

AIM_RANGE = 11.0  # tiles
FIGHT_ACROSS, FIGHT_DOWN = 10.0, 4.5  # tiles from a boss within which the fight matters more than the route
STAND_OFF = 5.0
LADDER_NOTICE = 2  # tiles


@inner
def _is_in_sight(state: EngineState, cells: Table, actor: Actor) -> bool:
    body, side = state.hero.body, 1 if actor.body.x > state.hero.body.x else -1
    for column in range(floor(body.x), floor(actor.body.x), side):
        if traits_at(state, cells, column, floor(body.y - body.height / 2)) & SOLID:
            return False
    return True


@inner
def _nearest_target(state: EngineState, cells: Table, side: int) -> float:
    """Tiles to the nearest enemy on this side that a shot could hit."""
    body, nearest = state.hero.body, AIM_RANGE
    for index in range(state.actor_count):
        actor = state.actors[index]
        away, above = (actor.body.x - body.x) * side, body.y - body.height / 2 - actor.body.y
        is_level = -actor.body.height - 0.5 < above < 0.5
        if actor.health > 0 and is_level and 0 < away < nearest and _is_in_sight(state, cells, actor):
            nearest = away
    return nearest


@inner
def _boss_at_hand(state: EngineState, cells: Table) -> int:
    body = state.hero.body
    for index in range(state.actor_count):
        actor = state.actors[index]
        is_near = abs(actor.body.x - body.x) < FIGHT_ACROSS and abs(actor.body.y - body.y) < FIGHT_DOWN
        if actor.kind == BOSS and is_near and _is_in_sight(state, cells, actor):
            return index
    return NONE


@inner
def _coming_climb(world: Terrain, waypoints: Table, place: int, heading: int) -> int:
    """Up or down, if the route takes a ladder here or in a few steps."""
    columns = world.cells.shape[1]
    column = cell_of(place, columns)[0]
    for ahead in range(LADDER_NOTICE + 1):
        if not 0 <= column + heading * ahead < columns:
            break
        waypoint = waypoints[place + heading * ahead]
        if waypoint.remaining == NOWHERE or waypoint.remaining > waypoints[place].remaining:
            break
        if waypoint.climb:
            return int(waypoint.climb)
    return 0


@inner
def _sense_ladders(
    state: EngineState, world: Terrain, waypoints: Table, place: int, heading: int, senses: Vector
) -> None:
    hero, body, waypoint = state.hero, state.hero.body, waypoints[place]
    climb = _coming_climb(world, waypoints, place, heading) if hero.lift == NONE and hero.air_frames == 0 else 0
    buttons = 0
    if has_leap(waypoint, heading) and (hero.air_frames > 0 or (hero.clinging != 0 and not waypoint.climb)):
        buttons = int(PLANS[waypoint.plan].buttons) & (UP | DOWN if hero.air_frames > 0 else DOWN)
    heuristic(senses, HEURISTIC_UP, climb < 0 or buttons & UP != 0 or (hero.air_frames > 0 and waypoint.climb < 0))
    heuristic(senses, HEURISTIC_DOWN, climb > 0 or buttons & DOWN != 0)
    if hero.clinging and waypoint.climb:
        senses[HEURISTIC_BACK] = senses[HEURISTIC_ON] = senses[HEURISTIC_JUMP] = -1.0
    senses[STATUS_AT + 5] = traits_at(state, world.cells, floor(body.x), floor(body.y - body.height / 2)) & LADDER != 0
    senses[STATUS_AT + 6] = climb


@inner
def _sense_fight(state: EngineState, world: Terrain, boss: Actor, heading: int, senses: Vector) -> None:
    body = state.hero.body
    ahead = (boss.body.x - body.x) * heading
    senses[BOSS_AT] = 1.0
    senses[BOSS_AT + 1] = closeness(ahead, FIGHT_ACROSS)
    senses[BOSS_AT + 2] = unit((body.y - boss.body.y) / FIGHT_DOWN)
    senses[BOSS_AT + 3] = boss.health / world.tuning.kinds[BOSS].health
    if body.grounded and ahead < STAND_OFF and state.hero.facing == heading:
        senses[HEURISTIC_ON] = -1.0


@inner
def facing_any_boss(state: EngineState, world: Terrain, heading: int) -> int:
    boss = _boss_at_hand(state, world.cells)
    return heading if boss == NONE else 1 if state.actors[boss].body.x > state.hero.body.x else -1


@inner
def sense_fights(
    state: EngineState, world: Terrain, waypoints: Table, belief: Belief, place: int, heading: int, senses: Vector
) -> None:
    boss = _boss_at_hand(state, world.cells)
    _sense_ladders(state, world, waypoints, place, heading, senses)
    ahead, behind = _nearest_target(state, world.cells, heading), _nearest_target(state, world.cells, -heading)
    faces_ahead = state.hero.facing == heading
    heuristic(senses, HEURISTIC_FIRE, (ahead if faces_ahead else behind) < AIM_RANGE and not belief.intended & FIRE)
    senses[STATUS_AT] = state.health / world.tuning.health
    senses[STATUS_AT + 1] = state.safe_frames > belief.lead
    senses[STATUS_AT + 2] = faces_ahead
    senses[STATUS_AT + 3], senses[STATUS_AT + 4] = closeness(ahead, AIM_RANGE), closeness(behind, AIM_RANGE)
    for index in range(BOSS_AT, BOSS_AT + 4):
        senses[index] = 0.0
    if boss != NONE:
        _sense_fight(state, world, state.actors[boss], heading, senses)
