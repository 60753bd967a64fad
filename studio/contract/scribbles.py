"""Random levels and settings, which go where no designer would."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal, get_args, get_origin

import numpy as np
from pydantic.fields import FieldInfo

from engines.environment import Environment
from engines.game import Game
from evolution.routes.missing_moves import optional_moves
from levels.errors import InputError
from levels.legend import STARTS, Role
from levels.level import Level, MovingPlatform, Rulebook, Saw, TileShape
from levels.own_tiles import ENEMIES

SHARE_RETUNED, MOST_RETUNED = 0.25, 10  # of the settings, and how many on average
SHARE_OF_ABILITIES = 0.3


def _platform(random: np.random.Generator, size: tuple[int, int]) -> MovingPlatform:
    start, end = (tuple(random.uniform(0, size).round(1)) for _ in range(2))
    values = {"start": start, "end": end, "speed": random.uniform(1, 15)}
    if random.random() < 0.4:
        values["via"] = random.uniform(0, size, (random.integers(4), 2)).round(1).tolist()
        values["at_the_end"] = str(random.choice(get_args(MovingPlatform.model_fields["at_the_end"].annotation)))
        values["phase"] = random.choice([0, random.random()])
    return MovingPlatform.model_validate(values)


def _shapes(level: Level, random: np.random.Generator) -> Iterator[TileShape]:
    """Boxes and slopes, for about half of the tiles that can have one."""
    for y, x in np.argwhere(random.random(level.tiles.shape) < 0.5).tolist():
        if (name := level.rulebook.legend.tiles[level.tiles[y, x]].name) in level.rulebook.shaped_tiles:
            (left, right), (top, bottom) = np.sort([random.choice(9, 2, replace=False) for _ in range(2)]) / 8
            other_top = random.choice([top, bottom])
            tops = (top, (top + other_top) / 2, other_top)[:: random.choice([1, -1])]
            yield TileShape(start=(x, y), end=(x, y), tile=name, left=left, right=right, top=tops, bottom=bottom)


def scribble(game: Game, random: np.random.Generator, most: tuple[int, int] = (22, 12)) -> Level:
    """Random tiles of a few kinds, with one spawn and a goal, and sometimes moving parts."""
    columns, rows = random.integers((2, 1), most)
    legend = game.legend
    usable = [code for code, tile in enumerate(legend.tiles) if tile.role not in (*STARTS, Role.GOAL)]
    goals = [code for code, tile in enumerate(legend.tiles) if tile.role is Role.GOAL]
    kinds = [legend.first(Role.SOLID, Role.PLATFORM)] * 3 + list(random.choice(usable, 3))
    tiles = np.where(
        random.random((rows, columns)) < random.uniform(0.05, 0.45), random.choice(kinds, (rows, columns)), 0
    )
    ends = [code for code, tile in enumerate(legend.tiles) if tile.role is Role.SPAWN][:1]
    ends += [random.choice(goals)] if goals else []
    tiles.flat[random.choice(tiles.size, len(ends), replace=False)] = ends
    level = Level(game, tiles.astype(np.uint8), game.settings())
    if MovingPlatform in game.moving_parts and random.random() < 0.3:
        level = replace(level, platforms=(_platform(random, (columns, rows)),))
    if Saw in game.moving_parts and random.random() < 0.3:
        start, end = (tuple(random.uniform(0, (columns, rows)).round(1)) for _ in range(2))
        level = replace(
            level, saws=(Saw(start=start, end=end if random.random() < 0.5 else start, diameter=random.uniform(1, 5)),)
        )
    if game.shaped_tiles and random.random() < 0.25:
        level = replace(level, shapes=tuple(_shapes(level, random)))
    return level.trimmed()


def random_env(game: Game, random: np.random.Generator) -> Environment:
    """The first scribble that the game does not refuse."""
    while True:
        with suppress(InputError):
            return Environment(scribble(game, random))


def _random_value(field: FieldInfo, random: np.random.Generator) -> Any:
    """Anywhere within its limits, and more often low."""
    if field.annotation is bool:
        return not field.default
    if get_origin(field.annotation) is Literal:
        return str(random.choice(get_args(field.annotation)))
    least, most = (next(getattr(it, key) for it in field.metadata if hasattr(it, key)) for key in ("ge", "le"))
    if field.annotation is int:
        return int(least + (most + 1 - least) * random.random() ** 4)
    return float(least + (most - least) * random.random() ** 2)


def _random_abilities(game: Rulebook, random: np.random.Generator) -> dict[str, Any]:
    chosen = (it.turned_on for it in optional_moves(game) if random.random() < SHARE_OF_ABILITIES)
    return {name: value for it in chosen for name, value in it.items()}


def retuned(level: Level, random: np.random.Generator) -> Environment:
    """Built with a mix of abilities, and a few settings anywhere within their limits. It keeps its own enemies."""
    game = level.rulebook
    fields = {name: it for name, it in game.settings.model_fields.items() if name not in ("time_limit", ENEMIES)}
    share = min(SHARE_RETUNED, MOST_RETUNED / max(len(fields), 1))
    while True:
        values = {name: it for name, it in level.settings if name == ENEMIES} | _random_abilities(game, random)
        values |= {name: _random_value(field, random) for name, field in fields.items() if random.random() < share}
        with suppress(ValueError, InputError):
            settings = game.settings(**values)
            # A file would be refused without them, but a goal is left to the game, which may have none.
            if all(level.cells(role) for role in settings.needed_roles if role is not Role.GOAL):
                return Environment(replace(level, settings=settings))
