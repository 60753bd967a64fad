"""The pictures that nodes draw. Art that cannot be read is left out."""

import re
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from levels.errors import InputError
from levels.maps.godot.geometry import Transform, as_points, corners
from levels.maps.godot.nodes import SPRITES, Node
from levels.maps.godot.poses import control_box
from levels.maps.godot.resources import Resource, Vectors
from levels.maps.model import Art, Bitmap, Sprites
from levels.shapes import Box

DRAWN = *SPRITES, "Polygon2D", "ColorRect", "TextureRect", "NinePatchRect"
WHITE = 1.0, 1.0, 1.0, 1.0
WRAPPED = "atlas", "diffuse_texture", "frame_0/texture"  # of an atlas, canvas or animated texture
MOST_WRAPPINGS = 4  # of a texture in other textures
MOST_REPEATS = 1024  # of one picture
LONGEST_POLYGON = 512  # pixels, in the picture that is made of one
IMAGE_FORMATS = "PNG", "WEBP", "JPEG", "BMP", "TGA"
SVG_HEADER_BYTES = 4096

_SVG_TAG = re.compile(rb"<svg\s[^>]*")
_SVG_LENGTH = re.compile(
    rb"""\s(width|height|viewBox)=["'](?:[-\d.]+[ ,]+){0,2}(\d+\.?\d*)[ ,]*(\d+\.?\d*)?(?:px)?["']"""
)


class Texture(NamedTuple):
    path: Path
    corner: complex = 0j
    size: complex = 0j  # none if the image is missing

    def part(self, corner: complex, size: complex) -> "Texture":
        return Texture(self.path, self.corner + corner, size)

    @property
    def art(self) -> Art:
        first, last = self.corner, self.corner + self.size
        return Art(self.path, Box(round(first.real), round(first.imag), round(last.real), round(last.imag)))


class Picture(NamedTuple):
    art: Art
    frame: Transform  # from the unit square
    places: Vectors = np.zeros(1, complex)  # it is drawn at each of these offsets
    opacity: float = 1

    def under(self, transform: Transform) -> "Picture":
        return Picture(self.art, transform @ self.frame, transform.turned(self.places), self.opacity)

    @property
    def sprites(self) -> Sprites:
        across, down = as_points([self.frame.x, self.frame.y]).tolist()
        return Sprites(self.art, as_points(self.frame.origin + self.places), tuple(across), tuple(down), self.opacity)


def scaled(vector: complex, by: complex) -> complex:
    return complex(vector.real * by.real, vector.imag * by.imag)


def region_of(holder: Resource, key: str) -> tuple[complex, complex]:
    left, top, width, height = holder.numbers(key, (0, 0, 0, 0))
    return complex(left, top), complex(width, height)


def colour_of(holder: Resource, key: str, default: tuple[float, ...] = WHITE) -> bytes:
    return bytes(round(255 * min(max(it, 0), 1)) for it in holder.numbers(key, default))


def opacity_of(holder: Resource, key: str) -> float:
    return min(max(holder.numbers(key, WHITE)[3], 0), 1)


