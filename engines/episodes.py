"""What is recorded of an episode, which is one player's try from a start to an end."""

from engines.environment import Start
from engines.records import Int, Record, Single

FRAMES_PER_POINT = 4


class Episode(Record):
    """The caller fills in `start`, `node` and `team`; the kernel that plays it does the rest."""

    start: Start
    advance: float  # the best reached
    harm: float
    x: float  # at the end
    y: float
    team: Int
    node: Int  # the last one on the route
    place: Int  # of that node
    first_remaining: Int  # tiles to the goal, at the start and at the best moment
    least_remaining: Int
    first_objectives: Int
    least_objectives: Int
    first_section: Int
    last_section: Int  # the farthest reached
    frames: Int
    cause: Int
    pickups: Int
    kills: Int
    first_press: Int  # its rows in the log
    press_count: Int
    first_point: Int
    point_count: Int
    decision_count: Int
    won: bool  # or got as far as it was asked to
    crowded: bool


class Press(Record):
    """From this frame on, the action is this."""

    frame: Int
    action: Int


class Point(Record):
    x: Single
    y: Single
    remaining: Int
