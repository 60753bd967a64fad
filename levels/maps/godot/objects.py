"""An actor as a map's object: its names, its collision shapes, its art and its movement."""

import re
from typing import Any, NamedTuple

import numpy as np

from levels.maps.godot.actors import Actor, given_name, is_player, names_of
from levels.maps.godot.collisions import DECIMALS, Collisions, colliders_of
from levels.maps.godot.geometry import UNIT_SQUARE, Polygon, Transform, as_points, box_round
from levels.maps.godot.nodes import TILE_MAPS, Node
from levels.maps.godot.syntax import Reference
from levels.maps.godot.world import AREA, BODIES, CHARACTER, RIGID, STATIC, World
from levels.maps.model import Shape, Thing, Travel

FROZEN_MODES = 1, 3  # of Godot 3's rigid bodies: static and kinematic
BOUNDARY_REACH = 4096  # tiles; a world boundary is a rectangle that is cut to size once the level's bounds are known

_SENSOR = re.compile(r"detect|sight|vision|range|sensor|aggro|chase|check(?!point)|player", re.IGNORECASE)
_BUILT_IN = re.compile(
    r"_.*|.*/.*|position|rotation(_degrees)?|scale|skew|transform|script|visible|(self_)?modulate|material|curve"
    r"|(z|y_sort|texture|collision|process|pause|physics|floor|platform_(on|floor|wall)|editor|input|light)_\w+"
    r"|show_behind_parent|top_level|use_parent_material|unique_name_in_owner|monitor(ing|able)|sync_to_physics"
)


class Main(NamedTuple):
    """The bodies of an actor that say where it is."""

    kind: str
    bodies: list[Node]
    polygons: list[Polygon]
    collides: bool | None


