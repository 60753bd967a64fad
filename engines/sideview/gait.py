"""The hooks by which a game puts its own moves together from the movement core."""

from engines.compiling import hook
from engines.records import Table
from engines.sideview.data import Body, SideViewState, Terrain
from engines.sideview.plans import Plan


@hook
def move(state: SideViewState, world: Terrain, action: int) -> int:
    """One frame of the hero's movement, changing nothing but the hero. The column of a tile hit from below, or NONE."""
    raise NotImplementedError


@hook
def go_across(state: SideViewState, body: Body, cells: Table, distance: float) -> bool:
    """As `move_across`, over the game's own ground."""
    raise NotImplementedError


@hook
def go_down(state: SideViewState, body: Body, cells: Table, distance: float) -> int:
    """As `move_down`, onto the game's own ground."""
    raise NotImplementedError


@hook
def go_up(state: SideViewState, body: Body, cells: Table, distance: float) -> int:
    """As `move_up`, under the game's own ceilings."""
    raise NotImplementedError


@hook
def take_stance(state: SideViewState, world: Terrain, plan: Plan, heading: int) -> int:
    """Make a hero who was just set down ready for a plan. The frames to its take-off, or NONE if it cannot be done."""
    raise NotImplementedError
