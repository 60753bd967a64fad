"""What a manoeuvre is worth, found by playing it out in the real engine: on time, early and late."""

from typing import NamedTuple

from engines.compiling import inner, optional_hook, outlined
from engines.hooks import is_done, stage
from engines.records import Table, assign
from engines.route import GAIN_BITS, Belief, Guide
from engines.sideview.collision import LONGEST_STEP
from engines.sideview.data import IN_WATER, NONE, ON_FOOT, ON_LADDER, Body, SideViewState, Terrain
from engines.sideview.footing import track_at
from engines.sideview.gait import go_across, go_down
from engines.sideview.lifts import lift_position
from engines.sideview.pilot.cockpit import (
    APPROACHING,
    FINISHED,
    LEAPING,
    MIND,
    ROLLOUT,
    STANDING_STILL,
    TRIAL,
    Cockpit,
    Manoeuvre,
    Memory,
)
from engines.sideview.pilot.steering import (
    FINGER_FRAMES,
    LONGEST_STOP,
    follow_route,
    next_action,
    note_frame,
    play_frame,
    restart,
)
from engines.sideview.plans import STANDING, top_speed_of
from engines.sideview.scripts import retime
from engines.state import LOST, WON

# Costs are in tiles of route.
LEAST_GAIN = 0.5
DEATH_COST, WIN_COST, OFF_ROUTE_COST, HARM_COST = 100.0, -20.0, 25.0, 60.0
FRAME_COST, PRESS_COST, MISS_COST = 0.01, 0.3, 0.5  # the last for each tile by which a fatal leap misses
OBJECTIVE_COST, LOOSE_COST, LOST_SIGHT_COST = 4.0, 3.0, 60.0  # while chasing
NO_GAIN_COST = 70.0  # less than a death, and more than most risks
SLID_BACK = 3  # tiles lost in stopping
DOUBT = 0.3  # the danger of a landing from which the obvious way on fails
LIFT_DOUBT = 0.6  # where there is seldom any other
ON_TIME_SHARE = 0.4
CLOCK_SLIPS = 2  # judging a moment is harder than timing a press
MOVES_AHEAD = 2
BERTH_PER_FRAME = 0.05  # tiles by which enemies seem larger, for each frame of a slip
MISJUDGED_FROM = 4.0  # tiles, within which an enemy is seen more and more truly


@optional_hook
def errand(state: SideViewState, world: Terrain, objective: int) -> float:
    """Tiles to an enemy that is an objective, or with NONE to a loose power-up. Negative if there is none about."""
    return -1.0


class Situation(NamedTuple):
    world: Terrain
    waypoints: Table
    guide: Guide
    belief: Belief
    cockpit: Cockpit


@inner
def _has_caught(state: SideViewState, situation: Situation) -> bool:
    """A quarry that is no longer about. It also vanishes when it is left far behind."""
    world, cockpit = situation.world, situation.cockpit
    if cockpit.memory.quarry != NONE:
        return is_done(state, world, int(cockpit.memory.quarry))
    return stage(cockpit.states[MIND], world) & ~stage(state, world) & (1 << GAIN_BITS) - 1 == 0


@inner
def work_left(state: SideViewState, situation: Situation, node: int) -> float:
    memory = situation.cockpit.memory
    if not memory.is_chasing:
        return float(situation.waypoints[node].remaining + state.objectives)
    distance = errand(state, situation.world, int(memory.quarry))
    left = LOOSE_COST + distance if distance >= 0 else 0.0 if _has_caught(state, situation) else LOST_SIGHT_COST
    return float(OBJECTIVE_COST * state.objectives + left)


@inner
def _distance_to_landing(body: Body, manoeuvre: Manoeuvre) -> float:
    return abs(body.x - manoeuvre.landing_x) + abs(body.y - manoeuvre.landing_y)


@outlined
def _play_out(manoeuvre: Manoeuvre, state: SideViewState, situation: Situation) -> tuple[bool, float]:
    """Whether it ends on the route, and how near it comes to its landing."""
    world, waypoints, guide, belief, _ = situation
    is_on_the_route, nearest = False, _distance_to_landing(state.hero.body, manoeuvre)
    while manoeuvre.phase != FINISHED:
        play_frame(state, world, next_action(manoeuvre, state, world, waypoints, belief))
        is_on_the_route = note_frame(manoeuvre, state, world, waypoints, guide)
        belief.imagined += 1
        nearest = min(nearest, _distance_to_landing(state.hero.body, manoeuvre))
    return is_on_the_route, nearest


