"""The pilot: it follows the route's own moves while rollouts say that they work, and searches when they do not.

It decides from its mind, a copy of the state that has already played the buttons on their way. Those buttons come early
or late, so the mind is set right after each, and what is left of the manoeuvre is tried again.

Episodes share nothing that they find. That would correlate attempts, and make the clear rate's interval too narrow.
"""

from engines.compiling import inner, outlined
from engines.hooks import NO_ACTION, Vector, next_objective
from engines.records import Table, assign
from engines.rng import Rng
from engines.route import Belief, Guide
from engines.sideview.ballistics import run_up_to
from engines.sideview.data import JUMP, NONE, ON_FOOT, SideViewState, Terrain
from engines.sideview.footing import track_at
from engines.sideview.lifts import lift_position
from engines.sideview.movement import traction_of
from engines.sideview.pilot.cockpit import (
    BEST,
    CANDIDATE,
    CURRENT,
    FINISHED,
    IDLE,
    LEAPING,
    MIND,
    NEAR_MISS,
    PLANNED,
    STANDING_STILL,
    WALK_UP,
    Cockpit,
    Manoeuvre,
)
from engines.sideview.pilot.judging import NO_GAIN_COST, Situation, errand, judge, roll_out, score_of, work_left
from engines.sideview.pilot.searching import consider, search
from engines.sideview.pilot.steering import (
    FINGER_FRAMES,
    LONGEST_STOP,
    WALK_FRAMES,
    cell_at,
    floor_behind,
    follow_route,
    locate,
    next_action,
    note_frame,
    play_frame,
    restart,
)
from engines.sideview.plans import STANDING, top_speed_of
from engines.sideview.scripts import AT_ONCE, retime
from engines.state import PLAYING

STYLES = "take off later", "press later", "allow for more error"
TAKEOFF_STYLE, TIMING_STYLE, CAUTION_STYLE = range(len(STYLES))
STYLE_TILES, STYLE_FRAMES = 0.4, 2.0  # for each unit of a network's output
MOST_STYLE = 3.0

SLIP_ERRORS = 1.3  # timing errors that a manoeuvre should stand
TAKEOFF_ERROR = 0.5  # of the aim error
AIR_EFFORT, FIRST_EFFORT = 3, 4  # a search in the air, and before walking on to a take-off, gets this fraction
LEAST_EFFORT, MOST_HALVINGS, FULL_EFFORT_EVERY = 3, 5, 12  # as plans fail in a row
TIMED_HALVINGS = 2
FRAMES_PER_POINT = 60  # of waiting, for each point of score that it will then put up with
LONGEST_BOARDING, LIFT_NEAR = 120, 3.0  # frames, tiles
LOOK_FRAMES, LONGEST_LOOK = 6, 12  # between plans while it waits
ENEMY_PATIENCE, DOOMED_AFTER = 45, 100  # frames of waiting
WATCH_FRAMES = 12  # between checks while enemies are about
WORSE, AS_GOOD = 2.0, 10.0  # differences of score
CHASE_RANGE = 12.0  # tiles
NO_SCORE = 1e9


@inner
def _styled(style: Vector, which: int) -> float:
    return min(max(float(style[which]), -MOST_STYLE), MOST_STYLE) if len(style) else 0.0


@inner
def _choose_errand(situation: Situation) -> None:
    world, _, guide, _, (states, _, memory) = situation
    mind = states[MIND]
    memory.quarry, memory.is_chasing = NONE, guide.fetches_items and errand(mind, world, NONE) >= 0
    if len(guide.tour) and not memory.is_chasing:
        memory.quarry = guide.tour[next_objective(mind, world, guide)]
        memory.is_chasing = memory.quarry != NONE and 0 <= errand(mind, world, int(memory.quarry)) < CHASE_RANGE


