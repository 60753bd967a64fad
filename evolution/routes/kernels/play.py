"""The one loop in which networks play: sense, decide, press, step."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.compiling import entry, inner, outlined
from engines.environment import start_episode
from engines.episodes import FRAMES_PER_POINT, Episode, Takeoffs
from engines.hooks import (
    NO_ACTION,
    Vector,
    World,
    act,
    echo,
    foothold,
    is_threatened,
    node_at,
    overlook,
    perceive,
    pilot,
    sense,
    step,
)
from engines.records import Int, Record, Table, assign
from engines.rng import below, normal, scramble
from engines.route import NOWHERE, Belief, Guide, Mask, Waypoint
from engines.senses import Sensors
from engines.state import PLAYING, STALL, TIMEOUT, WON, State, lose
from evolution.routes.kernels.attention import (
    SPARES,
    Attention,
    Sight,
    find_the_way,
    is_astray,
    look_round,
    unplanned_action,
)
from evolution.routes.kernels.hands import Habits, Hands, action_now, foresee, intend
from evolution.routes.kernels.network import Wiring, forward
from evolution.routes.kernels.takeoffs import note_flight, note_footing

LEAST_ADVANCE = 1.0  # a smaller gain does not put off a stall
SETBACK_TILES = 5  # lost in one move
# Between two gains, a stuck player's stall clock stops for so many frames while its pilot is busy. A setback restarts
# the clock, and uses up some of them.
RESPITE_FRAMES, SETBACK_FRAMES = 1500, 300


class Limits(Record):
    frames: Int
    stall_frames: Int  # along a route, a stall is not called in mid-flight
    stuck_frames: Int  # without progress, after which the pilot takes over; 0 for never
    effort: Int  # manoeuvres that the pilot of a player who thinks in one frame may try at a time; 0 for no pilot
    plane: Int  # places in a layer
    finish_at: Int  # tiles from the goal that count as done; NOWHERE for the goal itself
    stalls_by_advance: bool  # the game's own measure, in place of the route


class Agent(Record):
    """One episode's working memory."""

    belief: Belief
    hands: Hands
    attention: Attention
    takeoffs: Takeoffs
    advance_at_gain: float
    genome: Int
    gained_at: Int
    next_decision: Int
    heading: Int
    logged_action: Int
    first_decision: Int
    respite_frames: Int  # used since the last gain
    has_looked: bool


class Players(NamedTuple):
    genomes: NDArray[np.float32]
    teams: NDArray[np.int32]  # [team, section] -> genome
    section_seeds: NDArray[np.int64]  # each plus the tiles from its section's entry to the goal
    wiring: Wiring
    sensors: Sensors
    habits: Habits  # of the one who is playing
    cohort: Table  # if not empty, the habits of those who take the attempts in turn


class Scratch(NamedTuple):
    agents: Table  # the one at work, then a blank one
    inputs: Vector
    hidden: Vector
    outputs: Vector
    cockpit: Any


class Log(NamedTuple):
    """Empty tables turn logging off."""

    presses: Table
    points: Table
    noise: Vector  # if any, one drawn at random is added to each output, so that the player explores
    decisions: NDArray[np.float32]  # and each decision gets a row: its senses, its outputs, the work left, the harm
    route_floors: Mask  # [node]: on a floor of the planned path. If empty, every node counts


@inner
def _reach(agent: Agent, players: Players, episode: Episode, waypoint: Waypoint) -> None:
    """Random numbers start afresh at each new tile of the route, so an edit does not reshuffle the slips beyond it."""
    episode.least_remaining, episode.last_section = waypoint.remaining, waypoint.section
    place_seed = players.section_seeds[waypoint.section] - waypoint.remaining
    agent.hands.rng.counter = scramble(scramble(episode.start.seed) ^ scramble(place_seed))


@inner
def _note_progress(node: int, waypoints: Table, agent: Agent, players: Players, episode: Episode) -> bool:
    """True if the player is nearer the goal than ever."""
    if node == NOWHERE or node == agent.belief.place:
        return False
    waypoint = waypoints[node]
    agent.belief.place = node
    agent.genome = players.teams[episode.team, waypoint.section]
    is_nearer = waypoint.remaining < episode.least_remaining
    if is_nearer:
        _reach(agent, players, episode, waypoint)
    agent.belief.misjudgement = players.habits.aim_error * normal(agent.hands.rng)
    return bool(is_nearer)


