"""The level as the text that is saved."""

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit

from levels.text_grid import rows_of
from studio.docks.plots import LazyPanel
from studio.model.desk import Desk
from studio.widgets import column


class TextPanel(LazyPanel):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, desk.learnt)
        self.text = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.setLayout(column(self.text))

    def subject(self) -> object:
        return self.desk.document and (self.desk.document.identity, self.desk.document.revision)

    def refresh(self) -> None:
        bars = self.text.horizontalScrollBar(), self.text.verticalScrollBar()
        positions = [bar.value() for bar in bars]
        self.text.setPlainText("\n".join(rows_of(self.desk.document.draft().glyphs)) if self.desk.document else "")
        for bar, position in zip(bars, positions, strict=True):
            bar.setValue(position)
