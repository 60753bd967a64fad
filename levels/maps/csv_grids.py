"""Grids of numbers in CSV. `level_0_terrain.csv/level_0` is the level whose layers are the files `level_0_*.csv`."""

import csv
import re
from contextlib import suppress
from itertools import combinations
from pathlib import Path

import numpy as np

from levels.errors import InputError
from levels.file_names import files_in, folded
from levels.files import decode, read_bytes
from levels.maps.addresses import file_of
from levels.maps.grids import BLANK, LARGEST, ONLY_LAYER, Grid, filled_in, grid_of, level_of
from levels.maps.model import MapLevel
from levels.text_grid import MOST_BYTES, MOST_TILES_A_SIDE, check_size

MOST_LAYERS = 24
SEPARATORS = "\t;, "  # the first that a file has is its own

_DECIMAL_COMMA = re.compile(r",00?$")  # three zeros could be thousands
_DECLARED_SEPARATOR = re.compile(r"\"?sep=.\"?", re.IGNORECASE)  # Excel's
_LAYER_WORD = re.compile(
    r"terrain|ground|tile|collision|solid|wall|platform|layer|entit|object|player|enem|coin|item|deco|hazard|spike"
)


def _number(text: str) -> int | None:
    if not (text := text.strip()):
        return int(BLANK)
    with suppress(ValueError):
        value = float(_DECIMAL_COMMA.sub("", text).replace("\N{MINUS SIGN}", "-"))
        return int(value) if value.is_integer() and abs(value) <= LARGEST else None
    return None


def _row(line: str, separator: str, known: dict[str, int | None], path: Path, number: int) -> list[int]:
    check_size(line.count(separator) if separator != " " else len(line.split(None, MOST_TILES_A_SIDE)), 1, path)
    try:
        cells = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError("this line is not CSV", "Save the file again.", path, number) from error
    known.update({cell: _number(cell) for cell in set(cells).difference(known)})
    row = [value for cell in cells if (value := known[cell]) is not None]
    if len(row) < len(cells):
        column, cell = next((column, it) for column, it in enumerate(cells, 1) if known[it] is None)
        remedy = "A level in CSV is one number for each tile, with no headings."
        raise InputError(f"{cell.strip()[:20]!r} in column {column} is not a whole number", remedy, path, number)
    return row


def _grid_in(path: Path) -> Grid:
    text = decode(read_bytes(path, MOST_BYTES), path)
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip(" ")]
    lines = lines[1:] if lines and _DECLARED_SEPARATOR.fullmatch(lines[0][1]) else lines
    # A tab beside a comma only lines up the columns.
    bare = re.sub(r",\t+|\t+,", ",", "\n".join(line.rstrip() for _, line in lines[:50]))
    separator = next((it for it in SEPARATORS if it in bare), "\t" if "\t" in text else ",")
    rows, known, widest = list[list[int]](), dict[str, int | None](), 0
    for number, line in lines:
        rows.append(_row(line, separator, known, path, number))
        check_size((widest := max(widest, len(rows[-1]))) - 1, len(rows), path)
    if not any(value != BLANK for value in known.values()):
        raise InputError("there are no numbers in it", "Give it one number for each tile.", path)
    grid = grid_of(rows)
    height, width = (int(np.flatnonzero((grid != BLANK).any(axis=axis))[-1]) + 1 for axis in (1, 0))
    check_size(width, height, path)
    return grid[:height, :width]  # separators may end each line, and a spreadsheet may add empty rows


def _layer_files(file: Path, level: str) -> dict[str, Path]:
    """By the names of the layers."""
    prefix = f"{folded(level)}_"
    siblings = (it for it in files_in(file.parent, file.suffix.lower()) if folded(it.stem).startswith(prefix))
    return {it.stem.split("_", prefix.count("_"))[-1]: it for it in siblings}


def _layers(files: dict[str, Path], first: Path) -> dict[str, Grid]:
    """The files do not say in which order they lie, so the fullest goes at the back."""
    if len(files) > MOST_LAYERS:
        raise InputError(f"the level has over {MOST_LAYERS} layers", "Merge some of them.", first)
    grids = {name: _grid_in(file) for name, file in files.items()}
    rows, columns = next(grid.shape for name, grid in grids.items() if folded(files[name].name) == folded(first.name))
    for name, grid in grids.items():
        if grid.shape != (rows, columns):
            problem = f"this layer is {grid.shape[1]} by {len(grid)} tiles, but {first.name} is {columns} by {rows}"
            raise InputError(problem, "Export the level again, or rename the file if it is no layer.", files[name])
    filled = filled_in(grids)
    return dict(sorted(grids.items(), key=lambda it: -int(filled[it[0]].sum())))


def _has_copies(grids: dict[str, Grid]) -> bool:
    """Versions of one level have most of their tiles in common, which its layers do not."""
    filled = filled_in(grids)
    return any(
        2 * (filled[one] & (grids[one] == grids[other])).sum() > (filled[one] | filled[other]).sum()
        for one, other in combinations(grids, 2)
    )


def _are_layers(file: Path, level: str) -> bool:
    """Only beyond doubt: `level_easy.csv` and `level_hard.csv` are two levels."""
    files = _layer_files(file, level)
    telling = sum(bool(_LAYER_WORD.search(folded(name))) for name in files)
    is_numbered = any(re.match(r"\d|(level|lvl|map|stage|room)_?\d", folded(name)) for name in files)
    if len(files) > 1 and not is_numbered and telling >= (1 if level[-1].isdigit() else 2):
        with suppress(InputError, StopIteration):
            return not _has_copies(_layers(files, file))
    return False


def csv_levels(file: Path, listed_beside: list[Path]) -> list[Path]:
    """The one level that a file is, or is a layer of. It stays what its project lists it as."""
    parts = file.stem.split("_")
    prefixes = [prefix for count in range(1, len(parts)) if (prefix := "_".join(parts[:count]))]
    for listed in listed_beside:
        is_its_level = file_of(listed) != listed and listed.parent.suffix == file.suffix and listed.name in prefixes
        if listed == file or is_its_level:
            return [listed]
    return [next((file / prefix for prefix in prefixes if _are_layers(file, prefix)), file)]


def read_csv(path: Path) -> MapLevel:
    if (file := file_of(path)) == path:
        return level_of(path, {ONLY_LAYER: _grid_in(path)}, [path])
    files = _layer_files(file, path.name)
    if path.parent != file or folded(file.name) not in (folded(it.name) for it in files.values()):
        read_bytes(file, MOST_BYTES)  # says so if it is missing
        remedy = "Follow the file's name with the part that its layers share, as in cave_walls.csv/cave."
        raise InputError(f"this is no layer of '{path.name}'", remedy, file)
    return level_of(path, _layers(files, file), list(dict.fromkeys([file, *files.values()])))
