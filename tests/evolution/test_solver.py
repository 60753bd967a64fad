import pytest

from engines.state import PLAYING
from evolution.routes.solver import solve
from tests.building import course, put, stage

BRIDGE = [{"start": (13, 10), "end": (27, 10)}]


@pytest.mark.parametrize(
    ("text", "settings", "verdict"),
    [
        (course("44"), {}, "beatable"),
        (course("55"), {}, "no-route"),
        (course("55"), {"jump_height": 5.2}, "beatable"),
        (course(" " * 10), {}, "beatable"),
        (course(" " * 12), {}, "no-route"),
        (course("^" * 13), {}, "no-route"),
        (course(" " * 20), {"platforms": BRIDGE}, "beatable"),
        (course("S_77"), {}, "beatable"),
        (put(course("_77"), 12, 6, "I"), {}, "beatable"),
        (put(course(" " * 15), 19, 9, "K"), {}, "beatable"),
        (course("E_55"), {}, "no-route"),
        (course("_" * 30), {"time_limit": 1}, "unknown"),
        ("...G.. RRRRRR ...... P.<... ...... ###### ", {}, "beatable"),
        ("...G.. RRRRRR ...... P.?... ...... ###### ", {}, "no-route"),
        ("G...P", {"time_to_apex": 1.6}, "beatable"),  # by the head, with the feet already below the level
    ],
    ids=range(15),
)
def test_verdicts(crew, text, settings, verdict):
    level = stage(text, **settings)
    solution = solve(level, 2_000_000, crew)
    assert solution.verdict == verdict
    assert solution.replay.wins(level) == (verdict == "beatable")


def test_no_route_says_where_the_way_ends(crew):
    solution = solve(stage(course("___88___")), 1, crew)
    assert solution.farthest == (14, 9)
    reachable = solution.reachable(stage(course("___88___")).level)
    assert (reachable[9, :15].all(), reachable[:, 15:].any()) == (True, False)


def test_a_well_is_a_trap_with_a_replay_into_it(crew):
    level = stage(course("vvv"))
    (trap,) = solve(level, 1, crew).traps
    assert trap.cells == [(12, 17), (13, 17), (14, 17)]
    end = trap.replay.end(level)[0]
    assert (end.status, int(end.y), 12 <= end.x < 15) == (PLAYING, 17, True)


@pytest.mark.parametrize("floor", ["^^^", "..S"])
def test_a_well_that_kills_or_throws_you_out_is_no_trap(crew, floor):
    assert solve(stage(put(course("vvv"), 12, 17, floor), spring_height=10), 1, crew).traps == []


def test_only_pickups_out_of_reach_are_listed(crew):
    text = put(put(put(course(), 5, 4, "C"), 8, 3, "C"), 12, 14, "C")
    assert solve(stage(text), 1, crew).unreachable == [(8, 3), (12, 14)]
