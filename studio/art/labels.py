"""The tags and pins of one frame. They are gathered first, and then placed and drawn together, over all else."""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from studio.art.label_placer import LabelPlacer, Placed, Rect, Side
from studio.art.theme import colour

TAG_PADDING = QSizeF(10, 2)
LEADER_DOT_PIXELS = 1.8
MOST_LABELS = 80  # in view; more could not be read, and would slow painting


class Rank(IntEnum):
    """The lower has the first choice of place."""

    PIN = 0
    SELECTED = 1
    RESULT = 2
    DETAIL = 3
    MOVING = 4  # last, so that the others hold still


class _Label(NamedTuple):
    subject: Rect
    size: QSizeF
    tint: QColor
    draw: Callable[[QRectF], None]
    side: Side
    rank: Rank
    key: object


def _rect(area: QRectF) -> Rect:
    return Rect(area.left(), area.top(), area.right(), area.bottom())


def _area(rect: Rect) -> QRectF:
    return QRectF(QPointF(rect.left, rect.top), QPointF(rect.right, rect.bottom))


def tag_size(painter: QPainter, text: str) -> QSizeF:
    return QSizeF(painter.fontMetrics().size(0, text)) + TAG_PADDING


def draw_tag(painter: QPainter, box: QRectF, text: str, tint: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour("void", 0.85))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(tint)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


class Labels:
    """A subject is what a label describes, in pixels. No label covers any subject, and one out of view has none."""

    def __init__(self, painter: QPainter, bounds: QRectF) -> None:
        self._painter, self._bounds = painter, _rect(bounds)
        self._labels: list[_Label] = []
        self._kept_clear: list[Rect] = []
        self._moving: list[Rect] = []

    def keep_clear(self, area: QRectF, is_moving: bool = False) -> None:
        """What moves is avoided only by the labels that move."""
        (self._moving if is_moving else self._kept_clear).append(_rect(area))

    def tag(
        self,
        subject: QRectF,
        text: str,
        tint: QColor,
        side: Side = "above",
        rank: Rank = Rank.RESULT,
        key: object = None,
    ) -> None:
        """`text` may have several lines."""
        size = tag_size(self._painter, text)
        self.add(subject, size, tint, lambda box: draw_tag(self._painter, box, text, tint), side, rank, key or text)

    def add(
        self,
        subject: QRectF,
        size: QSizeF,
        tint: QColor,
        draw: Callable[[QRectF], None],
        side: Side = "above",
        rank: Rank = Rank.RESULT,
        key: object = None,
    ) -> None:
        """Any other label, which `draw` paints in the box that it gets. `tint` is that of its leader line."""
        if (rect := _rect(subject)).meets(self._bounds):
            in_view = Rect(*self._bounds.nearest_to(rect[:2]), *self._bounds.nearest_to(rect[2:]))
            self._labels.append(_Label(in_view, size, tint, draw, side, rank, key))

    def draw(self) -> list[tuple[object, QRectF]]:
        """Returns each label's key, and where it went."""
        painter, placed = self._painter, self._place()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for label, (_, leader) in placed:
            if leader:
                start, end = (QPointF(*it) for it in leader)
                for pen in (QPen(colour("void", 0.6), 3), QPen(label.tint, 1)):
                    painter.setPen(pen)
                    painter.drawLine(start, end)
                painter.setBrush(label.tint)
                painter.drawEllipse(end, LEADER_DOT_PIXELS, LEADER_DOT_PIXELS)
        for label, (box, _) in placed:
            label.draw(_area(box))
        return [(label.key, _area(box)) for label, (box, _) in placed]

    def _place(self) -> list[tuple[_Label, Placed]]:
        labels = sorted(self._labels, key=lambda it: it.rank)[:MOST_LABELS]
        still, moving = ([it for it in labels if (it.rank == Rank.MOVING) == moves] for moves in (False, True))
        placer, placed = LabelPlacer(self._bounds), []
        for group, kept_clear in ((still, self._kept_clear), (moving, self._moving)):
            placer.keep_clear(*kept_clear, *(it.subject for it in group))
            for it in group:
                if place := placer.place(it.subject, it.size.width(), it.size.height(), it.side):
                    placed.append((it, place))
        return placed
