"""What a project says about its maps."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field

from levels.intent import IntentKeys
from levels.level import MOST_PARTS, MOST_WAYPOINTS, MovingPlatform, RouteWaypoint, Saw
from levels.yaml_file import Strict

IGNORE, UNMAPPED = "ignore", "unmapped"  # the second keeps a thing from taking its layer's rule
NOTHING = "air"  # for a layer: its things are ignored, unless they have rules of their own
MOVING_PLATFORM, MOVING_SAW = "moving_platform", "moving_saw"
FARTHEST = 1 << 30  # tiles

SECTIONS = "layers", "values", "classes", "physics", "units", "edges", "tiles"
SIDES = "top", "bottom", "left", "right"
ENTRANCE, EXITS = "entrance", "exits"  # of a room in a world
EDGE_TARGETS = IGNORE, "spawn", "goal"
TILES, PIXELS, PIXELS_A_FRAME = UNITS = "tiles", "pixels", "pixels_a_frame"  # a speed in the first two is a second


def plain_name(name: Any) -> Any:
    return name.strip().lower().replace(" ", "_") if isinstance(name, str) else name


def _scalar(value: Any) -> Any:
    """Our YAML reader leaves every value as text."""
    with suppress(TypeError, ValueError, RecursionError):
        return json.loads(value)
    return value


Setting = Annotated[bool | int | float | str, BeforeValidator(_scalar)]
Target = Annotated[str, AfterValidator(plain_name)]
EdgeName = Literal["top", "bottom", "left", "right", "entrance", "exits"]
EdgeTarget = Annotated[Literal["ignore", "spawn", "goal"], BeforeValidator(plain_name)]
Unit = Annotated[Literal["tiles", "pixels", "pixels_a_frame"], BeforeValidator(plain_name)]
Place = tuple[Annotated[int, Field(ge=-FARTHEST, le=FARTHEST)], Annotated[int, Field(ge=-FARTHEST, le=FARTHEST)]]


class Rule(NamedTuple):
    section: str
    key: str
    target: Any  # a name, or a setting's value

    def __str__(self) -> str:
        value = f"{self.target:g}" if isinstance(self.target, float) else str(self.target).lower()
        return f"{self.key}={value}"


def within(key: str, layer: str) -> str:
    """The key of a rule that holds in one layer only."""
    return f"{key} in {layer}"


def names_of_layer(name: str) -> tuple[str, ...]:
    """Its whole path among the groups, its own name, and then its groups' from the nearest."""
    parts = name.split("/")
    return name, parts[-1], *("/".join(parts[:end]) for end in range(len(parts) - 1, 0, -1))


class Rules(Strict):
    """Those of the first four sections each name one of the game's tiles, or `ignore`."""

    tiles: dict[str, Target] = Field(default_factory=dict)  # by TILESET:ID
    values: dict[str, Target] = Field(default_factory=dict)  # of an IntGrid, by LAYER:VALUE
    classes: dict[str, Target] = Field(default_factory=dict)  # of tiles, objects and entities
    layers: dict[str, Target] = Field(default_factory=dict)  # for whatever has no rule of its own
    edges: dict[EdgeName, EdgeTarget] = Field(default_factory=dict)  # for a level with no spawn, or no goal
    units: dict[str, Unit] = Field(default_factory=dict)  # by the name of a moving object's property
    physics: dict[str, Setting] = Field(default_factory=dict)  # under the project's own
    guesses: tuple[str, ...] = ()  # each KEY=VALUE of a rule or a setting; one that is edited is no longer a guess

    def all(self) -> Iterator[Rule]:
        return (Rule(section, *it) for section in SECTIONS for it in getattr(self, section).items())

    def rule(self, section: str, key: str) -> Rule | None:
        return Rule(section, key, target) if (target := getattr(self, section).get(key)) is not None else None

    def is_a_guess(self, rule: Rule | None) -> bool:
        return rule is not None and str(rule) in self.guesses

    def with_rule(self, section: str, key: str, target: Any, is_a_guess: bool = False) -> "Rules":
        old, others = self.rule(section, key), {name: it for name, it in getattr(self, section).items() if name != key}
        guesses = (
            *(it for it in self.guesses if it != str(old)),
            *([str(Rule(section, key, target))] if is_a_guess else []),
        )
        return self.model_copy(update={section: others | ({} if target is None else {key: target}), "guesses": guesses})

    def with_guesses(self, guesses: tuple[str, ...]) -> "Rules":
        return self.model_copy(update={"guesses": tuple(dict.fromkeys(guesses))})

    def confirmed(self, rules: Iterable[Rule]) -> "Rules":
        sure = set(map(str, rules))
        return self.with_guesses(tuple(it for it in self.guesses if it not in sure))

    def under(self, own: "Rules") -> "Rules":
        """With one map's own rules in place of any about the same things."""
        merged = self
        for rule in own.all():
            merged = merged.with_rule(*rule, own.is_a_guess(rule))
        return merged

    def layer_rule(self, name: str) -> Rule | None:
        return next(filter(None, (self.rule("layers", it) for it in names_of_layer(name))), None)

    def of_layer(self, name: str) -> str | None:
        return rule.target if (rule := self.layer_rule(name)) else None


class Own(Strict, IntentKeys):
    """What we add to one level of a map. Spawn and goal are in the map's own tiles, and replace its own."""

    iid: str | None = None  # by which it is found again once its editor has renamed it
    game: str | None = None
    spawn: Place | None = None
    goal: tuple[Place, ...] | None = Field(None, max_length=100_000)
    physics: dict[str, Any] = Field(default_factory=dict)
    platforms: tuple[MovingPlatform, ...] = Field((), max_length=MOST_PARTS)
    saws: tuple[Saw, ...] = Field((), max_length=MOST_PARTS)
    waypoints: tuple[RouteWaypoint, ...] = Field((), max_length=MOST_WAYPOINTS)
    mapping: Rules = Rules()

    def with_rules(self, rules: Rules) -> "Own":
        """Settings go with its physics, which overrule the project's."""
        mapping = self.mapping.under(rules.model_copy(update={"physics": {}}))
        return self.model_copy(update={"mapping": mapping, "physics": self.physics | rules.physics})
