"""A level built for its game, and the kernels that start and step it."""

from functools import cached_property
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from engines.compiling import entry, inner
from engines.game import Game
from engines.hooks import Vector, World, begin, endow, foothold, perceive, random_action, sense, stage, step
from engines.records import Int, Record, Table, new, table, zeros
from engines.rng import Rng, scramble
from engines.route import Belief, Grid, Guide
from engines.route_game import RouteGame
from engines.senses import SenseSettings, Sensors, sensors_of
from engines.state import FRAMES_PER_SECOND, State
from levels.legend import Role
from levels.level import Level

Actions = NDArray[np.int32]  # one per frame

LONGEST_RANDOM_HOLD = 40  # frames


class Start(Record):
    """Where and when an episode begins."""

    seed: int
    column: Int
    row: Int
    clock: Int
    gains: Int  # that it starts with


class Position(Record):
    x: float
    y: float
    place: Int
    stage: int


@inner
def start_episode(state: State, world: World, start: Start) -> None:
    """`state` must be a copy of `Environment.blank`."""
    state.rng.counter = scramble(start.seed)
    state.clock = start.clock
    begin(state, world, int(start.column), int(start.row))
    endow(state, world, int(start.gains))


@entry
def start_states(states: Table, world: World, start: Start) -> None:
    start_episode(states[0], world, start)


@inner
def _note(position: Position, state: State, world: World) -> None:
    position.x, position.y, position.place, position.stage = (
        state.x,
        state.y,
        foothold(state, world),
        stage(state, world),
    )


@entry
def _locate(states: Table, world: World, positions: Table) -> None:
    for index in range(len(states)):
        _note(positions[index], states[index], world)


@entry
def _advance(states: Table, world: World, actions: Actions, trace: Table) -> None:
    state = states[0]
    for frame in range(len(actions)):
        step(state, world, int(actions[frame]))
        _note(trace[frame], state, world)


@entry
def _sense(states: Table, world: World, sensors: Sensors, senses: Vector) -> None:
    sense(states[0], world, sensors, senses)


@entry
def _perceive(states: Table, world: World, waypoints: Table, belief: Belief, senses: Vector) -> None:
    perceive(states[0], world, waypoints, belief, senses)


def advance(states: Table, world: World, actions: Any) -> Table:
    """Play one frame per action, and return a `Position` for each. A finished episode stays as it is."""
    frames = np.array(actions, np.int32, ndmin=1)
    trace = table(Position, len(frames))
    _advance(states, world, frames, trace)
    return trace


class Environment:
    """States pass through here as arrays of one, so `.copy()` is a snapshot."""

    def __init__(self, level: Level) -> None:
        self.level = level
        self.game = cast(Game, level.rulebook)
        self.world = self.game.build(level)
        self.spawn = (level.cells(Role.SPAWN) or [(0, 0)])[0]
        self.grid = Grid(level.columns, level.rows)
        self.frame_limit = round(level.settings.time_limit * FRAMES_PER_SECOND)

    @property
    def route_game(self) -> RouteGame:
        return cast(RouteGame, self.game)

    @cached_property
    def guide(self) -> Guide:
        return self.route_game.guide(self.world)

    def blank(self, count: int = 1) -> Table:
        states = zeros(count, self.game.states)
        states["frame_limit"] = self.frame_limit
        return states

    def starts(self, seeds: Any, cell: tuple[int, int] | None = None) -> Table:
        """One start per seed, at the spawn unless a cell is given."""
        starts = table(Start, len(seeds))
        starts["seed"] = seeds
        starts["column"], starts["row"] = cell or self.spawn
        return starts

    def start(self, start: Start | None = None) -> Table:
        states = self.blank()
        start_states(states, self.world, self.starts([0])[0] if start is None else start)
        return states

    def advance(self, states: Table, actions: Any) -> Table:
        return advance(states, self.world, actions)

    def positions(self, states: Table) -> Table:
        positions = table(Position, len(states))
        _locate(states, self.world, positions)
        return positions

    def sense(self, states: Table, settings: SenseSettings) -> Vector:
        senses = np.zeros(len(self.route_game.sense_labels(settings)), np.float32)
        _sense(states, self.world, sensors_of(settings), senses)
        return senses

    def perceive(self, states: Table, waypoints: Table, belief: Belief) -> Vector:
        senses = np.zeros(len(self.route_game.route_labels), np.float32)
        _perceive(states, self.world, waypoints, belief, senses)
        return senses

    def random_actions(self, frames: int, seed: int) -> Actions:
        """Button runs of the kind that the solver tries, mostly one way."""
        rng, state, random = new(Rng, counter=scramble(seed)), self.start()[0], np.random.default_rng(seed)
        lengths = random.integers(1, LONGEST_RANDOM_HOLD, frames // (LONGEST_RANDOM_HOLD // 4) + 1)
        heading = 1 if self.spawn[0] < self.level.columns / 2 else -1
        actions = np.array([random_action(state, rng, heading) for _ in lengths], np.int32)
        return np.resize(actions.repeat(lengths), frames)
