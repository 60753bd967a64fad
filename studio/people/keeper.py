"""Keeps the designer's attempts, and gives the level in front the people who have played it."""

from PySide6.QtCore import QObject

from evolution.jobs import JobContext
from evolution.people.plays import Play, PlayedLevel
from evolution.people.store import PlayStore
from evolution.people.summary import PEOPLE, YOU, People, people_of
from levels.errors import InputError
from studio.jobs import Jobs, JobSlot
from studio.model.current import Current
from studio.model.messages import Messages


class PlayKeeper(QObject):
    def __init__(self, current: Current, messages: Messages, jobs: Jobs) -> None:
        super().__init__()
        self._current, self._messages, self.slot = current, messages, JobSlot(jobs)
        self._unsaved: list[tuple[PlayedLevel, Play]] = []
        self._loaded_for: object = None
        for signal in (current.analysed, current.released):
            signal.connect(self._follow)

    def keep(self, played: PlayedLevel, play: Play) -> None:
        """One that cannot be written is tried again with the next."""
        self._unsaved.append((played, play))
        try:
            while self._unsaved:
                PlayStore.own().add(*self._unsaved[0])
                del self._unsaved[0]
        except InputError as error:
            self._messages.status(f"Your attempt was not kept: {error}")
        self.reload()

    def reload(self) -> None:
        self._loaded_for = None
        self._follow()

    def _follow(self) -> None:
        analysis = self._current.analysis
        if analysis is None or (env := analysis.env) is None or env is self._loaded_for or self._current.is_dragging:
            return
        self._loaded_for, played, known = env, PlayedLevel.of(analysis.document.file, env.level), analysis.people

        def load(_: JobContext) -> list[People] | InputError:
            try:
                return [it for who in (PEOPLE, YOU) for it in people_of(played, env, who, known)]
            except InputError as error:
                return error

        def show(found: list[People] | InputError) -> None:
            if isinstance(found, InputError):
                self._messages.status(found)
            elif analysis.env is env and (found or analysis.people):
                analysis.set_people(found)

        self.slot.start(load, show)
