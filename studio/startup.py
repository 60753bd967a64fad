"""Opens the window. Qt is imported only here, after the check that it can start."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from studio.preflight import checking_for_a_window

if TYPE_CHECKING:  # loading these here would delay the check
    from evolution.people.tester_files import TesterFile
    from levels.level_file import LevelFile


@contextmanager
def loading() -> Iterator[None]:
    """Importing makes little garbage, so collecting what it made is wasted time, now and at exit."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def open_window(
    path: Path | None, game: str | None = None, dialect: str | None = None, run: tuple[Path, int] | None = None
) -> int:
    gc.disable()  # importing makes little garbage, and the window does its own collecting
    with checking_for_a_window():
        import evolution.studies  # noqa: F401 (before Qt, whose import hook slows every later import)
    from studio.launch import launch

    gc.freeze()
    return launch(path, game, dialect, run)


def open_tester_window(title: str, files: Sequence["LevelFile"], output: "TesterFile") -> int:
    with checking_for_a_window():
        gc.disable()
    from studio.launch import launch_for_a_tester

    return launch_for_a_tester(title, files, output)
