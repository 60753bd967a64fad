"""Runs one long job at a time on the levels that the designer has chosen."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from engines.environment import Environment
from engines.registry import GAMES
from evolution.batches.runner import TaskRunner
from evolution.batches.starting import runner_of
from evolution.batches.subjects import ProbeOptions, Subject, named_apart
from evolution.jobs import JobContext, usable_cores
from evolution.results.store import Store
from levels.draft import Draft
from levels.errors import InputError
from levels.file_names import listing_once
from levels.level_file import LevelFile, list_levels
from studio.files.workspace import Workspace
from studio.jobs import Jobs, JobSlot
from studio.model.current import Current
from studio.model.messages import Messages
from studio.model.probe_setup import ProbeSetup


class Selection(NamedTuple):
    """Taken in the window's thread, and read in a job's."""

    sources: list[Path]
    edited: dict[Path, tuple[LevelFile, Draft]]  # open levels, as they are on screen
    probe_options: ProbeOptions

    @listing_once()
    def read(self, context: JobContext, builds: bool = True) -> tuple[list[Subject], list[InputError]]:
        """A faulty level is left out, and does not hold up the others. Only building finds a game's own limits."""
        subjects, faults = [], []
        for source in self.sources:
            try:
                listings = [(source, None)] if source in self.edited else list(list_levels(source, GAMES))
            except InputError as fault:
                faults.append(fault)
                continue
            for path, read in listings:
                context.check()
                try:
                    file, draft = self.edited[path] if read is None or path in self.edited else (read(), None)
                    level = file.level(draft)
                    if builds:
                        Environment(level)
                    subjects.append(self.probe_options.subject(path, file, level, draft))
                except InputError as fault:
                    fault.path = fault.path or path
                    faults.append(fault)
        return named_apart(subjects), faults


class BatchJobs(JobSlot):
    def __init__(
        self, current: Current, setup: ProbeSetup, messages: Messages, workspace: Workspace, jobs: Jobs
    ) -> None:
        super().__init__(jobs)
        self._current, self._setup, self.messages, self._workspace = current, setup, messages, workspace
        self.extra_sources: list[Path] = []
        self.ended.connect(jobs.runs_changed)  # also when cancelled, since what was done is kept

    def selection(self, probe_options: ProbeOptions, is_one_level: bool = False) -> Selection:
        """The project and any that were added; without a project, the open level."""
        document, project = self._current.document, self._current.project
        edited = {
            it.path or Path(it.name): (it.file, it.draft())
            for it in self._workspace.documents
            if it.is_modified or it is document
        }
        own = [document.path or Path(document.name)] if document else []
        whole = list(dict.fromkeys([*([project.source.path] if project else own), *self.extra_sources]))
        return Selection(own if is_one_level else whole, edited, probe_options)

    def run_on(
        self,
        selection: Selection,
        work: Callable[[TaskRunner, list[Subject], list[InputError]], Any],
        then: Callable[[Any], None],
    ) -> None:
        scheduler, workers = self._setup.advanced.scheduler.strip(), usable_cores()

        def whole(context: JobContext) -> tuple[Any, list[InputError]]:
            subjects, faults = selection.read(context)
            if not subjects:
                raise faults[0] if faults else InputError("There is no level to work on", "Open a level or a project.")
            with runner_of(context, Store(), workers, scheduler) as runner:
                return work(runner, subjects, faults), faults

        def hand_over(answer: tuple[Any, list[InputError]]) -> None:
            then(answer[0])
            if faults := answer[1]:
                self.messages.status(f"Done. Levels left out because they cannot be played: {len(faults)}. {faults[0]}")

        self.run(whole, hand_over, workers)

    def run(self, work: Callable[[JobContext], Any], then: Callable[[Any], None], workers: int = 0) -> None:
        if self.job:
            self.messages.status("Another long job is under way. Let it finish, or cancel it.")
        else:
            self.start(work, then, workers)
