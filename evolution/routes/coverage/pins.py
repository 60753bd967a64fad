"""Plays a route that the designer has pinned: from the spawn, by way of each waypoint in turn, to the goal."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from engines.environment import Environment
from engines.graph import UNREACHED, Integers
from engines.route import NOWHERE, Mask, place_of
from evolution.routes.coverage.traveller import Traveller
from evolution.routes.coverage.ways import Graph, Leg, Way
from levels.legend import Role
from levels.shapes import Cell


class ImpossibleRouteError(Exception):
    def __init__(self, index: int | None, cell: Cell, problem: str) -> None:
        """`index` is that of the waypoint at fault, if one is."""
        where = "it" if index is None else f"waypoint {index + 1}, at column {cell[0]}, row {cell[1]},"
        super().__init__(f"{where} {problem}")
        self.cell = cell


def _place_for(env: Environment, is_known: Mask, index: int, cell: Cell) -> int:
    """A waypoint in the air stands for the floor below it, and one in a floor for its top."""
    (x, y), (columns, rows) = cell, env.grid
    if x >= columns or y >= rows:
        raise ImpossibleRouteError(index, cell, "is outside the level")
    is_floor = env.game.legend.where(env.level.tiles[:, x], Role.SOLID, Role.PLATFORM)
    y -= bool(is_floor[y] and not is_known[place_of(x, y, columns)])
    while not is_known[place := place_of(x, y, columns)]:
        if y >= 0 and is_floor[y]:
            raise ImpossibleRouteError(index, cell, "is inside a wall")
        if y + 1 == rows:
            raise ImpossibleRouteError(index, cell, "has no floor under it")
        if is_floor[y + 1]:
            raise ImpossibleRouteError(index, cell, "is where no player can get to and stand")
        y += 1
    return int(place)


def _reached(graph: Graph, start: int, stops: Sequence[Integers], cells: Sequence[Cell]) -> list[Integers]:
    """For each stop, every node's last move on the way from the stop before. Then the costs of the last stop."""
    ends, last_moves = graph.ends([start]), []
    for index, nodes in enumerate(stops):
        behind = graph.toward(ends, backward=True)
        if (behind.costs[nodes] == UNREACHED).all():
            source = f"waypoint {index}" if index else "the spawn"
            raise ImpossibleRouteError(
                index, cells[index], f"cannot be reached from {source} by any move that was found"
            )
        last_moves.append(behind.next_move)
        ends = graph.ends(nodes, behind.costs[nodes])
    return [*last_moves, ends]


def pinned_way(traveller: Traveller, cells: Sequence[Cell]) -> tuple[Way, list[Leg]]:
    env, graph, road = traveller.env, traveller.graph, traveller.selection.routes[0]
    is_known = np.zeros(env.grid.plane, bool)
    is_known[np.append(graph.sources, graph.targets) % env.grid.plane] = True
    layers = np.arange(0, len(graph.rests), env.grid.plane)
    stops = [layers + _place_for(env, is_known, index, cell) for index, cell in enumerate(cells)]
    *last_moves, costs = _reached(graph, road.entrance, stops, cells)
    ends = [it for it in stops[-1].tolist() if costs[it] != UNREACHED and road.next_move[it] != NOWHERE]
    if not ends:
        raise ImpossibleRouteError(len(cells) - 1, cells[-1], "has no way on to the goal")
    node = min(ends, key=lambda it: costs[it] + graph.costs[graph.follow(road.next_move, it)].sum())
    stages = [graph.follow(road.next_move, node)]
    for last_move in reversed(last_moves):
        stages.insert(0, graph.follow(last_move, node, backward=True))
        node = int(graph.sources[stages[0][0]]) if stages[0] else node
    way = Way(road, np.concatenate(stages).astype(np.int64), tuple(accumulate(map(len, stages[:-1]))))
    if (legs := traveller.legs(way)) is None:
        raise ImpossibleRouteError(None, cells[0], "doubles back where a probe cannot restart a player")
    return way, legs
