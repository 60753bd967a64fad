"""What the level costs one persona, under its clear rate."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel

from evolution.results.model import Cost
from studio import cost_wording
from studio.model.results import Highlight, Results
from studio.widgets import configured, tip

GAP_PIXELS = 3  # before the next persona


class CostLine(QLabel):
    """One line. A click points out the costliest stretch."""

    def __init__(self, cost: Cost, results: Results, is_stale: bool) -> None:
        super().__init__()
        self._results, self._worst = results, cost_wording.worth_naming(cost)
        text, help = cost_wording.to_finish(cost), cost_wording.COST_HELP
        if self._worst:
            text += f"; worst: {self._worst.label}"
            help += f"\nCostliest stretch: {cost_wording.costliest(cost)}. Click to see it."
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        configured(self, textFormat=Qt.TextFormat.PlainText, minimumWidth=1, toolTip=tip(help), enabled=not is_stale)
        self.setProperty("role", "small")
        self.setText(text)
        self.setContentsMargins(0, 0, 0, GAP_PIXELS)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(
                self.rect(), self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._worst:
            self._results.point_out(Highlight((self._worst.entry, self._worst.exit)))
