"""Pinned routes that cannot be followed, and deadly branches that the heatmap does not show."""

from collections.abc import Iterator

from engines.environment import Environment
from evolution.analysis.findings import ABILITY, MOST_OF_A_KIND, NEARBY, place_in_words
from evolution.results.coverage import BranchResult, Coverage, PinnedResult
from evolution.results.model import Finding

BRANCH = 0.04  # a severity: no attempt at the level takes such a branch
MOST_ODDS = 0.5  # of clearing a deadly branch, beside the plain way's


def _about_a_pinned_route(env: Environment, route: PinnedResult) -> Iterator[Finding]:
    if route.problem and route.problem_at:
        text, (x, y) = f"Pinned route {route.number} cannot be played: {route.problem}", route.problem_at
        yield Finding(kind="pinned_route", severity=ABILITY, text=text, x=x, y=y)
    elif not any(it.clear_rate for it in route.tried):
        tried = route.tried[-1]
        x, y = tried.failure_at or route.waypoints[0]
        place = place_in_words(env, x, y)
        text = f"Nobody cleared pinned route {route.number}: {tried.persona} most often fails at {place}"
        yield Finding(
            kind="pinned_route", severity=ABILITY, text=text, x=x, y=y, persona=tried.persona, replay=tried.failure
        )


def _is_deadly(branch: BranchResult) -> bool:
    own, plain = branch.tried, branch.plain
    is_sure = own.interval[1] < plain.interval[0]
    return is_sure and not branch.is_shared and 1 - own.death_rate <= MOST_ODDS * (1 - plain.death_rate)


def about_coverage(env: Environment, coverage: Coverage) -> Iterator[Finding]:
    for route in coverage.pinned:
        yield from _about_a_pinned_route(env, route)
    named: list[tuple[int, int]] = []
    for branch in sorted(filter(_is_deadly, coverage.branches), key=lambda it: -it.tried.death_rate)[:MOST_OF_A_KIND]:
        tried = branch.tried
        x, y = tried.failure_at or branch.middle
        if all(max(abs(x - it[0]), abs(y - it[1])) > NEARBY for it in named):
            named.append((x, y))
            text = (
                f"The {branch.side} branch from {place_in_words(env, *branch.fork)} kills {tried.death_rate:.0%} of "
                f"{tried.persona} runs that take it, most often at {place_in_words(env, x, y)}"
            )
            yield Finding(
                kind="branch", severity=BRANCH, text=text, x=x, y=y, persona=tried.persona, replay=tried.failure
            )
