"""Writes a level as a Tiled map that opens here again with no mapping."""

import json
from collections.abc import Mapping
from math import isclose
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from levels.legend import AIR
from levels.level import Level, Point, TileShape
from levels.maps.targets import GAME_PROPERTY, PARTS

TILE_PIXELS = 16
_TYPES = {bool: "bool", int: "int", float: "float", str: "string"}


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    return SubElement(parent, tag, {name: str(value) for name, value in attributes.items()})


def _describe(element: Element, values: Mapping[str, Any]) -> None:
    properties = _add(element, "properties")
    for name, given in values.items():
        value = given if type(given) in _TYPES else json.dumps(given)
        _add(
            properties,
            "property",
            name=name,
            type=_TYPES[type(value)],
            value=str(value).lower() if isinstance(value, bool) else value,
        )


def _corners(shape: TileShape) -> list[Point]:
    """Clockwise, from the top left of its cell. A straight top needs no point in its middle."""
    top = list(zip((shape.left, (shape.left + shape.right) / 2, shape.right), shape.top, strict=True))
    top = top[::2] if isclose(2 * shape.top[1], shape.top[0] + shape.top[2]) else top
    return list(dict.fromkeys([*top, (shape.right, shape.bottom), (shape.left, shape.bottom)]))


def tmx_of(level: Level, image: str) -> bytes:
    """`image` names a picture of the game's tiles in one row, without air."""
    game = level.rulebook.name
    tiles = level.rulebook.legend.tiles[1:]
    size = {"tilewidth": TILE_PIXELS, "tileheight": TILE_PIXELS}
    parts = [(name, it) for name, kind in PARTS.items() for it in getattr(level, kind.key)]
    shape = {"width": level.columns, "height": level.rows}
    root = _add(Element(""), "map", version="1.8", orientation="orthogonal", renderorder="right-down", **shape, **size)
    shaped = {(x, y): it for it, y, columns in level.shaped_cells() for x in columns.tolist()}
    root.attrib |= {"infinite": "0", "nextlayerid": "4", "nextobjectid": str(len(parts) + len(shaped) + 1)}
    _describe(root, {GAME_PROPERTY: game, **level.settings.model_dump(exclude_unset=True)})
    tileset = _add(
        root, "tileset", firstgid=1, name=f"playprobe-{game}", **size, tilecount=len(tiles), columns=len(tiles)
    )
    _add(tileset, "image", source=image, width=TILE_PIXELS * len(tiles), height=TILE_PIXELS)
    for number, tile in enumerate(tiles):
        _add(tileset, "tile", id=number, type=tile.name)
    data = _add(_add(root, "layer", id=1, name="Level", **shape), "data", encoding="csv")
    whole = level.tiles.copy()
    for x, y in shaped:
        whole[y, x] = AIR
    data.text = "\n" + ",\n".join(",".join(map(str, row)) for row in whole.tolist()) + "\n"
    objects = _add(root, "objectgroup", id=2, name="Moving parts")
    for number, (name, part) in enumerate(parts, 1):
        (x, y), *_ = points = [(TILE_PIXELS * across, TILE_PIXELS * down) for across, down in part.points]
        element = _add(objects, "object", id=number, type=name, x=x, y=y)
        _describe(element, part.model_dump(exclude={"start", "via", "end"}))
        _add(element, "polyline", points=" ".join(f"{to_x - x},{to_y - y}" for to_x, to_y in points))
    if shaped:
        objects = _add(root, "objectgroup", id=3, name="Shaped tiles")
        for number, ((column, row), it) in enumerate(shaped.items(), len(parts) + 1):
            element = _add(objects, "object", id=number, type=it.tile, x=TILE_PIXELS * column, y=TILE_PIXELS * row)
            _add(element, "polygon", points=" ".join(f"{TILE_PIXELS * x},{TILE_PIXELS * y}" for x, y in _corners(it)))
    indent(root, " ")
    return bytes(tostring(root, "UTF-8", xml_declaration=True)) + b"\n"
