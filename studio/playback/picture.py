"""Draws a moment of play with pygame, off screen. SDL opens no window and reads no input."""

import os
from functools import lru_cache

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

import numpy as np
import pygame
from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from engines.game import Figure, Game, Ray, Scene
from levels.legend import Tiles
from levels.shapes import Box
from studio.art.camera import Camera, tile_scale_of
from studio.art.colours import COLOURS
from studio.art.look import Look, look_of
from studio.art.map_art import MapArt, Moment
from studio.art.shaped_look import look_for
from studio.art.skins import is_a_skin
from studio.model.options import Choices
from studio.playthrough import Playthrough

HILL_LAYERS = (0.15, 0.50, 5.0, 14), (0.35, 0.66, 3.1, 26)  # parallax, height on screen, tiles a hill, shade
AGENT_VIEW_TILES = 7.8
FOG = (0, 0, 0, 190)
OPAQUE = np.uint32(0xFF000000)  # SDL leaves the fourth byte at 0, which Qt copies into an alpha channel


def _surface_of(image: Image.Image) -> pygame.Surface:
    # In the picture's own byte order, a blit takes SDL's fast path.
    return pygame.image.frombytes(image.tobytes("raw", "BGRA"), image.size, "BGRA")


@lru_cache(maxsize=512)
def _sprite(look: Look, name: str, size: int, mirrored: bool = False) -> pygame.Surface:
    return _surface_of(look.image(name, size, mirrored))


@lru_cache(maxsize=8)
def _sky(game: Game, width: int, height: int) -> pygame.Surface:
    top, bottom = (np.array(pygame.Color(code)[:3]) for code in look_of(game).sky)
    column = pygame.surfarray.make_surface(np.linspace(top, bottom, height).astype(np.uint8)[None])
    sky = pygame.Surface((width, height), 0, 32)
    sky.blit(pygame.transform.scale(column, (width, height)), (0, 0))
    return sky


