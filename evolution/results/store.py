"""Results kept between runs, in SQLite. It is only a cache: whatever goes wrong costs a recompute."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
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
        self._lock = threading.Lock()

    def _remember(self, stamped_key: str, result: Result, size: int) -> None:
        with self._lock, suppress(ValueError):  # it is too large
            self._recent[stamped_key] = result, size

    def get(self, kind: type[Stored], keys: Iterable[str]) -> dict[str, Stored]:
        """Those of the keys that are stored and undamaged."""
        wanted = {} if self.is_fresh else {stamped(key): key for key in keys}
        with self._lock:
            found = {wanted.pop(it): cast(Stored, self._recent[it][0]) for it in list(wanted) if it in self._recent}

        def read(database: sqlite3.Connection) -> list[tuple[str, bytes]]:
            query = "SELECT key, data FROM results WHERE key = ?"
            return [row for key in wanted for row in database.execute(query, (key,))]

        for key, data in (self._use(read) if wanted else None) or ():
            with suppress(zstandard.ZstdError, ValueError, TypeError, KeyError):
                found[wanted[key]] = kind.model_validate_json(text := zstandard.decompress(data))
                self._remember(key, found[wanted[key]], len(text))
        return found

    def put(self, results: Mapping[str, Result]) -> None:
        now, rows, compressor = time.time(), [], zstandard.ZstdCompressor(1, write_checksum=True)
        for key, result in results.items():
            text = result.model_dump_json().encode()
            rows.append((stamped(key), now, compressor.compress(text)))
            self._remember(rows[-1][0], result, len(text))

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
        self._use(lambda database: database.executemany("DELETE FROM results WHERE key = ?", rows))

    def _use(self, action: Callable[[sqlite3.Connection], Answer], may_reset: bool = True) -> Answer | None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=BUSY_SECONDS)) as database, database:
                database.execute("PRAGMA synchronous = OFF")
                database.execute("CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, stored REAL, data BLOB)")
                return action(database)
        except OSError:
            return None
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            is_healthy = getattr(error, "sqlite_errorname", "").startswith(_NOT_DAMAGE)
            if is_healthy or not may_reset:
                return None
            with suppress(OSError):
                self.path.unlink()
            return self._use(action, may_reset=False)


_NOT_DAMAGE = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_READONLY", "SQLITE_FULL", "SQLITE_CANTOPEN")
