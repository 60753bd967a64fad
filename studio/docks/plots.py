"""What the plotting panels share."""

import pyqtgraph
from PySide6.QtCore import Qt, Signal, SignalInstance
from PySide6.QtGui import QMouseEvent

from studio.model.desk import Desk
from studio.widgets import Panel


class Plot(pyqtgraph.PlotWidget):  # type: ignore[misc]
    """Fixed to its data, and clickable. Users' text goes only into tick labels, which are never markup."""

    clicked = Signal(float, float)

    def __init__(self, across: str = "", up: str = "") -> None:
        super().__init__(enableMenu=False)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setMinimumSize(60, 60)
        for side, text in (("bottom", across), ("left", up)):
            self.getAxis(side).enableAutoSIPrefix(False)
            if text:
                self.setLabel(side, text)

    def name_rows(self, names: list[str]) -> None:
        self.getAxis("left").setTicks([list(enumerate(names))])
        self.getAxis("left").setStyle(tickLength=0, hideOverlappingLabels=False)
        self.getAxis("left").setWidth(max(map(self.fontMetrics().horizontalAdvance, names), default=0) + 12)
        self.invertY(True)
        self.setYRange(-0.5, max(len(names), 1) - 0.5, padding=0)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            point = self.getViewBox().mapSceneToView(self.mapToScene(event.position().toPoint()))
            self.clicked.emit(point.x(), point.y())


class LazyPanel(Panel):
    """Refreshes when its signals fire, or, while it is hidden behind a tab, when it is next shown."""

    def __init__(self, desk: Desk, *signals: SignalInstance) -> None:
        super().__init__()
        self.desk, self.is_due, self._shown = desk, True, object()
        self._is_on_show = False
        for signal in signals:
            signal.connect(self.invalidate)

    def invalidate(self) -> None:
        self.is_due = True
        if self._is_on_show:
            self._catch_up()

    def set_on_show(self, is_on_show: bool) -> None:
        """Only its dock knows: behind another tab a widget still counts as visible."""
        self._is_on_show = is_on_show
        if is_on_show:
            self._catch_up()

    def _catch_up(self) -> None:
        if self.is_due:
            self.is_due = False
            if (subject := self.subject()) is None or subject != self._shown:
                self._shown = subject
                self.refresh()

    def subject(self) -> object:
        """All that the panel depends on, so that it can skip a refresh; None to refresh every time."""
        return self.desk.outcome, self.desk.options.now.hidden_personas

    def refresh(self) -> None:
        raise NotImplementedError
