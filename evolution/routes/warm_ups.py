"""Calls that make a `RouteGame`'s kernels compile or load. The two parts take about as long as each other."""

import numpy as np

from engines.environment import Environment
from engines.episodes import Episode, Point
from engines.records import new, table
from engines.route import Belief, Move, Waypoint
from engines.senses import SenseSettings
from evolution.jobs import threads
from evolution.routes.evaluator import Architecture, Evaluator, episodes_from, limits
from evolution.routes.kernels.hands import Habits
from evolution.routes.kernels.points import mark_points, time_legs
from evolution.routes.kernels.waypoints import (
    cut_waypoints,
    fill_waypoints,
    mark_lines,
    measure_moves,
    measure_remaining,
)
from evolution.routes.sections import no_waypoints
from evolution.routes.solver import solve


def play_and_show(env: Environment) -> None:
    architecture, waypoints = Architecture.for_routes(env.route_game), no_waypoints(env.level)
    evaluator = Evaluator(env, waypoints, architecture, new(Habits, think_frames=1), limits(1, 1))
    evaluator.evaluate(np.zeros((1, architecture.weight_count), np.float32), episodes_from(env.starts([0]), 0))
    env.sense(env.start(), SenseSettings())
    env.perceive(env.start(), waypoints, new(Belief))
    _work_on_empty_tables()


def search_and_survey(env: Environment) -> None:
    with threads(1) as context:
        solve(env, 1, context)
    env.positions(env.start())
    env.route_game.compile_surveys(env.world, env.spawn)


def _work_on_empty_tables() -> None:
    moves, points, numbers, places = table(Move, 0), table(Point, 0), np.zeros(0, np.int64), np.zeros((0, 0), bool)
    measure_moves(moves, 1, 1, numbers, numbers, numbers)
    measure_remaining(moves, numbers, 1, 1, numbers, numbers)
    fill_waypoints(moves, numbers, numbers, places.ravel(), 1, 1, table(Waypoint, 0))
    cut_waypoints(layers := table(Waypoint, (0, 0, 0)), 0, 0, 0, 0, layers)
    mark_lines(moves, 1, 1, 0, places)
    mark_points(points, places)
    time_legs(table(Episode, 0), points, numbers, numbers, np.zeros((2, 0)))
