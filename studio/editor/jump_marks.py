"""The selected jump: its take-off zone, the fan of attempts at it, and their key."""

from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter, QPen

from evolution.analysis.fans import MADE, Fan
from evolution.analysis.phrases import margin_in_words, window_label
from levels.shapes import Box
from studio.art.camera import Camera
from studio.art.labels import Labels, Rank, draw_tag
from studio.art.overlays import draw_trail
from studio.art.theme import colour

MADE_OPACITY, MISSED_OPACITY = 0.3, 0.8
DOT_PIXELS = 4.5
ZONE_PIXELS, LEAST_ZONE_PIXELS, ZONE_WASH = 5.0, 4.0, 0.22
SWATCH_PIXELS, KEY_PADDING = 16.0, 6.0


def key_lines(fan: Fan) -> list[tuple[str, str]]:
    """Each with the name of its colour. The first is the heading."""
    failures = sum(fan.mistakes.values())
    lines = [("text", f"{failures:,} failed run{'s' * (failures > 1)}" if failures else "No run failed here")]
    lines += [(name, margin_in_words(name, count, fan.margins)) for name, count in fan.mistakes.items()]
    if fan.zone:
        spare = f", {fan.margins[MADE]:.1f} tiles to spare" if MADE in fan.margins else ""
        lines.append((MADE, f"made it{spare}"))
    return lines


def _draw_key(painter: QPainter, lines: list[tuple[str, str]], box: QRectF) -> None:
    draw_tag(painter, box, "", colour("text"))
    height = painter.fontMetrics().height()
    line = QRectF(box.left() + KEY_PADDING, box.top() + KEY_PADDING / 2, box.width(), height)
    for number, (name, text) in enumerate(lines):
        indent = SWATCH_PIXELS + KEY_PADDING if number else 0
        if number:
            painter.setPen(QPen(colour(name), 3))
            painter.drawLine(QLineF(line.left(), line.center().y(), line.left() + SWATCH_PIXELS, line.center().y()))
        painter.setPen(colour("text"))
        painter.drawText(line.adjusted(indent, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)
        line.translate(0, height)


def _draw_zone(painter: QPainter, camera: Camera, labels: Labels, fan: Fan) -> None:
    """Its tag takes the place of the jump's own label."""
    area, lines = camera.rect(*fan.jump.takeoff), [window_label(fan.jump)]
    if fan.zone:
        left, right = fan.zone
        area = camera.rect(left, fan.jump.takeoff[1], max(right - left, LEAST_ZONE_PIXELS / camera.zoom), 1)
        painter.fillRect(area, colour(MADE, ZONE_WASH))
        bar = QRectF(area.left(), area.bottom(), area.width(), ZONE_PIXELS)
        painter.fillRect(bar.adjusted(-1, -1, 1, 1), colour("void"))
        painter.fillRect(bar, colour(MADE))
        area, lines = area.united(bar), [f"take-off zone: {right - left:.1f} tiles", *lines]
    if text := "\n".join(filter(None, lines)):
        labels.tag(area, text, colour(MADE if fan.zone else "warning"), "below", Rank.SELECTED, fan.jump)


def draw_fan(painter: QPainter, camera: Camera, seen: Box, labels: Labels, fan: Fan) -> None:
    """A dot marks each take-off."""
    _draw_zone(painter, camera, labels, fan)
    area = camera.rect(*fan.jump.takeoff).united(camera.rect(*fan.jump.landing))
    for it in fan.flights:
        tint = colour(it.outcome, MADE_OPACITY if it.outcome == MADE else MISSED_OPACITY)
        draw_trail(painter, camera, seen, it.x, it.y, tint, 1.3)
        painter.setPen(QPen(tint, DOT_PIXELS, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
        painter.drawPoint(camera.point(it.x[it.takeoff], it.y[it.takeoff]))
        area = area.united(camera.rect(it.x.min(), it.y.min(), np.ptp(it.x), np.ptp(it.y)))
    lines, metrics = key_lines(fan), painter.fontMetrics()
    width = max(metrics.horizontalAdvance(text) for _, text in lines) + SWATCH_PIXELS + 3 * KEY_PADDING
    size = QSizeF(width, len(lines) * metrics.height() + KEY_PADDING)
    area.setHeight(1)  # the key stands on the fan, and other labels may stay within it
    labels.add(area, size, colour("dim"), partial(_draw_key, painter, lines), "above", Rank.PIN)
