"""Targets in the verdict, and the dialog that sets them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QDoubleSpinBox, QGridLayout, QToolButton, QWidget

from evolution.analysis.targets import STATUS_WORDS, TARGET_STATUSES, TargetCheck
from evolution.probing.target_personas import persona_names
from levels.bands import Band
from levels.errors import InputError
from levels.file_names import folded
from levels.intent import TARGETS, IntentKeys, Targets, overriding
from levels.saving import editable, save_project_keys
from levels.yaml_file import checked
from studio import wording
from studio.art.colours import COLOURS, TARGET_TONES
from studio.art.theme import colour
from studio.forms import accept_typing
from studio.model.analysis import Analysis
from studio.model.current import Current
from studio.widgets import NO_FOCUS, column, configured, label, row, show_text, tip

BRACKET_PIXELS = 2  # by which a bracket stands out from its bar
FIRST_REACH = 0.15  # a new target lies this far on each side of the present rate
USUAL_BAND = 0.4, 0.7
HELP = (
    "The share of each persona's attempts that you mean to clear this level. A target is missed only when the whole "
    "interval of the clear rate lies outside it, and a miss fails the gate."
)


def draw_brackets(painter: QPainter, bar: QRectF, check: TargetCheck) -> None:
    top, bottom = bar.top() - BRACKET_PIXELS + 1, bar.bottom() + BRACKET_PIXELS
    for pen in (QPen(colour("panel"), 4), QPen(colour(TARGET_TONES[check.status]), 2)):
        painter.setPen(pen)
        for share, inward in zip(check.band, (BRACKET_PIXELS, -BRACKET_PIXELS), strict=True):
            x = bar.left() + 1 + share * (bar.width() - 2)
            corners = (x + inward, top), (x, top), (x, bottom), (x + inward, bottom)
            painter.drawPolyline([QPointF(*it) for it in corners])


def draw_target(painter: QPainter, bar: QRectF, caption: QRectF, check: TargetCheck) -> None:
    """Brackets on a bar of clear rates, and a word on them in the `caption`."""
    draw_brackets(painter, bar, check)
    word, room = str(check.direction) if check.status == "missed" else check.word, caption.adjusted(8, 0, 0, 0)
    painter.drawText(room, painter.fontMetrics().elidedText(word, Qt.TextElideMode.ElideRight, int(room.width())))


def _summary(checks: list[TargetCheck]) -> str:
    """Those not played are named, since they have no bar."""
    counts = Counter[str](it.status for it in checks if it.status != "unplayed")
    parts = [f"{counts[it]} {STATUS_WORDS[it]}" for it in reversed(TARGET_STATUSES) if counts[it]]
    return "Targets: " + ", ".join(parts + [f"{it.persona} not played" for it in checks if it.status == "unplayed"])


class TargetsLine(QWidget):
    def __init__(self, current: Current) -> None:
        super().__init__()
        self._current, self.text = current, label(wraps=True)
        self.button = configured(QToolButton(), text="Set…", focusPolicy=NO_FOCUS, toolTip=tip(HELP))
        self.button.clicked.connect(lambda: edit_targets(self, current, it) if (it := current.analysis) else None)
        self.setLayout(row(self.text, self.button, grows=self.text))
        current.analysed.connect(self._refresh)

    def _refresh(self) -> None:
        if (analysis := self._current.analysis) is None:
            return
        checks = analysis.reviewed.targets if analysis.reviewed else []
        worst = max((it.status for it in checks), key=TARGET_STATUSES.index, default=None)
        unchecked = "Targets: not checked yet" if analysis.document.intent.targets else "No targets"
        self.text.setText(_summary(checks) if checks else unchecked)
        self.text.setToolTip(tip("\n".join(it.text for it in checks)))
        self.text.setStyleSheet(
            f"color: {COLOURS[TARGET_TONES[worst] if worst and not analysis.looks_stale else 'dim']}"
        )


class _TargetRow:
    """Unticked, it shows the project's target if there is one."""

    def __init__(self, name: str, own: Band | None, shared: Band | None, rate: float | None) -> None:
        self.is_own = configured(QCheckBox(name.replace("&", "&&")), checked=own is not None)
        self.ends = [configured(QDoubleSpinBox(), decimals=1, maximum=100.0, singleStep=5.0, suffix="%") for _ in "lh"]
        around = USUAL_BAND if rate is None else (round(rate, 1) - FIRST_REACH, round(rate, 1) + FIRST_REACH)
        self._unticked, self._has_shared, self._own = shared or around, shared is not None, own
        self._remark, self._rate = label(role="dim"), "" if rate is None else f"now {wording.percent(rate)}"
        self._show(own or self._unticked)
        self._as_shown = [it.value() for it in self.ends]
        self.is_own.toggled.connect(lambda is_own: self._show(self.band if is_own else self._unticked))

    @property
    def widgets(self) -> list[QWidget]:
        return [self.is_own, self.ends[0], label("to"), self.ends[1], self._remark]

    @property
    def band(self) -> Band:
        """One that has not been touched keeps all its decimals."""
        low, high = values = [it.value() for it in self.ends]
        return self._own if self._own and values == self._as_shown else (round(low / 100, 3), round(high / 100, 3))

    def _show(self, band: Band) -> None:
        is_own = self.is_own.isChecked()
        for box, share in zip(self.ends, band, strict=True):
            configured(box, value=100.0 * share, enabled=is_own)
        source = "" if is_own else "the project's" if self._has_shared else "no target"
        self._remark.setText(", ".join(filter(None, (source, self._rate))))


