"""The answer at a glance: can it be finished, how hard is it for whom, and what to look at."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from evolution.analysis.metrics import skill_gap
from evolution.analysis.targets import TargetCheck
from evolution.people.plays import PlayedLevel
from evolution.people.summary import People
from evolution.results.estimate import Estimate, PersonaEstimate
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
from studio.widgets import STRETCH, Panel, clear, column, label, row, set_tint, show_text, tip

BAR_HEIGHT = 3
ESTIMATE_HELP = "A quick estimate. The final result replaces it."


class RateBar(QWidget):
    """A persona's clear rate, with its interval."""

    def __init__(
        self, result: PersonaResult | PersonaEstimate, is_stale: bool, target: TargetCheck | None = None
    ) -> None:
        super().__init__()
        self.target = target
        self.setFixedHeight(self.fontMetrics().height() + BAR_HEIGHT + 1 + BRACKET_PIXELS * bool(target))
        self.show_rate(result, is_stale)

    def show_rate(self, result: PersonaResult | PersonaEstimate, is_stale: bool) -> None:
        self.result, self._is_stale = result, is_stale
        if isinstance(result, PersonaEstimate):
            self.text, self._interval = f"≈ {wording.percent(result.clear_rate)}", (0.0, 0.0)
            self.setToolTip(tip(f"{result.persona.description}\n{ESTIMATE_HELP}"))
        else:
            self.text = f"{wording.percent(result.clear_rate)}  ({wording.interval(result.interval)})"
            self.text += f" of {result.attempts:,}" * isinstance(result, People)
            self._interval = result.interval
            self.setToolTip(
                tip(f"{result.persona.description}\n{wording.CLEAR_RATE_HELP}\n{result.attempts} attempts.")
            )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        result, width, top = self.result, self.width(), self.fontMetrics().height()
        with QPainter(self) as painter:
            painter.setOpacity(0.45 if self._is_stale else 1)
            painter.setPen(colour(result.persona.colour))
            room = width - self.fontMetrics().horizontalAdvance(self.text) - 8
            name = self.fontMetrics().elidedText(result.persona.name, Qt.TextElideMode.ElideRight, room)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignLeft, name)
            painter.setPen(colour("text"))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignRight, self.text)
            bar = QRectF(0, top, width, BAR_HEIGHT)
            overlays.draw_rate(painter, bar, result.clear_rate, *self._interval, result.persona.colour)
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
        self._rates: dict[str, RateBar] = {}
        self._bars, self.not_simulated = column(spacing=0), NotesList()
        summary = row(self.verdict, STRETCH, self._gap), self.difficulty, self.change, self.note, self.not_simulated
        self.setLayout(column(*summary, self._bars, self.targets, findings, margin=6, spacing=3, grows=findings))
        current.analysed.connect(self._refresh)

    def _refresh(self) -> None:
        if (analysis := self._current.analysis) is None:
            return
        verdict, game = analysis.shown_verdict, self._current.game
        waiting = "Not playable yet" if analysis.problem else "Checking…" if is_warm(game) else "Getting ready…"
        self.verdict.setText(wording.VERDICTS[verdict] if verdict else waiting)
        set_tint(self.verdict, VERDICT_COLOURS[verdict] if verdict else COLOURS["dim"])
        self.verdict.setToolTip(tip(wording.verdict_help(game, verdict) if verdict else ""))
        if analysis.estimate:
            self._show_estimate(analysis.estimate)
        elif analysis.looks_stale or not analysis.is_stale:  # or else the last figures stand for a moment
            self._show_probe(analysis)
        show_text(self.note, _note(analysis))
        self._show_rates(analysis)
        if analysis.env or analysis.problem:  # not at each cell of a stroke
            self.not_simulated.show_notes(analysis.notes)

    def _show_estimate(self, estimate: Estimate) -> None:
        """In the room that the probe's figures had, so that nothing below them jumps."""
        for line in (self.difficulty, self.change):
            line.setMinimumHeight(0 if line.isHidden() else line.height())
        show_text(self.difficulty, wording.estimated_difficulty(estimate))
        self.difficulty.setEnabled(True)
        set_tint(self.change, COLOURS["dim"])
        show_text(self.change, wording.estimated_change(estimate))

    def _show_probe(self, analysis: Analysis) -> None:
        outcome, is_stale = analysis.outcome, analysis.is_stale
        played = PlayedLevel.of(analysis.document.file, outcome.env.level) if outcome else None
        described = wording.difficulty(self._current.game, outcome.result, played) if outcome else ""
        comparison = None if is_stale else analysis.comparison
        if comparison:
            set_tint(self.change, COLOURS[CHANGE_COLOURS[comparison.change]])
        for line in (self.difficulty, self.change):
            line.setMinimumHeight(0)
        is_gap_known = outcome and len(outcome.result.personas) > 1 and outcome.result.verdict == "beatable"
        show_text(self.difficulty, wording.capitalised(described))
        show_text(self.change, wording.change(comparison) if comparison else "")
        show_text(self._gap, f"Bots' skill gap {skill_gap(outcome.result):.0%}" if outcome and is_gap_known else "")
        self.difficulty.setEnabled(not is_stale)

    def _show_rates(self, analysis: Analysis) -> None:
        reviewed, is_stale = analysis.reviewed, analysis.looks_stale
        estimates = analysis.estimate.personas if analysis.estimate else {}
        has_old_estimate = not estimates and any(isinstance(it.result, PersonaEstimate) for it in self._rates.values())
        if (shown := (analysis.sources, is_stale, reviewed and reviewed.targets)) != self._shown or has_old_estimate:
            self._shown, self._rates = shown, {}
            clear(self._bars)
            for result in (it for it in analysis.shown(frozenset()) if it.attempts):
                target = reviewed.target_of(result.persona.name) if reviewed else None
                self._add_bar(RateBar(result, result.is_older if isinstance(result, People) else is_stale, target))
                if result.cost and not isinstance(result, People):
                    self._bars.addWidget(CostLine(result.cost, self._results, is_stale))
        for name, it in estimates.items():
            if name not in self._rates:
                self._add_bar(RateBar(it, False))
            elif self._rates[name].result is not it:
                self._rates[name].show_rate(it, False)

    def _add_bar(self, bar: RateBar) -> None:
        self._rates[bar.result.persona.name] = bar
        self._bars.addWidget(bar)


def _note(analysis: Analysis) -> str:
    outcome, notes, is_coming = analysis.outcome, [], analysis.is_followed or analysis.is_being_probed
    if analysis.own_win_holds:
        notes.append("Your own win proves it.")
    if analysis.is_stale and not is_coming:
        notes.append("Stale since your last edit. F5 updates this.")
    elif outcome and outcome.stretch and not analysis.is_stale:
        notes.append(f"Results are for columns {outcome.stretch.left}–{outcome.stretch.right - 1} only.")
    elif not (outcome or analysis.problem or is_coming):
        notes.append("Press F5 to learn how hard it is, and where players fail.")
    return " ".join(notes)
