import random
from dataclasses import replace

import pytest

from engines.registry import GAMES
from levels.draft import COLUMNS, ROWS, Draft
from levels.errors import InputError
from levels.intent import CanvasNote, IntendedFinding, Region
from levels.level_file import open_level
from levels.link_saving import save_own
from levels.saving import save_level
from levels.shapes import Box
from levels.text_grid import glyphs_of
from tests.building import course
from tests.levels.map_files import layer, tmx

PITS = Region.of(Box(10, 4, 20, 12), "Pits")


def note(x, y, text="Too wide?"):
    return CanvasNote(start=(x, y), end=(x, y), text=text)


def annotated(draft, text="it's: #1\n~"):
    mark = IntendedFinding(start=(1, 1), end=(1, 1), kind="deaths", about="jump")
    regions = (Region.of(Box(1, 0, 3, 2), "null"),)
    return replace(
        draft, targets={"novice": (0.4, 0.7)}, regions=regions, canvas_notes=(note(2, 1, text),), intended=(mark,)
    )


@pytest.fixture
def opened(tmp_path):
    def opened(sidecar, project=""):
        (tmp_path / "a.txt").write_text(course("  "))
        (tmp_path / "a.yaml").write_text(sidecar)
        (tmp_path / "playprobe.yaml").write_text("game: mario\n" + project)
        return open_level(tmp_path / "a.txt", GAMES)

    return opened


@pytest.mark.parametrize("typed", ["[0.4, 0.7]", "[40, 70]", "[40%, 70%]"])
def test_a_levels_target_overrides_its_projects_by_persona(opened, typed):
    file = opened(f"targets:\n  Novice: {typed}\n", "targets: {novice: [0, 0.1], speedrunner: [90, 100]}\n")
    assert file.intent().targets == {"Novice": (0.4, 0.7), "speedrunner": (0.9, 1)}


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("targets: [0.4, 0.7]", "give each range its persona"),
        ("targets: {novice: 0.5}", "a range of clear rates"),
        ("targets: {novice: [70, 40]}", "lower clear rate first"),
        ("targets: {novice: [0.4, 70]}", "from 0 to 1"),
        ("targets: {novice: [0, 1], NOVICE: [0, 1]}", "two targets"),
        ("target: {novice: [0, 1]}", "Did you mean 'targets'"),
        ("canvas_notes: [{text: hello}]", "write a note as"),
    ],
)
def test_bad_intent_is_refused_at_its_line(opened, typed, words):
    with pytest.raises(InputError, match=rf"a\.yaml:2:.*{words}"):
        opened(f"game: mario\n{typed}\n")


def test_keys_of_the_users_own_with_our_names_are_kept(opened):
    file = opened("targets: 5\nregions: [forest]\nintended: easy\nregion: north\n")
    assert (len(file.notes), file.intent().regions, dict(file.intent().targets)) == (4, (), {})
    with pytest.raises(InputError, match="'regions' is needed"):
        save_level(file, replace(file.draft, regions=(PITS,)), file.path)


@pytest.mark.parametrize("sidecar", ["# mine\n", "dialect: peak  # mine\n"])
def test_intent_is_saved_and_removed_and_leaves_the_level_alone(opened, sidecar, tmp_path):
    file = opened(sidecar)
    saved = save_level(file, annotated(file.draft), file.path)
    again = open_level(file.path, GAMES)
    assert again.draft.equals(annotated(file.draft))
    assert again.level().fingerprint == file.level().fingerprint
    save_level(saved, file.draft, file.path)
    assert open_level(file.path, GAMES).draft.equals(file.draft)
    assert "# mine" in (tmp_path / "a.yaml").read_text()


def test_a_level_saved_elsewhere_takes_its_projects_targets(opened, tmp_path_factory):
    file, path = opened("", "targets: {novice: [40, 70]}\n"), tmp_path_factory.mktemp("other") / "b.txt"
    save_level(file, file.draft, path)
    assert open_level(path, GAMES).intent().targets == {"novice": (0.4, 0.7)}


def test_a_linked_map_keeps_its_intent_in_the_project(tmp_path):
    (tmp_path / "a.tmx").write_text(tmx(layer([[0, 0, 0, 0], [0, 0, 0, 0], [1, 1, 1, 1]])))
    (tmp_path / "playprobe.yaml").write_text("game: mario\nmapping: {layers: {Walls: ground}}\n")
    file = open_level(tmp_path / "a.tmx", GAMES)
    assert save_own(file, annotated(file.draft)).draft.equals(annotated(file.draft))


def test_a_region_holds_the_same_tiles_after_any_change_of_shape():
    chance = random.Random(1)
    for _ in range(200):
        draft = Draft(glyphs_of(["." * 30] * 16), regions=(PITS,))
        draft.glyphs[PITS.bounds.slices] = "#"
        axis = chance.choice((ROWS, COLUMNS))
        at, count = chance.randrange(draft.glyphs.shape[axis] - 12), chance.randint(1, 12)
        at += chance.randint(0, 12 - count)
        draft = draft.inserted(axis, at, count, ".") if chance.random() < 0.5 else draft.deleted(axis, at, count)
        rows, columns = (draft.glyphs == "#").nonzero()
        boxes = [Box(columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)] if len(rows) else []
        assert [it.bounds for it in draft.regions] == boxes


def test_a_note_outlives_a_small_cut_but_not_a_crop():
    draft = Draft(glyphs_of(["." * 30] * 16), canvas_notes=(note(20, 5),))
    assert draft.resized(3, 2, 0, 0, ".").canvas_notes == (note(23, 7),)
    assert draft.deleted(COLUMNS, 20, 1).canvas_notes == (note(19, 5),)
    assert draft.resized(0, 0, -15, 0, ".").canvas_notes == ()


def test_an_outside_change_is_merged_with_unsaved_intent():
    base = Draft(glyphs_of([".."]), canvas_notes=(note(0, 0),), targets={"novice": (0, 1)})
    mine = replace(base, canvas_notes=(note(0, 0), note(1, 0, "mine")), targets={})
    theirs = replace(base, canvas_notes=(note(1, 0, "theirs"),), targets={"novice": (0, 1), "collector": (0, 0.5)})
    merged = mine.merged(base, theirs)
    assert ([it.text for it in merged.canvas_notes], merged.targets) == (["mine", "theirs"], {"collector": (0, 0.5)})
