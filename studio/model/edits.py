"""Undoable changes to a document."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QUndoCommand

from levels.draft import Draft
from levels.fixtures import Fixture


class Patch(NamedTuple):
    """Cells with a value each: a tile, or a glyph."""

    columns: NDArray[np.int64]
    rows: NDArray[np.int64]
    values: NDArray[Any]


class Written(NamedTuple):
    """Glyphs, and the fixtures that the level has with them."""

    patch: Patch
    fixtures: tuple[Fixture, ...]


class Editable(Protocol):
    def write(self, written: Written) -> None: ...
    def adopt(self, draft: Draft) -> None: ...


class _Gesture(QUndoCommand):
    """Commands with the same gesture number, such as the parts of one drag, become one undo step."""

    def __init__(self, text: str, document: Editable, gesture: int) -> None:
        super().__init__(text)
        self._document, self._gesture = document, gesture

    def id(self) -> int:
        return self._gesture


class Paint(_Gesture):
    """Keeps only the cells that it touched."""

    def __init__(self, text: str, document: Editable, before: Written, after: Written, gesture: int) -> None:
        super().__init__(text, document, gesture)
        self.changes = [(before, after)]

    def redo(self) -> None:
        for _, after in self.changes:
            self._document.write(after)

    def undo(self) -> None:
        for before, _ in reversed(self.changes):
            self._document.write(before)

    def mergeWith(self, other: QUndoCommand) -> bool:
        if isinstance(other, Paint):
            self.changes += other.changes
        return isinstance(other, Paint)


class Redraft(_Gesture):
    """A change of shape, settings or moving parts."""

    def __init__(self, text: str, document: Editable, before: Draft, after: Draft, gesture: int) -> None:
        super().__init__(text, document, gesture)
        self.before, self.after = before, after

    def redo(self) -> None:
        self._document.adopt(self.after)

    def undo(self) -> None:
        self._document.adopt(self.before)

    def mergeWith(self, other: QUndoCommand) -> bool:
        if isinstance(other, Redraft):
            self.after = other.after
        return isinstance(other, Redraft)


class Switch(QUndoCommand):
    """A change outside the level itself, such as to its project's physics."""

    def __init__(self, text: str, apply: Callable[[Any], None], before: Any, after: Any) -> None:
        super().__init__(text)
        self._apply, self._before, self._after = apply, before, after

    def redo(self) -> None:
        self._apply(self._after)

    def undo(self) -> None:
        self._apply(self._before)
