"""The probe of a level that is being edited. It answers in three stages, and builds on the last result."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import chain, zip_longest

import numpy as np

from engines.environment import Environment
from evolution.jobs import result_of
from evolution.probing.estimating import Earlier, as_estimate, is_in_doubt, is_quick_to_measure, measured, unpractised
from evolution.probing.pipeline import Measure, Prober, StageResult
from evolution.results.estimate import Estimate
from evolution.results.model import ProbeResult, Runs
from evolution.results.replay import Replay
from evolution.results.solution import Solution

MOST_REPLAYED_FRAMES = 100_000  # of earlier wins, before the verdict is left to the solver


def _wins_in(runs: Runs) -> Iterator[Replay]:
    return map(runs.replay, np.flatnonzero(runs.episodes["won"] & runs.is_whole).tolist())


def _win_that_holds(env: Environment, earlier: ProbeResult) -> Replay | None:
    """An edit spoils most wins, but among so many there is often one that was in the air just there."""
    by_turns = zip_longest(*(_wins_in(it.runs) for it in reversed(earlier.personas.values())))
    frames = 0
    for win in filter(None, chain([earlier.solution.win], chain.from_iterable(by_turns))):
        if (win.column, win.row) != env.spawn or (frames := frames + win.frames) > MOST_REPLAYED_FRAMES:
            break
        if win.wins(env):
            return win
    return None


def _early_estimate(prober: Prober, env: Environment, earlier: Earlier | None, solution: Solution) -> Estimate | None:
    """None if it is better to wait for one persona's part of the probe, which only `stopping` keeps small."""
    if solution.verdict != "beatable":
        return Estimate(personas={})
    if not (earlier and prober.preset.stopping):
        return unpractised(prober, env, earlier)
    if is_quick_to_measure(prober, env.level, earlier):
        return None
    estimate = unpractised(prober, env, earlier)
    return None if is_in_doubt(estimate, env.level, earlier) else estimate


def live_stages(prober: Prober, env: Environment, earlier: Earlier | None) -> Iterator[StageResult]:
    """One `verdict`, one `estimate` and one `final`. The last equals a fresh probe, whatever came earlier.

    The first two stages' solution may lack traps and what is out of reach. Closing the iterator stops the job.
    """
    if result := prober.stored(env):
        yield StageResult("verdict", result.solution)
        yield StageResult("estimate", result.solution, estimate=as_estimate(result, earlier and earlier.result))
        yield StageResult("final", result.solution, result)
        return
    estimate: Estimate | None = None

    def forecast(measure: Measure) -> Estimate | None:
        return measured(measure, prober, env, earlier) if earlier and not estimate else None

    with prober.store.batch(), closing(prober.stages(env, forecast)) as stages:
        with prober.context.in_background(partial(next, stages)) as solving:
            win = earlier and _win_that_holds(env, earlier.result)
            solution = Solution.only_a_win(win, env.level) if win else result_of(solving).solution
            yield StageResult("verdict", solution)
            if estimate := _early_estimate(prober, env, earlier, solution):
                yield StageResult("estimate", solution, estimate=estimate)
        yield from stages
