"""The canvas has room, holds still, and shows the level as it is painted."""

import shutil
from itertools import combinations
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from evolution.results.model import Curve, Exam, Finding
from levels.legend import Role
from studio.editor.legend_bar import LegendBar
from studio.model.results import Results
from studio.panels.palette import CODE
from studio.probing.evolution_viewer import NOTHING_TO_LEARN
from studio.shell.window import Window
from tests.building import MARIO, course
from tests.studio.conftest import LEFT

RELEASED = Path(__file__).parents[1] / "released" / "layouts"
GAP = course(" " * 5, "_" * 15)
LATE_GAP = course("_" * 60, " " * 5, "_" * 15)


def share_of(window):
    canvas = window.area.canvas
    return canvas.width() * canvas.height() / (1366 * 768)


def view_of(canvas):
    return canvas.mapTo(canvas.window(), canvas.rect().topLeft()), canvas.size(), canvas.camera.point(0, 0)


def leave(canvas):
    QApplication.sendEvent(canvas, QEvent(QEvent.Type.Leave))


def test_the_canvas_has_half_of_a_small_screen_and_no_result_moves_it(designer):
    designer.open(GAP)
    designer.canvas.zoom_by(4)
    leave(designer.canvas)
    before = view_of(designer.canvas)
    designer.probe()
    designer.playback.seek(designer.playback.frames)
    designer.qtbot.wait(1)
    assert (designer.window.size().toTuple(), view_of(designer.canvas)) == ((1366, 768), before)
    assert share_of(designer.window) >= 0.5
    assert designer.playback.lead.name != "newcomer"

    designer.window.commands["watch_typical"].trigger()
    designer.playback.seek(designer.playback.frames)
    assert view_of(designer.canvas) != before
    designer.hover(*map(int, designer.canvas.camera.tile_at(designer.canvas.rect().center().toPointF())))
    under_the_brush = view_of(designer.canvas)
    designer.window.commands["watch_typical"].trigger()
    designer.playback.seek(1)
    assert view_of(designer.canvas) == under_the_brush


def test_a_button_opens_a_panel_in_place_of_the_last_and_closes_it(designer):
    designer.open(GAP)
    buttons, docks, room = (
        designer.window.status.panels.buttons,
        designer.window.dock_layout.docks,
        designer.canvas.size(),
    )
    for id, wanted in (
        ("routes", {"routes"}),
        ("viewport", {"routes", "viewport"}),
        ("deaths", {"deaths", "viewport"}),
    ):
        QTest.mouseClick(buttons[id], LEFT)
        designer.qtbot.wait(1)
        assert (
            {it for it in buttons if docks[it].isVisible()}
            == {it for it in buttons if buttons[it].isChecked()}
            == wanted
        )
    for id in wanted:
        QTest.mouseClick(buttons[id], LEFT)
        designer.qtbot.wait(1)
    assert designer.canvas.size() == room


@pytest.mark.parametrize("name", ["untouched", "arranged"])
def test_a_released_layout_gains_the_room_unless_its_owner_arranged_it(designer, name):
    (state := designer.folder / name).mkdir()
    shutil.copy(RELEASED / f"{name}.ini", state / "studio.ini")
    window = Window(state)
    window.settings.remove("layout/geometry")  # the tests' screen is smaller
    window.resize(1366, 768)
    window.open_up()
    window.workspace.open(designer.open(GAP))
    designer.qtbot.wait(1)
    docks = window.dock_layout.docks
    is_compare_under_the_verdict = docks["compare"].isVisible() and docks["compare"].x() == docks["verdict"].x()
    assert (share_of(window) >= 0.5, is_compare_under_the_verdict) == (name == "untouched", name == "arranged")
    assert window.close()


def test_a_finished_replay_leaves_the_spawn_enemies_and_coins(designer):
    coin, enemy = (MARIO.legend.tiles[MARIO.legend.first(role)].glyph for role in (Role.PICKUP, Role.ENEMY))
    designer.open(f"{'.' * 26}\n" * 5 + f"P...{coin}..............G..#.{enemy}.\n{'#' * 26}\n")
    designer.wait_for(lambda: designer.analysis.verdict)
    designer.options.choose("camera_frame", False)
    leave(designer.canvas)

    def cells():
        pixels, areas = designer.pixels(), (designer.canvas.camera.rect(x, 5).toRect() for x in (0, 4, 24))
        return [pixels[it.top() : it.bottom(), it.left() : it.right()].tolist() for it in areas]

    painted, playback = cells(), designer.playback
    designer.window.commands["watch_solver"].trigger()
    playback.seek(playback.frames)
    assert cells()[0] == painted[0]
    designer.wait_for(lambda: not playback.is_running)
    assert playback.lead.has_won and cells() == painted


