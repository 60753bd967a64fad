"""Every game, by name."""

from engines.bomberman.game import BOMBERMAN
from engines.environment import Environment
from engines.game import Game
from engines.outside import load_outside
from engines.racing.game import RACING
from engines.sideview.presets.custom import CUSTOM
from engines.sideview.presets.mario import MARIO
from engines.sideview.presets.meatboy import MEATBOY
from engines.sideview.presets.megaman import MEGAMAN
from engines.sideview.presets.sonic import SONIC
from engines.tetris.game import TETRIS
from engines.tileworld.game import TILEWORLD
from levels.errors import InputError, suggest
from levels.level_file import LevelFile
from levels.project import SHIPPED

GAMES: dict[str, Game] = {
    game.name: game for game in (MARIO, MEGAMAN, SONIC, MEATBOY, CUSTOM, BOMBERMAN, RACING, TETRIS, TILEWORLD)
}
GAMES |= load_outside("playprobe.games", Game, GAMES)  # type: ignore[type-abstract]
SHIPPED.update(game.campaign.resolve() for game in GAMES.values())


def find_game(name: str) -> Game:
    if name.lower() not in GAMES:
        raise InputError(f"there is no game '{name}'", suggest(name, GAMES))
    return GAMES[name.lower()]


def env_of(file: LevelFile) -> Environment:
    """The file's level, built. A game's own limits are reported against the file."""
    try:
        return Environment(file.level())
    except InputError as error:
        error.path = error.path or file.path
        raise
