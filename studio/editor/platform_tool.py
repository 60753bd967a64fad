"""Places moving platforms, and moves the two ends of their paths."""

from dataclasses import replace
from typing import Literal, NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPen

from engines.game import Game
from levels.level import MovingPlatform
from levels.level_file import MOST_PLATFORMS
from studio.art.pictures import sprite_image
from studio.art.theme import colour
from studio.editor.camera import Camera
from studio.editor.easel import Easel
from studio.editor.tools import Pointer, Tool
from studio.model.document import NO_GESTURE, Document, new_gesture

ENDS: tuple[Literal["end"], Literal["start"]] = ("end", "start")
THICKNESS = 0.375  # tiles of the sprite that are drawn
HANDLE_RADIUS = 4.0


class Handle(NamedTuple):
    number: int
    end: Literal["start", "end"]


def handle_at(pointer: Pointer) -> Handle | None:
    for number, platform in reversed(list(enumerate(pointer.document.platforms))):
        for end in ENDS:
            x, y = getattr(platform, end)
            if x <= pointer.x < x + platform.width and y - 0.25 <= pointer.y < y + 1:
                return Handle(number, end)
    return None


def put_platform(
    document: Document, text: str, number: int, platform: MovingPlatform | None, gesture: int = NO_GESTURE
) -> None:
    """Replaces a platform, removes it, or adds one past the last."""
    platforms = list(document.platforms)
    platforms[number : number + 1] = [platform] if platform else []
    document.change(text, replace(document.draft(), platforms=tuple(platforms)), gesture)


class PlatformTool(Tool):
    label, icon, key = "Moving platform", "swap-horizontal-bold", "M"
    help = "Drag out a path, or drag either end of one. Double-click for width and speed; right-click removes."

    def __init__(self, easel: Easel) -> None:
        super().__init__(easel)
        self._held: tuple[Handle, tuple[float, float], str, int] | None = None

    def press(self, pointer: Pointer) -> None:
        super().press(pointer)
        document, handle, gesture, text = pointer.document, handle_at(pointer), new_gesture(), "Move platform"
        if handle is None and pointer.is_on_the_level and len(document.platforms) < MOST_PLATFORMS:
            handle, text = Handle(len(document.platforms), "end"), "Add platform"
            middle = max(pointer.cell[0] - 1, 0), pointer.cell[1]
            put_platform(document, text, handle.number, MovingPlatform(start=middle, end=middle), gesture)
        self._held = handle and (
            handle,
            getattr(document.platforms[handle.number], handle.end),
            text,
            gesture,
        )

    def drag(self, pointer: Pointer) -> None:
        if self._held and self.anchor:
            (number, end), (x, y), text, gesture = self._held
            platform, bounds = pointer.document.platforms[number], pointer.document.bounds
            x = max(min(x + pointer.cell[0] - self.anchor[0], bounds.right - platform.width), 0.0)
            y = max(min(y + pointer.cell[1] - self.anchor[1], bounds.bottom - 1.0), 0.0)
            put_platform(pointer.document, text, number, platform.model_copy(update={end: (x, y)}), gesture)


def draw_platforms(
    painter: QPainter, camera: Camera, game: Game, platforms: tuple[MovingPlatform, ...], handles: bool
) -> None:
    sprite, opacity = sprite_image(game, "lift"), painter.opacity()
    for platform in platforms:
        middles: list[QPointF] = []
        for end, faintness in zip(ENDS, (0.35, 1.0), strict=True):
            x, y = getattr(platform, end)
            middles.append(camera.point(x + platform.width / 2, y + THICKNESS / 2))
            painter.setOpacity(opacity * faintness)
            pieces = round(platform.width)
            for piece in range(pieces):
                width = platform.width / pieces
                painter.drawImage(camera.rect(x + piece * width, y + THICKNESS - 1, width), sprite)
        painter.setPen(QPen(colour("accent" if handles else "dim"), 1.2, Qt.PenStyle.DashLine))
        painter.drawLine(*middles)
        painter.setPen(QPen(colour("void"), 1.5))
        painter.setBrush(colour("accent"))
        for middle in middles if handles else ():
            painter.drawEllipse(middle, HANDLE_RADIUS, HANDLE_RADIUS)
