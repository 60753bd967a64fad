"""Dialects: another tool's legend, physics, and defaults for spawn and goal."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from levels.errors import InputError, suggest
from levels.legend import AIR, Legend, Role, Tiles
from levels.text_grid import Glyphs
from levels.yaml_file import Strict, YamlFile
from resources import RESOURCES

NATIVE, PEAK = "playprobe", "peak"
SPACES = " \u00a0\u2007\u202f"  # air in every dialect; the last three are non-breaking
SPAWN_SEARCH_COLUMNS = 4
FIRST_SPARE = 0x100  # Ā; a tile whose character is taken gets the letter that is its code further on
_UNKNOWN = 255


class Caveat(Strict):
    """A way in which some tiles play differently here than in the other tool."""

    glyphs: str
    least: int = 1  # of them, for it to matter
    beside: str = ""  # it matters only in a level that also has one of these
    text: str


class Variant(Strict):
    """A character that is another tile among certain neighbours."""

    glyph: str
    tile: str
    under: str = ""  # where one of these is above it
    reach: int = 1  # by at most so many rows
    unless_beside: str = ""  # and wherever none of these is to its left or right

    def where(self, glyphs: Glyphs) -> NDArray[np.bool_]:
        applies, is_over = np.zeros(glyphs.shape, bool), np.isin(glyphs, list(self.under))
        for rows in range(1, self.reach + 1):
            applies[rows:] |= is_over[:-rows]
        if self.unless_beside:
            is_partner = np.isin(glyphs, list(self.unless_beside))
            applies[:, 1:-1] |= ~(is_partner[:, :-2] | is_partner[:, 2:])
        return np.asarray(applies & (glyphs == self.glyph))


class Reading(Strict):
    """How a dialect reads one game's files."""

    glyphs: dict[str, str]  # tile name -> its characters, the first being the one that we write
    physics: dict[str, Any] = {}
    has_still_enemies: bool = False
    spawn_defaults_to_left_floor: bool = False
    goal_defaults_to_last_column: bool = False
    goal_fills_its_column: bool = False
    under_a_solid: dict[str, str] = {}  # tile name -> what it is there
    variants: tuple[Variant, ...] = ()
    aliases: tuple[str, ...] = ()  # the other tool's names for the game
    caveats: tuple[Caveat, ...] = ()
    platform_caveat: str = ""
    short_row_caveat: str = ""
    config: dict[str, Any] = {}  # the keys of its YAML files, for the code that reads them


class _DialectFile(Strict):
    games: dict[str, Reading]


def dialect_names() -> list[str]:
    return [NATIVE, *sorted(path.stem for path in (RESOURCES / "dialects").glob("*.yaml"))]


@cache
def readings(name: str) -> dict[str, Reading]:
    """A dialect's reading of each game that it covers. Our own covers every game and lists none."""
    if name not in dialect_names():
        raise InputError(f"there is no dialect '{name}'", suggest(name, dialect_names()))
    return {} if name == NATIVE else YamlFile(RESOURCES / "dialects" / f"{name}.yaml").read(_DialectFile).games


def _spellings(legend: Legend, own: Mapping[str, str]) -> dict[str, str]:
    """Each tile's characters: the designer's own first, and then its usual one unless that is taken."""
    spellings, taken = {}, {*own, *(tile.glyph for tile in legend.tiles)}
    for code, tile in enumerate(legend.tiles):
        glyphs = "".join(glyph for glyph, name in own.items() if name == tile.name)
        glyphs += tile.glyph * (tile.glyph not in own)
        spares = (chr(it) for it in count(FIRST_SPARE + code, _UNKNOWN))
        spellings[tile.name] = glyphs or next(it for it in spares if it.isalpha() and it not in taken)
    return spellings


