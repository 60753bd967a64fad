"""What both probes of a `RouteGame` share: the survey of moves, each persona's routes, and their jumps."""

import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from engines.environment import Environment
from engines.route import WALK, Move, Survey
from evolution.methods.probe import AnyLearner, Batch, Probe, ProbeRequest
from evolution.results.model import Jump, PersonaResult
from evolution.routes.branches import most_routes
from evolution.routes.jumps import PlannedJumps, find_jumps
from evolution.routes.planning import PlannedRoute
from evolution.routes.rehearsal import completed
from evolution.routes.selection import RouteSelector, Selection
from evolution.routes.surveying import survey_of
from evolution.settings.personas import Persona
from evolution.settings.presets import ESTIMATE


class _NoRouteError(Exception):
    """The solver has made the survey pointless."""


class RoutedProbe(Probe[AnyLearner, Batch]):
    def __init__(self, env: Environment, request: ProbeRequest) -> None:
        super().__init__(env, request)
        self.survey: Survey | None = None
        self._has_route: bool | None = None
        self._selections: dict[str, Selection] = {}
        self._planned_jumps: PlannedJumps | None = None
        self._early_blame = threading.Lock()

    def as_planner(self, persona: Persona) -> Persona:
        """The persona with the controls that its routes may need."""
        return persona

    def prepare(self) -> None:
        def check() -> None:
            self.context.check()
            if hasattr(self, "solution") and self.solution.verdict == "no-route":  # the solver may be at work still
                raise _NoRouteError

        with suppress(_NoRouteError):
            check()
            self.survey = survey_of(self.env, self.context, self.store, check)
            self.steps += self.survey.steps

    @property
    def selections(self) -> dict[str, Selection]:
        """By persona. It is empty if there is no route to follow."""
        if not self.has_route():
            return {}
        list(self.context.map(self.selection_of, [it for it in self.personas if it.name not in self._selections]))
        return {it.name: self._selections[it.name] for it in self.personas}

    @property
    def routes(self) -> dict[str, list[PlannedRoute]]:
        """By persona, the plainest first."""
        return {name: it.routes for name, it in self.selections.items()}

    def has_route(self) -> bool:
        if self._has_route is None:
            self._has_route = self._complete_survey()
        return self._has_route

    def _complete_survey(self) -> bool:
        if self.survey is None:
            self.prepare()
        if self.survey is None or self.solution.verdict == "no-route":
            return False
        usual_steps = self.survey.steps
        survey = completed(self.env, self.survey, self.solution.win, self.context, self.store)
        if survey:
            self.survey, self.steps = survey, self.steps + survey.steps - usual_steps
        return survey is not None

    def selection_of(self, persona: Persona) -> Selection:
        """On a level that has a route."""
        if persona.name not in self._selections:
            assert self.survey
            selector = RouteSelector(self.env, self.survey, self.as_planner(persona), self.context, self.store)
            is_untried, most = self.preset.name == ESTIMATE.name, most_routes(self.preset.attempts)
            self._selections[persona.name] = selector.untried() if is_untried else selector.select(most)
        return self._selections[persona.name]

    def _find_planned_jumps(self, apply: Callable[..., Iterable[int | None]]) -> PlannedJumps | None:
        """`apply` is `map`, or one that uses the workers."""

        def window_of(leap: Move) -> int | None:
            self.context.check()
            return self.env.route_game.timing_window(self.env.world, leap)

        paths = [route.path for own in self.routes.values() for route in own]
        if self._planned_jumps is None and self.survey and any((path["plan"] != WALK).any() for path in paths):
            self._planned_jumps = PlannedJumps(self.env, self.survey, self.routes, partial(apply, window_of))
        return self._planned_jumps

    def early_blame(self) -> list[Callable[[], object]]:
        """For a worker, once every persona has its routes. It is given out only once."""
        is_due = len(self._selections) == len(self.personas) and self._early_blame.acquire(blocking=False)
        return [partial(self._find_planned_jumps, map)] * is_due

    def blame(self, results: dict[str, PersonaResult]) -> tuple[dict[str, PersonaResult], list[Jump]]:
        plans = self._find_planned_jumps(self.context.map)
        return find_jumps(self.env, plans, results) if plans else (results, [])
