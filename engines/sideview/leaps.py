"""Tries leaps in the engine, without enemies: where each lands, how risky it is, and how tight its timing."""

from math import floor

import numpy as np

from engines.compiling import entry, inner
from engines.graph import Integers
from engines.records import Int, Record, Table, new
from engines.route import IMPROVISED, NOWHERE, Move, cell_of, place_of
from engines.sideview.ballistics import distance_at_full_throttle, frames_to_descend, speed_after_run_up
from engines.sideview.collision import SKIN, traits_at
from engines.sideview.data import (
    DEADLY,
    DOWN,
    GOAL,
    LADDER,
    LEFT,
    NONE,
    PICKUP,
    RIGHT,
    SOLID,
    SPRING,
    SPRINT,
    SideViewState,
    Terrain,
)
from engines.sideview.footing import brink, find_foothold, floor_beside, track_at
from engines.sideview.gait import go_across, move, take_stance
from engines.sideview.movement import has_fallen_out, launch, place_hero, traits_touched
from engines.sideview.perils import AMPLE, clearance
from engines.sideview.repertoire import (
    AT_LAST_MOMENT,
    BACK,
    DASHING,
    FROM_MIDDLE,
    ON_FOOT,
    PLANS,
    RUNNING,
    STANDING,
    Plan,
    planned_action,
    top_speed_of,
)

LONGEST_FLIGHT = 600  # frames
EDGE_MARGIN = 0.02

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
DASH_RISK, DASH_RISK_PER_TILE = 60, 8  # the second for each tile by which the dash starts short of DASH_RUN
GRAZE_RISK = 150  # passing something deadly with nothing to spare
SWEPT_RISK = 30  # crossing the way of a moving saw

SLIP_FRAMES = 3
SLIDING_SLIP = 3  # times that, since a wall jump must wait for the wall
DASH_RUN = 2  # tiles of floor between a spin dash and its jump

LONGEST_WINDOW = 25  # frames; past this, timing does not decide a leap
_NO_JUMP = 0


class Flight(Record):
    steps: int  # of all flights so far
    clearance: float  # the least on the way
    speed: float  # across and up, in the first frame of the leap
    rise_speed: float
    landing: Int  # a place, or NOWHERE after a death
    pickups: Int
    wins: bool
    bumped: bool
    swept: bool
    tries_slips: bool  # set by the caller


@inner
def _fly(state: SideViewState, world: Terrain, plan: Plan, heading: int, approach: int, flight: Flight) -> None:
    """Run `approach` frames, follow the plan, and stop at the first landing after it."""
    hero, body, cells = state.hero, state.hero.body, world.cells
    flight.landing, flight.pickups, flight.clearance = NOWHERE, 0, AMPLE
    flight.wins = flight.bumped = flight.swept = has_flown = on_pickup = False
    for frame in range(-approach, LONGEST_FLIGHT):
        flight.steps += 1
        if move(state, world, planned_action(plan, world.motion, heading, frame)) != NONE:
            flight.bumped = True
        touched = traits_touched(body, state, cells)
        flight.clearance = min(flight.clearance, clearance(state, world, touched))
        if touched & DEADLY or flight.clearance < 0 or has_fallen_out(body, cells):
            return
        if frame == 0:
            flight.speed, flight.rise_speed = abs(body.vx), -body.vy
        if SKIN < body.y <= len(cells) and cells[floor(body.y - SKIN), floor(body.x)].swept:
            flight.swept = True
        flight.pickups += int(touched & PICKUP != 0 and not on_pickup)
        on_pickup = touched & PICKUP != 0
        if touched & GOAL:
            row = min(max(floor(body.y - body.height / 2), -1), cells.shape[0] - 1)
            flight.landing, flight.wins = place_of(floor(body.x), row, cells.shape[1]), True
            return
        if hero.air_frames > 0:
            has_flown = True
        elif has_flown or (frame >= 0 and not hero.clinging and (plan.hold > 0 or body.vx * heading <= 0)):
            flight.landing = find_foothold(state, world)
            return


