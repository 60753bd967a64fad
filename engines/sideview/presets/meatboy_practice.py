"""The features of `meatboy`'s practice levels."""

from collections.abc import Callable

import numpy as np

from engines.sideview.practice import HIGHEST_FLOOR, LOWEST_FLOOR, ROWS, Builder
from levels.level import Level, Rulebook, Saw

HIGHEST_CLIMB = 6  # the row


class _Builder(Builder):
    reach, rise = 1.7, 0.8
    crowdings = (0, 0.1, 0.3, 0.5, 0.7)

    def saw(self, x: float, y: float, across: float = 0, up: float = 0) -> None:
        ends = [(max(x, 0), max(y, 0)), (max(x + across, 0), max(y - up, 0))][:: self.random.choice([-1, 1])]
        diameter, speed = self.random.choice([1, 1.5, 2, 2, 2, 3]), self.random.uniform(2.5, 10)
        period = max(2 * (abs(across) + abs(up)) / speed, 1)
        self.saws.append(Saw(start=ends[0], end=ends[1], diameter=diameter, period=period))

    def haunt(self, width: int) -> None:
        if width > 2 and self.chance(self.crowding):
            x, y = self.x + self.random.uniform(1, width - 1), self.floor - self.random.uniform(-1, 7)
            self.saw(x, y, up=self.between(-7, 7) * self.chance(0.4))

    def _top_of(self, least: int, most: int) -> int:
        return max(self.floor - self.between(least, most), HIGHEST_CLIMB)

    def _come_down(self) -> None:
        if self.floor < HIGHEST_FLOOR:
            self.floor = self.between(HIGHEST_FLOOR + 4, LOWEST_FLOOR)
            self.haunt(6)
            self.ground(self.between(3, 9))

    def _arm_wall(self, x: int, top: int, side: int) -> None:
        """Saws or spikes on the wall at `x`, whose open side is `side`."""
        for y in range(top + 1, self.floor - 2, self.between(4, 7)):
            if self.chance(self.crowding / 2):
                if self.chance(0.25):
                    self.put("spikes", x + side, y, 1, self.between(1, 2))
                else:
                    self.saw(
                        x + 0.5 + side * self.random.choice([0.5, 0.5, 1, 3]),
                        y + 0.5,
                        up=self.between(0, 5) * self.chance(0.3),
                    )

    def cliff(self) -> None:
        self.ground(self.between(2, 6))
        self.x += self.between(2, 12) * self.chance(0.4)
        top = self._top_of(4, 16)
        self._arm_wall(self.x, top, -1)
        self.floor = top
        self.ground(self.between(1, 6))
        self._come_down()

    def shaft(self) -> None:
        """Entered under its near wall."""
        self.ground(self.between(2, 4))
        top, width = self._top_of(7, 20), self.between(2, 9)
        near, far = (self.random.choice(["ground", "ground", "ground", "crumbling"]) for _ in range(2))
        self.put(near, self.x, top - 3, 1, self.floor - top + 3 - self.between(1, 3))
        self._arm_wall(self.x, top, 1)
        self.ground(2)
        self.ground(width - 1, depth=ROWS * self.chance(0.75))
        self._arm_wall(self.x, top, -1)
        self.put(far, self.x, top, 1, ROWS)
        if self.chance(self.crowding):
            self.saw(self.x - width + 1, self.random.uniform(top, self.floor), across=width - 2)
        self.x, self.floor = self.x + 1 + 2 * (far == "crumbling"), top
        self.ground(self.between(2, 5), depth=self.random.choice([1, ROWS]))
        self._come_down()

    def pillars(self) -> None:
        """Walls that hang over nothing."""
        self.ground(self.between(2, 5))
        for _ in range(self.between(1, 3)):
            gap = self.between(3, 12)
            self.haunt(gap)
            self.x += gap
            self.floor = int(np.clip(self.floor + self.between(-6, 4), HIGHEST_FLOOR - 6, LOWEST_FLOOR))
            self.ground(self.between(1, 2), depth=self.between(4, 12))
        self.x += self.between(2, 9)
        self.floor = max(self.floor, HIGHEST_FLOOR)
        self.ground(self.between(3, 6))

    def overhang(self) -> None:
        """The way up goes round a ledge that sticks out of the cliff."""
        self.ground(self.between(5, 9))
        top, ledge = self._top_of(6, 12), self.between(1, 4)
        self.put("ground", self.x - ledge, top + self.between(0, 3), ledge, self.between(1, 2))
        if self.chance(0.6):
            self.put("ground", self.x - ledge - self.between(3, 5), top - 3, 1, self.floor - top)
        self.floor = top
        self.ground(self.between(2, 5))
        self._come_down()

    def chute(self) -> None:
        """A drop between walls, past saws."""
        top, width = self.floor, self.between(3, 7)
        self.floor = LOWEST_FLOOR
        self.put("ground", self.x + width, top - 9, 1, self.floor - top + 9 - self.between(2, 3))
        self._arm_wall(self.x - 1, top, 1)
        self._arm_wall(self.x + width, top, -1)
        self.ground(width + self.between(2, 5))

    def sawmill(self) -> None:
        self.ground(self.between(2, 4))
        start, floor = self.x, self.floor
        for _ in range(self.between(1, 4)):
            length, kind = self.between(3, 9), self.random.random()
            if kind < 0.5:
                self.saw(self.x + 1.5, floor - self.random.choice([0, 0.5, 0.5, 1, 2.5, 4.5]))
            elif kind < 0.75:
                self.saw(self.x + 1, floor - self.random.choice([0, 0.5, 2]), across=length)
            else:
                self.saw(self.x + 1.5, floor, up=self.between(3, 7))
            self.ground(length)
        if self.chance(0.35):
            self.put("ground", start, floor - self.between(4, 7) - 6, self.x - start, 6)
        self.ground(2)

    def pendulums(self) -> None:
        for _ in range(self.between(1, 3)):
            self.ground(self.between(3, 10))
            gap = self.between(3, 9)
            self.saw(self.x + gap / 2, self.floor + self.between(0, 3), up=self.between(6, 11))
            self.x += gap
            self.shift(2, 2)
        self.ground(self.between(3, 6))

    def rotten_bridge(self) -> None:
        self.ground(2)
        for _ in range(self.between(1, 4)):
            gap = self.between(0, 8)
            self.haunt(gap)
            self.x += gap
            self.shift(3, 2)
            self.ground(self.between(1, 7), depth=1, name="crumbling")
        self.x += self.between(0, 6)
        self.ground(3)

    def rotten_door(self) -> None:
        self.ground(self.between(2, 5))
        self.put("ground", self.x, 0, 2, self.floor - 6)
        self.put("crumbling", self.x, self.floor - 6, self.between(1, 2), 6)
        self.ground(self.between(3, 7))

    def trapdoor(self) -> None:
        self.ground(2)
        self.put("crumbling", self.x, self.floor, 3, self.between(1, 2))
        self.put("ground", self.x + 3, 0, 1, self.floor + 1)
        self.floor = min(self.floor + self.between(3, 7), ROWS - 1)
        self.ground(self.between(6, 9))


_FEATURES: dict[Callable[[_Builder], None], float] = {
    _Builder.flat: 1,
    _Builder.gap: 4,
    _Builder.islands: 2.5,
    _Builder.treetops: 2,
    _Builder.step: 1,
    _Builder.spikes: 1.5,
    _Builder.roofed: 1,
    _Builder.tower: 1.5,
    _Builder.switchback: 0.5,
    _Builder.lift: 0.7,
    _Builder.cliff: 3,
    _Builder.shaft: 4,
    _Builder.pillars: 2,
    _Builder.overhang: 1.5,
    _Builder.chute: 1,
    _Builder.sawmill: 4,
    _Builder.pendulums: 3,
    _Builder.rotten_bridge: 2,
    _Builder.rotten_door: 0.7,
    _Builder.trapdoor: 0.5,
}


def practice_level(rulebook: Rulebook, random: np.random.Generator) -> Level:
    return _Builder(rulebook, random).level(_FEATURES, rulebook.settings())
