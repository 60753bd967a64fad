"""The senses of a player who also looks ahead, by rollouts of what it could do next."""

from engines.compiling import inner
from engines.hooks import Vector
from engines.records import Table, assign
from engines.route import NOWHERE, Belief, Waypoint, cell_of, place_of
from engines.sideview.choices import IMPATIENCE, OWN_AT, STANCE_AT, VERDICTS_AT, Outlook, has_leap
from engines.sideview.data import NONE, ON_FOOT, SideViewState, Terrain
from engines.sideview.heuristics import sense_heuristics
from engines.sideview.plans import AT_LAST_MOMENT, FROM_MIDDLE, PLANS
from engines.sideview.rollouts import DRIFT_FRAMES, roll_out_choices
from engines.sideview.route_senses import MARGIN, unit

PATIENCE = 120  # frames without progress, after which it leaps whatever it expects
LEAP_NOTICE = 5.0  # tiles before a take-off from which a jump is thought about


@inner
def _target_remaining(world: Terrain, waypoints: Table, place: int, waypoint: Waypoint) -> int:
    rows, columns = world.cells.shape
    column, row = cell_of(place, columns)
    column, row = column + waypoint.landing_x, row + waypoint.landing_y
    is_inside = 0 <= column < columns and -1 <= row < rows
    return int(waypoints[place_of(column, row, columns)].remaining) if is_inside else NOWHERE


@inner
def takeoff_ahead(state: SideViewState, world: Terrain, place: int, waypoint: Waypoint, heading: int) -> float:
    """Tiles to where the plan takes off."""
    column = cell_of(place, world.cells.shape[1])[0] + waypoint.takeoff_x
    takeoff, motion = PLANS[waypoint.plan].takeoff, world.motion
    overhang = max(motion.half_width - motion.run_speed, 0.0) if takeoff == AT_LAST_MOMENT else 0.0
    beyond_middle = 0.0 if takeoff == FROM_MIDDLE else 0.5 + overhang
    return float((column + 0.5 - state.hero.body.x) * heading + beyond_middle)


@inner
def sense_ahead(
    state: SideViewState,
    world: Terrain,
    waypoints: Table,
    belief: Belief,
    place: int,
    waypoint: Waypoint,
    heading: int,
    minds_actors: bool,
    senses: Vector,
) -> None:
    """Fill in the rest of FORESIGHT_LABELS, after `sense_the_way`."""
    assign(state.expected_hero, state.hero)
    start = state.expected_hero
    leaps = has_leap(waypoint, heading)
    takeoff = takeoff_ahead(state, world, place, waypoint, heading) if leaps else LEAP_NOTICE
    target = _target_remaining(world, waypoints, place, waypoint) if leaps else NOWHERE
    outlook = Outlook(waypoints, waypoint, belief, heading, start.body.x + takeoff * heading, target, minds_actors)
    for index in range(VERDICTS_AT, OWN_AT):
        senses[index] = 0.0

    roll_out_choices(state, world, outlook, leaps and takeoff < LEAP_NOTICE, senses)
    assign(state.hero, state.expected_hero)

    rides = start.lift != NONE
    is_due = leaps and (
        rides or (waypoint.takeoff_y == 0 and (takeoff <= 0 or (start.clinging != 0 and waypoint.takeoff_x == 0)))
    )
    senses[STANCE_AT] = start.clinging != 0
    senses[STANCE_AT + 1] = min(start.air_frames / DRIFT_FRAMES, 1.5)
    senses[STANCE_AT + 2] = leaps and PLANS[waypoint.plan].stance != ON_FOOT
    senses[STANCE_AT + 3] = unit(-waypoint.takeoff_y / MARGIN)
    senses[STANCE_AT + 4] = is_due
    senses[STANCE_AT + 5] = waypoint.climb
    senses[IMPATIENCE] = min(belief.idle / PATIENCE, 2.0)
    sense_heuristics(state, world, outlook, is_due, senses)