def test_labels_cover_neither_each_other_nor_the_findings_cells(designer):
    designer.open(GAP)
    designer.probe()
    designer.playback.run(False)
    designer.pixels()
    labels, camera = designer.canvas.placed_labels, designer.canvas.camera
    pinned = [camera.rect(key.x, key.y) for key, _ in labels if isinstance(key, Finding)]
    assert pinned and {"novice", "speedrunner"} <= {key for key, _ in labels if isinstance(key, str)}
    assert not any(one.intersects(other) for (_, one), (_, other) in combinations(labels, 2))
    assert not any(box.intersects(cell) for _, box in labels for cell in pinned)

    finding, box = next(it for it in labels if isinstance(it[0], Finding))
    QTest.mouseClick(designer.canvas, LEFT, pos=box.center().toPoint())
    assert (designer.results.highlight.cells[0], designer.document.is_modified) == ((finding.x, finding.y), False)


def test_the_legend_shows_whole_names_or_none(designer):
    designer.open(GAP)
    designer.probe()
    legend, named = designer.window.findChild(LegendBar), []
    for width in (1100, 1600):
        designer.window.resize(width, 768)
        designer.qtbot.wait(1)
        assert all(it.width() >= it.sizeHint().width() for it in legend.chips)
        named.append({it.toolButtonStyle() != Qt.ToolButtonStyle.ToolButtonIconOnly for it in legend.chips})
    assert named == [{False}, {True}]


def test_the_palette_has_every_tile_once_under_its_heading(designer):
    designer.open(GAP)
    tiles = designer.panel("tiles").tiles
    items = [tiles.item(row) for row in range(tiles.count())]
    codes = [it.data(CODE) for it in items if it.data(CODE) is not None]
    assert sorted(codes) == sorted(designer.document.file.dialect.glyph_of)
    texts = [it.text() or it.data(CODE) for it in items]
    heading, first, second = (tiles.visualItemRect(it) for it in items[texts.index("Enemies") :][:3])
    assert texts[texts.index("Enemies") + 1] == MARIO.legend.first(Role.ENEMY)
    assert heading.bottom() < first.top() == second.top()


def test_watching_evolution_goes_to_the_section_that_fails(designer):
    designer.open(LATE_GAP)
    designer.canvas.zoom_by(5)
    designer.canvas.look_at(0, 9)
    designer.press("Ctrl+F5")
    designer.wait_for(lambda: designer.playback.lead)
    first_try, fitness = (
        designer.window.evolution_viewer.watched.exams[0],
        designer.window.dock_layout.panels["fitness"],
    )
    designer.wait_for(fitness.plot.listDataItems)
    assert designer.canvas.camera.seen(designer.canvas.size()).holds((74, 9))
    assert fitness.plot.listDataItems()[0].yData[0] == first_try.passes / first_try.tries < 0.9
    assert fitness.plot.viewRange()[0][1] >= 5
    assert designer.results.is_set_aside
    designer.press("Esc")
    assert not designer.results.is_set_aside


@pytest.mark.parametrize("sat_an_exam", [True, False])
def test_the_fitness_panel_explains_sections_without_generations(designer, monkeypatch, sat_an_exam):
    designer.options.choose("personas", ("novice",))
    designer.open(course("_" * 5))
    designer.probe()
    (novice,) = designer.results.personas
    curves = [Curve(best=[], mean=[], win_share=[], progress=[], exams=[Exam(generation=0, tries=24, passes=24)])]
    sections = [it.model_copy(update={"curves": curves * sat_an_exam}) for it in novice.sections]
    monkeypatch.setattr(Results, "personas", [novice.model_copy(update={"sections": sections})])
    fitness = designer.panel("fitness")
    assert fitness.note.text() == "novice passed nearly every first try, and needed no practice."
    assert (fitness.plot.isVisible(), fitness.sections.isEnabled()) == (False, False)


def test_watching_says_when_there_is_nothing_to_learn(designer):
    designer.open(course("_" * 5))
    designer.probe("Ctrl+F5")
    assert designer.window.status.message.text() == NOTHING_TO_LEARN
