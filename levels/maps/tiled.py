"""Reads a Tiled map."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from levels.errors import InputError
from levels.maps import tiled_files as files
from levels.maps.custom_properties import collides_in, described, first_stated, hints_in, is_one_way
from levels.maps.model import Cells, Collider, Frame, Layer, MapLevel, Point, Points, Shape, Thing, groups_of
from levels.maps.placing import (
    DECIMALS,
    SQUARE,
    colour_of,
    extent_of,
    flipped,
    frame_at,
    points_of,
    repeats,
    sprites_on,
)
from levels.maps.tile_data import numbers_in
from levels.maps.tiled_objects import Placed, outline_of, placed, with_travel
from levels.maps.tiled_tilesets import FLIP_SHIFT, ID_MASK, Library, Tile, picture_of
from levels.shapes import Box
from levels.text_grid import check_size


class _Style(NamedTuple):
    """What a layer has of its own and from the groups around it."""

    name: str = ""
    offset: Point = 0, 0  # in pixels
    parallax: Point = 1, 1
    is_hidden: bool = False
    opacity: float = 1
    hints: tuple[str, ...] = ()
    collides: bool | None = None

    def of(self, layer: files.Layer) -> "_Style":
        return _Style(
            self.name + layer.name + "/" * (layer.type == "group"),
            (self.offset[0] + layer.offsetx, self.offset[1] + layer.offsety),
            (self.parallax[0] * layer.parallaxx, self.parallax[1] * layer.parallaxy),
            self.is_hidden or not layer.visible,
            self.opacity * min(max(layer.opacity, 0), 1),
            tuple(dict.fromkeys(filter(None, (layer.class_name, *hints_in(layer.values), *self.hints)))),
            first_stated(collides_in(layer.values), self.collides),
        )

    @property
    def empty_layer(self) -> Layer:
        has_parallax = any(round(it, DECIMALS) != 1 for it in self.parallax)
        layer = Layer(self.name, "art", [], [], is_hidden=self.is_hidden, opacity=self.opacity)
        return layer._replace(has_parallax=has_parallax, hints=self.hints, collides=self.collides)


class _Reader:
    def __init__(self, path: Path) -> None:
        self._file = file = files.read(files.Map, path)
        if file.orientation != "orthogonal":
            raise InputError(f"the map is {file.orientation}", "Only orthogonal maps can be played.", path)
        if not file.infinite:
            check_size(file.width, file.height, path)
        bounds = None if file.infinite else Box(0, 0, file.width, file.height)
        self.level = MapLevel(path, bounds, sources=[path], properties=file.values)
        self.level.tile_pixels = file.tilewidth, file.tileheight
        self.level.background = colour_of(file.backgroundcolor)
        self._grid = np.array(self.level.tile_pixels, float)
        self._library = Library(file, self.level)
        self._objects: list[tuple[Layer, Placed]] = []
        self._images: list[tuple[int, files.Layer, _Style]] = []
        self._add(file.layers, _Style())
        shapes = with_travel([it for _, it in self._objects], self.level)
        for (layer, _), shape in zip(self._objects, shapes, strict=True):
            if shape:
                layer.shapes.append(shape)
        if self._images:  # last, since an infinite map's contents say how far they repeat
            self._add_images(Frame(*extent_of(self.level)))

    def _add(self, layers: list[files.Layer], group: _Style) -> None:
        for layer in layers:
            style = group.of(layer)
            if layer.type == "group":
                self._add(layer.layers, style)
            elif layer.type == "tilelayer":
                self.level.layers.append(style.empty_layer._replace(kind="tiles", cells=self._cells(layer, style)))
            elif layer.type == "objectgroup":
                self.level.layers.append(made := style.empty_layer._replace(kind="objects"))
                self._objects += [(made, it) for it in self._objects_in(layer, style)]
            elif layer.type == "imagelayer" and layer.image:
                self._images.append((len(self.level.layers), layer, style))
                self.level.layers.append(style.empty_layer)

    def _add_images(self, area: Frame) -> None:
        for index, layer, style in self._images:
            art, pixels = picture_of(layer, self.level.path)
            if pixels:
                corner, size = points_of(np.array([np.add(style.offset, (layer.x, layer.y)), pixels]) / self._grid)
                places = repeats(corner, size, area, (layer.repeatx, layer.repeaty))
                self.level.spend(len(places))
                self.level.layers[index] = style.empty_layer._replace(scenery=(sprites_on(art, SQUARE * size, places),))

    def _numbers(self, layer: files.Layer, name: str) -> NDArray[np.int64]:
        """The gid, column and row of each tile."""
        parts = [np.zeros((3, 0), np.int64)]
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
            parts.append(np.array([numbers[used], columns + chunk.x, rows + chunk.y], np.int64))
        return np.hstack(parts)

    def _cells(self, layer: files.Layer, style: _Style) -> list[Cells]:
        gids, columns, rows = self._numbers(layer, style.name)
        shift = style.offset / self._grid
        whole = np.floor(shift + 0.5).astype(np.int64)
        columns, rows, rest = columns + whole[0], rows + whole[1], (shift - whole) * self._grid
        cells, is_all_one_way = [], is_one_way(*style.hints)
        for gid, at in groups_of(gids):
            tile, flips = self._library.tile(gid), gid >> FLIP_SHIFT
            size = self._grid if tile.tileset.tilerendersize == "grid" else tile.size
            corner, size = tile.drawn_in(rest + np.array([0, self._grid[1] - size[1]]), size, flips)
            corner, size = corner / self._grid, size / self._grid
            self.level.spend(sum(len(it.shares) for it in tile.outlines))
            colliders = tuple(
                Collider(points_of(corner + flipped(it.shares, flips) * size), it.is_one_way or is_all_one_way)
                for it in tile.outlines
            )
            cells.append(Cells(tile.thing, columns[at], rows[at], flips, frame_at(corner, size), colliders))
        return cells

    def _objects_in(self, layer: files.Layer, style: _Style) -> list[Placed]:
        """Without texts, which are only remarks."""
        objects = []
        for own in layer.objects:
            it, tilesets = self._library.whole(own, self.level.path)
            if not it.text:
                tile = self._library.tile(it.gid, tilesets) if it.gid else None
                shape = self._tile_object(it, tile, style) if tile else self._plain_object(it, style)
                objects.append(Placed(it, shape, np.add((it.x, it.y), style.offset) / self._grid))
        if layer.draworder == "topdown":  # only the order of pictures shows, so the others keep their places
            pictures = iter(sorted((it for it in objects if it.file.gid), key=lambda it: it.file.y))
            objects = [next(pictures) if it.file.gid else it for it in objects]
        return objects

    def _in_tiles(self, points: Points, it: files.Object, style: _Style) -> Points:
        return np.asarray((placed(points, it) + style.offset) / self._grid).round(DECIMALS)

    def _plain_object(self, it: files.Object, style: _Style) -> Shape:
        properties, outline = it.values, self._in_tiles(outline_of(it), it, style)
        thing = described(Thing(class_name=it.class_name or it.name), properties, it.name)
        return Shape(thing, outline, not it.polyline, properties=properties, is_polygon=bool(it.polygon))

    def _tile_object(self, it: files.Object, tile: Tile, style: _Style) -> Shape:
        flips, properties = it.gid >> FLIP_SHIFT, tile.properties | it.values
        size = np.array([it.width or tile.size[0], it.height or tile.size[1]])
        corner, size = tile.drawn_in(-tile.anchor * size, size, flips)

        def in_tiles(shares: Points) -> Points:
            return self._in_tiles(corner + shares * size, it, style)

        thing = tile.bare
        if it.class_name:  # an object's own class says more than its tile
            thing = Thing(class_name=it.class_name, art=thing.art, collides=thing.collides)
        collides = first_stated(collides_in(it.values), thing.collides)
        thing = described(thing, properties, it.name)._replace(collides=collides)
        is_all_one_way = bool(tile.outlines) and is_one_way(*thing.names, *style.hints)
        colliders = tuple(
            Collider(points_of(in_tiles(flipped(own.shares, flips))), own.is_one_way or is_all_one_way)
            for own in tile.outlines
        )
        self.level.spend(sum(len(own.shares) for own in tile.outlines))
        shape = Shape(thing, in_tiles(SQUARE), True, flips, properties, colliders)
        if not (thing.art and it.visible):
            return shape
        corners = in_tiles(flipped(SQUARE, flips)) if flips else shape.outline
        return shape._replace(sprites=(sprites_on(thing.art, corners, opacity=it.opacity),))


def read_tiled(path: Path) -> MapLevel:
    return _Reader(path).level
