"""Did the edit help? The latest probe against the baseline."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QHeaderView, QTreeWidget, QTreeWidgetItem

from evolution.analysis.compare import Comparison
from studio import wording
from studio.art.colours import COLOURS
from studio.art.theme import colour
from studio.model.current import Current
from studio.model.outcome import Outcome
from studio.panels.lazy import LazyPanel
from studio.widgets import NO_FOCUS, action_button, button, clear, column, configured, label, row, show_text, tip

PLACES = 3
CHANGE_COLOURS = {"none": "text", "harder": "more", "easier": "fewer", "broken": "bad", "fixed": "good"}
CHANGE_HELP = (
    "The figure is the difficulty after the edit, less that before it. It counts as a change when it is too large "
    "to be chance (three standard errors) and large enough to notice. The ± is two standard errors."
)


class ComparePanel(LazyPanel):
    place_chosen = Signal(object)  # a cell at which the two probes differ

    def __init__(self, current: Current, buttons: Sequence[QAction]) -> None:
        super().__init__(current.analysed)
        self._current = current
        self.baselines = configured(
            QComboBox(), toolTip="The probe to compare with. Choose one to pin it.", minimumContentsLength=12
        )
        self.baselines.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.headline, self._places = label(wraps=True), row()
        self.headline.setToolTip(tip(CHANGE_HELP))
        self._rates = configured(QTreeWidget(), rootIsDecorated=False, focusPolicy=NO_FOCUS)
        self._rates.setHeaderLabels(["", "Before", "After", "Change in difficulty"])
        self._rates.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self._rates.setMinimumHeight(30)
        self.note = label(role="dim", wraps=True)
        self._choices: list[Outcome | None] = []
        top = row(self.baselines, *(action_button(action, "button") for action in buttons), grows=self.baselines)
        headline = row(self.headline, self._places, grows=self.headline)
        self.setLayout(column(top, headline, self._rates, self.note, margin=6))
        self.baselines.activated.connect(
            lambda index: current.analysis.pin(self._choices[index]) if current.analysis else None
        )

    def inputs(self) -> object:
        analysis = self._current.analysis
        return analysis and (analysis.outcome, analysis.pinned, analysis.looks_stale, tuple(analysis.history))

    def refresh(self) -> None:
        if (analysis := self._current.analysis) is None:
            return
        before, after, comparison = analysis.baseline, analysis.outcome, analysis.comparison
        listed = (it for it in reversed(analysis.history) if it.is_listed or it is before)
        self._choices = list(dict.fromkeys([None, *listed, analysis.pinned]))
        self.baselines.clear()
        self.baselines.addItems([_describe(it) for it in self._choices])
        self.baselines.setCurrentIndex(self._choices.index(analysis.pinned))
        clear(self._places)
        self._rates.clear()
        self._rates.setVisible(comparison is not None)
        show_text(self.note, " ".join(wording.contrary_rates(comparison)) if comparison else "")
        tint = CHANGE_COLOURS[comparison.change] if comparison else "dim"
        self.headline.setStyleSheet(f"color: {COLOURS[tint]}; font-weight: {600 if comparison else 400}")
        if before and after and comparison:
            others = [it for it in comparison.distant if it.cell in comparison.where[1:PLACES]]
            lines = [wording.change(comparison) + " (before your latest edit)" * analysis.looks_stale]
            self.headline.setText("\n".join([*lines, *(wording.distant_effect(comparison, it) for it in others)]))
            self._fill(before, after, comparison)
        elif before and after and not before.is_the_same_as(after):
            self.headline.setText("These two probes cannot be compared: their preset, personas or selection differ.")
        else:
            self.headline.setText("Probe, edit, and probe again to see whether the edit helped, and where.")

    def _fill(self, before: Outcome, after: Outcome, comparison: Comparison) -> None:
        for cell in comparison.where[:PLACES]:
            go = button(f"Go to column {cell[0]}", partial(self.place_chosen.emit, cell))
            self._places.addWidget(configured(go, focusPolicy=NO_FOCUS))
        for name, now in after.result.personas.items():
            rates = map(wording.clear_rate, (before.result.personas[name], now))
            shift = comparison.personas.get(name)
            item = QTreeWidgetItem(self._rates, [name, *rates, wording.shift(shift) if shift else ""])
            item.setForeground(0, colour(now.persona.colour))
        if comparison.shift:
            scores = (f"{it.result.difficulty:.2f}" for it in (before, after))
            QTreeWidgetItem(self._rates, ["Difficulty", *scores, wording.level_shift(comparison)])


def _describe(outcome: Outcome | None) -> str:
    if outcome is None:
        return "Against the previous version"
    result = outcome.result
    text = wording.VERDICTS[result.verdict] if result.difficulty is None else f"difficulty {result.difficulty:.2f}"
    return f"Pinned: {outcome.when}, {text}"
