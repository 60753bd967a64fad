"""The whole level in a strip, with its deaths, its players and the part in view. Click to go there."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QCursor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from studio.art import overlays
from studio.art.camera import Camera
from studio.art.pictures import overview
from studio.art.theme import colour
from studio.editor.canvas import Canvas
from studio.model.current import Current
from studio.model.options import Options
from studio.model.playback import Playback
from studio.model.results import Results

HEIGHT = 30


class Minimap(QWidget):
    def __init__(
        self, current: Current, results: Results, options: Options, playback: Playback, canvas: Canvas
    ) -> None:
        super().__init__(
            toolTip="The whole level. Click or drag to go there.", cursor=QCursor(Qt.CursorShape.PointingHandCursor)
        )
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(HEIGHT)
        self._current, self._results, self._options = current, results, options
        self._playback, self._canvas = playback, canvas
        self._picture: QImage | None = None
        self._tiles: tuple[object, QImage] = None, QImage()  # the picture without its heat
        canvas.panned.connect(self.update)
        for signal in (results.changed, current.released):
            signal.connect(self._redraw)

    def _redraw(self) -> None:
        if not self._current.is_dragging:
            self._picture = None
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (analysis := self._current.analysis) is None:
            return
        document, camera = analysis.document, Camera.fitting(analysis.document.bounds, self.size())
        area, size = camera.area(document.bounds), camera.pixel_size(document.bounds)
        if self._picture is None or self._picture.size() != size:
            if self._tiles[0] != (key := (document.identity, document.revision, size)):
                self._tiles = key, overview(document.game, document.tiles, size, document.look)
            self._picture = self._tiles[1].copy()
            with QPainter(self._picture) as painter:
                if self._options.now.heatmap and (analysis.estimate or not analysis.looks_stale):
                    overlays.draw_heat(painter, Camera(camera.zoom), document.bounds, self._results.heat)
        with QPainter(self) as painter:
            painter.drawImage(area.topLeft(), self._picture)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for playthrough in self._playback.playthroughs:
                painter.setBrush(colour(playthrough.colour))
                painter.drawEllipse(camera.point(*playthrough.position), 2.5, 2.5)
            view = self._canvas.camera
            corner = view.tile_at(QPointF(self._canvas.width(), self._canvas.height()))
            painter.setPen(QPen(colour("text", 0.8), 1))
            painter.setBrush(colour("text", 0.08))
            frame = QRectF(camera.point(view.left, view.top), camera.point(*corner)).intersected(area)
            painter.drawRect(frame.adjusted(0.5, 0.5, -0.5, -0.5))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if document := self._current.document:
            self._canvas.look_at(*Camera.fitting(document.bounds, self.size()).tile_at(event.position()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
