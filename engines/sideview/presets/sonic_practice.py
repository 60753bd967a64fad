"""The features of `sonic`'s practice levels."""

from collections.abc import Callable
from typing import ClassVar

import numpy as np

from engines.sideview.practice import HIGHEST_FLOOR, LOWEST_FLOOR, ROWS, Builder
from levels.level import Level, Rulebook

# Each with how many rows the floor rises before it is laid and falls after.
_SLOPES = (
    (("steep_up",), 1, 0),
    (("low_up", "high_up"), 1, 0),
    (("steep_down",), 0, 1),
    (("high_down", "low_down"), 0, 1),
    (("dip",), 0, 0),
    (("low_up", "hump", "low_down"), 1, 1),
)


class _Builder(Builder):
    reach, rise = 1.5, 1.6
    enemies: ClassVar = {"crawler": 1}
    crowdings = (0, 0.03, 0.06, 0.1, 0.16)

    def flat(self) -> None:
        if self.chance(0.5):
            self.put("ring", self.x, self.floor - 1, self.between(1, 3))
        super().flat()

    def hills(self) -> None:
        for _ in range(self.between(1, 4)):
            names, up, down = _SLOPES[self.between(0, len(_SLOPES) - 1)]
            for _ in range(self.between(1, 4)):
                if HIGHEST_FLOOR - 6 < self.floor - up + down < LOWEST_FLOOR:
                    self.floor -= up
                    for name in names:
                        self.ground(1)
                        self.put(name, self.x - 1, self.floor)
                    self.floor += down
            self.ground(self.between(0, 4))
        if self.chance(0.4):
            self.gap()

    def chasm(self) -> None:
        """Too wide for a run."""
        self.ground(self.between(2, 8), enemies=False)
        self.x += self.between(15, 22)
        self.shift(1, 3)
        self.ground(self.between(3, 9), enemies=False)

    def tunnel(self) -> None:
        self.ground(self.between(4, 8), enemies=False)
        start, length = self.x, self.between(4, 14)
        self.put("ground", start, 0, length, self.floor - self.between(1, 2))
        for _ in range(self.between(1, 3)):
            self.put("crawler", self.between(start + 1, start + length - 1), self.floor - 1)
        self.ground(length + 2, enemies=False)

    def springboard(self) -> None:
        self.ground(self.between(1, 4))
        if self.chance(0.4):
            self.x += self.between(2, 10)
        self.put("spring", self.x, self.floor - 1)
        self.ground(1, self.random.choice([1, ROWS]))
        self.x += self.between(0, 10)
        self.floor = max(self.floor - self.between(0, 10), HIGHEST_FLOOR - 6)
        self.ground(self.between(2, 6))

    def descent(self) -> None:
        self.x += self.between(0, 8)
        self.floor = self.between(min(self.floor, LOWEST_FLOOR), LOWEST_FLOOR)
        self.ground(self.between(2, 8))


_FEATURES: dict[Callable[[_Builder], None], float] = {
    _Builder.flat: 3,
    _Builder.gap: 4,
    _Builder.islands: 3,
    _Builder.treetops: 2,
    _Builder.step: 1.5,
    _Builder.spikes: 2,
    _Builder.roofed: 2,
    _Builder.tower: 1,
    _Builder.switchback: 0.7,
    _Builder.lift: 1,
    _Builder.hills: 5,
    _Builder.chasm: 3,
    _Builder.tunnel: 2,
    _Builder.springboard: 2.5,
    _Builder.descent: 1.5,
}


def practice_level(rulebook: Rulebook, random: np.random.Generator) -> Level:
    spring_height = random.choice([dict(rulebook.settings())["spring_height"], 9, 12])
    usual = rulebook.settings.model_validate({"spring_height": spring_height})
    return _Builder(rulebook, random).level(_FEATURES, usual)
