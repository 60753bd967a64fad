"""The routes that each persona's wins took, and their shares. Clicking one shows it on the level and plays it."""

from string import ascii_uppercase

import numpy as np
import pyqtgraph

from evolution.results.model import PersonaResult
from studio import wording
from studio.art.colours import COLOURS
from studio.art.theme import colour
from studio.model.replays import Replays
from studio.model.results import Highlight, Results
from studio.panels.lazy import ResultsPanel
from studio.panels.plots import Plot
from studio.widgets import row, shared

LEAST_LABELLED_SHARE = 0.22


class RoutesPanel(ResultsPanel):
    def __init__(self, results: Results, replays: Replays) -> None:
        super().__init__(results, results.highlighted)
        self._replays = replays
        self.paths, self.shares = Plot("column", "row"), Plot("share of wins")
        self.paths.invertY(True)
        self.shares.setXRange(0, 1, padding=0.02)
        self.shares.getAxis("bottom").setTicks([[(0, "0"), (0.5, "50%"), (1, "100%")]])
        self.setLayout(shared(row(self.paths, self.shares, margin=4), 1, 1))
        self.paths.clicked.connect(self._choose_path)
        self.shares.clicked.connect(self._choose_share)

    def inputs(self) -> object:
        return super().inputs(), self._results.highlight.route

    def refresh(self) -> None:
        self.paths.clear()
        self.shares.clear()
        self.shares.name_rows([result.persona.name for result in self._results.personas])
        for position, result in enumerate(self._results.personas):
            self._draw(position, result)

    def _draw(self, position: int, result: PersonaResult) -> None:
        start, chosen = 0.0, self._results.highlight.route
        for number, route in enumerate(result.routes):
            is_chosen = chosen == (result.persona.name, number)
            tint = colour(result.persona.colour, 1 if is_chosen else 0.2 if chosen else 0.35 + 0.6 * route.share)
            self.paths.plot(route.points[::2], route.points[1::2], pen=pyqtgraph.mkPen(tint))
            fill = colour(result.persona.colour, 0.95 if number % 2 == 0 else 0.7)
            edge = pyqtgraph.mkPen(COLOURS["player" if is_chosen else "panel"], width=2)
            self.shares.add_bars(x0=[start], y=[position], width=route.share, height=0.7, brush=fill, pen=edge)
            if route.share >= LEAST_LABELLED_SHARE or not (route.share or number):
                text = f"{ascii_uppercase[number]} {wording.percent(route.share)}" if route.share else "no wins"
                tag = pyqtgraph.TextItem(text, COLOURS["void" if route.share else "dim"], anchor=(0.5, 0.5))
                tag.setPos(start + (route.share or 1) / 2, position)
                self.shares.addItem(tag)
            start += route.share

    def _choose(self, result: PersonaResult, number: int) -> None:
        route, key = result.routes[number], (result.persona.name, number)
        if self._results.highlight.route == key:
            self._results.point_out(Highlight())
        else:
            self._results.point_out(Highlight(route=key))
            caption = f"route {ascii_uppercase[number]}" if route.share else "farthest attempt"
            if route.share and route.clear_rate is not None:
                caption += f", which {wording.percent(route.clear_rate)} clear"
            self._replays.show_run(result, route.run, caption)

    def _choose_share(self, share: float, position: float) -> None:
        if 0 <= round(position) < len(self._results.personas):
            result = self._results.personas[round(position)]
            if len(ends := np.cumsum([route.share for route in result.routes])):
                self._choose(result, min(int(np.searchsorted(ends, share)), len(ends) - 1))

    def _choose_path(self, x: float, y: float) -> None:
        across, down = self.paths.getViewBox().viewPixelSize()
        distances = {
            (position, number): np.hypot((route.points[::2] - x) / across, (route.points[1::2] - y) / down).min()
            for position, result in enumerate(self._results.personas)
            for number, route in enumerate(result.routes)
        }
        if distances:
            position, number = min(distances, key=distances.__getitem__)
            self._choose(self._results.personas[position], number)