@dataclass(frozen=True)
class Dialect:
    """A dialect applied to one game's legend."""

    name: str
    legend: Legend
    reading: Reading = field(repr=False)
    own: Mapping[str, str] = field(default_factory=dict)  # the designer's characters -> tile names

    @classmethod
    def load(cls, name: str, game: str, legend: Legend, own: Mapping[str, str] | None = None) -> "Dialect":
        if name == NATIVE:
            return cls(name, legend, Reading(glyphs=_spellings(legend, own or {})), own or {})
        known = readings(name)
        if game not in known:
            raise InputError(f"the {name} dialect has no game '{game}'", suggest(game, known))
        return cls(name, legend, known[game])

    @cached_property
    def glyph_of(self) -> dict[int, str]:
        """The character that paints each tile which this dialect can write."""
        return {self.legend.codes[name]: glyphs[0] for name, glyphs in self.reading.glyphs.items()}

    @cached_property
    def meanings(self) -> dict[str, str]:
        """Each character's tile, by name."""
        return {glyph: name for name, glyphs in self.reading.glyphs.items() for glyph in glyphs}

    def spell(self, tiles: Tiles) -> Glyphs:
        """A tile that this dialect cannot write is left empty."""
        glyphs: Glyphs = np.array([self.glyph_of.get(code, "") for code in range(len(self.legend.tiles))])[tiles]
        return glyphs

    @property
    def implies_tiles(self) -> bool:
        reading = self.reading
        return (
            reading.spawn_defaults_to_left_floor
            or reading.goal_defaults_to_last_column
            or reading.goal_fills_its_column
            or bool(reading.under_a_solid or reading.variants)
        )

    @cached_property
    def _table(self) -> Tiles:
        """Code point -> tile. The last entry stands for every higher code point."""
        codes = dict.fromkeys(map(ord, SPACES), AIR)
        for name, glyphs in self.reading.glyphs.items():
            codes |= dict.fromkeys(map(ord, glyphs), self.legend.codes[name])
        table = np.full(max(codes) + 2, _UNKNOWN, np.uint8)
        table[list(codes)] = list(codes.values())
        return table

    def role_of(self, glyph: str) -> Role | None:
        code = self._table.take(ord(glyph), mode="clip")
        return None if code == _UNKNOWN else self.legend.tiles[code].role

    def read(self, glyphs: Glyphs, path: Path | None = None) -> Tiles:
        """The tiles as written, before any default spawn or goal."""
        tiles: Tiles = self._table.take(glyphs.view(np.uint32), mode="clip")
        if (tiles == _UNKNOWN).any():
            row, column = divmod(int(np.argmax(tiles == _UNKNOWN)), tiles.shape[1])
            known = " ".join("".join(self.reading.glyphs.values()))
            or_else = "give it a tile under 'legend', or " * (self.name == NATIVE)
            raise InputError(
                f"{str(glyphs[row, column])!r} is not a tile in the {self.name} dialect",
                f"Use one of {known} or {or_else}name the file's dialect ({', '.join(dialect_names())}).",
                path,
                row + 1,
                column + 1,
            )
        return tiles

    def complete(self, glyphs: Glyphs, path: Path | None = None) -> Tiles:
        """The tiles, with the spawn, the goal and whatever else this dialect implies."""
        written = self.read(glyphs, path)
        tiles, legend = written.copy(), self.legend
        if not (self.implies_tiles and tiles.any()):
            return tiles
        for variant in self.reading.variants:
            tiles[variant.where(glyphs)] = legend.codes[variant.tile]
        for name, there in self.reading.under_a_solid.items():
            tiles[1:][(written[1:] == legend.codes[name]) & legend.where(written[:-1], Role.SOLID)] = legend.codes[
                there
            ]
        finish = np.asarray(legend.where(tiles, Role.GOAL).any(axis=0))
        if self.reading.goal_defaults_to_last_column and not finish.any():
            finish[np.flatnonzero(tiles.any(axis=0))[-1]] = True
        if self.reading.goal_fills_its_column and finish.any():
            open_cells = legend.where(tiles, Role.EMPTY, Role.PICKUP, Role.ENEMY)
            open_cells[np.flatnonzero(tiles.any(axis=1))[-1] + 1 :] = False
            tiles[open_cells & finish] = legend.first(Role.GOAL)
        if self.reading.spawn_defaults_to_left_floor and not legend.where(tiles, Role.SPAWN).any():
            self._spawn_on_left_floor(tiles)
        return tiles

    def _spawn_on_left_floor(self, tiles: Tiles) -> None:
        """The lowest standing place near the left edge, which is under a roof and not on it."""
        legend = self.legend
        standing = legend.where(tiles[:-1], Role.EMPTY) & legend.where(tiles[1:], Role.SOLID, Role.PLATFORM)
        columns = np.flatnonzero(standing.any(axis=0))[:SPAWN_SEARCH_COLUMNS]
        if len(columns):
            row = np.flatnonzero(standing[:, columns].any(axis=1))[-1]
            tiles[row, columns[np.argmax(standing[row, columns])]] = legend.first(Role.SPAWN)
