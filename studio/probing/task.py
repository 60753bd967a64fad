"""The work of one probe, as it is done in a job's thread."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from engines.environment import Environment
from evolution.batches.subjects import Subject
from evolution.campaign.overview import CampaignProbe
from evolution.campaign.summary import Summary
from evolution.jobs import JobContext
from evolution.probing.pipeline import Prober
from evolution.registry import method_of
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

    def prober(self, context: JobContext, fresh: bool = False) -> Prober:
        self.wait_for_engine(context)
        return Prober(self.subject.personas, self.subject.preset, None, context, Store(fresh=fresh))

    def _outcome(self, prober: Prober, env: Environment, result: ProbeResult) -> Outcome:
        observers, when = prober.observers(env, result), time.strftime("%H:%M:%S")
        return Outcome(self.draft, self.env.level.fingerprint, env, result, observers, self.stretch, when)

    def recall(self, context: JobContext) -> Outcome | None:
        """The stored probe of the level, if there is one."""
        result = (prober := self.prober(context)).stored(self.env)
        return self._outcome(prober, self.env, result) if result else None

    def run(
        self, context: JobContext, on_verdict: Callable[[Solved], None], fresh: bool, is_recorded: bool
    ) -> tuple[Outcome, InputError | None]:
        """Also returns why the probe could not be recorded in the level's history, if it could not."""
        prober, history = self.prober(context, fresh), CampaignProbe([self.subject])
        env = Environment(method_of(self.env.game).stretch(self.env, self.stretch)) if self.stretch else self.env
        for stage in prober.stages(env):
            if stage.stage == "verdict":
                on_verdict(Solved(env, stage.solution))
        assert stage.result
        if is_recorded:
            history.note(self.subject, prober.key(env), Summary.of(env.level, stage.result))
        return self._outcome(prober, env, stage.result), history.fault
