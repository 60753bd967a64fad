"""The list of findings. The chosen one opens to show its remedies."""

from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QWidget

from evolution.results.model import Finding
from studio import wording
from studio.art import overlays
from studio.art.colours import MOST_PINS
from studio.model.current import Current
from studio.model.replays import Replays
from studio.model.results import Highlight, Results
from studio.panels.remedies import RemediesView
from studio.widgets import (
    NO_FOCUS,
    NO_SCROLL_BAR,
    STRETCH,
    Panel,
    column,
    configured,
    label,
    row,
    scrolling,
    text_button,
)

BADGE_PIXELS, BADGE_DETAIL = 40, 2  # it is drawn larger than it is shown
MOST_ROWS = 200


def _badge(number: int, finding: Finding) -> QPixmap:
    pixmap = QPixmap(BADGE_PIXELS, BADGE_PIXELS)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        margin, text = (1, str(number)) if number <= MOST_PINS else (BADGE_PIXELS // 3, "")
        box = QRectF(pixmap.rect()).adjusted(margin, margin, -margin, -margin)
        overlays.draw_pin(painter, box, finding, text, QPen(Qt.PenStyle.NoPen))
    pixmap.setDevicePixelRatio(BADGE_DETAIL)
    return pixmap


def _gist(finding: Finding) -> tuple[str, int, int, bool]:
    return finding.text, finding.x, finding.y, finding.is_intended


def _set_role(widget: QWidget, role: str) -> None:
    if (widget.property("role") or "") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)
        widget.update()


class _Row(Panel):
    clicked = Signal(object)  # its finding

    def __init__(self, number: int, finding: Finding) -> None:
        super().__init__()
        self._badge, self.text = label(), label(wraps=True)
        self.setProperty("role", "row")
        self.setLayout(row(column(self._badge, STRETCH), self.text, margin=3, grows=self.text))
        self.show_finding(number, finding)

    def show_finding(self, number: int, finding: Finding) -> None:
        self.finding = finding
        self._badge.setPixmap(_badge(number, finding))
        self.text.setText(("Intended: " if finding.is_intended else "") + wording.capitalised(finding.text))
        _set_role(self.text, "dim" if finding.is_minor else "")

    def set_chosen(self, is_chosen: bool) -> None:
        _set_role(self, "chosen row" if is_chosen else "row")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit(self.finding)


class FindingsPanel(Panel):
    def __init__(self, current: Current, results: Results, replays: Replays, remedies: RemediesView) -> None:
        super().__init__()
        self._current, self._replays, self.remedies = current, replays, remedies
        self._listed, self.rows = list[Finding](), list[_Row]()
        self.chosen: Finding | None = None
        self._highlight = results.highlight
        self._heading, self._list = label(role="dim"), column(spacing=0)
        self.minor = text_button("", checkable=True)
        self.minor.toggled.connect(self._fill)
        self._scroll = scrolling(column(self._list, row(self.minor, STRETCH), STRETCH, spacing=2))
        configured(self._scroll, horizontalScrollBarPolicy=NO_SCROLL_BAR, focusPolicy=NO_FOCUS)
        self.setLayout(column(self._heading, self._scroll, grows=self._scroll))
        self._fill()
        current.analysed.connect(self._list_findings)
        current.edited.connect(self._close)
        current.switched.connect(self._close)
        results.highlighted.connect(lambda: self._follow(results.highlight))

    def _watch(self, finding: Finding) -> None:
        if self._current.analysis:
            self._replays.show_finding(self._current.analysis, finding)

    def _follow(self, highlight: Highlight) -> None:
        """A finding opens when it is clicked, here or on the canvas."""
        is_new, self._highlight = highlight is not self._highlight, highlight
        analysis, finding = self._current.analysis, highlight.finding
        if is_new and analysis and finding and finding is not self.chosen:
            self.chosen = finding
            self.minor.setChecked(self.minor.isChecked() or finding.is_minor)
            self.remedies.search(analysis, finding)
            self._open()

    def _open(self) -> None:
        """The remedies go under their finding, which goes to the top to leave them room."""
        self._list.removeWidget(self.remedies)
        self.remedies.setVisible(False)
        for number, it in enumerate(self.rows):
            it.set_chosen(it.finding is self.chosen)
            if it.finding is self.chosen:
                self._list.insertWidget(number + 1, self.remedies)
                self.remedies.setVisible(True)
                QTimer.singleShot(0, self, self._scroll_to_the_chosen)

    def _scroll_to_the_chosen(self) -> None:
        if chosen := next((it for it in self.rows if it.finding is self.chosen), None):
            self._scroll.verticalScrollBar().setValue(chosen.y())

    def _close(self) -> None:
        """The list goes back to its top, where the worst findings are."""
        if self.chosen:
            self.chosen = None
            self.remedies.forget()
            self._open()
            self._scroll.verticalScrollBar().setValue(0)

    def _fill(self) -> None:
        if self.chosen and self.chosen.is_minor and not self.minor.isChecked():
            self._close()
        self._list.removeWidget(self.remedies)
        shown = [it for it in enumerate(self._listed, 1) if self.minor.isChecked() or not it[1].is_minor][:MOST_ROWS]
        for it, entry in zip(self.rows, shown, strict=False):  # making them anew at each stroke would take a frame
            it.show_finding(*entry)
        for spare in self.rows[len(shown) :]:
            self._list.removeWidget(spare)
            spare.hide()
            spare.deleteLater()
        del self.rows[len(shown) :]
        for entry in shown[len(self.rows) :]:
            self.rows.append(_Row(*entry))
            self.rows[-1].clicked.connect(self._watch)
            self._list.addWidget(self.rows[-1])
        self._open()
        intended, minor = (sum(getattr(it, name) for it in self._listed) for name in ("is_intended", "is_minor"))
        counts = {"minor": minor - intended, "intended": intended}
        kinds = " and ".join(f"{count} {word}" for word, count in counts.items() if count)
        self.minor.setText(f"{'Hide' if self.minor.isChecked() else 'Show'} {kinds}")
        self.minor.setVisible(bool(minor))

    def _list_findings(self) -> None:
        """Until the solver has any, those of a stale probe stay, greyed out."""
        if (analysis := self._current.analysis) is None:
            self._close()
            return
        fresh, outcome = analysis.shown_findings, analysis.outcome
        findings, is_stale = fresh or (outcome.result.findings if outcome else []), analysis.looks_stale and not fresh
        if list(map(id, findings)) != list(map(id, self._listed)):
            if twin := next((it for it in findings if self.chosen and _gist(it) == _gist(self.chosen)), None):
                self.chosen = self.remedies.finding = twin  # as when a probe's result follows the solver's
            else:
                self._close()
            self._listed = findings
            self._fill()
        self._scroll.setEnabled(not is_stale)
        clean = "No trouble spots found." if outcome and not is_stale else ""
        self._heading.setText("Findings (click for remedies)" if any(not it.is_minor for it in findings) else clean)
