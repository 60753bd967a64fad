"""Reads a recording of a real game: a CSV file of time, position and buttons."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.sideview.data import DASH, DOWN, JUMP, LEFT, RIGHT, SPRINT, UP
from levels.csv_rows import TOO_MANY_VALUES, column_numbers, number_in, position_rows, words_of
from levels.errors import InputError
from levels.files import MEGABYTE, read_bytes

Floats = NDArray[np.float64]
Buttons = NDArray[np.int32]

MOST_BYTES = 16 * MEGABYTE
MOST_ROWS, FEWEST_ROWS = 100_000, 20
LONGEST = 300  # seconds
LONGEST_FRAME = 0.11  # seconds
LARGEST_NUMBER = 1e18  # a clock in microseconds is well below it
SMOOTHER = 0.9  # of the roughness of its speeds, below which a game is taken to move by the frame
DEAD_ZONE = 0.5  # of a stick
BUTTONS = {"left": LEFT, "right": RIGHT, "jump": JUMP, "sprint": SPRINT, "dash": DASH, "up": UP, "down": DOWN}
HEADER = "time,x,y,left,right,jump"

_OTHER_NAMES = {
    **dict.fromkeys(("t", "seconds", "ms", "timestamp"), "time"),
    **dict.fromkeys(("direction", "axis"), "move"),
    **dict.fromkeys(("tick", "frames"), "frame"),
    "run": "sprint",
}
_KNOWN = {"time", "frame", "x", "y", "move", *BUTTONS}
_NO_PART_OF_A_NAME = {"player", "held", "pressed", "button", "key"}
_TRUTHS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0, "": 0.0}


class Recording(NamedTuple):
    path: Path
    times: Floats  # seconds from the first row
    x: Floats  # tiles
    y: Floats  # downward, from any height
    buttons: Buttons
    has_sprint: bool  # as a column


def _name_of(heading: str) -> str:
    words = [it for it in words_of(heading) if it not in _NO_PART_OF_A_NAME]
    name = "time" if words[:1] == ["time"] else " ".join(words)
    return _OTHER_NAMES.get(name, name)


def _columns(header: list[str], path: Path, line: int) -> dict[str, int]:
    columns = column_numbers([_name_of(it) for it in header], _KNOWN, path, line)
    for needed in (("time", "frame"), ("x",), ("y",), ("jump",), ("right", "left", "move")):
        if not columns.keys() & needed:
            raise InputError(f"no column is named '{needed[0]}'", f"Begin with a row like {HEADER}.", path, line)
    if "time" in columns:
        columns.pop("frame", None)
    return columns


def _number(cell: str, is_button: bool) -> float:
    """NaN if it is none."""
    text = cell.strip().lower()
    return _TRUTHS[text] if is_button and text in _TRUTHS else number_in(text)


def _table(path: Path) -> tuple[dict[str, Floats], list[int], bool]:
    """Each known column, the line of each row, and whether the heading of x says that it is in tiles."""
    rows = position_rows(read_bytes(path, MOST_BYTES), path, _name_of)
    line, header = next(rows, (1, []))
    columns, numbers, lines = _columns(header, path, line), list[list[float]](), list[int]()
    width, short_line = max(columns.values()) + 1, None
    for line, row in rows:
        if short_line:  # only the last may be short, as when the game was closed while it wrote
            raise InputError("this row has too few values", "Mend it or delete it.", path, short_line)
        if len(lines) == MOST_ROWS:
            raise InputError(f"the recording has over {MOST_ROWS:,} rows", "A minute is enough.", path)
        if "".join(row[len(header) :]).strip():
            raise InputError(*TOO_MANY_VALUES, path, line)
        if len(row) < width:
            short_line = line
            continue
        values = [_number(row[index], name in BUTTONS or name == "move") for name, index in columns.items()]
        for (name, index), value in zip(columns.items(), values, strict=True):
            if not abs(value) < LARGEST_NUMBER:
                remedy = "Write 1 while it is held, and else 0." if name in BUTTONS else "Write a number."
                raise InputError(f"{name} is {row[index][:20]!r}", remedy, path, line)
        numbers.append(values)
        lines.append(line)
    if len(lines) < FEWEST_ROWS:
        raise InputError(f"the recording has only {len(lines)} rows", "Record a row in every frame.", path)
    return dict(zip(columns, np.array(numbers).T, strict=True)), lines, "tile" in header[columns["x"]].lower()


def _seconds(table: dict[str, Floats], lines: list[int], frame_rate: float | None, path: Path) -> Floats:
    clock = table.get("time", table.get("frame", np.zeros(0)))
    steps = np.diff(clock)
    if (steps < 0).any():
        remedy = "Keep one run in each file, with the time since it began."
        raise InputError("the time goes backward here", remedy, path, lines[int(np.argmax(steps < 0)) + 1])
    if np.mean(steps > 0) < 0.5:
        raise InputError("the time stands still in most rows", "Write it to the millisecond, or finer.", path)
    step = float(np.median(steps[steps > 0]))
    if "frame" in table or (steps == 1).mean() > 0.5:
        if frame_rate is None:
            raise InputError("the time is in frames", "Give the game's frame rate, as with --fps 60.", path)
        unit = 1 / frame_rate
    else:  # a frame's length tells seconds, milliseconds and microseconds apart
        unit = 1.0 if step < 1 else 1e-3 if step < 1000 else 1e-6
    if step * unit > LONGEST_FRAME:
        raise InputError(f"its rows are {step * unit:.2g} seconds apart", "Record a row in every frame.", path)
    times = (clock - clock[0]) * unit
    if times[-1] > LONGEST:
        raise InputError(f"the recording lasts over {LONGEST // 60} minutes", "A minute is enough.", path)
    return np.asarray(times)


def _evened(times: Floats, x: Floats, y: Floats, frame_rate: float | None) -> Floats:
    """A game that moves by the frame does so however late the frame is, so then its clock only misleads."""
    steps, moves = np.diff(times), np.hypot(np.diff(x), np.diff(y))
    usual = float(np.median(steps[steps > 0]))
    is_moving = np.minimum(moves[1:], moves[:-1]) > 0
    as_timed = moves * usual / np.maximum(steps, usual / 10)
    by_frame, by_clock = (np.minimum(np.abs(np.diff(it)), moves[1:])[is_moving].sum() for it in (moves, as_timed))
    if not by_frame < SMOOTHER * by_clock:
        return times
    usual = float(steps[np.abs(steps - usual) <= usual / 2].mean())
    is_as_told = frame_rate is not None and abs(usual * frame_rate - 1) < 0.1
    return np.arange(len(times), dtype=np.float64) * (1 / frame_rate if frame_rate and is_as_told else usual)


def read_recording(path: Path, tile_size: float | None, frame_rate: float | None = None) -> Recording:
    table, lines, is_in_tiles = _table(path)
    times, size = _seconds(table, lines, frame_rate, path), 1 if is_in_tiles else tile_size
    if size is None:
        remedy = "Give the pixels to a tile, as with --tile-size 16, or 1 if x and y are in tiles."
        raise InputError("the size of a tile is not known", remedy, path)
    if "move" in table:
        table = {"left": -table["move"], "right": table["move"]} | table
    buttons = np.sum([bit * (table[name] >= DEAD_ZONE) for name, bit in BUTTONS.items() if name in table], axis=0)
    times = _evened(times, table["x"], table["y"], frame_rate)
    is_kept = np.append(np.diff(times) > 0, True)
    x, y = table["x"][is_kept] / size, table["y"][is_kept] / size
    recording = Recording(path, times[is_kept], x, y, buttons[is_kept].astype(np.int32), "sprint" in table)
    if np.dot(direction_held(recording.buttons)[1:], np.sign(np.diff(x))) < 0:
        raise InputError("the player moves against the buttons", "Check that x grows to the right.", path)
    return recording._replace(y=y * _downward(recording))


def direction_held(buttons: Buttons) -> NDArray[np.int64]:
    return np.asarray((buttons & RIGHT != 0).astype(np.int64) - (buttons & LEFT != 0))


def presses(buttons: Buttons, button: int) -> NDArray[np.int64]:
    """The rows in which it goes down."""
    is_held = buttons & button != 0
    return np.flatnonzero(is_held[1:] & ~is_held[:-1]) + 1


def _downward(recording: Recording) -> int:
    """The sign of y that jumps begin against. With no jump, the player can only have fallen."""
    times, y = recording.times, recording.y
    pressed = times[presses(recording.buttons, JUMP)]
    earlier, before, after = (np.interp(pressed + it * LONGEST_FRAME, times, y) for it in (-1, -0.5, 1))
    is_from_rest = np.abs(before - earlier) < 0.1 * np.abs(after - before)
    return int(np.sign(np.sign(before - after)[is_from_rest].sum() or y[-1] - y[0]) or 1)
