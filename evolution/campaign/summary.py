"""A probe in brief. It is small enough to keep for ever, and to hold for a whole campaign."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import Self

from evolution.analysis.metrics import Metrics, metrics_of
from evolution.analysis.retries import pooled_cost
from evolution.analysis.statistics import DECIMALS, Z_95
from evolution.results.model import Cost, PersonaResult, ProbeResult
from evolution.results.replay import Result
from evolution.results.solution import Verdict
from levels.level import Level
from levels.portable import PortableLevel
from levels.yaml_file import FORMAT_VERSION, FormatVersion

PROBE = "probe"  # its kind in the history


class Standing(Result):
    colour: str
    attempts: int
    clear_rate: float
    interval: tuple[float, float]
    figures: dict[str, int | float | str | None]
    cost: Cost | None = None

    @classmethod
    def of(cls, result: PersonaResult, level: Level) -> Self:
        return cls(
            colour=result.persona.colour,
            attempts=result.attempts,
            clear_rate=result.clear_rate,
            interval=result.interval,
            figures=metrics_of(result, level)._asdict(),
            cost=result.cost,
        )

    @property
    def metrics(self) -> Metrics:
        return Metrics._make(self.figures.get(name) for name in Metrics._fields)


def error_of(result: ProbeResult) -> float:
    """The standard error of its difficulty."""
    variance = sum(it.weight * it.variance for one in result.rated.values() for it in one.sections)
    return round(math.sqrt(variance) / len(result.rated), DECIMALS)


class Summary(Result):
    version: FormatVersion = FORMAT_VERSION
    level: PortableLevel
    preset: str
    seeds: tuple[int, ...]  # none for the usual
    verdict: Verdict
    difficulty: float | None
    error: float
    traps: int
    digests: tuple[str, ...]
    personas: dict[str, Standing]

    @classmethod
    def of(cls, level: Level, result: ProbeResult) -> Self:
        return cls(
            level=PortableLevel.of(level),
            preset=result.preset,
            seeds=() if result.seed is None else (result.seed,),
            verdict=result.verdict,
            difficulty=result.difficulty,
            error=error_of(result),
            traps=len(result.solution.traps),
            digests=(result.digest,),
            personas={name: Standing.of(one, level) for name, one in result.personas.items()},
        )


def _spread_of_mean(values: Sequence[float]) -> float:
    return stdev(values) / math.sqrt(len(values)) if len(values) > 1 else 0.0


def _pooled_standing(standings: list[Standing]) -> Standing:
    rates = [it.clear_rate for it in standings]
    rate, least = fmean(rates), Z_95 * _spread_of_mean(rates)
    below, above = (
        max(math.hypot(*(it.interval[end] - it.clear_rate for it in standings)) / len(rates), least) for end in (0, 1)
    )
    figures = dict(standings[0].figures)
    for name in figures:
        if numbers := [value for it in standings if isinstance(value := it.figures[name], float)]:
            figures[name] = fmean(numbers)
    return Standing(
        colour=standings[0].colour,
        attempts=sum(it.attempts for it in standings),
        clear_rate=rate,
        interval=(max(rate - below, 0), min(rate + above, 1)),
        figures=figures,
        cost=pooled_cost([it.cost for it in standings if it.cost]),
    )


def pooled(summaries: list[Summary]) -> Summary:
    """Of one level's seeds. An interval narrows with their number, but no further than they agree."""
    if len(summaries) == 1:
        return summaries[0]
    won = [it for it in summaries if it.difficulty is not None]
    first, difficulties = (won or summaries)[0], [it.difficulty or 0 for it in won]
    update = {
        "seeds": tuple(seed for it in summaries for seed in it.seeds),
        "digests": tuple(digest for it in summaries for digest in it.digests),
        "personas": {name: _pooled_standing([it.personas[name] for it in summaries]) for name in first.personas},
    }
    error = max(math.hypot(*(it.error for it in won)) / max(len(won), 1), _spread_of_mean(difficulties))
    return first.model_copy(update=update | ({"difficulty": fmean(difficulties), "error": error} if won else {}))
