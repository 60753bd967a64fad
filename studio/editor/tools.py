"""The painting tools. Each press, drag and release is one undo step."""

from math import floor
from typing import ClassVar, NamedTuple

import numpy as np

from levels.shapes import Box, Cell, Cells, connected, line
from studio.editor.stamps import Stamps, block, erased
from studio.keys import key_name
from studio.model.document import Document
from studio.model.edits import Patch, new_gesture


class Pointer(NamedTuple):
    document: Document
    x: float  # in tiles
    y: float
    shift: bool = False

    @property
    def cell(self) -> Cell:
        return floor(self.x), floor(self.y)

    @property
    def is_on_the_level(self) -> bool:
        return self.document.bounds.holds(self.cell)


class Tool:
    id: ClassVar[str]  # of its command
    label: ClassVar[str]
    icon: ClassVar[str]
    key: ClassVar[str]
    help: ClassVar[str]
    uses_stamp: ClassVar[bool] = False
    ignores_results: ClassVar[bool] = False  # a click on a hot cell is the tool's, and starts no replay

    def __init__(self, stamps: Stamps) -> None:
        self.stamps = stamps
        self.anchor: Cell | None = None  # where the button went down, while it is down

    @classmethod
    def suits(cls, document: Document) -> bool:
        return True

    def box(self, pointer: Pointer) -> Box | None:
        """What has been dragged out so far, on the level."""
        bounds = pointer.document.bounds
        return Box.between(self.anchor or pointer.cell, pointer.cell).within(bounds.right, bounds.bottom)

    def press(self, pointer: Pointer) -> None:
        self.anchor = pointer.cell

    def drag(self, pointer: Pointer) -> None:
        pass

    def release(self, pointer: Pointer) -> None:
        self.cancel()

    def cancel(self) -> None:
        self.anchor = None

    def preview(self, pointer: Pointer) -> Patch | None:
        """What letting go, or a click, would paint."""
        return None


class Brush(Tool):
    id, label, icon, key, uses_stamp = "brush", "Brush", "brush", "B", True
    help = "Shift+click draws a line from the last point. Right-click picks a tile; right-drag picks a stamp."

    _last: Cell | None = None
    _gesture = 0

    def _patch(self, cells: Cells) -> Patch:
        return self.stamps.stamped(cells)

    def preview(self, pointer: Pointer) -> Patch:
        joins = self._last is not None and (pointer.shift or self.anchor is not None)
        return self._patch(line(self._last if joins and self._last else pointer.cell, pointer.cell))

    def press(self, pointer: Pointer) -> None:
        self._gesture = new_gesture()
        self.drag(pointer)
        super().press(pointer)

    def drag(self, pointer: Pointer) -> None:
        """Joins the pointer's samples, so that a fast stroke has no gaps."""
        pointer.document.paint(self.label, self.preview(pointer), self._gesture)
        self._last = pointer.cell


class Eraser(Brush):
    id, label, icon, key, uses_stamp = "eraser", "Eraser", "eraser", "E", False
    help = "Shift+click erases a line from the last point."

    def _patch(self, cells: Cells) -> Patch:
        return erased(cells)


class ShapeTool(Tool):
    """Shown while it is dragged out, and painted on release."""

    uses_stamp = True

    def release(self, pointer: Pointer) -> None:
        if self.anchor and (patch := self.preview(pointer)):
            pointer.document.paint(self.label, patch)
        super().release(pointer)


class Line(ShapeTool):
    id, label, icon, key, help = "line", "Line", "vector-line", "L", "Drag from end to end."

    def preview(self, pointer: Pointer) -> Patch:
        return self.stamps.stamped(line(self.anchor or pointer.cell, pointer.cell))


class Rectangle(ShapeTool):
    id, label, icon, key, help = "rectangle", "Rectangle", "rectangle", "P", "Drag from corner to corner."

    def preview(self, pointer: Pointer) -> Patch | None:
        return self.stamps.pattern(box.cells) if (box := self.box(pointer)) else None


class Fill(ShapeTool):
    id, label, icon, key = "fill", "Fill", "format-color-fill", "F"
    help = "Fills the tiles that touch and match, inside the selection if you click there."

    _region: tuple[object, Cells] | None = None

    def _cells(self, pointer: Pointer) -> Cells:
        """Kept while the pointer stays inside, since finding them on a large level takes more than a frame."""
        document, (x, y) = pointer.document, pointer.cell
        box = document.selection if document.selection and document.selection.holds(pointer.cell) else document.bounds
        key = document.identity, document.revision, box
        if not (
            self._region and self._region[0] == key and np.any((self._region[1][0] == x) & (self._region[1][1] == y))
        ):
            columns, rows = connected(document.tiles[box.slices], (x - box.left, y - box.top))
            self._region = key, (columns + box.left, rows + box.top)
        return self._region[1]

    def preview(self, pointer: Pointer) -> Patch | None:
        return self.stamps.pattern(self._cells(pointer)) if pointer.is_on_the_level else None


class Picker(Tool):
    id, label, icon, key = "picker", "Picker", "eyedropper-variant", "I"
    help = "Click for a tile or drag for a stamp. The right button does this with any tool."

    def release(self, pointer: Pointer) -> None:
        box = self.anchor and self.box(pointer)
        super().release(pointer)
        if box:
            self.stamps.take(pointer.document.tiles[box.slices])


class Select(Tool):
    id, label, icon, key = "select", "Select", "selection-drag", "R"
    help = (
        f"Drag to select, then drag inside to move. X and Y flip, {key_name('Del')} erases, "
        f"{key_name('Shift+F5')} probes only the selection."
    )

    _moving: Box | None = None

    def press(self, pointer: Pointer) -> None:
        super().press(pointer)
        selection = pointer.document.selection
        self._moving = selection if selection and selection.holds(pointer.cell) else None
        if not self._moving:
            pointer.document.select(None)

    def _destination(self, pointer: Pointer) -> Box | None:
        """Kept on the level, so that a move loses no tiles."""
        if not (self._moving and self.anchor):
            return None
        box, bounds = self._moving, pointer.document.bounds
        dx = min(max(pointer.cell[0] - self.anchor[0], -box.left), bounds.right - box.right)
        dy = min(max(pointer.cell[1] - self.anchor[1], -box.top), bounds.bottom - box.bottom)
        return box.moved(dx, dy)

    def drag(self, pointer: Pointer) -> None:
        if self.anchor and not self._moving:
            pointer.document.select(Box.between(self.anchor, pointer.cell))

    def preview(self, pointer: Pointer) -> Patch | None:
        if not (self._moving and (destination := self._destination(pointer))):
            return None
        carried = block(pointer.document.contents_of(self._moving)[0], destination.left, destination.top)
        return Patch(*map(np.concatenate, zip(erased(self._moving.cells), carried, strict=True)))

    def release(self, pointer: Pointer) -> None:
        if self._moving and (patch := self.preview(pointer)):
            glyphs = pointer.document.contents_of(self._moving)[1].ravel()
            pointer.document.paint("Move", patch, spelling=np.concatenate([np.full_like(glyphs, " "), glyphs]))
            pointer.document.select(self._destination(pointer))
        super().release(pointer)
