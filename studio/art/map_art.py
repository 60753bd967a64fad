"""A linked level in its map's own art, with our sprites for whatever plays and has no picture."""

from collections.abc import Sequence
from itertools import product
from math import ceil
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray
from PIL import Image, ImageColor

from engines.game import Game, Scene
from levels.legend import AIR, STARTS, Role, Tiles
from levels.level import MovingPlatform
from levels.link import Link
from levels.maps import outlines
from levels.maps.grid import SCENERY
from levels.maps.model import Shape
from levels.maps.rules import IGNORE, MOVING_SAW
from levels.maps.targets import GAME_PROPERTY, PARTS
from levels.shapes import Box, Cell
from studio.art.compositing import LARGEST_PIXEL_ART, Compositor, Indices, meet
from studio.art.images import rgb_of
from studio.art.look import Look, Pixels, look_of
from studio.art.ownership import Ours, Ownership
from studio.art.placements import Placements, placements_of
from studio.art.skins import PLAYER, SAW, Skins

CHUNK_PIXELS = 256  # a side
MOST_CHUNKS = 256  # that are kept, which is 64 MB
FAINT_OPACITY = 0.7
MOST_SKINS = 4096


class Moment(NamedTuple):
    """What there is to draw: a level as it is being edited, or in play."""

    look: Look
    tiles: Tiles
    changed: Sequence[tuple[int, int, str]] | None = None  # as a scene's; None outside play
    origin: Cell = 0, 0  # of its tiles within the linked level, if they are only a section

    def numbers(self, box: Box) -> NDArray[np.int64]:
        """Of our own sprites."""
        if self.changed is None:
            return self.look.sprite_numbers(self.tiles, box)
        return self.look.numbers_in_play(self.tiles, box, self.changed)


class _Differences(NamedTuple):
    """From the map as it was saved, within one box of cells."""

    box: Box
    hidden: Indices  # placements
    numbers: NDArray[np.int16]  # [row, column] of our sprites
    is_faint: NDArray[np.bool_]
    is_cut_out: NDArray[np.bool_]


