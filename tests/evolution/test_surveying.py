"""The survey after an edit, the corridor of a vast level, and the solver that follows the route."""

import random
from dataclasses import replace

import numpy as np
import pytest

from engines.environment import Environment
from engines.registry import GAMES
from engines.sideview.abilities.dash import AIR_DASH
from engines.sideview.data import DASH
from engines.sideview.scripts import presses_of
from evolution.jobs import threads
from evolution.probing.pipeline import solve
from evolution.results.store import Store
from evolution.routes import solver
from evolution.routes.planning import has_route
from evolution.routes.rehearsal import followed_win
from evolution.routes.surveying import survey_of
from evolution.seeds import key_of
from levels.level_file import open_level
from levels.project import level_paths
from tests.building import SKY, course, env, prober, put

BUDGET = 1_000_000


def _repainted(level, chance):
    """With one of its tiles copied to another cell."""
    tiles, legend = level.tiles.copy(), level.rulebook.legend
    kinds = [it for it in np.unique(tiles).tolist() if legend.tiles[it].role not in level.settings.needed_roles]
    x, y = chance.randrange(level.columns), chance.randrange(level.rows)
    if tiles[y, x] in kinds:
        tiles[y, x] = chance.choice(kinds)
    return replace(level, tiles=tiles)


@pytest.mark.parametrize("game", ["mario", "megaman", "sonic", "meatboy"])
def test_a_survey_after_an_edit_equals_a_fresh_one_for_less_work(context, game):
    chance, store, spent, whole = random.Random(game), Store(), 0, 0
    for path in level_paths(GAMES[game].campaign)[2:6]:
        level = open_level(path, GAMES).level()
        survey_of(Environment(level), context, store)
        for _ in range(6):
            level = _repainted(level, chance)
            again, fresh = (survey_of(Environment(level), context, it) for it in (store, None))
            assert key_of(again.moves, again.area) == key_of(fresh.moves, fresh.area)
            spent, whole = spent + again.steps, whole + fresh.steps
    assert 0 < spent < whole / 2


def _acrobat(text, **settings):
    return env(text, game=GAMES["custom"], **{"air_dashes": 1, "wall_jump": True, **settings})


def test_an_explored_survey_after_an_edit_equals_a_fresh_one_on_one_worker_for_less_work(context):
    chance, store, spent, whole = random.Random(0), Store(), 0, 0
    text = course("___   __3___C__?___" * 6)
    survey_of(_acrobat(text), context, store)
    with threads(1) as alone:
        for glyph in "#Co%S<#^":
            text = put(text, chance.randrange(4, 120), chance.randrange(SKY - 4, SKY), glyph)
            again, fresh = survey_of(_acrobat(text), context, store), survey_of(_acrobat(text), alone, None)
            assert key_of(again.moves, again.rests) == key_of(fresh.moves, fresh.rests)
            spent, whole = spent + again.steps, whole + fresh.steps
    assert 0 < spent < 0.7 * whole


def test_nothing_is_reused_for_an_ability_that_may_depend_on_far_tiles(context, monkeypatch):
    monkeypatch.setitem(vars(AIR_DASH), "looks_far", True)
    store, text = Store(), course("___   ___")
    first, again = (survey_of(_acrobat(text), context, store) for _ in range(2))
    assert first.steps == again.steps > 0


def test_moves_explored_under_other_physics_are_not_reused(context):
    store, text = Store(), course(" " * 18)
    assert has_route(survey_of(_acrobat(text, air_dash_distance=14), context, store))
    assert not has_route(survey_of(_acrobat(text, air_dash_distance=1), context, store))


