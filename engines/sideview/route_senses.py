"""The senses of a player who knows the route: where the next leap starts and ends, and what is in between.

Such a player anticipates. It judges from where the buttons already on their way will have put it, so its
reaction time costs nothing by itself, and its timing error can fall early as well as late.
Lengths ahead are positive, whichever way the route runs.
"""

from math import floor
from typing import NamedTuple

from engines.compiling import inner
from engines.hooks import Vector
from engines.records import Table, assign
from engines.route import IMPROVISED, NOWHERE, WALK, Belief, Waypoint, cell_of
from engines.sideview.ballistics import distance_at_full_throttle, frames_to_descend, rise_left, speed_after_run_up
from engines.sideview.collision import traits_at
from engines.sideview.data import DEADLY, FULL_SPIKES, JUMP, NONE, PICKUP, SOLID, SPRINT, Actor, SideViewState, Terrain
from engines.sideview.footing import brink, find_foothold, track_at
from engines.sideview.gait import move
from engines.sideview.lifts import lift_position
from engines.sideview.movement import direction_of
from engines.sideview.plans import PLANS, RUNNING, planned_steer, plans_to_hold

_BODY = (
    "can jump",
    "speed ahead",
    "speed down",
    "jump held",
    "steering",
    "may sprint",
    "clumsiness",
    "riding",
    "jump spent",
)
_LEAP = (
    "leap ahead",
    "take-off near",
    "take-off soon",
    "brink near",
    "brink soon",
    "run-up to spare",
    "lift ahead",
    "lift nears",
    "lift sinks",
)
_PLAN = ("plan steers", "plan jumps", "plan sprints")
_AIM = (
    "height of target",
    "clears it if held",
    "clears it if let go",
    "far enough if held",
    "short enough if held",
    "far enough if let go",
    "short enough if let go",
    "far enough at best",
    "can stop in time",
    "a hop lands on this floor",
)
_ROOM = ("wall near", "ceiling near", "spikes overhead", "pickup overhead", "spikes near")
_THREAT = (
    "near",
    "ahead",
    "above",
    "closing",
    "contact soon",
    "armoured",
    "under my landing",
    "on my landing",
)
THREATS = 2
ROUTE_LABELS = (
    *_BODY,
    *_LEAP,
    *_PLAN,
    *_AIM,
    *_ROOM,
    *(f"enemy {number + 1} {label}" for number in range(THREATS) for label in _THREAT),
)
LEAP_AT = len(_BODY)
PLAN_AT = LEAP_AT + len(_LEAP)
AIM_AT = PLAN_AT + len(_PLAN)
ROOM_AT = AIM_AT + len(_AIM)
THREATS_AT = ROOM_AT + len(_ROOM)
THREAT_SIZE = len(_THREAT)

NEAR = 4.0  # tiles at which a thing starts to be felt
SOON = 24.0  # frames
MARGIN = 2.0  # tiles of margin that read as plenty
THREAT_RANGE = 7.0
BEHIND_COUNTS_FOR = 2.0  # an enemy behind is as urgent as one this many times as far ahead
USUAL_FLIGHT = 30  # frames by which a jumper leads a lift
FULL_CLUMSINESS = 4.0  # frames of timing error
LOOK_AHEAD = 3  # columns


class Span(NamedTuple):
    """A floor, by how far ahead of the feet its ends are and how far below."""

    near: float
    far: float
    drop: float


@inner
def unit(value: float) -> float:
    return min(max(value, -1.0), 1.0)


@inner
def closeness(distance: float, scale: float) -> float:
    return min(max(1.0 - distance / scale, 0.0), 1.5)


@inner
def _imminence(distance: float, speed: float) -> float:
    return closeness(distance, max(speed, 1e-3) * SOON)


@inner
def _span(state: SideViewState, world: Terrain, column: int, row: int, heading: int, lift: int, wait: int) -> Span:
    """The floor of a place, or a lift as it will be in `wait` frames. A wall makes overshooting safe."""
    body = state.hero.body
    if lift != NONE:
        left, top = lift_position(world.lifts[lift], state.clock + wait)
        half = world.lifts[lift].width / 2
        middle = (left + half - body.x) * heading
        return Span(middle - half - body.half_width, middle + half + body.half_width, top - body.y)
    near_x, _ = brink(state, world, column, row, -heading)
    far_x, is_safe_beyond = brink(state, world, column, row, heading)
    far = (far_x - body.x) * heading + (NEAR if is_safe_beyond else 0.0)
    return Span((near_x - body.x) * heading, far, row + 1 - body.y)


