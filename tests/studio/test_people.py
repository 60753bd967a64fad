"""People in the window and on the command line."""

import ctypes

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engines.registry import GAMES
from evolution.people import tester_files
from levels.level_file import open_levels
from studio.people import tester_window
from studio.playback.gamepad import bindings
from studio.recorded_runs import PathOnly
from tests.building import course
from tests.evolution.test_people import LOG

SOUTH, LEFT_STICK_X = 0, 0  # SDL's numbers


def names(designer):
    return [it.persona.name for it in designer.results.personas]


def test_attempts_are_counted_kept_and_marked_after_an_edit(designer):
    path = designer.open(course(" " * 9))
    view = designer.window.area.play_view
    designer.press("F6")
    designer.playback.set_speed(8.0)
    QTest.keyPress(view, Qt.Key.Key_D)
    designer.wait_for(lambda: view.player.caption == "attempt 3")
    designer.press("Esc", "Ctrl+W")
    designer.workspace.open(path)
    designer.wait_for(lambda: names(designer) == ["you"])
    (you,) = designer.results.personas
    assert (you.attempts >= 2, you.clear_rate, you.deaths[0].cause) == (True, 0, "pit")
    designer.window.replays.show_failure_at(*next(iter(designer.results.heat)))
    assert not isinstance(designer.playback.lead, PathOnly) and designer.playback.lead.ending.startswith("pit")
    designer.drag((5, 2))
    designer.wait_for(lambda: designer.analysis.people[0].is_older)
    assert (designer.analysis.people[0].persona.name, designer.results.heat) == ("you (older version)", {})


@pytest.fixture
def sdl():
    """The library that pygame has loaded, which can make a gamepad of its own."""
    import pygame

    library = ctypes.CDLL(pygame.joystick.__file__)
    if not hasattr(library, "SDL_JoystickAttachVirtual"):
        pytest.skip("this system does not show SDL through pygame's module")
    library.SDL_JoystickOpen.restype = ctypes.c_void_p
    return library


def test_a_gamepad_can_be_plugged_in_and_out_during_play(designer, sdl):
    designer.open(course("_" * 60))
    view = designer.window.area.play_view
    designer.press("F6")
    for _ in range(2):
        index = sdl.SDL_JoystickAttachVirtual(1, 6, 15, 0)
        pad = ctypes.c_void_p(sdl.SDL_JoystickOpen(index))
        designer.wait_for(lambda: "A: jump" in view.controls.text())
        start = view.player.position
        sdl.SDL_JoystickSetVirtualAxis(pad, LEFT_STICK_X, 30000)
        sdl.SDL_JoystickSetVirtualButton(pad, SOUTH, 1)
        designer.wait_for(lambda x=start[0]: view.player.position[0] > x + 0.2 and view.player.position[1] < 9)
        sdl.SDL_JoystickDetachVirtual(index)
        designer.wait_for(lambda: designer.playback.held == 0 and "Gamepad" not in view.controls.text())


def test_a_gamepad_reaches_every_control_of_one_player(any_game):
    bound = bindings(any_game.controls)
    inputs = [it for own in bound.values() for it in own]
    assert len(inputs) == len(set(inputs))
    assert all(own or set(it.keys) <= set("WASD") for it, own in bound.items())


def test_a_tester_plays_level_after_level_and_the_designer_imports_it(qtbot, themed, project, answer):
    path = project.parent / "sent.plays"
    window = tester_window.TesterWindow("game", open_levels(project, GAMES), tester_files.TesterFile(path))
    qtbot.addWidget(window)
    window.show()
    window.playback.set_speed(16.0)
    for number in range(3):
        assert window.heading.text() == f"Level {number + 1} of 3"
        QTest.keyClick(window, Qt.Key.Key_Space)
        QTest.keyPress(window.view, Qt.Key.Key_D)
        if number == 1:
            qtbot.waitUntil(lambda: window.view.player.is_over)
            QTest.keyClick(window.view, Qt.Key.Key_Escape)
        qtbot.waitUntil(lambda number=number: window.number > number)
    assert window.prompt.text() == "3 plays recorded. Please send back sent.plays."
    assert answer("import", project, path)["files"][0]["new"] == 3
    assert [it["people"]["clear_rate"] for it in answer("plays", project)["levels"]] == [1, 0, 1]


def test_people_are_one_more_persona_and_change_no_verdict(project, answer, run, warm):
    words = "probe", project / "a.txt", "--preset", "quick", "--persona", "novice"
    (before,) = answer(*words)["levels"]
    (project / "log.csv").write_text(LOG + "a,4,<b>,9,died\n")
    status, out, _ = run("import", str(project), str(project / "log.csv"))
    assert (status, "4 plays imported. 1 bad row left out" in out, "line 8: x is '<b>'" in out) == (0, True, True)
    (after,) = answer(*words)["levels"]
    people = after["personas"].pop("people")
    assert (after, people["attempts"], people["deaths"][0]["count"]) == (before, 3, 2)
    assert (people["routes"][0]["seconds"], people["seconds_to_finish"]) == (3.5, 7)
    assert run("report", *map(str, words[1:]), "-o", "page.html")[0] == 0
    assert "People cleared 33% (6–79) of 3 plays." in (project.parent / "page.html").read_text("utf-8")
    (project / "a.txt").write_text(course("____"))
    (edited,) = answer(*words)["levels"]
    assert (list(edited["personas"]), edited["older_plays"]["attempts"]) == (["novice"], 3)


