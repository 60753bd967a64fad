"""Reads a level of Ogmo Editor 3, with its project if that can be found."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from math import ceil, cos, radians, sin
from pathlib import Path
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
    Frame,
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
    named_in,
    ogmo_levels,
    project_of,
    size_of,
)
from levels.shapes import Box
from levels.text_grid import check_size
from levels.yaml_file import checked

FLIP_KINDS = 8  # Ogmo's three bits are ours
UNIT_SQUARE = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])

Numbers = NDArray[np.int64]


class _Picture(NamedTuple):
    image: Path | Bitmap
    size: tuple[int, int] | None  # None if it is missing


def is_ogmo_level(data: Any) -> bool:
    layers = data.get("layers") if isinstance(data, dict) else None
    return isinstance(layers, list) and (
        "ogmoVersion" in data or any(isinstance(it, dict) and "gridCellWidth" in it for it in layers)
    )


def _flat(layer: OgmoLayer, key: str, path: Path) -> list[Any] | None:
    """What it has under a key, or in rows under the key's 2D form."""
    extras = layer.model_extra or {}
    rows = extras.get(f"{key}2D", [extras[key]] if key in extras else None)
    if rows is not None and not (isinstance(rows, list) and all(isinstance(it, list) for it in rows)):
        raise _damaged(layer, path)
    return None if rows is None else [it for row in rows for it in row]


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
        size = layer.grid_cell_width, layer.grid_cell_height
        grids[size] += sum(it not in ("0", 0) for it in _flat(layer, "grid", path) or ())
        numbers = _flat(layer, "data", path) or _flat(layer, "dataCoords", path) or ()
        tiles[size] += sum(it not in (-1, [-1]) for it in numbers)
    return next(iter((+grids or +tiles or tiles).most_common(1)), ((16, 16), 0))[0]


