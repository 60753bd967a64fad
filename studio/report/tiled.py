"""Exports a level for Tiled, with our art as its tileset."""

from pathlib import Path
from typing import cast

from PIL import Image

from engines.game import Game
from levels.files import reporting_failure, write_atomically
from levels.level import Level
from levels.maps.exporting import TILE_PIXELS, tmx_of
from studio.report.pictures import png, sprite


def write_tmx(level: Level, path: Path) -> None:
    game = cast(Game, level.rulebook)
    tiles, image = game.legend.tiles[1:], path.with_name(f"playprobe-{game.name}.png")
    strip = Image.new("RGBA", (TILE_PIXELS * len(tiles), TILE_PIXELS))
    for number, tile in enumerate(tiles):
        strip.paste(sprite(game, tile.name, TILE_PIXELS), (TILE_PIXELS * number, 0))
    with reporting_failure(path):
        write_atomically({image: png(strip), path: tmx_of(level, image.name)})