@inner
def _stand_ready(state: SideViewState, world: Terrain, column: int, row: int, plan: Plan, heading: int) -> bool:
    """Stand ready for the plan, as fast as the floor behind allows. False if it does not apply here."""
    hero, motion, cells = state.hero, world.motion, world.cells
    on_spring = traits_at(state, cells, column, row + 1) & SPRING != 0
    if plan.takeoff != FROM_MIDDLE:
        last_x, is_walled = brink(state, world, column, row, heading)
        if on_spring or is_walled or floor_beside(cells, column, row, heading) > 0:
            return False
        reach = (last_x - hero.body.x) * heading - EDGE_MARGIN
        hero.body.x += heading * (reach if plan.takeoff == AT_LAST_MOMENT else min(reach, 0.5))
    if plan.gait != STANDING:
        run_up = (hero.body.x - column - 0.5) * heading + floor_beside(cells, column, row, -heading) + 0.5
        hero.body.vx = heading * speed_after_run_up(motion, 0.0, top_speed_of(plan, motion), run_up)
    hero.body.grounded, hero.coyote = True, motion.coyote_frames + 1
    if on_spring:
        launch(hero, motion.spring_speed, False)
    return True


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
    top_speed = top_speed_of(plan, motion)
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
def _share_a_floor(cells: Table, one: int, other: int) -> bool:
    column, row = cell_of(one, cells.shape[1])
    other_column, other_row = cell_of(other, cells.shape[1])
    if track_at(cells, column, row) != NONE:
        return track_at(cells, column, row) == track_at(cells, other_column, other_row)
    side = 1 if other_column > column else -1
    return bool(row == other_row and abs(other_column - column) <= floor_beside(cells, column, row, side))


@inner
def _dawdle(state: SideViewState, world: Terrain, frames: int) -> None:
    """Slide down the wall, if the hero is on one."""
    hero = state.hero
    into_wall = RIGHT if hero.wall > 0 else LEFT
    for _ in range(frames * (hero.wall != 0)):
        move(state, world, into_wall)


@inner
def _perform(state: SideViewState, world: Terrain, leap: Move, lateness: int, flight: Flight) -> bool:
    """Fly a leap that starts some frames late, or early. False if its plan does not apply at its source."""
    hero, plan, heading = state.hero, PLANS[leap.plan], int(leap.heading)
    column, row = cell_of(int(leap.source), world.cells.shape[1])
    place_hero(hero, world.motion, column, row)
    if plan.stance == ON_FOOT and not _stand_ready(state, world, column, row, plan, heading):
        return False
    approach = take_stance(state, world, plan, heading)
    if approach == NONE:
        return False
    speed, rise_speed = abs(hero.body.vx), max(-hero.body.vy, world.motion.jump_speed)
    approach += int(world.motion.coyote_frames) * (plan.takeoff == AT_LAST_MOMENT)
    if hero.clinging:
        _dawdle(state, world, SLIDING_SLIP * lateness)
    elif lateness < 0:
        for _ in range(-lateness):
            go_across(state, hero.body, world.cells, -hero.body.vx)
    elif hero.body.grounded:
        approach += lateness
    _fly(state, world, plan, heading, approach, flight)
    if plan.stance == ON_FOOT:
        flight.speed = speed
    flight.rise_speed = rise_speed if plan.stance == ON_FOOT else max(flight.rise_speed, rise_speed)
    return True


@inner
def _slip_risk(world: Terrain, leap: Move, flight: Flight) -> int:
    """Of the leap, given how a mistimed flight of it ended."""
    if flight.landing == NOWHERE:
        return FATAL_SLIP_RISK
    x, y = cell_of(int(flight.landing), world.cells.shape[1])
    to_x, to_y = cell_of(int(leap.target), world.cells.shape[1])
    is_near = (abs(x - to_x) <= 1 and abs(y - to_y) <= 3) or _share_a_floor(world.cells, leap.target, flight.landing)
    return 0 if is_near or flight.wins else SLIP_RISK


@inner
def _try_leap(state: SideViewState, world: Terrain, leap: Move, flight: Flight) -> bool:
    """Complete a move that has its source, plan and heading. False if it leads nowhere new."""
    plan = PLANS[leap.plan]
    for lateness in (0, -SLIP_FRAMES, SLIP_FRAMES):
        if not _perform(state, world, leap, lateness, flight):
            return False
        if lateness:
            leap.risk += _slip_risk(world, leap, flight)
            continue
        if flight.landing == NOWHERE:
            return False
        leap.target, leap.wins, leap.pickups = flight.landing, flight.wins, flight.pickups
        if not (leap.wins or leap.pickups > 0) and _share_a_floor(world.cells, leap.source, leap.target):
            return False
        leap.needs = (SPRINT if plan.gait == RUNNING else 0) | (DOWN if plan.stance == DASHING else 0) | plan.buttons
        leap.risk = int(_risk(state, world, leap, flight))
        if not flight.tries_slips:
            break
    return True


