"""Scripts: timed button presses that surveys and pilots try. RIGHT is forward, and a heading mirrors them.

A table of them starts with a row for each of PLANS. The rest are drawn from a fixed seed, to suit a game's abilities.
"""

import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Annotated, NamedTuple

import numpy as np

from engines.compiling import inner
from engines.graph import Integers
from engines.records import Int, Record, Short, Table, table
from engines.route import Guide, one_layer
from engines.sideview.data import DASH, DASHING, DOWN, FIRE, JUMP, LEFT, ON_FOOT, ON_WALL, RIGHT, SPRINT, UP
from engines.sideview.envelope import Extra
from engines.sideview.plans import FROM_EDGE, FROM_MIDDLE, PLANS, RUNNING, STANDING, WALKING
from engines.sideview.settings import Motion

Holds = Sequence[tuple[int, int]]  # each an action and its frames; the last goes on until the script ends

MOST_HOLDS = 16
TAP_FRAMES = 5
AIM_FRAMES = 6  # by which a direction comes before the button that it aims
FULL_HOLD = 1.3  # times to the apex, after which holding jump does nothing
LONGEST_STEP_FRAMES, USUAL_PATIENCE = 150, 20
ONE_EXTRA_SCRIPTS, MANY_EXTRA_SCRIPTS, DEEP_SCRIPTS = 260, 520, 600
MOST_EXTRAS = 4  # in one script
MOST_TAPS = 5  # that a player gives a spin dash
# Crouch, face the way, and tap jump. Letting go then starts the dash.
SPIN_CHARGE: Holds = [
    (DOWN, TAP_FRAMES),
    (DOWN | RIGHT, TAP_FRAMES),
    *[(DOWN | JUMP, TAP_FRAMES), (DOWN, TAP_FRAMES)] * MOST_TAPS,
]

# A step ends at the next place. Deep scripts are for when the others find no way.
STEP, FLIGHT, DEEP = range(3)
AT_ONCE = ON_WALL  # the stance of a script that starts from however the hero arrives

_STEERS = {1: RIGHT, 0: 0, -1: LEFT}
_SIDEWAYS = LEFT | RIGHT


class Script(Record):
    actions: Annotated[list[Short], MOST_HOLDS]
    ends: Annotated[list[Short], MOST_HOLDS]  # frames from its start
    count: Int
    lasts: Int  # frames before which no landing ends it
    patience: Int  # frames past its last hold's start, after which it ends if it has not left the ground
    last_press: Int  # the frame of its last extra
    presses: Int  # how many extras it makes
    buttons: Int  # all that it uses
    kind: Int
    stance: Int
    gait: Int
    takeoff: Int
    winds_up: bool  # for most of a second, as a spin dash does


class Inputs(NamedTuple):
    """What an ability gives players to try."""

    steps: tuple[int, ...] = ()  # actions that are held until the next place
    from_rest: tuple[Holds, ...] = ()  # played whole, from the middle of a cell
    from_edge: tuple[Holds, ...] = ()  # played until the next landing, after a walk or a run to an edge


class _Draft(NamedTuple):
    holds: Holds
    stance: int = ON_FOOT
    gait: int = STANDING
    takeoff: int = FROM_MIDDLE
    kind: int = FLIGHT
    presses: int = 0
    last_press: int = 0
    outlasts_landings: bool = False


def apex_frames(motion: Motion) -> int:
    return max(round(motion.jump_speed / motion.gravity), 1)


@inner
def action_in(script: Script, heading: int, frame: int) -> int:
    hold = 0
    while hold < script.count - 1 and frame >= script.ends[hold]:
        hold += 1
    action = int(script.actions[hold])
    return action ^ _SIDEWAYS if heading < 0 and action & _SIDEWAYS else action


@inner
def has_ended(script: Script, frame: int, has_flown: bool) -> bool:
    """For a hero who is at a place."""
    last_start = script.ends[script.count - 2] if script.count > 1 else 0
    return bool(frame >= script.lasts and (has_flown or frame >= last_start + script.patience))


@inner
def retime(script: Script, first_hold: int, frames: int) -> None:
    """Make every change from the end of this hold on come so many frames later."""
    for hold in range(first_hold, script.count):
        script.ends[hold] = max(script.ends[hold] + frames, script.ends[hold - 1] + 1 if hold else 1)


