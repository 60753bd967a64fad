"""Tries a branch from just before its fork to just past its end, and the plain way between the same places."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

import numpy as np

from engines.graph import Integers
from evolution.results.coverage import BranchResult
from evolution.routes.branches import Branch, by_way_of, is_apart
from evolution.routes.coverage.detours import Allowance
from evolution.routes.coverage.traveller import Journeys, Traveller
from evolution.routes.coverage.ways import Way
from evolution.routes.planning import PlannedRoute

Trial = tuple[BranchResult | None, list[Journeys]]


def _side(plain: PlannedRoute, branch: Branch, apart: Integers) -> Literal["upper", "lower", "left", "right"]:
    x, y = plain.grid.cells(plain.moves["source"][branch.steps[apart]])
    plain_x, plain_y = plain.grid.cells(plain.path["source"][branch.fork : branch.join + 1])
    if np.ptp(plain_x) >= np.ptp(plain_y):
        return "upper" if y.mean() < plain_y.mean() else "lower"
    return "left" if x.mean() < plain_x.mean() else "right"


def _try_branch(traveller: Traveller, branch: Branch, allowance: Allowance) -> Trial:
    plain, cells = traveller.selection.routes[0], traveller.env.grid.cells
    first, last = traveller.margins(plain, branch.fork, branch.join)
    apart = np.flatnonzero(is_apart(plain.moves[branch.steps], plain.near))
    steps = np.concatenate([plain.steps[first : branch.fork], branch.steps, plain.steps[branch.join : last]])
    way = Way(by_way_of(plain, [branch]), steps, (branch.fork - first + int(apart[len(apart) // 2]),))
    if (legs := traveller.legs(way)) is None:
        return None, []
    tries = allowance.tries(way)
    own, usual = traveller.travel(way, legs, tries), traveller.along(plain, first, last, tries)
    if not (tried := own.summary()).attempts:
        return None, [own, usual]
    result = BranchResult(
        fork=cells(branch.fork_node),
        join=cells(branch.join_node),
        middle=way.cell_at(way.stops[0]),
        side=_side(plain, branch, apart),
        is_shared=branch in traveller.selection.shared,
        tried=tried,
        plain=usual.summary(),
    )
    return result, [own, usual]


@dataclass
class Forks:
    """The branches that one persona tries."""

    traveller: Traveller
    branches: list[Branch]
    allowance: Allowance
    tried: dict[Branch, Trial] = field(default_factory=dict)

    def _try(self, branch: Branch) -> None:
        self.tried[branch] = _try_branch(self.traveller, branch, self.allowance)

    def trials(self) -> list[Callable[[], None]]:
        """For workers to run."""
        return [partial(self._try, it) for it in self.branches]
