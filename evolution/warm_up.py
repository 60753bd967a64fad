"""Gets a game's kernels ready before they are timed or waited for.

The first time, two child processes fill the disk cache. Compiling in a thread would take twice as long, hold
the GIL against the window, and be impossible to stop.
"""

import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

import numba
import numpy as np

import engines
from engines.compiling import cache_folder, sources_hash
from engines.game import Game
from engines.records import new
from engines.registry import GAMES, stage_of
from engines.route import Mind
from engines.senses import SenseSettings
from engines.stage import Stage
from evolution.crew import Crew, Progress, threads
from evolution.kernels.hands import Habits
from evolution.players.brain import Arena, Brain, episodes_from, limits
from evolution.routes.sections import without_a_way
from evolution.routes.solver import solve
from evolution.seeds import key_of
from levels.level_file import open_level
from levels.project import level_paths

POLL_SECONDS = 0.05
COMPILING = "Compiling the engine, which takes about half a minute the first time"

_ready: set[Game] = set()
_preparing = threading.Lock()


def _play(stage: Stage) -> None:
    brain = Brain.knowing_the_route(stage.game)
    arena = Arena(stage, without_a_way(stage.level), brain, new(Habits, think_frames=1), limits(1, 1))
    arena.tournament(np.zeros((1, brain.weight_count), np.float32), episodes_from(stage.starts([0]), 0))


def _show(stage: Stage) -> None:
    stage.sense(stage.start(), SenseSettings())
    stage.perceive(stage.start(), without_a_way(stage.level), new(Mind))


def _search(stage: Stage) -> None:
    with threads(1) as crew:
        solve(stage, 1, crew)
    moves = stage.game.survey(stage.world, stage.spawn).moves
    for leap in moves[np.argsort(-moves["risk"])[:16]]:
        stage.game.timing_window(stage.world, leap)


# Parts that share inner functions go to the same child.
_PARTS: dict[str, list[Callable[[Stage], None]]] = {"play": [_play, _show], "search": [_search]}


def _sample(game: Game) -> Stage:
    return stage_of(open_level(level_paths(game.campaign)[0], GAMES))


def _compile_elsewhere(game: Game, crew: Crew) -> bool:
    with ExitStack() as stack:
        children = []
        for part in _PARTS:
            command = [sys.executable, "-P", "-m", __name__, game.name, part]
            children.append(stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL)))
            stack.callback(children[-1].kill)
        while any(child.poll() is None for child in children):
            crew.stop.wait(POLL_SECONDS)
            crew.check()
        return not any(child.returncode for child in children)


def _marker(game: Game) -> Path | None:
    """The file that says the cache is filled. numba also recompiles a source that has moved or been touched."""
    kernels = Path(__file__).parent / "kernels"
    folder = cache_folder(game.states, sources_hash(kernels))
    sources = sorted([*kernels.glob("*.py"), *Path(engines.__path__[0]).rglob("*.py")])
    return folder and folder / f"filled-{key_of([(str(path), path.stat().st_mtime) for path in sources])[:12]}"


def _prepare(game: Game, crew: Crew) -> None:
    """If a child fails, the same work is done here, where its error can be seen."""
    if (marker := _marker(game)) and not marker.exists():
        crew.tell(Progress(COMPILING))
        if _compile_elsewhere(game, crew):
            marker.touch()
    crew.tell(Progress("Loading the engine"))
    stage = _sample(game)
    for exercise in chain(*_PARTS.values()):
        crew.check()
        exercise(stage)


def is_warm(game: Game) -> bool:
    return game in _ready or bool(numba.config.DISABLE_JIT)


def warm_up(game: Game, crew: Crew) -> None:
    """Any number of threads may ask; one does the work while the others wait, and each can be stopped."""
    while not is_warm(game):
        crew.check()
        if _preparing.acquire(timeout=POLL_SECONDS):
            try:
                if not is_warm(game):
                    _prepare(game, crew)
                    _ready.add(game)
            finally:
                _preparing.release()


if __name__ == "__main__":
    for _exercise in _PARTS[sys.argv[2]]:
        _exercise(_sample(GAMES[sys.argv[1]]))
