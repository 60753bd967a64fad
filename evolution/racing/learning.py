"""A persona's cars practise a track by NEAT. Their random numbers follow from the seed, never from the track."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from random import Random

import numpy as np

from evolution.methods.probe import Learner
from evolution.neat.genome import Genome
from evolution.neat.population import Neat
from evolution.racing.cars import RATES, CarBatch, Results, Shares, neat_for
from evolution.racing.drivers import habits_of
from evolution.racing.pretraining import pretrained_cars
from evolution.results.observation import ReplaySet
from evolution.seeds import seed_of

FOUNDERS, FINALISTS = 3, 5
GENTLE_RATES = replace(RATES, power=0.2, replacement=0)  # for cars that already drive well
CLASSIC_CARS = 50


class CarLearner(Learner[Genome]):
    """It starts from the pretrained cars that suit the track best."""

    def evolve(self) -> Genome:
        """The exam is in two rounds, so that most of its starts go to telling the best two apart."""
        cars, starts = list(dict.fromkeys(self.finalists())), self.probe.preset.learning.exam_starts
        for occasion, count, kept in (("heat", starts // 3, 2), ("exam", starts, 1)):
            cars = self._race(cars, self._seeds(occasion, count))[2][:kept] if len(cars) > kept else cars
        return cars[0]

    def finalists(self) -> list[Genome]:
        learning = self.probe.preset.learning
        founders = self._race(pretrained_cars(), self._seeds("audition", learning.exam_starts // 3))[2][:FOUNDERS]
        neat = neat_for(2 * learning.pairs, GENTLE_RATES)
        return [founders[0], *self.champions(neat, founders, learning.generations, learning.starts)]

    def fitness(self, results: Results) -> Shares:
        return results.persona_fitness(self.persona.haste)

    def champions(self, neat: Neat, founders: Sequence[Genome], generations: int, starts: int) -> list[Genome]:
        """The best car of each of the last few generations."""
        random, champions = Random(self.seed), []
        cars = neat.first(random, founders)
        for generation in range(1, generations + 1):
            seeds = self._seeds(generation, starts)
            results, fitness, ranked = self._race(cars.genomes, seeds)
            replays = partial(self._replay_set, ranked, seeds[0])
            self.report(max(fitness), np.mean(fitness).item(), results.finished.mean(), results.progress.max(), replays)
            champions.append(ranked[0])
            cars = neat.next(cars, fitness, random)
        return champions[-FINALISTS:]

    def _seeds(self, occasion: object, count: int) -> list[int]:
        return [seed_of(self.seed, occasion, start) for start in range(max(count, 1))]

    def _race(self, genomes: Sequence[Genome], seeds: list[int]) -> tuple[Results, list[float], list[Genome]]:
        """With each one's fitness, and all of them again, the fittest first."""
        results = CarBatch(genomes, self.context.stop).race(self.env, habits_of(self.persona, self.env), seeds)
        self.steps += int(results.frames.sum())
        fitness = self.fitness(results)
        return results, fitness.tolist(), [genomes[car] for car in np.argsort(-fitness, kind="stable")]

    def _replay_set(self, genomes: list[Genome], seed: int) -> ReplaySet:
        return CarBatch(genomes, self.context.stop).replay_set(self.env, habits_of(self.persona, self.env), seed)


class ClassicCarLearner(CarLearner):
    """From nothing, by the source system's fitness."""

    def finalists(self) -> list[Genome]:
        return self.champions(neat_for(CLASSIC_CARS), (), self.probe.classic.generations, 1)

    def fitness(self, results: Results) -> Shares:
        return results.car_fitness
