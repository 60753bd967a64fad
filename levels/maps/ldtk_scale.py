"""Finds the pixels to a tile in an LDtk project, whose layers can each have a grid of their own."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from levels.maps import ldtk_files as files
from levels.maps.custom_properties import words_in

GRIDS = "IntGrid", "Tiles"  # the kinds of layer that can collide
SOLID_WORDS = "collision collide collider collidable solid wall ground terrain platform floor block dirt stone"
COSMETIC_WORDS = "background bg backdrop deco decor decoration detail light lighting shadow fog fx particle sky biome"


class Use(NamedTuple):
    """What one level has of a layer."""

    name: str
    is_int_grid: bool
    grid: int
    kind: int
    tileset: int | None
    area: int  # that is painted, in square pixels


def uses_of(layers: Iterable[files.Layer]) -> list[Use]:
    counts = ((it, len(it.grid_tiles) + int(np.count_nonzero(it.int_grid_csv))) for it in layers if it.type in GRIDS)
    return [
        Use(it.identifier, it.type == "IntGrid", it.grid, it.layer_def_uid, it.tileset, count * it.grid**2)
        for it, count in counts
    ]


def _mentions(names: Iterable[str | None], words: str) -> bool:
    return any(word.removesuffix("s") in words.split() for name in names for word in words_in(name or ""))


def scale_of(project: files.Project, uses: Iterable[Use]) -> int:
    """The grid of the layer that is likeliest to collide, judged from all of the project's levels."""
    layers: dict[str, Use] = {}
    for use in uses:
        layers[use.name] = use._replace(area=use.area + layers[use.name].area) if use.name in layers else use

    def likelihood(use: Use) -> tuple[int, ...]:
        kind = files.by_uid(project.defs.layers, use.kind) or files.LayerKind(uid=0)
        tileset = files.by_uid(project.defs.tilesets, use.tileset)
        values = [use.name, *(it.identifier for it in kind.int_grid_values)]
        values += [it.identifier for it in kind.int_grid_values_groups]
        tags = [it.enum_value_id for it in tileset.enum_tags if it.tile_ids] if tileset else []
        is_cosmetic = kind.parallax_factor_x or kind.parallax_factor_y or _mentions([use.name], COSMETIC_WORDS)
        return (
            use.area > 0,
            not is_cosmetic,
            _mentions(values if use.is_int_grid else tags, SOLID_WORDS),
            use.is_int_grid,
            _mentions([use.name], SOLID_WORDS),
            use.area,
            use.grid == project.default_grid_size,
        )

    return max(layers.values(), key=likelihood).grid if layers else project.default_grid_size