def presses_of(scripts: Table, button: int) -> Integers:
    """[script]: how many of its extras are made with this button."""
    is_held = scripts["actions"] & button != 0
    return np.asarray((is_held[:, 1:] & ~is_held[:, :-1]).sum(axis=1) * (scripts["presses"] > 0))


def _holds(actions: Sequence[int]) -> Holds:
    return [(action, len(list(run))) for action, run in groupby(actions)]


def _jump(hold: int, steer: int, switch: int, then_steer: int, frames: int, buttons: int = 0) -> list[int]:
    """An action for each frame."""
    return [(steer if frame < switch else then_steer) | JUMP * (frame < hold) | buttons for frame in range(frames)]


def _planned(apex: int) -> Iterator[_Draft]:
    for hold, switch, steer, then_steer, gait, takeoff, stance, buttons in PLANS.tolist():
        held, switched = (int(np.ceil(min(share, 2 * FULL_HOLD) * apex)) for share in (min(hold, FULL_HOLD), switch))
        buttons |= SPRINT * (gait == RUNNING)
        actions = _jump(held, _STEERS[steer], switched, _STEERS[then_steer], max(held, switched) + 1, buttons)
        if stance == DASHING:  # the plan begins at speed, but a pilot has to stop and charge first
            yield _Draft([*SPIN_CHARGE, (RIGHT, TAP_FRAMES), *_holds(actions)], kind=DEEP)
        else:
            yield _Draft(_holds(actions), stance, gait, takeoff)


def _with_extras(random: np.random.Generator, apex: int, extras: Sequence[Extra], sprint: int) -> _Draft:
    """A jump or a drop, and then these moves, each some time after the last."""
    stance, gait, takeoff = [
        (ON_FOOT, RUNNING if sprint else WALKING, FROM_EDGE),
        (ON_FOOT, WALKING, FROM_EDGE),
        (ON_FOOT, STANDING, FROM_MIDDLE),
        (ON_FOOT, STANDING, FROM_MIDDLE),
        (AT_ONCE, WALKING, FROM_MIDDLE),
        (AT_ONCE, RUNNING if sprint else WALKING, FROM_MIDDLE),
    ][random.integers(6)]
    jumps, base = random.random() < (0.55 if stance == AT_ONCE else 0.88), SPRINT * (gait == RUNNING)
    steer = RIGHT if takeoff == FROM_EDGE else (RIGHT, RIGHT, 0)[random.integers(3)]
    at = round(apex * (random.uniform(0.4, 2.1) if jumps else random.uniform(0, 1.5))) + AIM_FRAMES
    switch = round(apex * random.uniform(0.3, 1.5)) if random.random() < 0.25 else at
    actions = _jump(round(FULL_HOLD * apex) * jumps, steer, switch, (RIGHT, LEFT)[random.integers(2)], at, base)
    last_press = 0
    for extra in extras:
        direction, last_press = extra.directions[random.integers(len(extra.directions))], len(actions)
        actions[-AIM_FRAMES:] = [it & JUMP & ~extra.button | direction | base for it in actions[-AIM_FRAMES:]]
        actions += [direction | extra.button | base] * max(extra.frames, TAP_FRAMES)
        then = (direction & _SIDEWAYS, direction & _SIDEWAYS, RIGHT, RIGHT, 0, LEFT)[random.integers(6)]
        actions += [then | base] * (round(apex * random.uniform(0, 1.1)) + AIM_FRAMES)
    return _Draft(_holds(actions), stance, gait, takeoff, FLIGHT, len(extras), last_press)


def _in_the_air(random: np.random.Generator, apex: int, extras: Sequence[Extra], sprint: int) -> Iterator[_Draft]:
    uses = [extra for extra in extras if extra.button for _ in range(extra.uses)]
    for _ in range(ONE_EXTRA_SCRIPTS * len(set(uses))):
        yield _with_extras(random, apex, [uses[random.integers(len(uses))]], sprint)
    for _ in range(MANY_EXTRA_SCRIPTS * (len(uses) > 1)):
        chosen = random.permutation(len(uses))[: random.integers(2, min(len(uses), MOST_EXTRAS) + 1)]
        yield _with_extras(random, apex, [uses[it] for it in chosen], sprint)


