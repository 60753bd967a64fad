import time

import numpy as np
import pytest

from engines.environment import Environment
from engines.state import PLAYING, STALL, WON
from evolution.analysis.metrics import grade, metrics_of, skill_gap
from evolution.jobs import CancelledError, Generation, threads
from evolution.probing.pipeline import Prober
from evolution.results.store import Store
from evolution.routes.practice import Practice
from evolution.routes.stretch import stretch_of
from evolution.settings.personas import Persona
from evolution.settings.presets import PRESETS
from levels.bands import Bands
from levels.legend import Role
from levels.shapes import Box
from tests.building import MARIO, course, env, prober, put

FLAT = "_" * 14
MIXED = course("   ", FLAT, "22", FLAT, "E", FLAT, "     ", FLAT, "^^", FLAT, "33", FLAT)
TOWER = """
    #..G.....#  #.###....#  #........#  #........#  #....====#  #........#  #........#  #===.....#
    #........#  #........#  #....====#  #........#  #........#  #P.......#  ##########"""
SWITCHBACK = """
    #P.................#  #..................#  ################...#  #..................#  #..................#
    #..................#  #...################  #..................#  #.................G#  ####################"""


def mirrored(text):
    return "\n".join(row[::-1] for row in text.split())


@pytest.mark.parametrize(
    "text", [course("  ", FLAT, "33"), mirrored(course("  ", FLAT, "33")), TOWER, SWITCHBACK], ids=range(4)
)
def test_personas_clear_easy_levels_of_any_shape(context, text):
    result = prober(context).probe(env(text))
    assert min(one.clear_rate for one in result.personas.values()) > 0.8
    assert result.personas["experienced"].clear_rate > 0.95


def test_difficulty_rises_with_the_gap_and_after_nobody_can_clear_it(context):
    novice = prober(context, "novice")
    scores = [novice.probe(env(course(gaps))).difficulty for gaps in ("  ", " " * 5, " " * 8, (" " * 8 + FLAT) * 2)]
    assert scores[0] < 0.1 < scores[1] < scores[2] < scores[3] - 5


def test_a_missing_ability_is_named_and_hides_nothing_after_it(context):
    result = prober(context).probe(env(course(" " * 8, FLAT, FLAT, " " * 5)))
    assert result.findings[0].text == "novice needs sprint at column 11"
    assert result.personas["novice"].clear_rate == 0 < result.personas["experienced"].clear_rate
    assert any(48 <= spot.x <= 52 and spot.cause == "pit" for spot in result.personas["novice"].deaths)
    assert skill_gap(result) > 0.9


def test_timing_windows_narrow_by_the_time_to_run_a_tile(context):
    windows = [prober(context, "speedrunner").probe(env(course(" " * gap))).jumps[0] for gap in (8, 9, 10)]
    assert -np.diff([jump.frames for jump in windows]) == pytest.approx([60 / 13.3] * 2, abs=1)
    assert (windows[2].takeoff, windows[2].needs, 50 <= windows[2].ms <= 100) == ((11, 9), ("sprint",), True)


def test_an_obstacle_that_can_be_landed_on_has_no_timing_window(context):
    assert not any(it.frames for it in prober(context).probe(env(course("22", FLAT, "22_E"))).jumps)


def test_every_run_plays_back_to_the_end_that_was_counted(context):
    level = env(MIXED)
    for result in prober(context, "novice", "speedrunner").probe(level).personas.values():
        assert sum(spot.count for spot in result.deaths) == np.count_nonzero(~result.runs.episodes["won"])
        assert result.clear_rate * result.attempts == pytest.approx(
            np.sum(result.runs.episodes["won"] & result.runs.is_whole)
        )
        for run, episode in enumerate(result.runs.episodes):
            end = result.runs.replay(run).end(level)[0]
            assert (end.x, end.y, end.status == WON) == (episode.x, episode.y, episode.won)
            assert (end.status == PLAYING) == (not episode.won and episode.cause == STALL)


