"""Shows a `Sheet`."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTreeView

from studio.art import overlays
from studio.art.theme import colour
from studio.panels.targets import draw_brackets
from studio.report.sheets import Cell, Sheet
from studio.widgets import configured, tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

BAR_PIXELS, ROW_PADDING, ROOM_FOR_BARS = 3, 9, 6
_ROOT = QModelIndex()


class _Model(QAbstractTableModel):
    sheet = Sheet("", [], [])

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.sheet.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.sheet.headings)

    def cell(self, index: Index) -> Cell:
        return self.sheet.rows[index.row()][index.column()]

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        cell = self.cell(index)
        if role == Role.ForegroundRole:
            return colour(cell.tone or "text")
        return (
            cell.brief or cell.text
            if role == Role.DisplayRole
            else tip(cell.help)
            if role == Role.ToolTipRole
            else None
        )

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return self.sheet.headings[section] if role == Role.DisplayRole and section < self.columnCount() else None


class _Bars(QStyledItemDelegate):
    """Draws a rate and its interval under its text."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        model = index.model()
        if isinstance(model, _Model) and (cell := model.cell(index)).bar:
            area = QRectF(option.rect).adjusted(3, option.rect.height() - BAR_PIXELS - 2, -9, -2)
            overlays.draw_rate(painter, area, *cell.bar)
            if cell.target:
                draw_brackets(painter, area, cell.target)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, option.fontMetrics.height() + ROW_PADDING + ROOM_FOR_BARS)


class SheetView(QTreeView):
    def __init__(self) -> None:
        super().__init__()
        configured(self, rootIsDecorated=False, uniformRowHeights=True, allColumnsShowFocus=True)
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_Bars(self))
        self.header().setStretchLastSection(False)

    @property
    def sheet(self) -> Sheet:
        return self._model.sheet

    def show_sheet(self, sheet: Sheet) -> None:
        if sheet != self.sheet:
            place = self.verticalScrollBar().value()
            self._model.beginResetModel()
            self._model.sheet = sheet
            self._model.endResetModel()
            for number, heading in enumerate(sheet.headings):
                texts = {heading, *(row[number].brief or row[number].text for row in sheet.rows)}
                self.setColumnWidth(number, max(map(self.fontMetrics().horizontalAdvance, texts)) + 2 * ROW_PADDING)
            self.verticalScrollBar().setValue(place)

    def show_whole(self, sheet: Sheet) -> None:
        """For a page that scrolls by itself."""
        self.show_sheet(sheet)
        rest = self.header().sizeHint().height() + self.horizontalScrollBar().sizeHint().height() + ROW_PADDING
        self.setFixedHeight(rest + len(sheet.rows) * self.sizeHintForRow(0))

    @property
    def chosen_rows(self) -> list[int]:
        return sorted(index.row() for index in self.selectionModel().selectedRows())
