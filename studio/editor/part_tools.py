"""Places moving parts, and moves the points of their paths."""

from math import dist
from typing import ClassVar, NamedTuple

from PySide6.QtCore import QRectF

from levels.level import MOST_PARTS, MovingPart, MovingPlatform, Saw
from studio.editor.part_pictures import bends, grip, middle
from studio.editor.tools import Pointer, Tool
from studio.model.document import Document
from studio.model.edits import NO_GESTURE, new_gesture

BEND_REACH = 0.5  # tiles
_HOW = "Shift+drag moves the whole. Double-click for {}; right-click removes."


class Handle(NamedTuple):
    number: int
    point: int  # its index in the path
    is_new: bool = False  # a place at which one can be added


class _Held(NamedTuple):
    handle: Handle
    part: MovingPart  # as it was when taken hold of
    is_whole: bool
    text: str
    gesture: int


class PartTool(Tool):
    kind: ClassVar[type[MovingPart]]
    offset: ClassVar[tuple[float, float]]  # of a new part, from the corner of the cell that is clicked
    most: ClassVar[int] = MOST_PARTS

    _held: _Held | None = None

    @classmethod
    def suits(cls, document: Document) -> bool:
        return cls.kind in document.game.moving_parts

    @classmethod
    def put(
        cls, document: Document, text: str, number: int, part: MovingPart | None, gesture: int = NO_GESTURE
    ) -> None:
        """Replaces a part, removes it, or adds one past the last."""
        parts = list(document.parts(cls.kind))
        parts[number : number + 1] = [part] if part else []
        document.change(f"{text} {cls.kind.noun}", document.draft().with_parts(cls.kind, parts), gesture)

    def handle_at(self, pointer: Pointer) -> Handle | None:
        """Of the last part that has any here, the nearest."""
        place = pointer.x, pointer.y
        for number, part in reversed(list(enumerate(pointer.document.parts(self.kind)))):
            handles = [Handle(number, index) for index, at in enumerate(part.points) if grip(part, at).contains(*place)]
            dots = {it: part.points[it.point] for it in reversed(handles)}
            dots |= {Handle(number, index, True): at for index, at in bends(part).items()}
            distances = {it: dist(place, (middle(part, at).x(), middle(part, at).y())) for it, at in dots.items()}
            if near := [it for it in dots if not it.is_new or distances[it] <= BEND_REACH]:
                return min(near, key=distances.__getitem__)
        return None

    def remove(self, document: Document, handle: Handle) -> None:
        """A point between the ends, or else the whole part."""
        part = document.parts(self.kind)[handle.number]
        points = list(part.points)
        if handle.is_new or handle.point in (0, len(points) - 1):
            self.put(document, "Remove", handle.number, None)
        else:
            del points[handle.point]
            self.put(document, "Remove a point of a", handle.number, part.along(points))

    def _room(self, part: MovingPart, document: Document) -> QRectF:
        """Where its points may be."""
        raise NotImplementedError

    def _new_part(self, pointer: Pointer) -> MovingPart:
        x, y = (max(at + by, 0) for at, by in zip(pointer.cell, self.offset, strict=True))
        return self.kind(start=(x, y), end=(x, y))

    def press(self, pointer: Pointer) -> None:
        super().press(pointer)
        document, handle, gesture, text = pointer.document, self.handle_at(pointer), new_gesture(), "Move"
        is_whole, count = pointer.shift and handle is not None, len(document.parts(self.kind))
        if handle is None and pointer.is_on_the_level and count < self.most:
            part = self._new_part(pointer)
            handle, text = Handle(count, len(part.points) - 1), "Add"
            self.put(document, text, count, part, gesture)
        self._held = handle and _Held(handle, document.parts(self.kind)[handle.number], is_whole, text, gesture)

    def drag(self, pointer: Pointer) -> None:
        if self._held and self.anchor:
            (number, index, is_new), part, is_whole, text, gesture = self._held
            path = list(part.points)
            if is_new and not is_whole and pointer.cell != self.anchor:
                # On the grid of its neighbour, since it is then moved by whole tiles.
                x, y = (at + int(to - at) for at, to in zip(path[index - 1], bends(part)[index], strict=True))
                path.insert(index, (x, y))
            points = dict(enumerate(path)) if is_whole else {index: path[index]}
            room = self._room(part, pointer.document)
            xs, ys = zip(*points.values(), strict=True)
            dx = max(min(pointer.cell[0] - self.anchor[0], room.right() - max(xs)), room.left() - min(xs))
            dy = max(min(pointer.cell[1] - self.anchor[1], room.bottom() - max(ys)), room.top() - min(ys))
            for it, (x, y) in points.items():
                path[it] = round(x + dx, 9), round(y + dy, 9)
            self.put(pointer.document, text, number, part.along(path), gesture)


class PlatformTool(PartTool):
    kind, offset = MovingPlatform, (-1, 0)
    id, label, icon, key = "moving_platform", "Moving platform", "swap-horizontal-bold", "M"
    help = f"Drag out a path, or drag its points. Drag a hollow dot to add one. {_HOW.format('its settings')}"

    def _room(self, part: MovingPart, document: Document) -> QRectF:
        return QRectF(0, 0, document.bounds.right - grip(part, part.start).width(), document.bounds.bottom - 1)


class SawTool(PartTool):
    kind, offset = Saw, (0.5, 0.5)
    id, label, icon, key = "saw", "Saw", "saw-blade", "S"
    help = f"Click for a fixed saw, or drag out a path. {_HOW.format('size and period')}"

    def _room(self, part: MovingPart, document: Document) -> QRectF:
        """A saw may sit on the level's very edge, but one that is moved by whole tiles stays on the grid."""
        x, y = part.start[0] % 1, part.start[1] % 1
        return QRectF(x, y, document.bounds.right - 1, document.bounds.bottom - 1)
