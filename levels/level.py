"""A level, ready to play: tiles, settings and moving parts, with no trace of how its file was saved."""

import hashlib
import math
import threading
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray
from pydantic import Field, model_serializer, model_validator

from levels.legend import Legend, Role, Tiles
from levels.shapes import Box, Cell
from levels.text_grid import MOST_TILES_A_SIDE, check_size, rows_of
from levels.yaml_file import Strict

MOST_PARTS = 1024  # of each kind
MOST_SHAPES = 100_000
MOST_VIA_POINTS = 14
MOST_WAYPOINTS, MOST_PINNED_ROUTES = 100, 9
LONGEST_TIME_LIMIT = 3600  # seconds
TOP_LEVEL_SETTINGS = "time_limit", "win"  # which a file holds beside `physics`, not under it

Coordinate = Annotated[float, Field(ge=0, lt=MOST_TILES_A_SIDE)]
Share = Annotated[float, Field(ge=0, le=1)]
Point = tuple[float, float]


class Settings(Strict):
    """What a designer can tune in a game, in tiles and seconds. Each game adds its own."""

    time_limit: float = Field(300, ge=1, le=LONGEST_TIME_LIMIT, description="Seconds until the player runs out of time")

    def caveats(self) -> list[str]:
        """A sentence on each default that cannot be played in full beside the other settings."""
        return []

    @property
    def screen(self) -> Any:
        """The game's `Camera`, or None if the player sees the whole level."""
        return None

    @property
    def needed_roles(self) -> tuple[Role, ...]:
        """Of the tiles that a level must have, besides a spawn, if its game has any such."""
        return (Role.GOAL,)


class MovingPart(Strict):
    """Shuttles between two positions, which may be one."""

    key: ClassVar[str]  # the list that holds this kind, in a sidecar, a draft and a level
    noun: ClassVar[str]

    start: tuple[Coordinate, Coordinate]
    end: tuple[Coordinate, Coordinate]

    @property
    @abstractmethod
    def bounds(self) -> Box:
        """The whole cells that it sweeps."""

    @property
    def points(self) -> tuple[Point, ...]:
        return self.start, self.end

    def with_points(self, change: Callable[[Point], Point]) -> Self:
        return self.along([change(point) for point in self.points])

    def along(self, points: Sequence[Point]) -> Self:
        return self.model_copy(update={"start": points[0], "end": points[-1]})

    def moved(self, dx: float, dy: float) -> Self:
        # Rounding hides the last bits, which depend on where it was.
        return self.with_points(lambda point: (round(point[0] + dx, 9), round(point[1] + dy, 9)))

    def shifted(self, coordinate: int, at: int, change: int) -> Self | None:
        """After columns (coordinate 0) or rows (1) have come before `at`, or gone from there. None if it went too."""

        def moved(point: Point) -> Point:
            value = point[coordinate] if point[coordinate] < at else round(max(point[coordinate] + change, at), 9)
            return (point[0], value) if coordinate else (value, point[1])

        return None if all(at <= it[coordinate] < at - change for it in self.points) else self.with_points(moved)


class MovingPlatform(MovingPart):
    """Its positions are those of its top left corner."""

    key = "platforms"
    noun = "moving platform"

    width: float = Field(3, ge=1, le=32, description="Tiles")
    speed: float = Field(3, ge=0.1, le=15, description="Tiles a second")
    via: tuple[tuple[Coordinate, Coordinate], ...] = Field((), max_length=MOST_VIA_POINTS)  # between start and end
    at_the_end: Literal["turn_back", "loop", "restart"] = Field(
        "turn_back", description="Go back the same way, go straight on to the start, or reappear there"
    )
    phase: float = Field(0, ge=0, le=1, description="Share of its round trip that it has made when play begins")

    path_fields: ClassVar = "via", "at_the_end", "phase"

    @property
    def is_a_shuttle(self) -> bool:
        return (self.via, self.at_the_end, self.phase) == ((), "turn_back", 0)

    @property
    def points(self) -> tuple[Point, ...]:
        return self.start, *self.via, self.end

    @property
    def circuit(self) -> tuple[Point, ...]:
        """The points of one round trip."""
        return self.points + {"turn_back": self.points[-2::-1], "loop": (self.start,), "restart": ()}[self.at_the_end]

    def along(self, points: Sequence[Point]) -> Self:
        return super().along(points).model_copy(update={"via": tuple(points[1:-1])})

    def __repr_args__(self) -> Iterator[tuple[str | None, Any]]:
        """Baselines hold fingerprints, which are made from this, so a shuttle's must stay as it is."""
        return (it for it in super().__repr_args__() if not (self.is_a_shuttle and it[0] in self.path_fields))

    @property
    def bounds(self) -> Box:
        xs, ys = zip(*self.points, strict=True)
        return Box(int(min(xs)), int(min(ys)), math.ceil(max(xs) + self.width), int(max(ys)) + 1)


