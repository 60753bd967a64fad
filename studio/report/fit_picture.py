"""The recorded path and ours, drawn together."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from evolution.fitting.comparison import Comparison, Paths, joined
from studio.art.colours import COLOURS
from studio.report.charts import Chart
from studio.report.fits import verdict

CLOSE_UPS = 4


def _draw_paths(axes: Any, paths: Paths, title: str, width: float) -> None:
    axes.plot(*paths.theirs.T, color=COLOURS["more"], linewidth=2.5 * width, label="Recorded")
    axes.plot(*paths.ours.T, color=COLOURS["fewer"], linewidth=width, label="Playprobe")
    axes.set_title(title, fontsize="medium")
    axes.invert_yaxis()


def _draw(comparison: Comparison, is_fitted: bool, figure: Figure) -> None:
    ranked = comparison.worst_first
    ranks = np.unique(np.linspace(0, len(ranked) - 1, min(CLOSE_UPS, len(ranked))).round().astype(int)).tolist()
    figure.set_figheight(6 if ranks else 3)
    grid = figure.add_gridspec(2 if ranks else 1, max(len(ranks), 1))
    whole = figure.add_subplot(grid[0, :], xlabel="Tiles across", ylabel="Tiles down")
    _draw_paths(whole, joined(comparison.paths), verdict(comparison, is_fitted), 0.8)
    figure.legend(loc="outside upper right", ncols=2)
    for place, rank in enumerate(ranks):
        jump, error = ranked[rank], ranked[rank].landing_error
        name = "The worst" if rank == 0 else "The best" if rank == len(ranked) - 1 else "Another"
        title = f"{name}, at {jump.time:.1f} s: {'too low' if error is None else f'{error:.2f} off'}"
        axes = figure.add_subplot(grid[1, place])
        _draw_paths(axes, Paths(*(it - jump.paths.theirs[0] for it in jump.paths)), title, 1.4)
        axes.set_aspect("equal", "datalim")


def fit_picture(comparison: Comparison, is_fitted: bool) -> bytes:
    """A PNG."""
    return Chart("fit", partial(_draw, comparison, is_fitted)).image("png")
