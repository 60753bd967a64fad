"""Where the panels are: their first places, and opening, remembering, hiding and resetting them."""

from collections.abc import Sequence
from math import isclose

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

from studio.panels.lazy import LazyPanel

LAYOUT_VERSION = 2
LEFT = Qt.DockWidgetArea.LeftDockWidgetArea
RIGHT = Qt.DockWidgetArea.RightDockWidgetArea
BOTTOM = Qt.DockWidgetArea.BottomDockWidgetArea
ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical

Group = tuple[Qt.DockWidgetArea, dict[str, QWidget]]  # panels by id, which share one place
_SAVED_NAMES = {"metrics": "Figures"}  # as released; any other panel is saved under its title
LEFT_SHARE, RIGHT_SHARE, BOTTOM_SHARE, LEVELS_SHARE = 0.118, 0.205, 0.28, 0.33
LEAST_SIDE_SIZE = 150, 90  # whatever a panel shows, so that no result moves the canvas
PHYSICS_PIXELS = 260  # its form needs more room than the tiles do

# Version 1 began with every panel open. The window may have been resized since, which leaves the panels' sizes alone.
FIRST_VERSION, FIRST_RIGHT_TO_LEFT, FIRST_BOTTOM_TO_RIGHT = 1, 0.21 / 0.15, (0.5, 1.1)


