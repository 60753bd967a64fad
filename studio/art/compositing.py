"""Draws a map's placements into pixels. `detail` is in pixels to a tile, and a window is a box of those pixels."""

from collections.abc import Sequence
from itertools import pairwise
from math import hypot

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray
from PIL import Image

from levels.shapes import Box
from studio.art.images import MOST_PIXELS, pixels_in
from studio.art.placements import Areas, Placements, Sprite

Indices = NDArray[np.intp]
LARGEST_KEPT = 512 * 512  # pixels; of a larger sprite only the part in the window is drawn
CACHED_PIXELS = 8_000_000
ENTRY_PIXELS = 100  # that take as much memory as an empty entry of the cache
LARGEST_PIXEL_ART = 32  # pixels a side of a tile
NARROW = 4  # tiles; wider placements are few, and are not indexed
PIXELS_PER_PASTE = 2000  # that can be laid as a grid in the time of one separate paste
MOST_STACKED = 32  # pictures on a pixel, on average; lower ones are left out
MOST_RUNS = 400  # in a window; past that, pictures are too small for their order within a layer to show


def _in_pixels(lengths: NDArray[np.float64], detail: float) -> NDArray[np.int64]:
    """Rounded up, so that neighbours leave no gap."""
    return np.asarray(np.maximum(np.ceil(lengths * detail - 0.01), 1), np.int64)


def _reduced(sprite: Sprite, detail: float) -> Image.Image:
    """Its image, with no more pixels than are shown."""
    shown = (max(round(hypot(*edge) * detail), 1) for edge in (sprite.across, sprite.down))
    width, height = map(min, shown, sprite.image.size)
    is_whole = (width, height) == sprite.image.size
    return sprite.image if is_whole else sprite.image.resize((width, height), Image.Resampling.BOX)


def _transformed(sprite: Sprite, image: Image.Image, detail: float, part: Box) -> Image.Image:
    """`image` is its reduced one. `part` is in pixels from the top left of its bounds."""
    to_image = np.diag(image.size) @ np.linalg.inv(np.transpose([sprite.across, sprite.down]))
    pixel = sprite.extent / _in_pixels(sprite.extent, detail)
    matrix = np.column_stack([to_image * pixel, to_image @ (sprite.bounds[:2] + pixel * part[:2])])
    is_pixel_art = sprite.image.width <= LARGEST_PIXEL_ART * hypot(*sprite.across)
    resample = Image.Resampling.NEAREST if is_pixel_art or image is not sprite.image else Image.Resampling.BILINEAR
    drawn = image.transform((part.width, part.height), Image.Transform.AFFINE, matrix.ravel().tolist(), resample)
    return drawn if sprite.opacity == 1 else Image.blend(Image.new("RGBa", drawn.size), drawn, sprite.opacity)


def _words(sprite: Sprite, detail: float) -> NDArray[np.uint32]:
    """All of it, with a pixel in each number."""
    width, height = _in_pixels(sprite.extent, detail).tolist()
    drawn = _transformed(sprite, _reduced(sprite, detail), detail, Box(0, 0, width, height))
    return np.frombuffer(drawn.tobytes(), np.uint32).reshape(height, width)


def _lay(image: Image.Image, words: NDArray[np.uint32], x: int, y: int) -> None:
    over = Image.frombuffer("RGBa", words.shape[::-1], words.tobytes(), "raw", "RGBa", 0, 1)
    image.paste(over, (x, y), over)


