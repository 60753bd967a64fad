"""The probe of a `RouteGame`: each persona practises its routes section by section, and then makes fresh attempts."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial

import numpy as np
from numpy.typing import NDArray

from engines.environment import Environment
from engines.route import IMPROVISED, Mask
from evolution.analysis.findings import ABILITY, MOST_OF_A_KIND, NEARLY_ALL, explain, place_in_words
from evolution.methods.probe import Learned, ProbeRequest
from evolution.results.coverage import Coverage
from evolution.results.model import Finding, Jump, PersonaResult, ProbeResult, Singles
from evolution.results.observation import Observer
from evolution.routes import measuring
from evolution.routes.branches import turns_of
from evolution.routes.coverage.covering import Coverer, forks_for
from evolution.routes.coverage.findings import about_coverage
from evolution.routes.coverage.forks import Forks
from evolution.routes.coverage.rooms import played_places
from evolution.routes.coverage.traveller import Traveller
from evolution.routes.evaluator import Played, joined
from evolution.routes.first_sight import sight_of
from evolution.routes.habits import habits_of
from evolution.routes.jumps import stopped_by
from evolution.routes.learning import SectionLearner, section_learners
from evolution.routes.measuring import Ensemble
from evolution.routes.observers import RouteObserver
from evolution.routes.routed import RoutedProbe
from evolution.routes.sampling import attempts_due, makes_restarts, most_attempts, tally_of
from evolution.routes.unfairness import unfair_places
from evolution.seeds import seed_of
from evolution.settings.personas import Persona

Batch = tuple[Ensemble, Played]

BATCH_ATTEMPTS = 24
GOOD_HANDS = {"timing_error_ms": 25, "thinking_ms": 50, "aim_error": 0.3, "lapse_chance": 0.02} | dict.fromkeys(
    ("inattention", "pauses", "skill_spread"), 0
)


class RouteProbe(RoutedProbe[SectionLearner, Batch]):
    learned_type = Learned[Singles]

    def __init__(self, env: Environment, request: ProbeRequest) -> None:
        super().__init__(env, request)
        self.ensembles: dict[str, list[Ensemble]] = {}
        self._played: dict[str, Mask] = {}  # by persona, the places of its attempts
        self._joined: dict[tuple[str, int], list[Played]] = {}  # by persona and its number of batches
        self._forks: dict[str, Forks] = {}  # by persona

    def as_planner(self, persona: Persona) -> Persona:
        """At first sight nobody has learned which leaps they fail. Tries only weed out what good hands cannot do."""
        return persona.model_copy(update=GOOD_HANDS) if persona.first_sight else persona

    def is_playable(self) -> bool:
        return self.has_route()

    def learners(self, persona: Persona) -> list[SectionLearner]:
        """The persona's attempts take its routes in turn."""
        selection, seed, ensembles = self.selection_of(persona), self.seed or 0, []
        turns, most = turns_of(len(selection.courses)), most_attempts(self.preset, persona.is_a_crowd)
        for turn, course in enumerate(selection.courses):
            learners = section_learners(self, persona, course, selection.tries)
            attempts = range(turns.index(turn), most, len(turns) // turns.count(turn))
            sight, own_seed = sight_of(self.env, course.route, persona), seed_of(seed, persona.play)
            ensembles.append(Ensemble(self.env.route_game, persona, course, learners, attempts, own_seed, sight))
        self.ensembles[persona.name] = ensembles
        return [learner for ensemble in ensembles for section in ensemble.learners for learner in section]

    def batches(self, persona: Persona, _: list[SectionLearner]) -> Iterator[Callable[[], Batch]]:
        self.steps += self.selection_of(persona).tries.steps
        return self.further_batches(persona, [])

    def further_batches(self, persona: Persona, played: list[Batch]) -> Iterator[Callable[[], Batch]]:
        tally, is_a_crowd = tally_of(it.episodes for _, it in played), persona.is_a_crowd
        sections = len(self.ensembles[persona.name][0].divided.sections)
        due = attempts_due(tally, most_attempts(self.preset, is_a_crowd), self.preset.stopping, sections, is_a_crowd)
        restarts = makes_restarts(tally, is_a_crowd)
        size = min(BATCH_ATTEMPTS, max((due - tally.attempts) // 2, 1))  # so that a persona alone fills two workers
        for ensemble in self.ensembles[persona.name]:
            positions = range(bisect_left(ensemble.attempts, tally.attempts), bisect_left(ensemble.attempts, due))
            for first in range(0, len(positions), size):
                chosen = positions[first : first + size]
                yield partial(measuring.attempt, self.env, ensemble, chosen, self.context.stop, restarts)

    def summarise(self, persona: Persona, _: list[SectionLearner], batches: list[Batch]) -> PersonaResult:
        self._played[persona.name] = played_places((it.points for _, it in batches), self.env.grid)
        return measuring.summarise(
            self.env, self.ensembles[persona.name], self._by_route(persona, batches), self.context.stop
        )

    def _by_route(self, persona: Persona, batches: list[Batch]) -> list[Played]:
        if (key := (persona.name, len(batches))) not in self._joined:
            ensembles = self.ensembles[persona.name]
            self._joined[key] = [joined([part for own, part in batches if own is it]) for it in ensembles]
        return self._joined[key]

    def early_coverage(self, persona: Persona, played: list[Batch]) -> list[Callable[[], object]]:
        assert self.survey
        selection, ensembles = self.selection_of(persona), self.ensembles[persona.name]
        traveller = Traveller(self.env, self.survey, selection, ensembles, self.context.stop)
        own = self._by_route(persona, played)
        self._forks[persona.name] = forks_for(traveller, self.survey, self.preset.attempts, own, len(self.personas))
        return [*self.early_blame(), *self._forks[persona.name].trials()]

    def cover(self, results: Mapping[str, PersonaResult]) -> tuple[Coverage | None, Iterable[Finding]]:
        if not (self.survey and self.ensembles):
            return None, ()
        env, forks = self.env, [self._forks[it.name] for it in self.personas]
        coverer = Coverer(env, self.survey, forks, self.preset.attempts, self.context)
        coverage = coverer.cover(results, np.any(list(self._played.values()), axis=0), self.solution.unreachable)
        self.steps += coverer.steps
        return coverage, about_coverage(env, coverage)

    def findings(self, results: Mapping[str, PersonaResult], is_won: bool, jumps: list[Jump]) -> list[Finding]:
        findings = explain(self.env, self.solution, is_won, results, jumps, self._missing_abilities)
        for result in [it for it in results.values() if it.persona.first_sight and it.attempts][:1]:
            findings += unfair_places(self.env, self.routes[result.persona.name][0], result)
        return findings

    def _missing_abilities(self, result: PersonaResult, is_explained: NDArray[np.bool_]) -> Iterator[Finding]:
        """Leaps that need a control which the persona never uses, and that did stop it."""
        name, game, episodes = result.persona.name, self.env.game, result.runs.episodes
        for route in self.routes.get(name, [])[:1]:
            path, remaining, forbidden = route.path, route.waypoints["remaining"], game.bits_of(result.persona.never)
            for leap in path[(path["needs"] & forbidden != 0) & ((path["plan"] != IMPROVISED) | (path["script"] > 0))][
                :MOST_OF_A_KIND
            ]:
                met, stopped = stopped_by(leap, remaining, episodes)
                if stopped.sum() >= NEARLY_ALL * met.sum():
                    is_explained |= stopped
                    x, y = route.grid.cells(int(leap.source))
                    needs = " and ".join(game.names_of(leap.needs & forbidden))
                    text = f"{name} needs {needs} at {place_in_words(self.env, x, y)}"
                    replay = result.runs.replay(int(np.argmax(stopped))) if stopped.any() else None
                    yield Finding(kind="ability", severity=ABILITY, text=text, x=x, y=y, persona=name, replay=replay)

    def observers(self, result: ProbeResult) -> dict[str, list[Observer]]:
        habits = {persona.name: habits_of(persona, self.env.game) for persona in self.personas}
        guide = self.survey and self.survey.guide
        return {
            name: [RouteObserver(own[turn].waypoints, habits[name], guide) for turn in turns_of(len(own))]
            for name, own in self.routes.items()
        }
