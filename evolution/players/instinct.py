"""The instinct: one network with a feel for a game, from which every persona starts on every section.

A person brings years of play to a new level. Without that head start, a probe would mostly measure how
lucky its learner was. The instinct is trained once, by `evolution.players.school`.
"""

import json
from functools import cache

import numpy as np

from engines.hooks import Vector
from engines.route_game import RouteGame
from evolution.players.brain import Brain
from levels.files import write_atomically
from levels.yaml_file import FORMAT_VERSION

NEWBORN_SIGMA = 0.1
URGE_WEIGHTS = 2.0, 3.0  # into a hidden unit and out of it: an urge is followed 19 times in 20


def newborn(game: RouteGame) -> Vector:
    """Noise, except that it follows its urges. Chance alone would never find a move of many presses."""
    brain = Brain.knowing_the_route(game)
    weights = (np.random.default_rng(0).standard_normal(brain.weight_count) * NEWBORN_SIGMA).astype(np.float32)
    first, second = np.split(weights, [(brain.wiring.inputs + 1) * brain.wiring.hidden])
    first, second = first.reshape(-1, brain.wiring.hidden), second.reshape(-1, len(game.outputs))
    for output, urge in enumerate(game.urges):
        first[:, output] = second[output] = 0
        first[game.route_labels.index(urge), output], second[output, output] = URGE_WEIGHTS
    return weights


@cache
def instinct_of(game: RouteGame) -> Vector:
    if not game.instinct.exists():
        return newborn(game)
    stored = json.loads(game.instinct.read_bytes())
    if stored["senses"] != list(game.route_labels) or stored["outputs"] != list(game.outputs):
        raise RuntimeError(f"{game.instinct.name} is for other senses; run `playprobe school --game {game.name}`")
    return np.array(stored["weights"], np.float32)


def save_instinct(game: RouteGame, weights: Vector) -> None:
    stored = {
        "version": FORMAT_VERSION,
        "senses": game.route_labels,
        "outputs": game.outputs,
        "weights": [round(weight, 4) for weight in weights.tolist()],
    }
    write_atomically({game.instinct: json.dumps(stored).encode() + b"\n"})
    instinct_of.cache_clear()
