"""Where each node is in the world, at rest or with some of its properties animated."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from levels.maps.godot.geometry import TOLERANCE, Transform, curve_of, distances_along
from levels.maps.godot.nodes import Node

Changes = Mapping[str, Any]  # by property, its value at each of some moments
PROGRESS, RATIO = "progress", "progress_ratio"


def control_box(node: Node) -> tuple[complex, complex]:
    """The corner and size of a Control, without its anchors."""
    word = "margin" if node.file.is_godot_3 else "offset"
    left, top, right, bottom = (node.number(f"{word}_{side}") for side in ("left", "top", "right", "bottom"))
    return complex(left, top), complex(right - left, bottom - top)


def _on_path(node: Node, changes: Changes) -> tuple[Any, Any] | None:
    """The position of a PathFollow2D, and its angle."""
    if node.kind != "PathFollow2D" or not node.parent or len(line := curve_of(node.parent)) < 2:
        return None
    distances = distances_along(line)
    if not (length := distances[-1]):
        return None
    resting = node.number("offset" if node.file.is_godot_3 else PROGRESS, node.number(RATIO) * length)
    progress = changes[RATIO] * length if RATIO in changes else changes.get(PROGRESS, resting)
    if node.flag("loop", True):
        progress = np.where((progress < 0) | (progress > length + TOLERANCE), progress % length, progress)
    position, offset = np.interp(progress, distances, line), complex(node.number("h_offset"), node.number("v_offset"))
    if not node.flag("rotate" if node.file.is_godot_3 else "rotates", True):
        return position + offset, node.number("rotation")
    angle = np.angle(np.diff(line)[(np.searchsorted(distances, progress) - 1).clip(0, len(line) - 2)])
    return position + offset * np.exp(1j * angle), angle


def local_transform(node: Node, changes: Changes) -> Transform:
    if node.is_control:
        scale = node.vector("rect_scale", node.vector("scale", 1 + 1j))
        return Transform.of_box(control_box(node)[0], scale)
    if not node.is_2d:
        return Transform(origin=node.vector("offset") if node.kind == "CanvasLayer" else 0j)
    if "transform" in node.values:
        return Transform.stored(node, "transform")
    position = changes.get("position", node.vector("position") + node.vector("scroll_offset"))
    position = changes.get("position:x", position.real) + 1j * changes.get("position:y", position.imag)
    angle = changes.get("rotation", node.number("rotation", node.number("rotation_degrees") * np.pi / 180))
    position, angle = _on_path(node, changes) or (position, angle)
    scale, skew = node.vector("scale", 1 + 1j), node.number("skew")
    return Transform(scale.real * np.e ** (1j * angle), 1j * scale.imag * np.e ** (1j * (angle + skew)), position)


def carrier_of(node: Node) -> Node | None:
    """The parent, if a node goes along with it. A plain Node between the two breaks that tie."""
    is_tied = (node.is_2d or node.is_control) and not node.flag("top_level")
    return node.parent if is_tied else None


class Poses:
    def __init__(self, root: Node) -> None:
        self._resting: dict[Node, Transform] = {}
        self._drivers: dict[Node, Node] = {}
        for node in root.walk():
            is_driving = node.kind == "RemoteTransform2D" and node.flag("update_position", True)
            if is_driving and (driven := node.find(node.text("remote_path"))) and driven not in node.lineage():
                self._drivers[driven] = node

    def at_rest(self, node: Node) -> Transform:
        if node not in self._resting:
            carrier = carrier_of(node)
            self._resting[node] = self._placed(node, self.at_rest(carrier) if carrier else Transform(), {}, True)
        return self._resting[node]

    def animated(self, node: Node, changes: Mapping[Node, Changes], is_driven: bool = True) -> Transform:
        carrier = carrier_of(node)
        outer = self.animated(carrier, changes, is_driven) if carrier else Transform()
        return self._placed(node, outer, changes, is_driven)

    def movers_of(self, node: Node, is_driven: bool = True) -> list[Node]:
        """All whose transforms decide where it is."""
        movers = [node]
        if is_driven and node in self._drivers:
            return movers + self.movers_of(self._drivers[node], False)
        return movers + (self.movers_of(carrier, is_driven) if (carrier := carrier_of(node)) else [])

    def _placed(self, node: Node, outer: Transform, changes: Mapping[Node, Changes], is_driven: bool) -> Transform:
        """A RemoteTransform2D is not followed to another, since they could go round in a circle."""
        own = changes.get(node, {})
        placed = outer @ local_transform(node, own)
        if "global_position" in own:
            placed = placed._replace(origin=own["global_position"])
        if is_driven and (driver := self._drivers.get(node)):
            if not driver.flag("use_global_coordinates", True):
                return placed._replace(origin=outer(local_transform(driver, changes.get(driver, {})).origin))
            return placed._replace(origin=self.animated(driver, changes, False).origin)
        return placed
