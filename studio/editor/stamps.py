"""What the tools share: the current stamp, stored stamps, and the clipboard."""

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from engines.game import Game
from levels.errors import InputError
from levels.legend import AIR, Legend, Role, Tiles
from levels.shapes import Box, Cells
from levels.text_grid import TextGrid, rows_of
from studio.keys import key_name
from studio.model.current import Current
from studio.model.document import Document
from studio.model.edits import Patch
from studio.model.messages import Messages
from studio.model.stored_stamp import StoredStamp


def flipped(tiles: Tiles, legend: Legend, sideways: bool) -> Tiles:
    """Each tile also becomes its mirror image, as a slope or a turn must."""
    names = [(tile.mirror_image if sideways else tile.upside_down) or tile.name for tile in legend.tiles]
    return np.array([legend.codes[name] for name in names], np.uint8)[np.flip(tiles, int(sideways))]


def block(tiles: Tiles, left: int, top: int) -> Patch:
    return Patch(*Box(left, top, left + tiles.shape[1], top + len(tiles)).cells, tiles.ravel())


def erased(cells: Cells) -> Patch:
    return Patch(*cells, np.full(len(cells[0]), AIR, np.uint8))


class Stamps(QObject):
    stamp_changed = Signal()
    stored_changed = Signal()
    wants_brush = Signal()

    def __init__(self, current: Current, messages: Messages) -> None:
        super().__init__()
        self._current, self._messages = current, messages
        self._game: Game | None = None
        self.stamp: Tiles = np.zeros((1, 1), np.uint8)
        self.stored: dict[str, dict[int, StoredStamp]] = {}  # by game and slot
        current.switched.connect(self._follow_game)

    def _follow_game(self) -> None:
        if (document := self._current.document) and document.game is not self._game:
            self._game = document.game
            self.stamp = np.array([[document.game.legend.first(Role.SOLID, Role.PLATFORM)]], np.uint8)
            self.stamp_changed.emit()

    def take(self, stamp: Tiles) -> None:
        self.stamp = stamp.copy()
        self.stamp_changed.emit()
        self.wants_brush.emit()

    def take_tile(self, code: int) -> None:
        self.take(np.array([[code]], np.uint8))

    def stamped(self, cells: Cells) -> Patch:
        """The stamp, centred on each cell in turn."""
        rows, columns = self.stamp.shape
        one = block(self.stamp, -(columns // 2), -(rows // 2))
        across, down = cells[0][:, None] + one.columns, cells[1][:, None] + one.rows
        return Patch(across.ravel(), down.ravel(), np.tile(one.values, len(cells[0])))

    def pattern(self, cells: Cells) -> Patch:
        """The stamp, repeated over the cells."""
        (rows, columns), (across, down) = self.stamp.shape, cells
        return Patch(across, down, self.stamp[(down - down.min()) % rows, (across - across.min()) % columns])

    def store(self, document: Document, slot: int) -> None:
        tiles = document.tiles[document.selection.slices] if document.selection else self.stamp
        self.stored.setdefault(document.game.name, {})[slot] = StoredStamp.of(tiles, document.game.legend)
        self.stored_changed.emit()
        self._messages.status(f"Stored as stamp {slot}. Press {slot} to use it.")

    def recall(self, document: Document, slot: int) -> None:
        if (stamp := self.stored.get(document.game.name, {}).get(slot)) is None:
            key = key_name(f"Ctrl+{slot}")
            self._messages.status(f"Stamp {slot} is empty. {key} stores the selection or the brush there.")
        else:
            self.take(stamp.tiles(document.game.legend))

    def flip(self, document: Document, sideways: bool) -> None:
        """The selection if there is one, or else the stamp."""
        if box := document.selection:
            tiles, glyphs = document.contents_of(box)
            patch = block(flipped(tiles, document.game.legend, sideways), box.left, box.top)
            document.paint("Flip", patch, spelling=np.flip(glyphs, int(sideways)).ravel())
        else:
            self.take(flipped(self.stamp, document.game.legend, sideways))

    def copy(self, document: Document) -> None:
        if box := document.selection:
            _, glyphs = document.contents_of(box)
            # Spaces would be lost from the ends of lines.
            glyphs[np.char.isspace(glyphs)] = document.file.dialect.glyph_of[AIR]
            QGuiApplication.clipboard().setText("".join(f"{row}\n" for row in rows_of(glyphs)))

    def delete(self, document: Document, text: str = "Delete") -> None:
        if document.selection:
            document.paint(text, erased(document.selection.cells))

    def cut(self, document: Document) -> None:
        self.copy(document)
        self.delete(document, "Cut")

    def paste(self, document: Document) -> None:
        """As in Tiled, what is pasted becomes the brush."""
        try:
            text = QGuiApplication.clipboard().text().encode(errors="replace")
            self.take(document.file.dialect.read(TextGrid(text).glyphs))
        except InputError as error:
            self._messages.status(f"Nothing was pasted: {error.problem}.")
        else:
            document.select(None)
            self._messages.status("Click to place what you pasted.")
