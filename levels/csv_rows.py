"""Reads CSV as games write it and spreadsheets save it."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path

from levels.errors import InputError
from levels.files import decode

MOST_TITLES = 20  # lines above the headings
SEPARATORS = ",;\t"
TOO_MANY_VALUES = (
    "this row has more values than there are headings",
    "If its numbers have decimal commas, separate the values with semicolons.",
)

_NO_PART_OF_A_NAME = {"pos", "position", "px", "pixel", "pixels", "tile", "tiles"}


def words_of(heading: str) -> list[str]:
    """Without those that only say that it is a position, or in what unit."""
    words = re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", heading).lower())
    return [it for it in words if it not in _NO_PART_OF_A_NAME]


def position_rows(data: bytes, path: Path, name_of: Callable[[str], str]) -> Iterator[tuple[int, list[str]]]:
    """Each with its line, from the one that has the headings x and y. A line that starts with `# ` is a comment."""
    decode(data, path)
    lines = ("" if it.startswith("# ") else it for it in io.TextIOWrapper(io.BytesIO(data), "utf-8-sig"))
    top = list(islice(lines, MOST_TITLES))
    is_header = ({"x", "y"} <= set(map(name_of, re.split(f"[{SEPARATORS}]", it))) for it in top)
    first = next((number for number, it in enumerate(is_header) if it), 0)
    separator = max(SEPARATORS, key="".join(top[first : first + 1]).count)
    reader = csv.reader(chain([""] * first, top[first:], lines), delimiter=separator, skipinitialspace=True)
    try:
        yield from ((reader.line_num, row) for row in reader if "".join(row).strip())
    except csv.Error as error:
        raise InputError(f"this is not CSV ({error})", "Check its quotes.", path, reader.line_num) from error


def column_numbers(names: list[str], known: set[str], path: Path, line: int) -> dict[str, int]:
    if twice := [it for it in names if it in known and names.count(it) > 1]:
        raise InputError(f"two columns are both '{twice[0]}'", "Keep one.", path, line)
    return {name: index for index, name in enumerate(names) if name in known}


def number_in(cell: str) -> float:
    """NaN if it is none."""
    try:
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return math.nan
