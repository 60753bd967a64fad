"""What a boss means for the routes through a level, and for the model behind `no-route`."""

import numpy as np

from engines.records import Table
from engines.route import Mask
from engines.sideview.actors.kinds import BOSS
from engines.sideview.data import SOLID, Terrain
from engines.sideview.survey import walks_from
from engines.sideview.terrain import with_sky
from levels.shapes import Cell, connected

REACH = 3  # tiles from where a boss stands at which the route ends


def boss_cell(world: Terrain) -> Cell:
    home = world.homes[world.homes["kind"] == BOSS][0]
    return int(home.column), int(home.row)


def last_steps(world: Terrain, standing: Mask) -> Table:
    """The route ends on the boss's floor."""
    column, row = boss_cell(world)
    row += 1 + int(np.argmax(standing[row + 1 :, column]))
    near = np.zeros_like(standing)
    solid = with_sky(world.cells["traits"] & SOLID != 0)
    for side in (-1, 1):
        for x in range(column, column + side * (REACH + 1), side):
            if not 0 <= x < standing.shape[1] or solid[row, x]:
                break
            near[row, x] = standing[row, x]
    return walks_from(near, 0, 0)


def spaces_of(solid: Mask, home: Cell) -> Mask:
    """[row, column]: the spaces that an enemy's body is in. No shot crosses a wall, so the hero must enter one."""
    solid, (column, row) = with_sky(solid), home
    body, spaces = np.zeros_like(solid), np.zeros_like(solid[1:])
    body[row : row + 2, max(column - 1, 0) : column + 2] = True
    if (body & solid).any():  # wedged in, it can still jump or fall, and stick out of other spaces
        body[:, max(column - 1, 0) : column + 2] = True
    while (left := np.argwhere(body & ~solid)).size:
        columns, rows = connected(solid.view(np.uint8), (left[0, 1], left[0, 0]))
        spaces[np.maximum(rows - 1, 0), columns] = True
        body[rows, columns] = False
    return spaces
