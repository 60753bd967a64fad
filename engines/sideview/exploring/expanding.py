"""Finds the moves from one node. They depend only on its snapshot and on the tiles that the trials come near."""

from typing import Annotated

import numpy as np

from engines.compiling import inner
from engines.graph import Integers
from engines.records import Int, Record, Short, Table, assign
from engines.route import IMPROVISED, WALK, Move, cell_of
from engines.sideview.data import JUMP, LEFT, NONE, ON_FOOT, RIGHT, SPRINT
from engines.sideview.exploring.trials import MOST_TOUCHES, WORKING, Bench, Trial, try_script
from engines.sideview.flights import share_a_floor
from engines.sideview.footing import floor_beside, track_at
from engines.sideview.hazards import AMPLE
from engines.sideview.leaps import GRAZE_RISK, LEAP_RISK, LIFT_RISK, NARROW_RISKS, SPRINT_RISK, SWEPT_RISK
from engines.sideview.plans import AT_LAST_MOMENT, PLANS
from engines.sideview.scripts import DEEP, STEP, Script
from engines.sideview.sweeps import begin_sweep

PLAN_COUNT = len(PLANS)

# Risks, in tenths of a tile, besides those in `leaps`.
PRESS_RISK, DEEP_RISK, CLINGING_RISK, MIDAIR_RISK, LAST_MOMENT_RISK = 14, 30, 15, 25, 20
FRAMES_PER_RISK = 12
SLIPS = -3, 3, -1, 1, -6, 6  # frames
ASTRAY_RISKS = 25, 25, 50, 50, 6, 6  # if the leap, so mistimed, lands elsewhere
FATAL_RISKS = 70, 70, 140, 140, 20, 20


class Node(Record):
    stage: int
    number: Int
    place: Int
    is_set_down: bool  # its snapshot stands still, with no past. Any other is as the hero first arrived
    rests: bool


class Touches(Record):
    count: Int
    objectives: Annotated[list[Int], MOST_TOUCHES]


class Find(Record):
    move: Move  # its source and target are places
    touches: Touches
    stage: int  # at the target
    first_script: Short  # of those that made this move, of which it has the safest
    first_heading: Short


@inner
def _base_risk(script: Script, trial: Trial, bench: Bench) -> int:
    cells, hero = bench.world.cells, bench.states[WORKING].hero
    column, row = cell_of(int(trial.place), cells.shape[1])
    beside = floor_beside(cells, column, row, -1) + floor_beside(cells, column, row, 1)
    risk = LEAP_RISK + PRESS_RISK * script.presses + DEEP_RISK * (script.kind == DEEP) + trial.frames // FRAMES_PER_RISK
    if trial.wins:
        pass
    elif track_at(cells, column, row) != NONE:
        risk += LIFT_RISK
    elif not hero.body.grounded:
        risk += CLINGING_RISK if trial.is_clinging else MIDAIR_RISK
    elif beside < len(NARROW_RISKS):
        risk += NARROW_RISKS[beside]
    graze = 1 - trial.clearance / AMPLE
    risk += int(GRAZE_RISK / 4 * graze * graze * graze) + SWEPT_RISK * trial.is_timed
    return int(
        risk + SPRINT_RISK * (trial.buttons & SPRINT != 0) + LAST_MOMENT_RISK * (script.takeoff == AT_LAST_MOMENT)
    )


@inner
def _twin_of(finds: Table, count: int) -> int:
    """The row of a find that differs from the one in row `count` only in how it is done, or else that row."""
    find, move = finds[count], finds[count].move
    for row in range(count):
        other, touches = finds[row].move, finds[row].touches
        is_alike = other.target == move.target and finds[row].stage == find.stage and other.needs == move.needs
        is_alike = is_alike and other.wins == move.wins and other.pickups == move.pickups
        is_alike = is_alike and touches.count == find.touches.count
        for index in range(touches.count * is_alike):
            is_alike = is_alike and touches.objectives[index] == find.touches.objectives[index]
        if is_alike:
            return row
    return count


