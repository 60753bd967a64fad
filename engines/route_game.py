"""What the contract adds for a game in which a network presses buttons on its way to a goal."""

from abc import abstractmethod
from collections.abc import Callable, Set
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from engines.game import Game, Ray
from engines.hooks import Vector, World
from engines.records import Table
from engines.route import Bounds, Guide, Mask, Move, Survey, one_layer
from engines.senses import SenseSettings
from levels.level import Level
from levels.shapes import Cell

WINDOWS_TO_COMPILE = 16  # leaps, among which one is sure to have a timing window


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class RouteGame(Game):
    method: str = "route"
    outputs: tuple[str, ...]  # a network's outputs
    classic_outputs: int  # how many of them the source system's players had
    echo_labels: tuple[str, ...]
    route_labels: tuple[str, ...]  # the senses of a player who knows the route
    instinct: Path  # the network that personas start from; without the file they start from nothing
    is_piloted: bool = False  # the pilot makes every move, and a network's outputs only set its style
    heuristics: tuple[str, ...] = ()  # for each output, a route sense that is 1 when it seems wise and else -1

    goal_height: ClassVar[int] = 1  # tiles of goal that the player cannot pass without touching
    has_pilot: ClassVar[bool] = False  # see `hooks.pilot`
    enemies_roam: ClassVar[bool] = False  # so those elsewhere in a level matter to any part of it

    @abstractmethod
    def sense_labels(self, settings: SenseSettings) -> list[str]: ...

    @abstractmethod
    def rays(self, state: Any, settings: SenseSettings, senses: Vector) -> list[Ray]: ...

    @abstractmethod
    def route_rays(self, state: Any, world: World, waypoints: Table, place: int) -> list[Ray]:
        """What a player who knows the route attends to, having last stood at `place`."""

    @abstractmethod
    def survey(self, world: World, spawn: tuple[int, int], check: Callable[[], None] = lambda: None) -> Survey:
        """`check` is to be called now and then; it raises if the work has been cancelled."""

    def deeper_survey(
        self, world: World, spawn: tuple[int, int], usual: Survey, check: Callable[[], None] = lambda: None
    ) -> Survey:
        """With moves that are costly to find, for a level that the usual ones do not finish."""
        return usual

    def compile_surveys(self, world: World, spawn: tuple[int, int]) -> None:
        """Use each kernel that surveys need, as briefly as can be."""
        moves = self.survey(world, spawn).moves
        for leap in moves[np.argsort(-moves["risk"])[:WINDOWS_TO_COMPILE]]:
            self.timing_window(world, leap)

    def guide(self, world: World) -> Guide:
        """For a survey that has none."""
        return one_layer(np.zeros(0))

    def taken(self, state: Any, world: World, pickups: Set[Cell]) -> set[Cell]:
        """Those of these pickups that have gone. There is at least one to ask about."""
        columns = [x for x, _ in pickups]
        changed = self.scene(state, world, min(columns), max(columns) + 1).changed
        return {(x, y) for x, y, sprite in changed if (x, y) in pickups and sprite == "air"}

    def invisible_cells(self, world: World) -> Mask | None:
        """Those that play otherwise than they look."""
        return None

    def as_seen(self, world: World) -> World:
        """For a player who does not know of them."""
        return world

    def cockpit(self, blank: Table) -> Any:
        """A pilot's working memory, given a blank state."""
        return 0

    @abstractmethod
    def bounds(self, world: World, spawn: tuple[int, int]) -> Bounds | None:
        """None if nothing can be ruled out. A wrong `can_win=False` is the worst fault that a game can have."""

    def obstacle(self, level: Level, bounds: Bounds) -> tuple[str, Cell] | None:
        """Why a level has no route, and where, if it is not simply that the goal is out of reach."""
        return None

    def dead_ends_with(self, world: World, spawn: tuple[int, int], gains: int) -> Mask | None:
        """[place]: neither the goal nor any further gain is in reach with these. None if there are no gains."""
        return None

    def least_frames(self, world: World, spawn: tuple[int, int]) -> int:
        """That any win must take."""
        return 0

    def hindrance(self, level: Level, farthest: Cell) -> tuple[str, Cell] | None:
        """What seems to stop a player who gets no farther than this, and where it is."""
        return None

    @abstractmethod
    def timing_window(self, world: World, leap: Move) -> int | None:
        """For how many frames in a row the leap can be started, or None if timing is not what decides it."""

    def pace(self, world: World, forbidden: int) -> float:
        """The top speed of a player who never uses these controls, as a share of that of one who does."""
        return 1.0
