"""A game of the designer's own, in the window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engines.registry import GAMES
from engines.sideview.actors.kinds import KINDS
from engines.sideview.tiles.catalogue import MARKED_SPRITES
from levels.level import MovingPlatform
from levels.level_file import open_level
from levels.project import Project
from studio.art.look import look_of
from studio.contract.scribbles import random_env, retuned
from studio.files.recovery import Recovery
from studio.files.restoring import offer_recovery
from studio.model.document import Document
from studio.panels.palette import CODE
from tests.studio.conftest import LEFT, NO_KEY, RIGHT

CUSTOM = GAMES["custom"]
ROOM = "................\n" * 5 + ".P..b.........G.\n################\n"
PROJECT = "game: custom\nenemies:\n  beetle: {behaviour: walk, looks_like: spiky}\nlegend:\n  b: beetle\n"


def names(document, row=5):
    return [document.game.legend.tiles[code].name for code in document.tiles[row]]


@pytest.fixture
def own(designer):
    (designer.folder / "playprobe.yaml").write_text(PROJECT)
    designer.open(ROOM, sidecar="")
    return designer


def find_tile(designer, words):
    palette = designer.panel("tiles")
    palette.search.setText(words)
    codes = (palette.tiles.item(it).data(CODE) for it in range(palette.tiles.count()))
    found = [designer.document.game.legend.tiles[it] for it in codes if it is not None]  # a heading has none
    QTest.keyClick(palette.search, Qt.Key.Key_Return)
    return [tile.name for tile in found]


def test_there_is_art_for_all_that_can_be_shown():
    look, poses = look_of(CUSTOM), "dash roll roll_turned crouch climb swim slide hurt down"
    others = "bat_flap boss_jump shot ring saw saw_turned cracked checkpoint_lit spent_block lift"
    wanted = {*MARKED_SPRITES.values(), *others.split(), *(f"hero_{it}" for it in poses.split())}
    assert wanted | {row.sprite for row in KINDS.values() if row.sprite} <= look.numbers.keys()
    assert len({look.sprite(tile.name).tobytes() for tile in CUSTOM.legend.tiles}) == len(CUSTOM.legend.tiles)


def test_art_is_borrowed_in_its_own_colours_and_turned():
    look = look_of(CUSTOM.for_settings({"enemies": {"ant": {"behaviour": "walk", "looks_like": "crawler"}}}))
    assert np.array_equal(look.sprite("ant"), look_of(GAMES["sonic"]).sprite("crawler"))
    assert np.array_equal(look.sprite("ladder"), look_of(GAMES["megaman"]).sprite("ladder"))
    for name, side in (("left_wall_spikes", np.s_[:, :8]), ("ceiling_spikes", np.s_[:8]), ("right_half", np.s_[:, 8:])):
        alpha = look.sprite(name)[..., 3]
        assert alpha[side].sum() == alpha.sum() > 0


def test_random_settings_mix_abilities_and_paths():
    random = np.random.default_rng(1)
    levels = [retuned(random_env(CUSTOM, random).level, random).level for _ in range(80)]
    abilities = CUSTOM.recipe.engine.abilities
    assert len({tuple(bool(it.is_on(level.settings)) for it in abilities) for level in levels}) > 40
    assert any(platform.via for level in levels for platform in level.platforms)


def test_a_new_project_has_the_moves_that_were_ticked(designer, monkeypatch):
    monkeypatch.setattr("studio.files.file_dialogs.ask_for_a_folder", lambda *_: designer.folder / "mine")
    designer.fill_in(has_air_jumps=True, has_eight_way_dash=True, has_gun=True)
    designer.press("Ctrl+Shift+N")
    options = Project.load(designer.folder / "mine").options
    assert options.game == "custom"
    assert options.physics == {"air_jumps": "1", "air_dashes": "1", "air_dash_directions": "8", "gun": "true"}
    assert designer.document.level().settings.air_jumps == 1


def test_a_new_level_is_in_its_projects_characters(designer):
    (designer.folder / "playprobe.yaml").write_text("game: custom\nlegend: {W: ground, '@': spawn, '#': ice}")
    designer.open("@G\nWW\n", sidecar="")
    designer.fill_in(name="cave", columns=8, rows=6)
    designer.press("Ctrl+N")
    assert (designer.rows[-3:], designer.document.file.sidecar) == (["..@..G..", "W" * 8, "W" * 8], None)


def test_a_moves_numbers_show_while_it_is_on_or_can_be_picked_up(own):
    editors = own.panel("physics").form.editors
    assert set(editors) == CUSTOM.settings.model_fields.keys() - {"enemies"}
    assert [editors[it].isHidden() for it in ("wall_jump", "wall_push", "swim_speed")] == [False, True, True]
    editors["wall_jump"].click()
    editors["jump_height"].setValue(5)
    own.wait_for(lambda: not editors["wall_push"].isHidden() and editors["wall_jump_height"].value() == 5)
    assert own.document.own_settings == {"wall_jump": True, "jump_height": 5}
    find_tile(own, "swim pickup")
    own.drag((7, 5))
    own.panel("physics")
    own.wait_for(lambda: not editors["swim_speed"].isHidden())


def test_the_palette_is_searched_and_has_the_projects_enemies_first(own):
    assert find_tile(own, "red door") == ["red_door"]
    assert find_tile(own, "")[0] == "beetle"
    own.drag((7, 5))
    assert own.rows[5] == ".P..b..b......G."


def test_unsaved_tiles_stay_what_they_were_when_the_legend_changes(own):
    find_tile(own, "beetle")
    own.drag((7, 5))
    changed = PROJECT.replace("enemies:\n", "enemies:\n  wasp: {behaviour: fly}\n").replace("b: beetle", "b: wasp")
    (own.folder / "playprobe.yaml").write_text(changed)
    own.wait_for(lambda: names(own.document)[4] == "wasp")
    assert (names(own.document)[7], find_tile(own, "wasp")) == ("beetle", ["wasp"])
    own.press("Ctrl+Z", "Ctrl+S")
    assert names(Document(open_level(own.document.path, GAMES)))[4:8:3] == ["wasp", "beetle"]


def test_a_change_to_an_enemy_is_played_and_keeps_the_undo_steps(own):
    own.drag((7, 2))
    (own.folder / "playprobe.yaml").write_text(PROJECT.replace("walk,", "walk, health: 3,"))
    own.wait_for(lambda: own.document.game.recipe.kinds["beetle"].health == 3)
    own.press("Ctrl+Z")
    assert (own.document.is_modified, own.document.level().settings.enemies["beetle"].health) == (False, 3)


@pytest.mark.parametrize("project", [PROJECT, "game: custom\n"])
def test_recovered_work_keeps_its_meaning(designer, asked, project):
    (designer.folder / "playprobe.yaml").write_text(PROJECT)
    (path := designer.folder / "a.txt").write_text(ROOM)
    document, dead = Document(open_level(path, GAMES)), Recovery(designer.folder / "state" / "recovery")
    document.change("Paint", document.file.painted(document.draft(), [(7, 5, len(CUSTOM.legend.tiles))]))
    dead.keep([document])
    dead._lock.unlock()
    (designer.folder / "playprobe.yaml").write_text(project)
    asked.answers.append("Restore")
    offer_recovery(designer.window, designer.workspace)
    assert designer.document.path == (path if project == PROJECT else None)
    assert designer.workspace.save_to(designer.document, designer.folder / "b.txt")
    assert names(Document(open_level(designer.folder / "b.txt", GAMES)))[4:8:3] == ["beetle", "beetle"]


def test_play_goes_on_from_a_checkpoint_with_its_key_and_proves_nothing(designer):
    designer.open("............\n.Pk.!....O.G\n############\n", sidecar="game: custom\n")
    designer.press("F6")
    view = designer.window.area.play_view
    assert ("jump" in view.controls.text(), "dash" in view.controls.text()) == (True, False)
    designer.playback.set_speed(8.0)
    QTest.keyPress(view, Qt.Key.Key_D)
    for _ in range(2):
        last = view.player
        designer.wait_for(lambda last=last: view.player is not last)
        assert (view.player.replay.column, view.player.replay.gains) == (4, 1)
    QTest.keyRelease(view, Qt.Key.Key_D)
    designer.press("R")
    assert (view.player.replay.column, view.player.replay.gains) == (1, 0)


def test_a_win_from_a_checkpoint_is_no_proof(designer):
    designer.open("............\n.G.P.!...O.#\n############\n", sidecar="game: custom\n")
    designer.press("F6")
    view = designer.window.area.play_view
    designer.playback.set_speed(8.0)
    QTest.keyPress(view, Qt.Key.Key_D)
    designer.wait_for(lambda: view.player.replay.column == 5)
    QTest.keyRelease(view, Qt.Key.Key_D)
    QTest.keyPress(view, Qt.Key.Key_A)
    designer.wait_for(lambda: designer.window.area.page is designer.canvas)
    assert designer.analysis.own_win is None


def test_a_paths_points_are_added_moved_and_removed(own):
    def points():
        return own.document.parts(MovingPlatform)[0].points

    own.press("M")
    own.drag((1, 3), (11, 3))
    own.drag((6, 3), (6, 2), (7, 1))
    assert (points(), own.document.undo_stack.count()) == (((0, 3), (6, 1), (10, 3)), 2)
    own.drag((7, 1), (7, 0))
    own.drag((1, 3), (2, 4), key=Qt.KeyboardModifier.ShiftModifier)
    own.fill_in(phase=0.5)
    QTest.mouseDClick(own.canvas, LEFT, NO_KEY, own.position_of(8, 1))
    own.press("Ctrl+S")
    (saved,) = open_level(own.document.path, GAMES).draft.platforms
    assert (saved.points, saved.phase) == (((1, 4), (7, 1), (11, 4)), 0.5)
    own.drag((8, 1), button=RIGHT)
    assert points() == ((1, 4), (11, 4))


def test_the_commands_play_and_draw_own_enemies(run, answer, tmp_path):
    (tmp_path / "playprobe.yaml").write_text(f"{PROJECT}win: defeat_all\n")
    (tmp_path / "room.txt").write_text(ROOM.replace("G", "."))
    assert answer("solve", "room.txt")["levels"][0]["verdict"] == "beatable"
    assert [run("convert", *names)[0] for names in (("room.txt", "room.tmx"), ("room.tmx", "copy.txt"))] == [0, 0]
    assert (
        open_level(tmp_path / "copy.txt", GAMES).level().text == open_level(tmp_path / "room.txt", GAMES).level().text
    )
    assert answer("inspect", "room.tmx")["levels"][0]["grid"][5].startswith(".P..b")
