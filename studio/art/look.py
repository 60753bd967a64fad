"""A game's pixel art or smooth shapes, from its YAML file to arrays of RGBA."""

from collections.abc import Iterable
from functools import cache, lru_cache
from math import ceil
from pathlib import Path

import numpy as np
import yaml
from numpy.typing import NDArray
from PIL import Image

from engines.environment import Environment
from engines.game import Game
from levels.legend import STARTS, WATER, Legend, Role, Side, Tiles
from levels.roads import approaches
from levels.shapes import Box
from levels.yaml_file import FormatVersion, Strict
from resources import RESOURCES
from studio.art import drawings

Pixels = NDArray[np.uint8]  # [row, column, RGBA]

TILE_PIXELS = 16
SMOOTH_PIXELS = 64  # of a sprite of shapes, unless a size is asked for
CLEAR = "."
LETTERS_A_LOOK = 0x100  # the letters of each look that is borrowed from are moved up by this, so that none clash
IN_WATER = " in water"  # ends the name of a sprite that is drawn over it


class _Sprite(Strict):
    pixels: str = ""  # rows of palette letters, standing on the sprite's lower edge
    from_top: bool = False  # or hanging from its upper edge
    symmetric: bool = False  # the rows give only the left half
    base: str | None = None  # a sprite to draw these pixels over
    wearing: str | None = None  # and one to draw over them
    borrowed_from: str | None = None  # a shipped look, whose pixels of the same name these are, in its colours
    recolour: dict[str, str] = {}
    top: str | None = None  # a tile's sprite when the tile above is another
    unsupported: str | None = None  # and when there is no floor below
    size: float = 1  # tiles a side at which the editor draws this tile, centred on its cell
    svg: str | None = None  # shapes in place of pixels, 100 units a side; a look has all of one or the other
    turn: float = 0  # degrees clockwise, of its shapes and their base; pixels turn in steps of 90
    joined: dict[str, str] = {}  # a tile's sprite by the `Side` from which road leads into it


class _LookFile(Strict):
    version: FormatVersion
    extends: str | None = None  # a shipped look, whose palette and sprites it adds to
    sky: tuple[str, str]  # top and bottom
    hills: bool = True  # behind the level, in play
    margin: tuple[int, int, int, int] = (0, 0, 0, 0)  # tiles kept in view: left of the level, above, right, below
    palette: dict[str, str] = {}
    sprites: dict[str, _Sprite]


def _read(path: Path) -> _LookFile:
    file = _LookFile.model_validate(yaml.load(path.read_bytes(), yaml.CSafeLoader))
    if file.extends:
        base = _shipped(file.extends)
        file = file.model_copy(update={"palette": base.palette | file.palette, "sprites": base.sprites | file.sprites})
    return _with_borrowed(file)


@cache
def _shipped(name: str) -> _LookFile:
    return _read(RESOURCES / "looks" / f"{name}.yaml")


def _with_borrowed(file: _LookFile) -> _LookFile:
    palette, sprites = dict(file.palette), dict(file.sprites)
    for look in dict.fromkeys(it.borrowed_from for it in file.sprites.values() if it.borrowed_from):
        other, shift = _shipped(look), max(map(ord, palette), default=0) + LETTERS_A_LOOK
        moved = {letter: chr(ord(letter) + shift) for letter in other.palette}
        palette |= {moved[letter]: colour for letter, colour in other.palette.items()}
        for name, sprite in file.sprites.items():
            if sprite.borrowed_from == look:
                pixels = "\n".join(map("".join, _letters(other.sprites, name)))
                changes = {"pixels": pixels, "recolour": moved | sprite.recolour, "borrowed_from": None}
                sprites[name] = sprite.model_copy(update=changes)
    return file.model_copy(update={"palette": palette, "sprites": sprites})


def _with_lookalikes(file: _LookFile, legend: Legend) -> _LookFile:
    """A tile with no sprite of its own name gets the one that it looks like."""
    lacking = {
        tile.name: file.sprites[tile.looks_like]
        for tile in legend.tiles
        if tile.looks_like and tile.name not in file.sprites
    }
    return file.model_copy(update={"sprites": file.sprites | lacking})


def _letters(sprites: dict[str, _Sprite], name: str) -> NDArray[np.str_]:
    sprite = sprites[name]
    rows = [row + row[::-1] if sprite.symmetric else row for row in sprite.pixels.split()]
    if any(len(row) != TILE_PIXELS for row in rows) or len(rows) > TILE_PIXELS:
        raise ValueError(f"the sprite '{name}' is not {TILE_PIXELS} pixels wide, or is taller")
    blank = [CLEAR * TILE_PIXELS] * (TILE_PIXELS - len(rows))
    letters = np.array([list(row) for row in (rows + blank if sprite.from_top else blank + rows)])
    if sprite.base:
        letters = np.where(letters == CLEAR, _letters(sprites, sprite.base), letters)
    if sprite.wearing:
        worn = _letters(sprites, sprite.wearing)
        letters = np.where(worn == CLEAR, letters, worn)
    letters = np.rot90(letters, -round(sprite.turn / 90))
    return np.array([[sprite.recolour.get(letter, letter) for letter in row] for row in letters.tolist()])


