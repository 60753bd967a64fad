"""Keeps the level in front solved while the designer paints, and probed too, unless that is switched off."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from evolution.jobs import Progress, usable_cores
from evolution.results.estimate import Estimate
from levels.errors import InputError
from studio import wording
from studio.jobs import JobSlot
from studio.model.analysis import Analysis
from studio.model.current import Current
from studio.model.messages import Messages
from studio.model.options import Options
from studio.model.outcome import Outcome, Solved
from studio.model.probe_setup import ProbeSetup
from studio.probing.engine_loader import EngineLoader
from studio.probing.live_task import Built, LiveTask, News, OwnWinHolds, Recorded
from studio.probing.probes import Probes

QUIET_MS = 1500  # before the status bar shows a live probe, which would else blink at every stroke
PAINTING_MS = 2000  # after an edit, in which a click paints even on a result


@dataclass
class _Run:
    analysis: Analysis
    stroke: int | None
    solves: bool
    probes: bool
    is_current: bool = True  # there has been no edit since it began
    has_answered: bool = False  # with all that a drag waits for


class LiveCheck(QObject):
    """An edit cancels the work on the last one. Within a drag that work first gives its estimate, or none would."""

    changed = Signal()  # `progress` may have
    _posted = Signal(object, object)  # from a job's thread: its run, and news

    def __init__(
        self,
        current: Current,
        options: Options,
        setup: ProbeSetup,
        messages: Messages,
        probes: Probes,
        loader: EngineLoader,
    ) -> None:
        super().__init__()
        self._current, self._options, self._setup, self._messages = current, options, setup, messages
        self._probes, self._loader, self._slot = probes, loader, JobSlot(loader.jobs)
        self._run: _Run | None = None
        self._choices = self._way_of_probing()
        # An undo or a paste may be many edits, and this waits for the last.
        self._due, self._quiet, self._painting = (
            QTimer(self, interval=ms, singleShot=True) for ms in (0, QUIET_MS, PAINTING_MS)
        )
        self._due.timeout.connect(self._follow_edit)
        self._painting.timeout.connect(self._stop_painting)
        self._posted.connect(self._take)
        self._slot.changed.connect(self.changed)
        self._slot.ended.connect(self._catch_up)
        current.edited.connect(self._note_an_edit)
        current.released.connect(self._catch_up)
        current.switched.connect(self._switch)
        options.changed.connect(self._follow_choices)
        probes.started.connect(self._leave_it_to_the_probe)
        probes.ended.connect(self._resume)

    @property
    def is_busy(self) -> bool:
        return self._slot.is_busy or self._due.isActive()

    @property
    def progress(self) -> Progress | None:
        """Of a live probe that is taking long."""
        is_long = self._slot.is_busy and self._run and self._run.probes and not self._quiet.isActive()
        return self._slot.progress if is_long else None

    def cancel(self) -> None:
        """The verdict still comes."""
        self.stop()
        self._resume()
        self.changed.emit()

    def stop(self) -> None:
        for timer in (self._due, self._quiet):
            timer.stop()
        self._slot.cancel()
        self._run = None

    def _way_of_probing(self) -> object:
        now = self._options.now
        return now.live_probe, now.preset, now.personas, self._setup.advanced

    def _follow_choices(self) -> None:
        if (choices := self._way_of_probing()) != self._choices:
            self._choices = choices
            if analysis := self._current.analysis:
                analysis.follow(self._options.now.live_probe)
                self._restart()

    def _switch(self) -> None:
        self.stop()
        if analysis := self._current.analysis:
            analysis.follow(self._options.now.live_probe)
            self._loader.load(analysis.document.game)
            analysis.build()
            self._restart()

    def _note_an_edit(self) -> None:
        if self._run:
            self._run.is_current = False
        self._current.is_painting = self._options.now.live_probe
        self._painting.start()
        self._due.start()

    def _stop_painting(self) -> None:
        self._current.is_painting = False

    def _follow_edit(self) -> None:
        run = self._run if self._current.is_dragging and self._slot.is_busy else None
        if not run or run.has_answered or run.stroke != run.analysis.document.stroke:
            self._restart()

    def _catch_up(self) -> None:
        if self._run and not self._run.is_current:
            self._due.start()

    def _leave_it_to_the_probe(self) -> None:
        self._stop_painting()
        self._restart()

    def _resume(self) -> None:
        """A probe may have been cancelled before its verdict."""
        analysis = self._current.analysis
        if analysis and not (analysis.live or analysis.problem or self.is_busy):
            self._restart(may_probe=False)

    def _restart(self, may_probe: bool = True) -> None:
        self.stop()
        if (analysis := self._current.analysis) is None:
            return
        if analysis.is_probe_due and analysis.build() and self._probes.start():
            return
        document, stroke = analysis.document, analysis.document.stroke
        probes = may_probe and self._options.now.live_probe
        task = LiveTask(
            file=document.file,
            draft=document.draft(),
            env=analysis.env,
            options=self._setup.probe_options(),
            store=self._probes.store,
            wait_for_engine=self._loader.load(document.game),
            own_win=analysis.own_win,
            known={it.key: it for it in analysis.history if it.stretch is None},
            earlier=analysis.before(stroke),
            stroke=stroke,
            solves=not (analysis.env and self._probes.is_probing(analysis.env)),
            probes=probes,
            is_saved=probes and document.path is not None and not document.is_modified,
        )
        self._run = _Run(analysis, stroke, task.solves, probes)
        self._quiet.start()
        work = partial(task.run, post=partial(self._posted.emit, self._run))
        self._slot.start(work, workers=usable_cores() if probes else 1)

    def _take(self, run: _Run, news: News) -> None:
        if run is not self._run:
            return
        analysis = run.analysis
        match news:
            case Built(env, problem) if run.is_current:
                analysis.adopt(env, problem)
                self._settle_with_the_probe(run)
            case OwnWinHolds() if run.is_current:
                analysis.confirm_own_win()
            case Solved():
                analysis.add_solution(news)
            case Estimate():
                run.has_answered = True
                analysis.add_estimate(news)
                self._catch_up()
            case Outcome() if run.is_current:
                analysis.add_live_outcome(news, replaces_own=run.probes)
            case Recorded():
                self._loader.jobs.runs_changed.emit()
            case InputError():
                self._messages.status(f"Not probed live: {wording.problem(news)}")

    def _settle_with_the_probe(self, run: _Run) -> None:
        """One that the designer asked for goes on if the level still plays the same, as after a save."""
        if run.solves and (env := run.analysis.env) and self._probes.is_probing(env):
            self._restart()
        elif run.probes and self._probes.is_outdated:
            self._probes.cancel(self._probes.job)
