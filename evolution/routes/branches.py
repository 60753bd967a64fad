"""Finds the real branches of a route: stretches where another road runs well apart from it, with terrain between.

The search is the penalty method: moves near the roads found so far cost extra, so the cheapest path leaves them
wherever it can. Each fork is decided by the moves around it, so an edit elsewhere changes nothing.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely

from engines.graph import Integers
from engines.records import Table
from engines.route import NOWHERE, Grid, Mask
from evolution.routes.planning import PlannedRoute, lengths_of
from levels.legend import Role
from levels.level import Level

NEAR = 2  # tiles from a road that are still that road
LEAST_TILES = 8  # that a branch runs apart from every other road
# What a tile near a known road costs extra, beside TILE_COST. A likely branch is worth no more trouble than the first.
LIKELY_PENALTY, ANY_PENALTY = 8, 100
MOST_WAYS = 2  # besides the plain one, that each search finds at one fork
MOST_STRETCH = 1.6  # a likely branch is at most this many times as long as the plain way


@dataclass(frozen=True, eq=False)
class Branch:
    fork: int  # steps of the plain route: the first that it replaces, and the first that follows it
    join: int
    steps: Integers  # rows of the moves
    plan: PlannedRoute  # that found it, and knows the way back onto it
    is_shared: bool = False  # it gets a share of the persona's attempts

    @property
    def fork_node(self) -> int:
        return int(self.plan.moves["source"][self.steps[0]])

    @property
    def join_node(self) -> int:
        return int(self.plan.moves["target"][self.steps[-1]])

    def overlaps(self, other: "Branch") -> bool:
        return self.fork < other.join and other.fork < self.join


def near_to(moves: Table, grid: Grid) -> Mask:
    """[place]: within NEAR of the straight lines that these moves make."""
    (x, y), (to_x, to_y), lengths = grid.cells(moves["source"]), grid.cells(moves["target"]), lengths_of(moves, grid)
    move = np.repeat(np.arange(len(moves)), lengths + 1)
    share = (np.arange(len(move)) - (np.cumsum(lengths + 1) - lengths - 1)[move]) / lengths[move]
    columns, rows = (at[move] + np.rint(share * (to - at)[move]).astype(int) for at, to in ((x, to_x), (y, to_y)))
    near, side = np.zeros((grid.rows + 1 + 2 * NEAR, grid.columns + 2 * NEAR), bool), np.arange(2 * NEAR + 1)
    square = (side[:, None] * near.shape[1] + side).ravel()
    near.ravel()[((rows + 1) * near.shape[1] + columns)[:, None] + square] = True
    return near[NEAR:-NEAR, NEAR:-NEAR].ravel()


def is_apart(moves: Table, near: Mask) -> Mask:
    """[move]: neither end is near."""
    return np.asarray(~near[moves["source"] % len(near)] & ~near[moves["target"] % len(near)])


def _departures(plain: PlannedRoute, other: PlannedRoute) -> Iterator[Branch]:
    """Each stretch in which the other's path leaves the plain one, and comes back farther on."""
    step_at = np.full(len(plain.next_move), NOWHERE)
    step_at[plain.path["source"]] = np.arange(len(plain.path))
    steps = np.append(step_at[other.path["source"]], len(plain.path))
    for first, last in pairwise(np.flatnonzero(steps >= np.maximum.accumulate(steps)).tolist()):
        if last - first > 1:
            yield Branch(int(steps[first]), int(steps[last]), other.steps[first:last], other)


def _has_terrain_between(level: Level, plain: PlannedRoute, branch: Branch) -> bool:
    """Two ways through the same open water, or across the same room, are one road. A lift is terrain too."""
    own, usual = plain.moves[branch.steps], plain.path[branch.fork : branch.join]
    if own["is_timed"].any() != usual["is_timed"].any() or own["is_instant"].any():
        return True
    x, y = plain.grid.cells(np.concatenate([own["source"], own["target"][-1:], usual["target"][::-1]]))
    top, left = max(y.min(), 0), x.min()
    box = level.tiles[top : y.max() + 1, left : x.max() + 1]
    rows, columns = np.nonzero(level.rulebook.legend.where(box, Role.SOLID, Role.PLATFORM, Role.HAZARD))
    return bool(shapely.contains_xy(shapely.Polygon(np.column_stack([x, y])), columns + left, rows + top).any())


def find_branches(
    level: Level,
    plain: PlannedRoute,
    plan: Callable[[Integers], PlannedRoute],
    penalty: int,
    known: Sequence[Branch] = (),
) -> list[Branch]:
    """Besides the known ones. `plan` gives the cheapest route with an extra cost on each move."""
    grid, moves, found = plain.grid, plain.moves, list[Branch]()
    lengths = lengths_of(moves, grid)
    for _ in range(MOST_WAYS):
        roads = np.concatenate([plain.steps, *(it.steps for it in (*known, *found))])
        is_new = is_apart(moves, near_to(moves[roads], grid))
        more = [
            it
            for it in _departures(plain, plan(penalty * lengths * ~is_new))
            if lengths[it.steps][is_new[it.steps]].sum() >= LEAST_TILES and _has_terrain_between(level, plain, it)
        ]
        if not more:
            break
        found += more
    return found


def is_direct(plain: PlannedRoute, branch: Branch) -> bool:
    own, usual = plain.moves[branch.steps], plain.path[branch.fork : branch.join]
    return bool(lengths_of(own, plain.grid).sum() <= MOST_STRETCH * lengths_of(usual, plain.grid).sum())


def _without_overlaps(branches: Sequence[Branch]) -> list[Branch]:
    kept: list[Branch] = []
    for branch in branches:
        if not any(branch.overlaps(other) for other in kept):
            kept.append(branch)
    return kept


def combinations_of(branches: Sequence[Branch]) -> list[list[Branch]]:
    """The branches of each route but the plain one. So however many forks there are, three routes take them all."""
    first = _without_overlaps(branches)
    rest = [it for it in branches if it not in first]
    return [it for it in (first, rest and _without_overlaps([*rest, *first])) if it]


def by_way_of(plain: PlannedRoute, branches: Sequence[Branch]) -> PlannedRoute:
    """Elsewhere it does as the plain route does, so the two share their sections there."""
    preferred, grid = plain.next_move.copy(), plain.grid
    for branch in branches:
        is_plain = near_to(np.delete(plain.path, slice(branch.fork, branch.join)), grid)
        is_own = np.resize(near_to(plain.moves[branch.steps], grid) & ~is_plain, len(preferred))
        preferred[is_own] = branch.plan.next_move[is_own]
    steps, done = [], 0
    for branch in sorted(branches, key=lambda it: it.fork):
        steps += [plain.steps[done : branch.fork], branch.steps]
        done = branch.join
    return plain.diverted(np.concatenate([*steps, plain.steps[done:]]), preferred)


def turns_of(count: int) -> list[int]:
    """The route that each attempt takes in turn. The plain way has half at every fork, whatever other forks offer."""
    return [0] if count == 1 else [turn for other in range(1, count) for turn in (0, other)]


def most_routes(attempts: int) -> int:
    """That each get a turn."""
    return 1 + attempts // 2
