"""The compiled half of the game contract. A game implements hooks for its own state type.

Every game has `begin`, `apply_rules`, `foothold` and `random_action`. A `RouteGame` has them all.

A world is whatever `Game.build` returns: the level as read-only arrays. An action is a 32-bit integer
whose meaning is the game's: buttons, packed analogue axes, or a placement.
"""

from typing import Any

from numpy import float32
from numpy.typing import NDArray

from engines.camera import Camera
from engines.compiling import hook, inner, optional_hook
from engines.records import Table
from engines.rng import Rng
from engines.route import NOWHERE, Belief, Guide
from engines.senses import Sensors
from engines.state import PLAYING, TIMEOUT, State, lose

World = Any
Vector = NDArray[float32]

NO_ACTION = -1


@hook
def begin(state: State, world: World, column: int, row: int) -> None:
    """Put a player at rest in this cell of a zeroed state."""
    raise NotImplementedError


@hook
def apply_rules(state: State, world: World, action: int) -> None:
    """Advance one frame. Call `step`, which also keeps the time."""
    raise NotImplementedError


@hook
def sense(state: State, world: World, sensors: Sensors, senses: Vector) -> None:
    """Fill the start of `senses` in the order of `Game.sense_labels`."""
    raise NotImplementedError


@hook
def act(state: State, world: World, outputs: Vector, count: int, heading: int) -> int:
    """The action that the first `count` outputs choose; above 0 is on. A `heading` of -1 mirrors them."""
    raise NotImplementedError


@hook
def echo(state: State, action: int, senses: Vector, start: int) -> None:
    """Write an action as `Game.echo_labels` senses, from `start` on."""
    raise NotImplementedError


@hook
def random_action(state: State, rng: Rng, heading: int) -> int:
    """Something that a player might do, whatever the state holds. `heading` is the side to favour, or 0."""
    raise NotImplementedError


@hook
def foothold(state: State, world: World) -> int:
    """The place where the player is now, or NOWHERE between places."""
    raise NotImplementedError


@hook
def search_key(state: State, world: World) -> int:
    """Equal for states that the solver need not tell apart; NOWHERE for one not worth returning to."""
    raise NotImplementedError


@hook
def perceive(state: State, world: World, waypoints: Table, belief: Belief, senses: Vector) -> int:
    """Fill `senses` in the order of `Game.route_labels`, and return the heading that they are mirrored by."""
    raise NotImplementedError


@optional_hook
def stage(state: State, world: World) -> int:
    """What the player has gained, and then from GAIN_BITS up anything else that changes its way on."""
    return 0


@optional_hook
def endow(state: State, world: World, gains: int) -> None:
    """Give a player who has just been set down these bits of a stage."""


@optional_hook
def is_done(state: State, world: World, objective: int) -> bool:
    """For an entry of a guide's tour."""
    return False


@optional_hook
def overlook(state: State, camera: Camera, left: float, top: float, is_looking: bool) -> None:
    """Put whatever moves outside this view where no sense finds it, or, once the player has looked, put it back."""


@optional_hook
def is_threatened(state: State) -> bool:
    """Something harmful is so near that nobody would stand about."""
    return False


@optional_hook
def is_invisible(state: State, world: World, column: int, row: int) -> bool:
    """The cell holds something that has not shown itself yet."""
    return False


@optional_hook
def pilot(
    state: State, world: World, waypoints: Table, guide: Guide, belief: Belief, cockpit: Any, rng: Rng, style: Vector
) -> int:
    """The next action of a player who plans by rollouts, or NO_ACTION. `cockpit` is from `RouteGame.cockpit`."""
    return NO_ACTION


@inner
def next_objective(state: State, world: World, guide: Guide) -> int:
    """Its position in the tour."""
    index = 0
    while index < len(guide.tour) - 1 and is_done(state, world, int(guide.tour[index])):
        index += 1
    return index


@inner
def node_at(state: State, world: World, waypoints: Table, guide: Guide, place: int) -> int:
    """NOWHERE if the route does not know this place at the player's stage."""
    node = place
    if place != NOWHERE and (guide.mask or len(guide.tour)):
        wanted, layers, node = stage(state, world) & guide.mask, len(guide.stages), NOWHERE
        plane = len(waypoints) // (layers * max(len(guide.tour), 1))
        for layer in range(layers):
            if guide.stages[layer] == wanted:
                node = (next_objective(state, world, guide) * layers + layer) * plane + place
    return node if node != NOWHERE and waypoints[node].remaining != NOWHERE else NOWHERE


@inner
def step(state: State, world: World, action: int) -> None:
    if state.status != PLAYING:
        return
    state.frame += 1
    state.clock += 1
    apply_rules(state, world, action)
    if state.status == PLAYING and state.frame >= state.frame_limit:
        lose(state, TIMEOUT)
