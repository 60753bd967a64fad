"""In a level with too many places to survey, finds a corridor of them from the spawn to the goal."""

import heapq
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from engines.graph import Integers
from engines.records import Table
from engines.route import Mask

BLOCK = 16  # tiles a side, which are surveyed together
MOST_GOALS = 64  # that guide the search


def _spread(moves: Table, is_reached: Mask) -> Integers:
    """Marks all that these moves lead to from what is reached, and returns the places that are new."""
    moves, found = moves.compress(~moves["wins"]), [np.zeros(0, np.int64)]
    sources, targets = moves["source"], moves["target"]
    while len(new := targets[is_reached[sources] & ~is_reached[targets]]):
        is_reached[new] = True
        found.append(new)
    return np.concatenate(found)


def block_distances(shape: tuple[int, ...], goals: Integers) -> NDArray[np.float64]:
    """[block row, block column]: from its middle to the nearest of these places. `shape` is that of the places."""
    goal_rows, goal_columns = np.divmod(goals[:: len(goals) // MOST_GOALS + 1], shape[1])
    rows, columns = (np.arange(0, side, BLOCK) + BLOCK / 2 for side in shape)
    distances = np.hypot(goal_rows - rows[:, None, None], goal_columns - columns[:, None])
    return np.asarray(distances.min(axis=2, initial=shape[0] * shape[1]))


def corridor(shape: tuple[int, ...], entrance: int, goals: Integers, moves_from: Callable[[Integers], Table]) -> Mask:
    """[place]: the blocks of a greedy best-first search, and their neighbours."""
    numbers = np.arange(shape[0] * shape[1]).reshape(shape)
    distances = block_distances(shape, goals)
    is_reached, is_inside = np.zeros(numbers.size, bool), np.zeros(shape, bool)
    moves: dict[tuple[int, int], Table] = {}
    queue: list[tuple[float, int, int]] = []

    def visit(places: Integers) -> None:
        for top, left in np.unique(np.column_stack(np.divmod(places, shape[1])) // BLOCK * BLOCK, axis=0).tolist():
            heapq.heappush(queue, (float(distances[top // BLOCK, left // BLOCK]), top, left))

    is_reached[entrance] = True
    visit(np.array([entrance]))
    while queue:
        _, top, left = heapq.heappop(queue)
        if (top, left) not in moves:
            moves[top, left] = moves_from(numbers[top : top + BLOCK, left : left + BLOCK].ravel())
            is_inside[max(top - BLOCK, 0) : top + 2 * BLOCK, max(left - BLOCK, 0) : left + 2 * BLOCK] = True
        own = moves[top, left]
        visit(_spread(own, is_reached))
        if (own["wins"] & is_reached[own["source"]]).any():
            break
    return is_inside.ravel()
