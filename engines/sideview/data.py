"""The records that side-view games share. Lengths are tiles, times are frames, and y grows downward."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.records import Byte, Int, Record, Short, Table
from engines.sideview.settings import Motion
from engines.state import FIRST_OWN_CAUSE, State

LEFT, RIGHT, JUMP, SPRINT, FIRE, DOWN, UP, DASH = (1 << bit for bit in range(8))

PIT, SPIKES = range(FIRST_OWN_CAUSE, FIRST_OWN_CAUSE + 2)
FIRST_ENEMY_CAUSE = SPIKES + 1

# A cell's traits.
SOLID = 1 << 0
ONE_WAY = 1 << 1
SPRING = 1 << 2
HIDDEN = 1 << 3  # stops only a rising head
FLOOR_SPIKES = 1 << 4  # deadly in the lower part of the cell
FULL_SPIKES = 1 << 5
GOAL = 1 << 6
PICKUP = 1 << 7
PRIZE = 1 << 8  # a block that still holds something
LADDER = 1 << 9
SLOPE = 1 << 10  # a floor only within a shape inside the cell
ABYSS = 1 << 11  # deadly all over, and counts as a fall
CRUMBLING = 1 << 12
RISKY = 1 << 13  # something deadly comes within a tile; set only by `with_hazards`
SAWN = 1 << 14  # a fixed saw would cut whoever stood here
CEILING_SPIKES = 1 << 15
LEFT_SPIKES = 1 << 16  # along the left side of the cell
RIGHT_SPIKES = 1 << 17
POINTED = 1 << 18  # spikes that spare a body which is moving away from them
ICE = 1 << 19
LEFT_BELT = 1 << 20
RIGHT_BELT = 1 << 21
WATER = 1 << 22
DEVICE = 1 << 23  # touching it does something, which the cell's `effect` names
TIMED = 1 << 24  # a floor only some of the time
SHAPED_SPIKES = 1 << 25  # deadly in the box around the cell's shape
FLOOR = SOLID | ONE_WAY
HANGING_SPIKES = CEILING_SPIKES | LEFT_SPIKES | RIGHT_SPIKES
THIN_SPIKES = FLOOR_SPIKES | HANGING_SPIKES | SHAPED_SPIKES
DEADLY = THIN_SPIKES | FULL_SPIKES | ABYSS
PERCENT = 100
SHAPE_STEPS = 128  # to a tile
SHAPE_STEP = 1 / SHAPE_STEPS

ON_FOOT, ON_WALL, ON_LADDER, DASHING, IN_WATER = range(5)  # stances

NONE = -1
MOST_MARKS = 16_384
SHARED_MARKS = 32  # the first marks, each of which changes every tile of some kinds at once
MOST_PATH_POINTS = 32
POOL_SIZE = 24
STOP_BITS = 32  # so a ray sees 31 columns past its own
SKYLINE_REACH = 8  # columns
RAY_ROWS = 34  # past the longest ray


class Cell(Record):
    traits: Int
    marked_traits: Int  # once collected, opened or broken
    exit: Int  # the place to which a teleporter leads, or NONE
    mark: Short  # which of the state's marks says so, or NONE
    track: Short  # the lift whose rider can stand in this cell, or NONE
    advance: Short  # for a game that scores progress by the cell
    floor_left: Byte  # cells of unbroken floor beside this one, at the start
    floor_right: Byte
    tile: Byte
    effect: Byte  # what touching it or hitting it from below does, in the game's own numbers
    # Its shape, in SHAPE_STEPS from its lower left corner. The top is a parabola through three heights.
    left_height: Byte
    middle_height: Byte
    right_height: Byte
    left_edge: Byte
    right_edge: Byte
    underside: Byte
    spike_depth: Byte  # percent of the cell
    swept: bool  # by a moving saw
    is_eventful: bool  # with its feet here, the hero may touch a pickup, the goal or a deadly tile
    is_clear: bool  # with its feet here, no body can touch anything in the next frame; set only by `with_hazards`


class Home(Record):
    """Where an enemy waits until the hero comes near. Its mark is set while it is out or dead."""

    column: Int
    row: Int
    kind: Int
    mark: Int


class Prize(Record):
    """A block that holds something until its mark is set."""

    column: Int
    row: Int
    mark: Int


class Path(Record):
    """Straight lines between points, which are offsets from the first. After the last it starts again."""

    count: Int
    head_start: Int  # frames
    arrivals: Annotated[list[Int], MOST_PATH_POINTS]  # frames from the first point
    xs: Annotated[list[float], MOST_PATH_POINTS]
    ys: Annotated[list[float], MOST_PATH_POINTS]


class Shuttle(Record):
    """Goes to and fro along one line."""

    x: float  # at the start
    y: float
    travel_x: float
    travel_y: float
    width: float
    leftmost: float
    rightmost: float
    frames_each_way: Int


class Lift(Shuttle):
    """Its position is its top left corner."""

    path: Path  # in place of the line, if it has any points


class Blade(Shuttle):
    """A saw. Its position is its centre, and its width is its diameter."""


class Column(Record):
    """Where to start looking in the homes, prizes, lifts and saws, which are sorted from the left."""

    first_home: Int
    first_prize: Int
    first_lift: Int
    first_saw: Int
    skylines: Annotated[list[Int], 2]  # [leftward] -> the highest row that may have floor within SKYLINE_REACH


class Terrain(NamedTuple):
    """A side-view game's world."""

    cells: Table  # [row, column] -> Cell
    stops: NDArray[np.int64]  # [leftward, column, row + RAY_ROWS]; see `ray_stops`
    homes: Table
    prizes: Table
    lifts: Table
    columns: Table
    motion: Motion
    saws: Table
    tuning: Any  # a record of the game's own settings, if it has any


