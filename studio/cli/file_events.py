"""Tells when files have been saved, as soon as they are whole. The window has its own watch, from Qt."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Self

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from levels.maps.file_cache import stamp_of

if sys.platform == "linux":
    from watchdog.observers.inotify_move_event_grouper import InotifyMoveEventGrouper

    InotifyMoveEventGrouper.delay = 0  # or waiting for the second half of a rename may hold all events for 0.5 s

SETTLE_SECONDS = 0.01  # without a further event, where nothing says that a save is complete
LOOK_SECONDS = 1.0  # between looks at the files themselves, since network drives send no events

# How long after each kind of event its file is read. Only Linux says when a writer closes a file.
_DELAYS: dict[type[events.FileSystemEvent], float] = {
    events.FileClosedEvent: 0,
    events.FileMovedEvent: 0,
    events.FileModifiedEvent: LOOK_SECONDS if sys.platform == "linux" else SETTLE_SECONDS,
    events.FileCreatedEvent: SETTLE_SECONDS,
    events.FileDeletedEvent: SETTLE_SECONDS,
}


def spellings(path: Path) -> set[Path]:
    """As events may name it: a link counts, and so does what it points to."""
    return {path.parent.resolve() / path.name, path.resolve()}


def _identity(folder: Path) -> int | None:
    with suppress(OSError):
        return folder.stat().st_ino
    return None


class FileEvents(events.FileSystemEventHandler):
    def __init__(self, also_counts: Callable[[Path], bool]) -> None:
        """`also_counts` is asked, in another thread, about the other files in the watched files' folders."""
        self._also_counts, self._observer = also_counts, Observer()
        self._heard: SimpleQueue[tuple[Path, float]] = SimpleQueue()
        self._ready_at: dict[Path, float] = {}
        self._stamps: dict[Path, object] = {}
        self._folders: set[Path] = set()
        self._watches: dict[tuple[Path, int | None], ObservedWatch] = {}
        self._next_look = 0.0

    def __enter__(self) -> Self:
        self._observer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._observer.stop()
        self._observer.join()

    def watch(self, files: Mapping[Path, object], folders: Iterable[Path], distant: Iterable[Path]) -> None:
        """Each of `files` comes with its stamp as it was read. None need exist.

        Files that are `distant` lie in folders that may be too busy to listen to, and are only looked at.
        """
        stamps = {it: stamp_of(it) for it in distant} | dict(files)
        self._stamps = {path: self._stamps.get(path, stamp) for path, stamp in stamps.items()}
        self._folders = {*folders, *(it.parent for it in files)}
        self._listen()

    def _listen(self) -> None:
        """A watch ends with its folder, so one that has been replaced needs a new watch."""
        wanted = {(it, identity) for it in self._folders if (identity := _identity(it)) is not None}
        for gone in self._watches.keys() - wanted:
            self._observer.unschedule(self._watches.pop(gone))
        for new in wanted - self._watches.keys():
            with suppress(OSError):  # its files are still looked at
                self._watches[new] = self._observer.schedule(self, new[0], event_filter=list(_DELAYS))

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if event.dest_path:  # an editor may set the old file aside before it writes the new one
            self._hear(event.src_path, SETTLE_SECONDS)
        self._hear(event.dest_path or event.src_path, _DELAYS.get(type(event), SETTLE_SECONDS))

    def _hear(self, name: str | bytes, delay: float) -> None:
        path = Path(os.fsdecode(name))
        if path in self._stamps or self._also_counts(path):
            self._heard.put((path, time.monotonic() + delay))

    def _look(self, now: float) -> None:
        self._next_look = now + LOOK_SECONDS
        self._listen()
        for path, stamp in self._stamps.items():
            if stamp_of(path) != stamp:
                self._ready_at.setdefault(path, now + SETTLE_SECONDS)

    def wait(self, seconds: float = float("inf")) -> set[Path]:
        """The files that have been saved or removed; none, if the time runs out."""
        end = time.monotonic() + seconds
        while True:
            now = time.monotonic()
            if self._heard.empty():
                if saved := {path for path, at in self._ready_at.items() if at <= now}:
                    self._ready_at = {path: at for path, at in self._ready_at.items() if path not in saved}
                    self._stamps |= {path: stamp_of(path) for path in saved & self._stamps.keys()}
                    return saved
                if now >= end:
                    return set()
                if now >= self._next_look:
                    self._look(now)
            with suppress(Empty):
                path, at = self._heard.get(timeout=max(min(end, self._next_look, *self._ready_at.values()) - now, 0))
                self._ready_at[path] = at
