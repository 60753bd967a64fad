"""PEAK's two ways to see a level: a fan of rays, or a window of tiles.

They are read on every frame, so they multiply where a division would be slower.
"""

from math import floor
from typing import Any, NamedTuple

from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import overload
from numpy import uint64

from engines.compiling import inner
from engines.hooks import Vector
from engines.records import Table
from engines.senses import FINE, FINE_BITS, GRID, MOST_SAMPLES, SAMPLES_PER_TILE, Bearing, SenseSettings, Sensors
from engines.sideview.collision import is_marked, traits_at
from engines.sideview.data import (
    DEADLY,
    FLOOR,
    GOAL,
    NONE,
    PICKUP,
    RAY_ROWS,
    SKYLINE_REACH,
    STOP_BITS,
    Body,
    SideViewState,
    Terrain,
)
from engines.state import FRAMES_PER_SECOND

PIXELS_PER_TILE = 32  # PEAK's figures are in pixels and seconds
_PIXELS_A_SECOND = 1 / PIXELS_PER_TILE / FRAMES_PER_SECOND
_SAMPLE = FINE * FINE // SAMPLES_PER_TILE  # in the units of a product of two FINE lengths
PIT_PROBE_AHEAD = 1.5
ENEMY_CORRIDOR = 1.0
PRIZE_REACH = 5
MOST_PRIZES = 5
DEEP_DROP = 6
FULL_VX = 300 * _PIXELS_A_SECOND
FULL_VY = 600 * _PIXELS_A_SECOND
COIN_SHADE, ITEM_SHADE, DROP_SHADE = 0.35, 0.69, -0.5

_BODY_LABELS = ["on the ground", "speed across", "speed down", "can jump"]


def classic_labels(settings: SenseSettings) -> list[str]:
    if settings.kind == "rays":
        rays = [f"ray at {angle:g}°" for angle in settings.ray_angles]
        return [*rays, "enemy ahead", "pit ahead", *_BODY_LABELS, "blocks near", "constant"]
    offsets = range(-settings.grid_reach, settings.grid_reach + 1)
    channels = ("solid", "pickup", "hazard")
    cells = [f"{name} {x:+},{y:+}" for name in channels for y in offsets for x in offsets]
    return [*cells, *_BODY_LABELS, "constant"]


def lowest_bit(bits: int) -> int:
    return int(bits & -bits).bit_length() - 1


@overload(lowest_bit, strict=False, jit_options={"_nrt": False, "forceinline": True})  # type: ignore[untyped-decorator]
def _compiled_lowest_bit(_: Any) -> Any:
    return lambda bits: trailing_zeros(bits)


@inner
def forward_of(body: Body) -> int:
    return -1 if body.vx < -_PIXELS_A_SECOND else 1


class Eye(NamedTuple):
    """Where rays start. It is worked out once, since the compiler cannot know that writing a sense moves nobody."""

    column: int
    row: int
    across: int  # the way into that cell, in FINE parts
    down: int
    stops_row: int  # far above or below the level, any row of air serves


@inner
def _eye(state: SideViewState, world: Terrain) -> Eye:
    x, y = floor(state.x * FINE), floor(state.y * FINE)
    column, row = x >> FINE_BITS, y >> FINE_BITS
    return Eye(column, row, x % FINE, y % FINE, min(max(row, -1), len(world.cells)) + RAY_ROWS)


@inner
def _is_floor_now(state: SideViewState, world: Terrain, ray: Bearing, eye: Eye, columns: int, rows: int) -> bool:
    column = eye.column - columns if ray.leftward else eye.column + columns
    return traits_at(state, world.cells, column, eye.row + rows * ray.row_step) & FLOOR != 0


