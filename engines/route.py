"""What games and players exchange about the route through a level.

A place is a cell where the player can be at rest, numbered row by row. There is one row of places above
the level, for a player who stands on its top row.

Where what the player has gained changes the way on, there is a layer of places for each stage that it can be at. A node
is a place in a layer, and nodes are numbered layer by layer. With one layer, a node is simply a place.
"""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.compiling import inner
from engines.records import Int, Record, Short, Table

NOWHERE = -1
WALK = -1  # the plan of a move that needs no skill
IMPROVISED = 0  # the plan of a move that only the solver found
HORIZON = 10  # tiles; a waypoint knows nothing of leaps farther off, which keeps it local
MOST_LEAD = 32
GAIN_BITS = 31  # the low bits of a stage, which a player keeps when it is set down elsewhere
MOST_NODES = 1 << 22

# For long work on `Bounds` to call now and then. It raises if the work has been cancelled.
CHECK = ContextVar[Callable[[], None]]("check", default=lambda: None)

Mask = NDArray[np.bool_]


@inner
def place_of(column: Any, row: Any, columns: int) -> Any:
    return (row + 1) * columns + column


@inner
def cell_of(place: Any, columns: int) -> tuple[Any, Any]:
    return place % columns, place // columns - 1


class Grid(NamedTuple):
    """A level's size, for the arithmetic of nodes."""

    columns: int
    rows: int

    @property
    def plane(self) -> int:
        """The places in a layer."""
        return (self.rows + 1) * self.columns

    def cells(self, nodes: Any) -> tuple[Any, Any]:
        return cell_of(nodes % self.plane, self.columns)


class Move(Record):
    """One way from a node to another. Any move but a walk is a leap."""

    source: Int
    target: Int
    needs: Int  # action bits without which it fails
    plan: Short  # WALK, IMPROVISED, or the game's own number for how it is done
    heading: Short
    risk: Short  # in tenths of a tile that a careful player would walk to avoid it
    pickups: Short
    script: Short  # the row of the guide's scripts by which a pilot leaps, if it is not that of the plan
    buttons: Short  # that a pilot holds for a walk
    wins: bool
    is_piloted: bool  # no network was trained for it
    is_timed: bool  # it depends on something that moves, or comes and goes
    is_instant: bool  # however far it leads


class Guide(NamedTuple):
    """What a player needs besides waypoints to follow a route."""

    scripts: Table  # the game's own
    stages: NDArray[np.int64]  # of the layers
    tour: NDArray[np.int32]  # objectives to meet in order. All the layers repeat for each
    mask: int = 0  # the bits of a stage that count
    fetches_items: bool = False
    checksum: int = 0  # of the scripts

    def gains_at(self, nodes: Any, grid: Grid) -> Any:
        return self.stages[nodes // grid.plane % len(self.stages)] & (1 << GAIN_BITS) - 1

    def nodes_in(self, trace: Table, grid: Grid) -> NDArray[np.int64]:
        """For each `Position`, or NOWHERE. With a tour, they are those of its first objective."""
        is_at = (trace["stage"] & self.mask)[:, None] == self.stages
        is_known = (trace["place"] != NOWHERE) & is_at.any(axis=1)
        return np.where(is_known, trace["place"] + is_at.argmax(axis=1) * grid.plane, NOWHERE)


def one_layer(scripts: Table, checksum: int = 0) -> Guide:
    return Guide(scripts, np.zeros(1, np.int64), np.zeros(0, np.int32), checksum=checksum)


class Survey(NamedTuple):
    """The moves that the terrain allows, enemies aside. Each depends only on the tiles near it."""

    moves: Table
    rests: Mask  # [node]: a player can be set down here
    entrance: int  # where a player who starts at the spawn first comes to rest
    longest_wait: int  # frames for which a player may have to stand still
    steps: int
    has_sections: bool = True  # false if no part of the level can be practised without the rest
    is_local: bool = True  # false if a part of the level would play differently when cut out
    guide: Guide | None = None  # by default, the game's own for one layer
    area: Mask | None = None  # [row, column]: what the moves from the entrance on pass through, if that is known
    left_out: Mask | None = None  # [place]: where a player could stand, in a level too large to survey whole

    @property
    def is_a_corridor(self) -> bool:
        return self.left_out is not None and bool(self.left_out.any())


class Waypoint(Record):
    """What a player who knows the level does next from a place. Offsets are from that place."""

    remaining: Int  # tiles along the route to the goal, or NOWHERE
    section: Short
    heading: Short
    climb: Short  # 1 or -1 if the next move is a walk straight down or up
    plan: Short  # of the next leap; WALK if there is none within the horizon
    leap_heading: Short
    takeoff_x: Short
    takeoff_y: Short
    landing_x: Short
    landing_y: Short
    script: Short
    buttons: Short
    is_piloted: bool
    is_timed: bool
    rests: bool


class Belief(Record):
    """What a player knows besides what it sees."""

    timing_error: float  # frames
    misjudgement: float  # tiles by which it now mistakes where the next landing is
    place: Int  # the last node stood on that has a waypoint
    idle: Int  # frames since it last got nearer the goal
    forbidden: Int  # action bits
    forced: Int
    think_frames: Int
    effort: Int  # how many manoeuvres its pilot may think through at a time
    imagined: Int  # frames that it has played in its head
    is_stuck: bool
    is_piloted: bool  # the pilot had the controls in the last frame
    is_busy: bool  # and was doing more than standing about
    intended: Int  # the latest action decided on
    lead: Int  # frames from a decision to its action, on average
    coming: Annotated[list[Int], MOST_LEAD]  # the actions already on their way


class Bounds(NamedTuple):
    """What no play can exceed, by a model that errs toward the player."""

    can_win: bool
    touchable: Mask  # [row, column]
    dead_ends: Mask  # [place]: the goal is out of reach from here
