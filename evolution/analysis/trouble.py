"""Sorts every failure into one group, by the jump that is to blame or else by its cause and place."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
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

NO_ROWS: Integers = np.zeros(0, np.int64)


def rows_by(keys: Integers) -> dict[int, Integers]:
    """The rows that hold each key, in order."""
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    return dict(zip(distinct.tolist(), np.split(order, starts)[1:], strict=True))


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
        return np.compress(runs[self._run[own]], own)

    def spots(self, rows: Integers) -> Iterator[Integers]:
        """These rows in groups of one cause, each around the commonest cell that is left."""
        across, down = self._env.game.spot_reach or self._env.grid
        at = defaultdict[tuple[int, int], dict[int, list[int]]](dict)  # by cause and column, and then by row
        for row, cause, x, y in np.column_stack([rows, self._cause[rows], self._x[rows], self._y[rows]]).tolist():
            at[cause, x].setdefault(y, []).append(row)
        spots = sorted((-len(own), cause, x, y) for (cause, x), column in at.items() for y, own in column.items())
        for _, cause, x, y in spots:
            if y in at[cause, x]:
                wide, high = self._env.grid if cause == TIMEOUT else (across, down)  # wherever the clock caught them
                columns = (at[cause, it] for it in range(x - wide, x + wide + 1))
                near = (it.pop(one) for it in columns for one in list(it) if abs(one - y) <= high)
                yield np.sort(np.concatenate(list(near)))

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
