"""Turns a level into the arrays that side-view kernels read."""

import math
from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from engines.records import Table, table
from engines.route import Mask
from engines.sideview.collision import SKIN
from engines.sideview.data import (
    DEADLY,
    DEVICE,
    FLOOR,
    FLOOR_SPIKES,
    FULL_SPIKES,
    GOAL,
    MOST_MARKS,
    NONE,
    PERCENT,
    PICKUP,
    PRIZE,
    SAWN,
    SHAPE_STEPS,
    SHAPED_SPIKES,
    SHARED_MARKS,
    SLOPE,
    SOLID,
    SPRING,
    WATER,
    Blade,
    Cell,
    Column,
    Home,
    Lift,
    Prize,
    Terrain,
)
from engines.sideview.lifts import frames_for, lay_path, period_of
from engines.sideview.ray_tables import ray_stops, skylines
from engines.sideview.settings import MovementSettings, SpringSettings, motion_of
from levels.errors import InputError
from levels.legend import Legend, Role, Tile
from levels.level import Level

MOST_FLOOR_RUN = 8
SWEEP_SAMPLES = 8  # for each tile that a lift travels
SPIKE_DEPTH = 0.45  # tiles


class Shape(NamedTuple):
    """A cell's fields of these names, in tiles."""

    left_height: float = 1
    middle_height: float = 1
    right_height: float = 1
    left_edge: float = 0
    right_edge: float = 1
    underside: float = 0


class Nature(NamedTuple):
    """What a tile is to the rules."""

    traits: int = 0
    marked_traits: int | None = None  # if play can change it
    enemy: int = NONE  # the kind of actor whose home it is
    shared_mark: int = NONE  # that changes it, in place of a mark of its own
    device: int = 0
    shape: Shape = Shape()

    @property
    def takes_any_shape(self) -> bool:
        return bool(self.traits & (FLOOR | FULL_SPIKES) and not self.traits & (SLOPE | PRIZE) and self.enemy == NONE)


def legend_and_natures(*tiles: tuple[Tile, Nature]) -> tuple[Legend, dict[str, Nature]]:
    return Legend(tuple(tile for tile, _ in tiles)), {tile.name: nature for tile, nature in tiles}


def build_terrain(
    level: Level, natures: Mapping[str, Nature], tuning: Any = None, lay: Callable[[Table], None] = lambda _: None
) -> Terrain:
    """`lay` may change the cells before anything is measured."""
    by_code = [natures.get(tile.name, Nature()) for tile in level.rulebook.legend.tiles]
    changes = np.array([it.marked_traits is not None and it.shared_mark == NONE for it in by_code])[level.tiles]
    enemies = np.array([nature.enemy for nature in by_code], np.int16)[level.tiles]
    change_count, enemy_count = int(changes.sum()), int((enemies != NONE).sum())
    if change_count + enemy_count > MOST_MARKS:
        problem = f"the level has {change_count + enemy_count:,} pickups, blocks, bricks and enemies"
        raise InputError(f"{problem}, past the limit of {MOST_MARKS:,}", "Remove some, or split the level.")

    cells, submerged = table(Cell, level.tiles.shape), level.rulebook.legend.submerged(level.tiles)
    cells["tile"] = level.tiles
    cells["traits"] = _with_floor_spikes(np.array([nature.traits for nature in by_code], np.int32)[level.tiles])
    cells["marked_traits"] = np.array([nature.marked_traits or 0 for nature in by_code], np.int32)[level.tiles]
    for field, name in (("mark", "shared_mark"), ("effect", "device")):
        cells[field] = np.array([getattr(nature, name) for nature in by_code])[level.tiles]
    cells["mark"].T[changes.T] = SHARED_MARKS + np.arange(change_count)
    cells["exit"], cells["spike_depth"] = NONE, round(SPIKE_DEPTH * PERCENT)
    for field in ("traits", "marked_traits"):
        cells[field][submerged] |= WATER
    _lay_shapes(level, by_code, cells)
    _check_headroom(level, cells)
    lay(cells)
    _check_springs(level, cells)
    stops = ray_stops(cells)
    standing = measure_floors(cells)

    homes = table(Home, enemy_count)
    homes["column"], homes["row"] = np.nonzero(enemies.T != NONE)
    homes["kind"] = enemies[homes["row"], homes["column"]]
    homes["mark"] = SHARED_MARKS + change_count + np.arange(enemy_count)

    holds_prize = cells["traits"].T & PRIZE != 0
    prizes = table(Prize, int(holds_prize.sum()))
    prizes["column"], prizes["row"] = np.nonzero(holds_prize)
    prizes["mark"] = cells["mark"].T[holds_prize]

    lifts = _lifts(level)
    cells["track"] = NONE
    for number, lift in enumerate(lifts):
        columns, heights = swept_by(lift)
        rows = np.floor(heights + 0.5).astype(int) - 1
        cells["track"][rows[rows >= 0], columns[rows >= 0]] = number
    cells["track"][standing | (cells["traits"] & SOLID != 0)] = NONE

    index = table(Column, level.columns)
    index["first_home"] = np.searchsorted(homes["column"], np.arange(level.columns))
    index["first_prize"] = np.searchsorted(prizes["column"], np.arange(level.columns))
    index["first_lift"] = np.searchsorted(np.maximum.accumulate(lifts["rightmost"]), np.arange(level.columns))
    index["skylines"] = skylines(stops)
    motion = motion_of(cast(MovementSettings, level.settings))
    events = (cells["traits"] | cells["marked_traits"]) & (PICKUP | GOAL | DEADLY | DEVICE) != 0
    across = math.ceil(motion.half_width)
    cells["is_eventful"] = any_at(events, range(-across, across + 1), range(-math.ceil(motion.height), 1))
    return Terrain(cells, stops, homes, prizes, lifts, index, motion, table(Blade, 0), tuning)