def _pixel_atlas(file: _LookFile) -> Pixels:
    colours = {letter: tuple(bytes.fromhex(code[1:].ljust(8, "f"))) for letter, code in file.palette.items()}
    colours[CLEAR] = (0, 0, 0, 0)
    used, positions = np.unique([_letters(file.sprites, name) for name in file.sprites], return_inverse=True)
    return np.array([colours[letter] for letter in used], np.uint8)[positions]


def _shapes(sprites: dict[str, _Sprite], name: str) -> str:
    sprite = sprites[name]
    return drawings.turned((_shapes(sprites, sprite.base) if sprite.base else "") + (sprite.svg or ""), sprite.turn)


@lru_cache(maxsize=6)
def _smooth_atlas(shapes: tuple[str, ...], size: int) -> Pixels:
    return np.array([drawings.rendered(it, size) for it in shapes])


class Look:
    def __init__(self, path: Path, game: Game) -> None:
        file = _with_lookalikes(_read(path), game.legend)
        self.sky, self.has_hills, self._margin = file.sky, file.hills, file.margin
        self.numbers = {name: number for number, name in enumerate(file.sprites)}
        self.names, self.sizes = list(file.sprites), np.array([sprite.size for sprite in file.sprites.values()])
        self.is_smooth = any(sprite.svg for sprite in file.sprites.values())
        self._shapes = tuple(_shapes(file.sprites, name) for name in file.sprites)
        self.atlas = _smooth_atlas(self._shapes, SMOOTH_PIXELS) if self.is_smooth else _pixel_atlas(file)
        self._legend = game.legend
        tiles = game.legend.tiles
        self._plain = np.array([self.numbers[tile.name] for tile in tiles])
        self._top = np.array([self.numbers[file.sprites[tile.name].top or tile.name] for tile in tiles])
        self._unsupported = np.array([self.numbers[file.sprites[it.name].unsupported or it.name] for it in tiles])
        self._is_floor = np.array([tile.role in (Role.SOLID, Role.PLATFORM) for tile in tiles])
        self._is_actor = np.array([tile.role in (*STARTS, Role.ENEMY) for tile in tiles])
        self._joined = self._plain[:, None].repeat(Side.ANY + 1, axis=1)
        for code, tile in enumerate(tiles):
            for side, name in file.sprites[tile.name].joined.items():
                self._joined[code, Side[side.upper()]] = self.numbers[name]
        self._wet = np.arange(len(self.atlas))  # each sprite as it is in water
        if WATER in game.legend.codes and not self.is_smooth:
            self._add_wet_sprites([it.name for it in tiles if it.role is not Role.SOLID and it.name != WATER])
        self._shrunk = {TILE_PIXELS: self.atlas}

    def _add_wet_sprites(self, names: list[str]) -> None:
        water = Image.fromarray(self.sprite(WATER))
        wet = [Image.alpha_composite(water, Image.fromarray(self.sprite(name))) for name in names]
        self._wet[[self.numbers[it] for it in names]] = len(self.atlas) + np.arange(len(names))
        self.names += [name + IN_WATER for name in names]
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.atlas, self.sizes = np.concatenate([self.atlas, wet]), np.append(self.sizes, [1] * len(names))

    def _submerged(self, tiles: Tiles, box: Box) -> NDArray[np.bool_]:
        """Of the box and the row above it."""
        top, left = max(box.top - 2, 0), max(box.left - 1, 0)
        near = np.pad(self._legend.submerged(tiles[top : box.bottom, left : box.right + 1]), ((1, 0), (0, 0)))
        return near[box.top - top :, box.left - left : box.right - left]

    def framing(self, level: Box) -> Box:
        """All that is worth showing of a level with these bounds."""
        left, top, right, bottom = self._margin
        return Box(level.left - left, level.top - top, level.right + right, level.bottom + bottom)

    def sprite(self, name: str) -> Pixels:
        return np.asarray(self.atlas[self.numbers[name]])

    def sprite_for(self, number: int, size: int) -> Pixels:
        """To be shown at this size: shapes are drawn at it, and pixels are left to be scaled."""
        return drawings.rendered(self._shapes[number], size) if self.is_smooth else self.atlas[number]

    def image(self, name: str, pixels: int, mirrored: bool = False) -> Image.Image:
        return _image(self, name, pixels, mirrored)

    def detail_for(self, zoom: float) -> int:
        """The pixels per tile at which to compose a picture that is shown at `zoom` pixels per tile."""
        if self.is_smooth:
            return max(round(zoom), 1)
        return next(size for size in (16, 8, 4, 2, 1) if size <= zoom * 1.4 or size == 1)

    def around(self, box: Box) -> Box:
        """With the cells whose sprites reach into it."""
        reach = ceil((self.sizes.max() - 1) / 2)
        return Box(box.left - reach, box.top - reach, box.right + reach, box.bottom + reach)

    def sprite_numbers(self, tiles: Tiles, box: Box, with_actors: bool = True) -> NDArray[np.int64]:
        """[row, column] of the box -> its sprite. Without actors, spawns and enemies are air."""
        rows, columns = np.arange(box.top, box.bottom), slice(box.left, box.right)
        own, above, below = (tiles[np.clip(rows + dy, 0, len(tiles) - 1), columns] for dy in (0, -1, 1))
        is_covered = (above == own) | (
            self._is_floor[above] & self._is_floor[own] & (self._top[above] == self._plain[above])
        )
        numbers = np.where(is_covered & (rows > 0)[:, None], self._plain[own], self._top[own])
        is_hanging = (
            ~self._is_floor[below] & (rows < len(tiles) - 1)[:, None] & (self._unsupported[own] != self._plain[own])
        )
        numbers = np.where(is_hanging, self._unsupported[own], numbers)
        if self._legend.has_roads:
            top, left = max(box.top - 1, 0), max(box.left - 1, 0)
            sides = approaches(self._legend, tiles[top : box.bottom + 1, left : box.right + 1])
            numbers = self._joined[own, sides[box.moved(-left, -top).slices]]
        numbers = numbers if with_actors else np.where(self._is_actor[own], self.numbers["air"], numbers)
        if WATER in self._legend.codes:
            is_water, submerged = own == self._legend.codes[WATER], self._submerged(tiles, box)
            numbers = np.where(is_water & (submerged[:-1] | self._is_floor[above]), self._plain[own], numbers)
            numbers = np.where(submerged[1:], self._wet[numbers], numbers)
        return numbers

    def numbers_in_play(self, tiles: Tiles, box: Box, changed: Iterable[tuple[int, int, str]]) -> NDArray[np.int64]:
        """As `sprite_numbers`, with the tiles that a player has changed, and without actors."""
        numbers = self.sprite_numbers(tiles, box, with_actors=False)
        for x, y, name in changed:
            if box.holds((x, y)):
                at, number = (y - box.top, x - box.left), self.numbers[name]
                numbers[at] = self._wet[number] if self.names[numbers[at]].endswith(IN_WATER) else number
        return numbers

    def picture(self, numbers: NDArray[np.int64], tile_pixels: int = TILE_PIXELS) -> Pixels:
        """`tile_pixels` comes from `detail_for`."""
        words = self._atlas_at(tile_pixels).view(np.uint32)[..., 0]
        rows, columns = numbers.shape
        joined = words[numbers].transpose(0, 2, 1, 3).reshape(rows * tile_pixels, columns * tile_pixels)
        return np.ascontiguousarray(joined).view(np.uint8).reshape(*joined.shape, 4)

    def _atlas_at(self, size: int) -> Pixels:
        if self.is_smooth:
            return _smooth_atlas(self._shapes, size)
        if size not in self._shrunk:
            blocks = self.atlas.reshape(len(self.atlas), size, TILE_PIXELS // size, size, TILE_PIXELS // size, 4)
            alpha = blocks[..., 3:].astype(float)
            colour = (blocks[..., :3] * alpha).sum(axis=(2, 4)) / np.maximum(alpha.sum(axis=(2, 4)), 1)
            self._shrunk[size] = np.concatenate([colour, alpha.mean(axis=(2, 4))], axis=-1).astype(np.uint8)
        return self._shrunk[size]


@lru_cache(maxsize=512)
def _image(look: Look, name: str, pixels: int, mirrored: bool) -> Image.Image:
    drawn = Image.fromarray(look.sprite_for(look.numbers[name], pixels)[:, :: -1 if mirrored else 1].copy())
    return drawn.resize((pixels, pixels), Image.Resampling.NEAREST if pixels >= drawn.width else Image.Resampling.BOX)


@cache
def look_of(game: Game) -> Look:
    return Look(game.look, game)


def whole_of(env: Environment) -> Box:
    return look_of(env.game).framing(Box(0, 0, env.level.columns, env.level.rows))
