"""A map's level, the same whichever editor saved it. Lengths are in the map's tiles."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from stat import S_ISREG
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from levels.errors import InputError
from levels.file_names import as_spelt
from levels.files import MEGABYTE, decode, read_bytes
from levels.shapes import Box

MOST_BYTES = 128 * MEGABYTE
MOST_CELLS = 24_000_000  # in all of a level's layers and objects together
ACROSS, DOWN, DIAGONAL = 4, 2, 1  # flips, as in the top three bits of Tiled's numbers


Point = tuple[float, float]
Points = NDArray[np.float64]  # [point, x and y]
Edge = Literal["top", "bottom", "left", "right"]


class Bitmap(NamedTuple):
    """A picture that a map holds itself."""

    width: int
    height: int
    rgba: bytes


class Art(NamedTuple):
    image: Path | Bitmap  # a file may be missing
    box: Box | None  # in pixels; None for all of it
    colour_key: str = ""  # a colour that is drawn as transparent, as #rrggbb


class Sprites(NamedTuple):
    """One picture, drawn in many places at one size and angle."""

    art: Art
    corners: Points  # where its top left corner goes
    across: Point  # from there to its top right corner, and to its bottom left
    down: Point
    opacity: float = 1  # on top of its layer's


class Frame(NamedTuple):
    left: float = 0
    top: float = 0
    right: float = 1
    bottom: float = 1


class Collider(NamedTuple):
    """A polygon that the map's own collision data gives. Two points are a line."""

    points: tuple[Point, ...]
    is_one_way: bool = False


class Thing(NamedTuple):
    """Whatever can be told apart in a map, and so mapped."""

    section: Literal["tiles", "values", ""] = ""  # of the rules; none for an object without a tile
    key: str = ""  # SHEET:NUMBER
    class_name: str = ""
    label: str = ""  # a value's name
    hints: tuple[str, ...] = ()  # words that only help a proposal, such as the names of properties that are true
    art: Art | None = None
    is_oversized: bool = False
    aliases: tuple[str, ...] = ()  # more names that a class's rule can go by: further tags, flags, an object's name
    collides: bool | None = None  # whether it stops the player, if its file says

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, (self.class_name, *self.aliases))))

    def __str__(self) -> str:
        name = self.label or next(iter(self.names), "")
        if not self.section:
            return name or "objects without a class"
        return f"{self.section[:-1]} {self.key}" + (f" ({name})" if name else "")


class Cells(NamedTuple):
    """Tiles that are alike. Their frame and colliders are measured from the top left of each cell, after any flips."""

    thing: Thing
    columns: NDArray[np.int64]
    rows: NDArray[np.int64]
    flips: int = 0
    frame: Frame = Frame()  # where its art is drawn, and what it fills if it has no collider
    colliders: tuple[Collider, ...] = ()


class Travel(NamedTuple):
    """How an object moves."""

    offsets: Points  # from where its outline is; at least two
    at_the_end: Literal["turn_back", "loop", "restart"] = "turn_back"
    speed: float | None = None  # tiles a second, if its file leaves no doubt


class Shape(NamedTuple):
    """An object."""

    thing: Thing
    outline: Points  # what it fills if it has no collider
    is_closed: bool = True
    flips: int = 0
    properties: dict[str, Any] | None = None  # as its file has them
    colliders: tuple[Collider, ...] = ()
    travel: Travel | None = None
    sprites: tuple[Sprites, ...] = ()
    is_polygon: bool = False  # it was drawn point by point and closed, so it may be a looped path


class Layer(NamedTuple):
    name: str
    kind: Literal["tiles", "values", "objects", "art"]  # art never plays
    cells: list[Cells]
    shapes: list[Shape]
    is_off_grid: bool = False
    scenery: tuple[Sprites, ...] = ()  # pictures that belong to none of its things
    is_hidden: bool = False
    opacity: float = 1
    has_parallax: bool = False
    hints: tuple[str, ...] = ()  # as a thing's
    collides: bool | None = None  # as a thing's; false overrules its things

    @property
    def counts(self) -> dict[Thing, int]:
        counts: dict[Thing, int] = {}
        for thing, count in (*((it.thing, len(it.rows)) for it in self.cells), *((it.thing, 1) for it in self.shapes)):
            counts[thing] = counts.get(thing, 0) + count
        return counts


class Doorway(NamedTuple):
    """A stretch of a room's edge that another room touches."""

    edge: Edge
    first: int  # columns or rows; the last is exclusive
    last: int
    is_entrance: bool  # the other room is nearer to where the world begins


@dataclass
class MapLevel:
    path: Path
    bounds: Box | None  # None for an infinite map
    layers: list[Layer] = field(default_factory=list)  # from the back
    sources: list[Path] = field(default_factory=list)  # every file that was read
    properties: dict[str, Any] = field(default_factory=dict)
    tile_pixels: Point = 16, 16
    screen_tiles: tuple[int, int] | None = None  # across and down, if its format fixes them
    identity: str = ""  # which stays when the level is renamed, if its editor gives one
    doorways: list[Doorway] = field(default_factory=list)
    background: str = ""  # a colour, as #rrggbb
    remarks: list[str] = field(default_factory=list)  # a sentence on each thing that could matter and was not read
    cells_spent: int = 0

    @property
    def images(self) -> set[Path]:
        """The files that its art comes from, which need not exist."""
        art = [it.thing.art for layer in self.layers for marks in (layer.cells, layer.shapes) for it in marks]
        art += [it.art for layer in self.layers for shape in layer.shapes for it in shape.sprites]
        art += [it.art for layer in self.layers for it in layer.scenery]
        return set(filter(_could_be_a_file, {it.image for it in art if it and isinstance(it.image, Path)}))

    def spend(self, cells: int) -> None:
        """Before anything is unpacked."""
        self.cells_spent += cells
        if self.cells_spent > MOST_CELLS:
            raise InputError(f"its layers hold over {MOST_CELLS:,} tiles in all", "Split the map.", self.path)


def _could_be_a_file(path: Path) -> bool:
    try:
        return S_ISREG(path.stat().st_mode)
    except (OSError, ValueError) as error:
        return isinstance(error, FileNotFoundError)


def groups_of(numbers: NDArray[Any]) -> list[tuple[int, NDArray[np.int64]]]:
    """Each number but 0, with its positions."""
    used = np.flatnonzero(numbers)
    used = used[np.argsort(numbers[used], kind="stable")]
    values, firsts = np.unique(numbers[used], return_index=True)
    return list(zip(values.tolist(), np.split(used, firsts[1:]), strict=False))


def beside(holder: Path, name: str, noun: str) -> Path:
    """A file that another names."""
    path = as_spelt(holder.parent, name.replace("\\", "/"))
    try:
        is_there = path.is_file()
    except OSError:
        is_there = False
    if not is_there:
        raise InputError(f"the {noun} '{name}' is missing", "Put it back, or save the map again without it.", holder)
    return path


def json_in(path: Path) -> Any:
    try:
        return json.loads(decode(read_bytes(path, MOST_BYTES), path))
    except json.JSONDecodeError as error:
        problem = f"the JSON is damaged or cut short ({error.msg.lower()})"
        raise InputError(problem, "Save the file again.", path, error.lineno, error.colno) from error
    except (RecursionError, ValueError) as error:
        raise InputError("the JSON is too deep, or a number too long", "Save the file again.", path) from error
