"""How networks and random players press a side-view game's buttons."""

from collections.abc import Callable
from typing import Any

from engines.compiling import inner
from engines.game import Control
from engines.hooks import Vector
from engines.rng import Rng, below, chance
from engines.sideview.data import DASH, DOWN, FIRE, JUMP, LEFT, RIGHT, SPRINT, UP, SideViewState
from engines.sideview.movement import direction_of

MOVEMENT_CONTROLS = (
    Control("left", LEFT, ("Left", "A"), finger=0),
    Control("right", RIGHT, ("Right", "D"), finger=0),
    Control("jump", JUMP, ("Space", "Up", "W"), finger=1),
    Control("sprint", SPRINT, ("Shift",), finger=2),
)
FIRE_CONTROL = Control("fire", FIRE, ("Z",), finger=3)
DOWN_CONTROL = Control("down", DOWN, ("Down", "S"), finger=4)
UP_CONTROL = Control("up", UP, ("Up", "W"), DOWN_CONTROL.finger)
DASH_CONTROL = Control("dash", DASH, ("C",), finger=5)
# For a game in which up is not jump.
CONTROLS_WITH_UP = (
    *(it._replace(keys=("Space", "X")) if it.bits == JUMP else it for it in MOVEMENT_CONTROLS),
    FIRE_CONTROL,
    DOWN_CONTROL,
    UP_CONTROL,
)
ECHO_LABELS = ("last move", "last jump")


@inner
def pressed(buttons: Any, outputs: Vector, count: int, heading: int) -> int:
    """Each output has one of the buttons. The first two are left and right."""
    action = 0
    if max(outputs[0], outputs[1]) > 0:
        action = RIGHT if (outputs[1] >= outputs[0]) == (heading > 0) else LEFT
    for output in range(2, count):
        if outputs[output] > 0:
            action |= int(buttons[output])
    return action


def presser(controls: tuple[Control, ...]) -> Callable[..., int]:
    """The `act` hook of a game with an output for each control."""
    buttons = tuple(control.bits for control in controls)
    return lambda state, world, outputs, count, heading: pressed(buttons, outputs, count, heading)


def echo_buttons(state: SideViewState, action: int, senses: Vector, start: int) -> None:
    senses[start] = direction_of(action)
    senses[start + 1] = action & JUMP != 0


@inner
def random_buttons(state: SideViewState, rng: Rng, heading: int) -> int:
    action = (0, LEFT, LEFT, LEFT, RIGHT, RIGHT, RIGHT)[below(rng, 7)]
    if heading and chance(rng, 0.65):
        action = RIGHT if heading > 0 else LEFT
    if chance(rng, 0.55):
        action |= JUMP
    if chance(rng, 0.7):
        action |= SPRINT
    if chance(rng, 0.2):
        action |= FIRE
    return action
