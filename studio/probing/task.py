"""The work of one probe, as it is done in a job's thread."""

import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from typing import cast

from engines.environment import Environment
from evolution.batches.subjects import Subject
from evolution.campaign.overview import CampaignProbe
from evolution.campaign.summary import Summary
from evolution.jobs import JobContext
from evolution.probing.estimating import Earlier
from evolution.probing.live import live_stages
from evolution.probing.pipeline import Prober, StageResult, probe_key
from evolution.registry import method_of
from evolution.results.estimate import Estimate
from evolution.results.model import ProbeResult
from evolution.results.store import Store
from levels.draft import Draft
from levels.errors import InputError
from levels.shapes import Box
from studio.model.outcome import Outcome, Solved


@dataclass
class ProbeTask:
    """It keeps the level as it was, whatever is painted meanwhile."""

    subject: Subject
    draft: Draft
    env: Environment  # of the whole level
    wait_for_engine: Callable[[JobContext], None]
    stretch: Box | None = None
    store: Store = field(default_factory=Store)

    @cached_property
    def key(self) -> str:
        return probe_key(self.env.level, self.subject.personas, self.subject.preset, None)

    def prober(self, context: JobContext) -> Prober:
        self.wait_for_engine(context)
        return Prober(self.subject.personas, self.subject.preset, None, context, self.store)

    def _outcome(self, prober: Prober, env: Environment, result: ProbeResult) -> Outcome:
        observers, when = prober.observers(env, result), time.strftime("%H:%M:%S")
        return Outcome(self.draft, self.env.level.fingerprint, env, result, observers, self.stretch, when, self.key)

    def recall(self, context: JobContext) -> Outcome | None:
        """The stored probe of the level, if there is one."""
        result = (prober := self.prober(context)).stored(self.env)
        return self._outcome(prober, self.env, result) if result else None

    def run(
        self,
        context: JobContext,
        tell: Callable[[Solved | Estimate], None] = lambda _: None,
        estimates: bool = False,
        earlier: Outcome | None = None,
    ) -> Outcome:
        """`tell` gets the stages before the last. The estimate, if one is wanted, builds on `earlier`."""
        prober, known = self.prober(context), Earlier(earlier.env, earlier.result) if earlier else None
        env = Environment(method_of(self.env.game).stretch(self.env, self.stretch)) if self.stretch else self.env
        stages = live_stages(prober, env, known) if estimates else prober.stages(env)
        with closing(cast(Generator[StageResult, None, None], stages)):
            for stage in stages:
                if stage.result is None:
                    tell(stage.estimate or Solved(env, stage.solution))
        assert stage.result
        return self._outcome(prober, env, stage.result)

    def record(self, outcome: Outcome) -> InputError | None:
        """In the level's history. Returns why it could not be, if it could not."""
        history = CampaignProbe([self.subject])
        history.note(self.subject, self.key, Summary.of(self.env.level, outcome.result))
        return history.fault
