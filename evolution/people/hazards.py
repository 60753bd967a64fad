"""How the chance of failing in each stretch of a level varies with a persona's settings, and how likely plays then are.

A few attempts by each of many variants are pooled in one logistic regression for each stretch. It only guides the
search for settings: every figure that is reported comes from attempts.
"""

from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

Floats = NDArray[np.float64]

NEWTON_STEPS, LONGEST_STEP = 30, 1.0
PULL_ON_SLOPES, PULL_ON_INTERCEPT = 1.0, 0.1  # toward those of all stretches together
LEAST_HAZARD = 0.002  # people also fail where no bot does


class Tally(NamedTuple):
    """Of plays or attempts. The stretches of all levels lie end to end."""

    failures: Floats  # [..., stretch]
    passes: Floats
    unplaced: Floats  # [..., level]: failures whose place is not known


def tally_of(stretches: NDArray[np.int64], won: NDArray[np.bool_], count: int) -> Tally:
    """On one level of `count` stretches. Each failure has its stretch, which is negative if unknown."""
    failures = np.bincount(stretches[~won & (stretches >= 0)], minlength=count).astype(float)
    passes = won.sum() + failures.sum() - failures.cumsum()
    return Tally(failures, passes, np.array([np.sum(~won & (stretches < 0))], float))


def end_to_end(levels: list[Tally]) -> Tally:
    return Tally(*(np.concatenate(it, axis=-1) for it in zip(*levels, strict=True)))


def stacked(tallies: list[Tally]) -> Tally:
    return Tally(*map(np.array, zip(*tallies, strict=True)))


def _quadratic(points: Floats) -> Floats:
    """[..., term], beginning with 1."""
    terms = [np.ones(points.shape[:-1]), *np.moveaxis(points, -1, 0)]
    return np.stack([a * b for a, b in combinations_with_replacement(terms, 2)], axis=-1)


def _regress(terms: Floats, failures: Floats, tries: Floats, prior: Floats) -> Floats:
    """[regression, term], given [regression, variant] counts."""
    pull = np.array([PULL_ON_INTERCEPT, *[PULL_ON_SLOPES] * (len(prior) - 1)])
    weights = np.tile(prior, (len(failures), 1))
    for _ in range(NEWTON_STEPS):
        chances = expit(weights @ terms.T)
        gradient = (failures - tries * chances) @ terms - pull * (weights - prior)
        curvature = terms.T * (tries * chances * (1 - chances))[:, None] @ terms + np.diag(pull)
        step = np.linalg.solve(curvature, gradient[..., None])[..., 0]
        weights += step / np.maximum(abs(step).max(axis=1, keepdims=True) / LONGEST_STEP, 1)
    return weights


class Hazards:
    def __init__(self, variants: Floats, attempts: Tally, firsts: NDArray[np.int64]) -> None:
        """`variants` are [variant, setting], from -1 to 1. `firsts` has each level's first stretch."""
        terms, failures, tries = _quadratic(variants), attempts.failures.T, (attempts.failures + attempts.passes).T
        (pooled,) = _regress(terms, failures.sum(0)[None], tries.sum(0)[None], np.zeros(terms.shape[1]))
        self._weights, self._firsts = _regress(terms, failures, tries, pooled), firsts

    def log_likelihood(self, variant: Floats, plays: Tally) -> float:
        hazards = np.clip(expit(self._weights @ _quadratic(variant)), LEAST_HAZARD, 1 - LEAST_HAZARD)
        passing = np.log1p(-hazards)
        failing_somewhere = np.log(-np.expm1(np.add.reduceat(passing, self._firsts)))
        return float(plays.failures @ np.log(hazards) + plays.passes @ passing + plays.unplaced @ failing_somewhere)
