"""A project's levels in play order: open, add, rename, reorder and enable."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QPainter
from PySide6.QtWidgets import QInputDialog, QListWidget, QListWidgetItem, QStyledItemDelegate, QStyleOptionViewItem

from levels.peak.config import PeakEntry
from levels.project import Entry, Project
from levels.saving import editable, save_entries
from studio import wording
from studio.art.theme import VERDICT_COLOURS, colour, icon
from studio.files.workspace import Workspace
from studio.model.current import Current
from studio.model.messages import Messages
from studio.panels.level_figures import Figure, LevelFigures
from studio.widgets import STRETCH, Panel, action_button, column, label, plain_list, row, tip, tool_button

NUMBER = Qt.ItemDataRole.UserRole  # of an item's entry
FIGURE = Qt.ItemDataRole.UserRole + 1
DOT_SIZE = QSize(8, 8)
ENTRY_HELP = "Untick to leave it out when the whole project is probed. Drag to reorder."


class _WithFigure(QStyledItemDelegate):
    """The difficulty stands at the right, and a long name gives way to it."""

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        figure, name = index.data(FIGURE) or "", QStyleOptionViewItem(option)
        name.rect = option.rect.adjusted(0, 0, -option.fontMetrics.horizontalAdvance(f" {figure}"), 0)
        super().paint(painter, name, index)
        painter.setPen(colour("dim"))
        painter.drawText(option.rect, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, figure)


class LevelsPanel(Panel):
    def __init__(
        self, current: Current, messages: Messages, workspace: Workspace, figures: LevelFigures, new_level: QAction
    ) -> None:
        super().__init__()
        self._current, self._messages, self._workspace, self._title = current, messages, workspace, label(role="dim")
        self._figures = figures
        self._entries: tuple[Entry, ...] = ()
        self._places: list[tuple[Path, str]] = []  # each entry's path and title
        self._is_editable = False
        self._title.setIndent(6)
        self._title.setMinimumWidth(1)
        self.levels = plain_list(uniformItemSizes=True, minimumHeight=40, iconSize=DOT_SIZE)
        self.levels.setItemDelegate(_WithFigure(self.levels))
        self._buttons = [
            tool_button("rename-box", "Rename the level", self.rename_current),
            tool_button("arrow-up", "Play it earlier", lambda: self.move_current(-1)),
            tool_button("arrow-down", "Play it later", lambda: self.move_current(1)),
        ]
        top = row(self._title, action_button(new_level), spacing=0, grows=self._title)
        self.setLayout(column(top, self.levels, row(STRETCH, *self._buttons, spacing=0), margin=3, spacing=0))
        self.levels.itemClicked.connect(self._open)
        self.levels.itemChanged.connect(self._save_soon)
        self.levels.model().rowsMoved.connect(self._save_soon)
        current.project_changed.connect(self._fill)
        current.analysed.connect(self._annotate)
        figures.changed.connect(self._annotate)

    def _items(self) -> list[QListWidgetItem]:
        return [self.levels.item(index) for index in range(self.levels.count())]

    def _fill(self) -> None:
        project = self._current.project
        is_editable = self._is_editable = editable(project) is not None
        self._title.setText(project.name if project else "No project")
        self._title.setToolTip(
            tip(str(project.folder)) if project else "File > New Project keeps levels in order, with shared physics."
        )
        self.levels.setDragDropMode(
            QListWidget.DragDropMode.InternalMove if is_editable else QListWidget.DragDropMode.NoDragDrop
        )
        for button in self._buttons:
            button.setVisible(is_editable)
        with QSignalBlocker(self.levels):
            self.levels.clear()
            self._entries = project.entries if project else ()
            self._places = (
                [(project.path_of(it), wording.title_of(it.title)) for it in self._entries] if project else []
            )
            for number, entry in enumerate(self._entries):
                item = QListWidgetItem(self.levels)
                item.setData(NUMBER, number)
                if isinstance(entry, PeakEntry):
                    state = "" if entry.enabled else ", disabled"
                    item.setToolTip(tip(f"{entry.file} ({entry.game}{state})\nPlayprobe never changes PEAK's config."))
                    item.setForeground(colour("text" if entry.enabled else "disabled"))
                if is_editable:
                    item.setCheckState(Qt.CheckState.Checked if entry.enabled else Qt.CheckState.Unchecked)
                    item.setToolTip(tip(f"{self._places[number][1]}\n{ENTRY_HELP}"))  # its name may be cut short
        self._annotate()

    def _annotate(self) -> None:
        """Each level's verdict, and its difficulty once probed."""
        figures, in_front = self._figures.by_path(), self._current.document and self._current.document.path
        dots = {verdict: icon("circle", tint) for verdict, tint in {**VERDICT_COLOURS, "": "disabled"}.items()}
        with QSignalBlocker(self.levels):
            for item, (path, text) in ((it, self._places[it.data(NUMBER)]) for it in self._items()):
                verdict, difficulty = figures.get(path, Figure())
                item.setText(text)
                item.setData(FIGURE, "" if difficulty is None else f"{difficulty:.1f}")
                item.setIcon(dots[verdict or ""])
                if path == in_front:
                    self.levels.setCurrentItem(item)

    def _entry_of(self, item: QListWidgetItem) -> Entry:
        entry: Entry = self._entries[item.data(NUMBER)]
        is_ticked = item.checkState() == Qt.CheckState.Checked
        return entry.model_copy(update={"enabled": is_ticked}) if self._is_editable else entry

    def _open(self, item: QListWidgetItem) -> None:
        if project := self._current.project:
            QTimer.singleShot(0, self, partial(self._workspace.open_entry, project, self._entry_of(item)))

    def _change(self, change: Callable[[Project], object]) -> None:
        with self._messages.showing_errors("The project was not changed. "):
            if self._current.project:
                change(self._current.project)
        self._current.files_changed.emit()
        self._fill()

    def _save_soon(self) -> None:
        """Not at once: saving refills the list, whose own event is still being handled."""
        entries = [self._entry_of(item) for item in self._items()]
        QTimer.singleShot(0, self, lambda: self._change(lambda project: save_entries(project, entries)))

    def move_current(self, step: int) -> None:
        entries, index = [self._entry_of(item) for item in self._items()], self.levels.currentRow()
        if index >= 0 and 0 <= index + step < len(entries):
            entries.insert(index + step, entries.pop(index))
            self._change(lambda project: save_entries(project, entries))
            self.levels.setCurrentRow(index + step)

    def rename_current(self) -> None:
        if item := self.levels.currentItem():
            entry, old = self._entry_of(item), self._places[item.data(NUMBER)][0].stem
            name, is_given = QInputDialog.getText(self, "Rename level", "New name:", text=old)
            if is_given and name != old:
                self._change(lambda project: self._workspace.rename(project, entry, name))
