from dataclasses import replace
from types import SimpleNamespace

import pytest

from evolution.analysis.alignment import Alignment
from evolution.analysis.compare import Probed, Shift, compare, contrary_rate
from evolution.analysis.effects import distant_effect
from evolution.probing.persona_files import choose_personas
from studio import wording
from tests.building import MARIO, course, env, prober, put

FLAT = "_" * 14


def gaps(middle, between=FLAT):
    """The middle gap starts at column 29."""
    return course("   ", FLAT, middle, between, "    ")


def compared(context, before, after, **settings):
    envs = env(before), env(after, **settings)
    return compare(*(Probed(it.level, prober(context).probe(it)) for it in envs))


@pytest.mark.parametrize(
    "after",
    [gaps("  "), put(gaps("  "), 22, 9, "C"), put(gaps("  "), 35, 0, "#"), gaps("  ", FLAT + "___")],
    ids=range(4),
)
def test_a_harmless_edit_is_no_change(context, after):
    assert compared(context, gaps("  "), after).change == "none"


@pytest.mark.parametrize(
    ("before", "after", "change"),
    [("  ", " " * 9, "harder"), (" " * 9, "  ", "easier"), ("  ", "88", "broken"), ("88", "  ", "fixed")],
)
def test_a_real_change_is_named_and_located(context, before, after, change):
    comparison = compared(context, gaps(before), gaps(after))
    assert comparison.change == change and not comparison.distant
    assert 27 <= comparison.where[0][0] <= 38


def test_only_the_edit_counts_as_changed_tiles_when_columns_are_inserted(context):
    changed = compared(context, gaps("  "), gaps("  ", FLAT + "__")).changed_tiles
    assert changed.any(axis=0).sum() == 2


def test_a_tighter_time_limit_is_harder_though_no_tile_changed(context):
    comparison = compared(context, gaps("  "), gaps("  "), time_limit=7)
    assert (comparison.change, comparison.changed_tiles.any()) == ("harder", False)


def test_a_new_trap_is_reported_though_nobody_falls_in(context):
    assert compared(context, gaps("__"), gaps("vv")).new_traps == [(30, 17)]
    assert compared(context, gaps("vv"), gaps("__")).gone_traps == [(30, 17)]


def test_the_change_is_after_less_before(context):
    before, after = (Probed(it.level, prober(context).probe(it)) for it in (env(gaps("  ")), env(gaps("     "))))
    assert compare(before, after).difficulties == (before.result.difficulty, after.result.difficulty)
    assert compare(before, after).shift.amount == pytest.approx(
        after.result.difficulty - before.result.difficulty, abs=1e-5
    )


def test_a_changed_enemy_explains_only_what_is_near_it(context):
    levels = (env(course(first, "_" * 10, " " * 5, FLAT * 2, " " * 5)) for first in "_E")
    before, after = (Probed(it.level, prober(context, "novice").probe(it)) for it in levels)
    unmoved = Alignment(before.level, after.level)
    reasons = [distant_effect(before, after, unmoved, ["novice"], (x, 9), True).reason for x in (26, 59)]
    assert [it == "enemy" for it in reasons] == [True, False]


def test_a_place_far_from_the_edit_is_explained(context):
    """Hurdles near the spawn cost time, which runs out near the goal."""
    before, after = course("_" * 60), course("_" * 4, "4__" * 4, "_" * 44)
    comparison = compare(
        *(Probed(it.level, prober(context).probe(it)) for it in (env(t, time_limit=13) for t in (before, after)))
    )
    assert comparison.change == "harder" and comparison.distant[0].reason == "builds_up"
    assert "from the edit, but more players run out of time there" in wording.change(comparison)


def test_a_change_for_first_time_players_alone_is_named(context):
    wall = ["." * 8] * 5 + [".P......"] + ["#" * 8] * 23
    floors = "." * 30, "^^^^^^..^^^..^^^^^^^^........."
    texts = ["\n".join([*(row + "." * 30 + "G" for row in wall), f"{'#' * 8}{it}G", "#" * 39]) for it in floors]
    probing = replace(prober(context), personas=choose_personas(MARIO, ["newcomer", "speedrunner"]))
    comparison = compare(*(Probed(it.level, probing.probe(it)) for it in map(env, texts)))
    assert (comparison.change, comparison.only_for) == ("harder", "newcomer")
    assert wording.change(comparison).startswith("Harder for newcomer alone")


def test_the_shown_change_is_the_shown_after_less_the_shown_before(context):
    comparison = compared(context, gaps("  "), gaps(" " * 5))
    comparison = comparison._replace(shift=Shift(0.152, 0.02), difficulties=(2.084, 2.236), only_for=None)
    assert "difficulty +0.16 ± 0.04" in wording.change(comparison)


@pytest.mark.parametrize(
    ("after", "own", "direction", "reason"),
    [
        (0.53, 0.1, 0, "chance"),
        (0.53, -0.1, 1, "chance"),
        (0.8, 0.4, 1, "sections"),
        (0.8, -0.7, 1, "own_difficulty"),
        (0.2, -0.4, 0, "sections"),
        (0.8, -0.7, -1, None),
        (0.501, 0.1, 1, None),
    ],
)
def test_a_clear_rate_that_moves_with_the_difficulty_is_explained(after, own, direction, reason):
    rates = (SimpleNamespace(clear_rate=it, interval=(it - 0.05, it + 0.05)) for it in (0.5, after))
    assert contrary_rate(*rates, Shift(own, 0.05), direction) == reason
    if reason:
        (line,) = wording.contrary_rates(SimpleNamespace(contrary=[("novice", reason)]))
        assert line.startswith("For novice the clear rate moved the same way as the difficulty")