class Picture:
    """One playthrough's level at `zoom` whole pixels to a tile, with the tile position `corner` at the top left."""

    def __init__(
        self,
        playthrough: Playthrough,
        size: tuple[int, int],
        zoom: int,
        corner: tuple[float, float],
        art: MapArt | None = None,
        tiles: Tiles | None = None,
    ) -> None:
        """`tiles` are drawn in place of the level's own."""
        self._shown = playthrough.env.level.tiles if tiles is None else tiles
        self._look, self._art = look_for(playthrough.env.level), art
        self._playthrough, self._game, self._zoom = playthrough, playthrough.env.game, zoom
        self._unit = round(zoom * tile_scale_of(self._game))  # pixels, for what is sized to suit a player
        self._offset = round(corner[0] * zoom), round(corner[1] * zoom)
        self._seen = Camera(zoom, *corner).seen(QSize(*size))
        self._surface = _sky(self._game, *size).copy()
        origin = playthrough.origin[0]
        self.scene = playthrough.scene(self._seen.left + origin, self._seen.right + origin)

    def _point(self, x: float, y: float) -> tuple[int, int]:
        return round(x * self._zoom) - self._offset[0], round(y * self._zoom) - self._offset[1]

    def draw(self, choices: Choices, others: list[Playthrough]) -> QImage:
        playthrough, scene = self._playthrough, self.scene
        dressed = self._art.dressed(scene, playthrough.origin) if self._art else scene
        if self._art:
            self._map_art(self._art, dressed)
        else:
            self._own_art(scene)
        for other in others if self._game.has_ghosts else ():
            pygame.draw.circle(self._surface, other.colour, self._eye(other), self._unit // 5)
        if choices.agent_view:
            self._fog()
        if (choices.rays or choices.agent_view) and (observe := playthrough.observe()):
            self._rays(observe.rays, observe.eyes)
        self._figures([dressed.player])
        if choices.hitboxes:
            self._hitboxes(scene)
        size, pixels = self._surface.get_size(), pygame.surfarray.pixels2d(self._surface).T
        pixels |= OPAQUE
        return QImage(pixels.data, *size, self._surface.get_pitch(), QImage.Format.Format_RGB32).copy()

    def _map_art(self, art: MapArt, scene: Scene) -> None:
        (left, top), (width, height) = self._offset, self._surface.get_size()
        moment = Moment(self._look, self._shown, scene.changed, self._playthrough.origin)
        pixels = art.picture(moment, Box(left, top, left + width, top + height), self._zoom)
        self._surface.blit(pygame.image.frombuffer(pixels.data, (width, height), "RGBX"), (0, 0))
        self._figures(scene.figures)

    def _own_art(self, scene: Scene) -> None:
        if self._look.has_hills:
            self._hills()
        # From the side, figures come out from behind tiles. From above, they stand on them.
        behind, upon = (scene.figures, []) if self._game.is_side_view else ([], scene.figures)
        self._figures(behind)
        self._tiles(scene)
        self._figures(upon)

    def _hills(self) -> None:
        width, height = self._surface.get_size()
        across = np.linspace(0, width, 48)
        for parallax, level, length, shade in HILL_LAYERS:
            phase = (across + self._offset[0] * parallax) / self._zoom / length
            tops = height * (level + 0.07 * np.sin(phase) + 0.03 * np.sin(2.3 * phase + 1))
            colour = pygame.Color(look_of(self._game).sky[1]).lerp("black", shade / 100)
            outline = [(0, height), *np.column_stack([across, tops]).tolist(), (width, height)]
            pygame.draw.polygon(self._surface, colour, outline)

    def _tiles(self, scene: Scene) -> None:
        level, look = self._playthrough.env.level, self._look
        if box := self._seen.within(level.columns, level.rows):
            numbers = look.numbers_in_play(self._shown, box, scene.changed)
            for y, x in np.argwhere(numbers != look.numbers["air"]).tolist():
                sprite = _sprite(look, look.names[numbers[y, x]], self._zoom)
                self._surface.blit(sprite, self._point(box.left + x, box.top + y))

    def _figures(self, figures: list[Figure]) -> None:
        for figure in figures:
            pixels = max(round(figure.size * self._zoom), 1)
            if self._art and is_a_skin(figure.sprite):
                sprite = _surface_of(self._art.skins.image(figure.sprite, pixels, bool(figure.mirrored)))
            else:
                sprite = _sprite(self._look, figure.sprite, pixels, bool(figure.mirrored))
            area = sprite.get_rect(topleft=self._point(figure.x - figure.size / 2, figure.y - figure.size))
            if figure.angle:
                sprite = pygame.transform.rotozoom(sprite, -figure.angle, 1)
            self._surface.blit(sprite, sprite.get_rect(center=area.center))

    def _eye(self, playthrough: Playthrough) -> tuple[int, int]:
        return self._point(playthrough.states["x"][0], playthrough.states["y"][0])

    def _fog(self) -> None:
        fog = pygame.Surface(self._surface.get_size(), pygame.SRCALPHA, 32)
        fog.fill(FOG)
        pygame.draw.circle(fog, (0, 0, 0, 0), self._eye(self._playthrough), AGENT_VIEW_TILES * self._unit)
        self._surface.blit(fog, (0, 0))

    def _rays(self, rays: list[Ray], eyes: list[tuple[float, float]] | None) -> None:
        for number, ray in enumerate(rays):
            colour, end = COLOURS["bad"] if ray.hit else self._playthrough.colour, self._point(ray.x, ray.y)
            pygame.draw.aaline(
                self._surface, colour, self._point(*eyes[number]) if eyes else self._eye(self._playthrough), end
            )
            pygame.draw.circle(self._surface, colour, end, max(self._unit // 8, 2))

    def _hitboxes(self, scene: Scene) -> None:
        for figure in (*scene.figures, scene.player):
            corner = self._point(figure.x - figure.width / 2, figure.y - figure.height)
            size = round(figure.width * self._zoom), round(figure.height * self._zoom)
            pygame.draw.rect(self._surface, COLOURS["good" if figure is scene.player else "warning"], (corner, size), 1)
