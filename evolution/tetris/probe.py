"""The probe of a `tetris` level: solve, learn, measure, explain."""

import numpy as np

from engines.records import Table
from evolution.crew import Progress
from evolution.methods.attempts import unplayed
from evolution.methods.method import Probe
from evolution.players.personas import Persona
from evolution.probing.findings import explain
from evolution.results.model import PersonaResult, ProbeResult
from evolution.results.showing import Sight
from evolution.seeds import seed_of
from evolution.tetris.findings import Gain, about_gains, about_garbage, gains_of
from evolution.tetris.games import FIRST_PRACTICE_SEED
from evolution.tetris.instinct import instinct_for
from evolution.tetris.kernels.choosing import Player
from evolution.tetris.learning import Learner, Learnt
from evolution.tetris.measuring import Contestant, measure
from evolution.tetris.players import Style, player_of
from evolution.tetris.sight import PlacementSight
from evolution.tetris.solver import solve

LEARNT = 0.7  # the share of a probe's time, for its progress bar
CLASSIC_STYLE = Style(features="basic", path_search=False, look_ahead=False)


class TetrisProbe(Probe):
    def sights(self, result: ProbeResult) -> dict[str, list[Sight]]:
        return {
            name: [PlacementSight(genome) for genome in np.array(one.learnt)]
            for name, one in result.personas.items()
            if one.learnt
        }

    def run(self) -> ProbeResult:
        stage = self.stage
        self.crew.tell(Progress("Solving", 0))
        solution = solve(stage, self.preset.solver_steps, self.crew)
        self.steps += solution.steps
        if solution.verdict == "no-route":
            results = {persona.name: unplayed(persona, solution) for persona in self.personas}
            return self.conclude(solution, results, explain(stage, solution, False, results, {}, []))

        contestants = self._learn()
        self.crew.tell(Progress("Measuring", LEARNT))
        measured, ends, gains = zip(*self.crew.map(self._measure, contestants), strict=True)
        self.steps += sum(int(own["frame"].sum()) for own in ends)
        results = {result.persona.name: result for result in measured}
        findings = explain(stage, solution, self.is_won(solution, results), results, {}, [])
        return self.conclude(solution, results, [*findings, *about_gains(stage, gains), *about_garbage(stage, ends)])

    def _style(self, persona: Persona) -> Style:
        return CLASSIC_STYLE if self.preset.classic else persona.style(self.stage.game, Style)

    def _player(self, persona: Persona) -> Player:
        return player_of(self.stage.game, persona, self._style(persona))

    def _learner_seeds(self) -> list[int]:
        if classic := self.preset.classic:
            return list(classic.seeds) if self.seed is None else [self.seed]
        return [seed_of(self.seed or 0, "learner", number) for number in range(self.preset.learning.learners)]

    def _learn(self) -> list[Contestant]:
        def learn(task: tuple[Persona, int]) -> Learnt:
            persona, number = task
            random = np.random.default_rng(seeds[number])
            learner = Learner(self.stage, persona, self._player(persona), number, random, self.crew)
            if self.preset.classic:
                return learner.evolve_classic(self.preset.classic)
            return learner.adapt(instinct_for(self._style(persona).features), self.preset.learning)

        seeds, learnt = self._learner_seeds(), []
        tasks = [(persona, number) for persona in self.personas for number in range(len(seeds))]
        for one in self.crew.map(learn, tasks):
            learnt.append(one)
            self.steps += one.frames
            self.crew.listener(Progress("Learning", LEARNT * len(learnt) / len(tasks)))
        attempts = (seed_of(self.seed or 0, "attempts") + np.arange(self.preset.attempts)) % FIRST_PRACTICE_SEED
        return [
            Contestant(persona, self._player(persona), learnt[n * len(seeds) :][: len(seeds)], attempts)
            for n, persona in enumerate(self.personas)
        ]

    def _measure(self, contestant: Contestant) -> tuple[PersonaResult, Table, dict[str, Gain]]:
        result, ends = measure(self.stage, contestant, self.crew)
        return result, ends, gains_of(self.stage, contestant, result, self.crew)
