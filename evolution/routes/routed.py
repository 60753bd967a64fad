"""What both probes of a `RouteGame` share: the survey of moves, each persona's routes, and their jumps."""

from contextlib import suppress
from functools import partial

from engines.route import WALK, Survey
from evolution.methods.probe import AnyLearner, Batch, Probe
from evolution.results.model import Jump, PersonaResult
from evolution.routes.branches import most_routes
from evolution.routes.jumps import find_jumps
from evolution.routes.planning import PlannedRoute
from evolution.routes.rehearsal import completed
from evolution.routes.selection import RouteSelector, Selection
from evolution.routes.surveying import survey_of
from evolution.settings.personas import Persona
from evolution.settings.presets import ESTIMATE


class _NoRouteError(Exception):
    """The solver has made the survey pointless."""


class RoutedProbe(Probe[AnyLearner, Batch]):
    survey: Survey | None = None
    _selections: dict[str, Selection] | None = None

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
            self.survey = survey_of(self.env, check, self.store)
            self.steps += self.survey.steps

    @property
    def selections(self) -> dict[str, Selection]:
        """By persona. It is empty if there is no route to follow."""
        if self._selections is None:
            self._selections = self._select() if self._complete_survey() else {}
        return self._selections

    @property
    def routes(self) -> dict[str, list[PlannedRoute]]:
        """By persona, the plainest first."""
        return {name: it.routes for name, it in self.selections.items()}

    def _complete_survey(self) -> bool:
        if self.survey is None:
            self.prepare()
        if self.survey is None or self.solution.verdict == "no-route":
            return False
        usual_steps = self.survey.steps
        survey = completed(self.env, self.survey, self.solution.win, self.context)
        if survey:
            self.survey, self.steps = survey, self.steps + survey.steps - usual_steps
        return survey is not None

    def _select(self) -> dict[str, Selection]:
        def select(persona: Persona) -> Selection:
            assert self.survey
            selector = RouteSelector(self.env, self.survey, self.as_planner(persona), self.context, self.store)
            if self.preset.name == ESTIMATE.name:
                return selector.untried()
            return selector.select(most_routes(self.preset.attempts))

        selections = list(self.context.map(select, self.personas))
        return {persona.name: own for persona, own in zip(self.personas, selections, strict=True)}

    def blame(self, results: dict[str, PersonaResult]) -> tuple[dict[str, PersonaResult], list[Jump]]:
        env, paths = self.env, [route.path for own in self.routes.values() for route in own]
        if not (self.survey and any((path["plan"] != WALK).any() for path in paths)):
            return results, []
        windows_of = partial(self.context.map, partial(env.route_game.timing_window, env.world))
        return find_jumps(env, self.survey, self.routes, results, windows_of)
