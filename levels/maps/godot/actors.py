"""Divides a scene's nodes into the things that a designer would name, and scenery."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from levels.maps.godot.art import DRAWN
from levels.maps.godot.geometry import corners
from levels.maps.godot.nodes import RENAMED, SPRITES, Node
from levels.maps.godot.world import BODIES, CHARACTER, RIGID, STATIC, World

MANY_PARTS = 6  # bodies side by side in one scene, which is then no single thing

_NUMBERING = re.compile(r"^@|[\s\d_@-]*\d$")
_PLAYER = re.compile(r"player(?!s)|hero", re.IGNORECASE)
_OF_THE_PLAYER = re.compile(r"bullet|projectile|shot|ball|bomb|ghost|clone|dead|corpse|non|multi", re.IGNORECASE)
_VAGUE = {*RENAMED, "", "Node", "Node2D", "Area", "Body", "Path2D", "PathFollow2D", "Sprite2D", *BODIES}


class Actor(NamedTuple):
    node: Node
    members: list[Node]  # itself, and all below it that belong to it


def given_name(node: Node) -> str:
    """Without the number that Godot adds to a copy, and empty if it only says what kind of node this is."""
    name = _NUMBERING.sub("", node.name[:200])
    return "" if name in _VAGUE or name == node.kind else name


def names_of(node: Node) -> list[str]:
    """The first is the best."""
    scenes = [it.stem for it in node.scenes] if node.parent else []
    script = node.named_file("script")
    names = [*scenes[:1], given_name(node), *scenes[1:], script.stem if script else "", *node.groups]
    unique: dict[str, str] = {}
    for name in filter(None, names):
        unique.setdefault(name.lower(), name)
    return list(unique.values())


def is_a_players_name(name: str) -> bool:
    return bool(_PLAYER.search(name)) and not _OF_THE_PLAYER.search(name)


def is_player(node: Node) -> bool:
    """A body that is named so, or whose own scene is, or that the camera rides on."""
    if BODIES.get(node.kind) not in (CHARACTER, RIGID):
        return False
    wrapper = names_of(node.parent) if node.parent and not node.scenes and not given_name(node) else []
    is_named = any(map(is_a_players_name, (*names_of(node), *wrapper)))
    return is_named or any(it.kind == "Camera2D" for it in node.children)


def _with_ancestors(nodes: Iterable[Node]) -> set[Node]:
    found: set[Node] = set()
    for node in nodes:
        for it in node.lineage():
            if it in found:
                break
            found.add(it)
    return found


class Cast:
    def __init__(self, world: World) -> None:
        self._world = world
        self._with_art = _with_ancestors(it for it in world.views if it.kind in DRAWN or it in world.tile_layers)
        self._with_body = _with_ancestors(filter(world.is_body, world.views))
        self._with_grid = _with_ancestors(world.grids)
        self._with_parallax = _with_ancestors(it for it, view in world.views.items() if view.has_parallax)
        self.actors: list[Actor] = []
        self.scenery: list[Node] = []
        self._visit(world.root)

    def _visit(self, node: Node) -> None:
        if self._is_one_thing(node):
            self.actors.append(actor := Actor(node, []))
            self._gather(node, None, actor.members)
        else:
            self.scenery.append(node)
            for child in node.children:
                self._visit(child)

    def _is_part(self, node: Node) -> bool:
        return self._world.is_body(node) or (bool(node.scenes) and node in self._with_body)

    def _parts_in(self, node: Node) -> Iterator[Node]:
        """The outermost bodies, and instances that hold one."""
        for child in node.children:
            yield from [child] if self._is_part(child) else self._parts_in(child)

    def _is_one_thing(self, node: Node) -> bool:
        if self._world.is_body(node):
            return True
        if not node.parent or node in self._with_grid or node in self._with_parallax:
            return False
        if node not in self._with_body:
            return self._is_marker(node)
        if not node.scenes and node.kind not in (*SPRITES, "PathFollow2D"):
            return False
        parts = list(self._parts_in(node))
        kinds = [BODIES.get(it.kind) for it in parts]
        is_crowd = len(parts) >= MANY_PARTS or sum(it in self._with_art for it in parts) > 1
        moving = [it for it in parts if BODIES.get(it.kind) == STATIC and self._world.animations.tracks_moving(it)]
        return not (is_crowd or {CHARACTER, STATIC} <= {*kinds} or (moving and kinds.count(STATIC) > 1))

    def _is_marker(self, node: Node) -> bool:
        """It has no body, but was put somewhere for a script to use."""
        if node.kind not in ("Marker2D", "Node2D", *SPRITES) or not {"position", "transform"} & node.values.keys():
            return False
        if node in self._with_art:
            return bool(node.scenes) and node.values.get("script") is not None
        return bool(node.scenes) or not node.children

    def _gather(self, node: Node, owner: Node | None, members: list[Node]) -> None:
        members.append(node)
        owner = owner or (node if self._world.is_body(node) else None)
        for child in node.children:
            if child in self._with_grid or (owner and self._is_part(child) and self._stands_alone(child, owner)):
                self._visit(child)
            else:
                self._gather(child, owner, members)

    def _stands_alone(self, part: Node, owner: Node) -> bool:
        """As a coin does that was put under a platform's node, and an enemy's hit box does not."""
        if BODIES.get(owner.kind) in (CHARACTER, RIGID) or part in self._world.tile_layers:
            return False
        has_own_art = any(it.kind in DRAWN for it in owner.children)
        if not owner.parent or (part in self._with_art and (has_own_art or part.scenes)):
            return True
        return BODIES.get(owner.kind) == STATIC and not owner.scenes and not self._is_close(part, owner)

    def _is_close(self, part: Node, owner: Node) -> bool:
        """Of about the same size, and touching."""
        shapes = [[it.points for it, _ in self._world.polygons(body)] for body in (part, owner)]
        if not all(shapes):
            return False
        self._world.project.spend(len(shapes[1]) // 32)
        (first, last), (own_first, own_last) = (corners(np.concatenate(it)) for it in shapes)
        sizes = sorted([abs(last - first), abs(own_last - own_first)])
        return sizes[1] <= 3 * sizes[0] and abs(first + last - own_first - own_last) / 2 <= sizes[1] * 0.75
