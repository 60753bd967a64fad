"""Tiles that do something when touched: keys, switches, teleporters, checkpoints, and pickups with an effect."""

from math import ceil, floor

import numpy as np

from engines.compiling import inner, outlined
from engines.records import Table
from engines.route import cell_of, place_of
from engines.sideview.ability_hooks import grant_moves, touch_own_tile
from engines.sideview.collision import columns_of, flip_mark, rows_of, traits_at
from engines.sideview.data import DEVICE, NONE, SOLID, Terrain
from engines.sideview.engine_state import (
    CHECKPOINT,
    ENERGY,
    FIRST_ABILITY_DEVICE,
    FIRST_MOVE_GAIN,
    GAIN,
    RING,
    SWITCH,
    SWITCHED,
    TELEPORTER,
    EngineState,
)
from levels.shapes import Cell, connected

ENERGY_HEALTH = 8


@inner
def toggle_gain(state: EngineState, world: Terrain, gain: int) -> None:
    flip_mark(state, gain)
    state.gains ^= 1 << gain
    if gain >= FIRST_MOVE_GAIN:
        state.hero.abilities |= 1 << (gain - FIRST_MOVE_GAIN)
        grant_moves(state, world, 1 << (gain - FIRST_MOVE_GAIN))


@inner
def _teleport(state: EngineState, cells: Table, exit: int) -> None:
    hero, body = state.hero, state.hero.body
    column, row = cell_of(exit, cells.shape[1])
    body.x, body.y, body.vx, body.vy = column + 0.5, row + 1.0, 0.0, 0.0
    body.grounded = hero.jumping = False
    hero.coyote = hero.clinging = hero.wall = hero.dashing = hero.underfoot = 0
    hero.lift, hero.air_frames = NONE, 1


@inner
def _take_effect(state: EngineState, world: Terrain, column: int, row: int) -> None:
    cell = world.cells[row, column]
    if cell.effect == GAIN:
        toggle_gain(state, world, int(cell.mark))
    elif cell.effect == CHECKPOINT:
        state.checkpoint = place_of(column, row, world.cells.shape[1])
    elif cell.effect == RING:
        state.rings += 1
    elif cell.effect == ENERGY:
        state.health = min(state.health + ENERGY_HEALTH, world.tuning.health)
    elif cell.effect >= FIRST_ABILITY_DEVICE:
        state.device_column, state.device_row = column, row
        touch_own_tile(state, world, 1 << (int(cell.effect) - FIRST_ABILITY_DEVICE))


@outlined
def touch_devices(state: EngineState, world: Terrain) -> None:
    """A switch or a teleporter waits for the middle of the body, and is not set off again until that has left."""
    body, cells = state.hero.body, world.cells
    trigger_row = NONE
    for row in rows_of(body):
        for column in columns_of(body):
            if traits_at(state, cells, column, row) & DEVICE:
                if cells[row, column].effect != SWITCH and cells[row, column].effect != TELEPORTER:
                    _take_effect(state, world, column, row)
                elif column == floor(body.x):
                    trigger_row = row
    if trigger_row != NONE and state.has_left_triggers:
        trigger = cells[trigger_row, floor(body.x)]
        if trigger.effect == SWITCH:
            toggle_gain(state, world, SWITCHED)
        elif trigger.exit != NONE:
            state.exit = trigger.exit
    state.has_left_triggers = trigger_row == NONE


@inner
def finish_teleporting(state: EngineState, cells: Table) -> None:
    """Last in the frame, once the hero has met all else that it touched on the way in."""
    if state.exit != NONE:
        _teleport(state, cells, int(state.exit))
        state.exit = NONE


def _gates(cells: Table, tile: int) -> list[tuple[tuple[Table, Table], Cell]]:
    """Each group of touching tiles, from the left, with the cell in which a player comes out."""
    left, gates = cells["tile"] == tile, []
    while left.any():
        column, row = np.argwhere(left.T)[0].tolist()
        columns, rows = connected(cells["tile"], (column, row))
        left[rows, columns] = False
        gates.append(((rows, columns), (int(columns[rows == rows.max()].min()), int(rows.max()))))
    return gates


def pair_teleporters(cells: Table, body_height: float) -> None:
    """The first two of a kind lead to each other, then the next two. None leads to where the body would not fit."""
    for tile in np.unique(cells["tile"][cells["effect"] == TELEPORTER]).tolist():
        gates = _gates(cells, tile)
        for number, (own, _) in enumerate(gates[: len(gates) // 2 * 2]):
            x, y = gates[number ^ 1][1]
            above = cells[max(y - ceil(body_height) + 1, 0) : y, x]
            if not ((above["traits"] | above["marked_traits"]) & SOLID).any():
                cells["exit"][own] = place_of(x, y, cells.shape[1])
