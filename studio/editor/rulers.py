"""Column and row numbers, which findings refer to. They hug the level, or else the edges of the view."""

from math import ceil

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter

from levels.shapes import Box, Cell
from studio.art.camera import Camera
from studio.art.theme import colour

STEPS = 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000
COLUMN_PIXELS, ROW_PIXELS = 56, 30  # at least this far between numbers
PADDING = 3


def _numbers(first: int, last: int, least_step: float) -> range:
    step = next((it for it in STEPS if it >= least_step), STEPS[-1])
    return range(ceil(first / step) * step, last, step)


class Rulers:
    def __init__(self, painter: QPainter, camera: Camera, size: QSize, bounds: Box) -> None:
        self._painter, self._camera = painter, camera
        self._box = camera.seen(size).within(bounds.right, bounds.bottom)
        level, metrics = camera.area(bounds), painter.fontMetrics()
        width, height = metrics.horizontalAdvance(str(bounds.bottom - 1)) + 2 * PADDING, metrics.height()
        left, top = max(level.left() - width, 0), max(level.top() - height, 0)
        self.across = QRectF(left, top, level.right() - left, height)
        self.down = QRectF(left, top + height, width, level.bottom() - top - height)

    def draw(self, pointed: Cell | None) -> None:
        """The pointer's own column and row stand out."""
        if (box := self._box) is None:
            return
        for strip in (self.across, self.down):
            self._painter.fillRect(strip, colour("void", 0.75))
        columns = _numbers(box.left, box.right, COLUMN_PIXELS / self._camera.zoom)
        rows = _numbers(box.top, box.bottom, ROW_PIXELS / self._camera.zoom)
        for axis, (numbers, place) in enumerate(((columns, self._column), (rows, self._row))):
            own = place(pointed[axis]) if pointed else QRectF()
            self._painter.setPen(colour("dim"))
            for number in numbers:
                if not (area := place(number)).intersects(own) and self._is_whole(area, axis):
                    self._painter.drawText(area, Qt.AlignmentFlag.AlignCenter, str(number))
            if pointed:
                self._painter.fillRect(own, colour("accent"))
                self._painter.setPen(colour("void"))
                self._painter.drawText(own, Qt.AlignmentFlag.AlignCenter, str(pointed[axis]))

    def _is_whole(self, area: QRectF, axis: int) -> bool:
        """It does not run into the other ruler."""
        return area.center().y() > self.down.top() if axis else area.center().x() > self.down.right()

    def _column(self, x: int) -> QRectF:
        width = self._painter.fontMetrics().horizontalAdvance(str(x)) + 2 * PADDING
        return QRectF(self._camera.point(x + 0.5, 0).x() - width / 2, self.across.top(), width, self.across.height())

    def _row(self, y: int) -> QRectF:
        height = self.across.height()
        return QRectF(self.down.left(), self._camera.point(0, y + 0.5).y() - height / 2, self.down.width(), height)
