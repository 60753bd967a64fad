"""What a survey can take over from an earlier version of the level: the flights near which nothing has changed."""

from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from math import ceil
from typing import Any, NamedTuple, Protocol

import numpy as np

from engines.records import Table
from engines.route import Mask
from engines.sideview.data import Terrain
from engines.sideview.terrain import MOST_FLOOR_RUN

LOOKS_ACROSS, LOOKS_DOWN = 3, 5  # tiles beyond the body that can decide a leap or its risk
_FLOOR_RUNS = {"floor_left", "floor_right"}  # fields of a cell that are read only where the hero stands


class Flown(NamedTuple):
    cells: Table  # of the level in which they were flown, row by row
    origins: Table  # a row for each place that was tried
    leaps: Table


class SurveyHost(Protocol):
    """What a probe lends to a survey. `conditions` are all that decides a leap, besides the cells."""

    def recall(self, conditions: tuple[object, ...], empty: Flown) -> Flown | None:
        """With the types of `empty`."""

    def keep(self, conditions: tuple[object, ...], flown: Flown) -> None: ...

    def map(self, work: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
        """With the help of any idle workers."""


SURVEY_HOST = ContextVar[SurveyHost | None]("survey_host", default=None)


def conditions_in(states: np.dtype[np.void], world: Terrain) -> tuple[object, ...]:
    settings = np.asarray(world.motion).reshape(1), np.asarray(world.tuning).reshape(1)
    return states.names, world.cells.shape, *settings, world.saws


def _differ(before: Table, after: Table, fields: Iterable[str]) -> Mask:
    return np.asarray(np.any([before[name] != after[name] for name in fields], axis=0))


def _changed_cells(before: Table, after: Table, ignored: set[str]) -> Mask:
    changed = _differ(before, after, set(after.dtype.names or ()) - ignored - _FLOOR_RUNS)
    for column in np.flatnonzero(changed[0]).tolist():  # no cell records the floor of one who stands on the top row
        changed[0, max(column - MOST_FLOOR_RUN, 0) : column + MOST_FLOOR_RUN + 1] = True
    return changed


def _comes_near(sweeps: Table, cells: Mask, across: int, down: int) -> Mask:
    """[sweep]: one of these cells is within so many tiles of its box."""
    counts, (rows, columns) = np.pad(cells.cumsum(0).cumsum(1), ((1, 0), (1, 0))), cells.shape
    left, right = (sweeps["left"] - across).clip(0, columns), (sweeps["right"] + 1 + across).clip(0, columns)
    top, bottom = (sweeps["top"] - down).clip(0, rows), (sweeps["bottom"] + 1 + down).clip(0, rows)
    return np.asarray(counts[bottom, right] - counts[top, right] - counts[bottom, left] + counts[top, left] > 0)


def are_stale(sweeps: Table, earlier_cells: Table, world: Terrain, ignored: set[str]) -> Mask:
    """[sweep]: its flights could go otherwise now. They read no field of a cell that is `ignored`."""
    before, after = earlier_cells.reshape(world.cells.shape), world.cells
    across, down = ceil(world.motion.half_width), ceil(world.motion.height / 2)
    is_stale = _comes_near(sweeps, _changed_cells(before, after, ignored), across + LOOKS_ACROSS, down + LOOKS_DOWN)
    return is_stale | _comes_near(sweeps, _differ(before, after, _FLOOR_RUNS), across, down + 1)
