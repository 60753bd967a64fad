"""Reads a PICO-8 cart's map, whole or a room at a time."""

from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from levels.errors import InputError
from levels.files import read_bytes
from levels.maps.addresses import file_of
from levels.maps.model import Art, Cells, Collider, Layer, MapLevel, Thing, groups_of
from levels.maps.pico8_cart import MOST_BYTES, SPRITE_PIXELS, SPRITES, box_of, code_of, parse_cart
from levels.maps.pico8_code import HAZARD, PLAYER, SOLID, clues_in
from levels.maps.pico8_rooms import (
    SCREEN,
    WHOLE,
    inside,
    likely_rooms,
    name_of,
    room_named,
    rooms_of,
    size_named,
    whole_of,
)
from levels.shapes import Box

SHEET, LAYER = "sprite", "map"
FLAGS = range(8)
LEAST_SOLID = 0.1  # of a map's tiles


class _Game:
    """All that a cart's rooms share."""

    def __init__(self, data: bytes, path: Path, lua: str) -> None:
        self.cart, self._clues = parse_cart(data, path), clues_in(lua)
        self._sheet, self._likely_solid = self.cart.sheet(), self._likely_solid_flag()
        self.things = {sprite: self._thing(sprite) for sprite in range(1, SPRITES)}

    def _likely_solid_flag(self) -> int | None:
        """If the code names no solid flag: the first that it tests, to no known end, and that much of the map has."""
        tested, flags = self._clues.of_flags, self.cart.flags[self.cart.map[self.cart.map > 0]]
        if self._clues.has_a_solid_flag or not flags.size:
            return None
        unexplained = (flag for flag in sorted(tested) or FLAGS if not tested.get(flag))
        return next((flag for flag in unexplained if (flags >> flag & 1).mean() >= LEAST_SOLID), None)

    def _thing(self, sprite: int) -> Thing:
        flags = [flag for flag in FLAGS if self.cart.flags[sprite] >> flag & 1]
        return Thing(
            "tiles",
            f"{SHEET}:{sprite}",
            label=self._clues.names.get(sprite, ""),
            hints=self._clues.hints(sprite, flags) or ((SOLID,) if self._likely_solid in flags else ()),
            art=Art(self._sheet, box_of(sprite)),
            aliases=tuple(f"flag {flag}" for flag in flags),
            collides=self._clues.collides(sprite, flags),
        )

    def colliders(self, sprite: int) -> tuple[Collider, ...]:
        """Where the code says that only a part of a tile hurts, that is taken to be the part that is drawn."""
        rows, columns = np.nonzero(inside(self.cart.pixels, box_of(sprite)))
        if not (sprite in self._clues.partial and HAZARD in self.things[sprite].hints and rows.size):
            return ()
        (left, right), (top, bottom) = (
            (int(it.min()) / SPRITE_PIXELS, int(it.max() + 1) / SPRITE_PIXELS) for it in (columns, rows)
        )
        return (Collider(((left, top), (right, top), (right, bottom), (left, bottom))),)

    @cached_property
    def usual_names(self) -> list[str]:
        players = [sprite for sprite, it in self.things.items() if PLAYER in it.hints]
        solids = [sprite for sprite, it in self.things.items() if it.collides]
        return [name_of(room) for room in likely_rooms(self.cart.map, players, solids)] or [WHOLE]


_parsed = lru_cache(maxsize=4)(_Game)


def _game_in(file: Path) -> tuple[_Game, list[Path]]:
    """With the files that it was read from."""
    data = read_bytes(file, MOST_BYTES)
    code = dict(code_of(data, file))
    game = _parsed(data, file, "\n".join(code.values()))
    if not game.cart.tiles.any():
        remedy = "If its code builds the levels, have it print them as CSV with printh, and open that."
        raise InputError("this cart's map is empty", remedy, file)
    return game, list(code)


def _no_such_room(name: str, file: Path) -> InputError:
    remedy = (
        f"Name all of the map as {file.name}/{WHOLE}, its rooms of one size as {file.name}/16x16, "
        f"or one room as {file.name}/16x16/x32_y0. A map is 128 by 64 tiles."
    )
    return InputError(f"there is no level '{name}'", remedy, file)


def cart_levels(path: Path, listed_beside: list[Path]) -> list[Path]:
    """Of a cart, or of a size of room within it. A cart stays cut in the way that its project lists it."""
    game, _ = _game_in(file := file_of(path))
    if path != file:
        if (size := size_named(path.name)) is None or not (rooms := rooms_of(game.cart.map, *size)):
            raise _no_such_room(path.name, file)
        return [file / name_of(room) for room in rooms]
    listed = [it for it in listed_beside if file in it.parents]
    usual = [file / name for name in game.usual_names]
    chosen = [room for it in listed for room in (cart_levels(it, []) if size_named(it.name) else [it])]
    return usual if set(chosen) <= set(usual) else chosen


def _room_at(path: Path, game: _Game) -> Box:
    file = file_of(path)
    if len(levels := cart_levels(path, []) if path == file or size_named(path.name) else [path]) > 1:
        remedy = f"Name one, as in {levels[0].relative_to(file.parent).as_posix()}."
        raise InputError(f"this cart has {len(levels)} rooms", remedy, file)
    name = levels[0].relative_to(file).as_posix().lower()
    if (room := whole_of(game.cart.map) if name == WHOLE else room_named(name)) is None:
        raise _no_such_room(name, file)
    return room


def read_cart(path: Path) -> MapLevel:
    game, sources = _game_in(file_of(path))
    room = _room_at(path, game)
    level = MapLevel(path, Box(0, 0, room.width, room.height), sources=sources)
    level.tile_pixels, level.background = (SPRITE_PIXELS, SPRITE_PIXELS), "#000000"
    level.screen_tiles = SCREEN, SCREEN
    tiles, is_map_row = inside(game.cart.map, room), game.cart.is_map_row[room.top : room.bottom]
    if not tiles.any():  # whoever names such a room knows better
        tiles = inside(game.cart.tiles, room)
    elif not is_map_row.all():
        rows = room.top + np.flatnonzero(~is_map_row)
        level.remarks.append(f"Rows between {rows[0]} and {rows[-1]} of the map hold sprites, and are left empty.")
    cells = [
        Cells(game.things[sprite], places % room.width, places // room.width, colliders=game.colliders(sprite))
        for sprite, places in groups_of(tiles.ravel())
    ]
    level.layers = [Layer(LAYER, "tiles", cells, [])]
    return level
