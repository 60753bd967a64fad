from dataclasses import replace

import numpy as np
import pytest

from engines.environment import Environment
from engines.registry import GAMES
from evolution.analysis.culprits import culprit
from evolution.analysis.intent import with_intent
from evolution.methods.edits import Edit, edited
from evolution.registry import method_of
from evolution.results.replay import Replay
from evolution.routes.edits import Ground
from evolution.suggest.remedies import remedies_for
from evolution.suggest.screening import Original, least_that_does
from levels.level_file import LevelFile
from levels.shapes import Box
from tests.building import MARIO, SKY, course, env, prober, put

MAZE = "#######\n#P.#..#\n#..#.G#\n#..#..#\n#######\n"
BOARD = "......\n" * 10


def original_of(context, text, *personas, game=MARIO, targets=None, **settings):
    file = LevelFile.from_text(text, game)
    draft = replace(file.draft, settings=settings, targets=targets or {})
    return Original.probed(file, draft, prober(context, *personas, game=game))


def offered(original, kind):
    findings = with_intent(original.result, original.file.intent(original.draft), original.env).findings
    return remedies_for(original, next(it for it in findings if it.kind == kind))


def rate(probed, name="novice"):
    return probed.result.personas[name].clear_rate


def test_a_missed_jump_gets_remedies_whose_figures_are_stored_and_equal_a_fresh_probe(context):
    original = original_of(context, course(" " * 5, "_" * 6), "novice", "experienced")
    found = list(offered(original, "deaths"))
    assert len({it.text for it in found}) == 3
    assert found[0].text == "1 more tile of landing, at column 16, row 10"
    assert all(rate(it) > rate(original) + 0.1 for it in found)
    series = next(iter(method_of(MARIO).remedies(original.env, original.result, original.result.findings[0])))
    assert [it.text.split(" at ")[0] for it in series[-2:]] == ["4 more tiles of landing,", "Fill the gap"]
    applied = Environment(original.file.level(found[0].draft))
    fresh = prober(context, "novice", "experienced", fresh=True).probe(applied)
    assert original.prober.stored(applied).digest == found[0].result.digest == fresh.digest


@pytest.mark.parametrize(
    ("text", "settings", "kind"),
    [
        (course(" " * 14), {}, "blocked"),
        (course("88"), {}, "blocked"),
        (course("_" * 30), {"time_limit": 2}, "blocked"),
        (course("vvv"), {}, "trap"),
        (put(course("_"), 10, 0, "C"), {}, "pickup"),
        (course(" " * 8), {"camera_width": 12}, "blind_jump"),
        (put(course("____", "666"), 13, SKY - 4, "I"), {}, "hidden_block"),
    ],
    ids=["gap", "wall", "clock", "trap", "pickup", "blind", "hidden"],
)
def test_a_fault_is_gone_after_its_remedy(context, text, settings, kind):
    remedy = next(offered(original_of(context, text, "newcomer", **settings), kind))
    assert remedy.result.verdict == "beatable"
    assert kind not in [it.kind for it in remedy.result.findings]


def test_a_wall_that_is_too_high_can_be_lowered_and_each_remedy_tells_of_the_targets(context):
    original = original_of(context, course("333", "_" * 12, "777"), "experienced", targets={"experienced": (0.5, 1)})
    found = list(offered(original, "blocked"))
    assert len(found) == 3 and any(it.text.startswith("Lower the ground at column 27") for it in found)
    assert {it.outcome for it in found} == {"The level can be finished. Targets: experienced met"}


def test_the_first_of_two_blockages_has_a_remedy_that_says_so(context):
    remedy = next(offered(original_of(context, course(" " * 14, "_" * 12, "88"), "experienced"), "blocked"))
    assert remedy.result.verdict == "no-route"
    assert "another blockage at column 37" in remedy.outcome


@pytest.mark.parametrize(
    ("gaps", "band", "direction"), [(" " * 3, (0.4, 0.7), "Too easy"), (" " * 6, (0.8, 1), "Too hard")]
)
def test_a_missed_target_is_met_after_its_first_remedy(context, gaps, band, direction):
    original = original_of(context, course(gaps, "_" * 14, gaps), "novice", targets={"novice": band})
    assert (rate(original) > band[1]) if direction == "Too easy" else (rate(original) < band[0])
    remedy = next(offered(original, "target"))
    assert band[0] <= rate(remedy) <= band[1]
    assert remedy.outcome == "Targets: novice met"


