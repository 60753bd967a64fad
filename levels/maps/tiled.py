"""Reads a Tiled map."""

from bisect import bisect_right
from math import cos, radians, sin
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from levels.errors import InputError
from levels.maps import tiled_files as files
from levels.maps.model import Art, Cells, Layer, MapLevel, Shape, Thing, beside, groups_of
from levels.maps.tile_data import numbers_in
from levels.shapes import Box
from levels.text_grid import check_size

FLIP_SHIFT, ID_MASK = 29, (1 << 28) - 1  # the bit between them turns hexagons
ELLIPSE_POINTS = 32
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
GRID_TOLERANCE = 0.05  # tiles


class _Tileset:
    def __init__(self, entry: files.Tileset, holder: Path, level: MapLevel) -> None:
        self.first, self._path = entry.firstgid, beside(holder, entry.source, "tileset") if entry.source else holder
        self.file = files.read(files.Tileset, self._path) if entry.source else entry
        self.name, self._tiles = self.file.name, {tile.id: tile for tile in self.file.tiles}
        level.sources.append(self._path)

    def thing(self, number: int, grid: tuple[int, int]) -> Thing:
        file, tile, art = self.file, self._tiles.get(number) or files.Tile(id=number), None
        if tile.image:
            art = Art(self._path.parent / tile.image, None)
        elif file.image and file.columns:
            row, column = divmod(number, file.columns)
            x, y = (
                file.margin + n * (side + file.spacing)
                for n, side in ((column, file.tilewidth), (row, file.tileheight))
            )
            art = Art(self._path.parent / file.image, Box(x, y, x + file.tilewidth, y + file.tileheight))
        hints = tile.hints + ("solid",) * bool(tile.objectgroup)
        is_oversized = file.tilewidth > grid[0] or file.tileheight > grid[1]
        return Thing("tiles", f"{self.name}:{number}", tile.class_name, "", hints, art, is_oversized)

    @property
    def anchor(self) -> tuple[float, float]:
        """Of its tile objects, as shares of their size."""
        words = self.file.objectalignment.replace("unspecified", "bottomleft")
        return 0.5 + ("right" in words) / 2 - ("left" in words) / 2, 0.5 + ("bottom" in words) / 2 - (
            "top" in words
        ) / 2


