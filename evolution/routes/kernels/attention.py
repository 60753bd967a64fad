"""What a first-time player notices: only what is on screen, a little late, and not all of the time."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.camera import Camera, shows, view_at
from engines.compiling import inner
from engines.records import Int, Record, Table
from engines.rng import Rng, below, chance, normal
from engines.route import NOWHERE, Waypoint, cell_of
from engines.state import State
from evolution.routes.kernels.hands import Habits

# What a node is to a first-time player.
BLIND = 1  # its next leap lands where the camera has not been
SPARES = 2  # its next leap needs none of the controls that the player spares
FORK = 4  # a way that leads nowhere looks as good from here
DEAD_END = 8  # and from here it is plain that it does

WRONG_TURN_CHANCE = 0.5
LONGEST_WRONG_TURN = 1200  # frames
LONGEST_GUESS = 50  # frames for which a player who cannot see the ground goes on steering
LEAST_CLUMSINESS = 0.1


class Sight(NamedTuple):
    """A level as it is at first sight. For a player who knows it, there are no marks."""

    world: Any  # without whatever is invisible
    camera: Camera
    marks: NDArray[np.uint8]  # [node]
    wrong_way: Table  # waypoints, to the nearest dead end
    columns: int
    rows: int


class Attention(Record):
    left: float  # of the view that it has had time to take in
    top: float
    last_x: float
    last_y: float
    clumsiness: float  # a multiple of its persona's errors
    absent_until: Int  # frames
    steers_until: Int
    astray_until: Int
    nearest: Int  # tiles to the end of the way that it is on, at best, since it last turned
    is_guessing: bool
    is_at_a_fork: bool


@inner
def clumsiness_of(habits: Habits, rng: Rng) -> float:
    """Nearly log-normal, without `exp`, whose last bits differ between processors."""
    root = max(1 + habits.skill_spread * normal(rng) / 4, 0.0)
    return max(root * root * root * root, LEAST_CLUMSINESS)


@inner
def look_round(attention: Attention, habits: Habits, sight: Sight, state: State, rng: Rng) -> None:
    """Its view is the one from where it was a reaction time ago, at its present speed."""
    is_first = state.frame == 0
    x = state.x - (0.0 if is_first else (state.x - attention.last_x) * habits.reaction)
    y = state.y - (0.0 if is_first else (state.y - attention.last_y) * habits.reaction)
    attention.left, attention.top = view_at(sight.camera, x, y, sight.columns, sight.rows)
    attention.last_x, attention.last_y = state.x, state.y
    if state.frame >= attention.absent_until and chance(rng, habits.inattention * attention.clumsiness):
        attention.absent_until = state.frame + 1 + below(rng, 2 * int(habits.absent_frames))


@inner
def falls_blind(attention: Attention, sight: Sight, state: State, node: int, waypoint: Waypoint, rng: Rng) -> bool:
    """From a node that it has left, toward ground that it has not yet taken in."""
    column, row = cell_of(node % ((sight.rows + 1) * sight.columns), sight.columns)
    x, y = column + waypoint.landing_x + 0.5, row + waypoint.landing_y + 1.0
    is_falling = sight.marks[node] & BLIND != 0 and state.y > row + waypoint.takeoff_y + 1
    is_guessing = is_falling and y > attention.top and not shows(sight.camera, attention.left, attention.top, x, y)
    if is_guessing and not attention.is_guessing:
        attention.steers_until = state.frame + below(rng, LONGEST_GUESS)
    attention.is_guessing = is_guessing
    return bool(is_guessing)


@inner
def guess(attention: Attention, habits: Habits, intended: int, heading: int, frame: int) -> int:
    steering = (habits.rightward if heading > 0 else habits.leftward) if frame < attention.steers_until else 0
    return int(intended & ~(habits.leftward | habits.rightward) | steering)


@inner
def is_astray(attention: Attention, frame: int) -> bool:
    return bool(frame < attention.astray_until)


@inner
def find_the_way(
    attention: Attention, sight: Sight, waypoints: Table, node: int, is_new: bool, frame: int, rng: Rng
) -> bool:
    """On standing at a node. True if it has got on with a wrong turn, or with coming back from one."""
    marks, is_known = sight.marks[node], sight.wrong_way[node].remaining != NOWHERE
    if marks & FORK and is_new and is_known and not attention.is_at_a_fork and chance(rng, WRONG_TURN_CHANCE):
        attention.astray_until, attention.nearest = frame + LONGEST_WRONG_TURN, sight.wrong_way[node].remaining + 1
    elif is_astray(attention, frame) and (marks & DEAD_END or not is_known):
        attention.astray_until, attention.nearest = 0, waypoints[node].remaining + 1
    attention.is_at_a_fork = marks & FORK != 0
    remaining = (sight.wrong_way if is_astray(attention, frame) else waypoints)[node].remaining
    has_got_on = remaining < attention.nearest
    attention.nearest = min(attention.nearest, remaining)
    return bool(has_got_on)