class _Reader:
    def __init__(self, source: OgmoLevel, level: MapLevel, file: Path, project: OgmoProject) -> None:
        self._source, self._level, self._file, self._project = source, level, file, project
        self._scale = 1 / np.array(level.tile_pixels)
        self._kinds = {key: it for it in project.entities for key in (it.name, it.id) if key}
        self._picture = cache(self._find_picture)

    def _find_picture(self, name: str, copy: str | None = None) -> _Picture:
        file = named_in(self._file, name)
        if size := size_of(file):
            self._level.sources.append(file)  # its width numbers the tiles
        elif bitmap := embedded(copy):
            return _Picture(bitmap, (bitmap.width, bitmap.height))
        return _Picture(file, size)

    def layer(self, layer: OgmoLayer) -> Layer:
        if layer.entities is not None:
            self._level.spend(len(layer.entities))
            return Layer(layer.name, "objects", [], [self._entity(it) for it in layer.entities])
        if layer.decals is not None:
            decals = (self._decal(it, layer.folder) for it in layer.decals)
            return Layer(layer.name, "art", [], [], scenery=tuple(filter(None, decals)))
        if (values := _flat(layer, "grid", self._level.path)) is not None:
            return Layer(layer.name, "values", list(self._grid(layer, values)), [])
        return Layer(layer.name, "tiles", list(self._tiles(layer)), [])

    def _columns(self, layer: OgmoLayer, count: int) -> int:
        """`gridCellsX` is not used: Ogmo saves one too many if the level is not a whole number of cells wide."""
        columns = max(0, ceil((self._source.width - layer.offset_x) / layer.grid_cell_width))
        rows = max(0, ceil((self._source.height - layer.offset_y) / layer.grid_cell_height))
        if count != columns * rows:
            problem = f"the layer '{layer.name}' has {count:,} tiles, and not {columns:,} by {rows:,}"
            raise InputError(problem, "Save the level again in Ogmo.", self._level.path)
        self._level.spend(count)
        return max(columns, 1)

    def _placed(
        self, thing: Thing, layer: OgmoLayer, cells: tuple[Numbers, ...], size: Point, flips: int = 0
    ) -> Iterator[Cells]:
        """From the layer's rows and columns to the level's, in groups that lie alike within their cells."""
        pixels = np.column_stack(cells[::-1]) * (layer.grid_cell_width, layer.grid_cell_height)
        whole, parts = np.divmod(np.add(pixels, (layer.offset_x, layer.offset_y)) / self._level.tile_pixels, 1)
        offsets, which = (
            np.unique(parts @ (1, 1j), return_inverse=True) if parts.any() else ([0j], np.zeros(len(parts), int))
        )
        width, height = (size * self._scale).tolist()
        for number, chosen in groups_of(which + 1):
            left, top = float(offsets[number - 1].real), float(offsets[number - 1].imag)
            columns, rows = whole[chosen].astype(np.int64).T
            yield Cells(thing, columns, rows, flips, Frame(left, top, left + width, top + height))

    def _grid(self, layer: OgmoLayer, values: list[Any]) -> Iterator[Cells]:
        """The first value of its legend is the empty one."""
        if not set(map(type, values)) <= {str, int}:
            raise _damaged(layer, self._level.path)
        columns = self._columns(layer, len(values))
        legend = next((list(it.legend) for it in self._project.layers if it.id == layer.kind), None) or ["0", "1"]
        codes = {legend[0]: 0}
        numbers = np.array([codes.setdefault(str(it), len(codes)) for it in values], np.int64)
        names = list(codes)
        hints = (layer.name,) if len({*legend, *names}) == 2 else ()  # the layer's name is then the value's
        for code, places in groups_of(numbers):
            thing = Thing("values", f"{layer.name}:{names[code]}", hints=hints)
            yield from self._placed(
                thing, layer, np.divmod(places, columns), (layer.grid_cell_width, layer.grid_cell_height)
            )

    def _tile_numbers(self, layer: OgmoLayer, across: int | None) -> Numbers:
        path = self._level.path
        if (pairs := _flat(layer, "dataCoords", path)) is None:
            return _numbers(_flat(layer, "data", path) or [], layer, path)
        if not all(isinstance(it, list) and (len(it) == 2 or it == [-1]) for it in pairs):
            raise _damaged(layer, path)
        xs, ys = (_numbers([it[index] for it in pairs], layer, path) for index in (0, -1))
        return np.where(xs < 0, -1, xs + ys * (across or FARTHEST + 1))

    def _tiles(self, layer: OgmoLayer) -> Iterator[Cells]:
        size, across, path = (layer.grid_cell_width, layer.grid_cell_height), None, self._level.path
        if sheet := next((it for it in self._project.tilesets if it.label == layer.tileset), None):
            picture, size = self._picture(sheet.path, sheet.image), (sheet.tile_width, sheet.tile_height)
            first = sheet.tile_margin_x + sheet.tile_separation_x, sheet.tile_margin_y + sheet.tile_separation_y
            step = sheet.tile_width + sheet.tile_separation_x, sheet.tile_height + sheet.tile_separation_y
            across = picture.size and max(1, (picture.size[0] - first[0] - sheet.tile_margin_x) // step[0])
        numbers = self._tile_numbers(layer, across)
        columns, flags = self._columns(layer, len(numbers)), _flat(layer, "tileFlags", path)
        if flags is not None and len(flags) != len(numbers):
            raise _damaged(layer, path)
        flips = 0 if flags is None else np.maximum(_numbers(flags, layer, path), 0) % FLIP_KINDS
        is_by_place = not across and not {"dataCoords", "dataCoords2D"}.isdisjoint(layer.model_extra or {})
        for code, places in groups_of(np.where(numbers < 0, 0, (numbers + 1) * FLIP_KINDS + flips)):
            number, art = code // FLIP_KINDS - 1, None
            row, column = divmod(number, across or FARTHEST + 1)
            if sheet and across:
                left, top = first[0] + column * step[0], first[1] + row * step[1]
                art = Art(picture.image, Box(left, top, left + sheet.tile_width, top + sheet.tile_height))
            key = f"{layer.tileset or layer.name}:{f'{column},{row}' if is_by_place else number}"
            yield from self._placed(
                Thing("tiles", key, art=art), layer, np.divmod(places, columns), size, code % FLIP_KINDS
            )

    def _corners(self, at: Entity | Decal, origin: Point, size: Point) -> Points:
        """Of a box that turns about its origin, clockwise from its top left."""
        angle = at.rotation if self._project.angles_radians else radians(at.rotation)
        turn = np.array([[cos(angle), sin(angle)], [-sin(angle), cos(angle)]])
        return np.asarray(np.round(((UNIT_SQUARE * size - origin) @ turn + (at.x, at.y)) * self._scale, 9))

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
        drawn = outline[[1, 0, 3, 2]] if entity.flipped_x else outline
        hints = tuple(name for name, it in entity.values.items() if it is True)
        return Shape(
            Thing(class_name=kind.name, hints=hints, art=art, aliases=tuple(kind.tags)),
            outline,
            flips=ACROSS * entity.flipped_x | DOWN * entity.flipped_y,
            properties=entity.values,
            travel=self._travel(entity, kind),
            sprites=(_sprites(art, drawn[::-1] if entity.flipped_y else drawn),) if art else (),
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
        return _sprites(Art(picture.image, None), corners)


def _sprites(art: Art, corners: Points) -> Sprites:
    across, down = (tuple((corners[it] - corners[0]).tolist()) for it in (1, 3))
    return Sprites(art, corners[:1], across, down)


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
