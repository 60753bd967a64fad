"""`tetris`'s entry in the registry of methods."""

from collections.abc import Callable, Iterable
from pathlib import Path
from types import MappingProxyType

import numpy as np

from engines.environment import Environment
from engines.game import Game
from evolution.jobs import JobContext
from evolution.methods.edits import Series
from evolution.methods.method import Method, Study, Words, step_once
from evolution.results.model import Finding, PersonaResult, ProbeResult
from evolution.tetris import breeding, kernels, pretrained
from evolution.tetris.games import attempt
from evolution.tetris.players import Style, perfect_player
from evolution.tetris.probe import ClassicTetrisProbe, TetrisProbe
from evolution.tetris.remedies import board_challenges, board_remedies
from evolution.tetris.solver import solve
from evolution.tetris.study import study
from evolution.tetris.trainers import ClassicTrainer, StrongTrainer
from levels.shapes import Box

BENCH_POPULATION, BENCH_MUTATION = 128, 0.05


def _play(env: Environment) -> None:
    attempt(env, perfect_player(True, True), np.ones(1), np.arange(1), most_pieces=1)


class TetrisMethod(Method):
    probe, classic_probe = TetrisProbe, ClassicTetrisProbe
    solve = staticmethod(solve)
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

    def warm_ups(self) -> list[Callable[[Environment], object]]:
        return [_play, step_once]

    def benchmark(self, env: Environment) -> Callable[[], int]:
        """Path search and real presses, at a perfect hand's pace."""
        random, seeds = np.random.default_rng(0), np.arange(BENCH_POPULATION)
        genomes = breeding.mutants(pretrained.pretrained_weights("full"), BENCH_POPULATION, BENCH_MUTATION, random)
        return lambda: int(attempt(env, perfect_player(True, False), genomes, seeds).ends["frame"].sum())

    def pretrained(self, game: Game) -> object:
        return pretrained.stored_weights()

    def pretrain(self, game: Game, rounds: int | None, resumes: bool, context: JobContext) -> None:
        pretrained.pretrain(game, rounds or pretrained.PRETRAINING_GENERATIONS, resumes, context)

    def remedies(self, env: Environment, result: ProbeResult, finding: Finding) -> Iterable[Series]:
        return board_remedies(env, result, finding)

    def challenges(self, env: Environment, played: PersonaResult, region: Box) -> Iterable[Series]:
        return board_challenges(env, played)
