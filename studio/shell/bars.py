"""The main window's menu row, toolbar and status bar."""

from functools import partial

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import (
    QComboBox,
    QMenu,
    QMenuBar,
    QProgressBar,
    QSizePolicy,
    QStatusBar,
    QTabBar,
    QToolBar,
    QWidget,
)

from evolution.settings.presets import PRESETS
from studio import wording
from studio.art.theme import icon
from studio.campaign.batch_jobs import BatchJobs
from studio.model.messages import Messages
from studio.model.options import Options
from studio.probing.live_check import LiveCheck
from studio.probing.probes import Probes
from studio.shell.commands import Commands
from studio.shell.menus.edit import TOOLS
from studio.shell.panel_bar import PanelBar
from studio.widgets import NO_FOCUS, STRETCH, action_button, configured, label, menu_button, row, show_share

STATUS_MS = 8000
TAB_PADDING = 12  # by which a tab, with its close button, is taller than its name
PANEL_BAR_SHARE = 0.4  # of the status bar, at most
PRESET_HELP = "quick, standard and thorough set how long a probe works. classic is PEAK's published method."
TOOLBAR_GROUPS = (
    ("start_page", "open", "save"),
    ("undo", "redo"),
    tuple(tool.id for tool in TOOLS),
    ("collision_view", "grid", "arc", "fit"),
    ("suggest", "campaign", "training", "people"),
)


def menu_row(menus: QMenuBar, tabs: QTabBar) -> QWidget:
    """The open levels' tabs share the menus' row, which leaves the canvas one row more."""
    menus.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    made = QWidget()
    made.setLayout(row(menus, tabs, STRETCH, spacing=24))
    # Qt measures a new tab only at its first change, which would move the canvas under the first stroke.
    made.setFixedHeight(max(menus.sizeHint().height(), tabs.fontMetrics().height() + TAB_PADDING))
    return made


def toolbar(commands: Commands, options: Options, personas: QMenu) -> QToolBar:
    bar = configured(QToolBar("Tools"), objectName="Tools", movable=False, iconSize=QSize(18, 18))
    bar.toggleViewAction().setVisible(False)
    for number, group in enumerate(TOOLBAR_GROUPS):
        if number:
            bar.addSeparator()
        bar.addActions(commands.pick(*group))
    gap, presets = QWidget(), configured(QComboBox(), toolTip=PRESET_HELP, focusPolicy=NO_FOCUS)
    gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    presets.addItems(list(PRESETS))
    presets.setCurrentText(options.now.preset)
    options.changed.connect(lambda: presets.setCurrentText(options.now.preset))
    presets.textActivated.connect(partial(options.choose, "preset"))
    probe = configured(commands["probe"], icon=icon("radar", "void"), iconText="Probe  F5", iconVisibleInMenu=False)
    buttons = (
        action_button(probe, "primary"),
        action_button(configured(commands["play"], iconText="Play  F6"), "button"),
    )
    for part in (gap, menu_button("Personas", "account-multiple", personas), presets, label(" "), *buttons):
        bar.addWidget(part)
    return bar


class StatusBar(QStatusBar):
    def __init__(
        self,
        messages: Messages,
        probes: Probes,
        live: LiveCheck,
        batch_jobs: BatchJobs,
        cancel: QAction,
        panels: PanelBar,
    ) -> None:
        super().__init__(sizeGripEnabled=False)
        self._probes, self._batch_jobs, self._cancel = probes, batch_jobs, action_button(cancel)
        self._live, self.panels = live, panels
        self.message, self.pointed, self.activity = label(), configured(label(role="dim"), minimumWidth=150), label()
        self._progress = configured(QProgressBar(), textVisible=False, maximumWidth=90)
        self._expiry = QTimer(self, interval=STATUS_MS, singleShot=True)
        self._expiry.timeout.connect(self.message.clear)
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setMinimumWidth(1)  # or a long text would widen the window
        self.setFixedHeight(self.fontMetrics().height() + 10)
        self.setContentsMargins(6, 0, 2, 0)
        self.addWidget(self.pointed)
        self.addWidget(self.message, 1)
        for part in (self.activity, self._progress, self._cancel, panels):
            self.addPermanentWidget(part)
        messages.status_posted.connect(self.message.setText)
        messages.status_posted.connect(lambda _: self._expiry.start())
        probes.changed.connect(self._show_progress)
        live.changed.connect(self._show_progress)
        batch_jobs.changed.connect(self._show_progress)
        self._show_progress()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.panels.fit_into(self.width() * PANEL_BAR_SHARE)
        super().resizeEvent(event)

    def _show_progress(self) -> None:
        progress = self._probes.progress or self._batch_jobs.progress or self._live.progress
        can_cancel = bool(self._probes.shown_job or self._batch_jobs.job or self._live.progress)
        self.activity.setText(f"{wording.progress(progress)}…" if progress else "")
        show_share(self._progress, progress)
        self._cancel.setVisible(can_cancel)
        self._cancel.defaultAction().setEnabled(can_cancel)