@inner
def _set_off(waypoints: Table, limits: Limits, agent: Agent, players: Players, episode: Episode) -> None:
    habits, belief, waypoint = players.habits, agent.belief, waypoints[episode.node]
    if len(players.cohort):
        assign(habits, players.cohort[episode.start.seed % len(players.cohort)])
    belief.timing_error, belief.lead, belief.forbidden = habits.timing_error, habits.lead, habits.forbidden
    belief.forced, belief.think_frames = habits.forced, habits.think_frames
    belief.place, belief.effort = episode.node, limits.effort // habits.think_frames
    episode.first_remaining, episode.first_section = waypoint.remaining, waypoint.section
    episode.press_count = episode.point_count = episode.decision_count = 0
    episode.stuck_at = NOWHERE
    _reach(agent, players, episode, waypoint)
    agent.genome = players.teams[episode.team, waypoint.section]
    agent.next_decision = below(agent.hands.rng, int(habits.hesitation) + 1)
    agent.heading = 1
    belief.misjudgement = habits.aim_error * normal(agent.hands.rng)


@inner
def _log_frame(state: State, action: int, agent: Agent, episode: Episode, log: Log) -> None:
    if action != agent.logged_action:
        press = log.presses[episode.first_press + episode.press_count]
        press.frame, press.action, agent.logged_action = state.frame - 1, action, action
        episode.press_count += 1
    if state.frame % FRAMES_PER_POINT == 1 or state.status != PLAYING:
        point = log.points[episode.first_point + episode.point_count]
        point.x, point.y, point.remaining = state.x, state.y, episode.least_remaining
        episode.point_count += 1


@inner
def _log_takeoff(
    state: State, waypoints: Table, agent: Agent, episode: Episode, log: Log, place: int, node: int, presses_jump: bool
) -> None:
    if state.harm > episode.harm:
        agent.takeoffs.last.hurt_at = state.frame
    if place == NOWHERE or state.status != PLAYING:
        note_flight(agent.takeoffs.last, state, presses_jump)
    else:
        is_known = node != NOWHERE
        is_on_route = is_known and (len(log.route_floors) == 0 or bool(log.route_floors[node]))
        note_footing(agent.takeoffs, state, place, waypoints[max(node, 0)], is_known, is_on_route)


@inner
def _explore(wiring: Wiring, scratch: Scratch, episode: Episode, log: Log) -> None:
    agent = scratch.agents[0]
    decision = log.decisions[agent.first_decision + episode.decision_count]
    episode.decision_count += 1
    for index in range(wiring.inputs):
        decision[index] = scratch.inputs[index]
    for index in range(wiring.actions):
        scratch.outputs[index] += log.noise[below(agent.hands.rng, len(log.noise))]
        decision[wiring.inputs + index] = scratch.outputs[index]
    decision[wiring.inputs + wiring.actions] = episode.least_remaining + episode.least_objectives
    decision[wiring.inputs + wiring.actions + 1] = episode.harm


@inner
def _is_time_to_look(agent: Agent, habits: Habits, frame: int) -> bool:
    looks = frame >= agent.next_decision
    if looks:
        agent.next_decision, agent.has_looked = frame + habits.think_frames, True
    return bool(looks)


@inner
def _think(
    state: State, world: World, looked: bool, players: Players, scratch: Scratch, episode: Episode, log: Log
) -> None:
    """Run the network, if it has anything new. Its outputs press buttons, unless they are the pilot's style."""
    wiring, habits, agent, frame = players.wiring, players.habits, scratch.agents[0], int(state.frame)
    if looked or wiring.inputs > wiring.senses:
        forward(wiring, players.genomes[agent.genome], scratch.inputs, scratch.hidden, scratch.outputs)
        if len(log.noise):
            _explore(wiring, scratch, episode, log)
        if not wiring.sets_style:
            chosen = act(state, world, scratch.outputs, int(wiring.actions), int(agent.heading))
            intend(agent.hands, agent.belief, habits, int(chosen & ~agent.belief.forbidden | habits.forced), frame)
            if wiring.echoes:
                echo(state, chosen, scratch.inputs, int(wiring.senses))


