"""Where runs end, and how many had the chance to end there."""

import numpy as np
from numpy.typing import NDArray

from engines.environment import Environment
from engines.records import Table
from engines.state import STALL, TIMEOUT
from evolution.jobs import NEVER, Stop
from evolution.results.model import DeathSpot, Runs


def visits_to(runs: Runs, failures: NDArray[np.int64], from_spawn_only: bool = False) -> int:
    """The runs that played the point of the route at which these failed."""
    point = runs.got_to[failures].min()
    has_begun = runs.is_whole if from_spawn_only else runs.began_at <= point
    return max(int(np.count_nonzero(has_begun & (runs.got_to >= point))), len(failures))


def death_spots(env: Environment, runs: Runs, stop: Stop = NEVER, from_spawn_only: bool = False) -> list[DeathSpot]:
    """By cell and cause, commonest first. Getting stuck and running out of time count too."""
    failed = np.flatnonzero(~runs.episodes["won"] & (runs.is_whole | (not from_spawn_only)))
    x, y = runs.end_cells(env.level.columns, env.level.rows)
    groups: dict[tuple[int, int, int], list[int]] = {}
    for run, *spot in np.column_stack([failed, x[failed], y[failed], runs.episodes["cause"][failed]]).tolist():
        groups.setdefault((spot[0], spot[1], spot[2]), []).append(run)
    spots = []
    for (column, row, cause), group in sorted(groups.items(), key=lambda item: (-len(item[1]), item[0])):
        stop.check()
        name, visits = env.game.causes[cause].name, visits_to(runs, np.array(group), from_spawn_only)
        spots.append(DeathSpot(x=column, y=row, cause=name, count=len(group), visits=visits))
    return spots


def has_died(episodes: Table) -> NDArray[np.bool_]:
    """Getting stuck and running out of time are failures, but no deaths."""
    return np.asarray(~episodes["won"] & ~np.isin(episodes["cause"], (STALL, TIMEOUT)))
