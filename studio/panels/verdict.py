"""The answer at a glance: can it be finished, how hard is it for whom, and what to look at."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from evolution.analysis.metrics import skill_gap
from evolution.analysis.targets import TargetCheck
from evolution.people.plays import PlayedLevel
from evolution.people.summary import People
from evolution.results.model import PersonaResult
from evolution.warm_up import is_warm
from studio import wording
from studio.art import overlays
from studio.art.colours import COLOURS
from studio.art.theme import VERDICT_COLOURS, colour
from studio.model.analysis import Analysis
from studio.model.current import Current
from studio.model.results import Results
from studio.panels.compare import CHANGE_COLOURS
from studio.panels.cost_line import CostLine
from studio.panels.findings import FindingsPanel
from studio.panels.notes import NotesList
from studio.panels.targets import BRACKET_PIXELS, TargetsLine, draw_target
from studio.widgets import STRETCH, Panel, clear, column, label, row, show_text, tip

BAR_HEIGHT = 3


class RateBar(QWidget):
    """A persona's clear rate, with its interval."""

    def __init__(self, result: PersonaResult, is_stale: bool, target: TargetCheck | None = None) -> None:
        super().__init__(
            toolTip=tip(f"{result.persona.description}\n{wording.CLEAR_RATE_HELP}\n{result.attempts} attempts.")
        )
        self._result, self._is_stale, self.target = result, is_stale, target
        self.text = f"{wording.percent(result.clear_rate)}  ({wording.interval(result.interval)})"
        self.text += f" of {result.attempts:,}" * isinstance(result, People)
        self.setFixedHeight(self.fontMetrics().height() + BAR_HEIGHT + 1 + BRACKET_PIXELS * bool(target))

    def paintEvent(self, event: QPaintEvent) -> None:
        result, width, top = self._result, self.width(), self.fontMetrics().height()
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
            if self.target:
                beside = QRectF(self.fontMetrics().horizontalAdvance(name), 0, 0, top)
                beside.setRight(room)
                draw_target(painter, bar, beside, self.target)


class VerdictPanel(Panel):
    def __init__(self, current: Current, results: Results, findings: FindingsPanel) -> None:
        super().__init__()
        self._results = results
        self._current, self._shown, self.findings = current, object(), findings
        self.verdict = label(role="heading")
        self.difficulty = label(wraps=True)
        self.change = label(wraps=True)
        self.note = label(role="dim", wraps=True)
        self._gap = label(role="dim")
        self.difficulty.setToolTip(tip(wording.DIFFICULTY_HELP))
        self._gap.setToolTip(tip(wording.SKILL_GAP_HELP))
        self.targets = TargetsLine(current)
        self._bars, self.not_simulated = column(spacing=0), NotesList()
        summary = row(self.verdict, STRETCH, self._gap), self.difficulty, self.change, self.note, self.not_simulated
        self.setLayout(column(*summary, self._bars, self.targets, findings, margin=6, spacing=3, grows=findings))
        current.analysed.connect(self._refresh)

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
        played = PlayedLevel.of(analysis.document.file, outcome.env.level) if outcome else None
        reviewed = analysis.reviewed
        described = wording.difficulty(self._current.game, outcome.result, played) if outcome else ""
        comparison = None if is_stale else analysis.comparison
        if comparison:
            self.change.setStyleSheet(f"color: {COLOURS[CHANGE_COLOURS[comparison.change]]}")
        is_gap_known = outcome and len(outcome.result.personas) > 1 and outcome.result.verdict == "beatable"
        show_text(self.difficulty, wording.capitalised(described))
        show_text(self.change, wording.change(comparison) if comparison else "")
        show_text(self.note, _note(analysis))
        gap = f"Bots' skill gap {skill_gap(outcome.result):.0%}" if outcome and is_gap_known else ""
        show_text(self._gap, gap)
        self.difficulty.setEnabled(not is_stale)
        if (shown := (analysis.sources, is_stale, reviewed and reviewed.targets)) != self._shown:
            self._shown = shown
            clear(self._bars)
            for result in (it for it in analysis.shown(frozenset()) if it.attempts):
                target = reviewed.target_of(result.persona.name) if reviewed else None
                is_old = result.is_older if isinstance(result, People) else is_stale
                self._bars.addWidget(RateBar(result, is_old, target))
                if result.cost and not isinstance(result, People):
                    self._bars.addWidget(CostLine(result.cost, self._results, is_stale))
        if analysis.env or analysis.problem:  # not at each cell of a stroke
            self.not_simulated.show_notes(analysis.notes)


def _note(analysis: Analysis) -> str:
    outcome, notes = analysis.outcome, []
    if analysis.own_win_holds:
        notes.append("Your own win proves it.")
    if analysis.is_stale:
        notes.append("Stale since your last edit. F5 updates this.")
    elif outcome and outcome.stretch:
        notes.append(f"Results are for columns {outcome.stretch.left}–{outcome.stretch.right - 1} only.")
    elif not outcome and not analysis.problem:
        notes.append("Press F5 to learn how hard it is, and where players fail.")
    return " ".join(notes)