def test_the_studio_imports_and_shows_people_beside_the_bots(designer, project, asked):
    designer.workspace.open(project)
    (project / "log.csv").write_text(LOG.replace("12.5", "twelve"))
    designer.window.commands["people"].trigger()
    window = designer.window.windows.people
    window.import_files([project / "log.csv"])
    designer.wait_for(lambda: names(designer) == ["people"] and window.imports.sheet.rows and not window.listing.job)
    assert "line 3: x is 'twelve'" in window.log.toPlainText()
    assert window.levels.sheet.rows[0][1].text == "50% (9–91) of 2"
    designer.probe()
    for panel in ("deaths", "routes", "metrics", "fitness"):
        designer.panel(panel)
    designer.press("F7")
    shown = designer.window.area.side_by_side.panes["people"].playthrough
    shown.seek(shown.frames)
    assert (names(designer)[-1], shown.position, shown.has_won) == ("people", (22.25, 9.5), True)
    assert designer.window.width() == 1366
    window.imports.setCurrentIndex(window.imports.model().index(0, 0))
    asked.answers.append("Forget them")
    window.buttons["forget"].click()
    designer.wait_for(lambda: "people" not in names(designer))


def test_a_place_where_only_people_fail_has_a_finding_in_the_studio_and_the_report(designer, project, run):
    ends = ["5.5,9.5,died,bees"] * 4 + ["6.5,9.5,died,bees", "19.5,9.5,quit,"] + ["22.5,9.5,won,"] * 4
    rows = "".join(f"c,{number},{it}\n" for number, it in enumerate(ends))
    (project / "log.csv").write_text(f"level,attempt,x,y,outcome,cause\n{rows}")
    run("import", str(project), str(project / "log.csv"))
    designer.workspace.open(project / "c.txt")
    designer.probe()
    designer.wait_for(lambda: "people" in names(designer))
    found = [it for it in designer.analysis.shown_findings if it.kind == "people"]
    text = "People fail at column 5 (bees), where bots seldom do: 5 of the 10 plays that get this far (50%)"
    assert [(it.cells, it.is_minor) for it in found] == [([(5, 9), (6, 9)], False), ([(19, 9)], True)]
    panel = designer.panel("verdict").findings
    (row,) = (it for it in panel.rows if it.text.text() == text)
    QTest.mouseClick(row, Qt.MouseButton.LeftButton)
    assert (designer.playback.lead.name, panel.remedies.is_busy) == ("people", False)
    panel.remedies.intended.click()
    assert designer.analysis.shown_findings[-1].is_intended
    assert run("report", str(project / "c.txt"), "--preset", "quick", "-o", "page.html")[0] == 0
    assert text in (project.parent / "page.html").read_text("utf-8")


def test_too_few_plays_get_that_answer_and_no_fit(project, run):
    (project / "log.csv").write_text(LOG)
    run("import", str(project), str(project / "log.csv"))
    status, out, _ = run("calibrate", str(project))
    assert (status, "Too few plays to fit a persona: there are 4" in out) == (0, True)
    assert not (project / "personas").exists()
    (project / "personas").mkdir()
    (project / "personas" / "calibrated.yaml").write_text("aim_error: 1\n")
    status, _, errors = run("calibrate", str(project))
    assert (status, "this persona is your own" in errors) == (2, True)


def test_the_button_fits_a_persona_and_leads_to_where_people_differ(designer, project):
    def died_on_flat_ground(level, count):
        return "".join(f"{level},{n},{'8.5,9.5,died' if n % 2 else '22.5,9.5,won'}\n" for n in range(count))

    (project / "log.csv").write_text(
        f"level,attempt,x,y,outcome\n{died_on_flat_ground('c', 40)}{died_on_flat_ground('a', 20)}"
    )
    designer.workspace.open(project)
    window = designer.window.windows.show_people()
    window.import_files([project / "log.csv"])
    designer.wait_for(lambda: not window.working.job)
    designer.drag((5, 2))
    window.buttons["calibrate"].click()
    designer.wait_for(lambda: not window.working.job)
    found, places = window.calibration.found, window.calibration.places
    assert (found.plays, found.older, "calibrated" in designer.window.setup.persona_files) == (60, 20, True)
    assert [[it.text for it in row[:3]] for row in places.sheet.rows] == [["c", "column 8, row 9", "50% (20 of 40)"]]
    places.clicked.emit(places.model().index(0, 0))
    assert (designer.document.name, designer.results.highlight.cells) == ("c", ((8, 9),))
