"""What a player knows at each node of a route, and how a stretch of it is read from the attempts."""

import numpy as np
import pytest

from engines.episodes import FRAMES_PER_POINT, Episode, Point, Press
from engines.records import table
from engines.route import NOWHERE, WALK, Grid, Move, place_of
from evolution.routes.coverage.passages import Attempts
from evolution.routes.evaluator import Played
from evolution.routes.planning import PlannedRoute, near_to

GRID, LEAP = Grid(20, 6), 3


def _node(x, y=4):
    return place_of(x, y, GRID.columns)


def _route(*hops, wins=-1):
    """Each hop is from a column to a column. One of more than a tile is a leap."""
    moves = table(Move, len(hops))
    moves["source"], moves["target"] = _node(np.transpose(hops))
    moves["heading"], moves["plan"] = 1, [WALK if abs(to - x) == 1 else LEAP for x, to in hops]
    moves["wins"][wins] = True
    next_move = np.full(GRID.plane, NOWHERE)
    next_move[moves["source"]] = range(len(moves))
    return PlannedRoute(GRID, moves, np.ones(GRID.plane, bool), next_move, _node(hops[0][0]))


ROAD = _route(*((x, x + 1) for x in range(12)), (12, 16), (16, 17))


def test_a_waypoint_knows_the_tiles_left_and_the_leap_within_its_horizon():
    own = ROAD.waypoints[_node(np.array([1, 2, 12, 16, 18]))]
    assert own["remaining"].tolist() == [16, 15, 5, 1, NOWHERE]
    assert own["plan"].tolist() == [WALK, LEAP, LEAP, WALK, WALK]
    assert (own["takeoff_x"].tolist(), own["landing_x"].tolist()) == ([0, 10, 0, 0, 0], [0, 14, 4, 0, 0])


def test_moves_that_go_round_in_a_circle_or_end_lead_nowhere():
    route = _route((0, 1), (3, 4), (4, 5), (5, 4), (8, 9), wins=0)
    assert route.waypoints["remaining"][_node(np.array([0, 3, 4, 5, 8]))].tolist() == [1] + [NOWHERE] * 4


def test_near_a_leap_is_two_tiles_round_its_line():
    rows, columns = np.nonzero(near_to(ROAD.moves[12:13], GRID).reshape(-1, GRID.columns))
    assert (set(columns), set(rows - 1)) == (set(range(10, 19)), {2, 3, 4, 5})


def _played(*runs):
    """Each run is its tiles from the goal at first and at best. It gains one for each point."""
    episodes, left = table(Episode, len(runs)), [np.arange(first, least - 1, -1) for first, least in runs]
    episodes["first_remaining"], episodes["least_remaining"] = np.transpose(runs)
    episodes["won"], episodes["point_count"] = episodes["least_remaining"] <= 1, list(map(len, left))
    episodes["first_point"] = episodes["point_count"].cumsum() - episodes["point_count"]
    episodes["frames"] = (episodes["point_count"] - 1) * FRAMES_PER_POINT + 1
    points = table(Point, episodes["point_count"].sum())
    points["remaining"] = np.concatenate(left)
    return Played(episodes, table(Press, 0), points)


@pytest.mark.parametrize(
    ("last", "passed", "points"), [(9, [True, True, False], [7, 7, 4]), (99, [True, False, False], [14, 10, 4])]
)
def test_a_stretch_counts_the_runs_that_came_to_it_and_ends_where_it_does(last, passed, points):
    a_win, a_later_death, a_death_in_it, an_earlier_death, a_later_start = (17, 1), (17, 5), (15, 11), (17, 15), (12, 1)
    played = _played(a_win, a_later_death, a_death_in_it, an_earlier_death, a_later_start)
    (episodes, _, own), first_frames = Attempts(ROAD, played).between(3, last)
    assert (episodes["won"].tolist(), episodes["point_count"].tolist()) == (passed, points)
    assert own["remaining"][episodes["first_point"]].tolist() == [14] * 3
    assert ((episodes["frames"] - first_frames) // FRAMES_PER_POINT + 1).tolist() == points
