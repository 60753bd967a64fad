"""The rows of a real game's log of plays, which is a CSV file."""

import math
import re
from array import array
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolution.jobs import JobContext, Progress
from evolution.people.level_names import LevelNames
from evolution.people.plays import LONGEST_CAUSE, Outcome, PlayedLevel, Reading
from levels.csv_rows import TOO_MANY_VALUES, column_numbers, number_in, position_rows, words_of
from levels.errors import InputError

HEADER = "level,attempt,x,y,outcome"
MOST_ROWS, MOST_PLAYS = 4_000_000, 500_000
ROWS_PER_REPORT = 20_000
LARGEST_NUMBER = 1e15
NO_ENDING = -1

_NEEDED, _OPTIONAL = HEADER.split(","), ["player", "version", "cause", "seconds"]
_OTHER_NAMES = {
    **dict.fromkeys(("map", "scene"), "level"),
    **dict.fromkeys(("try", "run", "life"), "attempt"),
    **dict.fromkeys(("tester", "user", "session"), "player"),
    **dict.fromkeys(("time", "t", "ms", "duration"), "seconds"),
    **dict.fromkeys(("cause of death", "death cause"), "cause"),
    "result": "outcome",
    "build": "version",
    "player x": "x",
    "player y": "y",
}
_NO_PART_OF_A_NAME = {"id", "name", "number", "no", "in", "s", "sec", "ms", "seconds"}
_OUTCOMES: dict[str, Outcome] = {
    **dict.fromkeys(("won", "win", "success", "clear", "cleared", "complete", "completed", "finished"), "won"),
    **dict.fromkeys(("died", "death", "dead", "lost", "lose", "loss", "fail", "failed", "killed"), "died"),
    **dict.fromkeys(("quit", "gave up", "abandoned", "restart", "restarted"), "quit"),
}
_STILL_PLAYING = {"", "-", "playing", "alive", "none", "null", "n/a", "na", "nan"}


class Attempt(NamedTuple):
    level: int
    name: str
    player: str
    version: str


class Ending(NamedTuple):
    outcome: Outcome
    cause: str


class Rows(NamedTuple):
    """Those that could be read. Positions are as the file has them."""

    attempts: list[Attempt]
    endings: list[Ending]
    line: NDArray[np.int64]
    attempt: NDArray[np.int64]
    ending: NDArray[np.int64]
    x: NDArray[np.float64]
    y: NDArray[np.float64]
    seconds: NDArray[np.float64]  # NaN where unknown
    damaged: set[int]  # attempts of which a row was rejected
    x_heading: str


def _name_of(heading: str) -> str:
    first, *others = words_of(heading) or [""]
    name = " ".join([first, *(it for it in others if it not in _NO_PART_OF_A_NAME)])
    return _OTHER_NAMES.get(name, name)


def _columns(header: list[str], reading: Reading, line: int) -> dict[str, int]:
    """Several columns may name the player, such as a user and a session."""
    names = [_name_of(it) for it in header]
    columns = column_numbers(names, {*_NEEDED, *_OPTIONAL} - {"player"}, reading.path, line)
    if missing := [it for it in _NEEDED if it not in columns]:
        raise InputError(f"no column is named '{missing[0]}'", f"Begin with a row like {HEADER}.", reading.path, line)
    return columns


def _ending_of(word: str, cause: str, causes: set[str]) -> Ending | None:
    """An outcome may also be one of the game's causes of death. KeyError if it is nothing that we know."""
    word, cause = re.sub(r"[\s_]+", " ", word.strip().lower()), cause.strip().lower()[:LONGEST_CAUSE]
    if word in _STILL_PLAYING:
        return None
    if word in causes:
        return Ending("died", word)
    return Ending(_OUTCOMES[word], cause if _OUTCOMES[word] == "died" and cause not in _STILL_PLAYING else "")


def _plain(cell: str) -> str:
    """A spreadsheet may save 007 as 7, or 7 as 7.0."""
    text = cell.strip()
    return found[1] if not text.isalpha() and (found := re.fullmatch(r"0*([0-9]+)(?:[.,]0+)?", text)) else text


