"""On the level: what each detour adds, what is untested, and the designer's waypoints."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QPainter, QPen

from evolution.results.coverage import Coverage, Tried
from levels.level import RouteWaypoint, pinned_routes
from levels.shapes import Box
from studio import coverage_wording
from studio.art import overlays
from studio.art.camera import Camera
from studio.art.labels import Labels, Rank
from studio.art.theme import colour

LEAST_ZOOM = 6  # pixels to a tile; farther out the tags would bury the level
WAYPOINT_PIXELS = 9.0


def draw_untested(painter: QPainter, camera: Camera, seen: Box, coverage: Coverage) -> None:
    cells = [*coverage.untested, *((it.x, it.y) for it in coverage.pickups if it.status == "untested")]
    painter.setPen(Qt.PenStyle.NoPen)
    for brush in (QBrush(colour("dim", 0.25)), QBrush(colour("text", 0.8), Qt.BrushStyle.BDiagPattern)):
        painter.setBrush(brush)
        painter.drawRects([camera.rect(*it) for it in cells if seen.holds(it)])


def draw_tried(painter: QPainter, camera: Camera, seen: Box, tried: Tried, tint: str, width: float) -> None:
    x, y = tried.points.reshape(-1, 2).T
    overlays.draw_trail(painter, camera, seen, x, y, colour(tint, 0.8), width)


def draw_detours(painter: QPainter, camera: Camera, seen: Box, labels: Labels, coverage: Coverage) -> None:
    """Each pickup is ringed in the colour of its detour's tag."""
    marks = coverage_wording.marks(coverage)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pickup in coverage.pickups:
        if pickup.detour is not None and seen.holds((pickup.x, pickup.y)):
            painter.setPen(QPen(colour(marks[pickup.detour].tone), 1.5))
            painter.drawEllipse(camera.rect(pickup.x, pickup.y))
            labels.keep_clear(camera.rect(pickup.x, pickup.y))
    for mark in marks if camera.zoom >= LEAST_ZOOM else ():
        if seen.holds(mark.at):
            labels.tag(camera.rect(*mark.at), mark.text, colour(mark.tone), rank=Rank.DETAIL)


def draw_waypoints(painter: QPainter, camera: Camera, waypoints: Sequence[RouteWaypoint]) -> None:
    """Numbered diamonds. With several routes, each has its route's number first."""
    routes, reach = pinned_routes(waypoints), WAYPOINT_PIXELS + 3 * (len({it.route for it in waypoints}) > 1)
    painter.save()
    font = painter.font()
    font.setPixelSize(round(WAYPOINT_PIXELS) + 1)
    font.setBold(True)
    painter.setFont(font)
    for route, cells in routes.items():
        middles = [camera.rect(*it).center() for it in cells]
        painter.setPen(QPen(colour("accent"), 1.2, Qt.PenStyle.DashLine))
        painter.drawPolyline(middles)
        for number, middle in enumerate(middles, 1):
            painter.setPen(QPen(colour("void"), 1.5))
            painter.setBrush(colour("accent"))
            painter.drawPolygon([middle + QPointF(*it) * reach * 1.2 for it in ((1, 0), (0, 1), (-1, 0), (0, -1))])
            painter.setPen(colour("player"))
            box = QRectF(middle - QPointF(2 * reach, reach), middle + QPointF(2 * reach, reach))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, f"{route}.{number}" if len(routes) > 1 else str(number))
    painter.restore()
