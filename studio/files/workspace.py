"""The open documents, and keeping them in step with the disk without losing work."""

import itertools
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, QTimer, Signal
from PySide6.QtGui import QUndoGroup
from PySide6.QtWidgets import QWidget

from engines.registry import GAMES
from evolution.people.store import PlayStore
from evolution.results.history import RunHistory
from levels.dialect import PEAK
from levels.discovery import TEXT
from levels.errors import InputError
from levels.file_names import as_spelt, is_yaml
from levels.level_file import LevelFile, UnknownGameError, bytes_on_disk, open_level
from levels.link_saving import RepaintedError, save_own
from levels.maps.addresses import file_of, is_map, map_at
from levels.naming import game_of
from levels.peak.config import PeakEntry, PeakProject, configs_at
from levels.project import Entry, Project, is_project_file, level_paths, project_file_in
from levels.saving import is_shipped, rename_level, save_entries, save_level
from studio import widgets
from studio.files import file_dialogs
from studio.files.outside_changes import OutsideChanges
from studio.files.own_wins import OwnWins
from studio.files.recovery import Recovery
from studio.linking.dialog import ask_for_a_mapping
from studio.model.analysis import Analysis
from studio.model.current import Current
from studio.model.document import Document
from studio.model.messages import Messages

AUTOSAVE_MS = 700
RETITLE_MS = 250  # finding whether a large level is modified is too slow for every cell of a stroke
MOST_RECENT = 10


