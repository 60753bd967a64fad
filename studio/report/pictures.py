"""A level, or a moment of play, as an image."""

from collections import Counter
from collections.abc import Mapping
from io import BytesIO
from math import sqrt
from operator import itemgetter
from typing import Literal

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from engines.environment import Environment
from engines.game import Figure, Scene
from evolution.results.coverage import Coverage
from evolution.results.model import ProbeResult
from levels.shapes import Box, Cell
from studio import coverage_wording
from studio.art.colours import ART_DIMMING, COLOURS, CROSS_SIZES, LEAST_ZOOM_FOR_CROSSES, heat_rgba
from studio.art.compositing import LARGEST_PIXEL_ART
from studio.art.look import TILE_PIXELS, look_of, whole_of
from studio.art.map_art import MapArt, Moment
from studio.art.shaped_look import look_for
from studio.art.skins import is_a_skin
from studio.heatmap import heat_of

WIDEST_PIXELS, MOST_PIXELS = 16_000, 6_000_000  # a WebP can be little wider
USUAL_SIZE = 1100, 560  # a level is enlarged to about this
LARGEST_CROSS_PIXELS = 40
TRIANGLE_SIZES = 0.4, 1.1  # tiles, for the least and the most
HATCHING = ((0, 0.5), (0.5, 0)), ((0, 1), (1, 0)), ((0.5, 1), (1, 0.5))  # lines across a cell


def png(image: Image.Image) -> bytes:
    file = BytesIO()
    image.save(file, "png")
    return file.getvalue()


