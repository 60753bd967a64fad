"""Puts the layers of an LDtk level on the level's own grid."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from levels.errors import InputError
from levels.maps import ldtk_files as files
from levels.maps.custom_properties import described
from levels.maps.ldtk_entities import shape_of
from levels.maps.ldtk_files import SAVE_AGAIN, by_uid
from levels.maps.model import ACROSS, DOWN, Art, Cells, Frame, Layer, MapLevel, Shape, Sprites, Thing, groups_of
from levels.maps.placing import SQUARE, flipped, frame_at, image_beside, repeats, sprites_on
from levels.maps.rules import FARTHEST
from levels.shapes import Box

FLIPS = 0, ACROSS, DOWN, ACROSS | DOWN  # by LDtk's two bits
BACKGROUND = "background image"  # with a space, which no layer of LDtk's has

Numbers = NDArray[np.int64]


class _Tiles(NamedTuple):
    """Alike in all but their places."""

    number: int
    source: tuple[int, int]  # in the tileset's pixels
    flips: int
    opacity: float
    corners: Numbers  # in the layer's pixels


def _alike(table: NDArray[Any]) -> list[Numbers]:
    """The positions of each distinct row, sorted by the first column and then by the next."""
    order = np.lexsort(table.T[::-1])
    return np.split(order, np.flatnonzero(np.diff(table[order], axis=0).any(axis=1)) + 1) if len(order) else []


def _depths(corners: NDArray[Any]) -> Numbers:
    """How many earlier tiles lie in each one's place."""
    order, counts = np.lexsort(corners.T), np.arange(len(corners))
    is_lowest = np.append(True, np.diff(corners[order], axis=0).any(axis=1))
    depths = np.empty(len(corners), np.int64)
    depths[order] = counts - np.maximum.accumulate(counts * is_lowest)
    return depths


def _stacked(tiles: list[Any], is_by_rule: bool) -> Iterator[_Tiles]:
    """From the back. Raises a `ValueError` if they are damaged."""
    try:
        rows = [(*it["px"], it["t"], *it.get("src", (0, 0)), it.get("f", 0), it.get("a", 1)) for it in tiles]
        rules = np.array([it.get("d", (0,))[0] if is_by_rule else 0 for it in tiles], float).reshape(len(tiles))
        table = np.array(rows, float).reshape(len(tiles), 7)
    except (TypeError, LookupError, AttributeError, OverflowError) as error:
        raise ValueError from error
    if not (abs(table) <= FARTHEST).all() or not np.isin(table[:, 5], range(len(FLIPS))).all():
        raise ValueError
    corners = table[:, :2].astype(np.int64)
    runs = np.cumsum(np.diff(rules, prepend=0) != 0)  # a rule's tiles may be off the grid, over those of an earlier one
    for at in _alike(np.column_stack([runs, _depths(corners), table[:, 2:]])):
        number, x, y, flips, opacity = table[at[0], 2:].tolist()
        yield _Tiles(int(number), (int(x), int(y)), FLIPS[int(flips)], opacity, corners[at])


def _properties_in(text: str) -> dict[str, Any]:
    """A tile's custom data is free text. It is usually JSON, or else words or `name=value` pairs."""
    with suppress(ValueError, RecursionError):
        if isinstance(data := json.loads(text), dict):
            return data
    parts = (re.split(r"[=:]", it, maxsplit=1) for it in re.split(r"[\n,;]", text))
    pairs = ([word.strip(" \t\r\"'[]{}") for word in it] for it in parts)
    return {name: value[0] if value else True for name, *value in pairs if name}


