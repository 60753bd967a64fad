"""A PICO-8 cart in its text form: the code, the sprite sheet, the sprites' flags and the map."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from levels.errors import InputError
from levels.file_names import as_spelt
from levels.files import MEGABYTE, read_bytes
from levels.maps.model import Bitmap
from levels.shapes import Box

MOST_BYTES = 2 * MEGABYTE  # for a cart, and again for all that it includes; PICO-8 itself holds a tenth of that
MOST_INCLUDES = 256
SPRITES, SPRITE_PIXELS, SHEET_PIXELS = 256, 8, 128
SPRITES_ACROSS = SHEET_PIXELS // SPRITE_PIXELS
MAP_COLUMNS, MAP_ROWS, OWN_ROWS = 128, 64, 32  # the other rows share their memory with the sheet's lower half
BAND_ROWS = 4  # of the map, which take the memory of one row of sprites
PALETTE = bytes.fromhex(
    "000000 1d2b53 7e2553 008751 ab5236 5f574f c2c3c7 fff1e8 ff004d ffa300 ffec27 00e436 29adff 83769c ff77a8 ffccaa"
)

Bytes = NDArray[np.uint8]

_SECTION = re.compile(r"__([a-z][\w:]*)__")
_INCLUDE = re.compile(r"^[ \t]*#include[ \t]+([^\s:]+\.(?:lua|p8|txt))\b", re.MULTILINE | re.IGNORECASE)
_NOT_HEX = re.compile(r"[^0-9a-fA-F]")
_Sections = dict[str, list[tuple[int, str]]]  # each line with its number


class Cart(NamedTuple):
    pixels: Bytes  # [y, x] -> colour
    flags: Bytes  # [sprite] -> a bit for each flag
    tiles: Bytes  # [row, column] -> sprite, taking all of the shared memory for map
    is_map_row: NDArray[np.bool_]  # false where the shared memory holds sprites

    @property
    def map(self) -> Bytes:
        return np.where(self.is_map_row[:, None], self.tiles, 0).astype(np.uint8)

    def sheet(self) -> Bitmap:
        """Black is transparent, as it is unless a game says otherwise."""
        colours = np.frombuffer(PALETTE, np.uint8).reshape(-1, 3)[self.pixels]
        rgba = np.dstack([colours, np.where(self.pixels, 255, 0)]).astype(np.uint8)
        return Bitmap(SHEET_PIXELS, SHEET_PIXELS, rgba.tobytes())


def box_of(sprite: int) -> Box:
    """In the sheet's pixels."""
    top, left = (SPRITE_PIXELS * it for it in divmod(sprite, SPRITES_ACROSS))
    return Box(left, top, left + SPRITE_PIXELS, top + SPRITE_PIXELS)


def _sections(data: bytes) -> _Sections:
    """Only ASCII matters here. Older carts hold their symbols as single bytes, and newer ones as UTF-8."""
    sections: _Sections = {}
    lines: list[tuple[int, str]] = []
    for number, raw in enumerate(data.removeprefix(b"\xef\xbb\xbf").splitlines(), 1):
        if heading := _SECTION.fullmatch(line := raw.rstrip().decode("latin-1")):
            lines = sections.setdefault(heading[1], [])
        else:
            lines.append((number, line))
    return sections


def _digits(sections: _Sections, name: str, rows: int, columns: int, path: Path) -> Bytes:
    """PICO-8 leaves out the last lines of a section when they are all zeros."""
    lines = [(number, line) for number, line in sections.get(name, ()) if line]
    remedy = "Save the cart again in PICO-8."
    for number, line in lines:
        if wrong := _NOT_HEX.search(line):
            raise InputError(f"{wrong[0]!r} in __{name}__ is not a hex digit", remedy, path, number, wrong.end())
        if len(line) != columns:
            raise InputError(f"this line of __{name}__ has {len(line)} digits, not {columns}", remedy, path, number)
    if len(lines) > rows:
        raise InputError(f"__{name}__ has over {rows} lines", remedy, path, lines[rows][0])
    text = "".join(line for _, line in lines).ljust(rows * columns, "0")
    return np.frombuffer(bytes.fromhex("0" + "0".join(text)), np.uint8).reshape(rows, columns)


