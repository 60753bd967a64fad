"""Gives a difficulty a word and a shipped level to compare it with."""

import json
from functools import cache
from pathlib import Path

from engines.game import Game
from evolution.registry import method_of
from evolution.results.model import ProbeResult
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


def nearest_shipped(game: Game, result: ProbeResult) -> str | None:
    """None unless the result was measured as the shipped levels were."""
    difficulty, known = result.difficulty, ratings(game)
    if difficulty is None or result.preset == "classic" or set(result.rated) != set(method_of(game).usual_personas):
        return None
    return min(known, key=lambda name: abs(known[name] - difficulty), default=None)
