"""The pilot's working memory."""

from typing import NamedTuple

from engines.records import Int, Record, Table, concatenated, new, table
from engines.sideview.scripts import Script

APPROACHING, LEAPING, STANDING_STILL, FINISHED = range(4)
MIND, ROLLOUT = range(2)  # rows of the states
CURRENT, PLANNED, CANDIDATE, BEST, TRIAL, WALK_UP, NEAR_MISS, IDLE = range(8)  # rows of the manoeuvres


class Manoeuvre(Record):
    """Walk along the route to a take-off and play a script from there, or stand still. And how far that has got."""

    script: Script
    takeoff_x: float
    error: float  # by which the player misses the take-off, unknown to its rollouts
    run_up: float  # tiles to go back for first
    landing_x: float  # where the route wants it to end
    landing_y: float
    phase: Int
    heading: Int
    wait: Int  # frames left before it sets off
    frame: Int  # of this phase
    span: Int  # frames for which it walks or stands
    node: Int  # the last on the route
    first_node: Int
    nudge: Int  # a direction that replaces the script's for a while
    nudge_from: Int
    nudge_until: Int
    action: Int  # the last one
    steering_frames: Int  # since that last changed
    jumpless_frames: Int
    has_leap: bool
    halts: bool  # at the take-off
    sprints: bool
    is_lined_up: bool  # it has left the route's walks for a straight run to the take-off
    is_backing: bool
    has_flown: bool
    is_at_a_place: bool
    until_stopped: bool

    # What its rollouts showed.
    score: float  # less is better
    danger: float
    gains: bool
    is_sure: bool


class Memory(Record):
    start_cost: float  # tiles of work left where the manoeuvre being chosen begins
    least_cost: float  # since it last stood on firm ground
    best_seen: float  # the best score while it has been waiting
    quarry: Int  # see `errand`
    slip: Int  # frames of mistiming that a manoeuvre should stand
    failures: Int  # plans in a row that found no way on
    waited: Int  # frames
    next_look: Int
    checked_at: Int
    known_action: Int
    is_chasing: bool
    is_all_in: bool  # it has found no way that works, and tries the route's own without turning back
    is_unsure: bool  # a button has changed since the mind was last set right
    has_seen_a_chance: bool


class Cockpit(NamedTuple):
    states: Table  # the mind runs ahead of the real state, by the time that a decision takes to reach the buttons
    manoeuvres: Table
    memory: Memory


def new_cockpit(blank: Table) -> Cockpit:
    return Cockpit(concatenated([blank] * (ROLLOUT + 1)), table(Manoeuvre, IDLE + 1), new(Memory))
