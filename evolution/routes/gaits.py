"""The gait that a jump needs, and its timing window at that gait."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from engines.environment import Environment
from engines.graph import Integers
from engines.records import Table
from engines.route import IMPROVISED, WALK, Mask, Move
from engines.sideview.data import DASHING, ON_FOOT
from engines.sideview.plans import PLANS, STANDING, WALKING
from evolution.results.model import Gait
from evolution.routes.floors import Floors

WindowsOf = Callable[[Sequence[Move]], Iterable[int | None]]

_IS_PLAIN = (PLANS["stance"] == ON_FOOT) & (PLANS["buttons"] == 0) & (PLANS["hold"] > 0)
_WALKING_JUMP = int(np.argmax(_IS_PLAIN & (PLANS["gait"] == WALKING)))


class Timing(NamedTuple):
    gait: Gait = "walk"
    frames: int | None = None


def _as_timed(leaps: Table) -> Table:
    """A jump that can be made from a standstill is timed as players make it, at a walk."""
    leaps = leaps.copy()
    leaps["plan"][(_IS_PLAIN & (PLANS["gait"] == STANDING))[leaps["plan"]]] = _WALKING_JUMP
    return leaps


class Gaits:
    """Walking is always considered, whoever plays, so that a jump's label can be compared with its last."""

    def __init__(self, env: Environment, floors: Floors, planned: Table) -> None:
        self._env, self._floors, self._planned, self._sprint = env, floors, planned, env.game.bits_of(["sprint"])
        self._lands = ~floors.is_wall(planned["target"])  # catching a wall is not crossing the gap, however timed
        moves = floors.moves
        walked = np.flatnonzero((moves["plan"] != WALK) & ~self._needs_speed(moves))
        self._walked = walked[np.argsort(moves["source"][walked], kind="stable")]
        self._starts = floors.at(moves["source"][self._walked])

    def _needs_speed(self, leaps: Table) -> Mask:
        is_a_dash = (PLANS["stance"] == DASHING)[leaps["plan"].clip(IMPROVISED)]
        return np.asarray(is_a_dash | (leaps["needs"] & self._sprint != 0))

    def _at_a_walk(self, leap: Move) -> Table:
        """Walking leaps that land on its floor, or on one part of the way there and no lower."""
        floors, cells = self._floors, self._env.grid.cells
        source, target = np.array([leap.source, leap.target]) % self._env.grid.plane
        start, end = floors.at(floors.under(np.array([source, target])))
        own = floors.moves[self._walked[slice(*np.searchsorted(self._starts, [start, start + 1]))]]
        (x, y), (to_x, to_y), (own_x, own_y) = cells(source), cells(target), cells(own["target"])
        lands, is_ahead = floors.at(own["target"]), (own_x - x) * leap.heading > 0
        is_between = is_ahead & ((to_x - own_x) * leap.heading > 0) & (own_y <= max(y, to_y)) & (lands != start)
        is_between &= ~floors.is_wall(own["target"]) & (abs(own_x - x) > 1)  # not a turn back onto its own wall
        return np.asarray(own[((lands == end) & (is_ahead | (to_x == x))) | is_between])

    def _to_time(self, rows: Integers) -> tuple[Gait, Table]:
        """The slowest gait that makes the jump, and its safest leap, if any. A window allows for any steering."""
        leaps = self._planned[rows[self._lands[rows]]]
        is_fast = self._needs_speed(leaps)
        walking = self._at_a_walk(leaps[0]) if len(leaps) and is_fast.all() else leaps[~is_fast]
        can_be_walked, sprinting = len(walking) or not len(leaps), leaps[leaps["needs"] & self._sprint != 0]
        own = walking if can_be_walked else sprinting
        gait: Gait = "walk" if can_be_walked else "sprint" if len(sprinting) else "dash"
        return gait, _as_timed(own[np.argsort(own["risk"], kind="stable")[:1]])

    def timings(self, jumps: Mapping[int, Integers], windows_of: WindowsOf) -> dict[int, Timing]:
        """Each jump is given as rows of the planned leaps."""
        chosen = {key: self._to_time(rows) for key, rows in jumps.items()}
        frames = iter(list(windows_of([it for _, leaps in chosen.values() for it in leaps])))
        return {key: Timing(gait, next(frames) if len(leaps) else None) for key, (gait, leaps) in chosen.items()}
