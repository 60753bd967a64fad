"""What every command does first: read its levels, start its workers, and show their progress."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, cast

from rich.progress import BarColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as ProgressBar

from engines.environment import Environment
from engines.game import Game
from engines.registry import GAMES, env_of
from evolution.batches.runner import TaskRunner
from evolution.batches.starting import runner_of
from evolution.batches.subjects import ProbeOptions, Subject, named_apart
from evolution.jobs import Generation, JobContext, Progress, threads, usable_cores
from evolution.results.store import Store
from evolution.warm_up import warm_up
from levels.errors import InputError, Note
from levels.level_file import LevelFile, open_levels
from levels.link import key_in
from levels.map_drift import idle_rules, unlisted_maps
from levels.maps.addresses import has_levels
from levels.peak.config import is_config
from levels.project import Project, is_project_file
from studio import wording
from studio.cli.terminal import ERRORS, note, printable, tell

LOG_SECONDS = 10  # between lines of progress, where there is no terminal to draw a bar in


class Loaded(NamedTuple):
    path: Path
    file: LevelFile

    @property
    def game(self) -> Game:
        return cast(Game, self.file.rulebook)

    def env(self) -> Environment:
        return env_of(self.file)


def load(paths: Iterable[Path], game: str | None, dialect: str | None) -> list[Loaded]:
    """Every level is checked before any is played."""
    levels = read(paths, game, dialect)
    for level in levels:
        level.env()
    return levels


def whole_project(path: Path, file: LevelFile) -> Project | None:
    """Our own project, for a path that stands for all its maps."""
    is_whole = path.is_dir() or is_project_file(path) or (has_levels(path) and path != file.path)
    return file.project if is_whole and file.project and file.project.is_ours else None


def read(paths: Iterable[Path], game: str | None, dialect: str | None) -> list[Loaded]:
    levels = []
    for path in paths:
        files = open_levels(path, GAMES, game, dialect)
        levels += [Loaded(file.path or path, file) for file in files]
        if project := whole_project(path, files[0]):
            unlisted = (Path(key_in(project.folder, it)) for it in unlisted_maps(project))
            print_notes(Note("Not in the project's list, so left out.", it) for it in unlisted)
            print_notes(Note(text, project.source.path) for text in idle_rules(project))
    print_notes(one for level in levels for one in level.file.notes_on(level.file.draft))
    return levels


def load_subjects(
    paths: Iterable[Path], game: str | None, dialect: str | None, probe_options: ProbeOptions
) -> list[Subject]:
    return named_apart([probe_options.subject(path, file, file.level()) for path, file in load(paths, game, dialect)])


@contextmanager
def noting_faults() -> Iterator[None]:
    """For what the results do not depend on, such as keeping their history."""
    try:
        yield
    except InputError as fault:
        note(fault)


def print_notes(notes: Iterable[Note]) -> None:
    """Each once, however many levels it is true of."""
    alike: dict[str, list[Note]] = {}
    for one in dict.fromkeys(notes):
        alike.setdefault(one.text, []).append(one)
    for first, *others in alike.values():
        elsewhere = ", ".join(dict.fromkeys(it.path.name for it in others if it.path and it.path != first.path))
        note(f"{first} Also in {elsewhere}." if elsewhere else first)


def load_one(path: Path, game: str | None, dialect: str | None) -> Loaded:
    if path.is_dir() or is_project_file(path) or is_config(path):
        raise InputError(f"this is a {'folder' if path.is_dir() else 'project'}", "Name one level file.", path)
    first, *others = load([path], game, dialect)
    if others:
        raise InputError(f"this holds {len(others) + 1} levels", f"Name one, as in {first.path}.", path)
    return first


class Session:
    """A context, with one progress bar for a number of jobs."""

    def __init__(self, context: JobContext, bar: ProgressBar, jobs: int) -> None:
        self.context, self._bar = context, bar
        self._task, self._done, self._name = bar.add_task("", total=jobs), -1, ""
        self._logged_at = time.monotonic()
        context.listener = self._hear

    def begin(self, name: str) -> None:
        name = printable(name)
        self._done, self._name = self._done + 1, f"{name}: "
        self._bar.update(self._task, description=name, completed=self._done)

    def _hear(self, news: Progress | Generation) -> None:
        if isinstance(news, Progress):
            done, text = max(self._done, 0) + (news.share or 0), self._name + printable(wording.progress(news))
            self._bar.update(self._task, description=text, completed=done)
            if not ERRORS.is_terminal and time.monotonic() - self._logged_at >= LOG_SECONDS:
                self._logged_at = time.monotonic()
                tell(text)


@contextmanager
def session(games: Iterable[Game], jobs: int, workers: int | None) -> Iterator[Session]:
    """Ready once the games are compiled, so that no timing includes that."""
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    bar = ProgressBar(*columns, console=ERRORS, transient=True, redirect_stdout=False, disable=not ERRORS.is_terminal)
    with bar, threads(workers) as context:
        started = Session(context, bar, jobs)
        for game in dict.fromkeys(games):
            warm_up(game, context)
        yield started


@contextmanager
def batch(
    workers: int | None, scheduler: str | None, fresh: bool = False, games: Iterable[Game] = ()
) -> Iterator[TaskRunner]:
    """`games` are compiled first, for a command that times its work."""
    count = workers or usable_cores()
    with (
        session(() if scheduler else games, 1, count) as work,
        runner_of(work.context, Store(fresh=fresh), count, scheduler) as runner,
    ):
        yield runner
