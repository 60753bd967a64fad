"""Traces each failure to the take-off that caused it, and names the mistake. It needs no replays."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engines.environment import Environment
from engines.graph import Integers
from engines.records import Table, concatenated, table
from engines.route import NOWHERE, Mask, place_of
from engines.sideview.data import Terrain
from engines.sideview.plans import PLANS
from engines.state import STALL, TIMEOUT
from evolution.analysis.fans import LEAST_FLIGHT, SAME_SPOT
from evolution.results.model import MISTAKES, Miss
from evolution.routes.floors import Floors

EARLY, LATE, SHORT, LONG, HIT = map(MISTAKES.index, ("early", "late", "short", "long", "hit"))

# Tiles.
LEAST_RISE = 0.3  # of a jump
LEVEL_WITH = 0.75  # above or below a floor
MISS_REACH = 16  # a player who gets farther than this from a missed landing has found another way
MOST_CLIMB = 2  # from a take-off to the planned one
# Frames.
LANDING_FRAMES = 20  # too soon after landing to react to an enemy
SLIDING_FRAMES = 45  # after landing, in which a fall off the floor is part of that landing
KNOCK_BACK_FRAMES = 10  # from a hit to leaving the floor

_NEAREST_FIRST = sorted(product(range(-SAME_SPOT, SAME_SPOT + 1), repeat=2), key=lambda it: abs(it[0]) + abs(it[1]))

Floats = NDArray[np.float64]


class Blamed(NamedTuple):
    misses: Table  # whose `jump` is still to be filled in
    players: Integers  # whose episodes each is from
    sources: Integers  # the places of the leap that each was making
    targets: Integers
    headings: Integers


class _Leaps:
    """A take-off for each failure. `along` turns columns into tiles in the direction of its leap."""

    def __init__(self, env: Environment, floors: Floors, takeoffs: Table) -> None:
        self.takeoffs, self.heading = takeoffs, np.where(takeoffs["heading"] < 0, -1, 1)
        self._floors, (columns, rows) = floors, env.grid
        x, y = env.grid.cells(takeoffs["place"].astype(np.int64))
        self.source, self.target = (
            place_of(
                (x + takeoffs[f"{end}_x"]).clip(0, columns - 1), (y + takeoffs[f"{end}_y"]).clip(-1, rows - 1), columns
            )
            for end in ("origin", "landing")
        )
        self.target = floors.under(self.target)
        across = self.target % columns - self.source % columns
        # A script may set off one way and turn, so its heading says nothing of where a far landing is.
        self._direction = np.where(abs(across) > SAME_SPOT, np.sign(across), self.heading)
        self.origin, self.aim = (self.along(it % columns + 0.5) for it in (self.source, self.target))
        self.has_jumped = takeoffs["y"] - takeoffs["highest_y"] > LEAST_RISE

    def along(self, x: ArrayLike) -> Floats:
        return np.asarray(np.multiply(self._direction, x), float)

    def edges(self, places: Integers) -> tuple[Floats, Floats]:
        """The near and far ends of these floors."""
        first, last = self._floors.columns(places)
        left, right = self.along(first.astype(float)), self.along(last + 1.0)
        return np.minimum(left, right), np.maximum(left, right)


def _with_leaps_nearby(env: Environment, floors: Floors, planned: Table, takeoffs: Table) -> Table:
    """A player who slips off a ledge may brush its wall, of which the route knows nothing. It was at that leap."""
    takeoffs, grid = takeoffs.copy(), env.grid
    strays = np.flatnonzero(~takeoffs["is_leap"] & ~floors.can_be_walked(takeoffs["place"]))
    numbers = {grid.cells(it): number for number, it in enumerate(planned["source"].tolist())} if len(strays) else {}
    for stray in strays.tolist():
        takeoff = takeoffs[stray]
        x, y = grid.cells(int(takeoff["place"]))
        near = (numbers.get((x + across, y + down), NOWHERE) for across, down in _NEAREST_FIRST)
        if (number := next((it for it in near if it != NOWHERE), NOWHERE)) != NOWHERE:
            leap = planned[number]
            for end, place in (("origin", leap["source"]), ("landing", leap["target"])):
                takeoff[f"{end}_x"], takeoff[f"{end}_y"] = np.subtract(grid.cells(int(place)), (x, y))
            takeoff["aim_y"], takeoff["is_scripted"] = takeoff["y"] + takeoff["landing_y"], leap["script"] > 0
            takeoff["plan"], takeoff["heading"], takeoff["is_leap"] = leap["plan"], leap["heading"], True
    return takeoffs


def _is_by_terrain(env: Environment, failures: Table) -> Mask:
    """Killed by what a leap is meant to clear. Anything else strikes the player."""
    return np.asarray(np.array([it.follows_a_leap and it.name != "saw" for it in env.game.causes])[failures["cause"]])


def _died_trying(failures: Table, last: _Leaps, is_by_terrain: Mask) -> Mask:
    """In the route's leap, and not in some hop on the way to it."""
    takeoffs, passed = last.takeoffs, last.along(failures["x"]) - last.origin
    is_under_way = (failures["frames"] - takeoffs["frame"] >= LEAST_FLIGHT) & (
        passed > np.minimum(0.5, last.aim - last.origin - 1.5)
    )
    is_at_it = takeoffs["is_leap"] & (abs(takeoffs["origin_y"]) <= MOST_CLIMB) & (failures["cause"] != STALL)
    return np.asarray(is_at_it & np.where(is_by_terrain, passed > -1, is_under_way))


