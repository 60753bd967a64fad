"""The live probe: what a designer sees while painting."""

import threading

import pytest
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtTest import QTest

from evolution.results.history import RunHistory
from studio.model.options import Options
from studio.panels.verdict import RateBar
from studio.probing import task
from tests.building import course
from tests.studio.conftest import LEFT, NO_KEY

GAP = course(" " * 4, "_" * 12)
WAIT_SECONDS = 60


class Gate:
    """Holds each live probe back before its final stage."""

    def __init__(self):
        self.is_open, self.begun, self.cancelled = threading.Event(), 0, 0
        self.is_open.set()


@pytest.fixture
def gate(monkeypatch):
    gate, stages = Gate(), task.live_stages

    def held(prober, env, earlier):
        gate.begun += 1
        for stage in stages(prober, env, earlier):
            yield stage
            while stage.estimate and not gate.is_open.wait(0.005):
                gate.cancelled += prober.context.stop.is_set()
                prober.context.check()

    monkeypatch.setattr(task, "live_stages", held)
    return gate


@pytest.fixture
def live(designer, gate):
    """With a level whose first result is in."""
    designer.options.choose("live_probe", True)
    designer.options.choose("personas", ("novice",))
    designer.open(GAP)
    settle(designer)
    return designer


def settle(designer):
    designer.wait_for(lambda: not (designer.window.live_check.is_busy or designer.window.jobs.running))
    assert designer.analysis.outcome and not designer.analysis.is_stale


def floor_row(designer):
    return next(y for y, row in enumerate(designer.rows) if "P" in row)


def block(designer, x, **more):
    designer.current.is_painting = True
    designer.drag((x, floor_row(designer)), **more)


def test_it_is_on_whatever_the_released_switch_said(tmp_path):
    (tmp_path / "studio.ini").write_text("[view]\nprobe_after_edits=false\n")
    assert Options(QSettings(str(tmp_path / "studio.ini"), QSettings.Format.IniFormat)).now.live_probe


def test_a_stroke_brings_a_marked_estimate_and_then_the_result_and_nothing_blinks(live, gate):
    panel, analysis, seen = live.panel("verdict"), live.analysis, set()
    for grace in (analysis._verdict_grace, analysis._result_grace):
        grace.setInterval(WAIT_SECONDS * 1000)  # however slow the machine
    first, camera, size = analysis.outcome, live.canvas.camera, live.canvas.size()
    live.current.analysed.connect(lambda: seen.add((panel.verdict.text(), panel.note.text(), analysis.looks_stale)))
    gate.is_open.clear()
    block(live, 20)
    live.wait_for(lambda: analysis.estimate)
    (bar,) = panel.findChildren(RateBar)
    assert panel.difficulty.text().startswith("Estimate") and bar.text.startswith("≈")
    assert set(live.results.heat) == {(it.x, it.y) for it in analysis.estimate.personas["novice"].deaths} != set()
    gate.is_open.set()
    settle(live)
    assert panel.difficulty.text().startswith("Difficulty") and analysis.estimate is None
    assert (analysis.baseline, seen) == (first, {("Beatable", "", False)})
    assert (live.canvas.camera, live.canvas.size(), live.playback.lead) == (camera, size, None)


def test_a_new_stroke_cancels_the_old_work_and_an_undo_needs_none(live, gate):
    first = live.analysis.outcome
    gate.is_open.clear()
    block(live, 20)
    live.wait_for(lambda: live.analysis.estimate)
    block(live, 22)
    live.wait_for(lambda: gate.cancelled)
    gate.is_open.set()
    settle(live)
    last, begun = live.analysis.outcome, gate.begun
    assert live.analysis.history == [first, last]
    for keys, outcome, baseline in (("Ctrl+Z", first, last), ("Ctrl+Shift+Z", last, first)):
        live.press(keys, keys)
        settle(live)
        assert (live.analysis.outcome, live.analysis.baseline, gate.begun) == (outcome, baseline, begun)


def test_results_follow_a_drag_which_is_then_one_edit(live):
    first, y = live.analysis.outcome, floor_row(live)
    block(live, 20, release=False)
    for x in (21, 22):
        settle(live)
        assert live.analysis.outcome.draft.glyphs[y, x - 1] == "#"
        QTest.mouseMove(live.canvas, live.position_of(x, y))
    QTest.mouseRelease(live.canvas, LEFT, NO_KEY, live.position_of(22, y))
    settle(live)
    assert live.analysis.history == [first, live.analysis.outcome]


def test_a_drag_that_never_pauses_still_gets_estimates(live, gate):
    gate.is_open.clear()
    block(live, 20, release=False)
    tiles = iter(range(10**9))

    def paint_on():
        draft = live.document.draft()
        draft.glyphs[0, 5] = "#."[next(tiles) % 2]
        live.document.change("Paint", draft, live.document.stroke)
        return live.analysis.estimate

    live.wait_for(paint_on)


def test_only_saved_versions_are_recorded_and_listed(live):
    path = live.document.path
    for x in (20, 22, 24):
        block(live, x)
        settle(live)
    assert len(RunHistory().entries([path])) == 1
    assert live.panel("compare").baselines.count() == 3  # the usual choice, the version before, and the saved one
    live.press("Ctrl+S")
    settle(live)
    assert len(RunHistory().entries([path])) == 2


def test_a_click_paints_on_a_result_until_the_designer_pauses_or_probes(live):
    block(live, 20)
    settle(live)
    live.window.live_check._painting.start(WAIT_SECONDS * 1000)
    live.current.is_painting, revision = True, live.document.revision
    live.drag(max(live.results.heat, key=live.results.heat.get))
    assert (live.document.revision, live.playback.lead) == (revision + 1, None)
    live.probe()
    assert live.playback.lead and not live.current.is_painting


def test_a_stroke_cancels_a_probe_but_a_save_does_not(live, monkeypatch):
    run = task.ProbeTask.run

    def endless_if_watched(self, context, *rest, **named):
        if self.store.is_fresh:
            context.stop.wait(WAIT_SECONDS)
        return run(self, context, *rest, **named)

    monkeypatch.setattr(task.ProbeTask, "run", endless_if_watched)
    block(live, 20)
    live.press("Ctrl+F5")
    live.press("Ctrl+S")
    live.wait_for(lambda: live.analysis.env and not live.window.live_check.is_busy)
    job = live.window.probes.job
    block(live, 22)
    settle(live)
    assert job.is_cancelled


def test_a_fault_in_a_persona_leaves_the_verdict(live):
    live.options.choose("personas", ())
    (live.folder / "playprobe.yaml").write_text("personas: [nobody]\n")
    live.wait_for(lambda: "nobody" in live.window.status.message.text())
    block(live, 20)
    live.wait_for(lambda: live.analysis.verdict == "beatable")


def test_an_idle_studio_has_no_timer_running(live):
    block(live, 20)
    settle(live)
    parts = live.window, live.window.jobs, live.window.live_check, live.playback, live.analysis, live.workspace
    timers = [it for part in parts for it in part.findChildren(QTimer) if not it.isSingleShot()]
    live.wait_for(lambda: timers and not any(it.isActive() for it in timers))


def test_switched_off_it_only_solves(live, gate):
    live.window.commands["live_probe"].trigger()
    block(live, 20)
    live.wait_for(lambda: live.analysis.verdict and not live.window.jobs.running)
    assert (gate.begun, live.analysis.looks_stale) == (1, True)
    assert "F5" in live.panel("verdict").note.text()
