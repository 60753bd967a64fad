"""Picks the reader for a map."""

from pathlib import Path

from levels.maps.addresses import LDTK, file_of
from levels.maps.ldtk import ldtk_levels, read_ldtk
from levels.maps.model import MapLevel
from levels.maps.tiled import read_tiled


def levels_of(path: Path) -> list[Path]:
    """Those of an LDtk project; any other path is one level."""
    return ldtk_levels(path) if path.suffix.lower() == LDTK else [path]


def read_map(path: Path) -> MapLevel:
    return read_ldtk(path) if file_of(path).suffix.lower() == LDTK else read_tiled(path)
