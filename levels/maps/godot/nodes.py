"""A scene's tree of nodes, with every instanced and inherited scene filled in."""

from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

from levels.errors import InputError
from levels.maps.godot.resources import File, Project, Resource
from levels.maps.godot.syntax import Reference, Section

MOST_DEPTH = 100  # of nodes within nodes
MOST_SCENES_DEEP = 32

TILE_MAPS = "TileMap", "TileMapLayer"
SPRITES = "Sprite2D", "AnimatedSprite2D"
RENAMED = {  # since Godot 3
    "Sprite": "Sprite2D",
    "AnimatedSprite": "AnimatedSprite2D",
    "KinematicBody2D": "CharacterBody2D",
    "Position2D": "Marker2D",
    "YSort": "Node2D",
    "Viewport": "SubViewport",
    "Spatial": "Node3D",
}
_OTHER_2D = *TILE_MAPS, "ParallaxLayer", "CanvasGroup", "CanvasModulate", "BackBufferCopy"
_CONTROL_ENDINGS = "Control", "Container", "Rect", "Label", "Button", "Panel", "Bar"


class Node(Resource):
    def __init__(self, name: str, kind: str, values: dict[str, Any], file: File) -> None:
        super().__init__(kind, values, file)
        self.name = name
        self.groups: tuple[str, ...] = ()
        self.scenes: tuple[Path, ...] = ()  # of which it is the root: the one instanced, then those that it inherits
        self.built_in: frozenset[str] = frozenset()  # properties that are known not to be its script's
        self.parent: Node | None = None
        self.children: list[Node] = []
        self._by_name: dict[str, Node] = {}
        self._depth = 0

    @property
    def is_2d(self) -> bool:
        return self.kind.endswith("2D") or self.kind in _OTHER_2D

    @property
    def is_control(self) -> bool:
        return self.kind.endswith(_CONTROL_ENDINGS)

    @property
    def path(self) -> str:
        """From the root, whose own is empty."""
        return "/".join(it.name for it in reversed([*self.lineage()][:-1]))

    def lineage(self) -> Iterator["Node"]:
        """Itself, then its ancestors."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def walk(self) -> Iterator["Node"]:
        """Itself and all below it, in the order of drawing."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)

    def add(self, child: "Node", index: int | None = None) -> None:
        child.parent, child._depth = self, self._depth + 1
        if child._depth > MOST_DEPTH:
            raise self.error(f"nodes are nested over {MOST_DEPTH} deep", "Flatten the scene.")
        self.children.insert(len(self.children) if index is None else index, child)
        self._by_name[child.name] = child

    def copy(self, name: str, parent: "Node | None", index: int | None = None) -> "Node":
        """Copies share their values, so replace that dictionary and never change it."""
        self.file.project.spend(1 + (len(self.values) + len(self.groups)) // 32)
        twin = Node(name, self.kind, self.values, self.file)
        twin.groups, twin.scenes, twin.built_in = self.groups, self.scenes, self.built_in
        if parent:
            parent.add(twin, index)
        for child in self.children:
            child.copy(child.name, twin)
        return twin

    def find(self, path: str) -> "Node | None":
        node: Node | None = self
        for name in path.split("/"):
            if node and name.startswith("%"):
                node = node._unique(name[1:])
            elif node and name not in ("", "."):
                node = node.parent if name == ".." else node._by_name.get(name)
        return node

    def _unique(self, name: str) -> "Node | None":
        for owner in (it for it in self.lineage() if it.scenes):
            for node in owner.walk():
                self.file.project.spend(1)
                if node.name == name and node.flag("unique_name_in_owner"):
                    return node
        return None


class Scenes:
    """Builds each scene once."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._built: dict[Path, Node] = {}
        self._building: list[Path] = []

    def tree(self, file: File) -> Node:
        """Copy it before changing it."""
        if (path := file.path.resolve()) in self._building:
            cycle = " > ".join(it.name for it in (*self._building[self._building.index(path) :], path))
            raise InputError(f"scenes instance each other in a cycle ({cycle})", "Remove one of them.", file.path)
        if len(self._building) >= MOST_SCENES_DEEP:
            raise InputError(f"scenes are instanced over {MOST_SCENES_DEEP} deep", "Flatten them.", file.path)
        if path not in self._built:
            self._building.append(path)
            try:
                self._built[path] = self._build(file)
            finally:
                self._building.pop()
        return self._built[path]

    def instance(self, scene: Reference, name: str, parent: Node | None, index: int | None = None) -> Node:
        return self.tree(self._project.needed_file(scene, "scene")).copy(name, parent, index)

    def _build(self, file: File) -> Node:
        if not file.nodes or (root := self._node(file.nodes[0], file, None)) is None:
            raise InputError("this file has no nodes", "Open a scene that holds a level.", file.path)
        for section in file.nodes[1:]:
            # As in Godot, a node whose parent has since been taken out of an instanced scene goes under the root.
            self._node(section, file, root.find(str(section.header.get("parent", "."))) or root)
        root.scenes = file.path, *root.scenes
        return root

    def _node(self, section: Section, file: File, parent: Node | None) -> Node | None:
        """A section adds a node, or instances a scene, or overrides a node that an instance brought."""
        header = section.header
        name, index = str(header.get("name", "")), str(header.get("index", ""))
        place = int(index) if index.isdecimal() and len(index) < 9 else None
        node: Node | None
        if isinstance(scene := header.get("instance"), Reference):
            try:
                node = self.instance(scene, name, parent, place)
            except InputError:
                if parent is None or not _is_interface(parent):
                    raise
                return None
        elif "type" in header or "instance_placeholder" in header:
            kind = str(header.get("type", "InstancePlaceholder"))
            node = Node(name, RENAMED.get(kind, kind), {}, file).copy(name, parent, place)
        elif (node := parent.find(name) if parent else None) is None:
            return None
        self._project.spend((len(node.values) + len(node.groups)) // 32)
        node.values = node.values | section.values
        if "script" in section.values:  # Godot saves a script's variables after it
            node.built_in |= set(takewhile(lambda key: key != "script", section.values))
        if isinstance(groups := header.get("groups"), list):
            node.groups = (*node.groups, *map(str, groups))
        return node


def _is_interface(node: Node) -> bool:
    """Where a scene that cannot be read makes no difference to play."""
    for it in node.lineage():
        if it.kind in ("CanvasLayer", "SubViewport"):
            return it.kind == "CanvasLayer" and it.parent is not None
    return False
