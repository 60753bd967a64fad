"""Sprites that are shapes, and so are sharp at any size."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

UNITS = 100  # a side


def turned(shapes: str, degrees: float) -> str:
    return f'<g transform="rotate({degrees} {UNITS / 2} {UNITS / 2})">{shapes}</g>'


def rendered(shapes: str, size: int) -> NDArray[np.uint8]:
    """SVG elements, as [row, column, RGBA]. A shape has no fill unless it asks for one."""
    renderer = QSvgRenderer(f'<svg viewBox="0 0 {UNITS} {UNITS}"><g fill="none">{shapes}</g></svg>'.encode())
    if not renderer.isValid():
        raise ValueError(f"this is not SVG: {shapes}")
    image = QImage(size, size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        renderer.render(painter)
    image.convertTo(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits(), np.uint8).reshape(size, size, 4)
