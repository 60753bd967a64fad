"""Grids of numbers in JSON: a list of rows, or a flat list with a width, alone or as named layers."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from levels.errors import InputError
from levels.maps.grids import BLANK, LARGEST, ONLY_LAYER, Grid, grid_of, level_of
from levels.maps.model import MapLevel
from levels.text_grid import check_size

WIDTHS, HEIGHTS = ("width", "columns", "cols", "w", "mapwidth"), ("height", "rows", "h", "mapheight")
CONTENTS = "data", "tiles", "grid", "map", "cells", "tilemap", "rows", "level"  # keys that name no layer
DEEPEST = 2  # objects and lists around a grid
MOST_GRIDS = 1000
NARROWEST = 5  # tiles; a list of shorter rows beside a grid is one of points or boxes


class _Found(NamedTuple):
    name: str
    rows: list[Any]
    key: str = ""  # the outermost, under which it lies


def _size(holder: dict[str, Any], names: tuple[str, ...]) -> int | None:
    sizes = (it for key, it in holder.items() if key.lower().replace("_", "") in names)
    return next((int(it) for it in sizes if type(it) in (int, float) and 1 <= it <= LARGEST), None)


def _is_numbers(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and (type(value[0]) in (int, float) or value[0] is None)


def _rows(value: Any, name: str, width: int | None, height: int | None, path: Path) -> list[Any] | None:
    if isinstance(value, list) and value and _is_numbers(value[0]):
        return value
    if not (_is_numbers(value) and width):
        return None
    if len(value) == width * (height or len(value) // width):
        check_size(width, len(value) // width, path)
        return [value[start : start + width] for start in range(0, len(value), width)]
    if name.lower() in CONTENTS:
        size = f"{width} by {height} tiles" if height else f"rows of {width}"
        raise InputError(f"'{name}' has {len(value):,} numbers, which do not make {size}", "Check the size.", path)
    return None


def _found(value: Any, name: str, outer: dict[str, Any], path: Path, depth: int = 0) -> Iterator[_Found]:
    """Whatever looks like a grid, as rows, with its name."""
    if rows := _rows(value, name, _size(outer, WIDTHS), _size(outer, HEIGHTS), path):
        yield _Found(name, rows)
    elif isinstance(value, dict) and depth <= DEEPEST:
        sizes = value if _size(value, WIDTHS) else outer
        own = str(value.get("name", name)) if depth else ONLY_LAYER
        for key, it in value.items():
            for inner, rows, _ in _found(it, key, sizes, path, depth + 1):
                yield _Found(own if inner.lower() in CONTENTS else inner, rows, key)
    elif isinstance(value, list) and name == "layers":
        for number, it in enumerate(value, 1):
            yield from _found(it, f"layer {number}", outer, path, depth + 1)


def _grid(rows: list[Any], name: str, path: Path) -> Grid:
    remedy = "A level in JSON is a list of rows, with one whole number for each tile."
    for number, row in enumerate(rows, 1):
        if not isinstance(row, list):
            raise InputError(f"row {number} of '{name}' is not a list", remedy, path)
        check_size(len(row), len(rows), path)
        for it in row:
            if it is not None and not (type(it) in (int, float) and abs(it) <= LARGEST and it == int(it)):
                raise InputError(f"row {number} of '{name}' holds {str(it)[:20]!r}", remedy, path)
    return grid_of([[BLANK if it is None else int(it) for it in row] for row in rows])


def _level_sized(found: list[_Found]) -> list[_Found]:
    """The largest, and those as high as it. The rest are lists of points, paths and the like."""
    wide = [it for it in found if len(it.rows[0]) >= NARROWEST] or found
    largest = max(wide, key=lambda it: len(it.rows) * len(it.rows[0]))
    return [it for it in wide if len(it.rows) == len(largest.rows)]


def read_json_grid(path: Path, data: Any) -> MapLevel | None:
    """None if it holds no grid."""
    if not (found := list(islice(_found(data, ONLY_LAYER, {}, path), MOST_GRIDS + 1))):
        return None
    if len(found) > MOST_GRIDS:
        raise InputError(f"it holds over {MOST_GRIDS:,} grids", "Save each level in a file of its own.", path)
    layers, spending, grids = _level_sized(found), MapLevel(path, None), dict[str, Grid]()
    for name, rows, _ in layers:
        spending.spend(len(rows) * max(len(row) for row in rows if isinstance(row, list)))
        grids[f"{name} {len(grids) + 1}" if name in grids else name] = _grid(rows, name, path)
    level = level_of(path, grids, [path])
    if isinstance(data, dict):
        level.properties = {key: it for key, it in data.items() if not isinstance(it, list | dict)}
        read, kept = {it.key for it in layers}, {id(it) for it in layers}
        unread = [key for key, it in data.items() if it and key not in level.properties and key not in read]
        unread += [it.name for it in found if id(it) not in kept and it.key in read]
        if unread:
            level.remarks.append(f"Only its grids of numbers are read, and not {', '.join(map(repr, unread[:8]))}.")
    return level
