"""Each hard section's first try and practised pass rate, on a bracket over it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QPainter, QPen

from studio.art import overlays
from studio.art.camera import Camera
from studio.art.labels import Labels, Rank, draw_tag, tag_size
from studio.art.theme import colour
from studio.cost_wording import PracticeMark

TICK_PIXELS = 5


def _draw_lines(painter: QPainter, marks: list[PracticeMark], box: QRectF) -> None:
    line = QRectF(box.topLeft(), QSizeF(box.width(), box.height() / len(marks)))
    for number, mark in enumerate(marks):
        draw_tag(painter, line.translated(0, number * line.height()), mark.text, colour(mark.colour))


def draw_practice(painter: QPainter, camera: Camera, labels: Labels, marks: Iterable[PracticeMark]) -> None:
    """Personas that share a section share its bracket, with a line each. Brackets that would meet are stacked."""
    taken: list[QRectF] = []
    by_section = defaultdict[tuple[float, float, float], list[PracticeMark]](list)
    for mark in marks if camera.zoom >= overlays.LEAST_ZOOM_FOR_TEXT else ():
        by_section[mark.left, mark.right, mark.y].append(mark)
    for (left, right, y), own in by_section.items():
        span = camera.rect(left, y, right - left, 0).adjusted(2, 0, -2, TICK_PIXELS)
        tint, widest = colour(own[0].colour if len(own) == 1 else "text", 0.7), max((it.text for it in own), key=len)
        line = tag_size(painter, widest)
        size = QSizeF(line.width(), line.height() * len(own))
        room = span.adjusted(0, -size.height() - TICK_PIXELS, 0, 0)
        for other in sorted(taken, key=QRectF.top, reverse=True):
            if room.intersects(other):
                room.moveBottom(other.top())
        taken.append(room)
        span.moveBottom(room.bottom())
        painter.setPen(QPen(tint, 1))
        painter.drawPolyline([span.bottomLeft(), span.topLeft(), span.topRight(), span.bottomRight()])
        labels.add(span, size, tint, partial(_draw_lines, painter, own), rank=Rank.DETAIL, key=widest)