@inner
def _misjudge_enemies(state: SideViewState, world: Terrain, misjudgement: float, berth: float) -> None:
    for index in range(state.actor_count):
        body = state.actors[index].body
        if state.actors[index].harmful and not state.has_shapes:  # on a slope, a larger body would be stuck in it
            body.half_width, body.height = body.half_width + berth, body.height + berth / 2
        if body.vx != 0:
            error = misjudgement * min(abs(body.x - state.hero.body.x) / MISJUDGED_FROM, 1.0)
            go_across(state, body, world.cells, min(max(error, -LONGEST_STEP), LONGEST_STEP))
            if body.grounded:
                go_down(state, body, world.cells, 0.0)


@inner
def _mistime(manoeuvre: Manoeuvre, world: Terrain, slip: int) -> None:
    script = manoeuvre.script
    if manoeuvre.has_leap:
        hold = 0
        while manoeuvre.phase == LEAPING and hold < script.count and script.ends[hold] <= manoeuvre.frame:
            hold += 1
        retime(script, hold, slip)
    if manoeuvre.phase == LEAPING and manoeuvre.frame > 0:
        manoeuvre.nudge_from += max(slip, 0)
        manoeuvre.nudge_until += slip
    elif manoeuvre.has_leap and manoeuvre.phase != LEAPING and script.stance == ON_FOOT and script.gait != STANDING:
        manoeuvre.takeoff_x += manoeuvre.heading * slip * top_speed_of(script.gait, world.motion)
    else:
        manoeuvre.wait += max(slip, 0)


@inner
def _shift_clock(state: SideViewState, world: Terrain, frames: int) -> None:
    """As if the hero had set off so much later, and taken any lift with it."""
    frames = max(frames, -state.clock)
    if state.hero.lift != NONE:
        lift, body = world.lifts[state.hero.lift], state.hero.body
        (x, y), (to_x, to_y) = lift_position(lift, state.clock), lift_position(lift, state.clock + frames)
        body.x = min(max(body.x + to_x - x, body.half_width), world.cells.shape[1] - body.half_width)
        body.y += to_y - y
    state.clock += frames


@inner
def _is_on_a_brink(state: SideViewState, world: Terrain) -> bool:
    """Of a lift, with the middle of the body over its end."""
    if state.hero.lift == NONE:
        return False
    lift = world.lifts[state.hero.lift]
    return not 0 <= state.hero.body.x - lift_position(lift, state.clock)[0] <= lift.width


@inner
def _can_rest(state: SideViewState, situation: Situation, node: int) -> bool:
    hero = state.hero
    is_held = hero.lift != NONE or hero.clinging == ON_LADDER or hero.clinging == IN_WATER
    return bool(
        is_held or (hero.body.grounded and (situation.waypoints[node].rests or situation.cockpit.memory.is_chasing))
    )


@inner
def _can_go_on(trial: Manoeuvre, state: SideViewState, situation: Situation, slip: int) -> bool:
    """From where a manoeuvre has ended: by stopping there, or else by the route's next moves."""
    world, waypoints, guide, _, _ = situation
    landed_at, harm = waypoints[trial.node].remaining, state.harm
    for _ in range(MOVES_AHEAD):
        if waypoints[trial.node].remaining == 0:
            break
        rests = _can_rest(state, situation, int(trial.node))
        if rests:
            restart(trial, STANDING_STILL, LONGEST_STOP)
            trial.until_stopped, trial.steering_frames = True, FINGER_FRAMES - slip  # so it is late to brake too
        else:
            follow_route(trial, state, world, waypoints, guide)
        is_on_the_route, _ = _play_out(trial, state, situation)
        if state.status == WON:
            break
        has_lost_ground = not is_on_the_route or waypoints[trial.node].remaining > landed_at + SLID_BACK * rests
        if state.status == LOST or state.harm > harm or (has_lost_ground and not situation.cockpit.memory.is_chasing):
            return False
        if rests:
            return not _is_on_a_brink(state, world)
    return True


