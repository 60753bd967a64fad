"""A persona practises one section: an evolution strategy that starts from the game's pretrained policy."""

from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from math import ceil
from typing import Any

import numpy as np

from engines.hooks import Vector
from engines.records import Table
from evolution.algorithms.genetic import Genomes
from evolution.algorithms.strategy import EvolutionStrategy
from evolution.methods.probe import Learner, Probe
from evolution.results.model import Exam
from evolution.results.observation import ReplaySet
from evolution.routes.first_tries import FirstTries
from evolution.routes.habits import habits_of
from evolution.routes.observers import RouteObserver, replay_set_of
from evolution.routes.practice import Evaluation, Practice
from evolution.routes.pretrained import pretrained_key, pretrained_policy
from evolution.routes.sections import Scenario, SectionedRoute
from evolution.seeds import key_of, seed_of
from evolution.settings.personas import Persona
from evolution.settings.presets import Learning
from levels.legend import Role

SIGMA = 0.2
STEP = 0.3
LEAST_SPREAD = 0.15  # of fitness; when nearly all mutants pass there is little to learn, and steps shrink
EXAM_EVERY = 3  # generations
PRACTISED_FROM = 1 / 6  # the share of first tries that fail
GOOD_ENOUGH = 0.9  # the pass rate in an exam at which practice ends
LEAST_GAIN = 0.05  # of fitness from one exam to the next, below which more practice seldom helps
WHOLE_LEVEL_SHARE = 4  # a scenario that is a whole level gets this fraction of the generations
# The fractions of a preset's numbers that a section gets, since a level has many. A pilot's episode costs many of a
# network's, and it has only a few numbers to learn.
SHARES = {"learners": 1.5, "pairs": 1.5, "starts": 1.5, "exam_starts": 2}
PILOT_SHARES = {"learners": 1.5, "generations": 2, "pairs": 3, "starts": 3, "exam_starts": 4}


@cache
def _for_a_section(settings: Learning, is_piloted: bool) -> Learning:
    shares = PILOT_SHARES if is_piloted else SHARES
    return settings.model_copy(update={name: ceil(getattr(settings, name) / it) for name, it in shares.items()})


def _is_greedy(persona: Persona, scenario: Scenario) -> bool:
    return persona.greed > LEAST_SPREAD and bool(scenario.level.cells(Role.PICKUP))


@dataclass(eq=False)
class SectionLearner(Learner[Vector]):
    scenario: Scenario = field(kw_only=True)

    @property
    def _settings(self) -> Learning:
        return _for_a_section(self.probe.preset.learning, self.env.route_game.is_piloted)

    @cached_property
    def key(self) -> str:
        """Nothing in it says where the section lies, so an edit elsewhere changes nothing."""
        start, section = pretrained_key(self.env.route_game), (self.scenario.key, self.scenario.exit_at)
        return key_of(*section, self.persona.play, self._settings, start, self.seed, self.number)

    def evolve(self) -> Vector:
        """The parent sits an exam now and then, always on the same starts, and the best so far is kept."""
        settings, parent = self._settings, pretrained_policy(self.env.game)
        random = np.random.default_rng(seed_of(self.seed, self.scenario.seed, self.number))
        # Exams are like the final attempts. Mutants do not search when stuck, which would cost half as much again.
        examiner = Practice(self.scenario, self.persona, self.context.stop)
        practice = Practice(self.scenario, self.persona, self.context.stop, recovers=False)
        exam = practice.starts(settings.exam_starts, random)
        kept, record = parent, examiner.score(parent[None], exam)
        self._note_exam(0, record)
        strategy, is_greedy = EvolutionStrategy(settings.pairs, SIGMA, random), _is_greedy(self.persona, self.scenario)
        last = ceil(settings.generations / WHOLE_LEVEL_SHARE) if self.scenario.is_whole else settings.generations
        generation, is_done = 0, record.passed.mean() >= GOOD_ENOUGH and not is_greedy
        while generation < last and not is_done:
            mutants, starts, generation = strategy.ask(parent), practice.starts(settings.starts, random), generation + 1
            fitness, passed, progress, _ = practice.score(mutants, starts)
            parent = parent + np.float32(STEP) * strategy.gradient(fitness, LEAST_SPREAD)
            if generation % EXAM_EVERY == 0 or generation == last:
                score = examiner.score(parent[None], exam)
                if (gain := score.fitness[0] - record.fitness[0]) > 0:
                    kept, record = parent, score
                is_done = gain < LEAST_GAIN or record.passed.mean() >= GOOD_ENOUGH
                self._note_exam(generation, record)
            replays = partial(self._replay_set, mutants, starts[:1])
            self.report(fitness.max(), fitness.mean(), passed.mean(), progress, replays)
        self.steps = practice.evaluator.steps + examiner.evaluator.steps
        return kept

    def _note_exam(self, generation: int, score: Evaluation) -> None:
        """An exam starts before the section and ends past it. Only the section counts here, as in its pass rate."""
        entry_at = self.scenario.waypoints["remaining"][self.scenario.entries[-1]]
        tries, passes = (
            np.sum(score.passed | (score.least_remaining <= it)) for it in (entry_at, self.scenario.exit_at)
        )
        self._curve.exams.append(Exam(generation=generation, tries=int(tries), passes=int(passes)))

    def _replay_set(self, mutants: Genomes, start: Table) -> ReplaySet:
        evaluator = Practice(self.scenario, self.persona, self.context.stop, recovers=False).evaluator
        observer = RouteObserver(self.scenario.waypoints, habits_of(self.persona, self.env.game), self.scenario.guide)
        return replay_set_of(evaluator, mutants, start, observer, self.scenario.origin)


def section_learners(
    probe: Probe[Any, Any], persona: Persona, course: SectionedRoute, tries: FirstTries
) -> list[list[SectionLearner]]:
    """[section, learner]. A persona practises only where its first tries fail, or for pickups that it wants."""
    settings, seed = _for_a_section(probe.preset.learning, probe.env.route_game.is_piloted), probe.seed or 0
    if persona.first_sight or not settings.generations:
        return [[] for _ in course.sections]
    tries.recall([it.scenario for it in course.sections])
    return [
        [
            SectionLearner(probe, persona, number, seed, it.label, scenario=it.scenario)
            for number in range(settings.learners)
        ]
        if _is_greedy(persona, it.scenario) or tries.of(it.scenario).failure_rate >= PRACTISED_FROM
        else []
        for it in course.sections
    ]
