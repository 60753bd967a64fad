"""How kernels are compiled, chosen per game, and cached on disk.

- `inner` marks a function that kernels call. Python can call it too, interpreted.
- `outlined` marks one that is large or seldom called, and so is compiled once and not copied into each caller.
- `hook` declares a function that each game fills in; the state's type picks the game at compile time.
- `entry` marks a kernel that Python calls. It releases the GIL and is cached per game.

Kernels never allocate, so numba's reference counting is off; with it on, each call pays for atomic counts.
"""

import hashlib
import inspect
import os
import re
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching
from numba.extending import overload, register_jitable
from platformdirs import user_cache_path

from engines.inlining import InlineOnly, NeverInlined, WholeProgram
from engines.records import Record, dtype_of
from engines.unboxing import unbox_records_directly

Function = TypeVar("Function", bound=Callable[..., Any])

HASH_DIGITS = 12
KEPT_UNUSED_SECONDS = 30 * 24 * 3600

_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
# A real call would copy every array of the world to the stack.
_INNER_OPTIONS = {**_OPTIONS, "forceinline": True, "pipeline_class": InlineOnly}
# With the same flags, since numba compiles a callee once for each set that its callers have.
_OUTLINED_OPTIONS = {**_INNER_OPTIONS, "pipeline_class": NeverInlined}
_SWITCHES = (
    "BOUNDSCHECK",
    "OPT",
    "CPU_NAME",
    "CPU_FEATURES",
    "LOOP_VECTORIZE",
    "SLP_VECTORIZE",
    "ENABLE_AVX",
)
# What Python, a compiler, an editor or a file manager leaves in a folder, and differs from machine to machine.
_NOT_A_SOURCE = re.compile(r"(^|/)(\.|__pycache__/|Thumbs\.db$|desktop\.ini$)|(~|\.(pyc|pyd|so|dll|dylib))$")
_implementations: dict[Callable[..., Any], dict[Any, Callable[..., Any]]] = {}  # by numpy's type and numba's


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:HASH_DIGITS]


# numba numbers record types per process and puts the number in symbol names, so code cached by two
# processes can share a symbol and call each other's functions. The layout is a name that all agree on.
numba.types.Record.mangling_args = property(lambda record: ("Record", (_short_hash(record.name),)))
# Every compiler pass describes its arguments for a trace, and numba would spell out each nested field again.
numba.types.Record.__repr__ = lambda record: record.name
unbox_records_directly()


@cache
def sources_hash(folder: Path, pattern: str = "*.py") -> str:
    """Of the files' names and contents, alike on every system, whatever its line ends and its order of names."""
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(folder).as_posix() for path in folder.glob(pattern) if path.is_file()):
        if not _NOT_A_SOURCE.search(name):
            digest.update(name.encode(errors="replace") + b"\0")
            digest.update((folder / name).read_bytes().replace(b"\r\n", b"\n") + b"\0")
    return digest.hexdigest()[:HASH_DIGITS]


def package_hash(module: str, with_data: bool = False) -> str:
    """Of the package that holds a loaded module. One that is in none may lie among all that is installed."""
    file = Path(inspect.getfile(sys.modules[module]))
    pattern = "**/*" if with_data else "**/*.py"
    return sources_hash(file.parent, pattern if sys.modules[module].__package__ else file.name)


# Read now, as the code is loaded: a later edit must not label this process's rules as the new ones.
_ENGINES_HASH = sources_hash(Path(__file__).parent)


def state_type(state: type[Record], *more_rules: str) -> np.dtype[Any]:
    """A game's state type, which no other game, and no other version of its rules, shares.

    Its rules are the packages of its state, of the states that it extends and of the modules named in `more_rules`,
    so other games can change freely.
    """
    modules = {*(it.__module__ for it in state.__mro__[:-1]), *more_rules}
    rules = sorted({package_hash(module) for module in modules if sys.modules[module].__package__ != __package__})
    return dtype_of(state, tag=f"is_{_short_hash(f'{state.__module__}.{state.__qualname__} {rules}')}")


def inner(function: Function) -> Function:
    return cast(Function, register_jitable(**_INNER_OPTIONS)(function))


