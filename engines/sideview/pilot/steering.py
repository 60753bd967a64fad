"""Turns a manoeuvre into buttons, frame by frame. Rollouts and real play share it."""

from math import floor

from engines.compiling import inner, outlined
from engines.hooks import foothold, node_at, step
from engines.records import Table, assign
from engines.route import NOWHERE, WALK, Belief, Guide, Waypoint, cell_of
from engines.sideview.ballistics import eased
from engines.sideview.collision import SKIN, is_walled
from engines.sideview.data import JUMP, LEFT, NONE, ON_FOOT, ON_WALL, RIGHT, SPRINT, Hero, SideViewState, Terrain
from engines.sideview.footing import floor_beside
from engines.sideview.lifts import lift_position
from engines.sideview.movement import traction_of
from engines.sideview.pilot.cockpit import APPROACHING, FINISHED, LEAPING, STANDING_STILL, Manoeuvre
from engines.sideview.plans import AT_LAST_MOMENT, FROM_MIDDLE, RUNNING, STANDING, top_speed_of
from engines.sideview.scripts import action_in, has_ended
from engines.sideview.settings import Motion
from engines.state import PLAYING

SIDEWAYS = LEFT | RIGHT
FINGER_FRAMES = 4  # between two changes of one finger
COASTING_FRAMES = 8  # a player who would slide for longer brakes
WALK_FRAMES, LONGEST_APPROACH, LONGEST_LEAP, LONGEST_STOP, SHORTEST_STOP = 30, 300, 500, 45, 8
NEAR_ENOUGH, LAXER_EACH_FRAME = 0.2, 0.003  # tiles from a standing take-off
SLOW = 0.25  # of a walk
OVERSHOOT = 0.6  # tiles past a take-off, from which it goes back


@outlined
def play_frame(state: SideViewState, world: Terrain, action: int) -> None:
    step(state, world, action)


@inner
def toward(side: float) -> int:
    return RIGHT if side > 0 else LEFT


@inner
def cell_at(world: Terrain, node: int) -> tuple[int, int]:
    rows, columns = world.cells.shape
    return cell_of(node % ((rows + 1) * columns), columns)


@inner
def _rates(hero: Hero, motion: Motion) -> tuple[float, float]:
    """The speed lost in a frame by letting go, and by turning round."""
    fading = eased(motion, abs(hero.body.vx) / 2) if motion.easing else 1.0
    if not hero.body.grounded:
        return motion.air_friction * fading + 1e-9, motion.skid * motion.air_control + 1e-9
    return motion.friction * fading * traction_of(hero, motion) + 1e-9, motion.skid * traction_of(hero, motion)


@inner
def stand_still(hero: Hero, motion: Motion) -> int:
    if hero.clinging == ON_WALL:
        return toward(hero.wall)
    friction, skid = _rates(hero, motion)
    is_sliding = abs(hero.body.vx) > max(COASTING_FRAMES * friction, FINGER_FRAMES * skid * (friction > 1e-6))
    return toward(-hero.body.vx) if is_sliding else 0


@inner
def _home_in(hero: Hero, motion: Motion, offset: float) -> int:
    """To a stop so far to the right."""
    speed, (friction, skid) = hero.body.vx if offset > 0 else -hero.body.vx, _rates(hero, motion)
    if speed <= 0 or (
        speed * speed / (2 * max(friction, skid)) + FINGER_FRAMES * speed / 2 < abs(offset) - NEAR_ENOUGH
    ):
        return toward(offset) if abs(offset) > NEAR_ENOUGH else stand_still(hero, motion)
    return toward(-offset) if speed * speed / (2 * friction) > abs(offset) + NEAR_ENOUGH else 0


@inner
def restart(manoeuvre: Manoeuvre, phase: int, span: int) -> None:
    """From where the last one left the hero."""
    manoeuvre.phase, manoeuvre.span, manoeuvre.first_node = phase, span, manoeuvre.node
    manoeuvre.frame = manoeuvre.wait = manoeuvre.nudge_until = 0
    manoeuvre.error = manoeuvre.run_up = 0.0
    manoeuvre.has_leap = manoeuvre.halts = manoeuvre.is_lined_up = manoeuvre.is_backing = False
    manoeuvre.has_flown = manoeuvre.until_stopped = False