def _rows(analysis: Analysis) -> dict[str, _TargetRow]:
    """One for each persona, and for any other name that has a target, so that it can be removed."""
    document, played = analysis.document, analysis.outcome.result.personas if analysis.outcome else {}
    own, shared = document.draft().targets, document.file.project_targets
    names = {folded(it): it for it in (*played, *persona_names(document.game, document.file.project), *own)}

    def band_in(targets: Mapping[str, Band], name: str) -> Band | None:
        return next((band for other, band in targets.items() if folded(other) == folded(name)), None)

    rates = {folded(name): it.clear_rate for name, it in played.items() if it.attempts}
    return {it: _TargetRow(it, band_in(own, it), band_in(shared, it), rates.get(key)) for key, it in names.items()}


class TargetsDialog(QDialog):
    def __init__(self, parent: QWidget, current: Current, analysis: Analysis) -> None:
        super().__init__(parent)
        self.setWindowTitle("Targets")
        self._current, self._document, self.rows = current, analysis.document, _rows(analysis)
        grid, self.fault = QGridLayout(), label(role="banner", wraps=True)
        for number, it in enumerate(self.rows.values()):
            for place, widget in enumerate(it.widgets):
                grid.addWidget(widget, number, place)
        grid.setColumnStretch(grid.columnCount() - 1, 1)
        self.for_project = QCheckBox("Save the ticked targets in the project, for all its levels")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self._apply)
        buttons.rejected.connect(self.reject)
        parts = label(HELP, "dim", wraps=True), grid, self.for_project, self.fault, buttons
        self.setLayout(column(*parts, margin=14, spacing=10))
        self.setMinimumWidth(480)
        self.for_project.setVisible(editable(self._document.file.project) is not None)
        self.fault.hide()

    def _chosen(self) -> Targets:
        bands = {name: it.band for name, it in self.rows.items() if it.is_own.isChecked()}
        return checked(IntentKeys, {TARGETS: bands}).targets

    def _apply(self) -> None:
        accept_typing()
        document, project = self._document, editable(self._document.file.project)
        try:
            targets = self._chosen()
            if project and self.for_project.isChecked():
                save_project_keys(project, {TARGETS: overriding(project.reloaded().options.targets, targets)})
                self._current.files_changed.emit()
                targets = {}
        except (InputError, OSError) as error:
            show_text(self.fault, str(error))
        else:
            document.change("Set targets", replace(document.draft(), targets=targets))
            self.accept()


def edit_targets(parent: QWidget, current: Current, analysis: Analysis) -> None:
    dialog = TargetsDialog(parent, current, analysis)
    dialog.exec()
    dialog.deleteLater()
