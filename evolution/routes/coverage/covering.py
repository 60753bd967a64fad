"""Once the personas have made their attempts, tries whatever those left out.

How much is tried follows from the level and the preset, and never from the order in which workers finish.
"""

from collections.abc import Iterable, Mapping, Sequence
from math import ceil
from typing import TypeVar

from engines.environment import Environment
from engines.route import Mask, Survey
from evolution.jobs import JobContext
from evolution.results.coverage import Coverage, Detour, Pickup, PinnedResult, Status, Tried
from evolution.results.model import PersonaResult
from evolution.routes.branches import turns_of
from evolution.routes.coverage import rooms
from evolution.routes.coverage.detours import Allowance, DetourPlanner
from evolution.routes.coverage.forks import Forks
from evolution.routes.coverage.passages import Attempts
from evolution.routes.coverage.pickups import Fetcher, on_the_road
from evolution.routes.coverage.pins import ImpossibleRouteError, pinned_way
from evolution.routes.coverage.traveller import Journeys, Traveller
from evolution.routes.evaluator import Played
from evolution.routes.measuring import attempts_in
from evolution.settings.personas import rated_personas
from levels.legend import Role
from levels.level import pinned_routes
from levels.shapes import Cell

Item = TypeVar("Item")

# For each of a persona's attempts at the level.
DETOUR_TRIES = 1 / 4
DETOUR_TILES = 25  # that the tries at all pickups travel between them, and again those at all side rooms
BRANCH_SHARE = 1 / 4  # of those tiles, for all branches
MOST_PICKUPS, MOST_ROOMS, MOST_BRANCHES = 3, 1 / 4, 1 / 5
MADE_SHARE = 1 / 2  # of the fewest attempts that a persona did make, which are few where they are slow
FULLY_TRIED_TILES = 50_000  # a way takes time to plan by the level's size, so a larger one has fewer tried
MOST_IN_A_GROUP, USUAL_HAUL = 16, 4  # pickups; the second is what one detour tends to fetch


