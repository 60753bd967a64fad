"""The remedies of the chosen finding, each shown as soon as it has been measured."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout

from evolution.analysis.intent import can_be_intended
from evolution.analysis.people import PEOPLE_ONLY
from evolution.analysis.targets import rates_differ
from evolution.jobs import JobContext, usable_cores
from evolution.results.model import Finding, ProbeResult
from evolution.suggest.remedies import Remedy, remedies_for
from evolution.suggest.screening import Original
from studio import wording
from studio.art.theme import colour
from studio.jobs import Jobs, JobSlot
from studio.model.analysis import Analysis
from studio.model.document import Document
from studio.model.messages import Messages
from studio.model.results import Results
from studio.panels.edit_card import EditCard
from studio.probing.probes import Probes
from studio.widgets import NO_FOCUS, STRETCH, Panel, clear, column, configured, label, row, show_text, tip

INTENDED_HELP = "It leaves the main list, and the gate does not complain of it. Its failures still count."
PEOPLE_HELP = "Remedies are measured with bots, which get past this place. Click its hot cells to watch more plays."


class RemedyCard(EditCard):
    def __init__(self, results: Results, document: Document, before: ProbeResult, remedy: Remedy) -> None:
        super().__init__(results, document, remedy)
        self.remedy = remedy
        self.setProperty("role", "card")
        rates, outcome = QGridLayout(), label(role="dim", wraps=True)
        rates.setSpacing(0)
        rates.setHorizontalSpacing(8)
        for line, (name, change) in enumerate(wording.rate_changes(before, remedy.result).items()):
            old, new = before.personas[name], remedy.result.personas[name]
            who, figures = label(name, wraps=True), label(change)
            who.setStyleSheet(f"color: {colour(new.persona.colour).name()}")
            figures.setStyleSheet(f"color: {colour('text' if rates_differ(old, new) else 'dim').name()}")
            rates.addWidget(who, line, 0)
            rates.addWidget(figures, line, 1)
        foot = row(rates, STRETCH, self.button)
        self.setLayout(column(label(wording.edits(remedy), wraps=True), foot, outcome, margin=4, spacing=2))
        show_text(outcome, remedy.outcome)


class RemediesView(Panel):
    _measured = Signal(object, object, object)  # from a job's thread: its context, the result before, and a remedy

    def __init__(self, results: Results, probes: Probes, messages: Messages, jobs: Jobs) -> None:
        super().__init__()
        self._results, self._probes, self._messages, self._search = results, probes, messages, JobSlot(jobs)
        self._analysis: Analysis | None = None
        self.finding: Finding | None = None
        self.cards: list[RemedyCard] = []
        self._context: JobContext | None = None  # of the job whose remedies are wanted
        self.note, self._list = label(role="dim", wraps=True), column(spacing=3)
        self.intended = configured(QCheckBox("This is intended"), focusPolicy=NO_FOCUS, toolTip=tip(INTENDED_HELP))
        self.setLayout(column(self.intended, self._list, self.note, margin=3, spacing=3))
        self.intended.clicked.connect(self._mark)
        self._measured.connect(self._add)
        self._search.ended.connect(self._refresh)

    @property
    def is_busy(self) -> bool:
        return self._search.is_busy

    def forget(self) -> None:
        self._search.cancel()
        if self.cards and self._results.proposal:
            self._results.propose(None)
        self._analysis, self.finding, self.cards = None, None, []
        clear(self._list)

    def search(self, analysis: Analysis, finding: Finding) -> None:
        self.forget()
        self._analysis, self.finding = analysis, finding
        self.intended.setVisible(can_be_intended(finding))
        self.intended.setChecked(finding.is_intended)
        with self._messages.showing_errors():
            if analysis.env and finding.kind != PEOPLE_ONLY:
                task, file = self._probes.task_for(analysis.document, analysis.env), analysis.document.file

                def work(context: JobContext) -> None:
                    original = Original.probed(file, task.draft, task.prober(context))
                    for remedy in remedies_for(original, finding):
                        self._measured.emit(context, original.result, remedy)

                self._search.start(work, workers=usable_cores())
                self._context = self._search.job.context if self._search.job else None
        self._refresh()

    def _add(self, context: JobContext, before: ProbeResult, remedy: Remedy) -> None:
        """One that was on its way when another finding was chosen is dropped."""
        if self._analysis and context is self._context:
            card = RemedyCard(self._results, self._analysis.document, before, remedy)
            card.button.clicked.connect(partial(self._apply, self._analysis.document, remedy))
            self.cards.append(card)
            self._list.addWidget(card)
            card.show()
            self._refresh()

    def _apply(self, document: Document, remedy: Remedy) -> None:
        """The designer may have moved a note or a region since it was measured."""
        document.change("Apply a remedy", remedy.draft.with_intent_of(document.draft()))

    def _mark(self, is_intended: bool) -> None:
        with self._messages.showing_errors():
            if self._analysis and self.finding:
                self._analysis.mark(self.finding, is_intended)

    def _refresh(self) -> None:
        waiting = "Looking for more…" if self.cards else "Trying small changes…"
        none = PEOPLE_HELP if self.finding and self.finding.kind == PEOPLE_ONLY else wording.NO_REMEDY
        show_text(self.note, waiting if self.is_busy else "" if self.cards else none)