def _lay_shapes(level: Level, by_code: list[Nature], cells: Table) -> None:
    """Those of the tiles, and then the level's own."""
    for name, steps in zip(Shape._fields, np.array([it.shape for it in by_code]).T * SHAPE_STEPS, strict=True):
        cells[name] = steps.astype(np.uint8)[level.tiles]
    for it, row, columns in level.shaped_cells():
        left, underside = (min(round(share * SHAPE_STEPS), SHAPE_STEPS - 1) for share in (it.left, 1 - it.bottom))
        heights = (max(round((1 - top) * SHAPE_STEPS), underside) for top in it.top)
        shape = *heights, left, max(round(it.right * SHAPE_STEPS), left + 1), underside
        for name, steps in zip(Shape._fields, shape, strict=True):
            cells[name][row, columns] = steps
        traits = cells["traits"][row, columns]
        cells["traits"][row, columns] = np.where(traits & FLOOR, traits | SLOPE, traits & ~DEADLY | SHAPED_SPIKES)


def _check_headroom(level: Level, cells: Table) -> None:
    """A body that starts inside a tile could pass through it."""
    height = math.ceil(body_height := cast(MovementSettings, level.settings).body_height)
    for x, y in level.cells(Role.SPAWN):
        above = cells[max(y - height + 1, 0) : y, x]
        undersides = np.arange(len(above), 0, -1) + above["underside"] / SHAPE_STEPS
        if ((above["traits"] & SOLID != 0) & (undersides < body_height)).any():
            remedy = f"Leave {height} tiles open there, or lower body_height."
            raise InputError("the player does not fit at the spawn", remedy, None, y + 1, x + 1)


def _check_springs(level: Level, cells: Table) -> None:
    """Here and not in the settings, so that a level without springs is never refused over them."""
    settings, springs = level.settings, np.argwhere(cells["traits"] & SPRING).tolist()
    if springs and isinstance(settings, SpringSettings) and settings.is_too_high(settings.spring_height):
        remedy = f"Set it to {math.floor(settings.highest_rise * 10) / 10:g} or less, under physics."
        raise InputError(f"spring_height {settings.too_fast}", remedy, None, springs[0][0] + 1, springs[0][1] + 1)


def _with_floor_spikes(traits: NDArray[np.int32]) -> NDArray[np.int32]:
    """Spikes on a floor, or along the bottom of the level, are low. Any others fill their cell."""
    on_floor = np.pad(traits[1:] & FLOOR != 0, ((0, 1), (0, 0)), constant_values=True)
    traits[on_floor & (traits & FULL_SPIKES != 0)] ^= FULL_SPIKES | FLOOR_SPIKES
    return traits