def _spread(items: Sequence[Item], most: float) -> list[Item]:
    """No more than so many, from all over the level."""
    count = min(len(items), max(int(most), 1))
    return [items[number * len(items) // count] for number in range(count)]


def _places_tried(env: Environment, attempts: int) -> float:
    return attempts * min(FULLY_TRIED_TILES / env.level.tiles.size, 1)


def _allowance(attempts: int, made: int, detours: int) -> Allowance:
    most_tries = min(max(int(DETOUR_TRIES * attempts), 1), ceil(MADE_SHARE * made))
    return Allowance(most_tries, DETOUR_TILES * attempts // max(detours, 1))


def forks_for(traveller: Traveller, survey: Survey, attempts: int, own: list[Played], personas: int) -> Forks:
    """Of the preset's `attempts`, it has made `own`, by route. It has an equal share of the tiles with the others."""
    made = sum(attempts_in(it.episodes) for it in own)
    by_route = list(map(Attempts, traveller.selection.routes, own))
    branches = sorted(traveller.selection.branches, key=lambda it: it.fork) * survey.has_sections
    due = _spread(branches, MOST_BRANCHES * _places_tried(traveller.env, attempts))
    return Forks(traveller, by_route, due, _allowance(attempts, made, round(len(due) * personas / BRANCH_SHARE)))


class Coverer:
    def __init__(
        self, env: Environment, survey: Survey, forks: list[Forks], attempts: int, context: JobContext
    ) -> None:
        """Each persona has tried its forks."""
        self._env, self._survey, self._attempts, self._context = env, survey, attempts, context
        self._forks, travellers = forks, [it.traveller for it in forks]
        self._travellers, self._places_tried = travellers, _places_tried(env, attempts)
        rated = rated_personas([it.persona for it in travellers])
        by_skill = sorted((it for it in travellers if it.persona in rated), key=lambda it: -it.persona.timing_error_ms)
        self._planners = [DetourPlanner(it) for it in by_skill]
        self._played = rooms.by_the_goal(env.level, env.grid)
        self._made, self.steps = attempts, 0

    def cover(self, results: Mapping[str, PersonaResult], played: Mask, unreachable: Iterable[Cell]) -> Coverage:
        """`played` has the places of the personas' own attempts."""
        self._played |= played
        self._made = min(it.attempts for it in results.values())
        self._note([journeys for forks in self._forks for journeys in forks.played])
        pinned = [self._pinned(*it) for it in pinned_routes(self._env.level.waypoints).items()]
        pickups, detours = self._pickups(results, set(unreachable))
        in_reach = rooms.reachable_places(self._survey, self._env.grid)
        detours += self._side_rooms(in_reach)
        if self._survey.left_out is not None:
            in_reach |= self._survey.left_out
        return Coverage(
            branches=[forks.results[it] for forks in self._forks for it in forks.branches if it in forks.results],
            pickups=pickups,
            detours=detours,
            pinned=pinned,
            untested=[(x, max(y, 0)) for x, y in rooms.cells_of(in_reach & ~self._played, self._env.grid)],
            places=int(in_reach.sum()),
        )

    def _note(self, played: Sequence[Journeys]) -> None:
        if played:
            self.steps += sum(int(it.frames.sum()) for it in played)
            self._played |= rooms.played_places((it.points for it in played), self._env.grid)

    def _pinned(self, number: int, cells: list[Cell]) -> PinnedResult:
        def play(traveller: Traveller) -> Journeys | ImpossibleRouteError:
            try:
                return traveller.travel(*pinned_way(traveller, cells), self._attempts)
            except ImpossibleRouteError as error:
                return error

        tried: list[Tried] = []
        outcomes = list(self._context.map(play, self._travellers))
        for outcome in outcomes:
            if isinstance(outcome, Journeys):
                self._note([outcome])
                tried.append(outcome.summary())
        if isinstance(error := outcomes[0], ImpossibleRouteError) and not tried:
            return PinnedResult(number=number, waypoints=cells, problem=str(error), problem_at=error.cell)
        return PinnedResult(number=number, waypoints=cells, tried=tried)

    def _pickups(
        self, results: Mapping[str, PersonaResult], unreachable: set[Cell]
    ) -> tuple[list[Pickup], list[Detour]]:
        cells, detours, detour_of = self._env.level.cells(Role.PICKUP), list[Detour](), dict[Cell, int]()
        left, first = set(cells) - unreachable, self._planners[0].traveller
        left -= (taken := self._on_the_road(results[first.persona.name], first, left))
        groups = [
            group[start : start + MOST_IN_A_GROUP]
            for group in rooms.groups_of(left if self._survey.has_sections else ())
            for start in range(0, len(group), MOST_IN_A_GROUP)
        ]
        groups = _spread(groups, len(groups) * MOST_PICKUPS * self._places_tried / max(len(left), 1))
        allowance = _allowance(self._attempts, self._made, sum(-(-len(it) // USUAL_HAUL) for it in groups))
        for fetcher in self._context.map(lambda it: Fetcher(self._planners, it, allowance), groups):
            self._note(fetcher.played)
            for detour, fetched in fetcher.detours:
                detour_of |= dict.fromkeys(fetched, len(detours))
                detours.append(detour)

        def status(cell: Cell) -> Status:
            if cell in detour_of:
                return "detour"
            return "on_the_road" if cell in taken else "unreachable" if cell in unreachable else "untested"

        return [Pickup(x=it[0], y=it[1], status=status(it), detour=detour_of.get(it)) for it in sorted(cells)], detours

    def _on_the_road(self, result: PersonaResult, traveller: Traveller, pickups: set[Cell]) -> set[Cell]:
        return on_the_road(self._env, result.runs, turns_of(len(traveller.selection.routes)), pickups)

    def _side_rooms(self, in_reach: Mask) -> list[Detour]:
        grid, found = self._env.grid, []
        is_left = in_reach & ~self._played & self._survey.rests.reshape(-1, grid.plane).any(axis=0)
        groups = rooms.groups_of(rooms.cells_of(is_left & self._survey.has_sections, grid))
        due = _spread([it for it in groups if len(it) >= rooms.LEAST_ROOM], MOST_ROOMS * self._places_tried)
        allowance = _allowance(self._attempts, self._made, len(due))
        for detours, played in self._context.map(lambda it: rooms.visit(self._planners, it, allowance), due):
            self._note(played)
            found += detours
        return found
