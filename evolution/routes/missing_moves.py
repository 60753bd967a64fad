"""Which move would win a level that the player's own moves do not: the usual fault of a newly mapped game."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from engines.environment import Environment
from engines.sideview.abilities.ability import Ability
from engines.sideview.engine_game import EngineGame
from evolution.jobs import JobContext
from evolution.routes.solver import solve
from levels.errors import InputError
from levels.level import Level, Rulebook

STEPS_FOR_EACH = 300_000


def optional_moves(game: Rulebook) -> list[Ability]:
    """Those that its designer can turn on."""
    abilities = game.recipe.engine.abilities if isinstance(game, EngineGame) else ()
    return [it for it in abilities if it.turned_on and it.turned_on.keys() <= game.settings.model_fields.keys()]


def moves_that_win(level: Level, context: JobContext) -> Iterator[Ability]:
    """Each alone, by a short search. The designer knows which of them the game has, so none is chosen."""
    typed = level.settings.model_dump(exclude_unset=True)
    for move in optional_moves(level.rulebook):
        if not move.is_on(level.settings):
            with suppress(InputError):
                env = Environment(replace(level, settings=level.settings.model_validate(typed | dict(move.turned_on))))
                if solve(env, STEPS_FOR_EACH, context).win:
                    yield move
