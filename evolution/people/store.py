"""People's plays, kept in SQLite. It is no cache: a write is whole or not at all, from any number of processes."""

import os
import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from evolution.people.plays import Entry, Play, PlayedLevel, Reading
from evolution.results.history import BUSY_SECONDS, kept_folder
from levels.errors import InputError
from levels.link import key_in
from levels.maps.addresses import file_of
from levels.portable import PortableLevel
from levels.project import Project
from levels.saving import editable
from levels.yaml_file import checked

VERSION = 1
IMPORTED_FILE, OWN_FILE = "plays.sqlite", "attempts.sqlite"
UNSAVED = b""  # the name of a level without a file
SAME_LOG = 0.75  # two files are of one log if this share of the attempts that both have end alike

_COLUMNS = ", ".join(Play._fields)
_SCHEMA = (
    "CREATE TABLE imports (number INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT)",
    "CREATE TABLE versions (version TEXT PRIMARY KEY, level BLOB)",
    f"CREATE TABLE plays (import INTEGER, identity TEXT, ending TEXT, level BLOB, {_COLUMNS})",
    "CREATE INDEX by_level ON plays (level, version)",
    f"PRAGMA user_version = {VERSION}",
)
_INSERT = f"INSERT INTO plays VALUES (?, ?, ?, ?{', ?' * len(Play._fields)})"


class Import(NamedTuple):
    number: int
    name: str  # of its file
    plays: int


class Group(NamedTuple):
    """The plays of one version of one level."""

    level: bytes
    version: str
    plays: int
    last: int  # the number of the latest


