"""Which files in a folder are levels."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from levels.file_names import files_in, folded, natural_order
from levels.maps.addresses import LISTED_SUFFIXES

TEXT = ".txt"
SAMPLE_BYTES = 4096

_DOCUMENT = re.compile(r"(read[ _-]?me|licen[cs]e|copying|changelog|requirements|cmakelists)(?![a-z])")
_DOCUMENT_OR_LEVEL = re.compile(r"(notes?|to[ _-]?do|credits|authors|changes|ideas|about)(?![a-z])")
_WORD = re.compile(r"[^\W\d_]{2,}")
_THIRD_PARTY = "node_modules", "site-packages"


def _is_prose(path: Path) -> bool:
    """Most of it is words, which rows of tiles such as `XXXX` and `oo` are not."""
    try:
        with path.open(encoding="utf-8", errors="replace") as file:
            text = file.read(SAMPLE_BYTES)
    except OSError:
        return False
    in_words = sum(len(word) for word in _WORD.findall(text) if 2 * len(set(word)) > min(len(word), 8))
    return 2 * in_words >= len("".join(text.split()))


def _is_document(path: Path) -> bool:
    name = folded(path.stem)
    return bool(_DOCUMENT.match(name) or (_DOCUMENT_OR_LEVEL.match(name) and _is_prose(path)))


def text_levels_in(folder: Path) -> list[Path]:
    """Any text file with no document's name counts, so that a damaged level is reported and not passed over."""
    return [path for path in files_in(folder, TEXT) if not _is_document(path)]


def maps_in(folder: Path) -> list[Path]:
    return files_in(folder, *LISTED_SUFFIXES)


def possible_levels(folder: Path, is_deep: bool = True) -> Iterator[Path]:
    """Every map, and every text file that is not prose, in a folder and in those below it."""
    for parent, folders, names in os.walk(folder):
        kept = (name for name in folders if is_deep and not name.startswith(".") and name not in _THIRD_PARTY)
        folders[:] = sorted(kept)
        for path in sorted((Path(parent, name) for name in names if not name.startswith(".")), key=natural_order):
            is_text = path.suffix.lower() == TEXT and path.is_file() and not (_is_document(path) or _is_prose(path))
            if is_text or path.suffix.lower() in LISTED_SUFFIXES:
                yield path
