"""Godot's text format, which scenes, resources and project.godot share."""

import base64
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from levels.errors import InputError

MOST_NESTING = 64  # of lists and dictionaries
MOST_VALUES = 1_000_000  # in a file; a packed array is one

_GAP = r"(?:\s++|;[^\n]*+)*+"  # a semicolon begins a comment
_STRING = r'"(?P<string>(?:[^"\\]++|\\.)*+)"'
_SPACE = re.compile(_GAP)
_KEY = re.compile(rf"(?:{_STRING}|(?P<word>[^\s=\[\]][^=\n\[\]]*+))\s*+=", re.DOTALL)
_TAG = re.compile(r"\[\s*+([^\s\]]++)")
_VALUE = re.compile(
    rf"[&^@]?{_STRING}"
    r"|(?P<number>[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?)"
    r"|(?P<call>\w++)(?:\[[^\]\n]*+\])?[ \t]*+\("
    r"|(?P<word>-?\w++)"
    r"|(?P<bracket>[\[{])",
    re.DOTALL,
)
_NUMBERS = re.compile(r'([^()"]*+)\)')
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f"}
_WORDS = {"true": True, "false": False, "null": None, "nil": None}
_WORDS_FOR_NUMBERS = {"inf": np.inf, "-inf": -np.inf, "inf_neg": -np.inf, "nan": np.nan}
_TUPLES = {"Vector2": 2, "Vector2i": 2, "Rect2": 4, "Rect2i": 4, "Color": 4, "Transform2D": 6}  # and their lengths
_PACKED = re.compile(r"(Packed|Pool)(?!String)\w+Array")
_WRAPPERS = "NodePath", "StringName", "Array", "Dictionary"


class Reference(NamedTuple):
    """To a resource that a file holds or names."""

    file: Path
    tag: str  # of the section that defines it
    id: str


class Section(NamedTuple):
    tag: str
    header: dict[str, Any]
    values: dict[str, Any]


def _unescaped(found: re.Match[str]) -> str:
    code = found[1]
    return chr(int(code[1:], 16)) if code[1:] else _ESCAPED.get(code, code)


def _text(raw: str) -> str:
    return _ESCAPE.sub(_unescaped, raw).encode(errors="replace").decode() if "\\" in raw else raw


class _Parser:
    def __init__(self, text: str, path: Path) -> None:
        self._text, self._path = text, path
        self._at = self._count = 0

    def sections(self) -> list[Section]:
        sections = [Section("", {}, {})]
        while self._peek():
            if tag := self._take(_TAG):
                self._count_one()
                sections.append(Section(tag[1], {}, {}))
                while not self._skip("]"):
                    self._assign(sections[-1].header)
            else:
                self._assign(sections[-1].values)
        return sections

    def _error(self, problem: str, remedy: str = "Mend it, or save the file again in Godot.") -> InputError:
        line, column = self._text.count("\n", 0, self._at) + 1, self._at - self._text.rfind("\n", 0, self._at)
        return InputError(problem, remedy, self._path, line, column)

    def _expected(self, what: str) -> InputError:
        if self._text.startswith("<<<<<<<", self._at):
            return self._error("the file has an unresolved merge conflict", "Finish the merge.")
        return self._error(f"the file is damaged or cut short ({what} was expected)")

    def _count_one(self) -> None:
        self._count += 1
        if self._count > MOST_VALUES:
            raise self._error(f"the file holds over {MOST_VALUES:,} values", "Split the scene.")

    def _peek(self) -> str:
        """The next character that counts, or none at the end."""
        self._take(_SPACE)
        return self._text[self._at : self._at + 1]

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._text, self._at):
            self._at = found.end()
        return found

    def _skip(self, mark: str) -> bool:
        is_there = self._peek() == mark
        self._at += is_there
        return is_there

    def _assign(self, values: dict[str, Any]) -> None:
        if self._text.startswith("<<<<<<<", self._at) or not (key := self._take(_KEY)):
            raise self._expected("a name and '='")
        values[key["word"].rstrip() if key["word"] else _text(key["string"])] = self._value(0)

    def _items(self, end: str, depth: int) -> Iterator[Any]:
        """Keys and values come in turn."""
        while not self._skip(end):
            yield self._value(depth + 1)
            if self._peek() in (",", ":"):
                self._at += 1
            elif self._peek() != end:
                raise self._expected(f"',' or '{end}'")

    def _value(self, depth: int) -> Any:
        self._count_one()
        if depth > MOST_NESTING:
            raise self._error(f"values are nested over {MOST_NESTING} deep")
        self._peek()
        if not (found := self._take(_VALUE)):
            raise self._expected("a value")
        kind = found.lastgroup or ""
        token = found[kind]
        if kind == "string":
            return _text(token)
        if kind == "number":
            return int(token) if len(token) < 20 and token.lstrip("-").isdigit() else float(token)
        if kind == "word":
            return _WORDS[token] if token in _WORDS else _WORDS_FOR_NUMBERS.get(token, token)
        if kind == "call":
            return self._call(token, depth)
        if token == "[":
            return list(self._items("]", depth))
        items = list(self._items("}", depth))
        return {str(key): it for key, it in zip(items[::2], items[1::2], strict=False)}

    def _call(self, name: str, depth: int) -> Any:
        """Vectors and the like become tuples, and packed numbers become flat arrays."""
        is_packed = name not in _TUPLES and _PACKED.fullmatch(name)
        try:
            if (is_packed or name in _TUPLES) and (numbers := self._take(_NUMBERS)):
                return self._numbers(name, numbers[1].replace("inf_neg", "-inf").strip().removesuffix(","))
            arguments = list(self._items(")", depth))
            if name == "PackedByteArray":
                return np.frombuffer(base64.b64decode(arguments[0], validate=True), np.uint8)
        except (ValueError, TypeError, IndexError) as error:
            raise self._error(f"this {name} is damaged") from error
        if is_packed or name in _TUPLES:
            raise self._error(f"this {name} is damaged")
        if name in ("ExtResource", "SubResource") and arguments:
            return Reference(self._path, f"{name[:3].lower()}_resource", str(arguments[0]))
        return arguments[0] if name in _WRAPPERS and arguments else arguments

    @staticmethod
    def _numbers(name: str, text: str) -> Any:
        if name in _TUPLES:
            numbers: Any = tuple(map(float, text.split(",", _TUPLES[name])))
        else:
            numbers = np.fromstring(text, sep=",") if text else np.empty(0)
        if len(numbers) != _TUPLES.get(name, text.count(",") + bool(text)):
            raise ValueError(name)
        return numbers


def parse(text: str, path: Path) -> list[Section]:
    """The first holds whatever comes before any heading."""
    return _Parser(text, path).sections()
