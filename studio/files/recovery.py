"""Keeps a copy of unsaved work, to offer back after a crash. The designer's own files are never touched."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError
from PySide6.QtCore import QLockFile

from evolution.seeds import key_of
from levels.draft import Draft, intent_keys_of
from levels.files import write_atomically
from levels.fixtures import Fixture
from levels.intent import IntentKeys
from levels.level import MovingPlatform, RouteWaypoint, Saw, TileShape
from levels.own_tiles import glyphs_in
from levels.sidecar import Given
from levels.text_grid import glyphs_of, rows_of
from levels.yaml_file import FORMAT_VERSION, FormatVersion, Strict
from studio.model.document import Document


class RecoveryCopy(Strict, IntentKeys):
    version: FormatVersion = FORMAT_VERSION
    name: str
    path: Path | None
    file_key: str  # of the bytes that the edits were made to
    overrides: dict[str, str]
    game: str
    dialect: str
    rows: list[str]
    settings: dict[str, Any]
    inherited_settings: dict[str, Any]  # in case its file and project are gone
    given: Given = Given()  # likewise
    legend: dict[str, str] = {}  # and the characters that are not the game's usual ones
    platforms: tuple[MovingPlatform, ...]
    saws: tuple[Saw, ...] = ()
    fixtures: tuple[Fixture, ...] = ()
    shapes: tuple[TileShape, ...] = ()
    waypoints: tuple[RouteWaypoint, ...] = ()

    @classmethod
    def of(cls, document: Document, draft: Draft) -> Self:
        return cls(
            name=document.name,
            path=document.path,
            file_key=key_of(*document.file.stored_bytes),
            overrides=dict(document.file.overrides),
            game=document.game.name,
            dialect=document.file.dialect.name,
            rows=rows_of(draft.glyphs),
            settings=dict(draft.settings),
            inherited_settings=document.file.inherited_settings,
            given=document.file.given,
            legend=document.file.own_tiles.legend_for(glyphs_in(draft.glyphs)),
            platforms=draft.platforms,
            saws=draft.saws,
            fixtures=draft.fixtures,
            shapes=draft.shapes,
            waypoints=draft.waypoints,
            **intent_keys_of(draft),
        )

    @property
    def draft(self) -> Draft:
        parts = self.platforms, self.saws, self.fixtures, self.shapes, self.waypoints
        return Draft(glyphs_of(self.rows), self.settings, *parts).with_intent_of(self)


def _lock(folder: Path) -> QLockFile:
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)  # stale only once its process has died
    return lock


class Recovery:
    """Each running studio has a locked folder of its own, so two never offer each other's work."""

    def __init__(self, root: Path) -> None:
        self._root, self._folder = root, root / uuid.uuid4().hex
        self._lock = _lock(self._folder)
        self._kept: dict[str, int] = {}  # identity -> revision

    def keep(self, documents: list[Document]) -> None:
        modified = {document.identity: document for document in documents if document.is_modified}
        for identity in self._kept.keys() - modified.keys():
            (self._folder / f"{identity}.json").unlink(missing_ok=True)
            del self._kept[identity]
        for identity, document in modified.items():
            if self._kept.get(identity) != document.revision:
                self._write(document)
                self._kept[identity] = document.revision

    def _write(self, document: Document) -> None:
        if not self._lock.isLocked():
            self._folder.mkdir(parents=True, exist_ok=True)
            self._lock.tryLock(0)
        copy = RecoveryCopy.of(document, document.draft())
        write_atomically(self._folder / f"{document.identity}.json", copy.model_dump_json().encode())

    def close(self) -> None:
        self._lock.unlock()
        shutil.rmtree(self._folder, ignore_errors=True)

    @contextmanager
    def orphans(self) -> Iterator[dict[Path, RecoveryCopy]]:
        """What dead studios left, by file. The caller deletes each file that it has dealt with."""
        folders = [folder for folder in self._root.glob("*/") if folder != self._folder]
        locks = {folder: lock for folder in folders if (lock := _lock(folder)).tryLock(0)}
        found = {}
        for path in (path for folder in locks for path in sorted(folder.glob("*.json"))):
            with suppress(OSError, ValidationError):  # left in place, for a later version or a person to read
                found[path] = RecoveryCopy.model_validate_json(path.read_bytes())
        try:
            yield found
        finally:
            for folder, lock in locks.items():
                lock.unlock()
                if not any(folder.glob("*.json")):
                    shutil.rmtree(folder, ignore_errors=True)
