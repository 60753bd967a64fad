"""A level's jumps as a designer counts them, each with its timing windows and the failures that are its fault."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from engines.environment import Environment
from engines.graph import Integers
from engines.records import Table, concatenated
from engines.route import WALK, Mask, Move, Survey
from evolution.analysis.fans import SAME_SPOT, margins_of
from evolution.analysis.findings import NEARBY, NEARLY_ALL
from evolution.analysis.trouble import NO_ROWS, rows_by
from evolution.results.model import MISTAKES, Jump, PersonaResult
from evolution.routes.blame import MISS_REACH, blame
from evolution.routes.floors import Floors
from evolution.routes.gaits import Gaits, Timing, WindowsOf, with_plans
from evolution.routes.planning import PlannedRoute

BAND_COLUMNS = 8

Routes = Mapping[str, Sequence[PlannedRoute]]  # by persona


class _Leap(NamedTuple):
    x: int
    y: int
    to_x: int
    to_y: int
    start: int  # its floors
    end: int
    heading: int

    def is_like(self, other: "_Leap") -> bool:
        (left, right), (other_left, other_right) = sorted((self.x, self.to_x)), sorted((other.x, other.to_x))
        overlaps = (left < other_right and right > other_left) or (left, right) == (other_left, other_right)
        crosses, lands_with = overlaps and self.heading == other.heading, self.end == other.end
        apart = max(abs(self.x - other.x), abs(self.y - other.y))
        if self.start == other.start:
            return crosses or (lands_with and apart <= NEARBY)
        lands_by = lands_with or max(abs(self.to_x - other.to_x), abs(self.to_y - other.to_y)) <= SAME_SPOT
        return crosses and apart <= SAME_SPOT and lands_by  # from beside it, as on a slope or a wall


def _grouped(env: Environment, floors: Floors, leaps: Integers) -> Integers:
    """For each row of source, target and heading, the first row that is the same jump."""
    sources, targets, headings = leaps.T
    columns = *env.grid.cells(sources), *env.grid.cells(targets), floors.at(sources), floors.at(targets), headings
    leaders, firsts = [], defaultdict[int, dict[int, _Leap]](dict)  # by the bands of columns that they are near
    for row, leap in enumerate(map(_Leap._make, np.column_stack(columns).tolist())):
        left, right = sorted((leap.x, leap.to_x))
        bands = range((left - NEARBY) // BAND_COLUMNS, (right + NEARBY) // BAND_COLUMNS + 1)
        near = {first: it for band in bands for first, it in firsts[band].items()}
        leaders.append(min((first for first, it in near.items() if it.is_like(leap)), default=row))
        for band in bands if leaders[-1] == row else ():
            firsts[band][row] = leap
    return np.array(leaders, np.int64)


def _tally(misses: Table) -> tuple[dict[str, int], dict[str, float]]:
    counts = np.bincount(misses["mistake"], minlength=len(MISTAKES)).tolist()
    return dict(zip(MISTAKES, counts, strict=True)), margins_of(misses)


def _into_recoveries(env: Environment, floors: Floors, leaps: Integers, leaders: Integers, planned: int) -> Integers:
    """A leap off a wall under a planned leap is a try at saving that one. The first rows are the planned leaps."""
    (x, y), (to_x, _), leaders = env.grid.cells(leaps[:, 0]), env.grid.cells(leaps[:, 1]), leaders.copy()
    left, right, is_on_a_wall = (
        np.minimum(x, to_x)[:planned],
        np.maximum(x, to_x)[:planned],
        floors.is_wall(leaps[:, 0]),
    )
    for it in np.flatnonzero(is_on_a_wall & (leaders >= planned)).tolist():
        drops = y[it] - y[:planned]
        above = np.flatnonzero((left <= x[it]) & (x[it] <= right) & (drops >= 0) & (drops <= MISS_REACH))
        if len(above):
            leaders[it] = leaders[above[np.argmin(drops[above])]]
    return leaders


def _made_without_sprinting(env: Environment, routes: Routes, results: Mapping[str, PersonaResult]) -> set[int]:
    """The sources of leaps that the survey made only at a sprint, and that a pilot has found a way to walk."""
    sources = set[int]()
    for name, result in results.items():
        for route in routes.get(name, [])[:1] if "sprint" in result.persona.never else ():
            episodes, remaining = result.runs.episodes, route.waypoints["remaining"]
            for leap in route.path[route.path["needs"] & env.game.bits_of(["sprint"]) != 0]:
                met, stopped = stopped_by(leap, remaining, episodes)
                if stopped.sum() < NEARLY_ALL * met.sum():
                    sources.add(int(leap.source) % env.grid.plane)
    return sources


def stopped_by(leap: Move, remaining: Integers, episodes: Table) -> tuple[Mask, Mask]:
    """[run]: it came to this leap of a route, and it got no farther."""
    before, after = remaining[leap.source], max(remaining[leap.target], 0) * (not leap.wins)
    met = (episodes["first_remaining"] >= before) & (episodes["least_remaining"] <= before + NEARBY)
    return met, met & ~episodes["won"] & (episodes["least_remaining"] > after)


def _distinct(leaps: Integers, plane: int) -> tuple[Integers, Integers]:
    """The different rows of source, target and heading, the commonest first; and which of them each row is."""
    keys = (leaps[:, 0] * plane + leaps[:, 1]) * 2 + (leaps[:, 2] > 0)
    _, first, which, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    commonest = np.argsort(-counts, kind="stable")
    return leaps[first[commonest]], np.argsort(commonest)[which]


class PlannedJumps:
    """The leaps of the personas' routes, and their timings. They can be found while the attempts are being made."""

    def __init__(self, env: Environment, survey: Survey, routes: Routes, windows_of: WindowsOf) -> None:
        self.routes, self.floors = routes, Floors(env, survey._replace(moves=with_plans(survey.moves)))
        moves, plane = concatenated([it.path for own in routes.values() for it in own]), env.grid.plane
        moves = with_plans(moves[moves["plan"] != WALK])
        # The first of a jump's leaps gives it its place: by preference one that lands on a floor, and at a walk.
        moves = moves[np.unique([moves[it] for it in ("needs", "source", "target")], axis=1, return_index=True)[1]]
        self.moves = moves = moves[np.argsort(self.floors.is_wall(moves["target"]), kind="stable")]
        ends = moves["source"] % plane, self.floors.under(moves["target"] % plane)
        self.leaps = np.column_stack([*ends, np.where(moves["heading"] < 0, -1, 1)])
        self.ways = rows_by(_grouped(env, self.floors, self.leaps))  # by the first row of each jump
        scripts = survey.guide.scripts if survey.guide else None
        self.timings = Gaits(env, self.floors, moves, scripts).timings(self.ways, windows_of)


