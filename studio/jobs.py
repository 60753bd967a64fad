"""Runs long work on QThreads, so that the window stays live."""

import os
import sys
import traceback
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from queue import SimpleQueue
from typing import Any, ParamSpec, TypeVar

from PySide6.QtCore import QObject, QThread, QTimer, Signal

from evolution.jobs import CancelledError, FitnessPoint, Generation, JobContext, Progress
from levels.errors import InputError

POLL_MS = 150
WORKER_NICENESS = 4  # with more, another busy program would starve a probe

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Task = tuple[Future[Any], Callable[[], Any]]


def _lower_priority() -> None:
    """Linux ignores Qt's thread priorities, but there niceness belongs to the thread."""
    if sys.platform == "linux":
        os.setpriority(os.PRIO_PROCESS, 0, max(os.getpriority(os.PRIO_PROCESS, 0), WORKER_NICENESS))


class _Worker(QThread):
    def __init__(self, tasks: SimpleQueue[Task | None]) -> None:
        super().__init__()
        self._tasks = tasks

    def run(self) -> None:
        _lower_priority()
        while task := self._tasks.get():
            future, work = task
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work())
                except BaseException as error:
                    future.set_exception(error)


class QThreadExecutor(Executor):
    def __init__(self, count: int) -> None:
        self._tasks: SimpleQueue[Task | None] = SimpleQueue()
        self._workers = [_Worker(self._tasks) for _ in range(count)]
        for worker in self._workers:
            worker.start(QThread.Priority.LowPriority)

    def submit(
        self, work: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Result]:
        future: Future[Result] = Future()
        self._tasks.put((future, partial(work, *args, **kwargs)))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        for _ in self._workers:
            self._tasks.put(None)
        for worker in self._workers:
            worker.wait()
        self._workers.clear()


class Job(QThread):
    """Its progress waits in plain fields for the window to poll, so a flood of reports costs the window nothing."""

    def __init__(self, work: Callable[[JobContext], Any], then: Callable[[Any], None], workers: int) -> None:
        super().__init__()
        self._work, self.then, self._workers = work, then, workers
        self.context = JobContext(Executor(), self._receive)
        self.progress = Progress("Starting")
        self.generations: list[FitnessPoint] = []
        self.on_generation: Callable[[Generation, JobContext], None] | None = None  # called in the worker's thread
        self.result: Any = None
        self.fault: tuple[str, str] | None = None
        self.is_cancelled = False

    def cancel(self) -> None:
        self.is_cancelled = True
        self.context.stop.set()

    def _receive(self, report: Progress | Generation) -> None:
        if isinstance(report, Progress):
            self.progress = report
        else:
            self.generations.append(FitnessPoint(*report[:-1]))
            if self.on_generation:
                self.on_generation(report, self.context)

    def run(self) -> None:
        _lower_priority()
        try:
            with QThreadExecutor(self._workers) as self.context.executor:
                self.result = self._work(self.context)
        except CancelledError:
            self.is_cancelled = True
        except InputError as error:
            self.fault = str(error), ""
        except Exception as error:
            self.fault = (
                f"A background job failed: {error!r}. Your level is unharmed.",
                traceback.format_exc(),
            )


class Jobs(QObject):
    polled = Signal()  # a few times a second, while any job runs
    ended = Signal(object)  # a job, after its result has been handed over
    runs_changed = Signal()  # a job has added to the stored runs, or deleted some

    def __init__(self, report_error: Callable[[str, str], None], poll_ms: int = POLL_MS) -> None:
        super().__init__()
        self.running: list[Job] = []
        self._is_shut_down = False
        self._report_error, self._poll = report_error, QTimer(self, interval=poll_ms)
        self._poll.timeout.connect(lambda: self.polled.emit() if self.running else self._poll.stop())

    def start(self, job: Job) -> Job:
        """`job.then` gets the result in this thread, unless the job is cancelled."""
        if self._is_shut_down:  # a timer can still fire after the window has closed
            return job
        self.running.append(job)
        job.finished.connect(self._collect)
        job.start(QThread.Priority.LowPriority)
        if not self._poll.isActive():
            self._poll.start()
        return job

    def _collect(self) -> None:
        job = self.sender()
        if isinstance(job, Job) and job in self.running:
            job.wait()
            self.running.remove(job)
            if not (job.is_cancelled or job.fault):
                job.then(job.result)
            self.ended.emit(job)
            if job.fault and not job.is_cancelled:
                self._report_error(*job.fault)

    def shut_down(self) -> None:
        """No job starts after this."""
        self._is_shut_down = True
        self.stop_all()

    def stop_all(self) -> None:
        jobs, self.running = self.running, []
        for job in jobs:
            job.cancel()
        for job in jobs:
            job.wait()


class JobSlot(QObject):
    """Runs one job at a time. Starting another cancels the last."""

    changed = Signal()  # the job has started or ended, or may have made progress
    ended = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.jobs = jobs
        self._job: Job | None = None
        jobs.polled.connect(self._poll)
        jobs.ended.connect(self._note_the_end)

    @property
    def job(self) -> Job | None:
        """A cancelled job counts until it has stopped."""
        return self._job if self._job in self.jobs.running else None

    @property
    def is_busy(self) -> bool:
        """With a job whose result is still wanted."""
        return self.job is not None and not self.job.is_cancelled

    @property
    def progress(self) -> Progress | None:
        return self.job.progress if self.job else None

    def start(
        self, work: Callable[[JobContext], Any], then: Callable[[Any], Any] | None = None, workers: int = 0
    ) -> None:
        self.cancel()
        self._job = self.jobs.start(Job(work, then or (lambda _: None), workers))
        self.changed.emit()

    def cancel(self) -> None:
        if self.job:
            self.job.cancel()

    def _poll(self) -> None:
        if self.job:
            self.changed.emit()

    def _note_the_end(self, job: Job) -> None:
        if job is self._job:
            self._job = None
            self.changed.emit()
            self.ended.emit()
