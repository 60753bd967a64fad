"""Where a picture lies, once it is flipped, moved or repeated."""

import os
import warnings
from math import ceil, floor
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from levels.file_names import as_spelt
from levels.maps.model import ACROSS, DIAGONAL, DOWN, Art, Frame, MapLevel, Point, Points, Sprites
from levels.shapes import Box

SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)  # clockwise from the top left
DECIMALS = 6  # of a length in tiles, so that what is on the grid stays exactly on it
MOST_REPEATS = 100_000  # of one picture
IMAGE_FORMATS = "PNG", "JPEG", "WEBP", "BMP", "GIF", "TGA"


def flipped(shares: Points, flips: int) -> Points:
    """Points of the unit square. As in Tiled, the diagonal flip comes first."""
    turned = shares[:, ::-1] if flips & DIAGONAL else shares
    return np.where([flips & ACROSS, flips & DOWN], 1 - turned, turned) if flips else turned


def frame_at(corner: ArrayLike, size: ArrayLike) -> Frame:
    return Frame(*np.concatenate([corner, np.add(corner, size)]).round(DECIMALS).tolist())


def points_of(points: Points) -> tuple[Point, ...]:
    return tuple((x, y) for x, y in points.round(DECIMALS).tolist())


def sprites_on(art: Art, corners: Points, places: ArrayLike = ((0, 0),), opacity: float = 1) -> Sprites:
    """`corners` are where those of the picture go, in `SQUARE`'s order. It is drawn moved to each of the `places`."""
    across, down = points_of(corners[1::2] - corners[0])
    return Sprites(art, (corners[0] + np.asarray(places)).round(DECIMALS), across, down, opacity)


def repeats(corner: Point, size: Point, area: Frame, is_repeated: tuple[bool, bool]) -> Points:
    """The top left corners of a picture that is repeated over an area, across or down. Past the limit, only its own."""
    steps = [
        range(floor((first - start) / side), ceil((last - start) / side)) if is_on and side > 0 else range(1)
        for start, side, first, last, is_on in zip(corner, size, area[:2], area[2:], is_repeated, strict=True)
    ]
    if not 0 < (steps[0].stop - steps[0].start) * (steps[1].stop - steps[1].start) <= MOST_REPEATS:
        return np.array([corner], float)
    return np.array(np.stack(np.meshgrid(*steps), axis=-1).reshape(-1, 2) * size + corner, float)


def extent_of(level: MapLevel) -> Box:
    """Its bounds, or for an infinite map the box around its tiles."""
    if level.bounds:
        return level.bounds
    cells = [it for layer in level.layers for it in layer.cells]
    left, top = min((it.columns.min() for it in cells), default=0), min((it.rows.min() for it in cells), default=0)
    right, bottom = max((it.columns.max() for it in cells), default=0), max((it.rows.max() for it in cells), default=0)
    return Box(int(left), int(top), int(right) + 1, int(bottom) + 1)


def image_beside(holder: Path, name: str) -> Path:
    """It may be missing."""
    name = os.path.normpath(name.replace("\\", "/"))
    path = holder.parent / name if os.path.lexists(holder.parent / name) else as_spelt(holder.parent, name)
    return Path(os.path.normpath(path))


def size_of_image(path: Path) -> tuple[int, int] | None:
    """In pixels, from its header alone. Older maps do not state it."""
    from PIL import Image  # slow to import, and seldom needed

    try:
        if not path.is_file():
            return None
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=IMAGE_FORMATS) as image:
            return image.size
    except (OSError, ValueError, Image.DecompressionBombError):
        return None


def colour_of(text: str | None) -> str:
    """As #rrggbb, from that or #aarrggbb, with or without the sign. Anything else gives none."""
    digits = (text or "").removeprefix("#").lower()
    return f"#{digits[-6:]}" if len(digits) in (6, 8) and not digits.strip("0123456789abcdef") else ""
