"""How many attempts a persona makes. It depends only on how the earlier ones ended, never on the clock."""

from collections.abc import Iterable
from typing import NamedTuple

from engines.records import Table
from evolution.analysis.statistics import Z_95

ROUND = 24  # attempts; every route has its share of so many
FIRST_ROUNDS = 3
CHEAP_FRAMES = 60_000  # that a persona plays however narrow its interval is


class Tally(NamedTuple):
    attempts: int
    clears: int
    frames: int


def tally_of(batches: Iterable[Table]) -> Tally:
    attempts = clears = frames = 0
    for episodes in batches:
        whole = episodes["won"][episodes["first_section"] == 0]
        attempts, clears, frames = (
            attempts + len(whole),
            clears + int(whole.sum()),
            frames + int(episodes["frames"].sum()),
        )
    return Tally(attempts, clears, frames)


def attempts_due(tally: Tally, most: int, precision: float) -> int:
    """In all, with those that have been made."""
    if not precision:
        return most
    if not tally.attempts:
        return min(FIRST_ROUNDS * ROUND, most)
    rate = (tally.clears + 1) / (tally.attempts + 2)
    wanted = max(rate * (1 - rate) * (Z_95 / precision) ** 2, CHEAP_FRAMES * tally.attempts / tally.frames)
    return min(max(ROUND * round(wanted / ROUND), tally.attempts), most)
