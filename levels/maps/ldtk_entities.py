"""An LDtk entity: its fields, the path that its points give, and its picture."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from levels.maps import ldtk_files as files
from levels.maps.custom_properties import described, words_in
from levels.maps.model import Art, Points, Shape, Sprites, Thing, Travel
from levels.maps.placing import DECIMALS, SQUARE, sprites_on
from levels.shapes import Box

PATH_MODES = "PointPath", "PointPathLoop"
MOST_PIECES_A_SIDE = 256  # of a repeated picture; past that it is stretched


def _items(field: files.FieldValue) -> list[object]:
    return [it for it in (field.value if isinstance(field.value, list) else [field.value]) if it is not None]


def _thing(entity: files.Entity, art: Art | None) -> Thing:
    """An enum field that is named like its entity tells which one it is: an Item whose `item` is Key."""
    own = [
        str(value)
        for it in entity.field_instances
        if "Enum" in it.type and words_in(it.identifier)[-1:] == words_in(entity.identifier)[-1:]
        for value in _items(it)
    ]
    thing = Thing(class_name=entity.identifier, hints=tuple(entity.tags), art=art)
    plain = {it.identifier: it.value for it in entity.field_instances if "EntityRef" not in it.type}
    return described(thing, plain, *own, *entity.tags)


def _travel(entity: files.Entity, kind: files.EntityKind, grid: int, path: Path) -> Travel | None:
    """In the layer's cells, in which points are given too."""
    fields = [it for it in entity.field_instances if it.type in ("Point", "Array<Point>") and _items(it)]
    if not fields:
        return None
    modes = {it.uid: it.editor_display_mode for it in kind.field_defs}
    lists = [it for it in fields if it.type != "Point"]
    fields = [max(lists, key=lambda it: modes.get(it.def_uid or -1) in PATH_MODES)] if lists else fields
    points = (files.read(files.GridPoint, it, path) for field in fields for it in _items(field))
    cells = np.array([(it.cx, it.cy) for it in points], float)
    pivot = np.array(entity.pivot).clip(0, 1)
    offsets = cells - (entity.px - (pivot == 1)) // grid
    if offsets[0].any():  # LDtk draws the line from the middle of an entity that can be resized
        from_middle = cells + 0.5 - (entity.px + (0.5 - pivot) * (entity.width, entity.height)) / grid
        from_middle[abs(from_middle) <= 0.5] = 0
        offsets = np.where(offsets.any(axis=0) & (kind.resizable_x, kind.resizable_y), from_middle, offsets)
    if len(fields) == 1:  # several single points are its two ends, or its stops
        offsets = np.vstack([(0, 0), offsets])
    offsets = offsets[np.append(True, np.diff(offsets, axis=0).any(axis=1))]
    is_joined = len(offsets) > 2 and (offsets[0] == offsets[-1]).all()
    offsets = offsets[:-1] if is_joined else offsets
    is_loop = len(offsets) > 2 and (is_joined or modes.get(fields[0].def_uid or -1) == "PointPathLoop")
    return Travel(offsets, "loop" if is_loop else "turn_back") if len(offsets) > 1 else None


class _Strip(NamedTuple):
    """Along one axis, a part of a picture and where it is drawn. All is in pixels."""

    first: float  # in the picture
    length: float
    places: list[float]  # from the entity's edge
    drawn: float


def _repeated(first: int, length: int, start: float, room: float) -> Iterator[_Strip]:
    if length <= 0 or room <= 0:
        return
    count, rest = divmod(room, length)
    if count > MOST_PIECES_A_SIDE:
        yield _Strip(first, length, [start], room)
        return
    if count:
        yield _Strip(first, length, [start + n * length for n in range(int(count))], length)
    if rest:
        yield _Strip(first, rest, [start + room - rest], rest)


def _strips(entity: files.Entity, kind: files.EntityKind, box: Box, axis: int) -> list[_Strip]:
    sizes, rooms = (box.width, box.height), (entity.width, entity.height)
    size, room, pivot, mode = sizes[axis], rooms[axis], min(max(entity.pivot[axis], 0), 1), kind.tile_render_mode
    if mode == "Repeat":
        return list(_repeated(0, size, 0, room))
    if mode == "NineSlice" and len(kind.nine_slice_borders) == 4:
        top, right, bottom, left = kind.nine_slice_borders
        before, after = ((left, right), (top, bottom))[axis]
        middle = _repeated(before, size - before - after, before, room - before - after)
        return [*_repeated(0, before, 0, before), *middle, *_repeated(size - after, after, room - after, after)]
    scales = [it / side for it, side in zip(rooms, sizes, strict=True)]
    by_mode = {"FitInside": min(scales), "Cover": max(scales), "FullSizeCropped": 1, "FullSizeUncropped": 1}
    scale = by_mode.get(mode, scales[axis])
    length = size if mode == "FullSizeUncropped" else min(size, room / scale)
    return [_Strip((size - length) * pivot, length, [(room - length * scale) * pivot], length * scale)]


def _sprites(entity: files.Entity, kind: files.EntityKind, art: Art, corner: Points, scale: int) -> Iterator[Sprites]:
    if not art.box or not min(art.box.width, art.box.height, entity.width, entity.height):
        return
    for x, y in product(*(_strips(entity, kind, art.box, axis) for axis in (0, 1))):
        box = Box(0, 0, max(round(x.length), 1), max(round(y.length), 1)).moved(round(x.first), round(y.first))
        corners = corner + SQUARE * (x.drawn, y.drawn) / scale
        places = np.array(list(product(x.places, y.places))) / scale
        yield sprites_on(art._replace(box=box.moved(*art.box[:2])), corners, places, kind.tile_opacity)


def shape_of(
    entity: files.Entity, kind: files.EntityKind, layer: files.Layer, art: Art | None, scale: int, path: Path
) -> Shape:
    """`scale` is the pixels to one of the level's tiles."""
    pixels = (
        (SQUARE - np.clip(entity.pivot, 0, 1)) * (entity.width, entity.height) + entity.px + (layer.left, layer.top)
    )
    outline = (pixels / scale).round(DECIMALS)
    travel = _travel(entity, kind, layer.grid, path)
    return Shape(
        _thing(entity, art),
        outline,
        properties={it.identifier: it.value for it in entity.field_instances},
        travel=travel and travel._replace(offsets=(travel.offsets * layer.grid / scale).round(DECIMALS)),
        sprites=tuple(_sprites(entity, kind, art, outline[0], scale)) if art else (),
    )
