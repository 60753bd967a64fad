"""A map's own sprites for what moves in play: the player, enemies, saws and moving platforms."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from math import ceil
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageOps

from engines.game import Figure
from levels.level import MovingPart, MovingPlatform, Point
from levels.shapes import Box
from studio.art.compositing import Compositor, Indices

PREFIX = "map sprite "  # of a figure's sprite, before its skin's number
PLAYER, LIFT, SAW = "spawn", "lift", "saw"
POSES = {"bat_flap": "bat", "boss_jump": "boss", "saw_turned": SAW}  # sprites that are another's, in motion
LARGEST = 40  # tiles; a larger picture is not carried about
MOST_PIXELS_A_SIDE = 1024  # at which a skin is drawn; past that it is enlarged
ON_ITS_PATH = 0.02  # tiles
HEIGHT_WEIGHT = 4  # an enemy keeps to its floor, so its height says most about which one it is


class Skin(NamedTuple):
    """Drawn in a square, on the middle of whose lower edge it stands."""

    placements: Indices
    area: NDArray[np.float64]  # that they visibly fill

    @property
    def size(self) -> float:
        return float((self.area[2:] - self.area[:2]).max())

    @property
    def feet(self) -> Point:
        return float(self.area[::2].mean()), float(self.area[3])


def is_a_skin(sprite: str) -> bool:
    return sprite.startswith(PREFIX)


class Skins:
    def __init__(self, compositor: Compositor, areas: NDArray[np.float64], platforms: Sequence[MovingPlatform]) -> None:
        """`areas` are those that the placements visibly fill."""
        self._compositor, self._areas = compositor, areas
        self._skins: list[Skin] = []
        self._homes: dict[str, list[tuple[float, float, int]]] = {}  # by our sprite: where each began, and its skin
        self._platforms, self._paths = platforms, shapely.STRtree([shapely.LineString(it.circuit) for it in platforms])
        self.platforms: dict[MovingPart, tuple[int, Point]] = {}  # its skin, and the feet of that from its corner
        self.image = lru_cache(maxsize=32)(self._image)

    def _add(self, placements: Indices) -> int | None:
        """A sprite is mirrored about the middle of its frame, so that stays the middle, however far a sword reaches."""
        seen, frames = self._areas[placements], self._compositor.areas[placements]
        middle = (frames[:, 0].min() + frames[:, 2].max()) / 2
        reach = abs(seen[:, ::2] - middle).max()
        skin = Skin(placements, np.array([middle - reach, seen[:, 1].min(), middle + reach, seen[:, 3].max()]))
        if not 0 < skin.size <= LARGEST:
            return None
        self._skins.append(skin)
        return len(self._skins) - 1

    def add_figure(self, sprite: str, placements: Indices) -> None:
        if (number := self._add(placements)) is not None:
            self._homes.setdefault(sprite, []).append((*self._skins[number].feet, number))

    def add_platform(self, corner: Point, placements: Indices) -> None:
        """To the platform whose path is nearest to `corner`, which is that of its body where the map draws it."""
        if self._platforms and (number := self._add(placements)) is not None:
            nearest, (x, y) = self._paths.query_nearest(shapely.Point(corner))[0], self._skins[number].feet
            self.platforms[self._platforms[int(nearest)]] = number, (x - corner[0], y - corner[1])

    def _image(self, name: str, pixels: int, mirrored: bool = False) -> Image.Image:
        """Of a dressed figure's sprite, in the mode RGBA."""
        skin, side = self._skins[int(name.removeprefix(PREFIX))], min(pixels, MOST_PIXELS_A_SIDE)
        detail, (x, y) = side / skin.size, skin.feet
        left, top = round(x * detail - side / 2), round(y * detail - side)
        drawn = self._compositor.picture(Box(left, top, left + side, top + side), detail, skin.placements)
        drawn = drawn.resize((pixels, pixels), Image.Resampling.NEAREST).convert("RGBA")
        return ImageOps.mirror(drawn) if mirrored else drawn

    def _wearing(self, figure: Figure, number: int) -> Figure:
        return figure._replace(sprite=f"{PREFIX}{number}", size=self._skins[number].size)

    def dressed(self, figure: Figure, origin: Point, sprite: str = "") -> Figure:
        """In the skin of the nearest of its kind. `origin` is that of the figure's level within the whole."""
        sprite = sprite or POSES.get(figure.sprite, figure.sprite)
        if not (homes := self._homes.get(sprite)):
            return figure
        x, y = figure.x + origin[0], figure.y + origin[1]
        number = min(homes, key=lambda it: abs(it[0] - x) + HEIGHT_WEIGHT * abs(it[1] - y))[2]
        if sprite == SAW:  # by its hub
            figure = figure._replace(y=figure.y + (float(np.ptp(self._skins[number].area[1::2])) - figure.height) / 2)
        return self._wearing(figure, number)

    def all_dressed(self, figures: list[Figure], origin: Point) -> Iterator[Figure]:
        """A moving platform comes as a figure for each tile of its width, and leaves as one."""
        remaining = iter(figures)
        for figure in remaining:
            corner = figure.x - figure.width / 2, figure.y - figure.height
            if figure.sprite == LIFT and (platform := self._platform_at(corner[0] + origin[0], corner[1] + origin[1])):
                list(islice(remaining, ceil(platform.width) - 1))
                number, (across, down) = self.platforms[platform]
                yield self._wearing(figure._replace(x=corner[0] + across, y=corner[1] + down), number)
            else:
                yield self.dressed(figure, origin)

    def _platform_at(self, x: float, y: float) -> MovingPlatform | None:
        """One with a skin, whose top left corner passes here."""
        near = (self._platforms[it] for it in self._paths.query_nearest(shapely.Point(x, y), ON_ITS_PATH))
        return next((it for it in near if it in self.platforms), None)
