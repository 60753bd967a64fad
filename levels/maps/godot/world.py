"""A scene as the game would begin it: its nodes in play, their places, and how they are shown."""

from pathlib import Path
from typing import NamedTuple

from levels.errors import InputError
from levels.maps.godot.animation import Animations
from levels.maps.godot.art import Picture, Textures, opacity_of
from levels.maps.godot.geometry import Polygon, Transform, collision_polygons
from levels.maps.godot.nodes import TILE_MAPS, Node, Scenes
from levels.maps.godot.poses import Poses, carrier_of
from levels.maps.godot.resources import Project
from levels.maps.godot.tile_maps import TileLayer, TileMaps
from levels.maps.godot.tile_sets import Layers
from levels.maps.model import MapLevel

AREA, CHARACTER, RIGID, STATIC = "area", "character", "rigid body", "static body"
BODIES = {
    "Area2D": AREA,
    "CharacterBody2D": CHARACTER,
    "RigidBody2D": RIGID,
    "StaticBody2D": STATIC,
    "AnimatableBody2D": STATIC,
}
MOST_MOVING_CELLS = 256  # a larger tile map is the level, and not a platform in it


class View(NamedTuple):
    is_hidden: bool = False
    opacity: float = 1
    z_index: int = 0
    canvas: int = 0  # a CanvasLayer's number, which comes before any z index
    has_parallax: bool = False
    repeat: complex = 0j  # pixels after which a backdrop comes again


def _view(node: Node, outer: View) -> View:
    if not carrier_of(node):
        outer = View(canvas=outer.canvas, has_parallax=outer.has_parallax)
    view = outer._replace(
        is_hidden=outer.is_hidden or not node.flag("visible", True),
        opacity=outer.opacity * opacity_of(node, "modulate"),
        z_index=node.integer("z_index") + outer.z_index * node.flag("z_as_relative", True),
    )
    match node.kind:
        case "ParallaxBackground":
            return view._replace(canvas=node.integer("layer", -100), has_parallax=True)
        case "CanvasLayer" if node.integer("layer", 1) < 0:
            return view._replace(canvas=node.integer("layer"), has_parallax=not _follows_camera(node))
        case "ParallaxLayer":
            return view._replace(has_parallax=True, repeat=node.vector("motion_mirroring"))
        case "Parallax2D":
            has_parallax = node.vector("scroll_scale", 1 + 1j) != 1 + 1j
            return view._replace(has_parallax=has_parallax, repeat=node.vector("repeat_size"))
    return view


def _follows_camera(layer: Node) -> bool:
    return layer.flag("follow_viewport_enabled", layer.flag("follow_viewport_enable"))


def is_interface(node: Node) -> bool:
    """A CanvasLayer is, unless it is a backdrop or a game keeps its world in it."""
    if node.kind != "CanvasLayer" or not node.parent or node.integer("layer", 1) < 0 or _follows_camera(node):
        return False
    return not any(it.kind in TILE_MAPS for it in node.walk())


class World:
    def __init__(self, path: Path, level: MapLevel) -> None:
        self.level, self.project, self._textures = level, Project(path), Textures()
        scenes = Scenes(self.project)
        self.root = scenes.tree(self.project.file(path))
        self.views: dict[Node, View] = {}  # in the order of drawing
        self.tile_layers: dict[Node, list[TileLayer]] = {}
        tile_maps = TileMaps(level, self._textures, scenes)
        for node in self.root.walk():
            node.children = [it for it in node.children if not is_interface(it)]
            self.views[node] = _view(node, self.views[node.parent] if node.parent else View())
            if node.kind in TILE_MAPS and (layers := tile_maps.layers(node)):
                self.tile_layers[node] = layers
            if node.kind == "InstancePlaceholder":
                level.remarks.append(f"'{node.name}' is a placeholder that only a script loads, so it is left out.")
        self._check_is_2d()
        self.poses = Poses(self.root)
        self.animations = Animations(list(self.views), self.poses)
        level.remarks += [f"An animation is not played: {it.problem}, in {it.path}." for it in self.animations.unread]
        self.grids = dict.fromkeys(it for it in self.tile_layers if self._is_on_a_grid(it))
        self._polygons: dict[Node, list[tuple[Polygon, Layers]]] = {}

    def _check_is_2d(self) -> None:
        is_2d = bool(self.tile_layers) or any(it.kind in BODIES for it in self.views)
        if not is_2d and any(it.kind.endswith("3D") or it.kind in ("GridMap", "MeshInstance") for it in self.views):
            remedy = "Draw its side view with a TileMapLayer, in Tiled, or as a text level."
            raise InputError("this is a 3D scene, and Playprobe plays only in 2D", remedy, self.level.path)

    def _is_on_a_grid(self, node: Node) -> bool:
        """A tile map that slants or moves is read as a body."""
        cells = sum(len(places) for layer in self.tile_layers[node] for _, places in layer.tiles)
        is_carried = any(BODIES.get(it.kind) in (CHARACTER, RIGID) for it in node.lineage())
        is_moved = is_carried or bool(self.animations.tracks_moving(node))
        if is_moved and cells > MOST_MOVING_CELLS:
            self.level.remarks.append(f"'{node.name}' moves in the game, but is so large that it is played as fixed.")
        return self.poses.at_rest(node).is_square_on and (cells > MOST_MOVING_CELLS or not is_moved)

    def is_body(self, node: Node) -> bool:
        return node.kind in BODIES or (node in self.tile_layers and node not in self.grids)

    def polygons(self, body: Node) -> list[tuple[Polygon, Layers]]:
        """In the world's pixels. Only a body's own children give it a shape."""
        if body not in self._polygons:
            found = [
                (polygon.under(self.poses.at_rest(child)), Layers.of(body))
                for child in body.children * (body.kind in BODIES)
                for polygon in collision_polygons(child)
            ]
            for layer in (it for it in self.tile_layers.get(body, ()) if it.has_collision):
                for tile, places in layer.tiles:
                    self.project.spend(len(places) * len(tile.polygons))
                    poses = (self.poses.at_rest(body) @ Transform(origin=it) for it in places)
                    found += [(polygon.under(pose), layers) for pose in poses for polygon, layers in tile.polygons]
            self._polygons[body] = found
        return self._polygons[body]

    def pictures(self, node: Node) -> list[Picture]:
        """What a node itself shows, in the world's pixels."""
        opacity, pose = self.views[node].opacity * opacity_of(node, "self_modulate"), self.poses.at_rest(node)
        if self.views[node].is_hidden or not opacity:
            return []
        own = [
            Picture(tile.thing.art, tile.frame, places)
            for layer in self.tile_layers.get(node, ())
            for tile, places in layer.tiles
            if tile.thing.art and layer.is_enabled and node not in self.grids
        ]
        return [it._replace(opacity=opacity).under(pose) for it in (*own, self._textures.picture(node)) if it]
