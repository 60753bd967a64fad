import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QEnterEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engines.registry import GAMES
from evolution.jobs import Progress
from evolution.racing.trainers import BROKEN_TRACKS
from evolution.registry import method_of
from evolution.settings.personas import load_persona
from levels.project import level_paths
from tests.building import course
from tests.studio.conftest import LEFT


def open_first(designer, game):
    designer.workspace.open(level_paths(GAMES[game].campaign)[0])
    designer.wait_for(lambda: designer.analysis.verdict)


def test_a_suggestion_is_previewed_applied_as_one_step_and_never_replaces_the_designers_edit(designer):
    designer.open(course("88"))
    designer.wait_for(lambda: designer.analysis.verdict == "no-route")
    before, panel = designer.rows, designer.window.suggestions
    designer.press("F8")
    assert panel.who.currentText() == "Make it beatable"
    QTest.mouseClick(panel.button, LEFT)
    designer.wait_for(lambda: panel.cards and not panel.job)
    first, second, _ = panel.cards

    plain = designer.pixels()
    QApplication.sendEvent(first, QEnterEvent(QPointF(), QPointF(), QPointF()))
    assert (np.array_equal(designer.pixels(), plain), designer.rows) == (False, before)
    QApplication.sendEvent(first, QEvent(QEvent.Type.Leave))
    assert np.array_equal(designer.pixels(), plain)

    for card in (first, second):
        QTest.mouseClick(card.button, LEFT)
        designer.wait_for(lambda: designer.analysis.verdict == "beatable")
        assert (designer.document.has_draft(card.suggestion.draft), card.button.text()) == (True, "Applied")
    designer.press("Ctrl+Z", "Ctrl+Z")
    assert designer.rows == before
    designer.drag((3, 2))
    designer.wait_for(lambda: not first.button.isEnabled())
    designer.open(course("__"), name="other")
    assert panel.cards == []


def test_a_search_can_be_cancelled(designer, monkeypatch):
    def endless(original, _):
        context = original.prober.context
        context.report(Progress("Searching"))
        context.stop.wait(60)
        context.check()
        pytest.fail("it was never asked to stop")

    monkeypatch.setattr("evolution.suggest.suggestions._direct_hits", endless)
    designer.open(course("_" * 30))
    panel = designer.window.suggestions
    designer.press("F8")
    QTest.mouseClick(panel.button, LEFT)
    designer.wait_for(lambda: "Searching" in panel.note.text())
    QTest.mouseClick(panel.button, LEFT)
    designer.wait_for(lambda: not designer.window.jobs.running)
    assert (panel.cards, panel.button.text()) == ([], "Suggest")


def test_a_run_is_watched_browsed_and_resumed_after_its_window_closes(designer):
    open_first(designer, "tileworld")
    designer.press("F9")
    window = designer.window.windows.training
    designer.fill_in(pairs=3, streams=2)
    window.buttons["settings"].click()
    window.until.setValue(3)
    window.buttons["new_run"].click()
    designer.wait_for(lambda: not window.controller.job and window.pane.playthrough)
    (view,) = window.views.values()
    assert (window.saved.generation, view.table.topLevelItemCount()) == (3, 6)
    window.slider.setValue(1)
    window.choose("Teams", 2)
    designer.wait_for(lambda: window.pane.playthrough.name == "Teams, no. 3")
    assert (window.pane.playthrough.caption, window.network.isVisible()) == ("generation 1", True)
    assert designer.playback.playthroughs == []

    folder = window.controller.run.folder
    window.close()
    designer.press("F9")
    window.open_run(folder)
    window.until.setValue(5)
    window.buttons["pause"].click()
    designer.wait_for(lambda: not window.controller.job)
    assert [it.generation for it in window.controller.history] == [1, 2, 3, 4, 5]


def test_a_personas_settings_for_one_game_are_edited_with_the_rest(designer):
    open_first(designer, "tetris")
    original = load_persona(designer.window.setup.persona_files["speedrunner"])
    designer.fill_in(name="hasty", game__look_ahead=False)
    designer.window.personas.duplicate(original)
    style = load_persona(designer.window.setup.persona_files["hasty"]).style
    kind = method_of(GAMES["tetris"]).style
    assert style(GAMES["tetris"], kind) == original.style(GAMES["tetris"], kind).model_copy(
        update={"look_ahead": False}
    )
    assert original.style(GAMES["tetris"], kind).look_ahead


def test_an_evolved_track_opens_as_a_level_that_can_be_driven(designer):
    open_first(designer, "racing")
    designer.press("F9")
    window = designer.window.windows.training
    designer.fill_in(cars=12, tracks=4, pieces=8)
    window.buttons["settings"].click()
    window.until.setValue(2)
    window.buttons["new_run"].click()
    designer.wait_for(lambda: not window.controller.job and window.saved)
    cars, broken = window.views["Cars"].table, window.views[BROKEN_TRACKS]
    designer.qtbot.wait(1)
    assert (broken.isVisible(), cars.header().length() <= cars.viewport().width()) == (False, True)
    window.with_infeasible.click()
    assert broken.isVisible()
    window.choose("Tracks", 0)
    window.buttons["open_level"].click()
    assert designer.rows == window.saved.populations["Tracks"][0].level.splitlines()
    designer.wait_for(lambda: designer.analysis.verdict == "beatable")
