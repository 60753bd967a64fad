"""The weights from which every persona starts, evolved once by the usual trainer."""

import json
from functools import cache

import numpy as np

from engines.game import Game
from engines.stage import Stage
from engines.tetris.settings import TetrisSettings
from evolution.crew import Crew
from evolution.tetris.kernels.features import FEATURES
from evolution.tetris.players import FEATURE_COUNTS, FeatureSet, Genomes
from evolution.tetris.trainers import Schooling, StrongTrainer
from levels.files import write_atomically
from levels.level import Level
from levels.yaml_file import FORMAT_VERSION
from resources import RESOURCES

INSTINCT = RESOURCES / "instincts" / "tetris.json"
SCHOOL_GENERATIONS = 40


def small_board(game: Game) -> Stage:
    """The board of the records: empty, 10 by 10, with uniformly random pieces and time for any move."""
    return Stage(Level(game, np.zeros((10, 10), np.uint8), TetrisSettings(piece_rule="uniform", fall_speed=1)))


@cache
def stored_weights() -> dict[str, dict[str, float]]:
    return dict(json.loads(INSTINCT.read_bytes())["weights"])


def instinct_for(features: FeatureSet) -> Genomes:
    return np.array([stored_weights()[features][name] for name in FEATURES[: FEATURE_COUNTS[features]]])


def school(game: Game, generations: int, resumes: bool, crew: Crew) -> None:
    weights = {}
    for features in FEATURE_COUNTS:
        trainer = StrongTrainer(small_board(game), Schooling(features=features), seed=0)
        genome = trainer.champion(generations, crew, instinct_for(features) if resumes else None)
        weights[features] = dict(zip(trainer.genes, genome.round(4).tolist(), strict=True))
    write_atomically({INSTINCT: json.dumps({"version": FORMAT_VERSION, "weights": weights}, indent=2).encode() + b"\n"})
    stored_weights.cache_clear()
