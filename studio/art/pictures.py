"""Qt images of sprites and levels."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QImage, QLinearGradient, QPainter, QPixmap

from engines.game import Game
from levels.legend import Tiles
from levels.shapes import Box
from studio.art.colours import COLOURS
from studio.art.look import TILE_PIXELS, Look, Pixels, look_of

ICON_SCALE = 4


def image_of(pixels: Pixels) -> QImage:
    rows, columns, _ = pixels.shape
    borrowed = QImage(np.ascontiguousarray(pixels).data, columns, rows, 4 * columns, QImage.Format.Format_RGBA8888)
    return borrowed.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def stencil(mask: NDArray[np.bool_], tint: QColor) -> QImage:
    return image_of(np.array([(0, 0, 0, 0), tint.getRgb()], np.uint8)[mask.view(np.uint8)])


@cache
def sprite_image(game: Game, name: str, mirrored: bool = False, tint: str | None = None) -> QImage:
    pixels = look_of(game).sprite(name)[:, :: -1 if mirrored else 1].copy()
    if tint:
        colour = QColor(tint)
        brightness = pixels[..., :3].mean(axis=-1, keepdims=True) / 255
        pixels[..., :3] = np.array([colour.red(), colour.green(), colour.blue()]) * (0.15 + 0.85 * brightness)
    return image_of(pixels)


def untinted_icon(pixmap: QPixmap) -> QIcon:
    """Qt would tint it while its item is selected."""
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon


def sprite_icon(game: Game, name: str) -> QIcon:
    side = TILE_PIXELS * ICON_SCALE
    pixmap = QPixmap(side, side)
    pixmap.fill(QColor(look_of(game).sky[1]))
    with QPainter(pixmap) as painter:
        painter.drawImage(pixmap.rect(), sprite_image(game, name))
    return untinted_icon(pixmap)


def paint_sky(painter: QPainter, game: Game, area: QRectF) -> None:
    gradient = QLinearGradient(area.topLeft(), area.bottomLeft())
    for position, colour in enumerate(look_of(game).sky):
        gradient.setColorAt(position, QColor(colour))
    painter.fillRect(area, gradient)


def overview(game: Game, tiles: Tiles, size: QSize, look: Look | None = None, box: Box | None = None) -> QImage:
    """The level, or a box of it, stretched to `size`. Tiles are skipped where there are more of them than pixels.

    `look` is the level's own, which knows the shapes of its tiles.
    """
    box = box or Box(0, 0, *tiles.shape[::-1])
    rows, columns = box.height, box.width
    sampled = tiles[box.slices][:: max(rows // max(size.height(), 1), 1), :: max(columns // max(size.width(), 1), 1)]
    zoom = min(size.width() / sampled.shape[1], size.height() / sampled.shape[0])
    if look is None or sampled.shape != (rows, columns):
        look, tiles, box = look_of(game), sampled, Box(0, 0, *sampled.shape[::-1])
    numbers = look.sprite_numbers(tiles, box)
    picture = image_of(look.picture(numbers, look.detail_for(zoom)))
    image = QImage(size, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        paint_sky(painter, game, QRectF(image.rect()))
        painter.drawImage(0, 0, picture.scaled(size, mode=Qt.TransformationMode.SmoothTransformation))
    return image


def thumbnail(game: Game, tiles: Tiles, size: QSize) -> QIcon:
    """In the middle of `size`, with twice the pixels for a sharp screen."""
    pixmap = QPixmap(size * 2)
    fitted = QSize(*tiles.shape[::-1]).scaled(pixmap.size(), Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))
    pixmap.fill(QColor(COLOURS["void"]))
    with QPainter(pixmap) as painter:
        corner = (pixmap.size() - fitted) / 2
        painter.drawImage(corner.width(), corner.height(), overview(game, tiles, fitted))
    return untinted_icon(pixmap)
