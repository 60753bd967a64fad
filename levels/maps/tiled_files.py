"""Tiled's files. The XML ones are first put in the shape of the JSON ones, so that one reader serves both."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, TypeVar
from xml.etree.ElementTree import Element, ParseError, fromstring

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from levels.errors import InputError
from levels.files import read_bytes
from levels.maps.model import MOST_BYTES, json_in
from levels.maps.rules import FARTHEST
from levels.yaml_file import checked

XML_SUFFIXES = ".tmx", ".tsx", ".tx", ".xml"
LAYER_KINDS = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group", "imagelayer": "imagelayer"}
VALUE_TYPES: dict[str, Callable[[str], Any]] = {"int": int, "object": int, "float": float, "bool": "true".__eq__}

Pixels = Annotated[float, Field(ge=-FARTHEST, le=FARTHEST)]
Count = Annotated[int, Field(ge=0, le=FARTHEST)]
Offset = Annotated[int, Field(ge=-FARTHEST, le=FARTHEST)]


class Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True)


Kind = TypeVar("Kind", bound=Part)


class Property(Part):
    name: str
    type: str = "string"
    value: Any = None


def _listed(properties: Any) -> Any:
    """Before Tiled 1.2, JSON held them as one object."""
    is_old = isinstance(properties, dict)
    return [{"name": name, "value": it} for name, it in properties.items()] if is_old else properties or []


class Described(Part):
    name: str = ""
    properties: Annotated[list[Property], BeforeValidator(_listed)] = Field(default_factory=list)

    @property
    def values(self) -> dict[str, Any]:
        return {it.name: it.value for it in self.properties}


class Pictured(Part):
    image: str | None = None
    imagewidth: Count = 0
    imageheight: Count = 0
    transparentcolor: str | None = None


class Classed(Described):
    class_name: str = Field("", validation_alias=AliasChoices("class", "type"))


class Point(Part):
    x: Pixels
    y: Pixels


class TileOffset(Part):
    x: Pixels = 0
    y: Pixels = 0


class Object(Classed):
    id: int = 0
    x: Pixels = 0
    y: Pixels = 0
    width: Pixels = 0
    height: Pixels = 0
    rotation: Pixels = 0
    gid: int = Field(0, ge=0, lt=1 << 32)
    visible: bool = True
    opacity: float = 1
    ellipse: bool = False
    capsule: bool = False
    polygon: list[Point] | None = None
    polyline: list[Point] | None = None
    text: Any = None
    template: str | None = None


class Shapes(Part):
    objects: list[Object] = []


class AnimationFrame(Part):
    tileid: Count


class Tile(Classed, Pictured):
    id: Count
    x: Count = 0  # with the next three, the part of its own image that it shows
    y: Count = 0
    width: Count = 0
    height: Count = 0
    objectgroup: Shapes | None = None
    animation: list[AnimationFrame] = []


class Tileset(Described, Pictured):
    firstgid: int = Field(1, ge=1)
    source: str | None = None
    class_name: str = Field("", validation_alias="class")
    tilewidth: Count = 0
    tileheight: Count = 0
    columns: Count = 0
    margin: Count = 0
    spacing: Count = 0
    tileoffset: TileOffset = Field(default_factory=TileOffset)
    tilerendersize: str = "tile"
    fillmode: str = "stretch"
    objectalignment: str = "unspecified"
    tiles: list[Tile] = []

    @model_validator(mode="before")
    @classmethod
    def _with_listed_tiles(cls, data: Any) -> Any:
        """Before Tiled 1.2, JSON held tiles by their ids, and their properties apart."""
        if not isinstance(data, dict):
            return data
        tiles, properties = data.get("tiles") or {}, data.get("tileproperties") or {}
        if not isinstance(tiles, dict) or not isinstance(properties, dict):
            return data
        if not all(isinstance(it, dict) for it in tiles.values()):
            return data
        listed = [{"id": it, "properties": properties.get(it), **tiles.get(it, {})} for it in tiles | properties]
        return data | {"tiles": listed}


class Chunk(Part):
    x: Offset = 0
    y: Offset = 0
    width: Count = 0
    height: Count = 0
    data: Any = None


class Layer(Described, Pictured, Chunk):
    type: str
    class_name: str = Field("", validation_alias="class")
    visible: bool = True
    opacity: float = 1
    parallaxx: float = 1
    parallaxy: float = 1
    repeatx: bool = False
    repeaty: bool = False
    draworder: str = "topdown"
    offsetx: Pixels = 0
    offsety: Pixels = 0
    encoding: str = "csv"
    compression: str = ""
    chunks: list[Chunk] | None = None
    objects: list[Object] = []
    layers: list["Layer"] = []


class Map(Described):
    orientation: str
    width: Count
    height: Count
    tilewidth: int = Field(ge=1, le=FARTHEST)
    tileheight: int = Field(ge=1, le=FARTHEST)
    infinite: bool = False
    backgroundcolor: str | None = None
    tilesets: list[Tileset] = []
    layers: list[Layer] = []


class Template(Part):
    object: Object
    tileset: Tileset | None = None


def _data(element: Element, encoding: str | None) -> Any:
    return element.text or "" if encoding else [tile.get("gid", 0) for tile in element.iterfind("tile")]


def _value(element: Element) -> Any:
    """Of a property, or an item of a list."""
    kind, text = element.get("type", ""), element.get("value", element.text or "")
    if kind == "class":
        return {it.get("name", ""): _value(it) for it in element.iterfind("properties/property")}
    if kind == "list":
        return [{"type": it.get("type", "string"), "value": _value(it)} for it in element.iterfind("item")]
    with suppress(KeyError, ValueError):
        return VALUE_TYPES[kind](text)
    return text


def _as_json(element: Element) -> dict[str, Any]:
    made: dict[str, Any] = dict(element.attrib)
    for child in element:
        match child.tag:
            case "properties":
                made["properties"] = [{**it.attrib, "value": _value(it)} for it in child]
            case "image":
                made |= {"image": child.get("source"), "transparentcolor": child.get("trans")}
                made |= {f"image{side}": child.get(side, 0) for side in ("width", "height")}
            case "tileoffset":
                made["tileoffset"] = child.attrib
            case "animation":
                made["animation"] = [it.attrib for it in child]
            case "data":
                encoding = child.get("encoding")
                chunks = [{**it.attrib, "data": _data(it, encoding)} for it in child.iterfind("chunk")]
                made |= {**child.attrib, "chunks": chunks or None, "data": _data(child, encoding)}
            case "polygon" | "polyline":
                pairs = child.get("points", "").split()
                made[child.tag] = [dict(zip("xy", pair.split(","), strict=False)) for pair in pairs]
            case "ellipse" | "capsule" | "text":
                made[child.tag] = True
            case "tileset" | "object" | "objectgroup" if element.tag in ("template", "tile"):
                made[child.tag] = _as_json(child)
            case "tileset" | "object" | "tile":
                made.setdefault(f"{child.tag}s", []).append(_as_json(child))
            case tag if tag in LAYER_KINDS:
                made.setdefault("layers", []).append(_as_json(child) | {"type": LAYER_KINDS[tag]})
    return made


def _xml_in(path: Path) -> Any:
    try:
        root = fromstring(read_bytes(path, MOST_BYTES))
        return _as_json(root) | {"type": root.tag}
    except ParseError as error:
        problem, (line, column) = f"the XML is damaged or cut short ({str(error).partition(':')[0]})", error.position
        raise InputError(problem, "Save the file again.", path, line, column + 1) from error
    except (RecursionError, LookupError, ValueError) as error:
        raise InputError("the XML is too deep, or in an unknown encoding", "Save the file again.", path) from error


def read(kind: type[Kind], path: Path) -> Kind:
    data, noun = _xml_in(path) if path.suffix.lower() in XML_SUFFIXES else json_in(path), kind.__name__.lower()
    if not isinstance(data, dict) or data.get("type", noun) != noun or (kind is Map and "orientation" not in data):
        raise InputError(f"this is not a Tiled {noun}", "Check that it is the right file.", path)
    try:
        return checked(kind, data, path)
    except InputError as error:
        raise InputError(error.problem, "Save the file again in Tiled.", path) from error
