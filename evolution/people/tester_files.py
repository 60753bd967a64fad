"""The file that a tester sends back: a line of JSON for each play, and for each level that was played."""

import os
import re
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, NonNegativeInt

from engines.episodes import Press
from engines.records import table
from engines.state import FRAMES_PER_SECOND
from evolution.jobs import Stop
from evolution.people.level_names import LevelNames, name_of
from evolution.people.plays import LONGEST_CAUSE, Entry, Outcome, Play, PlayedLevel, Reading, packed
from evolution.results.replay import Replay
from levels.errors import InputError
from levels.files import decode, reporting_failure
from levels.level import LONGEST_TIME_LIMIT
from levels.portable import PortableLevel
from levels.text_grid import MOST_TILES_A_SIDE
from levels.yaml_file import FORMAT_VERSION, FormatVersion, Strict, checked

SUFFIX = ".plays"
FIRST_BYTES = 200  # which hold the header
DECIMALS = 2

_MARK = re.compile(rb'(\xef\xbb\xbf)?\s*\{"format": ?"playprobe plays"')

Coordinate = Annotated[float, Field(ge=-2 * MOST_TILES_A_SIDE, le=2 * MOST_TILES_A_SIDE)]
Seconds = Annotated[float, Field(ge=0, le=LONGEST_TIME_LIMIT + 1)]
Whole = Annotated[int, Field(ge=0, lt=2**31)]


class _Header(Strict):
    format: Literal["playprobe plays"] = "playprobe plays"
    version: FormatVersion = FORMAT_VERSION


class _LevelLine(Strict):
    fingerprint: str = Field(max_length=64)
    content: PortableLevel


class _Buttons(Strict):
    start: tuple[Whole, Whole]
    seed: Whole
    gains: Whole
    presses: list[tuple[Whole, Whole]]  # a frame, and the buttons held from then on


class _PlayLine(Strict):
    id: str = Field(max_length=64)  # random
    level: str
    fingerprint: str = Field(max_length=64)
    outcome: Outcome
    cause: str = Field(max_length=LONGEST_CAUSE)
    from_spawn: bool
    pickups: Annotated[NonNegativeInt, Field(lt=2**15)]
    seconds: Seconds
    end: tuple[Coordinate, Coordinate]
    path: list[tuple[Seconds, Coordinate, Coordinate]]
    buttons: _Buttons

    def play(self) -> Play:
        (column, row), presses = self.buttons.start, table(Press, len(self.buttons.presses))
        presses["frame"], presses["action"] = np.reshape(self.buttons.presses, (-1, 2)).T
        frames = round(self.seconds * FRAMES_PER_SECOND)
        replay = Replay(
            column=column, row=row, seed=self.buttons.seed, gains=self.buttons.gains, frames=frames, presses=presses
        )
        ending = self.outcome, self.cause, *self.end, self.seconds
        return Play(
            self.fingerprint, *ending, self.from_spawn, self.pickups, packed(self.path), replay.model_dump_json()
        )


def is_tester_file(data: bytes) -> bool:
    return bool(_MARK.match(data[:FIRST_BYTES]))


class TesterFile:
    """Only ever added to, and on the disk after each play, so a crash or a second window loses nothing."""

    __test__ = False

    def __init__(self, path: Path) -> None:
        self.path, self.count, self._written = path, 0, set[str]()
        with reporting_failure(path), path.open("ab+") as file:
            file.seek(0)
            start = file.readline(FIRST_BYTES)
        if not start:
            self._append(_Header())
        elif is_tester_file(start):
            checked(_Header, decode(start, path).encode(), path)
        else:
            raise InputError("this file exists, and does not hold plays", "Choose another name.", path)

    def _append(self, *lines: Strict) -> None:
        with reporting_failure(self.path), self.path.open("ab+") as file:
            file.seek(max(file.tell() - 1, 0))
            mending = b"" if file.read(1) in (b"", b"\n") else b"\n"  # ends a line that a crash cut short
            file.write(mending + "".join(f"{it.model_dump_json()}\n" for it in lines).encode(errors="replace"))
            file.flush()
            os.fsync(file.fileno())

    def add(self, played: PlayedLevel, play: Play) -> None:
        replay = Replay.model_validate_json(play.replay or "")
        line = _PlayLine(
            id=secrets.token_hex(12),
            level=name_of(played),
            fingerprint=play.version,
            outcome=play.outcome,
            cause=play.cause,
            from_spawn=play.is_from_spawn,
            pickups=play.pickups or 0,
            seconds=round(replay.frames / FRAMES_PER_SECOND, 3),
            end=(round(play.x, 4), round(play.y, 4)),
            path=play.points.astype(float).round(DECIMALS).tolist(),
            buttons=_Buttons(
                start=(replay.column, replay.row), seed=replay.seed, gains=replay.gains, presses=replay.presses.tolist()
            ),
        )
        level = _LevelLine(fingerprint=play.version, content=PortableLevel.of(played.level))
        self._append(*[level] * (play.version not in self._written), line)
        self._written.add(play.version)
        self.count += 1


def read_tester_file(data: bytes, path: Path, levels: Sequence[PlayedLevel], stop: Stop) -> Reading:
    reading, names = Reading(path), LevelNames(levels)
    for number, line in enumerate(data.removeprefix(b"\xef\xbb\xbf").splitlines(), 1):
        stop.check()
        if is_tester_file(line):  # also further down, where files were joined
            checked(_Header, decode(line, path).encode(), path)
            continue
        try:
            if line.startswith(b'{"fingerprint"'):
                level = checked(_LevelLine, line)
                reading.versions[level.fingerprint] = level.content
            elif line.strip():
                play = checked(_PlayLine, line)
                if isinstance(found := names.find(play.level), int):
                    reading.entries.append(Entry(found, play.play(), play.id))
                else:
                    reading.reject(number, *found)
        except InputError as error:
            reading.reject(number, f"this line is damaged ({error.problem[:80]})", "Ask for the file again.")
    return reading
