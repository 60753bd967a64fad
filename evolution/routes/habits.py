"""A persona in the kernels' units, and the people of different skill that it stands for."""

import math
from statistics import NormalDist

import numpy as np

from engines.game import Game
from engines.records import Table, new, table
from engines.route import MOST_LEAD
from engines.state import FRAMES_PER_SECOND
from evolution.routes.kernels.hands import MOST_FINGERS, Habits
from evolution.settings.personas import FRAMES_PER_MS, Persona

FINGER_REST_FRAMES = 4  # people manage about 7.7 presses a second
HESITATION_FRAMES = 24
FRAMES_A_MINUTE = 60 * FRAMES_PER_SECOND
LEAD_IN_ERRORS = 2.0  # so that an early press is nearly always possible

COHORT = 360
# The fractions of their multiples spread evenly and independently, however few are taken.
SKILL_STEP, BOLDNESS_STEP = 0.6180339887498949, 0.41421356237309503
UNSPARING_SHARE = 1 / 3  # of people, who use every control freely
MOST_CLUMSINESS = 16.0
NOBODY = table(Habits, 0)
DEVIATIONS = np.array(
    [NormalDist().inv_cdf((0.5 + SKILL_STEP * it) % 1) for it in range(COHORT)]
)  # of each one's skill


def habits_of(persona: Persona, game: Game) -> Habits:
    error = persona.timing_error_ms * FRAMES_PER_MS
    fingers = np.zeros(MOST_FINGERS, np.int32)
    for control in game.controls:
        fingers[control.finger] |= control.bits
    return new(
        Habits,
        timing_error=error,
        aim_error=persona.aim_error,
        lapse_chance=persona.lapse_chance,
        think_frames=max(round(persona.thinking_ms * FRAMES_PER_MS), 1),
        lead=math.ceil(LEAD_IN_ERRORS * error),
        finger_rest=FINGER_REST_FRAMES,
        hesitation=HESITATION_FRAMES,
        forbidden=game.bits_of(persona.never),
        forced=game.bits_of(persona.always),
        spared=game.bits_of(persona.sparing),
        leftward=game.bits_of(["left"]),
        rightward=game.bits_of(["right"]),
        jump=game.bits_of(["jump"]),
        is_fallible=bool(persona.first_sight or persona.inattention or persona.pauses),
        inattention=persona.inattention / FRAMES_A_MINUTE,
        absent_frames=max(round(persona.inattention_ms * FRAMES_PER_MS), 1),
        reaction=round(persona.reaction_ms * FRAMES_PER_MS),
        pausing=persona.pauses * FRAMES_PER_SECOND / FRAMES_A_MINUTE,
        finger_count=1 + max(control.finger for control in game.controls),
        fingers=fingers,
    )


def cohort_of(persona: Persona, game: Game) -> Table:
    """Clumsiness is log-normal. Lapses grow in step with it, and errors and thinking time with its square root."""
    if not persona.is_a_crowd:
        return NOBODY
    # Rounded, since the last bits of `exp` differ between processors.
    clumsiness = np.minimum(np.exp(persona.skill_spread * DEVIATIONS).round(3), MOST_CLUMSINESS)
    cohort, slowness = table(Habits, COHORT), np.sqrt(clumsiness)
    cohort[:] = habits_of(persona, game)
    cohort["spared"] *= BOLDNESS_STEP * np.arange(1, COHORT + 1) % 1 >= UNSPARING_SHARE
    cohort["inattention"] *= clumsiness
    cohort["aim_error"] *= slowness
    cohort["timing_error"] = np.minimum(cohort["timing_error"] * slowness, MOST_LEAD / LEAD_IN_ERRORS)
    cohort["lead"] = np.ceil(LEAD_IN_ERRORS * cohort["timing_error"])
    cohort["think_frames"] = np.maximum(np.rint(persona.thinking_ms * FRAMES_PER_MS * slowness), 1)
    return cohort
