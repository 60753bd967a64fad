"""A route as it is to somebody who has never played the level: where they cannot see, and where they may go wrong."""

import numpy as np
from numpy.typing import NDArray

from engines.environment import Environment
from engines.graph import UNREACHED, Integers, distances_to
from engines.records import Table, table
from engines.route import NOWHERE, WALK, Mask, Survey, Waypoint
from evolution.routes.kernels.attention import BLIND, DEAD_END, FORK, SPARES, TAKEOFF_ROOM, UNAWARE, Sight
from evolution.routes.planning import PlannedRoute, RoutePlanner, offsets
from evolution.routes.visibility import (
    WHOLE_LEVEL,
    camera_of,
    floors_of,
    lands_off_screen,
    lands_on_an_invisible_block,
    views_of,
)
from evolution.settings.personas import Persona

LEAST_LURE = 6  # tiles by which a dead end is nearer the goal than the fork to it
NEAR = 3  # tiles from a fork or a dead end that count as being there


def full_knowledge(env: Environment) -> Sight:
    return Sight(env.world, WHOLE_LEVEL, np.zeros(0, np.uint8), table(Waypoint, 0), env.grid.columns, env.grid.rows)


def first_seen(env: Environment, route: PlannedRoute) -> Integers:
    """[row, column] -> the tiles that are left of the route when the cell first comes on screen, or NOWHERE."""
    camera, (columns, rows), nodes = camera_of(env), env.grid, route.path["source"]
    seen = np.full((rows, columns), NOWHERE)
    (x, y), (lefts, tops) = env.grid.cells(nodes), views_of(env)
    left, top = lefts[x], tops[y.clip(0)]
    views = np.rint([top, top + camera.height, left, left + camera.width]).clip(0).astype(int)
    for top, bottom, left, right, remaining in np.vstack([views, route.waypoints["remaining"][nodes]]).T[::-1].tolist():
        seen[top:bottom, left:right] = remaining
    return seen


def _next_leaps(route: PlannedRoute) -> tuple[Integers, Table]:
    """The nodes that have a leap within their horizon, and those leaps."""
    waypoints = route.waypoints
    nodes = np.flatnonzero((waypoints["remaining"] != NOWHERE) & (waypoints["plan"] != WALK))
    takeoffs = nodes + waypoints["takeoff_y"][nodes].astype(int) * route.grid.columns + waypoints["takeoff_x"][nodes]
    return nodes, route.moves.take(route.next_move[takeoffs])


def is_blind(env: Environment, route: PlannedRoute, leaps: Table, seen: Integers) -> Mask:
    """[leap]: the floor that it lands on has not been on screen by its take-off."""
    x, y = env.grid.cells(leaps["target"])
    is_unseen = seen[np.clip(y, 0, len(seen) - 1), x] < route.waypoints["remaining"][leaps["source"]]
    return np.asarray(is_unseen & lands_off_screen(env, leaps, floors_of(route.moves, len(route.rests))))


def _dead_ends(env: Environment, route: PlannedRoute, seen: Integers) -> list[tuple[int, int]]:
    """Each with its fork. A dead end lies toward the goal, out of sight, and is left only by going back."""
    moves, remaining, path = route.moves, route.waypoints["remaining"], route.path["source"]
    moves = moves.compress(
        ~moves["wins"] & (remaining[moves["source"]] != NOWHERE) & (remaining[moves["target"]] != NOWHERE)
    )
    (x, y), (goal_x, goal_y) = env.grid.cells(np.arange(len(remaining))), env.grid.cells(route.path["target"][-1])
    to_goal, lengths = abs(x - goal_x) + abs(y - goal_y), np.maximum(sum(map(abs, offsets(moves, env.grid))), 1)
    # Distances from the path, with the step at which each way leaves it in their low digits.
    starts = np.full(len(remaining), UNREACHED)
    starts[path] = np.arange(len(path))
    if (len(path) + 1) * lengths.max(initial=1) * env.grid.columns >= UNREACHED // 2:
        return []
    ways = distances_to(starts, moves["target"], moves["source"], lengths * len(path))
    forks = path[ways % len(path)]
    nearest_next = np.full(len(remaining), UNREACHED)
    np.minimum.at(nearest_next, moves["source"], to_goal[moves["target"]])
    is_an_end = (ways != UNREACHED) & (remaining != NOWHERE) & (nearest_next >= to_goal)
    is_an_end &= (to_goal <= to_goal[forks] - LEAST_LURE) & (remaining >= remaining[forks] + LEAST_LURE)
    is_an_end &= seen[y.clip(0), x] < remaining[forks]
    return [(int(end), int(forks[end])) for end in np.flatnonzero(is_an_end)]


def _around(env: Environment, route: PlannedRoute, nodes: list[int]) -> Integers:
    """On their own floors."""
    near = (np.array(nodes)[:, None] + np.arange(-NEAR, NEAR + 1)).clip(0, len(route.rests) - 1)
    return np.asarray(near[near // env.grid.columns == np.array(nodes)[:, None] // env.grid.columns])


def _marks_and_wrong_way(env: Environment, route: PlannedRoute, persona: Persona) -> tuple[NDArray[np.uint8], Table]:
    seen, (nodes, leaps) = first_seen(env, route), _next_leaps(route)
    marks = np.full(len(route.rests), SPARES, np.uint8)
    marks[nodes[leaps["needs"] & env.game.bits_of(persona.sparing) != 0]] = 0
    marks[nodes[is_blind(env, route, leaps, seen)]] |= BLIND
    (_, y), (_, takeoff_y) = env.grid.cells(leaps["target"]), env.grid.cells(leaps["source"])
    marks[nodes[(marks[nodes] & BLIND != 0) & (y - takeoff_y > camera_of(env).height / 2)]] |= SPARES
    is_near = abs(route.waypoints["takeoff_x"][nodes]) <= TAKEOFF_ROOM
    marks[nodes[is_near & lands_on_an_invisible_block(env, leaps)]] |= UNAWARE
    if not (found := _dead_ends(env, route, seen)):
        return marks, route.waypoints
    ends, forks = map(list, zip(*found, strict=True))
    marks[_around(env, route, ends)] |= DEAD_END
    marks[_around(env, route, forks)] |= FORK
    moves = route.moves.compress(~route.moves["wins"])
    moves["wins"] = np.isin(moves["target"], ends)
    survey = Survey(moves, route.rests, route.entrance, 0, 0)
    return marks, RoutePlanner(env, survey, persona).route().waypoints


def sight_of(env: Environment, route: PlannedRoute, persona: Persona) -> Sight:
    if not persona.first_sight:
        return full_knowledge(env)
    world = env.route_game.as_seen(env.world)
    return Sight(world, camera_of(env), *_marks_and_wrong_way(env, route, persona), env.grid.columns, env.grid.rows)
