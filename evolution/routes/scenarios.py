"""A section of a route as a scenario: a small level with nothing outside it.

So sections are learned in parallel, and an edit leaves all but its neighbours exactly as they were.
"""

import threading
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter, neg

import numpy as np
from cachetools import LRUCache, cached

from engines.environment import Environment
from engines.graph import Integers
from engines.records import Table, table
from engines.route import NOWHERE, WALK, Guide, Mask, Survey, Waypoint, place_of
from engines.state import FRAMES_PER_SECOND
from evolution.routes.kernels.waypoints import cut_waypoints
from evolution.routes.planning import PlannedRoute, offsets
from evolution.seeds import key_of, seed_of
from levels.level import Level
from levels.shapes import Box

# In tiles along the route, at full pace. A slower player's are shorter, and take it as long.
JUDGED_PAST = 6  # a section's end, so that it leaves the player fit to go on
LEAD_IN = 6  # from which practice also starts, so that enemies are met at varied moments

MARGIN_ACROSS, MARGIN_ABOVE, MARGIN_BELOW = 4, 10, 10
STALL_FRAMES = 4 * FRAMES_PER_SECOND
SCENARIO_SECONDS = 120
MOST_KEPT_TILES = 1 << 17


@cached(LRUCache(MOST_KEPT_TILES, lambda it: it.level.tiles.size), attrgetter("fingerprint"), threading.Lock())
def _built(level: Level) -> Environment:
    """Personas often have a section in common."""
    return Environment(level)


@dataclass(frozen=True)
class Scenario:
    """A section cut out of its level."""

    level: Level
    waypoints: Table
    entries: Integers  # nodes to start from
    finish_at: int
    stall_frames: int
    seed: int  # from the leaps alone, so that a harmless edit keeps the same random numbers
    origin: tuple[int, int]  # where it was cut from, only for showing it there
    is_whole: bool = False  # a level without sections, which is learned once for all its routes
    guide: Guide | None = None
    exit_at: int = NOWHERE  # tiles from the finish at which the section itself ends; NOWHERE for the goal

    @property
    def env(self) -> Environment:
        return _built(self.level)

    @cached_property
    def key(self) -> str:
        waypoints = None if self.is_whole else self.waypoints
        guide = self.guide[1:] if self.guide else ()  # its checksum stands for its scripts
        return key_of(
            self.level.fingerprint, waypoints, self.entries, self.finish_at, self.stall_frames, self.seed, *guide
        )


def cropped(level: Level, seen: Box) -> tuple[Box, Level]:
    """The box grows to hold the whole of every lift that comes into it."""
    platforms = [platform for platform in level.platforms if platform.bounds.meets(seen)]
    lefts, tops, rights, bottoms = zip(seen, *(platform.bounds for platform in platforms), strict=True)
    left, top = max(int(min(lefts)), 0), max(int(min(tops)), 0)
    box = Box(left, top, min(int(max(rights)), level.columns), min(int(max(bottoms)), level.rows))
    return box, replace(
        level,
        tiles=level.tiles[box.slices].copy(),
        platforms=tuple(platform.moved(-left, -top) for platform in platforms),
        saws=tuple(saw.moved(-left, -top) for saw in level.saws if saw.bounds.meets(box)),
        shapes=tuple(shape.cut_to(box) for shape in level.shapes if shape.bounds.meets(box)),
    )


@cached(LRUCache(MOST_KEPT_TILES, lambda it: it.tiles.size), attrgetter("fingerprint"), threading.Lock())
def _with_a_scenarios_time(level: Level) -> Level:
    return replace(level, settings=level.settings.model_copy(update={"time_limit": SCENARIO_SECONDS}))


@cached(
    LRUCache(MOST_KEPT_TILES, lambda it: it[1].tiles.size), lambda it, seen: (it.fingerprint, seen), threading.Lock()
)
def _cropped_once(level: Level, seen: Box) -> tuple[Box, Level]:
    """Most of a probe's routes pass the same places."""
    return cropped(level, seen)


def whole_scenario(level: Level, survey: Survey, route: PlannedRoute) -> Scenario:
    entries, stall_frames = np.array([route.entrance]), STALL_FRAMES + survey.longest_wait
    return Scenario(level, route.waypoints, entries, NOWHERE, stall_frames, 0, (0, 0), True, survey.guide)


class ScenarioCutter:
    """For one route. `is_fair` tells for each step of its path whether a player can be set down there."""

    def __init__(self, level: Level, survey: Survey, route: PlannedRoute, is_fair: Mask) -> None:
        self._level, self._survey, self._route = _with_a_scenarios_time(level), survey, route
        path, is_leap = route.path, route.path["plan"] != WALK
        self._remaining: list[int] = route.waypoints["remaining"][path["source"]].tolist()
        self._is_a_lead_in: list[bool] = (is_fair & (path["needs"] == 0)).tolist()
        self._nodes = np.append(path["source"], path["target"][-1]).astype(np.int64)
        self._x, self._y = route.grid.cells(self._nodes)
        self._leap_offsets = offsets(path.compress(is_leap), route.grid)
        self._leaps_before = np.append(0, is_leap.cumsum())

    def _first_step_within(self, tiles: int) -> int:
        """Of the goal."""
        return bisect_left(self._remaining, -tiles, key=neg)

    def _lead_in(self, first: int) -> int:
        earliest = self._first_step_within(self._remaining[first] + round(LEAD_IN * self._route.pace))
        while first > earliest and self._is_a_lead_in[first - 1]:
            first -= 1
        return first

    def _seen(self, first: int, last: int) -> Box:
        """All that these steps pass and see."""
        if not self._survey.is_local:
            return Box(0, 0, self._level.columns, self._level.rows)
        x, y = self._x[first : last + 1].tolist(), self._y[first : last + 1].tolist()
        return Box(min(x) - MARGIN_ACROSS, min(y) - MARGIN_ABOVE, max(x) + 1 + MARGIN_ACROSS, max(y) + 1 + MARGIN_BELOW)

    def scenario(self, first: int, last: int) -> Scenario:
        """For the path's steps from `first` up to `last`."""
        route, remaining, survey, steps = self._route, self._remaining, self._survey, len(self._remaining)
        lead_in = self._lead_in(first)
        past = self._first_step_within(remaining[last] - round(JUDGED_PAST * route.pace)) if last < steps else last
        finish = remaining[past] if past < steps else 0
        (left, top, _, _), cut = _cropped_once(self._level, self._seen(lead_in, past))

        whole = route.waypoints.reshape(-1, route.grid.rows + 1, route.grid.columns)
        waypoints = table(Waypoint, (len(whole), cut.rows + 1, cut.columns))
        cut_waypoints(whole, left, top, finish, int(route.path["heading"][past - 1]), waypoints)
        starts = slice(lead_in, first + 1)
        places = place_of(self._x[starts] - left, self._y[starts] - top, cut.columns)
        waits = bool(cut.platforms or cut.saws or route.path["is_timed"][lead_in:past].any())
        leaps = slice(self._leaps_before[first], self._leaps_before[last])
        return Scenario(
            level=cut,
            waypoints=waypoints.ravel(),
            entries=self._nodes[starts] // route.grid.plane * waypoints[0].size + places,
            finish_at=0 if finish else NOWHERE,
            stall_frames=STALL_FRAMES + survey.longest_wait * waits,
            seed=seed_of(*(it[leaps] for it in self._leap_offsets)),
            origin=(left, top),
            guide=survey.guide,
            exit_at=remaining[last] - finish if last < steps else NOWHERE,
        )
