import numpy as np
import pytest

from engines.environment import Environment
from engines.racing.road import road_of
from engines.registry import GAMES
from evolution.methods.probe import ProbeRequest
from evolution.probing.persona_files import choose_personas
from evolution.registry import method_of
from evolution.results.store import Store
from evolution.settings.presets import PRESETS
from evolution.suggest.suggestions import Target, catalogue_of, suggest_edits
from levels.errors import InputError
from levels.legend import Role
from levels.level_file import LevelFile, open_level
from levels.project import level_paths
from levels.shapes import Box
from levels.text_grid import rows_of
from tests.building import MARIO, course, prober

EVERYWHERE = Box(0, 0, 500, 500)
YARD = """\
..........................
..........................
..........................
..........................
..........................
.P......E.........##.....G
##########...#######^^####
##########...#############
"""


def advice_on(text, context, rate, region=EVERYWHERE, game=MARIO, dialect="playprobe"):
    file = LevelFile.from_text(text, game, dialect)
    request = ProbeRequest(choose_personas(game, ["experienced"]), PRESETS["quick"], None, context, Store())
    return file, suggest_edits(file, file.draft, Target(region, rate), request)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Extend the ledge at column 9, row 6 by 2", [".P......E.........##.....G", "############.#######^^####"]),
        ("Cut back the ledge at column 13, row 6 by 1", [".P......E.........##.....G", "##########....######^^####"]),
        ("Lower the ground at column 18, row 5 by 1", [".P......E................G", "##########...#######^^####"]),
        ("Cut a gap 2 wide at column 4, row 5", [".P......E.........##.....G", "####..####...#######^^####"]),
        ("Lay 3 tiles of spikes at column 14, row 5", [".P......E.....^^^.##.....G", "##########...#######^^####"]),
        ("Add 2 walkers at column 14, row 5", [".P......E.....E.E.##.....G", "##########...#######^^####"]),
        ("Remove the walker at column 8, row 5", [".P................##.....G", "##########...#######^^####"]),
        ("Add a platform 2 wide at column 10, row 6", [".P......E.........##.....G", "##########==.#######^^####"]),
    ],
)
def test_a_edit_does_what_it_says(text, rows):
    file = LevelFile.from_text(YARD, MARIO)
    (edit,) = [it for it in catalogue_of(file, file.draft, MARIO, EVERYWHERE).edits if it.text == text]
    assert rows_of(file.painted(file.draft, edit.cells).glyphs)[5:7] == rows


def test_edits_stay_in_the_region_and_leave_nobody_hanging(any_game):
    game = any_game
    if not method_of(game).can_suggest(game):
        file = open_level(level_paths(game.campaign)[0], GAMES)
        with pytest.raises(InputError, match="no suggestions for"):
            catalogue_of(file, file.draft, game, EVERYWHERE)
        return
    random, count = np.random.default_rng(0), 0

    def standing(level):
        legend = level.rulebook.legend
        floors = legend.where(level.tiles[1:], Role.SOLID, Role.PLATFORM)
        return legend.where(level.tiles[:-1], Role.ENEMY, Role.SPAWN), floors

    for path in level_paths(game.campaign)[::2]:
        file = open_level(path, GAMES)
        left = int(random.integers(file.level().columns // 2))
        region, before = Box(left, 0, left + 20, 500), file.sketch(file.draft, file.tiles(file.draft))
        edits = catalogue_of(file, file.draft, game, region).edits
        for edit in edits[::7]:
            draft = file.painted(file.draft, edit.cells)
            after = file.sketch(draft, file.tiles(draft))
            assert all(region.holds((x, y)) for y, x in np.argwhere(after.tiles != before.tiles))
            assert after.cells(Role.SPAWN, Role.GOAL) == before.cells(Role.SPAWN, Role.GOAL)
            (_, old_floors), (figures, floors) = standing(before), standing(after)
            assert not game.is_side_view or not (figures & old_floors & ~floors).any(), edit.text
        count += len(edits)
    assert count > 20


def test_three_different_mends_are_found_for_a_level_with_two_faults(context):
    file, found = advice_on(course("_" * 4, " " * 13, "_" * 10, "66"), context, None)
    assert (found.before.verdict, len(found.suggestions), found.note) == ("no-route", 3, "")
    assert len({suggestion.text for suggestion in found.suggestions}) == 3
    for suggestion in found.suggestions:
        env = Environment(file.level(suggestion.draft))
        assert suggestion.result.solution.replay.wins(env)


def test_a_suggestion_has_the_figure_that_a_probe_gives(context):
    region = Box(14, 0, 40, 30)
    file, found = advice_on(course("_" * 6, " " * 4, "_" * 3, " " * 4, "_" * 12), context, 0.6, region)
    first = found.suggestions[0]
    again = prober(context, "experienced", fresh=True).probe(Environment(file.level(first.draft)))
    assert found.before.personas["experienced"].clear_rate > 0.9
    assert again.digest == first.result.digest
    assert first.is_on_target
    assert first.played.clear_rate == pytest.approx(0.6, abs=0.08)
    assert all(region.holds(cell) for suggestion in found.suggestions for cell in suggestion.cells)


@pytest.mark.parametrize(
    ("rate", "region", "note"),
    [
        (None, EVERYWHERE, "already beatable"),
        (1, EVERYWHERE, "already on target"),
        (0.5, Box(5, 0, 9, 2), "Nothing can"),
    ],
)
def test_when_there_is_nothing_to_suggest_it_says_why(context, rate, region, note):
    _, found = advice_on(course("___"), context, rate, region)
    assert (found.suggestions, note in found.note) == ([], True)


def test_only_tiles_that_the_dialect_has_are_used():
    file = LevelFile.from_text("-" * 30 + "\n" + ("-" * 30 + "\n") * 6 + "X" * 30, MARIO, "vglc")
    kinds = {edit.kind for edit in catalogue_of(file, file.draft, MARIO, EVERYWHERE).edits}
    assert ("gap" in kinds, "spikes" in kinds) == (True, False)


RACING = GAMES["racing"]
RING = "r-GP---n.\n|......|.\nt------j.\n........-\n"


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Sharpen 2 turns at column 7, row 0", ["r-GP---7.", "|......|.", "t------J."]),
        ("Lay oil on 3 straights at column 6, row 2", ["r-GP---n.", "|......|.", "t---~~~j."]),
    ],
)
def test_a_edit_of_track_does_what_it_says(text, rows):
    file = LevelFile.from_text(RING, RACING)
    (edit,) = [it for it in catalogue_of(file, file.draft, RACING, EVERYWHERE).edits if it.text == text]
    assert rows_of(file.painted(file.draft, edit.cells).glyphs)[:3] == rows


def test_no_edit_breaks_a_whole_track():
    file = LevelFile.from_text(RING, RACING)
    edits = catalogue_of(file, file.draft, RACING, EVERYWHERE).edits
    assert any("chicane" in it.text for it in edits)
    assert all(road_of(file.level(file.painted(file.draft, it.cells))).finish for it in edits)


def test_a_broken_road_is_joined(context):
    _, found = advice_on("P--..--n\n.......|\nG------j\n", context, None, game=RACING)
    assert found.before.verdict == "no-route"
    assert rows_of(found.suggestions[0].draft.glyphs)[0] == "P------n"
    assert {it.result.verdict for it in found.suggestions} == {"beatable"}
