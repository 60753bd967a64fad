"""Forecasts a probe from a few unpractised attempts at the edited place, before and after, on the same seeds."""

from collections.abc import Mapping
from dataclasses import replace
from statistics import fmean

import numpy as np

from engines.environment import Environment
from evolution.analysis.alignment import Alignment
from evolution.analysis.statistics import DECIMALS, floored
from evolution.probing.pipeline import Prober
from evolution.registry import method_of
from evolution.results.estimate import Estimate, PersonaEstimate
from evolution.results.model import DeathSpot, ProbeResult
from evolution.results.solution import Solution
from evolution.settings.personas import rated_personas
from evolution.settings.presets import ESTIMATE
from levels.level import Level
from levels.shapes import Box

LOCAL_ATTEMPTS = 48
LARGEST_LOCAL_EDIT = 40  # tiles a side
EDIT_REACH = 4  # tiles, within which the estimate's failures replace the earlier ones


def _mean_difficulty(personas: Mapping[str, PersonaEstimate]) -> float | None:
    rated = rated_personas([it.persona for it in personas.values()])
    known = [it.difficulty for it in personas.values() if it.persona in rated and it.difficulty is not None]
    return round(fmean(known), DECIMALS) if known else None


def _of(personas: dict[str, PersonaEstimate], earlier: ProbeResult | None) -> Estimate:
    before, after = earlier.difficulty if earlier else None, _mean_difficulty(personas)
    change = None if before is None or after is None else round(after - before, DECIMALS)
    return Estimate(difficulty=after, change=change, personas=personas)


def as_estimate(result: ProbeResult, earlier: ProbeResult | None) -> Estimate:
    personas = {name: PersonaEstimate.of(it) for name, it in result.personas.items()}
    return _of(personas if result.verdict == "beatable" else {}, earlier)


def _edited_box(before: Level, after: Level) -> Box | None:
    """None unless tiles are all that changed, and in one place."""
    if before.tiles.shape != after.tiles.shape or replace(before, tiles=after.tiles).fingerprint != after.fingerprint:
        return None
    rows, columns = np.nonzero(before.tiles != after.tiles)
    if not len(rows) or max(np.ptp(rows), np.ptp(columns)) >= LARGEST_LOCAL_EDIT:
        return None
    return Box.between((int(columns.min()), int(rows.min())), (int(columns.max()), int(rows.max())))


def _scaled(spot: DeathSpot, factor: float, origin: Box) -> DeathSpot:
    counts = {name: max(round(getattr(spot, name) * factor), 1) for name in ("count", "visits")}
    return spot.model_copy(update={"x": spot.x + origin.left, "y": spot.y + origin.top, "after_restart": 0, **counts})


def _carried_over(
    known: PersonaEstimate, before: PersonaEstimate, after: PersonaEstimate, played: Box, reach: Box
) -> PersonaEstimate:
    """What is known, changed by as much as the samples differ. They are of the part `played`."""
    if before == after or known.difficulty is None or before.difficulty is None or after.difficulty is None:
        return known
    fresh = (_scaled(it, known.attempts / after.attempts, played) for it in after.deaths)
    kept = [it for it in known.deaths if not reach.holds((it.x, it.y))]
    return PersonaEstimate(
        persona=known.persona,
        attempts=known.attempts,
        clear_rate=min(known.clear_rate * floored(after.clear_rate) / floored(before.clear_rate), 1),
        difficulty=round(max(known.difficulty + after.difficulty - before.difficulty, 0), DECIMALS),
        deaths=[*kept, *(it for it in fresh if reach.holds((it.x, it.y)))],
        heat=after.heat,
    )


def estimate(
    prober: Prober, env: Environment, solution: Solution, earlier: tuple[Environment, ProbeResult] | None
) -> Estimate:
    if solution.verdict != "beatable":
        return _of({}, None)
    sampler = replace(prober, preset=ESTIMATE)
    if earlier is None:
        return _of(sampler.sample(env), None)
    old, result = earlier
    if result.difficulty is None or [it.persona for it in result.personas.values()] != prober.personas:
        return _of(sampler.sample(env), None)
    known = {name: PersonaEstimate.of(it) for name, it in result.personas.items()}
    played = reach = Box(0, 0, env.level.columns, env.level.rows)
    if (box := _edited_box(old.level, env.level)) and (cut := method_of(env.game).cut_out(old, result, box)):
        sampler.preset = ESTIMATE.model_copy(update={"attempts": LOCAL_ATTEMPTS})
        played, reach = cut.box_in(env.level), box.grown(EDIT_REACH)._replace(top=0, bottom=env.level.rows)
        old, env = Environment(cut(old.level)), Environment(cut(env.level))
    elif old.level.tiles.shape != env.level.tiles.shape:
        known = {name: _realigned(it, Alignment(old.level, env.level)) for name, it in known.items()}
    before, after = sampler.sample(old), sampler.sample(env)
    return _of({it: _carried_over(known[it], before[it], after[it], played, reach) for it in known}, result)


def _realigned(known: PersonaEstimate, alignment: Alignment) -> PersonaEstimate:
    moved = [it.model_copy(update=dict(zip("xy", alignment.cell(it.x, it.y), strict=True))) for it in known.deaths]
    return known.model_copy(update={"deaths": moved, "heat": known.heat and []})
