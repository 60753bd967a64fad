"""A Godot scene as a map's level."""

from pathlib import Path

import numpy as np

from levels.errors import InputError
from levels.file_names import listing_once
from levels.maps.godot.actors import Cast, given_name
from levels.maps.godot.art import MOST_REPEATS, Picture, colour_of, repeats, scaled
from levels.maps.godot.bounds import bounds_of, cut_to
from levels.maps.godot.collisions import Collisions
from levels.maps.godot.grid import choose_grid, layer_of
from levels.maps.godot.nodes import Node
from levels.maps.godot.objects import Objects
from levels.maps.godot.resources import LARGEST_NUMBER, PROJECT_FILE
from levels.maps.godot.world import View, World
from levels.maps.model import Layer, MapLevel, Sprites
from levels.shapes import Box

CLEAR_COLOUR = 0.3, 0.3, 0.3, 1.0  # Godot's default
CLEAR_COLOUR_KEYS = "rendering/environment/defaults/default_clear_color", "rendering/environment/default_clear_color"

Order = tuple[int, int, int]  # canvas, z index, and place in the tree


class _Reader:
    def __init__(self, path: Path) -> None:
        self._level = MapLevel(path, None)
        self._world = world = World(path, self._level)
        self._collisions, self._cast = Collisions(world), Cast(world)
        self._to_tiles = choose_grid(world, self._collisions)
        self._places = {node: place for place, node in enumerate(world.views)}
        self._groups = {it for node in world.grids for it in node.lineage()}

    def _order(self, node: Node, z_index: int = 0) -> Order:
        view = self._world.views[node]
        return view.canvas, view.z_index + z_index, self._places[node]

    def _layer_name(self, node: Node, otherwise: str) -> str:
        """Its parent's path. A rule for that would also cover any tile layers there, so these are told apart."""
        holder = node.parent or node
        names = [it.name if it in self._groups else given_name(it) for it in holder.lineage() if it.parent]
        is_shared = holder in self._groups or not any(names)
        return "/".join(filter(None, (*reversed(names), otherwise * is_shared)))

    def _tile_layers(self) -> list[tuple[Order, Layer]]:
        world = self._world
        return [
            (self._order(node, it.z_index), layer_of(world, it, self._collisions, self._to_tiles))
            for node in world.grids
            for it in world.tile_layers[node]
        ]

    def _object_layers(self) -> list[tuple[Order, Layer]]:
        objects = Objects(self._world, self._collisions, self._to_tiles)
        layers: dict[tuple[str, bool], tuple[Order, Layer]] = {}
        for actor in sorted(self._cast.actors, key=lambda it: self._order(it.node)):
            if shape := objects.shape(actor):
                if not (abs(shape.outline) <= LARGEST_NUMBER).all():
                    raise actor.node.error(f"the transform of '{actor.node.name}' is out of range")
                key = name, has_parallax = (
                    self._layer_name(actor.node, "Objects"),
                    self._world.views[actor.node].has_parallax,
                )
                layer = layers[key][1] if key in layers else Layer(name, "objects", [], [], has_parallax=has_parallax)
                layer.shapes.append(shape)
                layers[key] = self._order(actor.node), layer  # no further back than any of its things
        return list(layers.values())

    def _repeated(self, picture: Picture, node: Node, view: View, bounds: Box) -> Picture:
        """A backdrop that comes again and again, across the whole level."""
        scale = next(it for it in node.lineage() if it.kind.startswith("Parallax")).vector("scale", 1 + 1j)
        step, start = self._to_tiles.turned(scaled(view.repeat, scale)), picture.frame.origin
        first = complex(
            *(
                -((at - edge) // it + 1) * it if it >= 1 else 0
                for at, edge, it in ((start.real, bounds.left, step.real), (start.imag, bounds.top, step.imag))
            )
        )
        offsets = first + repeats(step, complex(bounds.width, bounds.height) + 2 * step)
        return picture._replace(places=(picture.places + offsets[:, None]).ravel()[:MOST_REPEATS])

    def _art_layers(self, bounds: Box) -> list[tuple[Order, Layer]]:
        found: dict[tuple[str, View], tuple[Order, list[Sprites]]] = {}
        for node in self._cast.scenery:
            view = self._world.views[node]._replace(opacity=1)  # which each picture has for itself
            for picture in (it.under(self._to_tiles) for it in self._world.pictures(node)):
                sprites = (self._repeated(picture, node, view, bounds) if view.repeat else picture).sprites
                self._world.project.spend(len(sprites.corners) // 64)
                found.setdefault((self._layer_name(node, "Art"), view), (self._order(node), []))[1].append(sprites)
        return [
            (
                order,
                Layer(name, "art", [], [], scenery=tuple(own), has_parallax=view.has_parallax),
            )
            for (name, view), (order, own) in found.items()
        ]

    def read(self) -> MapLevel:
        level, project = self._level, self._world.project
        layers = self._tile_layers() + self._object_layers()
        if (bounds := bounds_of([it for _, it in layers])) is None:
            remedy = "Open a scene that holds a level. One that a script builds must be saved as a scene first."
            raise InputError("this scene has no tiles or bodies", remedy, level.path)
        for _, layer in layers:
            layer.shapes[:] = [cut_to(bounds, it) for it in layer.shapes]
        level.bounds = bounds
        level.layers = [it for _, it in sorted(layers + self._art_layers(bounds), key=lambda it: it[0])]
        level.tile_pixels = round(1 / self._to_tiles.x.real, 3), round(1 / self._to_tiles.y.imag, 3)
        key = next((it for it in CLEAR_COLOUR_KEYS if it in project.settings.values), "")
        level.background = f"#{colour_of(project.settings, key, CLEAR_COLOUR)[:3].hex()}"
        level.sources = [*project.files, *([project.folder / PROJECT_FILE] if project.folder else [])]
        level.remarks = list(dict.fromkeys(level.remarks))
        return level


@listing_once()
def read_scene(path: Path) -> MapLevel:
    with np.errstate(all="ignore"):  # a transform that overflows is refused by name
        return _Reader(path).read()