@inner
def _sense_body(state: SideViewState, world: Terrain, belief: Belief, heading: int, senses: Vector) -> None:
    hero, motion = state.hero, world.motion
    senses[0] = hero.coyote > 0
    senses[1] = hero.body.vx * heading / motion.run_speed
    senses[2] = hero.body.vy / motion.jump_speed
    senses[3] = belief.intended & JUMP != 0
    senses[4] = direction_of(int(belief.intended)) * heading
    senses[5] = belief.forbidden & SPRINT == 0
    senses[6] = min(belief.timing_error / FULL_CLUMSINESS, 1.5)
    senses[7] = hero.lift != NONE
    senses[8] = hero.jump_held and hero.coyote > 0


@inner
def _rise_speeds(state: SideViewState, world: Terrain) -> tuple[float, float]:
    """Vertical speed with jump held and with it let go. On the ground, those of a jump and a hop."""
    hero, motion = state.hero, world.motion
    if hero.coyote > 0:
        return -motion.jump_speed, -motion.jump_speed * (1 + motion.jump_cut) / 2
    return hero.body.vy, hero.body.vy * (motion.jump_cut if hero.jumping else 1.0)


@inner
def _best_reach(state: SideViewState, world: Terrain, heading: int, top_speed: float, drop: float) -> float:
    frames = frames_to_descend(world.motion, _rise_speeds(state, world)[0], drop)
    return distance_at_full_throttle(world.motion, state.hero.body.vx * heading, top_speed, frames)


@inner
def _sense_aim(
    state: SideViewState,
    world: Terrain,
    heading: int,
    top_speed: float,
    own: Span,
    target: Span,
    senses: Vector,
) -> None:
    motion, body = world.motion, state.hero.body
    speed = body.vx * heading
    held, let_go = _rise_speeds(state, world)
    long_flight = speed * frames_to_descend(motion, held, target.drop)
    short_flight = speed * frames_to_descend(motion, let_go, target.drop)
    braking = speed * abs(speed) / (2 * motion.skid * max(motion.air_control, 0.05))
    senses[AIM_AT] = unit(-target.drop / motion.jump_height)
    senses[AIM_AT + 1] = unit((rise_left(motion, held) + target.drop) / MARGIN)
    senses[AIM_AT + 2] = unit((rise_left(motion, let_go) + target.drop) / MARGIN)
    senses[AIM_AT + 3] = unit((long_flight - target.near) / MARGIN)
    senses[AIM_AT + 4] = unit((target.far - long_flight) / MARGIN)
    senses[AIM_AT + 5] = unit((short_flight - target.near) / MARGIN)
    senses[AIM_AT + 6] = unit((target.far - short_flight) / MARGIN)
    senses[AIM_AT + 7] = unit((_best_reach(state, world, heading, top_speed, target.drop) - target.near) / MARGIN)
    senses[AIM_AT + 8] = unit((target.far - braking) / MARGIN)
    senses[AIM_AT + 9] = unit((own.far - speed * frames_to_descend(motion, let_go, own.drop)) / MARGIN)


@inner
def _sense_takeoff(
    state: SideViewState,
    world: Terrain,
    speed: float,
    top_speed: float,
    takeoff: float,
    target: Span,
    senses: Vector,
) -> None:
    motion = world.motion
    at_takeoff = speed_after_run_up(motion, max(speed, 0.0), top_speed, takeoff)
    rise_speed = max(motion.jump_speed, -state.hero.body.vy)
    frames = frames_to_descend(motion, -rise_speed, target.drop)
    reach = takeoff + distance_at_full_throttle(motion, at_takeoff, top_speed, frames)
    senses[LEAP_AT] = 1.0
    senses[LEAP_AT + 1] = closeness(takeoff, NEAR)
    senses[LEAP_AT + 2] = _imminence(takeoff, speed)
    senses[LEAP_AT + 5] = unit((reach - target.near) / MARGIN)


