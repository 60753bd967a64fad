"""Chooses a persona's routes by trying them, as a person who keeps failing one leap looks for another.

The survey knows neither enemies nor the player. Without this, a poor choice of route would show as difficulty.
"""

import math
import sys
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.environment import Environment
from engines.graph import Integers
from engines.records import copied
from engines.route import WALK, Survey
from evolution.jobs import JobContext
from evolution.results.store import Store
from evolution.routes.branches import ANY_PENALTY, LIKELY_PENALTY, Branch, by_way_of, combinations_of, find_branches
from evolution.routes.first_tries import LEAST_FAILURES, FirstTries, Tries
from evolution.routes.planning import PlannedRoute, RoutePlanner, lengths_of
from evolution.routes.sections import Section, SectionedRoute, divide
from evolution.routes.visibility import floors_of
from evolution.seeds import key_of
from evolution.settings.personas import Persona

ROUNDS, ROUNDS_IN_A_CORRIDOR = 4, 2
RISK_PER_HALVING = 200  # in the survey's tenths of a tile
STALL_COST = 150  # of a leap at which a try lost its way. That is no danger, so the bold avoid it too
PILOT_FAILS = 1 / 4  # a failure rate at a lift, from which the network is tried too
UNTRIED_COST = 100_000
FORESIGHT = 0.25  # the share of a leap's measured risk that puts a persona off a whole branch
# Of passing a branch unpractised, beside the plain way's. Below them it is far beyond a persona.
LEAST_ODDS, LEAST_ODDS_AT_FIRST_SIGHT = 1 / 8, 1 / 3


class Selection(NamedTuple):
    courses: list[SectionedRoute]  # that its attempts take, the plainest first
    branches: list[Branch]  # of the plainest, with those that no attempt takes
    shared: list[Branch]  # those that attempts take
    costs: Integers  # of each move
    tries: FirstTries

    @property
    def routes(self) -> list[PlannedRoute]:
        return [it.route for it in self.courses]


def _crossings(survey: Survey) -> Integers:
    """[move] -> a number shared by the leaps between the same two floors with the same controls."""
    moves, floors = survey.moves, floors_of(survey.moves, len(survey.rests))
    pairs = np.unique(floors[moves["source"]] * (len(floors) + 1) + floors[moves["target"]], return_inverse=True)[1]
    return np.unique(pairs << 32 | moves["needs"], return_inverse=True)[1]


