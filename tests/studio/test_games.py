import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engines.registry import GAMES
from levels.level import Saw
from levels.level_file import open_level
from levels.project import level_paths
from studio.art.look import look_of
from studio.files.recovery import RecoveryCopy
from tests.studio.conftest import LEFT, NO_KEY, RIGHT

HALL = "..............\n" * 7 + ".P..........G.\n##############\n"


def open_hall(designer, game, more=""):
    return designer.open(HALL, name=game, sidecar=f"game: {game}\n{more}")


def tiles_across(before, after, zoom):
    """The width of what differs between two pictures."""
    return (np.ptp(np.nonzero((before != after).any(axis=2))[1]) + 1) / zoom


def test_saws_are_placed_dragged_changed_kept_and_undone(designer):
    def saws():
        return [(it.start, it.end, it.diameter) for it in designer.document.parts(Saw)]

    path = open_hall(designer, "meatboy")
    designer.press("S")
    designer.drag((3, 1))
    designer.drag((6, 1), (8, 2), (40, 3))
    assert saws() == [((3.5, 1.5), (3.5, 1.5), 2), ((6.5, 1.5), (13.5, 3.5), 2)]
    designer.drag((3, 1), (2, 2), key=Qt.KeyboardModifier.ShiftModifier)
    designer.fill_in(diameter=3)
    QTest.mouseDClick(designer.canvas, LEFT, NO_KEY, designer.position_of(2, 2))
    designer.drag((6, 1), button=RIGHT)
    assert (saws(), designer.document.undo_stack.count()) == ([((2.5, 2.5), (2.5, 2.5), 3)], 5)
    designer.press("Ctrl+Z")
    assert designer.workspace.keep_unsaved_work()
    (kept,) = (designer.folder / "state/recovery").glob("*/*.json")
    assert RecoveryCopy.model_validate_json(kept.read_bytes()).draft.equals(designer.document.draft())
    designer.press("Ctrl+S")
    assert open_level(path, GAMES).level().saws == designer.document.parts(Saw)
    assert "- {start: [2.5, 2.5], diameter: 3, period: 4}" in path.with_suffix(".yaml").read_text()


def test_a_tool_is_put_down_in_a_game_without_its_parts(designer):
    open_hall(designer, "meatboy")
    designer.press("S")
    open_hall(designer, "mario")
    designer.press("S")
    designer.drag((3, 1))
    assert (designer.window.commands["saw"].isEnabled(), designer.rows[1][3]) == (False, "#")
    designer.press("Ctrl+Tab")
    assert designer.window.commands["saw"].isEnabled()


def test_a_large_tile_is_drawn_at_its_size(designer, monkeypatch):
    look = look_of(GAMES["meatboy"])
    monkeypatch.setattr(look, "sizes", np.where(np.array(look.names) == "saw", 3, 1))
    open_hall(designer, "meatboy")
    before, draft = designer.pixels(), designer.document.draft()
    draft.glyphs[2, 6] = "*"
    designer.document.change("Saw", draft)
    assert tiles_across(before, designer.pixels(), designer.canvas.camera.zoom) == pytest.approx(3, abs=0.4)


def test_a_figure_is_drawn_at_its_size_in_play(designer):
    pictures = []
    for more in ("", "saws: [{start: [7, 3], diameter: 4}]"):
        open_hall(designer, "meatboy", more)
        designer.press("F6")
        designer.playback.run(False)
        pane = designer.window.area.play_view._pane
        pictures.append(designer.pixels(pane))
        designer.press("Esc", "Ctrl+W")
    assert tiles_across(*pictures, pane.camera.zoom) == pytest.approx(4, abs=0.5)


def test_a_whole_number_is_set_saved_and_read_out(designer, monkeypatch):
    tags = []
    monkeypatch.setattr("studio.playback.pane._write", lambda _, __, parts: tags.extend(text for text, _ in parts))
    path = open_hall(designer, "megaman")
    designer.panel("physics").form.editors["health"].setValue(9)
    designer.press("Ctrl+S", "F6")
    designer.pixels(designer.window.area.play_view)
    assert ("Health 9" in tags, "health: 9\n" in path.with_suffix(".yaml").read_text()) == (True, True)


def test_the_window_fits_a_small_laptop(designer):
    designer.workspace.open(next(iter(GAMES.values())).campaign)
    designer.qtbot.wait(50)
    assert designer.window.size().toTuple() == (1366, 768)


def test_the_start_page_has_each_games_campaign(designer):
    page = designer.window.area.start_page
    for number, game in enumerate(GAMES.values()):
        page.games.setCurrentIndex(number)
        assert page.levels.count() == len(level_paths(game.campaign))
    designer.click_item(page.levels, 0)
    assert designer.document.path == level_paths(game.campaign)[0]
