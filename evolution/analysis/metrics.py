"""PEAK's sixteen figures for one persona, and its three bands."""

import math
from collections import Counter
from collections.abc import Callable
from statistics import fmean, linear_regression
from typing import NamedTuple

import numpy as np

from engines.state import FRAMES_PER_SECOND, STALL
from evolution.results.model import Curve, PersonaResult, ProbeResult
from levels.bands import Bands
from levels.legend import Role
from levels.level import Level

SPREAD_BINS = 10
PEAKS_GENERATION = 10  # episodes
FEW_DEATHS = 0.1  # for each run; so few punish nobody, however they are spread


class Metrics(NamedTuple):
    """None where there is nothing to measure."""

    win_rate: float
    first_win: float | None
    best_generation: float | None
    improvement: float | None
    completion: float | None
    win_seconds: float | None
    progress_at_death: float | None
    deaths_per_generation: float | None
    death_spread: float | None
    dominant_cause: str | None
    pickup_rate: float | None
    learning_gain: float | None
    stuck_rate: float | None
    learning_seconds: float
    strategies: int | None
    dominant_share: float | None

    @property
    def deaths_per_run(self) -> float | None:
        return None if self.deaths_per_generation is None else self.deaths_per_generation / PEAKS_GENERATION


def _mean(values: object) -> float | None:
    array = np.asarray(values, float)
    return float(array.mean()) if array.size else None


def _first_win(curve: Curve) -> float | None:
    return next((generation + 1 for generation, share in enumerate(curve.win_share) if share), None)


def _improvement(curve: Curve) -> float:
    """The slope of the best progress, up to its first peak."""
    rising = curve.progress[: curve.progress.index(max(curve.progress)) + 1]
    return linear_regression(range(len(rising)), rising).slope if len(rising) > 1 else 0.0


def _learning_gain(curve: Curve) -> float:
    third = max(len(curve.win_share) // 3, 1)
    return fmean(curve.win_share[-third:]) - fmean(curve.win_share[:third])


def _over_sections(result: PersonaResult, figure: Callable[[Curve], float | None], summed: bool) -> float | None:
    """Of the practised sections, averaged over the learners that have the figure. None if none of a section's has."""
    total, practised = 0.0, [it for it in result.sections if it.curves]
    for section in practised:
        value = _mean([value for value in map(figure, section.curves) if value is not None])
        if value is None:
            return None
        total += section.weight * value
    return total / (1 if summed else sum(section.weight for section in practised)) if practised else None


def _spread(shares: object) -> float | None:
    counts = np.histogram(np.asarray(shares), SPREAD_BINS, (0, 1))[0]
    odds = counts[counts > 0] / max(counts.sum(), 1)
    return round(abs(float((odds * np.log(odds)).sum())) / math.log(SPREAD_BINS), 6) if len(odds) else None


def metrics_of(result: PersonaResult, level: Level) -> Metrics:
    runs = result.runs
    whole, failed = runs.episodes[runs.is_whole], ~runs.episodes["won"]
    causes: Counter[str] = Counter()
    for spot in result.deaths:
        causes[spot.cause] += spot.count
    cause = next((f"{name} {count / causes.total():.0%}" for name, count in causes.most_common(1)), None)
    # A real game's log may lack times and pickups, which are then 0 and negative.
    loose_pickups, pickups = len(level.cells(Role.PICKUP)), whole["pickups"][whole["pickups"] >= 0]
    winning_routes = [route for route in result.routes if route.share]
    return Metrics(
        win_rate=result.clear_rate,
        first_win=_over_sections(result, _first_win, summed=True),
        best_generation=_over_sections(result, lambda curve: curve.best.index(max(curve.best)) + 1, summed=False),
        improvement=_over_sections(result, _improvement, summed=False),
        completion=_mean(whole["won"]),
        win_seconds=_mean(whole["frames"][whole["won"] & (whole["frames"] > 0)] / FRAMES_PER_SECOND),
        progress_at_death=_mean(runs.got_to[failed & runs.is_whole]),
        deaths_per_generation=PEAKS_GENERATION * int(failed.sum()) / len(whole) if len(whole) else None,
        death_spread=_spread(runs.got_to[failed]),
        dominant_cause=cause,
        pickup_rate=_mean(np.minimum(pickups / loose_pickups, 1)) if loose_pickups else None,
        learning_gain=_over_sections(result, _learning_gain, summed=False),
        stuck_rate=_mean(~whole["won"] & (whole["cause"] == STALL)),
        learning_seconds=result.learning_seconds,
        strategies=len(winning_routes) or None,
        dominant_share=winning_routes[0].share if winning_routes else None,
    )


def skill_gap(result: ProbeResult) -> float:
    """The best persona's clear rate less the worst's."""
    rates = [one.clear_rate for one in result.rated.values()]
    return max(rates) - min(rates)


BANDS = {
    "challenge": ("completion", "win_seconds"),
    "punishment": ("deaths_per_run", "death_spread"),
    "diversity": ("strategies", "dominant_share"),
}


def grade(metrics: Metrics, bands: Bands) -> dict[str, str]:
    """Good with both of a band's figures in range, a warning with one, bad with none."""

    def is_in_range(name: str) -> bool:
        value, (least, most) = getattr(metrics, name), getattr(bands, name)
        if name == "death_spread" and metrics.deaths_per_run is not None and metrics.deaths_per_run < FEW_DEATHS:
            return True
        return value is not None and bool(least <= value <= most)

    return {band: ("bad", "warning", "good")[sum(map(is_in_range, names))] for band, names in BANDS.items()}
