"""Branches, pickups, side rooms, pinned routes and what is left untested."""

from dataclasses import replace

import pytest

from engines.environment import Environment
from engines.registry import GAMES, env_of
from engines.route_game import RouteGame
from engines.state import LOST
from evolution.jobs import threads
from evolution.probing.pipeline import solve
from evolution.results.store import Store
from evolution.routes.coverage.pickups import taken_in
from levels.legend import Role
from levels.level import RouteWaypoint
from levels.level_file import open_level
from levels.project import level_paths
from tests.building import course, env, prober, put

GROUND = 9  # the row in which a player stands


def painted(text, *strokes):
    for stroke in strokes:
        text = put(text, *stroke)
    return text


def pinned(level, *routes):
    waypoints = [RouteWaypoint(at=cell, route=number) for number, cells in enumerate(routes, 1) for cell in cells]
    return Environment(replace(level.level, waypoints=tuple(waypoints)))


FORK = put(course("_22__", "_" * 30), 16, 5, "#" * 28)
SPIKY_FORK = painted(FORK, (24, GROUND, "^"), (34, GROUND, "^"))
# Behind the spawn, a pit and then a dead end.
BACK_ROOM = painted(course("_" * 3, "    ", "_" * 25), (1, GROUND, "."), (24, GROUND, "P"))


def test_each_branch_is_taken_and_has_its_own_clear_rate(context):
    result = prober(context, "novice").probe(env(SPIKY_FORK))
    novice, (branch,) = result.personas["novice"], result.coverage.branches
    low, high = (branch.tried, branch.plain) if branch.side == "lower" else (branch.plain, branch.tried)
    assert low.clear_rate < high.clear_rate
    assert (low.failure_at[1], branch.fork[0] < 16, branch.join[0] > 35) == (GROUND, True, True)
    assert low.failure.end(env(SPIKY_FORK))["status"][0] == LOST
    assert branch.is_shared
    assert [it.attempts for it in novice.routes] == [60, 60]
    assert novice.routes[1].clear_rate < novice.routes[0].clear_rate
    assert sum(it.attempts * it.clear_rate for it in novice.routes) == pytest.approx(novice.clear_rate * 120)


def test_a_shared_branch_is_read_from_the_attempts_and_its_example_plays_that_part(context):
    level = env(put(course("_" * 20, "_22__", "_" * 50), 36, 5, "#" * 28))
    result = prober(context, "novice").probe(level)
    (branch,), routes = result.coverage.branches, result.personas["novice"].routes
    assert [branch.tried.attempts, branch.plain.attempts] == pytest.approx([it.attempts for it in routes], abs=6)
    (example,) = branch.tried.example
    xs = level.advance(example.start(level), example.actions)["x"]
    assert branch.fork[0] - 8 < xs[branch.tried.example_from] <= branch.fork[0] + 2
    assert branch.join[0] <= xs[-1] < branch.join[0] + 8
    assert branch.tried.seconds == pytest.approx((example.frames - branch.tried.example_from) / 60, abs=1e-5)


def test_a_branch_far_beyond_a_persona_is_reported_and_leaves_its_clear_rate_alone(context):
    deadly = painted(FORK, (24, GROUND, "^^"), (34, GROUND, "^^"))
    result = prober(context, "novice").probe(env(deadly))
    assert [it.is_shared for it in result.coverage.branches] == [False]
    assert result.personas["novice"].clear_rate > 0.9
    assert [(it.y, it.replay is None) for it in result.findings if it.kind == "branch"] == [(GROUND, False)]


def test_hopping_over_enemies_and_small_ledges_makes_no_second_route(context):
    result = prober(context, "speedrunner").probe(env(put(course("__E___E____E_", "_" * 12), 20, 6, "####")))
    assert (len(result.personas["speedrunner"].routes), result.coverage.branches) == (1, [])


def test_a_fork_keeps_its_weight_when_another_is_added(context):
    one = put(course("_22__", "_" * 50, "_22__", "_" * 30), 16, 5, "#" * 28)

    def early_sections(text):
        sections = prober(context, "experienced").probe(env(text)).personas["experienced"].sections
        return [(it.key, it.weight, it.pass_rate) for it in sections if it.exit[0] < 50]

    assert {weight for _, weight, _ in early_sections(one)} == {0.5}
    assert early_sections(one) == early_sections(put(one, 71, 5, "#" * 28))


