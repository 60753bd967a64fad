"""`custom`: every tile and setting. It starts with `mario`'s physics, and every extra ability off."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from engines.game import Cause
from engines.sideview.actors.kinds import CAUSES, KINDS, Row, row_of
from engines.sideview.buttons import CONTROLS_WITH_UP, DASH_CONTROL
from engines.sideview.engine import ENGINE, Engine
from engines.sideview.engine_game import EngineGame
from engines.sideview.engine_settings import Enemy
from engines.sideview.engine_state import PILOT_SENSES
from engines.sideview.game import TERRAIN_CAUSES
from engines.sideview.presets.mario_practice import practice_level
from engines.sideview.presets.preset import SAW_CAUSE, preset
from engines.sideview.terrain import Nature
from levels.errors import InputError, suggest
from levels.legend import Legend, Role, Tile
from levels.level import Level, MovingPlatform, Saw

OWN_ENEMY_GLYPHS = "àáâãäåæçèéêëìíîïðñòó"  # until a legend gives them others
ENEMY_LOOKS = sorted({row.sprite for row in KINDS.values() if row.cause})


@lru_cache(maxsize=32)
def _with_rows(usual: EngineGame, rows: tuple[tuple[str, Row], ...]) -> EngineGame:
    tiles = tuple(
        Tile(name, glyph, Role.ENEMY, "One of the project's own enemies", looks_like=row.sprite)
        for (name, row), glyph in zip(rows, OWN_ENEMY_GLYPHS, strict=False)
    )
    natures = {name: Nature(enemy=len(KINDS) + number) for number, (name, _) in enumerate(rows)}
    causes = tuple(Cause(name, f"run into a {name.replace('_', ' ')}") for name, _ in rows)
    recipe = replace(usual.recipe, natures={**usual.recipe.natures, **natures}, kinds=KINDS | dict(rows))
    return replace(
        usual,
        legend=Legend(usual.legend.tiles + tiles),
        causes=usual.causes + causes,
        recipe=recipe,
        without_enemies=usual,
    )


def _with_enemies(game: EngineGame, enemies: Mapping[str, Any]) -> EngineGame:
    plain = game.without_enemies or game
    rows = tuple((name, row_of(name, Enemy.model_validate(enemy))) for name, enemy in enemies.items())
    for name, row in rows:
        if name in {*plain.legend.codes, *KINDS, *(cause.name for cause in plain.causes)}:
            raise InputError(f"enemies: '{name}' is the name of something in {game.name} already", "Choose another.")
        if row.sprite not in ENEMY_LOOKS:
            raise InputError(f"enemies: {name} cannot look like '{row.sprite}'", suggest(row.sprite, ENEMY_LOOKS))
    return _with_rows(plain, rows) if rows else plain


def _practice_level(game: EngineGame, random: np.random.Generator) -> Level:
    level = practice_level(game, random)
    return replace(level, settings=game.settings(**dict(level.settings)))


def custom_game(name: str, title: str, engine: Engine = ENGINE, **files: Any) -> EngineGame:
    """A game with all of an engine's tiles and settings. `files` are its `look` and `campaign`."""
    game = preset(
        name,
        title,
        tiles=tuple(engine.tiles.values()),
        settings=engine.settings,
        controls=(*CONTROLS_WITH_UP, DASH_CONTROL),
        causes=(*TERRAIN_CAUSES, SAW_CAUSE, Cause("water", "drown", follows_a_leap=True), *CAUSES.values()),
        practice=_practice_level,
        moving_parts=(MovingPlatform, Saw),
        engine=engine,
        kinds=KINDS,
        senses=PILOT_SENSES,
        **files,
    )
    return replace(game, with_enemies=_with_enemies)


CUSTOM = custom_game("custom", "Your own moves")
