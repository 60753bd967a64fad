"""Measures edited levels: a brief screening for all, and a full probe for the promising."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from engines.stage import Stage
from evolution.methods.method import Request
from evolution.methods.registry import method_of
from evolution.probing.presets import Learning, Preset
from evolution.probing.probe import Prober
from evolution.probing.statistics import difficulty_of
from evolution.results.model import PersonaResult, ProbeResult
from evolution.seeds import seed_of
from evolution.suggest.strokes import EASIER, HARDER, Catalogue, Place
from levels.draft import Draft
from levels.errors import InputError
from levels.legend import Role
from levels.level_file import LevelFile

TOLERANCE = 0.05  # of clear rate
LUCK = 0.03  # by which one seed's figure may be farther off than the mean of two
SCREENING = Preset(name="screening", solver_steps=1_000_000, attempts=100, learning=Learning(learners=2, generations=0))
# A full probe's difficulty over a screening's, whose players have not learnt the level; and that guess's weight.
USUAL_EASING, EASING_WEIGHT = 0.8, 1.0
UNPLAYABLE = 1e6
WORST_SHARE = 0.25  # of the failures in the worst cell, for another to count as a place of trouble

Genome = tuple[int, ...]  # strokes by their numbers, in order; the level as it is has none


class Trial(NamedTuple):
    violation: float
    trouble: Sequence[Place] = ()  # where the way ends, or else where players fail
    screened: float = 0.0  # clear rates
    probed: tuple[float, ...] = ()  # in full, with one seed or two
    result: ProbeResult | None = None  # of the first


def played_in(result: ProbeResult) -> PersonaResult:
    (played,) = result.personas.values()
    return played


def _trouble(stage: Stage, result: ProbeResult) -> list[Place]:
    if result.verdict != "beatable":
        obstacle = result.solution.obstacle
        x, y = (obstacle.x, obstacle.y) if obstacle else result.solution.farthest or stage.spawn
        return [(x + 0.5, y + 0.5)]
    deaths = played_in(result).deaths
    return [(spot.x + 0.5, spot.y + 0.5) for spot in deaths if spot.count >= WORST_SHARE * deaths[0].count]


@dataclass
class Judge:
    """Remembers every genome that it has tried."""

    file: LevelFile
    draft: Draft
    catalogue: Catalogue
    target: float | None
    request: Request  # of a full probe, with one persona
    before: ProbeResult

    def __post_init__(self) -> None:
        self.trials: dict[Genome, Trial] = {}
        self._easing = USUAL_EASING
        as_it_is, screened = self._trial(self._stage(()), self.before), self._screen(()).screened
        self.trials[()] = as_it_is._replace(screened=screened, probed=(as_it_is.screened,), result=self.before)

    def edited(self, genome: Genome) -> Draft:
        strokes = [self.catalogue.strokes[number] for number in genome]
        draft = self.file.painted(self.draft, [cell for it in strokes if not it.saw for cell in it.cells])
        return replace(draft, saws=tuple(saw for saw in draft.saws if all(saw != it.saw for it in strokes)))

    def screen(self, genomes: list[Genome]) -> None:
        self.trials |= zip(genomes, list(self.request.crew.map(self._screen, genomes)), strict=True)

    def confirm(self, genomes: list[Genome]) -> None:
        self.trials |= zip(genomes, list(self.request.crew.map(self._confirm, genomes)), strict=True)
        both = [(it.screened, it.probed[0]) for it in self.trials.values() if it.probed]
        screened, probed = (sum(difficulty_of(pair[side]) for pair in both) for side in (0, 1))
        self._easing = (probed + USUAL_EASING * EASING_WEIGHT) / (screened + EASING_WEIGHT)

    def rate(self, genome: Genome) -> float:
        """The best guess at its clear rate."""
        trial = self.trials[genome]
        return float(np.mean(trial.probed) if trial.probed else trial.screened**self._easing)

    def miss(self, genome: Genome) -> float:
        """With no rate to aim for, any is within the tolerance, and the higher the better."""
        rate, target = self.rate(genome), self.target
        if target is None:
            return (1 - rate) * TOLERANCE
        return max([abs(rate - target), *(abs(one - target) - LUCK for one in self.trials[genome].probed)])

    def need(self, genome: Genome) -> int:
        is_too_easy = not self.trials[genome].violation and self.target is not None and self.rate(genome) > self.target
        return HARDER if is_too_easy else EASIER

    def clashes(self, genome: Genome) -> int:
        return sum(self.catalogue.clash(*pair) for pair in combinations(genome, 2))

    def _stage(self, genome: Genome) -> Stage:
        return Stage(self.file.level(self.edited(genome)))

    def _trial(self, stage: Stage, result: ProbeResult) -> Trial:
        """Without a win, the violation grows with the distance from the end of the way to the goal."""
        trouble, violation = _trouble(stage, result), 0.0
        if result.verdict != "beatable":
            (x, y), goals = trouble[0], stage.level.cells(Role.GOAL)
            violation = 1 + min((abs(x - column) + abs(y - row) for column, row in goals), default=0)
        elif self.before.verdict == "beatable":  # a blocked level's traps are not known
            violation = max(len(result.solution.traps) - len(self.before.solution.traps), 0)
        return Trial(violation, trouble, played_in(result).clear_rate)

    def _screen(self, genome: Genome) -> Trial:
        if clashes := self.clashes(genome):
            return Trial(UNPLAYABLE + clashes)
        try:
            stage = self._stage(genome)
        except InputError:
            return Trial(UNPLAYABLE)
        with self.request.crew.aside() as crew:
            probe = method_of(stage.game).probe(stage, replace(self.request, preset=SCREENING, crew=crew))
            return self._trial(stage, probe.run())

    def _confirm(self, genome: Genome) -> Trial:
        """One that hits the target is probed with another seed too, so that it is not chosen for its luck."""
        stage, request = self._stage(genome), self.request
        with request.crew.aside() as crew:
            prober = Prober(request.personas, request.preset, request.seed, crew, request.store)
            result = prober.probe(stage)
            rates = [played_in(result).clear_rate]
            if self.target is not None and abs(rates[0] - self.target) <= TOLERANCE + LUCK:
                rates.append(played_in(replace(prober, seed=seed_of(request.seed, "second")).probe(stage)).clear_rate)
        trial = self._trial(stage, result)
        return trial._replace(screened=self.trials[genome].screened, probed=tuple(rates), result=result)
