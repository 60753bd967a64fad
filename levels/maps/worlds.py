"""Rooms that lie in one world: which of them touch, and all of them as one level."""

from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from math import ceil, floor
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from levels.errors import InputError, suggest
from levels.file_names import folded
from levels.maps.custom_properties import words_in
from levels.maps.model import (
    Cells,
    Collider,
    Doorway,
    Edge,
    Frame,
    Layer,
    MapLevel,
    Point,
    Points,
    Shape,
    Sprites,
    Thing,
)
from levels.maps.placing import DECIMALS, points_of
from levels.shapes import Box
from levels.text_grid import check_size

JOINED = "all"
OUTSIDE = "outside the rooms"  # both the layer and its one thing
MOST_ROOMS = 4096
MOST_NAMED = 5  # rooms in one remark
PLAYER_WORDS = {"player", "hero"}
START_NAMES = {"start", "spawn", "startpoint", "spawnpoint", "startposition"}
EDGES: tuple[Edge, ...] = "left", "top", "right", "bottom"  # in the order of a box's sides


class Room(NamedTuple):
    name: str
    origin: tuple[int, int]  # where its own top left lies in the world, in pixels
    box: Box  # what it covers there
    depth: int = 0  # rooms at different depths never touch


def check_count(rooms: int, path: Path) -> None:
    if rooms > MOST_ROOMS:
        raise InputError(f"the world has {rooms:,} rooms, past the limit of {MOST_ROOMS:,}", "Split it.", path)


def joined_name(rooms: Iterable[str]) -> str:
    """One that no room has."""
    name, taken = JOINED, set(map(folded, rooms))
    while name in taken:
        name += "-rooms"
    return name


def no_such_room(path: Path, file: Path, rooms: Collection[str], whole: str) -> InputError:
    if path != file:
        name = path.relative_to(file).as_posix()
        return InputError(f"there is no level '{name}'", suggest(name, [*rooms, whole]), file)
    remedy = f"Name one, as in {file.name}/{next(iter(rooms))}, or join them as {file.name}/{whole}."
    return InputError(f"this file has {len(rooms)} levels", remedy, file)


def first_room(rooms: Sequence[Room], objects_in: Callable[[Room], Iterable[str]]) -> Room:
    """Where the world begins: the first room with an object named like a player, or else like a start."""
    started = None
    for room in rooms:
        names = set(map(words_in, objects_in(room)))
        if any(not PLAYER_WORDS.isdisjoint(words) for words in names):
            return room
        if started is None and any("".join(words) in START_NAMES for words in names):
            started = room
    return started or rooms[0]


class _Contact(NamedTuple):
    other: int  # an index among the rooms
    side: int  # of a box
    first: int  # in the world's pixels
    last: int


@lru_cache(maxsize=4)
def _contacts(rooms: tuple[Room, ...]) -> list[list[_Contact]]:
    """For each room, the stretches of its edge with another room just beyond."""
    boxes, depths = np.array([it.box for it in rooms]), np.array([it.depth for it in rooms])
    contacts: list[list[_Contact]] = []
    for box, depth in zip(boxes, depths, strict=True):
        contacts.append([])
        firsts, lasts = np.maximum(boxes[:, :2], box[:2]), np.minimum(boxes[:, 2:], box[2:])
        for other in np.flatnonzero((firsts <= lasts).all(axis=1) & (depths == depth)).tolist():
            is_beyond = *(boxes[other, :2] < box[:2]), *(boxes[other, 2:] > box[2:])
            for side in np.flatnonzero(is_beyond).tolist():
                along = 1 - side % 2
                if (first := int(firsts[other, along])) < (last := int(lasts[other, along])):
                    contacts[-1].append(_Contact(other, side, first, last))
    return contacts


@lru_cache(maxsize=4)
def _distances(rooms: tuple[Room, ...], start: int) -> dict[int, int]:
    """In rooms. A part of the world that the start does not touch begins at its own first room."""
    contacts, distances = _contacts(rooms), dict[int, int]()
    for root in (start, *range(len(rooms))):
        queue = deque([] if root in distances else [root])
        distances.setdefault(root, 0)
        while queue:
            for it in contacts[room := queue.popleft()]:
                if it.other not in distances:
                    distances[it.other] = distances[room] + 1
                    queue.append(it.other)
    return distances


def doorways_of(room: Room, rooms: Sequence[Room], start: Callable[[], Room], tile_pixels: Point) -> list[Doorway]:
    """`start` may have to read other rooms, so it is called only if one touches this."""
    rooms, index = tuple(rooms), rooms.index(room)
    if not (contacts := _contacts(rooms)[index]):
        return []
    distances, doorways = _distances(rooms, rooms.index(start())), []
    for it in contacts:
        along = 1 - it.side % 2
        first, last = (np.subtract((it.first, it.last), room.origin[along]) / tile_pixels[along]).tolist()
        doorways.append(Doorway(EDGES[it.side], floor(first), ceil(last), distances[it.other] < distances[index]))
    return doorways


