"""PEAK's two ways to see a level: a fan of rays, or a window of tiles."""

from math import ceil, floor

from numpy import int64, uint64

from engines.compiling import inner
from engines.hooks import Vector
from engines.records import Table
from engines.senses import GRID, Eyes, SenseSettings
from engines.sideview.collision import is_marked, traits_at
from engines.sideview.data import DEADLY, FLOOR, GOAL, NONE, PICKUP, Body, SideViewState, Terrain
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


@inner
def forward_of(body: Body) -> int:
    return -1 if body.vx < -_PIXELS_A_SECOND else 1


@inner
def _first_floor(state: SideViewState, cells: Table, row: int, first: int, last: int, side: int) -> int:
    """The first column from `first` to `last` that stops a ray in this row, or one past `last`."""
    column = first
    while (last - column) * side >= 0:
        # As unsigned numbers, one test covers both ends and numba adds none for negative indices.
        y, x = uint64(int64(row)), uint64(int64(column))
        if y < uint64(cells.shape[0]) and x < uint64(cells.shape[1]):
            column += side * int(cells[y, x].open_right if side > 0 else cells[y, x].open_left)
        if (last - column) * side < 0 or traits_at(state, cells, column, row) & FLOOR:
            break
        column += side
    return column


@inner
def _ray(state: SideViewState, cells: Table, eyes: Eyes, ray: int, forward: int) -> float:
    """Distance to the first floor or wall, rounded up to a quarter tile, as a share of the range. Goes row by row."""
    x, y, dx, reach, per_row = state.x, state.y, eyes.ray_x[ray] * forward, eyes.ray_range, eyes.ray_per_row[ray]
    side, down = 1 if dx >= 0 else -1, 1 if eyes.ray_y[ray] >= 0 else -1
    row, column = floor(y), floor(x)
    entered, leaves = 0.0, abs(row + (down > 0) - y) * per_row
    while entered < reach:
        last = floor(x + dx * min(leaves, reach))
        hit = _first_floor(state, cells, row, column, last, side)
        if (last - hit) * side >= 0:
            distance = entered if hit == column else abs(hit + (side < 0) - x) * eyes.ray_per_column[ray]
            return min(ceil(distance * SAMPLES_PER_TILE) * eyes.share_per_tile / SAMPLES_PER_TILE, 1.0)
        row, column, entered, leaves = row + down, last, leaves, leaves + per_row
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
def _prizes_near(state: SideViewState, world: Terrain) -> float:
    column, row = floor(state.x), floor(state.y)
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
    forward, rays = forward_of(state.hero.body), int(eyes.ray_count)
    for ray in range(rays):
        senses[ray] = _ray(state, world.cells, eyes, ray, forward)
    senses[rays] = _enemy_ahead(state, forward, eyes.ray_range)
    probed = floor(state.x + forward * PIT_PROBE_AHEAD)
    senses[rays + 1] = _is_open_below(state, world.cells, probed, floor(state.y), int(eyes.pit_depth))
    _sense_body(state, senses, rays + 2)
    senses[rays + 6] = _prizes_near(state, world)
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
