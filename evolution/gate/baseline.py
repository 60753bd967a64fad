"""The baseline: a text file with a few lines for each level, which a team commits."""

import base64
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
import yaml
from pydantic import Field, PlainSerializer, PlainValidator

from engines.environment import Environment
from evolution.results.replay import Replay
from evolution.results.solution import Verdict
from levels.errors import InputError
from levels.files import MEGABYTE, read_bytes, reporting_failure, write_atomically
from levels.legend import Tiles
from levels.shapes import Cell
from levels.text_grid import MOST_TILES_A_SIDE
from levels.yaml_file import Strict, YamlFile, versions_up_to

BASELINE_STEM = "playprobe-baseline"
BASELINE_FILE = f"{BASELINE_STEM}.yaml"
VERSION = 2  # 1 has no `unmapped`, `caveats` or `rates`
MOST_BYTES, MOST_UNPACKED_BYTES = 32 * MEGABYTE, 4 * MEGABYTE
HEADING = "# Written by `playprobe check --update`. Commit it with the levels.\n"
NUMBER = np.dtype("<i4")


def _unpacked(value: Any) -> bytes:
    if isinstance(value, bytes):
        return value
    reader = zlib.decompressobj()
    try:
        data = reader.decompress(base64.b64decode(str(value)), MOST_UNPACKED_BYTES)
    except (zlib.error, ValueError) as error:
        raise ValueError("this is damaged; write the baseline again with --update") from error
    if not reader.eof:
        raise ValueError("this is cut short or too large; write the baseline again with --update")
    return data


Packed = Annotated[
    bytes, PlainValidator(_unpacked), PlainSerializer(lambda data: base64.b64encode(zlib.compress(data, 9)).decode())
]


class Win(Strict):
    seed: int = Field(0, ge=0, lt=2**63)
    moves: Packed  # how long each action is held, and then the actions

    @classmethod
    def of(cls, replay: Replay) -> Self:
        lengths = np.diff(replay.presses["frame"], prepend=0, append=replay.frames)
        moves = np.array([lengths, np.insert(replay.presses["action"], 0, 0)], NUMBER)
        return cls(seed=replay.seed, moves=moves.tobytes())

    def holds(self, env: Environment) -> bool:
        return self.replay(env).wins(env)

    def replay(self, env: Environment) -> Replay:
        """From wherever the spawn now is."""
        lengths, actions = np.frombuffer(self.moves, NUMBER, len(self.moves) // 8 * 2).reshape(2, -1)
        ends = lengths.clip(0).cumsum(dtype=np.int64).clip(max=env.frame_limit)
        return Replay.of(actions.repeat(np.diff(ends, prepend=0)), env.spawn, self.seed)


class Traps(Strict):
    """With the tiles, by which a trap is known again after columns or rows have come or gone."""

    columns: int = Field(ge=1, le=MOST_TILES_A_SIDE)
    tiles: Packed
    cells: Packed  # for each tile, whether it is in a trap

    @classmethod
    def of(cls, tiles: Tiles, traps: list[list[Cell]]) -> Self:
        rows, columns = tiles.shape
        is_trapped = np.zeros(tiles.shape, bool)
        for x, y in (cell for cells in traps for cell in cells):
            is_trapped[min(max(y, 0), rows - 1), min(max(x, 0), columns - 1)] = True
        return cls(columns=columns, tiles=tiles.tobytes(), cells=is_trapped.tobytes())

    def unpacked(self) -> tuple[Tiles, list[Cell]]:
        """The tiles, and every cell of every trap."""
        try:
            tiles = np.frombuffer(self.tiles, np.uint8).reshape(-1, self.columns)
            is_trapped = np.frombuffer(self.cells, bool).reshape(tiles.shape)
        except ValueError as error:
            raise InputError("the baseline's traps are damaged", "Write it again with --update.") from error
        return tiles, [(x, y) for y, x in np.argwhere(is_trapped).tolist()]


class Caveat(Strict):
    """A way in which play fell short of the level's rules. It is kept, since an unchanged level is not probed."""

    text: str
    where: Cell | None = None


class Rate(Strict):
    """Of a persona that has a target. It is kept, since an unchanged level is not probed."""

    play: str  # a key of how the persona plays
    clear_rate: float
    interval: tuple[float, float]


class BaselineEntry(Strict):
    """One level, as it was accepted."""

    level: str  # its fingerprint
    method: str  # the personas and preset that measured it
    verdict: Verdict
    difficulty: float | None = None
    error: float = 0
    win: Win | None = None
    traps: Traps | None = None
    unmapped: dict[str, int] = {}  # how many there were of each thing in its map that has no rule
    caveats: list[Caveat] | None = None  # None if they were not recorded
    rates: dict[str, Rate] = {}  # by persona


class _File(Strict):
    version: Annotated[int, versions_up_to(VERSION)] = 1
    levels: dict[str, BaselineEntry]


def read_baseline(path: Path, is_replaced: bool = False) -> dict[str, BaselineEntry]:
    """One that is about to be replaced may be damaged, as by a merge, but must be a baseline."""
    data = read_bytes(path, MOST_BYTES)
    try:
        return dict(YamlFile(path, data).read(_File).levels)
    except InputError as error:
        if is_replaced and HEADING.strip().encode() in data and not error.problem.startswith("version"):
            return {}
        raise


def write_baseline(path: Path, entries: Mapping[str, BaselineEntry]) -> None:
    levels = {name: entry.model_dump(mode="json", exclude_defaults=True) for name, entry in sorted(entries.items())}
    document = {"version": VERSION, "levels": levels}
    text = HEADING + yaml.safe_dump(document, sort_keys=False, allow_unicode=True, width=float("inf"))
    with reporting_failure(path):
        write_atomically(path, text.encode())
