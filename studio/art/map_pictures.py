"""Qt images of a map's own art, for the mapping dialog."""

from functools import lru_cache
from math import ceil

from PIL import Image
from PySide6.QtGui import QColor, QImage, QPainter

from levels.maps.model import Art, MapLevel
from levels.shapes import Box, Cell
from studio.art.camera import Camera
from studio.art.compositing import Compositor
from studio.art.images import part_of, sheet_of
from studio.art.placements import placements_of


def qt_image(image: Image.Image) -> QImage:
    """Of one in the mode RGBa."""
    data = image.tobytes()
    borrowed = QImage(data, *image.size, 4 * image.width, QImage.Format.Format_RGBA8888_Premultiplied)
    return borrowed.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def art_image(art: Art) -> QImage | None:
    """None if it is not at hand. Its file is read once, until it is saved again."""
    part = part_of(sheet_of(art.image), art)
    return qt_image(part) if part else None


class MapPicture:
    """A map as its editor draws it, whatever its mapping. Keep one for as long as the map is shown."""

    def __init__(self, level: MapLevel) -> None:
        self._compositor, self._background = Compositor(placements_of(level)), QColor(level.background)
        self._image = lru_cache(maxsize=1)(self._draw)

    @property
    def has_art(self) -> bool:
        return bool(self._compositor.sprites)

    def _draw(self, box: Box, detail: int) -> QImage:
        return qt_image(self._compositor.picture(Box(*(edge * detail for edge in box)), detail))

    def paint(self, painter: QPainter, camera: Camera, box: Box, origin: Cell = (0, 0)) -> None:
        """A box of the camera's tiles, which should be in view. Its tile 0,0 is the map's tile at `origin`."""
        area, detail = camera.area(box), ceil(camera.zoom * painter.device().devicePixelRatioF())
        painter.save()
        if self._background.isValid():
            painter.fillRect(area, self._background)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(area, self._image(box.moved(*origin), detail))
        painter.restore()
