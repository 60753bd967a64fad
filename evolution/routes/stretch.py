"""A level narrowed to one stretch of its route, or cut down to it."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from engines.environment import Environment
from engines.route import NOWHERE
from evolution.results.replay import Replay
from evolution.routes.planning import RoutePlanner, has_route
from evolution.routes.scenarios import MARGIN_ABOVE, MARGIN_ACROSS, MARGIN_BELOW, cropped
from evolution.routes.sections import ENEMY_BERTH
from evolution.settings.personas import Persona
from levels.errors import InputError
from levels.legend import AIR, Role, Tiles
from levels.level import Level
from levels.shapes import Box, Cell

RUN_UP, RUN_OUT = 6, 3  # tiles, before and after what a cut-out is for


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


def between(level: Level, spawn: Cell, goal: Cell | None, goal_height: int) -> Level:
    """With its spawn moved, and its goal if one is given."""
    legend, tiles = level.rulebook.legend, level.tiles.copy()
    tiles[legend.where(tiles, Role.SPAWN)] = AIR
    if goal:
        tiles[legend.where(tiles, Role.GOAL)] = AIR
        for row in range(goal[1], max(goal[1] - goal_height, -1), -1):
            if legend.tiles[tiles[row, goal[0]]].role in (Role.SOLID, Role.PLATFORM):
                break
            tiles[row, goal[0]] = legend.first(Role.GOAL)
    tiles[spawn[::-1]] = legend.first(Role.SPAWN)
    is_won_otherwise = Role.GOAL not in level.settings.needed_roles or len(level.settings.needed_roles) > 1
    return replace(
        level, tiles=tiles, settings=level.settings.model_copy(update={"win": "goal"} if is_won_otherwise else {})
    )


def _is_a_fair_end(level: Level, cell: Cell) -> bool:
    """Empty, on a floor, and with no enemy right beside it."""
    (x, y), where = cell, level.rulebook.legend.where
    around = Box.between(cell, cell).grown(ENEMY_BERTH).within(level.columns, level.rows)
    if not (around and 0 <= y < level.rows - 1) or level.tiles[y, x] != AIR:
        return False
    is_on_a_floor = where(level.tiles[y + 1, x : x + 1], Role.SOLID, Role.PLATFORM).all()
    return bool(is_on_a_floor and not where(level.tiles[around.slices], Role.ENEMY).any())


class Stretch(NamedTuple):
    seen: Box
    spawn: Cell
    goal: Cell | None
    goal_height: int

    def box_in(self, level: Level) -> Box:
        return cropped(level, self.seen)[0]

    def __call__(self, level: Level) -> Level:
        return replace(cropped(between(level, self.spawn, self.goal, self.goal_height), self.seen)[1], waypoints=())


def cut_out(env: Environment, win: Replay, box: Box) -> Stretch | None:
    """Cuts any version of the level down to where this win passes the box. None if it does not pass."""
    trace = env.advance(win.start(env), win.actions)
    cells = np.column_stack([trace["x"], trace["y"]]).astype(int)
    away = np.maximum(np.subtract(box[:2], cells), cells + 1 - box[2:]).max(axis=1)
    if not len(near := np.flatnonzero(away <= RUN_OUT)):
        return None

    def fair_end(frames: np.ndarray, least: int) -> tuple[int, Cell] | None:
        standing = frames[(trace["place"][frames] != NOWHERE) & (away[frames] >= least)]
        ends = ((frame, env.grid.cells(int(trace["place"][frame]))) for frame in standing.tolist())
        return next((it for it in ends if _is_a_fair_end(env.level, it[1])), None)

    first, spawn = fair_end(np.arange(near[0])[::-1], RUN_UP) or (0, env.spawn)
    last, goal = fair_end(np.arange(near[-1], len(trace)), RUN_OUT) or (len(trace), None)
    passed = np.vstack([cells[first : last + 1], box[:2], box[2:]])
    (left, top), (right, bottom) = passed.min(axis=0).tolist(), (passed.max(axis=0) + 1).tolist()
    seen = Box(left - MARGIN_ACROSS, top - MARGIN_ABOVE, right + MARGIN_ACROSS, bottom + MARGIN_BELOW)
    return Stretch(seen, spawn, goal, env.route_game.goal_height)
