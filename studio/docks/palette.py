"""The tiles that the open level's game and dialect can paint."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from studio.art.pictures import sprite_icon
from studio.editor.easel import Easel
from studio.model.desk import Desk
from studio.widgets import Panel, column, configured, tip

ICON_PIXELS = 22
CODE = Qt.ItemDataRole.UserRole


class PalettePanel(Panel):
    def __init__(self, desk: Desk, easel: Easel) -> None:
        super().__init__()
        self._desk, self._easel = desk, easel
        self.tiles = configured(
            QListWidget(),
            iconSize=QSize(ICON_PIXELS, ICON_PIXELS),
            uniformItemSizes=True,
            focusPolicy=Qt.FocusPolicy.NoFocus,
        )
        self.tiles.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(self.tiles, margin=3))
        self.tiles.itemPressed.connect(lambda item: easel.take_tile(item.data(CODE)))
        desk.switched.connect(self._fill)
        easel.stamp_changed.connect(self._mark)

    def _fill(self) -> None:
        self.tiles.clear()
        if document := self._desk.document:
            for code, glyph in sorted(document.file.dialect.glyph_of.items()):
                tile = document.game.legend.tiles[code]
                item = QListWidgetItem(sprite_icon(document.game, tile.name), tile.label, self.tiles)
                item.setData(CODE, code)
                item.setToolTip(tip(f"{tile.help}.\nWritten as {glyph}"))
        self._mark()

    def _mark(self) -> None:
        stamp = self._easel.stamp
        rows = [
            row
            for row in range(self.tiles.count())
            if stamp.size == 1 and self.tiles.item(row).data(CODE) == stamp[0, 0]
        ]
        self.tiles.setCurrentRow(rows[0] if rows else -1)