class Workspace(QObject):
    changed = Signal()  # the documents, their names, or whether they are saved

    def __init__(
        self, window: QWidget, current: Current, messages: Messages, settings: QSettings, state_folder: Path
    ) -> None:
        super().__init__()
        self._window, self._current, self._messages, self._settings = window, current, messages, settings
        self.analyses: dict[Document, Analysis] = {}  # of every open level, in the order of the tabs
        self.undo_group = QUndoGroup(self)
        self.recovery, self._wins = Recovery(state_folder / "recovery"), OwnWins(state_folder / "wins")
        self._outside = OutsideChanges(window, current, messages, self.analyses)
        self._untitled = (f"Untitled {number}" for number in itertools.count(1))
        self._autosave = QTimer(self, interval=AUTOSAVE_MS, singleShot=True)
        self._retitle = QTimer(self, interval=RETITLE_MS, singleShot=True)
        self._retitle.timeout.connect(self.changed)
        self._autosave.timeout.connect(self.keep_unsaved_work)
        self._outside.caught_up.connect(self._note_an_edit)

    @property
    def documents(self) -> list[Document]:
        return list(self.analyses)

    @property
    def usual_folder(self) -> Path:
        return file_dialogs.usual_folder(self._current.project, self.recent)

    # Opening

    @property
    def recent(self) -> list[Path]:
        stored = self._settings.value("recent", [], list)
        return [Path(name) for name in stored if file_of(Path(name)).exists()] if isinstance(stored, list) else []

    def _note_recent(self, path: Path) -> None:
        if not is_shipped(path):
            self._settings.setValue("recent", [str(it) for it in dict.fromkeys([path, *self.recent])][:MOST_RECENT])

    def open(
        self, path: Path, game: str | None = None, dialect: str | None = None, config: str | None = None
    ) -> Document | None:
        """A level, or a project at its first level. A fault is shown and nothing is opened."""
        path = as_spelt(Path(), path).resolve()
        try:
            if configs := configs_at(path):
                return self._open_config(configs[0], game)
            path = path if path.is_dir() and project_file_in(path) else map_at(path)
            if path.is_dir() or is_project_file(path):
                return self._open_project(path if path.is_dir() else path.parent, game, dialect)
            path = as_spelt(path.parent, path.stem + TEXT) if is_yaml(path) else path
            if is_map(path):
                if (found := self._mapped(path, game, config)) is None:
                    return None
                path, config = found
            document = next((document for document in self.documents if document.path == path), None)
            if document is None and (file := file_dialogs.open_asking(self._window, path, game, dialect, config)):
                document = self.add(file)
                self.analyses[document].own_win = self._wins.load(path)
        except InputError as error:
            self._messages.error(error)
            return None
        if document:
            self._note_recent(path)
            self.switch_to(document)
        return document

    def reopen(self, path: Path, **overrides: str) -> Document | None:
        """Behind the other tabs, and with no question or message: None if it cannot be read."""
        with suppress(InputError):
            if all(it.path != path for it in self.documents):
                document = self.add(open_level(path, GAMES, **overrides))
                self.analyses[document].own_win = self._wins.load(path)
                return document
        return None

    def open_entry(self, project: Project, entry: Entry) -> Document | None:
        path, game = project.path_of(entry), entry.game if isinstance(entry, PeakEntry) else None
        return self.open(path, game, config=str(project.source.path) if game or is_map(path) else None)

    def _mapped(self, path: Path, game: str | None, config: str | None) -> tuple[Path, str | None] | None:
        """A level of the map, and its project's file. If nothing in it has a meaning yet, the designer is asked."""
        first = level_paths(path)[0]
        with suppress(UnknownGameError):
            if (file := open_level(first, GAMES, game, None, config)).link and file.link.composed.tiles.any():
                return first, config
        project = Project.load(Path(config).parent) if config else Project.containing(path)
        asked_about = first if file_of(first) == file_of(path) else path  # an editor's project, for all its levels
        if (answer := ask_for_a_mapping(self._window, asked_about, project, game)) is None:
            return None
        self._show_project(answer[1], answer[1].folder)
        return answer[0], config

    def edit_mapping(self, document: Document) -> None:
        """A spawn or goal that was painted is saved first, so that the dialog shows it."""
        if not (document.path and document.file.link):
            raise InputError("This level is not linked to a map", "Open a map from Tiled or another editor.")
        with suppress(RepaintedError):
            self._save_link(document)
        project = document.file.project and document.file.project.reloaded()
        if answer := ask_for_a_mapping(self._window, document.path, project, document.game.name):
            document.set_file(replace(document.file, overrides={"config": str(answer[1].source.path)}))
            self._outside.catch_up()
            self.open(answer[0], config=str(answer[1].source.path))

    def _save_link(self, document: Document) -> None:
        if document.is_modified:
            file = save_own(document.file, document.draft())
            document.set_file(replace(file, overrides=document.file.overrides))
            document.change("Save", file.draft)
            self._outside.catch_up()
            self.switch_to(document)
            self.keep_unsaved_work()
            self._messages.status("Saved in the project. The map is untouched.")

    def _save_linked(self, document: Document) -> bool:
        try:
            self._save_link(document)
        except RepaintedError:
            question = (
                "Playprobe never changes a map. It saves your spawn, goal, physics and moving parts, but no tiles."
            )
            is_copied = widgets.ask(self._window, question, "Save a copy as text", "Cancel") != "Cancel"
            return is_copied and self.save_as(document)
        except InputError as error:
            self._messages.error(f"Nothing was saved: {error}\n\nYour edits are still here.")
            return False
        return True

    def _show_project(self, project: Project, path: Path) -> None:
        self._current.set_project(project)
        self._note_recent(path)
        self._outside.rewatch()

    def _open_project(self, folder: Path, game: str | None, dialect: str | None) -> Document | None:
        self._show_project(project := Project.load(folder), folder)
        entries = sorted(project.entries, key=lambda it: is_map(project.path_of(it)) and not it.enabled)
        first = next((path for path in map(project.path_of, entries) if file_of(path).is_file()), None)
        return self.open(first, game, dialect, str(project.source.path) if is_map(first) else None) if first else None

    def _open_config(self, path: Path, game: str | None) -> Document | None:
        project, game = PeakProject.read(path), game_of(game, [], PEAK, GAMES)
        if not (entries := [entry for entry in project.entries if game in (None, entry.game)]):
            raise InputError(f"no level{f' of {game}' if game else ''} is listed here", "Add one under 'levels'.", path)
        self._show_project(project, path)
        return self.open_entry(project, next(filter(project.has_file_of, entries), entries[0]))

    def add(self, file: LevelFile) -> Document:
        document = Document(file, "" if file.path else next(self._untitled))
        self.analyses[document] = Analysis(document)
        self.undo_group.addStack(document.undo_stack)
        document.edited.connect(self._note_an_edit)
        document.annotated.connect(self._note_an_edit)
        self._outside.rewatch()
        return document

    def open_untitled(self, file: LevelFile) -> Document:
        self.switch_to(document := self.add(file))
        return document

    def switch_to(self, document: Document | None) -> None:
        self.undo_group.setActiveStack(document.undo_stack if document else None)  # type: ignore[arg-type]
        projects = [it for it in (document.file.project, document.file.config) if it] if document else []
        shown = self._current.project and self._current.project.source.path
        if projects and all(project.source.path != shown for project in projects):
            self._current.set_project(projects[0])
        self._current.switch_to(self.analyses[document] if document else None)
        self.changed.emit()

    # Saving and closing

    def save(self, document: Document) -> bool:
        """A shipped level is saved as a copy."""
        self._outside.catch_up()
        if document.file.link:
            return self._save_linked(document)
        if (path := document.path) and path.exists() and bytes_on_disk(path) != document.file.stored_bytes:
            question = f"“{document.name}” was changed outside Playprobe, and the changed file cannot be read."
            if widgets.ask(self._window, question, "Overwrite it", "Cancel") == "Cancel":
                return False
        return self.save_to(document, path) if path and not is_shipped(path) else self.save_as(document)

    def save_as(self, document: Document) -> bool:
        path = file_dialogs.ask_where_to_save(self._window, document, self.usual_folder)
        return path is not None and self.save_to(document, path)

    def save_to(self, document: Document, path: Path) -> bool:
        path, draft = path.resolve(), document.draft()
        try:
            if any(other.path == path for other in self.documents if other is not document):
                raise InputError("that level is open in another tab", "Close it first, or choose another name.")
            is_new = not path.exists()
            file = save_level(document.file, draft, path)
        except (InputError, OSError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            self._messages.error(
                f"{path.name} was not saved: {reason}\n\nYour edits are still here. Try File > Save As."
            )
            return False
        if carried := {name: value for name, value in file.draft.settings.items() if name not in draft.settings}:
            document.inherit(carried)
            self.analyses[document].inherit(carried)
        document.set_file(file)
        document.change("Copy in the config's objects", file.draft)
        self._outside.rewatch()
        self._note_recent(path)
        self.store_own_win(self.analyses[document])
        self.switch_to(document)
        if is_new and file.project and file.project.is_ours:
            self._add_to_project(file.project, path)
        self.keep_unsaved_work()
        self._messages.status(f"Saved {path}")
        return True

    def _add_to_project(self, project: Project, path: Path) -> None:
        needs_an_entry = project.options.levels is not None or path.parent != project.folder
        if needs_an_entry and path not in map(project.path_of, project.entries):
            with self._messages.showing_errors("The level was saved, but not added to its project. "):
                save_entries(project, [*project.entries, Entry(file=path.relative_to(project.folder).as_posix())])
        self._outside.catch_up()

    def store_own_win(self, analysis: Analysis) -> None:
        try:
            if analysis.own_win and analysis.document.path:
                self._wins.save(analysis.document.path, analysis.own_win)
        except OSError as error:
            self._messages.status(f"Your win is kept only until you quit: {error}")

    def rename(self, project: Project, entry: Entry, name: str) -> None:
        old, new = project.path_of(entry), rename_level(project, entry, name)
        with suppress(InputError):  # the level is renamed all the same
            RunHistory().move(old, new)
        for store in (PlayStore.own(), PlayStore.imported(project)):
            with self._messages.showing_errors("The level was renamed, but its plays keep the old name. "):
                store.move(old, new)
        for document in self.documents:
            if document.path == old:
                document.set_file(replace(document.file, path=new))
                self._outside.rewatch()
                self.store_own_win(self.analyses[document])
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
            del self.analyses[document]
            self.undo_group.removeStack(document.undo_stack)
            document.undo_stack.setParent(document)  # or PySide keeps it, and all its edits, for the group
            neighbour = self.documents[min(position, len(self.documents) - 1)] if self.documents else None
            self.switch_to(neighbour if document is self._current.document else self._current.document)
            self.keep_unsaved_work()
            self._outside.rewatch()

    def shut_down(self) -> bool:
        """False if the designer would rather stay."""
        if not all(self._may_close(document) for document in self.documents):
            return False
        self._autosave.stop()
        self._outside.stop()
        self.recovery.close()
        return True

    def _note_an_edit(self) -> None:
        for timer in (self._autosave, self._retitle):
            if not timer.isActive():
                timer.start()

    def keep_unsaved_work(self) -> bool:
        try:
            self.recovery.keep(self.documents)
        except OSError as error:
            self._messages.status(f"Unsaved work cannot be backed up, so save soon: {error}")
            return False
        return True
