"""Replays on the canvas: the players, and the lead's enemies and shots, as ghosts over the level as it is painted."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from engines.game import Figure, Scene
from levels.shapes import Box
from studio.art import overlays
from studio.art.camera import Camera
from studio.art.labels import Labels, Rank
from studio.art.map_art import MapArt
from studio.art.pictures import image_of, sprite_image
from studio.art.skins import is_a_skin
from studio.art.theme import colour
from studio.model.playback import Playback
from studio.playthrough import Playthrough

TAIL_FRAMES = 24
LEAD_OPACITY, PLAYER_OPACITY, FIGURE_OPACITY = 0.95, 0.7, 0.55


class Ghosts:
    def __init__(self, painter: QPainter, camera: Camera, art: MapArt | None, shows_hitboxes: bool) -> None:
        self._painter, self._camera, self._art, self._shows_hitboxes = painter, camera, art, shows_hitboxes

    def draw(self, playback: Playback, seen: Box, labels: Labels) -> None:
        """Where one player cannot be drawn in another's world, only the lead is, and only while its world is."""
        if (lead := playback.lead) is None:
            return
        has_ghosts, with_world = lead.env.game.has_ghosts, playback.shows_world
        for it in reversed(playback.playthroughs if has_ghosts else [lead] * with_world):
            if has_ghosts and (it is lead or not playback.is_population):
                self._tail(it, seen)
            scene = (
                it.scene(seen.left, seen.right) if it is lead and with_world else it.scene(0, 0)._replace(figures=[])
            )
            self._scene(it, scene, LEAD_OPACITY if it is lead else PLAYER_OPACITY)
            for figure in scene.figures:
                labels.keep_clear(self._area(it, figure), is_moving=True)
            if not playback.is_population:
                labels.tag(self._area(it, scene.player), it.name, colour(it.colour), rank=Rank.MOVING)

    def _tail(self, playthrough: Playthrough, seen: Box) -> None:
        tail = playthrough.trace[max(playthrough.frame - TAIL_FRAMES, 0) : playthrough.frame]
        x, y = tail["x"] + playthrough.origin[0], tail["y"] + playthrough.origin[1]
        overlays.draw_trail(self._painter, self._camera, seen, x, y, colour(playthrough.colour, 0.6), 3)

    def _scene(self, playthrough: Playthrough, scene: Scene, opacity: float) -> None:
        dressed = self._art.dressed(scene, playthrough.origin) if self._art else scene
        self._painter.setOpacity(FIGURE_OPACITY)
        for figure in dressed.figures:
            self._figure(playthrough, figure, None)
        self._painter.setOpacity(opacity)
        self._figure(playthrough, dressed.player, playthrough.colour)
        if self._shows_hitboxes:
            self._hitboxes(playthrough, scene.figures, "warning")
            self._hitboxes(playthrough, [scene.player], "good")
        self._painter.setOpacity(1)

    def _area(self, playthrough: Playthrough, figure: Figure, size: tuple[float, float] | None = None) -> QRectF:
        x, y = figure.x + playthrough.origin[0], figure.y + playthrough.origin[1]
        width, height = size or (figure.size, figure.size)
        return self._camera.rect(x - width / 2, y - height, width, height)

    def _figure(self, playthrough: Playthrough, figure: Figure, tint: str | None) -> None:
        painter, area = self._painter, self._area(playthrough, figure)
        painter.save()
        painter.translate(area.center())
        painter.rotate(figure.angle)
        if self._art and is_a_skin(figure.sprite):
            pixels = max(round(area.width() * painter.device().devicePixelRatioF()), 1)
            image = image_of(np.asarray(self._art.skins.image(figure.sprite, pixels, bool(figure.mirrored))))
        else:
            image = sprite_image(playthrough.env.game, figure.sprite, bool(figure.mirrored), tint)
        painter.drawImage(area.translated(-area.center()), image)
        painter.restore()

    def _hitboxes(self, playthrough: Playthrough, figures: list[Figure], tint: str) -> None:
        self._painter.setPen(QPen(colour(tint), 1))
        self._painter.setBrush(Qt.BrushStyle.NoBrush)
        for figure in figures:
            self._painter.drawRect(self._area(playthrough, figure, (figure.width, figure.height)))
