"""Finds the real branches of a route: stretches where another road runs well apart from it, with terrain between.

The search is the penalty method: moves near the roads found so far cost extra, so the cheapest path leaves them
wherever it can. Each fork is decided by the moves around it, so an edit elsewhere changes nothing.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import shapely

from engines.graph import Integers
from engines.records import Table
from engines.route import NOWHERE, Mask
from evolution.routes.planning import PlannedRoute, lengths_of, near_to
from levels.legend import Role
from levels.level import Level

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
    plain: PlannedRoute

    @cached_property
    def moves(self) -> Table:
        return self.plan.moves.take(self.steps)

    @property
    def replaced(self) -> Table:
        """The plain route's moves between its ends."""
        return self.plain.path[self.fork : self.join]

    @property
    def is_direct(self) -> bool:
        own, usual = (lengths_of(it, self.plain.grid).sum() for it in (self.moves, self.replaced))
        return bool(own <= MOST_STRETCH * usual)

    @cached_property
    def near(self) -> Mask:
        """[place]."""
        return near_to(self.moves, self.plan.grid)

    @cached_property
    def is_own(self) -> Mask:
        """[node]: near it, and not near what is left of the plain path."""
        rest = self.plain.moves.take(np.delete(self.plain.steps, slice(self.fork, self.join)))
        return np.resize(self.near & ~near_to(rest, self.plain.grid), len(self.plain.next_move))

    @property
    def fork_node(self) -> int:
        return int(self.plan.moves["source"][self.steps[0]])

    @property
    def join_node(self) -> int:
        return int(self.plan.moves["target"][self.steps[-1]])

    def overlaps(self, other: "Branch") -> bool:
        return self.fork < other.join and other.fork < self.join


def is_apart(moves: Table, near: Mask) -> Mask:
    """[move]: neither end is near."""
    return np.asarray(~(near.take(moves["source"], mode="wrap") | near.take(moves["target"], mode="wrap")))


def _departures(plain: PlannedRoute, other: PlannedRoute) -> Iterator[Branch]:
    """Each stretch in which the other's path leaves the plain one, and comes back farther on."""
    step_at = np.full(len(plain.next_move), NOWHERE)
    step_at[plain.path["source"]] = np.arange(len(plain.path))
    steps = np.append(step_at[other.path["source"]], len(plain.path))
    for first, last in pairwise(np.flatnonzero(steps >= np.maximum.accumulate(steps)).tolist()):
        if last - first > 1:
            yield Branch(int(steps[first]), int(steps[last]), other.steps[first:last], other, plain)


def _has_terrain_between(level: Level, branch: Branch) -> bool:
    """Two ways through the same open water, or across the same room, are one road. A lift is terrain too."""
    own, usual = branch.moves, branch.replaced
    if own["is_timed"].any() != usual["is_timed"].any() or own["is_instant"].any():
        return True
    x, y = branch.plain.grid.cells(np.concatenate([own["source"], own["target"][-1:], usual["target"][::-1]]))
    top, left = max(y.min(), 0), x.min()
    box = level.tiles[top : y.max() + 1, left : x.max() + 1]
    rows, columns = np.nonzero(level.rulebook.legend.where(box, Role.SOLID, Role.PLATFORM, Role.HAZARD))
    return bool(shapely.contains_xy(shapely.Polygon(np.column_stack([x, y])), columns + left, rows + top).any())


def find_branches(
    level: Level,
    plain: PlannedRoute,
    plan: Callable[[Integers], PlannedRoute],
    penalty: int,
    lengths: Integers,
    known: Sequence[Branch] = (),
) -> list[Branch]:
    """Besides the known ones. `plan` gives the cheapest route for each move's extra cost. `lengths` are the moves'."""
    found = list[Branch]()
    for _ in range(MOST_WAYS):
        is_new = is_apart(plain.moves, np.any([plain.near, *(it.near for it in (*known, *found))], axis=0))
        more = [
            it
            for it in _departures(plain, plan(penalty * lengths * ~is_new))
            if lengths[it.steps][is_new[it.steps]].sum() >= LEAST_TILES and _has_terrain_between(level, it)
        ]
        if not more:
            break
        found += more
    return found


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
    preferred = plain.next_move.copy()
    for branch in branches:
        np.copyto(preferred, branch.plan.next_move, where=branch.is_own)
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
