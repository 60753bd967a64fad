"""Under the canvas: danger, rests, checkpoints and regions along a typical run."""

from math import sqrt

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QCursor, QHideEvent, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QWidget

from evolution.analysis.pacing import Pacing, Span, pacing_of, spans_of
from levels.shapes import Box, Cell
from studio.art.camera import Camera, tile_scale_of
from studio.art.pictures import overview
from studio.art.theme import colour
from studio.editor.canvas import Canvas
from studio.model.current import Current
from studio.model.document import Document
from studio.model.options import Options
from studio.model.results import Highlight, Results
from studio.widgets import Panel, column, label

HEIGHT, NAME_HEIGHT, REST_HEIGHT, FONT_PIXELS = 28, 12, 3, 10
TITLE_WIDTH, KEY_WIDTH = 46, 70
STALE_OPACITY = 0.35
GLIMPSE_TILES, GLIMPSE_WIDTH = (24, 14), 264
HELP = "Bars are failures, green is a rest and a flag is a checkpoint. Click to go there."


class _Glimpse(Panel):
    """The place that is pointed at, which may be far out of the canvas's view."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__()
        self.setParent(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._picture, self.text = label(), label()
        self.setLayout(column(self._picture, self.text, margin=6))
        self.hide()

    def show_place(self, document: Document, cell: Cell, lines: list[str]) -> None:
        bounds, scale = document.bounds, tile_scale_of(document.game)
        width, height = (
            min(max(round(it * scale), 3), most) for it, most in zip(GLIMPSE_TILES, bounds[2:], strict=True)
        )
        left = min(max(cell[0] - width // 2, 0), bounds.right - width)
        top = min(max(cell[1] - height // 2, 0), bounds.bottom - height)
        zoom = GLIMPSE_WIDTH / max(width, height * GLIMPSE_TILES[0] / GLIMPSE_TILES[1])
        box, camera = Box(left, top, left + width, top + height), Camera(zoom, left, top)
        picture = overview(document.game, document.tiles, camera.pixel_size(box), document.look, box)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for pen in (QPen(colour("void"), 4), QPen(colour("player"), 2)):
                painter.setPen(pen)
                painter.drawEllipse(camera.rect(*cell).center(), 9, 9)
        self._picture.setPixmap(QPixmap.fromImage(picture))
        self.text.setText("\n".join(lines))
        self.adjustSize()
        self.show()


class PacingStrip(QWidget):
    """It takes room only once there is a probe to show."""

    def __init__(self, current: Current, results: Results, options: Options, canvas: Canvas) -> None:
        super().__init__(mouseTracking=True, cursor=QCursor(Qt.CursorShape.PointingHandCursor))
        self.setFixedHeight(HEIGHT)
        self._current, self._results, self._options, self._canvas = current, results, options, canvas
        self.pacing: Pacing | None = None
        self.glimpse = _Glimpse(canvas)
        self._key: object = None
        self._picture: QImage | None = None
        self._pointed: int | None = None
        results.changed.connect(self.refresh)
        canvas.panned.connect(self.update)
        self.hide()

    def refresh(self) -> None:
        analysis, env = self._current.analysis, self._results.env
        reviewed = analysis and analysis.reviewed
        regions = reviewed.intent.regions if reviewed else analysis.document.intent.regions if analysis else ()
        key = self._results.sources, self._results.hidden, regions, self._options.now.pacing
        if key != self._key:
            self._key, self._picture = key, None
            self.pacing = pacing_of(env, self._results.personas, regions) if env and self._options.now.pacing else None
            self._point_at(None)
        self.setVisible(self.pacing is not None and self._canvas.isVisibleTo(self.window()))
        self.update()

    # Drawing

    def _area(self, pacing: Pacing, span: Span, top: float = 0, height: float = HEIGHT) -> QRectF:
        step = (self.width() - TITLE_WIDTH - KEY_WIDTH) / pacing.steps
        return QRectF(TITLE_WIDTH + span.start * step, top, (span.end - span.start) * step, height)

    def _draw_dangers(self, painter: QPainter, pacing: Pacing) -> None:
        """Heights go by the square root, so that a small danger shows."""
        first = self._area(pacing, Span(0, 1))
        step, gap = first.width(), 0.5 * (first.width() > 3)
        for bar in pacing.bars():
            height, width = HEIGHT * sqrt(bar.rate), (bar.end - bar.start) * step - gap
            painter.fillRect(
                QRectF(first.left() + bar.start * step, HEIGHT - height, width, height), colour(bar.colour)
            )

    def _draw_regions(self, painter: QPainter, pacing: Pacing) -> None:
        """A name ends where the next region begins."""
        for span in pacing.regions:
            band = self._area(pacing, span, 0, NAME_HEIGHT).adjusted(0, 0, -1, 0)
            painter.fillRect(band, colour("void"))
            painter.fillRect(band, colour("region", 0.25))
            later = pacing.regions[pacing.regions.index(span) + 1 :]
            end = min([span.end, *(it.start for it in later if it.start > span.start)])
            room = self._area(pacing, span._replace(end=end), 0, NAME_HEIGHT).adjusted(3, 0, -2, 0)
            painter.setPen(colour("region"))
            name = painter.fontMetrics().elidedText(span.name, Qt.TextElideMode.ElideRight, int(room.width()))
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, name)

    def _draw_checkpoints(self, painter: QPainter, pacing: Pacing) -> None:
        painter.setPen(QPen(colour("text"), 1.2))
        painter.setBrush(colour("text"))
        for step in pacing.checkpoints:
            top = QPointF(self._area(pacing, Span(step, step + 1)).center().x(), NAME_HEIGHT + 1)
            painter.drawLine(top, QPointF(top.x(), HEIGHT))
            painter.drawPolygon([top, top + QPointF(7, 3), top + QPointF(0, 6)])

    def _drawn(self, pacing: Pacing, size: QSize) -> QImage:
        picture = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            font = self.font()
            font.setPixelSize(FONT_PIXELS)
            painter.setFont(font)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colour("dim"))
            painter.drawText(QRectF(0, 0, TITLE_WIDTH, HEIGHT), Qt.AlignmentFlag.AlignCenter, "Pacing")
            ending = f"{pacing.seconds:.0f} s to win" if pacing.is_won else f"{pacing.seconds:.0f} s, no win"
            painter.drawText(
                QRectF(self.width() - KEY_WIDTH, 0, KEY_WIDTH, HEIGHT), Qt.AlignmentFlag.AlignCenter, ending
            )
            for rest in pacing.rests:
                painter.fillRect(self._area(pacing, rest, HEIGHT - REST_HEIGHT, REST_HEIGHT), colour("good"))
            self._draw_regions(painter, pacing)
            self._draw_dangers(painter, pacing)
            self._draw_checkpoints(painter, pacing)
        return picture

    def paintEvent(self, event: QPaintEvent) -> None:
        if (pacing := self.pacing) is None or (analysis := self._current.analysis) is None:
            return
        size = self.size() * self.devicePixelRatioF()
        if self._picture is None or self._picture.size() != size:
            self._picture = self._drawn(pacing, size)
        seen, (x, y) = self._canvas.camera.seen(self._canvas.size()), pacing.points.T
        with QPainter(self) as painter:
            painter.fillRect(self._area(pacing, Span(0, pacing.steps)), colour("void"))
            for span in spans_of((x >= seen.left) & (x < seen.right) & (y >= seen.top) & (y < seen.bottom)):
                painter.fillRect(self._area(pacing, span), colour("raised"))
            painter.setOpacity(STALE_OPACITY if analysis.looks_stale else 1)
            painter.drawImage(0, 0, self._picture)
            painter.setOpacity(1)
            if self._pointed is not None:
                painter.fillRect(self._area(pacing, Span(self._pointed, self._pointed + 1)), colour("text", 0.3))

    # The pointer

    def position_of(self, step: int) -> QPoint:
        assert self.pacing
        return self._area(self.pacing, Span(step, step + 1)).center().toPoint()

    def _step_at(self, pacing: Pacing, event: QMouseEvent) -> int:
        whole = self._area(pacing, Span(0, pacing.steps))
        return min(max(int((event.position().x() - whole.left()) / whole.width() * pacing.steps), 0), pacing.steps - 1)

    def _point_at(self, step: int | None) -> None:
        if step == self._pointed:
            return
        self._pointed, pacing, document, glimpse = step, self.pacing, self._current.document, self.glimpse
        self.update()
        if step is None or pacing is None or document is None:
            glimpse.hide()
            self._canvas.pointed.emit("")
            return
        glimpse.show_place(document, pacing.cell(step), pacing.described(step))
        middle = self._canvas.mapFromGlobal(self.mapToGlobal(self.position_of(step))).x()
        left = min(max(middle - glimpse.width() // 2, 0), self._canvas.width() - glimpse.width())
        glimpse.move(left, self._canvas.height() - glimpse.height())
        self._canvas.pointed.emit(f"A typical run by {pacing.persona}. {HELP}")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if pacing := self.pacing:
            self._point_at(step := self._step_at(pacing, event))
            if event.buttons() & Qt.MouseButton.LeftButton:
                self._results.point_out(Highlight((pacing.cell(step),)))
                self._canvas.look_at(*pacing.points[step].tolist())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def hideEvent(self, event: QHideEvent) -> None:
        self._point_at(None)
