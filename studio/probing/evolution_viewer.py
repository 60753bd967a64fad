"""Shows generations as they evolve. At normal speed evolution waits for each to be watched; in turbo it does not.

Only learners that have something to learn are shown. The others go by at full speed.
"""

import threading

import numpy as np
from PySide6.QtCore import QObject, Signal

from evolution.analysis.first_tries import EASY
from evolution.jobs import Generation, JobContext
from evolution.results.model import WHOLE_LEVEL
from evolution.results.observation import ReplaySet
from studio.model.messages import Messages
from studio.model.options import Options
from studio.model.playback import Playback
from studio.playthrough import MOST_GHOSTS, Playthrough, playthroughs_of

POLL_SECONDS = 0.03
TURBO_SPEED = 8.0
NOTHING_TO_LEARN = "There was no evolution to watch, since first tries nearly always passed."


def _has_much_to_learn(generation: Generation) -> bool:
    """One that sits no exams may have."""
    return not generation.exams or generation.exams[0].passes < EASY * generation.exams[0].tries


def _middle_of(players: list[Playthrough]) -> tuple[float, float]:
    trace, (left, top) = np.concatenate([it.trace for it in players]), players[0].origin
    if not len(trace):
        return players[0].position
    return left + float(trace["x"].min() + trace["x"].max()) / 2, top + float(np.median(trace["y"]))


class EvolutionViewer(QObject):
    began = Signal()
    advanced = Signal()  # `watched` is another generation, or none
    section_shown = Signal(float, float)  # the middle of where its players go
    _arrived = Signal(object, object)

    def __init__(self, playback: Playback, options: Options, messages: Messages) -> None:
        super().__init__()
        self._messages = messages
        self._playback, self._options, self._is_watching = playback, options, False
        self._colours: dict[str, str] = {}
        self._chosen: dict[tuple[str, str], int] = {}  # one learner stands for a persona's others on a section
        self._is_free = threading.Event()
        self._shown: tuple[Generation, ReplaySet, list[Playthrough]] | None = None
        self._view = (False, False)
        self._arrived.connect(self._present)
        playback.ended.connect(self._is_free.set)
        playback.loaded.connect(self._leave_if_replaced)
        options.changed.connect(self._follow_options)

    def begin(self, colours: dict[str, str]) -> None:
        self.end()
        self._is_watching, self._colours = True, colours
        self._chosen.clear()
        self._is_free.set()
        self._playback.stop()
        self.began.emit()

    @property
    def watched(self) -> Generation | None:
        return self._shown[0] if self._shown else None

    def finish(self, is_playable: bool) -> None:
        """The probe has run to its end."""
        if self._is_watching and self._shown is None and is_playable:
            self._messages.status(NOTHING_TO_LEARN)
        self.end()

    def end(self) -> None:
        if self._is_watching and self._options.now.turbo:
            self._playback.set_speed(1.0)
        was_shown, self._is_watching, self._shown = self._shown, False, None
        if was_shown:
            self.advanced.emit()

    def watch(self, generation: Generation, context: JobContext) -> None:
        """Called in the worker's thread."""
        if not _has_much_to_learn(generation):
            return
        if self._chosen.setdefault((generation.persona, generation.section), generation.learner) != generation.learner:
            return
        if self._is_watching and self._is_free.is_set():
            self._is_free.clear()
            self._arrived.emit(generation, generation.replay_set())
        while self._is_watching and not self._options.now.turbo and not self._is_free.wait(POLL_SECONDS):
            context.check()

    def _present(self, generation: Generation, replay_set: ReplaySet) -> None:
        if not self._is_watching:
            return
        choices, name = self._options.now, generation.persona
        self._view = choices.only_best, choices.turbo
        caption, tint = f"{name}, {generation.section}, generation {generation.number}", self._colours[name]
        players = playthroughs_of(replay_set, name, tint, caption, 1 if choices.only_best else MOST_GHOSTS)
        last, self._shown = self.watched, (generation, replay_set, players)
        is_whole = generation.section == WHOLE_LEVEL  # a section fits in the view, which can then hold still
        self._playback.set_speed(TURBO_SPEED if choices.turbo else 1.0)
        self._playback.load(players, is_population=len(players) > 1, is_followed=is_whole)
        if players and not is_whole and (last is None or last.section != generation.section):
            self.section_shown.emit(*_middle_of(players))
        self.advanced.emit()

    def _follow_options(self) -> None:
        if self._shown and self._view != (self._options.now.only_best, self._options.now.turbo):
            self._present(*self._shown[:2])

    def _leave_if_replaced(self) -> None:
        """Once the designer turns to something else, the probe runs on at full speed."""
        if self._shown and self._playback.playthroughs is not self._shown[2]:
            self.end()
