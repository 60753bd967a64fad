"""Starts the studio."""

import signal
import sys
import traceback
from pathlib import Path
from types import TracebackType

from platformdirs import user_state_path

from studio.preflight import check_for_a_window

EXAMPLE = 3  # of the first campaign: a level on which a probe has something to show
GIL_TURN_SECONDS = 0.0005  # the window takes the GIL many times a frame, and waits this long for each while workers run


def launch(path: Path | None, game: str | None, dialect: str | None) -> int:
    check_for_a_window()

    from pyqtgraph.util.garbage_collector import GarbageCollector
    from PySide6.QtWidgets import QApplication

    from engines.registry import GAMES
    from levels.project import level_paths
    from studio.art.theme import apply_theme
    from studio.shell.window import Window

    sys.setswitchinterval(GIL_TURN_SECONDS)
    app = QApplication(["Playprobe"])
    apply_theme(app)
    # Collects only in this thread: a widget destroyed in a worker would crash Qt.
    collector = GarbageCollector()
    window = Window(user_state_path("playprobe"))

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        details = "".join(traceback.format_exception(kind, error, trace))
        print(details, file=sys.stderr)
        window.desk.said.emit(f"Something went wrong: {error!r}. Your level is unharmed; details are in the terminal.")

    sys.excepthook = report
    signal.signal(signal.SIGINT, lambda *_: window.close())
    window.open_up()
    first_game = next(iter(GAMES.values()))
    window.probing.get_ready(first_game)
    if path:
        window.workspace.open(path, game, dialect)
    elif not window.workspace.recent:  # someone with work of their own gets the start page, which lists it
        examples = level_paths(first_game.campaign)
        window.workspace.open(examples[min(EXAMPLE, len(examples) - 1)])
    window.workspace.offer_recovery()
    status = app.exec()
    collector.timer.stop()
    return status
