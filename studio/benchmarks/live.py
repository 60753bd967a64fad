"""Times the live probe in the real window: from a click that paints until each stage has been drawn.

Give levels to use, or else it takes one of each game. Each edit is a block on the route, which is then undone.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from statistics import median

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engines.registry import GAMES
from levels.legend import AIR, Role
from levels.project import level_paths
from levels.shapes import Cell
from studio.benchmarks.waiting import idle, wait_for
from studio.launch import application
from studio.model.analysis import Analysis
from studio.shell.window import Window

EDITS = 8
REST_MS, IDLE_MS = 300, 3000
EXAMPLE = 2  # of each campaign
CLEARANCE = 8  # columns at each end, which are left alone


def _floor_cells(analysis: Analysis) -> list[Cell]:
    """Open cells on the ground that the solver has reached."""
    assert analysis.explored
    level, reachable = analysis.explored.env.level, analysis.explored.reachable
    is_floor = (level.tiles[:-1] == AIR) & level.rulebook.legend.where(level.tiles[1:], Role.SOLID) & reachable[:-1]
    rows, columns = is_floor.nonzero()
    cells = list(zip(columns.tolist(), rows.tolist(), strict=True))
    return [it for it in cells if CLEARANCE <= it[0] < level.columns - CLEARANCE] or cells


def _timed(window: Window, act: Callable[[], None]) -> dict[str, float]:
    """Milliseconds by stage. A stage that was skipped counts as shown with the next."""
    analysis, times = window.current.analysis, dict[str, float]()
    assert analysis
    began = time.perf_counter()
    act()
    while "final" not in times:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        is_final = not analysis.is_stale or analysis.problem
        known = {"verdict": analysis.verdict or is_final, "estimate": analysis.estimate or is_final, "final": is_final}
        if new := [stage for stage, is_known in known.items() if is_known and stage not in times]:
            QApplication.sendPostedEvents()  # which draws
            times |= dict.fromkeys(new, (time.perf_counter() - began) * 1000)
    wait_for(lambda: not window.jobs.running)
    idle(REST_MS)
    return times


def _measure(window: Window, path: Path) -> str:
    document, canvas, samples = window.workspace.open(path), window.area.canvas, []
    analysis = window.current.analysis
    assert document and analysis
    wait_for(lambda: analysis.outcome and not window.jobs.running)
    cells = _floor_cells(analysis)
    for x, y in Random(0).sample(cells, min(EDITS, len(cells))):
        canvas.look_at(x, y)
        idle(REST_MS)
        point = canvas.camera.point(x + 0.5, y + 0.5).toPoint()
        window.current.is_painting = True  # or a click on a hot cell would play it
        times = _timed(window, lambda: QTest.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=point))  # noqa: B023
        samples.append(times | {"undo": _timed(window, document.undo_stack.undo)["final"]})
    return ", ".join(f"{stage} {median(it[stage] for it in samples):.0f} ms" for stage in samples[0])


def _idle_share() -> float:
    """Of one core."""
    idle(IDLE_MS)  # for what follows the last edit, such as its backup
    began = time.process_time()
    idle(IDLE_MS)
    return (time.process_time() - began) * 1000 / IDLE_MS


def main() -> None:
    usual = [level_paths(game.campaign)[EXAMPLE] for game in GAMES.values() if game.is_side_view]
    with application(), tempfile.TemporaryDirectory() as folder:
        os.environ["PLAYPROBE_STORE"] = folder
        window = Window(Path(folder))
        window.resize(1366, 768)
        window.open_up()
        for path in [Path(it) for it in sys.argv[1:]] or usual:
            print(f"{path.parent.name}/{path.stem}: median {_measure(window, path)}", flush=True)
        print(f"Idle: {_idle_share():.2%} of a core")
        window.close()


if __name__ == "__main__":
    main()