def repeats(step: complex, size: complex) -> Vectors:
    """Offsets at which a picture fills a box. It repeats only along an axis on which it has a step."""
    columns, rows = (
        np.arange(min(max(np.ceil(length / it), 1), MOST_REPEATS)) * it if it >= 1 else np.zeros(1)
        for it, length in ((step.real, size.real), (step.imag, size.imag))
    )
    return np.asarray(columns + 1j * rows[: MOST_REPEATS // len(columns), None], complex).ravel()


def _svg_size(path: Path) -> complex:
    with path.open("rb") as file:
        tag = _SVG_TAG.search(file.read(SVG_HEADER_BYTES))
    lengths = {
        name: (float(first), float(second or 0)) for name, first, second in _SVG_LENGTH.findall(tag[0] if tag else b"")
    }
    if b"width" in lengths and b"height" in lengths:
        return complex(lengths[b"width"][0], lengths[b"height"][0])
    return complex(*lengths.get(b"viewBox", (0, 0)))


def _image_size(path: Path) -> complex:
    with suppress(OSError, ValueError, Image.DecompressionBombError), warnings.catch_warnings(action="ignore"):
        if path.is_file() and path.suffix.lower() == ".svg":
            return _svg_size(path)
        if path.is_file():
            with Image.open(path, formats=IMAGE_FORMATS) as image:
                return complex(*image.size)
    return 0j


def _filled(node: Node) -> Picture | None:
    """A Polygon2D, in its colour."""
    if len(points := node.vectors("polygon") + node.vector("offset")) < 3:
        return None
    first, last = corners(points)
    if not (size := last - first).real * size.imag:
        return None
    zoom = min(LONGEST_POLYGON / max(size.real, size.imag), 1)
    image = Image.new("RGBA", (max(round(size.real * zoom), 1), max(round(size.imag * zoom), 1)))
    node.file.project.spend(image.width * image.height // 1024)
    ImageDraw.Draw(image).polygon(as_points((points - first) * zoom).ravel().tolist(), tuple(colour_of(node, "color")))
    return Picture(Art(Bitmap(*image.size, image.tobytes()), None), Transform.of_box(first, size))


class Textures:
    def __init__(self) -> None:
        self._sizes: dict[Path, complex] = {}

    def texture(self, holder: Resource, value: Any, depth: int = 0) -> Texture | None:
        project = holder.file.project
        with suppress(InputError):
            if (path := project.path_of(value)) and path.suffix.lower() not in (".tres", ".res"):
                if path not in self._sizes:
                    self._sizes[path] = _image_size(path)
                return Texture(path, 0j, self._sizes[path])
            if depth < MOST_WRAPPINGS and (wrapper := project.resource(value)):
                inner = next((wrapper.values[it] for it in WRAPPED if it in wrapper.values), None)
                whole, (corner, size) = self.texture(wrapper, inner, depth + 1), region_of(wrapper, "region")
                return whole.part(corner, size) if whole and size else whole
        return None

    def _first_frame(self, node: Node) -> Texture | None:
        with suppress(InputError):
            if frames := node.resource("frames" if node.file.is_godot_3 else "sprite_frames"):
                animations = {it.text("name"): it for it in map(frames.nested, frames.items("animations"))}
                names = node.text("autoplay"), node.text("animation"), "default", *animations
                for first in (it for name in names if name in animations for it in animations[name].items("frames")):
                    return self.texture(frames, first.get("texture") if isinstance(first, dict) else first)
        return None

    def _of_sprite(self, node: Node) -> Picture | None:
        texture = self.texture(node, node.values.get("texture")) if node.kind == "Sprite2D" else self._first_frame(node)
        if texture is None:
            return None
        whole = texture
        if node.flag("region_enabled"):
            texture = texture.part(*region_of(node, "region_rect"))
        if node.kind == "Sprite2D":
            columns, rows = (max(int(node.number(it, 1)), 1) for it in ("hframes", "vframes"))
            size = scaled(texture.size, complex(1 / columns, 1 / rows))
            row, column = divmod(node.integer("frame") % (columns * rows), columns)
            texture = texture.part(scaled(size, complex(column, row)), size)
        if (size := texture.size).real < 1 or size.imag < 1:
            return None
        middle = node.vector("offset") + (0 if node.flag("centered", True) else size / 2)
        flips = Transform.of_flips(node.flag("flip_h"), node.flag("flip_v")).shifted(middle)
        if whole.size and (size.real > whole.size.real or size.imag > whole.size.imag):
            step = complex(min(size.real, whole.size.real), min(size.imag, whole.size.imag))
            return _tiled(whole.part(0, step), -size / 2, size).under(flips)
        return Picture(texture.art, flips @ Transform.of_box(-size / 2, size))

    def _of_control(self, node: Node) -> Picture | None:
        _, size = control_box(node)
        if node.kind == "ColorRect":
            is_shown = size.real > 0 and size.imag > 0 and "material" not in node.values
            return (
                Picture(Art(Bitmap(1, 1, colour_of(node, "color")), None), Transform.of_box(0, size))
                if is_shown
                else None
            )
        if (texture := self.texture(node, node.values.get("texture"))) is None or not texture.size:
            return None
        if (region := region_of(node, "region_rect"))[1]:
            texture = texture.part(*region)
        size = size if size.real > 0 and size.imag > 0 else texture.size
        if node.integer("stretch_mode") == (2 if node.file.is_godot_3 else 1):
            return _tiled(texture, 0, size)
        return Picture(texture.art, Transform.of_box(0, size))

    def picture(self, node: Node) -> Picture | None:
        """In the node's own space."""
        if node.kind in SPRITES:
            return self._of_sprite(node)
        return _filled(node) if node.kind == "Polygon2D" else self._of_control(node) if node.kind in DRAWN else None


def _tiled(texture: Texture, corner: complex, size: complex) -> Picture:
    """Stretched a little, so that a whole number of copies fits."""
    counts = (
        max(round(size.real / max(texture.size.real, 1)), 1),
        max(round(size.imag / max(texture.size.imag, 1)), 1),
    )
    step = scaled(size, complex(1 / counts[0], 1 / counts[1]))
    return Picture(texture.art, Transform.of_box(corner, step), repeats(step, size - step / 2))