def _gave_up(failures: Table, last: _Leaps) -> Mask:
    """It got stuck at the route's take-off, and so never got across."""
    takeoffs = last.takeoffs
    is_at_it = (abs(takeoffs["origin_x"]) <= SAME_SPOT) & (takeoffs["origin_y"] == 0)
    return np.asarray((failures["cause"] == STALL) & takeoffs["is_leap"] & takeoffs["is_on_route"] & is_at_it)


def _died_landing(failures: Table, floors: Floors, last: _Leaps, earlier: _Leaps, is_by_terrain: Mask) -> Mask:
    """It made the earlier leap, but came down on an enemy or could not stay on."""
    flight, floor = earlier.takeoffs, floors.at(last.takeoffs["place"])
    has_arrived = flight["is_leap"] & (floor == floors.at(earlier.target)) & (floor != floors.at(flight["place"]))
    slid_off = ~last.has_jumped & (last.takeoffs["frame"] - flight["landed_at"] <= SLIDING_FRAMES)
    was_struck = failures["frames"] - flight["landed_at"] <= LANDING_FRAMES
    return np.asarray(has_arrived & (failures["cause"] != STALL) & np.where(is_by_terrain, slid_off, was_struck))


def _was_hit(failures: Table, takeoffs: Table, is_by_terrain: Mask) -> Mask:
    """While the flight could still have made it."""
    has_landed = takeoffs["landed_at"] > 0
    ended_at, hurt_at = np.where(has_landed, takeoffs["landed_at"], failures["frames"]), takeoffs["hurt_at"]
    was_knocked = (hurt_at > 0) & (hurt_at >= takeoffs["frame"] - KNOCK_BACK_FRAMES) & (hurt_at < ended_at)
    heights = takeoffs["y"], takeoffs["aim_y"]
    is_high = (failures["y"] < np.minimum(*heights) - LEVEL_WITH) & (ended_at - takeoffs["frame"] > LEAST_FLIGHT)
    has_fallen = failures["y"] > np.maximum(*heights) + LEVEL_WITH
    return np.asarray(was_knocked | (~has_landed & np.where(is_by_terrain, is_high, ~has_fallen)))


def _is_onto_its_own_wall(floors: Floors, leaps: _Leaps) -> Mask:
    """The route turns back under the take-off to kick off from there. Whoever flies on is short of the far side."""
    return np.asarray(floors.is_wall(leaps.target) & (leaps.edges(leaps.target)[0] <= leaps.edges(leaps.source)[1]))


def _grace_tiles(env: Environment) -> float:
    """How far past an edge a walker can still jump."""
    return float(env.world.motion.coyote_frames * env.world.motion.walk_speed) if isinstance(env.world, Terrain) else 0


