"""Keeps open levels and their project in step with changes made outside the studio."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from engines.registry import GAMES
from levels.dialect import PEAK
from levels.draft import Draft
from levels.errors import InputError
from levels.level_file import LevelFile, bytes_on_disk, open_level
from levels.link import rules_of
from levels.link_saving import carried_over
from levels.map_drift import sheets_of
from levels.maps.addresses import file_of
from levels.own_tiles import respelt
from levels.project import Project
from studio import widgets
from studio.files.file_watch import FileWatch
from studio.model.analysis import Analysis
from studio.model.current import Current
from studio.model.document import Document
from studio.model.messages import Messages

FIRST_RETRY_MS, LAST_RETRY_MS = 500, 600_000


def _renamed_sheets(old: LevelFile, new: LevelFile) -> str:
    """Tilesets and IntGrids that had rules, and have gone while another came."""
    assert old.link and new.link
    rules, before, after = rules_of(new.project), sheets_of(old.link.things), sheets_of(new.link.things)
    ruled = {key.rpartition(":")[0] for key in (*rules.tiles, *rules.values)}
    return ", ".join(f"'{name}'" for name in sorted(ruled & before - after)) if after - before else ""


def _setting_of(file: LevelFile) -> object:
    return (
        file.given,
        file.enemies,
        file.key_notes,
        file.sources,
        file.project and file.project.options,
        file.link and file.link.composed.origin,
    )


def _in_the_legend_of(new: LevelFile, draft: Draft, old: LevelFile) -> Draft:
    return replace(draft, glyphs=respelt(draft.glyphs, old.draft.glyphs, old.dialect, new.dialect))


class OutsideChanges(QObject):
    caught_up = Signal()

    def __init__(
        self, window: QWidget, current: Current, messages: Messages, analyses: dict[Document, Analysis]
    ) -> None:
        """`analyses` is the workspace's own dict, which changes."""
        super().__init__()
        self._window, self._current, self._messages, self._analyses = window, current, messages, analyses
        self._is_asking = False
        self._watch, self._retry = FileWatch(self._files), QTimer(self, singleShot=True)
        self._watch.changed.connect(self.catch_up)
        self._retry.timeout.connect(lambda: self.catch_up(retry_ms=min(2 * self._retry.interval(), LAST_RETRY_MS)))
        current.files_changed.connect(self.catch_up)

    def stop(self) -> None:
        self._retry.stop()
        self._watch.stop()

    def _files(self) -> list[Path]:
        projects = [
            self._current.project,
            *(it for one in self._analyses for it in (one.file.project, one.file.config)),
        ]
        sources = [file for it in self._analyses for file in it.file.belongings]
        return [*(project.source.path for project in projects if project), *sources]

    def rewatch(self) -> None:
        self._watch.renew()

    def catch_up(self, retry_ms: int = FIRST_RETRY_MS) -> None:
        """A map that cannot be read may be waiting for a file that is new to us, so it is tried ever more seldom."""
        if self._is_asking:
            return
        self._retry.stop()
        self._watch.renew(is_read_next=True)
        faults = []
        for document in list(self._analyses):
            if document.path and file_of(document.path).exists():
                try:
                    (self._relink if document.file.link else self._reload)(document, document.path)
                except InputError as error:
                    faults.append(f"Changed outside, and not reloaded: {error}")
                    if document.file.link:
                        self._retry.start(retry_ms)
        try:
            self._reload_project()
        except InputError as error:
            faults.append(f"The project was not reloaded: {error}")
        if faults and retry_ms == FIRST_RETRY_MS:
            self._messages.status(faults[0])
        self.rewatch()  # a map may have gained a tileset
        self.caught_up.emit()

    def _reload_project(self) -> None:
        if old := self._current.project:
            new = old.reloaded()
            if (new.options, new.entries, new.source.path) != (old.options, old.entries, old.source.path):
                self._current.set_project(new)
        elif project := self._current.level_project:
            self._current.set_project(project)

    def _reload(self, document: Document, path: Path) -> None:
        old, project = document.file, Project.containing(path)
        has_changed = bytes_on_disk(path) != old.stored_bytes
        ours = old.project if old.project and old.project.is_ours else None
        is_as_it_was = not has_changed and (project and project.options) == (ours and ours.options)
        if is_as_it_was and old.dialect.name != PEAK:  # a config may have come to list it
            return
        new = open_level(path, GAMES, **old.overrides)
        if is_as_it_was and (new.given, new.key_notes, not new.config) == (old.given, old.key_notes, not old.config):
            return
        if (new.rulebook.name, new.dialect.name) != (old.rulebook.name, old.dialect.name):
            self._start_afresh(document, new)
            return
        draft = document.draft()
        if not has_changed:
            new, draft = replace(new, draft=old.draft), _in_the_legend_of(new, draft, old)
        elif document.is_modified and not draft.equals(new.draft) and not self._prefers_theirs(document, new):
            draft = _in_the_legend_of(new, draft, old).merged(old.draft, new.draft)
        else:
            draft = new.draft
        new.settings(draft.settings)  # raises if the new physics clash with the edits
        new.tiles(draft)  # or the new legend
        document.set_file(new, draft)

    def _relink(self, document: Document, path: Path) -> None:
        """Nothing is asked: the map is theirs, and whatever was painted here is laid on it again."""
        old, mine = document.file, document.draft()
        new = open_level(path, GAMES, **old.overrides)
        if new.rulebook.name != old.rulebook.name:
            self._start_afresh(document, new)
        elif not new.draft.equals(old.draft) or _setting_of(new) != _setting_of(old):
            draft = carried_over(mine, old, new)
            new.settings(draft.settings)
            self._analyses[document].is_probe_due = True
            if renamed := _renamed_sheets(old, new):
                self._messages.error(
                    f"The map no longer uses {renamed}. If it was renamed, map it again with Level > Mapping."
                )
            document.set_file(new, draft)
        else:
            document.set_art(new.link)

    def _start_afresh(self, document: Document, file: LevelFile) -> None:
        """Edits made in one legend mean nothing in another, so neither do their undo steps."""
        if document.is_modified:
            raise InputError("its game or dialect has changed", "Save your edits under another name.", file.path)
        document.set_file(file, file.draft)

    def _prefers_theirs(self, document: Document, new: LevelFile) -> bool:
        self._is_asking = True
        warning = (
            "Loading can be undone"
            if new.reads_like(document.file)
            else "Its legend has changed, so loading cannot be undone"
        )
        question = f"“{document.name}” was changed outside Playprobe, and you have unsaved edits. {warning}."
        answer = widgets.ask(self._window, question, "Load from disk", "Keep my edits")
        self._is_asking = False
        self._watch.check_soon()
        return answer == "Load from disk"