class LayerReader:
    def __init__(self, definitions: files.Definitions, level: MapLevel, project: Path) -> None:
        self._definitions, self._level, self._project = definitions, level, project
        self._scale = int(level.tile_pixels[0])
        self._images: dict[str, Path] = {}

    def background(self, listed: files.Listed) -> list[Layer]:
        if not (listed.bg_rel_path and listed.background):
            return []
        x, y, width, height = listed.background.crop_rect
        art = self._art(listed.bg_rel_path, Box(round(x), round(y), round(x + width), round(y + height)))
        size = np.multiply((width, height), listed.background.scale) / self._scale
        corner = np.divide(listed.background.top_left_px, self._scale)
        area, is_repeated = (
            Frame(0, 0, listed.px_wid / self._scale, listed.px_hei / self._scale),
            listed.bg_pos == "Repeat",
        )
        places = repeats(tuple(corner), tuple(size), area, (is_repeated, is_repeated))
        return [Layer(BACKGROUND, "art", [], [], scenery=(sprites_on(art, SQUARE * size, places),))]

    def layer(self, layer: files.Layer) -> Layer:
        kind = by_uid(self._definitions.layers, layer.layer_def_uid) or files.LayerKind(uid=0)
        drawn = self._tiles(layer, layer.auto_layer_tiles)
        made = Layer(layer.identifier, "art", [], [], scenery=tuple(self._scenery(layer, drawn)))
        made = made._replace(is_hidden=not layer.visible, opacity=min(max(layer.opacity, 0), 1))
        made = made._replace(has_parallax=bool(kind.parallax_factor_x or kind.parallax_factor_y))
        if layer.type == "IntGrid":
            return made._replace(kind="values", cells=list(self._values(layer, kind)))
        if layer.type == "Tiles":
            return made._replace(kind="tiles", cells=list(self._painted(layer, kind)))
        if layer.type == "Entities":
            return made._replace(kind="objects", shapes=[self._entity(it, layer) for it in layer.entity_instances])
        corners = np.vstack([np.zeros((0, 2), np.int64), *(it.corners for it in drawn)])
        return made._replace(cells=list(self._cells(Thing(label="its tiles"), layer, corners)))

    def _art(self, name: str, box: Box) -> Art:
        if name not in self._images:
            self._images[name] = image_beside(self._project, name)
        return Art(self._images[name], box)

    def _tile_art(self, tileset: files.Tileset, tiles: _Tiles) -> Art | None:
        box = Box(0, 0, tileset.tile_grid_size, tileset.tile_grid_size).moved(*tiles.source)
        return self._art(tileset.rel_path, box) if tileset.rel_path else None

    def _tiles(self, layer: files.Layer, tiles: list[Any]) -> list[_Tiles]:
        self._level.spend(len(tiles))
        try:
            return list(_stacked(tiles, layer.type != "Tiles")) if tiles else []
        except ValueError as error:
            raise InputError(f"a tile of '{layer.identifier}' is damaged", SAVE_AGAIN, self._level.path) from error

    def _scenery(self, layer: files.Layer, drawn: list[_Tiles]) -> Iterator[Sprites]:
        if (tileset := by_uid(self._definitions.tilesets, layer.tileset)) is None:
            return
        square = SQUARE * tileset.tile_grid_size / layer.grid
        corners = {it: (flipped(square, it) * layer.grid + (layer.left, layer.top)) / self._scale for it in FLIPS}
        for tiles in drawn:
            if art := self._tile_art(tileset, tiles):
                yield sprites_on(art, corners[tiles.flips], tiles.corners / self._scale, tiles.opacity)

    def _cells(
        self, thing: Thing, layer: files.Layer, corners: Numbers, flips: int = 0, within: Frame | None = None
    ) -> Iterator[Cells]:
        """`corners` are in the layer's pixels. `within` is what each fills of the layer's cell, if not just all."""
        pixels, within = corners + np.array([layer.left, layer.top]), within or Frame()
        cells = (2 * pixels + min(layer.grid, self._scale)) // (2 * self._scale)
        rests = pixels - cells * self._scale
        inset, size = np.multiply(within[:2], layer.grid), np.subtract(within[2:], within[:2]) * layer.grid
        self._level.spend(len(cells) * (ceil(max(size) / self._scale) ** 2 - 1))
        for at in _alike(rests) if rests.any() else [np.arange(len(cells))] * bool(len(cells)):
            frame = frame_at((rests[at[0]] + inset) / self._scale, size / self._scale)
            yield Cells(thing, cells[at, 0], cells[at, 1], flips, frame)

    def _values(self, layer: files.Layer, kind: files.LayerKind) -> Iterator[Cells]:
        if len(layer.int_grid_csv) != layer.columns * layer.rows:
            problem = f"the layer '{layer.identifier}' should hold {layer.columns * layer.rows:,} values"
            raise InputError(f"{problem}, and holds {len(layer.int_grid_csv):,}", SAVE_AGAIN, self._level.path)
        values = {it.value: it for it in kind.int_grid_values}
        for number, at in groups_of(np.array(layer.int_grid_csv, np.int64)):
            value = values.get(number) or files.Value(value=number)
            group = by_uid(kind.int_grid_values_groups, value.group_uid)
            names = (group.identifier,) if group and group.identifier else ()
            thing = Thing("values", f"{layer.identifier}:{number}", "", value.identifier or "", names, aliases=names)
            self._level.spend(len(at))
            yield from self._cells(thing, layer, np.column_stack(np.divmod(at, layer.columns)[::-1]) * layer.grid)

    def _painted(self, layer: files.Layer, kind: files.LayerKind) -> Iterator[Cells]:
        if not (painted := self._tiles(layer, layer.grid_tiles)):
            return
        if (tileset := by_uid(self._definitions.tilesets, layer.tileset)) is None:
            raise InputError(f"the tileset of '{layer.identifier}' is missing", "Choose one in LDtk.", self._level.path)
        data, side = {it.tile_id: it.data for it in tileset.custom_data}, tileset.tile_grid_size / layer.grid
        square = SQUARE * side + np.multiply((kind.tile_pivot_x, kind.tile_pivot_y), 1 - side)
        frames = {it: frame_at(flipped(square, it).min(axis=0), (side, side)) for it in FLIPS}
        for tiles in painted:
            first, *tags = [it.enum_value_id for it in tileset.enum_tags if tiles.number in it.tile_ids] or [""]
            key, art = f"{tileset.identifier}:{tiles.number}", self._tile_art(tileset, tiles)
            thing = Thing("tiles", key, first, hints=tuple(tags), art=art)
            thing = described(thing, _properties_in(data.get(tiles.number, "")), *tags)
            yield from self._cells(thing, layer, tiles.corners, tiles.flips, frames[tiles.flips])

    def _entity(self, entity: files.Entity, layer: files.Layer) -> Shape:
        kind = by_uid(self._definitions.entities, entity.def_uid) or files.EntityKind(uid=0)
        tileset, art = entity.tile and by_uid(self._definitions.tilesets, entity.tile.tileset_uid), None
        if (tile := entity.tile) and tileset and tileset.rel_path:
            art = self._art(tileset.rel_path, Box(0, 0, tile.w, tile.h).moved(tile.x, tile.y))
        shape = shape_of(entity, kind, layer, art, self._scale, self._level.path)
        self._level.spend(sum(len(it.corners) for it in shape.sprites))
        return shape
