"""What a person sees while playing: no more than the level's camera shows, and no block that is still hidden."""

from functools import lru_cache
from math import ceil

import numpy as np
from PySide6.QtCore import QRectF

from engines.camera import view_at
from engines.environment import Environment
from engines.route_game import RouteGame
from levels.legend import AIR, WATER, Tiles
from studio.model.options import Options
from studio.model.playback import Playback
from studio.playback.pane import WIDE_VIEW_TILES, Pane
from studio.playthrough import Playthrough


@lru_cache(maxsize=1)
def visible_tiles(env: Environment) -> Tiles:
    """A hidden block is the air or water around it. Once it is hit, it is among the scene's changed tiles."""
    tiles, legend = env.level.tiles, env.game.legend
    if not isinstance(env.game, RouteGame) or (is_hidden := env.game.invisible_cells(env.world)) is None:
        return tiles
    around = np.where(legend.submerged(tiles), legend.codes[WATER], AIR) if WATER in legend.codes else AIR
    return np.where(is_hidden, around, tiles).astype(tiles.dtype)


class PlayerScreen(Pane):
    """The camera's view is as large as fits, with dark bars around it. A game without a camera fills the pane."""

    def __init__(self, playback: Playback, options: Options) -> None:
        super().__init__(playback, options, WIDE_VIEW_TILES)

    def _tiles(self, playthrough: Playthrough) -> Tiles:
        return visible_tiles(playthrough.env)

    def _aim(self, playthrough: Playthrough) -> QRectF:
        level, ratio = playthrough.env.level, self.devicePixelRatioF()
        if (screen := level.settings.screen) is None:
            return super()._aim(playthrough)
        size = self.view_size
        pixels = max(int(min(size.width() / screen.width, size.height() / screen.height) * ratio), 1)
        self.camera.zoom = pixels / ratio
        if not (self._options.now.free_camera and self._has_aimed):
            x, y = float(playthrough.states["x"][0]), float(playthrough.states["y"][0])
            self.camera.left, self.camera.top = view_at(screen, x, y, level.columns, level.rows)
            self._has_aimed = True
        width, height = ceil(screen.width * pixels), ceil(screen.height * pixels)
        left, top = (size.width() * ratio - width) // 2, (size.height() * ratio - height) // 2
        if screen.is_by_rooms:  # the last one may reach below the level
            height = max(min(height, round((level.rows - self.camera.top) * pixels)), 1)
        return QRectF(left / ratio, top / ratio, width / ratio, height / ratio)
