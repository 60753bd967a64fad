import json

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from evolution.analysis.pacing import pacing_of
from levels.shapes import Box
from studio.files.recovery import Recovery
from studio.panels.targets import TargetsDialog
from studio.panels.verdict import RateBar
from tests.building import course
from tests.studio.conftest import LEFT, NO_KEY, RIGHT

pytestmark = pytest.mark.usefixtures("warm")

LEVEL = course("_" * 20, " " * 5, "_" * 20)
QUICK = "--preset", "quick", "--persona", "novice"


@pytest.fixture
def aimed(run, tmp_path):
    """Runs a command on a level with this sidecar."""
    (folder := tmp_path / "aimed").mkdir()
    (folder / "a.txt").write_text(LEVEL)

    def aimed(sidecar, command, *words):
        (folder / "a.yaml").write_text(f"game: mario\n{sidecar}\n")
        return run(command, str(folder), *QUICK, *words)

    aimed.folder = folder
    return aimed


def remarks(answer):
    return answer[0], [(it["status"], it["kind"]) for it in json.loads(answer[1])["levels"][0]["remarks"]]


def test_only_a_clear_miss_fails_the_gate_and_no_update_accepts_it(aimed, monkeypatch):
    aimed("", "check", "--update")
    assert remarks(aimed("targets: {novice: [0, 1]}", "check", "--json")) == (0, [("ok", "target")])
    assert remarks(aimed("targets: {collector: [0, 1]}", "check", "--json")) == (0, [("warning", "target")])
    assert "cannot accept a missed target" in aimed("targets: {novice: [98, 100]}", "check", "--update")[1]
    monkeypatch.setattr("evolution.gate.checking.rates_in", None)  # the baseline has the rate, so nothing is probed
    assert remarks(aimed("targets: {novice: [98, 100]}", "check", "--json")) == (1, [("failed", "target")])
    status, _, errors = aimed("targets: {novise: [0, 1]}", "check")
    assert (status, "a.yaml:2:" in errors, "Did you mean 'novice'?" in errors) == (2, True, True)


def test_the_gate_names_a_trap_by_its_region_and_passes_one_that_is_intended(aimed):
    aimed("", "check", "--update")
    (aimed.folder / "a.txt").write_text(course("vvv"))
    status, out, _ = aimed("regions: [{start: [10, 0], end: [16, 18], name: '[b]Well'}]", "check")
    assert (status, "[b]Well · New trap" in out) == (1, True)
    assert aimed("intended: [{at: [14, 16], kind: trap}]", "check")[0] == 0


def test_probe_and_campaign_give_targets_and_peoples_rate(aimed, run):
    sidecar = "targets: {novice: [0, 5]}\ncanvas_notes: [{at: [3, 4], text: Shop}]"
    (level,) = json.loads(aimed(sidecar, "probe", "--json")[1])["levels"]
    assert level["targets"] == {"novice": {"low": 0, "high": 0.05, "status": "missed", "direction": "too easy"}}
    assert (level["findings"][0]["kind"], level["canvas_notes"]) == ("target", [{"text": "Shop", "x": 3, "y": 4}])
    assert aimed(sidecar, "probe")[1].count("Too easy for novice") == 1
    log = aimed.folder.parent / "log.csv"
    log.write_text("level,attempt,outcome,x,y\na,0,won,60,9\n" + "".join(f"a,{it},died,34,18\n" for it in "123"))
    assert run("import", str(aimed.folder), str(log))[::2] == (0, "")
    out = aimed(sidecar, "campaign")[1]
    assert ("Missed: novice too easy" in out, "25% (5–70) of 4" in out) == (True, True)


