"""The stages of a probe after an edit, and how many attempts it makes."""

from types import SimpleNamespace

import pytest

from evolution.probing import estimating
from evolution.probing.estimating import Earlier
from evolution.probing.live import live_stages
from evolution.results.estimate import Estimate, PersonaEstimate
from evolution.routes.first_tries import Tries
from evolution.routes.learning import _worth_practising
from evolution.routes.sampling import LEAST_ATTEMPTS, Tally, attempts_due, makes_restarts
from evolution.settings.personas import Persona
from evolution.settings.presets import Stopping
from tests.building import SKY, course, env, prober, put

STOPPING = Stopping(margin=0.1, spare_work=10_000, most_work=100_000)
BEFORE = course("_" * 60)
TWO_ROADS = put(course("_22__", "_" * 30), 16, 5, "#" * 28)
LOW_ROAD_SPIKED = put(TWO_ROADS, 24, SKY - 1, "^^^")


@pytest.mark.parametrize(
    ("tally", "due"),
    [
        (Tally(0, 0, 0), LEAST_ATTEMPTS),
        (Tally(24, 24, 2400), LEAST_ATTEMPTS),
        (Tally(48, 24, 4800), 96),  # 1.96² / 4 / 0.1²
        (Tally(48, 48, 4800), 48),
        (Tally(48, 48, 240), 192),  # attempts are cheap
        (Tally(48, 24, 480_000), 48),  # and costly
        (Tally(48, 48, 48), 360),
    ],
)
def test_attempts_stop_once_the_interval_is_narrow_or_they_cost_too_much(tally, due):
    assert attempts_due(tally, 360, STOPPING, sections=10) == due


def test_a_crowd_makes_more_attempts():
    assert attempts_due(Tally(0, 0, 0), 360, STOPPING, sections=10, is_a_crowd=True) == 24
    assert attempts_due(Tally(48, 48, 4800), 360, STOPPING, sections=10, is_a_crowd=True) == 120
    assert attempts_due(Tally(48, 2, 4800), 360, STOPPING, sections=10, is_a_crowd=True) == 240


@pytest.mark.parametrize(("sections", "due"), [(20, 48), (5, 96), (3, 168), (1, 168)])
def test_a_short_route_gets_more_attempts_than_its_interval_needs(sections, due):
    assert attempts_due(Tally(48, 48, 960), 360, STOPPING, sections) == due


def test_a_crowd_restarts_only_until_one_of_it_has_cleared_the_level():
    assert [makes_restarts(Tally(24, clears, 0), is_a_crowd=True) for clears in (0, 1)] == [True, False]
    assert makes_restarts(Tally(24, 24, 0), is_a_crowd=False)


@pytest.mark.parametrize(("may_skip", "practised"), [(True, {3}), (False, {1, 2, 3})])
def test_a_few_failed_first_tries_are_worth_practice_only_in_a_preset_that_skips_nothing(may_skip, practised):
    tries = [
        Tries(won=[it >= failures for it in range(32)], stalled=[], least_remaining=[], work=500)
        for failures in (1, 2, 4, 5)
    ]
    assert _worth_practising(Persona(), [SimpleNamespace(scenario=None)] * 4, tries, may_skip) == practised


def test_a_preset_without_stopping_makes_every_attempt():
    assert attempts_due(Tally(0, 0, 0), 1200, None, sections=10) == 1200


def _stages(context, before, after):
    probing, old = prober(context, "novice", "experienced"), env(before)
    return list(live_stages(probing, env(after), Earlier(old, probing.probe(old))))


@pytest.fixture(params=["measured", "unpractised"])
def either_estimate(request, monkeypatch):
    if request.param == "unpractised":
        monkeypatch.setattr(estimating, "MOST_QUICK_WORK", 0)


def test_a_small_edit_is_estimated_by_the_clumsiest_personas_final_figures(context):
    before = course("_" * 20, " " * 4, "_" * 36)
    _, estimate, final = _stages(context, before, put(before, 45, SKY - 1, "E"))
    forecast, earlier = estimate.estimate.personas, prober(context, "novice", "experienced").probe(env(before))
    assert forecast["novice"] == PersonaEstimate.of(final.result.personas["novice"])
    assert forecast["experienced"] == PersonaEstimate.of(earlier.personas["experienced"])


def test_a_drastic_edit_is_estimated_for_every_persona(context):
    _, estimate, final = _stages(context, BEFORE, course("_" * 26, " " * 10, "_" * 24))
    assert final.result.personas["experienced"].clear_rate < 0.9
    assert (estimate.estimate.personas["experienced"].clear_rate < 0.9, estimate.estimate.shows_a_change) == (
        True,
        True,
    )


def test_an_estimate_shows_no_change_that_is_small_or_may_be_chance():
    estimates = [
        Estimate(change=it, may_be_chance=by_chance, personas={})
        for it, by_chance in ((None, False), (0.09, False), (-0.2, True), (-0.2, False))
    ]
    assert [it.shows_a_change for it in estimates] == [False, False, False, True]


def test_an_edit_is_estimated_at_its_place_and_ends_as_a_fresh_probe(context, either_estimate):
    after = course("_" * 26, " " * 6, "_" * 28)
    verdict, estimate, final = _stages(context, BEFORE, after)
    assert [it.stage for it in (verdict, estimate, final)] == ["verdict", "estimate", "final"]
    assert verdict.solution.win.wins(env(after))
    assert (estimate.estimate.change > 0.1, final.result.difficulty > 0.1) == (True, True)
    assert {it.x for it in estimate.estimate.personas["novice"].deaths} <= set(range(37, 46))
    assert final.result.digest == prober(context, "novice", "experienced", fresh=True).probe(env(after)).digest


def test_mending_a_level_is_estimated_to_make_it_easier(context, either_estimate):
    assert _stages(context, course("_" * 26, " " * 6, "_" * 28), BEFORE)[1].estimate.change < -0.1


def test_an_earlier_win_does_not_vouch_for_a_broken_level(context):
    stages = _stages(context, BEFORE, course("_" * 20, " " * 25, "_" * 15))
    assert ({it.solution.verdict for it in stages}, stages[1].estimate.difficulty) == ({"no-route"}, None)


def test_spikes_on_a_road_that_players_can_leave_raise_no_false_alarm(context, either_estimate):
    _, estimate, final = _stages(context, TWO_ROADS, LOW_ROAD_SPIKED)
    assert (abs(estimate.estimate.change) < 0.2, final.result.difficulty < 0.2) == (True, True)


def test_spikes_on_both_roads_are_estimated_once_and_nearly_right(context, either_estimate):
    _, estimate, final = _stages(context, TWO_ROADS, put(LOW_ROAD_SPIKED, 24, 4, "^^^^"))
    assert final.result.difficulty > 1
    assert estimate.estimate.difficulty == pytest.approx(final.result.difficulty, rel=0.3)
    assert {it.x for it in estimate.estimate.personas["novice"].deaths} & set(range(24, 28))
