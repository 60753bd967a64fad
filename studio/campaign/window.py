"""Puts the pages for a whole game together."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QFileDialog, QMenu, QProgressBar, QPushButton, QTabWidget, QWidget

from engines.registry import GAMES
from studio import wording
from studio.campaign.batch_jobs import BatchJobs
from studio.campaign.experiments_page import ExperimentsPage
from studio.campaign.levels_page import LevelsPage
from studio.campaign.runs_page import RunsPage
from studio.model.current import Current
from studio.model.messages import Messages
from studio.model.probe_setup import ProbeSetup
from studio.widgets import STRETCH, SecondaryWindow, button, column, configured, label, menu_text, row, show_share

SETTLE_MS, WHILE_WORKING_MS = 300, 2500


class CampaignWindow(SecondaryWindow):
    def __init__(
        self,
        parent: QWidget,
        current: Current,
        setup: ProbeSetup,
        messages: Messages,
        batch_jobs: BatchJobs,
        actions: list[QAction],
    ) -> None:
        super().__init__(parent, "Campaign")
        self._current, self._setup, self._batch_jobs, self._status = current, setup, batch_jobs, ""
        self.levels = LevelsPage(current, setup, messages, batch_jobs)
        self.experiments, self.runs = ExperimentsPage(setup, batch_jobs), RunsPage(batch_jobs.jobs)
        self.tabs = QTabWidget()
        for page, name in ((self.levels, "Levels"), (self.experiments, "Experiments"), (self.runs, "Stored Runs")):
            self.tabs.addTab(page, name)
        self.tabs.currentChanged.connect(lambda: self.runs.set_showing(self.tabs.currentWidget() is self.runs))
        self._sources, adder = QMenu(self), QPushButton("More Games")
        self._sources.aboutToShow.connect(self._list_sources)
        adder.setMenu(self._sources)
        self._method, self.activity, self.cancel = label(role="dim"), label(), button("Cancel", batch_jobs.cancel)
        self._bar = configured(QProgressBar(), textVisible=False, maximumWidth=200)
        for part in (self._method, self.activity):
            part.setMinimumWidth(1)
        top = row(self._method, STRETCH, adder, *(button(it.text(), it.trigger) for it in actions), spacing=6)
        foot = row(self.activity, STRETCH, self._bar, self.cancel, spacing=8)
        self.setLayout(column(top, self.tabs, foot, margin=10, spacing=6))

        self._settle = QTimer(self, singleShot=True)
        self._settle.timeout.connect(self._refresh)
        for signal in (
            current.project_changed,
            current.switched,
            current.edited,
            current.annotated,
            batch_jobs.jobs.runs_changed,
            setup.changed,
        ):
            signal.connect(partial(self._refresh_in, SETTLE_MS))
        batch_jobs.changed.connect(self._show_progress)
        messages.status_posted.connect(self._show_status)
        self._show_progress()

    def _show_status(self, text: str) -> None:
        if self.isActiveWindow():
            self._status = text
            self.activity.setText(text)

    def _refresh_in(self, delay: int) -> None:
        if self.isVisible() and not self._settle.isActive():
            self._settle.start(delay)

    def _refresh(self) -> None:
        tag = self._setup.advanced.tag or (self._current.project and self._current.project.options.tag)
        text = f"Uses the personas and preset ({self._setup.preset}) chosen in the main window."
        self._method.setText(f"{text} Tag: {tag}" if tag else text)
        if self.isVisible():
            self.levels.refresh()

    def _show_progress(self) -> None:
        progress = self._batch_jobs.progress
        self._status = "" if progress else self._status
        self.activity.setText(wording.progress(progress) if progress else self._status)
        show_share(self._bar, progress)
        self.cancel.setVisible(progress is not None)
        if progress and self.tabs.currentWidget() is self.levels:
            self._refresh_in(WHILE_WORKING_MS)

    def _list_sources(self) -> None:
        extra, menu = self._batch_jobs.extra_sources, self._sources
        names = {game.campaign: f"The {game.name} campaign" for game in GAMES.values()}
        menu.clear()
        for path in dict.fromkeys([*names, *extra]):
            action = menu.addAction(menu_text(names.get(path, str(path))), partial(self.toggle_source, path))
            configured(action, checkable=True, checked=path in extra)
        menu.addSeparator()
        menu.addAction("Another Project or Folder…", self._ask_for_a_source)

    def _ask_for_a_source(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "Choose a project or a folder of levels"):
            self.toggle_source(Path(name).resolve())

    def toggle_source(self, path: Path) -> None:
        extra = self._batch_jobs.extra_sources
        extra[:] = [it for it in extra if it != path] if path in extra else [*extra, path]
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def changeEvent(self, event: QEvent) -> None:
        """Files may have changed while the designer was elsewhere."""
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self._refresh_in(SETTLE_MS)