def _moved_colliders(colliders: tuple[Collider, ...], by: Points) -> tuple[Collider, ...]:
    return tuple(it._replace(points=points_of(by + it.points)) for it in colliders)


def _moved_sprites(sprites: tuple[Sprites, ...], by: Points) -> tuple[Sprites, ...]:
    return tuple(it._replace(corners=it.corners + by) for it in sprites)


def _moved_shape(it: Shape, by: Points) -> Shape:
    outline, colliders = (it.outline + by).round(DECIMALS), _moved_colliders(it.colliders, by)
    return it._replace(outline=outline, colliders=colliders, sprites=_moved_sprites(it.sprites, by))


def _moved(layer: Layer, by: Points) -> Layer:
    whole = np.floor(by + 0.5).astype(np.int64)
    cells = [it._replace(columns=it.columns + whole[0], rows=it.rows + whole[1]) for it in layer.cells]
    if (rest := by - whole).any():
        frames = (Frame(*(np.tile(rest, 2) + it.frame).round(DECIMALS).tolist()) for it in cells)
        cells = [
            it._replace(frame=frame, colliders=_moved_colliders(it.colliders, rest))
            for it, frame in zip(cells, frames, strict=True)
        ]
    shapes = [_moved_shape(it, by) for it in layer.shapes]
    return layer._replace(cells=cells, shapes=shapes, scenery=_moved_sprites(layer.scenery, by))


def _merged(rooms: Iterable[list[Layer]]) -> list[Layer]:
    """Layers that are alike but for their contents become one. A new one goes just above the one below it."""
    order: list[tuple[Layer, int]] = []
    parts: dict[tuple[Layer, int], list[Layer]] = {}
    for layers in rooms:
        place, seen = 0, Counter[Layer]()
        for layer in layers:
            style = layer._replace(cells=(), shapes=(), scenery=())  # type: ignore[arg-type]  # so it can be a key
            seen[style] += 1
            if (key := (style, seen[style])) not in parts:
                order.insert(place, key)
            place = order.index(key) + 1
            parts.setdefault(key, []).append(layer)
    return [
        key[0]._replace(
            cells=[it for part in parts[key] for it in part.cells],
            shapes=[it for part in parts[key] for it in part.shapes],
            scenery=tuple(it for part in parts[key] for it in part.scenery),
        )
        for key in order
    ]


def _outside(boxes: NDArray[np.int64], bounds: Box) -> list[Layer]:
    is_outside = np.ones((bounds.height, bounds.width), bool)
    for box in boxes.tolist():
        is_outside[Box(*box).moved(-bounds.left, -bounds.top).slices] = False
    rows, columns = np.nonzero(is_outside)
    cells = Cells(Thing(class_name=OUTSIDE), columns + bounds.left, rows + bounds.top)
    return [Layer(OUTSIDE, "tiles", [cells], [])] if len(rows) else []


def joined(path: Path, rooms: Sequence[Room], start: Room, read: Callable[[Room], MapLevel]) -> MapLevel:
    """The rooms at the depth of `start`, in the world's own coordinates and on the grid of `start`."""
    first = read(start)
    grid = np.array(first.tile_pixels, float)
    slip = start.origin % grid
    others = [it for it in rooms if it.depth == start.depth and it != start]
    edges = ((np.array([it.box for it in (start, *others)]).reshape(-1, 2, 2) - slip) / grid).round(DECIMALS)
    boxes = np.hstack([np.floor(edges[:, 0]), np.ceil(edges[:, 1])]).astype(np.int64)
    bounds = Box(*boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist())
    try:
        check_size(bounds.width, bounds.height, path)
    except InputError as error:
        raise InputError(f"with its rooms joined, {error.problem}", "Play it room by room.", path) from error
    level = MapLevel(path, bounds, properties=first.properties, tile_pixels=first.tile_pixels)
    level.background, moved = first.background, []
    for room in (start, *others):
        part = first if room is start else read(room)
        if part.tile_pixels != first.tile_pixels:
            problem = f"the rooms '{start.name}' and '{room.name}' have tiles of different sizes"
            raise InputError(problem, "Play them one by one.", path)
        level.spend(part.cells_spent)
        level.sources += part.sources
        level.remarks += part.remarks
        moved.append([_moved(it, (room.origin - slip) / grid) for it in part.layers])
    level.layers = _outside(boxes, bounds) + _merged(moved)
    level.sources, level.remarks = list(dict.fromkeys(level.sources)), list(dict.fromkeys(level.remarks))
    if apart := [it.name for it in rooms if it.depth != start.depth]:
        more = f" and {len(apart) - MOST_NAMED} more" * (len(apart) > MOST_NAMED)
        level.remarks.append(f"Left out, for lying at another depth: {', '.join(apart[:MOST_NAMED])}{more}.")
    return level
