"""Reads the levels of an LDtk project."""

from collections import Counter
from functools import lru_cache
from math import ceil
from pathlib import Path
from typing import Annotated, Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from levels.errors import InputError, suggest
from levels.maps.addresses import file_of
from levels.maps.model import ACROSS, DOWN, Art, Cells, Layer, MapLevel, Shape, Thing, beside, groups_of, json_in
from levels.maps.rules import FARTHEST
from levels.maps.tiled import SQUARE
from levels.shapes import Box
from levels.text_grid import check_size
from levels.yaml_file import checked

FLIPS = 0, ACROSS, DOWN, ACROSS | DOWN  # by LDtk's two bits

Whole = Annotated[int, Field(ge=-FARTHEST, le=FARTHEST)]
Count = Annotated[int, Field(ge=0, le=FARTHEST)]
Size = Annotated[int, Field(ge=1, le=FARTHEST)]


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, allow_inf_nan=False, defer_build=True)


Part = TypeVar("Part", bound=_Part)


class _Value(_Part):
    value: int
    identifier: str | None = None


class _LayerKind(_Part):
    uid: int
    int_grid_values: list[_Value] = []


class _Tag(_Part):
    enum_value_id: str
    tile_ids: list[int]


class _Tileset(_Part):
    uid: int
    identifier: str
    rel_path: str | None = None
    tile_grid_size: Size
    enum_tags: list[_Tag] = []


class _Definitions(_Part):
    layers: list[_LayerKind] = []
    tilesets: list[_Tileset] = []


class _Listed(_Part):
    identifier: str
    px_wid: Count
    px_hei: Count
    external_rel_path: str | None = None
    layer_instances: Any = None  # checked when the level is read


class _World(_Part):
    identifier: str = ""
    levels: list[_Listed] = []


class _Project(_World):
    default_grid_size: Size = 16
    defs: _Definitions
    worlds: list[_World] = []


class _Tile(_Part):
    px: tuple[Whole, Whole]
    src: tuple[Whole, Whole] = 0, 0
    t: Count
    f: int = Field(0, ge=0, le=3)


class _Entity(_Part):
    identifier: str = Field(alias="__identifier")
    pivot: tuple[float, float] = Field(alias="__pivot")
    tags: list[str] = Field([], alias="__tags")
    px: tuple[Whole, Whole]
    width: Count
    height: Count


class _Layer(_Part):
    identifier: str = Field(alias="__identifier")
    type: str = Field(alias="__type")
    columns: Count = Field(alias="__cWid")
    rows: Count = Field(alias="__cHei")
    grid: Size = Field(alias="__gridSize")
    left: Whole = Field(0, alias="__pxTotalOffsetX")
    top: Whole = Field(0, alias="__pxTotalOffsetY")
    tileset: int | None = Field(None, alias="__tilesetDefUid")
    layer_def_uid: int
    int_grid_csv: list[Count] = []
    grid_tiles: list[_Tile] = []
    auto_layer_tiles: list[Any] = []
    entity_instances: list[_Entity] = []


class _Level(_Part):
    layer_instances: list[_Layer]


def _checked(kind: type[Part], data: Any, path: Path) -> Part:
    try:
        return checked(kind, data, path)
    except InputError as error:
        raise InputError(f"this is not as LDtk 1 saves it: {error.problem}", "Save it again in LDtk.", path) from error


@lru_cache(maxsize=2)
def _parsed(path: Path, stamp: object) -> tuple[_Project, dict[str, _Listed]]:
    """Kept, since each of its levels is opened apart."""
    project = _checked(_Project, json_in(path), path)
    worlds, levels = project.worlds or [project], {}
    for world in worlds:
        for level in world.levels:
            names = [world.identifier] * (len(worlds) > 1) + [level.identifier]
            if not all(name.replace("_", "a").isalnum() for name in names) or "/".join(names) in levels:
                raise InputError(f"'{names[-1]}' cannot name a level, or names two", "Rename it in LDtk.", path)
            levels["/".join(names)] = level
    if not levels:
        raise InputError("the project has no level", "Add one in LDtk.", path)
    return project, levels


