from PySide6.QtWidgets import QLabel

from engines.registry import GAMES
from evolution.results.estimate import Estimate, PersonaEstimate
from levels.project import level_paths


def test_a_shipped_board_is_probed_replayed_and_played_by_keys(designer):
    designer.workspace.open(level_paths(GAMES["tetris"].campaign)[1])
    designer.wait_for(lambda: designer.analysis.verdict == "beatable")
    designer.probe()
    playback, pane = designer.playback, designer.panel("viewport").panes[0]
    before = designer.pixels(pane)
    playback.seek(200)
    assert (designer.pixels(pane) != before).any()
    assert any(label.endswith(" holes") for label in playback.lead.observe().labels)
    assert designer.results.heat

    designer.press("Esc", "F6")
    player, pane = playback.lead, designer.window.area.play_view._pane
    designer.press("Right")
    designer.wait_for(lambda: player.states[0].piece.x == 3)
    designer.pixels(pane)
    assert pane.rect().contains(pane.camera.point(*player.position).toPoint())  # though it is above the board
    designer.press("Space")
    designer.wait_for(lambda: player.states[0].pieces == 1)


def test_an_estimate_has_the_games_own_unit_and_a_finding_about_the_whole_board_outlines_no_cell(designer):
    designer.workspace.open(level_paths(GAMES["tetris"].campaign)[2])
    designer.probe()
    analysis, result = designer.analysis, designer.analysis.outcome.result
    designer.window.replays.show_finding(analysis, next(it for it in analysis.shown_findings if it.kind == "deaths"))
    assert designer.results.highlight.finding and not designer.results.highlight.cells
    analysis.history.clear()
    personas = {name: PersonaEstimate.of(it) for name, it in result.personas.items()}
    analysis.add_estimate(Estimate(difficulty=1, change=None, personas=personas))
    texts = [it.text() for it in designer.window.area.findChildren(QLabel)]
    assert any(it.startswith("≈") and it.endswith("per attempt") for it in texts)