def _plain(value: Any, node: Node) -> Any:
    if isinstance(value, Reference):
        return (path := node.file.project.path_of(value)) and path.name
    if isinstance(value, np.ndarray | list | tuple):
        node.file.project.spend(len(value) // 16)
        return [_plain(it, node) for it in (value.tolist() if isinstance(value, np.ndarray) else value)]
    if isinstance(value, dict):
        node.file.project.spend(len(value) // 16)
        return {key: _plain(it, node) for key, it in value.items()}
    return value


def properties_of(node: Node) -> dict[str, Any]:
    """Its metadata, and those of its script's exported variables that a scene sets."""
    metadata = node.nested(node.values.get("__meta__")).values | {
        key.removeprefix("metadata/"): it for key, it in node.values.items() if key.startswith("metadata/")
    }
    exported = node.values if node.values.get("script") is not None else {}
    own = {
        key: it
        for key, it in (metadata | exported).items()
        if key not in node.built_in and not _BUILT_IN.fullmatch(key)
    }
    properties: dict[str, Any] = _plain(own, node)
    return properties


class Objects:
    def __init__(self, world: World, collisions: Collisions, to_tiles: Transform) -> None:
        self._world, self._collisions, self._to_tiles = world, collisions, to_tiles

    def _kind(self, body: Node, actor: Actor) -> str:
        """Platforms are often built of the other kinds of body, held still or moved by an animation."""
        kind = BODIES.get(body.kind, STATIC)
        if kind == RIGID and (body.flag("freeze") or body.integer("mode") in FROZEN_MODES):
            return STATIC
        if kind != CHARACTER or is_player(body):
            return kind
        has_script = any(it.values.get("script") is not None for it in (body, actor.node))
        is_bare = not has_script and not any(it.kind == "Area2D" for it in actor.members)
        is_floor = body.flag("motion/sync_to_physics") or any(it.stops for it, _ in self._world.polygons(body))
        return STATIC if is_bare or is_floor else kind

    def _main(self, actor: Actor) -> Main | None:
        world, by_kind = self._world, dict[str, list[Node]]()
        for body in (it for it in actor.members if world.is_body(it) and world.polygons(it)):
            by_kind.setdefault(self._kind(body, actor), []).append(body)

        def all_of(kind: str, bodies: list[Node], collides: bool | None) -> Main:
            return Main(kind, bodies, [it for body in bodies for it, _ in world.polygons(body)], collides)

        solids, areas = by_kind.get(STATIC, []), by_kind.get(AREA, [])
        for kind in (CHARACTER, RIGID):
            if kind in by_kind and actor.node not in solids:
                return all_of(kind, by_kind[kind][:1], None)
        blocking = self._collisions.blocking((it for body in solids for it in world.polygons(body)), actor.node.name)
        is_ladder_top = actor.node in areas and all(it.stops for it in blocking)
        if blocking and not is_ladder_top:
            return Main(STATIC, solids, blocking, True)
        if areas:
            touching = [actor.node] if actor.node in areas else [it for it in areas if not _SENSOR.search(it.name)]
            return all_of(AREA, touching or areas, False)
        return all_of(STATIC, solids, False) if solids else None

    def _thing(self, actor: Actor, main: Main | None) -> Thing:
        node, bodies = actor.node, main.bodies if main else []
        nearest = (name for it in node.lineage() if it.parent for name in names_of(it)[:1])
        # A sprite or a PathFollow2D that only carries a body is named after that.
        core = (
            next((it for it in actor.members if it.scenes or it in bodies), node) if node.kind not in BODIES else node
        )
        class_name, *aliases = dict.fromkeys(names_of(core) + names_of(node)) or [next(nearest, node.kind)]
        if any(map(is_player, bodies)):
            hints = ["player"]
        else:
            inner = (it for it in actor.members[1:] if it.kind in BODIES)
            hints = [name for it in inner for name in names_of(it)[:1] if not _SENSOR.search(name)]
            hints += self._collisions.layer_names(layers for it in bodies for _, layers in self._world.polygons(it))
            hints += [key for key, it in properties_of(node).items() if it is True]
        return Thing(
            class_name=class_name,
            hints=tuple(dict.fromkeys([main.kind if main else "marker", *hints])),
            aliases=tuple(aliases),
            collides=main.collides if main else False,
        )

    def _ended(self, polygon: Polygon) -> Polygon:
        if not polygon.is_boundary:
            return polygon
        point, along = polygon.points[0], np.diff(polygon.points)[0]
        along *= BOUNDARY_REACH / (abs(self._to_tiles.turned(along)) or 1)
        return Polygon(point + along * np.array([-1, 1, 1 + 1j, -1 + 1j]), polygon.stops)

    def _movement(self, actor: Actor, main: Main | None, name: str) -> tuple[complex, Travel | None]:
        """How far from its resting place it begins, in tiles, and where it goes from there."""
        if main is None:
            return 0j, None
        animations, body = self._world.animations, main.bodies[0]
        own = [it for it in body.children if it.kind in ("CollisionShape2D", "CollisionPolygon2D")]
        followed = own[0] if len(own) == 1 else body
        route, remarks = animations.route(followed, self._to_tiles)
        remarks = remarks if route or main.kind == STATIC else []
        if not animations.switched.isdisjoint([*own, *body.lineage()]):
            remarks.append("comes and goes in the game, and is played as always there")
        if main.kind in (STATIC, AREA):
            self._world.level.remarks += [f"'{name}' {it}." for it in remarks]
        if route is None:
            return 0j, None
        start = complex(route.offsets[0])
        return start, Travel(as_points(route.offsets - start).round(DECIMALS), route.ending, route.speed)

    def _is_nothing(self, actor: Actor, has_art: bool) -> bool:
        """Of one without a collision shape."""
        node = actor.node
        if BODIES.get(node.kind) == STATIC and not any(
            it.kind in TILE_MAPS or it.flag("disabled") for it in node.children
        ):
            self._world.level.remarks.append(f"'{node.name}' has no collision shape, unless a script gives it one.")
        if has_art:
            return False
        return node.kind in BODIES or not (names_of(node) or given_name(node.parent or node))

    def shape(self, actor: Actor) -> Shape | None:
        world, main = self._world, self._main(actor)
        members = sorted(actor.members, key=lambda it: world.views[it].z_index)
        pictures = [it for member in members for it in world.pictures(member)]
        if main is None and self._is_nothing(actor, bool(pictures)):
            return None
        thing = self._thing(actor, main)
        start, travel = self._movement(actor, main, thing.class_name)
        to_tiles = self._to_tiles.shifted(start)
        polygons = [self._ended(it) for it in main.polygons] if main else []
        parts = [it.points for it in polygons] or [it.frame(UNIT_SQUARE) for it in pictures]
        outline = parts[0] if len(parts) == 1 else box_round(np.concatenate(parts)) if parts else None
        properties = {
            key: it for node in (*(main.bodies if main else ()), actor.node) for key, it in properties_of(node).items()
        }
        return Shape(
            thing,
            as_points(to_tiles(world.poses.at_rest(actor.node).origin if outline is None else outline)).round(DECIMALS),
            is_closed=outline is None or len(outline) != 2,
            properties=properties,
            colliders=colliders_of(polygons, to_tiles),
            travel=travel,
            sprites=tuple(it.under(to_tiles).sprites for it in pictures),
        )