def _cells_of(window: Box, detail: int) -> Box:
    return Box(window.left // detail, window.top // detail, -(-window.right // detail), -(-window.bottom // detail))


def _cut(grid: NDArray[np.uint8], box: Box, fill: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """`fill`, which is of the box, with as much of the grid as lies there."""
    if inside := box.within(*grid.shape[::-1]):
        fill[inside.moved(-box.left, -box.top).slices] = grid[inside.slices]
    return fill


class MapArt:
    """Draws in chunks, and keeps them. It is for one thread."""

    def __init__(self, link: Link, game: Game, placements: Placements) -> None:
        composed, self._legend, self._air = link.composed, game.legend, look_of(game).numbers["air"]
        self.tile_pixels = max(ceil(max(link.level.tile_pixels)), 1)
        self.is_pixel_art = self.tile_pixels <= LARGEST_PIXEL_ART
        self.sky = (link.level.background,) * 2 if rgb_of(link.level.background) else look_of(game).sky
        self._sky = [ImageColor.getrgb(it) for it in self.sky]
        targets = [it.source and composed.targets.get((it.layer.name, it.source.thing)) for it in placements.groups]
        codes = np.array([self._legend.codes.get(it or "", AIR) for it in targets], np.uint8)
        self._tiles, self._compositor = composed.tiles, Compositor(placements)
        self._ownership = Ownership(placements, codes, composed.tiles, self._legend, composed.origin)
        self._chunks = LRUCache[object, Pixels](MOST_CHUNKS)
        actors = () if self._legend.has_roads else (*STARTS, Role.ENEMY)  # there a spawn is a piece of road
        self._is_actor = np.array([it.role in actors for it in self._legend.tiles])
        self._actors = np.flatnonzero(self._is_actor[self._tiles])
        self._moving = np.flatnonzero(np.array([it in PARTS for it in targets])[placements.group])
        self._gone_in_play = np.union1d(self._moving, np.flatnonzero(self._is_actor[codes][placements.group]))
        platforms = [it for it in composed.parts if isinstance(it, MovingPlatform)]
        self.skins = Skins(self._compositor, self._ownership.areas, platforms)
        if game.is_side_view:
            self._find_skins(link, placements, targets)

    def _find_skins(self, link: Link, placements: Placements, targets: list[str | None]) -> None:
        is_a_figure = self._is_actor | np.array([it.name == SAW for it in self._legend.tiles])
        owners, cells = self._ownership.owners_of(np.flatnonzero(is_a_figure[self._tiles])[:MOST_SKINS])
        for cell in np.unique(cells).tolist():
            tile = self._legend.tiles[self._tiles.flat[cell]]
            self.skins.add_figure(tile.looks_like or tile.name, np.sort(owners[cells == cell]))
        objects: dict[int, list[int]] = {}
        for number in self._moving[:MOST_SKINS].tolist():
            if (group := placements.groups[placements.group[number]]).sprite:
                objects.setdefault(id(group.source), []).append(number)
        for numbers in map(np.array, objects.values()):
            shape, target = placements.groups[first := placements.group[numbers[0]]].source, targets[first]
            if target == MOVING_SAW:
                self.skins.add_figure(SAW, numbers)
            elif isinstance(shape, Shape):
                (left, top, _, _), (x, y) = outlines.extent(outlines.body_of(shape)), link.composed.origin
                self.skins.add_platform((left - x, top - y), numbers)

    def dressed(self, scene: Scene, origin: Cell = (0, 0)) -> Scene:
        """With figures whose sprites are `skins`, where the map has any for them."""
        figures = list(self.skins.all_dressed(scene.figures, origin))
        return scene._replace(player=self.skins.dressed(scene.player, origin, PLAYER), figures=figures)

    def reach_of(self, cell: Cell) -> NDArray[np.float64]:
        """The area that looks different when a cell has changed."""
        x, y = cell
        is_mapped = Box(0, 0, *self._tiles.shape[::-1]).holds(cell)
        owners, _ = self._ownership.owners_of(np.array([y * self._tiles.shape[1] + x] * is_mapped, np.intp))
        areas = np.vstack([self._ownership.areas[owners], (x, y, x + 1, y + 1)])
        return np.concatenate([areas[:, :2].min(axis=0), areas[:, 2:].max(axis=0)])

    def _gone(self, moment: Moment) -> Indices:
        """The map's cells that are no longer as it has them."""
        (left, top), (rows, columns) = moment.origin, self._tiles.shape
        now = _cut(moment.tiles, Box(0, 0, columns, rows).moved(-left, -top), self._tiles.copy())
        is_gone = now != self._tiles
        is_gone &= (self._tiles != AIR) | (now != self._legend.codes.get(SCENERY, AIR))  # which may only mark a corner
        if moment.changed is not None:
            is_gone.flat[self._actors] = True
            for x, y, _ in moment.changed:
                if 0 <= x + left < columns and 0 <= y + top < rows:
                    is_gone[y + top, x + left] = True
        return np.flatnonzero(is_gone)

    def _differences(self, moment: Moment, box: Box) -> _Differences:
        _, tiles, changed, (left, top) = moment
        hidden, holes = self._ownership.without(gone := self._gone(moment))
        hidden = hidden if changed is None else np.concatenate([hidden, self._gone_in_play])
        is_cut_out, ours = np.zeros(self._tiles.shape, np.uint8), self._ownership.ours.copy()
        is_cut_out.flat[holes], ours.flat[gone] = True, Ours.FULL
        shape = box.height, box.width
        ours = _cut(ours, box, np.full(shape, Ours.FULL, np.uint8))
        numbers = np.full(shape, self._air, np.int16)
        if inside := box.moved(-left, -top).within(*tiles.shape[::-1]):
            numbers[inside.moved(left - box.left, top - box.top).slices] = moment.numbers(inside)
        numbers[ours == Ours.NONE] = self._air
        hidden = hidden[meet(self._compositor.areas[hidden], box)]
        return _Differences(box, hidden, numbers, ours == Ours.FAINT, _cut(is_cut_out, box, np.zeros_like(ours)) > 0)

    def picture(self, moment: Moment, window: Box, detail: int) -> Pixels:
        """Opaque. `window` is in pixels from the top left of the moment's tiles, at `detail` to a tile."""
        window = window.moved(moment.origin[0] * detail, moment.origin[1] * detail)
        chunks, look = _cells_of(window, CHUNK_PIXELS), moment.look
        cells = look.around(_cells_of(Box(*(edge * CHUNK_PIXELS for edge in chunks)), detail))
        differences = self._differences(moment, cells)
        pixels = np.empty((window.height, window.width, 4), np.uint8)
        for x, y in product(range(chunks.left, chunks.right), range(chunks.top, chunks.bottom)):
            chunk = Box(x * CHUNK_PIXELS, y * CHUNK_PIXELS, (x + 1) * CHUNK_PIXELS, (y + 1) * CHUNK_PIXELS)
            if part := chunk.moved(-window.left, -window.top).within(window.width, window.height):
                seen = part.moved(window.left - chunk.left, window.top - chunk.top)
                pixels[part.slices] = self._chunk(look, differences, chunk, detail)[seen.slices]
        return pixels

    def _chunk(self, look: Look, everywhere: _Differences, window: Box, detail: int) -> Pixels:
        box = look.around(_cells_of(window, detail))
        part = box.moved(-everywhere.box.left, -everywhere.box.top).slices
        hidden = everywhere.hidden[meet(self._compositor.areas[everywhere.hidden], box)]
        here = _Differences(
            box, hidden, everywhere.numbers[part], everywhere.is_faint[part], everywhere.is_cut_out[part]
        )
        key = look, window, detail, hash(b"".join(it.tobytes() for it in here[1:]))
        if (pixels := self._chunks.get(key)) is None:
            pixels = self._chunks[key] = self._drawn(look, here, window, detail)
        return pixels

    def _drawn(self, look: Look, here: _Differences, window: Box, detail: int) -> Pixels:
        shares = (np.arange(window.top, window.bottom) / detail / len(self._tiles)).clip(0, 1)[:, None]
        shades = np.pad((1 - shares) * self._sky[0] + shares * self._sky[1], ((0, 0), (0, 1)), constant_values=255)
        sky = Image.frombytes("RGBa", (1, window.height), shades.round().astype(np.uint8).tobytes())
        sky = sky.resize((window.width, window.height), Image.Resampling.NEAREST)
        image, shown = sky.copy(), self._compositor.meeting(window, detail)
        self._compositor.draw(image, window, detail, shown[~np.isin(shown, here.hidden)])
        corner = here.box.left * detail - window.left, here.box.top * detail - window.top
        if here.is_cut_out.any():
            image.paste(sky, (0, 0), _seen(Image.fromarray(here.is_cut_out), here.box, window, detail))
        is_large = look.sizes[here.numbers] != 1
        for is_faint in (False, True):
            numbers = np.where((here.is_faint == is_faint) & ~is_large, here.numbers, self._air)
            if (numbers != self._air).any():
                ours = look.picture(numbers, look.detail_for(detail))
                ours[..., 3] = ours[..., 3] * FAINT_OPACITY if is_faint else ours[..., 3]
                over = _seen(Image.fromarray(ours), here.box, window, detail).convert("RGBa")
                image.paste(over, (0, 0), over)
        for y, x in np.argwhere(is_large).tolist():
            side = max(round(look.sizes[here.numbers[y, x]] * detail), 1)
            over = look.image(look.names[here.numbers[y, x]], side).convert("RGBa")
            left, top = (it + cell * detail + (detail - side) // 2 for it, cell in zip(corner, (x, y), strict=True))
            image.paste(over, (left, top), over)
        return np.frombuffer(image.tobytes(), np.uint8).reshape(window.height, window.width, 4)


def _seen(image: Image.Image, box: Box, window: Box, detail: int) -> Image.Image:
    """The window's part of an image of a box of cells."""
    scale = image.width / box.width / detail
    left, top, right, bottom = (edge * scale for edge in window.moved(-box.left * detail, -box.top * detail))
    return image.resize((window.width, window.height), Image.Resampling.NEAREST, (left, top, right, bottom))


def art_of(link: Link | None, game: Game) -> MapArt | None:
    """None if no image is at hand, or if they are only ours, as in a map that we exported."""
    if link is None:
        return None
    if GAME_PROPERTY in link.level.properties and all(it.name.startswith("playprobe-") for it in link.level.images):
        return None
    targets = link.composed.targets
    placements = placements_of(
        link.level, link.composed.origin, lambda layer, thing: targets.get((layer.name, thing)) not in (None, IGNORE)
    )
    return MapArt(link, game, placements) if placements.has_art else None