def outlined(function: Function) -> Function:
    return cast(Function, register_jitable(**_OUTLINED_OPTIONS)(function))


def hook(declaration: Function, default: Function | None = None) -> Function:
    """The declaration's first argument is a game's state; its body is only documentation."""

    @wraps(declaration)
    def interpreted(state: Any, *arguments: Any) -> Any:
        return _implementations[interpreted].get(state.dtype, default or declaration)(state, *arguments)

    @overload(interpreted, strict=False, jit_options=_INNER_OPTIONS)  # type: ignore[untyped-decorator]
    def _choose(state: Any, *_: Any) -> Callable[..., Any] | None:
        return _implementations[interpreted].get(state, default)

    _implementations[interpreted] = {}
    return cast(Function, interpreted)


def optional_hook(default: Function) -> Function:
    """A hook whose body serves every game that does not implement it."""
    return hook(default, default)


def implement(declared: Callable[..., Any], states: np.dtype[Any], rules: Callable[..., Any]) -> None:
    """Make `rules` the meaning of a hook for one game's states."""
    if states in _implementations[declared]:
        raise ValueError(f"{declared.__name__} is already implemented for this state type")
    _implementations[declared] |= dict.fromkeys((states, numba.from_dtype(states)), rules)


def _cache_in(folder: Path, function: Callable[..., Any]) -> Any:
    """The folder's name says what the sources hold. numba would also compile again if they had only moved."""

    class Locator(caching.InTreeCacheLocator):  # type: ignore[misc]
        def get_cache_path(self) -> str:
            return str(folder / function.__module__)

        def get_source_stamp(self) -> None:
            return None

    class Implementation(caching.CompileResultCacheImpl):  # type: ignore[misc]
        _locator_classes = (Locator,)

    class Cache(caching.FunctionCache):  # type: ignore[misc]
        _impl_class = Implementation

        def load_overload(self, signature: Any, target: Any) -> Any:
            """numba would first import all that it can compile, which takes longer than the loading."""
            with self._guard_against_spurious_io_errors():
                return self._load_overload(signature, target)

    return Cache(function)


def entry(function: Function) -> Function:
    """The kernel's first argument is an array of one game's states.

    numba's cache sees neither edits to a callee in another file nor its own switches, and its index is
    not safe against two processes that add different games. So each game gets a folder named after all that.
    """
    own_sources = sources_hash(Path(inspect.getfile(function)).parent)
    dispatchers: dict[np.dtype[Any], Callable[..., Any]] = {}

    def dispatcher_for(states: np.dtype[Any]) -> Callable[..., Any]:
        dispatcher = numba.njit(nogil=True, pipeline_class=WholeProgram, **_OPTIONS)(function)
        if (folder := cache_folder(states, own_sources)) and not numba.config.DISABLE_JIT:
            dispatcher._cache = _cache_in(folder, function)
        return dispatchers.setdefault(states, dispatcher)

    @wraps(function)
    def call(states: Any, *arguments: Any) -> Any:
        dispatcher = dispatchers.get(states.dtype) or dispatcher_for(states.dtype)
        return dispatcher(states, *arguments)

    return cast(Function, call)


def _kernels_folder() -> Path:
    return Path(os.environ.get("PLAYPROBE_CACHE") or user_cache_path("playprobe")) / "kernels"


def forget_unused_kernels() -> None:
    """Every upgrade leaves its folders behind. Only those named by a hash are ours to delete."""
    for folder in _kernels_folder().glob("[0-9a-f]" * HASH_DIGITS):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > KEPT_UNUSED_SECONDS:
                shutil.rmtree(folder)


def cache_folder(states: np.dtype[Any], sources: str) -> Path | None:
    """None if it cannot be written."""
    switches = [getattr(numba.config, name) for name in _SWITCHES]
    version = _short_hash(repr((_ENGINES_HASH, sources, states, numba.__version__, sys.version, switches)))
    folder = _kernels_folder() / version
    try:
        folder.mkdir(parents=True, exist_ok=True)
        os.utime(folder)  # it is in use
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None
