"""A way through the graph of moves with stops on it, and the legs in which it is played.

Waypoints hold one move for each node. So where a way doubles back, a leg ends and the player is set down for the next.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from engines.graph import UNREACHED, Integers, distances_to
from engines.records import concatenated, table
from engines.route import NOWHERE, WALK, Grid, Mask, Move, Survey
from evolution.routes.planning import PlannedRoute
from levels.shapes import Cell

STRAY_TILES = 10  # round a way, within which a player who leaves it knows how to get back


class Ahead(NamedTuple):
    """Each node's cheapest path to any of some ends."""

    costs: Integers  # UNREACHED if there is none
    next_move: Integers  # NOWHERE at an end


class Graph:
    """A survey's moves, at one persona's costs."""

    def __init__(self, survey: Survey, grid: Grid, costs: Integers) -> None:
        self.moves, self.rests, self.grid, self.costs = survey.moves, survey.rests, grid, costs
        self.sources, self.targets = (survey.moves[end].astype(np.int64) for end in ("source", "target"))
        self.goes_on = np.flatnonzero(~survey.moves["wins"])
        self._x, self._y = grid.cells(self.sources[self.goes_on])

    def ends(self, nodes: Integers | Sequence[int], costs: Integers | int = 0) -> Integers:
        ends = np.full(len(self.rests), UNREACHED)
        ends[nodes] = costs
        return ends

    def toward(self, ends: Integers, rows: Integers | None = None, backward: bool = False) -> Ahead:
        """By these moves only. `backward` gives the paths from the ends instead, and each node's last move."""
        rows = self.goes_on if rows is None else rows
        near, far = self.sources[rows], self.targets[rows]
        near, far = (far, near) if backward else (near, far)
        costs = distances_to(ends, near, far, self.costs[rows])
        is_best = (costs[far] + self.costs[rows] == costs[near]) & (costs[near] < ends[near])
        next_move = np.full(len(ends), NOWHERE)
        next_move[near[is_best][::-1]] = rows[is_best][::-1]
        return Ahead(costs, next_move)

    def follow(self, next_move: Integers, node: int, backward: bool = False) -> list[int]:
        """The moves from a node to an end or a win, or with `backward` from an end to the node."""
        rows, nodes, wins = [], self.sources if backward else self.targets, self.moves["wins"]
        while (row := int(next_move[node])) != NOWHERE:
            rows.append(row)
            if wins[row]:
                break
            node = int(nodes[row])
        return rows[::-1] if backward else rows

    def around(self, steps: Integers) -> Integers:
        x, y = self.grid.cells(np.append(self.sources[steps], self.targets[steps]))
        is_near = (self._x >= x.min() - STRAY_TILES) & (self._x <= x.max() + STRAY_TILES)
        is_near &= (self._y >= y.min() - STRAY_TILES) & (self._y <= y.max() + STRAY_TILES)
        return np.asarray(self.goes_on[is_near])


@dataclass(frozen=True)
class Way:
    road: PlannedRoute  # which it follows to its end, once it has made its stops
    steps: Integers  # rows of the moves
    stops: tuple[int, ...] = ()  # each after so many steps
    exact_step: int | None = None  # a leap that must be made as it was surveyed, since its arc is the point

    def cell_at(self, stop: int) -> Cell:
        node = self.road.moves["target"][self.steps[stop - 1]] if stop else self.road.moves["source"][self.steps[0]]
        return self.road.grid.cells(int(node))


class Leg(NamedTuple):
    route: PlannedRoute
    finish_at: int  # tiles from the end of the route; NOWHERE for the goal


def _stages_of_legs(graph: Graph, way: Way) -> Iterator[list[tuple[int, int]]]:
    """A stage is the steps from one stop to the next. A leg takes in stages until one would revisit a node."""
    stages: list[tuple[int, int]] = []
    for first, last in pairwise(sorted({0, *way.stops, len(way.steps)})):
        passed = graph.sources[way.steps[stages[0][0] if stages else first : first]]
        if np.isin(graph.targets[way.steps[first:last]], passed).any():
            yield stages
            stages = []
        stages.append((first, last))
    yield stages


def _guidance(graph: Graph, way: Way, stages: list[tuple[int, int]]) -> tuple[Integers, Integers]:
    """[node] -> move: to the leg's end, and to the end of the stage that a player there has strayed from."""
    steps = way.steps[stages[0][0] : stages[-1][1]]
    if stages == [(0, len(way.steps))]:
        return way.road.next_move, way.road.next_move
    rows = graph.around(steps)
    plans = [
        way.road.next_move
        if last == len(way.steps)
        else graph.toward(graph.ends([graph.targets[way.steps[last - 1]]]), rows).next_move
        for _, last in stages
    ]
    # Distances from the way, with the stage in their low digits.
    stage_of = np.repeat(range(len(stages)), [last - first for first, last in stages])
    ends = graph.ends(graph.sources[steps], stage_of)
    strayed = distances_to(ends, graph.targets[rows], graph.sources[rows], graph.costs[rows] * len(stages))
    preferred = plans[-1].copy()
    for stage, plan in enumerate(plans[:-1]):
        is_own = (strayed != UNREACHED) & (strayed % len(stages) == stage) & (plan != NOWHERE)
        preferred[is_own] = plan[is_own]
    return plans[-1], preferred


def _leg(graph: Graph, way: Way, stages: list[tuple[int, int]], is_fair: Mask, has_pilot: bool) -> Leg | None:
    (first, _), (_, last), (fallback, preferred) = stages[0], stages[-1], _guidance(graph, way, stages)
    steps = way.steps[first:last]
    if first:  # a player cannot be set down just anywhere
        fair = np.flatnonzero(is_fair[graph.sources[steps]])
        if not len(fair) or fair[0] >= stages[0][1] - first:
            return None
        steps = steps[fair[0] :]
    is_used = np.zeros(len(graph.moves) + 1, bool)  # the last stands for NOWHERE
    is_used[fallback] = is_used[preferred] = is_used[steps] = True
    rows, renumbered = np.flatnonzero(is_used[:-1]), np.append(is_used[:-1].cumsum() - 1, NOWHERE)
    moves, end, is_final = way.road.moves.take(rows), int(graph.targets[steps[-1]]), last == len(way.steps)
    fallback, preferred, own = renumbered[fallback], renumbered[preferred], renumbered[steps]
    if has_pilot:
        moves["is_piloted"] |= moves["is_timed"] & ~np.isin(rows, way.road.steps)
        moves["is_piloted"] |= rows == (NOWHERE if way.exact_step is None else way.steps[way.exact_step])
    if not is_final:
        arrival = table(Move, 1)
        arrival["source"], arrival["target"], arrival["plan"], arrival["wins"] = end, end, WALK, True
        arrival["heading"] = moves["heading"][own[-1]]
        moves, own = concatenated([moves, arrival]), np.append(own, len(moves))
    start = int(graph.sources[steps[0]])
    route = PlannedRoute(graph.grid, moves, graph.rests, fallback, start, way.road.pace).diverted(own, preferred)
    return Leg(route, NOWHERE if graph.moves["wins"][steps[-1]] else int(route.waypoints["remaining"][end]))


def legs_of(graph: Graph, way: Way, is_fair: Mask, has_pilot: bool) -> list[Leg] | None:
    """None if it turns back where nobody can be set down."""
    legs = [_leg(graph, way, stages, is_fair, has_pilot) for stages in _stages_of_legs(graph, way)]
    return None if None in legs else [it for it in legs if it]
