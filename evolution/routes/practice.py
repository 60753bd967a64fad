"""A persona at work on one section: where it starts, and what an episode is worth to it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.records import Table
from engines.state import FRAMES_PER_SECOND
from evolution.algorithms.genetic import Genomes
from evolution.jobs import NEVER, Stop
from evolution.routes.evaluator import Architecture, Evaluator, episodes_from, persona_limits
from evolution.routes.habits import habits_of
from evolution.routes.scenarios import Scenario
from evolution.settings.personas import Persona
from levels.legend import Role

PROGRESS_WORTH = 0.4  # of getting all the way, beside 1 for passing
HARM_COST = 0.6  # of losing a whole life's health, which the next sections would need
BRISK_FRAMES_PER_TILE = 10  # this pace earns half of what speed can
MOST_CLOCK = 3600 * FRAMES_PER_SECOND


class Evaluation(NamedTuple):
    fitness: NDArray[np.float64]  # each genome's mean
    passed: NDArray[np.bool_]  # each episode
    progress: float  # the best share of the route
    least_remaining: NDArray[np.int64]  # each episode's tiles from the finish, at its best moment


class Practice:
    def __init__(self, scenario: Scenario, persona: Persona, stop: Stop = NEVER, recovers: bool = True) -> None:
        self._scenario, self._persona = scenario, persona
        env = scenario.env
        ends = persona_limits(env, scenario.stall_frames, scenario.finish_at, recovers)
        architecture = Architecture.for_routes(env.route_game)
        self.evaluator = Evaluator(
            env, scenario.waypoints, architecture, habits_of(persona, env.game), ends, stop, scenario.guide
        )
        self._pickups = max(len(scenario.level.cells(Role.PICKUP)), 1)

    def starts(self, count: int, random: np.random.Generator) -> Table:
        nodes = random.choice(self._scenario.entries, count)
        episodes = episodes_from(self.evaluator.env.starts(random.integers(1 << 32, size=count)), nodes)
        episodes["start"]["clock"] = random.integers(MOST_CLOCK, size=count)
        if not self._scenario.is_whole or self._scenario.guide is None:  # the way from the spawn may be part of it
            self.evaluator.set_down(episodes)
        return episodes

    def score(self, genomes: Genomes, starts: Table) -> Evaluation:
        episodes = self.evaluator.evaluate(genomes, starts).episodes
        length = np.maximum(episodes["first_remaining"] + episodes["first_objectives"], 1)
        brisk = length * BRISK_FRAMES_PER_TILE
        pay = self._persona.haste * brisk / (brisk + episodes["frames"])
        pay += self._persona.greed * np.minimum(episodes["pickups"] / self._pickups, 1)
        pay -= HARM_COST * np.minimum(episodes["harm"], 1)
        progress = 1 - (episodes["least_remaining"] + episodes["least_objectives"]) / length
        fitness = np.where(episodes["won"], 1 + pay, PROGRESS_WORTH * progress)
        farthest = 1.0 if episodes["won"].any() else float(progress.max())
        means = fitness.reshape(len(genomes), -1).mean(axis=1)
        return Evaluation(means, episodes["won"], farthest, episodes["least_remaining"])
