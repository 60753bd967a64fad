"""The cells of TileMap and TileMapLayer nodes."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from levels.maps.godot.art import Textures, opacity_of
from levels.maps.godot.geometry import Transform
from levels.maps.godot.nodes import Node, Scenes
from levels.maps.godot.poses import local_transform
from levels.maps.godot.resources import Resource, Vectors
from levels.maps.godot.tile_sets import FLIP_H, Tile, TileId, TileSet3, TileSet4, cell_of
from levels.maps.model import MapLevel, groups_of

CELL_WORDS = 6  # of 16 bits: x, y, and the four numbers of a TileId
LAYER_HEADER_BYTES = 2  # a TileMapLayer's version
GODOT_3_FLIPS_SHIFT = 13  # within the upper word of a tile's number
NO_HALF_OFFSET = 2
ERASED = 0xFFFF

Words = NDArray[np.uint16]  # [cell, word]


class TileLayer(NamedTuple):
    """In its node's own pixels."""

    node: Node
    name: str  # within a TileMap that has layers
    cell: complex
    tiles: list[tuple[Tile, Vectors]]  # each with the top left corners of its cells
    is_enabled: bool
    has_collision: bool
    z_index: int
    opacity: float


def _words(node: Node, numbers: NDArray[Any], kind: str, per_cell: int) -> Words:
    if not (abs(numbers) < 1 << 32).all() or len(data := numbers.astype(np.int64).astype(kind).tobytes()) % (
        2 * per_cell
    ):
        raise node.error(f"the cells of '{node.name}' are damaged")
    return np.frombuffer(data, "<u2").reshape(-1, per_cell)


def _godot_3_words(node: Node) -> Words:
    """Rearranged as Godot 4 has them. The oldest format has no place within an autotile."""
    stored = _words(node, node.array("tile_data"), "<u4", CELL_WORDS if node.integer("format") else 4)
    words = np.zeros((len(stored), CELL_WORDS), np.uint16)
    words[:, :3], words[:, 5] = stored[:, :3], (stored[:, 3] >> GODOT_3_FLIPS_SHIFT) * FLIP_H
    if node.integer("format"):
        words[:, 3:5] = stored[:, 4:]
    return words


def stored_cells(node: Node) -> Iterator[tuple[str, Words]]:
    """Each layer that has any, with the prefix of its properties."""
    for key in node.values:
        if not len(numbers := node.array(key)):
            continue
        if key == "tile_map_data":
            if numbers[:LAYER_HEADER_BYTES].any():
                raise node.error(f"the cells of '{node.name}' are in a newer format", "Update Playprobe.")
            yield "", _words(node, numbers[LAYER_HEADER_BYTES:], "u1", CELL_WORDS)
        elif key == "tile_data":
            yield "", _godot_3_words(node)
        elif key.endswith("/tile_data"):
            yield key.removesuffix("tile_data"), _words(node, numbers, "<u4", CELL_WORDS)


class TileMaps:
    def __init__(self, level: MapLevel, textures: Textures, scenes: Scenes) -> None:
        self._level, self._textures, self._scenes = level, textures, scenes
        self._sets: dict[Resource, TileSet3 | TileSet4] = {}

    def _tile_set(self, node: Node) -> tuple[TileSet3 | TileSet4, complex] | None:
        """With the size of a cell."""
        if (stored := node.resource("tile_set")) is None:
            self._level.remarks.append(f"'{node.name}' has cells but no tile set, so they are left out.")
            return None
        if stored.file.is_godot_3 != ("tile_data" in node.values):
            raise node.error(f"'{node.name}' is partly in Godot 3's format", "Open it in Godot 4, and save it again.")
        if stored not in self._sets:
            self._sets[stored] = (TileSet3 if stored.file.is_godot_3 else TileSet4)(stored, self._textures)
        if isinstance(tile_set := self._sets[stored], TileSet4):
            cell, is_square = tile_set.cell, tile_set.is_square
        else:
            is_square = not node.integer("mode") and node.integer("cell_half_offset", NO_HALF_OFFSET) == NO_HALF_OFFSET
            cell = cell_of(node)
        if not is_square or min(cell.real, cell.imag) < 1:
            remedy = "Isometric, hexagonal and offset grids cannot be played."
            raise node.error(f"'{node.name}' does not have a square grid", remedy)
        return tile_set, cell

    def layers(self, node: Node) -> list[TileLayer]:
        """Its scene tiles become its children, as in the game."""
        layers = []
        for prefix, words in stored_cells(node):
            self._level.spend(len(words))
            if len(words) and (found := self._tile_set(node)):
                tile_set, cell = found
                is_enabled = node.flag(f"{prefix}enabled", True)
                tiles = list(self._tiles(node, tile_set, cell, words))
                for tile, places in tiles if is_enabled else ():
                    self._add_scenes(node, tile, places)
                layers.append(
                    TileLayer(
                        node,
                        prefix and (node.text(f"{prefix}name") or prefix.rstrip("/")),
                        cell,
                        [it for it in tiles if not it[0].scene],
                        is_enabled,
                        is_enabled and node.flag("collision_enabled", True),
                        node.integer(f"{prefix}z_index") if prefix else 0,
                        opacity_of(node, f"{prefix or 'self_'}modulate"),
                    )
                )
        return [it for it in layers if it.tiles]

    def _tiles(
        self, node: Node, tile_set: TileSet3 | TileSet4, cell: complex, words: Words
    ) -> Iterator[tuple[Tile, Vectors]]:
        columns, rows = words[:, :2].astype(np.int16).T
        places = columns * float(cell.real) + rows * float(cell.imag) * 1j
        ids = np.ascontiguousarray(words[:, 2:], "<u2").view("<u8").ravel()
        groups, unknown = groups_of(~ids), 0  # inverted, since no tile is all ones and all zeros is the first
        node.file.project.spend(2 * len(groups))
        for _, cells in reversed(groups):
            tile_id = TileId(*words[cells[0], 2:].tolist())
            if tile := tile_set.tile(tile_id, node):
                yield tile, places[cells]
            elif tile_id.source != ERASED:
                unknown += len(cells)
        if unknown:
            self._level.remarks.append(
                f"Left out, as in Godot, for not being in the tile set: {unknown:,} of the tiles in '{node.name}'."
            )

    def _add_scenes(self, node: Node, tile: Tile, places: Vectors) -> None:
        if tile.scene is None:
            return
        for place in places.tolist():
            child = self._scenes.instance(tile.scene, "", node)
            child.name = child.scenes[0].stem
            if any(child.scenes[0] in it.scenes for it in node.lineage()):
                problem = f"scenes instance each other in a cycle ({child.scenes[0].name} is one of its own tiles)"
                raise node.error(problem, "Erase that tile.")
            placed: Transform = tile.frame.shifted(place) @ local_transform(child, {})
            child.values = child.values | {"transform": tuple(part for it in placed for part in (it.real, it.imag))}
