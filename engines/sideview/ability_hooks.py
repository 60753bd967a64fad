"""The hooks by which the engine's rules reach its abilities. `which` has a bit for each that is meant."""

from engines.compiling import hook
from engines.sideview.data import Terrain
from engines.sideview.engine_state import EngineState


@hook
def grant_moves(state: EngineState, world: Terrain, which: int) -> None:
    """The hero has picked these up."""
    raise NotImplementedError


@hook
def touch_own_tile(state: EngineState, world: Terrain, which: int) -> None:
    """The hero overlaps the ability's tile at `state.device_column` and `state.device_row`."""
    raise NotImplementedError


@hook
def stance_of(state: EngineState, world: Terrain, which: int) -> int:
    """A number that differs wherever the abilities leave the hero other choices, such as with a dash spent."""
    raise NotImplementedError
