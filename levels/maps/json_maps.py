"""Tells what a `.json` file is by its content, since Tiled, LDtk, Ogmo and many games all save under that suffix."""

import re
from pathlib import Path

from levels.errors import InputError
from levels.files import read_bytes
from levels.maps.addresses import file_of
from levels.maps.foreign import refuse_foreign_json
from levels.maps.json_grids import read_json_grid
from levels.maps.ldtk import ldtk_identities, ldtk_levels, read_ldtk
from levels.maps.model import MOST_BYTES, MapLevel, json_in
from levels.maps.ogmo import is_ogmo_level, read_ogmo_level
from levels.maps.tiled import read_tiled


def _has_keys(data: bytes, *keys: str) -> bool:
    """At any depth. This spares parsing a large file twice."""
    return all(re.search(rb'"%b"\s*:' % key.encode(), data) for key in keys)


def _is_ldtk(data: bytes) -> bool:
    return _has_keys(data, "jsonVersion", "defs")


def json_levels(file: Path) -> list[Path]:
    return ldtk_levels(file) if file.is_file() and _is_ldtk(read_bytes(file, MOST_BYTES)) else [file]


def json_identities(file: Path) -> dict[str, Path]:
    return ldtk_identities(file) if _is_ldtk(read_bytes(file, MOST_BYTES)) else {}


def read_json(path: Path) -> MapLevel:
    content = read_bytes(file := file_of(path), MOST_BYTES)
    if _is_ldtk(content):
        return read_ldtk(path)
    if path != file:
        raise InputError("this file is one level", f"Name it as {file.name}.", file)
    if _has_keys(content, "orientation", "layers", "tilewidth"):
        return read_tiled(path)
    data = json_in(path)
    keys = data.keys() if isinstance(data, dict) else set()
    if is_ogmo_level(data):
        return read_ogmo_level(path, data)
    if "tiledversion" in keys or {"tilewidth", "layers"} <= keys or {"tilesets", "layers", "orientation"} <= keys:
        return read_tiled(path)
    refuse_foreign_json(keys, path)
    if level := read_json_grid(path, data):
        return level
    remedy = "We read JSON from Tiled, LDtk and Ogmo 3, rows of numbers, or a flat list with a number as its 'width'."
    raise InputError("there is no level in this JSON", remedy, path)
