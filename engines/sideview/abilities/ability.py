"""What an ability declares. `engines.sideview.move` shows when each of its steps runs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from engines.records import Int, Record, Table
from engines.sideview.data import Hero, Terrain
from engines.sideview.envelope import Extra, Help
from engines.sideview.scripts import Inputs
from engines.sideview.terrain import Nature
from engines.state import FRAMES_PER_SECOND
from levels.legend import Tile
from levels.yaml_file import Strict

PER_FRAME = 1 / FRAMES_PER_SECOND


class AbilityTuning(Record):
    number: Int  # its place among the engine's abilities


def frames_in(seconds: float) -> int:
    return round(seconds * FRAMES_PER_SECOND)


def no_farther(world: Terrain, help: Help) -> Help:
    """The `reach` of an ability that takes the hero nowhere new."""
    return help


def like(name: str, share: float = 1) -> Callable[[dict[str, Any]], float]:
    """A `default_factory` for a setting that follows another unless it is set."""
    return lambda settings: round(settings.get(name, 1) * share, 3)  # absent if it was refused, which is reported


@dataclass(frozen=True, kw_only=True)
class Ability:
    """Each step is a kernel that takes the hero, the state and the world."""

    name: str
    title: str
    settings: type[Strict] = Strict
    is_on: Callable[[Any], object]  # given the settings
    turned_on: Mapping[str, Any] = field(default_factory=dict)  # the settings that New Project writes for it
    only_with: int = 0  # a trait; in a level without it, the ability is off
    buttons: int = 0  # besides left, right, jump and sprint

    tuning: type[AbilityTuning] = AbilityTuning  # its settings per frame, which kernels find at `world.tuning.NAME`
    tune: Callable[[Any], Mapping[str, Any]] = lambda settings: {}
    hero: type[Hero] = Hero  # with any fields that it needs, which start at zero

    first: Callable[..., None] | None = None  # in every frame, whatever else has the hero
    before: Callable[..., bool] | None = None  # may change `state.intent`; true if it has made the whole move itself
    in_air: Callable[..., bool] | None = None  # jump is pressed with no ground to jump from; true if it has used that
    after: Callable[..., None] | None = None
    touch: Callable[..., None] | None = None  # the hero overlaps one of its `tiles` that has the trait DEVICE
    grant: Callable[..., None] | None = None  # the hero has taken its pickup
    stance: Callable[..., int] | None = None  # from 0 to 31; routes tell places apart by it

    tiles: tuple[tuple[Tile, Nature], ...] = ()
    pickup_glyph: str = ""  # of a tile that grants it
    lay: Callable[[Table, Any], None] | None = None  # changes a new level's cells, given the settings

    # False promises that its steps depend on no tile over 3 from the body, so a survey can outlast an edit elsewhere.
    looks_far: bool = True
    inputs: Callable[[Terrain], Inputs] | None = None  # what surveys and players should try
    # Without either of these, nothing bounds it, and a level that is not won is `unknown`.
    extra: Callable[[Terrain, bool], Extra] | None = None  # a move made in the air; the flag says that it is picked up
    reach: Callable[[Terrain, Help], Help] | None = None
