"""Which of a level's enemies ended a run. Enemies move, so it need not be the one that starts nearest."""

from math import dist

import numpy as np

from engines.environment import Environment
from engines.game import Figure
from evolution.results.replay import Replay
from levels.legend import Role
from levels.shapes import Cell

SAMPLE_FRAMES = 15
TOUCHING, LONGEST_STEP = 2.5, 2.5  # tiles: from the player at the end, and from one sample to the next
IN_SIGHT = 40  # columns


def _middle(figure: Figure) -> tuple[float, float]:
    return figure.x, figure.y - figure.height / 2


def culprit(env: Environment, failure: Replay) -> Cell | None:
    """The starting cell of the enemy that was at the player in the end, found by following it back in time."""
    level, states, scenes = env.level, failure.start(env), []
    kinds = tuple(it.name for it in level.rulebook.legend.tiles if it.role is Role.ENEMY)
    for actions in np.split(failure.actions, range(0, failure.frames, SAMPLE_FRAMES)):
        env.advance(states, actions)
        x = float(states["x"][0])
        scenes.append(env.game.scene(states[0], env.world, x - IN_SIGHT, x + IN_SIGHT))
    place, kind, reach = _middle(scenes[-1].player), None, TOUCHING
    for scene in reversed(scenes):
        alike = (it for it in scene.figures if it.sprite.startswith(kind or kinds))
        figure = min(alike, key=lambda it: dist(place, _middle(it)), default=None)
        if figure is None or dist(place, _middle(figure)) > reach:
            break
        place, kind, reach = _middle(figure), kind or next(filter(figure.sprite.startswith, kinds)), LONGEST_STEP
    if kind is None:
        return None
    own = np.argwhere(level.tiles == level.rulebook.legend.codes[kind])[:, ::-1].tolist()
    homes = [(x, y) for x, y in own] or level.cells(Role.ENEMY)
    return min(homes, key=lambda it: dist(place, (it[0] + 0.5, it[1] + 0.5)), default=None)
