from engines.registry import GAMES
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
