"""Which of a level's enemies ended a run. Enemies move, so it need not be the one that starts nearest."""

from math import dist

import numpy as np

from engines.environment import Environment
from engines.game import Figure, Scene
from engines.records import Table
from engines.route_game import RouteGame
from evolution.results.replay import Replay
from levels.legend import Role
from levels.level import Point
from levels.shapes import Cell, cell_in_words

SAMPLE_FRAMES = 15
REACH = 2.5  # tiles: from the player at the end, and from one sample to the next
IN_SIGHT = 40  # columns


def _middle(figure: Figure) -> Point:
    return figure.x, figure.y - figure.height / 2


def _scene(env: Environment, states: Table) -> Scene:
    x = float(states["x"][0])
    return env.game.scene(states[0], env.world, x - IN_SIGHT, x + IN_SIGHT)


def _nearest(scene: Scene, kinds: str | tuple[str, ...], place: Point) -> Figure | None:
    alike = (it for it in scene.figures if it.sprite.startswith(kinds) and dist(place, _middle(it)) <= REACH)
    return min(alike, key=lambda it: dist(place, _middle(it)), default=None)


def _traced_back(env: Environment, failure: Replay, kind: str, place: Point) -> Point:
    states, snapshots = failure.start(env), []
    for actions in np.split(failure.actions, range(0, failure.frames, SAMPLE_FRAMES)):
        env.advance(states, actions)
        snapshots.append(states.copy())
    for snapshot in reversed(snapshots):
        if (figure := _nearest(_scene(env, snapshot), kind, place)) is None:
            break
        place = _middle(figure)
    return place


def culprit(env: Environment, failure: Replay) -> Cell | None:
    """The starting cell of the enemy that was at the player in the end."""
    level, end = env.level, _scene(env, failure.end(env))
    kinds = tuple(it.name for it in level.rulebook.legend.tiles if it.role is Role.ENEMY)
    if (figure := _nearest(end, kinds, _middle(end.player))) is None:
        return None
    kind = next(filter(figure.sprite.startswith, kinds))
    own = np.argwhere(level.tiles == level.rulebook.legend.codes[kind])[:, ::-1].tolist()
    homes = [(x, y) for x, y in own] or level.cells(Role.ENEMY)  # a stomp can change its kind
    place = _traced_back(env, failure, kind, _middle(figure)) if len(homes) > 1 else _middle(figure)
    return min(homes, key=lambda it: dist(place, (it[0] + 0.5, it[1] + 0.5)), default=None)


def what_to_change(env: Environment, cause: str, example: Replay) -> str:
    """A sentence to follow a finding, in a game where enemies roam and so the place of a failure says little."""
    level = env.level
    if not (isinstance(env.game, RouteGame) and env.game.enemies_roam):
        return ""
    if cause in ("timeout", "stall"):
        is_gated = getattr(level.settings, "gated_exit", False) and level.cells(Role.ENEMY)
        return f". The time limit is {level.settings.time_limit:g} s" * (cause == "timeout") + (
            ". The exit opens only when every enemy is dead" * bool(is_gated)
        )
    if home := culprit(env, example):
        enemy = f"the {level.rulebook.legend.tiles[level.tiles[home[::-1]]].label.lower()} from {cell_in_words(*home)}"
        return f". In a typical case, {enemy} is close by" if cause == "bomb" else f". A typical culprit is {enemy}"
    return ". Give them more room to get clear there, or a longer fuse" * (cause == "bomb")
