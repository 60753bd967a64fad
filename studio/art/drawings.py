"""Sprites that are shapes, and so are sharp at any size."""

from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from resvg_py import svg_to_bytes

UNITS = 100  # a side


def turned(shapes: str, degrees: float) -> str:
    return f'<g transform="rotate({degrees} {UNITS / 2} {UNITS / 2})">{shapes}</g>'


def rendered(shapes: str, size: int) -> NDArray[np.uint8]:
    """SVG elements, as [row, column, RGBA]. A shape has no fill unless it asks for one."""
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {UNITS} {UNITS}"><g fill="none">{shapes}</g></svg>'
    png = svg_to_bytes(svg_string=svg, width=size, height=size, skip_system_fonts=True)
    return np.array(Image.open(BytesIO(bytes(png))).convert("RGBA"))
