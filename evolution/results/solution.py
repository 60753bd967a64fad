"""What a solver finds."""

from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray

from engines.route import Mask
from evolution.results.replay import Replay, Result, stored_as
from levels.level import Level
from levels.shapes import Cell

Verdict = Literal["beatable", "no-route", "unknown"]


class Trap(Result):
    """A place where the player can live until time runs out, and never win."""

    x: int
    y: int
    cells: list[Cell]
    replay: Replay
    lacks_a_key: bool = False  # it is a trap only for a player who comes without one, or without a move


class Obstacle(Result):
    """Why there is no win, where the place that the search got to does not say."""

    text: str
    x: int
    y: int


class Solution(Result):
    verdict: Verdict
    replay: Replay | None  # the win, or else the way to `farthest`
    farthest: Cell | None  # without a win: the place reached that is nearest the goal
    obstacle: Obstacle | None = None
    traps: list[Trap]
    unreachable: list[Cell]  # pickups
    pickup: str = "pickup"  # what the game calls one
    visited: Annotated[NDArray[np.uint8], *stored_as(np.uint8)]  # a bit for each tile
    steps: int
    first_win_seconds: float | None
    is_whole: bool = True  # false before the search for traps and what is out of reach

    @classmethod
    def unknown(cls, level: Level) -> "Solution":
        """Of a level that has not been searched."""
        return cls(
            verdict="unknown",
            replay=None,
            farthest=None,
            traps=[],
            unreachable=[],
            visited=np.packbits(np.zeros(level.tiles.size, bool)),
            steps=0,
            first_win_seconds=None,
            is_whole=False,
        )

    @classmethod
    def only_a_win(cls, win: Replay, level: Level) -> "Solution":
        return cls.unknown(level).model_copy(update={"verdict": "beatable", "replay": win})

    @property
    def win(self) -> Replay | None:
        return self.replay if self.verdict == "beatable" else None

    def reachable(self, level: Level) -> Mask:
        return np.unpackbits(self.visited, count=level.tiles.size).reshape(level.tiles.shape).astype(bool)
