"""Paths of maps. A level within a file is named as if that file were a folder: `world.ldtk/Cave`."""

import re
from pathlib import Path

from levels.file_names import files_in
from levels.maps.formats import FORMATS, Format

LDTK = ".ldtk"
SUFFIXES = tuple(suffix for it in FORMATS for suffix in it.suffixes)
LISTED_SUFFIXES = tuple(suffix for it in FORMATS if it.is_listed_unasked for suffix in it.suffixes)

_BY_SUFFIX = {suffix: it for it in FORMATS for suffix in it.suffixes}
_HOLDERS = {suffix for suffix, it in _BY_SUFFIX.items() if it.holds_levels}
_OF_FOLDERS = [suffix for suffix, it in _BY_SUFFIX.items() if it.stands_for_folder]


def file_of(path: Path) -> Path:
    """The file that holds a level."""
    return next((it for it in path.parents[:2] if it.suffix.lower() in _HOLDERS and not it.is_dir()), path)


def format_of(path: Path) -> Format | None:
    return _BY_SUFFIX.get(file_of(path).suffix.lower())


def is_map(path: Path) -> bool:
    return format_of(path) is not None and not path.is_dir()


def has_levels(path: Path) -> bool:
    """Whether it is a file that can stand for several levels, or a group of the levels in one."""
    kind, file = format_of(path), file_of(path)
    if not (kind and kind.levels) or path.is_dir():
        return False
    return path == file or (path.parent == file and bool(re.fullmatch(kind.groups, path.name)))


def map_at(path: Path) -> Path:
    """For a folder that holds one project file of another editor, that file. Any other path is left as it is."""
    found = files_in(path, *_OF_FOLDERS) if path.is_dir() else []
    return found[0] if len(found) == 1 else path
