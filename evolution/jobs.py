"""How long jobs spread over workers, report progress and stop."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

import numpy as np

from evolution.results.model import Exam
from evolution.results.observation import ReplaySet

Item = TypeVar("Item")
Result = TypeVar("Result")

LEAST_SECONDS_TO_GUESS = 2.0
WAKE_SECONDS = 0.1


class CancelledError(Exception):
    """The job was asked to stop."""


class Progress(NamedTuple):
    activity: str
    share: float | None = None  # of the whole job; None while unknown
    seconds_left: float | None = None


class Generation(NamedTuple):
    """One learner's latest generation."""

    persona: str
    section: str
    learner: int
    number: int  # from 1
    best: float
    mean: float
    exams: list[Exam]  # so far
    replay_set: Callable[[], ReplaySet]  # plays it again, for someone to watch


class FitnessPoint(NamedTuple):
    """A `Generation` without its players, which are too large to keep."""

    persona: str
    section: str
    learner: int
    number: int
    best: float
    mean: float
    exams: list[Exam]


def seconds_left(began: float, share: float) -> float | None:
    elapsed = time.monotonic() - began
    return elapsed * (1 - share) / share if share and elapsed >= LEAST_SECONDS_TO_GUESS else None


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def result_of(future: Future[Result]) -> Result:
    """On Windows, an endless wait does not hear Ctrl+C."""
    while not future.done():
        wait([future], WAKE_SECONDS)
    return future.result()


class Stop(threading.Event):
    """A request to stop, which kernels can read too."""

    def __init__(self) -> None:
        super().__init__()
        self._cell = np.zeros(1, bool)

    def set(self) -> None:
        super().set()  # first, so that a kernel's unfinished work is never taken for a result
        self._cell[0] = True

    def clear(self) -> None:
        self._cell[0] = False
        super().clear()

    def check(self) -> None:
        if self.is_set():
            raise CancelledError

    def run(self, kernel: Callable[..., None], *arguments: object) -> None:
        """The kernel gets one more argument, `stop`, and returns as soon as `stop[0]` is true."""
        if self is NEVER or threading.current_thread() is not threading.main_thread():
            kernel(*arguments, self._cell)
        else:  # only the main thread hears Ctrl+C, and not while it is in a kernel
            with threads(1, self) as context:
                result_of(context.executor.submit(kernel, *arguments, self._cell))
        self.check()


NEVER = Stop()  # for work that nobody can cancel


@dataclass
class JobContext:
    executor: Executor
    listener: Callable[[Progress | Generation], None] = lambda _: None  # called from any thread
    stop: Stop = field(default_factory=Stop)

    def check(self) -> None:
        self.stop.check()

    def report(self, news: Progress | Generation) -> None:
        self.check()
        self.listener(news)

    def silent(self) -> "JobContext":
        """For a part of the job whose progress would only confuse."""
        return JobContext(self.executor, stop=self.stop)

    @contextmanager
    def nested(self) -> Iterator["JobContext"]:
        """For a worker's job that needs workers itself. It stops with this context, and reports nothing."""
        with ThreadPoolExecutor(1, "playprobe") as executor:
            yield JobContext(executor, stop=self.stop)

    @contextmanager
    def in_background(self, work: Callable[[], Result]) -> Iterator[Future[Result]]:
        """A worker does this beside the block, and has ended it when the block is left."""
        with self._running([self.executor.submit(work)]) as (future,):
            yield future
            result_of(future)

    @contextmanager
    def beside(self, work: Callable[[], Result]) -> Iterator[Future[Result]]:
        """As `in_background`, for work that hands its tasks to the workers."""
        with self.nested() as own, own.in_background(work) as future:
            yield future

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Results in order. However it ends, none of the work is left running."""
        with self._running([self.executor.submit(work, item) for item in items]) as futures:
            for future in futures:
                yield result_of(future)
                self.check()

    def map_with_help(self, work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """For a worker. It goes through the items itself, while any idle workers take them from the other end."""

        def checked(item: Item) -> Result:
            self.check()
            return work(item)

        with self._running([self.executor.submit(checked, item) for item in items[:0:-1]]) as futures:
            first = [checked(item) for item in items[:1]]
            offered = zip(items[1:], reversed(futures), strict=True)
            return first + [checked(item) if future.cancel() else result_of(future) for item, future in offered]

    def side_by_side(self, work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """For work that hands its tasks to the workers, and so cannot take one up itself. Each item gets a thread."""
        with ThreadPoolExecutor(max(len(items), 1), "playprobe") as executor:
            futures = [executor.submit(work, item) for item in items]
            try:
                with self._running(futures):
                    return [result_of(it) for it in futures]
            except CancelledError as cancelled:  # perhaps only because another has failed
                errors = (it.exception() for it in futures if not it.cancelled())
                raise next((it for it in errors if it and not isinstance(it, CancelledError)), cancelled) from None

    @contextmanager
    def _running(self, futures: list[Future[Result]]) -> Iterator[list[Future[Result]]]:
        try:
            yield futures
        except BaseException:
            self.stop.set()
            wait([future for future in futures if not future.cancel()])
            raise


@contextmanager
def threads(workers: int | None = None, stop: Stop = NEVER) -> Iterator[JobContext]:
    with ThreadPoolExecutor(workers or usable_cores(), "playprobe") as executor:
        context = JobContext(executor, stop=Stop() if stop is NEVER else stop)
        try:
            yield context
        except BaseException:  # or leaving would wait for all that was begun
            context.stop.set()
            raise
