"""The values of a heatmap, for the window and the report alike."""

from evolution.results.model import PersonaResult


def heat_of(personas: list[PersonaResult], per_visit: bool) -> dict[tuple[int, int], float]:
    """Failures in each cell, or their share of the runs that got there; or what the game shows in their place."""
    cells: dict[tuple[int, int], float] = {}
    shows_deaths = all(it.heat is None for it in personas)  # people have only deaths, which are on another scale
    for result in personas:
        for own in result.heat or ():
            cells[own.x, own.y] = cells.get((own.x, own.y), 0) + own.amount / len(personas)
        for spot in result.deaths if shows_deaths else ():
            amount = spot.count / spot.visits / len(personas) if per_visit else spot.count
            cells[spot.x, spot.y] = cells.get((spot.x, spot.y), 0) + amount
    return cells
