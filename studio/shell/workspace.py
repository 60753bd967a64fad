"""The open documents, and keeping them in step with the disk without losing work."""

import itertools
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoGroup
from PySide6.QtWidgets import QWidget

from engines.registry import GAMES
from evolution.results.replay import Replay
from levels.dialect import Dialect
from levels.errors import InputError
from levels.legend import AIR
from levels.level_file import LevelFile, open_level, sidecar_path
from levels.project import PROJECT_FILE, Entry, Project
from levels.saving import is_shipped, rename_level, save_entries, save_level
from studio import widgets
from studio.model.desk import Desk
from studio.model.document import Document
from studio.shell import file_dialogs
from studio.shell.disk_watch import DiskWatch, contents
from studio.shell.own_wins import OwnWins
from studio.shell.recovery import Keepsake, Recovery

AUTOSAVE_MS = 700
MOST_RECENT = 10


def _own_files(path: Path) -> list[Path]:
    return [path, sidecar_path(path)]


class Workspace(QObject):
    changed = Signal()  # the documents, their names, or whether they are saved

    def __init__(self, desk: Desk, window: QWidget, state_folder: Path) -> None:
        super().__init__()
        self._desk, self._window = desk, window
        self.documents: list[Document] = []
        self.undo_group = QUndoGroup(self)
        self._recovery, self._wins = Recovery(state_folder / "recovery"), OwnWins(state_folder / "wins")
        self._watch, self._is_asking = DiskWatch(), False
        self._on_disk: dict[str, tuple[bytes | None, ...]] = {}  # by identity, as last seen
        self._untitled = (f"Untitled {number}" for number in itertools.count(1))
        self._autosave = QTimer(self, interval=AUTOSAVE_MS, singleShot=True)
        self._autosave.timeout.connect(self._keep_unsaved_work)
        self._watch.stirred.connect(self.catch_up)
        desk.files_changed.connect(self.catch_up)

    # Opening

    @property
    def recent(self) -> list[Path]:
        stored = self._desk.settings.value("recent", [], list)
        return [Path(name) for name in stored if Path(name).exists()] if isinstance(stored, list) else []

    def _note_recent(self, path: Path) -> None:
        if not is_shipped(path):
            self._desk.settings.setValue(
                "recent", [str(it) for it in dict.fromkeys([path, *self.recent])][:MOST_RECENT]
            )

    def open(self, path: Path, game: str | None = None, dialect: str | None = None) -> Document | None:
        """A level, or a project at its first level. A fault is shown and nothing is opened."""
        path = path.resolve()
        try:
            if path.is_dir() or path.name == PROJECT_FILE:
                return self._open_project(path if path.is_dir() else path.parent, game, dialect)
            path = path.with_suffix(".txt") if path.suffix == ".yaml" else path
            document = next((document for document in self.documents if document.path == path), None)
            if document is None and (file := file_dialogs.open_asking(self._window, path, game, dialect)):
                document = self.add(file)
                document.own_win = self._wins.load(path)
        except InputError as error:
            self._desk.failed.emit(str(error), "")
            return None
        if document:
            self._note_recent(path)
            self.switch_to(document)
        return document

    def _open_project(self, folder: Path, game: str | None, dialect: str | None) -> Document | None:
        project = Project.load(folder)
        self._desk.set_project(project)
        self._note_recent(folder)
        self._rewatch()
        first = next((path for path in map(project.path_of, project.entries) if path.is_file()), None)
        return self.open(first, game, dialect) if first else None

    def add(self, file: LevelFile) -> Document:
        document = Document(file, "" if file.path else next(self._untitled))
        self.documents.append(document)
        self.undo_group.addStack(document.undo_stack)
        document.edited.connect(self._note_an_edit)
        self._note_the_disk(document)
        return document

    def switch_to(self, document: Document | None) -> None:
        self.undo_group.setActiveStack(document.undo_stack if document else None)  # type: ignore[arg-type]
        project = document.file.project if document else None
        if project and not (self._desk.project and self._desk.project.folder == project.folder):
            self._desk.set_project(project)
        self._desk.switch_to(document)
        self.changed.emit()

    # Saving and closing

    def save(self, document: Document) -> bool:
        """A shipped level is saved as a copy."""
        self.catch_up()
        if self._would_overwrite_unseen_changes(document):
            question = f"“{document.name}” was changed outside Playprobe, and cannot be read as it now stands."
            if widgets.ask(self._window, question, "Overwrite it", "Cancel") == "Cancel":
                return False
        return (
            self.save_as(document)
            if document.path is None or is_shipped(document.path)
            else self.save_to(document, document.path)
        )

    def _would_overwrite_unseen_changes(self, document: Document) -> bool:
        path = document.path
        return path is not None and path.exists() and contents(_own_files(path)) != self._on_disk[document.identity]

    def save_as(self, document: Document) -> bool:
        path = file_dialogs.ask_where_to_save(self._window, document, self._desk.project, self.recent)
        return path is not None and self.save_to(document, path)

    def save_to(self, document: Document, path: Path) -> bool:
        path, draft = path.resolve(), document.draft()
        try:
            if any(other.path == path for other in self.documents if other is not document):
                raise InputError("that level is open in another tab", "Close it first, or choose another name.")
            is_new = not path.exists()
            save_level(document.file, draft, path)
            file = open_level(path, GAMES, document.game.name, document.file.dialect.name)
        except (InputError, OSError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            self._desk.failed.emit(
                f"{path.name} was not saved: {reason}\n\nYour edits are still here. Try File > Save As.", ""
            )
            return False
        if file.draft.settings != draft.settings:
            document.adopt(replace(draft, settings=file.draft.settings))  # with what its old project gave it
        document.refile(replace(file, draft=replace(file.draft, glyphs=draft.glyphs)))
        self._note_the_disk(document)
        self._note_recent(path)
        self.keep_win(document, document.own_win)
        if is_new and file.project:
            self._enlist(file.project, path)
        self._keep_unsaved_work()
        self.switch_to(document)
        self._desk.said.emit(f"Saved {path}")
        return True

    def _enlist(self, project: Project, path: Path) -> None:
        if path not in map(project.path_of, project.entries):
            try:
                save_entries(project, [*project.entries, Entry(file=path.relative_to(project.folder).as_posix())])
            except (InputError, OSError) as error:
                self._desk.failed.emit(f"The level was saved, but not added to its project. {error}", "")
        self.catch_up()

    def keep_win(self, document: Document, replay: Replay | None) -> None:
        document.own_win = replay
        try:
            if replay and document.path:
                self._wins.save(document.path, replay)
        except OSError as error:
            self._desk.said.emit(f"Your win is kept only until you quit: {error}")

    def rename(self, project: Project, entry: Entry, name: str) -> None:
        old, new = project.path_of(entry), rename_level(project, entry, name)
        for document in self.documents:
            if document.path == old:
                document.refile(replace(document.file, path=new))
                self._note_the_disk(document)
                self.keep_win(document, document.own_win)
        self.changed.emit()

    def _may_close(self, document: Document) -> bool:
        if not document.is_modified:
            return True
        self.switch_to(document)
        answer = widgets.ask(self._window, f"“{document.name}” has unsaved changes.", "Save", "Discard", "Cancel")
        return self.save(document) if answer == "Save" else answer == "Discard"

    def close(self, document: Document) -> None:
        if self._may_close(document):
            position = self.documents.index(document)
            self.documents.remove(document)
            self.undo_group.removeStack(document.undo_stack)
            del self._on_disk[document.identity]
            neighbour = self.documents[min(position, len(self.documents) - 1)] if self.documents else None
            self.switch_to(neighbour if document is self._desk.document else self._desk.document)
            self._keep_unsaved_work()
            self._rewatch()

    def shut_down(self) -> bool:
        """False if the designer would rather stay."""
        if not all(self._may_close(document) for document in list(self.documents)):
            return False
        self._autosave.stop()
        self._watch.stop()
        self._recovery.close()
        return True

    # Recovery

    def _note_an_edit(self) -> None:
        if not self._autosave.isActive():
            self._autosave.start()
        self.changed.emit()

    def _keep_unsaved_work(self) -> None:
        try:
            self._recovery.keep(self.documents)
        except OSError as error:
            self._desk.said.emit(f"Unsaved work cannot be backed up, so save soon: {error}")

    def offer_recovery(self) -> None:
        with self._recovery.orphans() as found:
            names = ", ".join(f"“{keepsake.name}”" for keepsake in found.values())
            question = f"Playprobe was stopped with unsaved work in {names}. Your files are as you last saved them."
            answer = widgets.ask(self._window, question, "Restore", "Discard", "Ask me later") if found else ""
            for path, keepsake in found.items():
                if answer == "Discard" or (answer == "Restore" and self._restore(keepsake)):
                    path.unlink()

    def _restore(self, keepsake: Keepsake) -> bool:
        """True once this studio holds a copy of its own."""
        if keepsake.game not in GAMES:
            return False
        path, draft = keepsake.path, keepsake.draft
        document = self.open(path, keepsake.game, keepsake.dialect) if path and path.is_file() else None
        if document is None or document.is_modified or document.file.dialect.name != keepsake.dialect:
            game = GAMES[keepsake.game]
            air = Dialect.load(keepsake.dialect, game.name, game.legend).glyph_of[AIR]
            document = self.add(LevelFile.from_text(air, game, keepsake.dialect))
            settings = game.settings.model_validate(keepsake.inherited_settings | keepsake.settings)
            draft = replace(draft, settings=settings.model_dump(exclude_unset=True))
        document.change("Restore unsaved work", draft)
        self.switch_to(document)
        try:
            self._recovery.keep(self.documents)
        except OSError:
            return False
        return True

    # Changes made outside

    def _rewatch(self) -> None:
        projects = [self._desk.project, *(document.file.project for document in self.documents)]
        levels = [file for document in self.documents if document.path for file in _own_files(document.path)]
        self._watch.watch([*levels, *(project.source.path for project in projects if project)])

    def _note_the_disk(self, document: Document) -> None:
        self._on_disk[document.identity] = contents(_own_files(document.path) if document.path else [])
        self._rewatch()

    def catch_up(self) -> None:
        if self._is_asking:
            return
        self._rewatch()
        for document in list(self.documents):
            if document.path and document.path.exists():
                try:
                    self._reload(document, document.path)
                except InputError as error:
                    self._desk.said.emit(f"Changed outside, and not reloaded: {error}")
        self._reload_project()
        self._note_an_edit()

    def _reload_project(self) -> None:
        if old := self._desk.project:
            try:
                new = Project.load(old.folder)
            except InputError as error:
                self._desk.said.emit(f"The project was not reloaded: {error}")
                return
            if (new.options, new.entries) != (old.options, old.entries):
                self._desk.set_project(new)

    def _reload(self, document: Document, path: Path) -> None:
        now, project = contents(_own_files(path)), Project.containing(path)
        has_changed = now != self._on_disk[document.identity]
        if not has_changed and (project and project.options) == (
            document.file.project and document.file.project.options
        ):
            return
        file = open_level(path, GAMES, document.game.name, document.file.dialect.name)
        takes_theirs = has_changed and (
            document.draft().equals(file.draft) or not document.is_modified or self._prefers_theirs(document)
        )
        if not takes_theirs:
            file.settings(document.own_settings)  # raises if the project's new physics clash with the edits
        self._on_disk[document.identity] = now
        document.refile(file if has_changed else replace(file, draft=document.file.draft))
        if takes_theirs:
            document.change("Reload", file.draft)

    def _prefers_theirs(self, document: Document) -> bool:
        self._is_asking = True
        question = (
            f"“{document.name}” was changed outside Playprobe, and you have unsaved edits. Loading it can be undone."
        )
        answer = widgets.ask(self._window, question, "Load from disk", "Keep my edits")
        self._is_asking = False
        self._watch.stir()
        return answer == "Load from disk"
