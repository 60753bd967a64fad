"""A network's shape, and the batches of episodes that it plays."""

import threading
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.environment import Environment
from engines.episodes import FRAMES_PER_POINT, Episode, Point, Press
from engines.hooks import Vector
from engines.records import Record, Table, concatenated, copied, dtype_of, new, table
from engines.route import NOWHERE, Guide, Mask
from engines.route_game import RouteGame
from engines.senses import SenseSettings, Sensors, sensors_of
from evolution.algorithms.genetic import Genomes
from evolution.jobs import NEVER, Stop
from evolution.results.model import Runs
from evolution.routes.first_sight import full_knowledge
from evolution.routes.habits import NOBODY
from evolution.routes.kernels.attention import Sight
from evolution.routes.kernels.hands import Habits
from evolution.routes.kernels.network import LANES, Wiring, laid_out
from evolution.routes.kernels.play import Agent, Limits, Log, Players, Scratch, play
from evolution.settings.presets import NetworkSettings

ROUTE_HIDDEN = 64
RECOVERY_FRAMES = 150  # before a stall
WORK_PER_FRAME = 3  # beside 1 for a frame of a rollout, which needs no senses or network
FULL_EFFORT, MUTANTS_EFFORT = 360, 72  # see `Limits.effort`

_ANY_FLOOR = np.zeros(0, bool)
_NO_LOG = Log(table(Press, 0), table(Point, 0), np.zeros(0, np.float32), np.zeros((0, 0), np.float32), _ANY_FLOOR)


@dataclass(frozen=True)
class Architecture:
    wiring: Wiring
    senses: SenseSettings

    @classmethod
    def classic(cls, game: RouteGame, settings: NetworkSettings) -> "Architecture":
        knows_route = settings.senses.kind == "route"
        senses = len(game.route_labels if knows_route else game.sense_labels(settings.senses))
        wiring = new(
            Wiring,
            senses=senses,
            inputs=senses + len(game.echo_labels) * settings.action_feedback + settings.memory,
            hidden=settings.hidden,
            actions=game.classic_outputs,
            memory=settings.memory,
            echoes=settings.action_feedback,
            knows_route=knows_route,
        )
        return cls(wiring, settings.senses)

    @classmethod
    @cache
    def for_routes(cls, game: RouteGame) -> "Architecture":
        count = len(game.route_labels)
        wiring = new(
            Wiring,
            senses=count,
            inputs=count,
            hidden=ROUTE_HIDDEN,
            actions=len(game.outputs),
            knows_route=True,
            sets_style=game.is_piloted,
        )
        return cls(wiring, SenseSettings())

    @cached_property
    def sensors(self) -> Sensors:
        return sensors_of(self.senses)

    @cached_property
    def weight_count(self) -> int:
        wiring = self.wiring
        return int((wiring.inputs + 1) * wiring.hidden + (wiring.hidden + 1) * (wiring.actions + wiring.memory))


class Played(NamedTuple):
    episodes: Table
    presses: Table
    points: Table


_LOG_TABLES = threading.local()


def _log_table(record: type[Record], rows: int) -> Table:
    """Each thread writes over its last one, since the first touch of fresh memory is slow."""
    tables: dict[str, Table] = vars(_LOG_TABLES)
    if record.__name__ not in tables or len(tables[record.__name__]) < rows:
        tables[record.__name__] = np.empty(rows, dtype_of(record))
    return tables[record.__name__][:rows]


