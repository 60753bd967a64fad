"""Reads the images that a map names. One that is missing, damaged or too large is simply not at hand."""

import re
import warnings
from pathlib import Path
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached
from PIL import Image

from levels.files import MEGABYTE
from levels.maps.model import Art, Bitmap

FORMATS = "PNG", "JPEG", "WEBP", "BMP", "GIF", "TGA"  # Pillow would hand some others to another program
MOST_PIXELS = 8192 * 4096
MOST_BYTES = 64 * MEGABYTE


def rgb_of(code: str) -> tuple[int, ...] | None:
    """None for all but #rrggbb."""
    return tuple(bytes.fromhex(code[1:])) if re.fullmatch("#[0-9a-fA-F]{6}", code) else None


def pixels_in(image: Image.Image | None) -> int:
    return image.width * image.height if image else 1


@cached(LRUCache(MOST_PIXELS, pixels_in), lock=Lock())
def _read(path: Path, version: tuple[int, ...]) -> Image.Image | None:
    """`version` tells a file that was saved again from the one in the cache."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as image:
            return image.convert("RGBA").convert("RGBa") if pixels_in(image) <= MOST_PIXELS else None
    except Exception:  # Pillow's decoders raise errors of many kinds
        return None


def sheet_of(source: Path | Bitmap) -> Image.Image | None:
    """All of an image, with premultiplied alpha."""
    if isinstance(source, Bitmap):
        return Image.frombytes("RGBA", (source.width, source.height), source.rgba).convert("RGBa")
    try:
        found = source.stat()
    except (OSError, ValueError):
        return None
    is_readable = source.is_file() and found.st_size <= MOST_BYTES  # a pipe would never end
    return _read(source, (found.st_ino, found.st_mtime_ns, found.st_size)) if is_readable else None


def part_of(sheet: Image.Image | None, art: Art) -> Image.Image | None:
    """None unless some of its box is on the sheet."""
    box = art.box
    if sheet is None or (box and not (box.within(*sheet.size) and box.width * box.height <= pixels_in(sheet))):
        return None
    part = sheet.crop(box) if box else sheet
    if key := rgb_of(art.colour_key):
        words = np.frombuffer(part.tobytes(), np.uint32)
        is_kept = words != np.frombuffer(bytes([*key, 255]), np.uint32)
        return Image.frombytes("RGBa", part.size, (words * is_kept).tobytes())
    return part
