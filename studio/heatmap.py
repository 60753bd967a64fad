"""The values of a heatmap, for the window and the report alike."""

from evolution.people.summary import People
from evolution.results.model import PersonaResult


def heat_of(personas: list[PersonaResult], per_visit: bool) -> dict[tuple[int, int], float]:
    """Failures in each cell, or their share of the runs that got there; or what the game shows in their place."""
    cells: dict[tuple[int, int], float] = {}
    shows_deaths = all(it.heat is None for it in personas)  # people have only deaths, which are on another scale
    usual = max((it.attempts for it in personas if not isinstance(it, People)), default=0)
    for result in personas:
        weight = usual / result.attempts if 0 < usual < result.attempts else 1  # or a crowd would drown the bots
        for own in result.heat or ():
            cells[own.x, own.y] = cells.get((own.x, own.y), 0) + own.amount / len(personas)
        for spot in result.deaths if shows_deaths else ():
            amount = spot.count / spot.visits / len(personas) if per_visit else spot.count * weight
            cells[spot.x, spot.y] = cells.get((spot.x, spot.y), 0) + amount
    return cells
