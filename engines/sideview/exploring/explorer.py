"""Explores a level outward from the spawn, with a layer of nodes for each stage that the hero gets to."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from engines.environment import Start, advance, start_states
from engines.graph import UNREACHED, distances_to
from engines.records import Table, concatenated, new, table, zeros
from engines.route import MOST_NODES, NOWHERE, Grid, Move, Survey
from engines.sideview.data import LEFT, NONE, ONE_WAY, RIGHT, SOLID, TIMED, Terrain
from engines.sideview.exploring.expander import Expander, Expansion, Repertoire
from engines.sideview.exploring.expanding import Find, Node, Touches
from engines.sideview.exploring.frontier import frontier_for
from engines.sideview.exploring.kernel import ADD_NODE, LINK, work_on_node
from engines.sideview.exploring.linking import MOST_LAYERS, MOST_RIDES, Graph, Tally
from engines.sideview.exploring.trials import BLANK, LONGEST_TRIAL, WORKING, Bench, Trial
from engines.sideview.survey import longest_wait, with_tracks_as_floors
from engines.state import PLAYING

MOST_STEPS = 400_000_000  # after which the nodes that are left stay unexplored
DEEP_STEPS, LEAST_DEEP_STEPS = 40_000_000, 4_000_000
DEEP_BATCH = 8  # nodes
NO_LIMIT = np.iinfo(np.int32).max


def _grown(rows: Table, least: int) -> Table:
    return rows if len(rows) >= least else concatenated([rows, zeros(least, rows.dtype)])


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
        repertoire: Repertoire,
        objectives: NDArray[np.int32],
        check: Callable[[], None],
    ) -> None:
        self._guide, self._check, self._wait = repertoire.guide, check, longest_wait(world)
        self.grid = Grid(*world.cells.shape[::-1])
        with_enemies = _held_still(world)
        self._world = with_enemies._replace(homes=world.homes[:0])
        self._usual = Expander(states, self._world, repertoire, objectives, is_deep=False)
        self._deep = Expander(states, with_enemies, repertoire, objectives, is_deep=True)
        most_layers = min(MOST_NODES // self.grid.plane, MOST_LAYERS)
        self._graph = Graph(
            np.zeros(most_layers, np.int64),
            np.zeros(most_layers * self.grid.plane, np.int32),
            table(Node, 1),
            zeros(1, states),
            table(Move, 0),
            table(Touches, 0),
            new(Tally, layers=1, most_layers=most_layers),
        )
        self._bench = Bench(zeros(BLANK + 1, states), self._world, objectives, new(Trial, mask=self._guide.mask))
        self._bench.states["frame_limit"][BLANK] = NO_LIMIT
        self._frontier, self._has_won = frontier_for(world), False
        self._work = 0  # steps, with those that were taken over, so that a limit falls as in a fresh survey
        self._land(spawn)

    def _change_graph(self, task: int, bench: Bench, row: int, finds: Table) -> None:
        work_on_node(bench.states, task, bench, self._graph, row, self._guide.scripts, np.zeros(0, np.int64), finds)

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
                self._change_graph(ADD_NODE, bench, NONE, table(Find, 0))
                return

    def _link(self, row: int, expansion: Expansion, world: Terrain) -> None:
        graph, more = self._graph, len(expansion.finds) + MOST_RIDES
        nodes, moves = graph.tally.nodes + more, graph.tally.moves + more
        self._graph = graph._replace(
            nodes=_grown(graph.nodes, nodes),
            snapshots=_grown(graph.snapshots, nodes),
            moves=_grown(graph.moves, moves),
            touches=_grown(graph.touches, moves),
        )
        self._change_graph(LINK, self._bench._replace(world=world), row, expansion.finds)
        self._work += expansion.steps
        self._has_won = self._has_won or bool(expansion.finds["move"]["wins"].any())

    def _expand(self, rows: Sequence[int], expander: Expander) -> None:
        for row, it in zip(rows, expander.expansions(self._graph, rows), strict=True):
            self._link(row, it, expander.world)
        self._check()

    @property
    def steps(self) -> int:
        return self._usual.steps + self._deep.steps

    def _explore(self) -> None:
        while self._work < MOST_STEPS and (
            rows := self._frontier.take(self._graph.nodes["place"][: self._graph.tally.nodes], self._has_won)
        ):
            self._expand(rows, self._usual)

    def explore(self) -> None:
        self._explore()
        self._usual.remember()

    def deepen(self, is_enough: Callable[[], bool]) -> None:
        """Try the deep scripts too, among enemies. The way on is likeliest from the nodes that were found last."""
        began, done = self._work, set[int]()
        while self._work < began + DEEP_STEPS and not (
            is_enough() and (self._work > began + LEAST_DEEP_STEPS or not done)
        ):
            rows = [row for row in range(self._graph.tally.nodes - 1, -1, -1) if row not in done][:DEEP_BATCH]
            if not rows:
                return
            self._expand(rows, self._deep)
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
            graph.moves[: tally.moves].copy(),
            rests,
            entrance,
            self._wait,
            self.steps,
            is_local=is_local,
            guide=guide,
            left_out=self._frontier.left_out(),
        )


def leads_to_a_win(survey: Survey) -> bool:
    moves, ends = survey.moves, np.full(len(survey.rests), UNREACHED)
    ends[moves["source"][moves["wins"]]] = 0
    return bool(distances_to(ends, moves["source"], moves["target"], 1)[survey.entrance] != UNREACHED)
