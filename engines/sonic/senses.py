"""What a `sonic` player who knows the way senses besides the usual: its rings, its roll, and a dash to be made."""

from engines.compiling import inner
from engines.hooks import Vector
from engines.records import Table
from engines.route import Mind
from engines.sideview.choices import FORESIGHT_LABELS, MOVEMENT_URGES, OWN_AT, URGE_BACK, URGE_JUMP, URGE_ON, has_leap
from engines.sideview.data import DOWN, JUMP, Terrain
from engines.sideview.foresight import sense_ahead, takeoff_ahead
from engines.sideview.repertoire import DASHING, PLANS
from engines.sideview.route_senses import (
    anticipate,
    come_back,
    heading_at,
    sense_the_way,
)
from engines.sideview.urges import urge
from engines.sonic.momentum import ROLL_FROM
from engines.sonic.state import SonicState

_OWN = ("has rings", "safe from hits", "rolling", "curled", "facing ahead", "dash ahead", "dash stored", "excess speed")
LABELS = (*FORESIGHT_LABELS, "urge to go down", *_OWN)
URGES = (*MOVEMENT_URGES, "urge to go down")
URGE_DOWN, STATUS_AT = OWN_AT, OWN_AT + 1

NEARLY_FULL = 0.99
DASHING_SHARE = 0.8  # of a dash's top speed, above which it counts as under way
BRINK_NEAR, CEILING_NEAR, CONTACT_SOON = map(LABELS.index, ("brink near", "ceiling near", "enemy 1 contact soon"))
AT_THE_BRINK, LOW_CEILING = 11 / 16, 5 / 8


@inner
def _urge_dash(state: SonicState, world: Terrain, mind: Mind, heading: int, takeoff: float, senses: Vector) -> None:
    """Stop at the take-off, crouch, tap until the dash is full, let go, and jump at the brink."""
    hero, tuning, speed = state.hero, world.tuning, state.hero.body.vx * heading
    if speed > DASHING_SHARE * tuning.top_dash_speed:
        senses[URGE_BACK], senses[URGE_ON] = -1.0, 1.0
        urge(senses, URGE_JUMP, senses[BRINK_NEAR] > AT_THE_BRINK and not hero.jump_held)
        return
    is_there = takeoff - speed * abs(speed) / (2 * world.motion.friction) < 0.5
    crouches = is_there and abs(speed) <= ROLL_FROM and hero.charge < NEARLY_FULL * tuning.top_dash_speed
    urge(senses, URGE_ON, not is_there or (hero.facing != heading and speed <= ROLL_FROM))
    urge(senses, URGE_BACK, is_there and takeoff < 0 and speed > 2 * ROLL_FROM)
    urge(senses, URGE_DOWN, crouches)
    urge(senses, URGE_JUMP, crouches and mind.intended & DOWN != 0 and not mind.intended & JUMP)


def perceive(state: SonicState, world: Terrain, guide: Table, mind: Mind, senses: Vector) -> int:
    place = anticipate(state, world, guide, mind)
    waypoint = guide[place]
    heading = heading_at(world, place, waypoint)
    sense_the_way(state, world, mind, place, waypoint, heading, senses)
    sense_ahead(state, world, guide, mind, place, heading, True, senses)
    hero, speed = state.hero, state.hero.body.vx * heading
    dashes = has_leap(waypoint, heading) and PLANS[waypoint.plan].stance == DASHING
    is_cornered = senses[CONTACT_SOON] > 0 and senses[CEILING_NEAR] > LOW_CEILING
    urge(senses, URGE_DOWN, hero.body.grounded and is_cornered and speed > ROLL_FROM)
    if senses[URGE_DOWN] > 0:
        senses[URGE_BACK], senses[URGE_ON], senses[URGE_JUMP] = -1.0, 1.0, -1.0
    elif dashes and hero.body.grounded:
        _urge_dash(state, world, mind, heading, takeoff_ahead(state, world, place, waypoint, heading), senses)
    senses[STATUS_AT], senses[STATUS_AT + 1] = state.rings > 0, state.safe_frames > mind.lead
    senses[STATUS_AT + 2], senses[STATUS_AT + 3] = hero.rolling, hero.curled
    senses[STATUS_AT + 4], senses[STATUS_AT + 5] = hero.facing == heading, dashes
    senses[STATUS_AT + 6] = hero.charge / world.tuning.top_dash_speed
    senses[STATUS_AT + 7] = min(max(speed / world.motion.run_speed - 1, 0.0), 1.0)
    come_back(state, mind)
    return heading
