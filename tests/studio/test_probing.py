"""From painting to a probe's results, through real events."""

import subprocess
import threading

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from evolution.registry import method_of
from evolution.settings.personas import USUAL_PERSONAS, load_persona
from evolution.settings.presets import PRESETS
from studio.shell.window import Window
from tests.building import MARIO, course
from tests.studio.conftest import LEFT, NO_KEY, running_threads

FLAT = course("_" * 20)
GAP = course(" " * 5, "_" * 15)


def dig(designer, first, last):
    designer.pick("Air")
    designer.press("P")
    designer.drag((first, 10), (last, 18))


def click_plot(plot, x, y):
    QTest.mouseClick(plot.viewport(), LEFT, NO_KEY, plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(x, y))))


def test_paint_probe_see_watch_and_close_in_mid_probe(designer, asked):
    python_threads = threading.active_count()
    designer.open(FLAT)
    viewport = designer.panel("viewport")
    designer.press("Ctrl+/")
    dig(designer, 12, 16)
    designer.press("B", "Esc")
    assert designer.rows[12][11:18] == "#.....#"
    designer.wait_for(lambda: designer.analysis.verdict == "beatable")
    plain = designer.pixels()

    designer.probe()
    playback, novice = designer.playback, designer.results.outcome.result.personas["novice"]
    assert 0 < novice.clear_rate < 1
    assert [playthrough.caption for playthrough in playback.playthroughs] == ["typical attempt"] * 4
    designer.qtbot.wait(20)
    panes = viewport.panes
    before, start = [designer.pixels(it) for it in (designer.canvas, *panes)], playback.lead.position
    designer.wait_for(lambda: playback.frame > 45 and playback.lead.position[0] > start[0] + 1)
    assert all((designer.pixels(it) != old).any() for it, old in zip((designer.canvas, *panes), before, strict=True))
    assert len({playthrough.frame for playthrough in playback.playthroughs}) == 1

    designer.press("Esc")
    hot = designer.position_of(novice.deaths[0].x, novice.deaths[0].y)
    red, _, blue = designer.pixels()[hot.y(), hot.x()]
    assert red > 200 > plain[hot.y(), hot.x()][0]
    assert red > blue
    route = designer.position_of(6, 9)
    assert (designer.pixels() != plain)[route.y() - 6 : route.y() + 6, route.x()].any()

    designer.options.choose("preset", "thorough")
    designer.press("F5")
    designer.wait_for(lambda: designer.window.probes.job.progress.activity == "Learning")
    assert running_threads()
    asked.answers.append("Discard")
    assert designer.window.close()
    assert running_threads() == []
    assert len([it for it in threading.enumerate() if not it.name.startswith("Dummy")]) <= python_threads


def test_the_verdict_follows_each_stroke_and_marks_the_probe_stale(designer):
    designer.open(FLAT)
    designer.probe()
    verdict = designer.panel("verdict")
    designer.drag((15, 9), (15, 0))
    assert "Stale" in verdict.note.text()
    designer.wait_for(lambda: verdict.verdict.text() == "No route")
    assert "as far as column 14" in verdict.findings.rows[0].text.text()
    designer.press("Ctrl+Z")
    designer.wait_for(lambda: verdict.verdict.text() == "Beatable")
    assert not designer.analysis.is_stale


def test_a_missing_goal_shows_as_you_paint_and_does_not_block_saving(designer):
    path = designer.open("P.G\n###\n")
    designer.drag((2, 0))
    designer.wait_for(lambda: "no goal" in designer.window.area.problem.text())
    designer.press("F5", "Ctrl+S")
    assert (path.read_text(), designer.window.probes.job) == ("P.#\n###\n", None)


@pytest.fixture
def solved(monkeypatch):
    """The fingerprint of each level that the solver has begun on."""
    fingerprints, method = [], type(method_of(MARIO))
    solve = method.solutions

    def noting(env, *more):
        fingerprints.append(env.level.fingerprint)
        return solve(env, *more)

    monkeypatch.setattr(method, "solutions", staticmethod(noting))
    return fingerprints


