"""Moving parts as the editor shows them: the points of the path, and the line through them."""

from collections.abc import Container, Iterable
from itertools import pairwise
from math import dist

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from engines.game import Game
from levels.level import MOST_VIA_POINTS, MovingPart, MovingPlatform, Point, Saw
from studio.art.camera import Camera
from studio.art.pictures import sprite_image
from studio.art.theme import colour

THICKNESS = 0.375  # tiles of a platform's sprite that are drawn
HANDLE_RADIUS = 4.0
SHORTEST_LEG = 2  # tiles, to have room for another point


def _body(part: MovingPart, at: Point) -> QRectF:
    if isinstance(part, MovingPlatform):
        return QRectF(*at, part.width, THICKNESS)
    size = part.diameter if isinstance(part, Saw) else 1
    return QRectF(at[0] - size / 2, at[1] - size / 2, size, size)


def grip(part: MovingPart, at: Point) -> QRectF:
    """Where the pointer takes hold of one end, in tiles. A saw's is its hub, so that a near end stays in reach."""
    if isinstance(part, MovingPlatform):
        return QRectF(at[0], at[1] - 0.25, part.width, 1.25)
    return QRectF(at[0] - 0.6, at[1] - 0.6, 1.2, 1.2)


def middle(part: MovingPart, at: Point) -> QPointF:
    return _body(part, at).center()


def bends(part: MovingPart) -> dict[int, Point]:
    """Where a point can be added to a path, by the index that it would have: half-way along each leg."""
    if not isinstance(part, MovingPlatform) or len(part.via) >= MOST_VIA_POINTS:
        return {}
    legs = enumerate(pairwise(part.points), 1)
    return {
        index: (x + (to_x - x) / 2, y + (to_y - y) / 2)
        for index, ((x, y), (to_x, to_y)) in legs
        if dist((x, y), (to_x, to_y)) >= SHORTEST_LEG
    }


def _draw_body(painter: QPainter, camera: Camera, game: Game, part: MovingPart, body: QRectF) -> None:
    if isinstance(part, MovingPlatform):
        pieces = round(part.width)
        for piece in range(pieces):
            width = part.width / pieces
            painter.drawImage(
                camera.rect(body.x() + piece * width, body.bottom() - 1, width), sprite_image(game, "lift")
            )
    else:
        painter.drawImage(camera.rect(body.x(), body.y(), body.width(), body.height()), sprite_image(game, "saw"))


def draw_parts(
    painter: QPainter,
    camera: Camera,
    game: Game,
    parts: Iterable[MovingPart],
    handles: bool,
    pictured: Container[MovingPart] = (),
) -> None:
    """Those that are `pictured` in a map's art are not drawn again where they start."""

    def place(part: MovingPart, at: Point) -> QPointF:
        return camera.point(middle(part, at).x(), middle(part, at).y())

    opacity = painter.opacity()
    for part in parts:
        for point, faintness in (*((it, 0.35) for it in part.points[1:]), (part.start, float(part not in pictured))):
            painter.setOpacity(opacity * faintness)
            _draw_body(painter, camera, game, part, _body(part, point))
        is_a_loop = isinstance(part, MovingPlatform) and part.at_the_end == "loop" and part.via
        painter.setPen(QPen(colour("accent" if handles else "dim"), 1.2, Qt.PenStyle.DashLine))
        painter.drawPolyline([place(part, it) for it in (*part.points, *[part.start] * bool(is_a_loop))])
        for points, rim, fill in ((bends(part).values(), "accent", "void"), (part.points, "void", "accent")) * handles:
            painter.setPen(QPen(colour(rim), 1.5))
            painter.setBrush(colour(fill))
            for point in points:
                painter.drawEllipse(place(part, point), HANDLE_RADIUS, HANDLE_RADIUS)
