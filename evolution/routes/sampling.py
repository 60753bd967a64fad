"""How many attempts a persona makes. It depends only on how the earlier ones went, never on the clock."""

from collections.abc import Iterable
from typing import NamedTuple

from engines.records import Table
from evolution.analysis.statistics import Z_95
from evolution.routes.evaluator import work_of
from evolution.settings.presets import Preset, Stopping

ROUND = 24  # attempts; every route has its share of so many
LEAST_ATTEMPTS = 2 * ROUND
# Each of a crowd's attempts is another player. On a hard level only the best few win, so it takes more of them.
LEAST_CROWD, MOST_CROWD, CROWD_CLEARS = 5 * ROUND, 10 * ROUND, 48
LEAST_SECTIONS = 3  # a shorter route gets no more work than one of so many


class Tally(NamedTuple):
    attempts: int
    clears: int
    work: int


def tally_of(batches: Iterable[Table]) -> Tally:
    attempts = clears = work = 0
    for episodes in batches:
        whole = episodes["won"][episodes["first_section"] == 0]
        attempts, clears, work = attempts + len(whole), clears + int(whole.sum()), work + work_of(episodes)
    return Tally(attempts, clears, work)


def most_attempts(preset: Preset, is_a_crowd: bool) -> int:
    return max(preset.attempts, MOST_CROWD) if is_a_crowd and preset.stopping else preset.attempts


def makes_restarts(tally: Tally, is_a_crowd: bool) -> bool:
    """A crowd stops once the whole level has been seen. Its later attempts are cheap, since most end early."""
    return not (is_a_crowd and tally.clears)


def attempts_due(tally: Tally, most: int, stopping: Stopping | None, sections: int, is_a_crowd: bool = False) -> int:
    """In all, with those that have been made. A route of few sections leaves time for more than are needed."""
    if stopping is None:
        return most
    if tally.attempts < LEAST_ATTEMPTS:
        return min(tally.attempts + ROUND if is_a_crowd else LEAST_ATTEMPTS, most)  # see `makes_restarts`
    rate, each = (tally.clears + 1) / (tally.attempts + 2), tally.work / tally.attempts
    needed = rate * (1 - rate) * (Z_95 / stopping.margin) ** 2
    affordable = stopping.spare_work / max(sections, LEAST_SECTIONS) / each
    crowd = min(max(CROWD_CLEARS / rate, LEAST_CROWD), MOST_CROWD) if is_a_crowd else 0
    wanted = min(max(needed, crowd, affordable), stopping.most_work / each)
    return min(max(ROUND * round(wanted / ROUND), tally.attempts), most)