@inner
def _samples_to_a_hit(state: SideViewState, world: Terrain, ray: Bearing, eye: Eye) -> int:
    """The distance to the first floor or wall, rounded up.

    It goes row by row, and tests all the cells that it crosses in a row at once.
    """
    side, column = uint64(ray.leftward), uint64(eye.column)  # unsigned, an index needs no test for being negative
    to_next_row = eye.down if ray.row_step < 0 else FINE - eye.down
    row_count = (ray.depth - to_next_row + 2 * FINE - 1) >> FINE_BITS
    if ray.row_step < 0 and ray.across <= SKYLINE_REACH * FINE:
        row_count = min(row_count, eye.row + 1 - int(world.columns[column].skylines[side]))
    behind = FINE - eye.across if ray.leftward else eye.across
    end = behind + ray.across
    leaves, passed, stops_row = behind + (to_next_row * ray.across_per_row >> FINE_BITS), 1, eye.stops_row
    for rows in range(row_count):
        last = 1 << (min(leaves, end) >> FINE_BITS)  # like `passed`, a cell's bit
        both = int(world.stops[side, column, uint64(stops_row)])
        stops = both & (2 * last - passed)
        while stops:
            hit = lowest_bit(stops)
            if not both >> STOP_BITS >> hit & 1 or _is_floor_now(state, world, ray, eye, hit, rows):
                by_row = (to_next_row + (rows - 1) * FINE) * ray.per_row
                distance = max(by_row, (hit * FINE - behind) * ray.per_column, 0)
                return min((distance + _SAMPLE - 1) // _SAMPLE, MOST_SAMPLES)
            stops &= stops - 1
        leaves, passed, stops_row = leaves + ray.across_per_row, last, stops_row + ray.row_step
    return MOST_SAMPLES


@inner
def _enemy_ahead(state: SideViewState, forward: int, sensors: Sensors) -> float:
    nearest = sensors.ray_range
    for index in range(state.actor_count):
        actor = state.actors[index]
        ahead = (actor.body.x - state.x) * forward
        if actor.harmful and ahead >= 0 and abs(actor.body.y - actor.body.height / 2 - state.y) <= ENEMY_CORRIDOR:
            nearest = min(nearest, ahead)
    return nearest * sensors.share_per_tile


@inner
def _is_open_below(state: SideViewState, cells: Table, column: int, row: int, depth: int) -> bool:
    for below in range(row + 1, row + depth + 1):  # noqa: SIM110 (numba has no generator expressions)
        if traits_at(state, cells, column, below) & FLOOR:
            return False
    return True


@inner
def _prizes_near(state: SideViewState, world: Terrain, column: int, row: int) -> float:
    count = 0
    for index in range(world.columns[max(column - PRIZE_REACH, 0)].first_prize, len(world.prizes)):
        prize = world.prizes[index]
        if prize.column > column + PRIZE_REACH:
            break
        if abs(prize.row - row) <= PRIZE_REACH and not is_marked(state, int(prize.mark)):
            count += 1
    return min(count, MOST_PRIZES) * (1 / MOST_PRIZES)


@inner
def _sense_body(state: SideViewState, senses: Vector, start: int) -> None:
    body = state.hero.body
    senses[start] = body.grounded
    senses[start + 1] = min(max(body.vx * (1 / FULL_VX), -1.0), 1.0)
    senses[start + 2] = min(max(body.vy * (1 / FULL_VY), -1.0), 1.0)
    senses[start + 3] = state.hero.coyote > 0 or state.hero.wall != 0


@inner
def _sense_rays(state: SideViewState, world: Terrain, sensors: Sensors, senses: Vector) -> None:
    forward, rays = forward_of(state.hero.body), max(int(sensors.ray_count), 0)  # so no index below can be negative
    eye, fan = _eye(state, world), sensors.fans[int(forward < 0)]
    for ray in range(rays):
        senses[ray] = sensors.readings[uint64(_samples_to_a_hit(state, world, fan.rays[ray], eye))]
    senses[rays] = _enemy_ahead(state, forward, sensors)
    probed = floor(state.x + forward * PIT_PROBE_AHEAD)
    senses[rays + 1] = _is_open_below(state, world.cells, probed, eye.row, int(sensors.pit_depth))
    _sense_body(state, senses, rays + 2)
    senses[rays + 6] = _prizes_near(state, world, eye.column, eye.row)
    senses[rays + 7] = 1.0


@inner
def _sense_grid(state: SideViewState, cells: Table, reach: int, senses: Vector) -> None:
    side = 2 * reach + 1
    area = side * side
    left, top = floor(state.x) - reach, floor(state.y) - reach
    for x in range(side):
        clear_below = 0
        for y in range(side + DEEP_DROP - 1, -1, -1):
            traits = traits_at(state, cells, left + x, top + y)
            if y < side:
                empty = DROP_SHADE if clear_below >= DEEP_DROP and not traits & FLOOR else 0.0
                senses[y * side + x] = 1.0 if traits & FLOOR else empty
                senses[area + y * side + x] = 1.0 if traits & GOAL else COIN_SHADE if traits & PICKUP else 0.0
                senses[2 * area + y * side + x] = -1.0 if traits & DEADLY else empty
            clear_below = 0 if traits & FLOOR else clear_below + 1
    for index in range(state.actor_count):
        actor = state.actors[index]
        x, y = floor(actor.body.x) - left, floor(actor.body.y - actor.body.height / 2) - top
        if 0 <= x < side and 0 <= y < side:
            if actor.harmful:
                senses[2 * area + y * side + x] = 1.0
            elif actor.home == NONE:
                senses[area + y * side + x] = ITEM_SHADE
    _sense_body(state, senses, 3 * area)
    senses[3 * area + 4] = 1.0


def sense_classic(state: SideViewState, world: Terrain, sensors: Sensors, senses: Vector) -> None:
    if sensors.kind == GRID:
        _sense_grid(state, world.cells, int(sensors.grid_reach), senses)
    else:
        _sense_rays(state, world, sensors, senses)
