"""Chooses a level's grid, and lays each tile layer on it."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from levels.maps.godot.collisions import DECIMALS, Collisions, colliders_of
from levels.maps.godot.geometry import UNIT_SQUARE, Transform, corners
from levels.maps.godot.resources import LARGEST_NUMBER
from levels.maps.godot.tile_maps import TileLayer
from levels.maps.godot.world import World
from levels.maps.model import ACROSS, DIAGONAL, DOWN, Cells, Frame, Layer, groups_of

USUAL_TILE = 32  # pixels, where neither tiles nor a player give a scale
STEPS = 256  # places within a tile that a cell of another grid can begin at


def _has_collision(layer: TileLayer) -> bool:
    """In Godot 3, a TileMap can give its shapes to the area above it."""
    node = layer.node
    is_area = node.flag("collision_use_parent") and node.parent is not None and node.parent.kind == "Area2D"
    return layer.has_collision and not is_area


def choose_grid(world: World, collisions: Collisions) -> Transform:
    """From pixels to tiles. They are those of the layer with the most ground, or else about as tall as the player."""
    votes: dict[tuple[bool, bool], Counter[tuple[complex, complex]]] = {}
    for layer in (it for node in world.grids for it in world.tile_layers[node]):
        first, last = corners((world.poses.at_rest(layer.node) @ Transform.of_box(0, layer.cell))(UNIT_SQUARE))
        size = complex(np.round(last - first, 3))
        if min(size.real, size.imag) > 0:
            origin = complex(round(first.real, 3) % size.real, round(first.imag, 3) % size.imag)
            for tile, places in layer.tiles:
                is_ground = _has_collision(layer) and any(collisions.meets(it) for _, it in tile.polygons)
                rank = not world.views[layer.node].has_parallax, is_ground
                votes.setdefault(rank, Counter())[size, origin] += len(places)
    if votes and max(votes)[0]:
        (size, origin), _ = votes[max(votes)].most_common(1)[0]
    else:
        body = [it.points for it, _ in world.polygons(collisions.player)] if collisions.player else []
        height = np.ptp(np.concatenate(body).imag) if body else USUAL_TILE
        size, origin = 2.0 ** round(np.log2(min(max(height, 1), LARGEST_NUMBER))) * (1 + 1j), 0j
    return Transform.of_box(0, complex(1 / size.real, 1 / size.imag)) @ Transform(origin=-origin)


def _flips(frame: Transform) -> int:
    is_transposed = abs(frame.x.imag) > abs(frame.x.real)
    across, down = (frame.y, frame.x) if is_transposed else (frame.x, frame.y)
    return DIAGONAL * bool(is_transposed) | ACROSS * bool(across.real < 0) | DOWN * bool(down.imag < 0)


def _cells(world: World, layer: TileLayer, collisions: Collisions, to_tiles: Transform) -> Iterator[Cells]:
    pose = to_tiles @ world.poses.at_rest(layer.node)
    corner, _ = corners(pose.turned(Transform.of_box(0, layer.cell)(UNIT_SQUARE)))  # of a mirrored cell, too
    has_collision = _has_collision(layer)
    for tile, places in layer.tiles:
        polygons = [(it.under(pose._replace(origin=-corner)), layers) for it, layers in tile.polygons]
        blocking = collisions.blocking(polygons, layer.name or layer.node.name) if has_collision else []
        hints = *tile.thing.hints, *collisions.layer_names(layers for _, layers in polygons)
        thing = tile.thing._replace(hints=hints, collides=bool(blocking))
        frame = pose._replace(origin=-corner) @ tile.frame
        first, last = corners(frame(UNIT_SQUARE))
        exact = pose(places) + corner
        if not (abs(exact) <= LARGEST_NUMBER).all():
            raise layer.node.error(f"the transform of '{layer.node.name}' is out of range")
        (columns, across), (rows, down) = (
            divmod(np.round(it * STEPS).astype(np.int64), STEPS) for it in (exact.real, exact.imag)
        )
        groups = groups_of(1 + across + STEPS * down)
        world.project.spend(len(groups) * (1 + len(polygons)))
        for _, cells in groups:
            shift = complex(across[cells[0]], down[cells[0]]) / STEPS
            box = (round(part, DECIMALS) for it in (first + shift, last + shift) for part in (it.real, it.imag))
            colliders = colliders_of(blocking or [it for it, _ in polygons], Transform(origin=shift))
            yield Cells(thing, columns[cells], rows[cells], _flips(frame), Frame(*box), colliders)


def layer_of(world: World, layer: TileLayer, collisions: Collisions, to_tiles: Transform) -> Layer:
    view, cells = world.views[layer.node], list(_cells(world, layer, collisions, to_tiles))
    return Layer(
        "/".join(filter(None, (layer.node.path or layer.node.name, layer.name))),
        "tiles",
        cells,
        [],
        is_hidden=view.is_hidden or not layer.is_enabled,
        opacity=view.opacity * layer.opacity,
        has_parallax=view.has_parallax,
        hints=(*layer.node.groups, *(it.stem for it in layer.node.scenes if layer.node.parent)),
        collides=None if _has_collision(layer) else False,
    )
