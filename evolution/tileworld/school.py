"""Evolves the shipped team, on new random arenas in every generation."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from engines.game import Game
from engines.stage import Stage
from evolution.crew import Crew, Progress
from evolution.seeds import seed_of
from evolution.tileworld.breeding import cooled, mutants_of, parent_of
from evolution.tileworld.matches import Pitch, practice_seeds
from evolution.tileworld.teams import Genomes, flawless, teams_of

ROUNDS, PAIRS, SIGMA = 80, 20, 0.35
ARENAS, STREAMS = 12, 2  # in a round, and on each arena


def _totals(game: Game, mutants: Genomes, seed: int) -> NDArray[np.int64]:
    random = np.random.default_rng(seed)
    pitch = Pitch(Stage(game.practice_level(random)))
    teams = teams_of(pitch.stage, flawless("evolved"), mutants)
    return np.asarray(pitch.league(teams, practice_seeds(random, STREAMS)).sum(axis=1))


def school(game: Game, parent: Genomes, rounds: int, crew: Crew) -> Genomes:
    for number in range(1, rounds + 1):
        crew.tell(Progress("Schooling", number / rounds))
        mutants = mutants_of(parent, PAIRS, cooled(SIGMA, number), np.random.default_rng(seed_of("school", number)))
        totals = crew.map(partial(_totals, game, mutants), [seed_of("school", number, it) for it in range(ARENAS)])
        parent = parent_of(mutants, np.mean(list(totals), axis=0))
    return parent
