"""Frames a second with PEAK's senses and network on every frame."""

import time

import numpy as np

from engines.game import Game
from engines.registry import GAMES, stage_of
from evolution.crew import Crew
from evolution.players.brain import episodes_from
from evolution.players.genetic import GeneticSettings, Population
from evolution.players.personas import Persona
from evolution.probing.classic import classic_arena, fitness_of
from evolution.probing.presets import Classic
from evolution.routes.sections import without_a_way
from levels.level_file import open_level
from levels.project import level_paths

LEVEL = 2  # of the campaign: late enough to have enemies
POPULATION, GENERATIONS = 128, 12
SECONDS = 4.0  # on a shared machine, a shorter run mostly measures the neighbours


def steps_per_second(game: Game, workers: int, crew: Crew) -> float:
    """The population is evolved first, so that it gets into the level as a real one does."""
    levels = level_paths(game.campaign)
    stage = stage_of(open_level(levels[min(LEVEL, len(levels) - 1)], GAMES))
    persona, settings, guide = Persona(), Classic(), without_a_way(stage.level)
    arena, brain = classic_arena(stage, guide, persona, settings)
    population = Population(GeneticSettings(population=POPULATION), brain.weight_count, np.random.default_rng(0))
    start = episodes_from(stage.starts([0]), 0)
    for _ in range(GENERATIONS):
        episodes = arena.tournament(population.genomes, start).episodes
        population.tell(fitness_of(stage, persona, settings, episodes), bool(episodes["won"].any()))

    began = time.perf_counter()

    def play(_: int) -> int:
        own, _brain = classic_arena(stage, guide, persona, settings)
        while time.perf_counter() - began < SECONDS:
            own.tournament(population.genomes, start)
        return own.steps

    return sum(crew.map(play, range(workers))) / (time.perf_counter() - began)
