"""Pinning a route, and what the window, the command line and the report show of the whole level."""

import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engines.registry import GAMES
from evolution.batches.subjects import ProbeOptions
from levels.draft import COLUMNS, ROWS
from levels.errors import InputError
from levels.level import pinned_routes
from levels.level_file import open_level
from levels.saving import save_level
from studio.files.recovery import RecoveryCopy
from studio.report import documents
from studio.report.coverage import coverage_sheet
from tests.building import course, put
from tests.studio.conftest import LEFT, NO_KEY, RIGHT

LEVEL = put(course("_" * 12), 18, 6, "C")


def test_waypoints_are_placed_moved_undone_kept_and_probed(designer):
    def routes():
        return pinned_routes(designer.document.waypoints)

    path = designer.open(LEVEL)
    designer.press("W")
    for cell in ((14, 9), (6, 9), (9, 3)):
        designer.drag(cell)
    designer.drag((6, 9), (7, 9))
    designer.drag((9, 3), button=RIGHT)
    designer.drag((14, 15), key=Qt.KeyboardModifier.ShiftModifier)
    designer.drag((20, 9))
    designer.press("Ctrl+Z")
    assert routes() == {1: [(14, 9), (7, 9)], 2: [(14, 15)]}
    assert designer.workspace.keep_unsaved_work()
    (kept,) = (designer.folder / "state/recovery").glob("*/*.json")
    assert RecoveryCopy.model_validate_json(kept.read_bytes()).draft.equals(designer.document.draft())
    designer.press("Ctrl+S")
    assert "- {at: [14, 15], route: 2}" in path.with_suffix(".yaml").read_text()
    assert pinned_routes(open_level(path, GAMES).level().waypoints) == routes()

    designer.probe()
    outcome, table = designer.analysis.outcome, designer.panel("coverage").table
    assert table.sheet.rows == coverage_sheet(outcome.result).rows
    assert [row[0].text for row in table.sheet.rows][-2:] == ["Pinned route 2", "1 pickup at 18, 6"]
    for part in (1, 2):
        QTest.mouseClick(table.viewport(), LEFT, NO_KEY, table.visualRect(table.model().index(1, 0)).center())
        assert designer.playback.lead.caption == f"a clear, part {part} of 3"
    subject = ProbeOptions().subject(path, designer.document.file, outcome.env.level)
    document = json.loads(json.dumps(documents.probed(path, outcome.env, outcome.result, subject)))
    assert [(it["x"], it["y"], it["status"], it["risk"]) for it in document["pickups"]] == [(18, 6, "detour", 0)]
    assert document["pinned_routes"][0]["personas"]["novice"]["clear_rate"] == 1
    designer.press("Esc")
    designer.drag((7, 9), button=RIGHT)
    designer.wait_for(lambda: designer.analysis.env)
    assert designer.analysis.is_stale


@pytest.mark.parametrize("dialect", ["playprobe", "peak"])
def test_waypoints_follow_rows_and_columns_and_keep_their_comments(tmp_path, dialect):
    path, sidecar = tmp_path / "level.txt", tmp_path / "level.yaml"
    path.write_text(course("_" * 12))
    sidecar.write_text(f"game: mario\ndialect: {dialect}\nwaypoints:\n- at: [5, 9]\n- at: [20, 9] # the ledge\n")
    file = open_level(path, GAMES)
    save_level(file, file.draft.deleted(COLUMNS, 4, 3).inserted(ROWS, 0, 2, "."), path)
    assert pinned_routes(open_level(path, GAMES).level().waypoints) == {1: [(17, 11)]}
    assert "# the ledge" in sidecar.read_text()


def test_a_waypoint_that_is_written_wrongly_is_named(tmp_path):
    (tmp_path / "level.txt").write_text(LEVEL)
    (tmp_path / "level.yaml").write_text("game: mario\nwaypoints:\n- [5, 9]\n")
    with pytest.raises(InputError, match=r"level.yaml:3.*\{at: \[column, row\]\}"):
        open_level(tmp_path / "level.txt", GAMES)
