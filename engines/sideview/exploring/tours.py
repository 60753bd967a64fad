"""Puts a level's objectives in order, and gives each a copy of the layers in which the route leads to it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.graph import UNREACHED, Integers, distances_to
from engines.records import Table, concatenated
from engines.route import MOST_NODES, Grid, Survey
from engines.sideview.data import NONE

RISK_PER_TILE = 10
DETOUR = 60  # tiles farther from an objective than its leg began, within which a player who strays finds the way back
PATIENCE = 600  # frames that an enemy may take to defeat
HEIGHT_WEIGHTS = 0.5, 3.0  # of a row below an enemy's home, and above it, beside a column


class Objectives(NamedTuple):
    marks: NDArray[np.int32]  # of each; NONE for the goal, which comes last
    cells: NDArray[np.int32]  # [row, column] -> the number of one that is met by touching this cell, or NONE
    homes: Table  # of the enemies, if they are the objectives


def _meetings(survey: Survey, grid: Grid, objectives: Objectives, touches: Table) -> list[Integers]:
    """For each objective, the moves that meet it. For an enemy, those are the ones that end nearest to its home."""
    if len(objectives.homes):
        x, y = grid.cells(survey.moves["target"])
        below, above = HEIGHT_WEIGHTS
        aways = (abs(x - it.column) + np.maximum(below * (y - it.row), above * (it.row - y)) for it in objectives.homes)
        return [np.flatnonzero(away == away.min(initial=np.inf)) for away in aways]
    rows, slots = np.nonzero(np.arange(touches["objectives"].shape[1]) < touches["count"][:, None])
    touched = touches["objectives"][rows, slots]
    return [rows[touched == number] for number in range(len(objectives.marks))]


class _Distances:
    """From each node to each objective."""

    def __init__(self, survey: Survey, grid: Grid, meetings: list[Integers]) -> None:
        moves = survey.moves
        (x, y), (to_x, to_y) = grid.cells(moves["source"]), grid.cells(moves["target"])
        lengths = np.where(moves["is_instant"], 1, np.maximum(np.maximum(abs(to_x - x), abs(to_y - y)), 1))
        self.costs = lengths.astype(np.int64) + moves["risk"] // RISK_PER_TILE
        nodes, ends = np.unique(
            np.concatenate([moves["source"], moves["target"], [survey.entrance]]), return_inverse=True
        )
        self.sources, self.targets, (self.entrance,) = np.split(ends, [len(moves), 2 * len(moves)])
        self._count = len(nodes)
        self.to = np.array([self._to_moves(rows) for rows in meetings])

    def _to_moves(self, rows: Integers) -> Integers:
        ends = np.full(self._count, UNREACHED)
        np.minimum.at(ends, self.sources[rows], self.costs[rows])
        return distances_to(ends, self.sources, self.targets, self.costs)

    def best_of(self, rows: Integers, node: int) -> int:
        """The one of these moves that is soonest made from a node."""
        starts = np.full(self._count, UNREACHED)
        starts[node] = 0
        return int(
            rows[
                np.argmin(
                    distances_to(starts, self.targets, self.sources, self.costs)[self.sources[rows]] + self.costs[rows]
                )
            ]
        )


def _order(distances: _Distances, meetings: list[Integers], has_goal: bool) -> list[tuple[int, int]] | None:
    """Each objective, with its distance from the last: the nearest after which all the others are still in reach."""
    is_left, node, order = np.ones(len(meetings), bool), int(distances.entrance), []
    while is_left.any():
        waiting = np.flatnonzero(is_left)
        waiting = waiting[:-1] if has_goal and len(waiting) > 1 else waiting
        for number in waiting[np.argsort(distances.to[waiting, node], kind="stable")].tolist():
            is_left[number], rows = False, meetings[number]
            is_fine = (distances.to[is_left][:, distances.targets[rows]] != UNREACHED).all(axis=0)
            if distances.to[number, node] != UNREACHED and is_fine.any():
                order.append((number, int(distances.to[number, node])))
                node = int(distances.targets[distances.best_of(rows[is_fine], node)])
                break
            is_left[number] = True
        else:
            return None
    return order


def toured(survey: Survey, grid: Grid, objectives: Objectives, touches: Table) -> Survey:
    """With no moves that win, if the objectives cannot all be met, or are too many to plan for."""
    assert survey.guide
    nodes, meetings = len(survey.rests), _meetings(survey, grid, objectives, touches)
    if nodes * len(meetings) > MOST_NODES or not all(map(len, meetings)):
        return survey
    distances = _Distances(survey, grid, meetings)
    if (order := _order(distances, meetings, objectives.marks[-1] == NONE)) is None:
        return survey
    legs = []
    for leg, (number, length) in enumerate(order):
        is_near = distances.to[number, distances.sources] <= length + DETOUR
        moves = survey.moves[is_near]
        meets = np.isin(np.flatnonzero(is_near), meetings[number])
        moves["source"] += leg * nodes
        moves["wins"] = meets & (leg == len(order) - 1)
        moves["target"] += (leg + (meets & ~moves["wins"])) * nodes
        legs.append(moves)
    return survey._replace(
        moves=concatenated(legs),
        rests=np.tile(survey.rests, len(order)),
        longest_wait=survey.longest_wait + PATIENCE * (len(objectives.homes) > 0),
        has_sections=False,
        guide=survey.guide._replace(tour=objectives.marks[[number for number, _ in order]]),
    )
