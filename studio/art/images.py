"""Reads the images that a map names. One that is missing, damaged or too large is simply not at hand."""

import warnings
from pathlib import Path
from threading import Lock

from cachetools import LRUCache, cached
from PIL import Image

from levels.files import MEGABYTE
from levels.maps.model import Art, Bitmap

FORMATS = "PNG", "JPEG", "WEBP", "BMP", "GIF", "TGA"  # Pillow would hand some others to another program
MOST_PIXELS = 8192 * 4096
MOST_BYTES = 64 * MEGABYTE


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
    if sheet is None or art.box is None:
        return sheet
    is_on_it = art.box.within(*sheet.size) and art.box.width * art.box.height <= pixels_in(sheet)
    return sheet.crop(art.box) if is_on_it else None
