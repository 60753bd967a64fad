import gc

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt, QThread, QTimer
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from levels.text_grid import rows_of
from studio.art.theme import apply_theme
from studio.keys import shortcuts
from studio.shell.window import Window

PATIENCE_MS = 120_000
LEFT, RIGHT, NO_KEY = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.KeyboardModifier.NoModifier


def running_threads():
    return [it for it in gc.get_objects() if type(it).__name__ in ("Job", "_Worker") and QThread.isRunning(it)]


class Designer:
    """Uses the window through mouse and key events."""

    def __init__(self, qtbot, folder):
        self.qtbot, self.folder, self.window = qtbot, folder, Window(folder / "state")
        window = self.window
        self.current, self.results, self.options = window.current, window.results, window.options
        self.playback, self.canvas, self.workspace = window.playback, window.area.canvas, window.workspace
        self.options.choose("preset", "quick")
        self.options.choose("live_probe", False)  # most tests need no probe; test_live.py has the studio's default
        self.window.resize(1366, 768)
        self.window.open_up()
        self.window.activateWindow()
        self.wait_for(self.window.isActiveWindow)

    def open(self, text, name="level", sidecar="game: mario\n"):
        path = self.folder / f"{name}.txt"
        path.write_bytes(text.encode())
        if sidecar:
            path.with_suffix(".yaml").write_bytes(sidecar.encode())
        self.workspace.open(path)
        self.qtbot.wait(1)
        self.press("Ctrl+/")
        return path

    @property
    def document(self):
        return self.current.document

    @property
    def analysis(self):
        return self.current.analysis

    @property
    def rows(self):
        return rows_of(self.document.draft().glyphs)

    def wait_for(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def press(self, *keys):
        for key in keys:
            if not self.window.isActiveWindow():
                self.window.activateWindow()
                self.wait_for(self.window.isActiveWindow)
            combination = shortcuts(key)[0][0]
            QTest.keyClick(self.window.focusWidget() or self.window, combination.key(), combination.keyboardModifiers())

    def position_of(self, x, y):
        return self.canvas.camera.point(x + 0.5, y + 0.5).toPoint()

    def hover(self, x, y):
        QTest.mouseMove(self.canvas, self.position_of(x, y) + QPoint(1, 0))
        QTest.mouseMove(self.canvas, self.position_of(x, y))

    def drag(self, *cells, button=LEFT, key=NO_KEY, release=True):
        points = [self.position_of(*cell) for cell in cells]
        QTest.mousePress(self.canvas, button, key, points[0])
        for point in points[1:]:
            QTest.mouseMove(self.canvas, point)
        if release:
            QTest.mouseRelease(self.canvas, button, key, points[-1])

    def panel(self, name):
        self.window.dock_layout.show_panel(name)
        panel = self.window.dock_layout.panels[name]
        self.wait_for(lambda: panel.parent().x() >= 0 and not getattr(panel, "is_due", False))
        panel.grab()  # plots settle their ranges as they are drawn
        return panel

    def click_item(self, view, row):
        view.scrollToItem(view.item(row))
        QTest.mouseClick(view.viewport(), LEFT, NO_KEY, view.visualItemRect(view.item(row)).center())
        self.qtbot.wait(1)

    def pick(self, label):
        tiles = self.panel("tiles").tiles
        labels = [tiles.item(row).data(Qt.ItemDataRole.AccessibleTextRole) for row in range(tiles.count())]
        self.click_item(tiles, labels.index(label))

    def probe(self, key="F5"):
        self.press(key)
        assert self.window.probes.job
        self.wait_for(lambda: not self.window.probes.job)

    def pixels(self, widget=None):
        image = (widget or self.canvas).grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
        return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)

    def fill_in(self, **values):
        """Answers the next form that opens."""

        def answer():
            if (dialog := QApplication.activeModalWidget()) is None:
                QTimer.singleShot(10, self.window, answer)
                return
            form = next(it for it in dialog.children() if hasattr(it, "editors"))
            for name, value in values.items():
                getattr(form.editors[name], {str: "setText", bool: "setChecked"}.get(type(value), "setValue"))(value)
            QTest.keyClick(dialog, Qt.Key.Key_Return)
            if dialog.result() != QDialog.DialogCode.Accepted:
                dialog.reject()

        QTimer.singleShot(0, answer)


@pytest.fixture
def asked(monkeypatch):
    """The questions put to the designer. Put answers in `asked.answers`; without one, the last choice is taken."""

    class Questions(list):
        answers = []  # the class is new for each test

    def ask(_, question, *choices, details=""):
        questions.append(question)
        answer = questions.answers.pop(0) if questions.answers else choices[-1]
        assert answer in choices
        return answer

    questions = Questions()
    monkeypatch.setattr("studio.widgets.ask", ask)
    return questions


@pytest.fixture(scope="session")
def themed(qapp, warm):
    apply_theme(qapp)


@pytest.fixture
def designer(qtbot, themed, tmp_path, asked):
    gc.disable()  # as the studio does: a widget must not be collected in a worker's thread
    designer = Designer(qtbot, tmp_path.resolve())
    yield designer
    asked.answers[:] = ["Discard"] * sum(document.is_modified for document in designer.workspace.documents)
    assert designer.window.close()
    assert running_threads() == []
    designer.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.enable()
    gc.collect()