class DockLayout:
    def __init__(self, window: QMainWindow, groups: Sequence[Group], settings: QSettings) -> None:
        self._window, self._groups, self._settings = window, groups, settings
        self._state_before_hiding: QByteArray | None = None
        self._is_wanted = self._is_allowed = True
        self._bottom_pixels = 0  # as it was last closed
        self.panels = {id: panel for _, panels in groups for id, panel in panels.items()}
        self.docks = {id: QDockWidget(id.capitalize(), window) for id in self.panels}
        self.bottom_ids = [id for area, panels in groups if area == BOTTOM for id in panels]
        window.setCorner(Qt.Corner.BottomLeftCorner, LEFT)
        for id, dock in self.docks.items():
            dock.setObjectName(_SAVED_NAMES.get(id, dock.windowTitle()))
            dock.setWidget(panel := self.panels[id])
            panel.setMinimumSize(*LEAST_SIDE_SIZE)
            if isinstance(panel, LazyPanel):
                dock.visibilityChanged.connect(panel.set_showing)
        window.tabifiedDockWidgetActivated.connect(self._fit_the_left_side)
        self._place()

    def _place(self) -> None:
        """Panels that have nothing to show until they are asked are closed."""
        self._window.setCorner(Qt.Corner.BottomRightCorner, RIGHT)
        for dock in self.docks.values():
            self._window.removeDockWidget(dock)
        for area, panels in self._groups:
            docks = [self.docks[id] for id in panels]
            for dock in docks:
                dock.setFloating(False)
                self._window.addDockWidget(area, dock)
                if dock is not docks[0]:  # at once, since side by side they would widen the window
                    self._window.tabifyDockWidget(docks[0], dock)
                dock.show()
            docks[0].raise_()
        for id in (*self.bottom_ids, "suggest"):
            self.docks[id].hide()

    def _resize(self, orientation: Qt.Orientation, **sizes: float) -> None:
        self._window.resizeDocks([self.docks[id] for id in sizes], list(map(int, sizes.values())), orientation)

    def _size(self) -> None:
        width, height = self._window.width(), self._window.height()
        self._resize(ACROSS, levels=width * LEFT_SHARE, verdict=width * RIGHT_SHARE)
        self._resize(DOWN, levels=height * LEVELS_SHARE, tiles=height * (1 - LEVELS_SHARE))

    def _fit_the_left_side(self, raised: QDockWidget) -> None:
        physics, usual = self.docks["physics"], self._window.width() * LEFT_SHARE
        if raised is physics and raised.width() < PHYSICS_PIXELS:
            self._resize(ACROSS, physics=PHYSICS_PIXELS)
        elif raised is self.docks["tiles"] and raised.width() == PHYSICS_PIXELS > usual:
            self._resize(ACROSS, tiles=usual)

    def reset(self) -> None:
        self._state_before_hiding, self._is_wanted = None, True
        self._place()
        self._size()

    def restore(self) -> None:
        """Call once the window has its size."""
        state, versions = self._settings.value("layout/docks"), (LAYOUT_VERSION, FIRST_VERSION)
        if not isinstance(state, QByteArray):
            state = QByteArray()
        version = next((it for it in versions if self._window.restoreState(state, it)), None)
        known = {id for id, dock in self.docks.items() if state.contains(dock.objectName().encode("utf-16-be"))}
        if version is None or (version == FIRST_VERSION and self._is_as_first_given(known)):
            self.reset()
            return
        for _, (first, *others) in self._groups:
            for id in (it for it in others if it not in known):  # a panel newer than the layout joins its group
                self._window.tabifyDockWidget(self.docks[first], self.docks[id])
                self.docks[first].raise_()

    def _is_as_first_given(self, known: set[str]) -> bool:
        """Nobody has moved, closed or resized the panels of version 1."""
        for area, panels in self._groups:
            first, *others = docks = [self.docks[id] for id in panels if id in known] or [self.docks["verdict"]]
            if any(it.isHidden() or it.isFloating() or self._window.dockWidgetArea(it) != area for it in docks):
                return False
            if set(others) != {it for it in self._window.tabifiedDockWidgets(first) if not it.isHidden()}:
                return False
        left, bottom = self.docks["levels"].width(), self.docks["viewport"].height()
        right = max(self.docks["verdict"], self.docks["suggest"], key=QDockWidget.x).width()  # the tab in front
        least, most = FIRST_BOTTOM_TO_RIGHT
        return isclose(right / left, FIRST_RIGHT_TO_LEFT, rel_tol=0.05) and least <= bottom / right <= most

    def remember(self) -> None:
        self._settings.setValue("layout/docks", self._state_before_hiding or self._window.saveState(LAYOUT_VERSION))

    def toggle(self) -> None:
        self._is_wanted = self._state_before_hiding is not None
        self.allow(self._is_allowed)

    def allow(self, is_allowed: bool) -> None:
        """Panels are allowed only beside the canvas."""
        self._is_allowed = is_allowed
        self._set_hidden(not (is_allowed and self._is_wanted))

    def _set_hidden(self, is_hidden: bool) -> None:
        if is_hidden and self._state_before_hiding is None:
            self._state_before_hiding = self._window.saveState(LAYOUT_VERSION)
            for dock in self.docks.values():
                dock.hide()
        elif not is_hidden and self._state_before_hiding is not None:
            self._window.restoreState(self._state_before_hiding, LAYOUT_VERSION)
            self._state_before_hiding = None

    def _open_at_the_bottom(self) -> list[str]:
        docked = {id: it for id, it in self.docks.items() if not (it.isHidden() or it.isFloating())}
        return [id for id, it in docked.items() if self._window.dockWidgetArea(it) == BOTTOM]

    def show_panel(self, id: str) -> None:
        """At the bottom, a panel that was closed takes the place of the one that is open there."""
        self._is_wanted = True
        self._set_hidden(False)
        dock, before = self.docks[id], self._open_at_the_bottom()
        dock.show()
        dock.raise_()
        self._fit_the_left_side(dock)
        if id not in before and id in self._open_at_the_bottom():
            rivals = [it for _, group in self._groups if id in group for it in group if it in before]
            height = self.docks[before[0]].height() if before else self._bottom_pixels
            if len(rivals) == 1:  # more are the designer's own row of tabs
                self.docks[rivals[0]].hide()
            self._resize(DOWN, **{id: height or self._window.height() * BOTTOM_SHARE})
            if not rivals:
                self._resize(ACROSS, **dict.fromkeys([*before, id], self._window.width() / 2))

    def show_or_close(self, id: str) -> None:
        dock = self.docks[id]
        if dock.isHidden() or dock.visibleRegion().isEmpty():
            self.show_panel(id)
        else:
            if id in self._open_at_the_bottom():
                self._bottom_pixels = dock.height()
            dock.close()