def _mistakes(env: Environment, failures: Table, leaps: _Leaps, is_by_terrain: Mask) -> tuple[Integers, Floats]:
    """Each with its margin. A jump that falls short is early if the floor that it left unused would have sufficed."""
    takeoffs, half_width = leaps.takeoffs, env.game.scene(env.start()[0], env.world, 0, 0).player.width / 2
    # A body may hang over the end of a floor, but must stay clear of a hazard beside it.
    ended_level = (takeoffs["landed_at"] == 0) & (failures["y"] < takeoffs["aim_y"] + LEVEL_WITH)
    overhang = np.where(ended_level, -half_width, half_width)
    (near, far), reach = leaps.edges(leaps.target), leaps.along(takeoffs["reach_x"])
    short_by, long_by, low_by = (
        near - overhang - reach,
        reach - far - overhang,
        takeoffs["highest_y"] - takeoffs["aim_y"],
    )

    last_chance = leaps.edges(leaps.source)[1] + half_width + _grace_tiles(env)
    pressed_at = leaps.along(np.where(takeoffs["has_pressed"], takeoffs["press_x"], takeoffs["x"]))
    left_at = np.minimum(pressed_at, leaps.along(takeoffs["x"]) + _grace_tiles(env))
    is_planned_drop = np.where(
        takeoffs["is_scripted"],
        takeoffs["aim_y"] > takeoffs["y"] + LEVEL_WITH,
        PLANS["hold"].take(takeoffs["plan"], mode="clip") == 0,
    )
    never_rose = ~leaps.has_jumped & ~is_planned_drop
    clipped = ended_level & (failures["frames"] - takeoffs["frame"] <= LEAST_FLIGHT)
    fell_back = (leaps.along(failures["x"]) < leaps.edges(leaps.source)[0]) & (leaps.aim > leaps.origin)
    cases: tuple[tuple[Any, int, Any], ...] = (
        (_was_hit(failures, takeoffs, is_by_terrain), HIT, np.nan),
        (fell_back, SHORT, np.nan),  # off the other end of its floor, in backing up for a run
        (never_rose | clipped, LATE, pressed_at - last_chance),
        (low_by > 0, SHORT, low_by),
        (reach > leaps.aim, LONG, long_by),
        ((short_by <= np.minimum(last_chance, near) - left_at) & leaps.has_jumped, EARLY, short_by),
    )
    conditions, mistakes, margins = zip(*cases, strict=True)
    return np.select(conditions, mistakes, SHORT), np.select(conditions, margins, short_by)


def blame(env: Environment, floors: Floors, planned: Table, episodes: Sequence[Table]) -> Blamed:
    """The failures that are some leap's fault. The rest are encounters, stalls elsewhere or the clock's."""
    failed = [np.flatnonzero(~it["won"] & (it["cause"] != TIMEOUT)) for it in episodes]
    runs, players = np.concatenate(failed), np.repeat(range(len(failed)), [len(it) for it in failed])
    failures = concatenated([it.take(own) for it, own in zip(episodes, failed, strict=True)])
    last = _Leaps(env, floors, _with_leaps_nearby(env, floors, planned, failures["takeoffs"]["last"]))
    earlier = _Leaps(env, floors, failures["takeoffs"]["earlier"])
    is_by_terrain = _is_by_terrain(env, failures)
    is_near = (abs(earlier.along(failures["x"]) - earlier.aim) <= MISS_REACH) | (failures["cause"] == STALL)
    had_missed = earlier.takeoffs["is_missed"] & is_near
    died_trying = _died_trying(failures, last, is_by_terrain) & (last.takeoffs["is_on_route"] | ~had_missed)
    died_landing = _died_landing(failures, floors, last, earlier, is_by_terrain) & ~died_trying & ~had_missed
    gave_up = _gave_up(failures, last) & ~had_missed

    takeoffs = earlier.takeoffs.copy()
    takeoffs[died_trying | gave_up] = last.takeoffs[died_trying | gave_up]
    leaps = _Leaps(env, floors, takeoffs)
    mistakes, margins = _mistakes(env, failures, leaps, is_by_terrain)
    slid = np.where(leaps.along(failures["x"]) > leaps.aim, LONG, SHORT)

    misses = table(Miss, len(runs))
    misses["run"], misses["first_frame"] = runs, takeoffs["frame"]
    misses["last_frame"] = np.where(had_missed & ~died_trying, takeoffs["landed_at"], failures["frames"])
    misses["mistake"] = np.select([gave_up, died_landing], [SHORT, np.where(is_by_terrain, slid, HIT)], mistakes)
    misses["margin"] = np.where(died_landing | gave_up | (margins <= 0), np.nan, margins)
    flew_on = (misses["mistake"] == LONG) & _is_onto_its_own_wall(floors, leaps)
    misses["mistake"][flew_on], misses["margin"][flew_on] = SHORT, np.nan
    misses["column"], misses["row"] = env.grid.cells(takeoffs["place"])
    is_blamed = died_trying | died_landing | had_missed | gave_up
    return Blamed(*(it[is_blamed] for it in (misses, players, leaps.source, leaps.target, leaps.heading)))
