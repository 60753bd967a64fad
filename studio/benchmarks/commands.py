"""Times the command line, each command in a process of its own: on every shipped level, and on large random ones."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import fmean, median
from typing import Any, NamedTuple

import numpy as np
import psutil
from numpy.typing import NDArray

from engines.registry import GAMES
from levels.project import level_paths

Glyphs = NDArray[np.str_]

POLL_SECONDS = 0.01
REPEATS, GATE_LEVELS = 5, 20
COURSE_ROWS, COURSE_COLUMNS, FLOOR_ROW = 14, 200, 11
LEDGES_SIDE, MAZE_SIDE = 1000, 99
MOVES = "physics: {air_dashes: 1, wall_jump: true}\n"  # of `custom`


class Timing(NamedTuple):
    seconds: float  # with start-up
    megabytes: float  # at its peak
    answer: Any

    def __str__(self) -> str:
        return f"{self.answer['levels'][0]['verdict']}, {self.answer['seconds']:.2f} s, {self.megabytes:.0f} MB"


def _run(*words: object) -> Timing:
    began, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as output:
        command = psutil.Popen([sys.executable, "-m", "studio", *map(str, words), "--json"], stdout=output)
        while command.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, command.memory_info().rss)
            time.sleep(POLL_SECONDS)
        if command.returncode:
            raise subprocess.CalledProcessError(command.returncode, command.args)
        output.seek(0)
        return Timing(time.perf_counter() - began, peak / 1e6, json.load(output))


def _course(columns: int, seed: int = 0) -> Glyphs:
    """Pits, walls and walkers. A longer one begins as a shorter one does."""
    random, glyphs, x = np.random.default_rng(seed), np.full((COURSE_ROWS, columns), "."), 10
    glyphs[FLOOR_ROW:] = "#"
    while x < columns - 15:
        kind, size, rest = random.integers((0, 1, 7), (3, 4, 14)).tolist()
        if kind == 0:
            glyphs[FLOOR_ROW:, x : x + size + 1] = "."
        elif kind == 1:
            glyphs[FLOOR_ROW - size : FLOOR_ROW, x : x + 2] = "#"
        else:
            glyphs[FLOOR_ROW - 1, x] = "E"
        x += size + rest
    glyphs[FLOOR_ROW - 1, 2], glyphs[:FLOOR_ROW, -2] = "P", "G"
    return glyphs


def _ledges() -> Glyphs:
    """Every third row has them. The goal is at the far end of the floor."""
    random, glyphs = np.random.default_rng(0), np.full((LEDGES_SIDE, LEDGES_SIDE), ".")
    glyphs[3:-3:3][(random.random((len(glyphs[3:-3:3]), LEDGES_SIDE // 4)) < 0.5).repeat(4, axis=1)] = "#"
    glyphs[-1], glyphs[-2, 1], glyphs[-2, -2] = "#", "P", "G"
    return glyphs


def _maze() -> Glyphs:
    """A third of it is bricks, and the goal is in the far corner."""
    random = np.random.default_rng(0)
    glyphs = np.where(random.random((MAZE_SIDE, MAZE_SIDE)) < 1 / 3, "?", ".")
    glyphs[1:4, 1:4] = "."
    glyphs[::2, ::2] = glyphs[[0, -1]] = glyphs[:, [0, -1]] = "#"
    glyphs[1, 1], glyphs[-2, -2] = "P", "G"
    return glyphs


def _saved(path: Path, glyphs: Glyphs, game: str = "mario") -> Path:
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join("".join(row) + "\n" for row in glyphs), encoding="utf-8")
    path.with_suffix(".yaml").write_text(
        f"game: {game}\ntime_limit: 900\n{MOVES * (game == 'custom')}", encoding="utf-8"
    )
    return path


def _shipped() -> None:
    for game in GAMES.values():
        seconds = [_run("probe", it, "--fresh").answer["seconds"] for it in level_paths(game.campaign)]
        print(f"{game.name}: mean {fmean(seconds):.1f} s, slowest {max(seconds):.1f} s", flush=True)


def _quick_commands(folder: Path) -> None:
    paths = [_saved(folder / f"{seed}.txt", _course(COURSE_COLUMNS, seed)) for seed in range(GATE_LEVELS)]
    solve = median(_run("solve", it).seconds for it in paths[:REPEATS])
    _run("check", folder, "--update")
    check = median(_run("check", folder).seconds for _ in range(REPEATS))
    print(f"With start-up: solve {solve:.2f} s, an unchanged check of {GATE_LEVELS} levels {check:.2f} s", flush=True)


def _large(folder: Path, game: str) -> None:
    for columns in (COURSE_COLUMNS, 10 * COURSE_COLUMNS):
        fresh = _run("probe", _saved(folder / "course.txt", glyphs := _course(columns), game), "--fresh")
        glyphs[FLOOR_ROW - 1, COURSE_COLUMNS // 2] = "#"
        edited = _run("probe", _saved(folder / "course.txt", glyphs, game))
        print(f"{game}, {columns} columns: {fresh}; after an edit: {edited}", flush=True)
    print(f"{game}, ledges: {_run('probe', _saved(folder / 'ledges.txt', _ledges(), game))}", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PLAYPROBE_STORE"] = folder
        _shipped()
        _quick_commands(Path(folder, "gate"))
        for game in ("mario", "custom"):
            _large(Path(folder, "large"), game)
        print(f"maze: {_run('probe', _saved(Path(folder, 'maze.txt'), _maze(), 'bomberman'))}")


if __name__ == "__main__":
    main()