class Saw(MovingPart):
    """Its positions are those of its centre."""

    key = "saws"
    noun = "saw"

    diameter: float = Field(2, ge=0.25, le=16, description="Tiles")
    period: float = Field(4, ge=0.2, le=60, description="Seconds there and back")

    @model_validator(mode="before")
    @classmethod
    def _fixed_without_an_end(cls, value: Any) -> Any:
        return {"end": value["start"], **value} if isinstance(value, dict) and "start" in value else value

    @property
    def bounds(self) -> Box:
        (left, right), (top, bottom) = map(sorted, zip(self.start, self.end, strict=True))
        reach = self.diameter / 2
        return Box(
            math.floor(left - reach), math.floor(top - reach), math.ceil(right + reach), math.ceil(bottom + reach)
        )


class TileShape(MovingPart):
    """The part of its cell that a tile fills, in each cell of one row from `start` to `end` that holds the tile.

    The shares are of a tile, from the top left of the cell.
    """

    key = "shapes"
    noun = "tile shape"

    tile: str
    left: Share = 0
    right: Share = 1
    top: tuple[Share, Share, Share] = 0, 0, 0  # at its left, middle and right
    bottom: Share = 1

    @model_validator(mode="after")
    def _has_an_inside(self) -> Self:
        if self.left >= self.right or min(self.top) >= self.bottom or self.start[1] != self.end[1]:
            raise ValueError("a shape lies in one row, with its left before its right and its top above its bottom")
        return self

    @property
    def bounds(self) -> Box:
        return Box.between((int(self.start[0]), int(self.start[1])), (int(self.end[0]), int(self.end[1])))

    def cut_to(self, box: Box) -> Self:
        """Its part within a box that it meets, measured from there."""
        return self.with_points(lambda it: (min(max(it[0], box.left), box.right - 1) - box.left, it[1] - box.top))


class CellPart(MovingPart):
    """It stays in one cell, which a file gives as `at`."""

    @model_validator(mode="before")
    @classmethod
    def _written_as_one_cell(cls, value: Any) -> Any:
        if isinstance(value, dict) and "at" in value:
            return {name: it for name, it in value.items() if name != "at"} | dict.fromkeys(
                ("start", "end"), value["at"]
            )
        if isinstance(value, dict) and "start" in value:
            return value | {"end": value["start"]}
        if isinstance(value, cls):
            return value
        raise ValueError(f"write a {cls.noun} as {{at: [column, row]}}")

    @model_serializer
    def _as_written(self) -> dict[str, Any]:
        fields = type(self).model_fields
        own = {name: it for name, it in self if name not in MovingPart.model_fields and it != fields[name].default}
        return {"at": self.cell} | own

    @property
    def cell(self) -> Cell:
        return int(self.start[0]), int(self.start[1])

    @property
    def points(self) -> tuple[Point, ...]:
        return (self.start,)

    @property
    def bounds(self) -> Box:
        return Box.between(self.cell, self.cell)


class RouteWaypoint(CellPart):
    """A cell that a pinned route must pass. Those of one route are passed in the order in which they are listed."""

    key = "waypoints"
    noun = "waypoint"

    route: int = Field(1, ge=1, le=MOST_PINNED_ROUTES, description="The number of the pinned route that passes here")


def pinned_routes(waypoints: Sequence[RouteWaypoint]) -> dict[int, list[Cell]]:
    """By their numbers."""
    numbers = sorted({it.route for it in waypoints})
    return {number: [it.cell for it in waypoints if it.route == number] for number in numbers}


PART_KINDS: tuple[type[MovingPart], ...] = (MovingPlatform, Saw)


