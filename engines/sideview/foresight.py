"""What a player expects of each thing that it could do next, found by playing it out in its head.

Walls, slopes, ladders and saws bend a flight in too many ways for a formula. The player's aim error makes it
imagine a drift, and it takes enemies to keep their speed, so it can be wrong.
"""

from math import floor
from typing import NamedTuple

from engines.compiling import inner
from engines.hooks import Vector
from engines.records import Table
from engines.route import NOWHERE, WALK, Mind, Waypoint, cell_of, place_of
from engines.sideview.data import GOAL, JUMP, LEFT, NONE, RIGHT, SPRINT, UP, SideViewState, Terrain
from engines.sideview.footing import brink, find_foothold
from engines.sideview.gait import go_across, move
from engines.sideview.movement import has_fallen_out, traits_touched
from engines.sideview.perils import AMPLE, clearance
from engines.sideview.repertoire import AT_LAST_MOMENT, FROM_MIDDLE, ON_FOOT, PLANS, RUNNING, planned_action
from engines.sideview.route_senses import MARGIN, ROUTE_LABELS, THREATS_AT, closeness, unit

AS_PLANNED, JUMPING, GOING_ON, LETTING_GO, TURNING_BACK = range(5)
_CHOICES = ("as planned", "jumping", "going on", "letting go", "turning back")
WORTH, SAFETY, FOOTING = range(3)
_VERDICTS = ("worth", "safety", "footing")
_LEAP = (
    "clinging",
    "frames in the air",
    "from a wall or ladder",
    "take-off above",
    "take-off due",
    "way goes down",
    "plan needs timing",
)
FORESIGHT_LABELS = (
    *ROUTE_LABELS,
    *(f"{choice}: {verdict}" for choice in _CHOICES for verdict in _VERDICTS),
    *_LEAP,
    *(f"urge to {verb}" for verb in ("go back", "go on", "jump", "sprint")),
)
CHOICES, VERDICTS = len(_CHOICES), len(_VERDICTS)
VERDICTS_AT = len(ROUTE_LABELS)
STANCE_AT = VERDICTS_AT + CHOICES * VERDICTS
URGES_AT = STANCE_AT + len(_LEAP)
NEEDS_TIMING, CAN_STOP = (FORESIGHT_LABELS.index(it) for it in ("plan needs timing", "can stop in time"))
URGE_BACK, URGE_ON, URGE_JUMP, URGE_SPRINT = range(URGES_AT, URGES_AT + 4)
OWN_AT = len(FORESIGHT_LABELS)
MOVEMENT_URGES = FORESIGHT_LABELS[URGES_AT:]

LONGEST_FLIGHT, LONGEST_WALK, LONGEST_APPROACH = 90, 20, 40  # frames imagined
DRIFT_FRAMES = 40  # of flight in which the imagined drift adds up to the aim error
LEAP_NOTICE = 5.0  # tiles before a take-off from which a jump is thought about
GOOD_GAIN = 8.0  # tiles
ON_TARGET, BEST_OFF_TARGET, OFF_THE_WAY, DEATH = 1.0, 0.5, -0.6, -1.0
ALARM = -0.5  # a safety below this is a death, or a fatal fall from the ground, within half of ALARM_FRAMES
ALARM_FRAMES = 24
PLAN_LOYALTY = 0.1
TIGHT = 0.4  # a safety for which it is worth waiting for a better moment
LAST_CHANCE = 0.5  # of CAN_STOP


class Outlook(NamedTuple):
    """What all the choices are judged against."""

    guide: Table
    waypoint: Waypoint
    mind: Mind
    heading: int
    takeoff_x: float  # where the plan leaves the ground
    target_remaining: int  # tiles to the goal from the planned landing, or NOWHERE
    minds_actors: bool


@inner
def verdict_at(choice: int, verdict: int) -> int:
    return VERDICTS_AT + choice * VERDICTS + verdict


@inner
def has_leap(waypoint: Waypoint, heading: int) -> bool:
    return waypoint.plan != WALK and waypoint.leap_heading == heading


