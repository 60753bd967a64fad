"""PEAK's two ways to see a level: a fan of rays, or a window of tiles."""

from math import ceil, floor
from typing import Any, NamedTuple

from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import overload
from numpy import uint64

from engines.compiling import inner
from engines.hooks import Vector
from engines.records import Table
from engines.senses import GRID, Eyes, SenseSettings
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
SAMPLES_PER_TILE = 4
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
    return (bits & -bits).bit_length() - 1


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
    across: float  # the way into that cell
    down: float
    stops_row: int  # far above or below the level, any row of air serves


@inner
def _eye(state: SideViewState, world: Terrain) -> Eye:
    column, row = floor(state.x), floor(state.y)
    return Eye(column, row, state.x - column, state.y - row, min(max(row, -1), len(world.cells)) + RAY_ROWS)


@inner
def _ray(state: SideViewState, world: Terrain, eyes: Eyes, ray: int, forward: int, eye: Eye) -> float:
    """Distance to the first floor or wall, rounded up to a quarter tile, as a share of the range.

    It goes row by row, and tests all the cells that it crosses in a row at once.
    """
    dx, reach, per_row = eyes.ray_x[ray] * forward, eyes.ray_range, eyes.ray_per_row[ray]
    is_leftward, rises = dx < 0, eyes.ray_y[ray] < 0
    behind, step = 1 - eye.across if is_leftward else eye.across, -1 if rises else 1
    side, column = uint64(is_leftward), uint64(eye.column)  # unsigned, an index needs no test for being negative
    is_skyward = rises and reach * abs(dx) <= SKYLINE_REACH
    skyline = world.columns[column].skylines[side] if is_skyward else eye.row - RAY_ROWS
    entered, leaves, passed, rows = 0.0, (eye.down if rises else 1 - eye.down) * per_row, 0, 0
    while entered < reach and eye.row + rows >= skyline:
        last = min(int(behind + abs(dx) * min(leaves, reach)), STOP_BITS - 1)
        both = int(world.stops[side, column, uint64(eye.stops_row + rows)])
        stops = both & ((2 << last) - (1 << passed))
        while stops:
            hit = lowest_bit(stops)
            at = eye.column - hit if is_leftward else eye.column + hit
            if not both >> STOP_BITS >> hit & 1 or traits_at(state, world.cells, at, eye.row + rows) & FLOOR:
                distance = max(entered, (hit - behind) * eyes.ray_per_column[ray])
                return min(ceil(distance * SAMPLES_PER_TILE) * eyes.share_per_tile / SAMPLES_PER_TILE, 1.0)
            stops &= stops - 1
        rows, entered, leaves, passed = rows + step, leaves, leaves + per_row, last
    return 1.0


@inner
def _enemy_ahead(state: SideViewState, forward: int, reach: float) -> float:
    nearest = reach
    for index in range(state.actor_count):
        actor = state.actors[index]
        ahead = (actor.body.x - state.x) * forward
        if actor.harmful and ahead >= 0 and abs(actor.body.y - actor.body.height / 2 - state.y) <= ENEMY_CORRIDOR:
            nearest = min(nearest, ahead)
    return nearest / reach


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
    return min(count, MOST_PRIZES) / MOST_PRIZES


@inner
def _sense_body(state: SideViewState, senses: Vector, start: int) -> None:
    body = state.hero.body
    senses[start] = body.grounded
    senses[start + 1] = min(max(body.vx / FULL_VX, -1.0), 1.0)
    senses[start + 2] = min(max(body.vy / FULL_VY, -1.0), 1.0)
    senses[start + 3] = state.hero.coyote > 0 or state.hero.wall != 0


@inner
def _sense_rays(state: SideViewState, world: Terrain, eyes: Eyes, senses: Vector) -> None:
    forward, rays = forward_of(state.hero.body), max(int(eyes.ray_count), 0)  # so no index below can be negative
    eye = _eye(state, world)
    for ray in range(rays):
        senses[ray] = _ray(state, world, eyes, ray, forward, eye)
    senses[rays] = _enemy_ahead(state, forward, eyes.ray_range)
    probed = floor(state.x + forward * PIT_PROBE_AHEAD)
    senses[rays + 1] = _is_open_below(state, world.cells, probed, eye.row, int(eyes.pit_depth))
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


def sense_classic(state: SideViewState, world: Terrain, eyes: Eyes, senses: Vector) -> None:
    if eyes.kind == GRID:
        _sense_grid(state, world.cells, int(eyes.grid_reach), senses)
    else:
        _sense_rays(state, world, eyes, senses)
