"""In a level with too many places to survey, finds a corridor of them from the spawn to the goal."""

import heapq
from collections.abc import Callable

import numpy as np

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


def corridor(shape: tuple[int, ...], entrance: int, goals: Integers, moves_from: Callable[[Integers], Table]) -> Mask:
    """[place]: the blocks of a greedy best-first search, and their neighbours. `shape` is that of the places."""
    numbers = np.arange(shape[0] * shape[1]).reshape(shape)
    goal_rows, goal_columns = np.divmod(goals[:: len(goals) // MOST_GOALS + 1], shape[1])
    is_reached, is_inside = np.zeros(numbers.size, bool), np.zeros(shape, bool)
    moves: dict[tuple[int, int], Table] = {}
    queue: list[tuple[float, int, int]] = []

    def visit(places: Integers) -> None:
        for top, left in np.unique(np.column_stack(np.divmod(places, shape[1])) // BLOCK * BLOCK, axis=0).tolist():
            distance = np.hypot(goal_rows - top - BLOCK / 2, goal_columns - left - BLOCK / 2).min(initial=numbers.size)
            heapq.heappush(queue, (float(distance), top, left))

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
