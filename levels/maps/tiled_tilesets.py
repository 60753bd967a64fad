"""Tiled's tilesets and templates: what each tile is, and where it is drawn and collides."""

from bisect import bisect_right
from collections import Counter
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from levels.errors import InputError
from levels.maps import tiled_files as files
from levels.maps.custom_properties import collides_in, described, first_stated, hints_in, is_one_way
from levels.maps.file_cache import until_saved
from levels.maps.model import DIAGONAL, Art, MapLevel, Points, Thing, beside
from levels.maps.placing import colour_of, image_beside, size_of_image
from levels.maps.tiled_objects import outline_of, placed
from levels.shapes import Box

FLIP_SHIFT, ID_MASK = 29, (1 << 28) - 1  # the bit between them turns hexagons
MOST_KEPT_TILESETS = 64

_read_tileset = until_saved(MOST_KEPT_TILESETS)(partial(files.read, files.Tileset))


class Outline(NamedTuple):
    shares: Points  # of the tile's size
    is_one_way: bool


class Tile(NamedTuple):
    thing: Thing
    bare: Thing  # without what its properties say, since an object can override them
    properties: dict[str, Any]
    size: Points  # in pixels
    outlines: list[Outline]  # of its collision shapes
    tileset: files.Tileset

    def drawn_in(self, corner: Points, size: Points, flips: int) -> tuple[Points, Points]:
        """The top left and the size of its picture, when Tiled is to fill this box with it."""
        scale = size / self.size
        if self.tileset.fillmode == "preserve-aspect-fit":
            scale = np.full(2, scale.min())
        middle = corner + size / 2 + scale * (self.tileset.tileoffset.x, self.tileset.tileoffset.y)
        drawn = self.size * scale
        if flips & DIAGONAL:  # the box is turned, and keeps its bottom left corner
            middle, drawn = middle + (size[1] - size[0]) / 2, drawn[::-1]
        return middle - drawn / 2, drawn

    @property
    def anchor(self) -> Points:
        """Of its tile objects, as shares of their size."""
        words = self.tileset.objectalignment.replace("unspecified", "bottomleft")
        return np.array(
            [(1 + (far in words) - (near in words)) / 2 for near, far in (("left", "right"), ("top", "bottom"))]
        )


def picture_of(it: files.Pictured, holder: Path) -> tuple[Art, tuple[int, int] | None]:
    """All of its image, with the size if that can be known."""
    art = Art(path := image_beside(holder, it.image or ""), None, colour_of(it.transparentcolor))
    return art, (it.imagewidth, it.imageheight) if it.imagewidth and it.imageheight else size_of_image(path)


def _pieces(shape: files.Object) -> list[Points]:
    """A collision shape as polygons and lines, in pixels. A point has none."""
    points = placed(outline_of(shape), shape)
    is_open = bool(shape.polyline) and (points[0] != points[-1]).any()
    if is_open:
        return [np.array(ends) for ends in pairwise(points) if (ends[0] != ends[1]).any()]
    points = points[(points != np.roll(points, -1, axis=0)).any(axis=1)]
    return [points] if len(points) else []


