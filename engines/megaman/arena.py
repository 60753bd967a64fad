"""What a boss means for the ways through a level, and for the model behind `no-route`."""

import numpy as np

from engines.megaman.legend import BOSS
from engines.records import Table
from engines.route import Mask
from engines.sideview.data import GOAL, SOLID, Terrain
from engines.sideview.survey import walks_from
from engines.sideview.terrain import with_sky
from levels.shapes import Cell, connected

REACH = 3  # tiles from where a boss stands at which the way ends


def boss_cells(world: Terrain) -> list[Cell]:
    homes = world.homes[world.homes["kind"] == BOSS]
    return list(zip(homes["column"].tolist(), homes["row"].tolist(), strict=True))


def last_steps(world: Terrain, standing: Mask) -> Table:
    """The way ends on the floor of the last boss from the left. Any others are fought as they are met."""
    column, row = boss_cells(world)[-1]
    row += 1 + int(np.argmax(standing[row + 1 :, column]))
    near = np.zeros_like(standing)
    solid = with_sky(world.cells["traits"] & SOLID != 0)
    for side in (-1, 1):
        for x in range(column, column + side * (REACH + 1), side):
            if not 0 <= x < standing.shape[1] or solid[row, x]:
                break
            near[row, x] = standing[row, x]
    return walks_from(near, 0, 0)


def with_bosses_as_goals(world: Terrain) -> Terrain:
    """A shot crosses no wall, so the hero must get into the open space that a boss is in."""
    cells, spaces = world.cells.copy(), with_sky(world.cells["traits"] & SOLID != 0).view(np.uint8)
    for column, row in boss_cells(world):
        if not cells["traits"][row, column] & GOAL:
            columns, rows = connected(spaces, (column, row + 1))
            cells["traits"][np.maximum(rows - 1, 0), columns] |= GOAL
    return world._replace(cells=cells)
