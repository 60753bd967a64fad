"""Tiled's files. The XML ones are first put in the shape of the JSON ones, so that one reader serves both."""

from pathlib import Path
from typing import Annotated, Any, TypeVar
from xml.etree.ElementTree import Element, ParseError, fromstring

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from levels.errors import InputError
from levels.files import read_bytes
from levels.maps.model import MOST_BYTES, json_in
from levels.maps.rules import FARTHEST
from levels.yaml_file import checked

XML_SUFFIXES = ".tmx", ".tsx", ".tx", ".xml"
LAYER_KINDS = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group", "imagelayer": "imagelayer"}

Pixels = Annotated[float, Field(ge=-FARTHEST, le=FARTHEST)]
Count = Annotated[int, Field(ge=0, le=FARTHEST)]
Offset = Annotated[int, Field(ge=-FARTHEST, le=FARTHEST)]


class Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True)


Kind = TypeVar("Kind", bound=Part)


class Property(Part):
    name: str
    value: Any = None


class Described(Part):
    name: str = ""
    properties: list[Property] = []

    @property
    def values(self) -> dict[str, Any]:
        return {it.name: it.value for it in self.properties}

    @property
    def hints(self) -> tuple[str, ...]:
        return tuple(it.name for it in self.properties if it.value in (True, "true"))


class Classed(Described):
    class_name: str = Field("", validation_alias=AliasChoices("class", "type"))


class Point(Part):
    x: Pixels
    y: Pixels


class Object(Classed):
    x: Pixels = 0
    y: Pixels = 0
    width: Pixels = 0
    height: Pixels = 0
    rotation: Pixels = 0
    gid: int = Field(0, ge=0, lt=1 << 32)
    ellipse: bool = False
    polygon: list[Point] | None = None
    polyline: list[Point] | None = None
    text: Any = None
    template: str | None = None


class Tile(Classed):
    id: Count
    image: str | None = None
    objectgroup: Any = None


class Tileset(Described):
    firstgid: int = Field(1, ge=1)
    source: str | None = None
    tilewidth: Count = 0
    tileheight: Count = 0
    image: str | None = None
    columns: Count = 0
    margin: Count = 0
    spacing: Count = 0
    objectalignment: str = "unspecified"
    tiles: list[Tile] = []


class Chunk(Part):
    x: Offset = 0
    y: Offset = 0
    width: Count = 0
    height: Count = 0
    data: Any = None


class Layer(Described, Chunk):
    type: str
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
    tilesets: list[Tileset] = []
    layers: list[Layer] = []


class Template(Part):
    object: Object
    tileset: Tileset | None = None


def _data(element: Element, encoding: str | None) -> Any:
    return element.text or "" if encoding else [tile.get("gid", 0) for tile in element.iterfind("tile")]


def _as_json(element: Element) -> dict[str, Any]:
    made: dict[str, Any] = dict(element.attrib)
    for child in element:
        match child.tag:
            case "properties":
                made["properties"] = [{"value": it.text, **it.attrib} for it in child]
            case "image":
                made["image"] = child.get("source")
            case "data":
                encoding = child.get("encoding")
                chunks = [{**it.attrib, "data": _data(it, encoding)} for it in child.iterfind("chunk")]
                made |= {**child.attrib, "chunks": chunks or None, "data": _data(child, encoding)}
            case "polygon" | "polyline":
                pairs = child.get("points", "").split()
                made[child.tag] = [dict(zip("xy", pair.split(","), strict=False)) for pair in pairs]
            case "ellipse" | "text":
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
