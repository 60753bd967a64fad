"""A game's look for one level, with a sprite for each shape that the level gives its tiles."""

from collections.abc import Sequence
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from engines.game import Game
from levels.legend import Role, Tiles
from levels.level import Level, TileShape
from levels.shapes import Box
from studio.art.look import TILE_PIXELS, Look, Pixels, look_of

MOST_OUTLINES = 4000  # that differ; a tile with any further one is drawn whole
HAZARD_WASH = 255, 80, 80, 90  # behind spikes, since all of their shape is deadly
Outline = tuple[int, int, int, int, int, int]  # in pixels: left, right, bottom, and the three heights of the top


def _outline_of(shape: TileShape) -> Outline:
    """At least a pixel wide and high."""
    left, right, bottom, *top = (round(it * TILE_PIXELS) for it in (shape.left, shape.right, shape.bottom, *shape.top))
    left, bottom = min(left, TILE_PIXELS - 1), max(bottom, 1)
    first, middle, last = top if min(top) < bottom else [bottom - 1] * 3
    return left, max(right, left + 1), bottom, first, middle, last


def _fitted(sprite: Pixels, outline: Outline, is_hazard: bool) -> Pixels:
    """A floor's surface follows the top, which is a parabola as in the engine. Spikes are squeezed into the shape."""
    left, right, bottom, *heights = outline
    rows, columns = np.mgrid[:TILE_PIXELS, :TILE_PIXELS]
    across = (columns + 0.5 - left) / (right - left)
    tops = np.polyval(np.polyfit((0, 0.5, 1), heights, 2), across).clip(0, None)
    is_inside = (across > 0) & (across < 1) & (rows + 0.5 >= tops - 1e-6) & (rows < bottom)
    down, used = (rows + 0.5 - tops).clip(0, None), np.flatnonzero(sprite[..., 3].any(axis=1))
    if is_hazard and len(used):
        down, columns = used[0] + down / np.maximum(bottom - tops, 1) * len(used), across * TILE_PIXELS
    fitted = sprite[down.astype(int).clip(0, TILE_PIXELS - 1), columns.astype(int).clip(0, TILE_PIXELS - 1)]
    if is_hazard:
        fitted[fitted[..., 3] == 0] = HAZARD_WASH
    return np.asarray(fitted * is_inside[..., None])


class ShapedLook(Look):
    def __init__(self, game: Game, shapes: Sequence[TileShape]) -> None:
        vars(self).update(vars(look_of(game)))
        self._firsts: dict[int, NDArray[np.int16]] = {}  # tile -> [row, column] -> its covered sprite there, or 0
        boxes, made, sprites = [it.bounds for it in shapes], dict[tuple[int, Outline], int](), list(self.atlas)
        size = max(it.bottom for it in boxes), max(it.right for it in boxes)
        for shape, box in zip(shapes, boxes, strict=True):
            code, outline = game.legend.codes[shape.tile], _outline_of(shape)
            if (code, outline) not in made and len(made) < MOST_OUTLINES:
                made[code, outline], is_hazard = len(sprites), game.legend.tiles[code].role is Role.HAZARD
                covered = self._plain if max(outline[3:]) == 0 else self._top
                sprites += [_fitted(self.atlas[it[code]], outline, is_hazard) for it in (covered, self._top)]
            if code not in self._firsts:
                self._firsts[code] = np.zeros(size, np.int16)
            self._firsts[code][box.slices] = made.get((code, outline), 0)
        self.names = self.names + [f"shape {number}" for number in range(len(self.names), len(sprites))]
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.sizes = np.pad(self.sizes, (0, len(sprites) - len(self.sizes)), constant_values=1)
        self.atlas = np.array(sprites)
        self._shrunk = {TILE_PIXELS: self.atlas}

    def sprite_numbers(self, tiles: Tiles, box: Box, with_actors: bool = True) -> NDArray[np.int64]:
        numbers = super().sprite_numbers(tiles, box, with_actors)
        for code, everywhere in self._firsts.items():
            rows, columns = (firsts := everywhere[box.slices]).shape
            part, holds = numbers[:rows, :columns], tiles[box.slices][:rows, :columns] == code
            np.copyto(part, firsts + (part != self._plain[code]), where=holds & (firsts > 0))
        return numbers


@cached(LRUCache(8), key=lambda game, lists: (game, *map(id, lists)), lock=Lock())
def _made(game: Game, lists: Sequence[Sequence[TileShape]]) -> tuple[Look, object]:
    """Found by identity, since a frame has no time to compare shapes. The lists are kept, so their ids stay theirs."""
    shapes = [it for one in lists for it in one if it.tile in game.shaped_tiles]
    return ShapedLook(game, shapes) if shapes and not look_of(game).is_smooth else look_of(game), lists


def shaped_look(game: Game, *lists: Sequence[TileShape]) -> Look:
    return _made(game, lists)[0] if any(lists) else look_of(game)


def look_for(level: Level) -> Look:
    assert isinstance(level.rulebook, Game)
    return shaped_look(level.rulebook, level.shapes)
