"""The pretrained policy: one network with a feel for a game, from which every persona starts on every section.

A person brings years of play to a new level. Without that head start, a probe would mostly measure how
lucky its learner was. The pretrained policy is trained once, by `evolution.routes.pretraining`.
"""

import json
from functools import cache

import numpy as np

from engines.hooks import Vector
from engines.route_game import RouteGame
from evolution.routes.evaluator import Architecture
from evolution.seeds import key_of
from levels.yaml_file import write_json

UNTRAINED_SIGMA = 0.1
HEURISTIC_WEIGHTS = 2.0, 3.0  # into a hidden unit and out of it: a heuristic is followed 19 times in 20


def untrained_policy(game: RouteGame) -> Vector:
    """Noise, except that it follows its heuristics. Chance alone would never find a move of many presses."""
    architecture = Architecture.for_routes(game)
    weights = (np.random.default_rng(0).standard_normal(architecture.weight_count) * UNTRAINED_SIGMA).astype(np.float32)
    first, second = np.split(weights, [(architecture.wiring.inputs + 1) * architecture.wiring.hidden])
    first, second = first.reshape(-1, architecture.wiring.hidden), second.reshape(-1, len(game.outputs))
    second *= not game.is_piloted  # a pilot's first try has no style
    for output, heuristic in enumerate(game.heuristics):
        first[:, output] = second[output] = 0
        first[game.route_labels.index(heuristic), output], second[output, output] = HEURISTIC_WEIGHTS
    return weights


@cache
def pretrained_policy(game: RouteGame) -> Vector:
    if not game.instinct.exists():
        return untrained_policy(game)
    stored = json.loads(game.instinct.read_bytes())
    if stored["senses"] != list(game.route_labels) or stored["outputs"] != list(game.outputs):
        raise RuntimeError(f"{game.instinct.name} is for other senses; run `playprobe school --game {game.name}`")
    return np.array(stored["weights"], np.float32)


@cache
def pretrained_key(game: RouteGame) -> str:
    return key_of(pretrained_policy(game))


def save_pretrained(game: RouteGame, weights: Vector) -> None:
    rounded = [round(weight, 4) for weight in weights.tolist()]
    write_json(game.instinct, {"senses": game.route_labels, "outputs": game.outputs, "weights": rounded}, indent=None)
    pretrained_policy.cache_clear()
    pretrained_key.cache_clear()
