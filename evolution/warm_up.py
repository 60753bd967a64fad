"""Gets a game's kernels ready before they are timed or waited for.

The first time, child processes fill the disk cache. Compiling in a thread would take twice as long, hold
the GIL against the window, and be impossible to stop.
"""

import gc
import os
import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

import numba

from engines.compiling import cache_folder, forget_unused_kernels, sources_hash
from engines.environment import Environment
from engines.game import Game
from engines.registry import GAMES, env_of
from evolution.jobs import JobContext, Progress
from evolution.registry import method_of
from levels.level_file import open_level
from levels.project import level_paths

POLL_SECONDS = 0.05
FRAME_SLOTS = 1 << 17
COMPILING = "Compiling the engine, which takes about half a minute the first time"

_ready: set[str] = set()  # names
_preparing = threading.Lock()


def _sample(game: Game) -> Environment:
    return env_of(open_level(level_paths(game.campaign)[0], GAMES))


def _compile_elsewhere(game: Game, context: JobContext) -> bool:
    with ExitStack() as stack:
        children = []
        for part in range(len(method_of(game).warm_ups())):
            command = [sys.executable, "-P", "-m", __name__, game.name, str(part)]
            children.append(stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL)))
            stack.callback(children[-1].kill)
        while any(child.poll() is None for child in children):
            context.stop.wait(POLL_SECONDS)
            context.check()
        return not any(child.returncode for child in children)


def _marker(game: Game) -> Path | None:
    """The file that says the cache is filled."""
    folder = cache_folder(game.states, sources_hash(method_of(game).kernels))
    return folder and folder / "filled"


def compile_once(game: Game, context: JobContext) -> None:
    """For a short job, which then loads only the kernels that it calls."""
    if not is_warm(game) and (marker := _marker(game)) and not marker.exists():
        context.report(Progress(COMPILING))
        if _compile_elsewhere(game, context):
            marker.touch()
            forget_unused_kernels()


def _prepare(game: Game, context: JobContext) -> None:
    """If a child fails, the same work is done here, where its error can be seen."""
    compile_once(game, context)
    context.report(Progress("Loading the engine"))
    env = _sample(game)
    for exercise in method_of(game).warm_ups():
        context.check()
        exercise(env)


def is_warm(game: Game) -> bool:
    return game.name in _ready or bool(numba.config.DISABLE_JIT)


def warm_up(game: Game, context: JobContext) -> None:
    """Any number of threads may ask; one does the work while the others wait, and each can be stopped."""
    while not is_warm(game):
        context.check()
        if _preparing.acquire(timeout=POLL_SECONDS):
            try:
                if not is_warm(game):
                    _prepare(game, context)
                    _ready.add(game.name)
            finally:
                _preparing.release()


def _compile_part(name: str, part: str) -> None:
    gc.disable()  # the compiler makes millions of objects, and this process is short-lived
    method_of(GAMES[name]).warm_ups()[int(part)](_sample(GAMES[name]))
    os._exit(0)  # freeing those objects would take a second


if __name__ == "__main__":
    # CPython maps and unmaps a chunk of its frame stack each time that a call crosses the chunk's end, which the
    # compiler's deep recursion does all the time. One huge frame gets a chunk with room for all the others.
    _compile_part.__code__ = _compile_part.__code__.replace(co_stacksize=FRAME_SLOTS)
    _compile_part(*sys.argv[1:])
