"""Where a player can get to, where runs have been, and a visit to each side room that is left."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from engines.episodes import Point
from engines.graph import UNREACHED, reached_from
from engines.records import Table, table
from engines.route import Grid, Mask, Survey, place_of
from engines.sideview.terrain import any_at
from evolution.results.coverage import Detour
from evolution.routes.coverage.detours import Allowance, DetourPlanner, detour_of, is_telling
from evolution.routes.coverage.traveller import Journeys
from evolution.routes.kernels.points import mark_points
from levels.legend import Role
from levels.level import Level
from levels.shapes import Cell

PLAYED_ACROSS = 2  # tiles along a floor from where a run has been
LEAST_ROOM = 4  # places; a smaller ledge is only shown as untested
MOST_VISITS = 3  # to one room, each to the farthest place that is left
GROUP_ACROSS, GROUP_DOWN = 2, 1  # tiles between cells of one group


def reachable_places(survey: Survey, grid: Grid) -> Mask:
    """[place], at any stage, short of winning."""
    is_reached = reached_from(survey.entrance, len(survey.rests), survey.moves)
    return np.asarray(is_reached.reshape(-1, grid.plane).any(axis=0))


def by_the_goal(level: Level, grid: Grid) -> Mask:
    """[place]: beside a goal, where nobody would stay to look round."""
    points = table(Point, len(goals := level.cells(Role.GOAL)))
    points["x"], points["y"] = np.reshape(goals, (-1, 2)).T
    return played_places([points], grid)


def played_places(logs: Iterable[Table], grid: Grid) -> Mask:
    """[place]: a run's body was in it or close beside it. A point is the middle of a body, so the row below counts."""
    played = np.zeros((grid.rows + 1, grid.columns), bool)
    for points in logs:
        mark_points(points, played)
    return any_at(played, range(-PLAYED_ACROSS, PLAYED_ACROSS + 1), (-1, 0)).ravel()


def cells_of(places: Mask, grid: Grid) -> list[Cell]:
    return [(x, y) for x, y in np.column_stack(grid.cells(np.flatnonzero(places))).tolist()]


def groups_of(cells: Iterable[Cell]) -> Iterator[list[Cell]]:
    """Of cells that lie close together, from left to right."""
    left = set(cells)
    steps = [(x, y) for x in range(-GROUP_ACROSS, GROUP_ACROSS + 1) for y in range(-GROUP_DOWN, GROUP_DOWN + 1)]
    for first in sorted(left):
        if first in left:
            left.remove(first)
            group = [first]
            for x, y in group:
                near = left.intersection([(x + across, y + down) for across, down in steps])
                left -= near
                group += near
            yield sorted(group)


def visit(
    planners: Sequence[DetourPlanner], room: list[Cell], allowance: Allowance
) -> tuple[list[Detour], list[Journeys]]:
    """By the least skilled persona that gets to its far end."""
    grid, detours, played = planners[0].traveller.env.grid, list[Detour](), list[Journeys]()
    is_left = np.zeros(grid.plane, bool)
    is_left[[place_of(x, y, grid.columns) for x, y in room]] = True
    for _ in range(MOST_VISITS):
        found = None
        for planner in planners:
            if (move := _farthest_move(planner, is_left)) is not None and (trip := planner.trip(move)):
                tries, traveller = allowance.tries(trip.way), planner.traveller
                played.append(journeys := traveller.travel(trip.way, trip.legs, tries))
                if journeys.is_clear.any() or (journeys.deaths and not found):
                    played.append(road := traveller.along(trip.way.road, trip.first, trip.last, tries))
                    found = detour_of(journeys, road, journeys.stops[0], 0)
                    is_seen = played_places([journeys.points], grid)
                    if is_telling(found, road):
                        break
        if found is None:
            break
        detours.append(found)
        is_left &= ~is_seen
        if is_left.sum() < LEAST_ROOM or not found.tried.clear_rate:
            break
    return detours, played


def _farthest_move(planner: DetourPlanner, places: Mask) -> int | None:
    """The cheapest move into the place whose detour costs most."""
    graph = planner.traveller.graph
    ends = graph.targets % len(places)
    rows = np.flatnonzero(places[ends] & graph.rests[graph.targets] & (planner.costs != UNREACHED))
    rows = rows[np.argsort(planner.costs[rows], kind="stable")]
    firsts = np.unique(ends[rows], return_index=True)[1]
    return int(rows[firsts.max()]) if len(rows) else None
