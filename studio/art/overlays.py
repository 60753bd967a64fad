"""A probe's results, drawn on the level."""

from collections.abc import Container, Iterable, Mapping
from functools import lru_cache, partial
from math import sqrt
from typing import Any

import numpy as np
import pyqtgraph
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPen

from evolution.analysis.phrases import jump_label
from evolution.results.model import Finding, Jump, PersonaResult
from levels.shapes import Box, Cell
from studio.art.camera import Camera
from studio.art.colours import ART_DIMMING, CROSS_SIZES, LEAST_ZOOM_FOR_CROSSES, heat_rgba, severity_colour
from studio.art.labels import Labels, Rank
from studio.art.pictures import stencil
from studio.art.theme import colour

LEAST_CELL_PIXELS = 4.0
PIN_RADIUS = 9.0
LEAST_ZOOM_FOR_TEXT = 9
LEAST_CLOSE_UP_ZOOM = 20
FRAME_PIXELS, WASH = 3.0, 0.3
HEAT_STEPS = 16
POINT_TILES, MOST_POINTS = 0.06, 500


def heat_colour(share: float) -> QColor:
    return QColor(*heat_rgba(share))


def _is_close_up(camera: Camera) -> bool:
    """A tile is far larger than the player, and is shown so large that what lies in it must not be covered."""
    return camera.tile_scale < 1 and camera.zoom >= LEAST_CLOSE_UP_ZOOM


def _mark_cell(painter: QPainter, camera: Camera, cell: Cell, tint: QColor) -> None:
    """For a close-up: a frame and a wash."""
    painter.setPen(QPen(tint, FRAME_PIXELS))
    painter.setBrush(colour(tint.name(), WASH * tint.alphaF()))
    inset = FRAME_PIXELS / 2
    painter.drawRoundedRect(camera.rect(*cell).adjusted(inset, inset, -inset, -inset), 5, 5)


def _at_least_a_dot(camera: Camera, x: int, y: int) -> QRectF:
    grow = max(LEAST_CELL_PIXELS - camera.zoom, 0) / 2
    return camera.rect(x, y).adjusted(-grow, -grow, grow, grow)


def dim(painter: QPainter, area: QRectF, opacity: float) -> None:
    """Quietens a map's art under results of this opacity, whose colours are chosen for a dark ground."""
    painter.fillRect(area, colour("void", ART_DIMMING * opacity))


