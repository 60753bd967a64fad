"""Cuts a route at its sections and checkpoints, and measures each leg from the runs that played it."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.environment import Environment
from engines.records import Table
from engines.route import NOWHERE
from engines.state import FRAMES_PER_SECOND
from evolution.analysis.retries import Course, Leg
from evolution.routes.evaluator import Played
from evolution.routes.kernels.points import time_legs

CHECKPOINT = "checkpoint"
SAME_CHECKPOINT_TILES = 6  # along the route; touches within this of each other are of one gate
AMPLE_PASSES = 20  # by attempts from the spawn, with which a leg needs no restarted runs


class _Checkpoint(NamedTuple):
    remaining: int  # tiles from the goal
    identity: Hashable
    touch_rate: float


def _checkpoints_touched(env: Environment, points: Table) -> NDArray[np.int64] | None:
    """[point] -> the place of a checkpoint that the body overlaps, or NOWHERE. None if the level has none."""
    level = env.level
    is_checkpoint = level.tiles == env.game.legend.codes.get(CHECKPOINT, -1)
    if not is_checkpoint.any() or env.game.restart_cell(state := env.start()[0], env.world) is None:
        return None
    touched = np.full(len(points), NOWHERE)
    places = np.where(is_checkpoint, np.arange(is_checkpoint.size).reshape(is_checkpoint.shape), NOWHERE)
    places, body = np.pad(places, 1, constant_values=NOWHERE), env.game.scene(state, env.world, 0, 0).player
    for across in (-0.499, 0.499):  # of the body; one that only stands on a cell is not in it
        columns = np.clip(points["x"] + across * body.width + 1, 0, level.columns + 1).astype(int)
        for down in np.linspace(-0.499, 0.499, math.ceil(body.height) + 1):
            rows = np.clip(points["y"] + down * body.height + 1, 0, level.rows + 1).astype(int)
            touched = np.maximum(touched, places[rows, columns])
    return touched


def _checkpoints(env: Environment, played: Played) -> list[_Checkpoint]:
    """Those that runs touched, in the route's order. One that the route comes back to is listed each time."""
    episodes, found = played.episodes, list[_Checkpoint]()
    if (places := _checkpoints_touched(env, played.points)) is None:
        return found
    run_of = np.repeat(np.arange(len(episodes)), episodes["point_count"])
    ends = np.where(episodes["won"], NOWHERE, episodes["least_remaining"])
    touches = np.flatnonzero(places != NOWHERE)
    visits: Counter[int] = Counter()
    while len(touches):
        remaining = played.points["remaining"][touches]
        is_own = remaining >= remaining.max() - SAME_CHECKPOINT_TILES
        runs, firsts = np.unique(run_of[touches[is_own]], return_index=True)
        at, place = int(np.median(remaining[is_own][firsts])), int(np.median(np.unique(places[touches[is_own]])))
        crossed = (episodes["first_remaining"] >= at) & (ends <= at)
        visits[place] += 1
        found.append(_Checkpoint(at, (place, visits[place]), crossed[runs].sum() / max(crossed.sum(), 1)))
        touches = touches[~is_own]
    return found


def _legs_measured(episodes: Table, points: Table, leg_at: NDArray[np.int64], count: int) -> NDArray[np.float64]:
    """[passes, pass rate, seconds, passing seconds; leg]. `leg_at` is by tiles from the goal."""
    has_failed = ~episodes["won"]
    first, last = (leg_at.take(episodes[it], mode="clip") for it in ("first_remaining", "least_remaining"))
    failures = np.bincount(last[has_failed], minlength=count)
    tries = np.cumsum(np.bincount(first, minlength=count)) - (np.cumsum(failures) - failures)
    time_legs(episodes, points, leg_at, np.where(has_failed, last, NOWHERE), seconds := np.zeros((2, count)))
    passes = tries - failures
    return np.array([passes, *np.divide([passes, *seconds], np.maximum([tries, tries, passes], 1))])


def course_of(
    env: Environment, played: Played, entries: Sequence[int], numbers: Sequence[int], weight: float, is_a_crowd: bool
) -> Course:
    """For one route. Each section has its entry, in tiles from the goal, and the number that its legs are given.

    A restarted run has its health and time back. So until the first checkpoint, a leg is measured by attempts from the
    spawn alone if enough of them passed it, which also keeps the cost in step with the clear rate. In a crowd of
    mixed skill the restarted runs are the weaker players', so that holds past the checkpoints too.
    """
    episodes, points = played.episodes, played.points
    checkpoints = {it.remaining: it for it in _checkpoints(env, played) if it.remaining < entries[0]}
    starts = np.array(sorted({*entries, *checkpoints}, reverse=True))
    leg_at = np.searchsorted(-starts[1:], -np.arange(starts[0] + 1), side="right")
    is_whole = episodes["first_section"] == 0
    of_all, of_whole = (
        _legs_measured(it, points, leg_at, len(starts)) for it in (episodes, episodes.compress(is_whole))
    )
    is_ample = (of_whole[0] >= AMPLE_PASSES) & (is_a_crowd | (starts > max(checkpoints, default=NOWHERE)))
    sections = np.searchsorted(-np.array(entries[1:]), -starts, side="right")
    legs = []
    measured = np.where(is_ample, of_whole, of_all).T
    for start, section, (_, pass_rate, seconds, passing_seconds) in zip(starts, sections, measured, strict=True):
        leg = Leg(pass_rate, seconds, passing_seconds, numbers[section])
        if saves := checkpoints.get(start):
            leg = leg._replace(checkpoint=saves.identity, touch_rate=saves.touch_rate)
        legs.append(leg)
    is_won_in_time = (episodes["won"] & is_whole).any()
    return Course(weight, legs, math.inf if is_won_in_time else env.frame_limit / FRAMES_PER_SECOND)
