"""What a player expects of each choice, found by playing it out in its head.

Walls, slopes, ladders and saws bend a flight in too many ways for a formula. The player's aim error makes it
simulate a drift, and it takes enemies to keep their speed, so it can be wrong.
"""

from math import floor

from engines.compiling import inner
from engines.hooks import Vector
from engines.records import Table, assign
from engines.route import NOWHERE, WALK, cell_of
from engines.sideview.choices import (
    AS_PLANNED,
    BEST_OFF_TARGET,
    DEATH,
    FOOTING,
    GOING_ON,
    JUMPING,
    LETTING_GO,
    NEEDS_TIMING,
    OFF_THE_WAY,
    ON_TARGET,
    SAFETY,
    TURNING_BACK,
    VERDICTS,
    WELL_CLEAR,
    WORTH,
    Outlook,
    buttons_of,
    has_leap,
    verdict_at,
)
from engines.sideview.data import GOAL, NONE, SideViewState, Terrain
from engines.sideview.footing import brink, find_foothold
from engines.sideview.gait import go_across, move
from engines.sideview.hazards import AMPLE, clearance, is_in_the_clear
from engines.sideview.movement import has_fallen_out, traits_touched
from engines.sideview.route_senses import MARGIN, THREATS_AT, closeness, unit

LONGEST_FLIGHT, LONGEST_WALK, LONGEST_APPROACH = 90, 20, 40  # frames rolled out
DRIFT_FRAMES = 40  # of flight in which the simulated drift adds up to the aim error
MOST_DRIFT = 8.0  # tiles
GOOD_GAIN = 8.0  # tiles
ALARM_FRAMES = 24
COMFORT = 7 / 16  # of safety and of footing
PRECARIOUS = 0.5  # the footing of a wall, a ladder, a spring or a lift


@inner
def _gap_to_actors(state: SideViewState, frames: int) -> float:
    """Negative if one would hit the hero after so many frames."""
    body, least = state.hero.body, AMPLE
    for index in range(0 if state.hero.curled else state.actor_count):
        other = state.actors[index].body
        across = abs(other.x + other.vx * frames - body.x) - other.half_width - body.half_width
        if across < least and state.actors[index].harmful:
            least = min(least, max(across, other.y - other.height - body.y, body.y - body.height - other.y))
    return least


@inner
def _judge_landing(state: SideViewState, world: Terrain, outlook: Outlook, senses: Vector, at: int) -> None:
    place, body = find_foothold(state, world), state.hero.body
    remaining = NOWHERE if place == NOWHERE else int(outlook.waypoints[place].remaining)
    if remaining == NOWHERE:
        senses[at + WORTH] = OFF_THE_WAY
        return
    gain = min(max((outlook.waypoint.remaining - remaining) / GOOD_GAIN, OFF_THE_WAY), BEST_OFF_TARGET)
    at_takeoff = outlook.waypoint.remaining - abs(outlook.waypoint.takeoff_x)
    is_across = outlook.target_remaining != NOWHERE and 2 * remaining < outlook.target_remaining + at_takeoff
    senses[at + WORTH] = ON_TARGET if is_across else gain
    if body.grounded and state.hero.lift == NONE:
        column, row = cell_of(place, world.cells.shape[1])
        spare = MARGIN
        for side in (-1, 1):
            last_x, is_safe_beyond = brink(state, world, column, row, side)
            spare = spare if is_safe_beyond else min(spare, (last_x - body.x) * side)
        senses[at + FOOTING] = unit(spare / MARGIN)
    else:
        senses[at + FOOTING] = PRECARIOUS


@inner
def _is_short_of_takeoff(state: SideViewState, outlook: Outlook) -> bool:
    body = state.hero.body
    is_short = (outlook.takeoff_x - body.x) * outlook.heading > 0
    return is_short and body.grounded and state.hero.lift == NONE and outlook.waypoint.plan != WALK


@inner
def _meets_a_mover(state: SideViewState, cells: Table) -> bool:
    body = state.hero.body
    row = floor(body.y - body.height / 2)
    return bool(0 <= row < len(cells) and (cells[row, floor(body.x)].swept or cells[row, floor(body.x)].track != NONE))


