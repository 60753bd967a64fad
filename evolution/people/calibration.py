"""Fits a few of a persona's settings to people's plays, and tests the fit on plays that were left out."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.spatial import KDTree
from scipy.stats import qmc, trim_mean

from engines.environment import Environment
from engines.records import Table
from engines.state import FRAMES_PER_SECOND
from evolution.jobs import JobContext, Progress
from evolution.people.hazards import Floats, Hazards, Tally, end_to_end, stacked, tally_of
from evolution.people.simulation import Simulation
from evolution.settings.personas import Persona
from levels.errors import InputError
from levels.level import Level

Item = TypeVar("Item")
Answer = TypeVar("Answer")

LEAST_PLAYS = 50
FOLDS = 5
LEAST_LEVELS_TO_LEAVE_OUT = 10  # with fewer, plays are left out instead
VARIANTS = 32
PLAYS_PER_ATTEMPT, LEAST_ATTEMPTS, MOST_ATTEMPTS = 3, 24, 120  # by each variant, on a level
TEST_ATTEMPTS = 240
STRETCH_TILES = 12
LEAST_TIMED_WINS, PAUSES_TRIED = 5, (0, 30, 90)
TRIMMED = 0.1  # of winning times at each end, since people leave the keyboard
SUREST = 0.99  # so that one surprise cannot decide a loss
STANDARD_ERRORS = 1.64  # by which a gain must exceed chance
SECOND_SEARCH = 0.5  # of each range, around what the first one found
# Each step's name, and where it ends on the progress bar.
STEPS = {
    "Finding routes": 0.25,
    "Timing": 0.3,
    "Fitting": 0.5,
    "Refining": 0.7,
    "Timing again": 0.75,
    "Testing on plays left out": 1.0,
}


class Range(NamedTuple):
    """A setting is searched evenly on the scale log(value + offset)."""

    least: float
    most: float
    offset: float

    def value(self, position: float) -> float:
        """From -1 to 1."""
        low, high = self.least + self.offset, self.most + self.offset
        return float(f"{max(low * (high / low) ** ((position + 1) / 2) - self.offset, self.least):.2g}")

    def position(self, value: float) -> float:
        low, high = self.least + self.offset, self.most + self.offset
        return float(np.clip(2 * np.log(max(value + self.offset, low) / low) / np.log(high / low) - 1, -1, 1))


FITTED = {"timing_error_ms": Range(10, 160, 10), "inattention": Range(0, 120, 4), "skill_spread": Range(0, 3, 6)}


class Observed(NamedTuple):
    """People's plays of one level, each from the spawn."""

    level: Level
    won: NDArray[np.bool_]
    ends: Floats  # [play, x or y] in tiles; NaN where unknown
    seconds: Floats  # likewise


class Calibration(NamedTuple):
    """Each loss is the mean log loss of a predicted win, on plays that had no part in the fit."""

    persona: Persona
    fitted: dict[str, float]
    loss: float
    shipped_loss: float
    constant_loss: float
    is_better: bool  # than the shipped persona, beyond chance
    clear_rates: list[float]  # of `persona`, on each level


@dataclass(frozen=True, eq=False)
class _Case:
    plays: Observed
    simulation: Simulation
    folds: NDArray[np.int64]  # [play]
    seed: int

    @cached_property
    def _axes(self) -> int:
        """Where people's heights are unknown, the bots' are not used either."""
        x, y = self.plays.ends[~self.plays.won].T
        return 1 if (np.isnan(y) & ~np.isnan(x)).any() else 2

    @cached_property
    def _stretches(self) -> tuple[KDTree, NDArray[np.int64]]:
        path = self.simulation.path
        travelled = np.abs(np.diff(path, axis=0, prepend=path[:1])).max(axis=1).cumsum()
        return KDTree(path[:, : self._axes] + 0.5), travelled // STRETCH_TILES

    @property
    def stretch_count(self) -> int:
        return int(self._stretches[1][-1]) + 1

    def _tally(self, ends: Floats, won: NDArray[np.bool_]) -> Tally:
        (steps, of_step), ends = self._stretches, ends[:, : self._axes]
        stretches, is_known = np.full(len(ends), -1), np.isfinite(ends).all(axis=1)
        stretches[is_known] = of_step[steps.query(ends[is_known])[1]]
        return tally_of(stretches, won, self.stretch_count)

    def of_people(self, without_fold: int | None) -> Tally:
        """Each play counts by where it ended, and again by its outcome alone, which is what is to be predicted."""
        ends, won = (it[self.folds != without_fold] for it in (self.plays.ends, self.plays.won))
        return self._tally(np.vstack([ends, np.full_like(ends, np.nan)]), np.tile(won, 2))

    def of_bots(self, attempts: Table) -> Tally:
        return self._tally(np.column_stack([attempts["x"], attempts["y"]]), attempts["won"])


