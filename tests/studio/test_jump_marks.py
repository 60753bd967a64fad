from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from evolution.analysis.phrases import jump_label
from evolution.results.model import Jump
from studio.editor.jump_marks import key_lines
from tests.building import course


def test_a_jumps_label_shows_its_attempts_and_the_heatmap_can_show_mistakes(designer):
    designer.open(course(" " * 5))
    designer.probe()
    results, canvas = designer.results, designer.canvas
    designer.playback.stop()

    def click_the_label():
        canvas.grab()
        (box,) = (box for key, box in canvas.placed_labels if isinstance(key, Jump))
        QTest.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=box.center().toPoint())

    click_the_label()
    (jump,) = results.outcome.result.jumps
    lines = dict(key_lines(results.fan))
    assert lines["text"] == f"{jump.failures} failed runs" and lines["made"].endswith("tiles to spare")
    assert lines["early"] == f"{jump.mistakes['early']} early by {jump.margins['early']:.1f} tiles"
    designer.options.choose("hidden_personas", frozenset({"novice"}))
    assert sum(results.fan.mistakes.values()) < jump.failures
    click_the_label()
    assert results.fan is None and not designer.document.is_modified

    designer.options.choose("hidden_personas", frozenset())
    assert {y for _, y in results.heat} == {18}
    designer.press("Shift+H")
    hottest = max(results.heat, key=results.heat.get)
    assert hottest == (11, 9)
    designer.drag(hottest)
    assert designer.playback.lead.caption.startswith("failure 1 of") and results.fan.jump == jump


def test_a_jump_that_is_often_missed_has_a_label_even_with_no_window(designer):
    designer.options.choose("personas", ("novice",))
    designer.open(course(" " * 10), sidecar="game: custom\nphysics: {air_jumps: 1}\n")
    designer.probe()
    designer.playback.stop()
    designer.canvas.grab()
    (jump,) = (key for key, _ in designer.canvas.placed_labels if isinstance(key, Jump))
    assert (jump.takeoff, jump.frames, jump_label(jump)) == ((11, 9), None, "with an air jump")
    assert jump_label(jump.model_copy(update={"air_moves": (), "gait": "walk"})).startswith("missed: ")
