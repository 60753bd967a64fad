"""A button for each panel that opens under the canvas, and a menu of the rest."""

from functools import partial

from PySide6.QtWidgets import QLayout, QMenu, QToolButton, QWidget

from studio.shell.dock_layout import DockLayout
from studio.widgets import NO_FOCUS, configured, menu_button, row


class PanelBar(QWidget):
    def __init__(self, layout: DockLayout) -> None:
        super().__init__()
        self._layout, self._menu = layout, QMenu(self)
        self.buttons = {id: self._button(id) for id in layout.bottom_ids}
        self.more = menu_button("More", "menu-up", self._menu)
        self._menu.aboutToShow.connect(self._list_the_rest)
        self.setLayout(line := row(*self.buttons.values(), self.more, spacing=0))
        line.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)

    def _button(self, id: str) -> QToolButton:
        dock = self._layout.docks[id]
        help = f"Open or close the {dock.windowTitle()} panel"
        button = configured(QToolButton(), text=dock.windowTitle(), toolTip=help, checkable=True, focusPolicy=NO_FOCUS)
        button.clicked.connect(partial(self._press, id))
        dock.toggleViewAction().toggled.connect(button.setChecked)
        return button

    def _press(self, id: str, *_: object) -> None:
        self._layout.show_or_close(id)
        if button := self.buttons.get(id):
            button.setChecked(not self._layout.docks[id].isHidden())

    def _list_the_rest(self) -> None:
        self._menu.clear()
        for id, dock in self._layout.docks.items():
            if id not in self.buttons or self.buttons[id].isHidden():
                action = self._menu.addAction(dock.windowTitle(), partial(self._press, id))
                configured(action, checkable=True, checked=not dock.isHidden())

    def fit_into(self, pixels: float) -> None:
        """Buttons that would not fit go into the menu."""
        used = self.more.sizeHint().width()
        for button in self.buttons.values():
            used += button.sizeHint().width()
            button.setVisible(used <= pixels)
