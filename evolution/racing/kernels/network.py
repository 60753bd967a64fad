"""Runs an evolved network. It lives beside the loop that calls it, where the kernel cache sees an edit."""

from math import sqrt

import numpy as np
from numpy.typing import NDArray

from engines.compiling import inner
from evolution.neat.wiring import Wiring

STEEPNESS = 2.45  # the slope at 0 of the NEAT paper's sigmoid, stretched to run from -1 to 1


@inner
def forward(wiring: Wiring, network: int, values: NDArray[np.float64]) -> None:
    """From the inputs at the start of `values` to every other node. One without links is 0."""
    values[wiring.bias] = 1.0
    for node in range(wiring.bias + 1, wiring.nodes):
        values[node] = 0.0
    total, last = 0.0, wiring.firsts[network + 1] - 1
    for link in range(wiring.firsts[network], last + 1):
        total += values[wiring.sources[link]] * wiring.weights[link]
        if link == last or wiring.targets[link + 1] != wiring.targets[link]:
            total *= STEEPNESS
            values[wiring.targets[link]] = total / sqrt(1 + total * total)
            total = 0.0
