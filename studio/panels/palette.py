"""The tiles that the open level's game and dialect can paint, as a grid in groups."""

from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QEvent, QRect, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem

from levels.legend import AIR, Role, Tile
from studio.art.pictures import sprite_icon, untinted_icon
from studio.art.theme import colour
from studio.editor.stamps import Stamps
from studio.model.current import Current
from studio.model.document import Document
from studio.widgets import Panel, column, configured, label, plain_list, tip

ICON, GRID_CELL = QSize(22, 22), QSize(28, 28)
BADGED_PIXELS = 64
CODE, NAME = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.AccessibleTextRole
OWN = "Your own"
GROUPS = {
    Role.SOLID: "Terrain",
    Role.PLATFORM: "Terrain",
    Role.SPAWN: "Start and goal",
    Role.PARTNER: "Start and goal",
    Role.GOAL: "Start and goal",
    Role.HAZARD: "Hazards",
    Role.ENEMY: "Enemies",
    Role.PICKUP: "Pickups",
    Role.EMPTY: "Other",
}
ORDER = OWN, *GROUPS.values()


class _Entry(NamedTuple):
    code: int
    tile: Tile
    glyph: str
    group: str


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

    named = [it for it in entries if typed == it.glyph or matches(f"{it.tile.label} {it.tile.role.value} {it.group}")]
    return sorted(named, key=lambda it: it.glyph != typed) or [it for it in entries if matches(it.tile.help)]


def _entries(document: Document) -> list[_Entry]:
    """In their groups' order."""
    dialect, tiles = document.file.dialect, document.game.legend.tiles
    own = {*dialect.own.values(), *document.file.enemies}

    def group_of(code: int) -> str:
        is_terrain = code == AIR or (tiles[code].joins and tiles[code].role is Role.EMPTY)
        return OWN if tiles[code].name in own else GROUPS[Role.SOLID if is_terrain else tiles[code].role]

    entries = [_Entry(code, tiles[code], glyph, group_of(code)) for code, glyph in sorted(dialect.glyph_of.items())]
    return sorted(entries, key=lambda it: ORDER.index(it.group))


class PalettePanel(Panel):
    """What a search finds is listed with its names."""

    def __init__(self, current: Current, stamps: Stamps) -> None:
        super().__init__()
        self._current, self._stamps = current, stamps
        self.search = QLineEdit(placeholderText="Find a tile", clearButtonEnabled=True)
        self.search.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.search.setToolTip(tip("By name, character or kind: solid, hazard, pickup, enemy."))
        self.tiles = plain_list(objectName="tiles", iconSize=ICON, mouseTracking=True)
        self.tiles.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.tiles.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.chosen, self._headings = configured(label(), minimumWidth=1, indent=3), list[QListWidgetItem]()
        self.setLayout(column(self.search, self.tiles, self.chosen, margin=3, spacing=2))
        self.tiles.itemPressed.connect(self._take)
        self.tiles.itemEntered.connect(lambda item: self.chosen.setText(item.data(NAME) or ""))
        self.search.textChanged.connect(self._fill)
        self.search.returnPressed.connect(self._take_the_first)
        current.switched.connect(self._fill)
        stamps.stamp_changed.connect(self._mark)
        self._fill()

    def _take(self, item: QListWidgetItem) -> None:
        if (code := item.data(CODE)) is not None:
            self.search.clearFocus()  # so that the tools' keys work again
            self._stamps.take_tile(code)

    def _take_the_first(self) -> None:
        if self.tiles.count():
            self._take(self.tiles.item(1 if self._headings else 0))

    def _fill(self) -> None:
        self._headings = []
        self.tiles.clear()
        document, typed = self._current.document, self.search.text().strip()
        self.tiles.setFlow(QListWidget.Flow.TopToBottom if typed else QListWidget.Flow.LeftToRight)
        self.tiles.setWrapping(not typed)
        if document and typed:
            for entry in _found(_entries(document), typed):
                self._add(document, entry).setText(entry.tile.label)
        elif document:
            for group, entries in groupby(_entries(document), lambda it: it.group):
                self._headings.append(heading := QListWidgetItem(group, self.tiles))
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
                heading.setForeground(colour("dim"))
                for entry in entries:
                    self._add(document, entry).setSizeHint(GRID_CELL)
        self._widen_headings()
        self._mark()

    def _add(self, document: Document, entry: _Entry) -> QListWidgetItem:
        """The designer's own tiles carry their characters."""
        icon, tile = sprite_icon(document.game, entry.tile.name), entry.tile
        item = QListWidgetItem(_badged(icon, entry.glyph) if entry.group == OWN else icon, "", self.tiles)
        item.setData(CODE, entry.code)
        item.setData(NAME, tile.label)
        item.setToolTip(tip(f"{tile.label}: {tile.help}.\nWritten as {entry.glyph}"))
        return item

    def _widen_headings(self) -> None:
        """Each takes a whole row of the grid."""
        for heading in self._headings:
            heading.setSizeHint(QSize(self.width() - GRID_CELL.width() * 3 // 4, self.fontMetrics().height() + 5))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._widen_headings()

    def leaveEvent(self, event: QEvent) -> None:
        self._name_the_brush()

    def _mark(self) -> None:
        stamp, codes = self._stamps.stamp, [self.tiles.item(row).data(CODE) for row in range(self.tiles.count())]
        self.tiles.setCurrentRow(codes.index(stamp[0, 0]) if stamp.size == 1 and stamp[0, 0] in codes else -1)
        self._name_the_brush()

    def _name_the_brush(self) -> None:
        (rows, columns), item = self._stamps.stamp.shape, self.tiles.currentItem()
        self.chosen.setText(item.data(NAME) if item else f"A stamp of {columns}×{rows}" * (rows * columns > 1))
