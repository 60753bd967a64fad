"""The work that follows an edit, as it is done in a job's thread."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from engines.environment import Environment
from evolution.batches.subjects import ProbeOptions
from evolution.jobs import JobContext
from evolution.probing.pipeline import solve
from evolution.results.estimate import Estimate
from evolution.results.replay import Replay
from evolution.results.store import Store
from evolution.settings.presets import PRESETS
from levels.draft import Draft
from levels.errors import InputError
from levels.level_file import LevelFile
from studio.model.outcome import Outcome, Solved
from studio.probing.task import ProbeTask

SLOW_PRESETS = ("thorough", "classic")
PAUSE_SECONDS = 1.0  # in the painting, for which the final stage of a slow preset waits


class Built(NamedTuple):
    env: Environment | None
    problem: InputError | None = None


class OwnWinHolds(NamedTuple):
    pass


class Recorded(NamedTuple):
    """In the level's history."""


News = Built | OwnWinHolds | Solved | Estimate | Outcome | Recorded | InputError


@dataclass
class LiveTask:
    """Even the level is built here, since a large one would hold up the brush."""

    file: LevelFile
    draft: Draft
    env: Environment | None  # if it has been built already
    options: ProbeOptions
    store: Store
    wait_for_engine: Callable[[JobContext], None]
    own_win: Replay | None
    known: Mapping[str, Outcome]  # by key
    earlier: Outcome | None
    stroke: int | None  # the document's
    solves: bool  # false if a probe is doing so
    probes: bool
    is_saved: bool

    def run(self, context: JobContext, post: Callable[[News], None]) -> None:
        try:
            env = self.env or Environment(self.file.level(self.draft))
        except InputError as problem:
            post(Built(None, problem))
            return
        post(Built(env))
        self.wait_for_engine(context)
        if (win := self.own_win) and (win.column, win.row) == env.spawn and win.wins(env):
            post(OwnWinHolds())
        if self.solves:
            try:
                self._probe(env, context, post)
            except InputError as fault:  # such as in a persona's file, on which the verdict does not depend
                if self.probes:
                    post(fault)
                if not context.stop.is_set():
                    self._solve(env, context, post)

    def _solve(self, env: Environment, context: JobContext, post: Callable[[News], None]) -> None:
        post(Solved(env, solve(env, PRESETS[self.options.preset].solver_steps, context, self.store)[0]))

    def _probe(self, env: Environment, context: JobContext, post: Callable[[News], None]) -> None:
        def tell(news: Solved | Estimate) -> None:
            post(news)
            if isinstance(news, Estimate) and self.options.preset in SLOW_PRESETS:
                context.stop.wait(PAUSE_SECONDS)
                context.check()

        subject = self.options.subject(self.file.path or Path(), self.file, env.level, self.draft)
        task = ProbeTask(subject, self.draft, env, self.wait_for_engine, store=self.store)
        outcome = self.known.get(task.key)
        if outcome is None and self.probes:
            outcome = task.run(context, tell, estimates=True, earlier=self.earlier)
            outcome = replace(outcome, stroke=self.stroke, is_listed=self.is_saved)
        if not (outcome := outcome or task.recall(context)):
            self._solve(env, context, post)
            return
        post(outcome)
        if self.probes and self.is_saved:
            post(task.record(outcome) or Recorded())
