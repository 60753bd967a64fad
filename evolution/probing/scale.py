"""Gives a difficulty a word and a shipped level to compare it with."""

import json
from contextlib import suppress
from functools import cache
from pathlib import Path

from engines.game import Game
from engines.registry import GAMES
from evolution.registry import method_of
from evolution.results.model import ProbeResult
from levels.discovery import TEXT
from levels.errors import InputError
from levels.level import Level
from levels.level_file import open_level
from levels.project import Project
from levels.saving import is_shipped
from levels.yaml_file import write_json

# Each word with the difficulty at which it starts.
WORDS = (("gentle", 0.0), ("easy", 0.15), ("fair", 0.5), ("hard", 1.5), ("very hard", 3.5), ("brutal", 8.0))


def word_for(difficulty: float) -> str:
    return [word for word, least in WORDS if difficulty >= least][-1]


def _ratings_file(game: Game) -> Path:
    return game.campaign / "ratings.json"


@cache
def ratings(game: Game) -> dict[str, float]:
    """The difficulty of each shipped level, as `playprobe rate` measured it."""
    path = _ratings_file(game)
    return dict(json.loads(path.read_bytes())["difficulty"]) if path.exists() else {}


def save_ratings(game: Game, difficulties: dict[str, float]) -> None:
    write_json(_ratings_file(game), {"difficulty": {name: round(it, 2) for name, it in difficulties.items()}})
    ratings.cache_clear()


@cache
def _shipped_fingerprint(game: Game, name: str) -> str | None:
    with suppress(InputError):
        return open_level(game.campaign / f"{name}{TEXT}", GAMES).level().fingerprint
    return None


def nearest_shipped(
    game: Game, result: ProbeResult, level: Level, path: Path | None, project: Project | None
) -> str | None:
    """Never the level itself, or a copy of it. None unless the result was measured as the shipped levels were.

    None too in a designer's own project, whose levels are to be compared with each other.
    """
    if project and not is_shipped(project.folder):
        return None
    difficulty, known = result.difficulty, ratings(game)
    if difficulty is None or result.preset == "classic" or set(result.rated) != set(method_of(game).usual_personas):
        return None
    others = sorted((it for it in known if not (path and path.stem == it)), key=lambda it: abs(known[it] - difficulty))
    return next((it for it in others if _shipped_fingerprint(game, it) != level.fingerprint), None)
