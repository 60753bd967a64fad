"""Every study, by name."""

from engines.game import Game
from engines.registry import GAMES
from evolution.methods.method import Study
from evolution.methods.registry import method_of


def all_studies() -> dict[str, tuple[Study, list[Game]]]:
    """Each with the games that it plays."""
    return {name: (study, [game]) for game in GAMES.values() for name, study in method_of(game).studies.items()}