class Picture:
    """`size` pixels of a level at `zoom` to a tile, with the tile position `corner` at the top left."""

    def __init__(
        self, env: Environment, size: tuple[int, int], zoom: int, corner: tuple[float, float], art: MapArt | None = None
    ) -> None:
        self._env, self._zoom, self._look, self._art = env, zoom, look_for(env.level), art
        self._offset = round(corner[0] * zoom), round(corner[1] * zoom)
        top, bottom = map(ImageColor.getrgb, self._look.sky)
        shades = np.linspace(top, bottom, size[1]).astype(np.uint8)
        self.image = Image.fromarray(shades[:, None]).resize(size)
        self.pen = ImageDraw.Draw(self.image, "RGBA")

    def point(self, x: float, y: float) -> tuple[int, int]:
        return round(x * self._zoom) - self._offset[0], round(y * self._zoom) - self._offset[1]

    def draw(self, scene: Scene, origin: Cell = (0, 0)) -> None:
        """`origin` is that of the level within its map's, if it is only a section."""
        if self._art:
            moment, window = (
                Moment(self._look, self._env.level.tiles, scene.changed, origin),
                Box(0, 0, *self.image.size),
            )
            self.image.paste(Image.fromarray(self._art.picture(moment, window.moved(*self._offset), self._zoom)))
            dressed = self._art.dressed(scene, origin)
            self._figures([*dressed.figures, dressed.player])
            return
        behind, upon = (scene.figures, []) if self._env.game.is_side_view else ([], scene.figures)
        self._figures(behind)
        self._tiles(scene)
        self._figures([*upon, scene.player])

    def _tiles(self, scene: Scene) -> None:
        level, look, zoom, (left, top) = self._env.level, self._look, self._zoom, self._offset
        seen = Box(
            left // zoom, top // zoom, (left + self.image.width) // zoom + 1, (top + self.image.height) // zoom + 1
        )
        if box := seen.within(level.columns, level.rows):
            numbers = look.numbers_in_play(level.tiles, box, scene.changed)
            tiles = Image.fromarray(look.picture(numbers, look.detail_for(zoom)))
            tiles = tiles.resize((box.width * zoom, box.height * zoom), Image.Resampling.NEAREST)
            self.image.paste(tiles, self.point(box.left, box.top), tiles)

    def _figures(self, figures: list[Figure]) -> None:
        for figure in figures:
            sprites = self._art.skins if self._art and is_a_skin(figure.sprite) else self._look
            drawn = sprites.image(figure.sprite, max(round(figure.size * self._zoom), 1), bool(figure.mirrored))
            drawn = drawn.rotate(-figure.angle, Image.Resampling.BILINEAR, expand=True) if figure.angle else drawn
            x, y = self.point(figure.x, figure.y - figure.size / 2)
            self.image.paste(drawn, (x - drawn.width // 2, y - drawn.height // 2), drawn)


def _zoom_for(env: Environment, whole: Box, art: MapArt | None) -> int:
    """Whole pixels to each of the art's own, where there is room."""
    least = max(min(art.tile_pixels, LARGEST_PIXEL_ART), TILE_PIXELS) if art else TILE_PIXELS
    wanted = max(min(USUAL_SIZE[0] / whole.width, USUAL_SIZE[1] / whole.height), least)
    zoom = min(wanted, WIDEST_PIXELS / max(whole.width, whole.height), sqrt(MOST_PIXELS / whole.width / whole.height))
    if look_of(env.game).is_smooth:
        return max(int(zoom), 1)
    side = art.tile_pixels if art else TILE_PIXELS
    if art and not (art.is_pixel_art and side <= zoom):
        return max(int(zoom), 1)
    return int(zoom // side * side) or 1 << max(int(zoom).bit_length() - 1, 0)


def _draw_heat(picture: Picture, heat: Mapping[Cell, float], zoom: int) -> None:
    """Crosses, as on the canvas, where there is room for them."""
    pen, most = picture.pen, max(heat.values(), default=0)
    for (x, y), amount in sorted(heat.items(), key=itemgetter(1)):
        colour = heat_rgba(amount / most)[:3]
        if zoom < LEAST_ZOOM_FOR_CROSSES:
            pen.rectangle((picture.point(x, y), picture.point(x + 1, y + 1)), colour)
            continue
        size = min(zoom, LARGEST_CROSS_PIXELS) * float(np.interp(sqrt(amount / most), (0, 1), CROSS_SIZES))
        (across, down), width = picture.point(x + 0.5, y + 0.5), max(round(size / 4), 1)
        for tint, edge in ((ImageColor.getrgb(COLOURS["void"]), 1), (colour, 0)):
            arm = round((size - width) / 2) + edge
            for rise in (arm, -arm):
                pen.line([(across - arm, down - rise), (across + arm, down + rise)], tint, width + 2 * edge)


def missed_takeoffs(result: ProbeResult) -> Counter[Cell]:
    """How many runs failed a jump from each cell."""
    misses = (it.misses for it in result.personas.values())
    return Counter(cell for it in misses for cell in zip(it["column"].tolist(), it["row"].tolist(), strict=True))


def _draw_takeoffs(picture: Picture, takeoffs: Mapping[Cell, int], zoom: int) -> None:
    """Triangles that point up from the floor, and so keep clear of the crosses."""
    most, pen = max(takeoffs.values(), default=0), picture.pen
    for (x, y), count in sorted(takeoffs.items(), key=itemgetter(1)):
        share, (across, down) = count / most, picture.point(x + 0.5, y + 1)
        size = max(min(zoom, LARGEST_CROSS_PIXELS) * float(np.interp(sqrt(share), (0, 1), TRIANGLE_SIZES)), 2)
        corners = (across, down), (across - size / 2, down + size), (across + size / 2, down + size)
        pen.polygon(corners, heat_rgba(share)[:3], COLOURS["void"] if zoom >= LEAST_ZOOM_FOR_CROSSES else None)


def _draw_coverage(picture: Picture, coverage: Coverage) -> None:
    pen, marks = picture.pen, coverage_wording.marks(coverage)
    for x, y in (*coverage.untested, *((it.x, it.y) for it in coverage.pickups if it.status == "untested")):
        for start, end in HATCHING:
            pen.line(
                [picture.point(x + start[0], y + start[1]), picture.point(x + end[0], y + end[1])], COLOURS["text"]
            )
    for it in coverage.pickups:
        if it.detour is not None:
            corners = picture.point(it.x, it.y), picture.point(it.x + 1, it.y + 1)
            pen.ellipse(corners, outline=COLOURS[marks[it.detour].tone], width=2)


def level_picture(
    env: Environment,
    result: ProbeResult,
    art: MapArt | None = None,
    heat: Literal["deaths", "mistakes", "both"] = "deaths",
) -> Image.Image:
    """With every persona's routes and failures, and what is untested."""
    whole = whole_of(env)
    zoom = _zoom_for(env, whole, art)
    picture = Picture(env, (whole.width * zoom, whole.height * zoom), zoom, (whole.left, whole.top), art)
    picture.draw(env.game.scene(env.start()[0], env.world, whole.left, whole.right))
    pen, personas = picture.pen, [it for it in result.personas.values() if it.attempts]
    dimming = *ImageColor.getrgb(COLOURS["void"]), int(255 * ART_DIMMING)
    if art and personas:
        pen.rectangle((0, 0, *picture.image.size), dimming)
    for one in personas:
        for route in one.routes:
            tint = *ImageColor.getrgb(one.persona.colour), int(255 * (0.45 + 0.55 * route.share))
            points, width = [picture.point(*it) for it in route.points.reshape(-1, 2).tolist()], 1 + (zoom >= 8)
            if art:
                pen.line(points, (*dimming[:3], tint[3]), width + 2)
            pen.line(points, tint, width)
    _draw_heat(picture, heat_of(personas, per_visit=False, mistakes_in=env if heat == "mistakes" else None), zoom)
    if heat == "both":
        _draw_takeoffs(picture, missed_takeoffs(result), zoom)
    if result.coverage:
        _draw_coverage(picture, result.coverage)
    return picture.image
