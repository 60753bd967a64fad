"""Findings for the places where people fail, and bots seldom do."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from engines.environment import Environment
from evolution.analysis.findings import LEAST_DEATHS, LEAST_RATE, MOST_OF_A_KIND, NEARBY, place_in_words
from evolution.analysis.phrases import percent
from evolution.results.model import DeathSpot, Finding, PersonaResult, ProbeResult
from levels.shapes import Cell

PEOPLE_ONLY = "people"  # the kind of finding
FAR_MORE = 3  # times the share of a persona's runs that fail there


def _around(cell: Cell) -> Iterator[Cell]:
    columns, rows = (range(it - NEARBY, it + NEARBY + 1) for it in cell)
    return product(columns, rows)


def _patches(spots: Sequence[DeathSpot]) -> Iterator[list[DeathSpot]]:
    """Each is the hottest spot that is left, and those near it. `spots` are the hottest first."""
    left = defaultdict[Cell, list[DeathSpot]](list)
    for spot in spots:
        left[spot.x, spot.y].append(spot)
    for hottest in list(left):
        if hottest in left:
            yield [it for cell in (hottest, *_around(hottest)) for it in left.pop(cell, ())]


def _finding(env: Environment, name: str, patch: list[DeathSpot]) -> Finding:
    causes, (x, y) = Counter[str](), (patch[0].x, patch[0].y)
    for spot in patch:
        causes[spot.cause] += spot.count
    failures, cause = causes.total(), causes.most_common(1)[0][0]
    visits = max(failures, *(it.visits for it in patch))
    share = f"{failures:,} of the {visits:,} plays that get this far ({percent(failures / visits)})"
    return Finding(
        kind=PEOPLE_ONLY,
        severity=min(failures / visits, 0.999),
        text=f"{name.capitalize()} fail at {place_in_words(env, x, y)} ({cause}), where bots seldom do: {share}",
        x=x,
        y=y,
        persona=name,
        cells=list(dict.fromkeys((it.x, it.y) for it in patch)),
        is_minor=failures < LEAST_DEATHS or failures / visits < LEAST_RATE,
    )


def _rates_by_cell(result: PersonaResult) -> dict[Cell, float]:
    rates = defaultdict[Cell, float](float)
    for spot in result.deaths:
        rates[spot.x, spot.y] += spot.count / spot.visits
    return rates


def _is_news(finding: Finding, bots: Sequence[dict[Cell, float]]) -> bool:
    """No bot fails near it, or people fail there far more often than any."""
    near = {it for cell in finding.cells for it in _around(cell)}
    worst = max((sum(rates[it] for it in near & rates.keys()) for rates in bots), default=0)
    return not worst or (not finding.is_minor and finding.severity >= FAR_MORE * worst)


def about_people(env: Environment, bots: ProbeResult, people: Sequence[PersonaResult]) -> list[Finding]:
    """The worst first."""
    if any(it.heat is not None for it in bots.personas.values()):  # that heatmap shows no failures
        return []
    rates = [_rates_by_cell(it) for it in bots.personas.values()]
    patches = (_finding(env, one.persona.name, it) for one in people for it in _patches(one.deaths))
    found = sorted((it for it in patches if _is_news(it, rates)), key=lambda it: (it.is_minor, -it.severity))
    found[MOST_OF_A_KIND:] = [it.model_copy(update={"is_minor": True}) for it in found[MOST_OF_A_KIND:]]
    return found
