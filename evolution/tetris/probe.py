"""The parts of a `tetris` probe."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import cast

import numpy as np

from engines.environment import Actions, Environment
from engines.records import Table, concatenated
from engines.state import FRAMES_PER_SECOND, WON
from evolution.analysis.findings import about_heat
from evolution.methods.attempts import Attempt, in_batches, scores_of, summarise
from evolution.methods.probe import Probe, ProbeRequest
from evolution.results.model import Finding, Jump, PersonaResult, ProbeResult
from evolution.results.observation import Observer
from evolution.seeds import seed_of
from evolution.settings.personas import Persona
from evolution.tetris.findings import Gain, about_gains, about_garbage, gains_of
from evolution.tetris.games import FIRST_PRACTICE_SEED, Played, Seeds, attempt
from evolution.tetris.kernels.choosing import Player
from evolution.tetris.learning import ClassicWeightLearner, WeightLearner
from evolution.tetris.observer import PlacementObserver
from evolution.tetris.overlays import buried_holes, skyline
from evolution.tetris.solver import progress_of


class TetrisProbe(Probe[WeightLearner, Played]):
    def __init__(self, env: Environment, request: ProbeRequest) -> None:
        super().__init__(env, request)
        self._seeds = (seed_of(self.seed or 0, "attempts") + np.arange(self.preset.attempts)) % FIRST_PRACTICE_SEED
        self._ends: dict[str, Table] = {}  # by persona, as are the gains
        self._gains: dict[str, dict[str, Gain]] = {}

    def learners(self, persona: Persona) -> list[WeightLearner]:
        numbers = range(self.preset.learning.learners)
        return [WeightLearner(self, persona, it, seed_of(self.seed or 0, "learner", it)) for it in numbers]

    def _play(
        self, learners: list[WeightLearner], seeds: Seeds, logged: bool, env: Environment, player: Player
    ) -> Played:
        """The attempt with seed n uses learner n modulo their number."""
        genomes = np.array([it.learned.genome for it in learners])[seeds % len(learners)]
        return attempt(env, player, genomes, seeds, logged, stop=self.context.stop)

    def batches(self, persona: Persona, learners: list[WeightLearner]) -> Iterator[Callable[[], Played]]:
        return (partial(self._play, learners, it, True, self.env, learners[0].player) for it in in_batches(self._seeds))

    def summarise(self, persona: Persona, learners: list[WeightLearner], batches: list[Played]) -> PersonaResult:
        env, ends = self.env, concatenated([played.ends for played in batches])
        buttons = (cast(Actions, played.buttons(game)) for played in batches for game in range(len(played.seeds)))
        games = zip(self._seeds.tolist(), buttons, progress_of(env, ends), strict=True)
        result = summarise(self, persona, learners, [Attempt(*game, game[0] % len(learners)) for game in games])
        seconds = ends["frame"][ends["status"] == WON] / FRAMES_PER_SECOND
        own = {
            "routes": [skyline(env, result.runs)],
            "scores": scores_of({"Lines": ends["lines"], "Pieces": ends["pieces"], "Seconds to win": seconds}),
            "heat": buried_holes(env, batches),
            "genomes": [it.learned.genome.tolist() for it in learners],
        }
        self._ends[persona.name] = ends
        play_again = partial(self._play, learners, self._seeds, False)
        self._gains[persona.name] = gains_of(env, learners[0].player, result, play_again)
        return result.model_copy(update=own)

    def findings(self, results: Mapping[str, PersonaResult], is_won: bool, jumps: list[Jump]) -> list[Finding]:
        gains, ends = [self._gains.get(name, {}) for name in results], [self._ends[it] for it in results if self._ends]
        usual = super().findings(results, is_won, jumps)
        holes = about_heat(self.env, results, "Holes buried")
        return [*usual, *about_gains(self.env, gains), *about_garbage(self.env, ends), *holes]

    def observers(self, result: ProbeResult) -> dict[str, list[Observer]]:
        learned = {name: np.array(one.genomes) for name, one in result.personas.items() if one.genomes}
        return {name: [PlacementObserver(genome) for genome in genomes] for name, genomes in learned.items()}


class ClassicTetrisProbe(TetrisProbe):
    def learners(self, persona: Persona) -> list[WeightLearner]:
        seeds = enumerate(self.classic.seeds_for(self.seed))
        return [ClassicWeightLearner(self, persona, number, seed) for number, seed in seeds]