def _as_if_untyped(values: Strict) -> Strict:
    """A default that a file spells out is read as 3.0, which must not differ from 3."""
    fields = type(values).model_fields

    def untyped(name: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: _as_if_untyped(it) if isinstance(it, Strict) else it for key, it in value.items()}
        return float(value) if fields[name].default_factory and fields[name].annotation is float else value

    return values.model_construct(**{name: untyped(name, it) for name, it in values if it != fields[name].default})


@cached(LRUCache(32), key=id, lock=threading.Lock())
def _in_words(settings: Settings) -> tuple[str, Settings]:
    """All the sections of a level share their settings. The cache holds on to those, so their id is not used again."""
    return repr(_as_if_untyped(settings)), settings


@dataclass(frozen=True)
class Rulebook:
    """As much of a game as reading its levels needs."""

    name: str
    legend: Legend
    settings: type[Settings]
    moving_parts: tuple[type[MovingPart], ...] = ()  # the kinds that it plays
    keeps_air: bool = False  # a level is as large as it was typed, as a board must be
    shaped_tiles: frozenset[str] = frozenset()  # those that can fill only part of a cell

    def __hash__(self) -> int:
        """A probe looks up its game in caches many times, and a legend is slow to hash."""
        return hash(self.name)

    def for_settings(self, settings: Mapping[str, Any]) -> Self:
        """With any tiles that these settings add."""
        return self


@dataclass(frozen=True, eq=False)
class Level:
    rulebook: Rulebook
    tiles: Tiles
    settings: Settings
    platforms: tuple[MovingPlatform, ...] = ()
    saws: tuple[Saw, ...] = ()
    shapes: tuple[TileShape, ...] = ()
    waypoints: tuple[RouteWaypoint, ...] = ()  # they change what a probe tries, and not how the level plays

    @property
    def columns(self) -> int:
        return int(self.tiles.shape[1])

    @property
    def rows(self) -> int:
        return int(self.tiles.shape[0])

    def cells(self, *roles: Role) -> list[tuple[int, int]]:
        """The column and row of each tile with one of these roles, in reading order."""
        return [(x, y) for y, x in np.argwhere(self.rulebook.legend.where(self.tiles, *roles)).tolist()]

    def shaped_cells(self) -> Iterator[tuple[TileShape, int, NDArray[np.int64]]]:
        """Each shape that applies anywhere, with its row and the columns that still hold its tile."""
        for shape in self.shapes:
            box = shape.bounds.within(self.columns, self.rows)
            if box and shape.tile in self.rulebook.shaped_tiles:
                holds = self.tiles[box.top, box.left : box.right] == self.rulebook.legend.codes[shape.tile]
                if holds.any():
                    yield shape, box.top, box.left + np.flatnonzero(holds)

    @property
    def text(self) -> str:
        """The tiles, in our own legend."""
        glyphs = np.array([tile.glyph for tile in self.rulebook.legend.tiles])[self.tiles]
        return "".join(f"{row}\n" for row in rows_of(glyphs))

    @cached_property
    def fingerprint(self) -> str:
        """Equal for levels that play alike, however they were typed."""
        platforms, saws = (tuple(map(_as_if_untyped, parts)) for parts in (self.platforms, self.saws))
        parts = repr(self.rulebook.name), self.tiles.shape, _in_words(self.settings)[0], platforms, saws
        digest = hashlib.sha256(f"({', '.join(map(str, parts))})".encode() + self.tiles.tobytes())
        for it, row, columns in self.shaped_cells():
            digest.update(np.array([it.left, it.right, *it.top, it.bottom, row, *columns], float).tobytes())
        return digest.hexdigest()

    def trimmed(self, path: Path | None = None) -> "Level":
        """Cut off air at the right and bottom, which a text editor can add or drop unseen."""
        if self.rulebook.keeps_air:
            return self
        columns, rows = (int(np.flatnonzero(self.tiles.any(axis=axis)).max(initial=0)) + 1 for axis in (0, 1))
        for platform in self.platforms:
            _, _, right, bottom = platform.bounds
            columns, rows = max(columns, right), max(rows, bottom)
        check_size(columns, rows, path)
        tiles = np.zeros((rows, columns), np.uint8)
        kept = self.tiles[:rows, :columns]
        tiles[: kept.shape[0], : kept.shape[1]] = kept
        return replace(self, tiles=tiles)
