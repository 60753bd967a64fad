"""The game's camera on the canvas: what a player at some place would have on screen."""

from math import ceil, floor

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from engines.camera import view_at
from levels.errors import InputError
from levels.level import Level
from levels.shapes import Box
from studio.art.camera import Camera
from studio.art.theme import colour
from studio.model.analysis import Analysis

CORNER_PIXELS = 14.0
LEAST_ROOM_PIXELS = 12  # a finer grid is not drawn


def _level_of(analysis: Analysis) -> Level | None:
    """Also in mid-stroke, and while it cannot be played."""
    try:
        return analysis.env.level if analysis.env else analysis.document.sketch()
    except InputError:
        return None


def _corners(area: QRectF) -> list[QLineF]:
    arm, middle = min(CORNER_PIXELS, area.width() / 3, area.height() / 3), area.center()
    return [
        QLineF(corner, corner + step)
        for corner in (area.topLeft(), area.topRight(), area.bottomLeft(), area.bottomRight())
        for step in (
            QPointF(arm if corner.x() < middle.x() else -arm, 0),
            QPointF(0, arm if corner.y() < middle.y() else -arm),
        )
    ]


def _room_edges(camera: Camera, box: Box, width: float, height: float) -> list[QLineF]:
    def edges(first: int, last: int, size: float) -> list[float]:
        return [number * size for number in range(floor(first / size) + 1, ceil(last / size))]

    point = camera.point
    return [
        *(QLineF(point(x, box.top), point(x, box.bottom)) for x in edges(box.left, box.right, width)),
        *(QLineF(point(box.left, y), point(box.right, y)) for y in edges(box.top, box.bottom, height)),
    ]


def draw_camera(
    painter: QPainter, camera: Camera, seen: Box, analysis: Analysis, player: tuple[float, float] | None
) -> None:
    """The rooms, if there are any, and the screen of a player whose middle is at `player`."""
    if not analysis.document.game.is_side_view or (level := _level_of(analysis)) is None:
        return
    if (screen := level.settings.screen) is None:
        return
    has_rooms = screen.is_by_rooms and min(screen.width, screen.height) * camera.zoom >= LEAST_ROOM_PIXELS
    if has_rooms and (box := seen.within(level.columns, level.rows)):
        painter.setPen(QPen(colour("text", 0.4), 0, Qt.PenStyle.DashLine))
        painter.drawLines(_room_edges(camera, box, screen.width, screen.height))
    if player:
        area = camera.rect(*view_at(screen, *player, level.columns, level.rows), screen.width, screen.height)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(colour("text", 0.15), 0))
        painter.drawRect(area)
        painter.setPen(QPen(colour("text", 0.6), 2))
        painter.drawLines(_corners(area))
