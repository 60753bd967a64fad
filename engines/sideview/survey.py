"""Finds the moves between places by trying the repertoire from each, in the engine, without enemies."""

from collections.abc import Callable
from math import floor

import numpy as np
from numpy.typing import NDArray

from engines.compiling import entry, inner
from engines.records import Int, Record, Table, new, table
from engines.route import IMPROVISED, NOWHERE, WALK, Move, Survey, cell_of, place_of
from engines.sideview.ballistics import distance_at_full_throttle, frames_to_descend, speed_after_run_up
from engines.sideview.collision import traits_at
from engines.sideview.data import (
    DEADLY,
    GOAL,
    NONE,
    ONE_WAY,
    PICKUP,
    SOLID,
    SPRING,
    SPRINT,
    SideViewState,
    Terrain,
)
from engines.sideview.footing import brink, find_foothold, floor_beside, track_at
from engines.sideview.movement import has_fallen_out, launch, move_hero, place_hero, traits_touched
from engines.sideview.repertoire import (
    AT_LAST_MOMENT,
    BACK,
    FROM_MIDDLE,
    PLANS,
    RUNNING,
    STANDING,
    Plan,
    planned_action,
    top_speed_of,
)
from engines.sideview.terrain import standing_room

LONGEST_FLIGHT = 600  # frames
PLACES_AT_A_TIME = 512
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

LONGEST_WINDOW = 25  # frames; past this, timing does not decide a leap
_NO_JUMP = 0


class Flight(Record):
    steps: int  # of all flights so far
    landing: Int  # a place, or NOWHERE after a death
    pickups: Int
    wins: bool
    bumped: bool


@inner
def _fly(state: SideViewState, world: Terrain, plan: Plan, heading: int, approach: int, flight: Flight) -> None:
    """Run `approach` frames, follow the plan, and stop at the first landing after it."""
    hero, body, cells = state.hero, state.hero.body, world.cells
    flight.landing, flight.pickups = NOWHERE, 0
    flight.wins = flight.bumped = has_flown = on_pickup = False
    for frame in range(-approach, LONGEST_FLIGHT):
        flight.steps += 1
        if move_hero(state, world, planned_action(plan, world.motion, heading, frame)) != NONE:
            flight.bumped = True
        touched = traits_touched(body, state, cells)
        if touched & DEADLY or has_fallen_out(body, cells):
            return
        flight.pickups += int(touched & PICKUP != 0 and not on_pickup)
        on_pickup = touched & PICKUP != 0
        if touched & GOAL:
            row = min(max(floor(body.y - body.height / 2), -1), cells.shape[0] - 1)
            flight.landing, flight.wins = place_of(floor(body.x), row, cells.shape[1]), True
            return
        if hero.air_frames > 0:
            has_flown = True
        elif has_flown or (frame >= 0 and (plan.hold > 0 or body.vx * heading <= 0)):
            flight.landing = find_foothold(state, world)
            return


@inner
def _take_position(state: SideViewState, world: Terrain, column: int, row: int, plan: Plan, heading: int) -> bool:
    """Stand ready for the plan, as fast as the floor behind allows. False if it does not apply here."""
    hero, motion, cells = state.hero, world.motion, world.cells
    place_hero(hero, motion, column, row)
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
def _risk(world: Terrain, move: Move, speed: float, rise_speed: float, bumped: bool) -> float:
    motion, cells, plan = world.motion, world.cells, PLANS[move.plan]
    from_x, from_y = cell_of(int(move.source), cells.shape[1])
    to_x, to_y = cell_of(int(move.target), cells.shape[1])
    top_speed = top_speed_of(plan, motion)
    frames = frames_to_descend(motion, -rise_speed, float(to_y - from_y)) + motion.coyote_frames
    needed = abs(to_x - from_x) - 1 - 2 * motion.half_width
    spare_frames = max((distance_at_full_throttle(motion, speed, top_speed, frames) - needed) / top_speed, 1.0)
    risk = LEAP_RISK + TIGHTNESS_RISK / (spare_frames * spare_frames)
    beside = floor_beside(cells, to_x, to_y, -1) + floor_beside(cells, to_x, to_y, 1)
    if track_at(cells, to_x, to_y) != NONE:
        risk += LIFT_RISK
    elif beside < len(NARROW_RISKS) and not move.wins:
        risk += NARROW_RISKS[beside]
    risk += HIGH_RISK * (from_y - to_y > HIGH_SHARE * motion.jump_height)
    risk += TURN_RISK * ((to_x - from_x) * move.heading <= 0 and plan.then_steer == BACK)
    return float(risk + BUMP_RISK * bumped + SPRINT_RISK * (plan.gait == RUNNING))


@inner
def _share_a_floor(cells: Table, one: int, other: int) -> bool:
    column, row = cell_of(one, cells.shape[1])
    other_column, other_row = cell_of(other, cells.shape[1])
    if track_at(cells, column, row) != NONE:
        return track_at(cells, column, row) == track_at(cells, other_column, other_row)
    side = 1 if other_column > column else -1
    return bool(row == other_row and abs(other_column - column) <= floor_beside(cells, column, row, side))


@inner
def _try_leap(state: SideViewState, world: Terrain, move: Move, flight: Flight) -> bool:
    """Complete a move that has its source, plan and heading. False if it leads nowhere new."""
    plan, heading = PLANS[move.plan], int(move.heading)
    column, row = cell_of(int(move.source), world.cells.shape[1])
    if not _take_position(state, world, column, row, plan, heading):
        return False
    speed, rise_speed = abs(state.hero.body.vx), max(-state.hero.body.vy, world.motion.jump_speed)
    _fly(
        state,
        world,
        plan,
        heading,
        int(world.motion.coyote_frames) * (plan.takeoff == AT_LAST_MOMENT),
        flight,
    )
    if flight.landing == NOWHERE:
        return False
    move.target, move.wins, move.pickups = flight.landing, flight.wins, flight.pickups
    move.needs = SPRINT if plan.gait == RUNNING else 0
    move.risk = int(_risk(world, move, speed, rise_speed, flight.bumped))
    return flight.wins or flight.pickups > 0 or not _share_a_floor(world.cells, int(move.source), int(move.target))


