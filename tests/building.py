"""Small levels for tests."""

import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from os import environ
from pathlib import Path
from typing import Literal, get_args, get_origin

import numpy as np

from engines.registry import GAMES
from engines.stage import Stage
from evolution.players.panels import choose_personas
from evolution.probing.presets import PRESETS, Learning, Preset
from evolution.probing.probe import Prober
from evolution.results.store import Store
from evolution.training.run import Plan, Run
from levels.draft import Draft
from levels.errors import InputError
from levels.legend import STARTS, Role
from levels.level import Level, MovingPlatform, Saw
from levels.level_file import LevelFile
from levels.portable import PortableLevel

ROOT = Path(__file__).parent.parent
MARIO = GAMES["mario"]
SKY, DEPTH = 10, 3
TINY = Preset(
    name="tiny", solver_steps=1, attempts=6, learning=Learning(generations=1, pairs=1, starts=1, exam_starts=2)
)


def stage(text, platforms=(), game=MARIO, saws=(), **settings):
    """Rows may be indented; only dots are air."""
    file = LevelFile.from_text("\n".join(text.split()), game)
    parts = tuple(MovingPlatform(**it) for it in platforms), tuple(Saw(**it) for it in saws)
    return Stage(file.level(Draft(file.draft.glyphs, settings, *parts)))


def course(*parts):
    """A strip of columns between a spawn and a finish line: `_` ground, ` ` pit, a digit a wall that high,
    `v` a deep well, and any other glyph that tile standing on the ground."""

    def column(part):
        if part == " ":
            return "." * (SKY + DEPTH + 6)
        if part == "v":
            return "." * (SKY + DEPTH + 5) + "#"
        over = "G" * SKY if part == "G" else "#" * int(part) if part.isdigit() else part.replace("_", "")
        return over.rjust(SKY, ".") + "#" * (DEPTH + 6)

    columns = [column(part) for part in "_P__________" + "".join(parts) + "________G_"]
    return "".join("".join(row) + "\n" for row in zip(*columns, strict=True))


def put(text, x, y, glyphs):
    rows = text.splitlines()
    rows[y] = rows[y][:x] + glyphs + rows[y][x + len(glyphs) :]
    return "\n".join(rows) + "\n"


def prober(crew, *personas, preset="quick", seed=None, fresh=False, game=MARIO):
    return Prober(choose_personas(game, personas), PRESETS[preset], seed, crew, Store(fresh=fresh))


def scribble(game, random, most=(22, 12)):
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
        start, end = (tuple(random.uniform(0, (columns, rows)).round(1)) for _ in range(2))
        level = replace(level, platforms=(MovingPlatform(start=start, end=end, speed=random.uniform(1, 15)),))
    if Saw in game.moving_parts and random.random() < 0.3:
        start, end = (tuple(random.uniform(0, (columns, rows)).round(1)) for _ in range(2))
        level = replace(
            level, saws=(Saw(start=start, end=end if random.random() < 0.5 else start, diameter=random.uniform(1, 5)),)
        )
    return level.trimmed()


def random_stage(game, random):
    """The first scribble that the game does not refuse."""
    while True:
        with suppress(InputError):
            return Stage(scribble(game, random))


def retuned(level, random):
    """Built with a few settings anywhere within their limits."""
    while True:
        values = {}
        for name, field in level.rulebook.settings.model_fields.items():
            if name == "time_limit" or random.random() >= 0.25:
                continue
            if field.annotation is bool:
                values[name] = not field.default
            elif get_origin(field.annotation) is Literal:
                values[name] = str(random.choice(get_args(field.annotation)))
            else:
                least, most = (
                    next(getattr(it, key) for it in field.metadata if hasattr(it, key)) for key in ("ge", "le")
                )
                values[name] = field.annotation(least + (most - least) * random.random() ** 2)
        with suppress(ValueError, InputError):
            return Stage(replace(level, settings=level.rulebook.settings(**values)))


def python(*arguments, cwd=ROOT, **variables):
    """Runs a fresh interpreter."""
    environment = environ | {name: str(value) for name, value in variables.items()}
    return subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, text=True, cwd=cwd, env=environment
    )


def begin_run(folder, level, trainer, settings, seed):
    plan = Plan(trainer=trainer.name, settings=settings.model_dump(), seed=seed, level=PortableLevel.of(level))
    return Run.begin(folder, plan)
