"""A level narrowed to one stretch of its route."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile

import numpy as np

from engines.environment import Environment
from evolution.routes.planning import RoutePlanner, has_route
from evolution.settings.personas import Persona
from levels.errors import InputError
from levels.legend import AIR, Role, Tiles
from levels.level import Level
from levels.shapes import Box, Cell


def _leave_the_rest_out(level: Level, tiles: Tiles, box: Box, route_in: Iterable[Cell]) -> None:
    """Enemies elsewhere would come to the stretch or bar its goal, and the way in is cover."""
    is_stray = level.rulebook.legend.where(tiles, Role.ENEMY)
    if inside := box.within(level.columns, level.rows):
        is_stray[inside.slices] = False
    tiles[is_stray] = AIR
    for x, y in route_in:
        tiles[y, x] = AIR


def stretch_of(env: Environment, box: Box) -> Level:
    """The same tiles, with the spawn where the route enters the box and the goal where it leaves.

    On a level with no route, they go to the places in the box nearest to and farthest from the spawn.
    """
    level, survey = env.level, env.route_game.survey(env.world, env.spawn)

    def inside(places: np.ndarray) -> list[tuple[int, int]]:
        cells = (env.grid.cells(place) for place in places[survey.rests[places]].tolist())
        return [cell for cell in cells if box.holds(cell)]

    places = RoutePlanner(env, survey, Persona()).route().path["source"] if has_route(survey) else np.zeros(0, int)
    cells, route = inside(places), [env.grid.cells(place) for place in places.tolist()]
    if len(cells) < 2:
        cells = inside(np.flatnonzero(survey.rests))
        cells.sort(key=lambda cell: (abs(cell[0] - env.spawn[0]), -cell[1]))
    if len(cells) < 2:
        raise InputError("the selection has nowhere to start and finish", "Include some floor at both ends.")
    tiles = level.tiles.copy()
    if env.route_game.enemies_roam:
        _leave_the_rest_out(level, tiles, box, takewhile(cells[0].__ne__, route))
    return between(replace(level, tiles=tiles), cells[0], cells[-1], env.route_game.goal_height)


def between(level: Level, spawn: Cell, goal: Cell, goal_height: int) -> Level:
    """With its spawn and goal moved."""
    (start_x, start_y), (x, y), legend = spawn, goal, level.rulebook.legend
    tiles = level.tiles.copy()
    tiles[legend.where(tiles, Role.SPAWN, Role.GOAL)] = AIR
    for row in range(y, max(y - goal_height, -1), -1):
        if legend.tiles[tiles[row, x]].role in (Role.SOLID, Role.PLATFORM):
            break
        tiles[row, x] = legend.first(Role.GOAL)
    tiles[start_y, start_x] = legend.first(Role.SPAWN)
    is_won_otherwise = Role.GOAL not in level.settings.needed_roles or len(level.settings.needed_roles) > 1
    return replace(
        level, tiles=tiles, settings=level.settings.model_copy(update={"win": "goal"} if is_won_otherwise else {})
    )
