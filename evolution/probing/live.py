"""The probe of a level that is being edited. It answers in three stages, and builds on the last result."""

from collections.abc import Iterator
from typing import NamedTuple

from engines.environment import Environment
from evolution.probing.pipeline import Prober, StageResult
from evolution.results.estimate import Estimate, PersonaEstimate
from evolution.results.model import ProbeResult


class Earlier(NamedTuple):
    """An earlier version of the level, and its final result."""

    env: Environment
    result: ProbeResult


def _estimate_of(result: ProbeResult, earlier: Earlier | None) -> Estimate:
    before, after = earlier and earlier.result.difficulty, result.difficulty
    personas = {
        name: PersonaEstimate(**{field: getattr(it, field) for field in PersonaEstimate.model_fields})
        for name, it in result.personas.items()
    }
    return Estimate(
        difficulty=after, change=None if before is None or after is None else after - before, personas=personas
    )


def live_stages(prober: Prober, env: Environment, earlier: Earlier | None) -> Iterator[StageResult]:
    """One `verdict`, one `estimate` and one `final`. The last equals a fresh probe, whatever came earlier.

    The first two stages' solution may lack traps and what is out of reach. Closing the iterator stops the job.
    """
    for stage in prober.stages(env):
        if stage.result:
            yield StageResult("estimate", stage.solution, estimate=_estimate_of(stage.result, earlier))
        yield stage
