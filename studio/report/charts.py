"""Plots of difficulty, network size, sensors and knobs."""

import threading
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np
from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator, PercentFormatter

from evolution.analysis.statistics import Z_95
from evolution.campaign.overview import Campaign
from evolution.experiments.arms import Estimate, Experiment, Series, first_win_delay, win_rate_gain
from evolution.settings.knobs import describe
from studio import wording
from studio.art.colours import COLOURS
from studio.report.fonts import BOXES_FAMILY, USUAL_FAMILY, fonts_for

WIDTH_INCHES, PHONE_INCHES, DOTS_PER_INCH = 10, 4, 130
MOST_NAMED_LEVELS, MOST_NAME_CHARACTERS = 24, 22
TARGET_POINTS = 9  # the width of its bar
MARKERS = "osD^vP*X"
SENSOR_TINTS = "#e69f00", "#56b4e9", "#009e73"

_STYLE: Any = {
    **dict.fromkeys(("figure.facecolor", "axes.facecolor"), COLOURS["panel"]),
    **dict.fromkeys(("axes.labelcolor", "xtick.color", "ytick.color"), COLOURS["dim"]),
    **dict.fromkeys(("axes.edgecolor", "grid.color"), COLOURS["line"]),
    **dict.fromkeys(("axes.spines.top", "axes.spines.right", "legend.frameon"), False),
    **dict.fromkeys(("axes.grid", "axes.axisbelow"), True),
    "text.color": COLOURS["text"],
    "text.parse_math": False,  # a $ in a level's name stays a $
    "axes.titlelocation": "left",
    "svg.fonttype": "none",
    "svg.hashsalt": "playprobe",
    "font.size": 9,
}
_drawing = threading.Lock()  # matplotlib's settings are the whole process's


class Chart(NamedTuple):
    name: str
    draw: Callable[[Figure], None]

    def image(self, suffix: str, inches: float = WIDTH_INCHES) -> bytes:
        """`png` or `svg`."""
        with _drawing, style.context(["default", _STYLE]):  # never a matplotlibrc in the project
            figure, file = Figure((inches, 4), DOTS_PER_INCH, layout="constrained"), BytesIO()
            self.draw(figure)
            _choose_fonts(figure)
            figure.savefig(file, format=suffix, metadata={"Date": None})
        return file.getvalue()


def _choose_fonts(figure: Figure) -> None:
    texts = figure.findobj(Text)
    fonts = fonts_for(frozenset("".join(text.get_text() for text in texts)))
    # The generic family comes first for a browser, which draws an SVG's text with fonts of its own.
    families = ["sans-serif", *(font.name for font in fonts if font.name != USUAL_FAMILY), BOXES_FAMILY]
    for text in texts:
        text.set_fontfamily(families)


def _legend(figure: Figure, axes: Any) -> None:
    lines = axes.containers  # given outright, or a name that begins with _ would be left out
    labels = [line.get_label() for line in lines]
    if figure.get_figwidth() < WIDTH_INCHES:
        figure.legend(lines, labels, loc="outside lower center", ncols=2)
    else:
        figure.legend(lines, labels, loc="outside right upper")


def _difficulty(campaign: Campaign, figure: Figure) -> None:
    figure.set_figheight(5)
    has_names = len(campaign.rows) <= MOST_NAMED_LEVELS and figure.get_figwidth() >= WIDTH_INCHES
    above, below = figure.subplots(2, sharex=True, height_ratios=(3, 2))
    rows = [(number, row, row.summary) for number, row in enumerate(campaign.rows, 1) if row.summary]
    points = [(number, it.difficulty, Z_95 * it.error) for number, _, it in rows if it.difficulty is not None]
    above.errorbar(*np.reshape(points, (-1, 3)).T, marker="o", markersize=4, color=COLOURS["text"])
    for number, row, summary in rows:
        if row.place and row.place.mark:
            above.plot(number, summary.difficulty, "^", markersize=10, color=COLOURS["bad"])
            if has_names:
                above.annotate(row.place.mark, (number, summary.difficulty), (8, 0), textcoords="offset points")
        elif summary.difficulty is None:
            above.plot(number, 0, "X", markersize=8, color=COLOURS["bad"], clip_on=False)
    above.set(title=campaign.title, ylabel="difficulty", ylim=(0, None))
    for name in dict.fromkeys(name for *_, summary in rows for name in summary.personas):
        own = [(number, one) for number, _, it in rows if (one := it.personas.get(name)) and one.attempts]
        if own:
            numbers, rates, least, most = np.array([(n, it.clear_rate, *it.interval) for n, it in own]).T
            errors = np.clip([rates - least, most - rates], 0, 1)
            below.errorbar(numbers, rates, errors, marker=".", color=own[0][1].colour, label=name)
            for number, row, _ in rows:
                for it in (it for it in row.targets if it.persona == name):
                    below.vlines(number, *it.band, own[0][1].colour, linewidth=TARGET_POINTS, alpha=0.25)
    has_targets = any(row.targets for _, row, _ in rows)
    below.set_title("Shaded bars are targets" * has_targets, fontsize="small", color=COLOURS["dim"])
    below.set(ylabel="clear rate", ylim=(-0.03, 1.03), xlim=(0.5, len(campaign.rows) + 0.5))
    below.yaxis.set_major_formatter(PercentFormatter(1))
    below.xaxis.set_major_locator(MaxNLocator(integer=True))
    if has_names:
        names = [wording.title_of(row.subject.name)[:MOST_NAME_CHARACTERS] for row in campaign.rows]
        below.set_xticks(range(1, len(names) + 1), names, rotation=25, ha="right")
    else:
        below.set_xlabel("level")
    _legend(figure, below)


