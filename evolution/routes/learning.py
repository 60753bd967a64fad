"""A persona practises one section: an evolution strategy that starts from the game's pretrained policy."""

from dataclasses import dataclass, field
from functools import cached_property, partial
from math import ceil
from typing import Any

import numpy as np

from engines.hooks import Vector
from engines.records import Table
from engines.route_game import RouteGame
from evolution.algorithms.genetic import Genomes
from evolution.algorithms.strategy import EvolutionStrategy
from evolution.methods.probe import Learner, Probe
from evolution.results.model import Exam
from evolution.results.observation import ReplaySet
from evolution.routes.first_tries import LEAST_FAILURES, FirstTries, Tries
from evolution.routes.habits import habits_of
from evolution.routes.observers import RouteObserver, replay_set_of
from evolution.routes.practice import Evaluation, Practice
from evolution.routes.pretrained import pretrained_key, pretrained_policy
from evolution.routes.scenarios import Scenario
from evolution.routes.sections import Section, SectionedRoute
from evolution.seeds import key_of, seed_of
from evolution.settings.personas import Persona
from evolution.settings.presets import Learning, Preset
from levels.legend import Role

SIGMA = 0.2
STEP = 0.3
LEAST_SPREAD = 0.15  # of fitness; when nearly all mutants pass there is little to learn, and steps shrink
EXAM_EVERY = 3  # generations
# The share of first tries that fail. Below the second, practice adds about a point to the pass rate.
PRACTISED_FROM, WORTH_PRACTISING_FROM = 1 / 16, 1 / 7
GOOD_ENOUGH = 0.95  # the pass rate in an exam at which practice ends
LEAST_GAIN = 0.03  # of fitness in an exam. Less may be chance, and more practice then seldom helps
WHOLE_LEVEL_SHARE = 4  # a scenario that is a whole level gets this fraction of the generations
CHEAP_WORK, COSTLY_WORK = 2500, 5000  # of one try at a section; see `work_of`
# What a preset's numbers are divided by. A pilot has only a few numbers to learn. The others are for a preset that may
# stop early: in a section whose tries are cheap, and in any other.
PILOT_SHARES = {"generations": 2, "pairs": 3, "starts": 2, "exam_starts": 3}
CHEAP_SHARES = {"learners": 1.5, "starts": 1.5, "exam_starts": 2}
COSTLY_SHARES = {"learners": 1.5, "generations": 2, "pairs": 2.4, "starts": 3, "exam_starts": 5}
LEAST_EXAM = 16  # starts


def _settings_for(preset: Preset, game: RouteGame, tries: Tries) -> Learning:
    if preset.stopping:
        shares = CHEAP_SHARES if tries.work <= CHEAP_WORK else COSTLY_SHARES
    else:
        shares = dict(PILOT_SHARES) if game.is_piloted else {}
    cut = {name: ceil(getattr(preset.learning, name) / it) for name, it in shares.items()}
    if preset.stopping:
        cut["exam_starts"] = max(cut["exam_starts"], LEAST_EXAM)
    return preset.learning.model_copy(update=cut)


def _is_greedy(persona: Persona, scenario: Scenario) -> bool:
    return persona.greed > LEAST_SPREAD and bool(scenario.level.cells(Role.PICKUP))


@dataclass(eq=False)
class SectionLearner(Learner[Vector]):
    scenario: Scenario = field(kw_only=True)
    settings: Learning = field(kw_only=True)

    @cached_property
    def key(self) -> str:
        """Nothing in it says where the section lies, so an edit elsewhere changes nothing."""
        start, section = pretrained_key(self.env.route_game), (self.scenario.key, self.scenario.exit_at)
        return key_of(*section, self.persona.play, self.settings, start, self.seed, self.number)

    def evolve(self) -> Vector:
        """The parent sits an exam now and then, always on the same starts, and the best so far is kept."""
        settings, parent = self.settings, pretrained_policy(self.env.game)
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
                # The parent stays put if all its mutants did alike, and would then repeat its last exam exactly.
                score = record if np.array_equal(parent, kept) else examiner.score(parent[None], exam)
                if has_gained := score.fitness[0] - record.fitness[0] >= LEAST_GAIN:
                    kept, record = parent, score
                is_done = not has_gained or record.passed.mean() >= GOOD_ENOUGH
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


def _worth_practising(persona: Persona, sections: list[Section], tries: list[Tries], may_skip: bool) -> set[int]:
    """Where first tries fail, or there are pickups that it wants. Of costly sections, perhaps only the hardest."""
    least_rate, least_failures = (WORTH_PRACTISING_FROM, LEAST_FAILURES) if may_skip else (PRACTISED_FROM, 1)
    due = [
        number
        for number, (section, own) in enumerate(zip(sections, tries, strict=True))
        if (own.failure_rate >= least_rate and own.failures >= least_failures) or _is_greedy(persona, section.scenario)
    ]
    costly = sorted((it for it in due if may_skip and tries[it].work > COSTLY_WORK), key=lambda it: tries[it].odds)
    return set(due) - set(costly[1:])


def section_learners(
    probe: Probe[Any, Any], persona: Persona, course: SectionedRoute, first_tries: FirstTries
) -> list[list[SectionLearner]]:
    """[section, learner]."""
    preset, seed, learners = probe.preset, probe.seed or 0, [list[SectionLearner]() for _ in course.sections]
    if persona.first_sight or not preset.learning.generations:
        return learners
    tries = first_tries.of([it.scenario for it in course.sections])
    for index in _worth_practising(persona, course.sections, tries, preset.stopping is not None):
        section, settings = course.sections[index], _settings_for(preset, probe.env.route_game, tries[index])
        learner = partial(SectionLearner, probe, persona, scenario=section.scenario, settings=settings)
        learners[index] = [learner(number, seed, section.label) for number in range(settings.learners)]
    return learners
