"""The answer at a glance: can it be finished, how hard is it for whom, and what to look at."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QIcon, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from evolution.analysis.metrics import skill_gap
from evolution.people.summary import People
from evolution.results.model import Finding, PersonaResult
from evolution.warm_up import is_warm
from studio import wording
from studio.art import overlays
from studio.art.colours import COLOURS, MOST_PINS
from studio.art.pictures import untinted_icon
from studio.art.theme import VERDICT_COLOURS, colour
from studio.model.analysis import Analysis
from studio.model.current import Current
from studio.model.replays import Replays
from studio.model.results import Results
from studio.panels.compare import CHANGE_COLOURS
from studio.panels.cost_line import CostLine
from studio.panels.notes import NotesList
from studio.widgets import Panel, clear, column, label, plain_list, show_text, tip

BAR_HEIGHT = 5
BADGE_PIXELS = 40


class RateBar(QWidget):
    """A persona's clear rate, with its interval."""

    def __init__(self, result: PersonaResult, is_stale: bool) -> None:
        super().__init__(
            toolTip=tip(f"{result.persona.description}\n{wording.CLEAR_RATE_HELP}\n{result.attempts} attempts.")
        )
        self._result, self._is_stale = result, is_stale
        self.text = f"{wording.percent(result.clear_rate)}  ({wording.interval(result.interval)})"
        self.text += f" of {result.attempts:,}" * isinstance(result, People)
        self.setFixedHeight(self.fontMetrics().height() + BAR_HEIGHT + 7)

    def paintEvent(self, event: QPaintEvent) -> None:
        result, width, top = self._result, self.width(), self.fontMetrics().height() + 2
        with QPainter(self) as painter:
            painter.setOpacity(0.45 if self._is_stale else 1)
            painter.setPen(colour(result.persona.colour))
            room = width - self.fontMetrics().horizontalAdvance(self.text) - 8
            name = self.fontMetrics().elidedText(result.persona.name, Qt.TextElideMode.ElideRight, room)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignLeft, name)
            painter.setPen(colour("text"))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignRight, self.text)
            bar = QRectF(0, top, width, BAR_HEIGHT)
            overlays.draw_rate(painter, bar, result.clear_rate, *result.interval, result.persona.colour)


def _badge(number: int, finding: Finding) -> QIcon:
    pixmap = QPixmap(BADGE_PIXELS, BADGE_PIXELS)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        margin, text = (1, str(number)) if number <= MOST_PINS else (BADGE_PIXELS // 3, "")
        box = QRectF(pixmap.rect()).adjusted(margin, margin, -margin, -margin)
        overlays.draw_pin(painter, box, finding, text, QPen(Qt.PenStyle.NoPen))
    return untinted_icon(pixmap)


class VerdictPanel(Panel):
    def __init__(self, current: Current, replays: Replays, results: Results) -> None:
        super().__init__()
        self._results = results
        self._current, self._replays, self._shown, self._listed = current, replays, object(), list[Finding]()
        self.verdict = label(role="heading")
        self.difficulty = label(wraps=True)
        self.change = label(wraps=True)
        self.note = label(role="dim", wraps=True)
        self._gap = label(role="dim")
        self._heading = label(role="dim")
        self.difficulty.setToolTip(tip(wording.DIFFICULTY_HELP))
        self._gap.setToolTip(tip(wording.SKILL_GAP_HELP))
        self._bars, self.not_simulated = column(spacing=2), NotesList()
        self.findings = plain_list(objectName="findings", wordWrap=True, textElideMode=Qt.TextElideMode.ElideNone)
        self.findings.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)

        self.findings.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.findings.itemClicked.connect(self._watch)
        summary = self.verdict, self.difficulty, self.change, self.note, self.not_simulated
        self.setLayout(column(*summary, self._bars, self._gap, self._heading, self.findings, margin=10, spacing=5))
        current.analysed.connect(self._refresh)

    def _watch(self, item: QListWidgetItem) -> None:
        if self._current.analysis:
            self._replays.show_finding(self._current.analysis, self._listed[self.findings.row(item)])

    def _refresh(self) -> None:
        if (analysis := self._current.analysis) is None:
            return
        verdict, outcome, is_stale = analysis.verdict, analysis.outcome, analysis.is_stale
        waiting = (
            "Not playable yet" if analysis.problem else "Checking…" if is_warm(self._current.game) else "Getting ready…"
        )
        self.verdict.setText(wording.VERDICTS[verdict] if verdict else waiting)
        self.verdict.setStyleSheet(f"color: {VERDICT_COLOURS[verdict] if verdict else COLOURS['dim']}")
        self.verdict.setToolTip(tip(wording.verdict_help(self._current.game, verdict) if verdict else ""))
        described = wording.difficulty(self._current.game, outcome.result) if outcome else ""
        comparison = None if is_stale else analysis.comparison
        if comparison:
            self.change.setStyleSheet(f"color: {COLOURS[CHANGE_COLOURS[comparison.change]]}")
        is_gap_known = outcome and len(outcome.result.personas) > 1 and outcome.result.verdict == "beatable"
        show_text(self.difficulty, wording.capitalised(described))
        show_text(self.change, wording.change(comparison) if comparison else "")
        show_text(self.note, _note(analysis))
        gap = f"Skill gap {skill_gap(outcome.result):.0%}. Results are for bots." if outcome and is_gap_known else ""
        show_text(self._gap, gap)
        self.difficulty.setEnabled(not is_stale)
        if (analysis.sources, is_stale) != self._shown:
            self._shown = analysis.sources, is_stale
            clear(self._bars)
            for result in (it for it in analysis.shown(frozenset()) if it.attempts):
                self._bars.addWidget(RateBar(result, result.is_older if isinstance(result, People) else is_stale))
                if result.cost and not isinstance(result, People):
                    self._bars.addWidget(CostLine(result.cost, self._results, is_stale))
        if analysis.env or analysis.problem:  # not at each cell of a stroke
            self.not_simulated.show_notes(analysis.notes)
        self._list_findings(analysis)

    def _list_findings(self, analysis: Analysis) -> None:
        """Until the solver has any, those of a stale probe stay, greyed out."""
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


def _note(analysis: Analysis) -> str:
    outcome, notes = analysis.outcome, []
    if analysis.own_win_holds:
        notes.append("Your own win proves it.")
    if analysis.is_stale:
        notes.append("Stale: the results below are from before your last edit. F5 updates them.")
    elif outcome and outcome.stretch:
        notes.append(f"Results are for columns {outcome.stretch.left}–{outcome.stretch.right - 1} only.")
    elif not outcome and not analysis.problem:
        notes.append("Press F5 to learn how hard it is, and where players fail.")
    return " ".join(notes)