def _looks(all_series: list[Series]) -> Iterator[tuple[Series, dict[str, Any]]]:
    """A persona keeps its colour, and each game gets a marker."""
    markers = dict(zip(dict.fromkeys(series.game for series in all_series), cycle(MARKERS)))
    for series in all_series:
        yield series, {"color": series.colour, "marker": markers[series.game], "label": series.label, "markersize": 4}


def _ends(estimates: list[Estimate]) -> tuple[list[float], list[float]]:
    return [it.mean for it in estimates], [it.margin or 0 for it in estimates]


def _network_size(all_series: list[Series], figure: Figure) -> None:
    axes, sizes = figure.subplots(), set[Any]()
    for number, (series, look) in enumerate(_looks(all_series)):
        arms = {
            arm.changes.get("hidden", series.knobs["hidden"]): arm
            for arm in series.arms
            if set(arm.changes) <= {"hidden"}
        }
        own: list[Any] = sorted(arms, key=lambda size: arms[size].weights)
        nudge = 1.02 ** (number - len(all_series) / 2)
        means = [arms[size].first_win for size in own]
        _, margins = _ends([first_win_delay(arms[size], series.base) for size in own])
        axes.errorbar(np.multiply(own, nudge), means, margins, elinewidth=0.6, **look)
        sizes.update(own)
    axes.set(
        title="Do bigger networks win sooner? Bars are for the difference from the base",
        xlabel="hidden units",
        xscale="log",
    )
    axes.set(
        ylabel="generations to the first win", ylim=(0, max(int(str(it.knobs["generations"])) for it in all_series) + 1)
    )
    axes.set_xticks(sorted(sizes), [str(size) for size in sorted(sizes)])
    axes.minorticks_off()
    _legend(figure, axes)


def _knobs(all_series: list[Series], figure: Figure) -> None:
    labels = list(dict.fromkeys(describe(arm.changes) for series in all_series for arm in series.arms[1:]))
    figure.set_figheight(1.2 + len(labels) * max(0.3, 0.06 * len(all_series)))
    axes = figure.subplots()
    for number, (series, look) in enumerate(_looks(all_series)):
        nudge, arms = 0.7 * ((number + 0.5) / len(all_series) - 0.5), series.arms[1:]
        means, margins = _ends([win_rate_gain(arm, series.base) for arm in arms])
        rows = [labels.index(describe(arm.changes)) + nudge for arm in arms]
        axes.errorbar(means, rows, xerr=margins, linestyle="", elinewidth=0.6, **look)
    axes.axvline(0, color=COLOURS["dim"], linewidth=1)
    axes.set_yticks(range(len(labels)), labels)
    axes.set_yticks(np.arange(len(labels)) + 0.5, minor=True)
    axes.grid(False, axis="y")
    axes.grid(True, "minor", "y")
    axes.set(title="One knob at a time", xlabel="change in win rate from the base", ylim=(len(labels) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    _legend(figure, axes)


def _sensors(all_series: list[Series], figure: Figure) -> None:
    axes, kinds = figure.subplots(), [str(arm.changes["kind"]) for arm in all_series[0].arms]
    for number, tint in enumerate(SENSOR_TINTS[: len(kinds)]):
        means, margins = _ends([Estimate.of(series.arms[number].win_rates) for series in all_series])
        places = np.arange(len(all_series)) + 0.27 * (number - 1)
        axes.bar(places, means, 0.25, yerr=margins, color=tint, ecolor=COLOURS["dim"], label=kinds[number])
    axes.set_xticks(range(len(all_series)), [f"{series.game}\n{series.persona}" for series in all_series])
    axes.set(title="Which senses win most?", ylabel="win rate", ylim=(0, 1))
    axes.grid(False, axis="x")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside right upper")


def difficulty_chart(campaign: Campaign) -> Chart:
    return Chart(f"difficulty {campaign.title}", partial(_difficulty, campaign))


def charts_of(experiment: Experiment) -> list[Chart]:
    series, varied = experiment.series, {name for it in experiment.series for arm in it.arms for name in arm.changes}
    wanted = (
        ("sensors", _sensors, experiment.kind == "ablation"),
        ("network size", _network_size, "hidden" in varied),
        ("knobs", _knobs, experiment.kind == "sweep" and bool(varied)),
    )
    return [Chart(f"{name} {experiment.tag}".strip(), partial(draw, series)) for name, draw, is_due in wanted if is_due]
