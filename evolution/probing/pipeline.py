"""The probe of any level: solve, learn, measure, explain. A game's method supplies the parts of each step."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, cast

import numpy as np

from engines.environment import Environment
from engines.game import Game
from evolution.analysis.statistics import DECIMALS
from evolution.jobs import JobContext, Progress, result_of
from evolution.methods.probe import ProbeRequest
from evolution.probing.playing import AnyProbe, Play
from evolution.registry import method_hash, method_of
from evolution.results.estimate import Estimate, PersonaEstimate
from evolution.results.model import Finding, PersonaResult, ProbeResult
from evolution.results.observation import Observer
from evolution.results.solution import Solution
from evolution.results.store import Store
from evolution.seeds import key_of
from evolution.settings.personas import Persona, rated_personas
from evolution.settings.presets import Preset
from levels.level import Level

Measure = Callable[[Persona], PersonaResult]
Forecast = Callable[[Measure], Estimate | None]


class StageResult(NamedTuple):
    stage: Literal["verdict", "estimate", "final"]
    solution: Solution
    result: ProbeResult | None = None  # in the final stage
    estimate: Estimate | None = None  # in the stage of that name, which only a live probe has


def _method_key(level: Level) -> str:
    game = cast(Game, level.rulebook)
    return key_of(level.fingerprint, method_of(game).pretrained(game), method_hash(game))


def probe_key(level: Level, personas: list[Persona], preset: Preset, seed: int | None) -> str:
    return key_of(_method_key(level), [it.model_dump_json() for it in (*personas, preset)], seed, *level.waypoints)


def _solutions(env: Environment, budget: int, context: JobContext, store: Store) -> Iterator[tuple[Solution, int]]:
    """The last is whole. Each has the frames that were simulated: none, if the level has been solved before."""
    key = key_of(Solution.__name__, _method_key(env.level), budget)
    if stored := store.get(Solution, [key]):
        yield stored[key], 0
        return
    for solution in method_of(env.game).solutions(env, budget, context, store):
        if solution.is_whole:  # at once, since the job may be cancelled as soon as its verdict is out
            store.put({key: solution})
        yield solution, solution.steps


def solve(env: Environment, budget: int, context: JobContext, store: Store) -> tuple[Solution, int]:
    """The solver's part alone, and the frames that it simulated."""
    *_, last = _solutions(env, budget, context, store)
    return last


def _rank(finding: Finding) -> tuple[bool, float]:
    return finding.is_minor, -finding.severity


def _explain(probe: AnyProbe, played: list[PersonaResult], covers: bool) -> ProbeResult:
    """A persona's win proves a level beatable too, once it has been played back."""
    probe.context.report(Progress("Explaining", 1))
    wins = (it.runs.replay(run) for it in played if (run := it.runs.fastest()) is not None)
    is_won = probe.solution.verdict == "beatable" or any(replay.wins(probe.env) for replay in wins)
    by_name = {it.persona.name: it for it in played}
    with probe.context.beside(lambda: probe.cover(by_name) if covers and is_won else (None, ())) as covering:
        results, jumps = probe.blame(by_name)
        findings = list(probe.findings(results, is_won, jumps))
    coverage, about_coverage = covering.result()
    rated = rated_personas(probe.personas)
    difficulties = [it.difficulty for it in played if it.difficulty is not None and it.persona in rated]
    return ProbeResult(
        preset=probe.preset.name,
        seed=probe.seed,
        verdict="beatable" if is_won else probe.solution.verdict,
        difficulty=round(float(np.mean(difficulties)), DECIMALS) if is_won else None,
        solution=probe.solution,
        personas=results,
        jumps=jumps,
        findings=sorted([*findings, *about_coverage], key=_rank),
        coverage=coverage,
    )


@dataclass
class Prober(ProbeRequest):
    """Probes levels with one choice of personas, preset and seed, and counts the frames that it simulates."""

    stores_results: bool = True  # false if the caller does, or nobody will ask again
    covers: bool = True  # false to skip branches, pickups and side rooms, where only the clear rates matter
    steps: int = field(default=0, init=False)
    _last: AnyProbe | None = field(default=None, init=False, repr=False)

    def key(self, env: Environment) -> str:
        key = probe_key(env.level, self.personas, self.preset, self.seed)
        return key if self.covers else key_of(key, self.covers)

    def stored(self, env: Environment) -> ProbeResult | None:
        return self.store.get(ProbeResult, [key := self.key(env)]).get(key) if self.stores_results else None

    def _begin(self, env: Environment) -> AnyProbe:
        method = method_of(env.game)
        self._last = (method.classic_probe or method.probe if self.preset.classic else method.probe)(env, self)
        return self._last

    def stages(self, env: Environment, forecast: Forecast = lambda _: None) -> Generator[StageResult]:
        """Each as soon as it is known, so the first may lack traps. Leaving before the last stops the job.

        `forecast` may have personas measured ahead of the others. If it makes an estimate, that is a stage.
        """
        with self.store.batch():  # storing takes time, which the caller need not wait for
            if result := self.stored(env):
                yield StageResult("verdict", result.solution)
                yield StageResult("final", result.solution, result)
            else:
                yield from self._fresh_stages(env, forecast)

    def _fresh_stages(self, env: Environment, forecast: Forecast) -> Iterator[StageResult]:
        probe, solutions = self._begin(env), _solutions(env, self.preset.solver_steps, self.context, self.store)
        self.context.report(Progress("Solving", 0))
        with self.context.in_background(probe.prepare) as preparing:
            probe.solution, _ = first = next(solutions)
            yield StageResult("verdict", probe.solution)
            with self.context.in_background(lambda: [first, *solutions][-1]) as solving:
                result_of(preparing)
                play = Play(probe)
                if estimate := forecast(play.ahead):
                    yield StageResult("estimate", probe.solution, estimate=estimate)
                played = play.results(self.covers)
        probe.solution, steps = solving.result()
        result = _explain(probe, played, self.covers)
        self.steps += steps + probe.steps + sum(int(it.runs.episodes["frames"].sum()) for it in played)
        self.context.check()
        if self.stores_results:
            self.store.put({self.key(env): result})
        yield StageResult("final", result.solution, result)

    def sample(self, env: Environment, solution: Solution | None = None) -> dict[str, PersonaEstimate]:
        """The attempts alone, at a level that is taken to be beatable. Some routes are found only with its solution."""
        if stored := self.store.get(Estimate, [key := key_of(Estimate.__name__, self.key(env), solution is None)]):
            return stored[key].personas
        probe = method_of(env.game).probe(env, replace(self, context=self.context.silent()))
        probe.solution = solution or Solution.unknown(env.level)
        with self.store.batch():
            self.store.put({key: (sample := Estimate.of(Play(probe).results(covers=False)))})
        return sample.personas

    def probe(self, env: Environment) -> ProbeResult:
        *_, final = self.stages(env)
        return cast(ProbeResult, final.result)

    def practised(self, env: Environment) -> AnyProbe:
        """A probe up to its attempts, for a caller that makes its own."""
        probe = self._begin(env)
        with self.store.batch():
            probe.solution, _ = solve(env, self.preset.solver_steps, self.context, self.store)
            Play(probe).learn()
        return probe

    def observers(self, env: Environment, result: ProbeResult) -> dict[str, list[Observer]]:
        """For showing what each persona sensed."""
        probe = self._last if self._last and self._last.env is env else self._begin(env)
        probe.solution = result.solution
        return probe.observers(result)
