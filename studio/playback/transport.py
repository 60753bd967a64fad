"""The replay's controls, and a strip of the buttons that its lead presses."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAction, QCursor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QMenu, QSizePolicy, QWidget

from engines.state import FRAMES_PER_SECOND
from studio.art.pictures import stencil
from studio.art.theme import colour, icon
from studio.model.playback import Playback
from studio.widgets import NO_FOCUS, action_button, configured, label, menu_button, row, tip

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
STRIP_HEIGHT = 24


class ButtonStrip(QWidget):
    """A lane for each control, across the whole replay. It is also the scrubber."""

    def __init__(self, playback: Playback) -> None:
        super().__init__(minimumWidth=80, cursor=QCursor(Qt.CursorShape.SizeHorCursor))
        self.setFixedHeight(STRIP_HEIGHT)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._playback = playback
        self._playback.moved.connect(self.update)
        self._playback.loaded.connect(self._explain)

    def _explain(self) -> None:
        lead = self._playback.lead
        lanes = ", ".join(control.name for control in lead.env.game.controls) if lead else ""
        self.setToolTip(tip(f"Drag to scrub. Each row is a button that {lead.name} presses: {lanes}.") if lead else "")

    def paintEvent(self, event: QPaintEvent) -> None:
        playback = self._playback
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("void"))
            if not (playback.lead and playback.lead.frames):
                return
            width = self.width() * playback.lead.frames / playback.frames
            sampled = playback.lead.actions[np.linspace(0, playback.lead.frames - 1, max(int(width), 1)).astype(int)]
            pressed = playback.lead.env.game.held(sampled).repeat(4, axis=0)
            pressed[3::4] = False
            painter.drawImage(
                QRectF(0, 2, width, self.height() - 4), stencil(pressed, colour(playback.lead.colour, 0.75))
            )
            painter.fillRect(
                QRectF((self.width() - 2) * playback.frame / playback.frames, 0, 2, self.height()), colour("player")
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._playback.run(False)
        self._playback.seek(round(event.position().x() / self.width() * self._playback.frames))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)


class Transport(QWidget):
    def __init__(self, playback: Playback, choices: QMenu, pause: QAction, others: Sequence[QAction]) -> None:
        super().__init__()
        self._playback, self._pause, self._was_running = playback, pause, False
        self.strip = ButtonStrip(playback)
        self._time = label(role="dim")
        self.speed = configured(QComboBox(), focusPolicy=NO_FOCUS)
        self._time.setFixedWidth(self.fontMetrics().horizontalAdvance("000.00 s"))
        self._time.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.speed.addItems([f"{speed:g}×" for speed in SPEEDS])
        self.speed.setToolTip("Speed of replays and of your own play")
        self.speed.activated.connect(lambda index: self._playback.set_speed(SPEEDS[index]))
        self.watch = menu_button("Watch", "menu-down", choices)
        buttons = [action_button(action) for action in (pause, *others)]
        self.setLayout(row(self.watch, *buttons, self.strip, self._time, self.speed, spacing=3))
        self.setContentsMargins(4, 0, 6, 0)
        self._playback.moved.connect(self._refresh)
        self._playback.loaded.connect(self._name_the_replay)
        self._refresh()

    def _name_the_replay(self) -> None:
        lead = self._playback.lead
        self.watch.setText(lead.caption.capitalize() if lead and lead.caption else "Watch")

    def _refresh(self) -> None:
        playback = self._playback
        self._time.setText(f"{playback.frame / FRAMES_PER_SECOND:.2f} s" if playback.playthroughs else "")
        self.speed.setCurrentIndex(SPEEDS.index(playback.speed))
        if playback.is_running != self._was_running:
            self._was_running = playback.is_running
            self._pause.setIcon(icon("pause" if playback.is_running else "play"))
