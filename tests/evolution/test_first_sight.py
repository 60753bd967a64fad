"""`newcomer`, and the findings on what is unfair to it."""

import numpy as np
import pytest

from engines.registry import GAMES
from evolution.probing.persona_files import choose_personas
from evolution.probing.pipeline import Prober
from evolution.results.store import Store
from evolution.routes.habits import cohort_of, habits_of
from evolution.settings.personas import Persona
from evolution.settings.presets import PRESETS
from tests.building import MARIO, SKY, course, env, put

STEADY = Persona(name="steady", first_sight=True, reaction_ms=200, sparing=("sprint",), timing_error_ms=20)
UNFAIR = {"blind_jump", "hidden_block", "late_threat"}


def probe(context, level, persona=STEADY, **changes):
    result = Prober([persona.model_copy(update=changes)], PRESETS["quick"], None, context, Store()).probe(level)
    return result.personas[persona.name], [it for it in result.findings if it.kind in UNFAIR]


def cliff(floor, height=24):
    rows = ["." * 8] * 5 + [".P......"] + ["#" * 8] * height
    rows = [row + "." * (len(floor) - 1) + "G" for row in rows[:-1]] + [rows[-1] + floor]
    return "\n".join([*rows, "#" * len(rows[0])])


def test_it_plays_by_default_in_side_view_games_but_not_under_classic():
    def names(game, preset):
        return [it.name for it in choose_personas(GAMES[game], preset=PRESETS[preset])]

    assert names("mario", "quick") == ["newcomer", "novice", "experienced", "speedrunner"]
    assert "newcomer" not in names("mario", "classic") + names("bomberman", "quick")


def test_a_drop_onto_unseen_spikes_is_named_and_kills_only_those_who_cannot_see(context):
    text = cliff("^^^^^^..^^^..^^^^^^^^.........G")
    played, (finding,) = probe(context, level := env(text))
    assert (finding.kind, finding.x) == ("blind_jump", 7) and played.clear_rate < 0.6
    assert not finding.replay.wins(level)
    played, findings = probe(context, env(text, camera_height=80, camera_width=80))
    assert played.clear_rate > 0.85 and not findings


def test_a_harmless_drop_raises_nothing(context):
    played, findings = probe(context, env(cliff("." * 30 + "G")))
    assert played.clear_rate == 1 and not findings


def test_a_jump_is_blind_only_if_no_part_of_its_floor_shows(context):
    wide, narrow = (probe(context, env(course(" " * it), camera_width=12))[1] for it in (8, 4))
    assert [it.kind for it in wide] == ["blind_jump"] and not narrow


def test_a_needed_invisible_block_is_named_and_seldom_found(context):
    text = course("____", "666")
    played, (finding,) = probe(context, env(put(text, 13, SKY - 4, "I")))
    assert (finding.kind, finding.x, finding.y) == ("hidden_block", 13, SKY - 4) and "needed" in finding.text
    assert 0 < played.clear_rate < 0.7
    played, findings = probe(context, env(put(text, 13, SKY - 4, "X")))
    assert played.clear_rate > 0.9 and not findings


def test_an_invisible_block_is_blamed_where_it_spoils_a_jump_and_not_elsewhere(context):
    text = course("____", "    ")
    played, findings = probe(context, env(put(text, 16, SKY - 3, "II")))
    assert {it.kind for it in findings} == {"hidden_block"} and "knocks" in findings[0].text
    unspoilt, findings = probe(context, env(put(text, 5, SKY - 4, "I")))
    assert not findings and played.clear_rate < unspoilt.clear_rate - 0.2


def test_a_threat_is_late_only_if_the_camera_shows_it_late(context):
    text = course("_" * 12, "y___y___y", "_" * 12)
    hasty = {"always": ("sprint",), "sparing": (), "reaction_ms": 200}
    played, findings = probe(context, env(text, camera_width=8), **hasty)
    assert {it.kind for it in findings} == {"late_threat"} and played.clear_rate < 0.5
    assert not probe(context, env(text, camera_width=40), **hasty)[1]