def _project(path: Path) -> tuple[_Project, dict[str, _Listed]]:
    status = path.stat() if path.is_file() else None
    return _parsed(path, status and (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


def ldtk_levels(path: Path) -> list[Path]:
    return [path / name for name in _project(path)[1]]


def _grid_of(project: _Project, layers: list[_Layer]) -> int:
    """The pixels to a tile: those of its IntGrids, which hold what can be walked on."""
    sizes = Counter(it.grid for it in layers if it.type == "IntGrid") or Counter(
        it.grid for it in layers if it.grid_tiles
    )
    return project.default_grid_size if project.default_grid_size in sizes or not sizes else min(sizes)


class _Reader:
    def __init__(self, project: _Project, level: MapLevel, grid: int) -> None:
        self._project, self._level, self._grid = project, level, grid

    def layer(self, layer: _Layer) -> Layer:
        name, is_off_grid = layer.identifier, any(it % self._grid for it in (layer.grid, layer.left, layer.top))
        if layer.type == "IntGrid":
            return Layer(name, "values", self._values(layer), [], is_off_grid)
        if layer.type == "Tiles":
            return Layer(name, "tiles", self._tiles(layer), [], is_off_grid)
        if layer.type == "Entities":
            return Layer(name, "objects", [], [self._entity(it, layer) for it in layer.entity_instances])
        drawn = [_checked(_Tile, tile, self._level.path).px for tile in layer.auto_layer_tiles]
        return Layer(name, "art", [self._cells(Thing(label="its tiles"), layer, np.array(drawn))] if drawn else [], [])

    def _cells(self, thing: Thing, layer: _Layer, corners: NDArray[np.int64], flips: int = 0) -> Cells:
        """`corners` are in the layer's pixels. A cell of a coarser layer covers several of ours."""
        across = max(round(layer.grid / self._grid), 1)
        self._level.spend(len(corners) * across * across)
        middles = (np.argwhere(np.ones((across, across))) + 0.5) * layer.grid / across
        columns, rows = ((corners[:, None] + middles + (layer.left, layer.top)) // self._grid).reshape(-1, 2).T
        return Cells(thing, columns.astype(np.int64), rows.astype(np.int64), flips)

    def _values(self, layer: _Layer) -> list[Cells]:
        if len(layer.int_grid_csv) != layer.columns * layer.rows:
            problem = f"the layer '{layer.identifier}' should hold {layer.columns * layer.rows:,} values"
            raise InputError(
                f"{problem}, and holds {len(layer.int_grid_csv):,}", "Save it again in LDtk.", self._level.path
            )
        kinds = (kind for kind in self._project.defs.layers if kind.uid == layer.layer_def_uid)
        labels = {it.value: it.identifier or "" for kind in kinds for it in kind.int_grid_values}
        return [
            self._cells(
                Thing("values", f"{layer.identifier}:{value}", label=labels.get(value, "")),
                layer,
                np.column_stack(np.divmod(at, layer.columns)[::-1]) * layer.grid,
            )
            for value, at in groups_of(np.array(layer.int_grid_csv, np.int64))
        ]

    def _tiles(self, layer: _Layer) -> list[Cells]:
        alike: dict[tuple[int, int], list[_Tile]] = {}
        for tile in layer.grid_tiles:
            alike.setdefault((tile.t, tile.f), []).append(tile)
        tileset = next((it for it in self._project.defs.tilesets if it.uid == layer.tileset), None)
        if tileset is None:
            if alike:
                raise InputError(
                    f"the tileset of '{layer.identifier}' is missing", "Choose one in LDtk.", self._level.path
                )
            return []
        cells = []
        for (number, flips), tiles in alike.items():
            tags = [it.enum_value_id for it in tileset.enum_tags if number in it.tile_ids]
            x, y = tiles[0].src
            side = tileset.tile_grid_size
            art = (
                Art(self._level.sources[0].parent / tileset.rel_path, Box(x, y, x + side, y + side))
                if tileset.rel_path
                else None
            )
            thing = Thing("tiles", f"{tileset.identifier}:{number}", tags[0] if tags else "", "", tuple(tags[1:]), art)
            cells.append(self._cells(thing, layer, np.array([tile.px for tile in tiles]), FLIPS[flips]))
        return cells

    def _entity(self, entity: _Entity, layer: _Layer) -> Shape:
        outline = (
            (SQUARE - np.clip(entity.pivot, 0, 1)) * (entity.width, entity.height) + entity.px + (layer.left, layer.top)
        )
        return Shape(Thing(class_name=entity.identifier, hints=tuple(entity.tags)), outline / self._grid)


def read_ldtk(path: Path) -> MapLevel:
    file = file_of(path)
    project, levels = _project(file)
    name = next(iter(levels)) if path == file and len(levels) == 1 else path.relative_to(file).as_posix()
    if name not in levels:
        problem = f"this project has {len(levels)} levels" if path == file else f"there is no level '{name}'"
        remedy = f"Name one, as in {file.name}/{next(iter(levels))}." if path == file else suggest(name, levels)
        raise InputError(problem, remedy, file)
    listed, sources = levels[name], [file]
    if listed.layer_instances is None:
        sources.append(beside(file, listed.external_rel_path or "", "level file"))
    data = json_in(sources[1]) if sources[1:] else {"layerInstances": listed.layer_instances}
    layers = _checked(_Level, data, sources[-1]).layer_instances
    grid = _grid_of(project, layers)
    level = MapLevel(path, Box(0, 0, ceil(listed.px_wid / grid), ceil(listed.px_hei / grid)), sources=sources)
    check_size(ceil(listed.px_wid / grid), ceil(listed.px_hei / grid), path)
    level.layers = list(map(_Reader(project, level, grid).layer, reversed(layers)))
    return level
