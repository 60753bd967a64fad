"""Adds the moves that were found from a node to the graph, with the nodes that they lead to."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.compiling import inner, outlined
from engines.graph import Integers
from engines.records import Int, Record, Table, assign
from engines.route import NOWHERE, WALK, cell_of
from engines.sideview.data import CRUMBLING, LEFT_BELT, NONE, RIGHT_BELT, TIMED, Terrain
from engines.sideview.exploring.expanding import Find, Node
from engines.sideview.exploring.trials import WORKING, Bench, set_down_at, try_script
from engines.sideview.footing import track_at

MOST_LAYERS = 512
MOST_RIDES = 2  # from one node
UNSTEADY = CRUMBLING | TIMED | LEFT_BELT | RIGHT_BELT


class Tally(Record):
    nodes: Int
    layers: Int
    most_layers: Int
    moves: Int


class Graph(NamedTuple):
    """Each node has a row of `nodes` and of `snapshots`. The caller leaves room in these tables."""

    stages: Integers
    rows: NDArray[np.int32]  # [node] -> its row plus one, or 0
    nodes: Table
    snapshots: Table
    moves: Table
    touches: Table  # of each move
    tally: Tally


@inner
def _node_number(graph: Graph, world: Terrain, place: int, stage: int) -> int:
    """NOWHERE if that would take a layer too many."""
    layer, tally = 0, graph.tally
    while layer < tally.layers and graph.stages[layer] != stage:
        layer += 1
    if layer == tally.most_layers:
        return NOWHERE
    graph.stages[layer], tally.layers = stage, max(tally.layers, layer + 1)
    return int(layer * (world.cells.shape[0] + 1) * world.cells.shape[1] + place)


@outlined
def add_node(graph: Graph, bench: Bench, place: int, stage: int) -> int:
    """Of the working state, which it overwrites. NOWHERE if there is no layer for it."""
    working, tally, number = bench.states[WORKING], graph.tally, _node_number(graph, bench.world, place, stage)
    if number == NOWHERE or graph.rows[number]:
        return number
    node, snapshot = graph.nodes[tally.nodes], graph.snapshots[tally.nodes]
    tally.nodes += 1
    assign(snapshot, working)
    graph.rows[number] = tally.nodes
    node.number, node.place, node.stage = number, place, stage
    node.is_set_down = node.rests = working.hero.body.grounded and set_down_at(bench, place, stage)
    if node.is_set_down:
        assign(snapshot, working)
        column, row = cell_of(place, bench.world.cells.shape[1])
        node.rests = not (working.hero.underfoot & UNSTEADY or (row >= 0 and bench.world.cells[row, column].swept))
    return number


@inner
def _target_of(graph: Graph, bench: Bench, node: Node, find: Find, scripts: Table) -> int:
    """A new node's snapshot comes from playing again the first script that got there."""
    place = int(find.move.target)
    if find.move.wins:
        return int(node.number - node.place + place)
    number = _node_number(graph, bench.world, place, find.stage)
    if number != NOWHERE and not graph.rows[number]:
        script = int(find.first_script)
        try_script(bench, int(node.place), scripts[script], script, int(find.first_heading), 0)
        add_node(graph, bench, place, find.stage)
    return number


@inner
def _ride_up_and_down(graph: Graph, bench: Bench, node: Node) -> None:
    """A lift's track stands in as one-way floors, which steps join only sideways."""
    cells = bench.world.cells
    column, row = cell_of(int(node.place), cells.shape[1])
    track = track_at(cells, column, row)
    for way in (-1, 1):
        beyond = node.place + way * cells.shape[1]
        if track != NONE and track_at(cells, column, row + way) == track and set_down_at(bench, beyond, node.stage):
            move = graph.moves[graph.tally.moves]
            move.source, move.target = node.number, add_node(graph, bench, beyond, node.stage)
            move.plan, move.heading, move.is_piloted, move.is_timed = WALK, 1, True, True
            graph.tally.moves += move.target != NOWHERE


@inner
def link(graph: Graph, bench: Bench, node: Node, scripts: Table, finds: Table) -> None:
    """`finds` are of the node whose snapshot is the bench's origin."""
    tally = graph.tally
    for index in range(len(finds)):
        target = _target_of(graph, bench, node, finds[index], scripts)
        if target != NOWHERE:
            move = graph.moves[tally.moves]
            assign(move, finds[index].move)
            assign(graph.touches[tally.moves], finds[index].touches)
            move.source, move.target = node.number, target
            tally.moves += 1
    if node.is_set_down:
        _ride_up_and_down(graph, bench, node)
