"""Draws named regions on the level, and pins notes to it."""

from itertools import count
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QApplication, QWidget

from levels.intent import MOST_ANNOTATIONS, CanvasNote, Region
from levels.level import MovingPart
from levels.shapes import Box
from studio.editor.part_tools import Handle, PartTool
from studio.editor.tools import Pointer, Tool
from studio.forms import edit_in_dialog
from studio.model.document import Document
from studio.model.edits import NO_GESTURE, new_gesture

EDGE_REACH = 0.3  # tiles, on each side of a region's edge
EDGES = range(4)  # as a Box orders them


class _AnnotationTool(PartTool):
    most, ignores_results = MOST_ANNOTATIONS, True

    @classmethod
    def suits(cls, document: Document) -> bool:
        return True

    def _has_room(self, pointer: Pointer) -> bool:
        return pointer.is_on_the_level and len(pointer.document.parts(self.kind)) < self.most

    def _ask_for(self, field: str, document: Document, number: int, part: MovingPart, gesture: int) -> None:
        parent = QApplication.activeWindow() or QWidget()
        edit_in_dialog(parent, self.label, part, lambda it: self.put(document, "Add", number, it, gesture), [field])


class _Grip(NamedTuple):
    number: int
    region: Region  # as it was when taken hold of
    edges: list[int]  # those that move; none if the whole does


class RegionTool(_AnnotationTool):
    kind = Region
    id, label, icon, key = "region", "Region", "selection-marker", "G"
    help = (
        "Drag out a region, which names the findings in it. Drag it, or its edges. "
        "Shift+drag starts one inside another. Double-click renames; right-click removes."
    )

    _grip: _Grip | None = None
    _new: int | None = None  # the number of the one that is being dragged out
    _gesture = NO_GESTURE

    def handle_at(self, pointer: Pointer) -> Handle | None:
        """The smallest region here."""
        boxes = [it.bounds for it in pointer.document.parts(self.kind)]
        areas = (QRectF(it.left, it.top, it.width, it.height) for it in boxes)
        reach = -EDGE_REACH, -EDGE_REACH, EDGE_REACH, EDGE_REACH
        here = [number for number, it in enumerate(areas) if it.adjusted(*reach).contains(pointer.x, pointer.y)]
        return Handle(min(here, key=lambda it: boxes[it].width * boxes[it].height), 0) if here else None

    def press(self, pointer: Pointer) -> None:
        Tool.press(self, pointer)
        regions, self._gesture, self._grip, self._new = pointer.document.intent.regions, new_gesture(), None, None
        if not pointer.shift and (handle := self.handle_at(pointer)):
            region, place = regions[handle.number], (pointer.x, pointer.y)
            edges = [it for it in EDGES if abs(region.bounds[it] - place[it % 2]) <= EDGE_REACH]
            self._grip = _Grip(handle.number, region, edges)
        elif self._has_room(pointer):
            self._new = len(regions)

    def drag(self, pointer: Pointer) -> None:
        document, regions = pointer.document, pointer.document.intent.regions
        if self._grip:
            number, region, edges = self._grip
            box = _resized(region.bounds, edges, pointer) if edges else self._moved(region.bounds, pointer)
            if box != regions[number].bounds:
                self.put(document, "Resize" if edges else "Move", number, Region.of(box, region.name), self._gesture)
        elif (
            self._new is not None
            and (drawn := self.box(pointer))
            and (pointer.cell != self.anchor or regions[self._new :])
        ):
            taken = {it.name for it in regions[: self._new]}
            name = next(name for number in count(1) if (name := f"Region {number}") not in taken)
            self.put(document, "Add", self._new, Region.of(drawn, name), self._gesture)

    def _moved(self, box: Box, pointer: Pointer) -> Box:
        bounds, (x, y) = pointer.document.bounds, self.anchor or pointer.cell
        dx = max(min(pointer.cell[0] - x, max(bounds.right - box.right, 0)), -box.left)
        dy = max(min(pointer.cell[1] - y, max(bounds.bottom - box.bottom, 0)), -box.top)
        return box.moved(dx, dy)

    def release(self, pointer: Pointer) -> None:
        super().release(pointer)
        if self._new is not None and (added := pointer.document.intent.regions[self._new :]):
            self._ask_for("name", pointer.document, self._new, added[0], self._gesture)


def _resized(box: Box, edges: list[int], pointer: Pointer) -> Box:
    """It keeps at least one cell, and its edges stay on the level."""
    sides, bounds = list(box), pointer.document.bounds
    for edge in edges:
        at, opposite = round((pointer.x, pointer.y)[edge % 2]), box[(edge + 2) % 4]
        sides[edge] = max(min(at, opposite - 1), 0) if edge < 2 else max(min(at, bounds[edge]), opposite + 1)
    return Box(*sides)


class NoteTool(_AnnotationTool):
    kind = CanvasNote
    id, label, icon, key = "note", "Note", "note-text-outline", "N"
    help = "Click to pin a note. Drag moves it; double-click edits; right-click removes."

    def handle_at(self, pointer: Pointer) -> Handle | None:
        here = [number for number, it in enumerate(pointer.document.intent.notes) if it.cell == pointer.cell]
        return Handle(here[-1], 0) if here else None

    def press(self, pointer: Pointer) -> None:
        self._held = None
        if self.handle_at(pointer):
            super().press(pointer)
        else:
            Tool.press(self, pointer)

    def release(self, pointer: Pointer) -> None:
        is_new = self._held is None and self.anchor is not None and self._has_room(pointer)
        super().release(pointer)
        if is_new:
            blank = CanvasNote.model_construct(start=pointer.cell, end=pointer.cell, text="")
            self._ask_for("text", pointer.document, len(pointer.document.intent.notes), blank, NO_GESTURE)

    def _room(self, part: MovingPart, document: Document) -> QRectF:
        return QRectF(0, 0, document.bounds.right - 1, document.bounds.bottom - 1)