class Compositor:
    def __init__(self, placements: Placements) -> None:
        self.sprites = list(dict.fromkeys(it.sprite for it in placements.groups if it.sprite))
        numbers = {sprite: number for number, sprite in enumerate(self.sprites)}
        of_groups = np.array([numbers[it.sprite] if it.sprite else -1 for it in placements.groups], np.int32)
        self._sprite, self._depth, self.areas = of_groups[placements.group], placements.depth, placements.areas()
        self._extents = np.reshape([it.extent for it in self.sprites], (-1, 2))
        is_narrow = self.areas[:, 2] - self.areas[:, 0] <= NARROW
        self._wide = np.flatnonzero(~is_narrow & (self._sprite >= 0))
        narrow = np.flatnonzero(is_narrow & (self._sprite >= 0))
        self._narrow = narrow[np.argsort(self.areas[narrow, 0], kind="stable")]
        self._by_left = np.ascontiguousarray(self.areas[self._narrow].T)
        self._reduced = cached(LRUCache(MOST_PIXELS, pixels_in))(_reduced)
        self._words = cached(LRUCache(CACHED_PIXELS, lambda it: it.size + ENTRY_PIXELS))(_words)

    def meeting(self, window: Box, detail: float) -> Indices:
        """The placements that may show in a window, from the back."""
        area = np.divide(window.grown(1), detail)
        first, last = np.searchsorted(self._by_left[0], (area[0] - NARROW, area[2]))
        narrow = self._narrow[first:last][meet(self._by_left[:, first:last].T, area)]
        return np.sort(np.concatenate([narrow, self._wide[meet(self.areas[self._wide], area)]]))

    def draw(self, image: Image.Image, window: Box, detail: float, shown: Indices) -> None:
        """Onto an image in the mode RGBa, which is of the window."""
        sizes = _in_pixels(self._extents[self._sprite[shown]], detail)
        covered = np.minimum(sizes, image.size).prod(axis=1)[::-1].cumsum()[::-1]
        shown, sizes = (it[covered <= MOST_STACKED * pixels_in(image)] for it in (shown, sizes))
        sprites = self._sprite[shown]
        corners = np.floor(self.areas[shown, :2] * detail + 0.5).astype(np.int64) - window[:2]
        grids = np.column_stack([corners % sizes, sizes, self._depth[shown]])  # tiles of one grid cannot half overlap
        if len(_run_starts(grids)) > MOST_RUNS:
            order = np.lexsort(grids.T)
            sprites, corners, grids = sprites[order], corners[order], grids[order]
        for first, last in pairwise([*_run_starts(grids), len(grids)]):
            width, height = grids[first, 2:4].tolist()
            if width * height <= LARGEST_KEPT and last - first > max(pixels_in(image) // PIXELS_PER_PASTE, 1):
                self._draw_grid(image, detail, sprites[first:last], corners[first:last], (width, height))
                continue
            for number, (x, y) in zip(sprites[first:last].tolist(), corners[first:last].tolist(), strict=True):
                if width * height <= LARGEST_KEPT:
                    _lay(image, self._words(self.sprites[number], detail), x, y)
                elif part := Box(-x, -y, image.width - x, image.height - y).within(width, height):
                    over = _transformed(self.sprites[number], self._reduced(self.sprites[number], detail), detail, part)
                    image.paste(over, (x + part.left, y + part.top), over)

    def _draw_grid(
        self, image: Image.Image, detail: float, sprites: Indices, corners: Indices, size: tuple[int, int]
    ) -> None:
        """A pass takes the lowest sprite that is left in each cell."""
        used, numbers = np.unique(sprites, return_inverse=True)
        clear = np.zeros(size[::-1], np.uint32)
        atlas = np.stack([clear, *(self._words(self.sprites[it], detail) for it in used.tolist())])
        for _ in range(MOST_STACKED):
            if not len(numbers):
                break
            corner = corners.min(axis=0)
            columns, rows = ((corners - corner) // size).T
            grid = np.zeros((rows.max() + 1, columns.max() + 1), np.intp)
            _, lowest = np.unique(rows * grid.shape[1] + columns, return_index=True)
            grid[rows[lowest], columns[lowest]] = numbers[lowest] + 1
            _lay(image, atlas[grid].transpose(0, 2, 1, 3).reshape(len(grid) * size[1], -1), *corner.tolist())
            numbers, corners = np.delete(numbers, lowest), np.delete(corners, lowest, axis=0)

    def picture(self, window: Box, detail: float, shown: Indices | None = None) -> Image.Image:
        """On a clear ground, in the mode RGBa."""
        image = Image.new("RGBa", (window.width, window.height))
        self.draw(image, window, detail, self.meeting(window, detail) if shown is None else shown)
        return image


def meet(areas: Areas, area: Sequence[float] | Areas) -> NDArray[np.bool_]:
    left, top, right, bottom = area
    return np.asarray((areas[:, 0] < right) & (areas[:, 2] > left) & (areas[:, 1] < bottom) & (areas[:, 3] > top))


def _run_starts(rows: NDArray[np.int64]) -> list[int]:
    return np.flatnonzero(np.diff(rows, axis=0, prepend=-1).any(axis=1)).tolist()
