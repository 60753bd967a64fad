"""Turns the positions in a real game's log into tiles, and refuses those that are in another unit or upside down."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolution.people.log_rows import Rows
from evolution.people.plays import PlayedLevel
from levels.errors import InputError
from levels.legend import Role
from levels.link import Link

SIDE_MARGIN, DEPTH_MARGIN = 4, 24  # tiles outside the level, in which a player can still be
MOST_OUTSIDE = 0.25  # of the rows; with more, the unit is wrong
NEAR_GOAL = 3  # tiles
GOALS_TRIED = WINS_TRIED = 200

Floats = NDArray[np.float64]


class LogUnits(NamedTuple):
    tile_size: float | None = None
    y_grows: Literal["down", "up"] | None = None  # down, unless the plays say otherwise


def _tile_size(heading: str, units: LogUnits, link: Link | None, path: Path) -> tuple[float, float]:
    """A heading that names its unit is believed."""
    if "tile" in heading.lower():
        return 1, 1
    if units.tile_size:
        return units.tile_size, units.tile_size
    if not re.search("px|pixel", heading.lower()):
        return 1, 1
    if link is None:
        raise InputError("the size of a tile is not known", "Give the pixels to a tile, as with --tile-size 16.", path)
    return link.level.tile_pixels


def _distance_to_goal(played: PlayedLevel, x: Floats, y: Floats) -> float:
    """Of the middle one of these ends."""
    goals = np.array(played.level.cells(Role.GOAL)[:GOALS_TRIED]).reshape(-1, 2) + 0.5
    distances = np.hypot(x[:WINS_TRIED, None] - goals[:, 0], y[:WINS_TRIED, None] - goals[:, 1])
    return float(np.median(distances.min(axis=1))) if distances.size else 0.0


def in_tiles(
    rows: Rows, levels: Sequence[PlayedLevel], units: LogUnits, path: Path
) -> tuple[Floats, Floats, NDArray[np.bool_]]:
    """The x and y of each row, and whether that is in its level."""
    x, y, is_inside = rows.x.copy(), rows.y.copy(), np.zeros(len(rows.x), bool)
    level_of = np.array([it.level for it in rows.attempts], np.int32)[rows.attempt]
    is_won = np.array([it.outcome == "won" for it in rows.endings] + [False])[rows.ending]
    order, upside_down = np.argsort(level_of, kind="stable"), []
    for own in np.split(order, np.flatnonzero(np.diff(level_of[order])) + 1):
        played = levels[level_of[own[0]]]
        (width, height), level = _tile_size(rows.x_heading, units, played.link, path), played.level
        left, top = played.link.composed.origin if played.link else (0, 0)
        across, down = x[own] / width - left, y[own] / height - top
        flipped = -down if np.median(down) < 0 else level.rows - down
        if units.y_grows is None:
            wins = is_won[own]
            as_given, if_flipped = (_distance_to_goal(played, across[wins], it[wins]) for it in (down, flipped))
            upside_down.append(np.median(down) < 0 or if_flipped + NEAR_GOAL < as_given > 2 * if_flipped)
        x[own], y[own] = across, flipped if units.y_grows == "up" else down
        is_inside[own] = (np.abs(x[own] - level.columns / 2) <= level.columns / 2 + SIDE_MARGIN) & (
            np.abs(y[own] - level.rows / 2) <= level.rows / 2 + DEPTH_MARGIN
        )
    if np.mean(~is_inside) > MOST_OUTSIDE:
        first = int(np.argmin(is_inside))
        problem = f"{np.mean(~is_inside):.0%} of the positions lie outside their level, as {rows.x[first]:g}, "
        remedy = "If they are pixels, give the pixels to a tile, as with --tile-size 16."
        raise InputError(f"{problem}{rows.y[first]:g} does", remedy, path, int(rows.line[first]))
    if upside_down and np.mean(upside_down) >= 0.5:
        raise InputError("y seems to grow upward", "Say which way it grows, with --y up or --y down.", path)
    return x, y, is_inside
