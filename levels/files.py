"""Reading and replacing users' files."""

import errno
import os
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from levels.errors import InputError

MEGABYTE = 1 << 20


def plain_name(name: str) -> str:
    """A name that every system accepts for a file, and that stays in its folder."""
    name = name.strip()
    if not name or name.startswith(".") or set(name) & set('/\\:*?"<>|') or not name.isprintable():
        raise InputError(f"'{name}' cannot be a file's name", "Use letters, digits, spaces, - and _.")
    return name


def read_bytes(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", "Check the path.", path) from error
    if len(data) > most_bytes:
        limit = most_bytes // MEGABYTE
        raise InputError(f"the file is larger than {limit} MB", "Check that it is the right file.", path)
    return data


def decode(data: bytes, path: Path | None) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode().split("\n")
        raise InputError(
            "the text is not UTF-8", "Save the file as UTF-8.", path, len(before), len(before[-1]) + 1
        ) from error


@contextmanager
def reporting_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror})", "Check the folder and the disk.", path) from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """For a file too large to hold in memory. It takes the path only once it is whole."""
    draft = _draft_of(path)
    try:
        with reporting_failure(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("xb") as file:
                yield file
            draft.replace(path.resolve())
    finally:
        with suppress(OSError):
            draft.unlink()


def _draft_of(path: Path) -> Path:
    return path.resolve().with_name(f".{uuid.uuid4().hex}.saving")


def write_atomically(files: Mapping[Path, bytes]) -> None:
    """No file is replaced until all are safely written. Links and permissions are kept."""
    drafts = {path.resolve(): _draft_of(path) for path in files}
    try:
        for (target, draft), data in zip(drafts.items(), files.values(), strict=True):
            if target.exists() and not os.access(target, os.W_OK):
                raise PermissionError(errno.EACCES, "The file is read-only", str(target))
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
        for target, draft in drafts.items():
            draft.replace(target)
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