@inner
def _cost_on_lifts(cost: float, manoeuvre: Manoeuvre, state: SideViewState, situation: Situation) -> float:
    """Moving about on a lift gains nothing, and boarding the one that the route takes always gains."""
    lift, start = state.hero.lift, situation.cockpit.memory.start_cost
    if lift == NONE or situation.cockpit.memory.is_chasing:
        return cost
    if lift == situation.cockpit.states[MIND].hero.lift:
        return start
    is_wanted = lift == track_at(situation.world.cells, int(manoeuvre.landing_x), int(manoeuvre.landing_y) - 1)
    return min(cost, start - 4 * LEAST_GAIN) if is_wanted else cost


@outlined
def roll_out(situation: Situation, row: int, slip: int) -> tuple[float, float]:
    """The work that a manoeuvre leaves, and its danger: 1 for a death."""
    states, manoeuvres, memory = situation.cockpit
    assign(states[ROLLOUT], states[MIND])
    assign(manoeuvres[TRIAL], manoeuvres[row])
    state, trial = states[ROLLOUT], manoeuvres[TRIAL]
    trial.error = 0.0
    if slip:
        _mistime(trial, situation.world, slip)
        if situation.waypoints[trial.node].is_timed and trial.phase == APPROACHING and trial.has_leap:
            _shift_clock(state, situation.world, CLOCK_SLIPS * slip)
    _misjudge_enemies(state, situation.world, situation.belief.misjudgement, BERTH_PER_FRAME * abs(slip))
    is_on_the_route, nearest = _play_out(trial, state, situation)
    effort = FRAME_COST * (state.frame - states[MIND].frame) + PRESS_COST * trial.script.presses * trial.has_leap
    if state.status == WON:
        return WIN_COST + effort, 0.0
    if state.status == LOST:
        return memory.start_cost + MISS_COST * nearest, 1.0
    if not (is_on_the_route or memory.is_chasing):
        return memory.start_cost + OFF_ROUTE_COST, 0.0
    cost = _cost_on_lifts(work_left(state, situation, int(trial.node)), manoeuvres[row], state, situation)
    cost += min(effort, LEAST_GAIN * 0.9) if cost < memory.start_cost else MISS_COST * nearest * trial.has_leap
    doubt = DOUBT if state.hero.lift == NONE else LIFT_DOUBT
    harm = HARM_COST / DEATH_COST * (state.harm - states[MIND].harm)
    return cost, min(harm + (0.0 if _can_go_on(trial, state, situation, slip) else doubt), 0.9)


@inner
def score_of(cost: float, danger: float, memory: Memory) -> float:
    no_gain_cost = NO_GAIN_COST + DEATH_COST * memory.is_all_in
    return cost + DEATH_COST * danger + no_gain_cost * (danger < 1 and cost >= memory.start_cost - LEAST_GAIN)


@outlined
def judge(situation: Situation, row: int, score_to_beat: float) -> None:
    """One that cannot beat the score is tried no further."""
    manoeuvre, memory = situation.cockpit.manoeuvres[row], situation.cockpit.memory
    enough = memory.start_cost - LEAST_GAIN
    cost, danger = roll_out(situation, row, 0)
    manoeuvre.score, manoeuvre.danger = score_of(cost, danger, memory), danger
    manoeuvre.gains = danger < 1 and cost < enough
    manoeuvre.is_sure = manoeuvre.gains and danger == 0
    is_plain_walk = not manoeuvre.has_leap and situation.cockpit.states[MIND].actor_count == 0
    if manoeuvre.score >= score_to_beat or not manoeuvre.gains or is_plain_walk:
        manoeuvre.is_sure = manoeuvre.is_sure and is_plain_walk
        return
    on_time = manoeuvre.score
    for side in (-1, 1):
        cost, slipped = roll_out(situation, row, side * memory.slip)
        manoeuvre.score += (1 - ON_TIME_SHARE) / 2 * max(cost + DEATH_COST * slipped - on_time, 0.0)
        manoeuvre.danger = max(manoeuvre.danger, slipped)
        manoeuvre.is_sure = manoeuvre.is_sure and slipped == 0 and cost < enough
        if manoeuvre.score >= score_to_beat:
            return
