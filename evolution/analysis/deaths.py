"""Where runs end or go wrong, and how many had the chance to."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.environment import Environment
from engines.graph import Integers
from engines.records import Table
from engines.state import STALL, TIMEOUT
from evolution.jobs import NEVER, Stop
from evolution.results.model import MISTAKES, DeathSpot, PersonaResult, Runs


class Visits(NamedTuple):
    runs: int
    restarts: int  # those of them that did not begin at the spawn


class Visitors:
    """Counts the runs that played a point of the route, without going through them all each time."""

    def __init__(self, runs: Runs, from_spawn_only: bool = False) -> None:
        is_whole = runs.is_whole
        began_at = np.zeros_like(runs.got_to) if from_spawn_only else runs.began_at
        got_to = np.maximum(runs.got_to, began_at)
        self._runs: list[tuple[float, float, bool]] = list(
            zip(got_to.tolist(), began_at.tolist(), is_whole.tolist(), strict=True)
        )
        kinds = is_whole, ~is_whole & (not from_spawn_only)
        self._spans = [(np.sort(began_at[it]).tolist(), np.sort(got_to[it]).tolist()) for it in kinds]

    def to(self, failures: Sequence[int]) -> Visits:
        """The first point at which any of these runs failed. They all count, wherever they began."""
        own = [self._runs[it] for it in failures]
        point = min(own)[0]
        whole, restarts = (bisect_right(starts, point) - bisect_left(ends, point) for starts, ends in self._spans)
        later = [is_whole for _, began_at, is_whole in own if began_at > point]
        return Visits(whole + restarts + len(later), restarts + later.count(False))


def _spots(runs: Runs, marks: Integers, names: Sequence[str], from_spawn_only: bool, stop: Stop) -> list[DeathSpot]:
    """`marks` is [column, row and index in `names`][run]."""
    failed = np.flatnonzero(~runs.episodes["won"] & (runs.is_whole | (not from_spawn_only)))
    groups: dict[tuple[int, ...], list[int]] = {}
    for run, *spot in np.column_stack([failed, marks.T[failed]]).tolist():
        groups.setdefault(tuple(spot), []).append(run)
    spots, is_restart, visitors = [], (~runs.is_whole).tolist(), Visitors(runs, from_spawn_only)
    for (x, y, name), group in sorted(groups.items(), key=lambda item: (-len(item[1]), item[0])):
        stop.check()
        visits, restarts = visitors.to(group).runs, sum(is_restart[it] for it in group)
        spots.append(DeathSpot(x=x, y=y, cause=names[name], count=len(group), visits=visits, after_restart=restarts))
    return spots


def _ends(env: Environment, runs: Runs) -> Integers:
    return np.array([*runs.end_cells(*env.grid), runs.episodes["cause"]], np.int64)


def death_spots(env: Environment, runs: Runs, stop: Stop = NEVER, from_spawn_only: bool = False) -> list[DeathSpot]:
    """By cell and cause, commonest first. Getting stuck and running out of time count too."""
    return _spots(runs, _ends(env, runs), [it.name for it in env.game.causes], from_spawn_only, stop)


def mistakes_of(env: Environment, result: PersonaResult) -> Integers:
    """[column, row and kind][run]: the take-off of a failed jump, or else the end. Kinds go on from the causes."""
    marks, misses = _ends(env, result.runs), result.misses
    marks[:, misses["run"]] = misses["column"], misses["row"], len(env.game.causes) + misses["mistake"]
    marks[1] = marks[1].clip(0)  # from on top of the level
    return marks


def mistake_spots(env: Environment, result: PersonaResult) -> list[DeathSpot]:
    """The same failures as `deaths`, with each failed jump at its take-off and under its mistake's name."""
    if not len(result.misses):
        return result.deaths
    names = [*(it.name for it in env.game.causes), *MISTAKES]
    return _spots(result.runs, mistakes_of(env, result), names, result.persona.first_sight, NEVER)


def has_died(episodes: Table) -> NDArray[np.bool_]:
    """Getting stuck and running out of time are failures, but no deaths."""
    return np.asarray(~episodes["won"] & (episodes["cause"] != STALL) & (episodes["cause"] != TIMEOUT))


def endings_of(runs: Runs) -> dict[str, dict[str, int]]:
    """How the attempts from the spawn ended, and apart from them, how their restarts did."""

    def counted(episodes: Table) -> dict[str, int]:
        won, cause = episodes["won"], episodes["cause"]
        ends = won, has_died(episodes), ~won & (cause == STALL), ~won & (cause == TIMEOUT)
        return {name: int(it.sum()) for name, it in zip(("won", "died", "stalled", "timed_out"), ends, strict=True)}

    return {"attempts": counted(runs.episodes[runs.is_whole]), "restarts": counted(runs.episodes[~runs.is_whole])}
