"""What a level costs a player, and what practice is worth, in a designer's words."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from evolution.analysis.first_tries import Practised, most_helped, practised_sections
from evolution.results.model import WHOLE_LEVEL, Cost, CostliestSection, PersonaResult
from studio.wording import duration, percent

MOST_HOURS = 100  # past this the digits mean nothing
FEW_DEATHS = 0.05
LEAST_SHARE = 0.02  # of the time to finish; a stretch that costs less is not named
COST_HELP = (
    "The time played and the failures until the first win, on average, for a player who starts again after each "
    "failure, from the spawn or the last checkpoint touched."
)
PRACTICE_HELP = (
    "The share of tries that pass a section: at the first try, then after practice. "
    "→ marks a real change, and ≈ one that chance explains."
)


def failures(count: float) -> str:
    """Not "deaths", since stalls count too, and in some games nobody dies."""
    if count < FEW_DEATHS:
        return "almost no failures" if count else "no failures"
    return f"{count:.1f} failures" if count < 10 else f"{count:,.0f} failures"


def to_finish(cost: Cost) -> str:
    if cost.seconds is None or cost.deaths is None:
        return "never finished"
    if cost.seconds > MOST_HOURS * 3600:
        return f"over {MOST_HOURS} h"
    return f"{duration(cost.seconds)}, {failures(cost.deaths)}"


def worth_naming(cost: Cost) -> CostliestSection | None:
    worst = None if cost.deaths is not None and cost.deaths < FEW_DEATHS else cost.costliest
    return worst if worst and (worst.seconds is None or worst.seconds >= LEAST_SHARE * (cost.seconds or 0)) else None


def costliest(cost: Cost) -> str:
    if (worst := worth_naming(cost)) is None:
        return ""
    if worst.seconds is None or not cost.seconds:
        return worst.label
    return f"{worst.label} ({percent(worst.seconds / cost.seconds)} of the time)"


def first_and_practised(section: Practised) -> str:
    return f"{percent(section.first_try)} {'→' if section.has_changed else '≈'} {percent(section.pass_rate)}"


def practice(result: PersonaResult) -> str:
    """Where it helps most."""
    if result.persona.first_sight:
        return "plays at first sight"
    sections = practised_sections(result)
    if best := most_helped(sections):
        return f"{best.label}: {first_and_practised(best)}"
    return "no clear gain" if sections else ""


class PracticeMark(NamedTuple):
    """A bracket over a section, in tiles."""

    left: float
    right: float
    y: float
    text: str
    colour: str


def practice_marks(personas: Iterable[PersonaResult], clearance: float = 3.0) -> Iterator[PracticeMark]:
    """For each persona's hardest section and those that practice changes, `clearance` tiles above their middles."""
    for result in personas:
        hard = [it for it in practised_sections(result) if it.is_hard and it.label != WHOLE_LEVEL]
        hardest = min(hard, key=lambda it: it.pass_rate, default=None)
        for it in (it for it in hard if it.has_changed or it is hardest):
            (left, _), (right, _) = sorted((it.entry, it.exit))
            y = max((it.entry[1] + it.exit[1]) / 2 - clearance, 1)
            rates = first_and_practised(it) if it.has_changed else percent(it.pass_rate)
            yield PracticeMark(left + 0.5, right + 0.5, y, f"{rates} pass with practice", result.persona.colour)
