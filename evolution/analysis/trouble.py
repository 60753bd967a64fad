"""Sorts every failure into one group, by the jump that is to blame or else by its cause and place."""

from collections import Counter
from collections.abc import Iterator, Mapping
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.environment import Environment
from engines.graph import Integers
from engines.route import NOWHERE, Mask
from engines.state import STALL, TIMEOUT
from evolution.analysis.deaths import Visitors
from evolution.results.model import PersonaResult, Share
from evolution.results.replay import Replay
from levels.shapes import Cell


class Trouble(NamedTuple):
    """One group of failures."""

    shares: list[Share]  # the worst first
    cause: int  # the commonest
    cells: list[Cell]  # where they ended, the commonest first
    mistakes: Counter[int]  # if a jump is to blame


class Failures:
    """Those of all personas, as rows of flat arrays."""

    def __init__(self, env: Environment, results: Mapping[str, PersonaResult]) -> None:
        self._env, self._results = env, list(results.values())
        self._is_whole = [it.runs.is_whole for it in self._results]
        self._attempts = [int(np.count_nonzero(it)) for it in self._is_whole]
        self._visitors = [Visitors(it.runs) for it in self._results]
        parts = [np.zeros((7, 0), np.int64)]
        for number, result in enumerate(self._results):
            episodes, misses = result.runs.episodes, result.misses
            jump, mistake = np.full((2, len(episodes)), NOWHERE)
            jump[misses["run"]], mistake[misses["run"]] = misses["jump"], misses["mistake"]
            who = np.full(len(episodes), number), np.arange(len(episodes))
            columns = *who, *result.runs.end_cells(*env.grid), episodes["cause"], jump, mistake
            parts.append(np.array(columns, np.int64)[:, ~episodes["won"]])
        self._persona, self._run, self._x, self._y, self._cause, self.jump, self._mistake = np.hstack(parts)

    def rows_of(self, persona: int, runs: Mask) -> Integers:
        own = np.flatnonzero(self._persona == persona)
        return own[runs[self._run[own]]]

    def spots(self, rows: Integers) -> Iterator[Integers]:
        """These rows in groups of one cause, each around the commonest cell that is left."""
        across, down = self._env.game.spot_reach or (inf, inf)
        shape = len(self._env.game.causes), *self._env.grid
        keys = np.ravel_multi_index((self._cause[rows], self._x[rows], self._y[rows]), shape)
        keys, spot_of, counts = np.unique(keys, return_inverse=True, return_counts=True)
        (cause, x, y), is_left = np.unravel_index(keys, shape), np.ones(len(keys), bool)
        for it in np.argsort(-counts, kind="stable").tolist():
            if is_left[it]:
                is_near = (abs(x - x[it]) <= across) & (abs(y - y[it]) <= down)
                is_near |= cause[it] == TIMEOUT  # one finding, wherever the clock caught them
                is_near &= is_left & (cause == cause[it])
                is_left &= ~is_near
                yield rows[is_near[spot_of]]

    def _share(self, persona: int, rows: Integers) -> Share:
        runs, causes = self._run[rows], self._cause[rows].tolist()
        visits = self._visitors[persona].to(runs.tolist())
        return Share(
            persona=self._results[persona].persona.name,
            failures=len(runs),
            stalls=causes.count(STALL) + causes.count(TIMEOUT),
            visits=visits.runs,
            restarts=visits.restarts,
            attempts_ended=int(np.count_nonzero(self._is_whole[persona][runs])),
            attempts=self._attempts[persona],
        )

    def trouble(self, rows: Integers) -> Trouble:
        personas = self._persona[rows]
        shares = [self._share(it, rows[personas == it]) for it in sorted(set(personas.tolist()))]
        cells = Counter(zip(self._x[rows].tolist(), self._y[rows].tolist(), strict=True))
        return Trouble(
            sorted(shares, key=lambda it: -it.rate),
            int(np.bincount(self._cause[rows]).argmax()),
            [cell for cell, _ in cells.most_common()],
            Counter(it for it in self._mistake[rows].tolist() if it != NOWHERE),
        )

    def example(self, rows: Integers, trouble: Trouble, persona: str) -> Replay:
        """Of the persona's failures here, the most typical: by mistake, then cause, then place."""
        number = [it.persona.name for it in self._results].index(persona)
        rows = rows[self._persona[rows] == number]
        mistake = max(trouble.mistakes, key=trouble.mistakes.__getitem__, default=NOWHERE)
        unlike: list[NDArray[np.generic]] = [
            abs(self._x[rows] - trouble.cells[0][0]),
            self._cause[rows] != trouble.cause,
            self._mistake[rows] != mistake,
        ]
        return self._results[number].runs.replay(int(self._run[rows[np.lexsort(unlike)[0]]]))
