"""Small widgets that many panels use. None of them reads a user's text as markup."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QListWidget,
    QMenu,
    QMessageBox,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from evolution.jobs import Progress
from studio.art.theme import icon

Widget = TypeVar("Widget", bound=QObject)
Line = TypeVar("Line", bound=QBoxLayout)

Part = QWidget | QLayout | None
STRETCH = None
NO_FOCUS, NO_SCROLL_BAR = Qt.FocusPolicy.NoFocus, Qt.ScrollBarPolicy.ScrollBarAlwaysOff
PROGRESS_STEPS = 1000
SECONDARY_SIZE, FRAME_ALLOWANCE = QSize(1500, 860), QSize(8, 32)


def configured(widget: Widget, **properties: object) -> Widget:
    """Qt's constructors take these too, but PySide's type stubs omit every inherited one."""
    for name, value in properties.items():
        if not widget.setProperty(name, value):
            raise AttributeError(f"{type(widget).__name__} has no property {name}")
    return widget


def label(text: str = "", role: str = "", wraps: bool = False) -> QLabel:
    made = configured(QLabel(text), textFormat=Qt.TextFormat.PlainText, wordWrap=wraps)
    made.setProperty("role", role)
    return made


def tip(text: str) -> str:
    """A tooltip that wraps, and shows `text` as it is."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def menu_text(text: str) -> str:
    """For menus, tabs and buttons, where `&` marks a shortcut."""
    return text.replace("&", "&&")


def tool_button(icon_name: str, help: str, act: Callable[[], object]) -> QToolButton:
    made = configured(QToolButton(), icon=icon(icon_name), toolTip=tip(help), accessibleName=help, focusPolicy=NO_FOCUS)
    made.clicked.connect(lambda: act())
    return made


def button(text: str, act: Callable[[], object], role: str = "") -> QPushButton:
    made = QPushButton(text)
    made.setProperty("role", role)
    made.clicked.connect(lambda: act())
    return made


def show_text(widget: QLabel, text: str) -> None:
    """An empty label takes no room."""
    widget.setText(text)
    widget.setVisible(bool(text))


def set_tint(widget: QWidget, tint: str) -> None:
    """Qt styles a widget anew even when its sheet is the same, which is slow."""
    if widget.styleSheet() != (sheet := f"color: {tint}"):
        widget.setStyleSheet(sheet)


def set_choices(box: QComboBox, texts: list[str]) -> bool:
    """Keeps the choice if it is still there. True if the list has changed."""
    if texts == [box.itemText(index) for index in range(box.count())]:
        return False
    chosen = box.currentText()
    box.clear()
    box.addItems(texts)
    box.setCurrentText(chosen)
    return True


def plain_list(**properties: object) -> QListWidget:
    """It leaves the keyboard to the canvas."""
    return configured(QListWidget(), focusPolicy=NO_FOCUS, horizontalScrollBarPolicy=NO_SCROLL_BAR, **properties)


def gallery(icon_size: QSize, spacing: int = 0) -> QListWidget:
    made = configured(QListWidget(), viewMode=QListWidget.ViewMode.IconMode, resizeMode=QListWidget.ResizeMode.Adjust)
    return configured(made, iconSize=icon_size, spacing=spacing, movement=QListWidget.Movement.Static)


def scrolling(content: QLayout) -> QScrollArea:
    area, page = QScrollArea(widgetResizable=True), Panel()
    page.setLayout(content)
    area.setWidget(page)
    return area


def text_button(text: str, **properties: object) -> QToolButton:
    """With its icon beside the text."""
    style = Qt.ToolButtonStyle.ToolButtonTextBesideIcon
    return configured(QToolButton(), text=text, toolButtonStyle=style, focusPolicy=NO_FOCUS, **properties)


def menu_button(text: str, icon_name: str, menu: QMenu) -> QToolButton:
    made = text_button(text, icon=icon(icon_name), popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    made.setMenu(menu)
    return made


def bring_to_front(window: QWidget) -> None:
    window.show()
    window.raise_()
    window.activateWindow()


def show_share(bar: QProgressBar, progress: Progress | None) -> None:
    bar.setVisible(progress is not None)
    if progress:
        bar.setMaximum(0 if progress.share is None else PROGRESS_STEPS)
        bar.setValue(round((progress.share or 0) * PROGRESS_STEPS))


def action_button(action: QAction, role: str = "") -> QToolButton:
    made = configured(QToolButton(), focusPolicy=NO_FOCUS)
    made.setDefaultAction(action)
    made.setProperty("role", role)
    if role:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def _filled(layout: Line, parts: tuple[Part, ...], margin: int, spacing: int, grows: Part) -> Line:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is grows))
        else:
            layout.addWidget(part, int(part is grows))
    return layout


def row(*parts: Part, margin: int = 0, spacing: int = 4, grows: Part = None) -> QHBoxLayout:
    """`grows` is the part that takes the spare room."""
    return _filled(QHBoxLayout(), parts, margin, spacing, grows)


def column(*parts: Part, margin: int = 0, spacing: int = 4, grows: Part = None) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing, grows)


def shared(layout: Line, *shares: int) -> Line:
    """Its parts share the room in these proportions."""
    for index, share in enumerate(shares):
        layout.setStretch(index, share)
    return layout


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


class Panel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)


class SecondaryWindow(Panel):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__()
        self.setParent(parent, Qt.WindowType.Window)
        self.setWindowTitle(f"{title} – Playprobe")
        self.resize((self.screen().availableSize() - FRAME_ALLOWANCE).boundedTo(SECONDARY_SIZE))


def ask(parent: QWidget, question: str, *answers: str, details: str = "") -> str:
    """The first answer is the default, and closing the box gives the last."""
    box = configured(
        QMessageBox(parent),
        windowTitle="Playprobe",
        textFormat=Qt.TextFormat.PlainText,
        text=question,
        detailedText=details,
    )
    buttons = {answer: box.addButton(answer, QMessageBox.ButtonRole.ActionRole) for answer in answers}
    box.setDefaultButton(buttons[answers[0]])
    box.setEscapeButton(buttons[answers[-1]])
    box.exec()
    box.deleteLater()
    return next((answer for answer, button in buttons.items() if button is box.clickedButton()), answers[-1])
