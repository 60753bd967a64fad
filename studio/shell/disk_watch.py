"""Notices when files change outside the studio."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

SETTLE_MS = 150  # editors save in several steps


def contents(paths: Iterable[Path]) -> tuple[bytes | None, ...]:
    def read(path: Path) -> bytes | None:
        try:
            return path.read_bytes()
        except OSError:
            return None

    return tuple(map(read, paths))


class DiskWatch(QObject):
    stirred = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._watcher, self._settle = (
            QFileSystemWatcher(self),
            QTimer(self, interval=SETTLE_MS, singleShot=True),
        )
        self._watcher.fileChanged.connect(self.stir)
        self._watcher.directoryChanged.connect(self.stir)
        self._settle.timeout.connect(self.stirred)

    def stir(self) -> None:
        self._settle.start()

    def watch(self, files: Iterable[Path]) -> None:
        """Call again after each change: replacing a file by rename ends its watch, and only its folder sees that."""
        if watched := self._watcher.files() + self._watcher.directories():
            self._watcher.removePaths(watched)
        if wanted := {str(path) for file in files for path in (file, file.parent) if path.exists()}:
            self._watcher.addPaths(sorted(wanted))

    def stop(self) -> None:
        self._settle.stop()
        self.watch([])
