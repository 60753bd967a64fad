"""Reads a level of Ogmo Editor 3, with its project if that can be found."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from math import ceil, cos, prod, radians, sin
from pathlib import Path
from types import NoneType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from levels.errors import InputError
from levels.maps.model import (
    ACROSS,
    DOWN,
    Art,
    Bitmap,
    Cells,
    Layer,
    MapLevel,
    Point,
    Points,
    Shape,
    Sprites,
    Thing,
    Travel,
    groups_of,
    json_in,
)
from levels.maps.ogmo_files import (
    CIRCUIT,
    FAN,
    FARTHEST,
    Decal,
    Entity,
    EntityKind,
    OgmoLayer,
    OgmoLevel,
    OgmoProject,
    Vector,
    embedded,
    ogmo_levels,
    project_of,
)
from levels.maps.placing import DECIMALS, SQUARE, flipped, frame_at, image_beside, size_of_image, sprites_on
from levels.shapes import Box
from levels.text_grid import check_size
from levels.yaml_file import checked

FLIP_KINDS = 8  # Ogmo's three bits are ours
GROUP_COST = 400  # cells' worth of the limit that an object, or one more kind of tile, uses up
UNKNOWN_WIDTH = FARTHEST + 1  # tiles

Numbers = NDArray[np.int64]


class _Picture(NamedTuple):
    image: Path | Bitmap
    size: tuple[int, int] | None  # None if it is missing


def is_ogmo_level(data: Any) -> bool:
    layers = data.get("layers") if isinstance(data, dict) else None
    return isinstance(layers, list) and (
        "ogmoVersion" in data or any(isinstance(it, dict) and "gridCellWidth" in it for it in layers)
    )


def _rows(layer: OgmoLayer, key: str, path: Path) -> list[list[Any]]:
    """Those under a key's 2D form, or else all that is under the key as one row."""
    extras = layer.model_extra or {}
    rows = extras.get(f"{key}2D", [extras[key]] if key in extras else [])
    if not (isinstance(rows, list) and all(isinstance(it, list) for it in rows)):
        raise _damaged(layer, path)
    return rows


def _has(layer: OgmoLayer, key: str) -> bool:
    return not {key, f"{key}2D"}.isdisjoint(layer.model_extra or {})


def _damaged(layer: OgmoLayer, path: Path) -> InputError:
    return InputError(f"the tiles of the layer '{layer.name}' are damaged", "Save the level again in Ogmo.", path)


def _numbers(values: list[Any], layer: OgmoLayer, path: Path) -> Numbers:
    if not set(map(type, values)) <= {int} or not -1 <= min(values, default=0) <= max(values, default=0) <= FARTHEST:
        raise _damaged(layer, path)
    return np.array(values, np.int64)


def _tile_pixels(level: OgmoLevel, path: Path) -> Point:
    """Those of its grid layers, which hold what can be walked on, or else of its tile layers."""
    grids, tiles = Counter[Point](), Counter[Point]()
    for layer in level.layers:
        grids[layer.cell] += sum(it not in ("0", 0) for row in _rows(layer, "grid", path) for it in row)
        rows = _rows(layer, "data", path) or _rows(layer, "dataCoords", path)
        tiles[layer.cell] += sum(it not in (-1, [-1]) for row in rows for it in row)
    return next(iter((+grids or +tiles or tiles).most_common(1)), ((16, 16), 0))[0]


