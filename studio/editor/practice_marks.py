"""Each hard section's first try and practised pass rate, drawn over it."""

from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from levels.shapes import Box
from studio.art import overlays
from studio.art.camera import Camera
from studio.art.theme import colour
from studio.cost_wording import PracticeMark

TICK_PIXELS = 5


def draw_practice(painter: QPainter, camera: Camera, seen: Box, marks: Iterable[PracticeMark]) -> None:
    """Marks that would overlap are stacked."""
    taken: list[QRectF] = []
    for mark in marks if camera.zoom >= overlays.LEAST_ZOOM_FOR_TEXT else ():
        if mark.right < seen.left or mark.left > seen.right:
            continue
        span = camera.rect(mark.left, mark.y, mark.right - mark.left, 0)
        tag = overlays.tag_box(painter, span.center(), mark.text)
        whole = tag.united(QRectF(span.left() + 1, tag.top(), max(span.width() - 2, 1), tag.height()))
        taken.append(overlays.clear_of(taken, whole))
        y = taken[-1].center().y()
        corners = (span.left(), y + TICK_PIXELS), (span.left(), y), (span.right(), y), (span.right(), y + TICK_PIXELS)
        painter.setPen(QPen(colour(mark.colour, 0.7), 1))
        painter.drawPolyline([QPointF(*it) for it in corners])
        overlays.draw_tag(painter, taken[-1].center(), mark.text, colour(mark.colour))