class RouteSelector:
    """It uses no seed, so every seed of a probe measures the same routes."""

    def __init__(self, env: Environment, survey: Survey, persona: Persona, context: JobContext, store: Store) -> None:
        self._is_handed_over = survey.moves["is_timed"] & ~survey.moves["is_piloted"]
        if self._is_handed_over.any():  # a network seldom times a lift well, and is slow to fail at one
            survey = survey._replace(moves=copied(survey.moves))
            survey.moves["is_piloted"] |= self._is_handed_over
        self._env, self._survey, self._persona, self._context = env, survey, persona, context
        self._planner, self._crossings = RoutePlanner(env, survey, persona), _crossings(survey)
        self._is_leap, self._lengths = survey.moves["plan"] != WALK, lengths_of(survey.moves, env.grid)
        self._risks = np.zeros(len(survey.moves))  # by crossing
        self._is_tried, self._has_stalled = np.zeros((2, len(survey.moves)), bool)
        self._courses: dict[str, SectionedRoute] = {}
        self._tries = FirstTries(env, persona, context, store)

    def select(self, most_routes: int) -> Selection:
        for _ in range(ROUNDS_IN_A_CORRIDOR if self._survey.is_a_corridor else ROUNDS):
            known = self._risks + self._has_stalled
            plain, likely = self._ways()
            for route in (plain, *(by_way_of(plain, it) for it in combinations_of(likely))):
                self._try(route)
            if np.array_equal(known, self._risks + self._has_stalled):
                break
        else:
            plain, likely = self._ways(UNTRIED_COST * (self._is_leap & ~self._is_tried[self._crossings]))
            plain = self._route().following(plain)
        combinations = combinations_of(self._manageable(plain, likely))[: most_routes - 1]
        routes = [plain, *(by_way_of(plain, it) for it in combinations)]
        branches, shared = list(likely), [it for own in combinations for it in own]
        if self._survey.has_sections:
            plan = partial(self._route, foresight=FORESIGHT)
            branches += find_branches(self._env.level, plain, plan, ANY_PENALTY, self._lengths, likely)
        costs = self._planner.costs(0, self._extra_risks) + self._stall_costs
        return Selection(
            [self._divided(self._with_lifts_handed_back(it)) for it in routes], branches, shared, costs, self._tries
        )

    def untried(self) -> Selection:
        """Only the route that looks plainest."""
        return Selection([self._divided(self._route())], [], [], self._planner.costs(), self._tries)

    def _ways(self, extra_cost: Integers | int = 0) -> tuple[PlannedRoute, list[Branch]]:
        """The plainest route, and the branches that the persona might well take instead."""
        plain, level = self._route(extra_cost), self._env.level
        if self._survey.is_a_corridor:  # it has too many to give each a share
            return plain, []
        return plain, find_branches(
            level, plain, lambda it: self._route(extra_cost + it, FORESIGHT), LIKELY_PENALTY, self._lengths
        )

    def _manageable(self, plain: PlannedRoute, branches: list[Branch]) -> list[Branch]:
        """Without those that are far longer than the plain way, or far beyond the persona."""
        if not (combinations := combinations_of([it for it in branches if it.is_direct])):
            return []
        usual, odds = self._divided(plain), dict[Branch, float]()
        for own in combinations:
            course = self._divided(by_way_of(plain, own))
            odds |= {it: self._odds(course, it) / self._odds(usual, it) for it in own if it not in odds}
        least = LEAST_ODDS_AT_FIRST_SIGHT if self._persona.first_sight else LEAST_ODDS
        return [it for it in branches if odds.get(it, 0) >= least]

    def _odds(self, course: SectionedRoute, branch: Branch) -> float:
        """Of passing the sections between a branch's two ends, unpractised."""
        sections = course.waypoints["section"]
        last = len(course.sections) if branch.plan.moves["wins"][branch.steps[-1]] else sections[branch.join_node]
        own = [it.scenario for it in course.sections[sections[branch.fork_node] : last + 1]]
        return math.prod(it.odds for it in self._tries.of(own)) or sys.float_info.min

    def _with_lifts_handed_back(self, route: PlannedRoute) -> PlannedRoute:
        """To the unpractised network, in each section where the pilot often fails and it does far better."""
        if not self._is_handed_over[route.steps].any():
            return route
        unpiloted = replace(route, moves=copied(route.moves))
        unpiloted.moves["is_piloted"] &= ~self._is_handed_over
        piloted, moves = self._divided(route), copied(route.moves)
        sections = piloted.waypoints["section"][route.moves["source"]]
        for number in np.unique(sections[route.steps[self._is_handed_over[route.steps]]]).tolist():
            by_pilot = self._failure_rate(piloted.sections[number])
            if by_pilot < PILOT_FAILS:
                continue
            if self._failure_rate(self._divided(unpiloted).sections[number]) <= by_pilot / 2:
                moves["is_piloted"] &= ~(self._is_handed_over & (sections == number))
        return replace(route, moves=moves)

    def _failure_rate(self, section: Section) -> float:
        return self._tries.of([section.scenario])[0].failure_rate

    @property
    def _extra_risks(self) -> NDArray[np.float64]:
        return np.asarray(self._risks[self._crossings] * self._is_leap)

    @property
    def _stall_costs(self) -> Integers:
        return np.asarray(STALL_COST * (self._has_stalled[self._crossings] & self._is_leap))

    def _route(self, extra_cost: Integers | int = 0, foresight: float = 1) -> PlannedRoute:
        self._context.check()
        return self._planner.route(0, foresight * self._extra_risks, extra_cost + self._stall_costs)

    def _divided(self, route: PlannedRoute) -> SectionedRoute:
        """Each round of planning tends to find the same routes again."""
        key = key_of(route.next_move, route.moves["is_piloted"])
        if key not in self._courses:
            self._courses[key] = divide(self._env.level, self._survey, route)
        return self._courses[key]

    def _try(self, route: PlannedRoute) -> None:
        leaps = route.steps[self._is_leap[route.steps]]
        if self._has_untried(leaps):
            course = self._divided(route)
            sections = course.waypoints["section"][route.moves["source"][leaps]]
            due = np.unique(sections[~self._is_tried[self._crossings[leaps]]]).tolist()
            for number, tries in zip(due, self._tries.of([course.sections[it].scenario for it in due]), strict=True):
                if self._has_untried(own := leaps[sections == number]):
                    self._blame(course, course.sections[number], own, tries)

    def _has_untried(self, leaps: Integers) -> bool:
        return not self._is_tried[self._crossings[leaps]].all()

    def _blame(self, course: SectionedRoute, section: Section, leaps: Integers, outcome: Tries) -> None:
        """A failure counts against the first leap that was not yet made."""
        remaining = course.waypoints["remaining"]
        offset = remaining[section.entry] - section.scenario.waypoints["remaining"][section.scenario.entries[-1]]
        takeoffs = remaining[course.route.moves["source"][leaps]]
        made = np.where(
            outcome.won, len(leaps), np.searchsorted(-takeoffs, -(np.array(outcome.least_remaining) + offset))
        )
        stalled_at, tries = made[outcome.stalled].tolist(), len(made)
        failed = np.bincount(made, minlength=len(leaps)).tolist()
        for number, crossing in enumerate(self._crossings[leaps].tolist()):
            failures = failed[number]
            if not self._is_tried[crossing] and failures >= LEAST_FAILURES:
                self._risks[crossing] = np.rint(RISK_PER_HALVING * np.log2((tries + 1) / (tries + 1 - failures)))
            self._has_stalled[crossing] |= number in stalled_at
            self._is_tried[crossing], tries = True, tries - failures
