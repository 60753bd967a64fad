"""Finds room for labels and pins, so that none covers another or anything that is labelled. Lengths are in pixels."""

from collections.abc import Iterable
from math import hypot
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Point = tuple[float, float]
Side = Literal["above", "below", "left", "right"]

GAP = 2.0  # around every label
NEAR = 6.0  # a label that is farther than this from its subject gets a leader line
MOST_STEPS = 8  # of a label's height, in each direction
OTHER_SIDE_COST = 1.2  # in steps: a label goes one step farther on its own side before it tries the opposite one
_DIRECTIONS: dict[Side, Point] = {"above": (0, -1), "below": (0, 1), "left": (-1, 0), "right": (1, 0)}
_STEPS = np.mgrid[-MOST_STEPS : MOST_STEPS + 1, -MOST_STEPS : MOST_STEPS + 1].reshape(2, -1).T
_STEPS = _STEPS[_STEPS.any(axis=1)]
_FIRST_TRIED = 12  # places; the rest are looked at only in a crowd


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def middle(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def nearest_to(self, point: Point) -> Point:
        return min(max(point[0], self.left), self.right), min(max(point[1], self.top), self.bottom)

    def meets(self, other: "Rect") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )


class Placed(NamedTuple):
    box: Rect
    leader: tuple[Point, Point] | None  # from the label to its subject, if they are not side by side


def _steps_by_cost(side: Side) -> NDArray[np.int64]:
    distances = np.hypot(*_STEPS.T)
    costs = distances + OTHER_SIDE_COST * (1 - _STEPS @ _DIRECTIONS[side] / distances) / 2
    return _STEPS[np.argsort(costs, kind="stable")]


_ORDERS = {side: _steps_by_cost(side) for side in _DIRECTIONS}


class LabelPlacer:
    """Labels are placed in the order of the calls, so place the most important first."""

    def __init__(self, bounds: Rect, kept_clear: Iterable[Rect] = ()) -> None:
        """Give every label's subject in `kept_clear`, or an early label may cover a later one's."""
        self._bounds, self._taken = bounds, np.array(list(kept_clear), float).reshape(-1, 4)

    def keep_clear(self, *rects: Rect) -> None:
        self._taken = np.concatenate([self._taken, np.reshape(rects, (-1, 4))])

    def place(self, subject: Rect, width: float, height: float, side: Side = "above") -> Placed | None:
        """The nearest free place within the bounds, by preference on `side`. None if there is no room nearby."""
        self.keep_clear(subject)
        for steps in (_ORDERS[side][:_FIRST_TRIED], _ORDERS[side][_FIRST_TRIED:]):
            boxes = self._candidates(subject, np.array([width, height]), steps)
            if len(free := boxes[self._are_free(boxes)]):
                self.keep_clear(box := Rect(*free[0].tolist()))
                return Placed(box, _leader(box, subject))
        return None

    def _candidates(self, subject: Rect, size: NDArray[np.float64], steps: NDArray[np.int64]) -> NDArray[np.float64]:
        """One step is just beside the subject. Each is then slid into the bounds."""
        beside = (np.subtract(subject[2:], subject[:2]) + size) / 2 + GAP
        offsets = np.sign(steps) * (beside + (abs(steps) - 1) * (size[1] + GAP))
        corners = np.maximum(np.minimum(subject.middle + offsets - size / 2, self._bounds[2:] - size), self._bounds[:2])
        return np.hstack([corners, corners + size])

    def _are_free(self, boxes: NDArray[np.float64]) -> NDArray[np.bool_]:
        (left, top, right, bottom), taken, margin = boxes.T[..., None], self._taken.T, GAP / 2
        meets = (left - margin < taken[2]) & (right + margin > taken[0])
        meets &= (top - margin < taken[3]) & (bottom + margin > taken[1])
        return np.asarray(~meets.any(axis=1))


def _leader(box: Rect, subject: Rect) -> tuple[Point, Point] | None:
    end = subject.nearest_to(box.middle)
    start = box.nearest_to(end)
    is_at_a_corner = start[0] != end[0] and start[1] != end[1]  # which could belong to the next cell as well
    if is_at_a_corner or hypot(start[0] - end[0], start[1] - end[1]) > NEAR:
        return box.middle, end
    return None
