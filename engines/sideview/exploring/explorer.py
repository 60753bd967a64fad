"""Explores a level outward from the spawn, with a layer of nodes for each stage that the hero gets to."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from engines.environment import Start, advance, start_states
from engines.graph import UNREACHED, distances_to
from engines.records import Table, new, table
from engines.route import MOST_NODES, NOWHERE, Grid, Guide, Move, Survey
from engines.sideview.data import LEFT, NONE, ONE_WAY, RIGHT, SOLID, TIMED, Terrain
from engines.sideview.exploring.expanding import MOST_LAYERS, Graph, Node, Tally, Touches, expand
from engines.sideview.exploring.trials import BLANK, FIRST_SNAPSHOT, LONGEST_TRIAL, WORKING, Bench, Trial
from engines.sideview.scripts import DEEP
from engines.sideview.survey import longest_wait, with_tracks_as_floors
from engines.state import PLAYING

SPARE_NODES = 512  # more than one node leads to
MOST_STEPS = 400_000_000  # after which the nodes that are left stay unexplored
DEEP_STEPS, LEAST_DEEP_STEPS = 40_000_000, 4_000_000
DEEP_BATCH = 8  # nodes
NO_LIMIT = np.iinfo(np.int32).max


def _grown(rows: Table, least: int) -> Table:
    if len(rows) >= least:
        return rows
    grown = np.zeros(2 * least, rows.dtype)
    grown[: len(rows)] = rows
    return grown


def _held_still(world: Terrain) -> Terrain:
    """Whatever is there only at times stands in as a one-way floor. Its timing is the player's to find."""
    cells = world.cells.copy()
    is_timed = cells["traits"] & TIMED != 0
    cells["traits"][is_timed] ^= SOLID | ONE_WAY
    cells["mark"][is_timed] = NONE
    return with_tracks_as_floors(world._replace(cells=cells))


class Explorer:
    def __init__(
        self,
        states: np.dtype[np.void],
        world: Terrain,
        spawn: tuple[int, int],
        guide: Guide,
        objectives: NDArray[np.int32],
        check: Callable[[], None],
        most_steps: int = MOST_STEPS,
    ) -> None:
        self._guide, self._check, self._wait = guide, check, longest_wait(world)
        self.grid = Grid(*world.cells.shape[::-1])
        self._with_enemies = _held_still(world)
        self._world = self._with_enemies._replace(homes=world.homes[:0])
        most_layers = min(MOST_NODES // self.grid.plane, MOST_LAYERS)
        self._graph = Graph(
            np.zeros(most_layers, np.int64),
            np.zeros(most_layers * self.grid.plane, np.int32),
            table(Node, SPARE_NODES),
            table(Move, 0),
            table(Touches, 0),
            new(Tally, layers=1, most_layers=most_layers),
        )
        self._bench = Bench(
            np.zeros(FIRST_SNAPSHOT + SPARE_NODES, states), self._world, objectives, new(Trial, mask=guide.mask)
        )
        self._bench.states["frame_limit"][BLANK] = NO_LIMIT
        self._expanded, self._most_steps = 0, most_steps
        self._land(spawn)
        self._explore()

    def _land(self, spawn: tuple[int, int]) -> None:
        """The first node is where a hero who lets go at the spawn comes to rest, or else where one who steers does."""
        bench, states = self._bench, self._bench.states[WORKING : WORKING + 1]
        for action in (0, RIGHT, LEFT):
            states[:] = bench.states[BLANK]
            start_states(states, self._world, new(Start, column=spawn[0], row=spawn[1]))
            trace = advance(states.copy(), self._world, np.full(LONGEST_TRIAL, action))
            frames = int(np.argmax(trace["place"] != NOWHERE)) + 1
            position = advance(states, self._world, np.full(frames, action))[-1]
            if position.place != NOWHERE and states["status"][0] == PLAYING:
                bench.trial.place, bench.trial.stage = position.place, position.stage & self._guide.mask
                expand(bench.states, bench, self._graph, NONE, self._guide.scripts, np.zeros(0, np.int64))
                return

    def _expand(self, row: int, is_deep: bool) -> None:
        graph, scripts = self._graph, self._guide.scripts
        chosen = np.flatnonzero((scripts["kind"] == DEEP) == is_deep)
        chosen = chosen[np.argsort(scripts["kind"][chosen], kind="stable")]
        nodes, most_moves = (
            _grown(graph.nodes, graph.tally.nodes + SPARE_NODES),
            graph.tally.moves + 2 * len(chosen) + 2,
        )
        self._graph = graph._replace(
            nodes=nodes, moves=_grown(graph.moves, most_moves), touches=_grown(graph.touches, most_moves)
        )
        states = _grown(self._bench.states, FIRST_SNAPSHOT + graph.tally.nodes + SPARE_NODES)
        self._bench = self._bench._replace(states=states, world=self._with_enemies if is_deep else self._world)
        expand(states, self._bench, self._graph, row, scripts, chosen)
        self._check()

    @property
    def steps(self) -> int:
        return int(self._bench.trial.steps)

    def _explore(self) -> None:
        while self._expanded < self._graph.tally.nodes and self.steps < self._most_steps:
            self._expand(self._expanded, is_deep=False)
            self._expanded += 1

    def deepen(self, is_enough: Callable[[], bool]) -> None:
        """Try the deep scripts too, among enemies. The way on is likeliest from the nodes that were found last."""
        began, done = self.steps, set[int]()
        while self.steps < began + DEEP_STEPS and not (
            is_enough() and (self.steps > began + LEAST_DEEP_STEPS or not done)
        ):
            rows = [row for row in range(self._graph.tally.nodes - 1, -1, -1) if row not in done][:DEEP_BATCH]
            if not rows:
                return
            for row in rows:
                self._expand(row, is_deep=True)
            done.update(rows)
            self._explore()

    @property
    def touches(self) -> Table:
        return self._graph.touches[: self._graph.tally.moves]

    def survey(self) -> Survey:
        graph, tally = self._graph, self._graph.tally
        rests = np.zeros(tally.layers * self.grid.plane, bool)
        nodes = graph.nodes[: tally.nodes]
        rests[nodes["number"]] = nodes["rests"]
        guide = self._guide._replace(stages=graph.stages[: tally.layers].copy())
        entrance = int(nodes["number"][0]) if len(nodes) else 0
        is_local = not (self._world.cells["exit"] != NONE).any()
        return Survey(
            graph.moves[: tally.moves].copy(), rests, entrance, self._wait, self.steps, is_local=is_local, guide=guide
        )


def leads_to_a_win(survey: Survey) -> bool:
    moves, ends = survey.moves, np.full(len(survey.rests), UNREACHED)
    ends[moves["source"][moves["wins"]]] = 0
    return bool(distances_to(ends, moves["source"], moves["target"], 1)[survey.entrance] != UNREACHED)
