"""The features of `mario`'s practice levels."""

from collections.abc import Callable

import numpy as np

from engines.sideview.practice import Builder
from engines.sideview.settings import SpringSettings
from levels.level import Level, Rulebook

ENEMIES = {
    "walker": 16,
    "shellback": 2,
    "wary_shellback": 2,
    "spiky": 2,
    "hopping_walker": 1,
    "hopping_shellback": 1,
    "hopping_spiky": 0.3,
}


class _Builder(Builder):
    enemies = ENEMIES

    def haunt(self, width: int) -> None:
        if self.chance(0.2):
            self.put("flyer", self.x + width // 2, self.floor - self.between(1, 4))

    def balconies(self) -> None:
        """Blocks overhead, with enemies that drop off them."""
        start = self.x
        self.ground(self.between(8, 16))
        for _ in range(self.between(1, 3)):
            x = self.between(start, self.x - 3)
            y = self.floor - self.random.choice([3, 4, 4, 4, 8])
            width = self.between(1, 7)
            self.put("brick", x, y, width)
            self.people(x, y - 1, width)

    def pack(self) -> None:
        self.ground(self.between(3, 8), enemies=False)
        for _ in range(self.between(2, 5)):
            self.put("walker", self.x, self.floor - 1)
            self.ground(self.between(1, 3), enemies=False)
        self.ground(self.between(1, 4), enemies=False)

    def obstacle(self) -> None:
        self.ground(self.between(1, 4))
        name = self.random.choice(["pipe", "pipe", "pipe", "biter_pipe", "cannon"])
        width, height = 1 if name == "cannon" else self.between(1, 2), self.between(1, 4)
        self.put("pipe", self.x, self.floor - height, width, height)
        self.put(name, self.x, self.floor - height, width)
        self.people(self.x, self.floor - height - self.between(1, 2), width)
        self.ground(width)
        self.ground(self.between(1, 7))


_FEATURES: dict[Callable[[_Builder], None], float] = {
    _Builder.flat: 3,
    _Builder.balconies: 2,
    _Builder.pack: 1.5,
    _Builder.treetops: 3,
    _Builder.gap: 4,
    _Builder.islands: 3,
    _Builder.step: 2,
    _Builder.stairs: 1,
    _Builder.obstacle: 3,
    _Builder.spikes: 1.5,
    _Builder.roofed: 2,
    _Builder.tower: 1.5,
    _Builder.switchback: 0.7,
    _Builder.spring: 0.8,
    _Builder.lift: 2,
}


def practice_level(rulebook: Rulebook, random: np.random.Generator) -> Level:
    return _Builder(rulebook, random).level(_FEATURES, SpringSettings())