class _Reader:
    def __init__(self, source: OgmoLevel, level: MapLevel, file: Path, project: OgmoProject) -> None:
        self._source, self._level, self._file, self._project = source, level, file, project
        self._scale = 1 / np.array(level.tile_pixels)
        self._kinds = {key: it for it in project.entities for key in (it.name, it.id) if key}
        self._picture = cache(self._find_picture)

    def _find_picture(self, name: str, copy: str | None = None) -> _Picture:
        file = image_beside(self._file, name)
        if size := size_of_image(file):
            self._level.sources.append(file)  # its width numbers the tiles
        elif bitmap := embedded(copy):
            return _Picture(bitmap, (bitmap.width, bitmap.height))
        return _Picture(file, size)

    def layer(self, layer: OgmoLayer) -> Layer:
        if layer.entities is not None:
            self._level.spend(GROUP_COST * len(layer.entities))
            return Layer(layer.name, "objects", [], [self._entity(it) for it in layer.entities])
        if layer.decals is not None:
            self._level.spend(GROUP_COST * len(layer.decals))
            decals = (self._decal(it, layer.folder) for it in layer.decals)
            return Layer(layer.name, "art", [], [], scenery=tuple(filter(None, decals)))
        self._level.spend(prod(self._shape(layer)))
        if _has(layer, "grid"):
            return Layer(layer.name, "values", list(self._grid(layer)), [])
        return Layer(layer.name, "tiles", list(self._tiles(layer)), [])

    def _shape(self, layer: OgmoLayer) -> tuple[int, int]:
        """Its rows and columns. Ogmo saves one too many as `gridCellsX` if a level ends partway through a cell."""
        rows = ceil((self._source.height - layer.offset_y) / layer.grid_cell_height)
        return max(rows, 1), max(ceil((self._source.width - layer.offset_x) / layer.grid_cell_width), 1)

    def _flat(self, layer: OgmoLayer, key: str, empty: Any) -> list[Any]:
        """A value for each cell. Rows are padded or cut, since Ogmo leaves some so when a level is resized."""
        (rows, columns), given = self._shape(layer), _rows(layer, key, self._level.path)
        if key in (layer.model_extra or {}) and (count := sum(map(len, given))) != rows * columns:
            problem = f"the layer '{layer.name}' has {count:,} tiles, and not {columns:,} by {rows:,}"
            raise InputError(problem, "Save the level again in Ogmo.", self._level.path)
        flat = [empty] * (rows * columns)
        for index, row in enumerate(given[:rows]):
            kept = row if key in (layer.model_extra or {}) else row[:columns]
            flat[index * columns : index * columns + len(kept)] = kept
        return flat

    def _placed(self, thing: Thing, layer: OgmoLayer, places: Numbers, size: Point, flips: int = 0) -> Iterator[Cells]:
        """From the layer's cells to the level's, in groups that lie alike within theirs. `size` is in pixels."""
        cells = np.column_stack(np.divmod(places, self._shape(layer)[1])[::-1])
        pixels = cells * layer.cell + np.array([layer.offset_x, layer.offset_y])
        whole, parts = np.divmod(pixels / self._level.tile_pixels, 1)
        _, which = np.unique(parts[:, 0] + 1j * parts[:, 1], return_inverse=True)
        for _, chosen in groups_of(which + 1):
            columns, rows = whole[chosen].astype(np.int64).T
            self._level.spend(GROUP_COST)
            yield Cells(thing, columns, rows, flips, frame_at(parts[chosen[0]], size * self._scale))

    def _grid(self, layer: OgmoLayer) -> Iterator[Cells]:
        """The first value of its legend is the empty one."""
        legend = next((list(it.legend) for it in self._project.layers if it.id == layer.kind), None) or ["0", "1"]
        values, codes = self._flat(layer, "grid", legend[0]), {legend[0]: 0}
        if not set(map(type, values)) <= {str, int, NoneType}:
            raise _damaged(layer, self._level.path)
        numbers = np.array([0 if it is None else codes.setdefault(str(it), len(codes)) for it in values], np.int64)
        names = list(codes)
        hints = (layer.name,) if len({*legend, *names}) == 2 else ()  # the layer's name is then the value's
        for code, places in groups_of(numbers):
            thing = Thing("values", f"{layer.name}:{names[code]}", hints=hints)
            yield from self._placed(thing, layer, places, layer.cell)

    def _tile_numbers(self, layer: OgmoLayer, across: int) -> Numbers:
        path = self._level.path
        if not _has(layer, "dataCoords"):
            return _numbers(self._flat(layer, "data", -1), layer, path)
        pairs = self._flat(layer, "dataCoords", [-1])
        if not all(isinstance(it, list) and (len(it) == 2 or it == [-1]) for it in pairs):
            raise _damaged(layer, path)
        xs, ys = (_numbers([it[index] for it in pairs], layer, path) for index in (0, -1))
        return np.where(xs < 0, -1, xs + ys * across)

    def _tiles(self, layer: OgmoLayer) -> Iterator[Cells]:
        """Without its picture, a tileset's width is unknown, so tiles that are saved as places are named so."""
        sheet = next((it for it in self._project.tilesets if it.label == layer.tileset), None)
        picture = sheet and self._picture(sheet.path, sheet.image)
        across = sheet.columns_in(picture.size[0]) if sheet and picture and picture.size else UNKNOWN_WIDTH
        numbers, size = (
            self._tile_numbers(layer, across),
            (sheet.tile_width, sheet.tile_height) if sheet else layer.cell,
        )
        flips = np.maximum(_numbers(self._flat(layer, "tileFlags", 0), layer, self._level.path), 0) % FLIP_KINDS
        is_by_place = across == UNKNOWN_WIDTH and _has(layer, "dataCoords")
        for code, places in groups_of(np.where(numbers < 0, 0, (numbers + 1) * FLIP_KINDS + flips)):
            row, column = divmod(number := code // FLIP_KINDS - 1, across)
            art = Art(picture.image, sheet.box_at(column, row)) if sheet and picture and picture.size else None
            key = f"{layer.tileset or layer.name}:{f'{column},{row}' if is_by_place else number}"
            yield from self._placed(Thing("tiles", key, art=art), layer, places, size, code % FLIP_KINDS)

    def _corners(self, at: Entity | Decal, origin: Point, size: Point, flips: int = 0) -> Points:
        """Of a box that turns about its origin, clockwise from its top left."""
        angle = at.rotation if self._project.angles_radians else radians(at.rotation)
        turn = np.array([[cos(angle), sin(angle)], [-sin(angle), cos(angle)]])
        return np.asarray(((flipped(SQUARE, flips) * size - origin) @ turn + (at.x, at.y)) * self._scale).round(
            DECIMALS
        )

    def _entity(self, entity: Entity) -> Shape:
        kind = self._kinds.get(entity.kind) or self._kinds.get(entity.name)
        kind = kind or EntityKind(
            name=entity.name, size=Vector(x=self._level.tile_pixels[0], y=self._level.tile_pixels[1])
        )
        given = entity.width, entity.height, entity.origin_x, entity.origin_y
        usual = kind.size.x, kind.size.y, kind.origin.x, kind.origin.y
        width, height, left, top = (other if it is None else it for it, other in zip(given, usual, strict=True))
        outline, art = self._corners(entity, (left, top), (width, height)), None
        if kind.texture or kind.texture_image:
            art = Art(self._picture(kind.texture or "", kind.texture_image).image, None)
        flips = ACROSS * entity.flipped_x | DOWN * entity.flipped_y
        hints = tuple(name for name, it in entity.values.items() if it is True)
        return Shape(
            Thing(class_name=kind.name, hints=hints, art=art, aliases=tuple(kind.tags)),
            outline,
            flips=flips,
            properties=entity.values,
            travel=self._travel(entity, kind),
            sprites=(sprites_on(art, self._corners(entity, (left, top), (width, height), flips)),) if art else (),
        )

    def _travel(self, entity: Entity, kind: EntityKind) -> Travel | None:
        """Nodes that fan out from an entity are its targets, and no path."""
        if not entity.nodes or (kind.node_display == FAN and entity.nodes[1:]):
            return None
        offsets = np.array([(it.x - entity.x, it.y - entity.y) for it in (entity, *entity.nodes)]) * self._scale
        return Travel(offsets, "loop" if kind.node_display == CIRCUIT and entity.nodes[1:] else "turn_back")

    def _decal(self, decal: Decal, folder: str) -> Sprites | None:
        picture = self._picture(f"{folder or '.'}/{decal.texture}")
        if picture.size is None:
            return None
        width, height = picture.size[0] * decal.scale_x, picture.size[1] * decal.scale_y
        corners = self._corners(decal, (width * decal.origin_x, height * decal.origin_y), (width, height))
        return sprites_on(Art(picture.image, None), corners)


def read_ogmo_level(path: Path, data: Any) -> MapLevel:
    source = checked(OgmoLevel, data, path)
    width, height = pixels = _tile_pixels(source, path)
    columns, rows = ceil(source.width / width), ceil(source.height / height)
    check_size(columns, rows, path)
    level = MapLevel(path, Box(0, 0, columns, rows), sources=[path], properties=source.values, tile_pixels=pixels)
    if found := project_of(path, source):
        level.sources.append(found[0])
    elif any(layer.entities for layer in source.layers):
        level.remarks.append("Its .ogmo project was not found, so an entity with no size of its own is one tile.")
    file, project = found or (path, OgmoProject(layers=[]))
    level.background = colour[0] if (colour := re.match("#[0-9a-fA-F]{6}", project.background_color)) else ""
    level.layers = list(map(_Reader(source, level, file, project).layer, reversed(source.layers)))
    return level


def read_ogmo_project(path: Path) -> MapLevel:
    """Its level, if it has only one."""
    first, *others = ogmo_levels(path)
    if others:
        raise InputError(f"this project has {len(others) + 1} levels", f"Name one, such as {first}.", path)
    return read_ogmo_level(first, json_in(first))
