"""What a spinning player who knows the route senses besides the usual: its rings, its roll, and a dash to be made."""

from typing import Any

from engines.compiling import inner
from engines.hooks import Vector
from engines.route import WALK, Belief, Waypoint, cell_of
from engines.sideview.abilities.spin import ROLL_FROM, Spinner
from engines.sideview.choices import (
    HEURISTIC_BACK,
    HEURISTIC_JUMP,
    HEURISTIC_ON,
    LOOKAHEAD_LABELS,
    MOVEMENT_HEURISTICS,
    OWN_AT,
)
from engines.sideview.data import DASHING, JUMP, Terrain
from engines.sideview.engine_state import EngineState
from engines.sideview.footing import brink, floor_beside
from engines.sideview.heuristics import heuristic
from engines.sideview.lookahead import takeoff_ahead
from engines.sideview.plans import PLANS

_OWN = (
    "has rings",
    "safe from hits",
    "rolling",
    "curled",
    "facing ahead",
    "dash ahead",
    "dash stored",
    "excess speed",
    "crouching",
)
LABELS = (*LOOKAHEAD_LABELS, "heuristic: go down", *_OWN)
HEURISTICS = (*MOVEMENT_HEURISTICS, "heuristic: go down")
HEURISTIC_DOWN, STATUS_AT = OWN_AT, OWN_AT + 1

NEARLY_FULL = 0.99
DASHING_SHARE = 0.8  # of a dash's top speed, above which it counts as under way
CEILING_NEAR, CONTACT_SOON = map(LABELS.index, ("ceiling near", "enemy 1 contact soon"))
LOW_CEILING = 5 / 8
PAST_RETURN = 7.0  # tiles out over a gap


@inner
def _spinners(state: Any) -> tuple[Spinner, Spinner]:
    """The hero as anticipated, and as it is."""
    return state.hero, state.saved_hero


@inner
def _heuristic_dash(
    state: EngineState, world: Terrain, belief: Belief, heading: int, takeoff: float, senses: Vector
) -> None:
    """Stop at the take-off, crouch, tap until the dash is full, and let go."""
    (hero, real), tuning, speed = _spinners(state), world.tuning, state.hero.body.vx * heading
    is_there = takeoff - speed * abs(speed) / (2 * world.motion.friction) < 0.5
    is_set = is_there and abs(speed) <= ROLL_FROM and hero.facing == heading
    crouches = is_set and hero.charge < NEARLY_FULL * tuning.spin.top_speed
    heuristic(senses, HEURISTIC_ON, not is_there or (hero.facing != heading and speed <= ROLL_FROM))
    heuristic(senses, HEURISTIC_BACK, is_there and takeoff < 0 and speed > 2 * ROLL_FROM)
    heuristic(senses, HEURISTIC_DOWN, crouches)
    heuristic(senses, HEURISTIC_JUMP, crouches and real.crouching and not belief.intended & JUMP)


@inner
def _is_under_way(state: EngineState, world: Terrain, place: int, heading: int) -> bool:
    """Fast enough for a dash's leap, or too far out to turn back."""
    body = state.hero.body
    column, row = cell_of(place, world.cells.shape[1])
    last_x = brink(state, world, column, row, heading)[0]
    is_fast = body.vx * heading > DASHING_SHARE * world.tuning.spin.top_speed
    return bool(is_fast or (body.x - last_x) * heading > PAST_RETURN)


@inner
def _intend(state: EngineState, world: Terrain, place: int, heading: int, is_under_way: bool) -> None:
    """A dash is no leap until it is let go, and then one from the end of its floor."""
    if not is_under_way:
        state.intention.plan = WALK
    elif state.hero.body.grounded:
        column, row = cell_of(place, world.cells.shape[1])
        state.intention.takeoff_x = heading * floor_beside(world.cells, column, row, heading)


@inner
def _plans_a_dash(waypoint: Waypoint) -> bool:
    return bool(waypoint.plan != WALK and PLANS[waypoint.plan].stance == DASHING)


@inner
def intend_any_dash(state: EngineState, world: Terrain, place: int, waypoint: Waypoint, heading: int) -> int:
    """Returns the heading."""
    if _plans_a_dash(waypoint):
        is_under_way = _is_under_way(state, world, place, int(waypoint.leap_heading))
        heading = int(waypoint.leap_heading) if is_under_way else heading  # even if the route would lead back
        _intend(state, world, place, heading, is_under_way)
    return heading


@inner
def sense_spin(
    state: EngineState, world: Terrain, belief: Belief, place: int, waypoint: Waypoint, heading: int, senses: Vector
) -> None:
    hero, real = _spinners(state)
    is_under_way = _plans_a_dash(waypoint) and _is_under_way(state, world, place, int(waypoint.leap_heading))
    dashes, speed = _plans_a_dash(waypoint) and waypoint.leap_heading == heading, hero.body.vx * heading
    is_cornered = senses[CONTACT_SOON] > 0 and senses[CEILING_NEAR] > LOW_CEILING
    heuristic(senses, HEURISTIC_DOWN, hero.body.grounded and is_cornered and speed > ROLL_FROM)
    if senses[HEURISTIC_DOWN] > 0:
        senses[HEURISTIC_BACK], senses[HEURISTIC_ON], senses[HEURISTIC_JUMP] = -1.0, 1.0, -1.0
    elif dashes and hero.body.grounded and not is_under_way:
        _heuristic_dash(state, world, belief, heading, takeoff_ahead(state, world, place, waypoint, heading), senses)
    senses[STATUS_AT], senses[STATUS_AT + 1] = state.rings > 0, state.safe_frames > belief.lead
    senses[STATUS_AT + 2], senses[STATUS_AT + 3] = hero.rolling, hero.curled
    senses[STATUS_AT + 4], senses[STATUS_AT + 5] = hero.facing == heading, dashes and not is_under_way
    senses[STATUS_AT + 6] = hero.charge / world.tuning.spin.top_speed
    senses[STATUS_AT + 7] = min(max(speed / world.motion.run_speed - 1, 0.0), 1.0)
    senses[STATUS_AT + 8] = real.crouching
