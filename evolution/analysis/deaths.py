"""Where runs end, and how many had the chance to end there."""

import numpy as np
from numpy.typing import NDArray

from engines.environment import Environment
from engines.records import Table
from engines.state import STALL, TIMEOUT
from evolution.jobs import NEVER, Stop
from evolution.results.model import DeathSpot, Runs


def visitors_to(runs: Runs, failures: NDArray[np.int64], from_spawn_only: bool = False) -> NDArray[np.bool_]:
    """[run]: it played the point of the route at which these failed."""
    point = runs.got_to[failures].min()
    has_come = (runs.is_whole if from_spawn_only else runs.began_at <= point) & (runs.got_to >= point)
    has_come[failures] = True
    return has_come


def death_spots(env: Environment, runs: Runs, stop: Stop = NEVER, from_spawn_only: bool = False) -> list[DeathSpot]:
    """By cell and cause, commonest first. Getting stuck and running out of time count too."""
    failed = np.flatnonzero(~runs.episodes["won"] & (runs.is_whole | (not from_spawn_only)))
    x, y = runs.end_cells(env.level.columns, env.level.rows)
    groups: dict[tuple[int, int, int], list[int]] = {}
    for run, *spot in np.column_stack([failed, x[failed], y[failed], runs.episodes["cause"][failed]]).tolist():
        groups.setdefault((spot[0], spot[1], spot[2]), []).append(run)
    spots, is_restart = [], ~runs.is_whole
    for (column, row, cause), group in sorted(groups.items(), key=lambda item: (-len(item[1]), item[0])):
        stop.check()
        name, visitors = env.game.causes[cause].name, visitors_to(runs, np.array(group), from_spawn_only)
        visits, restarts = int(np.count_nonzero(visitors)), int(np.count_nonzero(is_restart[group]))
        spots.append(DeathSpot(x=column, y=row, cause=name, count=len(group), visits=visits, after_restart=restarts))
    return spots


def has_died(episodes: Table) -> NDArray[np.bool_]:
    """Getting stuck and running out of time are failures, but no deaths."""
    return np.asarray(~episodes["won"] & ~np.isin(episodes["cause"], (STALL, TIMEOUT)))
