"""From a level to the arrays that the kernels read."""

import heapq
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from engines.bomberman import data
from engines.bomberman.data import BRICK, BRICK_COST, EXIT, FLOOR, NONE, STILL, TILE, WALL, Cell, Enemy, Maze, Rules
from engines.bomberman.legend import LEGEND
from engines.bomberman.settings import BombermanSettings
from engines.records import Table, new, table
from engines.route import NOWHERE, place_of
from engines.state import FRAMES_PER_SECOND
from levels.errors import InputError
from levels.legend import Role
from levels.level import Level


class Kind(NamedTuple):
    name: str
    speed: float  # tiles a second
    chase_chance: float
    passes_bricks: bool


KINDS = (  # fastest first
    Kind("hunter", 3.5, 0.9, False),
    Kind("chaser", 2.25, 0.5, False),
    Kind("wisp", 2.0, 0.2, True),
    Kind("drifter", 1.5, 0.0, False),
    Kind("ghost", 1.25, 0.3, True),
)
_GROUNDS_AND_PRIZES = {
    "wall": (WALL, data.NOTHING),
    "brick": (BRICK, data.NOTHING),
    "bomb_brick": (BRICK, data.EXTRA_BOMB),
    "range_brick": (BRICK, data.EXTRA_RANGE),
    "speed_brick": (BRICK, data.EXTRA_SPEED),
    "hidden_goal": (BRICK, EXIT),
    "extra_bomb": (FLOOR, data.EXTRA_BOMB),
    "extra_range": (FLOOR, data.EXTRA_RANGE),
    "extra_speed": (FLOOR, data.EXTRA_SPEED),
    "goal": (FLOOR, EXIT),
}
_NATURES = np.array([_GROUNDS_AND_PRIZES.get(tile.name, (FLOOR, data.NOTHING)) for tile in LEGEND.tiles])


def costs_from(starts: list[int], prices: NDArray[np.int64], stride: int) -> NDArray[np.int64]:
    """[spot] -> the least sum of prices on a walk to a start, its own aside, or NONE. A price of 0 bars the way.

    Not a kernel, since the editor builds a level before anything is compiled.
    """
    price, costs, heap = prices.tolist(), [NONE] * len(prices), [(0, start) for start in sorted(starts)]
    while heap:
        cost, spot = heapq.heappop(heap)
        if costs[spot] == NONE:
            costs[spot] = cost
            for beside in (spot - stride, spot - 1, spot + 1, spot + stride):
                if price[beside] and costs[beside] == NONE:
                    heapq.heappush(heap, (cost + price[spot], beside))
    return np.array(costs)


def prices_of(cells: Table, brick: int = BRICK_COST) -> NDArray[np.int64]:
    return np.select([cells["ground"] == FLOOR, cells["ground"] == BRICK], [1, brick], 0)


def _refuse_past(limit: int, count: int, things: str) -> None:
    if count > limit:
        raise InputError(
            f"the level has {count:,} {things}, past the limit of {limit:,}", "Remove some, or split the level."
        )


def _pace(tiles_a_second: float) -> int:
    return round(tiles_a_second * TILE / FRAMES_PER_SECOND)


def _cells(level: Level) -> Table:
    tiles = np.pad(level.tiles, 1, constant_values=LEGEND.codes["wall"])
    cells = table(Cell, tiles.size)
    cells["ground"], cells["prize"] = _NATURES[tiles.ravel()].T
    changes = np.array([cells["ground"] == BRICK, cells["prize"] > EXIT])
    _refuse_past(data.MOST_MARKS, int(changes.sum()), "bricks and power-ups")
    cells["broken_mark"], cells["taken_mark"] = np.where(changes, changes.cumsum().reshape(2, -1) - 1, NONE)
    cells["cost"] = costs_from(np.flatnonzero(cells["prize"] == EXIT).tolist(), prices_of(cells), tiles.shape[1])
    rows, columns = np.indices(level.tiles.shape)
    cells["place"] = np.pad(place_of(columns, rows, level.columns), 1, constant_values=NOWHERE).ravel()
    return cells


def _enemies(level: Level) -> Table:
    kinds, rows, columns = np.nonzero([level.tiles == LEGEND.codes[kind.name] for kind in KINDS])
    _refuse_past(data.MOST_ENEMIES, len(kinds), "enemies")
    enemies = table(Enemy, len(kinds))
    enemies["kind"], enemies["row"], enemies["column"], enemies["heading"] = kinds, rows, columns, STILL
    return enemies


def build_maze(level: Level) -> Maze:
    _refuse_past(data.LONGEST_SIDE, level.columns, "columns")
    _refuse_past(data.LONGEST_SIDE, level.rows, "rows")
    _refuse_past(data.MOST_TILES, level.tiles.size, "tiles")
    settings, enemies = cast(BombermanSettings, level.settings), _enemies(level)
    species = table(data.Species, len(KINDS))
    species[:] = [(kind.chase_chance, _pace(kind.speed * settings.enemy_pace), kind.passes_bricks) for kind in KINDS]
    exit_column, exit_row = (level.cells(Role.GOAL) or [(0, 0)])[-1]
    rules = new(
        Rules,
        columns=level.columns,
        rows=level.rows,
        stride=level.columns + 2,
        exit_column=exit_column,
        exit_row=exit_row,
        walk_pace=_pace(settings.walk_speed),
        run_pace=_pace(settings.run_speed),
        half_body=round(settings.body_size * TILE / 2),
        bombs=settings.bombs,
        blast_range=settings.blast_range,
        fuse=round(settings.fuse_time * FRAMES_PER_SECOND),
        flame=round(settings.flame_time * FRAMES_PER_SECOND),
        is_gated=settings.gated_exit and len(enemies) > 0,
    )
    return Maze(_cells(level), enemies, species, rules)
