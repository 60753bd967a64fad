"""Small levels for tests."""

import subprocess
import sys
from os import environ
from pathlib import Path

from engines.environment import Environment
from engines.registry import GAMES
from evolution.probing.persona_files import choose_personas
from evolution.probing.pipeline import Prober
from evolution.results.store import Store
from evolution.settings.presets import PRESETS
from evolution.training.run import Plan, Run
from levels.draft import Draft
from levels.level import MovingPlatform, Saw
from levels.level_file import LevelFile
from levels.portable import PortableLevel

ROOT = Path(__file__).parent.parent
MARIO = GAMES["mario"]
SKY, DEPTH = 10, 3


def env(text, platforms=(), game=MARIO, saws=(), shapes=(), **settings):
    """Rows may be indented; only dots are air."""
    file = LevelFile.from_text("\n".join(text.split()), game)
    parts = tuple(MovingPlatform(**it) for it in platforms), tuple(Saw(**it) for it in saws)
    return Environment(file.level(Draft(file.draft.glyphs, settings, *parts, shapes=tuple(shapes))))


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


def prober(context, *personas, preset="quick", seed=None, fresh=False, game=MARIO):
    return Prober(choose_personas(game, personas), PRESETS[preset], seed, context, Store(fresh=fresh))


def python(*arguments, cwd=ROOT, **variables):
    """Runs a fresh interpreter."""
    environment = environ | {name: str(value) for name, value in variables.items()}
    return subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, text=True, cwd=cwd, env=environment
    )


def begin_run(folder, level, trainer, settings, seed):
    plan = Plan(trainer=trainer.name, settings=settings.model_dump(), seed=seed, level=PortableLevel.of(level))
    return Run.begin(folder, plan)
