"""Groups winning runs into the routes that they took."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engines.records import Table
from engines.route import place_of
from engines.state import FRAMES_PER_SECOND
from evolution.jobs import NEVER, Stop
from evolution.results.model import Route, Runs
from evolution.routes.planning import PlannedRoute
from levels.bands import MOST_ROUTES
from levels.level import Level

SAME_ROUTE_TILES = 2
DETOUR_TILES = 10  # of progress made away from a route; one long jump is less
LEAST_SHARE = 0.08  # a rarer route counts with the one nearest to it


def _longest_absences(episodes: Table, points: Table, is_away: NDArray[np.bool_]) -> NDArray[np.int64]:
    """For each episode, the most progress that it made at a stretch while away."""
    last_near = np.where(is_away, 0, np.arange(len(is_away)))
    last_near[episodes["first_point"]] = episodes["first_point"]
    left_at = np.minimum(np.maximum.accumulate(last_near) + 1, np.arange(len(is_away)))
    gained = points["remaining"][left_at] - points["remaining"]
    return np.asarray(np.maximum.reduceat(gained, episodes["first_point"]))


def _route(runs: Runs, points: Table, run: int, share: float) -> Route:
    own = points[runs.episodes["first_point"][run] :][: runs.episodes["point_count"][run]]
    seconds = runs.episodes["frames"][run] / FRAMES_PER_SECOND
    return Route(share=share, seconds=seconds, run=run, points=np.column_stack([own["x"], own["y"]]).ravel())


def _typical(runs: Runs, points: Table, wins: NDArray[np.int64], plan: PlannedRoute) -> int:
    """Of middling speed, among the half that kept closest to the plan."""
    episodes, (columns, rows) = runs.episodes, plan.grid
    firsts, counts = episodes["first_point"][wins], episodes["point_count"][wins]
    starts = counts.cumsum() - counts
    own = points.take(np.arange(counts.sum()) + (firsts - starts).repeat(counts))
    x, y = own["x"].clip(0, columns - 1).astype(int), own["y"].clip(0, rows - 1).astype(int)
    strays = np.add.reduceat(~plan.near[place_of(x, y, columns)], starts)
    wins = wins[strays <= np.median(strays)]
    return int(wins[np.argsort(episodes["frames"][wins], kind="stable")[len(wins) // 2]])


def planned_routes(runs: Runs, points: Table, plans: Sequence[PlannedRoute], plan_of: NDArray[np.int64]) -> list[Route]:
    """Commonest first, for players who were given their routes. So jumping higher or later makes no new one."""
    is_a_win, routes = runs.episodes["won"] & runs.is_whole, []
    for number, plan in enumerate(plans):
        own = np.flatnonzero(runs.is_whole & (plan_of == number))
        wins = own[is_a_win[own]]
        run = _typical(runs, points, wins, plan) if len(wins) else int(own[np.argmax(runs.got_to[own])])
        route = _route(runs, points, run, len(wins) / max(is_a_win.sum(), 1))
        routes.append(route.model_copy(update={"attempts": len(own), "clear_rate": len(wins) / len(own)}))
    return sorted(routes, key=lambda it: -it.share)


def find_routes(level: Level, runs: Runs, points: Table, stop: Stop = NEVER) -> list[Route]:
    """Commonest first. Each is led by the win of middling speed among those that no earlier route explains."""
    episodes, reach = runs.episodes, SAME_ROUTE_TILES
    wins = np.flatnonzero(episodes["won"] & runs.is_whole)
    if not len(wins):
        return [_route(runs, points, runs.best(), 0)]
    x = np.clip(points["x"], 0, level.columns - 1).astype(np.int32) + reach
    y = np.clip(points["y"], 0, level.rows - 1).astype(np.int32) + reach
    left, leaders, absences = wins[np.argsort(episodes["frames"][wins], kind="stable")], list[int](), []
    while len(left) and len(leaders) < MOST_ROUTES:
        stop.check()
        leaders.append(int(left[len(left) // 2]))
        first = episodes["first_point"][leaders[-1]]
        own = slice(first, first + episodes["point_count"][leaders[-1]])
        near = np.zeros((level.rows + 2 * reach, level.columns + 2 * reach), bool)
        for dy, dx in np.ndindex(2 * reach + 1, 2 * reach + 1):
            near[y[own] + dy - reach, x[own] + dx - reach] = True
        absences.append(_longest_absences(episodes, points, ~near[y, x]))
        left = left[absences[-1][left] >= DETOUR_TILES]
    apart = np.array(absences)[:, wins]
    counts = np.bincount(apart.argmin(axis=0), minlength=len(leaders))
    common = np.flatnonzero(counts >= LEAST_SHARE * len(wins))
    counts = np.bincount(apart[common].argmin(axis=0), minlength=len(common))
    return [_route(runs, points, leaders[common[n]], counts[n] / len(wins)) for n in np.argsort(-counts, kind="stable")]
