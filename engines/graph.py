"""Shortest paths over whole-number costs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engines.compiling import entry, inner

Integers = NDArray[np.int64]

UNREACHED = 1 << 62
_NODE_BITS = 22  # a heap entry is a distance followed by a node; see MOST_NODES
_NODE_MASK = (1 << _NODE_BITS) - 1


@inner
def _push(heap: Integers, size: int, item: int) -> None:
    while size and heap[(size - 1) // 2] > item:
        heap[size] = heap[(size - 1) // 2]
        size = (size - 1) // 2
    heap[size] = item


@inner
def _pop(heap: Integers, size: int) -> int:
    """`size` is that of the heap once its least item is gone."""
    least, last = heap[0], heap[size]
    parent, child = 0, 1
    while child < size:
        if child + 1 < size and heap[child + 1] < heap[child]:
            child += 1
        if heap[child] >= last:
            break
        heap[parent] = heap[child]
        parent, child = child, 2 * child + 1
    heap[parent] = last
    return int(least)


@entry
def _relax(distances: Integers, first_edge: Integers, sources: Integers, costs: Integers, heap: Integers) -> None:
    size = 0
    for node in range(len(distances)):
        if distances[node] != UNREACHED:
            _push(heap, size, distances[node] << _NODE_BITS | node)
            size += 1
    while size:
        size -= 1
        item = _pop(heap, size)
        node, distance = item & _NODE_MASK, item >> _NODE_BITS
        if distance == distances[node]:
            for edge in range(first_edge[node], first_edge[node + 1]):
                if distance + costs[edge] < distances[sources[edge]]:
                    distances[sources[edge]] = distance + costs[edge]
                    _push(heap, size, (distance + costs[edge]) << _NODE_BITS | sources[edge])
                    size += 1


def distances_to(ends: Integers, sources: Any, targets: Any, costs: Any) -> Integers:
    """Each node's least cost along the edges to an end. `ends` has each node's cost of stopping, or UNREACHED."""
    order = np.argsort(targets, kind="stable")
    first_edge = np.searchsorted(targets[order], np.arange(len(ends) + 1))
    distances = ends.astype(np.int64)
    costs = np.broadcast_to(costs, order.shape)[order].astype(np.int64)
    _relax(
        distances,
        first_edge,
        sources[order].astype(np.int64),
        costs,
        np.empty(len(ends) + len(order), np.int64),
    )
    return distances
