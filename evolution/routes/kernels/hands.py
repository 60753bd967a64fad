"""Human hands: each press or release comes a little early or late, and no finger is very fast."""

from math import floor
from typing import Annotated

from engines.compiling import inner
from engines.records import Int, Record
from engines.rng import Rng, chance, normal
from engines.route import MOST_LEAD, Belief

MOST_FINGERS = 8
QUEUE = 2 * MOST_LEAD  # frames
LAPSE_FACTOR = 3.0  # a lapse multiplies the timing error


class Habits(Record):
    """A persona, in frames and action bits."""

    timing_error: float
    lapse_chance: float
    aim_error: float
    inattention: float  # the chance in each frame that a spell of it begins
    pausing: float  # frames of standing still that each frame of moving earns
    absent_frames: Int  # its mean length
    reaction: Int
    think_frames: Int
    lead: Int
    finger_rest: Int  # the least time between two changes of one finger
    hesitation: Int  # the longest wait before setting off
    forbidden: Int
    forced: Int
    spared: Int
    leftward: Int
    rightward: Int
    jump: Int
    is_fallible: bool  # beyond the errors of its hands
    finger_count: Int
    fingers: Annotated[list[Int], MOST_FINGERS]


class Hands(Record):
    rng: Rng
    held: Int
    flips: Annotated[list[Int], QUEUE]  # [frame % QUEUE] -> the bits that change then
    decided_at: Annotated[list[Int], MOST_FINGERS]
    due_at: Annotated[list[Int], MOST_FINGERS]


@inner
def intend(hands: Hands, belief: Belief, habits: Habits, action: int, frame: int) -> None:
    """Queue the changes that lead to `action`, each with its own error."""
    if habits.timing_error == 0:
        hands.held = belief.intended = action
        return
    for finger in range(habits.finger_count):
        changes = (action ^ belief.intended) & habits.fingers[finger]
        if changes and frame >= hands.decided_at[finger]:
            error = habits.timing_error * (LAPSE_FACTOR if chance(hands.rng, habits.lapse_chance) else 1.0)
            delay = max(floor(habits.lead + error * normal(hands.rng) + 0.5), 0)
            due = min(max(frame + delay, int(hands.due_at[finger]) + 1), frame + QUEUE - 1)
            hands.flips[due % QUEUE] ^= changes
            hands.due_at[finger], hands.decided_at[finger] = due, frame + habits.finger_rest
            belief.intended ^= changes


@inner
def foresee(hands: Hands, belief: Belief, frame: int) -> None:
    action = hands.held
    for ahead in range(belief.lead):
        action ^= hands.flips[(frame + ahead) % QUEUE]
        belief.coming[ahead] = action


@inner
def action_now(hands: Hands, frame: int) -> int:
    hands.held ^= hands.flips[frame % QUEUE]
    hands.flips[frame % QUEUE] = 0
    return int(hands.held)