@pytest.mark.parametrize(
    ("game", "text", "persona", "settings", "kind", "words"),
    [
        ("bomberman", MAZE, "novice", {}, "blocked", "Open a way through 1 tile at column 3, row 2"),
        ("racing", "P--..--n\n.......|\nG------j\n", "novice", {}, "blocked", "Join the road with 2 pieces"),
        ("tetris", BOARD, "novice", {"fall_speed": 20, "line_target": 3}, "deaths", "Lower fall speed from 20"),
        ("tileworld", "P....#.\n.....#.\n", "reactive", {"target_score": 9}, "walled off", "Paint 2 tiles of gravel"),
    ],
)
def test_every_other_game_has_remedies(context, game, text, persona, settings, kind, words):
    original = original_of(context, text, persona, game=GAMES[game], **settings)
    remedy = next(offered(original, kind))
    assert remedy.text.startswith(words)
    assert remedy.result.verdict == "beatable"


def test_every_challenge_can_be_written_and_changes_the_level(context, any_game):
    file = LevelFile.from_text(any_game.blank_level(16, 12), any_game)
    brief = prober(context, method_of(any_game).usual_personas[-1], game=any_game)
    brief.preset = brief.preset.model_copy(update={"attempts": 8})
    original = Original.probed(file, file.draft, brief)
    (played,) = original.result.personas.values()
    challenges = method_of(any_game).challenges(original.env, played, original.bounds)
    edits = [it for series in original.writable(challenges) for it in series]
    assert edits
    assert all(file.level(edited(file, file.draft, [it])).fingerprint != original.env.level.fingerprint for it in edits)


def test_a_search_that_has_used_its_work_ends_with_its_first_remedy_whatever_is_stored(context, monkeypatch):
    monkeypatch.setattr("evolution.suggest.remedies.ENOUGH_WORK", 1)
    for _ in ("played", "stored"):
        found = offered(original_of(context, course(" " * 5, "_" * 6), "novice"), "deaths")
        assert [it.text for it in found] == ["1 more tile of landing, at column 16, row 10"]


def test_a_hazard_is_shortened_at_one_of_its_own_tiles():
    level = env(course("^^^")).level
    edits = Ground(level, Box(0, 0, level.columns, level.rows)).edges()
    assert {it.text for it in edits if it.kind == "Shorten the hazard" and it.size == 1} == {
        f"Shorten the hazard at column {column}, row 9 by 1" for column in (12, 14)
    }


def test_the_culprit_is_the_enemy_that_walked_up_and_not_the_one_that_starts_nearest(warm):
    caged = put(put(course("_" * 6), 1, SKY - 4, "#E#"), 1, SKY - 3, "###")
    level = env(put(caged, 9, SKY - 1, "E"))
    states = level.start()
    level.advance(states, [0] * 600)
    assert culprit(level, Replay.of(np.zeros(states["frame"][0], np.int32), level.spawn)) == (9, SKY - 1)


def test_a_finding_in_a_maze_names_the_enemy_behind_it(context):
    corridor = env("######### #P.....K# #######G# #########", game=GAMES["bomberman"], bombs=0, gated_exit=False)
    findings = prober(context, "novice", game=GAMES["bomberman"]).probe(corridor).findings
    assert any(it.text.endswith("A typical culprit is the hunter from column 7, row 1") for it in findings)


def test_a_cut_out_is_small_and_keeps_the_place_with_its_edits(context):
    original = original_of(context, course("_" * 40, "   ", "_" * 40), "experienced")
    cut = method_of(MARIO).cut_out(original.env, original.result, Box(51, SKY - 1, 56, SKY + 1))
    small = cut(env(put(original.env.level.text, 53, SKY, "=")).level)
    assert small.columns < 40
    assert "#.=.#" in small.text
    assert original.screened(small, original.prober.personas[0]).verdict == "beatable"


@pytest.mark.parametrize("count", [1, 2, 7])
def test_bisection_finds_the_least_size_that_does(count):
    series = [Edit("", "", 0, size, ()) for size in range(count)]
    found = [least_that_does(series, lambda it, least=least: it.size >= least) for least in range(count + 1)]
    assert found == [*series, None]


def test_a_challenge_puts_fliers_where_a_gap_is_crossed(context):
    original = original_of(context, course("_" * 12, " " * 4, "_" * 12), "novice")
    (jump,), played = original.result.jumps, original.result.personas["novice"]
    challenges = method_of(MARIO).challenges(original.env, played, original.bounds)
    over_the_gap = [
        it for it in challenges if it[0].kind == "flyer" and jump.takeoff[0] < it[0].at[0] < jump.landing[0]
    ]
    assert [[len(it.cells) for it in series] for series in over_the_gap] == [[1, 2, 3]]


def test_a_challenge_cuts_through_a_hill_that_has_no_floor_long_enough_for_a_gap(context):
    original = original_of(context, course("112233221122332211"), "novice")
    challenges = method_of(MARIO).challenges(original.env, original.result.personas["novice"], original.bounds)
    under_a_peak = 16, original.env.level.rows - 1
    kinds = {it.kind for series in challenges for it in series if under_a_peak in [cell[:2] for cell in it.cells]}
    assert kinds == {"chasm"}
