"""A survey's places, gathered into the floors that a designer sees."""

import numpy as np

from engines.environment import Environment
from engines.graph import Integers
from engines.route import WALK, Mask, Survey
from engines.sideview.data import ON_WALL
from engines.sideview.plans import PLANS
from evolution.routes.visibility import floors_of


class Floors:
    """The rows of places that can be walked along, at any stage."""

    def __init__(self, env: Environment, survey: Survey) -> None:
        self._grid, moves = env.grid, survey.moves.copy()
        for end in ("source", "target"):
            moves[end] %= self._grid.plane
        self.moves, self._numbers = moves, floors_of(moves, self._grid.plane)
        walks = moves[(moves["plan"] == WALK) & (abs(moves["target"] - moves["source"]) == 1)]
        self._is_walked, self._is_wall = np.zeros((2, self._grid.plane), bool)
        self._is_walked[walks["source"]] = self._is_walked[walks["target"]] = True
        self._is_foothold = self._is_walked.copy()
        self._is_foothold[moves["source"]] = True
        self._is_wall[moves["source"][(PLANS["stance"] == ON_WALL).take(moves["plan"], mode="clip")]] = True
        self._is_wall &= ~self._is_walked

    def at(self, places: Integers) -> Integers:
        return self._numbers[places]

    def columns(self, places: Integers) -> tuple[Integers, Integers]:
        """The first and last of each one's floor."""
        first, past = (np.searchsorted(self._numbers, self.at(places), side) for side in ("left", "right"))
        return first % self._grid.columns, (past - 1) % self._grid.columns

    def can_be_walked(self, places: Integers) -> Mask:
        return np.asarray(self._is_walked[places])

    def is_wall(self, places: Integers) -> Mask:
        """A player can only cling there."""
        return np.asarray(self._is_wall[places % self._grid.plane])

    def under(self, places: Integers) -> Integers:
        """A leap that wins ends in the air, and is taken to aim at the foothold below, if there is one."""
        below = places[:, None] + self._grid.columns * np.arange(self._grid.rows + 1)
        holds = self._is_foothold.take(below, mode="clip") & (below < self._grid.plane)
        return np.asarray(places + self._grid.columns * holds.argmax(axis=1))
