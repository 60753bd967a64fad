"""A level's jumps as a designer counts them, each with its timing windows and the failures that are its fault."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from engines.environment import Environment
from engines.graph import Integers
from engines.records import Table, concatenated
from engines.route import NOWHERE, WALK, Move, Survey
from evolution.analysis.fans import SAME_SPOT, margins_of
from evolution.analysis.findings import NEARBY
from evolution.results.model import MISTAKES, Jump, PersonaResult, Window
from evolution.routes.blame import Floors, blame

WindowsOf = Callable[[Sequence[Move]], Iterable[int | None]]


def _grouped(env: Environment, floors: Floors, leaps: Integers) -> Integers:
    """For each row of source, target and heading, the first row that is the same jump."""
    sources, targets, headings = leaps.T
    (x, y), (to_x, to_y) = env.grid.cells(sources), env.grid.cells(targets)
    starts, ends, left, right = floors.at(sources), floors.at(targets), np.minimum(x, to_x), np.maximum(x, to_x)
    leaders = np.full(len(leaps), NOWHERE)
    for it in range(len(leaps)):
        if leaders[it] == NOWHERE:
            crosses = (headings == headings[it]) & (left < right[it]) & (right > left[it])
            crosses |= (left == left[it]) & (right == right[it]) & (headings == headings[it])
            apart, lands_with = np.maximum(abs(x - x[it]), abs(y - y[it])), ends == ends[it]
            from_its_floor = (starts == starts[it]) & (crosses | (lands_with & (apart <= NEARBY)))
            lands_by = lands_with | (np.maximum(abs(to_x - to_x[it]), abs(to_y - to_y[it])) <= SAME_SPOT)
            from_beside_it = crosses & (apart <= SAME_SPOT) & lands_by  # as on a slope or a wall
            leaders[(leaders == NOWHERE) & (from_its_floor | from_beside_it)] = it
    return leaders


class _Gaits:
    """Finds the windows of a jump. Walking is always considered, whoever plays, so that labels can be compared."""

    def __init__(self, env: Environment, floors: Floors, planned: Table, windows_of: WindowsOf) -> None:
        self._env, self._floors, self._planned, self._windows_of = env, floors, planned, windows_of
        self._sprints = planned["needs"] & env.game.bits_of(["sprint"]) != 0
        self._frames = np.array([it or 0 for it in windows_of(list(planned))], int)
        moves = floors.moves
        walked = moves[(moves["plan"] != WALK) & (moves["needs"] & env.game.bits_of(["sprint"]) == 0)]
        self._walked = walked[np.argsort(walked["source"], kind="stable")]
        self._starts = floors.at(self._walked["source"])

    def _at_a_walk(self, leap: Move) -> Table:
        """Walking leaps that land on its floor, or on one part of the way there and no lower."""
        floors, cells = self._floors, self._env.grid.cells
        start, end = floors.at(np.array([leap.source, leap.target]) % self._env.grid.plane)
        own = self._walked[slice(*np.searchsorted(self._starts, [start, start + 1]))]
        (x, _), (to_x, to_y), (own_x, own_y) = cells(leap.source), cells(leap.target), cells(own["target"])
        lands, is_ahead = floors.at(own["target"]), (own_x - x) * leap.heading > 0
        is_between = is_ahead & ((to_x - own_x) * leap.heading > 0) & (own_y <= to_y) & (lands != start)
        return np.asarray(own[((lands == end) & (is_ahead | (to_x == x))) | is_between])

    def of(self, rows: Integers) -> tuple[list[Window], bool]:
        """Of these planned leaps; also whether the jump cannot be made without sprinting."""
        sprints, frames = self._sprints[rows], self._frames[rows]
        walking, sprinting, is_sprint_only = frames[~sprints].max(initial=0), frames[sprints].max(initial=0), False
        if len(rows) and sprints.all():
            others = self._at_a_walk(self._planned[rows[0]])
            is_sprint_only = not len(others)
            if len(others):
                (found,) = self._windows_of([others[np.argmin(others["risk"])]])
                walking = found or 0
        windows = Window(gait="walk", frames=walking), Window(gait="sprint", frames=sprinting)
        return [it for it in windows if it.frames], is_sprint_only


def _tally(misses: Table) -> tuple[dict[str, int], dict[str, float]]:
    counts = np.bincount(misses["mistake"], minlength=len(MISTAKES)).tolist()
    return dict(zip(MISTAKES, counts, strict=True)), margins_of(misses)


def find_jumps(
    env: Environment, survey: Survey, paths: list[Table], results: Mapping[str, PersonaResult], windows_of: WindowsOf
) -> tuple[dict[str, PersonaResult], list[Jump]]:
    """The results with their `misses`, and the jumps that are tight, need a sprint, or were failed."""
    planned, floors, grid = concatenated(paths), Floors(env, survey), env.grid
    planned = planned[planned["plan"] != WALK]
    # Walking leaps come first, and so give each jump its place.
    planned = planned[np.unique([planned[it] for it in ("needs", "source", "target")], axis=1, return_index=True)[1]]
    blamed = [blame(env, floors, it.runs.episodes) for it in results.values()]
    tried = np.vstack([np.column_stack([it.sources, it.targets, it.headings]) for it in blamed])
    tried, tried_as, counts = np.unique(tried, axis=0, return_inverse=True, return_counts=True)
    commonest = np.argsort(-counts, kind="stable")
    ends = [planned["source"] % grid.plane, planned["target"] % grid.plane, np.where(planned["heading"] < 0, -1, 1)]
    leaps = np.vstack([np.column_stack(ends), tried[commonest]])
    leaders = _grouped(env, floors, leaps)
    misses = concatenated([it.misses for it in blamed])
    led_by = leaders[len(planned) + np.argsort(commonest)[tried_as.ravel()]]

    gaits, jumps = _Gaits(env, floors, planned, windows_of), list[Jump]()
    for leader in sorted(set(leaders.tolist()), key=lambda it: leaps[it].tolist()):
        windows, is_sprint_only = gaits.of(np.flatnonzero(leaders[: len(planned)] == leader))
        is_own = led_by == leader
        if windows or is_sprint_only or is_own.any():
            misses["jump"][is_own] = len(jumps)
            (source, target, _), (mistakes, margins) = leaps[leader].tolist(), _tally(misses[is_own])
            takeoff_floor, landing_floor = np.transpose(floors.columns(leaps[leader, :2])).tolist()
            needs = set(env.game.names_of(int(planned["needs"][leader]) if leader < len(planned) else 0))
            if windows:  # `needs` goes with the first window
                needs = needs | {"sprint"} if windows[0].gait == "sprint" else needs - {"sprint"}
            jump = Jump(
                takeoff=grid.cells(source),
                landing=grid.cells(target),
                needs=env.game.names_of(env.game.bits_of(needs)),
                windows=windows,
                is_sprint_only=is_sprint_only,
                takeoff_floor=takeoff_floor,
                landing_floor=landing_floor,
                failures=int(is_own.sum()),
                mistakes=mistakes,
                margins=margins,
            )
            jumps.append(jump)
    own = np.split(misses, np.cumsum([len(it.misses) for it in blamed])[:-1])
    return {
        name: it.model_copy(update={"misses": part}) for (name, it), part in zip(results.items(), own, strict=True)
    }, jumps