class _Reader:
    """Each distinct attempt and ending is worked out once, which leaves little to do for a row."""

    def __init__(self, header: list[str], line: int, reading: Reading, levels: Sequence[PlayedLevel]) -> None:
        self.columns, self.width, self._path = _columns(header, reading, line), len(header), reading.path
        self._players = [index for index, it in enumerate(header) if _name_of(it) == "player"]
        self._names = LevelNames(levels)
        self._causes = {cause.name for it in levels for cause in getattr(it.level.rulebook, "causes", ())}
        self.attempts: dict[Attempt, int] = {}
        self.endings: dict[Ending, int] = {}
        self._ending_numbers: dict[tuple[str, str], int] = {}
        self.key_columns = [self.columns[it] for it in ("level", "attempt", "version") if it in self.columns]
        self.key_columns += self._players

    def cell(self, row: list[str], name: str) -> str:
        return row[self.columns[name]] if name in self.columns else ""

    def attempt(self, row: list[str]) -> int | tuple[str, str]:
        if not isinstance(level := self._names.find(self.cell(row, "level")), int):
            return level
        if not (name := _plain(self.cell(row, "attempt"))):
            return "the attempt is blank", "Give each attempt a number."
        if len(self.attempts) > MOST_PLAYS:
            raise InputError(f"the file has over {MOST_PLAYS:,} plays", "Split it into several.", self._path)
        player = "\0".join([_plain(row[it]) for it in self._players])
        attempt = Attempt(level, name, player, self.cell(row, "version").strip())
        return self.attempts.setdefault(attempt, len(self.attempts))

    def ending(self, row: list[str]) -> int:
        if (words := (self.cell(row, "outcome"), self.cell(row, "cause"))) not in self._ending_numbers:
            ending = _ending_of(*words, self._causes)
            self._ending_numbers[words] = self.endings.setdefault(ending, len(self.endings)) if ending else NO_ENDING
        return self._ending_numbers[words]

    def fault(self, row: list[str]) -> tuple[str, str]:
        """Of a row that has one, among its numbers and outcome."""
        for name in ("x", "y"):
            if not abs(number_in(text := self.cell(row, name))) < LARGEST_NUMBER:
                return f"{name} is {text[:20]!r}", "Write a number, with no unit and no mark between thousands."
        if (text := self.cell(row, "seconds").strip()) and not 0 <= number_in(text) < LARGEST_NUMBER:
            return f"the time is {text[:20]!r}", "Write the seconds since the attempt began, or leave out the column."
        return f"the outcome is {self.cell(row, 'outcome')[:20]!r}", "Write won, died or quit."


def read_rows(data: bytes, reading: Reading, levels: Sequence[PlayedLevel], context: JobContext) -> Rows:
    if (total := max(data.count(b"\n"), data.count(b"\r"), 1)) > MOST_ROWS + 1:
        remedy = "Split it into several, or log fewer positions."
        raise InputError(f"the file has over {MOST_ROWS:,} rows", remedy, reading.path)
    rows = position_rows(data, reading.path, _name_of)
    line, header = next(rows, (1, []))
    reader, values, damaged = _Reader(header, line, reading, levels), array("d"), set[int]()
    x_at, y_at, outcome_at, time_at = *(reader.columns[it] for it in _NEEDED[2:]), reader.columns.get("seconds")
    last_key, attempt = None, NO_ENDING
    for line, row in rows:
        if not line % ROWS_PER_REPORT:
            context.report(Progress(f"Reading {reading.path.name}", line / total))
        if len(row) != reader.width:
            if "".join(row[reader.width :]).strip():
                reading.reject(line, *TOO_MANY_VALUES)
                continue
            row += [""] * (reader.width - len(row))
        if (key := [row[it] for it in reader.key_columns]) != last_key:
            if not isinstance(found := reader.attempt(row), int):
                if row != header:  # which a game may write again each time that it starts
                    reading.reject(line, *found)
                continue
            last_key, attempt = key, found
        try:
            x, y, ending = number_in(row[x_at]), number_in(row[y_at]), reader.ending(row) if row[outcome_at] else -1
            is_timed = time_at is not None and bool(row[time_at].strip())
            seconds = number_in(row[time_at or 0]) if is_timed else math.nan
            is_good = abs(x) + abs(y) < LARGEST_NUMBER and (not is_timed or 0 <= seconds < LARGEST_NUMBER)
        except KeyError:
            is_good = False
        if is_good:
            values.extend((line, attempt, ending, x, y, seconds))
        else:
            damaged.add(attempt)
            reading.reject(line, *reader.fault(row))
    table = np.frombuffer(values).reshape(-1, 6).T
    unit = 1e-3 if time_at is not None and "ms" in words_of(header[time_at]) else 1
    line_of, attempt_of, ending_of = table[:3].astype(np.int64)
    numbers = line_of, attempt_of, ending_of, table[3], table[4], table[5] * unit
    return Rows(list(reader.attempts), list(reader.endings), *numbers, damaged, header[x_at])
