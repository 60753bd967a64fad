"""Why a level of the engine is not won, in words."""

from math import floor
from typing import cast

import numpy as np

from engines.route import Bounds
from engines.sideview.data import DEADLY, FLOOR, GOAL, LADDER, NONE, PICKUP, RIGHT, SOLID, SPRINT, Terrain
from engines.sideview.engine_state import GAIN, KEY_COLOURS, TELEPORTER
from engines.sideview.envelope import Help
from engines.sideview.measurements import Extras, widest_gap
from engines.sideview.settings import MovementSettings
from engines.sideview.terrain import any_at, standing_room
from levels.level import Level
from levels.shapes import Cell, cell_in_words

FASTEST_LIFT = 0.25  # tiles a frame
NUDGE = 0.6  # tiles by which a ladder or a ledge can shift the hero in a frame


def _first(cells: np.ndarray) -> Cell | None:
    found = np.argwhere(cells.T)
    return (int(found[0, 0]), int(found[0, 1])) if len(found) else None


def out_of_reach(level: Level, world: Terrain, bounds: Bounds) -> tuple[str, Cell] | None:
    cells, tiles, touchable = world.cells, level.rulebook.legend.tiles, bounds.touchable

    def name(cell: Cell) -> str:
        return f"{tiles[cells[cell[::-1]].tile].label.lower()} at {cell_in_words(*cell)}"

    if world.tuning.counts_pickups and (cell := _first((cells["traits"] & PICKUP != 0) & ~touchable)):
        return f"No route: the {name(cell)} must be collected, and cannot be reached", cell
    beside = any_at(touchable, (-1, 0, 1), (-1, 0, 1)) & ~touchable
    if door := _first(
        (cells["traits"] & SOLID != 0) & (cells["mark"] != NONE) & (cells["mark"] < KEY_COLOURS) & beside
    ):
        key = _first((cells["effect"] == GAIN) & (cells["mark"] == cells[door[::-1]].mark))
        if not (key and touchable[key[::-1]]):
            why = f"the {name(key)} cannot be reached" if key else "the level has no key for it"
            return f"No route to the goal: the {name(door)} stays shut, since {why}", key or door
    if cell := _first((cells["effect"] == TELEPORTER) & (cells["exit"] == NONE) & touchable):
        return f"No route to the goal, and the {name(cell)} has no partner with room for the player", cell
    return None


def least_frames(world: Terrain, spawn: Cell, help: Help | None) -> int:
    """To cross to the nearest goal at the greatest speed that anything gives."""
    columns = np.flatnonzero((world.cells["traits"] & GOAL).any(axis=0))
    if help is None or not len(columns) or (world.cells["exit"] != NONE).any():
        return 0
    speed = max(world.motion.run_speed, help.top_speed, *(it.across / max(it.frames, 1) for it in help.extras))
    is_nudged = (world.cells["traits"] & LADDER).any() or any(not it.button for it in help.extras)
    speed += max(world.motion.belt_speed, FASTEST_LIFT * (len(world.lifts) > 0)) + NUDGE * is_nudged
    return max(floor((abs(columns - spawn[0]).min() - 1) / speed), 0)


def too_wide_a_gap(level: Level, world: Terrain, farthest: Cell, extras_in: Extras) -> tuple[str, Cell] | None:
    """One that lies toward the goal from the farthest place, with its far side no lower."""
    traits, (x, y) = world.cells["traits"], farthest
    goals = np.flatnonzero((traits & GOAL).any(axis=0))
    if not len(goals) or y < 0 or len(world.lifts):
        return None
    side, standing = 1 if goals[np.argmin(abs(goals - x))] > x else -1, standing_room(traits)
    ahead = standing[:, x::side]
    edge = int(np.argmin(ahead[y + 1]))
    has_floor = ahead[:, edge:].any(axis=0) | (
        (traits[:, x::side][:, edge:] & (FLOOR | DEADLY) == FLOOR)[: y + 2].any(axis=0)
    )
    width = int(np.argmax(has_floor))
    if not (edge and width and ahead[: y + 2, edge + width].any()):
        return None
    widest = widest_gap(level.rulebook, cast(MovementSettings, level.settings), RIGHT | SPRINT, extras_in(world))
    cell = x + side * (edge - 1), y
    text = f"the gap after {cell_in_words(*cell)} is {width} tiles wide, and the widest jump clears {widest}"
    return (text, cell) if width > widest else None
