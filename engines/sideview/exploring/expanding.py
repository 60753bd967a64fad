"""Finds the moves from each node, and the nodes that they lead to."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.compiling import entry, inner, outlined
from engines.graph import Integers
from engines.records import Int, Record, Table, assign
from engines.route import IMPROVISED, NOWHERE, WALK, Move, cell_of
from engines.sideview.data import (
    CRUMBLING,
    JUMP,
    LEFT,
    LEFT_BELT,
    NONE,
    ON_FOOT,
    RIGHT,
    RIGHT_BELT,
    SPRINT,
    TIMED,
    Terrain,
)
from engines.sideview.exploring.trials import (
    FIRST_SNAPSHOT,
    MOST_TOUCHES,
    WORKING,
    Bench,
    Trial,
    set_down_at,
    try_script,
)
from engines.sideview.flights import share_a_floor
from engines.sideview.footing import floor_beside, track_at
from engines.sideview.hazards import AMPLE
from engines.sideview.leaps import GRAZE_RISK, LEAP_RISK, LIFT_RISK, NARROW_RISKS, SPRINT_RISK, SWEPT_RISK
from engines.sideview.plans import AT_LAST_MOMENT, PLANS
from engines.sideview.scripts import DEEP, STEP, Script

PLAN_COUNT = len(PLANS)
MOST_LAYERS = 512
UNSTEADY = CRUMBLING | TIMED | LEFT_BELT | RIGHT_BELT

# Risks, in tenths of a tile, besides those in `leaps`.
PRESS_RISK, DEEP_RISK, CLINGING_RISK, MIDAIR_RISK, LAST_MOMENT_RISK = 14, 30, 15, 25, 20
FRAMES_PER_RISK = 12
SLIPS = -3, 3, -1, 1, -6, 6  # frames
ASTRAY_RISKS = 25, 25, 50, 50, 6, 6  # if the leap, so mistimed, lands elsewhere
FATAL_RISKS = 70, 70, 140, 140, 20, 20


class Node(Record):
    number: Int
    is_set_down: bool  # its snapshot stands still, with no past. Any other is as the hero first arrived
    rests: bool


class Touches(Record):
    count: Int
    objectives: Annotated[list[Int], MOST_TOUCHES]


class Tally(Record):
    move: Move  # being tried
    touches: Touches
    nodes: Int
    layers: Int
    most_layers: Int
    moves: Int
    first_move: Int  # of the node being expanded


class Graph(NamedTuple):
    """Each node has a row of `nodes`, and a snapshot that many rows past FIRST_SNAPSHOT."""

    stages: Integers
    rows: NDArray[np.int32]  # [node] -> its row plus one, or 0
    nodes: Table
    moves: Table
    touches: Table  # of each move
    tally: Tally


@inner
def _plane(world: Terrain) -> int:
    return int((world.cells.shape[0] + 1) * world.cells.shape[1])


@inner
def _node_number(graph: Graph, world: Terrain, place: int, stage: int) -> int:
    """NOWHERE if that would take a layer too many."""
    layer, tally = 0, graph.tally
    while layer < tally.layers and graph.stages[layer] != stage:
        layer += 1
    if layer == tally.most_layers:
        return NOWHERE
    graph.stages[layer], tally.layers = stage, max(tally.layers, layer + 1)
    return layer * _plane(world) + place


@outlined
def add_node(graph: Graph, bench: Bench, place: int, stage: int) -> int:
    """Of the working state, which it overwrites. NOWHERE if there is no room."""
    states, tally, number = bench.states, graph.tally, _node_number(graph, bench.world, place, stage)
    if number == NOWHERE or graph.rows[number]:
        return number
    if tally.nodes == min(len(graph.nodes), len(states) - FIRST_SNAPSHOT):
        return NOWHERE
    node, snapshot = graph.nodes[tally.nodes], FIRST_SNAPSHOT + tally.nodes
    tally.nodes += 1
    assign(states[snapshot], states[WORKING])
    graph.rows[number] = tally.nodes
    node.number = number
    node.is_set_down = node.rests = states[WORKING].hero.body.grounded and set_down_at(bench, place, stage)
    if node.is_set_down:
        assign(states[snapshot], states[WORKING])
        column, row = cell_of(place, bench.world.cells.shape[1])
        node.rests = not (
            states[WORKING].hero.underfoot & UNSTEADY or (row >= 0 and bench.world.cells[row, column].swept)
        )
    return number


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
def _twin_of(graph: Graph) -> int:
    """The row of a move that differs from the one being tried only in how it is done, or else the next free row."""
    tally, move = graph.tally, graph.tally.move
    for row in range(tally.first_move, tally.moves):
        other, touches = graph.moves[row], graph.touches[row]
        is_alike = other.target == move.target and other.needs == move.needs and other.wins == move.wins
        is_alike = is_alike and other.pickups == move.pickups and touches.count == tally.touches.count
        for index in range(touches.count * is_alike):
            is_alike = is_alike and touches.objectives[index] == tally.touches.objectives[index]
        if is_alike:
            return row
    return int(tally.moves)


@inner
def _add_slip_risks(graph: Graph, bench: Bench, row: int, script: Script, risk_to_beat: int) -> None:
    move, trial, cells = graph.tally.move, bench.trial, bench.world.cells
    place, target, stage = move.source % _plane(bench.world), int(trial.place), trial.stage
    to_x, to_y = cell_of(target, cells.shape[1])
    for index in range(len(SLIPS)):
        if move.risk >= risk_to_beat:
            return
        if not try_script(
            bench, FIRST_SNAPSHOT + row, place, script, int(move.script), int(move.heading), SLIPS[index]
        ):
            move.risk += FATAL_RISKS[index]
        elif not trial.wins:
            x, y = cell_of(int(trial.place), cells.shape[1])
            is_near = (abs(x - to_x) <= 1 and abs(y - to_y) <= 1) or share_a_floor(cells, target, int(trial.place))
            is_as_good = is_near and trial.stage == stage and trial.touch_count >= graph.tally.touches.count
            move.risk += 0 if is_as_good and not move.wins else ASTRAY_RISKS[index]


@inner
def _describe(graph: Graph, bench: Bench, source: int, script: Script, number: int, heading: int) -> None:
    """The trial just made, as a move. A step is a walk, unless it leaves the ground, or a lift, or gets on one."""
    move, trial, cells = graph.tally.move, bench.trial, bench.world.cells
    place = source % _plane(bench.world)
    track = track_at(cells, *cell_of(place, cells.shape[1]))
    is_walk = (
        script.kind == STEP
        and not trial.has_flown
        and track == track_at(cells, *cell_of(int(trial.place), cells.shape[1]))
    )
    move.source, move.heading, move.wins, move.pickups = source, heading, trial.wins, trial.pickups
    move.plan = WALK if is_walk else number if number < PLAN_COUNT and script.stance == ON_FOOT else IMPROVISED
    move.script, move.buttons = number, trial.buttons * (is_walk and track == NONE)
    move.needs = trial.buttons & ~(LEFT | RIGHT | JUMP)
    move.is_piloted, move.is_timed, move.is_instant = True, trial.is_timed, trial.is_instant
    move.risk = trial.frames // FRAMES_PER_RISK if is_walk else _base_risk(script, trial, bench)
    graph.tally.touches.count = trial.touch_count
    for index in range(trial.touch_count):
        graph.tally.touches.objectives[index] = trial.touches[index]


@inner
def _keep(graph: Graph, row: int) -> None:
    assign(graph.moves[row], graph.tally.move)
    assign(graph.touches[row], graph.tally.touches)
    graph.tally.moves = max(graph.tally.moves, row + 1)


@inner
def _try_move(graph: Graph, bench: Bench, row: int, script: Script, number: int, heading: int) -> None:
    node, move, trial, plane = graph.nodes[row], graph.tally.move, bench.trial, _plane(bench.world)
    place = node.number % plane
    if not try_script(
        bench, FIRST_SNAPSHOT + row, place, script, number, heading, 0
    ) or trial.frames <= script.last_press * (script.presses > 0):
        return
    _describe(graph, bench, int(node.number), script, number, heading)
    changes_nothing = (
        not (trial.wins or trial.pickups or trial.touch_count) and trial.stage == graph.stages[node.number // plane]
    )
    is_along_a_floor = (
        script.kind != STEP and node.is_set_down and share_a_floor(bench.world.cells, place, int(trial.place))
    )
    if changes_nothing and (
        trial.place == place
        or (
            is_along_a_floor
            and (node.rests or track_at(bench.world.cells, *cell_of(place, bench.world.cells.shape[1])) != NONE)
        )
    ):
        return
    move.target = (
        node.number - place + trial.place if trial.wins else add_node(graph, bench, int(trial.place), trial.stage)
    )
    if move.target == NOWHERE:
        return
    twin = _twin_of(graph)
    risk_to_beat = graph.moves[twin].risk if twin < graph.tally.moves else np.iinfo(np.int16).max
    if script.kind != STEP:
        _add_slip_risks(graph, bench, row, script, int(risk_to_beat))
    if move.risk < risk_to_beat:
        _keep(graph, twin)


@inner
def _ride_up_and_down(graph: Graph, bench: Bench, source: int) -> None:
    """A lift's track stands in as one-way floors, which steps join only sideways."""
    cells, move, plane = bench.world.cells, graph.tally.move, _plane(bench.world)
    place, stage = source % plane, graph.stages[source // plane]
    column, row = cell_of(place, cells.shape[1])
    track = track_at(cells, column, row)
    for way in (-1, 1):
        beyond = place + way * cells.shape[1]
        if track != NONE and track_at(cells, column, row + way) == track and set_down_at(bench, beyond, stage):
            move.source, move.target, move.plan, move.heading = source, add_node(graph, bench, beyond, stage), WALK, 1
            move.needs = move.risk = move.pickups = move.script = move.buttons = graph.tally.touches.count = 0
            move.is_piloted, move.is_timed, move.is_instant, move.wins = True, True, False, False
            if move.target != NOWHERE:
                _keep(graph, int(graph.tally.moves))


@entry
def expand(states: Table, bench: Bench, graph: Graph, row: int, scripts: Table, chosen: Integers) -> None:
    """Try the chosen scripts from one node. A row of NONE only adds the node of the working state."""
    if row == NONE:
        add_node(graph, bench, int(bench.trial.place), bench.trial.stage)
        return
    node = graph.nodes[row]
    graph.tally.first_move = graph.tally.moves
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
                    _try_move(graph, bench, row, script, number, heading)
    if node.is_set_down:
        _ride_up_and_down(graph, bench, int(node.number))
