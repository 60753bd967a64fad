"""Where the panels are: their first places, and remembering, hiding and resetting them."""

from collections.abc import Mapping
from itertools import pairwise

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

from studio.docks.plots import LazyPanel
from studio.widgets import configured

LAYOUT_VERSION = 1
LEFT = Qt.DockWidgetArea.LeftDockWidgetArea
RIGHT = Qt.DockWidgetArea.RightDockWidgetArea
BOTTOM = Qt.DockWidgetArea.BottomDockWidgetArea

# Each group shares one place as tabs.
GROUPS = (
    (LEFT, ("Levels",)),
    (LEFT, ("Tiles", "Physics")),
    (RIGHT, ("Verdict", "Suggest")),
    (BOTTOM, ("Viewport",)),
    (BOTTOM, ("Fitness", "Routes", "Deaths", "Compare", "History", "Figures", "Senses", "Network", "Text")),
)
LEFT_SHARE, RIGHT_SHARE, BOTTOM_SHARE, LEVELS_SHARE, VIEWPORT_SHARE = 0.15, 0.21, 0.28, 0.33, 0.5


class DockLayout:
    def __init__(self, window: QMainWindow, panels: Mapping[str, QWidget], settings: QSettings) -> None:
        self._window, self._settings = window, settings
        self._put_away: QByteArray | None = None
        self.docks = {name: configured(QDockWidget(name, window), objectName=name) for name in panels}
        window.setCorner(Qt.Corner.BottomLeftCorner, LEFT)
        for name, panel in panels.items():
            self.docks[name].setWidget(panel)
            if isinstance(panel, LazyPanel):
                self.docks[name].visibilityChanged.connect(panel.set_on_show)
        self._place()

    def _place(self) -> None:
        for dock in self.docks.values():
            self._window.removeDockWidget(dock)
        for area, names in GROUPS:
            docks = [self.docks[name] for name in names]
            for dock in docks:
                dock.setFloating(False)
                self._window.addDockWidget(area, dock)
                dock.show()
            for before, dock in pairwise(docks):
                self._window.tabifyDockWidget(before, dock)
            docks[0].raise_()

    def _size(self) -> None:
        window = self._window
        docks = self.docks
        across = Qt.Orientation.Horizontal
        down = Qt.Orientation.Vertical
        width, height = window.width(), window.height()
        window.resizeDocks(
            [docks["Levels"], docks["Verdict"]], [int(width * LEFT_SHARE), int(width * RIGHT_SHARE)], across
        )
        window.resizeDocks([docks["Viewport"]], [int(height * BOTTOM_SHARE)], down)
        for names, share, length, direction in (
            (("Levels", "Tiles"), LEVELS_SHARE, height, down),
            (("Viewport", "Fitness"), VIEWPORT_SHARE, width, across),
        ):
            window.resizeDocks(
                [docks[name] for name in names], [int(length * share), int(length * (1 - share))], direction
            )

    def reset(self) -> None:
        self._put_away = None
        self._place()
        self._size()

    def restore(self) -> None:
        """Call once the window has its size."""
        state = self._settings.value("layout/docks")
        if not (isinstance(state, QByteArray) and self._window.restoreState(state, LAYOUT_VERSION)):
            self._size()
            return
        for _, (first, *others) in GROUPS:  # a panel newer than the layout joins its group
            for name in others:
                if not state.contains(name.encode("utf-16-be")):
                    self._window.tabifyDockWidget(self.docks[first], self.docks[name])
                    self.docks[first].raise_()

    def remember(self) -> None:
        self._settings.setValue("layout/docks", self._put_away or self._window.saveState(LAYOUT_VERSION))

    @property
    def is_hidden(self) -> bool:
        return self._put_away is not None

    def set_hidden(self, is_hidden: bool) -> None:
        if is_hidden and self._put_away is None:
            self._put_away = self._window.saveState(LAYOUT_VERSION)
            for dock in self.docks.values():
                dock.hide()
        elif not is_hidden and self._put_away is not None:
            self._window.restoreState(self._put_away, LAYOUT_VERSION)
            self._put_away = None

    def bring_up(self, name: str) -> None:
        self.set_hidden(False)
        self.docks[name].show()
        self.docks[name].raise_()
