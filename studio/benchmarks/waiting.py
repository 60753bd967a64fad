"""Lets the window live while a benchmark waits."""

from collections.abc import Callable

from PySide6.QtCore import QEventLoop, QTimer

FRAME_MS = 16


def idle(ms: int = FRAME_MS) -> None:
    loop = QEventLoop()
    QTimer.singleShot(ms, loop.quit)
    loop.exec()


def wait_for(condition: Callable[[], object]) -> None:
    while not condition():
        idle()
