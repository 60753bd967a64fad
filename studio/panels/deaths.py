"""Where runs fail and why. Clicking a bar marks its cells on the level."""

from collections import Counter
from collections.abc import Callable
from math import ceil

import numpy as np
import pyqtgraph

from evolution.results.model import DeathSpot
from studio.model.replays import Replays
from studio.model.results import Highlight, Results
from studio.panels.lazy import ResultsPanel
from studio.panels.plots import Plot
from studio.widgets import row, shared

MOST_BARS = 60
MOST_CAUSES = 6


class DeathsPanel(ResultsPanel):
    def __init__(self, results: Results, replays: Replays) -> None:
        super().__init__(results)
        self._replays = replays
        self.places, self.causes = Plot("column", "failures"), Plot("failures")
        self._causes: list[str] = []
        self._axis, self._bar_tiles = "x", 1
        self.setLayout(shared(row(self.places, self.causes, margin=4), 3, 2))
        self.places.clicked.connect(self._choose_place)
        self.causes.clicked.connect(self._choose_cause)

    def _spots(self) -> list[DeathSpot]:
        return [spot for result in self._results.personas for spot in result.deaths]

    def _bar_of(self, spot: DeathSpot) -> int:
        return int(getattr(spot, self._axis)) // self._bar_tiles

    def refresh(self) -> None:
        self.places.clear()
        self.causes.clear()
        totals: Counter[str] = Counter()
        for spot in self._spots():
            totals[spot.cause] += spot.count
        self._causes = [cause for cause, _ in totals.most_common(MOST_CAUSES)]
        self.causes.name_rows(self._causes)
        if not (env := self._results.env):
            return
        level = env.level
        self._axis, length = ("x", level.columns) if level.columns >= level.rows else ("y", level.rows)
        self._bar_tiles = ceil(length / MOST_BARS)
        self.places.setLabel("bottom", "column" if self._axis == "x" else "row")
        self.places.setXRange(0, length, padding=0)
        starts = np.arange(0, length, self._bar_tiles)
        below, before = np.zeros(len(starts)), np.zeros(len(self._causes))
        for result in self._results.personas:
            counts = [spot.count for spot in result.deaths]
            style = {"brush": result.persona.colour, "pen": pyqtgraph.mkPen(None)}
            if counts:
                heights = np.bincount([self._bar_of(spot) for spot in result.deaths], counts, len(starts))
                heights = heights[: len(starts)]  # people may have played a longer level than was probed
                widths = np.array(
                    [sum(spot.count for spot in result.deaths if spot.cause == cause) for cause in self._causes]
                )
                self.places.add_bars(x0=starts, width=self._bar_tiles * 0.9, y0=below, height=heights, **style)
                self.causes.add_bars(x0=before, width=widths, y=np.arange(len(widths)), height=0.7, **style)
                below, before = below + heights, before + widths
        self.places.setYRange(0, max(below.max(), 1))
        self.causes.setXRange(0, before.max(initial=1))

    def _point_out(self, is_wanted: Callable[[DeathSpot], bool]) -> None:
        spots = sorted(filter(is_wanted, self._spots()), key=lambda spot: -spot.count)
        if spots:
            self._replays.show_failure_at(spots[0].x, spots[0].y)
        self._results.point_out(Highlight(tuple(dict.fromkeys((spot.x, spot.y) for spot in spots))))

    def _choose_place(self, position: float, _: float) -> None:
        bars = {self._bar_of(spot) for spot in self._spots()}
        nearest = min(bars, key=lambda bar: abs((bar + 0.5) * self._bar_tiles - position), default=None)
        self._point_out(lambda spot: self._bar_of(spot) == nearest)

    def _choose_cause(self, _: float, position: float) -> None:
        self._point_out(lambda spot: [spot.cause] == self._causes[max(round(position), 0) :][:1])
