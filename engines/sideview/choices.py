"""The five things that a player thinks of doing next, and where its senses of each are kept."""

from typing import NamedTuple

from engines.compiling import inner
from engines.records import Table
from engines.route import WALK, Belief, Waypoint
from engines.sideview.data import JUMP, LEFT, RIGHT, SPRINT, UP, SideViewState, Terrain
from engines.sideview.plans import PLANS, planned_action
from engines.sideview.route_senses import ROUTE_LABELS

AS_PLANNED, JUMPING, GOING_ON, LETTING_GO, TURNING_BACK = range(5)
_CHOICE_LABELS = ("as planned", "jumping", "going on", "letting go", "turning back")
WORTH, SAFETY, FOOTING = range(3)
_VERDICT_LABELS = ("worth", "safety", "footing")
_STANCE = (
    "clinging",
    "frames in the air",
    "from a wall or ladder",
    "take-off above",
    "take-off due",
    "way goes down",
    "plan needs timing",
    "impatience",
)
LOOKAHEAD_LABELS = (
    *ROUTE_LABELS,
    *(f"{choice}: {verdict}" for choice in _CHOICE_LABELS for verdict in _VERDICT_LABELS),
    *_STANCE,
    *(f"heuristic: {verb}" for verb in ("go back", "go on", "jump", "sprint")),
)
CHOICES, VERDICTS = len(_CHOICE_LABELS), len(_VERDICT_LABELS)
VERDICTS_AT = len(ROUTE_LABELS)
STANCE_AT = VERDICTS_AT + CHOICES * VERDICTS
HEURISTICS_AT = STANCE_AT + len(_STANCE)
NEEDS_TIMING, IMPATIENCE, CAN_STOP = map(
    LOOKAHEAD_LABELS.index, ("plan needs timing", "impatience", "can stop in time")
)
HEURISTIC_BACK, HEURISTIC_ON, HEURISTIC_JUMP, HEURISTIC_SPRINT = range(HEURISTICS_AT, HEURISTICS_AT + 4)
OWN_AT = len(LOOKAHEAD_LABELS)
MOVEMENT_HEURISTICS = LOOKAHEAD_LABELS[HEURISTICS_AT:]
# Whatever a sense is compared with is exact in float32, or compiled and interpreted play could differ.
WELL_CLEAR = 15 / 16  # a safety that allows for mistiming a moving saw
ON_TARGET, BEST_OFF_TARGET, OFF_THE_WAY, DEATH = 1.0, 0.5, -0.6, -1.0


class Outlook(NamedTuple):
    """What all the choices are judged against."""

    waypoints: Table
    waypoint: Waypoint
    belief: Belief
    heading: int
    takeoff_x: float  # where the plan leaves the ground
    target_remaining: int  # tiles to the goal from the planned landing, or NOWHERE
    minds_actors: bool


@inner
def verdict_at(choice: int, verdict: int) -> int:
    return VERDICTS_AT + choice * VERDICTS + verdict


@inner
def has_leap(waypoint: Waypoint, heading: int) -> bool:
    return waypoint.plan != WALK and waypoint.leap_heading == heading


@inner
def buttons_of(state: SideViewState, world: Terrain, outlook: Outlook, choice: int, frame: int) -> int:
    """`frame` counts from the take-off, and is negative on the way there."""
    belief, heading, start = outlook.belief, outlook.heading, state.expected_hero
    forward, back = (RIGHT, LEFT) if heading > 0 else (LEFT, RIGHT)
    action = int(belief.intended) & SPRINT
    if has_leap(outlook.waypoint, heading):
        plan = PLANS[outlook.waypoint.plan]
        action |= int(plan.buttons) & UP
        if choice == AS_PLANNED:
            return action | planned_action(plan, world.motion, heading, frame) & ~int(belief.forbidden)
    if choice == TURNING_BACK:
        return action | back | (JUMP if start.jumping or start.clinging != 0 else 0)
    return action | (0 if choice == LETTING_GO else forward) | (JUMP if choice <= JUMPING else 0)