@inner
def follow_route(manoeuvre: Manoeuvre, state: SideViewState, world: Terrain, waypoints: Table, guide: Guide) -> None:
    """Make it the route's next leap, or a walk if none is near."""
    restart(manoeuvre, APPROACHING, WALK_FRAMES)
    waypoint, hero, motion = waypoints[manoeuvre.node], state.hero, world.motion
    column, row = cell_at(world, int(manoeuvre.node))
    manoeuvre.landing_x, manoeuvre.landing_y = column + waypoint.landing_x + 0.5, row + waypoint.landing_y + 1.0
    manoeuvre.has_leap, manoeuvre.heading = waypoint.plan != WALK, waypoint.heading
    manoeuvre.sprints = state.actor_count == 0
    if manoeuvre.has_leap:
        assign(manoeuvre.script, guide.scripts[waypoint.script or waypoint.plan])
        manoeuvre.heading = waypoint.leap_heading
        script, beyond = manoeuvre.script, 0.0 if manoeuvre.script.takeoff == FROM_MIDDLE else 0.5
        if script.takeoff == AT_LAST_MOMENT:
            beyond += motion.half_width + (motion.coyote_frames - 1) * top_speed_of(script.gait, motion)
        manoeuvre.takeoff_x = column + waypoint.takeoff_x + 0.5 + manoeuvre.heading * beyond
        manoeuvre.sprints = script.gait == RUNNING
        if hero.lift != NONE:
            lift = world.lifts[hero.lift]
            middle = lift_position(lift, state.clock)[0] + lift.width / 2
            manoeuvre.takeoff_x = middle + manoeuvre.heading * (lift.width / 2 - 0.5)
            manoeuvre.is_lined_up = True


@inner
def _can_line_up(manoeuvre: Manoeuvre, world: Terrain, waypoint: Waypoint) -> bool:
    if waypoint.plan == WALK or waypoint.takeoff_y != 0 or waypoint.buttons & ~SIDEWAYS:
        return False
    column, row = cell_at(world, int(manoeuvre.node))
    run = floor_beside(world.cells, column, row, int(waypoint.takeoff_x)) * (manoeuvre.script.stance == ON_FOOT)
    return bool(abs(waypoint.takeoff_x) <= run)


@inner
def _is_stopped_by_a_wall(state: SideViewState, cells: Table, side: int) -> bool:
    body = state.hero.body
    return body.vx == 0 and is_walled(state, cells, body, floor(body.x + side * (body.half_width + SKIN)))


@inner
def _run_up(manoeuvre: Manoeuvre, state: SideViewState, world: Terrain) -> int:
    """The action, or NONE once it is time to take off. One who comes to a wall first takes off from there."""
    hero, motion, script, heading = state.hero, world.motion, manoeuvre.script, int(manoeuvre.heading)
    ahead, speed = (manoeuvre.takeoff_x + manoeuvre.error - hero.body.x) * heading, hero.body.vx * heading
    if script.stance != ON_FOOT and not manoeuvre.halts:
        return NONE
    if ahead > manoeuvre.run_up and _is_stopped_by_a_wall(state, world.cells, heading):
        return NONE
    if script.gait == STANDING or manoeuvre.halts:
        is_there = (
            abs(ahead) < NEAR_ENOUGH + LAXER_EACH_FRAME * manoeuvre.frame and abs(speed) < SLOW * motion.walk_speed
        )
        return NONE if is_there else _home_in(hero, motion, ahead * heading)
    if manoeuvre.run_up > 0 or (ahead < -OVERSHOOT and speed <= 0):
        sliding = speed * speed / (2 * _rates(hero, motion)[1]) if speed < 0 else 0.0
        if ahead + sliding < manoeuvre.run_up:
            return toward(-heading)
        manoeuvre.run_up = 0.0
    return NONE if ahead <= speed / 2 and speed >= 0 else toward(heading) | SPRINT * manoeuvre.sprints


@inner
def _approach(manoeuvre: Manoeuvre, state: SideViewState, world: Terrain, waypoints: Table) -> int:
    waypoint = waypoints[manoeuvre.node]
    if manoeuvre.has_leap and not manoeuvre.is_lined_up:
        manoeuvre.is_lined_up = _can_line_up(manoeuvre, world, waypoint)
    if not manoeuvre.is_lined_up:
        return int(waypoint.buttons) | SPRINT * manoeuvre.sprints
    action = _run_up(manoeuvre, state, world)
    if action != NONE:
        return action
    if manoeuvre.halts:
        manoeuvre.phase = FINISHED
    elif manoeuvre.jumpless_frames >= FINGER_FRAMES or not manoeuvre.script.actions[0] & JUMP:
        manoeuvre.phase, manoeuvre.frame, manoeuvre.has_flown = LEAPING, 0, False
    return int(manoeuvre.action) & ~JUMP


