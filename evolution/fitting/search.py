"""Finds the settings that play closest to a recording, and which of them it determines."""

from collections.abc import Callable, Collection, Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from engines.state import FRAMES_PER_SECOND
from evolution.fitting.engine_numbers import limits_of
from evolution.fitting.playing import Player
from evolution.fitting.recording import Floats
from levels.level import Settings

Values = dict[str, Any]

OUTLIER = 0.1  # tiles, past which an error counts for less than its square
ROWS_OF_NOISE = 100  # a change matters if it costs more than so many rows' usual error
LEAST_COST = 0.02  # square tiles, for a recording that we play exactly
RISE_WEIGHT = 0.3  # since a jump is decided by its top and where it comes down, not by its way up
REFINEMENT_GAIN = 0.12  # share of the cost that a refinement must remove
# Settings are searched as logarithms, so these are roughly shares of a value.
STEP, NUDGE = 1e-4, 0.3
SCAN_POINTS, MOST_STEPS, CORRECTIONS = 9, 12, 3


class Evidence(Enum):
    MEASURED = "measured"
    LIMIT = "limit"  # values to one side of it play the recording as well
    NONE = "undetermined"


class Group(NamedTuple):
    """Settings that are searched together."""

    axes: list[int]  # on which they act
    plain: list[str]
    guessed: Collection[str]  # those of them that start near enough to need no scan
    # Settings that few games need, each with its value for the others, and starts from which to try it.
    refinements: Mapping[str, tuple[float, Callable[[Values], Values]]]


