"""The files of a Godot project, and the resources in them."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from levels.errors import InputError
from levels.file_names import as_spelt, natural_order
from levels.files import MEGABYTE, decode, read_bytes
from levels.maps.godot.syntax import Reference, Section, parse
from levels.maps.model import MOST_BYTES

PROJECT_FILE = "project.godot"
MOST_PARTS = 250_000  # nodes and the like, counted in every instance
MOST_FILES = 100_000  # in a project
LARGEST_NUMBER = 1e9
GODOT_3_FORMAT = 2
BINARY_MARKS = b"RSRC", b"RSCC"
HEADER_BYTES = 1024  # within which a file gives its uid

Vectors = NDArray[np.complex128]  # x + yj, in pixels
_UID = re.compile(rb"uid://\w+")


class Resource:
    """A resource's or a node's properties. Godot saves only those that differ from their defaults.

    A value of another type than is asked for belongs to a script's variable of the same name, and counts as unset.
    """

    def __init__(self, kind: str, values: dict[str, Any], file: "File") -> None:
        self.kind, self.values, self.file = kind, values, file

    def error(self, problem: str, remedy: str = "Mend it, or save the file again in Godot.") -> InputError:
        return InputError(problem, remedy, self.file.path)

    def _check_range(self, key: str, largest: float) -> None:
        if not largest <= LARGEST_NUMBER:
            raise self.error(f"the {key} of one {self.kind} is out of range")

    def number(self, key: str, default: float = 0) -> float:
        if not isinstance(value := self.values.get(key), int | float):
            return default
        self._check_range(key, abs(value))
        return value

    def integer(self, key: str, default: int = 0) -> int:
        return value if isinstance(value := self.values.get(key), int) else default

    def flag(self, key: str, default: bool = False) -> bool:
        return bool(self.integer(key, default))

    def text(self, key: str) -> str:
        return value if isinstance(value := self.values.get(key), str) else ""

    def numbers(self, key: str, default: tuple[float, ...]) -> tuple[float, ...]:
        if type(value := self.values.get(key)) is not tuple or len(value) != len(default):
            return default
        self._check_range(key, sum(map(abs, value)))
        return value

    def vector(self, key: str, default: complex = 0j) -> complex:
        return complex(*self.numbers(key, (default.real, default.imag))) if key in self.values else default

    def array(self, key: str) -> NDArray[Any]:
        return value if isinstance(value := self.values.get(key), np.ndarray) else np.empty(0)

    def vectors(self, key: str) -> Vectors:
        numbers = self.array(key).astype(float)
        self._check_range(key, abs(numbers).max(initial=0))
        self.file.project.spend(len(numbers) // 32)
        return numbers[: len(numbers) // 2 * 2].view(complex)

    def items(self, key: str) -> list[Any]:
        return value if isinstance(value := self.values.get(key), list) else []

    def nested(self, values: Any) -> "Resource":
        """A dictionary among its values."""
        return Resource(self.kind, values if isinstance(values, dict) else {}, self.file)

    def resource(self, key: str) -> "Resource | None":
        return self.file.project.resource(self.values.get(key))

    def named_file(self, key: str) -> Path | None:
        """It may be missing."""
        return self.file.project.path_of(self.values.get(key))


class File(NamedTuple):
    project: "Project"
    path: Path
    is_godot_3: bool
    definitions: dict[tuple[str, str], Section]  # by tag and id
    nodes: list[Section]


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (pathlib raises for a name that is too long)


def project_folder(path: Path) -> Path | None:
    """That of the Godot project in which a file lies."""
    return next((it for it in path.absolute().parents if _is_file(it / PROJECT_FILE)), None)


class Project:
    """Reads each file once, and counts what a level costs."""

    def __init__(self, path: Path) -> None:
        self.path, self.folder = path, project_folder(path)
        self.files: dict[Path, File] = {}
        self._found: dict[Reference, Path] = {}
        self._resources: dict[Reference, Resource | None] = {}
        self._bytes = self._parts = 0

    def begin(self, path: Path) -> None:
        """Another level, with limits of its own."""
        self.path, self._bytes, self._parts = path, 0, 0

    def spend(self, parts: int) -> None:
        self._parts += parts
        if self._parts > MOST_PARTS:
            problem = f"with all that it instances, the scene has over {MOST_PARTS:,} nodes and other parts"
            raise InputError(problem, "Split the scene.", self.path)

    def _sections(self, path: Path) -> list[Section]:
        data = read_bytes(path, MOST_BYTES)
        self._bytes += len(data)
        if self._bytes > MOST_BYTES:
            raise InputError(f"its files are over {MOST_BYTES // MEGABYTE} MB in all", "Split the scene.", self.path)
        if data.startswith(BINARY_MARKS):
            suffix = ".tscn" if path.suffix.lower() == ".scn" else ".tres"
            raise InputError(
                "this is in Godot's binary format", f"In Godot, save it as text, as a {suffix} file.", path
            )
        return parse(decode(data, path), path)

    @cached_property
    def settings(self) -> Resource:
        """Of project.godot, by their whole names."""
        path = (self.folder or self.path.parent) / PROJECT_FILE
        sections = self._sections(path) if self.folder else []
        values = {f"{it.tag}/{key}": value for it in sections for key, value in it.values.items()}
        return Resource("project", values, File(self, path, False, {}, []))

    def file(self, path: Path) -> File:
        if path not in self.files:
            _, *sections = self._sections(path)
            if not sections or sections[0].tag not in ("gd_scene", "gd_resource"):
                raise InputError("this is not a Godot scene or resource", "Save it again in Godot.", path)
            if (version := sections[0].header.get("format")) in (None, 1) or not isinstance(version, int):
                raise InputError("this file is from before Godot 3", "Save it again in Godot 3 or 4.", path)
            definitions = {(it.tag, str(it.header.get("id", ""))): it for it in sections}
            nodes = [it for it in sections if it.tag == "node"]
            self.files[path] = File(self, path, version == GODOT_3_FORMAT, definitions, nodes)
        return self.files[path]

    def all_files(self) -> Iterator[Path]:
        """Those that Godot's editor would list."""
        count = 0
        for parent, folders, names in os.walk(self.folder) if self.folder else ():
            is_ignored = parent != str(self.folder) and (".gdignore" in names or PROJECT_FILE in names)
            folders[:] = [] if is_ignored else sorted(it for it in folders if not it.startswith("."))
            if (count := count + len(names)) > MOST_FILES:
                remedy = "Put a .gdignore file in the folders that the game does not use."
                raise InputError(f"the project has over {MOST_FILES:,} files", remedy, self.folder)
            if not is_ignored:
                yield from sorted((Path(parent, it) for it in names if not it.startswith(".")), key=natural_order)

    @cached_property
    def _uids(self) -> dict[str, Path]:
        """A scene or resource holds its own. That of an image or a script is in a file beside it."""
        uids: dict[str, Path] = {}
        for path in self.all_files():
            is_own = path.suffix in (".tscn", ".tres")
            if (is_own or path.suffix in (".import", ".uid")) and _is_file(path):
                with suppress(OSError), path.open("rb") as file:
                    if found := _UID.search(file.readline(HEADER_BYTES) if is_own else file.read(HEADER_BYTES)):
                        uids.setdefault(found[0].decode(), path if is_own else path.with_suffix(""))
        return uids

    def find(self, name: str, holder: Path, uid: str = "") -> Path:
        """Without project.godot, res:// is the nearest folder above that has the file."""
        if name.startswith("uid://"):
            return self._uids.get(name, holder.parent / name.removeprefix("uid://"))
        folders = [holder.parent]
        if name.startswith("res://"):
            folders = [self.folder] if self.folder else list(holder.absolute().parents)
        name = name.removeprefix("res://").replace("\\", "/").replace("\0", "").lstrip("/")
        for folder in folders:
            if _is_file(path := folder / name) or _is_file(path := as_spelt(folder, name)):
                return Path(os.path.normpath(path))
        return self._uids[uid] if uid and uid in self._uids else folders[0] / name

    def _definition(self, reference: Reference) -> Section:
        if (section := self.files[reference.file].definitions.get((reference.tag, reference.id))) is None:
            problem = f"the resource '{reference.id}' is used but never defined"
            raise InputError(problem, "Mend it, or save the file again in Godot.", reference.file)
        return section

    def path_of(self, value: Any) -> Path | None:
        """The file that a value refers to, if it refers to one. It may be missing."""
        if not isinstance(value, Reference) or value.tag != "ext_resource" or value.file not in self.files:
            return None
        if value not in self._found:
            header = self._definition(value).header
            uid = str(header.get("uid", ""))
            self._found[value] = self.find(str(header.get("path", uid)), value.file, uid)
        return self._found[value]

    def needed_file(self, reference: Reference, noun: str) -> File:
        path = self.path_of(reference)
        name = self._definition(reference).header.get("path", path)
        if path is None or not _is_file(path):
            remedy = "Put it back, or save the scene again without it."
            raise InputError(f"the {noun} '{name}' is missing", remedy, reference.file)
        if path.suffix.lower() not in (".tscn", ".tres", ".escn", ".scn", ".res"):
            remedy = "If it is a Tiled or LDtk map, open that file itself. Otherwise make it local to the scene."
            raise InputError(f"the {noun} '{name}' exists only once Godot has imported it", remedy, reference.file)
        return self.file(path)

    def resource(self, value: Any) -> Resource | None:
        if not isinstance(value, Reference) or value.file not in self.files:
            return None
        if value not in self._resources:
            file, section = self.files[value.file], self._definition(value)
            kind, values = str(section.header.get("type", "")), section.values
            if value.tag == "ext_resource":
                file = self.needed_file(value, kind or "resource")
                heading, own = (file.definitions.get((tag, "")) for tag in ("gd_resource", "resource"))
                kind, values = str(heading.header.get("type", "")) if heading else "", own.values if own else {}
            self._resources[value] = Resource(kind, values, file)
        return self._resources[value]
