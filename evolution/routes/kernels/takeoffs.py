"""Keeps an episode's latest take-offs, by which a failure is later traced to its jump."""

from engines.compiling import inner
from engines.episodes import Takeoff, Takeoffs
from engines.records import assign
from engines.route import NOWHERE, WALK, Waypoint
from engines.state import State

SAME_HEIGHT = 0.1  # tiles
LOWER_FLOOR = 0.6  # tiles


@inner
def note_flight(takeoff: Takeoff, state: State, presses_jump: bool) -> None:
    if presses_jump and not takeoff.has_pressed:
        takeoff.has_pressed, takeoff.press_x = True, state.x
    if state.y < takeoff.highest_y:
        takeoff.highest_y, takeoff.reach_x = state.y, state.x
    elif state.y - SAME_HEIGHT <= takeoff.aim_y:
        takeoff.reach_x = state.x


@inner
def _is_lost(takeoff: Takeoff, state: State, remaining: int, is_on_route: bool) -> bool:
    """Off the route, or fallen back down it."""
    return not is_on_route or bool(remaining > takeoff.remaining and state.y - LOWER_FLOOR > takeoff.y)


@inner
def note_footing(
    takeoffs: Takeoffs, state: State, place: int, waypoint: Waypoint, is_known: bool, is_on_route: bool
) -> None:
    """`waypoint` means nothing unless the place is known to the route."""
    last, earlier = takeoffs.last, takeoffs.earlier
    remaining = int(waypoint.remaining) if is_known else NOWHERE
    if earlier.is_missed and not _is_lost(earlier, state, remaining, is_on_route):
        earlier.is_missed = False
    if state.frame > last.frame + 1:
        is_low = last.is_leap and last.is_on_route and state.y - LOWER_FLOOR > last.aim_y
        is_missed = is_low and _is_lost(last, state, remaining, is_on_route)
        if is_missed or not earlier.is_missed:
            assign(earlier, last)
            earlier.landed_at, earlier.is_missed = state.frame, is_missed
    last.frame, last.place, last.remaining = state.frame, place, remaining
    last.x, last.reach_x = state.x, state.x
    last.y, last.highest_y, last.aim_y = state.y, state.y, state.y + waypoint.landing_y
    last.origin_x, last.origin_y = waypoint.takeoff_x, waypoint.takeoff_y
    last.landing_x, last.landing_y = waypoint.landing_x, waypoint.landing_y
    last.plan, last.heading, last.is_scripted = waypoint.plan, waypoint.leap_heading, waypoint.script > 0
    last.is_leap, last.is_on_route, last.has_pressed = is_known and waypoint.plan != WALK, is_on_route, False
