"""Danger, rests, checkpoints and regions along a typical run. It is worked out from a result, when it is asked for."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.environment import Environment
from engines.episodes import FRAMES_PER_POINT
from engines.state import FRAMES_PER_SECOND, TIMEOUT
from evolution.results.model import PersonaResult, Route
from levels.intent import Region
from levels.shapes import Cell, cell_in_words

Floats = NDArray[np.float64]

STEP_SECONDS, MOST_STEPS = 0.4, 300
REST_SECONDS, MOST_DANGER_AT_REST = 2.0, 0.01
CHECKPOINT_REACH = 2.5  # tiles from the run, which may jump over one
REGION_GAP_SECONDS = 1.5  # a hop out of a region for less than this does not leave it
# Where a run passes a place twice, progress tells which time a failure belongs to. The whole route counts as this far.
PROGRESS_TILES, PROGRESS_GRADES = 10, 50


class Danger(NamedTuple):
    """One persona's, for each step. Running out of time happens at no place, and is left out."""

    persona: str
    colour: str
    failures: NDArray[np.int64]
    visits: NDArray[np.int64]  # runs that got there; 0 where none failed

    @property
    def rates(self) -> Floats:
        return self.failures / np.maximum(self.visits, 1)


class Span(NamedTuple):
    """Of steps. `end` is exclusive."""

    start: int
    end: int
    name: str = ""


class Bar(NamedTuple):
    """One persona's danger at one step."""

    start: float  # in steps
    end: float
    rate: float
    colour: str


class Pacing(NamedTuple):
    """The run is cut into steps of equal time."""

    persona: str  # whose run it is
    is_won: bool  # if not, it is the farthest attempt
    seconds: float
    points: Floats  # [step, x and y] of its middle, in tiles
    dangers: list[Danger]
    rests: list[Span]
    checkpoints: list[int]  # steps
    regions: list[Span]

    @property
    def steps(self) -> int:
        return len(self.points)

    @property
    def step_seconds(self) -> float:
        return self.seconds / self.steps

    def cell(self, step: int) -> Cell:
        return int(self.points[step, 0]), int(self.points[step, 1])

    def bars(self) -> Iterator[Bar]:
        """From the back. Each is shorter and narrower than the last at its step, so that even equal ones show."""
        rates = np.array([it.rates for it in self.dangers]).reshape(-1, self.steps)
        for step in np.flatnonzero(rates.any(axis=0)).tolist():
            count = int(np.count_nonzero(rates[:, step]))
            for rank, who in enumerate(np.argsort(-rates[:, step], kind="stable")[:count].tolist()):
                yield Bar(step + rank / count, step + 1, float(rates[who, step]), self.dangers[who].colour)

    def described(self, step: int) -> list[str]:
        """When and where a step is, and then what happens there."""
        names = [it.name for it in self.regions if it.start <= step < it.end]
        lines = [
            " · ".join([*names[-1:], f"{(step + 0.5) * self.step_seconds:.0f} s", cell_in_words(*self.cell(step))])
        ]
        lines += ["Checkpoint"] * (step in self.checkpoints)
        for rest in (it for it in self.rests if it.start <= step < it.end):
            lines.append(f"A rest of {(rest.end - rest.start) * self.step_seconds:.0f} s")
        for it in (it for it in self.dangers if it.failures[step]):
            lines.append(f"{it.persona}: {it.failures[step]} of the {it.visits[step]} runs that got here fail")
        return lines


def spans_of(is_inside: NDArray[np.bool_], gap: int = 0) -> list[Span]:
    """Those that are no more than `gap` steps apart are one."""
    spans: list[Span] = []
    for start, end in np.flatnonzero(np.diff(is_inside, prepend=False, append=False)).reshape(-1, 2).tolist():
        spans.append(Span(spans.pop().start if spans and start - spans[-1].end <= gap else start, end))
    return spans


def _distances(cells: NDArray[np.int64], points: Floats) -> Floats:
    """[cell, point]"""
    return np.asarray(np.hypot(*(cells[:, None, axis] + 0.5 - points[None, :, axis] for axis in (0, 1))))


