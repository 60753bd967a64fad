"""A playable level as plain data, which needs no file: for other machines, and for keeping."""

from typing import Any, Self

import numpy as np

from levels.dialect import NATIVE
from levels.draft import Draft
from levels.level import Level, MovingPlatform, RouteWaypoint, Rulebook, Saw, TileShape
from levels.level_file import LevelFile
from levels.own_tiles import ENEMIES, OwnTiles
from levels.text_grid import TextGrid
from levels.yaml_file import Strict, checked


class PortableLevel(Strict):
    game: str
    text: str
    physics: dict[str, Any] = {}  # those that are not the game's defaults
    platforms: tuple[MovingPlatform, ...] = ()
    saws: tuple[Saw, ...] = ()
    shapes: tuple[TileShape, ...] = ()
    waypoints: tuple[RouteWaypoint, ...] = ()

    @classmethod
    def of(cls, level: Level) -> Self:
        physics = level.settings.model_dump(exclude_defaults=True)
        parts = {"platforms": level.platforms, "saws": level.saws, "shapes": level.shapes, "waypoints": level.waypoints}
        return cls(game=level.rulebook.name, text=level.text, physics=physics, **parts)

    def _own_tiles(self, rulebook: Rulebook) -> OwnTiles:
        return OwnTiles.of(rulebook, NATIVE, {}, self.physics.get(ENEMIES, {}))

    def level(self, rulebook: Rulebook) -> Level:
        rulebook, dialect, _ = self._own_tiles(rulebook)
        tiles = dialect.read(TextGrid(self.text.encode()).glyphs)
        settings = checked(rulebook.settings, self.physics)
        return Level(rulebook, np.asarray(tiles), settings, self.platforms, self.saws, self.shapes, self.waypoints)

    def file(self, rulebook: Rulebook) -> LevelFile:
        """An untitled level to edit."""
        grid = TextGrid(self.text.encode())
        rulebook, dialect, enemies = self._own_tiles(rulebook)
        physics = {name: it for name, it in self.physics.items() if name != ENEMIES}
        draft = Draft(grid.glyphs, physics, self.platforms, self.saws, shapes=self.shapes, waypoints=self.waypoints)
        return LevelFile(None, grid, rulebook, dialect, draft, enemies=enemies)
