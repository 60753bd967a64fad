"""`tetris`'s entry in the registry of methods."""

from collections.abc import Callable
from pathlib import Path
from types import MappingProxyType

import numpy as np

from engines.game import Game
from engines.stage import Stage
from evolution.crew import Crew
from evolution.methods.method import Method, Study, Words
from evolution.results.solution import Solution
from evolution.tetris import breeding, instinct, kernels
from evolution.tetris.games import attempt
from evolution.tetris.players import Style, perfect_player
from evolution.tetris.probe import TetrisProbe
from evolution.tetris.solver import solve
from evolution.tetris.study import study
from evolution.tetris.trainers import ClassicTrainer, StrongTrainer

BENCH_POPULATION, BENCH_MUTATION = 128, 0.05


def _play(stage: Stage) -> None:
    attempt(stage, perfect_player(True, True), np.ones(1), np.arange(1), most_pieces=1)


def _step(stage: Stage) -> None:
    stage.advance(stage.start(), 0)


class TetrisMethod(Method):
    probe = TetrisProbe
    kernels = Path(kernels.__path__[0])
    style = Style
    words = Words(
        beatable="On some sequence of pieces, a run reached the line target, and did so again when played back.",
        no_route="No presses can reach the line target, whatever pieces come.",
        heat="Buried holes",
        heat_help="Where pieces most often covered an empty cell, as the board stood at that moment.",
        fitness="A win is worth 1, and speed adds to that. A loss earns part of 0.4, and a low stack up to 0.2 more.",
    )
    trainers = (StrongTrainer, ClassicTrainer)
    studies = MappingProxyType(
        {"tetris": Study("Lines on a 10×10 board, by weights evolved from nothing, with and without look-ahead", study)}
    )

    def solve(self, stage: Stage, budget: int, crew: Crew) -> Solution:
        return solve(stage, budget, crew)

    def exercises(self) -> list[Callable[[Stage], object]]:
        return [_play, _step]

    def workout(self, stage: Stage) -> Callable[[], int]:
        """Path search and real presses, at a perfect hand's pace."""
        random, seeds = np.random.default_rng(0), np.arange(BENCH_POPULATION)
        genomes = breeding.mutants(instinct.instinct_for("full"), BENCH_POPULATION, BENCH_MUTATION, random)
        return lambda: int(attempt(stage, perfect_player(True, False), genomes, seeds).ends["frame"].sum())

    def knowledge(self, game: Game) -> object:
        return instinct.stored_weights()

    def school(self, game: Game, rounds: int | None, resumes: bool, crew: Crew) -> None:
        instinct.school(game, rounds or instinct.SCHOOL_GENERATIONS, resumes, crew)
