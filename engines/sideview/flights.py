"""Flies one leap in the engine, without enemies."""

from math import floor

import numpy as np

from engines.compiling import inner
from engines.records import Int, Record, Table
from engines.route import NOWHERE, Move, cell_of, place_of
from engines.sideview.ballistics import speed_after_run_up
from engines.sideview.collision import SKIN, traits_at
from engines.sideview.data import DEADLY, GOAL, LEFT, NONE, ON_FOOT, PICKUP, RIGHT, SPRING, SideViewState, Terrain
from engines.sideview.footing import brink, find_foothold, floor_beside, track_at
from engines.sideview.gait import go_across, move, take_stance
from engines.sideview.hazards import AMPLE, clearance
from engines.sideview.movement import has_fallen_out, launch, place_hero, traction_of, traits_touched
from engines.sideview.plans import AT_LAST_MOMENT, FROM_MIDDLE, PLANS, STANDING, Plan, planned_action, top_speed_of
from engines.sideview.sweeps import Sweep, note_tile

LONGEST_FLIGHT = 600  # frames
EDGE_MARGIN = 0.02
SLIDING_SLIP = 3  # times that, since a wall jump must wait for the wall


class Flight(Record):
    sweep: Sweep  # of all flights since it was begun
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
def fly(state: SideViewState, world: Terrain, plan: Plan, heading: int, approach: int, flight: Flight) -> None:
    """Run `approach` frames, follow the plan, and stop at the first landing after it."""
    hero, body, cells = state.hero, state.hero.body, world.cells
    flight.landing, flight.pickups, flight.clearance = NOWHERE, 0, AMPLE
    flight.wins = flight.bumped = flight.swept = has_flown = on_pickup = False
    for frame in range(-approach, LONGEST_FLIGHT):
        flight.steps += 1
        if move(state, world, planned_action(plan, world.motion, heading, frame)) != NONE:
            flight.bumped = True
        note_tile(flight.sweep, floor(body.x), floor(body.y - body.height / 2))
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
def stand_ready(
    state: SideViewState, world: Terrain, column: int, row: int, takeoff: int, gait: int, heading: int
) -> bool:
    """Stand at the take-off, as fast as the floor behind allows. False if there is no such take-off here."""
    hero, motion, cells = state.hero, world.motion, world.cells
    on_spring = traits_at(state, cells, column, row + 1) & SPRING != 0
    if takeoff != FROM_MIDDLE:
        last_x, is_walled = brink(state, world, column, row, heading)
        if on_spring or is_walled or floor_beside(cells, column, row, heading) > 0:
            return False
        reach = (last_x - hero.body.x) * heading - EDGE_MARGIN
        hero.body.x += heading * (reach if takeoff == AT_LAST_MOMENT else min(reach, 0.5))
    if gait != STANDING:
        run_up = (hero.body.x - column - 0.5) * heading + floor_beside(cells, column, row, -heading) + 0.5
        hero.body.vx = heading * speed_after_run_up(
            motion, 0.0, top_speed_of(gait, motion), run_up * traction_of(hero, motion)
        )
    hero.body.grounded, hero.coyote = True, motion.coyote_frames + 1
    if on_spring:
        launch(hero, motion.spring_speed, False)
    return True


@inner
def share_a_floor(cells: Table, one: int, other: int) -> bool:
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
def perform(state: SideViewState, world: Terrain, leap: Move, lateness: int, flight: Flight) -> bool:
    """Fly a leap that starts some frames late, or early. False if its plan does not apply at its source."""
    hero, plan, heading = state.hero, PLANS[leap.plan], int(leap.heading)
    column, row = cell_of(int(leap.source), world.cells.shape[1])
    place_hero(state, world.motion, column, row)
    if plan.stance == ON_FOOT and not stand_ready(state, world, column, row, plan.takeoff, plan.gait, heading):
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
    fly(state, world, plan, heading, approach, flight)
    if plan.stance == ON_FOOT:
        flight.speed = speed
    flight.rise_speed = rise_speed if plan.stance == ON_FOOT else max(flight.rise_speed, rise_speed)
    return True


def stilled(world: Terrain) -> Terrain:
    """Without lifts and moving saws, whose timing is the player's to find."""
    saws = world.saws.copy()
    saws["width"][(saws["travel_x"] != 0) | (saws["travel_y"] != 0)] = -np.inf
    return world._replace(lifts=world.lifts[:0], saws=saws)
