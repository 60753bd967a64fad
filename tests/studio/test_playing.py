"""A person at the keyboard, replays, and the physics panel."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.building import course
from tests.studio.conftest import LEFT, NO_KEY


def run_to_the_goal(designer):
    view = designer.window.area.play_view
    designer.playback.set_speed(8.0)
    QTest.keyPress(view, Qt.Key.Key_D)
    designer.wait_for(lambda: designer.window.area.page is designer.canvas)


def test_your_win_from_the_spawn_is_proof_while_it_still_plays_back(designer):
    path = designer.open(course())
    designer.press("F6")
    assert "Esc" in designer.window.area.play_view.controls.text()
    run_to_the_goal(designer)
    analysis = designer.analysis
    assert (analysis.own_win_holds, analysis.trail["x"][-1] > 19) == (True, True)
    designer.drag((5, 2))
    designer.wait_for(lambda: analysis.own_win_holds)
    designer.drag((5, 9))
    designer.wait_for(lambda: analysis.live)
    assert not analysis.own_win_holds
    designer.press("Ctrl+Z", "Ctrl+Z", "Ctrl+W")
    designer.workspace.open(path)
    designer.wait_for(lambda: designer.analysis.own_win_holds)


def test_your_win_beats_the_solvers_unknown(designer, monkeypatch):
    monkeypatch.setattr("evolution.routes.solver._Search.can_go_on", lambda *_: False)
    monkeypatch.setattr("evolution.routes.rehearsal.has_route", lambda _: False)
    designer.open(course())
    designer.wait_for(lambda: designer.analysis.verdict == "unknown")
    designer.press("F6")
    run_to_the_goal(designer)
    assert (designer.analysis.verdict, designer.analysis.fresh_findings) == ("beatable", [])


def test_a_win_from_the_pointer_leaves_a_trail_and_proves_nothing(designer):
    designer.open(course())
    before = designer.pixels()
    designer.hover(15, 7)
    designer.press("Shift+F6")
    run_to_the_goal(designer)
    assert (designer.analysis.own_win, designer.analysis.trail["x"][0]) == (None, pytest.approx(15.5, abs=0.1))
    designer.qtbot.wait(20)
    point = designer.position_of(18, 9)
    assert (designer.pixels() != before)[point.y() - 5 : point.y() + 5, point.x()].any()


def test_game_keys_are_not_editor_shortcuts_and_escape_returns(designer):
    designer.open(course())
    designer.press("F6", "Space", "K", "E")
    designer.wait_for(lambda: designer.playback.lead.position[1] < 9.2)
    designer.press("Esc")
    assert (designer.window.area.page, designer.canvas.tool.label) == (designer.canvas, "Brush")


def test_pause_step_scrub_and_take_over(designer):
    designer.open(course("_" * 10))
    designer.probe()
    playback = designer.playback
    designer.press("K")
    strip = next(it for it in designer.window.area.children() if hasattr(it, "strip")).strip
    QTest.mouseClick(strip, LEFT, NO_KEY, QPoint(strip.width() // 2, 5))
    middle = playback.frame
    designer.press(".", ".", ",")
    assert (playback.is_running, playback.frame, middle) == (
        False,
        middle + 1,
        pytest.approx(playback.frames / 2, rel=0.02),
    )
    position, digest = playback.lead.position, designer.results.outcome.result.digest
    designer.press("T")
    assert (playback.lead.name, playback.lead.position, playback.is_running) == ("you", position, False)
    run_to_the_goal(designer)
    assert (designer.analysis.own_win, designer.results.outcome.result.digest) == (None, digest)


@pytest.mark.parametrize("switch", ["rays", "hitboxes", "agent_view"])
def test_each_view_switch_changes_the_pane(designer, switch):
    designer.open(course("E"))
    designer.wait_for(lambda: designer.analysis.env)
    designer.window.commands["watch_random"].trigger()
    designer.playback.step(20)
    (pane,) = designer.panel("viewport").panes
    before = designer.pixels(pane)
    designer.window.commands[switch].trigger()
    assert (designer.pixels(pane) != before).any()
    assert designer.pixels(designer.panel("senses")).std() > 0


def test_physics_is_measured_undoable_and_saved_with_the_level(designer):
    path = designer.open(course("55"))
    physics = designer.panel("physics")
    assert set(physics.form.editors) == set(designer.document.game.settings.model_fields)
    designer.wait_for(lambda: designer.analysis.verdict == "no-route")
    physics.form.editors["jump_height"].setValue(5.5)
    designer.wait_for(lambda: designer.analysis.verdict == "beatable")
    assert "Highest ledge: 5 tiles" in physics.abilities.text()
    physics.form.editors["walk_speed"].setValue(30)
    assert ("run speed is below walk speed" in physics.fault.text(), physics.form.editors["walk_speed"].value()) == (
        True,
        6.8,
    )
    designer.press("Ctrl+S")
    assert path.with_suffix(".yaml").read_text() == "game: mario\nphysics:\n  jump_height: 5.5\n"
    designer.window.commands["undo"].trigger()
    designer.wait_for(lambda: physics.form.editors["jump_height"].value() == 4.3)


def test_project_physics_reaches_its_levels_and_is_undoable(designer):
    (designer.folder / "playprobe.yaml").write_text("game: mario  # ours\n")
    designer.open(course("55"), sidecar="")
    physics = designer.panel("physics")
    physics.scope.setCurrentIndex(1)
    physics.form.editors["jump_height"].setValue(5.5)
    designer.wait_for(lambda: designer.analysis.verdict == "beatable")
    assert "jump_height: 5.5" in (designer.folder / "playprobe.yaml").read_text()
    designer.window.commands["undo"].trigger()
    designer.wait_for(lambda: designer.analysis.verdict == "no-route")
    assert ("# ours" in (designer.folder / "playprobe.yaml").read_text(), designer.document.is_modified) == (
        True,
        False,
    )


def test_the_jump_arc_is_the_engines(designer):
    designer.open(course("_" * 20))
    designer.hover(15, 9)
    before = designer.pixels()
    designer.press("J")
    assert (designer.pixels() != before).any()
    walk, sprint, *_ = designer.document.game.arcs(designer.document.sketch(), (15, 9))
    assert (walk["y"].min(), walk["y"][-1]) == pytest.approx((10 - 4.3, 10), abs=0.01)
    assert (sprint["x"][-1] - 15.5) / (walk["x"][-1] - 15.5) == pytest.approx(13.3 / 6.8)