@inner
def _imagine(state: SideViewState, world: Terrain, outlook: Outlook, choice: int, senses: Vector) -> None:
    """To the next landing, or for a few steps if the choice stays on the ground."""
    assign(state.hero, state.expected_hero)
    hero, body, at = state.hero, state.hero.body, verdict_at(choice, 0)
    has_flown, least, touched = hero.air_frames > 0, AMPLE, 0
    hero.jump_held = hero.jump_held and has_flown
    drift = unit(-outlook.belief.misjudgement / MOST_DRIFT) * MOST_DRIFT * outlook.heading / DRIFT_FRAMES
    since_takeoff, walked, committed_at = hero.air_frames - 1, 0, 0
    for frame in range(LONGEST_FLIGHT + LONGEST_APPROACH):
        approaches = choice == AS_PLANNED and since_takeoff < 0 and frame < LONGEST_APPROACH
        if not (approaches and _is_short_of_takeoff(state, outlook)):
            since_takeoff, walked = since_takeoff + 1, walked + 1
        state.clock += 1
        outlook.belief.imagined += 1
        move(state, world, buttons_of(state, world, outlook, choice, since_takeoff))
        committed_at = frame if body.grounded or state.expected_hero.air_frames > 0 else committed_at
        is_clear = is_in_the_clear(body, world.cells)
        touched = 0 if is_clear else traits_touched(body, state, world.cells)
        least = min(least, clearance(state, world, touched))
        if outlook.minds_actors:
            least = min(least, _gap_to_actors(state, outlook.belief.lead + frame + 1))
        if choice == AS_PLANNED and not is_clear and _meets_a_mover(state, world.cells):
            senses[NEEDS_TIMING] = 1.0
        if least < 0 or has_fallen_out(body, world.cells):
            senses[at + WORTH], senses[at + SAFETY] = DEATH, -closeness(committed_at, ALARM_FRAMES)
            return
        if touched & GOAL or walked > (LONGEST_FLIGHT if hero.air_frames > 0 else 0 if has_flown else LONGEST_WALK):
            break
        if hero.air_frames > 0:
            has_flown = True
            if is_clear:
                body.x += drift
            elif not hero.wall:
                go_across(state, body, world.cells, drift)
    senses[at + SAFETY] = least / AMPLE
    if touched & GOAL:
        senses[at + WORTH] = senses[at + FOOTING] = ON_TARGET
    elif hero.air_frames == 0:
        _judge_landing(state, world, outlook, senses, at)


@inner
def _is_comfortable(senses: Vector, choice: int, least_worth: float) -> bool:
    at = verdict_at(choice, 0)
    least_safety = WELL_CLEAR if senses[NEEDS_TIMING] else COMFORT
    return bool(
        senses[at + WORTH] >= least_worth and senses[at + SAFETY] >= least_safety and senses[at + FOOTING] > COMFORT
    )


@inner
def roll_out_choices(state: SideViewState, world: Terrain, outlook: Outlook, nears_leap: bool, senses: Vector) -> None:
    """This is most of the cost of play. So it stops at a first choice that is comfortable, and leaves out twins."""
    start, clock = state.expected_hero, state.clock
    has_plan = has_leap(outlook.waypoint, outlook.heading) and (nears_leap or start.air_frames > 0)
    can_jump = start.jumping or start.coyote > 0 or start.wall != 0 or start.clinging != 0
    for choice in (AS_PLANNED, GOING_ON, JUMPING, LETTING_GO, TURNING_BACK):
        if (choice == AS_PLANNED and not has_plan) or (choice == JUMPING and not can_jump):
            continue
        _imagine(state, world, outlook, choice, senses)
        state.clock = clock
        if choice == AS_PLANNED and _is_comfortable(senses, choice, ON_TARGET):
            return
        if choice == GOING_ON and not has_plan and senses[THREATS_AT] == 0 and _is_comfortable(senses, choice, 0.0):
            return
    for verdict in range(VERDICTS):
        if not can_jump:
            senses[verdict_at(JUMPING, verdict)] = senses[verdict_at(GOING_ON, verdict)]
        if not has_plan:
            senses[verdict_at(AS_PLANNED, verdict)] = senses[verdict_at(JUMPING, verdict)]
