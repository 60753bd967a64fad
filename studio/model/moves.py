"""The moves that a designer can turn on in a game of their own, and which settings belong to each."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from engines.game import Game
from engines.sideview.engine_game import EngineGame
from engines.sideview.settings import CAMERA_SETTINGS, SpringSettings
from levels.level import TOP_LEVEL_SETTINGS
from levels.own_tiles import ENEMIES


class Move(NamedTuple):
    name: str
    title: str
    turned_on: Mapping[str, Any]  # what New Project writes for it
    settings: tuple[str, ...] = ()  # the first turns it on
    is_on: Callable[[Any], object] = bool

    def is_in_use(self, settings: Any, tiles: Collection[str]) -> bool:
        """Or could be, once its pickup is taken."""
        return bool(self.is_on(settings)) or f"{self.name}_pickup" in tiles


_GUN = Move("gun", "Gun", {"gun": True}, ("gun", "shot_speed", "shot_cooldown", "most_shots"), lambda it: it.gun)
_EIGHT_WAYS = {"air_dash_directions": 8}
_OF_ENEMIES = "stomp", "health", "safe_time", "enemy_shot_speed", "boss_health"


def moves_of(game: Game) -> list[Move]:
    """None unless the game has all of its engine's settings."""
    if not (isinstance(game, EngineGame) and game.settings is game.recipe.engine.settings):
        return []
    moves = [_GUN]
    for it in game.recipe.engine.abilities:
        names = sorted(it.settings.model_fields, key=[*it.turned_on, *it.settings.model_fields].index)
        moves.append(Move(it.name, it.title, it.turned_on, tuple(names), it.is_on))
        if _EIGHT_WAYS.keys() <= set(names):
            moves.append(Move("eight_way_dash", "Dash in 8 directions", {**it.turned_on, **_EIGHT_WAYS}))
    return sorted(moves, key=lambda it: it.title)


def setting_groups(game: Game) -> dict[str, list[str]]:
    """Every setting that a form can edit, under a heading if there are many."""
    names = [name for name in game.settings.model_fields if name != ENEMIES]
    if not (moves := moves_of(game)):
        return {"": names}
    groups = {
        "Winning": list(TOP_LEVEL_SETTINGS),
        "Moves": [name for move in moves for name in move.settings],
        "Running and jumping": [
            *(it for it in SpringSettings.model_fields if it not in (*TOP_LEVEL_SETTINGS, *CAMERA_SETTINGS)),
            "jump_bonus",
        ],
        "Camera": list(CAMERA_SETTINGS),
        "Enemies": list(_OF_ENEMIES),
    }
    return groups | {"Tiles": [name for name in names if not any(name in group for group in groups.values())]}
