"""The clock that keeps every playthrough, on the canvas and in the panes, in step."""

from collections.abc import Callable

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal

from engines.state import FRAMES_PER_SECOND
from studio.art.map_art import MapArt
from studio.playthrough import Playthrough

TICK_MS = 16
LONGEST_TICK_MS = 100  # after a hiccup, play goes on from where it was
END_HOLD_FRAMES = 45  # the last frame stays this long before playback has ended


class Playback(QObject):
    loaded = Signal()  # other playthroughs, or none
    moved = Signal()
    ended = Signal()

    def __init__(self, art: Callable[[], MapArt | None] = lambda: None) -> None:
        """`art` gives that of the level which is played."""
        super().__init__()
        self.art = art
        self.playthroughs: list[Playthrough] = []  # the first leads: the canvas shows its world, as ghosts
        self.is_population = False  # one generation of a learner, whose players share a pane
        self.is_followed = True  # by the canvas; not if nobody asked to watch
        self.held: int | None = None  # the buttons down, while a person plays the lead
        self.speed, self._time, self._tapped = 1.0, 0.0, 0
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def lead(self) -> Playthrough | None:
        return self.playthroughs[0] if self.playthroughs else None

    @property
    def featured(self) -> list[Playthrough]:
        """Those that get a pane each."""
        return self.playthroughs[:1] if self.is_population else self.playthroughs

    @property
    def frames(self) -> int:
        return max((playthrough.frames for playthrough in self.playthroughs), default=0)

    @property
    def frame(self) -> int:
        return min(int(self._time), self.frames)

    @property
    def shows_world(self) -> bool:
        """Until a moment after the lead's end."""
        return self.lead is not None and self._time < self.lead.frames + END_HOLD_FRAMES

    @property
    def is_running(self) -> bool:
        return self._timer.isActive()

    def load(
        self,
        playthroughs: list[Playthrough],
        frame: int = 0,
        is_population: bool = False,
        is_live: bool = False,
        is_followed: bool = True,
    ) -> None:
        self.is_followed = is_followed
        self.playthroughs, self.is_population, self.held = playthroughs, is_population, 0 if is_live else None
        self._time = max(frame, 0)
        self._timer.stop()
        self.seek(self.frame)
        self.loaded.emit()
        self.run(bool(playthroughs))

    def stop(self) -> None:
        if self.playthroughs:
            self.load([])

    def run(self, is_running: bool) -> None:
        if is_running and self.playthroughs:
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
        self._seek_all()

    def step(self, frames: int) -> None:
        self.run(False)
        self.seek(self.frame + frames)

    def _seek_all(self) -> None:
        for playthrough in self.playthroughs:
            playthrough.seek(self.frame)
        self.moved.emit()

    def _tick(self) -> None:
        elapsed_ms = min(self._clock.nsecsElapsed() / 1e6, LONGEST_TICK_MS)
        self._clock.start()
        self._time += elapsed_ms / 1000 * FRAMES_PER_SECOND * self.speed
        if self.held is not None:
            for _ in range(int(self._time) - self.frames):
                self.playthroughs[0].extend(self.held | self._tapped)
                self._tapped = 0
        self._seek_all()
        if self._time >= self.frames + END_HOLD_FRAMES:
            self.run(False)
            self.ended.emit()
