"""Cuts a route into sections, and makes of each a scenario: a small level with nothing outside it.

So sections are learned in parallel, and an edit leaves all but its neighbours exactly as they were.
"""

import threading
from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from operator import attrgetter

import numpy as np
from cachetools import LRUCache, cached

from engines.environment import Environment
from engines.graph import Integers
from engines.records import Table, copied, new, table
from engines.route import NOWHERE, WALK, Grid, Guide, Mask, Survey, Waypoint, place_of
from engines.sideview.terrain import any_at, with_sky
from engines.state import FRAMES_PER_SECOND
from evolution.results.model import WHOLE_LEVEL
from evolution.routes.planning import PlannedRoute, offsets
from evolution.seeds import key_of, seed_of
from levels.legend import Role
from levels.level import Level
from levels.shapes import Box

# In tiles along the route, at full pace. A slower player's are shorter, and take it as long.
LEAST_LENGTH = 10
JUDGED_PAST = 6  # its end, so that it leaves the player fit to go on
LEAD_IN = 6  # from which practice also starts, so that enemies are met at varied moments

AMPLE_RUN_UP, LEAST_RUN_UP = 8, 3
ENEMY_BERTH = 2
MARGIN_ACROSS, MARGIN_ABOVE, MARGIN_BELOW = 4, 10, 10
STALL_FRAMES = 4 * FRAMES_PER_SECOND
SCENARIO_SECONDS = 120
MOST_BUILT_TILES, KEPT_MASKS = 1 << 17, 8


@cached(LRUCache(MOST_BUILT_TILES, lambda it: it.level.tiles.size), attrgetter("fingerprint"), threading.Lock())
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


@dataclass(frozen=True)
class Section:
    entry: int  # nodes in the whole level
    exit: int
    label: str
    cut_out: Callable[[], Scenario]

    @cached_property
    def scenario(self) -> Scenario:
        """Most routes that are planned are only tried here and there."""
        return self.cut_out()


@dataclass(frozen=True)
class SectionedRoute:
    """A route and its sections."""

    route: PlannedRoute
    sections: list[Section]
    waypoints: Table
    stall_frames: int
    guide: Guide | None


@cached(LRUCache(KEPT_MASKS), lambda level, berth: (level.fingerprint, berth), threading.Lock())
def _crowded_places(level: Level, berth: int) -> Mask:
    enemies, offsets = with_sky(level.rulebook.legend.where(level.tiles, Role.ENEMY)), range(-berth, berth + 1)
    return any_at(enemies, offsets, offsets).ravel()


def fair_places(level: Level, survey: Survey, berth: int) -> Mask:
    """[node]: a player can be set down there. Nowhere, in a level whose parts cannot be played alone."""
    is_crowded = _crowded_places(level, berth)
    return np.asarray((survey.rests.reshape(-1, len(is_crowded)) & ~is_crowded).ravel() & survey.has_sections)


