"""Measures edited levels: a brief screening for all, and a full probe for the promising."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from engines.environment import Environment
from evolution.analysis.statistics import difficulty_of
from evolution.methods.edits import EASIER, HARDER, Catalogue, Edit, Place
from evolution.results.model import ProbeResult
from evolution.seeds import seed_of
from evolution.suggest.screening import USUAL_EASING, Original, ProbedEdit, played_in, work_in
from levels.legend import Role
from levels.level import Level
from levels.shapes import Cell

TOLERANCE = 0.05  # of clear rate
SEED_SPREAD = 0.03  # by which the figure that is shown may be farther off than the mean of several seeds
OTHER_SEEDS = 2
EASING_WEIGHT = 1.0  # of the usual easing, beside what full probes have shown
UNPLAYABLE = 1e6
WORST_SHARE = 0.25  # of the failures in the worst cell, for another to count as a place of trouble

Genome = tuple[int, ...]  # edits by their numbers, in order; the level as it is has none


class Evaluation(NamedTuple):
    violation: float
    trouble: Sequence[Place] = ()  # where the route ends, or else where players fail
    screened: float = 0.0  # clear rates
    probed: tuple[float, ...] = ()  # in full, with one seed or several
    after: ProbedEdit | None = None  # with the first
    work: int = 0  # of all its attempts; see `work_in`


def _trouble(result: ProbeResult, spawn: Cell) -> list[Place]:
    if result.verdict != "beatable":
        obstacle = result.solution.obstacle
        x, y = (obstacle.x, obstacle.y) if obstacle else result.solution.farthest or spawn
        return [(x + 0.5, y + 0.5)]
    deaths = played_in(result).deaths
    return [(spot.x + 0.5, spot.y + 0.5) for spot in deaths if spot.count >= WORST_SHARE * deaths[0].count]


def rates_of(original: Original, after: ProbedEdit, target: float | None) -> tuple[float, ...]:
    """One that hits the target is played with other seeds too, so that it is not chosen by chance."""
    played, prober = played_in(after.result), original.prober
    if target is None or abs(played.clear_rate - target) > TOLERANCE + SEED_SPREAD:
        return (played.clear_rate,)
    samplers = [replace(prober, seed=seed_of(prober.seed, "other", it)) for it in range(OTHER_SEEDS)]
    env = Environment(after.level)
    samples = prober.context.side_by_side(lambda it: it.sample(env, after.result.solution), samplers)
    return played.clear_rate, *(it[played.persona.name].clear_rate for it in samples)


def miss_of(rates: Sequence[float], target: float | None) -> float:
    """The first rate is the one shown. With no target, any is within the tolerance, and the higher the better."""
    mean = float(np.mean(rates))
    return (1 - mean) * TOLERANCE if target is None else max(abs(mean - target), abs(rates[0] - target) - SEED_SPREAD)


class EditEvaluator:
    """Remembers every genome that it has tried. The original's prober has one persona."""

    def __init__(self, original: Original, catalogue: Catalogue, target: float | None) -> None:
        self.original, self.catalogue, self.target = original, catalogue, target
        self.before, self.context = original.result, original.prober.context
        self.evaluations: dict[Genome, Evaluation] = {}
        self._easing = USUAL_EASING
        as_it_is, screened = self._evaluation(original.env.level, self.before), self._screen(()).screened
        self.evaluations[()] = as_it_is._replace(screened=screened, probed=(as_it_is.screened,))

    def edits(self, genome: Genome) -> list[Edit]:
        return sorted((self.catalogue.edits[number] for number in genome), key=lambda edit: edit.bounds)

    def screen(self, genomes: list[Genome]) -> None:
        self.evaluations |= zip(genomes, list(self.context.map(self._screen, genomes)), strict=True)

    def confirm(self, genomes: list[Genome]) -> None:
        self.evaluations |= zip(genomes, list(map(self._confirm, genomes)), strict=True)
        both = [(it.screened, it.probed[0]) for it in self.evaluations.values() if it.probed]
        screened, probed = (sum(difficulty_of(pair[side]) for pair in both) for side in (0, 1))
        self._easing = (probed + USUAL_EASING * EASING_WEIGHT) / (screened + EASING_WEIGHT)

    def rate(self, genome: Genome) -> float:
        """The best guess at its clear rate."""
        evaluation = self.evaluations[genome]
        return float(np.mean(evaluation.probed) if evaluation.probed else evaluation.screened**self._easing)

    def miss(self, genome: Genome) -> float:
        return miss_of(self.evaluations[genome].probed or [self.rate(genome)], self.target)

    def need(self, genome: Genome) -> int:
        is_too_easy = (
            not self.evaluations[genome].violation and self.target is not None and self.rate(genome) > self.target
        )
        return HARDER if is_too_easy else EASIER

    def clashes(self, genome: Genome) -> int:
        return sum(self.catalogue.clash(*pair) for pair in combinations(genome, 2))

    def _evaluation(self, level: Level, result: ProbeResult) -> Evaluation:
        """Without a win, the violation grows with the distance from the end of the route to the goal."""
        trouble, violation = _trouble(result, self.original.env.spawn), 0.0
        if result.verdict != "beatable":
            (x, y), goals = trouble[0], level.cells(Role.GOAL)
            violation = 1 + min((abs(x - column) + abs(y - row) for column, row in goals), default=0)
        elif self.before.verdict == "beatable":  # a blocked level's traps are not known
            violation = max(len(result.solution.traps) - len(self.before.solution.traps), 0)
        return Evaluation(violation, trouble, played_in(result).clear_rate, work=work_in(result))

    def _screen(self, genome: Genome) -> Evaluation:
        if clashes := self.clashes(genome):
            return Evaluation(UNPLAYABLE + clashes)
        level, (persona,) = self.original.level_with(self.edits(genome)), self.original.prober.personas
        with self.context.nested() as context:
            if level and (result := self.original.screened(level, persona, context=context)):
                return self._evaluation(level, result)
        return Evaluation(UNPLAYABLE)

    def _confirm(self, genome: Genome) -> Evaluation:
        after = self.original.probe_with(self.edits(genome))
        assert after, "it was played when it was screened"
        probed, brief = rates_of(self.original, after, self.target), self.evaluations[genome]
        full = self._evaluation(after.level, after.result)
        work = brief.work + len(probed) * full.work
        return full._replace(screened=brief.screened, probed=probed, after=after, work=work)
