"""What a probe finds away from the plainest route: branches, pickups, side rooms, pinned routes, and what is left."""

from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray

from evolution.results.replay import Replay, Result, stored_as
from levels.shapes import Cell

Status = Literal["on_the_road", "detour", "unreachable", "untested"]


class Tried(Result):
    """One persona's tries at one way."""

    persona: str
    attempts: int
    clear_rate: float
    interval: tuple[float, float]
    death_rate: float  # getting stuck is a failure, but no death
    seconds: float | None  # the median of the clears
    example: list[Replay]  # a typical clear, in parts if the way doubles back; empty if there is none
    example_from: int  # the frame at which it comes to the way, if it is part of an attempt at the level
    failure: Replay | None  # at the commonest place
    failure_at: Cell | None
    points: Annotated[NDArray[np.float32], *stored_as(np.float32)]  # of the example, or else the failure: x, y, x, y...


class BranchResult(Result):
    fork: Cell
    join: Cell
    middle: Cell
    side: Literal["upper", "lower", "left", "right"]  # of the plain way
    is_shared: bool  # some of the persona's attempts at the level take it
    tried: Tried
    plain: Tried  # between the same two places


class Detour(Result):
    """Off the road and back to it, for some pickups or to the far end of a side room."""

    x: int
    y: int
    pickups: int  # 0 for a side room
    risk: float  # the chance of a death that it adds
    seconds: float | None  # that it adds; None if nobody came back
    tried: Tried


class Pickup(Result):
    x: int
    y: int
    status: Status
    detour: int | None = None  # which one fetches it


class PinnedResult(Result):
    number: int
    waypoints: list[Cell]
    problem: str | None = None  # why it cannot be played
    problem_at: Cell | None = None
    tried: list[Tried] = []


class Coverage(Result):
    branches: list[BranchResult]
    pickups: list[Pickup]
    detours: list[Detour]
    pinned: list[PinnedResult]
    untested: list[Cell]  # places to stand that are in reach, and that no run came near
    places: int  # that are in reach

    def cost_of(self, pickup: Pickup) -> tuple[float | None, float | None]:
        """The risk and the seconds that it adds."""
        if pickup.detour is not None:
            return self.detours[pickup.detour].risk, self.detours[pickup.detour].seconds
        return (0.0, 0.0) if pickup.status == "on_the_road" else (None, None)
