"""The values of a heatmap, for the window and the report alike."""

from collections.abc import Sequence

from engines.environment import Environment
from engines.game import Game
from engines.state import STALL, TIMEOUT
from evolution.analysis.deaths import mistake_spots
from evolution.people.summary import People
from evolution.registry import method_of
from evolution.results.estimate import PersonaEstimate
from evolution.results.model import DeathSpot, PersonaResult

MISTAKES_HELP = "Where runs go wrong: a failed jump counts at its take-off, and any other failure where it ends."


def spots_of(result: PersonaResult | PersonaEstimate, mistakes_in: Environment | None) -> list[DeathSpot]:
    """Its deaths; or its mistakes, given the level that was probed."""
    return mistake_spots(mistakes_in, result) if mistakes_in and isinstance(result, PersonaResult) else result.deaths


def heat_name(game: Game, personas: list[PersonaResult], shows_mistakes: bool = False) -> str:
    """A player who got stuck did not die."""
    name, lived = method_of(game).words.heat, {game.causes[it].name for it in (STALL, TIMEOUT)}
    if shows_mistakes:
        return "Mistakes"
    has_stalls = any(spot.cause in lived for it in personas if it.heat is None for spot in it.deaths)
    return f"{name} and stalls" if has_stalls else name


def heat_of(
    personas: Sequence[PersonaResult | PersonaEstimate], per_visit: bool, mistakes_in: Environment | None = None
) -> dict[tuple[int, int], float]:
    """Failures in each cell, or their share of the runs that got there; or what the game shows in their place."""
    cells: dict[tuple[int, int], float] = {}
    shows_deaths = all(it.heat is None for it in personas)  # people have only deaths, which are on another scale
    usual = max((it.attempts for it in personas if not isinstance(it, People)), default=0)
    for result in personas:
        weight = usual / result.attempts if 0 < usual < result.attempts else 1  # or a crowd would drown the bots
        for own in result.heat or ():
            cells[own.x, own.y] = cells.get((own.x, own.y), 0) + own.amount / len(personas)
        for spot in spots_of(result, mistakes_in) if shows_deaths else ():
            amount = spot.count / spot.visits / len(personas) if per_visit else spot.count * weight
            cells[spot.x, spot.y] = cells.get((spot.x, spot.y), 0) + amount
    return cells