@pytest.mark.parametrize(("dashes", "most_left"), [(1, 0), (2, 1)])
def test_from_a_wall_only_the_dashes_that_are_left_are_tried(context, dashes, most_left):
    level = _acrobat(course("___6___6___"), air_dashes=dashes)
    survey = survey_of(level, context, None)
    moves, stages = survey.moves, survey.guide.stages
    has_dashed = stages[moves["source"] // level.grid.plane] != stages[0]
    presses = presses_of(survey.guide.scripts, DASH)[moves["script"]]
    assert (presses[~has_dashed].max(), presses[has_dashed].max()) == (dashes, most_left)


def test_leaps_flown_under_other_physics_are_not_reused(context):
    store, text = Store(), course(" " * 6)
    assert has_route(survey_of(env(text), context, store))
    assert not has_route(survey_of(env(text, walk_speed=2, run_speed=2), context, store))


def _storeys(count):
    """The spawn and the goal are on the lowest."""
    floors = ["." * 200, "." * 200, "###..." * 33 + "##"] * count
    return "\n".join([*floors, "." * 200, ".P" + "." * 196 + "G.", "#" * 200])


@pytest.mark.parametrize("game", ["mario", "custom"])
def test_a_vast_level_is_surveyed_only_round_its_route_and_the_rest_is_untested(context, monkeypatch, game):
    monkeypatch.setattr("engines.sideview.survey.MOST_PLACES", 1000)
    level = env(_storeys(25), game=GAMES[game])
    result, survey = prober(context, "experienced").probe(level), survey_of(level, context, None)
    assert (survey.is_a_corridor, result.personas["experienced"].clear_rate) == (True, 1)
    assert level.grid.cells(survey.moves["source"])[1].min() > 30
    assert (0, 1) in result.coverage.untested


def test_a_corridor_goes_back_for_a_key(context, monkeypatch):
    monkeypatch.setattr("engines.sideview.survey.MOST_PLACES", 10)
    rows = [*["." * 110 + "#" + "." * 9] * 8, ".k" + "." * 78 + "P" + "." * 29 + "D.......G.", "#" * 120]
    assert has_route(survey_of(env("\n".join(rows), game=GAMES["custom"]), context, None))


@pytest.mark.parametrize("game", ["mario", "custom"])
def test_a_corridor_finds_a_way_that_first_leads_away_from_the_goal(context, monkeypatch, game):
    monkeypatch.setattr("engines.sideview.survey.MOST_PLACES", 10)
    rows = ["." * 120, ".P" + "." * 118, "#" * 116 + "....", *["." * 120] * 40, ".G" + "." * 118, "#" * 120]
    assert has_route(survey_of(env("\n".join(rows), game=GAMES[game]), context, None))


def test_a_long_level_is_won_without_a_search(context):
    level = env(course("___   ___2__" * 60))
    solution, steps = solve(level, BUDGET, context, Store())
    assert solution.win.wins(level)
    assert steps < 12 * solution.win.frames


def test_a_follower_of_the_route_goes_over_a_tunnel_that_an_enemy_blocks(context):
    rows = [*["." * 40] * 6, *["." * 8 + "#" * 24 + "." * 8] * 2, ".P" + "." * 27 + "E" + "." * 8 + "G.", "#" * 40]
    level = env(" ".join(rows))
    win, _ = followed_win(level, survey_of(level, context, None), context)
    assert win.wins(level)


def test_the_reachable_area_is_what_a_search_finds(context):
    level = env(put(course("___   ___2__"), 14, 6, "###"))
    followed = solve(level, BUDGET, context, Store())[0].reachable(level.level)
    searched = solver.solve(level, BUDGET, context).reachable(level.level)
    assert np.count_nonzero(followed & searched) > 0.9 * max(followed.sum(), searched.sum())


def test_after_a_win_the_search_outruns_its_budget_only_if_there_may_be_a_trap(context, monkeypatch):
    monkeypatch.setattr(solver, "SLICE_STEPS", 1000)
    monkeypatch.setattr(solver, "STEPS_PER_KEY", BUDGET)
    safe, trapped = (solver.solve(env(course(it)), 1, context) for it in ("___", "vvv"))
    assert (safe.verdict, [it.x for it in trapped.traps]) == ("beatable", [13])
    assert safe.steps < solver.QUIET_STEPS < trapped.steps


def test_a_trap_beside_the_route_is_still_found(context):
    assert [it.x for it in solve(env(course("vvv")), BUDGET, context, Store())[0].traps] == [13]


@pytest.mark.parametrize("persona", ["novice", "speedrunner"])
def test_fast_players_get_down_a_hole_of_one_tile(context, persona):
    rows = ["#" * 24, *["#" + "." * 22 + "#"] * 4, "#.P" + "." * 20 + "#", "#" * 19 + ".####"]
    rows += [*["#" + "." * 22 + "#"] * 4, "#.G" + "." * 20 + "#", "#" * 24]
    physics = {"jump_height": 1.9, "time_to_apex": 0.5, "walk_speed": 6, "run_speed": 9.6, "body_width": 0.7}
    level = env("\n".join(rows), game=GAMES["meatboy"], **physics)
    assert prober(context, persona, game=level.game).probe(level).personas[persona].clear_rate >= 0.95
