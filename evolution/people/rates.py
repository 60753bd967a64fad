"""How often people clear a level, without the work of summing up where and how they played."""

from contextlib import suppress
from typing import NamedTuple

from evolution.analysis.statistics import wilson
from evolution.people.plays import PlayedLevel
from evolution.people.store import PlayStore
from levels.errors import InputError


class PeoplesRate(NamedTuple):
    attempts: int
    clear_rate: float
    interval: tuple[float, float]


def peoples_rate(played: PlayedLevel) -> PeoplesRate | None:
    """Of the imported plays from the spawn, on the level as it is now. None if there are none."""
    with suppress(InputError):  # `playprobe plays` will tell of it
        attempts, wins = PlayStore.imported(played.project).tally(played)
        return PeoplesRate(attempts, wins / attempts, wilson(wins / attempts, attempts)) if attempts else None
    return None
