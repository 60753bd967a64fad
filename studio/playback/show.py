"""The clock that keeps every performer, on the canvas and in the panes, in step."""

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal

from engines.state import FRAMES_PER_SECOND
from studio.playback.performer import Performer

TICK_MS = 16
LONGEST_TICK_MS = 100  # after a hiccup, play goes on from where it was
CURTAIN_FRAMES = 45  # the last frame stays this long before the show has ended


class Show(QObject):
    recast = Signal()
    moved = Signal()
    ended = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.cast: list[Performer] = []  # the first leads: its world is the one drawn on the canvas
        self.is_crowd = False  # many players of one kind, who get no pane each
        self.held: int | None = None  # the buttons down, while a person plays the lead
        self.speed, self._time, self._tapped = 1.0, 0.0, 0
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def lead(self) -> Performer | None:
        return self.cast[0] if self.cast else None

    @property
    def frames(self) -> int:
        return max((performer.frames for performer in self.cast), default=0)

    @property
    def frame(self) -> int:
        return min(int(self._time), self.frames)

    @property
    def is_running(self) -> bool:
        return self._timer.isActive()

    def present(self, cast: list[Performer], frame: int = 0, is_crowd: bool = False, is_live: bool = False) -> None:
        self.cast, self.is_crowd, self.held = cast, is_crowd, 0 if is_live else None
        self._time = max(frame, 0)
        self._timer.stop()
        self.seek(self.frame)
        self.recast.emit()
        self.run(bool(cast))

    def stop(self) -> None:
        if self.cast:
            self.present([])

    def run(self, is_running: bool) -> None:
        if is_running and self.cast:
            if self.held is None and self.frame >= self.frames:
                self.seek(0)
            self._clock.start()
            self._timer.start()
        else:
            self._timer.stop()
        self.moved.emit()

    def hold(self, buttons: int) -> None:
        """A tap shorter than a frame still counts for one."""
        if self.held is not None:
            self._tapped |= buttons & ~self.held
            self.held = buttons

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.moved.emit()

    def seek(self, frame: int) -> None:
        self._time = min(max(frame, 0), self.frames)
        self._pose()

    def step(self, frames: int) -> None:
        self.run(False)
        self.seek(self.frame + frames)

    def _pose(self) -> None:
        for performer in self.cast:
            performer.seek(self.frame)
        self.moved.emit()

    def _tick(self) -> None:
        elapsed_ms = min(self._clock.nsecsElapsed() / 1e6, LONGEST_TICK_MS)
        self._clock.start()
        self._time += elapsed_ms / 1000 * FRAMES_PER_SECOND * self.speed
        if self.held is not None:
            for _ in range(int(self._time) - self.frames):
                self.cast[0].extend(self.held | self._tapped)
                self._tapped = 0
        self._pose()
        if self._time >= self.frames + CURTAIN_FRAMES:
            self.run(False)
            self.ended.emit()
