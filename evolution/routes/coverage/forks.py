"""Measures a branch from just before its fork to just past its end, and the plain way between the same places."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

import numpy as np

from engines.graph import Integers
from evolution.results.coverage import BranchResult
from evolution.routes.branches import Branch, by_way_of, is_apart
from evolution.routes.coverage.detours import Allowance
from evolution.routes.coverage.passages import Attempts
from evolution.routes.coverage.traveller import MARGIN_STEPS, Journeys, Traveller
from evolution.routes.coverage.ways import Way
from evolution.routes.planning import PlannedRoute
from levels.shapes import Cell

Pair = tuple[Journeys, Journeys]  # along a branch, and along the plain way

LEAST_PASSAGES = 8


def _side(plain: PlannedRoute, branch: Branch, apart: Integers) -> Literal["upper", "lower", "left", "right"]:
    x, y = plain.grid.cells(plain.moves["source"][branch.steps[apart]])
    plain_x, plain_y = plain.grid.cells(plain.path["source"][branch.fork : branch.join + 1])
    if np.ptp(plain_x) >= np.ptp(plain_y):
        return "upper" if y.mean() < plain_y.mean() else "lower"
    return "left" if x.mean() < plain_x.mean() else "right"


def _as_attempted(traveller: Traveller, attempts: list[Attempts], branch: Branch, stop: Cell) -> Pair | None:
    """None unless enough attempts at the level came to each of the two ways. The plain route's are first."""

    def passages(own: Attempts, first: int, last: int, *stops: Cell) -> Journeys:
        played, first_frames = own.between(first - MARGIN_STEPS, last + MARGIN_STEPS)
        return Journeys(traveller.env, traveller.persona.name, [played], list(stops), first_frames)

    for own in attempts[1:]:
        steps = own.route.steps
        fork = int(np.argmax(steps == branch.steps[0]))
        if np.array_equal(steps[fork : (join := fork + len(branch.steps))], branch.steps):
            pair = passages(own, fork, join, stop), passages(attempts[0], branch.fork, branch.join)
            return pair if min(it.counted for it in pair) >= LEAST_PASSAGES else None
    return None


def _as_tried(
    traveller: Traveller, plain: PlannedRoute, branch: Branch, middle: int, allowance: Allowance
) -> Pair | None:
    first, last = traveller.margins(plain, branch.fork, branch.join)
    steps = np.concatenate([plain.steps[first : branch.fork], branch.steps, plain.steps[branch.join : last]])
    way = Way(by_way_of(plain, [branch]), steps, (branch.fork - first + middle,))
    if (legs := traveller.legs(way)) is None:
        return None
    tries = allowance.tries(way)
    return traveller.travel(way, legs, tries), traveller.along(plain, first, last, tries)


@dataclass
class Forks:
    """The branches that one persona tries."""

    traveller: Traveller
    attempts: list[Attempts]
    branches: list[Branch]
    allowance: Allowance
    results: dict[Branch, BranchResult] = field(default_factory=dict)
    played: list[Journeys] = field(default_factory=list)  # besides the attempts

    def _try(self, branch: Branch) -> None:
        traveller, cells = self.traveller, self.traveller.env.grid.cells
        plain = traveller.selection.routes[0]
        apart = np.flatnonzero(is_apart(branch.moves, plain.near))
        middle = int(apart[len(apart) // 2])
        stop = cells(int(branch.moves["source"][middle]))
        if (pair := _as_attempted(traveller, self.attempts, branch, stop)) is None:
            pair = _as_tried(traveller, plain, branch, middle, self.allowance)
            self.played += pair or ()
        if pair and pair[0].counted:
            self.results[branch] = BranchResult(
                fork=cells(branch.fork_node),
                join=cells(branch.join_node),
                middle=stop,
                side=_side(plain, branch, apart),
                is_shared=branch in traveller.selection.shared,
                tried=pair[0].summary(),
                plain=pair[1].summary(),
            )

    def trials(self) -> list[Callable[[], None]]:
        """For workers to run."""
        return [partial(self._try, it) for it in self.branches]
