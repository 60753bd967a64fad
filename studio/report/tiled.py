"""Exports a level for Tiled, with our art as its tileset."""

import os
from itertools import count
from pathlib import Path
from typing import cast

from PIL import Image

from engines.game import Game
from levels.file_names import as_spelt
from levels.files import reporting_failure, write_atomically
from levels.level import Level
from levels.maps.exporting import TILE_PIXELS, tmx_of
from studio.art.look import look_of
from studio.report.pictures import png


def _place_for(art: bytes, folder: Path, stem: str) -> Path:
    """A picture that differs from ours is the designer's, and other maps may use it. So ours gets a number."""
    paths = (as_spelt(folder, f"{stem}{f'-{number}' * (number > 1)}.png") for number in count(1))
    return next(it for it in paths if not os.path.lexists(it) or (it.is_file() and it.read_bytes() == art))


def write_tmx(level: Level, path: Path) -> None:
    game = cast(Game, level.rulebook)
    tiles = game.legend.tiles[1:]
    strip = Image.new("RGBA", (TILE_PIXELS * len(tiles), TILE_PIXELS))
    for number, tile in enumerate(tiles):
        strip.paste(look_of(game).image(tile.name, TILE_PIXELS), (TILE_PIXELS * number, 0))
    with reporting_failure(path):
        image = _place_for(art := png(strip), path.parent, f"playprobe-{game.name}")
        if not image.exists():
            write_atomically(image, art)
        write_atomically(path, tmx_of(level, image.name))
