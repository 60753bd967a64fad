"""The key to the overlays, which is also where they are switched: personas, the heat scale and opacity."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAction, QLinearGradient, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QSlider, QToolButton, QWidget

from evolution.registry import method_of
from studio.art.overlays import heat_colour
from studio.art.theme import colour, icon
from studio.heatmap import MISTAKES_HELP, heat_name
from studio.model.current import Current
from studio.model.options import Options
from studio.model.results import Results
from studio.widgets import STRETCH, action_button, clear, configured, label, menu_text, row, text_button, tip

SCALE_SIZE = 56, 8
LEAST_CHIP_PIXELS = 28  # many personas must not widen the window


class _Scale(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(*SCALE_SIZE)
        self.shows_difference = False

    def paintEvent(self, event: QPaintEvent) -> None:
        gradient = QLinearGradient(0, 0, self.width(), 0)
        heat = [heat_colour(share / 8) for share in range(9)]
        colours = [colour("fewer"), colour("void"), colour("more")] if self.shows_difference else heat
        for number, tint in enumerate(colours):
            gradient.setColorAt(number / (len(colours) - 1), tint)
        with QPainter(self) as painter:
            painter.fillRect(QRectF(self.rect()), gradient)


class LegendBar(QWidget):
    def __init__(self, current: Current, results: Results, options: Options, switches: Sequence[QAction]) -> None:
        super().__init__()
        self._current, self._results, self._options = current, results, options
        self._chips, self._names = row(spacing=0), list[tuple[str, str]]()
        self._fitted: object = None  # what the chips were last fitted beside
        self.chips: list[QToolButton] = []
        self._scale, self._least, self._most = _Scale(), label(role="dim"), label(role="dim")
        self.opacity = configured(
            QSlider(Qt.Orientation.Horizontal), minimum=10, maximum=100, toolTip="Opacity of the overlays"
        )
        self.opacity.setFixedWidth(44)
        self.opacity.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.opacity.setValue(round(options.now.opacity * 100))
        self.opacity.valueChanged.connect(lambda value: options.choose("opacity", value / 100))
        buttons = [action_button(switch) for switch in switches]
        self.setLayout(
            row(*buttons, self.opacity, self._chips, STRETCH, self._least, self._scale, self._most, spacing=3)
        )
        self.setContentsMargins(4, 0, 8, 0)
        self.setFixedHeight(buttons[0].sizeHint().height())  # whatever it shows, so that no result moves the canvas
        self.setMinimumWidth(1)
        results.changed.connect(self._refresh)

    def _refresh(self) -> None:
        current, results, choices = self._current, self._results, self._options.now
        personas = current.analysis.shown(frozenset()) if current.analysis else []
        names = [(it.persona.name, it.persona.colour) for it in personas]
        if names != self._names:
            self._names = names
            clear(self._chips)
            self.chips = [self._chip(*it) for it in names]
            for chip in self.chips:
                self._chips.addWidget(chip)
                chip.show()  # at once, so that it is measured
        most = max(results.heat.values(), default=0)
        is_difference = bool(choices.difference and current.analysis and current.analysis.comparison)
        self._scale.shows_difference = is_difference
        estimate = current.analysis.estimate if current.analysis else None
        sources = estimate.personas.values() if estimate else results.personas
        words, is_own = method_of(current.game).words, any(one.heat is not None for one in sources)
        top = (
            f"{most:.2g} per attempt"
            if is_own
            else f"{most:.0%} of visits"
            if choices.per_visit
            else f"{most:.0f} runs"
        )
        by_mistake = results.mistakes_in is not None
        is_estimate = estimate and not by_mistake
        self._least.setText("fewer" if is_difference else f"{heat_name(current.game, results.personas, by_mistake)}: 0")
        self._most.setText("more deaths" if is_difference else f"≈ {top}" if is_estimate else top)
        for part in (self._least, self._scale, self._most):
            part.setToolTip(tip(MISTAKES_HELP if by_mistake else words.heat_help))
            part.setVisible(is_difference or (choices.heatmap and most > 0))
        self._scale.update()
        if (texts := (names, self._least.text(), self._most.text(), self._scale.isHidden())) != self._fitted:
            self._fitted = texts
            self._fit_chips()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_chips()

    def _fit_chips(self) -> None:
        """Where the names have no room, only their dots show. The verdict has the names, in the same colours."""
        for style in (Qt.ToolButtonStyle.ToolButtonTextBesideIcon, Qt.ToolButtonStyle.ToolButtonIconOnly):
            for chip in self.chips:
                chip.setToolButtonStyle(style)
            self._chips.invalidate()
            if self.sizeHint().width() <= self.width():
                break

    def _chip(self, name: str, tint: str) -> QToolButton:
        options = self._options
        chip = text_button(menu_text(name), toolTip=tip(f"Show or hide {name} in the overlays and plots"))
        chip.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        chip.setMinimumWidth(LEAST_CHIP_PIXELS)

        def set_icon() -> None:
            chip.setIcon(
                icon("checkbox-blank-circle-outline" if name in options.now.hidden_personas else "circle", tint)
            )

        chip.clicked.connect(lambda: options.choose("hidden_personas", options.now.hidden_personas ^ {name}))
        chip.clicked.connect(set_icon)
        set_icon()
        return chip
