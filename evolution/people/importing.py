"""Brings testers' files and a real game's logs into a project."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from evolution.jobs import JobContext, Progress
from evolution.people.game_logs import read_log
from evolution.people.log_positions import LogUnits
from evolution.people.plays import Entry, PlayedLevel, Reading
from evolution.people.store import PlayStore
from evolution.people.tester_files import is_tester_file, read_tester_file
from levels.errors import InputError
from levels.files import MEGABYTE, read_bytes

MOST_BYTES = 128 * MEGABYTE


class Imported(NamedTuple):
    path: Path
    new: int
    known: int  # from an earlier import
    older: int  # of the new ones, those of another version of their level
    bad_rows: int
    faults: list[InputError]  # the first few
    notes: list[str]


def read_plays(path: Path, levels: Sequence[PlayedLevel], units: LogUnits, context: JobContext) -> Reading:
    context.report(Progress(f"Reading {path.name}"))
    data = read_bytes(path, MOST_BYTES)
    if is_tester_file(data):
        return read_tester_file(data, path, levels, context.stop)
    reading = read_log(data, path, levels, units, context)
    reading.faults.sort(key=lambda it: it.line or 0)
    if not reading.entries:
        raise reading.faults[0] if reading.faults else InputError("it has no plays", "Add a row for each.", path)
    return reading


def _keep(reading: Reading, levels: Sequence[PlayedLevel]) -> Imported:
    stores, entries = [PlayStore.imported(it.project) for it in levels], dict[PlayStore, list[Entry]]()
    for entry in reading.entries:
        entries.setdefault(stores[entry.level], []).append(entry)
    new = [it for store, own in entries.items() for it in store.add_import(reading, levels, own)]
    older = sum(it.play.version != levels[it.level].level.fingerprint for it in new)
    known = len(reading.entries) - len(new)
    return Imported(reading.path, len(new), known, older, reading.bad_rows, reading.faults, reading.notes)


def import_plays(
    paths: Sequence[Path], levels: Sequence[PlayedLevel], units: LogUnits, context: JobContext
) -> list[Imported]:
    """If one file is refused, none is imported."""
    if any(it.path is None for it in levels):
        raise InputError("this level has no name yet", "Save it first.")
    readings = [read_plays(path, levels, units, context) for path in paths]
    context.report(Progress("Storing the plays"))
    return [_keep(it, levels) for it in readings]
