"""Chooses the nodes to expand next: all of them in the order of finding, or in a vast level only a corridor."""

import numpy as np

from engines.graph import Integers
from engines.route import Mask
from engines.sideview.corridor import BLOCK, block_distances
from engines.sideview.data import GOAL, Terrain
from engines.sideview.survey import is_vast, standing_places
from engines.sideview.terrain import with_sky

BATCH = 64  # nodes that are expanded side by side


class Frontier:
    def __init__(self) -> None:
        self._taken = 0

    def take(self, places: Integers, has_won: bool) -> list[int]:
        """Rows of the nodes so far, which are at these places. None are left if it is empty."""
        rows = list(range(self._taken, len(places))[:BATCH])
        self._taken += len(rows)
        return rows

    def left_out(self) -> Mask | None:
        return None


class Corridor(Frontier):
    """The block that is nearest to a goal, until a move wins. Then the rest of those blocks, and their neighbours."""

    def __init__(self, standing: Mask, goals: Integers) -> None:
        self._standing, self._distances = standing, block_distances(standing.shape, goals)
        self._is_inside = np.zeros(self._distances.shape, bool)
        self._waiting, self._seen = np.zeros(0, np.int64), 0

    def take(self, places: Integers, has_won: bool) -> list[int]:
        waiting, self._seen = np.append(self._waiting, np.arange(self._seen, len(places))), len(places)
        down, across = (it // BLOCK for it in np.divmod(places[waiting], self._standing.shape[1]))
        if has_won or not len(waiting):
            is_due = self._is_inside[down, across]
        else:
            nearest = np.argmin(self._distances[down, across])
            row, column = down[nearest], across[nearest]
            self._is_inside[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2] = True
            is_due = (down == row) & (across == column)
        due = np.flatnonzero(is_due)[:BATCH]
        self._waiting = np.delete(waiting, due)
        return list(waiting[due].tolist())

    def left_out(self) -> Mask:
        rows, columns = self._standing.shape
        is_inside = self._is_inside.repeat(BLOCK, axis=0).repeat(BLOCK, axis=1)[:rows, :columns]
        return (self._standing & ~is_inside).ravel()


def frontier_for(world: Terrain) -> Frontier:
    standing, goals = standing_places(world), np.flatnonzero(with_sky(world.cells["traits"] & GOAL != 0))
    return Corridor(standing, goals) if len(goals) and is_vast([standing]) else Frontier()