def test_one_seed_gives_one_result_whatever_the_workers_or_the_store(context):
    level = env(MIXED)
    first = prober(context, seed=3).probe(level)
    again = prober(context, seed=3)
    assert (again.probe(level).model_dump(), again.steps) == (first.model_dump(), 0)
    with threads(1) as alone:
        assert prober(alone, seed=3, fresh=True).probe(level).digest == first.digest
    assert prober(context, seed=4).probe(level).digest != first.digest


def test_an_edit_relearns_only_its_neighbourhood_and_gives_the_fresh_result(context):
    edited = env(put(MIXED, 8, 9, "#"))
    before = prober(context, preset="standard").probe(env(MIXED))
    stored, fresh = prober(context, preset="standard"), prober(context, preset="standard", fresh=True)
    after = stored.probe(edited)
    assert before.digest != after.digest == fresh.probe(edited).digest
    attempts = sum(int(it.runs.episodes["frames"].sum()) for it in after.personas.values())
    assert stored.steps - attempts < 0.7 * (fresh.steps - attempts)
    old, new = ([it.key for it in result.personas["novice"].sections] for result in (before, after))
    assert old[0] != new[0]
    assert old[2:] == new[2:]


def test_nothing_is_scouted_or_learnt_twice(context, monkeypatch):
    first = prober(context).probe(env(MIXED))
    monkeypatch.setattr(Practice, "__init__", None)
    assert prober(context).probe(env(MIXED, time_limit=99)).difficulty == first.difficulty


def test_a_walker_has_shorter_sections_than_a_sprinter(context):
    personas = prober(context, "novice", "speedrunner").probe(env(course("_" * 100))).personas
    assert 1.7 < len(personas["novice"].sections) / len(personas["speedrunner"].sections) < 2.3


def test_a_section_does_not_know_where_it_is(context):
    shifted = "\n".join(["."] * 9 + ["." * 7 + row for row in MIXED.split()])
    here, there = (
        prober(context, "novice").probe(env(text)).personas["novice"].sections for text in (". " * 5 + MIXED, shifted)
    )
    assert [it.key for it in here[2:]] == [it.key for it in there[2:]]


def test_a_fork_gives_two_routes_and_the_collector_takes_the_rich_one(context):
    text = course("_22__", "_" * 30)
    for x, y, glyphs in ((16, 5, "#" * 28), (16, 4, "C" * 28)):
        text = put(text, x, y, glyphs)
    level = env(text)
    personas = prober(context, "experienced", "collector", preset="standard").probe(level).personas
    assert len([route for route in personas["experienced"].routes if route.share > 0.25]) == 2
    rates = [metrics_of(one, level.level).pickup_rate for one in personas.values()]
    assert rates[1] > rates[0] + 0.2


def test_a_level_that_only_the_solver_can_route_is_still_played(context):
    result = prober(context, "speedrunner").probe(env(put(course(" " * 15), 19, 9, "K")))
    assert (result.verdict, result.difficulty is None) == ("beatable", False)
    assert result.personas["speedrunner"].attempts > 0


def test_a_sample_plays_such_a_level_if_it_is_given_the_solution(context):
    level, sampler = env(put(course(" " * 15), 19, 9, "K")), prober(context, "speedrunner")
    result = sampler.probe(level)
    assert sampler.sample(level)["speedrunner"].attempts == 0
    assert sampler.sample(level, result.solution)["speedrunner"].attempts == result.personas["speedrunner"].attempts


def test_no_route_has_no_difficulty_and_says_where(context):
    result = prober(context).probe(env(course("88")))
    assert (result.verdict, result.difficulty, result.personas["novice"].interval) == ("no-route", None, (0, 0))
    assert "as far as column 11" in result.findings[0].text


def test_a_survey_is_given_up_once_there_is_known_to_be_no_route(context, monkeypatch):
    def long_survey(_game, _world, _spawn, check):
        for _ in range(6000):
            check()
            time.sleep(0.01)
        raise AssertionError("the survey went on")

    monkeypatch.setattr(type(MARIO), "survey", long_survey)
    level, probing = env(course("88")), prober(context)
    result = probing.probe(level)
    assert (result.verdict, probing.observers(level, result)) == ("no-route", {})
    monkeypatch.setattr(type(MARIO), "survey", None)
    assert prober(context).observers(level, result) == {}


