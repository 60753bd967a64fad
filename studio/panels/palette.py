"""The tiles that the open level's game and dialect can paint."""

from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QIcon, QPainter
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem

from levels.legend import Tile
from studio.art.pictures import sprite_icon, untinted_icon
from studio.art.theme import colour
from studio.editor.stamps import Stamps
from studio.model.current import Current
from studio.model.document import Document
from studio.widgets import Panel, column, configured, label, plain_list, tip

ICON, GRID_CELL = QSize(22, 22), QSize(28, 28)
BADGED_PIXELS = 64
MOST_LISTED = 40  # more tiles than this are shown as a grid of pictures, under a search box
CODE = Qt.ItemDataRole.UserRole


class _Entry(NamedTuple):
    code: int
    tile: Tile
    glyph: str


def _badged(icon: QIcon, glyph: str) -> QIcon:
    pixmap, half = icon.pixmap(BADGED_PIXELS), BADGED_PIXELS // 2
    corner = QRect(half, half - 6, half, half + 6)
    with QPainter(pixmap) as painter:
        font = painter.font()
        font.setPixelSize(half + 2)
        font.setBold(True)
        painter.setFont(font)
        painter.fillRect(corner, colour("void"))
        painter.setPen(colour("text"))
        painter.drawText(corner, Qt.AlignmentFlag.AlignCenter, glyph)
    return untinted_icon(pixmap)


def _found(entries: list[_Entry], typed: str) -> list[_Entry]:
    """By character, then by name or kind, and only failing those by what they do."""

    def matches(text: str) -> bool:
        return all(word in text.lower() for word in typed.lower().replace("_", " ").split())

    named = [it for it in entries if typed == it.glyph or matches(f"{it.tile.label} {it.tile.role.value}")]
    return sorted(named, key=lambda it: it.glyph != typed) or [it for it in entries if matches(it.tile.help)]


class PalettePanel(Panel):
    def __init__(self, current: Current, stamps: Stamps) -> None:
        super().__init__()
        self._current, self._stamps = current, stamps
        self.search = QLineEdit(placeholderText="Find a tile", clearButtonEnabled=True)
        self.search.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.search.setToolTip(tip("By name, character or kind: solid, hazard, pickup, enemy."))
        self.tiles = plain_list(iconSize=ICON, uniformItemSizes=True, resizeMode=QListWidget.ResizeMode.Adjust)
        self.chosen = configured(label(role="dim"), minimumWidth=1)
        self.setLayout(column(self.search, self.tiles, self.chosen, margin=3))
        self.tiles.itemPressed.connect(self._take)
        self.search.textChanged.connect(self._fill)
        self.search.returnPressed.connect(lambda: self._take(self.tiles.item(0)) if self.tiles.count() else None)
        current.switched.connect(self._fill)
        stamps.stamp_changed.connect(self._mark)
        self._fill()

    def _take(self, item: QListWidgetItem) -> None:
        self.search.clearFocus()  # so that the tools' keys work again
        self._stamps.take_tile(item.data(CODE))

    def _fill(self) -> None:
        self.tiles.clear()
        document = self._current.document
        is_large = document is not None and len(document.file.dialect.glyph_of) > MOST_LISTED
        typed = self.search.text().strip() if is_large else ""
        is_grid = is_large and not typed
        self.search.setVisible(is_large)
        self.chosen.setVisible(is_grid)
        self.tiles.setViewMode(QListWidget.ViewMode.IconMode if is_grid else QListWidget.ViewMode.ListMode)
        configured(self.tiles, movement=QListWidget.Movement.Static, gridSize=GRID_CELL if is_grid else QSize())
        self.tiles.setStyleSheet(f"QListView::item:selected {{ background: {colour('accent').name()} }}" * is_grid)
        if document:
            self._list(document, typed, is_grid)
        self._mark()

    def _list(self, document: Document, typed: str, is_grid: bool) -> None:
        """The designer's own tiles carry their characters, and in a grid come first."""
        game, dialect = document.game, document.file.dialect
        own = {*dialect.own.values(), *document.file.enemies}
        entries = [_Entry(code, game.legend.tiles[code], glyph) for code, glyph in sorted(dialect.glyph_of.items())]
        entries.sort(key=lambda it: is_grid and it.tile.name not in own)
        for code, tile, glyph in _found(entries, typed):
            icon = sprite_icon(game, tile.name)
            item = QListWidgetItem(_badged(icon, glyph) if tile.name in own else icon, "" if is_grid else tile.label)
            item.setData(CODE, code)
            item.setData(Qt.ItemDataRole.AccessibleTextRole, tile.label)
            item.setToolTip(tip(f"{tile.label}: " * is_grid + f"{tile.help}.\nWritten as {glyph}"))
            if is_grid:
                item.setSizeHint(GRID_CELL)
            self.tiles.addItem(item)

    def _mark(self) -> None:
        stamp, codes = self._stamps.stamp, [self.tiles.item(row).data(CODE) for row in range(self.tiles.count())]
        row = codes.index(stamp[0, 0]) if stamp.size == 1 and stamp[0, 0] in codes else -1
        self.tiles.setCurrentRow(row)
        self.chosen.setText(self.tiles.item(row).data(Qt.ItemDataRole.AccessibleTextRole) if row >= 0 else "")
