"""Groups winning runs into the routes that they took."""

import numpy as np
from numpy.typing import NDArray

from engines.records import Table
from engines.state import FRAMES_PER_SECOND
from evolution.kernels.play import FRAMES_PER_POINT
from evolution.results.model import Route, Runs
from levels.level import Level

SAME_ROUTE_TILES = 2
DETOUR_POINTS = 36 // FRAMES_PER_POINT  # away from a route for this long is another route; one jump is not
MOST_ROUTES = 6


def _longest_absences(episodes: Table, is_away: NDArray[np.bool_]) -> NDArray[np.int64]:
    """For each episode, the most points in a row that are away."""
    index = np.arange(len(is_away))
    last_near = np.where(is_away, -1, index)
    last_near[episodes["first_point"]] = episodes["first_point"]
    return np.asarray(np.maximum.reduceat(index - np.maximum.accumulate(last_near), episodes["first_point"]))


def find_routes(level: Level, runs: Runs, points: Table) -> list[Route]:
    """Commonest first. Each is led by the win of middling speed among those that no earlier route explains."""
    episodes, reach = runs.episodes, SAME_ROUTE_TILES

    def route(run: int, share: float) -> Route:
        own = points[episodes["first_point"][run] :][: episodes["point_count"][run]]
        seconds = episodes["frames"][run] / FRAMES_PER_SECOND
        return Route(share=share, seconds=seconds, run=run, points=np.column_stack([own["x"], own["y"]]).ravel())

    wins = np.flatnonzero(episodes["won"] & runs.is_whole)
    if not len(wins):
        return [route(runs.best(), 0)]
    x = np.clip(points["x"], 0, level.columns - 1).astype(np.int32) + reach
    y = np.clip(points["y"], 0, level.rows - 1).astype(np.int32) + reach
    left, leaders, absences = wins[np.argsort(episodes["frames"][wins], kind="stable")], list[int](), []
    while len(left) and len(leaders) < MOST_ROUTES:
        leaders.append(int(left[len(left) // 2]))
        first = episodes["first_point"][leaders[-1]]
        own = slice(first, first + episodes["point_count"][leaders[-1]])
        near = np.zeros((level.rows + 2 * reach, level.columns + 2 * reach), bool)
        for dy, dx in np.ndindex(2 * reach + 1, 2 * reach + 1):
            near[y[own] + dy - reach, x[own] + dx - reach] = True
        absences.append(_longest_absences(episodes, ~near[y, x]))
        left = left[absences[-1][left] >= DETOUR_POINTS]
    counts = np.bincount(np.argmin(np.array(absences)[:, wins], axis=0), minlength=len(leaders))
    return [route(leaders[n], counts[n] / len(wins)) for n in np.argsort(-counts, kind="stable") if counts[n]]