@pytest.mark.parametrize("follows_edits", [False, True])
@pytest.mark.parametrize("pauses", [False, True])
def test_a_level_is_solved_once_for_an_edit_and_f5(designer, solved, follows_edits, pauses):
    designer.open(GAP)
    designer.wait_for(lambda: designer.analysis.verdict)
    designer.options.choose("live_probe", follows_edits)
    designer.drag((25, 9))
    if pauses:
        designer.wait_for(lambda: designer.analysis.verdict)
    designer.probe()
    designer.wait_for(lambda: not (designer.window.jobs.running or designer.window.live_check.is_busy))
    assert solved[1:] == [designer.analysis.live.env.level.fingerprint]
    assert not designer.analysis.is_stale


def test_the_probes_verdict_shows_while_learning_goes_on(designer):
    designer.open(GAP)
    verdict = designer.panel("verdict").verdict
    designer.drag((25, 9))
    designer.press("Ctrl+F5")  # waits for its replay to be watched, so it cannot finish
    designer.wait_for(lambda: designer.playback.lead)
    assert (verdict.text(), designer.results.outcome) == ("Beatable", None)
    assert designer.window.jobs.running == [designer.window.probes.job]


def test_a_probe_cancelled_before_its_verdict_leaves_it_to_the_live_check(designer):
    designer.open(GAP)
    designer.drag((25, 9))
    designer.window.probes.start()
    designer.window.commands["cancel"].trigger()
    designer.wait_for(lambda: designer.analysis.verdict == "beatable")
    assert designer.results.outcome is None


def test_fitness_is_drawn_live_and_a_probe_can_be_cancelled(designer):
    designer.open(GAP)
    fitness = designer.panel("fitness")
    designer.options.choose("only_best", True)
    designer.press("Ctrl+F5")  # waits for its replay to be watched, so it cannot finish first
    designer.wait_for(lambda: fitness.plot.listDataItems() and designer.playback.lead)
    assert "generation 1" in designer.playback.lead.caption
    designer.wait_for(lambda: designer.playback.frame > 10)
    assert "take-off near" in designer.playback.lead.observe().labels
    designer.window.commands["only_best"].trigger()
    assert len(designer.playback.playthroughs) == 2 * PRESETS["quick"].learning.pairs
    designer.press("Ctrl+.")
    designer.wait_for(lambda: not designer.window.jobs.running)
    assert designer.results.outcome is None


def test_turbo_lets_watched_evolution_finish(designer):
    designer.open(GAP)
    designer.options.choose("turbo", True)
    designer.probe("Ctrl+F5")
    assert (designer.results.outcome.result.verdict, designer.playback.speed) == ("beatable", 1)


@pytest.mark.parametrize("preset", ["quick", "classic"])
def test_results_survive_a_restart_with_each_sections_fitness(designer, preset):
    designer.options.choose("preset", preset)
    path = designer.open(GAP)
    designer.probe()
    designer.window.settings.sync()
    again = Window(designer.folder / "state")
    again.open_up()
    again.workspace.open(path)
    designer.wait_for(lambda: again.results.outcome)
    again.dock_layout.show_panel("fitness")
    fitness = again.dock_layout.panels["fitness"]
    designer.wait_for(fitness.plot.listDataItems)
    assert fitness.plot.getAxis("left").labelText == {"quick": "pass rate", "classic": "fitness"}[preset]
    labels = {it.label for one in designer.results.personas for it in one.sections if it.curves}
    assert (again.results.outcome.result.digest, fitness.sections.count()) == (
        designer.results.outcome.result.digest,
        len(labels) + 1,
    )
    assert again.close()


def test_findings_hot_cells_and_plots_lead_to_the_place_and_its_replay(designer):
    designer.open(GAP)
    designer.probe()
    results, playback = designer.results, designer.playback
    QTest.mouseClick(designer.panel("verdict").findings.rows[0], LEFT)
    assert (playback.lead.name, playback.lead.ending[:3], results.highlight.cells[0][0] == 11) == (
        "novice",
        "pit",
        True,
    )
    assert 100 <= playback.lead.frames - playback.frame <= 120

    spot = results.outcome.result.personas["novice"].deaths[0]
    for turn in (1, 2):
        designer.drag((spot.x, spot.y))
        assert playback.lead.caption.startswith(f"failure {turn} of")
    assert not designer.document.is_modified

    click_plot(designer.panel("deaths").causes, 1, 0)
    assert set(results.highlight.cells) == {
        (it.x, it.y) for one in results.personas for it in one.deaths if it.cause == "pit"
    }
    click_plot(designer.panel("routes").shares, 0.1, 2)
    assert (results.highlight.route, playback.lead.name, playback.lead.has_won) == (
        ("experienced", 0),
        "experienced",
        True,
    )
    assert designer.panel("metrics").table.topLevelItemCount() == 16 + 3

    designer.window.commands["watch_fastest"].trigger()
    assert all(playthrough.has_won for playthrough in playback.playthroughs)
    designer.options.choose("hidden_personas", frozenset(results.outcome.result.personas))
    assert results.heat == {}