@entry
def _try_leaps(states: Table, world: Terrain, places: NDArray[np.int64], moves: Table, flight: Flight) -> int:
    count = 0
    for index in range(len(places)):
        for plan in range(IMPROVISED + 1, len(PLANS)):
            for heading in (1, -1):
                move = moves[count]
                move.source, move.plan, move.heading = places[index], plan, heading
                count += _try_leap(states[0], world, move, flight)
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
        if plan.gait == PLANS[leap.plan].gait and plan.takeoff == FROM_MIDDLE:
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


def timing_window(states: Table, world: Terrain, leap: Move) -> int | None:
    cells, motion, plan = world.cells, world.motion, PLANS[leap.plan]
    (column, row), target = (cell_of(int(place), cells.shape[1]) for place in (leap.source, leap.target))
    uses_lift = track_at(cells, column, row) != NONE or track_at(cells, *target) != NONE
    on_spring = cells[min(row + 1, len(cells) - 1), column].traits & SPRING
    is_a_running_jump = plan.gait != STANDING and plan.hold != _NO_JUMP and abs(target[0] - column) > 2
    if uses_lift or on_spring or not is_a_running_jump or leap.risk < LEAP_RISK + TIGHTNESS_RISK // LONGEST_WINDOW**2:
        return None
    run = sum(floor_beside(cells, column, row, side) for side in (-1, 1)) + 2
    top_speed = top_speed_of(plan, motion)
    last_frame = int(run / top_speed + top_speed / motion.acceleration) + motion.coyote_frames + 2
    frames = _longest_window(states, world._replace(lifts=world.lifts[:0]), leap, last_frame, new(Flight))
    return frames if 0 < frames < LONGEST_WINDOW else None


def _with_tracks_as_floors(world: Terrain) -> Terrain:
    cells = world.cells.copy()
    cells["traits"][1:][cells["track"][:-1] != NONE] |= ONE_WAY
    return world._replace(cells=cells, lifts=world.lifts[:0])


def _walks(world: Terrain, standing: NDArray[np.bool_]) -> list[Table]:
    """Steps along a floor, rides along a lift's track, and the last step of all: standing in the goal."""
    columns = standing.shape[1]
    traits = np.pad(world.cells["traits"], ((1, 1), (0, 0)))
    on_spring = traits[1:] & SPRING != 0
    track = np.pad(world.cells["track"], ((1, 0), (0, 0)), constant_values=NONE)
    rows, across = np.nonzero(standing & ~on_spring)
    walks = []
    for dx, dy in ((0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)):
        to_rows, to_across = np.clip(rows + dy, 0, len(standing) - 1), np.clip(across + dx, 0, columns - 1)
        linked = standing[to_rows, to_across] & (track[rows, across] == track[to_rows, to_across])
        linked &= (to_rows - rows == dy) & (to_across - across == dx)
        if dy:
            linked &= track[rows, across] != NONE
        elif not dx:
            linked &= traits[rows, across] & GOAL != 0
        moves = table(Move, int(linked.sum()))
        moves["source"] = (rows * columns + across)[linked]
        moves["target"] = (to_rows * columns + to_across)[linked]
        moves["pickups"] = traits[to_rows, to_across][linked] & PICKUP != 0
        moves["plan"], moves["heading"], moves["wins"] = WALK, dx or 1, dx == dy == 0
        walks.append(moves)
    return walks


def _safest(leaps: Table) -> Table:
    """Of the leaps that differ only in how they are done, the least risky, in their first order."""
    kinds = [leaps[name] for name in ("pickups", "needs", "wins", "target", "source")]
    order = np.lexsort((leaps["risk"], *kinds))
    is_first = np.any([np.diff(kind[order].astype(np.int64), prepend=NOWHERE) != 0 for kind in kinds], axis=0)
    return leaps[np.sort(order[is_first])]


def survey(states: Table, world: Terrain, spawn: tuple[int, int], check: Callable[[], None]) -> Survey:
    still = _with_tracks_as_floors(world)
    standing = standing_room(still.cells["traits"])
    solid = still.cells["traits"] & SOLID != 0
    for above in range(1, int(np.ceil(world.motion.height))):
        standing[1 + above :] &= ~solid[:-above]
    found = _walks(still, standing)
    places, flight = np.flatnonzero(standing), new(Flight)
    scratch = table(Move, PLACES_AT_A_TIME * 2 * len(PLANS))
    for first in range(0, len(places), PLACES_AT_A_TIME):
        count = _try_leaps(states, still, places[first : first + PLACES_AT_A_TIME], scratch, flight)
        found.append(_safest(scratch[:count]))
        check()
    column, row = spawn
    landing_row = row + int(np.argmax(standing[row + 1 :, column]))
    longest_wait = 2 * int(world.lifts["frames_each_way"].max(initial=0))
    moves = np.concatenate(found, dtype=found[0].dtype)
    rests = standing & standing_room(world.cells["traits"])
    rests[:-1] &= world.cells["traits"] & SPRING == 0
    return Survey(
        moves,
        rests.ravel(),
        place_of(column, landing_row, standing.shape[1]),
        longest_wait,
        int(flight.steps),
    )