@inner
def _sense_plan(state: SideViewState, world: Terrain, waypoint: Waypoint, senses: Vector) -> None:
    plan, frame = PLANS[waypoint.plan], int(state.hero.air_frames)
    senses[PLAN_AT] = planned_steer(plan, world.motion, frame)
    senses[PLAN_AT + 1] = 1.0 if plans_to_hold(plan, world.motion, frame) else -1.0
    senses[PLAN_AT + 2] = 0.0 if waypoint.plan == IMPROVISED else 1.0 if plan.gait == RUNNING else -1.0


@inner
def _sense_route(
    state: SideViewState,
    world: Terrain,
    belief: Belief,
    place: int,
    waypoint: Waypoint,
    heading: int,
    senses: Vector,
) -> None:
    hero, motion, cells = state.hero, world.motion, world.cells
    column, row = cell_of(place, cells.shape[1])
    speed = hero.body.vx * heading
    top_speed = motion.walk_speed if belief.forbidden & SPRINT else motion.run_speed
    own_lift = int(hero.lift) if hero.lift != NONE else track_at(cells, column, row)
    own = target = _span(state, world, column, row, heading, own_lift, 0)
    if waypoint.plan != WALK and waypoint.leap_heading == heading:
        landing_column, landing_row = column + waypoint.landing_x, row + waypoint.landing_y
        lift = track_at(cells, landing_column, landing_row)
        wait = max(USUAL_FLIGHT - hero.air_frames, USUAL_FLIGHT // 6)
        landing = _span(state, world, landing_column, landing_row, heading, lift, wait)
        landing = Span(landing.near + belief.misjudgement, landing.far + belief.misjudgement, landing.drop)
        takeoff = (column + waypoint.takeoff_x + 0.5 - hero.body.x) * heading + 0.5
        if own_lift != NONE:
            takeoff = own.far
        _sense_takeoff(state, world, speed, top_speed, takeoff, landing, senses)
        if lift != NONE or own_lift != NONE:
            own_later = _span(state, world, column, row, heading, own_lift, USUAL_FLIGHT)
            later = _span(state, world, landing_column, landing_row, heading, lift, wait + USUAL_FLIGHT)
            senses[LEAP_AT + 6] = lift != NONE
            senses[LEAP_AT + 7] = unit(landing.near - belief.misjudgement - own.far - later.near + own_later.far)
            senses[LEAP_AT + 8] = unit((later.drop - own_later.drop) - (landing.drop - own.drop))
        # Someone who jumped early, over an enemy say, comes down on the same floor.
        falls_short = _best_reach(state, world, heading, top_speed, landing.drop) < landing.near
        if hero.coyote > 0 or not (falls_short and takeoff > 0 and own.drop > 0):
            target = landing
            _sense_plan(state, world, waypoint, senses)
    if hero.coyote > 0:
        senses[LEAP_AT + 3] = closeness(own.far, NEAR)
        senses[LEAP_AT + 4] = _imminence(own.far, speed)
    _sense_aim(state, world, heading, top_speed, own, target, senses)


@inner
def _sense_room(state: SideViewState, world: Terrain, heading: int, senses: Vector) -> None:
    body, cells = state.hero.body, world.cells
    column, feet_row, head = floor(body.x), floor(body.y - 0.01), body.y - body.height
    for ahead in range(1, LOOK_AHEAD + 1):
        if traits_at(state, cells, column + heading * ahead, feet_row) & (SOLID | FULL_SPIKES):
            senses[ROOM_AT] = closeness((column + 0.5 - body.x) * heading + ahead - 0.5, LOOK_AHEAD)
            break
    for ahead in range(LOOK_AHEAD, -1, -1):
        below = traits_at(state, cells, column + heading * ahead, feet_row + 1)
        if (below | traits_at(state, cells, column + heading * ahead, feet_row)) & DEADLY:
            senses[ROOM_AT + 4] = closeness((column + 0.5 - body.x) * heading + ahead - 0.5, LOOK_AHEAD)
    for ahead in range(LOOK_AHEAD):
        for row in range(floor(head) - 1, floor(head - world.motion.jump_height) - 1, -1):
            traits = traits_at(state, cells, column + heading * ahead, row)
            if traits & (SOLID | FULL_SPIKES | PICKUP):
                slot = ROOM_AT + (1 if traits & SOLID else 2 if traits & FULL_SPIKES else 3)
                if ahead < 2 or not traits & SOLID:
                    senses[slot] = max(float(senses[slot]), closeness(head - row - 1, world.motion.jump_height))
                break


@inner
def _sense_threat(
    state: SideViewState, world: Terrain, actor: Actor, heading: int, lead: int, senses: Vector, start: int
) -> None:
    body, other = state.hero.body, actor.body
    ahead = (other.x + other.vx * lead - body.x) * heading
    drop = other.y + other.vy * lead - body.y
    closing = (body.vx - other.vx) * heading
    gap = abs(ahead) - body.half_width - other.half_width
    presence = closeness(max(abs(ahead), abs(drop)), THREAT_RANGE)
    is_level = -1.5 < drop < other.height + 0.5
    # Where it will be, from the feet, when they come down to its top.
    miss = ahead - closing * frames_to_descend(world.motion, _rise_speeds(state, world)[0], drop - other.height)
    senses[start] = presence
    senses[start + 1] = unit(ahead / MARGIN) * presence
    senses[start + 2] = unit(-drop / MARGIN) * presence
    senses[start + 3] = unit(closing / world.motion.run_speed) * presence
    senses[start + 4] = _imminence(gap, closing if ahead > 0 else -closing) if is_level else 0.0
    senses[start + 5] = presence if actor.armoured else 0.0
    senses[start + 6] = closeness(abs(miss), MARGIN) * (-1.0 if actor.armoured else 1.0)
    senses[start + 7] = unit(miss) * closeness(abs(miss), NEAR)


@inner
def _sense_threats(state: SideViewState, world: Terrain, heading: int, lead: int, senses: Vector) -> None:
    body = state.hero.body
    first = second = NONE
    first_distance = second_distance = THREAT_RANGE
    for index in range(state.actor_count):
        actor = state.actors[index]
        ahead = (actor.body.x + actor.body.vx * lead - body.x) * heading
        distance = max(ahead, -ahead * BEHIND_COUNTS_FOR) + abs(actor.body.y - body.y) / 2
        if actor.harmful and distance < second_distance:
            second, second_distance = index, distance
            if distance < first_distance:
                first, first_distance, second, second_distance = index, distance, first, first_distance
    for slot, index in enumerate((first, second)):
        if index != NONE:
            _sense_threat(state, world, state.actors[index], heading, lead, senses, THREATS_AT + slot * THREAT_SIZE)


@inner
def anticipate(state: SideViewState, world: Terrain, waypoints: Table, belief: Belief) -> int:
    """Play the buttons already on their way, until `come_back`. Returns the last place then stood on."""
    assign(state.saved_hero, state.hero)
    place = int(belief.place)
    for frame in range(belief.lead):
        state.clock += 1
        move(state, world, int(belief.coming[frame]))
        reached = find_foothold(state, world)
        if reached != NOWHERE and waypoints[reached].remaining != NOWHERE:
            place = reached
    return place


@inner
def come_back(state: SideViewState, belief: Belief) -> None:
    assign(state.hero, state.saved_hero)
    state.clock -= belief.lead


@inner
def heading_at(world: Terrain, place: int, waypoint: Waypoint) -> int:
    rides = track_at(world.cells, *cell_of(place, world.cells.shape[1])) != NONE
    return int(waypoint.leap_heading if rides and waypoint.plan != WALK else waypoint.heading)


@inner
def sense_the_way(
    state: SideViewState, world: Terrain, belief: Belief, place: int, waypoint: Waypoint, heading: int, senses: Vector
) -> None:
    """Fill in ROUTE_LABELS."""
    for index in range(THREATS_AT + THREATS * THREAT_SIZE):
        senses[index] = 0.0
    _sense_body(state, world, belief, heading, senses)
    _sense_route(state, world, belief, place, waypoint, heading, senses)
    _sense_room(state, world, heading, senses)
    _sense_threats(state, world, heading, int(belief.lead), senses)


def perceive(state: SideViewState, world: Terrain, waypoints: Table, belief: Belief, senses: Vector) -> int:
    place = anticipate(state, world, waypoints, belief)
    heading = heading_at(world, place, waypoints[place])
    sense_the_way(state, world, belief, place, waypoints[place], heading, senses)
    come_back(state, belief)
    return heading