class PlayStore(NamedTuple):
    path: Path
    folder: Path | None = None  # from which it names levels; with none, it holds their whole paths

    @classmethod
    def own(cls) -> "PlayStore":
        """The designer's attempts, which are not the team's business."""
        return cls(kept_folder() / OWN_FILE)

    @classmethod
    def imported(cls, project: Project | None) -> "PlayStore":
        """In the project, if there is one that is the user's to change."""
        own = editable(project)
        return cls(own.folder / IMPORTED_FILE, own.folder) if own else cls(kept_folder() / IMPORTED_FILE)

    def _name(self, level: Path | None) -> bytes:
        return os.fsencode(key_in(self.folder, level) if self.folder else level.resolve()) if level else UNSAVED

    def _is_gone(self, name: bytes) -> bool:
        return not file_of((self.folder or Path()) / os.fsdecode(name)).exists()

    @contextmanager
    def _open(self, writes: bool = False) -> Iterator[sqlite3.Connection]:
        """One transaction. Reading makes no file."""
        try:
            if writes:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            place = self.path if writes or (self.path.exists() and self.path.stat().st_size) else ":memory:"
            with closing(sqlite3.connect(place, BUSY_SECONDS, isolation_level=None)) as database, database:
                database.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > VERSION:
                    problem = f"format {version} needs a newer Playprobe (this one reads {VERSION})"
                    raise InputError(problem, "Upgrade Playprobe.", self.path)
                for statement in () if version else _SCHEMA:
                    database.execute(statement)
                yield database
        except (OSError, sqlite3.Error, zlib.error) as error:
            remedy = "Check the folder and the disk, or move the file aside."
            raise InputError(f"the plays cannot be used ({error})", remedy, self.path) from error

    def add(self, played: PlayedLevel, play: Play) -> None:
        with self._open(writes=True) as database:
            _keep_versions(database, {play.version: PortableLevel.of(played.level)})
            database.execute(_INSERT, (None, None, None, self._name(played.path), *play))

    def add_import(self, reading: Reading, levels: Sequence[PlayedLevel], entries: Sequence[Entry]) -> list[Entry]:
        """Returns those of the file's entries that were not here yet."""
        names = {number: self._name(levels[number].path) for number in {it.level for it in entries}}
        with self._open(writes=True) as database:
            if new := _unknown(database, entries):
                name = reading.path.name.encode(errors="replace").decode()
                number = database.execute("INSERT INTO imports VALUES (NULL, ?)", (name,)).lastrowid
                _keep_versions(database, reading.versions)
                rows = ((number, it.identity, it.ending, names[it.level], *it.play) for it in new)
                database.executemany(_INSERT, rows)
        return new

    def groups(self, played: PlayedLevel) -> list[Group]:
        """A level that is gone is taken to have been renamed, if it was played just as this one is now."""
        name, version = self._name(played.path), played.level.fingerprint
        with self._open() as database:
            query = "SELECT level, version, count(*), max(rowid) FROM plays GROUP BY level, version"
            groups = list(map(Group._make, database.execute(query)))
        names = {name, *(it.level for it in groups if it.version == version and self._is_gone(it.level))} - {UNSAVED}
        return [it for it in groups if it.level in names or (it.level, it.version) == (UNSAVED, version)]

    def plays(self, groups: Sequence[Group]) -> list[Play]:
        with self._open() as database:
            query = f"SELECT {_COLUMNS} FROM plays WHERE level = ? AND version = ? ORDER BY rowid"
            return [Play._make(row) for it in groups for row in database.execute(query, it[:2])]

    def tally(self, played: PlayedLevel) -> tuple[int, int]:
        """The plays from the spawn of the level as it is now, and the wins among them."""
        groups = [it[:2] for it in self.groups(played) if it.version == played.level.fingerprint]
        with self._open() as database:
            query = "SELECT outcome = 'won' FROM plays WHERE level = ? AND version = ? AND is_from_spawn"
            wins = [won for it in groups for (won,) in database.execute(query, it)]
        return len(wins), sum(wins)

    def level_of(self, version: str) -> PortableLevel | None:
        with self._open() as database:
            row = database.execute("SELECT level FROM versions WHERE version = ?", (version,)).fetchone()
            return checked(PortableLevel, zlib.decompress(row[0]), self.path) if row else None

    def imports(self) -> list[Import]:
        with self._open() as database:
            query = "SELECT number, name, count(*) FROM plays JOIN imports ON import = number GROUP BY number"
            return list(map(Import._make, database.execute(query)))

    def forget_import(self, number: int) -> None:
        if number not in (it.number for it in self.imports()):
            raise InputError(f"there is no import {number}", "List them with `playprobe plays`.")
        with self._open(writes=True) as database:
            database.execute("DELETE FROM plays WHERE import = ?", (number,))
            database.execute("DELETE FROM imports WHERE number = ?", (number,))

    def forget(self, played: PlayedLevel) -> None:
        if groups := self.groups(played):
            with self._open(writes=True) as database:
                database.executemany("DELETE FROM plays WHERE level = ? AND version = ?", [it[:2] for it in groups])

    def move(self, old: Path, new: Path) -> None:
        if self.path.exists():
            with self._open(writes=True) as database:
                database.execute("UPDATE plays SET level = ? WHERE level = ?", (self._name(new), self._name(old)))


def _keep_versions(database: sqlite3.Connection, versions: Mapping[str, PortableLevel]) -> None:
    rows = ((version, zlib.compress(it.model_dump_json().encode())) for version, it in versions.items())
    database.executemany("INSERT OR IGNORE INTO versions VALUES (?, ?)", rows)


def _unknown(database: sqlite3.Connection, entries: Sequence[Entry]) -> list[Entry]:
    """Every tester's log has an attempt 1. So an attempt is known only from an import that agrees with this file."""
    endings = {it.identity: it.ending for it in entries}
    shared = [it for it in database.execute("SELECT import, identity, ending FROM plays") if it[1] in endings]
    totals = Counter(number for number, _, _ in shared)
    agreed = Counter(number for number, identity, ending in shared if endings[identity] == ending)
    known = {identity for number, identity, _ in shared if agreed[number] >= SAME_LOG * totals[number]}
    return list({it.identity: it for it in entries if it.identity not in known}.values())