def find_jumps(
    env: Environment, plans: PlannedJumps, results: Mapping[str, PersonaResult]
) -> tuple[dict[str, PersonaResult], list[Jump]]:
    """The results with their `misses`, and the jumps that are tight, cannot be walked, or were failed."""
    planned, floors, ways, grid = plans.moves, plans.floors, plans.ways, env.grid
    blamed = blame(env, floors, planned, [it.runs.episodes for it in results.values()])
    tried, tried_as = _distinct(np.column_stack([blamed.sources, blamed.targets, blamed.headings]), grid.plane)
    leaps = np.vstack([plans.leaps, tried])
    leaders = _into_recoveries(env, floors, leaps, _grouped(env, floors, leaps), len(planned))
    misses, failed = blamed.misses, rows_by(leaders[len(planned) + tried_as])
    spans, jumps = np.dstack(floors.columns(leaps[:, :2])).tolist(), list[Jump]()
    walked = _made_without_sprinting(env, plans.routes, results)
    for leader in sorted({*ways, *failed}, key=lambda it: leaps[it].tolist()):
        rows, own, (source, target, _) = ways.get(leader, NO_ROWS), failed.get(leader, NO_ROWS), leaps[leader].tolist()
        gait, frames, air_moves = plans.timings.get(leader, Timing())
        if gait != "walk" and not walked.isdisjoint(leaps[rows, 0].tolist()):
            gait, frames, air_moves = Timing(air_moves=air_moves)
        if frames or len(own) or gait != "walk" or air_moves:
            misses["jump"][own] = len(jumps)
            needs = set(env.game.names_of(int(planned["needs"][leader]) if len(rows) else 0))
            needs = needs | {"sprint"} if gait == "sprint" else needs - {"sprint"}
            mistakes, margins = _tally(misses[own])
            jump = Jump(
                takeoff=grid.cells(source),
                landing=grid.cells(target),
                needs=env.game.names_of(env.game.bits_of(needs)),
                gait=gait,
                air_moves=air_moves,
                frames=frames,
                takeoff_floor=spans[leader][0],
                landing_floor=spans[leader][1],
                failures=len(own),
                mistakes=mistakes,
                margins=margins,
            )
            jumps.append(jump)
    return {
        name: it.model_copy(update={"misses": misses[blamed.players == number]})
        for number, (name, it) in enumerate(results.items())
    }, jumps
