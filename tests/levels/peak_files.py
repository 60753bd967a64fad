"""Files in PEAK's formats, written for these tests."""

from engines.registry import GAMES
from levels.level_file import open_level

ROOM = "............\n............\n.P........G.\n############\n"

GAME_CONFIG = """\
env_cls: Core
reward: {shaping: {goal: 2}}
defaults:
  player:
    dimensions: {width: 20, height: 32}
    movement: {max_walk_speed: 100, max_run_speed: 240}
levels:
  Meadow:
    file: platformer/meadow.txt
    time_limit: 45
    background_color: [1, 2, 3]
  Cellar:
    file: platformer/cellar.txt
    spawn: {x: 96, y: 32}
    player: {movement: {max_run_speed: 160}}
    dynamics:
      moving_platforms:
        - {start: [128, 32], end: [192, 32]}
      coins: [{x: 160, y: 64}]
disabled_levels:
  Attic: {file: platformer/attic.txt}
"""

OTHER_SECTIONS = """\
megaman:
  screen_width: 960
  physics: {hp_max: 12, accel: 3200, jump_velocity: -560.0, enemies: {gravity_mult: 1.0, bullet_speed: 320}}
  levels:
    Foundry: {file: megaman/foundry.txt}
sonic:
  defaults:
    physics: {gravity: 2200, friction: {air: 100}}
    player: {movement: {walk_accel: 480, air_control: 0.4}}
  levels:
    Dune 1: {file: sonic/dune.txt}
"""


def write(folder, files):
    """Returns the path of the first."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder / next(iter(files))


def write_games(folder, config=GAME_CONFIG):
    names = ("platformer/meadow", "platformer/cellar", "platformer/attic", "megaman/foundry", "sonic/dune")
    return write(folder, {"game_config.yaml": config} | {f"levels/{name}.txt": ROOM for name in names})


def opened(folder, game, text=ROOM, sidecar=None):
    files = {"level.txt": text} | ({} if sidecar is None else {"level.yaml": sidecar})
    return open_level(write(folder, files), GAMES, game, "peak")


def names_in(level, row):
    return [level.rulebook.legend.tiles[code].name for code in level.tiles[row]]
