"""Makes plays of the rows of a real game's log."""

import hashlib
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from evolution.jobs import JobContext
from evolution.people.level_names import name_of
from evolution.people.log_positions import LogUnits, in_tiles
from evolution.people.log_rows import NO_ENDING, Rows, read_rows
from evolution.people.plays import Entry, Play, PlayedLevel, Reading
from levels.file_names import natural_order
from levels.level import LONGEST_TIME_LIMIT
from levels.portable import PortableLevel

ONE_CLOCK = 0.85  # the share of attempts that begin after the last has ended, if the time runs on between them
FEWEST_TO_JUDGE = 10  # attempts of one row each; fewer may grow longer by chance
POINT_BYTES = 12


def _digest(text: str) -> str:
    """So that the project holds no player's name."""
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


def _versions(rows: Rows, levels: Sequence[PlayedLevel], reading: Reading) -> dict[tuple[int, str], str]:
    """By level and label. A level's highest label is taken to be the level as it is now."""
    labels: dict[int, set[str]] = {}
    for it in rows.attempts:
        labels.setdefault(it.level, set()).add(it.version)
    versions: dict[tuple[int, str], str] = {}
    for number, own in labels.items():
        level, newest = levels[number].level, max(own, key=lambda it: natural_order(Path(f"v{it}.")))
        versions |= {(number, it): level.fingerprint if it == newest else f"game {it}" for it in own}
        reading.versions[level.fingerprint] = PortableLevel.of(level)
        if len(own) > 1:
            reading.notes.append(f"Version {newest!r} of {name_of(levels[number])} is taken to be the present one.")
    return versions


def _ended_once(rows: Rows, order: NDArray[np.int64], reading: Reading) -> NDArray[np.int64]:
    """The rows of the attempts that end at their last row. An outcome may also fill all of an attempt's rows."""
    attempt, ending, line = rows.attempt[order], rows.ending[order], rows.line[order]
    firsts = np.flatnonzero(np.diff(attempt, prepend=-1))
    counts = np.diff(firsts, append=len(order))
    lasts, outcomes = firsts + counts - 1, np.add.reduceat(ending != NO_ENDING, firsts, dtype=int)
    kinds = np.array([("won", "died", "quit").index(it.outcome) for it in rows.endings] + [NO_ENDING])[ending]
    is_alike = np.minimum.reduceat(kinds, firsts) == np.maximum.reduceat(kinds, firsts)
    blocks = (np.diff(rows.attempt, prepend=-1) != 0).cumsum()[order]
    is_unbroken = np.minimum.reduceat(blocks, firsts) == np.maximum.reduceat(blocks, firsts)
    is_filled = is_alike & is_unbroken & (outcomes == counts)
    # Where most attempts are a row each, a second row with an outcome is a second attempt, and no path.
    may_be_filled = np.mean(outcomes > 1) > 0.5
    is_good = (ending[lasts] != NO_ENDING) & ((outcomes == 1) | (is_filled & may_be_filled))
    for number in np.flatnonzero(~is_good).tolist():
        name, own = rows.attempts[attempt[firsts[number]]].name[:20], slice(firsts[number], lasts[number] + 1)
        if outcomes[number]:
            problem = f"attempt {name} has already ended, on line {line[own][ending[own] != NO_ENDING][0]}"
            remedy = "Give each attempt its own number, or add a player column."
            reading.reject(int(line[lasts[number]]), problem, remedy)
        elif attempt[firsts[number]] not in rows.damaged:
            remedy = "Write won, died or quit in its last row."
            reading.reject(int(line[lasts[number]]), f"attempt {name} has no outcome", remedy)
    return np.compress(is_good.repeat(counts), order)


def _without_repeats(rows: Rows, order: NDArray[np.int64]) -> NDArray[np.int64]:
    """A row that is in the file twice counts once."""
    is_same = np.ones(len(order) - 1, bool)
    for column in (rows.attempt, rows.ending, rows.x, rows.y, np.nan_to_num(rows.seconds)):
        is_same &= np.diff(column[order]) == 0
    return np.compress(np.append(True, ~is_same | (rows.ending[order[1:]] == NO_ENDING)), order)


def read_log(data: bytes, path: Path, levels: Sequence[PlayedLevel], units: LogUnits, context: JobContext) -> Reading:
    reading = Reading(path)
    if not len((rows := read_rows(data, reading, levels, context)).line):
        return reading
    x, y, is_inside = in_tiles(rows, levels, units, path)
    for row in np.flatnonzero(~is_inside).tolist():
        rows.damaged.add(int(rows.attempt[row]))
        problem = f"{rows.x[row]:g}, {rows.y[row]:g} lies outside the level"
        reading.reject(int(rows.line[row]), problem, "Check the row's level and position.")
    is_timed = np.bincount(rows.attempt, np.isnan(rows.seconds))[rows.attempt] == 0
    order = np.lexsort((np.where(is_timed, rows.seconds, 0), rows.attempt))
    if len(order := _ended_once(rows, _without_repeats(rows, order[is_inside[order]]), reading)):
        _add_entries(reading, rows, order, np.column_stack([rows.seconds, x, y])[order], levels, context)
    return reading


def _runs_on(firsts: NDArray[np.float64], lasts: NDArray[np.float64]) -> bool:
    """Whether attempts with these times, in the file's order, were timed by one clock."""
    is_known = np.isfinite(firsts + lasts)
    firsts, lasts = firsts[is_known], lasts[is_known]
    if len(firsts) and np.median(firsts) > LONGEST_TIME_LIMIT:
        return True
    is_enough = len(firsts) >= FEWEST_TO_JUDGE or (len(firsts) > 1 and (lasts > firsts).all())
    return bool(is_enough and np.mean(firsts[1:] > lasts[:-1]) > ONE_CLOCK)


def _add_entries(
    reading: Reading,
    rows: Rows,
    order: NDArray[np.int64],
    points: NDArray[np.float64],
    levels: Sequence[PlayedLevel],
    context: JobContext,
) -> None:
    """`points` has the seconds, x and y of the rows in `order`."""
    firsts = np.flatnonzero(np.diff(rows.attempt[order], prepend=-1))
    counts = np.diff(firsts, append=len(order))
    lasts = firsts + counts - 1
    if _runs_on(points[firsts, 0], points[lasts, 0]):
        points[:, 0] -= np.where(counts > 1, points[firsts, 0], np.nan).repeat(counts)
        reading.notes.append("Its time runs on between attempts, so each is timed from its first row.")
    points[(points[lasts, 0] > LONGEST_TIME_LIMIT).repeat(counts), 0] = np.nan
    paths, ends = points.astype("<f4").tobytes(), order[lasts]
    versions, names = _versions(rows, levels, reading), [name_of(it) for it in levels]
    columns = rows.attempt[ends], rows.ending[ends], *points[lasts].T, rows.x[ends], rows.y[ends], firsts, counts
    for own, kind, seconds, x, y, raw_x, raw_y, first, count in zip(*(it.tolist() for it in columns), strict=True):
        context.check()
        attempt, ending = rows.attempts[own], rows.endings[kind]
        path = paths[first * POINT_BYTES : (first + count) * POINT_BYTES] if count > 1 else b""
        version = versions[attempt.level, attempt.version]
        play = Play(version, ending.outcome, ending.cause, x, y, None if math.isnan(seconds) else seconds, path=path)
        identity = _digest("\0".join((names[attempt.level], *attempt[1:])))
        reading.entries.append(Entry(attempt.level, play, identity, f"{ending.outcome} {raw_x:.1f} {raw_y:.1f}"))