@inner
def _buttons(state: SideViewState, world: Terrain, outlook: Outlook, choice: int, frame: int) -> int:
    """`frame` counts from the take-off, and is negative on the way there."""
    mind, heading, start = outlook.mind, outlook.heading, state.expected_hero
    forward, back = (RIGHT, LEFT) if heading > 0 else (LEFT, RIGHT)
    action = int(mind.intended) & SPRINT
    if has_leap(outlook.waypoint, heading):
        plan = PLANS[outlook.waypoint.plan]
        action |= int(plan.buttons) & UP
        if choice == AS_PLANNED:
            return action | planned_action(plan, world.motion, heading, frame) & ~int(mind.forbidden)
    if choice == TURNING_BACK:
        return action | back | (JUMP if start.jumping or start.clinging else 0)
    return action | (0 if choice == LETTING_GO else forward) | (JUMP if choice <= JUMPING else 0)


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
    remaining = NOWHERE if place == NOWHERE else int(outlook.guide[place].remaining)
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
    state.hero = state.expected_hero
    hero, body, at = state.hero, state.hero.body, verdict_at(choice, 0)
    has_flown, least, touched = hero.air_frames > 0, AMPLE, 0
    hero.jump_held = hero.jump_held and has_flown
    drift = -outlook.mind.misjudgement * outlook.heading / DRIFT_FRAMES
    since_takeoff, walked, committed_at = hero.air_frames - 1, 0, 0
    for frame in range(LONGEST_FLIGHT + LONGEST_APPROACH):
        approaches = choice == AS_PLANNED and since_takeoff < 0 and frame < LONGEST_APPROACH
        if not (approaches and _is_short_of_takeoff(state, outlook)):
            since_takeoff, walked = since_takeoff + 1, walked + 1
        state.clock += 1
        move(state, world, _buttons(state, world, outlook, choice, since_takeoff))
        committed_at = frame if body.grounded or state.expected_hero.air_frames > 0 else committed_at
        touched = traits_touched(body, state, world.cells)
        least = min(least, clearance(state, world, touched))
        if outlook.minds_actors:
            least = min(least, _gap_to_actors(state, outlook.mind.lead + frame + 1))
        if choice == AS_PLANNED and _meets_a_mover(state, world.cells):
            senses[NEEDS_TIMING] = 1.0
        if least < 0 or has_fallen_out(body, world.cells):
            senses[at + WORTH], senses[at + SAFETY] = DEATH, -closeness(committed_at, ALARM_FRAMES)
            return
        if touched & GOAL or walked > (LONGEST_FLIGHT if hero.air_frames > 0 else 0 if has_flown else LONGEST_WALK):
            break
        if hero.air_frames > 0:
            has_flown = True
            if not hero.wall:
                go_across(state, body, world.cells, drift)
    senses[at + SAFETY] = least / AMPLE
    if touched & GOAL:
        senses[at + WORTH] = senses[at + FOOTING] = ON_TARGET
    elif hero.air_frames == 0:
        _judge_landing(state, world, outlook, senses, at)


@inner
def _target_remaining(world: Terrain, guide: Table, place: int, waypoint: Waypoint) -> int:
    rows, columns = world.cells.shape
    column, row = cell_of(place, columns)
    column, row = column + waypoint.landing_x, row + waypoint.landing_y
    is_inside = 0 <= column < columns and -1 <= row < rows
    return int(guide[place_of(column, row, columns)].remaining) if is_inside else NOWHERE


@inner
def takeoff_ahead(state: SideViewState, world: Terrain, place: int, waypoint: Waypoint, heading: int) -> float:
    """Tiles to where the plan takes off."""
    column = cell_of(place, world.cells.shape[1])[0] + waypoint.takeoff_x
    takeoff, motion = PLANS[waypoint.plan].takeoff, world.motion
    overhang = max(motion.half_width - motion.run_speed, 0.0) if takeoff == AT_LAST_MOMENT else 0.0
    beyond_middle = 0.0 if takeoff == FROM_MIDDLE else 0.5 + overhang
    return float((column + 0.5 - state.hero.body.x) * heading + beyond_middle)


@inner
def _merit(senses: Vector, choice: int) -> float:
    at = verdict_at(choice, 0)
    return float(senses[at + WORTH]) + 0.3 * float(senses[at + SAFETY]) + 0.15 * float(senses[at + FOOTING])


@inner
def _favourite(senses: Vector, first: int) -> int:
    best, record = first, _merit(senses, first) + PLAN_LOYALTY
    for choice in range(CHOICES):
        if _merit(senses, choice) > record:
            best, record = choice, _merit(senses, choice)
    return best


@inner
def urge(senses: Vector, at: int, is_wise: bool) -> None:
    senses[at] = 1.0 if is_wise else -1.0