def test_regions_and_notes_are_made_moved_and_removed_in_single_steps(designer, tmp_path):
    designer.open(LEVEL)
    document, stack = designer.document, designer.document.undo_stack
    designer.press("G")
    designer.fill_in(name="The pit")
    designer.drag((26, 2), (30, 5), (39, 10))
    designer.drag((30, 5), (32, 6))
    assert [(it.name, it.bounds) for it in document.intent.regions] == [("The pit", Box(28, 3, 42, 12))]
    edge, to = (designer.canvas.camera.point(x, 7.5).toPoint() for x in (42, 45))
    QTest.mousePress(designer.canvas, LEFT, NO_KEY, edge)
    QTest.mouseMove(designer.canvas, to)
    QTest.mouseRelease(designer.canvas, LEFT, NO_KEY, to)
    assert document.intent.regions[0].bounds == Box(28, 3, 45, 12)
    designer.press("N")
    designer.fill_in(text="Shop")
    designer.drag((5, 5))
    designer.drag((5, 5), (7, 4))
    assert ([(it.text, it.cell) for it in document.intent.notes], stack.count()) == ([("Shop", (7, 4))], 5)

    crashed = Recovery(tmp_path / "recovery")
    crashed.keep([document])
    crashed._lock.unlock()
    with Recovery(tmp_path / "recovery").orphans() as found:
        assert [document.has_draft(it.draft) for it in found.values()] == [True]
    designer.drag((7, 4), button=RIGHT)
    assert document.intent.notes == ()
    designer.wait_for(lambda: "•" in designer.window.windowTitle())
    stack.setIndex(0)
    assert not document.is_modified


def test_intent_shows_at_once_and_never_makes_a_probe_stale(designer):
    designer.open(LEVEL)
    designer.options.choose("personas", ("novice",))
    designer.probe()
    analysis, verdict, strip = designer.analysis, designer.panel("verdict"), designer.window.area.pacing
    dialog = TargetsDialog(designer.window, designer.current, analysis)
    novice = dialog.rows["novice"]
    novice.is_own.setChecked(True)
    for low, high in ((98, 50), (98, 100)):
        assert not analysis.document.intent.targets
        novice.ends[0].setValue(low)
        novice.ends[1].setValue(high)
        dialog.show()
        QTest.keyClick(dialog, Qt.Key.Key_Return)
    miss, fall, *_ = analysis.fresh_findings
    assert (miss.kind, verdict.targets.text.text(), analysis.is_stale) == ("target", "Targets: 1 missed", False)
    assert verdict.findChildren(RateBar)[-1].target.band == (0.98, 1)

    designer.pixels()
    pinned = [key for key, _ in designer.canvas.placed_labels]
    assert (any(it is miss for it in pinned), any(it is fall for it in pinned)) == (False, True)

    analysis.mark(fall, True)
    assert [it.x for it in analysis.fresh_findings if it.is_intended] == [fall.x]
    assert not analysis.is_stale
    assert not any(it.is_intended for it in designer.results.pins.values())
    designer.window.findings.minor.click()
    assert any(it.is_intended for it in designer.results.pins.values())
    designer.press("Ctrl+Z", "Ctrl+Z")
    assert analysis.fresh_findings == analysis.outcome.result.findings

    assert pacing_of(analysis.env, [it.model_copy(update={"attempts": 0}) for it in designer.results.personas]) is None
    worst = int(strip.pacing.dangers[0].rates.argmax())
    designer.canvas.zoom_by(6)
    designer.canvas.look_at(0, 0)
    QTest.mouseClick(strip, LEFT, NO_KEY, strip.position_of(worst))
    assert strip.glimpse.isVisible() and "runs that got here fail" in strip.glimpse.text.text()
    assert designer.canvas.camera.seen(designer.canvas.size()).holds((32, 9))


def test_restoring_the_baseline_keeps_newer_regions_by_their_tiles(designer):
    designer.open(LEVEL)
    designer.options.choose("personas", ("novice",))
    designer.probe()
    document = designer.document
    document.change("Insert", document.draft().inserted(1, 34, 3, "."))
    designer.press("G")
    designer.fill_in(name="Ending")
    designer.drag((50, 2), (55, 8))
    designer.window.commands["restore"].trigger()
    assert [it.bounds for it in document.intent.regions] == [Box(47, 2, 53, 9)]


def test_typing_replaces_the_name_proposed_for_a_region(designer):
    def answer():
        dialog = QApplication.activeModalWidget()
        QTest.keyClicks(dialog.findChild(QLineEdit), "Hill")
        QTest.keyClick(dialog, Qt.Key.Key_Return)

    designer.open(LEVEL)
    designer.press("G")
    designer.drag((3, 3), (8, 6), release=False)
    QTimer.singleShot(0, answer)
    QTest.mouseRelease(designer.canvas, LEFT, NO_KEY, designer.position_of(8, 6))
    assert [it.name for it in designer.document.intent.regions] == ["Hill"]
