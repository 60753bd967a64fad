"""A scripted designer paints, probes, cancels, switches games and replays, with live probing on.

Give the minutes to run for. It prints the memory and threads in use after each round.
Any error that a designer would have seen makes the exit status 1.
"""

import gc
import os
import sys
import tempfile
import time
import traceback
from collections.abc import Iterator
from pathlib import Path
from random import Random

import psutil
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from engines.game import Game
from engines.registry import GAMES
from levels.project import level_paths
from studio.benchmarks.waiting import idle, wait_for
from studio.launch import application
from studio.shell.window import Window

USUAL_MINUTES = 30
EARLY_LEVELS = 3  # of each campaign; these probe quickly, so more is done in the time
STROKES, UNDO_SHARE = 6, 0.3  # in quick succession, in each level
REPLAY_COMMANDS = ("watch_solver", "watch_random", "pause", "next_frame", "previous_frame")
REPLAY_COMMANDS_IN_PAIRS = ("side_by_side", "slow")


class Script:
    def __init__(self, window: Window, seed: int = 0) -> None:
        self._window, self._random = window, Random(seed)
        self.errors: list[str] = []
        window.messages.error_posted.disconnect()
        window.messages.error_posted.connect(lambda message, details: self.errors.append(f"{message}\n{details}"))

    def _do(self, *commands: str) -> None:
        for name in commands:
            self._window.commands[name].trigger()
            idle(self._random.randrange(20, 250))

    def _paint(self) -> None:
        canvas, button = self._window.area.canvas, Qt.MouseButton.LeftButton
        start = QPoint(self._random.randrange(canvas.width()), self._random.randrange(canvas.height()))
        QTest.mousePress(canvas, button, pos=start)
        for step in range(self._random.randrange(8)):
            QTest.mouseMove(canvas, start + QPoint(6 * step, 0))
            idle()
        QTest.mouseRelease(canvas, button, pos=start)

    def _replay(self) -> None:
        self._do(*REPLAY_COMMANDS, *REPLAY_COMMANDS_IN_PAIRS * 2, "take_over", "escape")
        for name in self._random.sample(list(self._window.dock_layout.panels), 4):
            self._window.dock_layout.show_panel(name)
            idle(100)

    def visit(self, game: Game) -> None:
        """Ends with the level closed and nothing at work."""
        workspace, probes = self._window.workspace, self._window.probes
        if (document := workspace.open(self._random.choice(level_paths(game.campaign)[:EARLY_LEVELS]))) is None:
            return
        self._do("fit", "probe", "cancel", "probe")
        wait_for(lambda: not probes.job)
        self._replay()
        for _ in range(STROKES):
            self._paint()
            idle(self._random.randrange(400))
            if self._random.random() < UNDO_SHARE:
                document.undo_stack.undo()
        wait_for(lambda: not self._window.live_check.is_busy)
        for _ in range(2):
            self._paint()
            self._do("watch_evolution", "cancel", "escape")
        self._do("probe")
        wait_for(lambda: not probes.job)
        self._replay()
        document.undo_stack.setIndex(0)
        self._do("close_level")
        wait_for(lambda: not self._window.jobs.running)


def _rounds(script: Script, minutes: float) -> Iterator[float]:
    """Each is a visit to every game, and gives the minutes gone."""
    began = time.monotonic()
    while (time.monotonic() - began) / 60 < minutes and not script.errors:
        for game in GAMES.values():
            script.visit(game)
        yield (time.monotonic() - began) / 60


def main() -> int:
    with application(), tempfile.TemporaryDirectory() as folder:
        os.environ["PLAYPROBE_STORE"] = folder
        window, process = Window(Path(folder)), psutil.Process()
        script = Script(window)
        sys.excepthook = lambda _, error, __: script.errors.append("".join(traceback.format_exception(error)))
        window.open_up()
        window.options.choose("preset", "quick")
        for minutes in _rounds(script, float(sys.argv[1]) if sys.argv[1:] else USUAL_MINUTES):
            gc.collect()
            use = f"{process.memory_info().rss / 1e6:.0f} MB, {process.num_threads()} threads"
            print(f"{minutes:.1f} min: {use}, {len(gc.get_objects())} objects", flush=True)
        window.close()
    print(*script.errors or ["No errors."], sep="\n")
    return bool(script.errors)


if __name__ == "__main__":
    sys.exit(main())