@inner
def _take_stock(situation: Situation, style: Vector) -> None:
    states, manoeuvres, memory = situation.cockpit
    _choose_errand(situation)
    cost = work_left(states[MIND], situation, int(manoeuvres[CURRENT].node))
    is_riding = states[MIND].hero.lift != NONE and not memory.is_chasing
    memory.start_cost = memory.least_cost = min(cost, memory.least_cost) if is_riding else cost
    memory.slip = max(round(SLIP_ERRORS * situation.belief.timing_error + _styled(style, CAUTION_STYLE)), 1)
    manoeuvres[BEST].score = NO_SCORE
    manoeuvres[BEST].gains = manoeuvres[BEST].is_sure = manoeuvres[BEST].has_leap = False


@inner
def _commit(situation: Situation, row: int) -> None:
    manoeuvres = situation.cockpit.manoeuvres
    assign(manoeuvres[CURRENT], manoeuvres[row])
    current = manoeuvres[CURRENT]
    current.error = TAKEOFF_ERROR * situation.belief.misjudgement * (not current.halts)
    current.span = WALK_FRAMES // 2  # so that a walk is thought about again before its rollout runs out


@inner
def _keep_flying(manoeuvre: Manoeuvre) -> None:
    """Make it a script that holds what is held."""
    restart(manoeuvre, LEAPING, 0)
    script = manoeuvre.script
    script.count, script.lasts, script.patience, script.presses, script.last_press = 2, 0, 0, 0, 0
    script.actions[0], script.actions[1] = manoeuvre.action, manoeuvre.action & ~JUMP
    script.ends[0], script.ends[1], script.stance = WALK_FRAMES // 2, WALK_FRAMES, AT_ONCE
    manoeuvre.heading, manoeuvre.has_leap, manoeuvre.has_flown, manoeuvre.frame = 1, True, True, 1