def _danger(result: PersonaResult, env: Environment, points: Floats) -> Danger:
    """A failure that is a jump's fault counts where the jump began."""
    runs, misses = result.runs, result.misses
    cells = np.column_stack(runs.end_cells(env.level.columns, env.level.rows))
    cells[misses["run"]] = np.column_stack([misses["column"], misses["row"]])
    failed = np.flatnonzero(~runs.episodes["won"] & (runs.episodes["cause"] != TIMEOUT))
    got_to = runs.got_to[failed]
    ends = np.column_stack([cells[failed], np.rint(got_to * PROGRESS_GRADES).astype(np.int64)])
    kinds, kind_of = np.unique(ends, axis=0, return_inverse=True)
    along = np.append(0, np.hypot(*np.diff(points, axis=0).T).cumsum())
    lag = abs(kinds[:, 2:] / PROGRESS_GRADES - along / max(along[-1], 1))
    steps = np.argmin(_distances(kinds[:, :2], points) + PROGRESS_TILES * lag, axis=1)[kind_of.ravel()]
    reached = np.searchsorted(np.sort(runs.began_at), got_to, "right") - np.searchsorted(np.sort(runs.got_to), got_to)
    failures = np.bincount(steps, minlength=len(points))
    visits = failures.copy()
    np.maximum.at(visits, steps, reached)
    return Danger(result.persona.name, result.persona.colour, failures, visits)


def _checkpoints(env: Environment, path: Floats, steps: int) -> list[int]:
    """A gate several tiles tall is one."""
    cells = np.argwhere(env.level.tiles == env.game.legend.codes.get("checkpoint", -1))[:, ::-1]
    is_near = np.zeros(steps, bool)
    for cell in cells:
        if (distances := _distances(cell[None], path)[0]).min() <= CHECKPOINT_REACH:
            is_near[np.argmin(distances) * steps // len(path)] = True
    return [it.start for it in spans_of(is_near)]


def _region_spans(regions: Sequence[Region], path: Floats, steps: int, gap: int) -> Iterator[Span]:
    """The larger first, so that one inside another is drawn over it. Standing on a region counts as being in it."""
    (x, y), step_of = path.T, np.arange(len(path)) * steps // len(path)
    for region in sorted(regions, key=lambda it: -it.bounds.width * it.bounds.height):
        left, top, right, bottom = region.bounds
        is_inside = np.bincount(step_of[(x >= left) & (x < right) & (y >= top - 1) & (y < bottom)], minlength=steps) > 0
        yield from (it._replace(name=region.name) for it in spans_of(is_inside, gap))


def _typical(results: Sequence[PersonaResult]) -> tuple[str, Route] | None:
    """The commonest route of the first persona that wins, or else the farthest attempt.

    One that plays at first sight comes last, since its pauses before a leap would pass for rests.
    """
    routed = [it for it in results if it.routes and len(it.routes[0].points) > 2]
    routed.sort(key=lambda it: it.persona.first_sight)
    best = max(routed, key=lambda it: 2 if it.routes[0].share else it.runs.got_to[it.routes[0].run], default=None)
    return (best.persona.name, best.routes[0]) if best else None


def pacing_of(env: Environment, results: Sequence[PersonaResult], regions: Sequence[Region] = ()) -> Pacing | None:
    """None if nobody played, or in a game that has no route, such as one on a board."""
    if not env.game.has_ghosts or (typical := _typical(results)) is None:
        return None
    name, route = typical
    path = route.points.reshape(-1, 2).astype(float)
    seconds = route.seconds or len(path) * FRAMES_PER_POINT / FRAMES_PER_SECOND
    steps = int(np.clip(round(seconds / STEP_SECONDS), 1, min(MOST_STEPS, len(path))))
    points, step_seconds = path[(2 * np.arange(steps) + 1) * len(path) // (2 * steps)], seconds / steps
    dangers = [_danger(it, env, points) for it in results if it.attempts]
    if not dangers:  # the only runs began somewhere else than the spawn
        return None
    is_calm = np.max([it.rates for it in dangers], axis=0) <= MOST_DANGER_AT_REST
    rests = [it for it in spans_of(is_calm) if (it.end - it.start) * step_seconds >= REST_SECONDS]
    named = list(_region_spans(regions, path, steps, int(REGION_GAP_SECONDS / step_seconds)))
    return Pacing(name, route.share > 0, seconds, points, dangers, rests, _checkpoints(env, path, steps), named)