class Tileset:
    def __init__(self, entry: files.Tileset, holder: Path, library: "Library") -> None:
        self.first, self._library = entry.firstgid, library
        self._path = library.source(holder, entry.source, "tileset") if entry.source else holder
        self._file = _read_tileset(self._path) if entry.source else entry
        self.name = self._file.name
        self._listed = {tile.id: tile for tile in self._file.tiles}
        self._made: dict[int, Tile] = {}

    def tile(self, number: int) -> Tile:
        if number not in self._made:
            self._made[number] = self._tile(self._listed.get(number) or files.Tile(id=number))
        return self._made[number]

    @cached_property
    def _sheet(self) -> tuple[Art, int]:
        """With its number of columns, or 0."""
        file = self._file
        art, size = picture_of(file, self._path)
        fitting = (size[0] - file.margin + file.spacing) // max(file.tilewidth + file.spacing, 1) if size else 0
        return art, file.columns or max(fitting, 0)

    def _picture(self, number: int) -> tuple[Art | None, tuple[int, int]]:
        file, tile = self._file, self._listed.get(number)
        usual = file.tilewidth or self._library.grid[0], file.tileheight or self._library.grid[1]
        if tile and tile.image:
            art, size = picture_of(tile, self._path)
            if tile.width and tile.height:
                box = Box(0, 0, tile.width, tile.height).moved(tile.x, tile.y)
                return art._replace(box=box), (tile.width, tile.height)
            return art, size or usual
        if not file.image or not self._sheet[1]:
            return None, usual
        art, columns = self._sheet
        x, y = (
            file.margin + n * (side + file.spacing)
            for n, side in zip(divmod(number, columns)[::-1], usual, strict=True)
        )
        return art._replace(box=Box(0, 0, *usual).moved(x, y)), usual

    def _tile(self, tile: files.Tile) -> Tile:
        art, size = self._picture(tile.id)
        if tile.animation:
            art = self._picture(tile.animation[0].tileid)[0]
        properties = self._file.values | tile.values
        listed = (
            self._library.whole(it, self._path)[0] for it in (tile.objectgroup.objects if tile.objectgroup else ())
        )
        shapes = [(it, pieces) for it in listed if not it.gid and not it.text and (pieces := _pieces(it))]
        solid = [(it, pieces) for it, pieces in shapes if collides_in(it.values) is not False]
        thing = Thing("tiles", f"{self.name}:{tile.id}", tile.class_name, hints=_some(self._file.class_name), art=art)
        for shape, _ in shapes:
            thing = described(thing, shape.values, *thing.aliases, shape.class_name or shape.name)
        collides = first_stated(collides_in(tile.values), bool(solid) if shapes else None, collides_in(properties))
        bare, thing = thing._replace(collides=collides), described(thing, properties)._replace(collides=collides)
        if len({(it.class_name, collides_in(it.values) is False) for it, _ in shapes}) > 1:
            self._library.remark(f"The collision shapes of {thing} are of several kinds, and are played as one.")
        is_all_one_way = is_one_way(tile.class_name, *hints_in(properties))
        outlines = [
            Outline(points / size, is_all_one_way or is_one_way(it.class_name, it.name, *hints_in(it.values)))
            for it, pieces in solid or shapes
            for points in pieces
        ]
        return Tile(thing, bare, properties, np.array(size, float), outlines, self._file)


def _some(name: str) -> tuple[str, ...]:
    return (name,) if name else ()


class Library:
    """The tilesets and templates of one map."""

    def __init__(self, file: files.Map, level: MapLevel) -> None:
        self.grid, self._level = (file.tilewidth, file.tileheight), level
        self._templates: dict[tuple[Path, str], tuple[files.Object, list[Tileset]]] = {}
        self._tilesets = sorted((Tileset(it, level.path, self) for it in file.tilesets), key=lambda it: it.first)
        namesakes = Counter[str]()
        for tileset in self._tilesets:
            namesakes[tileset.name] += 1
            if (count := namesakes[tileset.name]) > 1:
                tileset.name += f" ({count})"

    def source(self, holder: Path, name: str, noun: str) -> Path:
        self._level.sources.append(path := beside(holder, name, noun))
        return path

    def remark(self, sentence: str) -> None:
        self._level.remarks.append(sentence)

    def tile(self, gid: int, tilesets: list[Tileset] | None = None) -> Tile:
        """Of the map's own tilesets, unless others are given."""
        tilesets = self._tilesets if tilesets is None else tilesets
        if not (after := bisect_right(tilesets, gid & ID_MASK, key=lambda it: it.first)):
            raise InputError(f"tile {gid & ID_MASK} is in no tileset", "Save the map again in Tiled.", self._level.path)
        return tilesets[after - 1].tile((gid & ID_MASK) - tilesets[after - 1].first)

    def whole(self, own: files.Object, holder: Path) -> tuple[files.Object, list[Tileset] | None]:
        """With what its template gives, and the template's tilesets if its tile is from there."""
        if own.template is None:
            return own, None
        if (holder, own.template) not in self._templates:
            file = files.read(files.Template, path := self.source(holder, own.template, "template"))
            tilesets = [Tileset(file.tileset, path, self)] if file.tileset else []
            self._templates[holder, own.template] = file.object, tilesets
        usual, tilesets = self._templates[holder, own.template]
        changes = {name: getattr(own, name) for name in own.model_fields_set}
        changes |= {"properties": usual.properties + own.properties, "class_name": own.class_name or usual.class_name}
        return usual.model_copy(update=changes), None if own.gid else tilesets
