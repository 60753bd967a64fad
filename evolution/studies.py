"""Every study, by name."""

from engines.game import Game
from engines.registry import GAMES
from evolution.methods.method import Study
from evolution.registry import method_of
from evolution.suggest import study
from evolution.suggest.suggestions import games_with_suggestions


def all_studies() -> dict[str, tuple[Study, list[Game]]]:
    """Each with the games that it plays."""
    from evolution.people import recovery  # scipy is slow to load

    own = {name: (it, [game]) for game in GAMES.values() for name, it in method_of(game).studies.items()}
    help = "How near their targets suggestions land when probed with a new seed"
    hidden = Study("How near calibration comes to the settings of hidden personas", recovery.study)
    return own | {
        "suggest": (Study(help, study.study), games_with_suggestions()),
        "remedies": (Study("How soon a finding's remedies come", study.remedies_study), list(GAMES.values())),
        "calibration": (hidden, [GAMES[recovery.GAME]]),
    }
