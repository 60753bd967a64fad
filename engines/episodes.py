"""What is recorded of an episode, which is one player's try from a start to an end."""

from engines.environment import Start
from engines.records import Int, Record, Short, Single

FRAMES_PER_POINT = 4


class Takeoff(Record):
    """The last moment on a foothold, what the route asked of the player there, and how the flight from it went."""

    x: Single  # the player's centre
    y: Single
    highest_y: Single
    aim_y: Single  # of a player who stands on the planned landing
    reach_x: Single  # where it was last that high, or else where it was highest
    press_x: Single  # where it pressed jump, if `has_pressed`
    frame: Int
    landed_at: Int  # the frame, or 0
    hurt_at: Int  # the last frame, until the flight ended, in which its harm rose
    place: Int
    remaining: Int
    origin_x: Short  # the planned take-off and landing, as offsets from the place
    origin_y: Short
    landing_x: Short
    landing_y: Short
    plan: Short
    heading: Short
    is_scripted: bool
    is_leap: bool  # the route has a leap from here, or not far on. If not, the planned fields mean nothing
    is_on_route: bool
    has_pressed: bool
    is_missed: bool  # it came down too low and off the route, and has not got back since


class Takeoffs(Record):
    last: Takeoff
    earlier: Takeoff  # a missed one if there is one, and otherwise that of the last flight that landed


class Episode(Record):
    """The caller fills in `start`, `node` and `team`; the kernel that plays it does the rest."""

    start: Start
    takeoffs: Takeoffs  # only of a logged episode of a route game
    advance: float  # the best reached
    harm: float
    x: float  # at the end
    y: float
    team: Int
    node: Int  # the last one on the route
    place: Int  # of that node
    first_remaining: Int  # tiles to the goal, at the start and at the best moment
    least_remaining: Int
    stuck_at: Int  # the tiles to the goal when its pilot first had to rescue it, or NOWHERE
    first_objectives: Int
    least_objectives: Int
    first_section: Int
    last_section: Int  # the farthest reached
    frames: Int
    imagined_frames: Int  # of its player's rollouts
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
