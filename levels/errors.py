"""The one error that bad input raises, and notes on input that is good but not acted on."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple


class Note(NamedTuple):
    """Something that a file asks for and that we do not do. Lines and columns count from 1."""

    text: str
    path: Path | None = None
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line, self.column) if part is not None)
        return f"{place}{': ' if place else ''}{self.text}"


class InputError(Exception):
    """A fault in a user's file or option, with where it is and what to do. Lines and columns count from 1."""

    def __init__(
        self,
        problem: str,
        remedy: str,
        path: Path | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(problem, remedy, path, line, column)
        self.problem, self.remedy = problem, remedy
        self.path, self.line, self.column = path, line, column

    def __str__(self) -> str:
        return str(Note(f"{self.problem}. {self.remedy}", self.path, self.line, self.column))


def suggest(word: str, known: Iterable[str]) -> str:
    """A remedy for a name that is not among the known ones."""
    names = sorted(known)
    if close := get_close_matches(word.lower(), names, n=1):
        return f"Did you mean '{close[0]}'?"
    return f"Use one of: {', '.join(names)}."
