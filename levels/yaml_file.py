"""YAML files checked against a model, with errors that point at the line."""

import json
import re
from collections.abc import Mapping, Sequence
from math import inf
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError

from levels.errors import InputError, Note, suggest
from levels.files import MEGABYTE, decode, read_bytes, write_atomically

FORMAT_VERSION = 1
MOST_BYTES = 2 * MEGABYTE

_NULLS = "", "~", "null", "Null", "NULL"
_AFTER_INDENTATION = re.compile(r"\S.*|^[ \t]+(?=#|\r?$)", re.MULTILINE)

Key = str | int
Model = TypeVar("Model", bound=BaseModel)


def versions_up_to(newest: int) -> AfterValidator:
    def check(version: int) -> int:
        if version > newest:
            raise ValueError(f"format {version} needs a newer Playprobe (this one reads {newest})")
        return version

    return AfterValidator(check)


FormatVersion = Annotated[int, versions_up_to(FORMAT_VERSION)]


def _listed(value: Any) -> Any:
    return (
        value.replace(",", " ").split()
        if isinstance(value, str)
        else [value]
        if isinstance(value, int | float)
        else value
    )


Several = BeforeValidator(_listed)  # lets numbers be typed on one line, as in a flag or a form


class Strict(BaseModel):
    """Settings in which a misspelt key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)  # for a quick launch


def with_plain_spaces(text: str) -> str:
    """YAML allows a tab wherever it does not indent, and our parsers do not. Every character keeps its place."""
    return _AFTER_INDENTATION.sub(lambda found: found[0].replace("\t", " "), text.replace("\u00a0", " "))


class _TextLoader(yaml.BaseLoader):
    """Keeps scalars as text for the model to convert, so that `010` is ten and `no.txt` a name.

    A key that is set to nothing is left out. But inside braces a key without a value is usually a slip, as in
    `{a:1}` or `{a: 1,5}`, so it is kept as None for the model to refuse.
    """

    def scan_to_next_token(self) -> None:
        super().scan_to_next_token()
        while self.peek() == "\t":
            if not self.flow_level:
                problem = "YAML is indented with spaces, and this is a tab"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=self.get_mark())
            self.forward()
            super().scan_to_next_token()

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        seen: set[str] = set()
        for key, _ in node.value:
            if key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"'{key.value}' is set twice", problem_mark=key.start_mark)
            seen.add(key.value)
        if merges := mapping.pop("<<", None):
            for other in merges if isinstance(merges, list) else [merges]:
                if not isinstance(other, dict):
                    raise yaml.MarkedYAMLError(problem="'<<' needs keys to merge", problem_mark=node.start_mark)
                mapping = other | mapping
        bare = [key.value for key, value in node.value if node.flow_style and value.value == "" and not value.style]
        quoted = {key.value for key, value in node.value if getattr(value, "style", None) and value.value}
        return {key: it for key, it in mapping.items() if it not in _NULLS or key in quoted} | dict.fromkeys(bare)


class YamlFile:
    """A parsed file that remembers where each key stands."""

    def __init__(self, path: Path, data: bytes | None = None) -> None:
        self.path, self.bytes = path, read_bytes(path, MOST_BYTES) if data is None else data
        text = with_plain_spaces(decode(self.bytes, path))
        try:
            loader = _TextLoader(text)
            self._root = loader.get_single_node()
            self.data: Any = (self._root and loader.construct_document(self._root)) or {}
        except yaml.MarkedYAMLError as error:
            mark = error.problem_mark
            place = (mark.line + 1, mark.column + 1) if mark else ()
            raise InputError(str(error.problem), "Correct the YAML there.", path, *place) from error
        except (yaml.YAMLError, RecursionError) as error:
            raise InputError("this is not readable YAML", "Save it as plain UTF-8 text.", path) from error

    def read(self, model: type[Model]) -> Model:
        return self.check(model, self.data)

    def at(self, keys: Sequence[Key]) -> Any:
        """The value at a key path, or None."""
        value = self.data
        for key in keys:
            is_item = isinstance(value, list) and isinstance(key, int)
            value = value[key] if is_item else value.get(key) if isinstance(value, dict) else None
        return value

    def check(self, model: type[Model], data: Any, under: Sequence[Key] = ()) -> Model:
        """Validate `data`, which came from the key path `under` of this file."""
        try:
            return model.model_validate(data)
        except ValidationError as error:
            keys, problem, remedy = explain(error, model)
            raise self.error([*under, *keys], problem, remedy) from error

    def error(self, keys: Sequence[Key], problem: str, remedy: str) -> InputError:
        return InputError(problem, remedy, self.path, *self._place(keys))

    def note(self, keys: Sequence[Key], text: str) -> Note:
        return Note(text, self.path, *self._place(keys))

    def _place(self, keys: Sequence[Key]) -> tuple[int, int]:
        node, line, column = self._root, 0, 0
        for key in keys:
            if isinstance(node, yaml.MappingNode):
                found = [(name, value) for name, value in node.value if name.value == key]
            elif isinstance(node, yaml.SequenceNode) and isinstance(key, int):
                found = [(item, item) for item in node.value[key : key + 1]]
            else:
                break
            if found:
                marked, node = found[0]
                line, column = marked.start_mark.line, marked.start_mark.column
        return line + 1, column + 1


def checked(model: type[Model], values: Any, path: Path | None = None) -> Model:
    try:
        return model.model_validate_json(values) if isinstance(values, bytes) else model.model_validate(values)
    except ValidationError as error:
        raise InputError(*explain(error, model)[1:], path) from error


def within_limits(model: type[BaseModel], name: str, value: float) -> float:
    """The nearest value that a field allows."""
    for rule in model.model_fields[name].metadata:
        value = min(max(value, getattr(rule, "ge", -inf)), getattr(rule, "le", inf))
    return value


def explain(error: ValidationError, model: type[BaseModel]) -> tuple[tuple[Key, ...], str, str]:
    """The key path, problem and remedy of a validation's first fault."""
    fault = min(error.errors(), key=lambda it: it["input"] is not None)
    keys = fault["loc"]
    name = ".".join(map(str, keys))
    if fault["input"] is None and keys:
        return keys, f"'{keys[-1]}' has no value", "Put a space after each colon, and a point in decimals: {key: 4.5}."
    if fault["type"] == "extra_forbidden":
        remedy = suggest(name, model.model_fields) if len(keys) == 1 else "Remove or respell it."
        return keys, f"'{name}' is not a setting", remedy
    if fault["type"] == "missing":
        return keys, f"'{name}' is missing", "Add it."
    if fault["type"] in ("model_type", "dict_type"):
        return keys, f"{name or 'the file'} must hold 'key: value' lines", "Put a space after each colon."
    message = fault["msg"].removeprefix("Value error, ")
    message = message[0].lower() + message[1:]
    return keys, f"{name}: {message}" if name else message, "Change the value."


def write_json(path: Path, values: Mapping[str, Any], indent: int | None = 2) -> None:
    """For a game's own data. It gets the format's version."""
    write_atomically(path, json.dumps({"version": FORMAT_VERSION, **values}, indent=indent).encode() + b"\n")