@inner
def _react(state: State, world: World, players: Players, scratch: Scratch, episode: Episode, log: Log) -> None:
    """As a player who knows no route."""
    looks = _is_time_to_look(scratch.agents[0], players.habits, int(state.frame))
    if looks:
        sense(state, world, players.sensors, scratch.inputs)
    _think(state, world, looks, players, scratch, episode, log)


@inner
def _follow_route(
    state: State, world: World, waypoints: Table, players: Players, scratch: Scratch, episode: Episode, log: Log
) -> None:
    agent, frame = scratch.agents[0], int(state.frame)
    looks = _is_time_to_look(agent, players.habits, frame)
    if looks:
        foresee(agent.hands, agent.belief, frame)
        agent.belief.idle = frame - agent.gained_at
        agent.heading = perceive(state, world, waypoints, agent.belief, scratch.inputs)
    _think(state, world, looks, players, scratch, episode, log)


@inner
def _let_pilot_fly(
    state: State, world: World, waypoints: Table, guide: Guide, players: Players, limits: Limits, scratch: Scratch
) -> None:
    """If the route wants it here, or the player is stuck."""
    agent, wiring, frame = scratch.agents[0], players.wiring, int(state.frame)
    belief, action = agent.belief, NO_ACTION
    belief.is_stuck = 0 < limits.stuck_frames <= frame - agent.gained_at
    if agent.has_looked and (belief.is_piloted or belief.is_stuck or waypoints[belief.place].is_piloted):
        foresee(agent.hands, belief, frame)
        style = scratch.outputs[: wiring.actions * wiring.sets_style]
        action = pilot(state, world, waypoints, guide, belief, scratch.cockpit, agent.hands.rng, style)
    belief.is_piloted = action != NO_ACTION
    if belief.is_piloted:
        intend(agent.hands, belief, players.habits, action, frame)


@outlined
def _attends(state: State, world: World, waypoints: Table, sight: Sight, habits: Habits, agent: Agent) -> bool:
    """False in a frame in which a fallible player does not follow its route."""
    attention, belief, frame, node = agent.attention, agent.belief, int(state.frame), int(agent.belief.place)
    look_round(attention, habits, sight, state, agent.hands.rng)
    if len(sight.marks):
        spares = sight.marks[node] & SPARES != 0 and not belief.is_stuck
        belief.forbidden = habits.forbidden | habits.spared * spares
    action = unplanned_action(attention, habits, sight, state, world, waypoints, belief, agent.hands.rng)
    if action != NO_ACTION:
        intend(agent.hands, belief, habits, action, frame)
        belief.is_piloted = False  # so that the pilot takes stock afresh
        agent.gained_at += frame < attention.pauses_until
    return action == NO_ACTION


@outlined
def _overlook(state: State, sight: Sight, attention: Attention, is_looking: bool) -> None:
    if len(sight.marks):
        overlook(state, sight.camera, attention.left, attention.top, is_looking)


@inner
def _decide(
    state: State,
    world: World,
    route: Table,
    guide: Guide,
    sight: Sight,
    players: Players,
    limits: Limits,
    scratch: Scratch,
    episode: Episode,
    log: Log,
) -> None:
    agent, is_fallible = scratch.agents[0], players.habits.is_fallible
    attention = agent.attention
    if is_fallible and not _attends(state, world, route, sight, players.habits, agent):
        return
    waypoints = sight.wrong_way if is_astray(attention, int(state.frame)) else route
    if is_fallible:
        _overlook(state, sight, attention, True)
    if limits.effort:
        _let_pilot_fly(state, sight.world, waypoints, guide, players, limits, scratch)
    if players.wiring.sets_style or not agent.belief.is_piloted:
        _follow_route(state, sight.world, waypoints, players, scratch, episode, log)
    if is_fallible:
        _overlook(state, sight, attention, False)


@inner
def _note_setback(state: State, waypoints: Table, limits: Limits, agent: Agent, node: int) -> None:
    """A player who falls back down the route gets time to make it up."""
    if node == NOWHERE or not limits.stuck_frames or agent.respite_frames >= RESPITE_FRAMES:
        return
    if waypoints[node].remaining >= waypoints[agent.belief.place].remaining + SETBACK_TILES:
        agent.gained_at = state.frame
        agent.respite_frames += SETBACK_FRAMES