def test_compare_says_what_an_edit_did_and_restores_the_baseline_in_one_step(designer):
    designer.open(FLAT)
    original = designer.rows
    designer.probe()
    designer.press("Ctrl+B")
    dig(designer, 12, 16)
    dig(designer, 17, 20)
    edited = designer.rows
    designer.probe()
    assert designer.panel("compare").headline.text().startswith("Harder: difficulty +")
    assert designer.analysis.comparison.changed_tiles.sum() == 9 * 9
    designer.press("Esc")
    plain = designer.pixels()
    designer.window.commands["difference"].trigger()
    assert (designer.pixels() != plain).any()
    designer.window.commands["restore"].trigger()
    assert designer.rows == original
    designer.press("Ctrl+Z")
    assert designer.rows == edited


def test_one_key_fills_the_window_with_the_personas(designer):
    designer.open(GAP)
    designer.probe()
    designer.press("F7")
    columns = designer.window.area.side_by_side
    designer.wait_for(lambda: columns.width() == designer.window.width())
    assert [pane.playthrough.name for pane in columns.panes.values()] == ["newcomer", *USUAL_PERSONAS]
    assert sum(label.text().endswith("clear") for label in columns.findChildren(QLabel)) == 4
    assert np.ptp(designer.pixels(columns)) > 200
    designer.press("F7")
    assert designer.window.dock_layout.docks["verdict"].isVisible()


def test_only_the_selected_stretch_is_probed(designer):
    designer.open(GAP)
    designer.press("R")
    designer.drag((19, 5), (34, 12))
    designer.probe("Shift+F5")
    assert designer.results.outcome.result.personas["novice"].clear_rate == 1
    assert "columns 19–34 only" in designer.panel("verdict").note.text()


def test_a_duplicated_persona_plays_and_its_name_stays_text(designer):
    designer.open(GAP)
    designer.fill_in(name="R&D", timing_error_ms=120, description="<b>bold")
    designer.window.personas.duplicate(load_persona(designer.window.setup.persona_files["novice"]))
    designer.probe()
    assert designer.results.outcome.result.personas["R&D"].persona.timing_error_ms == 120
    designer.window.personas.fill()
    assert "&lt;b&gt;bold" in designer.window.personas.actions()[5].toolTip()
    assert all(
        it.textFormat() == Qt.TextFormat.PlainText for it in designer.window.findChildren(QLabel) if "R&D" in it.text()
    )


def test_a_workers_error_is_shown_and_the_window_lives_on(designer, asked, monkeypatch):
    designer.open(GAP)
    with monkeypatch.context() as patch:
        patch.setattr("evolution.routes.learning.SectionLearner.evolve", lambda *_, **__: 1 / 0)
        designer.probe()
    assert "ZeroDivisionError" in asked.pop()
    designer.probe()
    assert designer.results.outcome.result.verdict == "beatable"


def test_the_window_is_live_and_can_close_during_the_first_compile(designer, asked, monkeypatch, tmp_path):
    children, popen = [], subprocess.Popen
    monkeypatch.setenv("PLAYPROBE_CACHE", str(tmp_path / "empty"))
    monkeypatch.setattr("evolution.warm_up._ready", set())
    monkeypatch.setattr(subprocess, "Popen", lambda *it, **more: children.append(popen(*it, **more)) or children[-1])
    designer.open(FLAT)
    designer.press("F5")
    designer.wait_for(lambda: "Compiling" in designer.window.status.activity.text() and len(children) == 2)
    designer.drag((3, 3))
    assert (designer.rows[3][3], [child.poll() for child in children]) == ("#", [None, None])
    asked.answers.append("Discard")
    assert designer.window.close()
    assert None not in [child.poll() for child in children]
