"""Finds the level that a file of plays means."""

import re
from collections.abc import Sequence
from pathlib import Path

from evolution.people.plays import PlayedLevel
from levels.errors import suggest
from levels.file_names import folded
from levels.link import key_in

MOST_LISTED = 12  # names in a remedy


def name_of(played: PlayedLevel) -> str:
    """Its path within its project, which names no folder above that."""
    path = played.path or Path()
    name = key_in(played.project.folder, path) if played.project else path.name
    return path.name if name.startswith("..") else name


def _spellings(name: str) -> list[str]:
    """With all its folders and then with fewer, each with and without its suffix."""
    parts = re.split(r"[/\\]", re.sub(r"[\s_]+", " ", folded(name.strip())))
    tails = ("/".join(parts[first:]) for first in range(len(parts)))
    return [it for tail in tails for it in (tail, re.sub(r"\.[a-z][a-z0-9]*$", "", tail))]


class LevelNames:
    def __init__(self, levels: Sequence[PlayedLevel]) -> None:
        self._names = [name_of(it) for it in levels]
        self._numbers: dict[str, set[int]] = {}
        for number, name in enumerate(self._names):
            for spelling in _spellings(name):
                self._numbers.setdefault(spelling, set()).add(number)
        self._numbers |= {_spellings(name)[0]: {number} for number, name in enumerate(self._names)}
        self._found: dict[str, int | tuple[str, str]] = {}

    def find(self, name: str) -> int | tuple[str, str]:
        """Its number among the levels, or else a problem and a remedy."""
        if name not in self._found:
            self._found[name] = self._look_up(name[-200:])
        return self._found[name]

    def _look_up(self, name: str) -> int | tuple[str, str]:
        numbers = sorted(next((self._numbers[it] for it in _spellings(name) if it in self._numbers), ()))
        if len(numbers) == 1:
            return numbers[0]
        if numbers:
            return f"{name!r} could be several levels", f"Write {' or '.join(self._names[it] for it in numbers[:2])}."
        is_worth_a_search = len(self._found) < len(self._names) + MOST_LISTED
        remedy = suggest(name, (Path(it).stem for it in self._names)) if is_worth_a_search else ""
        is_helpful = remedy and remedy.count(",") < MOST_LISTED
        return f"there is no level {name!r}", remedy if is_helpful else "Write the name of the level's file."
