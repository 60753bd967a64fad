"""A persona's evolved team adapts to one level, starting from the shipped one."""

import time
from functools import partial
from typing import NamedTuple

import numpy as np

from evolution.crew import Crew, Generation
from evolution.players.personas import Persona
from evolution.probing.presets import Learning
from evolution.results.model import WHOLE_LEVEL, Curve
from evolution.seeds import seed_of
from evolution.tileworld.breeding import mutants_of, parent_of
from evolution.tileworld.matches import Pitch, practice_seeds
from evolution.tileworld.sight import showing_of
from evolution.tileworld.teams import HORIZON, PATIENCE, Genomes, instinct, teams_of

SIGMA = 0.12
PRACTICE_MOVES = 120  # a match goes on as it began, so its opening teaches as much
HASTY = -0.6, 0.6  # the horizon and patience of a team that thinks little


class Adapted(NamedTuple):
    genome: Genomes
    curve: Curve
    frames: int
    seconds: float


def adapt(pitch: Pitch, persona: Persona, learning: Learning, seed: int, learner: int, crew: Crew) -> Adapted:
    """Fitness is the share of the target that a team is on course for. An exam decides whether it has gained."""
    began, random = time.thread_time(), np.random.default_rng(seed_of("adapt", seed, learner))
    moves, matches, history = min(PRACTICE_MOVES, pitch.moves), 0, []

    def shares(genomes: Genomes, seeds: np.ndarray) -> np.ndarray:
        nonlocal matches
        crew.check()
        matches += len(genomes) * len(seeds)
        return pitch.league(teams_of(pitch.stage, persona, genomes), seeds, moves) * pitch.moves / moves / pitch.target

    def better(holder: Genomes, challenger: Genomes) -> Genomes:
        """The challenger must win by more than a standard error."""
        held, challenged = shares(np.array([holder, challenger]), practice_seeds(random, learning.exam_starts))
        gains = challenged - held
        return challenger if gains.mean() > gains.std() / np.sqrt(len(gains)) else holder

    parent = first = instinct()
    if pitch.arena.rules.thinking_cost:  # the shipped team thinks at length, and mutation would be slow to cure that
        hasty = first.copy()
        hasty[[HORIZON, PATIENCE]] = HASTY
        parent = first = better(first, hasty)
    for generation in range(1, learning.generations + 1):
        mutants, seeds = mutants_of(parent, learning.pairs, SIGMA, random), practice_seeds(random, learning.starts)
        scores = shares(mutants, seeds)
        fitness = scores.mean(axis=1)
        parent, best = parent_of(mutants, fitness), float(fitness.max())
        history.append((best, float(fitness.mean()), float((scores >= 1).mean()), min(max(best, 0), 1)))
        encore = partial(showing_of, pitch, teams_of(pitch.stage, persona, mutants[fitness.argmax()]), int(seeds[0]))
        crew.tell(Generation(persona.name, WHOLE_LEVEL, learner, generation, *history[-1][:2], encore))
    kept = better(first, parent)
    bests, means, win_shares, progress = np.array(history).T.tolist()
    curve = Curve(best=bests, mean=means, win_share=win_shares, progress=progress)
    return Adapted(kept, curve, matches * moves * pitch.move_frames, time.thread_time() - began)