class Body(Record):
    x: float  # the middle of the feet
    y: float
    vx: float
    vy: float
    half_width: float
    height: float
    grounded: bool


class Hero(Record):
    """All that movement changes. An ability that needs more extends it."""

    body: Body
    abilities: Int  # a bit for each that it has now
    facing: Int
    wall: Int  # the side on which it touches a wall to jump off, or 0
    clinging: Int  # ON_WALL, ON_LADDER or IN_WATER while one holds it, or else 0
    underfoot: Int  # the traits of its floor
    lift: Int  # the one being ridden, or NONE
    coyote: Int  # frames left in which a jump works
    buffered: Int  # frames left for which a press is remembered
    air_frames: Int
    stunned: Int  # frames left without control, after a hit
    dashing: Int  # frames left of a dash
    midair_place: Int  # plus one, in the frame in which something in the air renews a move
    jump_held: bool
    jumping: bool  # rising in a way that letting go cuts short
    rolling: bool
    curled: bool  # into a ball, which beats whatever it meets
    is_branching: bool  # at a point of its flight from which the solver should search again


class Actor(Record):
    body: Body
    kind: Int
    home: Int  # or NONE
    facing: Int
    timer: Int
    health: Short
    dazed: Short  # frames for which it ignores the hero, who has just stomped or kicked it
    harmful: bool
    armoured: bool  # hurts even from above
    gone: bool


class SideViewState(State):
    hero: Hero
    saved_hero: Hero  # the real one, during a rollout of the next few frames
    expected_hero: Hero  # and the one at the end of those, during a rollout of what could follow
    blank_hero: Hero  # all zeros
    has_shapes: bool  # some ground may be sloped, or finer than a tile
    reshaped_column: Int  # the last tile to change the way through, which the solver tells states apart by
    reshaped_row: Int
    scanned_column: Int  # where the hero was when homes were last searched
    scanned_row: Int
    actor_count: Int
    actors: Annotated[list[Actor], POOL_SIZE]
    marks: Annotated[list[Byte], (SHARED_MARKS + MOST_MARKS) // 8]