class Search:
    def __init__(
        self, player: Player, current: Settings, tie: Callable[[Values], Values], check: Callable[[], None]
    ) -> None:
        """`tie` sets the values that follow from others."""
        self._player, self._current, self._tie, self._check = player, current, tie, check
        # Near the answer, the Cauchy loss replaces the soft L1, and all but ignores what is far off.
        self.is_near = False
        frames = player.seconds * FRAMES_PER_SECOND  # so that the recording's own rate does not count
        self._weights = np.sqrt(frames)[:, None]
        self._near_weights = np.c_[np.ones_like(frames), np.where(player.is_rising, RISE_WEIGHT, 1)]
        self._noise_share = min(ROWS_OF_NOISE / float(frames.sum()), REFINEMENT_GAIN)

    def _residuals(self, values: Values, axes: list[int]) -> Floats:
        self._check()
        errors = self._player.errors(self._current.model_copy(update=self._tie(values)))[:, axes]
        squares = (errors / OUTLIER) ** 2 + 1e-12
        if self.is_near:
            errors *= np.sqrt(np.log1p(squares) / squares) * self._near_weights[:, axes]
        else:
            errors *= np.sqrt(2 / (1 + np.sqrt(1 + squares)))
        return np.asarray((errors * self._weights).ravel())

    def cost(self, values: Values, axes: list[int]) -> float:
        return float(np.sum(self._residuals(values, axes) ** 2))

    def _noise(self, cost: float) -> float:
        return LEAST_COST + cost * self._noise_share

    def _scale(self, names: Sequence[str]) -> tuple[Floats, Floats, Floats]:
        """What is added to each setting before its logarithm is taken, and the least and greatest logarithms."""
        least, most = np.array([limits_of(type(self._current), name) for name in names], float).reshape(-1, 2).T
        offsets = np.where(least > 0, 0, np.minimum(most / 2, 2))
        return offsets, np.log(least + offsets), np.log(most + offsets)

    def _point(self, values: Values, names: Sequence[str]) -> Floats:
        offsets, least, most = self._scale(names)
        return np.asarray(np.clip(np.log(np.maximum([values[name] for name in names] + offsets, 1e-9)), least, most))

    def _at(self, values: Values, names: Sequence[str], point: Floats) -> Values:
        offsets, least, most = self._scale(names)
        numbers = np.maximum(np.exp(np.clip(point, least, most)) - offsets, 0)
        return values | dict(zip(names, numbers.tolist(), strict=True))

    def _slopes(self, values: Values, names: Sequence[str], axes: list[int]) -> Floats:
        point, here = self._point(values, names), self._residuals(values, axes)
        steps = np.diag(np.where(point + STEP > self._scale(names)[2], -STEP, STEP))
        return np.array(
            [(self._residuals(self._at(values, names, point + it), axes) - here) / it.sum() for it in steps]
        ).T

    def polished(self, values: Values, names: Sequence[str], axes: list[int]) -> Values:
        from scipy.optimize import least_squares  # slow to load, and needed by nothing else

        start, (_, least, most) = self._point(values, names), self._scale(names)
        found = least_squares(
            lambda move: self._residuals(self._at(values, names, start + move), axes),
            np.zeros(len(names)),
            lambda move: self._slopes(self._at(values, names, start + move), names, axes),
            (least - start - STEP / 100, most - start + STEP / 100),
            ftol=2e-3,
            xtol=1e-3,
            max_nfev=MOST_STEPS,
        )
        return self._at(values, names, start + found.x)

    def best_of(self, values: Values, others: Sequence[Values], axes: list[int]) -> Values:
        """`values` stay unless one of the changes does better."""
        best, least = values, self.cost(values, axes) - LEAST_COST
        for changed in (values | it for it in others):
            if (cost := self.cost(changed, axes)) < least:
                best, least = changed, cost
        return best

    def best_polished(self, values: Values, others: Sequence[Values], group: Group) -> Values:
        """For a cost that has steps, as where the top of a jump moves from one frame to the next."""
        return self.best_of(values, [self.polished(values | it, group.plain, group.axes) for it in others], group.axes)

    def _scanned(self, values: Values, names: Sequence[str], axes: list[int]) -> Values:
        """Over the whole range of each in turn, since a speed that changes at once gives no slope to follow."""
        for name in names:
            _, least, most = self._scale([name])
            points = np.linspace(least, most, SCAN_POINTS)[::-1]
            values = self.best_of(values, [self._at({}, [name], it) for it in points], axes)
        return values

    def roughly(self, values: Values, group: Group) -> Values:
        values = values | {name: usual for name, (usual, _) in group.refinements.items()}
        unknown = [name for name in group.plain if name not in group.guessed]
        values = self.polished(values, group.plain, group.axes)
        for _ in range(2):
            values = self.polished(self._scanned(values, unknown, group.axes), group.plain, group.axes)
        return values

    def refined(self, values: Values, guess: Values, group: Group) -> tuple[Values, list[str]]:
        """Also the settings that are in use. Each try starts from the guess, which made up for nothing."""
        guess = {name: it for name, it in guess.items() if name in group.guessed}
        names, cost = list(group.plain), self.cost(values, group.axes)
        for name, (_, start) in group.refinements.items():
            if cost > LEAST_COST:
                tried = values | guess | start(values | guess)
                for is_near in (False, True):
                    self.is_near = is_near
                    tried = self.polished(tried, [*names, name], group.axes)
                if (lower := self.cost(tried, group.axes)) < cost * (1 - REFINEMENT_GAIN) - LEAST_COST:
                    values, names, cost = tried, [*names, name], lower
        return values, names

    def _made_up_for(
        self, values: Values, slopes: Mapping[str, Floats], axes: list[int], enough: float
    ) -> Values | None:
        """With the settings in `slopes` moved until the cost is low enough, if that can be done."""
        names, matrix = list(slopes), np.array(list(slopes.values()))
        inverse = np.linalg.pinv(matrix @ matrix.T, 1e-6) if names else matrix
        for _ in range(CORRECTIONS + 1 if names else 1):
            residuals = self._residuals(values, axes)
            if residuals @ residuals <= enough:
                return values
            if names:
                move = inverse @ (matrix @ -residuals)
                values = self._at(values, names, self._point(values, names) + np.clip(move, -1, 1))
        return None

    def settled(self, values: Values, used: list[str], group: Group) -> tuple[Values, dict[str, Evidence]]:
        """With each setting as it was before, unless that plays the recording worse whatever the others do."""
        axes, names = group.axes, [*group.refinements, *reversed(group.plain)]
        cost = self.cost(values, axes)
        enough, free = cost + self._noise(cost), dict(zip(used, self._slopes(values, used, axes).T, strict=True))

        def others(name: str) -> dict[str, Floats]:
            return {other: slope for other, slope in free.items() if other != name}

        kept = set()
        for name in names:
            if restored := self._made_up_for(values | {name: getattr(self._current, name)}, others(name), axes, enough):
                values, free = restored, others(name)
                kept.add(name)
        values = self.polished(values, list(free), axes) if free else values
        cost, evidence = self.cost(values, axes), {}
        for name in names:
            nudged = [self._at(values, [name], self._point(values, [name]) + it) for it in (-NUDGE, NUDGE)]
            sides = [it for it in nudged if not np.isclose(it[name], values[name], rtol=NUDGE / 30, atol=NUDGE / 30)]
            is_loose = any(self._made_up_for(it, others(name), axes, cost + self._noise(cost)) for it in sides)
            evidence[name] = (Evidence.NONE if name in kept else Evidence.LIMIT) if is_loose else Evidence.MEASURED
        return values, evidence