@inner
def next_action(manoeuvre: Manoeuvre, state: SideViewState, world: Terrain, waypoints: Table, belief: Belief) -> int:
    action = 0
    if manoeuvre.wait > 0 or manoeuvre.phase == STANDING_STILL:
        action = stand_still(state.hero, world.motion) if manoeuvre.is_at_a_place else int(manoeuvre.action) & ~JUMP
    elif manoeuvre.phase == APPROACHING:
        action = _approach(manoeuvre, state, world, waypoints)
    if manoeuvre.phase == LEAPING and manoeuvre.wait == 0:
        action = action_in(manoeuvre.script, int(manoeuvre.heading), int(manoeuvre.frame))
        if manoeuvre.nudge_from <= manoeuvre.frame < manoeuvre.nudge_until:
            action = action & ~SIDEWAYS | int(manoeuvre.nudge)
    elif manoeuvre.steering_frames < FINGER_FRAMES:
        action = action & ~SIDEWAYS | int(manoeuvre.action) & SIDEWAYS
    manoeuvre.steering_frames = 1 if (action ^ manoeuvre.action) & SIDEWAYS else manoeuvre.steering_frames + 1
    manoeuvre.jumpless_frames = 0 if action & JUMP else manoeuvre.jumpless_frames + 1
    manoeuvre.action = action & ~belief.forbidden | belief.forced
    return int(manoeuvre.action)


@inner
def locate(manoeuvre: Manoeuvre, state: SideViewState, world: Terrain, waypoints: Table, guide: Guide) -> bool:
    """True if the hero is at a node of the route."""
    place = foothold(state, world)
    node = node_at(state, world, waypoints, guide, place)
    manoeuvre.is_at_a_place, manoeuvre.node = place != NOWHERE, manoeuvre.node if node == NOWHERE else node
    manoeuvre.has_flown = manoeuvre.has_flown or state.hero.air_frames > 0
    return node != NOWHERE


@inner
def _is_over(manoeuvre: Manoeuvre, hero: Hero, motion: Motion, waypoints: Table) -> bool:
    """For a hero who is at a place."""
    frame = int(manoeuvre.frame)
    if manoeuvre.phase == LEAPING:
        return has_ended(manoeuvre.script, frame, manoeuvre.has_flown)
    if manoeuvre.phase == STANDING_STILL:
        has_stopped = (
            manoeuvre.until_stopped and frame >= SHORTEST_STOP and abs(hero.body.vx) < SLOW * motion.walk_speed
        )
        return has_stopped or frame >= manoeuvre.span
    if manoeuvre.has_flown or frame >= LONGEST_APPROACH or waypoints[manoeuvre.node].remaining == 0:
        return True
    has_moved = manoeuvre.node != manoeuvre.first_node
    return not manoeuvre.has_leap and has_moved and (frame >= manoeuvre.span or waypoints[manoeuvre.node].plan != WALK)


@inner
def note_frame(manoeuvre: Manoeuvre, state: SideViewState, world: Terrain, waypoints: Table, guide: Guide) -> bool:
    """Call after each frame. True if the hero is at a node of the route."""
    is_on_the_route = locate(manoeuvre, state, world, waypoints, guide)
    if manoeuvre.wait > 0:
        manoeuvre.wait -= 1
        manoeuvre.has_flown = False
    else:
        manoeuvre.frame += 1
        is_over = manoeuvre.is_at_a_place and _is_over(manoeuvre, state.hero, world.motion, waypoints)
        if is_over or manoeuvre.frame >= LONGEST_LEAP:
            manoeuvre.phase = FINISHED
    if state.status != PLAYING:
        manoeuvre.phase = FINISHED
    return is_on_the_route


@inner
def floor_behind(manoeuvre: Manoeuvre, world: Terrain, waypoint: Waypoint) -> float:
    """Tiles from the take-off to the middle of the last cell of its floor."""
    column, row = cell_at(world, int(manoeuvre.node))
    column, row, heading = column + waypoint.takeoff_x, row + waypoint.takeoff_y, int(manoeuvre.heading)
    last = column - heading * floor_beside(world.cells, column, row, -heading)
    return float((manoeuvre.takeoff_x - floor(last) - 0.5) * heading)
