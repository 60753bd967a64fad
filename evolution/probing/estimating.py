"""Forecasts a probe after an edit, in one of two ways.

`measured` takes the clumsiest persona's part of the probe itself. An edit moves that persona's figures most, whether
for good reason or by chance, so it seldom disagrees with the final result. `unpractised` compares a few attempts at
the edited place, before and after, on the same seeds. It is rougher, but its time does not grow with the level.
"""

from collections.abc import Mapping
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

import numpy as np

from engines.environment import Environment
from evolution.analysis.alignment import Alignment
from evolution.analysis.compare import is_real_for_one
from evolution.analysis.statistics import DECIMALS, floored
from evolution.probing.pipeline import Measure, Prober
from evolution.registry import method_of
from evolution.results.estimate import Estimate, PersonaEstimate
from evolution.results.model import WHOLE_LEVEL, DeathSpot, PersonaResult, ProbeResult
from evolution.routes.evaluator import work_of
from evolution.settings.personas import rated_personas
from evolution.settings.presets import ESTIMATE
from levels.level import Level
from levels.shapes import Box

LOCAL_ATTEMPTS = 48
LARGEST_LOCAL_EDIT = 40  # tiles a side
EDIT_REACH = 4  # tiles, within which the estimate's failures replace the earlier ones
FORK_REACH = 12  # tiles, within which a branch gives a way round an edit
# Of the change in difficulty that unpractised players meet on an untried road. Personas practise, and go round.
UNPRACTISED_SHARE = 0.5
MOST_QUICK_WORK = 2_000_000  # of one persona's attempts; see `work_of`
DRASTIC_CHANGE = 1  # of one persona's difficulty

Sample = Mapping[str, PersonaEstimate]


class Earlier(NamedTuple):
    """An earlier version of the level, and its final result."""

    env: Environment
    result: ProbeResult


def _mean_difficulty(personas: Sample) -> float | None:
    rated = rated_personas([it.persona for it in personas.values()])
    known = [it.difficulty for it in personas.values() if it.persona in rated and it.difficulty is not None]
    return round(fmean(known), DECIMALS) if known else None


def _of(personas: dict[str, PersonaEstimate], earlier: ProbeResult | None) -> Estimate:
    before, after = earlier.difficulty if earlier else None, _mean_difficulty(personas)
    change = None if before is None or after is None else round(after - before, DECIMALS)
    return Estimate(difficulty=after, change=change, personas=personas)


def as_estimate(result: ProbeResult, earlier: ProbeResult | None) -> Estimate:
    return _of(Estimate.of(result.personas.values()).personas if result.verdict == "beatable" else {}, earlier)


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
    known: PersonaEstimate, before: PersonaEstimate, after: PersonaEstimate, played: Box, reach: Box, share: float
) -> PersonaEstimate:
    """What is known, changed by a share of what the samples differ by. They are of the part `played`."""
    if before == after or known.difficulty is None or before.difficulty is None or after.difficulty is None:
        return known
    fresh = (_scaled(it, known.attempts / after.attempts, played) for it in after.deaths)
    kept = [it for it in known.deaths if not reach.holds((it.x, it.y))]
    return PersonaEstimate(
        persona=known.persona,
        attempts=known.attempts,
        clear_rate=min(known.clear_rate * (floored(after.clear_rate) / floored(before.clear_rate)) ** share, 1),
        difficulty=round(max(known.difficulty + share * (after.difficulty - before.difficulty), 0), DECIMALS),
        deaths=[*kept, *(it for it in fresh if reach.holds((it.x, it.y)))],
        heat=after.heat,
    )


def _realigned(known: PersonaEstimate, alignment: Alignment) -> PersonaEstimate:
    moved = [it.model_copy(update=dict(zip("xy", alignment.cell(it.x, it.y), strict=True))) for it in known.deaths]
    return known.model_copy(update={"deaths": moved, "heat": known.heat and []})


def _whole(level: Level) -> Box:
    return Box(0, 0, level.columns, level.rows)


def _forecast(earlier: Earlier, level: Level, before: Sample, after: Sample, played: Box, share: float = 1) -> Estimate:
    old, known = earlier.env.level, Estimate.of(earlier.result.personas.values()).personas
    box = _edited_box(old, level)
    reach = box.grown(EDIT_REACH)._replace(top=0, bottom=level.rows) if box else _whole(level)
    if old.tiles.shape != level.tiles.shape:
        known = {name: _realigned(it, Alignment(old, level)) for name, it in known.items()}
    return _of(
        {it: _carried_over(known[it], before[it], after[it], played, reach, share) for it in known}, earlier.result
    )


def _can_build_on(earlier: Earlier, prober: Prober) -> bool:
    result = earlier.result
    return result.difficulty is not None and [it.persona for it in result.personas.values()] == prober.personas


def unpractised(prober: Prober, env: Environment, earlier: Earlier | None) -> Estimate:
    sampler = replace(prober, preset=ESTIMATE)
    if not (earlier and _can_build_on(earlier, prober)):
        return _of(sampler.sample(env), None)
    old, new, played = earlier.env, env, _whole(env.level)
    if (box := _edited_box(old.level, env.level)) and (cut := method_of(env.game).cut_out(old, earlier.result, box)):
        sampler.preset = ESTIMATE.model_copy(update={"attempts": LOCAL_ATTEMPTS})
        old, new, played = Environment(cut(old.level)), Environment(cut(env.level)), cut.box_in(env.level)
    before, after = prober.context.side_by_side(sampler.sample, [old, new])
    return _forecast(earlier, env.level, before, after, played, UNPRACTISED_SHARE)


def is_in_doubt(estimate: Estimate, level: Level, earlier: Earlier) -> bool:
    """Unpractised players may take a road that no persona would, so a change that they find by a branch is suspect."""
    box, coverage = _edited_box(earlier.env.level, level), earlier.result.coverage
    if not (box and coverage and estimate.shows_a_change):
        return False
    return any(Box.between(it.fork, it.join).grown(FORK_REACH).meets(box) for it in coverage.branches)


def _clumsiest(result: ProbeResult) -> PersonaResult:
    return max(result.rated.values(), key=lambda it: it.persona.timing_error_ms)


def is_quick_to_measure(prober: Prober, level: Level, earlier: Earlier) -> bool:
    """Only a few sections are to be practised again, and the attempts are short."""
    if not (_can_build_on(earlier, prober) and _edited_box(earlier.env.level, level)):
        return False
    played = _clumsiest(earlier.result)
    return all(it.label != WHOLE_LEVEL for it in played.sections) and work_of(played.runs.episodes) <= MOST_QUICK_WORK


def measured(measure: Measure, prober: Prober, env: Environment, earlier: Earlier) -> Estimate:
    """The other personas keep their figures, unless the edit is one that they too must notice."""
    before = _clumsiest(earlier.result)
    after = measure(before.persona)
    is_drastic = abs((after.difficulty or 0) - (before.difficulty or 0)) >= DRASTIC_CHANGE
    others = unpractised(prober, env, earlier) if is_drastic else Estimate.of(earlier.result.personas.values())
    estimate = _of(others.personas | {after.persona.name: PersonaEstimate.of(after)}, earlier.result)
    return estimate.model_copy(update={"may_be_chance": not is_real_for_one(before, after)})
