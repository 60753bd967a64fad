"""Expands nodes side by side, unless an earlier version of the level had the same node among the same tiles."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.graph import Integers
from engines.records import Int, Record, Table, concatenated, copied, new, table, zeros
from engines.route import Guide
from engines.sideview.data import Terrain
from engines.sideview.envelope import Extra
from engines.sideview.exploring.expanding import Find
from engines.sideview.exploring.kernel import EXPAND, work_on_node
from engines.sideview.exploring.linking import Graph
from engines.sideview.exploring.trials import ORIGIN, Bench, Trial
from engines.sideview.movement import is_supported
from engines.sideview.recall import SURVEY_HOST, Flown, are_stale, conditions_in
from engines.sideview.scripts import DEEP, presses_of
from engines.sideview.sweeps import Sweep

_IGNORED_BY_TRIALS = {"advance"}  # fields of a cell
KEY_BYTES = 7  # so that a key fits a signed 64-bit field


class Repertoire(NamedTuple):
    """What the hero can do."""

    guide: Guide
    extras: Sequence[Extra] = ()
    looks_far: bool = True  # some ability may depend on tiles that the hero never comes near


class Origin(Record):
    sweep: Sweep
    key: int  # of its node and snapshot
    steps: int
    count: Int  # of its finds


class Expansion(NamedTuple):
    origin: Table  # one row
    finds: Table

    @property
    def steps(self) -> int:
        return int(self.origin["steps"][0])


def _key_of(graph: Graph, row: int) -> int:
    """A node's number is left out, since it depends on the order in which the layers were found."""
    node = graph.nodes[row]
    text = f"{node.place} {node.stage} {node.is_set_down} {node.rests}".encode()
    digest = hashlib.blake2b(text + graph.snapshots[row : row + 1].tobytes(), digest_size=KEY_BYTES).digest()
    return int.from_bytes(digest)


class Expander:
    """Tries either the deep scripts or all the others."""

    def __init__(
        self,
        states: np.dtype[np.void],
        world: Terrain,
        repertoire: Repertoire,
        objectives: NDArray[np.int32],
        is_deep: bool,
    ) -> None:
        guide, extras, looks_far = repertoire
        self.world, self.steps = world, 0  # that were simulated
        self._guide, self._objectives, self._host = guide, objectives, SURVEY_HOST.get()
        chosen = np.flatnonzero((guide.scripts["kind"] == DEEP) == is_deep)
        self._chosen = chosen[np.argsort(guide.scripts["kind"][chosen], kind="stable")]
        self._presses = [(it, presses_of(guide.scripts[self._chosen], it.button)) for it in extras if it.spent]
        self._used: list[Expansion] = []
        self._earlier: dict[int, Expansion] = {}
        self._conditions = *conditions_in(states, world), guide.checksum, guide.mask, objectives
        self._is_reusable = not (looks_far or is_deep)  # a deep script meets enemies, which come from anywhere
        if self._host and self._is_reusable:
            self._take_over(self._host.recall(self._conditions, Flown(world.cells, table(Origin, 0), table(Find, 0))))

    def _take_over(self, earlier: Flown | None) -> None:
        if earlier:
            origins, ends = earlier.origins, earlier.origins["count"].cumsum().tolist()
            is_stale = are_stale(origins["sweep"], earlier.cells, self.world, _IGNORED_BY_TRIALS)
            keys, starts = origins["key"].tolist(), [0, *ends]
            for row in np.flatnonzero(~is_stale).tolist():
                self._earlier[keys[row]] = Expansion(origins[row : row + 1], earlier.leaps[starts[row] : ends[row]])

    def _scripts_for(self, hero: Any) -> Integers:
        """Those that need no more air jumps or dashes than are left."""
        is_possible = np.ones(len(self._chosen), bool)
        for extra, presses in () if is_supported(hero) else self._presses:
            is_possible &= presses <= max(extra.uses - hero[extra.spent], 0)
        return self._chosen[is_possible]

    def _expanded(self, graph: Graph, row: int, key: int) -> Expansion:
        chosen, trial = self._scripts_for(graph.snapshots[row].hero), new(Trial, mask=self._guide.mask)
        bench = Bench(zeros(ORIGIN + 1, graph.snapshots.dtype), self.world, self._objectives, trial)
        finds, origin = table(Find, 2 * len(chosen) + 1), table(Origin, 1)
        count = work_on_node(bench.states, EXPAND, bench, graph, row, self._guide.scripts, chosen, finds)
        origin[0] = trial.sweep, key, trial.steps, count
        return Expansion(origin, copied(finds[:count]))

    def expansions(self, graph: Graph, rows: Sequence[int]) -> list[Expansion]:
        keys = {row: _key_of(graph, row) for row in rows}
        due = [row for row, key in keys.items() if key not in self._earlier]
        each: Callable[..., Iterable[Expansion]] = self._host.map if self._host else map
        fresh = dict(zip(due, each(lambda row: self._expanded(graph, row, keys[row]), due), strict=True))
        self.steps += sum(it.steps for it in fresh.values())
        found = [fresh[row] if row in fresh else self._earlier[key] for row, key in keys.items()]
        self._used += found
        return found

    def remember(self) -> None:
        if self._host and self._is_reusable and self.steps:
            origins, finds = map(concatenated, zip(*self._used, strict=True))
            self._host.keep(self._conditions, Flown(self.world.cells.ravel(), origins, finds))
