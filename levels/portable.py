"""A playable level as plain data, which needs no file: for other machines, and for keeping."""

from typing import Any, Self

import numpy as np

from levels.dialect import NATIVE, Dialect
from levels.draft import Draft
from levels.level import Level, MovingPlatform, Rulebook, Saw
from levels.level_file import LevelFile
from levels.text_grid import TextGrid
from levels.yaml_file import Strict, checked


class PortableLevel(Strict):
    game: str
    text: str
    physics: dict[str, Any] = {}  # those that are not the game's defaults
    platforms: tuple[MovingPlatform, ...] = ()
    saws: tuple[Saw, ...] = ()

    @classmethod
    def of(cls, level: Level) -> Self:
        physics = level.settings.model_dump(exclude_defaults=True)
        return cls(
            game=level.rulebook.name, text=level.text, physics=physics, platforms=level.platforms, saws=level.saws
        )

    def level(self, rulebook: Rulebook) -> Level:
        tiles = Dialect.load(NATIVE, self.game, rulebook.legend).read(TextGrid(self.text.encode()).glyphs)
        return Level(rulebook, np.asarray(tiles), checked(rulebook.settings, self.physics), self.platforms, self.saws)

    def file(self, rulebook: Rulebook) -> LevelFile:
        """An untitled level to edit."""
        grid = TextGrid(self.text.encode())
        draft = Draft(grid.glyphs, self.physics, self.platforms, self.saws)
        return LevelFile(None, grid, rulebook, Dialect.load(NATIVE, self.game, rulebook.legend), draft)