class Evaluator:
    """One kind of player on one level. It holds working memory, so each thread needs its own."""

    def __init__(
        self,
        env: Environment,
        waypoints: Table,
        architecture: Architecture,
        habits: Habits,
        limits: Limits,
        stop: Stop = NEVER,
        guide: Guide | None = None,
        sight: Sight | None = None,
    ) -> None:
        self._sight = sight or full_knowledge(env)
        self.env, self.steps, self._stop = env, 0, stop
        self._waypoints, self._architecture, self._habits, self._limits = waypoints, architecture, habits, limits
        self._sensors, self._states = architecture.sensors, env.blank(2)
        self._guide, limits.plane = guide or env.guide, env.grid.plane
        wiring = architecture.wiring
        sizes = wiring.inputs, wiring.hidden + LANES, wiring.actions + wiring.memory + LANES
        inputs, hidden, outputs = (np.zeros(size, np.float32) for size in sizes)
        self._scratch = Scratch(table(Agent, 2), inputs, hidden, outputs, env.route_game.cockpit(env.blank()))

    def set_down(self, episodes: Table) -> None:
        """Make each start at its node, with what has been gained by then."""
        start, grid = episodes["start"], self.env.grid
        start["column"], start["row"] = grid.cells(episodes["node"])
        start["gains"] = self._guide.gains_at(episodes["node"], grid)

    def evaluate(self, genomes: Genomes, starts: Table, seed: int = 0, logged: bool = False) -> Played:
        """Every genome plays every start, with the same random numbers. Episodes are ordered by genome, then start."""
        episodes = starts.take(np.tile(np.arange(len(starts)), len(genomes)))
        episodes["team"] = np.arange(len(genomes)).repeat(len(starts))
        teams = np.arange(len(genomes), dtype=np.int32)[:, None]
        return self.play(self.players(genomes, teams, np.array([seed])), episodes, logged)

    def players(
        self, genomes: Genomes, teams: NDArray[np.int32], seeds: NDArray[np.int64], cohort: Table = NOBODY
    ) -> Players:
        """`teams` and `seeds` have a column for each section of the waypoints."""
        if genomes.shape[1] != self._architecture.weight_count:
            raise ValueError(f"genomes have {genomes.shape[1]} weights, not {self._architecture.weight_count}")
        return Players(laid_out(genomes), teams, seeds, self._architecture.wiring, self._sensors, self._habits, cohort)

    def play(self, players: Players, episodes: Table, logged: bool, route_floors: Mask = _ANY_FLOOR) -> Played:
        log = _NO_LOG
        if logged:
            rows = self._most_frames(episodes)
            points = _log_table(Point, rows // FRAMES_PER_POINT + 2 * len(episodes))
            log = log._replace(presses=_log_table(Press, rows), points=points, route_floors=route_floors)
        self._run(players, episodes, log)
        presses = log.presses[: episodes["press_count"].sum()]
        points = log.points[: episodes["point_count"].sum()]
        return Played(episodes, copied(presses), copied(points))

    def explore(self, genome: Vector, episodes: Table, noise: Vector) -> NDArray[np.float32]:
        """Play with noise on the outputs, and return every decision; see `Log`."""
        wiring = self._architecture.wiring
        rows = self._most_frames(episodes) // self._habits.think_frames + len(episodes)
        decisions = np.empty((rows, wiring.inputs + wiring.actions + 2), np.float32)
        players = self.players(genome[None], np.zeros((1, 1), np.int32), np.zeros(1, np.int64))
        self._run(players, episodes, _NO_LOG._replace(noise=noise, decisions=decisions))
        return decisions[: episodes["decision_count"].sum()].copy()

    def _most_frames(self, episodes: Table) -> int:
        """Logs get room for the worst case, since pages that are never written cost nothing."""
        return len(episodes) * min(int(self._limits.frames), self.env.frame_limit)

    def _run(self, players: Players, episodes: Table, log: Log) -> None:
        route = self._waypoints, self._guide, self._sight
        self._stop.run(play, self._states, self.env.world, *route, players, self._limits, episodes, self._scratch, log)
        self.steps += int(episodes["frames"].sum())


def limits(frames: int, stall_frames: int, finish_at: int = NOWHERE, by_advance: bool = False) -> Limits:
    return new(Limits, frames=frames, stall_frames=stall_frames, finish_at=finish_at, stalls_by_advance=by_advance)


def persona_limits(env: Environment, stall_frames: int, finish_at: int = NOWHERE, recovers: bool = True) -> Limits:
    """A persona that is stuck lets its pilot take over before it would stall. That is costly, so not all do."""
    ends = limits(env.frame_limit, stall_frames, finish_at)
    if env.route_game.has_pilot:
        ends.effort = FULL_EFFORT if recovers else MUTANTS_EFFORT
        ends.stuck_frames = (stall_frames - RECOVERY_FRAMES) * (recovers or env.route_game.is_piloted)
    return ends


def episodes_from(starts: Table, nodes: object) -> Table:
    """`nodes` are where those starts join the route."""
    episodes = table(Episode, len(starts))
    episodes["start"], episodes["node"] = starts, nodes
    return episodes


def work_of(episodes: Table) -> int:
    """A measure of processor time that is the same on every machine."""
    return int(WORK_PER_FRAME * episodes["frames"].sum() + episodes["imagined_frames"].sum())


def joined(parts: list[Played]) -> Played:
    """Several logs as one."""
    if len(parts) == 1:
        return parts[0]
    episodes, presses, points = map(concatenated, zip(*parts, strict=True))
    for first, count in (("first_press", "press_count"), ("first_point", "point_count")):
        episodes[first] = episodes[count].cumsum() - episodes[count]
    return Played(episodes, presses, points)


def runs_of(played: Played, route_lengths: NDArray[np.int64] | int) -> Runs:
    """`route_lengths` are the tiles from spawn to goal along each episode's route. Objectives count as more of it."""
    episodes = played.episodes
    lengths = np.maximum(route_lengths + episodes["first_objectives"], 1)
    began_at, got_to = (
        np.clip(1 - (episodes[f"{when}_remaining"] + episodes[f"{when}_objectives"]) / lengths, 0, 1).astype(np.float32)
        for when in ("first", "least")
    )
    got_to[episodes["won"]] = 1
    return Runs(episodes=episodes, presses=played.presses, began_at=began_at, got_to=got_to)
