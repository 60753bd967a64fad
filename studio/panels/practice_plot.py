"""Pass rates before and after practice, plotted along the level or by generation."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph

from evolution.analysis.first_tries import Practised, exam_curve
from evolution.results.model import Exam
from studio.art.colours import COLOURS
from studio.art.theme import colour
from studio.panels.plots import Plot

DOT_PIXELS = 8
COLUMN, ROW = 0, 1  # of a cell
PASS_RATE_TICKS = [(share / 100, f"{share}%") for share in range(0, 101, 25)]


def longer_axis(sections: Sequence[Practised]) -> int:
    across, down = np.ptp([cell for it in sections for cell in (it.entry, it.exit)], axis=0)
    return COLUMN if across >= down else ROW


def middle_of(section: Practised, axis: int) -> float:
    return (section.entry[axis] + section.exit[axis]) / 2


def show_pass_rates(plot: Plot) -> None:
    plot.setLabel("left", "pass rate")
    plot.getAxis("left").setTicks([PASS_RATE_TICKS])
    plot.setYRange(0, 1, padding=0.08)


def plot_sections(plot: Plot, sections: Sequence[Practised], axis: int, tint: str, nudge: float) -> None:
    """Each on a line as long as it is."""
    ends, rates = np.array([(cell[axis], it.pass_rate) for it in sections for cell in (it.entry, it.exit)]).T
    plot.plot(ends, rates, connect="pairs", pen=pyqtgraph.mkPen(colour(tint, 0.45)))
    plot_changes(plot, [middle_of(it, axis) + nudge for it in sections], sections, tint)


def plot_changes(plot: Plot, places: Sequence[float], sections: Sequence[Practised], tint: str) -> None:
    """A ring for the first try, joined to a dot for the practised one."""
    firsts, lasts = np.array([(it.first_try, it.pass_rate) for it in sections]).T
    rises = np.column_stack([firsts, lasts]).ravel()
    plot.plot(np.repeat(places, 2), rises, connect="pairs", pen=pyqtgraph.mkPen(tint, width=2))
    for rates, fill in ((firsts, COLOURS["panel"]), (lasts, tint)):
        plot.plot(places, rates, pen=None, symbol="o", symbolSize=DOT_PIXELS, symbolPen=tint, symbolBrush=fill)


def plot_exams(plot: Plot, learners: Sequence[Sequence[Exam]], tint: str) -> None:
    """The first is a ring."""
    generations, rates = exam_curve(learners)
    fills = [pyqtgraph.mkBrush(tint if it else COLOURS["panel"]) for it in generations]
    dots = {"symbol": "o", "symbolSize": DOT_PIXELS, "symbolPen": tint, "symbolBrush": fills}
    if len(generations):
        plot.plot(generations, rates, pen=pyqtgraph.mkPen(tint, width=2), **dots)
