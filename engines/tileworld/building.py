"""From a level to the arrays that the kernels read."""

from typing import cast

import numpy as np
from numpy.typing import NDArray

from engines.records import Table, new, table
from engines.tileworld import data
from engines.tileworld.data import FAR, Arena, Cell, Rules
from engines.tileworld.legend import COIN_ODDS, LEGEND, SHAREABLE
from engines.tileworld.settings import TileworldSettings
from levels.errors import InputError
from levels.legend import AIR, STARTS, Role
from levels.level import Level

CELLS_A_COST = 100  # `thinking_cost` is for this many


def _refuse_past(limit: int, count: int, things: str, remedy: str = "Make it smaller.") -> None:
    if count > limit:
        raise InputError(f"the level has {count:,} {things}, past the limit of {limit:,}", remedy)


def _cells(level: Level) -> Table:
    tiles = np.pad(level.tiles, 1, constant_values=LEGEND.codes["wall"])
    cells, codes = table(Cell, tiles.size), tiles.ravel()
    cells["row"], cells["column"] = np.indices(tiles.shape).reshape(2, -1) - 1
    cells["odds"] = np.array([COIN_ODDS.get(tile.name, 0) for tile in LEGEND.tiles])[codes]
    cells["is_open"] = ~LEGEND.where(codes, Role.SOLID)
    cells["is_shareable"] = np.array([tile.name in SHAREABLE for tile in LEGEND.tiles])[codes]
    cells["is_plain"] = codes == AIR
    return cells


def _steps_between(is_open: NDArray[np.bool_], offsets: list[int]) -> NDArray[np.int16]:
    """Floods from every spot at once. Not a kernel, since the editor builds a level before anything is compiled."""
    count = len(is_open)
    steps, is_unseen = np.full(count * count, FAR, np.int16), np.tile(is_open, count)
    front, length = np.flatnonzero(is_open) * (count + 1), 0
    is_unseen[front] = False
    while len(front):
        steps[front], reached = length, []
        for offset in offsets:
            beside = front + offset
            reached.append(beside[is_unseen[beside]])
            is_unseen[reached[-1]] = False
        front, length = np.concatenate(reached), length + 1
    return steps.reshape(count, count)


def build_arena(level: Level) -> Arena:
    settings = cast(TileworldSettings, level.settings)
    _refuse_past(data.LONGEST_SIDE, level.columns, "columns")
    _refuse_past(data.LONGEST_SIDE, level.rows, "rows")
    _refuse_past(data.MOST_TILES, level.tiles.size, "tiles")
    _refuse_past(data.MOST_MOVES, settings.moves, "moves in a match", "Lower the time limit or the speed.")
    cells, stride = _cells(level), level.columns + 2
    offsets = [-stride, -1, stride, 1]
    spawns, partners = (level.cells(role) for role in STARTS)
    first = (spawns or [(0, 0)])[0]
    rules = new(
        Rules,
        thinking_cost=settings.thinking_cost / CELLS_A_COST,
        offsets=[*offsets, 0],
        starts=[(row + 1) * stride + column + 1 for column, row in (first, (partners or [first])[0])],
        columns=level.columns,
        move_frames=settings.move_frames,
        moves=settings.moves,
        target=settings.target_score,
        most_coins=settings.most_coins,
        least_value=settings.least_value,
        greatest_value=settings.greatest_value,
        shortest_life=settings.shortest_life,
        longest_life=settings.longest_life,
        penalty=settings.collision_penalty,
    )
    lottery = np.arange(len(cells), dtype=np.int16).repeat(cells["odds"])
    return Arena(cells, _steps_between(cells["is_open"], offsets), lottery, rules)
