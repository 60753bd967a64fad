"""The rules that side-view games share: how an episode begins, and what touching a tile does."""

from math import floor

from engines.compiling import inner
from engines.records import Table
from engines.sideview.classic_senses import PIXELS_PER_TILE
from engines.sideview.collision import SKIN, columns_of, flip_mark, rows_of, traits_at
from engines.sideview.data import ABYSS, DEADLY, GOAL, NONE, PICKUP, PIT, SPIKES, Body, SideViewState, Terrain
from engines.sideview.movement import has_fallen_out, place_hero, traits_touched
from engines.state import PLAYING, WON, lose


@inner
def report_position(state: SideViewState) -> None:
    body = state.hero.body
    state.x, state.y = body.x, body.y - body.height / 2
    state.advance = body.x * PIXELS_PER_TILE


@inner
def set_down(state: SideViewState, world: Terrain, column: int, row: int) -> None:
    place_hero(state, world.motion, column, row)
    state.scanned_column = state.reshaped_column = NONE
    report_position(state)


@inner
def is_uneventful(body: Body, cells: Table) -> bool:
    """It is within the level, and near no pickup, goal, device or deadly tile."""
    row = floor(body.y - SKIN)
    return bool(0 <= row < len(cells) and not cells[row, int(body.x)].is_eventful)


@inner
def events_touched(state: SideViewState, cells: Table) -> int:
    """Of the traits that the hero touches, at least those that devices, `collect` and `meet_fate` heed."""
    return 0 if is_uneventful(state.hero.body, cells) else traits_touched(state.hero.body, state, cells)


@inner
def collect(state: SideViewState, cells: Table, touched: int) -> int:
    """Take the pickups that the hero overlaps, and count them."""
    count = 0
    if touched & PICKUP:
        for row in rows_of(state.hero.body):
            for column in columns_of(state.hero.body):
                if traits_at(state, cells, column, row) & PICKUP:
                    flip_mark(state, int(cells[row, column].mark))
                    count += 1
        state.pickups += count
    return count


@inner
def meet_fate(state: SideViewState, cells: Table, touched: int) -> None:
    """Dying at the goal is not a win."""
    if touched & DEADLY:
        lose(state, PIT if touched & ABYSS else SPIKES)
    elif has_fallen_out(state.hero.body, cells):
        lose(state, PIT)
    elif touched & GOAL and state.status == PLAYING:
        state.status = WON
