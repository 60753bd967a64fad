"""What a first-time player notices: only what is on screen, a little late, and not all of the time."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.camera import Camera, view_at
from engines.compiling import inner, outlined
from engines.hooks import NO_ACTION, World, is_invisible, is_threatened
from engines.records import Int, Record, Table
from engines.rng import Rng, below, chance
from engines.route import NOWHERE, WALK, Belief, Waypoint, cell_of
from engines.state import State
from evolution.routes.kernels.hands import Habits

# What a node is to a first-time player.
BLIND = 1  # its next leap lands where the camera has not been
SPARES = 2  # its next leap needs none of the controls that the player spares
FORK = 4  # a way that leads nowhere looks as good from here
DEAD_END = 8  # and from here it is plain that it does
UNAWARE = 16  # its next leap lands on a block that begins invisible

WRONG_TURN_CHANCE = 0.5
LONGEST_WRONG_TURN = 1200  # frames
LONGEST_GUESS = 50  # frames for which a player who cannot see the ground goes on steering
SHORTEST_PAUSE, LONGEST_PAUSE = 12, 180  # frames
PAUSE_CHANCE = 0.2  # in each frame in which one is due, so that players stop at different places
STOPPING_FRAMES = 12  # at its present speed: the room that it allows for sliding to a stop
ALERT_FRAMES = 120  # nobody's mind wanders as a level begins
TAKEOFF_ROOM = 3  # tiles from a take-off, within which it has begun its leap
# A player who sees no way on takes a stroll, jumps on the spot, and looks again.
LONGEST_STROLL, SEARCH_JUMP_AT, SEARCH_JUMP_ENDS, SEARCH_FRAMES = 36, 44, 68, 120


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
    seen_x: float  # where it takes itself to be, for that view
    seen_y: float
    last_x: float
    speed: float  # across, in tiles a frame
    pause_due: float  # frames, earned by moving
    looked_at: Int  # the landing of the leap that it last stopped for, as a node
    absent_until: Int  # frames
    pauses_until: Int
    steers_until: Int
    searched_at: Int
    stroll_heading: Int
    astray_until: Int
    nearest: Int  # tiles to the end of the way that it is on, at best, since it last turned
    is_standing: bool
    is_guessing: bool
    is_at_a_fork: bool


@inner
def look_round(attention: Attention, habits: Habits, sight: Sight, state: State, rng: Rng) -> None:
    """At a steady speed, it acts on the view of a reaction time ago. Its hands take the last part of that time."""
    share = 1.0 if state.frame == 0 else 1 / (1 + max(habits.reaction - habits.lead, 0))
    attention.seen_x += share * (state.x - attention.seen_x)
    attention.seen_y += share * (state.y - attention.seen_y)
    attention.speed, attention.last_x = abs(state.x - attention.last_x), state.x
    attention.left, attention.top = view_at(sight.camera, attention.seen_x, attention.seen_y, sight.columns, sight.rows)
    if state.frame >= max(attention.absent_until, ALERT_FRAMES) and chance(rng, habits.inattention):
        attention.absent_until = state.frame + 1 + below(rng, 2 * int(habits.absent_frames))


@inner
def _steering(habits: Habits, heading: int) -> int:
    return int(habits.rightward if heading > 0 else habits.leftward if heading < 0 else 0)


@inner
def _landing(sight: Sight, node: int, waypoint: Waypoint) -> tuple[int, int]:
    """The cell of the floor that the next leap lands on."""
    column, row = cell_of(node % ((sight.rows + 1) * sight.columns), sight.columns)
    return column + waypoint.landing_x, row + waypoint.landing_y + 1


@inner
def _falls_blind(attention: Attention, sight: Sight, state: State, node: int, waypoint: Waypoint, rng: Rng) -> bool:
    """From its take-off, toward ground so far below that it has not yet taken it in."""
    _, y = _landing(sight, node, waypoint)
    has_left = not attention.is_standing and abs(waypoint.takeoff_x) <= TAKEOFF_ROOM
    is_guessing = has_left and sight.marks[node] & BLIND != 0 and y > attention.top + sight.camera.height
    if is_guessing and not attention.is_guessing:
        attention.steers_until = state.frame + below(rng, LONGEST_GUESS)
    attention.is_guessing = is_guessing
    return bool(is_guessing)


@inner
def _search(attention: Attention, habits: Habits, waypoints: Table, node: int, frame: int, rng: Rng) -> int:
    """It keeps to its floor."""
    if attention.searched_at == 0 or frame >= attention.searched_at + SEARCH_FRAMES:
        attention.searched_at, attention.steers_until = frame, frame + below(rng, LONGEST_STROLL)
        attention.stroll_heading = 2 * below(rng, 2) - 1
    has_floor = True
    for ahead in range(1, TAKEOFF_ROOM):
        has_floor &= waypoints[(node + ahead * attention.stroll_heading) % len(waypoints)].rests
    if frame < attention.steers_until and has_floor:
        return _steering(habits, int(attention.stroll_heading))
    return int(habits.jump) if SEARCH_JUMP_AT <= frame - attention.searched_at < SEARCH_JUMP_ENDS else 0


@inner
def _has_room_to_stop(attention: Attention, habits: Habits, waypoint: Waypoint) -> bool:
    slide = attention.speed * (habits.lead + STOPPING_FRAMES)
    return bool(waypoint.plan != WALK and abs(waypoint.takeoff_x) >= TAKEOFF_ROOM + int(slide))


@inner
def _may_pause(attention: Attention, habits: Habits, waypoint: Waypoint, belief: Belief) -> bool:
    """With a leap ahead to look at, where standing still is safe and no run-up is lost."""
    has_room = _has_room_to_stop(attention, habits, waypoint)
    is_unhurried = belief.forbidden & habits.spared == habits.spared and not belief.intended & habits.jump
    return bool(attention.is_standing and waypoint.rests and not waypoint.is_timed and has_room and is_unhurried)


@inner
def _pauses(
    attention: Attention, habits: Habits, sight: Sight, state: State, waypoint: Waypoint, belief: Belief, rng: Rng
) -> bool:
    """At most once for each leap, and for a time that is in proportion to its moving."""
    if state.frame < attention.pauses_until:
        attention.pause_due -= 1
    else:
        attention.pause_due = min(attention.pause_due + habits.pausing, LONGEST_PAUSE)
        landing = belief.place + waypoint.landing_y * sight.columns + waypoint.landing_x
        is_due = attention.pause_due >= SHORTEST_PAUSE and landing != attention.looked_at
        if is_due and _may_pause(attention, habits, waypoint, belief) and chance(rng, PAUSE_CHANCE):
            attention.pauses_until, attention.looked_at = state.frame + int(attention.pause_due), landing
    if state.frame < attention.pauses_until:
        is_carried_off = not (attention.is_standing and _has_room_to_stop(attention, habits, waypoint))
        if is_carried_off or is_threatened(state):
            attention.pauses_until = 0
    return bool(state.frame < attention.pauses_until)


@inner
def unplanned_action(
    attention: Attention,
    habits: Habits,
    sight: Sight,
    state: State,
    world: World,
    waypoints: Table,
    belief: Belief,
    rng: Rng,
) -> int:
    """What it does while its mind is elsewhere, or it cannot see the way, or it stops to look. Else NO_ACTION."""
    node, frame = int(belief.place), int(state.frame)
    waypoint = waypoints[node]
    if frame < attention.absent_until:
        return int(belief.intended)
    if len(sight.marks):
        if _falls_blind(attention, sight, state, node, waypoint, rng):
            steering = _steering(habits, int(waypoint.leap_heading) * (frame < attention.steers_until))
            return int(belief.intended & ~(habits.leftward | habits.rightward) | steering)
        if sight.marks[node] & UNAWARE and not is_threatened(state):
            x, y = _landing(sight, node, waypoint)
            if is_invisible(state, world, x, y):
                return _search(attention, habits, waypoints, node, frame, rng)
    return 0 if _pauses(attention, habits, sight, state, waypoint, belief, rng) else NO_ACTION


@inner
def is_astray(attention: Attention, frame: int) -> bool:
    return bool(frame < attention.astray_until)


@outlined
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
