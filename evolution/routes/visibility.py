"""Which leaps land on a floor that is off screen from their take-off, or invisible."""

from functools import lru_cache
from types import SimpleNamespace
from typing import cast

import numpy as np
from numpy.typing import NDArray

from engines.camera import Camera, view_at
from engines.environment import Environment
from engines.graph import Integers
from engines.records import Table, new
from engines.route import WALK, Grid, Mask

Floats = NDArray[np.float64]

WHOLE_LEVEL = new(Camera, width=1e6, height=1e6)


def camera_of(env: Environment) -> Camera:
    camera: Camera | None = env.level.settings.screen
    return WHOLE_LEVEL if camera is None else camera


@lru_cache(16)
def _views(width: float, height: float, is_by_rooms: bool, grid: Grid) -> tuple[Floats, Floats]:
    camera = cast(Camera, SimpleNamespace(width=width, height=height, is_by_rooms=is_by_rooms))  # quicker to read
    lefts = [view_at(camera, x + 0.5, 0, *grid)[0] for x in range(grid.columns)]
    return np.array(lefts), np.array([view_at(camera, 0, y + 0.5, *grid)[1] for y in range(grid.rows)])


def views_of(env: Environment) -> tuple[Floats, Floats]:
    """The screen's left edge for a player in each column, and its top for one in each row."""
    camera = camera_of(env)
    return _views(float(camera.width), float(camera.height), bool(camera.is_by_rooms), env.grid)


def floors_of(moves: Table, node_count: int) -> Integers:
    """[node] -> a number shared by the nodes in a row that can be walked between. It rises with the node."""
    starts_a_floor = np.ones(node_count, bool)
    starts_a_floor[moves["target"][(moves["plan"] == WALK) & (moves["target"] == moves["source"] + 1)]] = False
    return starts_a_floor.cumsum()


def lands_off_screen(env: Environment, leaps: Table, floors: Integers) -> Mask:
    """[leap]: no part of its floor shows."""
    camera, grid, floor = camera_of(env), env.grid, floors[leaps["target"]]
    lefts, tops = views_of(env)
    (x, y), (first, row) = grid.cells(leaps["source"]), grid.cells(np.searchsorted(floors, floor))
    last, _ = grid.cells(np.searchsorted(floors, floor, side="right") - 1)
    left, top = lefts[x], tops[y.clip(0)]
    shows = (last + 1 > left) & (first < left + camera.width) & (top <= row + 1) & (row + 1 <= top + camera.height)
    return np.asarray(~shows & (leaps["plan"] != WALK) & ~leaps["is_instant"])


def lands_on_an_invisible_block(env: Environment, moves: Table) -> Mask:
    if (invisible := env.route_game.invisible_cells(env.world)) is None:
        return np.zeros(len(moves), bool)
    x, y = env.grid.cells(moves["target"])
    return np.asarray(invisible[np.minimum(y + 1, len(invisible) - 1), x])
