"""The game alone, level after level, for a tester."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QStackedWidget

from evolution.people.plays import Play, PlayedLevel
from evolution.people.tester_files import TesterFile
from evolution.warm_up import is_warm, warm_up
from levels.errors import InputError
from levels.level_file import LevelFile
from studio import widgets, wording
from studio.jobs import Jobs, JobSlot
from studio.model.analysis import Analysis
from studio.model.current import Current
from studio.model.document import Document
from studio.model.messages import Messages
from studio.model.options import Options
from studio.model.playback import Playback
from studio.playback.play_view import PlayView
from studio.report.people import counted
from studio.widgets import STRETCH, Panel, column, configured, label

FIRST_SIZE = 1100, 720
CENTRED = Qt.AlignmentFlag.AlignCenter


class TesterWindow(QStackedWidget):
    """Before each level it waits for a key, so that nobody's first attempt is lost to a surprise."""

    def __init__(self, title: str, files: Sequence[LevelFile], output: TesterFile) -> None:
        super().__init__()
        configured(self, windowTitle=title, focusPolicy=Qt.FocusPolicy.StrongFocus).resize(*FIRST_SIZE)
        self._files, self._output, self.number = files, output, 0
        self._unsaved: list[tuple[PlayedLevel, Play]] = []
        self._current, self._jobs = Current(), Jobs(self._complain)
        self._loading, self.playback = JobSlot(self._jobs), Playback(self._current.art)
        no_settings = QSettings("", QSettings.Format.IniFormat)  # the studio's would bring its overlays
        self.view = PlayView(self.playback, Options(no_settings), Messages(), "skip this level")
        self.heading, self.prompt, self._small_print = (
            configured(label(role=role, wraps=True), alignment=CENTRED) for role in ("heading", "", "dim")
        )
        self._card = Panel()
        self._card.setLayout(
            column(STRETCH, self.heading, self.prompt, STRETCH, self._small_print, margin=24, spacing=14)
        )
        self.addWidget(self._card)
        self.addWidget(self.view)
        self.view.attempted.connect(self._keep)
        self.view.left.connect(self._go_on)
        self.view.gamepads.changed.connect(
            lambda pressed: self._play() if "A" in pressed and self._is_waiting else None
        )
        self._loading.changed.connect(self._show_card)
        self._prepare()

    @property
    def _is_over(self) -> bool:
        return self.number == len(self._files)

    @property
    def _is_waiting(self) -> bool:
        document = self._current.document
        return not self._is_over and self.currentWidget() is self._card and bool(document and is_warm(document.game))

    def _complain(self, text: str, details: str = "") -> None:
        widgets.ask(self, text, "Close", details=details)

    def _prepare(self) -> None:
        self.setCurrentWidget(self._card)
        self.setFocus()
        if not self._is_over:
            self._current.switch_to(Analysis(Document(self._files[self.number])))
            self.view.gamepads.start()
            if not is_warm(game := self._current.game):
                self._loading.start(partial(warm_up, game))
        self._show_card()

    def _show_card(self) -> None:
        progress, kept = self._loading.progress, f"Your plays are written to {self._output.path.resolve()}"
        if self._is_over:
            self.heading.setText("That was the last level. Thank you!")
            self.prompt.setText(f"{counted(self._output.count)} recorded. Please send back {self._output.path.name}.")
        else:
            self.heading.setText(f"Level {self.number + 1} of {len(self._files)}")
            self.prompt.setText(f"{wording.progress(progress)}…" if progress else "Press Space, or A on a gamepad.")
        self._small_print.setText(f"{kept}\nIt holds nothing about you or this computer, and nothing is sent anywhere.")

    def _play(self) -> None:
        if self._current.analysis:
            self.setCurrentWidget(self.view)
            self.view.play(self._current.analysis)

    def _go_on(self) -> None:
        if self.currentWidget() is self.view:
            self.view.end()
            self.number += 1
            self._prepare()

    def _keep(self, played: PlayedLevel, play: Play) -> None:
        """One that cannot be written is tried again with the next."""
        self._unsaved.append((played, play))
        try:
            while self._unsaved:
                self._output.add(*self._unsaved[0])
                del self._unsaved[0]
        except InputError as error:
            if len(self._unsaved) == 1:
                self.playback.run(False)
                self._complain(f"Your plays are not being recorded. {error}")
                self.playback.run(True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return) and not event.isAutoRepeat() and self._is_waiting:
            self._play()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.view.end()
        self._jobs.stop_all()
