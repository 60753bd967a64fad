"""The files of Ogmo Editor 3, as far as we use them, and how a project and its levels find each other."""

import base64
import io
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from levels.errors import InputError
from levels.file_names import files_in, natural_order
from levels.maps.file_cache import until_saved
from levels.maps.model import Bitmap, Point, json_in
from levels.maps.placing import image_beside
from levels.shapes import Box
from levels.yaml_file import checked

SUFFIX = ".ogmo"
FARTHEST = 1 << 24  # pixels
FOLDERS_UP = 6  # from a level, in which its project is looked for
MOST_OBJECTS = 50_000  # in a layer
MOST_FILES = 20_000  # under a project's level folders
MOST_PIXELS = 4096 * 4096  # of a picture that a project holds
SAMPLE_BYTES = 4096
PATH, CIRCUIT, FAN = range(3)  # how an entity's nodes are joined

Length = Annotated[float, Field(ge=-FARTHEST, le=FARTHEST)]
Size = Annotated[float, Field(ge=1, le=FARTHEST)]
Gap = Annotated[int, Field(ge=0, le=FARTHEST)]


class _Part(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, allow_inf_nan=False, defer_build=True, coerce_numbers_to_str=True
    )


class Vector(_Part):
    x: Length = 0
    y: Length = 0


class Tileset(_Part):
    label: str
    path: str = ""
    image: str | None = None
    tile_width: Annotated[int, Field(ge=1, le=FARTHEST)]
    tile_height: Annotated[int, Field(ge=1, le=FARTHEST)]
    tile_separation_x: Gap = 0
    tile_separation_y: Gap = 0
    tile_margin_x: Gap = 0
    tile_margin_y: Gap = 0

    def columns_in(self, width: int) -> int:
        usable = width - self.tile_separation_x - 2 * self.tile_margin_x
        return max(1, usable // (self.tile_width + self.tile_separation_x))

    def box_at(self, column: int, row: int) -> Box:
        """Unlike Tiled, Ogmo puts a separation before the first tile too."""
        left = self.tile_margin_x + self.tile_separation_x + column * (self.tile_width + self.tile_separation_x)
        top = self.tile_margin_y + self.tile_separation_y + row * (self.tile_height + self.tile_separation_y)
        return Box(left, top, left + self.tile_width, top + self.tile_height)


class LayerKind(_Part):
    id: str = Field("", alias="exportID")
    legend: dict[str, str] = {}


class EntityKind(_Part):
    id: str = Field("", alias="exportID")
    name: str
    size: Vector
    origin: Vector = Vector()
    node_display: int = PATH
    tags: list[str] = []
    texture: str | None = None
    texture_image: str | None = None


class OgmoProject(_Part):
    level_paths: list[str] = ["."]
    directory_depth: int | None = None
    background_color: str = ""
    angles_radians: bool = True
    layers: list[LayerKind]
    entities: list[EntityKind] = []
    tilesets: list[Tileset] = []


class Entity(Vector):
    name: str
    kind: str = Field("", alias="_eid")
    width: Length | None = None
    height: Length | None = None
    origin_x: Length | None = None
    origin_y: Length | None = None
    rotation: Length = 0
    flipped_x: bool = False
    flipped_y: bool = False
    nodes: list[Vector] = []
    values: dict[str, Any] = {}


class Decal(Vector):
    texture: str
    scale_x: Length = 1
    scale_y: Length = 1
    origin_x: Length = 0.5  # a share of its width
    origin_y: Length = 0.5
    rotation: Length = 0


class OgmoLayer(_Part):
    """Its tiles, in whichever form it has them, are left among the extras."""

    model_config = ConfigDict(extra="allow")

    name: str
    kind: str = Field("", alias="_eid")
    offset_x: Length = 0
    offset_y: Length = 0
    grid_cell_width: Size
    grid_cell_height: Size
    tileset: str = ""
    entities: Annotated[list[Entity], Field(max_length=MOST_OBJECTS)] | None = None
    decals: Annotated[list[Decal], Field(max_length=MOST_OBJECTS)] | None = None
    folder: str = ""

    @property
    def cell(self) -> Point:
        return self.grid_cell_width, self.grid_cell_height


class OgmoLevel(_Part):
    width: Size
    height: Size
    values: dict[str, Any] = {}
    layers: list[OgmoLayer]


@until_saved(4)
def project_at(path: Path) -> OgmoProject:
    return checked(OgmoProject, json_in(path), path)


def _projects_near(level: Path) -> Iterator[Path]:
    """In the folders above it, and then in those beside its own."""
    above = level.resolve().parents[:FOLDERS_UP]
    for folder in above:
        yield from files_in(folder, SUFFIX)
    for folder in above[:2]:
        with suppress(OSError):
            yield from (file for it in sorted(folder.iterdir()) if it.is_dir() for file in files_in(it, SUFFIX))


def project_of(path: Path, level: OgmoLevel) -> tuple[Path, OgmoProject] | None:
    """The nearest that defines its layers. A damaged one is an error, unless another will do."""
    kinds, faults = {layer.kind for layer in level.layers}, []
    for file in filter(Path.is_file, _projects_near(path)):
        try:
            if not kinds.isdisjoint(it.id for it in project_at(file).layers):
                return file, project_at(file)
        except InputError as fault:
            faults += [fault] if file.parent in path.resolve().parents else []
    if faults:
        raise faults[0]
    return None


def _is_level_of(path: Path, project: OgmoProject) -> bool:
    """By how it begins, so that a damaged level is reported and not passed over."""
    with suppress(OSError), path.open("rb") as file:
        start = file.read(SAMPLE_BYTES).decode(errors="replace")
        is_ours = '"_eid"' not in start or any(f'"{it.id}"' in start for it in project.layers)
        return is_ours and ('"ogmoVersion"' in start or '"_eid"' in start)
    return False


def _json_files(root: Path, depth: int, project: Path) -> Iterator[Path]:
    seen = 0
    for parent, folders, names in os.walk(root) if os.path.isdir(root) else ():  # noqa: PTH112 (it never raises)
        is_deepest = len(Path(parent).relative_to(root).parts) >= depth
        folders[:] = [it for it in folders if not (is_deepest or it.startswith(".") or it == "node_modules")]
        if (seen := seen + len(folders) + len(names)) > MOST_FILES:
            raise InputError(f"its level folders hold over {MOST_FILES:,} files", "Name one level's .json.", project)
        yield from filter(Path.is_file, files_in(Path(parent), ".json"))


def ogmo_levels(path: Path) -> list[Path]:
    project = project_at(path)
    depth = 5 if project.directory_depth is None else project.directory_depth
    roots = dict.fromkeys(image_beside(path, it) for it in project.level_paths or ["."])
    files = {file for root in roots for file in _json_files(root, depth, path)}
    if not (levels := sorted((it for it in files if _is_level_of(it, project)), key=natural_order)):
        raise InputError("this project has no levels", "Save one in Ogmo, or name a level's .json.", path)
    return levels


@lru_cache(maxsize=64)
def embedded(url: str | None) -> Bitmap | None:
    """The copy of a picture that a project keeps, for when its file is missing."""
    from PIL import Image  # slow to import, and seldom needed

    with suppress(OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        data = base64.b64decode((url or "").partition(";base64,")[2])
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG")) as image:
            if image.width * image.height <= MOST_PIXELS:
                return Bitmap(image.width, image.height, image.convert("RGBA").tobytes())
    return None
