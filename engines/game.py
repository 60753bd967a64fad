"""The Python half of the game contract; `engines.hooks` is the compiled half."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from engines.hooks import Vector, World
from engines.records import Table
from engines.route import Bounds, Move, Survey
from engines.senses import SenseSettings
from levels.level import Level, Rulebook, Settings


class Control(NamedTuple):
    """One thing that a player can do."""

    name: str
    bits: int  # what it adds to an action
    keys: tuple[str, ...]
    finger: int  # controls on one finger change together, with one timing error


class Cause(NamedTuple):
    name: str
    phrase: str  # completes "Players ..."
    follows_a_leap: bool = False  # a tight jump over the place is likely to be why
    builds_up: bool = False  # what happened in earlier sections has a part in it


SHARED_CAUSES = (Cause("timeout", "run out of time", builds_up=True), Cause("stall", "get stuck"))


class Figure(NamedTuple):
    """Something to draw, by the middle of its lower edge, with the box that the rules use."""

    sprite: str
    x: float
    y: float
    width: float
    height: float
    mirrored: bool = False
    size: float = 1  # tiles a side at which the sprite is drawn


class Scene(NamedTuple):
    """One frame, as names and places. It overlays the level's tiles, without spawn and enemies."""

    player: Figure
    figures: list[Figure]
    changed: list[tuple[int, int, str]]  # column, row, and the sprite now there; "air" for none
    readout: str = ""  # what a person playing needs to know, such as health


class Ray(NamedTuple):
    """A line from the player that shows one sense."""

    x: float
    y: float
    hit: bool


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Game(Rulebook, ABC):
    title: str
    states: np.dtype[Any]
    look: Path  # a file of pixel art
    campaign: Path  # a project of shipped levels
    controls: tuple[Control, ...]
    causes: tuple[Cause, ...]
    outputs: tuple[str, ...]  # a network's outputs
    classic_outputs: int  # how many of them the source system's players had
    echo_labels: tuple[str, ...]
    route_labels: tuple[str, ...]  # the senses of a player who knows the way
    instinct: Path  # the network that personas start from; without the file they start from nothing
    urges: tuple[str, ...] = ()  # for each output, a route sense that is 1 when it seems wise and else -1
    is_top_down: bool = False  # so a row says as much about a place as a column does

    @abstractmethod
    def build(self, level: Level) -> World:
        """The arrays that the hooks read. Kernels check no bounds, so refuse here whatever would not fit."""

    @abstractmethod
    def blank_level(self, columns: int, rows: int) -> str:
        """The text of a new, playable level."""

    @abstractmethod
    def sense_labels(self, settings: SenseSettings) -> list[str]: ...

    @abstractmethod
    def rays(self, state: Any, settings: SenseSettings, senses: Vector) -> list[Ray]: ...

    @abstractmethod
    def route_rays(self, state: Any, world: World, guide: Table, place: int) -> list[Ray]:
        """What a player who knows the way attends to, having last stood at `place`."""

    @abstractmethod
    def abilities(self, settings: Settings) -> list[tuple[str, str]]:
        """What these settings let a player do, measured in the engine: each a label and its value."""

    @abstractmethod
    def arcs(self, level: Level, cell: tuple[int, int]) -> list[Table]:
        """The `Position`s of the player's main moves from a cell, to draw under the pointer."""

    @abstractmethod
    def scene(self, state: Any, world: World, left: float, right: float) -> Scene:
        """What to draw between two columns."""

    @abstractmethod
    def survey(self, world: World, spawn: tuple[int, int], check: Callable[[], None] = lambda: None) -> Survey:
        """`check` is to be called now and then; it raises if the work has been cancelled."""

    @abstractmethod
    def bounds(self, world: World, spawn: tuple[int, int]) -> Bounds | None:
        """None if nothing can be ruled out. A wrong `can_win=False` is the worst fault that a game can have."""

    @abstractmethod
    def timing_window(self, world: World, leap: Move) -> int | None:
        """For how many frames in a row the leap can be started, or None if timing is not what decides it."""

    @abstractmethod
    def practice_level(self, random: np.random.Generator) -> Level:
        """A short random level, of the kind on which the instinct is trained."""

    def bits_of(self, names: tuple[str, ...]) -> int:
        """The action bits of the named controls that this game has."""
        return sum(control.bits for control in self.controls if control.name in names)