@inner
def _choose(state: SideViewState, outlook: Outlook, is_due: bool, senses: Vector) -> int:
    """Go on until the take-off, unless that is about to kill or must wait; from there, do whatever looks best."""
    if state.hero.air_frames > 0:
        choice = _favourite(senses, AS_PLANNED)
        if senses[verdict_at(choice, WORTH)] == DEATH and senses[verdict_at(choice, SAFETY)] > ALARM:
            return TURNING_BACK if senses[CAN_STOP] < LAST_CHANCE else JUMPING  # the floor lies between two choices
        return choice
    is_mistimed = senses[verdict_at(AS_PLANNED, WORTH)] < ON_TARGET or senses[verdict_at(AS_PLANNED, SAFETY)] < TIGHT
    if senses[NEEDS_TIMING] and is_mistimed and state.hero.body.grounded and senses[verdict_at(LETTING_GO, SAFETY)] > 0:
        return LETTING_GO
    if is_due:
        return _favourite(senses, AS_PLANNED)
    if senses[verdict_at(GOING_ON, SAFETY)] < ALARM:
        choice = _favourite(senses, LETTING_GO)
        return GOING_ON if choice == AS_PLANNED else choice
    return LETTING_GO if outlook.waypoint.climb else GOING_ON


@inner
def _sense_urges(state: SideViewState, world: Terrain, outlook: Outlook, is_due: bool, senses: Vector) -> None:
    hero, mind = state.hero, outlook.mind
    action = _buttons(state, world, outlook, _choose(state, outlook, is_due, senses), hero.air_frames)
    forward, back = (RIGHT, LEFT) if outlook.heading > 0 else (LEFT, RIGHT)
    must_let_go = hero.air_frames == 0 and mind.intended & JUMP != 0 and hero.jump_held
    urge(senses, URGE_BACK, action & back != 0)
    urge(senses, URGE_ON, action & forward != 0)
    urge(senses, URGE_JUMP, action & JUMP != 0 and not must_let_go)
    urge(
        senses,
        URGE_SPRINT,
        has_leap(outlook.waypoint, outlook.heading) and PLANS[outlook.waypoint.plan].gait == RUNNING,
    )


@inner
def sense_ahead(
    state: SideViewState,
    world: Terrain,
    guide: Table,
    mind: Mind,
    place: int,
    heading: int,
    minds_actors: bool,
    senses: Vector,
) -> None:
    """Fill in the rest of FORESIGHT_LABELS, after `sense_the_way`."""
    state.expected_hero = state.hero
    start, waypoint = state.expected_hero, guide[place]
    leaps = has_leap(waypoint, heading)
    takeoff = takeoff_ahead(state, world, place, waypoint, heading) if leaps else LEAP_NOTICE
    target = _target_remaining(world, guide, place, waypoint) if leaps else NOWHERE
    outlook = Outlook(guide, waypoint, mind, heading, start.body.x + takeoff * heading, target, minds_actors)
    for index in range(VERDICTS_AT, OWN_AT):
        senses[index] = 0.0

    # Imagining is most of the cost of play, so choices that are idle or alike are left out.
    is_calm = start.air_frames == 0 and takeoff >= LEAP_NOTICE and senses[THREATS_AT] == 0
    for choice in (GOING_ON, JUMPING, AS_PLANNED, LETTING_GO, TURNING_BACK):
        twin = JUMPING if choice == AS_PLANNED and not leaps else NONE
        if choice == JUMPING and not (start.jumping or start.coyote > 0 or start.wall or start.clinging):
            twin = GOING_ON
        if twin != NONE:
            for verdict in range(VERDICTS):
                senses[verdict_at(choice, verdict)] = senses[verdict_at(twin, verdict)]
            continue
        clock = state.clock
        _imagine(state, world, outlook, choice, senses)
        state.clock = clock
        if is_calm and choice == GOING_ON and senses[verdict_at(GOING_ON, SAFETY)] == 1:
            break
    state.hero = state.expected_hero

    rides = start.lift != NONE
    is_due = leaps and (
        rides or (waypoint.takeoff_y == 0 and (takeoff <= 0 or (start.clinging and waypoint.takeoff_x == 0)))
    )
    senses[STANCE_AT] = start.clinging
    senses[STANCE_AT + 1] = min(start.air_frames / DRIFT_FRAMES, 1.5)
    senses[STANCE_AT + 2] = leaps and PLANS[waypoint.plan].stance != ON_FOOT
    senses[STANCE_AT + 3] = unit(-waypoint.takeoff_y / MARGIN)
    senses[STANCE_AT + 4] = is_due
    senses[STANCE_AT + 5] = waypoint.climb
    _sense_urges(state, world, outlook, is_due, senses)
