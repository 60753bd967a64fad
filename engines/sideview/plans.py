"""The fixed set of leaps that surveys try. A move's plan is a row of this table."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from engines.compiling import inner
from engines.graph import Integers
from engines.records import Int, Record, dtype_of
from engines.sideview.data import DASHING, DOWN, JUMP, LEFT, ON_FOOT, ON_LADDER, ON_WALL, RIGHT, SPRINT, UP
from engines.sideview.settings import Motion

STANDING, WALKING, RUNNING = range(3)
FROM_MIDDLE, FROM_EDGE, AT_LAST_MOMENT = range(3)
FORWARD, COAST, BACK = 1, 0, -1
THROUGHOUT = 1e6


class Plan(Record):
    """Times are in units of the time to a jump's apex, so plans suit any physics."""

    hold: float  # how long jump is held; 0 walks off
    switch: float  # when the steering changes
    steer: Int
    then_steer: Int
    gait: Int
    takeoff: Int
    stance: Int
    buttons: Int  # held besides, from the take-off on


_FULL, _HALF, _TAP = THROUGHOUT, 0.4, 0.1
_STRAIGHT = (THROUGHOUT, FORWARD, FORWARD)
_MOVING_STEERS = (_STRAIGHT, (0.5, FORWARD, COAST), (1.1, FORWARD, BACK))
_STANDING_STEERS = (
    _STRAIGHT,
    (THROUGHOUT, COAST, COAST),  # straight up, through a one-way platform
    (0.45, COAST, FORWARD),  # up first, then onto a ledge
    (0.8, COAST, FORWARD),
    (0.6, FORWARD, COAST),
    (0.4, FORWARD, BACK),  # out from under a ledge and back onto it
    (0.65, FORWARD, BACK),
)
_DROP_STEERS = (_STRAIGHT, (0.25, FORWARD, COAST), (0.3, FORWARD, BACK), (0.8, FORWARD, BACK))
_RETURN, _DRIFT = (THROUGHOUT, BACK, BACK), (THROUGHOUT, COAST, COAST)
_DASH_STEERS = (_STRAIGHT, *((switch, FORWARD, BACK) for switch in (1.1, 1.45, 1.7)))
_WALL_STEERS = (  # forward is away from the wall
    _STRAIGHT,
    _RETURN,
    (0.3, BACK, COAST),
    (0.3, FORWARD, BACK),  # round whatever sticks out of the wall
    (0.5, FORWARD, COAST),
    (0.9, FORWARD, BACK),
)


def _plans() -> list[tuple[float | int, ...]]:
    moving, safely, middle = (WALKING, RUNNING), (FROM_MIDDLE, FROM_EDGE), [FROM_MIDDLE]
    groups: dict[tuple[int, int], list[tuple[Sequence[Any], ...]]] = {
        (ON_FOOT, 0): [
            ([_FULL], [_STRAIGHT], [RUNNING], [FROM_EDGE]),  # row 0 also stands for IMPROVISED
            ([_FULL, _HALF, _TAP], _MOVING_STEERS, moving, safely),
            ([_FULL, _HALF, _TAP], [_STRAIGHT], moving, [AT_LAST_MOMENT]),
            ([_FULL], _STANDING_STEERS, [STANDING], safely),
            ([_HALF], _STANDING_STEERS[:3], [STANDING], middle),
            ([0.0], _DROP_STEERS, [STANDING, *moving], [FROM_EDGE]),
        ],
        (ON_FOOT, UP): [([_FULL, 0.0], [_STRAIGHT], moving, safely), ([_FULL], [_DRIFT], [STANDING], middle)],
        (ON_WALL, 0): [
            ([_FULL, _HALF], _WALL_STEERS, moving, middle),
            ([0.0], [_STRAIGHT, _DRIFT, _RETURN], [WALKING], middle),
        ],
        (ON_LADDER, 0): [([_FULL, _HALF, 0.0], _MOVING_STEERS[:2], moving, middle)],
        (ON_LADDER, UP): [([_FULL], [_STRAIGHT, _DRIFT], moving, middle)],
        (ON_LADDER, DOWN): [([0.0], [_DRIFT], [WALKING], middle)],
        (DASHING, 0): [([_FULL, _HALF, _TAP], _DASH_STEERS, [WALKING], middle)],
    }
    return [
        (hold, *steer, gait, at, *kind)
        for kind, rows in groups.items()
        for row in rows
        for hold, steer, gait, at in product(*row)
    ]


PLANS = np.array(_plans(), dtype_of(Plan))
GENTLE_DROP = int(np.argmax((PLANS["hold"] == 0) & (PLANS["gait"] == STANDING) & (PLANS["then_steer"] == COAST)))


def plans_with(stances: Sequence[int], buttons: int = 0) -> Integers:
    """The rows with these stances that need no more than these buttons besides."""
    return np.flatnonzero(np.isin(PLANS["stance"][1:], stances) & (PLANS["buttons"][1:] & ~buttons == 0)) + 1


@inner
def planned_steer(plan: Plan, motion: Motion, frame: int) -> int:
    return int(plan.steer if frame * motion.gravity < plan.switch * motion.jump_speed else plan.then_steer)


@inner
def plans_to_hold(plan: Plan, motion: Motion, frame: int) -> bool:
    return frame * motion.gravity < plan.hold * motion.jump_speed


@inner
def planned_action(plan: Plan, motion: Motion, heading: int, frame: int) -> int:
    """`frame` counts from the take-off, and is negative during the approach."""
    steer = heading * (planned_steer(plan, motion, frame) if frame >= 0 else FORWARD)
    action = RIGHT if steer > 0 else LEFT if steer < 0 else 0
    if frame >= 0 and plans_to_hold(plan, motion, frame):
        action |= JUMP
    if frame >= 0:
        action |= int(plan.buttons)
    return action | SPRINT if plan.gait == RUNNING else action


@inner
def top_speed_of(gait: int, motion: Motion) -> float:
    return motion.run_speed if gait == RUNNING else motion.walk_speed
