"""Keeps what was read from a file that many levels share."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")


def stamp_of(path: Path) -> tuple[int, ...] | None:
    """Differs once the file has been saved again."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def until_saved(most_files: int) -> Callable[[Callable[[Path], Result]], Callable[[Path], Result]]:
    """A decorator. Its results are shared, so nobody may change one."""

    def decorate(read: Callable[[Path], Result]) -> Callable[[Path], Result]:
        cached = lru_cache(most_files)(lambda path, _stamp: read(path))
        return lambda path: cached(path, stamp_of(path))

    return decorate
