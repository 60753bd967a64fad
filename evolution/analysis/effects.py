"""Where an edit's effect shows, and why it shows there if that is far from the edit."""

from collections import Counter
from typing import Literal, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from engines.game import Cause, Game
from evolution.analysis.alignment import Alignment
from evolution.results.model import ProbeResult
from levels.legend import Role
from levels.level import Level
from levels.shapes import Cell

Reason = Literal["builds_up", "route", "enemy", "arrival"]

SPOT_REACH = 2  # columns
MOST_SPOTS, LEAST_SPOT_SHARE = 5, 0.2
EDIT_REACH = 8
ENEMY_REACH = 16  # columns that an enemy is likely to have moved from where it was placed
ROUTE_TILES = 2  # by which routes must come nearer to a place, or keep farther from it, to count as changed


class Probed(NamedTuple):
    level: Level
    result: ProbeResult


class DistantEffect(NamedTuple):
    cell: Cell
    columns_away: int  # from the nearest changed tile
    cause: Cause  # the commonest there
    reason: Reason


def death_map(probed: Probed, names: list[str]) -> NDArray[np.float64]:
    deaths = np.zeros(probed.level.tiles.shape)
    for name in names:
        result = probed.result.personas[name]
        trips = max(int(result.runs.is_whole.sum()), 1)
        for spot in result.deaths:
            deaths[spot.y, spot.x] += spot.count / trips / len(names)
    return deaths


def peaks_of(excess: NDArray[np.float64]) -> list[Cell]:
    """The cells at the heart of the largest excesses."""
    window = np.ones(2 * SPOT_REACH + 1)
    by_column = np.convolve(excess.sum(axis=0), window)[SPOT_REACH:-SPOT_REACH]
    least, cells = max(by_column.max() * LEAST_SPOT_SHARE, 0), list[Cell]()
    while len(cells) < MOST_SPOTS and by_column.max() > least:
        middle = int(np.argmax(by_column))
        first = max(middle - SPOT_REACH, 0)
        near = excess[:, first : middle + SPOT_REACH + 1]
        y, x = np.unravel_index(np.argmax(near), near.shape)
        cells.append((first + int(x), int(y)))
        by_column[max(middle - 2 * SPOT_REACH, 0) : middle + 2 * SPOT_REACH + 1] = 0
    return cells


def at_the_edit(cell: Cell, changed: NDArray[np.bool_], reach: float) -> Cell:
    """The changed tile nearest to where its effect shows, if one is within reach."""
    cells = np.argwhere(changed)[:, ::-1]
    across, down = abs(cells - cell).T
    nearest = cells[np.argsort(2 * across + down, kind="stable")[:1]].tolist()
    return next(((x, y) for x, y in nearest if abs(x - cell[0]) <= reach), cell)


def _distance_to_routes(probed: Probed, name: str, cell: Cell) -> float:
    points = [it.points.reshape(-1, 2) for it in probed.result.personas[name].routes]
    return min((float(np.hypot(*(it - cell).T).min()) for it in points if len(it)), default=0.0)


def _cause_at(probed: Probed, names: list[str], column: int) -> Cause:
    counts = Counter[str]()
    for spot in (it for name in names for it in probed.result.personas[name].deaths):
        counts[spot.cause] += spot.count * (abs(spot.x - column) <= SPOT_REACH)
    return max(cast(Game, probed.level.rulebook).causes, key=lambda it: counts[it.name])


def distant_effect(
    before: Probed, after: Probed, alignment: Alignment, names: list[str], cell: Cell, is_harder: bool
) -> DistantEffect:
    """`cell` is in the later level, and some tile has changed."""
    old_cell = alignment.earlier_cell(*cell)
    cause = _cause_at(after, names, cell[0]) if is_harder else _cause_at(before, names, old_cell[0])
    moved = (abs(_distance_to_routes(before, it, old_cell) - _distance_to_routes(after, it, cell)) for it in names)
    old_tiles, legend = alignment.moved(before.level.tiles), after.level.rulebook.legend
    is_enemy = legend.where(old_tiles, Role.ENEMY) | legend.where(after.level.tiles, Role.ENEMY)
    changed_enemies = np.flatnonzero((is_enemy & alignment.changed_tiles).any(axis=0))
    reasons: dict[Reason, object] = {
        "builds_up": cause.builds_up,
        "enemy": (abs(changed_enemies - cell[0]) <= ENEMY_REACH).any(),
        "route": max(moved) > ROUTE_TILES,
    }
    away = int(abs(np.flatnonzero(alignment.changed_tiles.any(axis=0)) - cell[0]).min())
    return DistantEffect(cell, away, cause, next((it for it, holds in reasons.items() if holds), "arrival"))
