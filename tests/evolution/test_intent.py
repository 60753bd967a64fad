from types import SimpleNamespace

import numpy as np
import pytest

from engines.registry import GAMES
from evolution.analysis.intent import marked, reviewed_findings, with_intent
from evolution.analysis.metrics import grade, metrics_of
from evolution.analysis.pacing import Danger, Pacing, pacing_of
from evolution.analysis.people import about_people
from evolution.analysis.targets import TargetCheck, check_targets
from evolution.probing.scale import nearest_shipped, ratings
from evolution.results.model import DeathSpot, Finding
from levels.bands import Bands
from levels.draft import Draft
from levels.intent import Intent, Region
from levels.level_file import open_level
from levels.project import Project
from levels.shapes import Box
from levels.text_grid import glyphs_of
from tests.building import MARIO, course, env, prober

LEVEL = course("_" * 20, " " * 5, "_" * 20)  # the pit is at columns 32 to 36
PIT = Region.of(Box(26, 0, 40, 11), "The pit")


def falls(x, cause="pit", kind="deaths"):
    return Finding(kind=kind, severity=0.2, text="Players fall", x=x, y=9, cause=cause)


@pytest.mark.parametrize(
    ("rate", "interval", "word"),
    [
        (0.4, (0.3, 0.5), "met"),
        (0.35, (0.3, 0.41), "too near to call"),
        (0.3, (0.2, 0.39), "missed, too hard"),
        (0.9, (0.71, 1), "missed, too easy"),
        (None, None, "not played"),
    ],
)
def test_only_a_whole_interval_outside_a_target_misses_it(rate, interval, word):
    assert TargetCheck("novice", (0.4, 0.7), rate, interval).word == word


def test_a_mark_follows_its_finding_a_little_way_and_covers_no_other():
    level, shown = env(LEVEL), [falls(20), falls(23)]
    draft = marked(Draft(glyphs_of(["."])), shown[0], shown, level, True)

    def intended(*findings):
        return [it.x for it in reviewed_findings(findings, Intent(marks=draft.intended), level) if it.is_intended]

    assert (intended(*shown), intended(falls(23), falls(19)), intended(falls(26))) == ([20], [19], [])
    assert intended(falls(20, cause="enemy"), falls(20, kind="trap")) == []
    moved = [falls(22)]
    assert marked(draft, moved[0], moved, level, False).intended == ()


def test_intent_is_applied_after_a_probe_and_leaves_its_digest(context):
    level = env(LEVEL)
    result = prober(context, "novice").probe(level)
    reviewed = with_intent(result, Intent({"novice": (0.98, 1), "collector": (0, 1)}, (PIT,)), level)
    miss, fall, *_ = reviewed.findings
    assert [it.status for it in reviewed.targets] == ["missed", "unplayed"]
    assert (miss.kind, miss.persona, miss.text[:19]) == ("target", "novice", "Too hard for novice")
    assert (fall.region, fall.text) == ("The pit", f"The pit · {result.findings[0].text}")
    assert reviewed.digest == result.digest
    assert with_intent(reviewed, Intent(), level).findings == result.findings


def test_pacing_has_the_danger_at_the_pit_and_rests_on_both_sides(context):
    level = env(LEVEL)
    novice = prober(context, "novice").probe(level).personas["novice"]
    pacing = pacing_of(level, [novice], [PIT])
    ((danger,), (before, after), (region,)) = pacing.dangers, pacing.rests, pacing.regions
    steps = danger.failures.nonzero()[0]
    assert danger.failures.sum() == (~novice.runs.episodes["won"]).sum() > 0
    assert all(28 <= pacing.cell(it)[0] <= 38 and region.start <= it < region.end for it in steps)
    assert (before.start, after.end) == (0, pacing.steps)
    assert before.end <= steps.min() <= steps.max() < after.start


def test_rare_deaths_in_one_place_are_no_punishment(context):
    level = env(LEVEL)
    metrics = metrics_of(prober(context, "novice").probe(level).personas["novice"], level.level)
    grades = [grade(metrics._replace(deaths_per_generation=it, death_spread=0), Bands()) for it in (0.1, 3)]
    assert [it["punishment"] for it in grades] == ["good", "warning"]


def test_no_level_is_nearest_to_itself_or_to_ours_in_a_project(context, tmp_path):
    name, difficulty = next(iter(ratings(MARIO).items()))
    file = open_level(MARIO.campaign / f"{name}.txt", GAMES)
    other = env(LEVEL)
    result = prober(context).probe(other).model_copy(update={"difficulty": difficulty})
    (tmp_path / "playprobe.yaml").write_text("game: mario\n")
    assert nearest_shipped(MARIO, result, other.level, tmp_path / "a.txt", None) == name
    assert nearest_shipped(MARIO, result, other.level, tmp_path / "a.txt", Project.load(tmp_path)) is None
    for level, path in ((file.level(), tmp_path / "copy.txt"), (other.level, file.path)):
        assert nearest_shipped(MARIO, result, level, path, file.project) in ratings(MARIO).keys() - {name}


def test_a_target_gives_the_clear_rate_as_the_verdict_does():
    assert ": >99% clear it" in TargetCheck("novice", (0.65, 0.85), 0.997, (0.98, 1)).text


def test_equal_dangers_both_show_in_the_pacing_strip():
    dangers = [Danger(it, it, np.array([0, 4]), np.array([0, 10])) for it in ("red", "blue")]
    pacing = Pacing("red", True, 2, np.zeros((2, 2)), dangers, [], [], [])
    assert list(pacing.bars()) == [(1, 2, 0.4, "red"), (1.5, 2, 0.4, "blue")]


@pytest.mark.parametrize(
    ("bots_x", "bots_count", "peoples_count", "is_found"),
    [(30, 50, 1, True), (12, 1, 30, True), (12, 20, 30, False), (12, 1, 2, False)],
)
def test_people_get_a_finding_only_where_bots_seldom_fail(bots_x, bots_count, peoples_count, is_found):
    def failing(x, count):
        deaths = [DeathSpot(x=x, y=9, cause="pit", count=count, visits=100)]
        return SimpleNamespace(persona=SimpleNamespace(name="people"), deaths=deaths, heat=None)

    bots = SimpleNamespace(personas={"novice": failing(bots_x, bots_count)})
    assert [it.x for it in about_people(env(LEVEL), bots, [failing(10, peoples_count)])] == [10] * is_found


def test_a_target_is_not_near_where_no_win_was_found_and_so_nobody_played(context):
    result = prober(context, "novice").probe(env(course(" " * 11)))
    (check,) = check_targets({"novice": (0.85, 1)}, result.personas)
    assert (result.verdict, check.status) == ("unknown", "unplayed")
