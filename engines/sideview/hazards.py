"""Saws, and how near the hero is to anything that kills."""

from math import ceil, floor, sqrt

import numpy as np

from engines.compiling import inner
from engines.records import Table, table
from engines.sideview.collision import columns_of, rows_of, traits_at
from engines.sideview.data import DEADLY, FLOOR_SPIKES, NONE, PERCENT, RISKY, SAWN, Blade, Body, SideViewState, Terrain
from engines.sideview.lifts import shuttle_position
from engines.sideview.terrain import any_at, measure_floors
from engines.state import FRAMES_PER_SECOND
from levels.level import Saw

AMPLE = 1.0  # tiles of clearance past which more does not matter
STANDING_MARGIN = 0.2  # tiles around a body in the middle of a cell that a saw must leave free
SWEEP_STEP = 0.5
CLEAR_ACROSS = 2  # columns that half a body and a frame's move can reach


@inner
def is_in_the_clear(body: Body, cells: Table) -> bool:
    """Most of a flight is, and then nothing need be looked up."""
    row = max(floor(body.y), 0)
    return bool(row < len(cells) and 0 <= body.x < cells.shape[1] and cells[row, floor(body.x)].is_clear)


@inner
def is_moving(saw: Blade) -> bool:
    return saw.travel_x != 0 or saw.travel_y != 0


@inner
def saw_position(saw: Blade, clock: int) -> tuple[float, float]:
    return shuttle_position(saw, clock) if is_moving(saw) else (saw.x, saw.y)


@inner
def first_saw_near(world: Terrain, x: float) -> int:
    """No earlier saw ever comes as far right as the column of `x`."""
    return int(world.columns[min(max(floor(x), 0), len(world.columns) - 1)].first_saw)


@inner
def gap_to_saws(body: Body, world: Terrain, clock: int) -> float:
    """Negative if one cuts the body."""
    least = AMPLE
    for index in range(first_saw_near(world, body.x - body.half_width - AMPLE), len(world.saws)):
        saw = world.saws[index]
        if saw.leftmost > body.x + body.half_width + AMPLE:
            break
        x, y = saw_position(saw, clock)
        across, down = max(abs(x - body.x) - body.half_width, 0.0), max(y - body.y, body.y - body.height - y, 0.0)
        if down < saw.width / 2 + least:
            least = min(least, sqrt(across * across + down * down) - saw.width / 2)
    return least


@inner
def clearance(state: SideViewState, world: Terrain, touched: int) -> float:
    """The gap between the hero, who touches these traits, and the nearest saw or deadly tile. Negative if it dies."""
    if not touched & RISKY:
        return AMPLE
    if touched & DEADLY:
        return -1.0
    body = state.hero.body
    least, rows, columns = gap_to_saws(body, world, state.clock), rows_of(body), columns_of(body)
    for row in range(rows.start - 1, rows.stop + 1):
        for column in range(columns.start - 1, columns.stop + 1):
            traits = traits_at(state, world.cells, column, row)
            if traits & DEADLY:
                top = row + 1 - world.cells[row, column].spike_depth / PERCENT if traits & FLOOR_SPIKES else row
                across = abs(column + 0.5 - body.x) - 0.5 - body.half_width
                least = min(least, max(across, top - body.y, body.y - body.height - row - 1, 0.0))
    return least


def _blades(saws: list[Saw]) -> Table:
    blades = table(Blade, len(saws))
    for blade, saw in zip(blades, saws, strict=True):
        blade.x, blade.y = saw.start
        blade.travel_x, blade.travel_y = saw.end[0] - blade.x, saw.end[1] - blade.y
        blade.width, blade.leftmost = saw.diameter, min(saw.start[0], saw.end[0]) - saw.diameter / 2
        blade.rightmost = blade.leftmost + abs(blade.travel_x) + blade.width
        blade.frames_each_way = round(saw.period * FRAMES_PER_SECOND / 2) * is_moving(blade)
    return blades[np.argsort(blades["leftmost"], kind="stable")]


def _mark_around(world: Terrain, saw: Blade, x: float, y: float) -> None:
    """For a saw at one point of its way."""
    motion, radius = world.motion, saw.width / 2
    reach = radius + AMPLE + SWEEP_STEP + motion.height
    left, top = max(floor(x - reach), 0), max(floor(y - reach), 0)
    cells = world.cells[top : max(ceil(y + reach), 0), left : max(ceil(x + reach), 0)]
    across, below = abs(left + np.arange(cells.shape[1]) + 0.5 - x), top + np.arange(len(cells))[:, None] + 1 - y

    def gaps(half_width: float, height: float) -> Table:
        beside, over = np.maximum(across - half_width, 0), np.maximum(np.maximum(-below, below - height), 0)
        return np.asarray(np.sqrt(beside * beside + over * over) - radius)

    cells["traits"][gaps(0.5, 1) < AMPLE + SWEEP_STEP * is_moving(saw)] |= RISKY
    cuts = gaps(motion.half_width, motion.height) < STANDING_MARGIN
    if is_moving(saw):
        cells["swept"] |= cuts
    else:
        cells["traits"][cuts] |= SAWN


def _mark_the_clear(world: Terrain) -> None:
    cells = world.cells
    is_busy = np.pad(
        (cells["traits"] | cells["marked_traits"] != 0) | (cells["track"] != NONE),
        ((0, 0), (1, 1)),
        constant_values=True,
    )
    above = max(ceil(world.motion.height), 1) + 1
    cells["is_clear"] = ~any_at(is_busy, range(-CLEAR_ACROSS, CLEAR_ACROSS + 1), range(-above, 2))[:, 1:-1]


def with_hazards(world: Terrain, saws: list[Saw]) -> Terrain:
    """Adds the saws to a new world, and marks the cells in which `clearance` has anything to measure."""
    world = world._replace(saws=_blades(saws))
    cells, blades = world.cells, world.saws
    deadly = cells["traits"] & DEADLY != 0
    cells["traits"][any_at(deadly, (-1, 0, 1), (-1, 0, 1))] |= RISKY
    for saw in blades:
        for share in np.linspace(0, 1, ceil((abs(saw.travel_x) + abs(saw.travel_y)) / SWEEP_STEP) + 1):
            _mark_around(world, saw, saw.x + saw.travel_x * share, saw.y + saw.travel_y * share)
    cells["marked_traits"] |= cells["traits"] & RISKY
    rightmost = blades["rightmost"]
    world.columns["first_saw"] = np.searchsorted(np.maximum.accumulate(rightmost), np.arange(len(world.columns)))
    measure_floors(cells)
    _mark_the_clear(world)
    return world
