"""The features of `megaman`'s practice levels."""

from collections.abc import Callable
from typing import ClassVar

import numpy as np

from engines.sideview.practice import HIGHEST_FLOOR, LOWEST_FLOOR, ROWS, Builder
from levels.level import Level, Rulebook

HIGHEST_CLIMB = 8  # the row
BOSS_SHARE = 0.6


class _Builder(Builder):
    reach, rise = 0.72, 0.75
    enemies: ClassVar = {"gunner": 1}
    crowdings = (0, 0.03, 0.06, 0.1, 0.16)

    def haunt(self, width: int) -> None:
        if self.chance(3 * self.crowding):
            self.put("bat", self.x + width // 2, self.floor - self.between(1, 4))

    def roost(self) -> None:
        for _ in range(self.between(1, 3)):
            self.put("bat", self.x + 2, self.floor - self.between(1, 3))
            self.ground(self.between(3, 6))

    def ladder_up(self) -> None:
        """Against a cliff, or through the floor above."""
        self.ground(self.between(2, 6))
        top, ledge = max(self.floor - self.between(4, 12), HIGHEST_CLIMB), self.between(0, 4)
        self.put(self.random.choice(["ground", "one_way"]), self.x - self.between(0, 2), top, ledge + 3)
        self.put("ladder", self.x, top, 1, self.floor - top - self.between(0, 3) * self.chance(0.25))
        if self.chance(2 * self.crowding):
            self.put("bat", self.x - 1, self.between(top, self.floor - 1))
        self.ground(1 + ledge)
        self.floor = top
        self.ground(self.between(2, 7))
        if top < HIGHEST_FLOOR:
            self.ladder_down()

    def ladder_down(self) -> None:
        """The wall ahead is passed by going down."""
        self.ground(2)
        top, ledge = self.floor, self.between(0, 2)
        self.floor = min(max(top + self.between(4, 10), HIGHEST_FLOOR), ROWS - 2)
        self.put("ground", self.x, top, ledge + 2)
        self.put("ground", self.x + ledge + 1, max(top - 8, 0), 1, 8)
        self.put("ladder", self.x, top, 1, max(self.floor - top - self.between(0, 3) * self.chance(0.25), 1))
        self.ground(ledge + self.between(3, 8))

    def hanging_ladders(self) -> None:
        self.ground(self.between(2, 4))
        for _ in range(self.between(1, 3)):
            gap = self.between(1, 5)
            self.haunt(gap)
            self.x += gap
            top = self.floor - self.between(2, 7)
            self.put("ladder", self.x, top, 1, self.floor - top + self.between(-1, 2))
            if self.chance(0.5):
                self.put("ground", self.x, top - 1)
            self.x += 1
            self.floor = int(np.clip(self.floor - self.between(-1, 3), HIGHEST_FLOOR - 4, LOWEST_FLOOR))
        self.x += self.between(1, 4)
        self.ground(self.between(3, 6))

    def finish(self) -> None:
        if not self.chance(BOSS_SHARE):
            return super().finish()
        self.ground(3, enemies=False)
        self.floor = min(self.floor + self.between(0, 5), ROWS - 1)
        start = self.x
        self.ground(self.between(12, 26), enemies=False)
        self.put("ground", self.x, 0, 1, ROWS)
        for _ in range(self.between(0, 2)):
            self.put(
                "one_way", self.between(start + 2, self.x - 5), self.floor - self.between(3, 4), self.between(2, 5)
            )
        self.put("boss", self.x - self.between(3, 6), self.floor - self.between(1, 2))
        return None


_FEATURES: dict[Callable[[_Builder], None], float] = {
    _Builder.flat: 3,
    _Builder.gap: 4,
    _Builder.islands: 3,
    _Builder.treetops: 2,
    _Builder.step: 2,
    _Builder.stairs: 1,
    _Builder.spikes: 1.5,
    _Builder.roofed: 2,
    _Builder.tower: 1.5,
    _Builder.switchback: 0.7,
    _Builder.lift: 1.5,
    _Builder.roost: 1.5,
    _Builder.ladder_up: 4,
    _Builder.ladder_down: 1.5,
    _Builder.hanging_ladders: 3,
}


def practice_level(rulebook: Rulebook, random: np.random.Generator) -> Level:
    return _Builder(rulebook, random).level(_FEATURES, rulebook.settings())
