"""Results kept between runs, in SQLite. It is only a cache: whatever goes wrong costs a recompute."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from operator import itemgetter
from pathlib import Path
from typing import TypeVar, cast

import numpy as np
import zstandard
from cachetools import LRUCache
from platformdirs import user_cache_path

import engines
import evolution
import levels
from engines.compiling import sources_hash
from engines.outside import SOURCES
from engines.registry import GAMES
from engines.route_game import RouteGame
from evolution.results.replay import Result
from evolution.seeds import key_of
from levels.files import MEGABYTE
from resources import RESOURCES

Stored = TypeVar("Stored", bound=Result)
Answer = TypeVar("Answer")

FILE_NAME = "results-1.sqlite"  # the number is the format's version
MOST_BYTES = 512 * MEGABYTE
MOST_RECENT_BYTES = 64 * MEGABYTE
MOST_UNWRITTEN = 200  # results in a batch; a cancel waits for so many to be written
BUSY_SECONDS = 10

# Part of every key, so that no result outlives the code and data that made it.
CODE = key_of(
    np.__version__,
    *SOURCES,
    *(sources_hash(Path(package.__path__[0]), "**/*.py") for package in (levels, engines, evolution)),
    sources_hash(RESOURCES, "**/*"),
    # An outside game may keep this outside its package.
    *(sources_hash(it.instinct.parent, it.instinct.name) for it in GAMES.values() if isinstance(it, RouteGame)),
)


@lru_cache(1 << 14)
def stamped(key: str) -> str:
    return key_of(CODE, key)


class Store:
    """Any thread or process may use it. Each instance also keeps its latest results in memory."""

    def __init__(self, folder: Path | None = None, fresh: bool = False) -> None:
        """A `fresh` store finds nothing, so everything is recomputed and replaced."""
        usual = os.environ.get("PLAYPROBE_STORE") or user_cache_path("playprobe")
        self.path, self.is_fresh = (folder or Path(usual)) / FILE_NAME, fresh
        self._recent = LRUCache[str, tuple[Result, int]](MOST_RECENT_BYTES, itemgetter(1))  # each with its size
        self._unwritten: dict[str, Result] = {}
        self._database: sqlite3.Connection | None = None
        self._batches = 0
        self._lock, self._database_lock = threading.Lock(), threading.RLock()

    @contextmanager
    def batch(self) -> Iterator[None]:
        """The file stays open, and what is put is written when the last batch ends, unless there is a lot."""
        with self._lock:
            self._batches += 1
        try:
            yield
        finally:
            with self._lock:
                self._batches -= 1
            self.put({})
            self._close_if_idle()

    def _remember(self, stamped_key: str, result: Result, size: int) -> None:
        with self._lock, suppress(ValueError):  # it is too large
            if self._unwritten.get(stamped_key) is result:
                del self._unwritten[stamped_key]
            self._recent[stamped_key] = result, size

    def get(self, kind: type[Stored], keys: Iterable[str]) -> dict[str, Stored]:
        """Those of the keys that are stored and undamaged."""
        wanted = {} if self.is_fresh else {stamped(key): key for key in keys}
        with self._lock:
            found = {wanted.pop(it): cast(Stored, self._unwritten[it]) for it in list(wanted) if it in self._unwritten}
            found |= {wanted.pop(it): cast(Stored, self._recent[it][0]) for it in list(wanted) if it in self._recent}

        def read(database: sqlite3.Connection) -> list[tuple[str, bytes]]:
            query = "SELECT key, data FROM results WHERE key = ?"
            return [row for key in wanted for row in database.execute(query, (key,))]

        for key, data in (self._use(read) if wanted else None) or ():
            with suppress(zstandard.ZstdError, ValueError, TypeError, KeyError):
                found[wanted[key]] = kind.model_validate_json(text := zstandard.decompress(data))
                self._remember(key, found[wanted[key]], len(text))
        return found

    def put(self, results: Mapping[str, Result]) -> None:
        with self._lock:
            self._unwritten |= {stamped(key): result for key, result in results.items()}
            is_due = not self._batches or len(self._unwritten) >= MOST_UNWRITTEN
        if is_due:
            self._write()

    def _write(self) -> None:
        with self._lock:
            results = dict(self._unwritten)
        now, rows, compressor = time.time(), [], zstandard.ZstdCompressor(1, write_checksum=True)
        for key, result in results.items():
            text = result.model_dump_json().encode()
            rows.append((key, now, compressor.compress(text)))
            self._remember(key, result, len(text))

        def write(database: sqlite3.Connection) -> None:
            database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?, ?)", rows)
            pages, free, size = (
                database.execute(f"PRAGMA {name}").fetchone()[0]
                for name in ("page_count", "freelist_count", "page_size")
            )
            if (pages - free) * size > MOST_BYTES:
                older_half = "SELECT key FROM results ORDER BY stored LIMIT (SELECT count(*) / 2 FROM results)"
                database.execute(f"DELETE FROM results WHERE key IN ({older_half})")

        if rows:
            self._use(write)

    def forget(self, stamped_keys: Iterable[str]) -> None:
        rows = [(key,) for key in stamped_keys]
        with self._lock:
            self._recent.clear()
            self._unwritten.clear()
        self._use(lambda database: database.executemany("DELETE FROM results WHERE key = ?", rows))

    def _open(self) -> sqlite3.Connection:
        if self._database is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._database = it = sqlite3.connect(self.path, timeout=BUSY_SECONDS, check_same_thread=False)
            it.execute("PRAGMA synchronous = OFF")
            it.execute("CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, stored REAL, data BLOB)")
        return self._database

    def _close(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    def _close_if_idle(self) -> None:
        """On Windows, a folder with an open file cannot be deleted."""
        with self._database_lock:
            if not self._batches:
                self._close()

    def _use(self, action: Callable[[sqlite3.Connection], Answer], may_reset: bool = True) -> Answer | None:
        with self._database_lock:
            try:
                with self._open() as database:
                    return action(database)
            except OSError:
                return None
            except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                self._close()
                is_healthy = getattr(error, "sqlite_errorname", "").startswith(_NOT_DAMAGE)
                if is_healthy or not may_reset:
                    return None
                with suppress(OSError):
                    self.path.unlink()
                return self._use(action, may_reset=False)
            finally:
                self._close_if_idle()


_NOT_DAMAGE = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_READONLY", "SQLITE_FULL", "SQLITE_CANTOPEN")
