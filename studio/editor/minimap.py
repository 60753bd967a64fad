"""The whole level in a strip, with its deaths, its players and the part in view. Click to go there."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QCursor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from studio.art.pictures import overview
from studio.art.theme import colour
from studio.editor import overlays
from studio.editor.camera import Camera
from studio.editor.canvas import Canvas
from studio.model.desk import Desk

HEIGHT = 40


class Minimap(QWidget):
    def __init__(self, desk: Desk, canvas: Canvas) -> None:
        super().__init__(
            toolTip="The whole level. Click or drag to go there.", cursor=QCursor(Qt.CursorShape.PointingHandCursor)
        )
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(HEIGHT)
        self._desk, self._canvas = desk, canvas
        self._picture: QImage | None = None
        canvas.panned.connect(self.update)
        desk.learnt.connect(self._redraw)  # comes after a pause in painting, not at every cell
        desk.options.changed.connect(self._redraw)

    def _redraw(self) -> None:
        self._picture = None
        self.update()

    def _camera(self) -> Camera:
        """Tiles stay square, and the level is centred."""
        camera = Camera()
        if document := self._desk.document:
            camera.zoom = min(self.width() / document.bounds.right, self.height() / document.bounds.bottom)
            camera.centre_on(0, 0, self.size(), document.bounds)
        return camera

    def paintEvent(self, event: QPaintEvent) -> None:
        if (document := self._desk.document) is None:
            return
        camera = self._camera()
        area = camera.area(document.bounds)
        size = area.size().toSize().expandedTo(QSize(1, 1))
        if self._picture is None or self._picture.size() != size:
            self._picture = overview(document.game, document.tiles, size)
            with QPainter(self._picture) as painter:
                if self._desk.options.now.heatmap and not document.is_stale:
                    overlays.draw_heat(painter, Camera(camera.zoom), document.bounds, self._desk.heat)
        with QPainter(self) as painter:
            painter.drawImage(area.topLeft(), self._picture)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for performer in self._desk.show.cast:
                painter.setBrush(colour(performer.colour))
                painter.drawEllipse(camera.point(*performer.position), 2.5, 2.5)
            view = self._canvas.camera
            corner = view.tile_at(QPointF(self._canvas.width(), self._canvas.height()))
            painter.setPen(QPen(colour("text", 0.8), 1))
            painter.setBrush(colour("text", 0.08))
            frame = QRectF(camera.point(view.left, view.top), camera.point(*corner)).intersected(area)
            painter.drawRect(frame.adjusted(0.5, 0.5, -0.5, -0.5))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._canvas.look_at(*self._camera().tile_at(event.position()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