@inner
def _correct_in_flight(situation: Situation, rng: Rng) -> None:
    manoeuvres = situation.cockpit.manoeuvres
    if manoeuvres[CURRENT].phase != LEAPING:
        _keep_flying(manoeuvres[CURRENT])
    assign(manoeuvres[PLANNED], manoeuvres[CURRENT])
    assign(manoeuvres[CANDIDATE], manoeuvres[CURRENT])
    if not consider(situation):
        search(situation, rng, situation.belief.effort // AIR_EFFORT)
    _commit(situation, BEST)


@inner
def _with_a_run_up(manoeuvre: Manoeuvre, situation: Situation) -> bool:
    """False if it needs none."""
    world, script, hero = situation.world, manoeuvre.script, situation.cockpit.states[MIND].hero
    if not manoeuvre.has_leap or script.stance != ON_FOOT or script.gait == STANDING or hero.lift != NONE:
        return False
    speed = top_speed_of(script.gait, world.motion)
    needed = run_up_to(world.motion, speed, traction_of(hero, world.motion)) + 0.5
    manoeuvre.run_up = min(needed, floor_behind(manoeuvre, world, situation.waypoints[manoeuvre.node]))
    return manoeuvre.run_up > 0


@inner
def _draft(situation: Situation, style: Vector) -> None:
    """The route's own move, and standing still."""
    world, waypoints, guide, _, (states, manoeuvres, _) = situation
    assign(manoeuvres[PLANNED], manoeuvres[CURRENT])
    assign(manoeuvres[IDLE], manoeuvres[CURRENT])
    planned = manoeuvres[PLANNED]
    follow_route(planned, states[MIND], world, waypoints, guide)
    if planned.has_leap:
        planned.takeoff_x += planned.heading * STYLE_TILES * _styled(style, TAKEOFF_STYLE)
        retime(planned.script, 0, round(STYLE_FRAMES * _styled(style, TIMING_STYLE)))
    restart(manoeuvres[IDLE], STANDING_STILL, LONGEST_STOP)


@inner
def _judge_walking_up(situation: Situation) -> None:
    """To the route's take-off, to stop there."""
    manoeuvres = situation.cockpit.manoeuvres
    walk, waypoint = manoeuvres[WALK_UP], situation.waypoints[manoeuvres[PLANNED].node]
    assign(walk, manoeuvres[PLANNED])
    walk.halts, walk.sprints, walk.script.gait = True, False, STANDING
    walk.takeoff_x = cell_at(situation.world, int(walk.node))[0] + waypoint.takeoff_x + 0.5
    if waypoint.is_timed:  # nobody waits on the very edge
        walk.takeoff_x -= walk.heading * min(floor_behind(walk, situation.world, waypoint), 1.0)
    judge(situation, WALK_UP, NO_SCORE)


@inner
def _is_lift_far_off(situation: Situation) -> bool:
    """The one that the route's leap lands on, for as long as that leap could take."""
    world, planned, clock = situation.world, situation.cockpit.manoeuvres[PLANNED], situation.cockpit.states[MIND].clock
    track = track_at(world.cells, int(planned.landing_x), int(planned.landing_y) - 1) if planned.has_leap else NONE
    for frames in range(0, LONGEST_BOARDING * (track != NONE), LONGEST_BOARDING // 4):
        x, y = lift_position(world.lifts[track], clock + frames)
        across = abs(x + world.lifts[track].width / 2 - planned.landing_x) - world.lifts[track].width / 2
        if max(across, abs(y - planned.landing_y)) < LIFT_NEAR:
            return False
    return track != NONE


@inner
def _effort(situation: Situation) -> int:
    memory, node = situation.cockpit.memory, situation.cockpit.manoeuvres[PLANNED].node
    halvings = min(memory.failures, MOST_HALVINGS) if memory.failures % FULL_EFFORT_EVERY else 0
    if situation.waypoints[node].is_timed:  # a better moment is likelier than a better way
        halvings = TIMED_HALVINGS + (halvings > 0)
    return int(max(situation.belief.effort >> halvings, LEAST_EFFORT))


@inner
def _find_a_way(situation: Situation, rng: Rng) -> None:
    """Leaves the best that it finds. Only getting past a take-off is a gain, or it would hop there for no reason."""
    manoeuvres, memory = situation.cockpit.manoeuvres, situation.cockpit.memory
    planned, walk, waypoint = manoeuvres[PLANNED], manoeuvres[WALK_UP], situation.waypoints[manoeuvres[PLANNED].node]
    to_takeoff = max(abs(waypoint.takeoff_x), abs(waypoint.takeoff_y)) * (
        not (planned.is_lined_up or memory.is_chasing)
    )
    here, is_too_soon = memory.start_cost, _is_lift_far_off(situation)
    memory.start_cost = here - to_takeoff
    assign(manoeuvres[CANDIDATE], planned)
    if not is_too_soon and (
        consider(situation) or (_with_a_run_up(manoeuvres[CANDIDATE], situation) and consider(situation))
    ):
        return
    is_worth_another_look = manoeuvres[NEAR_MISS].gains and manoeuvres[NEAR_MISS].node == planned.node
    if memory.failures and is_worth_another_look and not is_too_soon:
        assign(manoeuvres[CANDIDATE], manoeuvres[NEAR_MISS])
        if consider(situation):
            return
    walk.is_sure = False
    if to_takeoff:
        memory.start_cost = here
        _judge_walking_up(situation)
        memory.start_cost = here - to_takeoff * (walk.danger == 0 and (walk.gains or to_takeoff <= 1))
    is_way_blocked = to_takeoff > 0 and memory.start_cost == here
    effort = _effort(situation) * (is_way_blocked or not is_too_soon)
    if not search(situation, rng, effort // FIRST_EFFORT if walk.is_sure else effort) and walk.is_sure:
        assign(manoeuvres[BEST], walk)
    if not manoeuvres[BEST].gains or manoeuvres[BEST].halts:
        memory.start_cost = here


@inner
def _should_wait(situation: Situation) -> bool:
    """For a better moment, where standing still is safe."""
    states, manoeuvres, memory = situation.cockpit
    best, is_timed = manoeuvres[BEST], situation.waypoints[manoeuvres[CURRENT].node].is_timed
    if not best.gains:
        memory.has_seen_a_chance = False
        return True
    is_first_chance = is_timed and memory.failures > 0 and not memory.has_seen_a_chance
    memory.has_seen_a_chance = best.is_sure
    if best.is_sure:
        return is_first_chance and not best.halts  # the first moment that works has nothing to spare
    seen, memory.best_seen = memory.best_seen, min(memory.best_seen, best.score)
    if is_timed:
        return best.danger > 0 and not (
            situation.belief.is_stuck and best.score < seen + AS_GOOD + memory.waited / FRAMES_PER_POINT
        )
    return bool(best.danger > 0 and states[MIND].actor_count > 0 and memory.waited < ENEMY_PATIENCE)


@inner
def _wait(situation: Situation) -> None:
    manoeuvres, memory = situation.cockpit.manoeuvres, situation.cockpit.memory
    assign(manoeuvres[NEAR_MISS], manoeuvres[BEST])
    near_miss = manoeuvres[NEAR_MISS]
    near_miss.gains &= situation.cockpit.states[MIND].hero.lift == NONE
    near_miss.action, near_miss.jumpless_frames = 0, FINGER_FRAMES
    assign(manoeuvres[CURRENT], manoeuvres[IDLE])
    frames = 2 * memory.slip + 2 if memory.has_seen_a_chance else min(LOOK_FRAMES + memory.failures, LONGEST_LOOK)
    manoeuvres[CURRENT].span, memory.waited, memory.failures = frames, memory.waited + frames, memory.failures + 1


@inner
def _plan_from_a_place(situation: Situation, rng: Rng, style: Vector) -> None:
    states, manoeuvres, memory = situation.cockpit
    best, idle, planned = manoeuvres[BEST], manoeuvres[IDLE], manoeuvres[PLANNED]
    memory.is_all_in = False
    _draft(situation, style)
    waypoint, is_passenger = situation.waypoints[planned.node], states[MIND].hero.lift != NONE and not planned.has_leap
    if not is_passenger:
        _find_a_way(situation, rng)
    wants_to_wait, row = _should_wait(situation), BEST
    if wants_to_wait:
        judge(situation, IDLE, 0.0)
        is_safe = idle.danger == 0 and idle.score <= memory.start_cost + NO_GAIN_COST + WORSE
        if best.score == NO_SCORE and not is_safe:
            search(situation, rng, int(situation.belief.effort))
        if (
            is_safe
            and memory.waited >= DOOMED_AFTER
            and planned.has_leap
            and waypoint.is_piloted
            and not waypoint.is_timed
        ):
            _with_a_run_up(planned, situation)  # a person would try it all the same
            planned.score, row, memory.is_all_in = NO_SCORE, PLANNED, True
        elif is_safe or idle.score < best.score:
            _wait(situation)
            return
    _commit(situation, row)
    memory.failures, memory.waited, memory.best_seen, memory.has_seen_a_chance = 0, 0, NO_SCORE, False


@outlined
def _plan(situation: Situation, rng: Rng, style: Vector) -> None:
    _take_stock(situation, style)
    current = situation.cockpit.manoeuvres[CURRENT]
    is_mid_leap = current.phase == LEAPING and current.frame > 0 and (current.has_flown or not current.is_at_a_place)
    if current.is_at_a_place and not is_mid_leap:
        _plan_from_a_place(situation, rng, style)
    else:
        _correct_in_flight(situation, rng)


@outlined
def _set_mind_right(state: SideViewState, situation: Situation) -> bool:
    """True if the hero is not where the mind had it."""
    world, waypoints, guide, belief, (states, manoeuvres, memory) = situation
    mind, current = states[MIND], manoeuvres[CURRENT]
    body = mind.hero.body
    expected, node = (body.x, body.y, body.vx, body.vy, mind.status), current.node
    assign(states[MIND], state)
    current.node = belief.place
    locate(current, mind, world, waypoints, guide)
    for frame in range(belief.lead):
        play_frame(mind, world, int(belief.coming[frame]))
        locate(current, mind, world, waypoints, guide)
    if current.phase != LEAPING:
        current.has_flown = mind.hero.air_frames > 0
    is_past_a_landing = waypoints[current.node].remaining < waypoints[node].remaining and current.phase == LEAPING
    if is_past_a_landing and current.has_flown and current.frame >= current.script.lasts:
        current.phase, current.is_at_a_place = FINISHED, True  # such as a spring, which holds the hero for one frame
    memory.is_unsure, memory.next_look = mind.status != PLAYING, state.frame + belief.think_frames
    return expected != (body.x, body.y, body.vx, body.vy, mind.status)


@inner
def _take_over(state: SideViewState, situation: Situation) -> None:
    current, memory = situation.cockpit.manoeuvres[CURRENT], situation.cockpit.memory
    current.node, current.action = situation.belief.place, situation.belief.intended
    current.steering_frames, current.jumpless_frames = FINGER_FRAMES, 0 if current.action & JUMP else FINGER_FRAMES
    follow_route(current, state, situation.world, situation.waypoints, situation.guide)
    current.phase = FINISHED
    _set_mind_right(state, situation)
    memory.least_cost = memory.best_seen = NO_SCORE
    memory.failures = memory.waited = 0
    memory.checked_at, memory.known_action = state.frame, current.action
    memory.is_unsure, memory.has_seen_a_chance, memory.is_all_in = True, False, False


@inner
def _has_gone_wrong(state: SideViewState, situation: Situation) -> bool:
    """Keeps the mind up with the buttons, and now and then tries what is left of the manoeuvre."""
    world, waypoints, guide, belief, (states, manoeuvres, memory) = situation
    mind, current = states[MIND], manoeuvres[CURRENT]
    play_frame(mind, world, int(belief.intended))
    note_frame(current, mind, world, waypoints, guide)
    memory.is_unsure |= belief.lead > 0 and (belief.intended != memory.known_action or mind.status != PLAYING)
    memory.known_action = belief.intended
    has_all_arrived = belief.lead == 0 or belief.coming[belief.lead - 1] == belief.intended
    is_surprised = (
        memory.is_unsure and has_all_arrived and state.frame >= memory.next_look and _set_mind_right(state, situation)
    )
    is_watching = mind.actor_count > 0 and state.frame >= memory.checked_at + WATCH_FRAMES
    is_a_decision_due = current.phase == FINISHED or current.phase == STANDING_STILL or mind.status != PLAYING
    if is_a_decision_due or not (is_surprised or is_watching):
        return False
    memory.checked_at = state.frame
    cost, danger = roll_out(situation, CURRENT, 0)
    return bool(score_of(cost, danger, memory) > current.score + WORSE or (danger == 1 and current.phase == LEAPING))


@outlined
def _fly(state: SideViewState, situation: Situation, rng: Rng, style: Vector) -> int:
    world, waypoints, _, belief, (states, manoeuvres, memory) = situation
    mind, current, has_gone_wrong = states[MIND], manoeuvres[CURRENT], False
    if belief.is_piloted:
        has_gone_wrong = _has_gone_wrong(state, situation)
    else:
        _take_over(state, situation)
    if mind.status != PLAYING:
        return int(belief.intended)
    if current.phase == FINISHED and not (waypoints[current.node].is_piloted or belief.is_stuck):
        return NO_ACTION
    if current.phase == FINISHED or has_gone_wrong:
        _plan(situation, rng, style)
        memory.checked_at = state.frame
    belief.is_busy = current.phase != STANDING_STILL or waypoints[current.node].is_timed
    return next_action(current, mind, world, waypoints, belief)


def fly_the_route(
    state: SideViewState,
    world: Terrain,
    waypoints: Table,
    guide: Guide,
    belief: Belief,
    cockpit: Cockpit,
    rng: Rng,
    style: Vector,
) -> int:
    return _fly(state, Situation(world, waypoints, guide, belief, cockpit), rng, style)
