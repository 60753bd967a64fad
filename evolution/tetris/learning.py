"""How a persona gets its weights for one level."""

from functools import partial
from math import ceil

import numpy as np
from numpy.typing import NDArray

from engines.records import Table
from engines.state import PLAYING, WON
from evolution.methods.probe import Learner
from evolution.results.observation import ReplaySet
from evolution.tetris import breeding
from evolution.tetris.games import Played, Seeds, attempt, practice_seeds
from evolution.tetris.kernels.choosing import Player
from evolution.tetris.observer import PlacementObserver
from evolution.tetris.players import Genomes, Style, player_of
from evolution.tetris.pretrained import pretrained_weights
from evolution.tetris.solver import progress_of

PRACTICE_PIECES = 120  # after which a practice game is stopped
FIRST_MUTATION, LEAST_MUTATION = 0.16, 0.06  # bold at first, so that a few generations can go far
SHORTER_PRACTICE = 2 / 3  # of the generations, for a preset that may stop early
PROGRESS_WORTH, SURVIVAL_WORTH, ROOM_WORTH = 0.4, 0.4, 0.2


class WeightLearner(Learner[Genomes]):
    @property
    def style(self) -> Style:
        return self.persona.style(self.env.game, Style)

    @property
    def player(self) -> Player:
        return player_of(self.env.game, self.persona, self.style)

    def evolve(self) -> Genomes:
        """What it learns replaces the pretrained weights only if it does better in an exam."""
        learning, random = self.probe.preset.learning, np.random.default_rng(self.seed)
        genome = first = pretrained_weights(self.style.features)
        last = ceil(learning.generations * (SHORTER_PRACTICE if self.probe.preset.stopping else 1))
        for generation in range(1, last + 1):
            mutation = max(FIRST_MUTATION / generation, LEAST_MUTATION)
            young = breeding.mutants(genome, 2 * learning.pairs, mutation, random)
            genome = breeding.blend(young[self.ranking(young, practice_seeds(random, learning.starts))])
        fitness, _ = self._evaluate(np.array([first, genome]), practice_seeds(random, learning.exam_starts))
        return genome if fitness.argmax() else first

    def ranking(self, genomes: Genomes, seeds: Seeds) -> NDArray[np.int64]:
        """Of one generation, the fittest first."""
        fitness, ends = self._evaluate(genomes, seeds)
        order, wins = np.argsort(-fitness, kind="stable"), (ends["status"] == WON).mean()
        replays = partial(self._replay_set, genomes[order[0]], seeds[:1])
        self.report(fitness.max(), fitness.mean(), wins, progress_of(self.env, ends).max(), replays)
        return order

    def _practise(self, genomes: Genomes, seeds: Seeds, logged: bool = False) -> Played:
        return attempt(self.env, self.player, genomes, seeds, logged, PRACTICE_PIECES, self.context.stop)

    def _evaluate(self, genomes: Genomes, seeds: Seeds) -> tuple[NDArray[np.float64], Table]:
        """Each one's fitness, and its games' ends."""
        env, played = self.env, self._practise(genomes.repeat(len(seeds), axis=0), np.tile(seeds, len(genomes)))
        ends = played.ends.reshape(len(genomes), -1)
        self.steps += int(ends["frame"].sum())
        won = 1 + self.persona.haste * (1 - ends["frame"] / env.frame_limit)
        short = PROGRESS_WORTH * progress_of(env, ends) + SURVIVAL_WORTH * (ends["status"] == PLAYING)
        room = np.maximum(1 - ends["peak"] / env.level.rows, 0)
        return (np.where(ends["status"] == WON, won, short) + ROOM_WORTH * room).mean(axis=1), ends

    def _replay_set(self, genome: Genomes, seeds: Seeds) -> ReplaySet:
        return ReplaySet(self.env, [self._practise(genome, seeds, logged=True).replay(0)], PlacementObserver(genome))


class ClassicWeightLearner(WeightLearner):
    """From nothing, with one game for each player."""

    style = Style(features="basic", path_search=False, look_ahead=False)

    def evolve(self) -> Genomes:
        settings, random = self.probe.classic, np.random.default_rng(self.seed)
        genomes = breeding.classic_newcomers(settings.genetic.population, random)
        for _ in range(settings.generations):
            order = self.ranking(breeding.from_classic(genomes), practice_seeds(random, 1))
            genomes = breeding.breed_classic(genomes[order], random)
        return breeding.from_classic(genomes[0])
