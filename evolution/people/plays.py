"""One try at a level by a person."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.environment import Environment
from engines.state import FRAMES_PER_SECOND, LOST, WON
from evolution.batches.subjects import Subject
from evolution.results.replay import Replay
from levels.errors import InputError
from levels.level import Level
from levels.level_file import LevelFile
from levels.link import Link
from levels.portable import PortableLevel
from levels.project import Project

Outcome = Literal["won", "died", "quit"]

FRAMES_PER_POINT = 6
LEAST_FRAMES_TO_QUIT = 2 * FRAMES_PER_SECOND  # leaving sooner is no attempt: play had only restarted by itself
MOST_NAMED = 20  # bad rows of one file
LONGEST_CAUSE = 40  # characters


class PlayedLevel(NamedTuple):
    """A level as it is now, and where it lives. One that has not been saved has no path."""

    path: Path | None
    project: Project | None
    level: Level
    link: Link | None = None  # to its map, in whose coordinates a real game logs

    @classmethod
    def of(cls, file: LevelFile, level: Level | None = None) -> "PlayedLevel":
        return cls(file.path, file.project, level or file.level(), file.link)

    @classmethod
    def of_subject(cls, subject: Subject) -> "PlayedLevel":
        path = subject.path if subject.belongings else None
        return cls(path, subject.project, subject.level, subject.link)


class Play(NamedTuple):
    """Positions are those of the player's centre, in tiles from the top left."""

    version: str  # the level's fingerprint
    outcome: Outcome
    cause: str
    x: float  # at the end
    y: float
    seconds: float | None = None
    is_from_spawn: bool = True
    pickups: int | None = None
    path: bytes = b""  # see `points`
    replay: str | None = None  # as JSON

    @property
    def points(self) -> NDArray[np.float32]:
        """[point, 3]: seconds (NaN if unknown), x and y. Empty if only the end is known."""
        return np.frombuffer(self.path, "<f4").reshape(-1, 3)


def packed(points: NDArray[np.floating] | Sequence[Sequence[float]]) -> bytes:
    return np.asarray(points, "<f4").tobytes()


def play_of(env: Environment, replay: Replay, is_from_spawn: bool) -> Play | None:
    """Of a run that has ended or was left. None if it was no attempt."""
    states = replay.start(env)
    start = 0, states["x"][0], states["y"][0]
    trace, end = env.advance(states, replay.actions), states[0]
    outcome: Outcome = "won" if end["status"] == WON else "died" if end["status"] == LOST else "quit"
    is_too_short = outcome == "quit" and replay.frames < LEAST_FRAMES_TO_QUIT
    if outcome != "won" and (is_too_short or not len(replay.presses)):
        return None
    kept = np.append(np.arange(FRAMES_PER_POINT, replay.frames, FRAMES_PER_POINT), replay.frames)
    points = np.vstack([start, np.column_stack([kept / FRAMES_PER_SECOND, trace["x"][kept - 1], trace["y"][kept - 1]])])
    return Play(
        version=env.level.fingerprint,
        outcome=outcome,
        cause=env.game.causes[end["cause"]].name if outcome == "died" else "",
        x=float(end["x"]),
        y=float(end["y"]),
        seconds=replay.frames / FRAMES_PER_SECOND,
        is_from_spawn=is_from_spawn,
        pickups=int(end["pickups"]),
        path=packed(points),
        replay=replay.model_dump_json(),
    )


class Entry(NamedTuple):
    """A play as it was read from a file."""

    level: int  # among those that it was read for
    play: Play
    identity: str  # the same whenever this attempt is read, from whichever file
    ending: str = ""  # tells apart attempts of one identity, in logs that each count from 1


@dataclass
class Reading:
    """What a file holds."""

    path: Path
    entries: list[Entry] = field(default_factory=list)
    versions: dict[str, PortableLevel] = field(default_factory=dict)  # by fingerprint
    faults: list[InputError] = field(default_factory=list)  # the first few
    bad_rows: int = 0
    notes: list[str] = field(default_factory=list)

    def reject(self, line: int, problem: str, remedy: str) -> None:
        self.bad_rows += 1
        if len(self.faults) < MOST_NAMED:
            self.faults.append(InputError(problem, remedy, self.path, line))
