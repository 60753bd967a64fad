"""The list of findings."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from evolution.results.model import Finding
from studio import wording
from studio.art import overlays
from studio.art.colours import MOST_PINS
from studio.art.pictures import untinted_icon
from studio.model.current import Current
from studio.model.replays import Replays
from studio.widgets import Panel, column, label, plain_list

BADGE_PIXELS = 40


def _badge(number: int, finding: Finding) -> QIcon:
    pixmap = QPixmap(BADGE_PIXELS, BADGE_PIXELS)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        margin, text = (1, str(number)) if number <= MOST_PINS else (BADGE_PIXELS // 3, "")
        box = QRectF(pixmap.rect()).adjusted(margin, margin, -margin, -margin)
        overlays.draw_pin(painter, box, finding, text, QPen(Qt.PenStyle.NoPen))
    return untinted_icon(pixmap)


class FindingsPanel(Panel):
    def __init__(self, current: Current, replays: Replays) -> None:
        super().__init__()
        self._current, self._replays, self._listed = current, replays, list[Finding]()
        self._heading = label(role="dim")
        self.findings = plain_list(objectName="findings", wordWrap=True, textElideMode=Qt.TextElideMode.ElideNone)
        self.findings.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.findings.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.findings.itemClicked.connect(self._watch)
        self.setLayout(column(self._heading, self.findings))
        current.analysed.connect(self._list_findings)

    def _watch(self, item: QListWidgetItem) -> None:
        if self._current.analysis:
            self._replays.show_finding(self._current.analysis, self._listed[self.findings.row(item)])

    def _list_findings(self) -> None:
        """Until the solver has any, those of a stale probe stay, greyed out."""
        if (analysis := self._current.analysis) is None:
            return
        fresh, outcome = analysis.fresh_findings, analysis.outcome
        findings, is_stale = fresh or (outcome.result.findings if outcome else []), analysis.is_stale and not fresh
        if list(map(id, findings)) != list(map(id, self._listed)):
            self._listed = findings
            self.findings.clear()
            for number, finding in enumerate(findings, 1):
                QListWidgetItem(_badge(number, finding), wording.capitalised(finding.text), self.findings)
        self.findings.setEnabled(not is_stale)
        is_clean = outcome and not is_stale
        self._heading.setText(
            "Findings (click to watch)" if findings else "No trouble spots found." if is_clean else ""
        )
