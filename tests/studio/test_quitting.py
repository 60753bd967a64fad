"""The real program, closed in the middle of its work."""

import pytest

from tests.building import course, python

QUIT_DURING = """
import sys
from pathlib import Path

import studio.launch
from evolution.warm_up import COMPILING
from PySide6.QtCore import QTimer
from studio.benchmarks.waiting import wait_for
from studio.campaign import exporting
from studio.main import main

during, folder = sys.argv.pop(), Path(sys.argv[1]).parent
studio.launch.user_state_path = lambda _: folder / "state"


def work_and_quit(window):
    probes, batch_jobs = window.probes, window.batch_jobs
    window.options.choose("preset", "quick" if during == "replay" else "thorough")
    if during == "export":
        options = window.setup.probe_options()
        exporting.export_to(folder / "report.html", exporting.REPORT, batch_jobs, options, None)
    else:
        window.commands["probe"].trigger()
    wait_for({
        "compile": lambda: COMPILING in window.status.activity.text(),
        "probe": lambda: probes.job.progress.activity in ("Learning", "Measuring"),
        "replay": lambda: window.playback.is_running,
        "export": lambda: batch_jobs.job.progress.activity != "Starting",
    }[during])
    print("quitting")
    window.commands["quit"].trigger()


studio.launch.offer_recovery = lambda window, _: QTimer.singleShot(0, lambda: work_and_quit(window))
main()
"""


@pytest.mark.parametrize("during", ["compile", "probe", "replay", "export"])
def test_quitting_is_clean_during(during, tmp_path, warm):
    (level := tmp_path / "level.txt").write_text(course(*["   ", "_" * 4] * 20, "    "))  # long enough to catch at work
    level.with_suffix(".yaml").write_text("game: mario")
    cache = {"PLAYPROBE_CACHE": tmp_path / "empty"} if during == "compile" else {}
    ended = python("-c", QUIT_DURING, level, during, **cache)
    complaints = [line for line in ended.stderr.splitlines() if "This plugin does not support" not in line]
    assert (ended.returncode, ended.stdout, complaints) == (0, "quitting\n", [])
    assert list(tmp_path.glob("*report*")) == []
