"""All that the report's player needs of a level to show its replays."""

import base64
from io import BytesIO
from math import ceil, sqrt
from typing import Any

import numpy as np
from PIL import Image

from engines.environment import Environment
from engines.game import Scene
from levels.shapes import Box, Cell
from studio.art.look import TILE_PIXELS, look_of, whole_of
from studio.art.map_art import MapArt, Moment
from studio.art.shaped_look import look_for
from studio.art.skins import is_a_skin
from studio.report.pictures import MOST_PIXELS, png

PLAYER_PIXELS = 32  # to a tile, in the page's player
WIDEST_WEBP = 16383
WEBP_QUALITY, WEBP_EFFORT = 80, 2


def data_address(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def art_address(image: Image.Image, art: MapArt) -> str:
    """Pixel art packs well without loss. Painted art would take megabytes."""
    file = BytesIO()
    image.save(file, "webp", lossless=art.is_pixel_art, quality=WEBP_QUALITY, method=WEBP_EFFORT)
    return data_address("webp", file.getvalue())


class Scenery:
    """The level's own sprites are numbered on from its game's. Describe it once every scene has been recorded."""

    def __init__(self, env: Environment, art: MapArt | None) -> None:
        self._env, self._art, self._look = env, art, look_for(env.level)
        self._numbers = dict(self._look.numbers)
        self._sizes: dict[str, float] = {}  # of the map's sprites, in tiles
        self._changing: set[Cell] = set()

    def record(self, scene: Scene) -> Scene:
        """Gives it as it is drawn."""
        scene = self._art.dressed(scene) if self._art else scene
        self._changing |= {(int(x), int(y)) for x, y, _ in scene.changed}
        self._sizes |= {it.sprite: it.size for it in (*scene.figures, scene.player) if is_a_skin(it.sprite)}
        return scene

    def number_of(self, sprite: str) -> int:
        return self._numbers.setdefault(sprite, len(self._numbers))

    def described(self) -> dict[str, Any]:
        game, level, look, art = self._env.game, self._env.level, self._look, self._art
        sprites = [
            art.skins.image(name, ceil(self._sizes[name] * PLAYER_PIXELS))
            if art and is_a_skin(name)
            else look.image(name, TILE_PIXELS)
            for name in list(self._numbers)[len(look_of(game).names) :]
        ]
        whole = Box(0, 0, level.columns, level.rows)
        return {
            "game": game.name,
            "tiles": [] if art else look.sprite_numbers(level.tiles, whole, with_actors=False).tolist(),
            "sprites": [data_address("png", png(it)) for it in sprites],
            "art": art and self._pictures(art),
            "sky": art.sky if art else look.sky,
            "isSmooth": look.is_smooth,
            "isSideView": game.is_side_view,
        }

    def _pictures(self, art: MapArt) -> dict[str, Any]:
        """One of all that stays, and one of the pieces that change, with the cell and the pixels of each."""
        whole, tiles, cells = whole_of(self._env), self._env.level.tiles, sorted(self._changing)
        wanted = min(max(art.tile_pixels, TILE_PIXELS), PLAYER_PIXELS)
        room = min(WIDEST_WEBP / max(whole.width, whole.height), sqrt(MOST_PIXELS / whole.width / whole.height))
        detail = max(int(min(wanted, room)), 1)
        window = Box(*(edge * detail for edge in whole))
        lasting, pieces = (
            art.picture(Moment(self._look, tiles, gone), window, detail)
            for gone in ([(x, y, "air") for x, y in cells], [])
        )
        pieces[(pieces.view(np.uint32) == lasting.view(np.uint32))[..., 0]] = 0
        reaches = np.reshape([art.reach_of(it) for it in cells], (-1, 4)) * detail - window[:2] * 2
        firsts, lasts = np.floor(reaches[:, :2]), np.ceil(reaches[:, 2:])
        return {
            "images": [art_address(Image.fromarray(it), art) for it in (lasting, pieces)],
            "pieces": np.hstack([np.reshape(cells, (-1, 2)), firsts, lasts - firsts]).astype(int).tolist(),
            "corner": whole[:2],
            "detail": detail,
            "isPixelArt": art.is_pixel_art,
        }
