"""A level's survey, which its solver and its probe share. After an edit, only the leaps near it are flown again."""

import threading
from collections.abc import Callable, Sequence
from contextvars import copy_context
from typing import Annotated, Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from engines.environment import Environment
from engines.route import Survey
from engines.sideview.recall import SURVEY_HOST, Flown
from evolution.jobs import WAKE_SECONDS, JobContext
from evolution.results.replay import Result, stored_as
from evolution.results.store import Store
from evolution.seeds import key_of

Bytes = Annotated[NDArray[np.uint8], *stored_as(np.uint8)]


class _StoredFlown(Result):
    tables: list[Bytes]


class _Host:
    """The store has the latest level of each size and physics."""

    def __init__(self, context: JobContext, store: Store | None) -> None:
        self._context, self._store = context, store

    def recall(self, conditions: tuple[object, ...], empty: Flown) -> Flown | None:
        key = key_of(Flown.__name__, *conditions)
        found = self._store.get(_StoredFlown, [key]).get(key) if self._store else None
        return Flown(*(it.view(like.dtype) for it, like in zip(found.tables, empty, strict=True))) if found else None

    def keep(self, conditions: tuple[object, ...], flown: Flown) -> None:
        if self._store:
            stored = _StoredFlown(tables=[it.view(np.uint8) for it in flown])
            self._store.put({key_of(Flown.__name__, *conditions): stored})

    def map(self, work: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
        return self._context.map_with_help(work, items)

    def run(self, survey: Callable[..., Survey], *arguments: object) -> Survey:
        variables = copy_context()
        variables.run(SURVEY_HOST.set, self)
        return variables.run(survey, *arguments)


class _Shared:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.survey: Survey | None = None


_shared = WeakKeyDictionary[Environment, _Shared]()


def survey_of(
    env: Environment, context: JobContext, store: Store | None, check: Callable[[], None] | None = None
) -> Survey:
    """Whoever asks first makes it, and any other thread waits. `check` may end either, in place of the context's."""
    shared, check = _shared.setdefault(env, _Shared()), check or context.check
    while not shared.lock.acquire(timeout=WAKE_SECONDS):
        check()
    try:
        if shared.survey is None:
            shared.survey = _Host(context, store).run(env.route_game.survey, env.world, env.spawn, check)
        return shared.survey
    finally:
        shared.lock.release()


def deeper_survey_of(env: Environment, usual: Survey, context: JobContext, store: Store | None) -> Survey:
    return _Host(context, store).run(env.route_game.deeper_survey, env.world, env.spawn, usual, context.check)
