"""What each tile of a TileSet looks like and collides with. Godot 3 and 4 have little in common here."""

import re
from collections import Counter, defaultdict
from typing import Any, NamedTuple

import numpy as np

from levels.maps.godot.art import Textures, region_of, scaled
from levels.maps.godot.geometry import Polygon, Transform, polygons_of
from levels.maps.godot.nodes import Node
from levels.maps.godot.resources import Resource
from levels.maps.godot.syntax import Reference
from levels.maps.model import Thing

FLIP_H, FLIP_V, TRANSPOSE = 1 << 12, 1 << 13, 1 << 14  # in the number of a cell's alternative
FEW_TILES = 8  # the name of an image with no more than these says what they are
SINGLE, AUTO, ATLAS = range(3)  # Godot 3's tile modes
TOP_LEFT, CENTRE, BOTTOM_LEFT = range(3)  # Godot 3's tile origins

_OF_A_TILE = re.compile(r"(\d+:\d+/\d+)(?:/(.+))?")
_POLYGON = re.compile(r"(physics_layer_\d+)/polygon_\d+/points")
_DEFAULT_NAME = re.compile(r".*\.\w+ \d+|Terrain \d+|")


class TileId(NamedTuple):
    source: int  # in Godot 3, the tile
    column: int
    row: int
    alternative: int  # with the flips

    @property
    def flips(self) -> tuple[bool, bool, bool]:
        return bool(self.alternative & FLIP_H), bool(self.alternative & FLIP_V), bool(self.alternative & TRANSPOSE)


class Layers(NamedTuple):
    """Collision layers, as bits."""

    layer: int = 1
    mask: int = 1

    @classmethod
    def of(cls, holder: Resource, prefix: str = "") -> "Layers":
        return cls(holder.integer(f"{prefix}collision_layer", 1), holder.integer(f"{prefix}collision_mask", 1))


class Tile(NamedTuple):
    """In pixels from the top left of its cell."""

    thing: Thing
    frame: Transform  # takes the unit square to its art
    polygons: tuple[tuple[Polygon, Layers], ...] = ()
    scene: Reference | None = None  # of a scene tile, which `frame` places


def _own_names(*names: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(it for it in names if not _DEFAULT_NAME.fullmatch(it)))


