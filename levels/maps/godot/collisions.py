"""What stops the player, going by collision layers."""

from collections.abc import Iterable
from contextlib import suppress

from levels.errors import InputError
from levels.maps.godot.actors import is_a_players_name, is_player
from levels.maps.godot.geometry import Polygon, Transform, as_points
from levels.maps.godot.nodes import Node, Scenes
from levels.maps.godot.resources import Project
from levels.maps.godot.tile_sets import Layers
from levels.maps.godot.world import BODIES, STATIC, World
from levels.maps.model import Collider

EVERY_LAYER = (1 << 32) - 1
DECIMALS = 6  # of a tile, so that a scale's rounding error puts nothing off the grid


def colliders_of(polygons: Iterable[Polygon], to_tiles: Transform) -> tuple[Collider, ...]:
    return tuple(
        Collider(tuple(map(tuple, as_points(to_tiles(it.points)).round(DECIMALS).tolist())), bool(it.stops))
        for it in polygons
    )


def _projects_player(project: Project) -> Node | None:
    """For a level that a script puts the player in."""
    with suppress(InputError):
        scenes = [it for it in project.all_files() if it.suffix == ".tscn" and is_a_players_name(it.stem)]
        for scene in sorted(scenes, key=lambda it: len(it.stem))[:1]:
            return next(filter(is_player, Scenes(project).tree(project.file(scene)).walk()), None)
    return None


class Collisions:
    def __init__(self, world: World) -> None:
        self._world = world
        self.player = next((it for it in world.views if is_player(it)), None)
        ground = {
            layers
            for own in world.tile_layers.values()
            for layer in own
            for tile, _ in layer.tiles
            for _, layers in tile.polygons
        } | {Layers.of(it) for it in world.views if BODIES.get(it.kind) == STATIC}
        player = self.player or (_projects_player(world.project) if ground - {Layers()} else None)
        self._own = Layers.of(player) if player else Layers(0, EVERY_LAYER)
        if player and ground and not any(map(self.meets, ground)):
            self._own = Layers(0, EVERY_LAYER)
            world.level.remarks.append(
                "The player's collision mask meets no ground, so a script must set it. Every layer is taken to collide."
            )

    def meets(self, other: Layers) -> bool:
        """In Godot 3 it is enough that either one's mask has the other's layer."""
        is_mutual = self._world.root.file.is_godot_3
        return bool(other.layer & self._own.mask or (is_mutual and other.mask & self._own.layer))

    def blocking(self, polygons: Iterable[tuple[Polygon, Layers]], name: str) -> list[Polygon]:
        met = [polygon for polygon, layers in polygons if self.meets(layers)]
        if any(it.is_sideways for it in met):
            self._world.level.remarks.append(f"A one-way shape in '{name}' does not face up, so it stops nobody here.")
        return [it for it in met if not it.is_sideways]

    def layer_names(self, layers: Iterable[Layers]) -> list[str]:
        """From the project's settings. The first layer says nothing, since everything begins on it."""
        bits = {bit for it in set(layers) for bit in range(1, 32) if (it.layer & ~self._own.layer) >> bit & 1}
        names = (self._world.project.settings.text(f"layer_names/2d_physics/layer_{bit + 1}") for bit in sorted(bits))
        return [it for it in names if it and "player" not in it.lower()]
