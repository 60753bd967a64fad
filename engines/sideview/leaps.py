"""Which leaps work from a place, and how risky each is."""

from engines.compiling import entry, inner
from engines.graph import Integers
from engines.records import Table, assign
from engines.route import NOWHERE, Move, cell_of
from engines.sideview.ballistics import distance_at_full_throttle, frames_to_descend
from engines.sideview.collision import traits_at
from engines.sideview.data import DASHING, DOWN, LADDER, NONE, SOLID, SPRINT, SideViewState, Terrain
from engines.sideview.flights import Flight, perform, share_a_floor
from engines.sideview.footing import floor_beside, track_at
from engines.sideview.hazards import AMPLE
from engines.sideview.plans import BACK, PLANS, RUNNING, top_speed_of
from engines.sideview.sweeps import begin_sweep

# Risks, in tenths of a tile. They only rank routes: how often a leap fails is measured later.
LEAP_RISK = 10
TIGHTNESS_RISK = 3500  # divided by the square of the frames to spare
NARROW_RISKS = (30, 12, 5)  # landing on floor 1, 2 or 3 tiles wide
HIGH_RISK, HIGH_SHARE = 8, 0.85  # landing above this share of the jump's height
TURN_RISK = 15
BUMP_RISK = 12
SPRINT_RISK = 3
LIFT_RISK = 40
CLINGING_RISKS = (140, 60, 25, 12)  # catching hold 0, 1, 2 or more rows from its lower end
SLIP_RISK, FATAL_SLIP_RISK = 25, 70  # if a mistimed leap lands elsewhere, or nowhere
DASH_RISK, DASH_RISK_PER_TILE = 150, 35  # the second for each tile by which the dash starts short of DASH_RUN
GRAZE_RISK = 150  # passing something deadly with nothing to spare
SWEPT_RISK = 30  # crossing the way of a moving saw

SLIP_FRAMES = 3
DASH_RUN = 2  # tiles of floor between a spin dash and its jump


@inner
def _hold_below(state: SideViewState, cells: Table, column: int, row: int) -> int:
    """Rows for which the wall or ladder that the hero clings to goes on down."""
    rows, hold = 0, SOLID if state.hero.wall else LADDER
    while rows < len(CLINGING_RISKS) - 1 and traits_at(state, cells, column + state.hero.wall, row + rows + 1) & hold:
        rows += 1
    return rows


@inner
def _risk(state: SideViewState, world: Terrain, leap: Move, flight: Flight) -> float:
    motion, cells, plan = world.motion, world.cells, PLANS[leap.plan]
    from_x, from_y = cell_of(int(leap.source), cells.shape[1])
    to_x, to_y = cell_of(int(leap.target), cells.shape[1])
    top_speed = top_speed_of(plan.gait, motion)
    frames = frames_to_descend(motion, -flight.rise_speed, float(to_y - from_y)) + motion.coyote_frames
    needed = abs(to_x - from_x) - 1 - 2 * motion.half_width
    spare_frames = max((distance_at_full_throttle(motion, flight.speed, top_speed, frames) - needed) / top_speed, 1.0)
    risk = LEAP_RISK + TIGHTNESS_RISK / (spare_frames * spare_frames)
    beside = floor_beside(cells, to_x, to_y, -1) + floor_beside(cells, to_x, to_y, 1)
    if track_at(cells, to_x, to_y) != NONE:
        risk += LIFT_RISK
    elif state.hero.clinging:
        risk += CLINGING_RISKS[_hold_below(state, cells, to_x, to_y)]
    elif beside < len(NARROW_RISKS) and not leap.wins:
        risk += NARROW_RISKS[beside]
    risk += HIGH_RISK * (from_y - to_y > HIGH_SHARE * motion.jump_height)
    risk += TURN_RISK * ((to_x - from_x) * leap.heading <= 0 and plan.then_steer == BACK)
    if plan.stance == DASHING:
        risk += DASH_RISK + DASH_RISK_PER_TILE * (DASH_RUN - floor_beside(cells, from_x, from_y, int(leap.heading)))
    graze = 1 - flight.clearance / AMPLE
    risk += GRAZE_RISK * graze * graze * graze + SWEPT_RISK * flight.swept
    return float(risk + BUMP_RISK * flight.bumped + SPRINT_RISK * (plan.gait == RUNNING))


@inner
def _slip_risk(world: Terrain, leap: Move, flight: Flight) -> int:
    """Of the leap, given how a mistimed flight of it ended."""
    if flight.landing == NOWHERE:
        return FATAL_SLIP_RISK
    x, y = cell_of(int(flight.landing), world.cells.shape[1])
    to_x, to_y = cell_of(int(leap.target), world.cells.shape[1])
    is_near = (abs(x - to_x) <= 1 and abs(y - to_y) <= 3) or share_a_floor(world.cells, leap.target, flight.landing)
    return 0 if is_near or flight.wins else SLIP_RISK


@inner
def _try_leap(state: SideViewState, world: Terrain, leap: Move, flight: Flight) -> bool:
    """Complete a move that has its source, plan and heading. False if it leads nowhere new."""
    plan = PLANS[leap.plan]
    for lateness in (0, -SLIP_FRAMES, SLIP_FRAMES):
        if not perform(state, world, leap, lateness, flight):
            return False
        if lateness:
            leap.risk += _slip_risk(world, leap, flight)
            continue
        if flight.landing == NOWHERE:
            return False
        leap.target, leap.wins, leap.pickups = flight.landing, flight.wins, flight.pickups
        if not (leap.wins or leap.pickups > 0) and share_a_floor(world.cells, leap.source, leap.target):
            return False
        leap.needs = (SPRINT if plan.gait == RUNNING else 0) | (DOWN if plan.stance == DASHING else 0) | plan.buttons
        leap.risk = int(_risk(state, world, leap, flight))
        if not flight.tries_slips:
            break
    return True


@entry
def try_leaps(states: Table, world: Terrain, sweeps: Table, plans: Integers, leaps: Table, flight: Flight) -> int:
    """From the place of each sweep. Fill the start of `leaps` with those that lead somewhere, and count them."""
    count = 0
    for index in range(len(sweeps)):
        place = flight.sweep.place = sweeps[index].place
        column, row = cell_of(int(place), world.cells.shape[1])
        begin_sweep(flight.sweep, column, row)
        for plan in range(len(plans)):
            for heading in (1, -1):
                leap = leaps[count]
                leap.source, leap.plan, leap.heading = place, plans[plan], heading
                count += _try_leap(states[0], world, leap, flight)
        assign(sweeps[index], flight.sweep)
    return count
