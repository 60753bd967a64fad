"""Reads the plays of PCG Arena, to which `newcomer` is fitted. docs/newcomer.md describes the folder."""

import csv
from collections import defaultdict
from pathlib import Path
from typing import TypeVar

import numpy as np
from pydantic import BaseModel, NonNegativeInt, PositiveInt, ValidationError

from engines.registry import GAMES
from evolution.people.calibration import Observed
from levels.errors import InputError
from levels.files import MEGABYTE, decode, read_bytes
from levels.level_file import open_level

DIALECT = "mario-ai"
MOST_BYTES = 16 * MEGABYTE

Row = TypeVar("Row", bound=BaseModel)


class _Total(BaseModel):
    level: str
    plays: PositiveInt
    wins: NonNegativeInt


class _Run(BaseModel):
    level: str
    won: bool
    seconds: float
    furthest_x_tiles: float


def _rows(path: Path, kind: type[Row]) -> list[Row]:
    reader = csv.DictReader(decode(read_bytes(path, MOST_BYTES), path).splitlines())
    try:
        return [kind.model_validate(row) for row in reader]
    except ValidationError as error:
        remedy = f"The columns are {', '.join(kind.model_fields)}."
        raise InputError("this row cannot be read", remedy, path, reader.line_num) from error


def _observed(folder: Path, total: _Total, runs: list[_Run]) -> Observed:
    """Plays that have no run are known only by their outcome."""
    level = open_level(folder / "levels" / f"{total.level}.txt", GAMES, dialect=DIALECT).level()
    won, known = np.arange(total.plays) < total.wins, np.full((total.plays, 3), np.nan)
    for outcome in (True, False):
        for play, run in zip(np.flatnonzero(won == outcome), [it for it in runs if it.won == outcome], strict=False):
            known[play] = run.furthest_x_tiles, np.nan, run.seconds
    return Observed(level, won, known[:, :2], known[:, 2])


def read_arena(folder: Path) -> list[Observed]:
    runs = defaultdict(list)
    for run in _rows(folder / "runs.csv", _Run):
        runs[run.level].append(run)
    return [_observed(folder, total, runs[total.level]) for total in _rows(folder / "plays.csv", _Total)]