class TileSet4:
    def __init__(self, tile_set: Resource, textures: Textures) -> None:
        self._set, self._textures = tile_set, textures
        self.cell = tile_set.vector("tile_size", 16 + 16j)
        self.is_square = not tile_set.integer("tile_shape")
        self._data: dict[int, dict[str, dict[str, Any]]] = {}
        self._sheets: dict[str, str] = {}
        self._uses = Counter[str]()  # of each image
        for key in (it for it in tile_set.values if it.startswith("sources/")):
            if source := tile_set.resource(key):
                texture = textures.texture(source, source.values.get("texture"))
                name = texture.path.stem if texture else source.text("resource_name") or "tiles"
                self._sheets[key] = f"{name}-{key.removeprefix('sources/')}" if self._uses[name] else name
                self._uses[name] += 1

    def _tiles_of(self, number: int, source: Resource) -> dict[str, dict[str, Any]]:
        """The properties of each tile, by COLUMN:ROW/ALTERNATIVE."""
        if number not in self._data:
            source.file.project.spend(len(source.values) // 32)
            tiles = self._data[number] = defaultdict[str, dict[str, Any]](dict)
            for key, value in source.values.items():
                if found := _OF_A_TILE.fullmatch(key):
                    tiles[found[1]][found[2] or ""] = value
        return self._data[number]

    def _aliases(self, data: Resource) -> tuple[str, ...]:
        """Custom data that is text counts by its value, and any other that is set by its name."""
        names = [
            value if isinstance(value, str) else self._set.text(f"custom_data_layer_{key.rpartition('_')[2]}/name")
            for key, value in data.values.items()
            if key.startswith("custom_data_") and isinstance(value, str | int | float) and value
        ]
        terrain = f"terrain_set_{data.integer('terrain_set', -1)}/terrain_{data.integer('terrain', -1)}/name"
        return _own_names(*names, self._set.text(terrain))

    def _polygons(self, data: Resource) -> list[tuple[Polygon, Layers]]:
        return [
            (Polygon(points, 1j * data.flag(key.replace("points", "one_way"))), Layers.of(self._set, f"{found[1]}/"))
            for key in data.values
            if (found := _POLYGON.fullmatch(key)) and len(points := data.vectors(key)) > 2
        ]

    def _behaviour(self, data: Resource) -> Any:
        return self._aliases(data), {(polygon.stops, layers) for polygon, layers in self._polygons(data)}

    def tile(self, tile: TileId, _: Node) -> Tile | None:
        if (source := self._set.resource(f"sources/{tile.source}")) is None:
            return None
        alternative, turn = tile.alternative % FLIP_H, Transform.of_flips(*tile.flips).shifted(self.cell / 2)
        if source.kind == "TileSetScenesCollectionSource":
            scene = source.values.get(f"scenes/{alternative}/scene")
            return Tile(Thing(), turn, scene=scene) if isinstance(scene, Reference) else None
        tiles, place = self._tiles_of(tile.source, source), f"{tile.column}:{tile.row}"
        if f"{place}/{alternative}" not in tiles:
            return None
        data, base = (source.nested(tiles.get(f"{place}/{it}")) for it in (alternative, 0))
        gap = source.vector("separation")
        step = source.vector("texture_region_size", 16 + 16j) + gap
        size = scaled(step, source.vector(f"{place}/size_in_atlas", 1 + 1j)) - gap
        corner = source.vector("margins") + scaled(step, complex(tile.column, tile.row))
        texture, sheet = (
            self._textures.texture(source, source.values.get("texture")),
            self._sheets[f"sources/{tile.source}"],
        )
        is_one_kind = len(tiles) <= FEW_TILES and texture is not None and self._uses[texture.path.stem] == 1
        is_its_own = self._behaviour(data) != self._behaviour(base)
        thing = Thing(
            "tiles",
            f"{sheet}:{tile.column},{tile.row}" + f"/{alternative}" * is_its_own,
            hints=_own_names(source.text("resource_name"), sheet * is_one_kind),
            art=texture.part(corner, size).art if texture else None,
            aliases=self._aliases(data),
        )
        # An alternative's own flips turn its art alone. Those of the cell turn its polygons too.
        flips = (data.flag(key) != it for key, it in zip(("flip_h", "flip_v", "transpose"), tile.flips, strict=True))
        frame = Transform.of_flips(*flips).shifted(self.cell / 2 - data.vector("texture_origin"))
        polygons = tuple((it._replace(points=turn(it.points)), layers) for it, layers in self._polygons(data))
        return Tile(thing, frame @ Transform.of_box(-size / 2, size), polygons)


def _filled(lines: list[Polygon]) -> list[Polygon]:
    """Godot 3 can keep a tile's polygon as the segments round it."""
    if len(lines) > 2 and all(
        it.points[1] == after.points[0] for it, after in zip(lines, lines[1:] + lines, strict=False)
    ):
        return [Polygon(np.array([it.points[0] for it in lines]))]
    return lines


class TileSet3:
    """Its TileMap gives the size of a cell, and the collision layers."""

    def __init__(self, tile_set: Resource, textures: Textures) -> None:
        self._set, self._textures = tile_set, textures

    def _shapes(self, tile: TileId, is_single: bool) -> list[Resource]:
        own, prefix = self._set, f"{tile.source}/"
        own.file.project.spend(len(listed := own.items(f"{prefix}shapes")) // 64)
        shapes = [own.nested(it if isinstance(it, dict) else {"shape": it}) for it in listed]
        if f"{prefix}shapes" not in own.values:
            offset = own.vector(f"{prefix}shape_offset")
            only = {"shape": own.values.get(f"{prefix}shape"), "one_way": own.flag(f"{prefix}shape_one_way")}
            shapes = [own.nested(only | {"shape_transform": (1, 0, 0, 1, offset.real, offset.imag)})]
        return [it for it in shapes if is_single or it.vector("autotile_coord") == complex(tile.column, tile.row)]

    def tile(self, tile: TileId, tile_map: Node) -> Tile | None:
        own, prefix = self._set, f"{tile.source}/"
        if f"{prefix}texture" not in own.values:
            return None
        texture, mode = self._textures.texture(own, own.values[f"{prefix}texture"]), own.integer(f"{prefix}tile_mode")
        mode = mode or own.integer(f"{prefix}is_autotile")
        corner, size = region_of(own, f"{prefix}region")
        if mode != SINGLE:
            size = own.vector(f"{prefix}autotile/tile_size", 64 + 64j)
            corner += scaled(size + own.number(f"{prefix}autotile/spacing") * (1 + 1j), complex(tile.column, tile.row))
        size = size or (texture.size if texture else 0) or cell_of(tile_map)
        thing = Thing(
            "tiles",
            f"{texture.path.stem if texture else 'tiles'}:{tile.source}"
            + f"/{tile.column},{tile.row}" * (mode == ATLAS),
            art=texture.part(corner, size).art if texture else None,
            aliases=_own_names(own.text(f"{prefix}name")),
        )
        placed = _placing(tile, size, tile_map)
        polygons = tuple(
            (
                it._replace(stops=1j * shape.flag("one_way")).under(
                    placed @ Transform.stored(shape, "shape_transform")
                ),
                Layers.of(tile_map),
            )
            for shape in self._shapes(tile, mode == SINGLE)
            for it in _filled(polygons_of(shape.resource("shape")))
            if not it.is_boundary
        )
        return Tile(thing, placed @ Transform.of_box(own.vector(f"{prefix}tex_offset"), size), polygons)


def cell_of(tile_map: Node) -> complex:
    """In Godot 3."""
    return tile_map.vector("cell_size", 64 + 64j)


def _placing(tile: TileId, size: complex, tile_map: Node) -> Transform:
    """Godot 3 flips a tile within its own box, which it puts at the cell's top left unless the TileMap says not to."""
    across, down, transposed = tile.flips
    box, cell = complex(size.imag, size.real) if transposed else size, cell_of(tile_map)
    middle = box / 2
    if tile_map.flag("centered_textures"):
        middle = cell / 2
    elif tile_map.flag("compatibility_mode"):
        middle += {CENTRE: cell / 2, BOTTOM_LEFT: cell.imag * 1j}.get(tile_map.integer("cell_tile_origin"), 0)
    return Transform.of_flips(across, down, transposed).shifted(middle) @ Transform(origin=-size / 2)
