"""Measures edited levels: a brief screening for all, and a full probe for the promising."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from engines.environment import Environment
from evolution.analysis.statistics import difficulty_of
from evolution.methods.edits import EASIER, HARDER, Catalogue, Place, edited
from evolution.methods.probe import ProbeRequest
from evolution.probing.pipeline import Prober
from evolution.results.model import ProbeResult
from evolution.seeds import seed_of
from evolution.suggest.screening import SCREENING, USUAL_EASING, played_in
from levels.draft import Draft
from levels.errors import InputError
from levels.legend import Role
from levels.level_file import LevelFile

TOLERANCE = 0.05  # of clear rate
SEED_SPREAD = 0.03  # by which one seed's figure may be farther off than the mean of two
EASING_WEIGHT = 1.0  # of the usual easing, beside what full probes have shown
UNPLAYABLE = 1e6
WORST_SHARE = 0.25  # of the failures in the worst cell, for another to count as a place of trouble

Genome = tuple[int, ...]  # edits by their numbers, in order; the level as it is has none


class Evaluation(NamedTuple):
    violation: float
    trouble: Sequence[Place] = ()  # where the route ends, or else where players fail
    screened: float = 0.0  # clear rates
    probed: tuple[float, ...] = ()  # in full, with one seed or two
    result: ProbeResult | None = None  # of the first


def _trouble(env: Environment, result: ProbeResult) -> list[Place]:
    if result.verdict != "beatable":
        obstacle = result.solution.obstacle
        x, y = (obstacle.x, obstacle.y) if obstacle else result.solution.farthest or env.spawn
        return [(x + 0.5, y + 0.5)]
    deaths = played_in(result).deaths
    return [(spot.x + 0.5, spot.y + 0.5) for spot in deaths if spot.count >= WORST_SHARE * deaths[0].count]


@dataclass
class EditEvaluator:
    """Remembers every genome that it has tried."""

    file: LevelFile
    draft: Draft
    catalogue: Catalogue
    target: float | None
    request: ProbeRequest  # of a full probe, with one persona
    before: ProbeResult

    def __post_init__(self) -> None:
        self.evaluations: dict[Genome, Evaluation] = {}
        self._easing = USUAL_EASING
        as_it_is, screened = self._evaluation(self._env(()), self.before), self._screen(()).screened
        self.evaluations[()] = as_it_is._replace(screened=screened, probed=(as_it_is.screened,), result=self.before)

    def edited(self, genome: Genome) -> Draft:
        return edited(self.file, self.draft, [self.catalogue.edits[number] for number in genome])

    def screen(self, genomes: list[Genome]) -> None:
        self.evaluations |= zip(genomes, list(self.request.context.map(self._screen, genomes)), strict=True)

    def confirm(self, genomes: list[Genome]) -> None:
        self.evaluations |= zip(genomes, list(self.request.context.map(self._confirm, genomes)), strict=True)
        both = [(it.screened, it.probed[0]) for it in self.evaluations.values() if it.probed]
        screened, probed = (sum(difficulty_of(pair[side]) for pair in both) for side in (0, 1))
        self._easing = (probed + USUAL_EASING * EASING_WEIGHT) / (screened + EASING_WEIGHT)

    def rate(self, genome: Genome) -> float:
        """The best guess at its clear rate."""
        evaluation = self.evaluations[genome]
        return float(np.mean(evaluation.probed) if evaluation.probed else evaluation.screened**self._easing)

    def miss(self, genome: Genome) -> float:
        """With no rate to aim for, any is within the tolerance, and the higher the better."""
        rate, target = self.rate(genome), self.target
        if target is None:
            return (1 - rate) * TOLERANCE
        return max([abs(rate - target), *(abs(one - target) - SEED_SPREAD for one in self.evaluations[genome].probed)])

    def need(self, genome: Genome) -> int:
        is_too_easy = (
            not self.evaluations[genome].violation and self.target is not None and self.rate(genome) > self.target
        )
        return HARDER if is_too_easy else EASIER

    def clashes(self, genome: Genome) -> int:
        return sum(self.catalogue.clash(*pair) for pair in combinations(genome, 2))

    def _env(self, genome: Genome) -> Environment:
        return Environment(self.file.level(self.edited(genome)))

    def _evaluation(self, env: Environment, result: ProbeResult) -> Evaluation:
        """Without a win, the violation grows with the distance from the end of the route to the goal."""
        trouble, violation = _trouble(env, result), 0.0
        if result.verdict != "beatable":
            (x, y), goals = trouble[0], env.level.cells(Role.GOAL)
            violation = 1 + min((abs(x - column) + abs(y - row) for column, row in goals), default=0)
        elif self.before.verdict == "beatable":  # a blocked level's traps are not known
            violation = max(len(result.solution.traps) - len(self.before.solution.traps), 0)
        return Evaluation(violation, trouble, played_in(result).clear_rate)

    def _screen(self, genome: Genome) -> Evaluation:
        if clashes := self.clashes(genome):
            return Evaluation(UNPLAYABLE + clashes)
        try:
            env = self._env(genome)
        except InputError:
            return Evaluation(UNPLAYABLE)
        with self.request.context.nested() as context:
            prober = Prober(
                self.request.personas, SCREENING, self.request.seed, context, self.request.store, stores_results=False
            )
            return self._evaluation(env, replace(prober, covers=False).probe(env))

    def _confirm(self, genome: Genome) -> Evaluation:
        """One that hits the target is probed with another seed too, so that it is not chosen by chance."""
        env, request = self._env(genome), self.request
        with request.context.nested() as context:
            prober = Prober(request.personas, request.preset, request.seed, context, request.store)
            result = prober.probe(env)
            rates = [played_in(result).clear_rate]
            if self.target is not None and abs(rates[0] - self.target) <= TOLERANCE + SEED_SPREAD:
                rates.append(played_in(replace(prober, seed=seed_of(request.seed, "second")).probe(env)).clear_rate)
        evaluation = self._evaluation(env, result)
        return evaluation._replace(screened=self.evaluations[genome].screened, probed=tuple(rates), result=result)
