"""What the kernels of `racing` read and change. Lengths are in tiles, and times in frames."""

from typing import NamedTuple

from engines.compiling import state_type
from engines.records import Int, Record, Table
from engines.state import FIRST_OWN_CAUSE, State

CRASH, SKID = range(FIRST_OWN_CAUSE, FIRST_OWN_CAUSE + 2)
STRAIGHT, SMOOTH, SHARP = range(3)
NONE = -1

CAR_LENGTH, CAR_WIDTH = 0.24, 0.12  # its ends are round


class Surface(Record):
    grip: float  # times that of tarmac
    drag: float  # the share of its speed that a car loses in a frame


class Square(Record):
    """A piece with its own axes, on which all pieces of one shape are alike.

    The origin is the corner at its entrance, on the inside if it turns. `along` points into it, and `out` along
    the entrance. So a straight is left at along = 1, and a turn at out = 0.
    """

    x: float
    y: float
    along_x: float
    along_y: float
    out_x: float
    out_y: float
    surface: Surface
    form: Int
    next: Int  # or NONE, where the road ends
    previous: Int


class Car(Record):
    top_speed: float
    acceleration: float
    braking: float
    coasting: float
    grip: float
    turning_radius: float
    wheel_speed: float


class Race(Record):
    car: Car
    length: float  # pieces from the middle of the start to that of the finish, or else to the road's end
    laps: Int
    start: Int
    columns: Int
    has_finish: bool


class Track(NamedTuple):
    squares: Table
    race: Race


class RacingState(State):
    """`advance` is in pieces from the start, and falls when the car goes the wrong way."""

    heading_x: float
    heading_y: float
    velocity_x: float
    velocity_y: float
    wheel: float  # from -1, full left, to 1
    pedal: float  # from -1, full brake, to 1
    peak_speed: float
    square: Int
    passed: Int  # pieces, over all laps
    is_sliding: bool


STATES = state_type(RacingState)