@pytest.mark.parametrize("game", ["mario", "sonic", "custom"])
def test_the_pickups_that_count_as_taken_are_those_no_longer_drawn(game, context):
    counts = []
    for path in level_paths(GAMES[game].campaign)[:4]:
        level = env_of(open_level(path, GAMES))
        if pickups := set(level.level.cells(Role.PICKUP)):
            end = solve(level, 1_000_000, context, Store())[0].win.end(level)[0]
            taken = level.game.taken(end, level.world, pickups)
            assert taken == RouteGame.taken(level.game, end, level.world, pickups)
            counts.append((len(taken), len(pickups - taken)))
    assert all(map(sum, zip(*counts, strict=True))) and counts


def test_pickups_cost_what_fetching_them_adds(context):
    level = env(painted(BACK_ROOM, (10, GROUND, "CCC"), (30, GROUND, "C"), (34, 6, "C"), (38, 0, "C")))
    coverage = prober(context, "novice").probe(level).coverage
    beyond_the_pit, (on_the_road, overhead, too_high) = coverage.pickups[:3], coverage.pickups[3:]
    assert (on_the_road.status, coverage.cost_of(on_the_road)) == ("on_the_road", (0, 0))
    assert (too_high.status, coverage.cost_of(too_high)) == ("unreachable", (None, None))
    assert (overhead.status, coverage.cost_of(overhead)[0]) == ("detour", 0)
    (detour,) = {it.detour: coverage.detours[it.detour] for it in beyond_the_pit}.values()
    there, back = detour.tried.example
    assert (detour.pickups, detour.risk > 0, 3 < detour.seconds < 10) == (3, True, True)
    assert taken_in(level, [there], {(10, GROUND), (11, GROUND)}) == {(10, GROUND), (11, GROUND)}
    assert back.end(level)["x"][0] > 24


def test_a_side_room_is_visited_and_one_with_no_way_back_is_untested(context):
    text = put(BACK_ROOM, 0, 0, "X")
    coverage = prober(context, "novice").probe(env(text)).coverage
    assert ([(it.x, it.pickups) for it in coverage.detours], [it for it in coverage.untested if it[0] < 40]) == (
        [(0, 0)],
        [],
    )
    sunken = painted(course("_" * 25), (1, GROUND, "."), (24, GROUND, "P"), *((0, y, "." * 12) for y in range(10, 18)))
    coverage = prober(context, "novice").probe(env(sunken)).coverage
    assert {(x, 17) for x in range(5, 12)} <= set(coverage.untested)


def test_a_pinned_route_has_its_own_figures_and_changes_no_others(context):
    level = env(BACK_ROOM)
    plain = prober(context, "novice").probe(level)
    result = prober(context, "novice").probe(pinned(level, [(30, 2)], [(10, GROUND), (30, GROUND)]))
    (direct,), (roundabout,) = (it.tried for it in result.coverage.pinned)
    assert (direct.clear_rate, direct.example[0].wins(level), result.difficulty) == (1, True, plain.difficulty)
    assert (roundabout.clear_rate < 1, roundabout.seconds > direct.seconds + 3) == (True, True)


def test_an_impossible_pinned_route_says_why(context):
    routes = [(30, 14)], [(30, GROUND), (17, 3)], [(36, 1)], [(900, 1)]
    result = prober(context, "novice").probe(pinned(env(put(BACK_ROOM, 35, 2, "###")), *routes))
    assert [it.text.partition(": ")[2] for it in result.findings if it.kind == "pinned_route"] == [
        "waypoint 1, at column 30, row 14, is inside a wall",
        "waypoint 2, at column 17, row 3, has no floor under it",
        "waypoint 1, at column 36, row 1, cannot be reached from the spawn by any move that was found",
        "waypoint 1, at column 900, row 1, is outside the level",
    ]


def test_coverage_is_the_same_with_any_number_of_workers(context):
    level = pinned(env(painted(SPIKY_FORK, (20, 2, "CC"), (47, 6, "C"))), [(30, 4)])
    with threads(1) as alone:
        results = [prober(it, "novice", fresh=True).probe(level) for it in (alone, context)]
    assert results[0].coverage.detours
    assert results[0].digest == results[1].digest == prober(context, "novice").probe(level).digest
