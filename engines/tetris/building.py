"""From a level to the records that the kernels read."""

from functools import cache
from typing import cast

import numpy as np

from engines.records import new
from engines.state import FRAMES_PER_SECOND
from engines.tetris.data import LEAST_SIDE, MOST_COLUMNS, MOST_ROWS, TICK_FRAMES, Board, Rules, Well
from engines.tetris.pieces import NAMES, POOLS, kinds_for
from engines.tetris.settings import TetrisSettings
from levels.errors import InputError
from levels.level import Level

TICKS_PER_SECOND = FRAMES_PER_SECOND // TICK_FRAMES

_kinds_for = cache(kinds_for)


def _rules(settings: TetrisSettings, columns: int, rows: int) -> Rules:
    pool, fall_ticks = POOLS[settings.piece_rule], round(TICKS_PER_SECOND / settings.fall_speed)
    rules = new(
        Rules,
        columns=columns,
        rows=rows,
        entry_x=(columns - 1) // 2,
        entry_y=rows + 1,
        target=settings.line_target,
        fall_ticks=fall_ticks,
        lock_ticks=fall_ticks + round(settings.lock_delay * TICKS_PER_SECOND),
        entry_ticks=round(settings.entry_delay * TICKS_PER_SECOND),
        repeat_delay=round(settings.repeat_delay * FRAMES_PER_SECOND),
        repeat_frames=round(FRAMES_PER_SECOND / settings.repeat_rate),
        pool_size=len(pool),
        is_bag=settings.piece_rule != "uniform",
        is_dig=settings.dig,
    )
    rules.pool[: len(pool)] = [NAMES.index(name) for name in pool]
    return rules


def _check(level: Level) -> None:
    for size, most, side in ((level.columns, MOST_COLUMNS, "wide"), (level.rows, MOST_ROWS, "high")):
        if not LEAST_SIDE <= size <= most:
            remedy = "Resize it. Every '.' is a cell of the board, and its walls are not drawn."
            raise InputError(f"the board is {size:,} {side}, and must be from {LEAST_SIDE} to {most}", remedy)
    if len(full := np.flatnonzero(level.tiles.all(axis=1))):
        remedy = "Leave a gap in it. The floor is not drawn."
        raise InputError("this row of garbage is already full", remedy, None, int(full[0]) + 1, 1)


def build_well(level: Level) -> Well:
    _check(level)
    rows = ((level.tiles[::-1] != 0) << np.arange(level.columns)).sum(axis=1)
    height = np.flatnonzero(rows).max(initial=-1) + 1
    garbage = new(Board, height=height, ceiling=level.rows, full_row=(1 << level.columns) - 1)
    garbage.rows[: level.rows] = rows
    rules = _rules(cast(TetrisSettings, level.settings), level.columns, level.rows)
    return Well(_kinds_for(level.columns), garbage, rules)
