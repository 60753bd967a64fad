"""A persona practises one section: an evolution strategy that starts from the game's pretrained policy."""

from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from engines.hooks import Vector
from engines.records import Table
from evolution.algorithms.genetic import Genomes
from evolution.algorithms.strategy import EvolutionStrategy
from evolution.methods.probe import Learner
from evolution.results.model import Exam
from evolution.results.observation import ReplaySet
from evolution.routes.habits import habits_of
from evolution.routes.observers import RouteObserver, replay_set_of
from evolution.routes.practice import Evaluation, Practice
from evolution.routes.pretrained import pretrained_policy
from evolution.routes.sections import Scenario
from evolution.seeds import key_of, seed_of
from evolution.settings.presets import Learning

SIGMA = 0.2
STEP = 0.3
LEAST_SPREAD = 0.15  # of fitness; when nearly all mutants pass there is little to learn, and steps shrink
EXAM_EVERY = 3  # generations
PATIENCE = 2 * EXAM_EVERY  # generations without a better exam, after which more seldom help
WHOLE_LEVEL_SHARE = 4  # a scenario that is a whole level gets this fraction of the generations
# A pilot gets these fractions. Its episode costs many of a network's, and it has only a few numbers to learn.
PILOT_SHARES = {"generations": 2, "pairs": 3, "starts": 2, "exam_starts": 3}


def _for_a_pilot(settings: Learning) -> Learning:
    return settings.model_copy(update={name: -(-getattr(settings, name) // it) for name, it in PILOT_SHARES.items()})


@dataclass(eq=False)
class SectionLearner(Learner[Vector]):
    scenario: Scenario = field(kw_only=True)

    @property
    def _settings(self) -> Learning:
        settings = self.probe.preset.learning
        return _for_a_pilot(settings) if self.env.route_game.is_piloted else settings

    @cached_property
    def key(self) -> str:
        """Nothing in it says where the section lies, so an edit elsewhere changes nothing."""
        start, section = pretrained_policy(self.env.game), (self.scenario.key, self.scenario.exit_at)
        return key_of(*section, self.persona.play, self._settings, start, self.seed, self.number)

    def evolve(self) -> Vector:
        """The parent sits an exam now and then, always on the same starts, and the best so far is kept."""
        settings, parent = self._settings, pretrained_policy(self.env.game)
        if not settings.generations or self.persona.first_sight:
            return parent
        random = np.random.default_rng(seed_of(self.seed, self.scenario.seed, self.number))
        # Exams are like the final attempts. Mutants do not search when stuck, which would cost half as much again.
        examiner = Practice(self.scenario, self.persona, self.context.stop)
        practice = Practice(self.scenario, self.persona, self.context.stop, recovers=False)
        exam = practice.starts(settings.exam_starts, random)
        kept, record, recorded_at = parent, examiner.score(parent[None], exam), 0
        self._note_exam(0, record)
        wants_more_than_a_pass = max(self.persona.haste, self.persona.greed) > LEAST_SPREAD

        strategy = EvolutionStrategy(settings.pairs, SIGMA, random)
        last = -(-settings.generations // WHOLE_LEVEL_SHARE) if self.scenario.is_whole else settings.generations
        for generation in range(1, last + 1):
            mutants, starts = strategy.ask(parent), practice.starts(settings.starts, random)
            fitness, passed, progress, _ = practice.score(mutants, starts)
            is_done = record.passed.all() and not (wants_more_than_a_pass and generation <= EXAM_EVERY)
            parent = parent + np.float32(STEP) * strategy.gradient(fitness, LEAST_SPREAD)
            if not is_done and (generation % EXAM_EVERY == 0 or generation == last):
                score = examiner.score(parent[None], exam)
                if score.fitness[0] > record.fitness[0]:
                    kept, record, recorded_at = parent, score, generation
                is_done = generation - recorded_at >= PATIENCE
                self._note_exam(generation, record)
            replays = partial(self._replay_set, mutants, starts[:1])
            self.report(fitness.max(), fitness.mean(), passed.mean(), progress, replays)
            if is_done:
                break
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