class _Reader:
    def __init__(self, path: Path) -> None:
        self._file = file = files.read(files.Map, path)
        if file.orientation != "orthogonal":
            raise InputError(f"the map is {file.orientation}", "Only orthogonal maps can be played.", path)
        if not file.infinite:
            check_size(file.width, file.height, path)
        bounds = None if file.infinite else Box(0, 0, file.width, file.height)
        self.level = MapLevel(path, bounds, sources=[path], properties=file.values)
        self._grid = (file.tilewidth, file.tileheight)
        self._tilesets = sorted((_Tileset(it, path, self.level) for it in file.tilesets), key=lambda it: it.first)
        self._templates: dict[str, tuple[files.Object, list[_Tileset]]] = {}
        for number, tileset in enumerate(self._tilesets):
            if namesakes := sum(it.file.name == tileset.file.name for it in self._tilesets[:number]):
                tileset.name += f" ({namesakes + 1})"
        self._add(file.layers, "", np.zeros(2))

    def _tile(self, gid: int, tilesets: list[_Tileset]) -> tuple[Thing, _Tileset]:
        if not (after := bisect_right(tilesets, gid & ID_MASK, key=lambda it: it.first)):
            raise InputError(f"tile {gid & ID_MASK} is in no tileset", "Save the map again in Tiled.", self.level.path)
        tileset = tilesets[after - 1]
        return tileset.thing((gid & ID_MASK) - tileset.first, self._grid), tileset

    def _add(self, layers: list[files.Layer], group: str, offset: NDArray[np.float64]) -> None:
        """An image layer is only art."""
        for layer in layers:
            name, shift = group + layer.name, offset + np.divide((layer.offsetx, layer.offsety), self._grid)
            if layer.type == "group":
                self._add(layer.layers, f"{name}/", shift)
            elif layer.type == "tilelayer":
                self.level.layers.append(self._tile_layer(layer, name, shift))
            elif layer.type == "objectgroup":
                shapes = (self._shape(*self._whole(it), shift) for it in layer.objects)
                self.level.layers.append(Layer(name, "objects", [], [shape for shape in shapes if shape]))

    def _tile_layer(self, layer: files.Layer, name: str, shift: NDArray[np.float64]) -> Layer:
        (left, top), parts = np.floor(shift + 0.5).astype(int).tolist(), [np.zeros((3, 0), np.int64)]
        for chunk in layer.chunks or ([] if self._file.infinite else [layer]):
            check_size(chunk.width, chunk.height, self.level.path)
            self.level.spend(chunk.width * chunk.height)
            try:
                numbers = numbers_in(chunk.data, layer.encoding, layer.compression, chunk.width * chunk.height)
            except ValueError as error:
                problem = f"the layer '{name}' is damaged: {error}"
                raise InputError(problem, "Save the map again in Tiled.", self.level.path) from error
            used = np.flatnonzero(numbers & ID_MASK)
            rows, columns = np.divmod(used, max(chunk.width, 1))
            parts.append(np.array([numbers[used], columns + chunk.x + left, rows + chunk.y + top], np.int64))
        gids, columns, rows = np.hstack(parts)
        cells = [
            Cells(self._tile(gid, self._tilesets)[0], columns[at], rows[at], gid >> FLIP_SHIFT)
            for gid, at in groups_of(gids)
        ]
        return Layer(name, "tiles", cells, [], bool(abs(shift - (left, top)).max() > GRID_TOLERANCE))

    def _whole(self, own: files.Object) -> tuple[files.Object, list[_Tileset]]:
        """With what its template gives, and the tilesets that its tile is from."""
        if own.template is None:
            return own, self._tilesets
        if own.template not in self._templates:
            self.level.sources.append(path := beside(self.level.path, own.template, "template"))
            file = files.read(files.Template, path)
            self._templates[own.template] = (
                file.object,
                [_Tileset(file.tileset, path, self.level)] if file.tileset else [],
            )
        usual, tilesets = self._templates[own.template]
        changes = {name: getattr(own, name) for name in own.model_fields_set}
        changes |= {"properties": usual.properties + own.properties, "class_name": own.class_name or usual.class_name}
        return usual.model_copy(update=changes), self._tilesets if own.gid else tilesets

    def _shape(self, it: files.Object, tilesets: list[_Tileset], shift: NDArray[np.float64]) -> Shape | None:
        """None for a text, which is only a remark."""
        if it.text:
            return None
        thing, size, points = Thing(), np.array([it.width, it.height]), it.polygon or it.polyline
        if it.gid:
            thing, tileset = self._tile(it.gid, tilesets)
            outline = (SQUARE - tileset.anchor) * (
                size if size.any() else (tileset.file.tilewidth, tileset.file.tileheight)
            )
        elif points:
            outline = np.array([(point.x, point.y) for point in points])
        elif it.ellipse:
            angles = np.linspace(0, 2 * np.pi, ELLIPSE_POINTS, endpoint=False)
            outline = (np.column_stack([np.cos(angles), np.sin(angles)]) + 1) * size / 2
        else:
            outline = SQUARE * size
        along, across = cos(radians(it.rotation)), sin(radians(it.rotation))
        placed = (outline @ np.array([(along, across), (-across, along)]) + (it.x, it.y)) / self._grid + shift
        name = it.class_name or thing.class_name or ("" if it.gid else it.name)
        if it.class_name or not it.gid:  # an object's own class says more than its tile
            thing = Thing(art=thing.art)
        thing = thing._replace(class_name=name, hints=thing.hints + it.hints, is_oversized=False)
        return Shape(thing, placed.round(6), not it.polyline, it.gid >> FLIP_SHIFT, it.values)


def read_tiled(path: Path) -> MapLevel:
    return _Reader(path).level
