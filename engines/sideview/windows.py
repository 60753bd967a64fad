"""How tight the timing of a leap is."""

from math import ceil

import numpy as np

from engines.compiling import entry, inner
from engines.records import Table, new, table
from engines.route import IMPROVISED, NOWHERE, Move, cell_of
from engines.sideview.ballistics import run_up_to
from engines.sideview.data import NONE, ON_FOOT, SPRING, SideViewState, Terrain
from engines.sideview.flights import Flight, fly, share_a_floor, stilled
from engines.sideview.footing import floor_beside, track_at
from engines.sideview.leaps import LEAP_RISK, TIGHTNESS_RISK, try_leaps
from engines.sideview.movement import place_hero
from engines.sideview.plans import FROM_MIDDLE, PLANS, STANDING, top_speed_of
from engines.sideview.sweeps import Sweep, mark_swept

LONGEST_WINDOW = 25  # frames; past this, timing does not decide a leap
_NO_JUMP = 0


@inner
def _is_as_good(cells: Table, leap: Move, landing: int) -> bool:
    """On the target's floor, or on another that is ahead and no lower, such as the top of what is jumped."""
    from_x, _ = cell_of(int(leap.source), cells.shape[1])
    x, y = cell_of(landing, cells.shape[1])
    is_ahead = (x - from_x) * leap.heading > 0 and not share_a_floor(cells, int(leap.source), landing)
    is_no_lower = y <= cell_of(int(leap.target), cells.shape[1])[1]
    return share_a_floor(cells, int(leap.target), landing) or bool(is_ahead and is_no_lower)


@inner
def _can_start_at(state: SideViewState, world: Terrain, leap: Move, approach: int, flight: Flight) -> bool:
    """Whether any handling in the air makes the leap, after `approach` frames from the back of its floor."""
    cells, heading = world.cells, int(leap.heading)
    column, row = cell_of(int(leap.source), cells.shape[1])
    column -= heading * floor_beside(cells, column, row, -heading)
    for index in range(IMPROVISED + 1, len(PLANS)):
        plan = PLANS[index]
        is_alike = plan.gait == PLANS[leap.plan].gait and plan.buttons == PLANS[leap.plan].buttons
        if is_alike and plan.stance == ON_FOOT and plan.takeoff == FROM_MIDDLE:
            place_hero(state, world.motion, column, row)
            state.hero.body.x -= heading * (0.5 - world.motion.half_width)
            state.hero.body.grounded, state.hero.coyote = True, 1
            fly(state, world, plan, heading, approach, flight)
            if flight.wins or (flight.landing != NOWHERE and _is_as_good(cells, leap, int(flight.landing))):
                return True
    return False


@entry
def _longest_window(states: Table, world: Terrain, leap: Move, last_frame: int, flight: Flight) -> int:
    longest = run = 0
    for approach in range(last_frame):
        run = run + 1 if _can_start_at(states[0], world, leap, approach, flight) else 0
        longest = max(longest, run)
        if longest >= LONGEST_WINDOW:
            break
    return longest


def timing_window(states: Table, world: Terrain, leap: Move) -> int | None:
    cells, motion, plan = world.cells, world.motion, PLANS[leap.plan]
    (column, row), target = (cell_of(int(place), cells.shape[1]) for place in (leap.source, leap.target))
    uses_lift = track_at(cells, column, row) != NONE or track_at(cells, *target) != NONE
    on_spring = cells[min(row + 1, len(cells) - 1), column].traits & SPRING
    is_a_running_jump = plan.gait != STANDING and plan.hold != _NO_JUMP and abs(target[0] - column) > 2
    is_a_running_jump &= plan.stance == ON_FOOT
    if uses_lift or on_spring or not is_a_running_jump or leap.risk < LEAP_RISK + TIGHTNESS_RISK // LONGEST_WINDOW**2:
        return None
    run = sum(floor_beside(cells, column, row, side) for side in (-1, 1)) + 2
    top_speed = top_speed_of(plan.gait, motion)
    run += ceil(motion.easing * run_up_to(motion, top_speed, 1))
    last_frame = int(run / top_speed + top_speed / motion.acceleration + motion.coyote_frames) + 2
    frames = _longest_window(states, stilled(world), leap, last_frame, new(Flight))
    return frames if 0 < frames < LONGEST_WINDOW else None


def compile_leaps(states: Table, world: Terrain) -> None:
    """Calls the kernels of leaps and their windows with nothing to do."""
    sweeps, leaps = table(Sweep, 0), table(Move, 1)
    try_leaps(states, world, sweeps, np.zeros(0, np.int64), leaps, new(Flight))
    mark_swept(sweeps, np.zeros((0, 0), bool))
    _longest_window(states, world, leaps[0], 0, new(Flight))
