"""What a designer means by a level: targets, named regions, notes and intended findings. None of it affects play."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Annotated, Any, NamedTuple, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from levels.bands import Band, Shares
from levels.file_names import folded
from levels.level import CellPart, MovingPart
from levels.shapes import Box, Cell

TARGETS = "targets"
MOST_ANNOTATIONS = 200  # of each kind
LONGEST_NAME, LONGEST_NOTE = 60, 1000
SEAM_REACH = 2  # tiles: a note or mark this near the edge of what is deleted moves to that edge


def _a_range(value: Any) -> Any:
    if not (isinstance(value, list | tuple) and len(value) == 2):
        raise ValueError("a target is a range of clear rates, such as [40%, 70%]")
    return value


def _can_be_met(band: Band) -> Band:
    if not all(0 <= it <= 1 for it in band):
        raise ValueError("write both clear rates from 0 to 1, or both from 0% to 100%")
    if band[0] > band[1]:
        raise ValueError("a target is [low, high], with the lower clear rate first")
    return band


def _by_persona(value: Any) -> Any:
    if not isinstance(value, dict):
        raise ValueError("give each range its persona, as in {novice: [40%, 70%]}")
    if len({folded(name) for name in value}) < len(value):
        raise ValueError("a persona has two targets")
    return value


_Target = Annotated[Shares, BeforeValidator(_a_range), AfterValidator(_can_be_met)]
Targets = Annotated[dict[str, _Target], BeforeValidator(_by_persona)]


class Region(MovingPart):
    """A named box of cells. `start` and `end` are opposite corners, both inside it."""

    key = "regions"
    noun = "region"

    name: str = Field(min_length=1, max_length=LONGEST_NAME)

    @classmethod
    def of(cls, box: Box, name: str) -> Self:
        return cls(start=(box.left, box.top), end=(box.right - 1, box.bottom - 1), name=name)

    @property
    def bounds(self) -> Box:
        return Box.between((int(self.start[0]), int(self.start[1])), (int(self.end[0]), int(self.end[1])))

    def shifted(self, coordinate: int, at: int, change: int) -> Self | None:
        """It loses what is deleted, and takes in nothing in its place."""
        edges = list(self.bounds)
        first, past = edges[coordinate], edges[coordinate + 2]
        edges[coordinate] = first if first < at else max(first + change, at)
        edges[coordinate + 2] = past if past <= at else max(past + change, at)
        box = Box(*edges)
        return self if box == self.bounds else self.of(box, self.name) if box.width and box.height else None


class _Annotation(CellPart):
    def shifted(self, coordinate: int, at: int, change: int) -> Self | None:
        """It is about its surroundings, so it outlives a small cut, such as one that narrows a pit."""
        value = self.cell[coordinate]
        if at <= value < at - change and min(value - at, at - change - 1 - value) < SEAM_REACH:
            step = max(at - 1, 0) - value
            return self.moved(0, step) if coordinate else self.moved(step, 0)
        return super().shifted(coordinate, at, change)


class CanvasNote(_Annotation):
    key = "canvas_notes"
    noun = "note"

    text: str = Field(min_length=1, max_length=LONGEST_NOTE)


class IntendedFinding(_Annotation):
    """Marks the finding of this kind that is at or near its cell."""

    key = "intended"
    noun = "mark"

    kind: str = Field(min_length=1, max_length=LONGEST_NAME)
    about: str = Field("", max_length=LONGEST_NAME)  # tells findings of one kind apart: a cause, or a persona


ANNOTATION_KINDS: tuple[type[MovingPart], ...] = (Region, CanvasNote, IntendedFinding)
INTENT_KEYS = TARGETS, *(kind.key for kind in ANNOTATION_KINDS)


class IntentKeys(BaseModel):
    """As a sidecar, a linked level's entry and a recovery copy hold them."""

    model_config = ConfigDict(defer_build=True)

    targets: Targets = {}
    regions: tuple[Region, ...] = Field((), max_length=MOST_ANNOTATIONS)
    canvas_notes: tuple[CanvasNote, ...] = Field((), max_length=MOST_ANNOTATIONS)
    intended: tuple[IntendedFinding, ...] = Field((), max_length=MOST_ANNOTATIONS)


def is_intent(key: str, value: Any) -> bool:
    """False for what can only be a key of the user's own with the same name, such as `regions: forest`."""
    if key == TARGETS:
        is_a_range = isinstance(value, list) and len(value) == 2 and all(str(it)[:1].isdigit() for it in value)
        return isinstance(value, dict) or is_a_range or (isinstance(value, str) and "[" in value)
    entries = value if isinstance(value, list | tuple) else [value]
    has_a_place = (isinstance(it, MovingPart) or (isinstance(it, dict) and {"at", "start"} & {*it}) for it in entries)
    return key == CanvasNote.key or not entries or any(has_a_place)


def without_own_keys(values: Any) -> Any:
    if not isinstance(values, dict):
        return values
    return {key: it for key, it in values.items() if key not in INTENT_KEYS or is_intent(key, it)}


def overriding(shared: Mapping[str, Band], own: Mapping[str, Band]) -> Targets:
    """A persona is the same in another case."""
    return dict({folded(name): (name, band) for name, band in (*shared.items(), *own.items())}.values())


class Intent(NamedTuple):
    targets: Mapping[str, Band] = MappingProxyType({})  # by persona: the level's own, and the rest of its project's
    regions: tuple[Region, ...] = ()
    notes: tuple[CanvasNote, ...] = ()
    marks: tuple[IntendedFinding, ...] = ()

    def region_at(self, cell: Cell) -> Region | None:
        """The smallest that holds it."""
        holding = (it for it in self.regions if it.bounds.holds(cell))
        return min(holding, key=lambda it: it.bounds.width * it.bounds.height, default=None)
