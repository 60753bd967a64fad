"""Blocks that are hit from below, and the armour, flames and stars that they hold."""

from math import floor

from engines.compiling import inner, outlined
from engines.sideview.actors.kinds import ARMOUR, FIREBALL, FLAME, STAR
from engines.sideview.collision import SKIN, flip_mark, is_marked, traits_at
from engines.sideview.data import POOL_SIZE, SOLID, Actor, Terrain
from engines.sideview.engine_state import (
    ARMOUR_BLOCK,
    ARMOURED,
    BARE,
    BRICK,
    COIN_BLOCK,
    FIERY,
    FLAME_BLOCK,
    STAR_BLOCK,
    EngineState,
)
from engines.sideview.pool import add_actor
from engines.state import FRAMES_PER_SECOND

STAR_FRAMES = 10 * FRAMES_PER_SECOND
FIREBALL_FRAMES = 21  # between two


@inner
def is_item(actor: Actor) -> bool:
    return actor.kind == ARMOUR or actor.kind == FLAME or actor.kind == STAR


@inner
def power_up(state: EngineState, item: int) -> None:
    if item == STAR:
        state.star_frames = STAR_FRAMES
    else:
        state.power = max(state.power, FIERY if item == FLAME else ARMOURED)


@outlined
def hit_from_below(state: EngineState, world: Terrain, column: int) -> None:
    head, cells = state.hero.body.y - state.hero.body.height, world.cells
    row = floor(head + SKIN) - 1
    if head > row + 1 + SKIN or not (0 <= row < len(cells) and 0 <= column < cells.shape[1]):
        return  # it was no whole tile
    device, mark = cells[row, column].effect, int(cells[row, column].mark)
    if not BRICK <= device <= STAR_BLOCK or is_marked(state, mark) or (device == BRICK and state.power == BARE):
        return
    flip_mark(state, mark)
    if device == COIN_BLOCK:
        state.pickups += 1
    if device != COIN_BLOCK or not cells[row, column].traits & SOLID:
        state.reshaped_column, state.reshaped_row = column, row
    if device >= ARMOUR_BLOCK:
        item = ARMOUR if device == ARMOUR_BLOCK else FLAME if device == FLAME_BLOCK else STAR
        if state.actor_count == POOL_SIZE or traits_at(state, cells, column, row - 1) & SOLID:
            power_up(state, item)  # it has nowhere to come out
        else:
            add_actor(state, world, item, column + 0.5, float(row)).facing = state.hero.facing


@inner
def throw_fireball(state: EngineState, world: Terrain) -> None:
    body = state.hero.body
    if state.power == FIERY and state.fireball_frames == 0 and state.actor_count < POOL_SIZE:
        state.fireball_frames = FIREBALL_FRAMES
        add_actor(state, world, FIREBALL, body.x, body.y).facing = state.hero.facing
