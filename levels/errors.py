"""The one error that bad input raises."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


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
        place = ":".join(str(part) for part in (self.path, self.line, self.column) if part is not None)
        return f"{place}{': ' if place else ''}{self.problem}. {self.remedy}"


def suggest(word: str, known: Iterable[str]) -> str:
    """A remedy for a name that is not among the known ones."""
    names = sorted(known)
    if close := get_close_matches(word.lower(), names, n=1):
        return f"Did you mean '{close[0]}'?"
    return f"Use one of: {', '.join(names)}."