@inner
def _add_slip_risks(find: Find, bench: Bench, script: Script, risk_to_beat: int) -> None:
    move, trial, cells = find.move, bench.trial, bench.world.cells
    to_x, to_y = cell_of(int(move.target), cells.shape[1])
    for index in range(len(SLIPS)):
        if move.risk >= risk_to_beat:
            return
        if not try_script(bench, int(move.source), script, int(move.script), int(move.heading), SLIPS[index]):
            move.risk += FATAL_RISKS[index]
        elif not trial.wins:
            x, y = cell_of(int(trial.place), cells.shape[1])
            is_near = abs(x - to_x) <= 1 and abs(y - to_y) <= 1
            is_near = is_near or share_a_floor(cells, int(move.target), int(trial.place))
            is_as_good = is_near and trial.stage == find.stage and trial.touch_count >= find.touches.count
            move.risk += 0 if is_as_good and not move.wins else ASTRAY_RISKS[index]


@inner
def _describe(find: Find, bench: Bench, place: int, script: Script, number: int, heading: int) -> None:
    """The trial just made, as a move. A step is a walk, unless it leaves the ground, or a lift, or gets on one."""
    move, trial, cells = find.move, bench.trial, bench.world.cells
    track = track_at(cells, *cell_of(place, cells.shape[1]))
    is_walk = (
        script.kind == STEP
        and not trial.has_flown
        and track == track_at(cells, *cell_of(int(trial.place), cells.shape[1]))
    )
    move.source, move.target, find.stage = place, trial.place, trial.stage
    move.heading, move.wins, move.pickups = heading, trial.wins, trial.pickups
    move.plan = WALK if is_walk else number if number < PLAN_COUNT and script.stance == ON_FOOT else IMPROVISED
    move.script, move.buttons = number, trial.buttons * (is_walk and track == NONE)
    move.needs = trial.buttons & ~(LEFT | RIGHT | JUMP)
    move.is_piloted, move.is_timed, move.is_instant = True, trial.is_timed, trial.is_instant
    move.risk = trial.frames // FRAMES_PER_RISK if is_walk else _base_risk(script, trial, bench)
    find.first_script, find.first_heading, find.touches.count = number, heading, trial.touch_count
    for index in range(trial.touch_count):
        find.touches.objectives[index] = trial.touches[index]


@inner
def _is_pointless(bench: Bench, node: Node, script: Script) -> bool:
    """The trial just made gained nothing, and ended where it began or where a walk would have led."""
    trial, cells, place = bench.trial, bench.world.cells, int(node.place)
    if trial.wins or trial.pickups or trial.touch_count or trial.stage != node.stage:
        return False
    is_along_a_floor = script.kind != STEP and node.is_set_down and share_a_floor(cells, place, int(trial.place))
    is_steady = node.rests or track_at(cells, *cell_of(place, cells.shape[1])) != NONE
    return bool(trial.place == place or (is_along_a_floor and is_steady))


@inner
def _try_move(finds: Table, count: int, bench: Bench, node: Node, script: Script, number: int, heading: int) -> int:
    """The count of finds afterwards."""
    has_arrived = try_script(bench, int(node.place), script, number, heading, 0)
    has_ended_early = bench.trial.frames <= script.last_press * (script.presses > 0)
    if not has_arrived or has_ended_early or _is_pointless(bench, node, script):
        return count
    find = finds[count]
    _describe(find, bench, int(node.place), script, number, heading)
    twin = _twin_of(finds, count)
    risk_to_beat = finds[twin].move.risk if twin < count else np.iinfo(np.int16).max
    if script.kind != STEP:
        _add_slip_risks(find, bench, script, int(risk_to_beat))
    if twin < count and find.move.risk < risk_to_beat:
        assign(finds[twin].move, find.move)
    return count + (twin == count)


@inner
def expand(bench: Bench, node: Node, scripts: Table, chosen: Integers, finds: Table) -> int:
    """Try the chosen scripts from the node whose snapshot is the bench's origin. Returns the count of finds."""
    begin_sweep(bench.trial.sweep, *cell_of(int(node.place), bench.world.cells.shape[1]))
    count = 0
    for number in chosen:
        script = scripts[number]
        is_idle = script.kind == STEP and script.buttons == 0 and node.rests
        if (
            script.kind == STEP
            or node.is_set_down == (script.stance == ON_FOOT)
            or (script.lasts > 0 and script.stance != ON_FOOT)
        ):
            for heading in (1, -1):
                if not is_idle and (heading > 0 or script.buttons & (LEFT | RIGHT) or script.stance == ON_FOOT):
                    count = _try_move(finds, count, bench, node, script, number, heading)
    return count