def _joined(high: Bytes, low: Bytes) -> Bytes:
    return (16 * high + low).astype(np.uint8)


def _is_map(band: Bytes, first_sprite: int, used: Bytes, is_drawn: NDArray[np.bool_]) -> bool:
    """Whether the memory of a row of sprites holds map. `used` are the sprites in the map's own half."""
    filled = band[band > 0]
    if not filled.size:
        return True
    familiar = np.isin(filled, used).mean()
    if np.isin(first_sprite + np.arange(SPRITES_ACROSS), used).any():
        return bool(familiar >= 0.95)

    def alike(distance: int) -> float:
        return float(((band[distance:] == band[:-distance]) & (band[distance:] > 0)).sum() / filled.size)

    # A byte tends to equal the one below it. That is 64 bytes on in a picture, and 128 in a map.
    has_rows_of_a_map = alike(MAP_COLUMNS // 2) <= max(0.6 * alike(MAP_COLUMNS), 0.15)
    return bool(familiar >= 0.5 or (has_rows_of_a_map and is_drawn[filled].mean() >= 0.9))


def parse_cart(data: bytes, path: Path) -> Cart:
    sections = _sections(data)
    if sections.keys().isdisjoint(("lua", "gfx", "map")):
        raise InputError("this is not a PICO-8 cart in text form", "Load it in PICO-8, and type: save game.p8", path)
    pixels = _digits(sections, "gfx", SHEET_PIXELS, SHEET_PIXELS, path)
    flags, own = (
        _joined(digits[:, ::2], digits[:, 1::2])
        for digits in (_digits(sections, name, rows, 256, path) for name, rows in (("gff", 2), ("map", OWN_ROWS)))
    )
    lower = pixels[SHEET_PIXELS // 2 :]
    bands = _joined(lower[:, 1::2], lower[:, ::2]).reshape(-1, BAND_ROWS * MAP_COLUMNS)  # the left pixel is the low one
    is_drawn = pixels.reshape(SPRITES_ACROSS, SPRITE_PIXELS, SPRITES_ACROSS, SPRITE_PIXELS).any(axis=(1, 3)).ravel()
    firsts, used = range(SPRITES // 2, SPRITES, SPRITES_ACROSS), np.unique(own)
    is_map = [_is_map(band, first, used, is_drawn) for band, first in zip(bands, firsts, strict=True)]
    is_map_row = np.concatenate([np.ones(OWN_ROWS, bool), np.repeat(is_map, BAND_ROWS)])
    return Cart(pixels, flags.ravel(), np.vstack([own, bands.reshape(-1, MAP_COLUMNS)]), is_map_row)


def _lua_in(data: bytes) -> str:
    return "\n".join(line for _, line in _sections(data).get("lua", ()))


def code_of(data: bytes, path: Path) -> Iterator[tuple[Path, str]]:
    """The cart's own, and then that of each file it includes. One that is missing has none."""
    yield path, (own := _lua_in(data))
    spent = 0
    for name in list(dict.fromkeys(_INCLUDE.findall(own)))[:MOST_INCLUDES]:
        file = as_spelt(path.parent, name.encode("latin-1").decode(errors="replace").replace("\\", "/"))
        try:
            included = read_bytes(file, MOST_BYTES) if file.is_file() else b""
        except OSError:
            continue
        if (spent := spent + len(included)) > MOST_BYTES:
            raise InputError("the files that it includes hold over 2 MB", "Check its #include lines.", path)
        yield file, _lua_in(included) if file.suffix.lower() == ".p8" else included.decode("latin-1")
