"""Cuts a route into sections, which start where a player can be set down."""

import threading
from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise

import numpy as np
from cachetools import LRUCache, cached

from engines.records import Table, copied, table
from engines.route import NOWHERE, WALK, Grid, Guide, Mask, Survey, Waypoint
from engines.sideview.terrain import any_at, with_sky
from evolution.results.model import WHOLE_LEVEL
from evolution.routes.planning import PlannedRoute
from evolution.routes.scenarios import STALL_FRAMES, Scenario, ScenarioCutter, whole_scenario
from levels.legend import Role
from levels.level import Level

LEAST_LENGTH = 10  # tiles along the route, at full pace. A slower player's sections are shorter, and take it as long
AMPLE_RUN_UP, LEAST_RUN_UP = 8, 3
ENEMY_BERTH = 2
KEPT_MASKS = 8


@dataclass(frozen=True)
class Section:
    entry: int  # nodes in the whole level
    exit: int
    grid: Grid
    cut_out: Callable[[], Scenario]
    is_whole: bool = False

    @property
    def label(self) -> str:
        """By columns, or by rows where it mostly climbs or drops."""
        if self.is_whole:
            return WHOLE_LEVEL
        (x, y), (to_x, to_y) = self.grid.cells(self.entry), self.grid.cells(self.exit)
        return f"columns {x}–{to_x}" if abs(to_x - x) >= abs(to_y - y) else f"rows {y}–{to_y}"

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


def _undivided(level: Level, survey: Survey, route: PlannedRoute) -> SectionedRoute:
    scenario = whole_scenario(level, survey, route)
    section = Section(route.entrance, int(route.path["target"][-1]), route.grid, lambda: scenario, is_whole=True)
    return SectionedRoute(route, [section], route.waypoints, scenario.stall_frames, survey.guide)


def divide(level: Level, survey: Survey, route: PlannedRoute) -> SectionedRoute:
    if not survey.has_sections:
        return _undivided(level, survey, route)
    is_fair = fair_places(level, survey, ENEMY_BERTH)[route.path["source"]]
    starts, cutter = _boundaries(route, is_fair), ScenarioCutter(level, survey, route, is_fair)
    places = [*route.path["source"].tolist(), int(route.path["target"][-1])]
    sections = [
        Section(places[first], places[last], route.grid, partial(cutter.scenario, first, last))
        for first, last in pairwise([*starts, len(route.path)])
    ]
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