def _boundaries(route: PlannedRoute, is_fair: Mask) -> list[int]:
    """Steps of the path at which sections start: by preference, landings with room ahead."""
    places, walks = route.path["source"], route.path["plan"] == WALK
    steps = np.arange(len(places))
    next_leap = np.minimum.accumulate(np.where(walks, len(places), steps)[::-1])[::-1]
    run_up = next_leap - steps
    is_landing = ~np.insert(walks[:-1], 0, False)
    scores = np.minimum(run_up, AMPLE_RUN_UP) + is_landing

    remaining, least = route.waypoints["remaining"][places], round(LEAST_LENGTH * route.pace)
    is_eligible = is_fair & (is_landing | (run_up >= LEAST_RUN_UP)) & (remaining >= least // 2)
    chosen, best_first, left = [0], np.argsort(-scores, kind="stable"), remaining.tolist()
    for step in best_first[is_eligible[best_first]].tolist():
        at = bisect(chosen, step)
        if left[chosen[at - 1]] - left[step] >= least and (at == len(chosen) or left[step] - left[chosen[at]] >= least):
            chosen.insert(at, step)
    return chosen


def _cut_out(level: Level, moves: Table, is_local: bool) -> tuple[Box, Level]:
    """All that these moves pass and see, with every lift and saw that comes into it."""
    x, y = Grid(level.columns, level.rows).cells(np.concatenate([moves["source"], moves["target"]]))
    seen = Box(x.min() - MARGIN_ACROSS, y.min() - MARGIN_ABOVE, x.max() + 1 + MARGIN_ACROSS, y.max() + 1 + MARGIN_BELOW)
    return cropped(level, seen if is_local else Box(0, 0, level.columns, level.rows))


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


def _forget_leaps_out_of(waypoints: Table) -> None:
    """A leap that lands beyond the cut cannot be practised, and would tie the scenario to edits there."""
    rows, columns = np.arange(waypoints.shape[1])[:, None], np.arange(waypoints.shape[2])
    x, y = columns + waypoints["landing_x"], rows + waypoints["landing_y"]
    leaves = (x < 0) | (x >= waypoints.shape[2]) | (y < 0) | (y >= waypoints.shape[1])
    if leaves.any():
        waypoints["plan"][leaves] = WALK
        for name in ("leap_heading", "takeoff_x", "takeoff_y", "landing_x", "landing_y", "script"):
            waypoints[name][leaves] = 0


def _scenario(level: Level, survey: Survey, route: PlannedRoute, is_fair: Mask, first: int, last: int) -> Scenario:
    """For the path's steps from `first` up to `last`."""
    remaining = route.waypoints["remaining"][route.path["source"]]
    past = (
        int(np.searchsorted(-remaining, round(JUDGED_PAST * route.pace) - remaining[last]))
        if last < len(remaining)
        else last
    )
    finish = int(remaining[past]) if past < len(remaining) else 0
    lead_in = first
    earliest = int(np.searchsorted(-remaining, -remaining[first] - round(LEAD_IN * route.pace)))
    while lead_in > earliest and is_fair[lead_in - 1] and not route.path["needs"][lead_in - 1]:
        lead_in -= 1
    (left, top, right, bottom), cut = _cut_out(level, route.path[lead_in:past], survey.is_local)

    waypoints = copied(route.waypoints.reshape(-1, level.rows + 1, level.columns)[:, top : bottom + 1, left:right])
    if finish:
        # Places past the finish all count alike, whatever lies beyond the cut.
        is_past = (waypoints["remaining"] != NOWHERE) & (waypoints["remaining"] <= finish)
        waypoints["remaining"] = np.maximum(waypoints["remaining"] - finish, NOWHERE)
        waypoints[is_past] = new(Waypoint, plan=WALK, heading=route.path["heading"][past - 1])
    _forget_leaps_out_of(waypoints)
    nodes = route.path["source"][lead_in : first + 1].astype(np.int64)
    x, y = route.grid.cells(nodes)
    entries = nodes // route.grid.plane * waypoints[0].size + place_of(x - left, y - top, right - left)
    leaps = route.path[first:last][route.path["plan"][first:last] != WALK]
    stall_frames = STALL_FRAMES + survey.longest_wait * bool(
        cut.platforms or cut.saws or route.path["is_timed"][lead_in:past].any()
    )
    seed = seed_of(*offsets(leaps, route.grid))
    finish_at = 0 if finish else NOWHERE
    scenario = Scenario(cut, waypoints.ravel(), entries, finish_at, stall_frames, seed, (left, top), guide=survey.guide)
    return replace(scenario, exit_at=int(remaining[last]) - finish) if last < len(remaining) else scenario


def _label(entry: int, exit: int, grid: Grid) -> str:
    """By columns, or by rows where a section mostly climbs or drops."""
    (x, y), (to_x, to_y) = grid.cells(entry), grid.cells(exit)
    return f"columns {x}–{to_x}" if abs(to_x - x) >= abs(to_y - y) else f"rows {y}–{to_y}"


def _undivided(level: Level, survey: Survey, route: PlannedRoute) -> SectionedRoute:
    stall_frames = STALL_FRAMES + survey.longest_wait
    scenario = Scenario(
        level,
        route.waypoints,
        np.array([route.entrance]),
        NOWHERE,
        stall_frames,
        0,
        (0, 0),
        is_whole=True,
        guide=survey.guide,
    )
    return SectionedRoute(
        route,
        [Section(route.entrance, int(route.path["target"][-1]), WHOLE_LEVEL, lambda: scenario)],
        route.waypoints,
        stall_frames,
        survey.guide,
    )


def divide(level: Level, survey: Survey, route: PlannedRoute) -> SectionedRoute:
    if not survey.has_sections:
        return _undivided(level, survey, route)
    is_fair = fair_places(level, survey, ENEMY_BERTH)[route.path["source"]]
    level = replace(level, settings=level.settings.model_copy(update={"time_limit": SCENARIO_SECONDS}))
    starts = _boundaries(route, is_fair)
    places = [*route.path["source"].tolist(), int(route.path["target"][-1])]
    sections = []
    for first, last in zip(starts, [*starts[1:], len(route.path)], strict=True):
        ends, cut_out = (places[first], places[last]), partial(_scenario, level, survey, route, is_fair, first, last)
        sections.append(Section(*ends, _label(*ends, route.grid), cut_out))
    waypoints = copied(route.waypoints)
    entries = waypoints["remaining"][[section.entry for section in sections[1:]]]
    waypoints["section"] = np.searchsorted(-entries, -waypoints["remaining"], side="right") * (
        waypoints["remaining"] != NOWHERE
    )
    return SectionedRoute(route, sections, waypoints, STALL_FRAMES + survey.longest_wait, survey.guide)


def no_waypoints(level: Level) -> Table:
    """Waypoints for players who need none, on a level that has none."""
    waypoints = table(Waypoint, (level.rows + 1) * level.columns)
    waypoints["remaining"] = NOWHERE
    return waypoints