def test_a_time_limit_stops_the_slow(context):
    result = prober(context).probe(env(course("_" * 40), time_limit=7))
    personas = result.personas
    assert [finding.text[:24] for finding in result.findings] == ["Players run out of time "]
    assert (personas["novice"].clear_rate, personas["speedrunner"].clear_rate) == (0, 1)
    assert {spot.cause for spot in personas["novice"].deaths} == {"timeout"}


def test_metrics_and_bands_of_a_known_level(context):
    level = env(course("C", " " * 5, FLAT))
    metrics = metrics_of(prober(context, "novice").probe(level).personas["novice"], level.level)
    assert metrics.win_seconds == pytest.approx(39 / 6.8, abs=1)
    assert metrics.deaths_per_run == pytest.approx(1 - metrics.win_rate)
    assert metrics.progress_at_death == pytest.approx(11 / 39, abs=0.05)
    assert (metrics.dominant_cause, metrics.death_spread, metrics.strategies) == ("pit 100%", 0, 1)
    bands = Bands(completion=(0, 1), win_seconds=(1, 2), deaths_per_run=(5, 6), dominant_share=(0, 1))
    assert grade(metrics, bands) == {"challenge": "warning", "punishment": "bad", "diversity": "good"}


def test_a_clumsier_persona_clears_less(context):
    panel = [Persona(name=str(error), timing_error_ms=error) for error in (10, 120)]
    results = Prober(panel, PRESETS["quick"], 0, context, Store()).probe(env(course(" " * 9))).personas
    assert results["120"].interval[1] < results["10"].interval[0]


def test_classic_is_peaks_method(context):
    heard = []
    context.listener = heard.append
    result = prober(context, preset="classic").probe(env(course("1")))
    assert {it.learner for it in heard if isinstance(it, Generation)} == {1234, 2025, 31337}
    for name, one in result.personas.items():
        curves = one.sections[0].curves
        assert one.clear_rate == pytest.approx(np.mean([curve.win_share[-10:] for curve in curves]))
        assert (one.runs.presses["action"] & 8 != 0).any() == (name == "speedrunner")
        for curve in curves:
            first_win = next((number for number, share in enumerate(curve.win_share, 1) if share), 40)
            assert len(curve.best) == min(first_win + 10, 40)
            assert curve.best == sorted(curve.best)
    assert 5000 + 20 * 32 < max(result.personas["experienced"].sections[0].curves[0].best) < 5000 + 22 * 32
    assert max(result.personas["speedrunner"].sections[0].curves[0].best) > 5000 + 25 * 290


def test_a_cancelled_probe_stops_and_stores_no_result(context):
    level, cancelled = env(MIXED), prober(context)
    context.listener = lambda news: isinstance(news, Generation) and context.stop.set()
    with pytest.raises(CancelledError):
        cancelled.probe(level)
    assert cancelled.stored(level) is None


def test_a_stretch_starts_and_ends_inside_the_selection(context):
    level = stretch_of(env(MIXED), Box(50, 0, 72, 12))
    assert level.cells(Role.SPAWN) == [(50, 9)]
    assert {x for x, _ in level.cells(Role.GOAL)} == {71}
    assert all(
        58 <= spot.x <= 66 for spot in prober(context, "novice").probe(Environment(level)).personas["novice"].deaths
    )


@pytest.mark.parametrize(
    "text",
    [
        "P...... ###.... " + "....... " * 130 + "......G #######",
        "P........ " + "......... " * 7 + "........G ..#######",
    ],
    ids=["shaft", "mid-air"],
)
def test_falling_is_neither_being_stuck_nor_a_time_to_hesitate(context, text):
    result = prober(context, "experienced").probe(env(text))
    assert (result.solution.verdict, result.personas["experienced"].clear_rate > 0.5) == ("beatable", True)
