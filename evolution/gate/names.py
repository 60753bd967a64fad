"""Where a level's baseline is, and what the level is called in it."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from evolution.gate.baseline import BASELINE_FILE, BASELINE_STEM, BaselineEntry
from levels.file_names import find, folded, yaml_names
from levels.maps.addresses import file_of
from levels.project import Project

REPEAT = ", listing "


def home_of(path: Path, project: Project | None) -> Path:
    """A project has one baseline, whichever of its levels are checked."""
    return project.folder if project else path if path.is_dir() else file_of(path).parent


def baseline_in(home: Path) -> Path:
    """It may not exist."""
    return find(home, *yaml_names(BASELINE_STEM)) or home / BASELINE_FILE


def name_in(home: Path, path: Path) -> str:
    name = Path(os.path.relpath(path.parent.resolve(), home.resolve()), path.name).as_posix()
    return unicodedata.normalize("NFC", name)


def names_in(home: Path, paths: Iterable[Path]) -> Iterator[str]:
    """A PEAK config can list one file several times."""
    seen = Counter[str]()
    for path in paths:
        seen[name := name_in(home, path)] += 1
        yield name if seen[name] == 1 else f"{name}{REPEAT}{seen[name]}"


def respelt(entries: dict[str, BaselineEntry], names: Iterable[str]) -> dict[str, BaselineEntry]:
    """A level is the same in another case, as it is on Windows."""
    spellings = {folded(name): name for name in names if name not in entries}
    return {spellings.get(folded(name), name): entry for name, entry in entries.items()}


def without_files(home: Path, names: Iterable[str]) -> list[str]:
    return [name for name in names if not file_of(home / name.partition(REPEAT)[0]).exists()]
