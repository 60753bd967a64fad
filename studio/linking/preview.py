"""A map as it would play, with what is not mapped yet marked. A click puts the spawn or the goal."""

from typing import cast

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from engines.game import Game
from levels.legend import Role
from levels.level_file import LevelFile
from levels.maps.model import MapLevel
from levels.shapes import Box
from studio.art.camera import Camera
from studio.art.labels import Labels
from studio.art.map_pictures import MapPicture
from studio.art.pictures import overview, stencil
from studio.art.shaped_look import shaped_look
from studio.art.theme import colour

MOST_ZOOM = 32


class Preview(QWidget):
    clicked = Signal(int, int)

    def __init__(self) -> None:
        super().__init__(minimumWidth=420, minimumHeight=260)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._file: LevelFile | None = None
        self._tiles, self._shows_art = np.zeros((1, 1), np.uint8), False
        self._picture: tuple[MapLevel, MapPicture] | None = None

    def present(self, file: LevelFile | None) -> None:
        self._file, self._tiles = file, file.tiles(file.draft) if file else self._tiles
        if file and file.link and not (self._picture and self._picture[0] is file.link.level):
            self._picture = file.link.level, MapPicture(file.link.level)
        self.update()

    @property
    def has_art(self) -> bool:
        return self._picture is not None and self._picture[1].has_art

    def show_art(self, is_shown: bool) -> None:
        self._shows_art = is_shown
        self.update()

    @property
    def _box(self) -> Box:
        return Box(0, 0, *self._tiles.shape[::-1])

    @property
    def camera(self) -> Camera:
        return Camera.fitting(self._box, self.size(), MOST_ZOOM)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("void"))
            if self._file is None or self._file.link is None:
                return
            game, tiles, composed = cast(Game, self._file.rulebook), self._tiles, self._file.link.composed
            whole = self.camera.area(self._box)
            if self._shows_art and self._picture and self.has_art:
                self._picture[1].paint(painter, self.camera, self._box, composed.origin)
            else:
                size = (whole.size() * self.devicePixelRatioF()).toSize().expandedTo(QSize(1, 1))
                painter.drawImage(whole, overview(game, tiles, size, shaped_look(game, composed.shapes)))
            painter.drawImage(whole, stencil(composed.unmapped_cells, colour("warning", 0.55)))
            for part in composed.parts:
                painter.setPen(QPen(colour("accent"), 2, Qt.PenStyle.DotLine))
                across = getattr(part, "width", 0)
                painter.drawPolyline([self.camera.point(x + across / 2, y) for x, y in part.points])
                painter.setPen(QPen(colour("accent"), 4, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(*(self.camera.point(part.start[0] + it, part.start[1]) for it in (0, across + 0.01)))
            labels = Labels(painter, QRectF(self.rect()))
            for role in (Role.SPAWN, Role.GOAL):
                for y, x in np.argwhere(game.legend.where(tiles, role))[:1].tolist():
                    labels.tag(self.camera.rect(x, y), role.value, colour("good"))
            labels.draw()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x, y = (int(it // 1) for it in self.camera.tile_at(event.position()))
        if self._file and self._box.holds((x, y)):
            self.clicked.emit(x, y)
