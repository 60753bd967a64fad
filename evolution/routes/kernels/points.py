"""Sums over the points that runs have logged, of which a probe has some hundred thousand."""

import numpy as np
from numpy.typing import NDArray

from engines.compiling import entry
from engines.graph import Integers
from engines.records import Table
from engines.state import FRAMES_PER_SECOND


@entry
def mark_points(points: Table, places: NDArray[np.bool_]) -> None:
    """Sets `places[row + 1, column]`. A point outside counts as at the edge."""
    rows, columns = places.shape
    for index in range(len(points)):
        point = points[index]
        places[min(max(int(point.y + np.float32(1)), 0), rows - 1), min(max(int(point.x), 0), columns - 1)] = True


@entry
def time_legs(
    episodes: Table, points: Table, leg_at: Integers, failed_in: Integers, seconds: NDArray[np.float64]
) -> None:
    """Adds to `seconds[0, leg]` all that was spent there, and to `seconds[1, leg]` that of runs which passed it.

    `leg_at` is by tiles from the goal, and `failed_in` has each episode's leg, or NOWHERE.
    """
    for number in range(len(episodes)):
        episode = episodes[number]
        each = episode.frames / FRAMES_PER_SECOND / episode.point_count
        for index in range(episode.first_point, episode.first_point + episode.point_count):
            leg = leg_at[min(max(points[index].remaining, 0), len(leg_at) - 1)]
            seconds[0, leg] += each
            seconds[1, leg] += each * (leg != failed_in[number])
