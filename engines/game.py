"""The Python half of the game contract; `engines.hooks` is the compiled half."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.hooks import World
from engines.records import Table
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
    angle: float = 0  # degrees clockwise, about the sprite's middle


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
    method: str  # the name of the way in which it is solved and probed
    states: np.dtype[Any]
    look: Path  # a file of pixel art
    campaign: Path  # a project of shipped levels
    controls: tuple[Control, ...]
    causes: tuple[Cause, ...]
    is_side_view: ClassVar[bool] = False  # drawn with its floor at the bottom, and figures behind tiles
    is_random: bool = False  # the seed deals a different game, so a person gets a new one at each try
    has_ghosts: bool = True  # one player can be drawn in another's world
    view_scale: float | None = 1  # how much a viewport shows, beside a side-view game's; None for the whole level
    # Tiles across and down within which failures are one trouble spot; None if the place says nothing.
    spot_reach: tuple[int, int] | None = (4, 8)

    @abstractmethod
    def build(self, level: Level) -> World:
        """The arrays that the hooks read. Kernels check no bounds, so refuse here whatever would not fit."""

    @abstractmethod
    def blank_level(self, columns: int, rows: int) -> str:
        """The text of a new, playable level."""

    @abstractmethod
    def practice_level(self, random: np.random.Generator) -> Level:
        """A short random level, of the kind on which players are pretrained."""

    @abstractmethod
    def abilities(self, settings: Settings) -> list[tuple[str, str]]:
        """What these settings let a player do, measured in the engine: each a label and its value."""

    def arcs(self, level: Level, cell: tuple[int, int]) -> list[Table]:
        """The `Position`s of the player's main moves from a cell, to draw under the pointer."""
        return []

    @abstractmethod
    def scene(self, state: Any, world: World, left: float, right: float) -> Scene:
        """What to draw between two columns."""

    def controls_in(self, world: World) -> tuple[Control, ...]:
        """Those that do anything in this level."""
        return self.controls

    def restart_cell(self, state: Any, world: World) -> tuple[int, int] | None:
        """Where a person who has lost tries again, if the game has checkpoints."""
        return None

    def held(self, actions: NDArray[np.int32]) -> NDArray[np.bool_]:
        """[control, action]: whether the action uses the control."""
        return np.array([actions & control.bits != 0 for control in self.controls])

    def bits_of(self, names: Collection[str]) -> int:
        """The action bits of the named controls that this game has."""
        return sum(control.bits for control in self.controls if control.name in names)

    def names_of(self, bits: int) -> tuple[str, ...]:
        """The controls that these action bits use."""
        return tuple(control.name for control in self.controls if control.bits & bits)
