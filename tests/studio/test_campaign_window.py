from PIL import Image
from PySide6.QtTest import QTest

from levels.project import Project
from tests.building import course
from tests.studio.conftest import LEFT


def texts(view, column):
    return [row[column].text for row in view.sheet.rows]


def open_campaign(designer, project):
    designer.workspace.open(project)
    designer.press("Ctrl+K")
    window = designer.window.windows.campaign
    designer.wait_for(lambda: window.levels.campaigns)
    return window


def test_the_campaign_is_probed_reordered_and_follows_edits(designer, project):
    (project / "broken.txt").write_text("P..")
    with (project / "playprobe.yaml").open("a") as file:
        file.write("  - broken.txt\n")
    page = open_campaign(designer, project).levels
    assert (texts(page.table, 2), page.probe.text()) == (["Not probed"] * 3, "Probe 3 Levels")
    assert "the level has no goal" in page.faults.text()
    QTest.mouseClick(page.probe, LEFT)
    designer.wait_for(lambda: page.probe.text() == "All Probed")
    assert (texts(page.table, 4), page.advice.text()) == (["=1–2", "3 ▲ spike", "=1–2"], "Suggested order: 1, 3, 2.")

    listed = (project / "playprobe.yaml").read_text()
    QTest.mouseClick(page.reorder, LEFT)
    designer.wait_for(lambda: texts(page.table, 1) == ["a", "c", "b"])
    QTest.mouseClick(page.take_back, LEFT)
    assert (project / "playprobe.yaml").read_text() == listed

    designer.drag((5, 3))
    designer.wait_for(lambda: texts(page.table, 2) == ["Not probed", "Beatable", "Beatable"])
    page.table.activated.emit(page.table.model().index(1, 1))
    assert designer.document.name == "b"


def test_a_levels_history_survives_a_rename_and_gives_back_old_versions(designer, project, asked):
    designer.workspace.open(project)
    designer.probe()
    designer.drag((5, 9), (5, 1))
    designer.probe()
    designer.workspace.rename(designer.current.project, designer.current.project.entries[0], "z")
    page = designer.panel("history")
    designer.wait_for(lambda: len(page.runs) == 2)
    assert [text[:8] for text in texts(page.table, 5)] == ["No route", "Beatable"]
    page.table.setCurrentIndex(page.table.model().index(0, 1))
    asked.answers.append("Delete")
    QTest.mouseClick(page.delete, LEFT)
    designer.wait_for(lambda: len(page.runs) == 1)
    page.table.setCurrentIndex(page.table.model().index(0, 1))
    QTest.mouseClick(page.open, LEFT)
    assert (designer.document.path, designer.rows) == (None, course("__").splitlines())


def test_advanced_knobs_are_saved_in_the_project_and_used_by_an_experiment(designer, project):
    window = open_campaign(designer, project)
    designer.fill_in(generations=2, seeds="5, 6", ray_angles="0 45", tag="mine")
    designer.window.commands["advanced"].trigger()
    options = Project.load(project).options
    assert (options.tag, options.classic["network"]) == ("mine", {"senses": {"ray_angles": ["0", "45"]}})
    window.tabs.setCurrentWidget(window.experiments)
    QTest.mouseClick(window.experiments.start, LEFT)
    designer.wait_for(lambda: window.experiments.experiment)
    series = window.experiments.experiment.series[0]
    assert (series.knobs["seeds"], series.base.weights) == ([5, 6], 11 * 16 + 17 * 3)
    window.tabs.setCurrentWidget(window.runs)
    designer.wait_for(lambda: texts(window.runs.table, 2) == ["ablation"])


def test_the_menu_writes_a_report_and_the_replay_being_shown(designer, project, tmp_path, monkeypatch):
    monkeypatch.setattr("PySide6.QtWidgets.QFileDialog.getSaveFileName", lambda *_: (str(tmp_path / "out"), ""))
    designer.workspace.open(project)
    designer.probe()
    (project / "c.txt").write_text("P..")
    for name in ("export_replay", "report"):
        designer.window.commands[name].trigger()
        designer.wait_for(lambda: not designer.window.batch_jobs.job)
    page = (tmp_path / "out.html").read_text()
    assert (page.count('class="level"'), "Left out.</span> c.txt: the level has no goal" in page) == (2, True)
    with Image.open(tmp_path / "out.gif") as gif:
        assert gif.n_frames > 20


def test_a_project_is_trained_on_as_a_curriculum(designer, project):
    designer.workspace.open(project)
    designer.press("F9")
    window = designer.window.windows.training
    window.curriculum.click()
    designer.fill_in(population=30)
    window.buttons["settings"].click()
    window.buttons["new_run"].click()
    designer.wait_for(lambda: not window.controller.job and window.pane.playthrough)
    assert {(it.caption, it.size) for it in window.controller.history} >= {("level 1: a", 30), ("level 2: b", 30)}


def test_targets_are_named_in_brief_and_drawn_on_their_personas_bars(designer, project):
    (project / "playprobe.yaml").write_text(
        "game: mario\npersonas: [novice, experienced]\nlevels: [a.txt]\n"
        "targets: {novice: [0, 5], experienced: [0, 5]}\n"
    )
    page = open_campaign(designer, project).levels
    QTest.mouseClick(page.probe, LEFT)
    designer.wait_for(lambda: page.probe.text() == "All Probed")
    headings, (cells,) = page.table.sheet.headings, page.table.sheet.rows
    assert page.table.model().index(0, headings.index("Targets")).data() == "2 of 2 missed"
    assert (cells[headings.index("novice")].target.band, page.advice.text()) == ((0, 0.05), "")