def standing_room(traits: NDArray[np.int32]) -> NDArray[np.bool_]:
    """[place row, column]: safe cells over a floor, from the row above the level down."""
    free = np.pad(traits & (SOLID | DEADLY | SAWN) == 0, ((1, 0), (0, 0)), constant_values=True)
    return np.asarray(free & np.pad(traits & FLOOR != 0, ((0, 1), (0, 0))))


def _runs(cells: Mask, most: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """How many true cells in a row lie to the left and to the right, from each cell on."""

    def leftward(rows: Mask) -> NDArray[np.int64]:
        columns = np.arange(rows.shape[1])
        last_break = np.maximum.accumulate(np.where(rows, -1, columns), axis=1)
        return np.asarray(np.minimum(columns - last_break, most))

    return leftward(cells), leftward(cells[:, ::-1])[:, ::-1]


def measure_floors(cells: Table, meets_next: Mask | bool = True) -> Mask:
    """Fill in the floor beside each cell, and return the cells that can be stood in.

    `meets_next` is false where there is a step between the floors of a cell and of the next to its right.
    """
    standing = standing_room(cells["traits"])[1:]
    leftward, rightward = _runs(standing[:, :-1] & standing[:, 1:] & meets_next, MOST_FLOOR_RUN)
    cells["floor_left"][:, 1:], cells["floor_right"][:, :-1] = leftward, rightward
    return standing


def shifted(cells: NDArray[Any], dx: int, dy: int) -> NDArray[Any]:
    """Each cell gets the value of the one at this offset from it, or zero if that is outside."""
    made, (rows, columns) = np.zeros_like(cells), cells.shape
    kept = cells[max(dy, 0) : max(rows + dy, 0), max(dx, 0) : max(columns + dx, 0)]
    made[max(-dy, 0) :, max(-dx, 0) :][: len(kept), : kept.shape[1]] = kept
    return made


def any_at(mask: Mask, across: Iterable[int], down: Iterable[int]) -> Mask:
    """Where the mask is set at any of these offsets."""
    beside = np.any([shifted(mask, dx, 0) for dx in across], axis=0)
    return np.asarray(np.any([shifted(beside, 0, dy) for dy in down], axis=0))


def with_sky(cells: NDArray[Any]) -> NDArray[Any]:
    """Adds the row of places above the level, which stands for all the sky."""
    return np.pad(cells, ((1, 0), (0, 0)))


def swept_by(lift: Lift) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The column and surface height of points all along a lift, all along its way."""
    path = lift.path
    corners = (
        np.column_stack([path.xs, path.ys])[: path.count]
        if path.count
        else np.array([(0, 0), (lift.travel_x, lift.travel_y)])
    )
    samples = []
    for start, end in pairwise(corners):
        shares = np.linspace(0, 1, math.ceil(abs(end - start).sum() * SWEEP_SAMPLES) + 1)[:, None]
        samples.append(start + (end - start) * shares)
    across, down = np.hsplit(np.vstack(samples), 2)
    along = np.linspace(SKIN, lift.width - SKIN, math.ceil(lift.width) + 1)
    columns = np.floor(lift.x + across + along).astype(np.int64)
    return columns.ravel(), np.broadcast_to(lift.y + down, columns.shape).ravel()


def _lifts(level: Level) -> Table:
    lifts = table(Lift, len(level.platforms))
    for lift, platform in zip(lifts, sorted(level.platforms, key=lambda it: min(it.points)[0]), strict=True):
        lift.x, lift.y = platform.start
        lift.travel_x, lift.travel_y = platform.end[0] - lift.x, platform.end[1] - lift.y
        lift.width, lift.leftmost = platform.width, min(platform.points)[0]
        lift.rightmost = max(platform.points)[0] + platform.width
        lift.frames_each_way = frames_for(lift.travel_x, lift.travel_y, platform.speed)
        if not platform.is_a_shuttle:
            lay_path(lift.path, platform.circuit, platform.speed, platform.phase)
            lift.frames_each_way = math.ceil(period_of(lift.path) / 2)
    return lifts
