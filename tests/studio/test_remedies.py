"""Findings and their remedies, in the window and on the command line."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QScrollArea, QTreeWidget

from tests.building import course
from tests.studio.conftest import LEFT

GAP = course(" " * 6, "_" * 6)


def choose_the_first(designer):
    designer.options.choose("personas", ("novice",))
    designer.open(GAP)
    designer.probe()
    panel = designer.panel("verdict").findings
    QTest.mouseClick(panel.rows[0], LEFT)
    return panel


def test_a_remedy_is_previewed_applied_as_one_step_and_gives_the_figures_shown(designer):
    panel, rows = choose_the_first(designer), designer.rows
    designer.wait_for(lambda: panel.remedies.cards)
    card = panel.remedies.cards[0]
    remedy = card.remedy
    card.enterEvent(None)
    assert (designer.results.proposal.cells, designer.rows) == (remedy.cells, rows)
    QTest.mouseClick(card.button, LEFT)
    assert (designer.results.proposal, panel.chosen, panel.remedies.is_busy) == (None, None, False)
    designer.wait_for(lambda: not designer.analysis.is_stale)
    assert designer.analysis.outcome.result.digest == remedy.result.digest
    assert designer.rows != rows
    designer.press("Ctrl+Z")
    assert designer.rows == rows


def test_after_a_remedy_the_list_is_at_its_top_and_the_old_finding_is_not_pointed_out(designer):
    designer.open(course(*[" " * 5 + "_" * 8] * 7), sidecar="game: mario\ntargets: {novice: [90, 100]}\n")
    designer.options.choose("personas", ("novice",))
    designer.probe()
    panel = designer.panel("verdict").findings
    bar = panel.findChild(QScrollArea).verticalScrollBar()
    QTest.mouseClick(panel.rows[3], LEFT)
    designer.wait_for(lambda: panel.remedies.cards and bar.value())
    QTest.mouseClick(panel.remedies.cards[0].button, LEFT)
    assert (bar.value(), designer.results.highlight.cells) == (0, ())


def test_suggest_proposes_the_target_that_is_missed(designer):
    designer.open(course("_"), sidecar="game: mario\ntargets: {speedrunner: [90, 100], novice: [60, 80]}\n")
    designer.probe()
    designer.press("F8")
    panel = designer.window.suggestions
    assert (panel.who.currentData(), panel.percent.value()) == ("novice", 70)
    panel.button.click()
    designer.wait_for(lambda: panel.cards)
    with designer.qtbot.waitSignal(designer.results.look_at) as looked:
        panel.cards[0].enterEvent(None)
    columns = [x for x, _ in designer.results.proposal.cells]
    assert min(columns) <= looked.args[0] <= max(columns)


def test_the_verdict_asks_for_a_probe_only_while_there_is_none(designer):
    designer.open(GAP)
    note = designer.panel("verdict").note
    designer.wait_for(lambda: "Press F5" in note.text())
    designer.press("Ctrl+F5")
    assert "F5" not in note.text()
    designer.press("Ctrl+.")
    assert "Press F5" in note.text()


def test_a_blind_jumps_replay_is_called_a_wrong_guess(designer):
    designer.options.choose("personas", ("newcomer",))
    designer.open(course(" " * 8), sidecar="game: mario\nphysics: {camera_width: 12}\n")
    designer.probe()
    (blind,) = (it for it in designer.analysis.shown_findings if it.kind == "blind_jump")
    designer.window.replays.show_finding(designer.analysis, blind)
    assert designer.playback.lead.caption == "a wrong guess"


def test_an_intended_finding_leaves_the_main_list_and_can_be_opened_and_unmarked(designer):
    panel = choose_the_first(designer)
    text = panel.rows[0].text.text()
    panel.remedies.intended.click()
    assert text not in [it.text.text() for it in panel.rows]
    assert (panel.remedies.is_busy, panel.minor.text().endswith("1 intended")) == (False, True)
    panel.minor.click()
    assert panel.rows[-1].text.text() == f"Intended: {text}"
    QTest.mouseClick(panel.rows[-1], LEFT)
    panel.remedies.intended.click()
    assert (panel.rows[0].text.text(), designer.document.draft().intended) == (text, ())


def test_the_command_saves_levels_that_probe_as_it_says(run, answer, tmp_path):
    options = "--game", "mario", "--persona", "novice", "--preset", "quick"
    found = answer("remedies", "wall.txt", *options, "--out", "mended")
    (finding,) = found["findings"]
    first = finding["remedies"][0]
    (probed,) = answer("probe", first["path"], *options)["levels"]
    assert (found["before"]["verdict"], finding["kind"], first["verdict"]) == ("no-route", "blocked", "beatable")
    assert (probed["difficulty"], bool(first["changes"])) == (first["difficulty"], True)
    assert (tmp_path / "wall.txt").read_text() == course("88")
    assert f"• {first['text']}" in run("remedies", "wall.txt", *options)[1]
    status, _, errors = run("remedies", "wall.txt", *options, "--finding", "9")
    assert (status, "no finding 9" in errors) == (2, True)


def test_compare_explains_a_contrary_clear_rate_without_clipping_its_table(designer, monkeypatch):
    monkeypatch.setattr("evolution.analysis.compare.contrary_rate", lambda *_: "chance")
    designer.open(GAP)
    designer.probe()
    designer.drag((12, 10), (13, 10))
    designer.probe()
    panel = designer.panel("compare")
    table = panel.findChild(QTreeWidget)
    assert panel.note.isVisible() and "chance explains" in panel.note.text()
    assert table.verticalScrollBar().maximum() == 0
