"""Fills in the senses that a preset's network was trained on."""

from engines.compiling import inner, outlined
from engines.hooks import Vector
from engines.records import Table, assign
from engines.route import WALK, Belief, Waypoint
from engines.sideview.choices import MOVEMENT_HEURISTICS
from engines.sideview.data import Terrain
from engines.sideview.engine_state import GUN_SENSES, PILOT_SENSES, PLAIN_SENSES, SPIN_SENSES, WALL_SENSES, EngineState
from engines.sideview.lookahead import sense_ahead
from engines.sideview.route_senses import (
    ROUTE_LABELS,
    anticipate,
    closeness,
    come_back,
    heading_at,
    sense_the_way,
    unit,
)
from engines.sideview.senses import gun, spin, walls

LONG_LEAP = 10.0  # tiles
_PILOT_LABELS = (
    "leap ahead",
    "take-off near",
    "leap's length",
    "leap's height",
    "needs timing",
    "speed ahead",
    "clinging",
    "enemies about",
)

# The labels of each set of senses, and those among them that are heuristics for the outputs.
SENSES = {
    PLAIN_SENSES: (ROUTE_LABELS, ()),
    WALL_SENSES: (walls.LABELS, MOVEMENT_HEURISTICS),
    GUN_SENSES: (gun.LABELS, gun.HEURISTICS),
    SPIN_SENSES: (spin.LABELS, spin.HEURISTICS),
    PILOT_SENSES: (_PILOT_LABELS, ()),
}


@inner
def _sense_next_move(state: EngineState, world: Terrain, waypoint: Waypoint, senses: Vector) -> int:
    """Enough for a network to suit the pilot's style to each leap."""
    leaps = waypoint.plan != WALK
    heading = int(waypoint.leap_heading if leaps else waypoint.heading)
    senses[0], senses[1] = leaps, leaps * closeness(abs(waypoint.takeoff_x), LONG_LEAP)
    senses[2] = unit((waypoint.landing_x - waypoint.takeoff_x) * heading / LONG_LEAP)
    senses[3] = unit((waypoint.takeoff_y - waypoint.landing_y) / LONG_LEAP)
    senses[4], senses[5] = waypoint.is_timed, unit(state.hero.body.vx * heading / world.motion.run_speed)
    senses[6], senses[7] = state.hero.clinging != 0, state.actor_count > 0
    return heading


@outlined
def _perceive(state: EngineState, world: Terrain, waypoints: Table, belief: Belief, senses: Vector) -> int:
    kind = world.tuning.senses
    if kind == PILOT_SENSES:
        return _sense_next_move(state, world, waypoints[belief.place], senses)
    place = anticipate(state, world, waypoints, belief)
    assign(state.intention, waypoints[place])
    waypoint = waypoints[place]
    heading = heading_at(world, place, waypoint)
    if kind == GUN_SENSES:
        heading = gun.facing_any_boss(state, world, heading)
    elif kind == SPIN_SENSES:
        heading = spin.intend_any_dash(state, world, place, waypoint, heading)
    sense_the_way(state, world, belief, place, state.intention, heading, senses)
    if kind != PLAIN_SENSES:
        sense_ahead(state, world, waypoints, belief, place, state.intention, heading, kind != WALL_SENSES, senses)
    if kind == GUN_SENSES:
        gun.sense_fights(state, world, waypoints, belief, place, heading, senses)
    elif kind == SPIN_SENSES:
        spin.sense_spin(state, world, belief, place, waypoint, heading, senses)
    elif kind == WALL_SENSES:
        walls.sense_walls(state.hero, state, world, belief, heading, senses)
    come_back(state, belief)
    return heading


def perceive(state: EngineState, world: Terrain, waypoints: Table, belief: Belief, senses: Vector) -> int:
    return _perceive(state, world, waypoints, belief, senses)
