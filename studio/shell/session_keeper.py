"""Keeps the open tabs, their pinned probes and the stamps from one start to the next."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from engines.environment import Environment
from evolution.jobs import JobContext
from levels.errors import InputError
from levels.portable import PortableLevel
from studio.editor.stamps import Stamps
from studio.files.recovery import RecoveryCopy
from studio.files.restoring import reads_the_same
from studio.files.session import SavedPin, SavedTab, Session
from studio.files.workspace import Workspace
from studio.jobs import JobSlot
from studio.model.analysis import Analysis
from studio.model.current import Current
from studio.model.outcome import Outcome
from studio.model.probe_setup import ProbeSetup
from studio.probing.engine_loader import EngineLoader
from studio.probing.task import ProbeTask

SAVE_MS = 1000  # after a change, so that a crash loses none of it


class SessionKeeper(QObject):
    def __init__(
        self,
        folder: Path,
        current: Current,
        workspace: Workspace,
        stamps: Stamps,
        setup: ProbeSetup,
        loader: EngineLoader,
    ) -> None:
        super().__init__()
        self._folder, self._current, self._workspace = folder, current, workspace
        self._stamps, self._setup, self._loader = stamps, setup, loader
        last = Session.read(folder)
        self._last_tabs, stamps.stored = last.tabs, last.stamps
        self._awaited: dict[Analysis, SavedPin] = {}  # pins of the last session whose probes are not back yet
        self._recalling, self._written = JobSlot(loader.jobs), self._contents()
        self._soon = QTimer(self, interval=SAVE_MS, singleShot=True)
        self._soon.timeout.connect(self.save)
        for signal in (workspace.changed, current.analysed, stamps.stored_changed):
            signal.connect(self._soon.start)
        current.switched.connect(self._recall_pin)

    def reopen(self, shows_one: bool = True) -> None:
        """The last session's tabs, without those that can no longer be read."""
        reopened = [(tab, it) for tab in self._last_tabs if (it := self._workspace.reopen(tab.path, **tab.overrides))]
        for tab, document in reopened:
            if tab.pin and reads_the_same(tab.pin.written, document.file):
                self._awaited[self._workspace.analyses[document]] = tab.pin
        if reopened and shows_one:
            self._workspace.switch_to(max(reopened, key=lambda it: it[0].is_in_front)[1])
        self._workspace.changed.emit()

    def _recall_pin(self) -> None:
        if (analysis := self._current.analysis) is None or (pin := self._awaited.get(analysis)) is None:
            return
        document = analysis.document
        with suppress(InputError):  # its preset or a tile is gone
            env, options = Environment(pin.level.level(document.game)), self._setup.probe_options(pin.preset)
            subject = options.subject(document.path or Path(), document.file, env.level)._replace(personas=pin.personas)
            task = ProbeTask(subject, pin.written.draft, env, self._loader.load(document.game), pin.stretch)

            def probe(context: JobContext) -> Outcome:
                return replace(task.run(context), when=pin.when)

            self._recalling.start(probe, partial(self._pin, analysis), 1)

    def _pin(self, analysis: Analysis, outcome: Outcome) -> None:
        """Unless the designer has pinned another meanwhile."""
        del self._awaited[analysis]
        if analysis.pinned is None:
            analysis.pin(outcome)

    def _contents(self) -> object:
        """Changes whenever the session does, and is quick to compare."""
        tabs = [(it.path, analysis.pinned) for it, analysis in self._workspace.analyses.items()]
        return tabs, self._current.analysis, {game: dict(own) for game, own in self._stamps.stored.items()}

    def _tab(self, path: Path, analysis: Analysis) -> SavedTab:
        pin = self._awaited.get(analysis)
        if pinned := analysis.pinned:
            result, document = pinned.result, analysis.document
            pin = SavedPin(
                written=RecoveryCopy.of(document, pinned.draft),
                level=PortableLevel.of(document.file.level(pinned.draft) if pinned.stretch else pinned.env.level),
                preset=result.preset,
                personas=[it.persona for it in result.personas.values()],
                stretch=pinned.stretch,
                when=pinned.when,
            )
        overrides, is_in_front = analysis.document.file.overrides, analysis is self._current.analysis
        return SavedTab(path=path, overrides=dict(overrides), is_in_front=is_in_front, pin=pin)

    def save(self) -> None:
        self._soon.stop()
        if (contents := self._contents()) != self._written:
            tabs = [self._tab(it.path, analysis) for it, analysis in self._workspace.analyses.items() if it.path]
            Session(tabs=tabs, stamps=self._stamps.stored).write(self._folder)
            self._written = contents