def _from_edges(inputs: Sequence[Inputs]) -> Iterator[_Draft]:
    for holds in (holds for it in inputs for holds in it.from_edge):
        for gait, sprint in ((WALKING, 0), (RUNNING, SPRINT)):
            yield _Draft([(action | sprint, frames) for action, frames in holds], ON_FOOT, gait, FROM_EDGE)


def _deep(random: np.random.Generator, apex: int, buttons: int) -> _Draft:
    """A bounce with jump held, two jumps in a row, or buttons at random."""

    def steer() -> int:
        return (RIGHT, RIGHT, RIGHT, 0, LEFT)[random.integers(5)]

    def frames(most_apexes: float) -> int:
        return TAP_FRAMES + round(apex * random.uniform(0, most_apexes))

    family, sprint = random.integers(3), buttons & SPRINT * int(random.integers(2))
    if family == 0:
        holds = [
            (RIGHT | JUMP | sprint, frames(2)),
            (steer() | JUMP | sprint, frames(1)),
            (RIGHT | JUMP | sprint, frames(4)),
            (steer(), 1),
        ]
        return _Draft(
            holds, ON_FOOT, RUNNING if sprint else WALKING, (FROM_EDGE, FROM_MIDDLE)[random.integers(2)], DEEP
        )
    if family == 1:
        holds = [
            (steer() * (random.random() < 0.3) | JUMP, apex),
            (0, apex + 2 * TAP_FRAMES),
            (JUMP, frames(0.7)),
            (RIGHT | JUMP, apex),
            (steer(), 1),
        ]
        return _Draft(holds, kind=DEEP, outlasts_landings=True)
    chances = {JUMP: 0.5, FIRE: 0.5, UP: 0.15, DOWN: 0.15, DASH: 0.2}
    holds = [
        (
            steer() | sprint | buttons & sum(bit for bit, chance in chances.items() if random.random() < chance),
            frames(1),
        )
        for _ in range(random.integers(1, 5))
    ]
    return _Draft([*holds, (steer() * (random.random() < 0.5), 1)], AT_ONCE, kind=DEEP, outlasts_landings=True)


def _write(script: Script, draft: _Draft) -> None:
    actions, lengths = zip(*draft.holds[:MOST_HOLDS], strict=True)
    script.count, ends = len(actions), np.cumsum(lengths).tolist()
    script.actions[: len(actions)], script.ends[: len(actions)] = list(actions), ends
    script.lasts = ends[-1] - lengths[-1] if draft.outlasts_landings else 0
    script.patience = LONGEST_STEP_FRAMES if draft.kind == STEP else 0 if draft.outlasts_landings else USUAL_PATIENCE
    script.buttons, script.kind, script.stance = np.bitwise_or.reduce(actions), draft.kind, draft.stance
    script.gait, script.takeoff = draft.gait, draft.takeoff
    script.presses, script.last_press = draft.presses, draft.last_press
    script.winds_up = list(draft.holds[: len(SPIN_CHARGE)]) == SPIN_CHARGE


@lru_cache(maxsize=16)
def _guide(apex: int, buttons: int, inputs: tuple[Inputs, ...], extras: tuple[Extra, ...]) -> Guide:
    planned, random = list(_planned(apex)), np.random.default_rng(0)
    steps = dict.fromkeys([RIGHT, 0, *(step for it in inputs for step in it.steps)])
    drafts = [
        *planned,
        *(_Draft([(step, 1)], AT_ONCE, kind=STEP) for step in steps),
        *(_Draft(holds, outlasts_landings=True) for it in inputs for holds in it.from_rest),
        *_from_edges(inputs),
        *_in_the_air(random, apex, extras, buttons & SPRINT),
        *(_deep(random, apex, buttons) for _ in range(DEEP_SCRIPTS)),
    ]
    scripts = table(Script, len(drafts))
    for script, draft in zip(scripts, drafts, strict=True):
        _write(script, draft)
    return one_layer(scripts, zlib.crc32(scripts.tobytes()))


def guide_for(motion: Motion, buttons: int, inputs: Sequence[Inputs] = (), extras: Sequence[Extra] = ()) -> Guide:
    return _guide(apex_frames(motion), buttons, tuple(inputs), tuple(extras))
