"""The gait that a jump needs, and its timing window at that gait."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from engines.environment import Environment
from engines.graph import Integers
from engines.records import Table, concatenated
from engines.route import IMPROVISED, WALK, Mask, Move
from engines.sideview.data import DASH, DASHING, ON_FOOT
from engines.sideview.plans import PLANS, STANDING, WALKING
from evolution.results.model import Gait
from evolution.routes.floors import Floors

WindowsOf = Callable[[Sequence[Move]], Iterable[int | None]]

_IS_PLAIN = (PLANS["stance"] == ON_FOOT) & (PLANS["buttons"] == 0) & (PLANS["hold"] > 0)
_WALKING_JUMP = int(np.argmax(_IS_PLAIN & (PLANS["gait"] == WALKING)))


class Timing(NamedTuple):
    gait: Gait = "walk"
    frames: int | None = None
    air_moves: tuple[str, ...] = ()


def with_plans(moves: Table) -> Table:
    """An explorer calls a leap off a wall or a ladder improvised, even if its script is that of a plan."""
    moves = moves.copy()
    is_planned = (moves["plan"] == IMPROVISED) & (moves["script"] < len(PLANS))
    moves["plan"][is_planned] = moves["script"][is_planned]
    return moves


def _air_moves(script: np.void) -> tuple[str, ...]:
    is_dashing = script["actions"][: script["count"]] & DASH != 0
    dashes = np.count_nonzero(np.diff(is_dashing.astype(int), prepend=0) > 0) if script["presses"] else 0
    return ("air jump",) * bool(script["presses"] > dashes) + ("air dash",) * bool(dashes)


def _as_timed(leaps: Table) -> Table:
    """A jump that can be made from a standstill is timed as players make it, at a walk."""
    leaps = leaps.copy()
    leaps["plan"][(_IS_PLAIN & (PLANS["gait"] == STANDING))[leaps["plan"]]] = _WALKING_JUMP
    return leaps


class Gaits:
    """Walking is always considered, whoever plays, so that a jump's label can be compared with its last."""

    def __init__(self, env: Environment, floors: Floors, planned: Table, scripts: Table | None) -> None:
        self._scripts = scripts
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
        """Walking leaps that land on its floor or its wall, or on a floor part of the way there and no lower."""
        floors, cells = self._floors, self._env.grid.cells
        source, target = np.array([leap.source, leap.target]) % self._env.grid.plane
        start, end = floors.at(floors.under(np.array([source, target])))
        own = floors.moves[self._walked[slice(*np.searchsorted(self._starts, [start, start + 1]))]]
        (x, y), (to_x, to_y), (own_x, own_y) = cells(source), cells(target), cells(own["target"])
        lands, is_ahead = floors.at(own["target"]), (own_x - x) * leap.heading > 0
        is_between = is_ahead & ((to_x - own_x) * leap.heading > 0) & (own_y <= max(y, to_y)) & (lands != start)
        is_between &= ~floors.is_wall(own["target"]) & (abs(own_x - x) > 1)  # not a turn back onto its own wall
        is_there = (lands == end) | (floors.is_wall(target) & floors.is_wall(own["target"]) & (own_x == to_x))
        return np.asarray(own[(is_there & (is_ahead | (to_x == x))) | is_between])

    def _air_moves_of(self, leap: Move) -> tuple[str, ...]:
        return _air_moves(self._scripts[leap.script]) if leap.script and self._scripts is not None else ()

    def _slowest(self, rows: Integers) -> tuple[Gait, Table]:
        """The slowest gait that makes the jump, and its leaps. Those onto a wall count only if none lands."""
        lands = self._lands[rows]
        leaps = self._planned[rows[lands] if lands.any() else rows]
        is_fast, sprinting = self._needs_speed(leaps), leaps[leaps["needs"] & self._sprint != 0]
        walking = leaps[~is_fast]
        if (is_fast | (leaps["script"] >= len(PLANS))).all():
            walking = concatenated([walking, self._at_a_walk(leaps[0])])
        return ("walk", walking) if len(walking) else ("sprint" if len(sprinting) else "dash", sprinting)

    def _to_time(self, rows: Integers) -> tuple[Timing, Table]:
        """With the safest plain leap at that gait, if one lands. A window allows for any steering."""
        gait, leaps = self._slowest(rows)
        leaps = leaps[np.argsort(leaps["risk"], kind="stable")]
        air_moves = min(map(self._air_moves_of, leaps), key=len, default=())
        is_timed = (leaps["script"] < len(PLANS)) & ~self._floors.is_wall(leaps["target"])
        return Timing(gait, None, air_moves), _as_timed(leaps[is_timed][:1])

    def timings(self, jumps: Mapping[int, Integers], windows_of: WindowsOf) -> dict[int, Timing]:
        """Each jump is given as rows of the planned leaps."""
        chosen = {key: self._to_time(rows) for key, rows in jumps.items()}
        frames = iter(list(windows_of([it for _, leaps in chosen.values() for it in leaps])))
        return {key: it._replace(frames=next(frames) if len(leaps) else None) for key, (it, leaps) in chosen.items()}