def _losses(won: NDArray[np.bool_], chances: Floats) -> Floats:
    return np.asarray(-np.log(np.clip(np.where(won, chances, 1 - chances), 1 - SUREST, SUREST)))


class _Fit:
    def __init__(
        self, start: Persona, observed: Sequence[Observed], context: JobContext, seed: int, kept: Collection[str]
    ) -> None:
        self._start, self._context = start, context
        self._ranges = {name: scale for name, scale in FITTED.items() if name not in kept}
        self._random = np.random.default_rng(seed)
        simulations = self._each("Finding routes", self._simulation, observed)
        seeds = self._random.integers(1 << 16, size=len(observed)).tolist()
        self._cases = list(map(_Case, observed, simulations, self._folds(observed), seeds))
        self._playable = [it for it in self._cases if it.simulation.ensembles]
        if sum(len(it.plays.won) for it in self._playable) < LEAST_PLAYS:
            fault = f"under {LEAST_PLAYS} of these plays are of levels that the bots can finish"
            raise InputError(fault, "Probe the levels, and check the project's physics.")

    def _each(self, step: str, work: Callable[[Item], Answer], items: Sequence[Item]) -> list[Answer]:
        start, answers = max((it for it in STEPS.values() if it < STEPS[step]), default=0), []
        for answer in self._context.map(work, items):
            answers.append(answer)
            self._context.report(Progress(step, start + (STEPS[step] - start) * len(answers) / len(items)))
        return answers

    def _simulation(self, plays: Observed) -> Simulation:
        with self._context.nested() as context:
            return Simulation.of(Environment(plays.level), self._start, context)

    def _folds(self, observed: Sequence[Observed]) -> list[NDArray[np.int64]]:
        if len(observed) < LEAST_LEVELS_TO_LEAVE_OUT:
            return [self._random.permutation(len(it.won)) % FOLDS for it in observed]
        order = self._random.permutation(len(observed))
        return [np.full(len(it.won), turn % FOLDS) for it, turn in zip(observed, order, strict=True)]

    def _at(self, base: Persona, position: Floats) -> Persona:
        values = {name: scale.value(at) for (name, scale), at in zip(self._ranges.items(), position, strict=True)}
        return base.model_copy(update=values)

    def _attempts(self, case: _Case, persona: Persona, count: int, turn: int = 0) -> Table:
        return case.simulation.attempts(persona, count, case.seed + turn, self._context.stop)

    def _clear_rate(self, case: _Case, persona: Persona) -> float:
        return float(self._attempts(case, persona, TEST_ATTEMPTS)["won"].mean()) if case.simulation.ensembles else 0.0

    def _paced(self, step: str, base: Persona) -> Persona:
        """With the pauses at which it wins in people's time, which grows with them."""

        def seconds(case: _Case) -> Floats:
            """Summed over people's wins: theirs, the bots' with each of PAUSES_TRIED, and the count."""
            theirs = case.plays.seconds[case.plays.won & np.isfinite(case.plays.seconds)]
            variants = (base.model_copy(update={"pauses": it}) for it in PAUSES_TRIED if len(theirs))
            frames = [it["frames"][it["won"]] for it in (self._attempts(case, it, MOST_ATTEMPTS) for it in variants)]
            if not min(map(len, frames), default=0):
                return np.zeros(len(PAUSES_TRIED) + 2)
            bots = [trim_mean(it, TRIMMED) / FRAMES_PER_SECOND for it in frames]
            return np.asarray(np.multiply([trim_mean(theirs, TRIMMED), *bots, 1], len(theirs)), float)

        theirs, *bots, wins = np.sum(self._each(step, seconds, self._playable), axis=0)
        if wins < LEAST_TIMED_WINS or bots[-1] <= bots[0]:
            return base
        pauses = np.interp(theirs, np.maximum.accumulate(bots), PAUSES_TRIED)
        return base.model_copy(update={"pauses": float(round(pauses))})

    def _search(self, step: str, base: Persona, middle: Floats, reach: float) -> Callable[[int | None], Floats]:
        """Tries variants in a box. Returns what gives the likeliest position there, without one fold's plays."""
        variants = 2 * qmc.Sobol(len(self._ranges), seed=self._random).random(VARIANTS) - 1
        personas = [self._at(base, middle + reach * it) for it in variants]

        def play(case: _Case) -> Tally:
            count = int(np.clip(len(case.folds) // PLAYS_PER_ATTEMPT, LEAST_ATTEMPTS, MOST_ATTEMPTS))
            return stacked([case.of_bots(self._attempts(case, it, count, turn)) for turn, it in enumerate(personas)])

        firsts = np.cumsum([0, *(it.stretch_count for it in self._playable[:-1])])
        hazards = Hazards(variants, end_to_end(self._each(step, play, self._playable)), firsts)
        usual = np.array([scale.position(getattr(base, name)) for name, scale in self._ranges.items()])

        def likeliest(without_fold: int | None) -> Floats:
            plays = end_to_end([it.of_people(without_fold) for it in self._playable])

            def cost(variant: Floats) -> float:
                """What the plays leave open stays near the shipped persona."""
                return float(np.sum((middle + reach * variant - usual) ** 2)) - hazards.log_likelihood(variant, plays)

            return np.asarray(middle + reach * minimize(cost, min(variants, key=cost), bounds=[(-1, 1)] * len(usual)).x)

        return likeliest

    def calibration(self) -> Calibration:
        base = self._paced("Timing", self._start)
        likeliest = self._search("Fitting", base, np.zeros(len(self._ranges)), 1)
        # The second search is placed by all the plays, so the folds do without it.
        by_fold = [self._at(base, likeliest(fold)) for fold in range(FOLDS)]
        middle = np.clip(likeliest(None), SECOND_SEARCH - 1, 1 - SECOND_SEARCH)
        persona = self._paced(
            "Timing again", self._at(base, self._search("Refining", base, middle, SECOND_SEARCH)(None))
        )

        def test(case: _Case) -> tuple[Floats, Floats, float]:
            rates = [self._clear_rate(case, it) if fold in case.folds else 0 for fold, it in enumerate(by_fold)]
            shipped = np.full(len(case.folds), self._clear_rate(case, self._start))
            return np.array(rates)[case.folds], shipped, self._clear_rate(case, persona)

        left_out, shipped, rates = zip(*self._each("Testing on plays left out", test, self._cases), strict=True)
        won, folds = (np.concatenate(it) for it in zip(*((it.plays.won, it.folds) for it in self._cases), strict=True))
        constants = np.array([won[folds != fold].mean() if (folds != fold).any() else 0.5 for fold in range(FOLDS)])
        own, theirs, constant = (
            _losses(won, it) for it in (np.concatenate(left_out), np.concatenate(shipped), constants[folds])
        )
        is_better = bool((theirs - own).mean() > STANDARD_ERRORS * (theirs - own).std() / np.sqrt(len(won)))
        fitted = {name: getattr(persona, name) for name in (*self._ranges, "pauses")}
        return Calibration(persona, fitted, own.mean(), theirs.mean(), constant.mean(), is_better, list(rates))


def calibrate(
    start: Persona, observed: Sequence[Observed], context: JobContext, seed: int = 0, kept: Collection[str] = ()
) -> Calibration:
    """The settings in `kept` stay as they are in `start`."""
    if (count := sum(len(it.won) for it in observed)) < LEAST_PLAYS:
        fault = f"too few plays to fit a persona: there are {count}, and it takes {LEAST_PLAYS}"
        raise InputError(fault, "Collect more plays.")
    return _Fit(start, observed, context, seed, kept).calibration()
