"""The verdict and difficulty of each of a project's levels, as far as the history knows them."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from engines.registry import GAMES
from evolution.batches.subjects import ProbeOptions
from evolution.campaign.overview import known_summary
from evolution.jobs import JobContext
from levels.errors import InputError
from levels.file_names import listing_once
from levels.level_file import list_levels
from studio.files.workspace import Workspace
from studio.jobs import Jobs, JobSlot
from studio.model.current import Current
from studio.model.probe_setup import ProbeSetup

DELAY_MS = 250  # so that the level in front is drawn and solved first


class Figure(NamedTuple):
    verdict: str | None = None
    difficulty: float | None = None


@listing_once()
def _recalled(project_file: Path, options: ProbeOptions, context: JobContext) -> dict[Path, Figure]:
    """Of the levels as they are saved, so one that has changed since its probe has none."""
    figures = {}
    with suppress(InputError):
        for path, read in list_levels(project_file, GAMES):
            context.check()
            with suppress(InputError):  # opening it will tell
                file = read()
                if summary := known_summary(options.subject(path, file, file.level())):
                    figures[path] = Figure(summary.verdict, summary.difficulty)
    return figures


class LevelFigures(QObject):
    """It reads every level, so it does so only when the project, the tabs or the way of probing have changed."""

    changed = Signal()

    def __init__(self, current: Current, workspace: Workspace, setup: ProbeSetup, jobs: Jobs) -> None:
        super().__init__()
        self._current, self._workspace, self._setup, self._reading = current, workspace, setup, JobSlot(jobs)
        self._stored: dict[Path, Figure] = {}
        self._read_for: object = None
        self._soon = QTimer(self, interval=DELAY_MS, singleShot=True)
        self._soon.timeout.connect(self._read)
        for signal in (current.project_changed, workspace.changed, setup.changed):
            signal.connect(self._soon.start)

    def read_again(self) -> None:
        self._read_for = None
        self._soon.start()

    def _read(self) -> None:
        project, options = self._current.project, self._setup.probe_options()
        if project and (inputs := (id(project), options, self._workspace.documents)) != self._read_for:
            self._read_for, source, own = inputs, project.source.path, self._setup.probe_options()
            self._reading.start(lambda context: _recalled(source, own, context), self._take, 1)

    def _take(self, figures: dict[Path, Figure]) -> None:
        self._stored = figures
        self.changed.emit()

    def by_path(self) -> dict[Path, Figure]:
        """A level that has been looked at or edited speaks for itself."""
        figures = dict(self._stored)
        for document, analysis in self._workspace.analyses.items():
            outcome = None if analysis.looks_stale else analysis.outcome
            if document.path and outcome and not outcome.stretch:
                figures[document.path] = Figure(analysis.shown_verdict, outcome.result.difficulty)
            elif document.path and (document.path not in figures or document.undo_stack.count() or analysis.is_stale):
                figures[document.path] = Figure(analysis.shown_verdict)
        return figures
