"""Tiles that come and go: crumbling blocks, timed blocks, and whatever grows back."""

from math import floor

from engines.compiling import inner, outlined
from engines.records import Table, assign
from engines.sideview.collision import columns_of, rows_of, set_mark, traits_at
from engines.sideview.data import CRUMBLING, SOLID, Terrain
from engines.sideview.engine_state import MOST_CRACKS, MOST_REGROWING, OFF_BEAT, ON_BEAT, Change, EngineState

CRACK_REACH = 1 / 16  # tiles


@inner
def take_away(state: EngineState, cells: Table, column: int, row: int, frames: int) -> None:
    """For so many frames, or with 0 for good. If too many tiles are away, the first comes back early."""
    set_mark(state, int(cells[row, column].mark), True)
    if frames:
        if state.regrowing_count == MOST_REGROWING:
            _bring_back(state, cells, 0)
        change = state.regrowing[state.regrowing_count]
        change.column, change.row, change.due = column, row, state.frame + frames
        state.regrowing_count += 1


@inner
def _bring_back(state: EngineState, cells: Table, index: int) -> None:
    change = state.regrowing[index]
    set_mark(state, int(cells[change.row, change.column].mark), False)
    state.regrowing_count -= 1
    for later in range(index, state.regrowing_count):
        assign(state.regrowing[later], state.regrowing[later + 1])


@inner
def _is_in_the_way(state: EngineState, cells: Table, change: Change) -> bool:
    columns, rows = columns_of(state.hero.body), rows_of(state.hero.body)
    overlaps = columns.start <= change.column < columns.stop and rows.start <= change.row < rows.stop
    return bool(overlaps and cells[change.row, change.column].traits & SOLID)


@inner
def crack_at(state: EngineState, column: int, row: int) -> int:
    """Its number in the queue, or `state.cracked` if the block is untouched."""
    number = int(state.crumbled)
    while number < state.cracked:
        crack = state.cracks[number % MOST_CRACKS]
        if crack.column == column and crack.row == row:
            break
        number += 1
    return number


@inner
def _crumble_oldest(state: EngineState, world: Terrain) -> None:
    crack = state.cracks[state.crumbled % MOST_CRACKS]
    take_away(state, world.cells, int(crack.column), int(crack.row), int(world.tuning.regrow_frames))
    state.reshaped_column, state.reshaped_row = crack.column, crack.row
    state.crumbled += 1


@outlined
def crack_nearby(state: EngineState, world: Terrain) -> None:
    body, reach = state.hero.body, state.hero.body.half_width + CRACK_REACH
    for row in range(floor(body.y - body.height - CRACK_REACH), floor(body.y + CRACK_REACH) + 1):
        for column in range(floor(body.x - reach), floor(body.x + reach) + 1):
            if traits_at(state, world.cells, column, row) & CRUMBLING and crack_at(state, column, row) == state.cracked:
                if state.cracked - state.crumbled == MOST_CRACKS:
                    _crumble_oldest(state, world)
                crack = state.cracks[state.cracked % MOST_CRACKS]
                crack.column, crack.row, crack.due = column, row, state.frame + world.tuning.crumble_frames
                state.cracked += 1


@inner
def keep_the_beat(state: EngineState, world: Terrain) -> None:
    """A timed block's mark is set while it is away."""
    period, solid = world.tuning.beat_frames, world.tuning.solid_frames
    if period:
        set_mark(state, ON_BEAT, state.clock % period >= solid)
        set_mark(state, OFF_BEAT, (state.clock + period // 2) % period >= solid)


@inner
def are_tiles_changing(state: EngineState, world: Terrain) -> bool:
    return bool((state.cracked - state.crumbled) | state.regrowing_count | world.tuning.beat_frames)


@outlined
def change_tiles(state: EngineState, world: Terrain) -> None:
    while state.crumbled < state.cracked and state.cracks[state.crumbled % MOST_CRACKS].due <= state.frame:
        _crumble_oldest(state, world)
    for index in range(state.regrowing_count - 1, -1, -1):
        change = state.regrowing[index]
        if change.due <= state.frame and not _is_in_the_way(state, world.cells, change):
            _bring_back(state, world.cells, index)
    keep_the_beat(state, world)
