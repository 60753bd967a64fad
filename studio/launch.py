"""Starts the studio. Import this only after `studio.preflight` has passed."""

import signal
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import TracebackType

from platformdirs import user_state_path
from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtWidgets import QApplication

from engines.outside import FAULTS
from engines.registry import GAMES
from evolution.people.tester_files import TesterFile
from levels.level_file import LevelFile
from levels.project import level_paths
from studio.art.theme import apply_theme
from studio.files.restoring import offer_recovery
from studio.people.tester_window import TesterWindow
from studio.shell.window import LAST_GAME, Window

EXAMPLE = 6  # of the first campaign: a level on which a probe has much to show
GIL_TURN_SECONDS = 0.0002  # the window takes the GIL many times a frame, and may wait this long each time


@contextmanager
def application() -> Iterator[QApplication]:
    sys.setswitchinterval(GIL_TURN_SECONDS)
    app = QApplication(["Playprobe"])
    apply_theme(app)
    # Collects only in this thread: a widget destroyed in a worker would crash Qt.
    collector = GarbageCollector()
    yield app
    collector.timer.stop()


def _report_errors_in(window: Window) -> None:
    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        traceback.print_exception(kind, error, trace)
        window.messages.status(f"Something went wrong: {error!r}. The details are in the terminal.")

    sys.excepthook = report


def launch(path: Path | None, game: str | None, dialect: str | None, run: tuple[Path, int] | None = None) -> int:
    """`run` is a training run and a generation of it, to watch."""
    with application() as app:
        window, first_game = Window(user_state_path("playprobe")), next(iter(GAMES.values()))
        _report_errors_in(window)
        signal.signal(signal.SIGINT, lambda *_: window.close())
        window.open_up()
        window.session.reopen(shows_one=path is None)
        if run:
            window.windows.show_run(*run)
        elif path:
            window.workspace.open(path, game, dialect)
        elif not (window.workspace.documents or window.workspace.recent):  # the start page lists recent work
            examples = level_paths(first_game.campaign)
            window.workspace.open(examples[min(EXAMPLE, len(examples) - 1)])
        for fault in FAULTS:
            window.messages.status(f"The game {fault}")
        offer_recovery(window, window.workspace)
        if window.current.document is None:  # an open level has asked for its own game
            window.loader.load(GAMES.get(str(window.settings.value(LAST_GAME)), first_game))
        return app.exec() if window.isVisible() else 0


def launch_for_a_tester(title: str, files: Sequence[LevelFile], output: TesterFile) -> int:
    with application() as app:
        window = TesterWindow(title, files, output)
        signal.signal(signal.SIGINT, lambda *_: window.close())
        window.show()
        return app.exec()
