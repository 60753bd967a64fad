"""What survives a restart."""

import json
from contextlib import contextmanager

import pytest

from studio.files.session import FILE_NAME, Session
from studio.panels.levels import FIGURE
from studio.shell.window import Window
from tests.building import course

FLAT, GAP = course("_" * 20), course(" " * 5, "_" * 15)


@contextmanager
def restarted(designer):
    assert designer.window.close()
    again = Window(designer.folder / "state")
    again.open_up()
    again.session.reopen()
    yield again
    assert again.close()


def test_tabs_pins_stamps_and_the_lists_figures_come_back(designer):
    (designer.folder / "playprobe.yaml").write_text("game: mario\n")
    for name in ("a", "b", "c"):
        (designer.folder / f"{name}.txt").write_text(FLAT)
    designer.open(GAP, "a", "")
    designer.probe()
    difficulty = designer.results.outcome.result.difficulty
    designer.press("Ctrl+W")
    edited, last = designer.open(FLAT, "b", ""), designer.open(FLAT, "c", "")
    designer.workspace.open(edited)
    designer.probe()
    designer.press("Esc", "Ctrl+B", "R")
    pinned = designer.analysis.pinned
    designer.drag((4, 9), (5, 10))
    designer.press("Ctrl+3", "Del", "Ctrl+S", "3")
    stamp = designer.window.stamps.stamp.tolist()

    with restarted(designer) as again:
        assert ([it.path for it in again.workspace.documents], again.current.document.path) == ([edited, last], edited)
        again.commands["use_stamp_3"].trigger()
        assert again.stamps.stamp.tolist() == stamp != [[0, 0], [0, 0]]
        levels = again.dock_layout.panels["levels"].levels
        designer.wait_for(lambda: again.current.analysis.pinned and levels.item(0).data(FIGURE))
        assert [levels.item(it).data(FIGURE) for it in range(2)] == [f"{difficulty:.1f}", ""]
        back = again.current.analysis.pinned
        assert (back.result.digest, back.when) == (pinned.result.digest, pinned.when)
        assert back.draft.equals(pinned.draft) and back.is_comparable_with(pinned)


def test_a_tab_whose_file_is_gone_is_left_out_without_a_question(designer, asked):
    gone, kept = designer.open(FLAT, "gone"), designer.open(FLAT, "kept")
    designer.workspace.open(gone)
    designer.window.close()
    gone.unlink()
    designer.window.workspace.analyses.clear()
    again = Window(designer.folder / "state")
    again.session.reopen()
    assert ([it.path for it in again.workspace.documents], asked, again.close()) == ([kept], [], True)


@pytest.mark.parametrize(
    "damaged",
    [
        b"",
        b"\xff\x00{",
        b"[]",
        {"version": 2, "tabs": [{"path": "a.txt"}]},
        {"tabs": [{"path": "a.txt", "overrides": {"rulebooks": ""}}]},
        *(
            {"stamps": {"mario": {"1": {"names": ["air"], "rows": it}}}}
            for it in ([], [[]], [[0], [0, 0]], [[1]], [[-1]])
        ),
    ],
)
def test_a_damaged_session_is_ignored(tmp_path, damaged):
    (tmp_path / FILE_NAME).write_bytes(damaged if isinstance(damaged, bytes) else json.dumps(damaged).encode())
    assert Session.read(tmp_path) == Session()


def test_no_job_starts_once_the_window_has_closed(designer, project):
    designer.workspace.open(project)
    assert designer.window.close()
    designer.window.level_figures.read_again()
    designer.window.level_figures._read()
    assert designer.window.jobs.running == []


def test_a_pinned_probe_is_not_compared_with_itself(designer):
    designer.open(course("  "))
    designer.probe()
    designer.press("Ctrl+B")
    designer.probe()
    assert designer.analysis.pinned is not designer.analysis.outcome and designer.analysis.comparison is None
    assert designer.panel("compare").headline.text().startswith("Probe, edit, and probe again")