@lru_cache(maxsize=4 * HEAT_STEPS)
def _cross(step: int, pixels: int) -> QImage:
    """Its dark edge shows it on art of any colour."""
    strength, image = step / HEAT_STEPS, QImage(pixels, pixels, QImage.Format.Format_ARGB32_Premultiplied)
    size = pixels * (CROSS_SIZES[0] + (CROSS_SIZES[1] - CROSS_SIZES[0]) * strength)
    width, edge = max(size / 4, 1.3), max(pixels / 10, 1.5)
    near, far = (pixels - size + width) / 2, (pixels + size - width) / 2
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for tint, wide in ((colour("void", 0.9), width + edge), (colour(heat_colour(strength**2).name()), width)):
            painter.setPen(QPen(tint, wide, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
            painter.drawLines([QLineF(near, near, far, far), QLineF(near, far, far, near)])
    return image


def draw_heat(
    painter: QPainter, camera: Camera, seen: Box, heat: Mapping[Cell, float], covered: Container[Cell] = ()
) -> None:
    """Crosses, larger and paler where it is hotter. A filled cell would pass for a tile, and hide the one there."""
    most, pixels = max(heat.values(), default=0), round(camera.zoom * painter.device().devicePixelRatioF())
    for amount, cell in sorted((it, cell) for cell, it in heat.items() if seen.holds(cell) and cell not in covered):
        if _is_close_up(camera):
            _mark_cell(painter, camera, cell, heat_colour(amount / most))
        elif camera.zoom >= LEAST_ZOOM_FOR_CROSSES:
            painter.drawImage(camera.rect(*cell), _cross(round(sqrt(amount / most) * HEAT_STEPS), pixels))
        else:
            painter.fillRect(_at_least_a_dot(camera, *cell), heat_colour(amount / most))


def draw_failure_points(painter: QPainter, camera: Camera, personas: Iterable[PersonaResult]) -> None:
    """In a close-up, just where each failure was."""
    for result in personas if _is_close_up(camera) else ():
        width = max(POINT_TILES * camera.zoom, 3)
        painter.setPen(QPen(colour(result.persona.colour, 0.8), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
        failed = result.runs.episodes[~result.runs.episodes["won"]][:MOST_POINTS]
        painter.drawPoints(list(map(camera.point, failed["x"].tolist(), failed["y"].tolist())))


def draw_difference(painter: QPainter, camera: Camera, seen: Box, difference: NDArray[np.float64]) -> None:
    """Orange where more die and blue where fewer do, which every kind of colour vision tells apart."""
    most = max(float(abs(difference).max()), 0.05)
    if box := seen.within(difference.shape[1], len(difference)):
        for y, x in np.add(np.argwhere(difference[box.slices]), (box.top, box.left)).tolist():
            share = sqrt(abs(difference[y, x]) / most)
            tint = colour("more" if difference[y, x] > 0 else "fewer", share)
            if _is_close_up(camera):
                _mark_cell(painter, camera, (x, y), tint)
            else:
                painter.fillRect(_at_least_a_dot(camera, x, y), tint)


def draw_mask(painter: QPainter, camera: Camera, box: Box, mask: NDArray[np.bool_], tint: QColor) -> None:
    """`mask` covers `box`."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    painter.drawImage(camera.area(box), stencil(mask, tint))
    painter.restore()


def draw_trail(
    painter: QPainter, camera: Camera, seen: Box, x: NDArray[Any], y: NDArray[Any], tint: QColor, width: float
) -> None:
    is_near = (x > seen.left - 2) & (x < seen.right + 2) & (y > seen.top - 2) & (y < seen.bottom + 2)
    starts = np.flatnonzero(is_near[:-1] & is_near[1:])
    if len(starts):
        ends = np.column_stack([starts, starts + 1]).ravel()
        across, down = (x[ends] - camera.left) * camera.zoom, (y[ends] - camera.top) * camera.zoom
        # Separate segments: Qt strokes one long path in time that grows faster than its length.
        lines = pyqtgraph.Qt.internals.PrimitiveArray(pyqtgraph.QtCore.QLineF, 4)
        lines.resize(len(starts))
        lines.ndarray()[:] = np.column_stack([across, down]).reshape(-1, 4)
        painter.setPen(QPen(tint, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap))
        painter.drawLines(*lines.drawargs())


def draw_routes(
    painter: QPainter,
    camera: Camera,
    seen: Box,
    personas: Iterable[PersonaResult],
    chosen: tuple[str, int] | None = None,
    is_on_art: bool = False,
) -> None:
    """A thicker line for a commoner route. With one chosen, the others fade. On art, each has a dark edge."""
    for result in personas:
        for number, route in enumerate(result.routes):
            is_chosen = chosen == (result.persona.name, number)
            opacity = 1.0 if is_chosen else 0.15 if chosen else 0.35 + 0.55 * route.share
            width = 4.0 if is_chosen else 1 + route.share * min(camera.zoom / 16, 1.2)
            x, y = route.points.reshape(-1, 2).T
            if is_on_art:
                draw_trail(painter, camera, seen, x, y, colour("void", opacity / 2), width + 2.5)
                opacity, width = opacity if chosen else sqrt(opacity), width + 0.5
            draw_trail(painter, camera, seen, x, y, colour(result.persona.colour, opacity), width)


def outline_cells(painter: QPainter, camera: Camera, seen: Box, cells: Iterable[Cell], pen: QPen) -> None:
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for cell in cells:
        if seen.holds(cell):
            painter.drawRect(_at_least_a_dot(camera, *cell))


def draw_jumps(labels: Labels, camera: Camera, seen: Box, jumps: list[Jump]) -> None:
    """A label under each take-off. Each label's key is its jump."""
    for jump in jumps if camera.zoom >= LEAST_ZOOM_FOR_TEXT else ():
        if seen.holds(jump.takeoff) and (text := jump_label(jump)):
            labels.tag(camera.rect(*jump.takeoff), text, colour("warning"), "below", key=jump)


def draw_pin(painter: QPainter, box: QRectF, finding: Finding, text: str, edge: QPen) -> None:
    painter.save()
    font = painter.font()
    font.setWeight(QFont.Weight.Bold)
    font.setPixelSize(round(box.height() * 0.7))
    painter.setFont(font)
    painter.setPen(edge)
    painter.setBrush(colour(severity_colour(finding)))
    painter.drawEllipse(box)
    painter.setPen(colour("void"))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()


def draw_pins(painter: QPainter, camera: Camera, labels: Labels, pins: Mapping[int, Finding]) -> None:
    """Findings, by their numbers. Each label's key is its finding."""
    size, edge = QSizeF(2 * PIN_RADIUS, 2 * PIN_RADIUS), QPen(colour("void"), 1.5)
    for number, finding in pins.items():
        draw = partial(draw_pin, painter, finding=finding, text=str(number), edge=edge)
        subject = _at_least_a_dot(camera, finding.x, finding.y)
        if _is_close_up(camera):  # within its own large cell, or it would seem to mark the next
            inset = min(size.width(), camera.zoom / 4)
            subject.adjust(inset, inset, -inset, -inset)
        labels.add(subject, size, colour(severity_colour(finding)), draw, rank=Rank.PIN, key=finding)


def draw_rate(painter: QPainter, area: QRectF, rate: float, least: float, most: float, tint: str) -> None:
    """A bar, with its interval fainter."""
    for start, end, fill in ((0, 1, colour("line")), (least, most, colour(tint, 0.4)), (0, rate, colour(tint))):
        painter.fillRect(area.adjusted(start * area.width(), 0, (end - 1) * area.width(), 0), fill)