def test_it_takes_a_wrong_turn_whose_end_it_cannot_see_and_comes_back(context):
    rows = ["." * 60] * 4 + ["." * 58 + "G.", "." * 14 + "#" * 46] + ["." * 52 + "#" * 8] * 2
    rows += [".P" + "." * 8 + "##" + "." * 40 + "#" * 8, "#" * 60]

    def strays(**camera):
        played, _ = probe(context, level := env("\n".join(rows), **camera))
        assert played.clear_rate > 0.9
        runs = np.flatnonzero(played.runs.is_whole)[:40]
        traces = [level.advance((it := played.runs.replay(int(run))).start(level), it.actions) for run in runs]
        return np.mean([((it["x"] > 40) & (it["y"] > 6)).any() for it in traces])

    assert 0.2 < strays() < 0.8
    assert strays(camera_width=200) == 0


def test_it_sprints_only_for_a_gap_that_needs_it(context):
    def sprints(text):
        played, _ = probe(context, env(text))
        return played.clear_rate > 0.7 and bool((played.runs.presses["action"] & MARIO.bits_of(["sprint"])).any())

    assert sprints(course(" " * 8)) and not sprints(course("  "))


@pytest.mark.parametrize(("pit", "least", "most"), [("  ", 100, 200), ("__", -5, 5)])
def test_a_pause_costs_no_life_and_at_most_three_seconds_for_a_leap(context, pit, least, most):
    level = env(course("_" * 30, pit, "_" * 30))
    (brisk, _), (slow, _) = (probe(context, level, pauses=it) for it in (0, 90))
    assert least < slow.runs.episodes["frames"].mean() - brisk.runs.episodes["frames"].mean() < most
    assert slow.clear_rate > 0.95


@pytest.mark.parametrize("friction", [2, 8, 60])
def test_a_pause_never_lets_it_slide_into_the_pit(context, friction):
    level = env(course(*["_" * 14 + "  "] * 4), friction=friction)
    assert probe(context, level, pauses=90)[0].clear_rate > 0.9


def test_a_gap_at_the_limit_of_a_walking_jump_is_no_harder_than_a_wider_one(context):
    (newcomer,) = choose_personas(MARIO, ["newcomer"])
    levels = [env(course(*["_" * 10 + " " * width] * 3)) for width in (5, 7)]
    narrow, wide = (probe(context, it, newcomer)[0].clear_rate for it in levels)
    assert narrow > wide - 0.05


def test_inattention_kills_at_a_pit_and_not_on_the_flat(context):
    flat, pits = (probe(context, env(course(it)), inattention=60)[0] for it in ("_" * 40, "  ______" * 5))
    assert flat.clear_rate == 1 and pits.clear_rate < 0.7


def test_every_attempt_replays_and_deaths_count_only_attempts_from_the_spawn(context):
    (newcomer,) = choose_personas(MARIO, ["newcomer"])
    played, _ = probe(context, level := env(course("   ____________" * 6)), newcomer)
    runs = played.runs
    assert not runs.is_whole.all()
    assert sum(it.count for it in played.deaths) == round(played.attempts * (1 - played.clear_rate))
    for run in np.flatnonzero(runs.is_whole)[:30]:
        assert runs.replay(int(run)).wins(level) == runs.episodes["won"][run]


@pytest.mark.parametrize("count", [30, 120])
def test_a_cohort_has_the_personas_errors_as_its_median(count):
    persona = Persona(skill_spread=1, inattention=10)
    cohort, usual = cohort_of(persona, MARIO)[:count], habits_of(persona, MARIO)
    assert np.median(cohort["timing_error"]) == pytest.approx(usual.timing_error, rel=0.06)
    assert np.log(cohort["inattention"]).std() == pytest.approx(1, rel=0.12)
    assert not len(cohort_of(Persona(), MARIO))
