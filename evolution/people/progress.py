"""How far along a level a position is."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.floating[Any]]  # [point, 2] of x and y

STRIDE = 4  # tiles; a course ignores any smaller hop or hesitation
SPACING = 0.5  # tiles between the points of a resampled path
MOST_POINTS = 20_000


def resampled(points: Points) -> tuple[Points, NDArray[np.float64]]:
    """Evenly spaced, and how far along the path each is."""
    along = np.append(0, np.hypot(*np.diff(points, axis=0).T).cumsum())
    even = np.linspace(0, along[-1], min(int(along[-1] / SPACING) + 2, MOST_POINTS))
    return np.column_stack([np.interp(even, along, axis) for axis in points.T]), even


class Course:
    """A typical way through a level. Any position counts as the nearest point on it."""

    def __init__(self, path: Points) -> None:
        from scipy.spatial import KDTree  # slow to load, and most probes have no people

        corners = [path[0].tolist()]
        for x, y in path.tolist():
            if np.hypot(x - corners[-1][0], y - corners[-1][1]) >= STRIDE:
                corners.append([x, y])
        points, self._along = resampled(np.array([*corners, path[-1]]))
        self._tree, self.length = KDTree(points), max(float(self._along[-1]), SPACING)

    def along(self, points: Points) -> NDArray[np.float64]:
        """In tiles from the start."""
        return np.asarray(self._along[self._tree.query(points)[1]])