@inner
def _has_respite(agent: Agent, limits: Limits) -> bool:
    belief = agent.belief
    is_trying = belief.is_stuck and belief.is_piloted and belief.is_busy
    return is_trying and agent.respite_frames < RESPITE_FRAMES + limits.stall_frames


@inner
def _judge(state: State, agent: Agent, limits: Limits, episode: Episode, place: int, is_nearer: bool) -> None:
    episode.advance, episode.harm = max(episode.advance, state.advance), state.harm
    if state.objectives < episode.least_objectives:
        episode.least_objectives, is_nearer = state.objectives, True
    if episode.advance > agent.advance_at_gain + LEAST_ADVANCE if limits.stalls_by_advance else is_nearer:
        agent.gained_at, agent.advance_at_gain = state.frame, episode.advance
        agent.respite_frames = 0
    elif state.is_busy or _has_respite(agent, limits):
        agent.gained_at += 1
        agent.respite_frames += 1
    if agent.belief.is_stuck and episode.stuck_at == NOWHERE:
        episode.stuck_at = episode.least_remaining
    if state.status != PLAYING:
        return
    if limits.finish_at != NOWHERE and episode.least_remaining <= limits.finish_at:
        state.status = WON
    elif state.frame - agent.gained_at >= limits.stall_frames and (place != NOWHERE or limits.stalls_by_advance):
        lose(state, STALL)
    elif state.frame >= limits.frames:
        lose(state, TIMEOUT)


@inner
def _record_end(state: State, agent: Agent, limits: Limits, episode: Episode) -> None:
    episode.won, episode.cause, episode.frames = state.status == WON, state.cause, state.frame
    episode.x, episode.y, episode.imagined_frames = state.x, state.y, agent.belief.imagined
    episode.node, episode.place = agent.belief.place, agent.belief.place % limits.plane
    episode.pickups, episode.kills, episode.crowded = state.pickups, state.kills, state.crowded
    assign(episode.takeoffs, agent.takeoffs)


@entry
def play(
    states: Table,
    world: World,
    waypoints: Table,
    guide: Guide,
    sight: Sight,
    players: Players,
    limits: Limits,
    episodes: Table,
    scratch: Scratch,
    log: Log,
    stop: NDArray[np.bool_],
) -> None:
    """Play each episode to its end. `states` is a working state and a blank one."""
    presses = points = decisions = 0
    for index in range(len(episodes)):
        assign(states[0], states[1])
        assign(scratch.agents[0], scratch.agents[1])
        state, agent, episode = states[0], scratch.agents[0], episodes[index]
        for slot in range(len(scratch.inputs)):
            scratch.inputs[slot] = 0.0
        start_episode(state, world, episode.start)
        _set_off(waypoints, limits, agent, players, episode)
        episode.advance = agent.advance_at_gain = state.advance
        episode.first_objectives = episode.least_objectives = state.objectives
        episode.harm = 0.0
        episode.first_press, episode.first_point, agent.first_decision = presses, points, decisions
        while state.status == PLAYING:
            if stop[0]:
                return
            if players.wiring.knows_route:
                _decide(state, world, waypoints, guide, sight, players, limits, scratch, episode, log)
            else:
                _react(state, world, players, scratch, episode, log)
            action = action_now(agent.hands, int(state.frame))
            step(state, world, action)
            place = foothold(state, world)
            agent.attention.is_standing = place != NOWHERE
            if not agent.has_looked and (place == NOWHERE or (players.habits.is_fallible and is_threatened(state))):
                agent.next_decision = state.frame  # nobody hesitates while falling, or beside an enemy
            node = node_at(state, world, waypoints, guide, place)
            _note_setback(state, waypoints, limits, agent, node)
            is_nearer = _note_progress(node, waypoints, agent, players, episode)
            if len(sight.marks) and node != NOWHERE:
                is_nearer |= find_the_way(
                    agent.attention, sight, waypoints, node, is_nearer, int(state.frame), agent.hands.rng
                )
            if len(log.points):
                presses_jump = action & ~agent.logged_action & players.habits.jump != 0
                _log_takeoff(state, waypoints, agent, episode, log, place, node, presses_jump)
            _judge(state, agent, limits, episode, place, is_nearer)
            if len(log.points):
                _log_frame(state, action, agent, episode, log)
        _record_end(state, agent, limits, episode)
        presses, points = presses + int(episode.press_count), points + int(episode.point_count)
        decisions += int(episode.decision_count)
