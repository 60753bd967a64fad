"""A level's survey, which its solver and its probe share. After an edit, only the leaps near it are flown again."""

import threading
from collections.abc import Callable
from contextvars import copy_context
from typing import Annotated
from weakref import WeakKeyDictionary

from engines.environment import Environment
from engines.records import Table
from engines.route import Move, Survey
from engines.sideview.data import Cell
from engines.sideview.leap_finder import LEAP_MEMORY, Flown
from engines.sideview.sweeps import Sweep
from evolution.jobs import WAKE_SECONDS
from evolution.results.replay import Result, stored_as
from evolution.results.store import Store
from evolution.seeds import key_of


class _StoredLeaps(Result):
    cells: Annotated[Table, *stored_as(Cell)]
    sweeps: Annotated[Table, *stored_as(Sweep)]
    leaps: Annotated[Table, *stored_as(Move)]


class _LeapStore:
    """It has the latest level of each size and physics."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def recall(self, conditions: tuple[object, ...]) -> Flown | None:
        found = self._store.get(_StoredLeaps, [key := key_of(Flown.__name__, *conditions)]).get(key)
        return Flown(found.cells, found.sweeps, found.leaps) if found else None

    def keep(self, conditions: tuple[object, ...], flown: Flown) -> None:
        self._store.put({key_of(Flown.__name__, *conditions): _StoredLeaps(**flown._asdict())})


class _Shared:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.survey: Survey | None = None


_shared = WeakKeyDictionary[Environment, _Shared]()


def survey_of(env: Environment, check: Callable[[], None], store: Store | None) -> Survey:
    """Whoever asks first makes it, and any other thread waits."""
    shared = _shared.setdefault(env, _Shared())
    while not shared.lock.acquire(timeout=WAKE_SECONDS):
        check()
    try:
        if shared.survey is None:
            variables = copy_context()
            variables.run(LEAP_MEMORY.set, _LeapStore(store) if store else None)
            shared.survey = variables.run(env.route_game.survey, env.world, env.spawn, check)
        return shared.survey
    finally:
        shared.lock.release()
