"""Shortest paths over whole-number costs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engines.compiling import entry, inner
from engines.records import Table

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
def _relax(
    distances: Integers,
    sources: Integers,
    targets: Integers,
    costs: Integers,
    last_into: Integers,
    previous: Integers,
    heap: Integers,
) -> None:
    """The edges into each node are linked through `last_into`, which starts as zeros, and `previous`, from 1."""
    for edge in range(len(targets)):
        previous[edge], last_into[targets[edge]] = last_into[targets[edge]], edge + 1
    size = 0
    for node in range(len(distances)):
        if distances[node] != UNREACHED:
            _push(heap, size, distances[node] << _NODE_BITS | node)
            size += 1
    while size:
        size -= 1
        item = _pop(heap, size)
        node, distance = item & _NODE_MASK, item >> _NODE_BITS
        edge = last_into[node] - 1 if distance == distances[node] else -1
        while edge >= 0:
            if distance + costs[edge] < distances[sources[edge]]:
                distances[sources[edge]] = distance + costs[edge]
                _push(heap, size, (distance + costs[edge]) << _NODE_BITS | sources[edge])
                size += 1
            edge = previous[edge] - 1


def distances_to(ends: Integers, sources: Any, targets: Any, costs: Any) -> Integers:
    """Each node's least cost along the edges to an end. `ends` has each node's cost of stopping, or UNREACHED."""
    distances, nodes, edges = ends.astype(np.int64), len(ends), len(targets)
    scratch = np.zeros(nodes, np.int64), np.empty(edges, np.int64), np.empty(nodes + edges, np.int64)
    _relax(distances, sources.astype(np.int64), targets.astype(np.int64), np.full(edges, costs, np.int64), *scratch)
    return distances


def reached_from(start: int, node_count: int, moves: Table) -> NDArray[np.bool_]:
    """[node]: some run of these moves leads there, short of winning."""
    ends, goes_on = np.full(node_count, UNREACHED), ~moves["wins"]
    ends[start] = 0
    return np.asarray(distances_to(ends, moves["target"][goes_on], moves["source"][goes_on], 1) != UNREACHED)
