import pytest

from engines.state import PLAYING
from evolution.routes.solver import solve
from tests.building import course, env, put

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
        (course("_" * 30), {"time_limit": 1}, "no-route"),
        ("...G.. RRRRRR ...... P.<... ...... ###### ", {}, "beatable"),
        ("...G.. RRRRRR ...... P.?... ...... ###### ", {}, "no-route"),
        ("G...P", {"time_to_apex": 1.6}, "beatable"),  # by the head, with the feet already below the level
    ],
    ids=range(15),
)
def test_verdicts(context, text, settings, verdict):
    level = env(text, **settings)
    solution = solve(level, 2_000_000, context)
    assert solution.verdict == verdict
    assert solution.replay.wins(level) == (verdict == "beatable")


def test_no_route_says_where_the_route_ends(context):
    solution = solve(env(course("___88___")), 1, context)
    assert solution.farthest == (14, 9)
    reachable = solution.reachable(env(course("___88___")).level)
    assert (reachable[9, :15].all(), reachable[:, 15:].any()) == (True, False)


def test_a_well_is_a_trap_with_a_replay_into_it(context):
    level = env(course("vvv"))
    (trap,) = solve(level, 1, context).traps
    assert trap.cells == [(12, 17), (13, 17), (14, 17)]
    end = trap.replay.end(level)[0]
    assert (end.status, int(end.y), 12 <= end.x < 15) == (PLAYING, 17, True)


@pytest.mark.parametrize("floor", ["^^^", "..S"])
def test_a_well_that_kills_or_throws_you_out_is_no_trap(context, floor):
    assert solve(env(put(course("vvv"), 12, 17, floor), spring_height=10), 1, context).traps == []


def test_only_pickups_out_of_reach_are_listed(context):
    text = put(put(put(course(), 5, 4, "C"), 8, 3, "C"), 12, 14, "C")
    assert solve(env(text), 1, context).unreachable == [(8, 3), (12, 14)]
