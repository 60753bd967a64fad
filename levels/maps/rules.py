"""What a project says about its maps."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field

from levels.level import MOST_PARTS, MovingPlatform, Saw
from levels.yaml_file import Strict

IGNORE, UNMAPPED = "ignore", "unmapped"  # the second keeps a thing from taking its layer's rule
MOVING_PLATFORM, MOVING_SAW = "moving_platform", "moving_saw"
FARTHEST = 1 << 30  # tiles

Target = Annotated[str, AfterValidator(lambda name: name.strip().lower().replace(" ", "_"))]
Place = tuple[Annotated[int, Field(ge=-FARTHEST, le=FARTHEST)], Annotated[int, Field(ge=-FARTHEST, le=FARTHEST)]]


class Rules(Strict):
    """Each names one of the game's tiles, or `ignore`."""

    tiles: dict[str, Target] = Field(default_factory=dict)  # by TILESET:ID
    values: dict[str, Target] = Field(default_factory=dict)  # of an IntGrid, by LAYER:VALUE
    classes: dict[str, Target] = Field(default_factory=dict)  # of tiles, objects and entities
    layers: dict[str, Target] = Field(default_factory=dict)  # for whatever has no rule of its own

    def with_rule(self, section: str, key: str, target: str | None) -> "Rules":
        others = {name: it for name, it in getattr(self, section).items() if name != key}
        return self.model_copy(update={section: others | ({key: target} if target else {})})

    def of_layer(self, name: str) -> str | None:
        """By its whole path among the groups, its own name, or else its nearest group's."""
        parts = name.split("/")
        names = name, parts[-1], *("/".join(parts[:end]) for end in range(len(parts) - 1, 0, -1))
        return next((self.layers[it] for it in names if it in self.layers), None)


class Own(Strict):
    """What we add to one level of a map. Spawn and goal are in the map's own tiles, and replace its own."""

    game: str | None = None
    spawn: Place | None = None
    goal: tuple[Place, ...] | None = Field(None, max_length=100_000)
    physics: dict[str, Any] = Field(default_factory=dict)
    platforms: tuple[MovingPlatform, ...] = Field((), max_length=MOST_PARTS)
    saws: tuple[Saw, ...] = Field((), max_length=MOST_PARTS)
