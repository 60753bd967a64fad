"""The ways that each persona's wins took, and their shares. Clicking one shows it on the level and plays it."""

from string import ascii_uppercase

import numpy as np
import pyqtgraph

from evolution.results.model import PersonaResult
from studio import wording
from studio.art.colours import COLOURS
from studio.art.theme import colour
from studio.docks.plots import LazyPanel, Plot
from studio.model.desk import Desk, Highlight
from studio.playback import casting
from studio.widgets import row

LEAST_LABELLED_SHARE = 0.22


class RoutesPanel(LazyPanel):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, desk.learnt, desk.options.changed, desk.highlighted)
        self.paths, self.shares = Plot("column", "row"), Plot("share of wins")
        self.paths.invertY(True)
        self.shares.setXRange(0, 1, padding=0.02)
        self.shares.getAxis("bottom").setTicks([[(0, "0"), (0.5, "50%"), (1, "100%")]])
        layout = row(self.paths, self.shares, margin=4)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.paths.clicked.connect(self._choose_path)
        self.shares.clicked.connect(self._choose_share)

    def subject(self) -> object:
        return super().subject(), self.desk.highlight.route

    def refresh(self) -> None:
        self.paths.clear()
        self.shares.clear()
        self.shares.name_rows([result.persona.name for result in self.desk.shown_personas])
        for position, result in enumerate(self.desk.shown_personas):
            self._draw(position, result)

    def _draw(self, position: int, result: PersonaResult) -> None:
        start, chosen = 0.0, self.desk.highlight.route
        for number, route in enumerate(result.routes):
            is_chosen = chosen == (result.persona.name, number)
            tint = colour(result.persona.colour, 1 if is_chosen else 0.2 if chosen else 0.35 + 0.6 * route.share)
            self.paths.plot(route.points[::2], route.points[1::2], pen=pyqtgraph.mkPen(tint))
            fill = colour(result.persona.colour, 0.95 if number % 2 == 0 else 0.7)
            edge = pyqtgraph.mkPen(COLOURS["player" if is_chosen else "panel"], width=2)
            self.shares.addItem(
                pyqtgraph.BarGraphItem(x0=[start], y=[position], width=route.share, height=0.7, brush=fill, pen=edge)
            )
            if route.share >= LEAST_LABELLED_SHARE or not route.share:
                text = f"{ascii_uppercase[number]} {wording.percent(route.share)}" if route.share else "no wins"
                tag = pyqtgraph.TextItem(text, COLOURS["void" if route.share else "dim"], anchor=(0.5, 0.5))
                tag.setPos(start + (route.share or 1) / 2, position)
                self.shares.addItem(tag)
            start += route.share

    def _choose(self, result: PersonaResult, number: int) -> None:
        route, key = result.routes[number], (result.persona.name, number)
        if self.desk.highlight.route == key:
            self.desk.point_out(Highlight())
        else:
            self.desk.point_out(Highlight(route=key))
            casting.show_run(
                self.desk,
                result,
                route.run,
                f"route {ascii_uppercase[number]}" if route.share else "farthest attempt",
            )

    def _choose_share(self, share: float, position: float) -> None:
        if 0 <= round(position) < len(self.desk.shown_personas):
            result = self.desk.shown_personas[round(position)]
            if len(ends := np.cumsum([route.share for route in result.routes])):
                self._choose(result, min(int(np.searchsorted(ends, share)), len(ends) - 1))

    def _choose_path(self, x: float, y: float) -> None:
        across, down = self.paths.getViewBox().viewPixelSize()
        nearest = [
            (
                np.hypot((route.points[::2] - x) / across, (route.points[1::2] - y) / down).min(),
                position,
                number,
            )
            for position, result in enumerate(self.desk.shown_personas)
            for number, route in enumerate(result.routes)
        ]
        if nearest:
            _, position, number = min(nearest)
            self._choose(self.desk.shown_personas[position], number)