@entry
def try_leaps(states: Table, world: Terrain, places: Integers, plans: Integers, leaps: Table, flight: Flight) -> int:
    """Fill the start of `leaps` with those that lead somewhere, and count them."""
    count = 0
    for place in range(len(places)):
        for plan in range(len(plans)):
            for heading in (1, -1):
                leap = leaps[count]
                leap.source, leap.plan, leap.heading = places[place], plans[plan], heading
                count += _try_leap(states[0], world, leap, flight)
    return count


@inner
def _is_as_good(cells: Table, leap: Move, landing: int) -> bool:
    """On the target's floor, or on another that is ahead and no lower, such as the top of what is jumped."""
    from_x, _ = cell_of(int(leap.source), cells.shape[1])
    x, y = cell_of(landing, cells.shape[1])
    is_ahead = (x - from_x) * leap.heading > 0 and not _share_a_floor(cells, int(leap.source), landing)
    is_no_lower = y <= cell_of(int(leap.target), cells.shape[1])[1]
    return _share_a_floor(cells, int(leap.target), landing) or bool(is_ahead and is_no_lower)


@inner
def _can_start_at(state: SideViewState, world: Terrain, leap: Move, approach: int, flight: Flight) -> bool:
    """Whether any handling in the air makes the leap, after `approach` frames from the back of its floor."""
    cells, heading = world.cells, int(leap.heading)
    column, row = cell_of(int(leap.source), cells.shape[1])
    column -= heading * floor_beside(cells, column, row, -heading)
    for index in range(IMPROVISED + 1, len(PLANS)):
        plan = PLANS[index]
        is_alike = plan.gait == PLANS[leap.plan].gait and plan.buttons == PLANS[leap.plan].buttons
        if is_alike and plan.stance == ON_FOOT and plan.takeoff == FROM_MIDDLE:
            place_hero(state.hero, world.motion, column, row)
            state.hero.body.x -= heading * (0.5 - world.motion.half_width)
            state.hero.body.grounded, state.hero.coyote = True, 1
            _fly(state, world, plan, heading, approach, flight)
            if flight.wins or (flight.landing != NOWHERE and _is_as_good(cells, leap, int(flight.landing))):
                return True
    return False


@entry
def _longest_window(states: Table, world: Terrain, leap: Move, last_frame: int, flight: Flight) -> int:
    longest = run = 0
    for approach in range(last_frame):
        run = run + 1 if _can_start_at(states[0], world, leap, approach, flight) else 0
        longest = max(longest, run)
    return longest


def stilled(world: Terrain) -> Terrain:
    """Without lifts and moving saws, whose timing is the player's to find."""
    saws = world.saws.copy()
    saws["width"][(saws["travel_x"] != 0) | (saws["travel_y"] != 0)] = -np.inf
    return world._replace(lifts=world.lifts[:0], saws=saws)


def timing_window(states: Table, world: Terrain, leap: Move) -> int | None:
    cells, motion, plan = world.cells, world.motion, PLANS[leap.plan]
    (column, row), target = (cell_of(int(place), cells.shape[1]) for place in (leap.source, leap.target))
    uses_lift = track_at(cells, column, row) != NONE or track_at(cells, *target) != NONE
    on_spring = cells[min(row + 1, len(cells) - 1), column].traits & SPRING
    is_a_running_jump = plan.gait != STANDING and plan.hold != _NO_JUMP and abs(target[0] - column) > 2
    is_a_running_jump &= plan.stance == ON_FOOT
    if uses_lift or on_spring or not is_a_running_jump or leap.risk < LEAP_RISK + TIGHTNESS_RISK // LONGEST_WINDOW**2:
        return None
    run = sum(floor_beside(cells, column, row, side) for side in (-1, 1)) + 2
    top_speed = top_speed_of(plan, motion)
    last_frame = int(run / top_speed + top_speed / motion.acceleration) + motion.coyote_frames + 2
    frames = _longest_window(states, stilled(world), leap, last_frame, new(Flight))
    return frames if 0 < frames < LONGEST_WINDOW else None
