"""How long jobs spread over workers, report progress and stop."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from evolution.results.showing import Showing

Item = TypeVar("Item")
Result = TypeVar("Result")

LEAST_SECONDS_TO_GUESS = 2.0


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
    encore: Callable[[], Showing]  # plays it again, for someone to watch


def seconds_left(began: float, share: float) -> float | None:
    elapsed = time.monotonic() - began
    return elapsed * (1 - share) / share if share and elapsed >= LEAST_SECONDS_TO_GUESS else None


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass
class Crew:
    executor: Executor
    listener: Callable[[Progress | Generation], None] = lambda _: None  # called from any thread
    stop: threading.Event = field(default_factory=threading.Event)

    def check(self) -> None:
        if self.stop.is_set():
            raise CancelledError

    def tell(self, news: Progress | Generation) -> None:
        self.check()
        self.listener(news)

    @contextmanager
    def aside(self) -> Iterator["Crew"]:
        """For work that a worker does, and that needs workers itself. It stops with this crew, and tells nothing."""
        with ThreadPoolExecutor(1, "playprobe") as executor:
            yield Crew(executor, stop=self.stop)

    @contextmanager
    def meanwhile(self, work: Callable[[], Result]) -> Iterator[Future[Result]]:
        """A worker does this beside the block, and has ended it when the block is left."""
        with self._running([self.executor.submit(work)]) as (future,):
            yield future
            future.result()

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Results in order. However it ends, none of the work is left running."""
        with self._running([self.executor.submit(work, item) for item in items]) as futures:
            for future in futures:
                yield future.result()
                self.check()

    @contextmanager
    def _running(self, futures: list[Future[Result]]) -> Iterator[list[Future[Result]]]:
        try:
            yield futures
        except BaseException:
            self.stop.set()
            wait([future for future in futures if not future.cancel()])
            raise


@contextmanager
def threads(workers: int | None = None) -> Iterator[Crew]:
    with ThreadPoolExecutor(workers or usable_cores(), "playprobe") as executor:
        yield Crew(executor)
