"""Picks the reader for a map."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from levels.errors import InputError
from levels.maps.addresses import SUFFIXES, file_of, format_of, has_levels
from levels.maps.foreign import refuse_foreign
from levels.maps.formats import Format
from levels.maps.model import MapLevel


def _imported(name: str) -> Callable[..., Any]:
    function: Callable[..., Any] = resolve_name(f"{__package__}.{name}")
    return function


def check_is_map(path: Path) -> Format:
    if path.is_dir() or (kind := format_of(path)) is None:
        refuse_foreign(path)
        raise InputError("this is not a map", f"Name a file that ends in one of: {', '.join(SUFFIXES)}.", path)
    return kind


def levels_of(path: Path, listed_beside: Callable[[Path], list[Path]] = lambda _: []) -> list[Path]:
    """Those of a file that can stand for several; any other path is one level."""
    if not has_levels(path):
        return [path]
    kind = check_is_map(path)
    return list(_imported(kind.levels)(path, *[listed_beside(file_of(path))] if kind.follows_its_project else ()))


def read_map(path: Path) -> MapLevel:
    level: MapLevel = _imported(check_is_map(path).read)(path)
    return level


def identities_in(file: Path) -> dict[str, Path]:
    """None if it cannot be read, which opening it will tell of."""
    with suppress(InputError):
        if (kind := format_of(file)) and kind.identities:
            return dict(_imported(kind.identities)(file))
    return {}


def parts_of(levels: Iterable[Path]) -> set[Path]:
    """The rooms of a joined world and the maps of a Tiled world, which are played under another name."""
    parts: set[Path] = set()
    for path in levels:
        with suppress(InputError):
            if (kind := format_of(path)) and kind.parts:
                parts.update(it.resolve() for it in _imported(kind.parts)(path))
    return parts
