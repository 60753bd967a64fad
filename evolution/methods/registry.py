"""Every method, by the name that a game gives."""

from engines.game import Game
from evolution.methods.method import Method
from evolution.methods.route import RouteMethod
from evolution.racing.method import RacingMethod
from evolution.tetris.method import TetrisMethod
from evolution.tileworld.method import TeamMethod

METHODS: dict[str, Method] = {
    "route": RouteMethod(),
    "racing": RacingMethod(),
    "tetris": TetrisMethod(),
    "tileworld": TeamMethod(),
}


def method_of(game: Game) -> Method:
    return METHODS[game.method]
