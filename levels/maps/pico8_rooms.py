"""How a cart's map is cut into levels, and their names: `map` for all of it, `16x16/x32_y0` for a room."""

import re
from collections.abc import Collection

import numpy as np

from levels.maps.pico8_cart import MAP_COLUMNS, MAP_ROWS, SPRITES, Bytes
from levels.shapes import Box, connected

WHOLE = "map"
SCREEN = 16  # tiles a side
USUAL_SIZES = (16, 16), (32, 16), (16, 32), (32, 32), (64, 16), (16, 64), (64, 32), (128, 16), (128, 32)
MOST_ROOMS = 0.75  # the share of them that must bear out a size
FEWEST_ROOMS = 6  # to go by a tile that the code does not name, since fewer may hold one each by chance
MOST_STARTS = 256
SMALLEST_CUT = 4  # tiles a side

_SIZE = re.compile(r"([0-9]{1,3})x([0-9]{1,3})")
_ROOM = re.compile(rf"{_SIZE.pattern}/x([0-9]{{1,3}})_y([0-9]{{1,3}})")


def name_of(room: Box) -> str:
    return f"{room.width}x{room.height}/x{room.left}_y{room.top}"


def inside(tiles: Bytes, room: Box) -> Bytes:
    return tiles[room.top : room.bottom, room.left : room.right]


def size_named(name: str) -> tuple[int, int] | None:
    width, height = map(int, found.groups()) if (found := _SIZE.fullmatch(name)) else (0, 0)
    return (width, height) if SMALLEST_CUT <= width <= MAP_COLUMNS and SMALLEST_CUT <= height <= MAP_ROWS else None


def room_named(name: str) -> Box | None:
    width, height, left, top = map(int, found.groups()) if (found := _ROOM.fullmatch(name)) else (0, 0, 0, 0)
    room = Box(left, top, left + width, top + height)
    return room if width and height and room.right <= MAP_COLUMNS and room.bottom <= MAP_ROWS else None


def whole_of(tiles: Bytes) -> Box:
    """From the map's corner, so that its coordinates are PICO-8's, to the last screen with a tile."""
    right, bottom = (int(np.flatnonzero(tiles.any(axis=axis)).max(initial=0)) // SCREEN + 1 for axis in (0, 1))
    return Box(0, 0, SCREEN * right, SCREEN * bottom)


def rooms_of(tiles: Bytes, width: int, height: int) -> list[Box]:
    """Those that are not empty, in reading order. The map's edge cuts the last ones short."""
    rooms = (
        Box(left, top, min(left + width, MAP_COLUMNS), min(top + height, MAP_ROWS))
        for top in range(0, MAP_ROWS, height)
        for left in range(0, MAP_COLUMNS, width)
    )
    return [room for room in rooms if inside(tiles, room).any()]


def _share_with_one(tiles: Bytes, rooms: list[Box], players: Collection[int]) -> float:
    """Of the rooms, those that hold a start exactly once. Any tile may be it, if the code names none."""
    counts = np.array([np.bincount(inside(tiles, room).ravel(), minlength=SPRITES) for room in rooms])
    starts = counts[:, list(players)].sum(axis=1, keepdims=True) if players else counts[:, 1:]
    if len(rooms) < (2 if players else FEWEST_ROOMS):
        return 0
    return float(((starts == 1).mean(axis=0) - (starts > 1).mean(axis=0)).max())


def _is_walled(room: Bytes, solids: Collection[int]) -> bool:
    is_wall = np.isin(room, list(solids)) if solids else room > 0
    return bool(is_wall[:, [0, -1]].all() and is_wall[1:-1, 1:-1].mean() < 0.5)


def _walled_spaces(tiles: Bytes, players: Collection[int], solids: Collection[int]) -> list[Box]:
    """Around each start that has an open space to itself, with its walls. None unless most starts have."""
    walls, is_start, rooms = np.isin(tiles, list(solids)).astype(np.uint8), np.isin(tiles, list(players)), []
    for y, x in (starts := np.argwhere(is_start)[:MOST_STARTS].tolist()):
        columns, rows = connected(walls, (x, y))
        room = Box.between((int(columns.min()), int(rows.min())), (int(columns.max()), int(rows.max()))).grown(1)
        if is_start[rows, columns].sum() == 1 and (cut := room.within(MAP_COLUMNS, MAP_ROWS)):
            rooms.append(cut)
    return sorted(rooms, key=lambda it: (it.top, it.left)) if len(rooms) >= MOST_ROOMS * len(starts) else []


def _is_cut_through(space: Box, rooms: list[Box]) -> bool:
    return sum(it.meets(space.grown(-1)) for it in rooms) > 1


def likely_rooms(tiles: Bytes, players: Collection[int], solids: Collection[int]) -> list[Box]:
    """None, unless the map shows itself to be separate levels: each has one start, or walls down both sides."""
    players = [it for it in players if (tiles == it).any()]
    if np.isin(tiles, players).sum() == 1 or not tiles.any():
        return []
    cuts = [rooms_of(tiles, *size) for size in USUAL_SIZES]
    shares = [_share_with_one(tiles, rooms, players) for rooms in cuts]
    spaces = _walled_spaces(tiles, players, solids)
    if any(_is_cut_through(it, cuts[shares.index(max(shares))]) for it in spaces):
        return spaces
    if (best := max(shares)) >= (0.5 if players else MOST_ROOMS):
        return cuts[shares.index(best)]
    screens = cuts[0]
    is_walled = np.mean([_is_walled(inside(tiles, it), solids) for it in screens]) >= MOST_ROOMS
    return screens if is_walled and screens[1:] else []
