"""Starts and cancels probes, one for each open level, and hands their stages' results to the levels' analyses."""

from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from engines.environment import Environment
from evolution.jobs import Generation, JobContext, Progress, usable_cores
from evolution.results.estimate import Estimate
from evolution.results.store import Store
from levels.errors import InputError
from levels.shapes import Box
from studio import wording
from studio.jobs import POLL_MS, Job
from studio.model.analysis import Analysis
from studio.model.current import Current
from studio.model.document import Document
from studio.model.messages import Messages
from studio.model.outcome import Outcome, Solved
from studio.model.probe_setup import ProbeSetup
from studio.probing.engine_loader import EngineLoader
from studio.probing.evolution_viewer import EvolutionViewer
from studio.probing.task import ProbeTask


class _Running(NamedTuple):
    job: Job
    task: ProbeTask


def _plays_alike(one: Environment, other: Environment) -> bool:
    return (one.level.fingerprint, one.level.waypoints) == (other.level.fingerprint, other.level.waypoints)


class Probes(QObject):
    started = Signal()  # a probe of the whole level in front
    finished = Signal()  # a probe of the level in front has a result that the designer is waiting to see
    ended = Signal()  # any probe's thread, with or without a result
    changed = Signal()  # `job` or `progress` may have
    _told = Signal(object, object, object)  # from a job's thread: an analysis, its level, and a stage before the last

    def __init__(
        self, current: Current, setup: ProbeSetup, messages: Messages, loader: EngineLoader, viewer: EvolutionViewer
    ) -> None:
        super().__init__()
        self._current, self._setup, self._messages = current, setup, messages
        self._loader, self._jobs, self._viewer = loader, loader.jobs, viewer
        self._running: dict[Analysis | None, _Running] = {}
        self.store = Store()  # for all probes, since it keeps their latest parts in memory
        self._told.connect(self._add_stage)
        self._jobs.polled.connect(self.changed)
        self._jobs.ended.connect(self._note_the_end)
        loader.changed.connect(self.changed)
        current.switched.connect(viewer.end)
        current.switched.connect(self.changed)

    @property
    def job(self) -> Job | None:
        """Of the level in front."""
        running = self._running.get(self._current.analysis)
        return running.job if running else None

    @property
    def colours(self) -> dict[str, str]:
        """Of the personas in `job`."""
        running = self._running.get(self._current.analysis)
        return {it.name: it.colour for it in running.task.subject.personas} if running else {}

    @property
    def shown_job(self) -> Job | None:
        """The probe that the status bar shows."""
        return self.job or next((it.job for it in self._running.values()), None)

    @property
    def progress(self) -> Progress | None:
        """Names the level if it is not the one in front, and counts the other probes."""
        if (job := self._loader.job or self.shown_job) is None:
            return None
        probed = next((analysis for analysis, it in self._running.items() if it.job is job), None)
        name = f"{probed.document.name}: " if probed and probed is not self._current.analysis else ""
        others = f" (and {len(self._running) - 1} more)" if len(self._running) > 1 else ""
        return job.progress._replace(activity=f"{name}{job.progress.activity}{others}")

    def is_probing(self, env: Environment) -> bool:
        """Whether the whole of the level in front is being probed, and as it is in `env`."""
        running = self._running.get(self._current.analysis)
        return bool(running and running.task.stretch is None and _plays_alike(running.task.env, env))

    @property
    def is_outdated(self) -> bool:
        """The level in front has changed since its probe began."""
        running, env = self._running.get(self._current.analysis), self._current.analysis and self._current.analysis.env
        return bool(running and env and not _plays_alike(running.task.env, env))

    def task_for(self, document: Document, env: Environment, stretch: Box | None = None) -> ProbeTask:
        draft = document.draft()
        subject = self._setup.probe_options().subject(document.path or Path(), document.file, env.level, draft)
        return ProbeTask(subject, draft, env, self._loader.load(document.game), stretch, self.store)

    def start(self, stretch: Box | None = None, is_watched: bool = False, shows_replay: bool = True) -> bool:
        """Probes the level in front. False if it cannot."""
        if (analysis := self._current.analysis) is None:
            return False
        if (env := analysis.build()) is None:
            self._messages.status(f"Cannot probe yet: {wording.problem(analysis.problem)}")
            return False
        self.cancel(self.job)
        follows_a_save = analysis.is_probe_due and stretch is None
        analysis.is_probe_due &= stretch is not None
        try:
            task = self.task_for(analysis.document, env, stretch)
        except InputError as error:
            self._messages.error(error)
            return False
        task.store = Store(fresh=True) if is_watched else task.store
        is_recorded, earlier = bool(analysis.document.path and not stretch), analysis.before(None)
        estimates = follows_a_save and analysis.is_followed and not is_watched

        def work(context: JobContext) -> tuple[Outcome, InputError | None]:
            outcome = task.run(context, partial(self._told.emit, analysis, env), estimates, earlier)
            return outcome, task.record(outcome) if is_recorded else None

        job = Job(work, lambda it: self._finish(analysis, shows_replay, *it), 1 if is_watched else usable_cores())
        job.on_generation = partial(self._on_generation, is_watched)
        self._running[analysis] = _Running(job, task)
        if is_watched:
            self._viewer.begin(self.colours)
        self._jobs.start(job)
        analysis.set_being_probed(True)
        if stretch is None:
            self.started.emit()
        self.changed.emit()
        return True

    def _add_stage(self, analysis: Analysis, env: Environment, stage: Solved | Estimate) -> None:
        if analysis.env is None or not _plays_alike(analysis.env, env):
            return
        if isinstance(stage, Estimate):
            analysis.add_estimate(stage)
        elif stage.env is env:
            analysis.add_solution(stage)

    def _finish(self, analysis: Analysis, shows_replay: bool, outcome: Outcome, fault: InputError | None) -> None:
        analysis.add_outcome(outcome)
        self._jobs.runs_changed.emit()
        if fault:
            self._messages.status(fault)
        if shows_replay and analysis is self._current.analysis and not analysis.is_stale:
            self._viewer.finish(outcome.result.verdict != "no-route")
            self.finished.emit()

    def _on_generation(self, is_watched: bool, generation: Generation, context: JobContext) -> None:
        """Called in a worker's thread. Other levels' learners wait here while the level in front is probed."""
        while (front := self.job) and front.context is not context:
            context.stop.wait(POLL_MS / 1000)
            context.check()
        if is_watched and front:
            self._viewer.watch(generation, context)

    def cancel(self, job: Job | None) -> None:
        if job:
            job.cancel()
            self._forget(job)

    def keep_only(self, analyses: Collection[Analysis]) -> None:
        """A level that has been closed needs no probe."""
        for job in [it.job for analysis, it in self._running.items() if analysis not in analyses]:
            self.cancel(job)

    def _note_the_end(self, job: Job) -> None:
        self._forget(job)
        if job.on_generation:
            self.ended.emit()

    def _forget(self, job: Job) -> None:
        if job is self.job:
            self._viewer.end()
        for analysis in [analysis for analysis, it in self._running.items() if it.job is job]:
            del self._running[analysis]
            if analysis:
                analysis.set_being_probed(False)
        self.changed.emit()
