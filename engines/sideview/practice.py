"""Short random levels on which pretrained policies are trained. No shipped or outside level is among them."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, cast

import numpy as np

from engines.sideview.settings import MovementSettings
from levels.level import Level, MovingPlatform, Rulebook, Saw, Settings

ROWS, COLUMNS = 34, 180
HIGHEST_FLOOR, LOWEST_FLOOR = 18, 30
LAST_FEATURE_BY = 64
OTHER_PHYSICS_SHARE = 0.25
_SPREADS = {"time_to_apex": 0.25, "acceleration": 0.5, "air_control": 0.4, "friction": 0.5, "skid": 0.5}


class Builder:
    """Lays features from left to right, each starting on the floor where the last one ended."""

    reach: ClassVar[float] = 1  # of the game's jump, against one that clears 10 tiles across and 4 up
    rise: ClassVar[float] = 1
    enemies: ClassVar[Mapping[str, float]] = {}  # with how common each is
    crowdings: ClassVar[tuple[float, ...]] = (0, 0.04, 0.08, 0.14, 0.22)

    def __init__(self, rulebook: Rulebook, random: np.random.Generator) -> None:
        self.rulebook, self.codes, self.random = rulebook, rulebook.legend.codes, random
        self.tiles = np.zeros((ROWS, COLUMNS), np.uint8)
        self.platforms: list[MovingPlatform] = []
        self.saws: list[Saw] = []
        self.x, self.floor = 0, 26
        self.crowding = random.choice(self.crowdings)

    def far(self, tiles: int) -> int:
        return round(tiles * self.reach)

    def high(self, tiles: int) -> int:
        return round(tiles * self.rise)

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def haunt(self, width: int) -> None:
        """Put something over the gap of this width that starts here, or not."""

    def people(self, x: int, y: int, width: int) -> None:
        weights = np.array(list(self.enemies.values()))
        for column in range(x, x + width):
            if self.enemies and self.chance(self.crowding) and not self.tiles[y, column]:
                self.put(self.random.choice(list(self.enemies), p=weights / weights.sum()), column, y)

    def between(self, least: int, most: int) -> int:
        return int(self.random.integers(least, most + 1))

    def put(self, name: str, x: int, y: int, width: int = 1, height: int = 1) -> None:
        self.tiles[max(y, 0) : y + height, x : x + width] = self.codes[name]

    def shift(self, most_up: int, most_down: int) -> None:
        self.floor = int(
            np.clip(self.floor + self.between(-self.high(most_up), most_down), HIGHEST_FLOOR, LOWEST_FLOOR)
        )

    def ground(self, width: int, depth: int = ROWS, name: str = "ground", enemies: bool = True) -> None:
        self.put(name, self.x, self.floor, width, depth)
        if enemies and width > 2:
            self.people(self.x + 1, self.floor - 1, width - 1)
        self.x += width

    def treetops(self) -> None:
        """Thin platforms at all heights over nothing, some above others."""
        for _ in range(self.between(2, 5)):
            before = self.floor
            self.floor = int(np.clip(self.floor + self.between(-self.high(4), 7), HIGHEST_FLOOR - 4, LOWEST_FLOOR))
            self.x += self.between(-2 if abs(self.floor - before) > 2 else 1, self.far(6) + (self.floor - before) // 2)
            self.ground(self.between(2, 8), depth=1)

    def flat(self) -> None:
        self.ground(self.between(3, 12))

    def gap(self) -> None:
        width = self.between(1, self.far(self.random.choice([4, 6, 10])))
        self.haunt(width)
        self.x += width
        if self.chance(0.5):
            self.shift(3 if width < self.far(7) else 1, 7)
        self.ground(self.between(2, 8))

    def islands(self) -> None:
        depth, name = [(ROWS, "ground"), (1, "ground"), (1, "one_way")][self.between(0, 2)]
        widest, longest, bumpiness = self.between(1, 4), self.between(2, self.far(7)), self.between(0, 4)
        for _ in range(self.between(2, 5)):
            self.x += self.between(max(longest - 2, 1), longest)
            self.shift(bumpiness, bumpiness)
            self.ground(self.between(1, widest), depth, name)

    def step(self) -> None:
        self.shift(4, 5)
        self.ground(self.between(1, 6))

    def stairs(self) -> None:
        rise = self.random.choice([-1, -1, 1])
        for _ in range(self.between(2, 6)):
            self.floor = int(np.clip(self.floor + rise, HIGHEST_FLOOR, LOWEST_FLOOR))
            self.ground(self.between(1, 2))

    def spikes(self) -> None:
        for _ in range(self.between(1, 3)):
            self.ground(self.between(1, 4), enemies=False)
            width = self.between(1, self.far(self.random.choice([3, 7])))
            self.put("spikes", self.x, self.floor - 1, width)
            self.ground(width, enemies=False)
        self.ground(3)

    def roofed(self) -> None:
        start, floor = self.x, self.floor
        self.ground(self.between(2, 5))
        self.x += self.between(0, 4)
        self.ground(self.between(2, 6))
        thickness, clearance = self.random.choice([1, 1, 9]), self.between(1, 5)
        self.put("ground", start + 1, floor - clearance - thickness, self.x - start - 2, thickness)
        if clearance > 2 and self.chance(0.25):
            self.put("spikes", start + 1, floor - clearance, self.x - start - 2)

    def tower(self) -> None:
        """Ledges up a cliff, so that the route turns back on itself."""
        width, name = self.between(5, 9), self.random.choice(["ground", "one_way"])
        start, side = self.x, self.between(0, 1)
        self.ground(width)
        while self.floor > HIGHEST_FLOOR - 6 and self.chance(0.85):
            self.floor -= self.between(2, self.high(4))
            ledge, side = self.between(1, width - 2), 1 - side
            self.put(name, start + side * (width - ledge), self.floor, ledge)
        self.floor -= self.between(0, 3)
        self.ground(self.between(2, 5))
        self.floor = max(self.floor, HIGHEST_FLOOR)

    def switchback(self) -> None:
        """A wall that is passed by dropping under it."""
        self.ground(self.between(2, 5), depth=1)
        hole, roof = self.between(1, 3), self.floor
        self.put("ground", self.x + hole, roof - 8, 1, 9)
        self.floor = min(roof + self.between(2, 6), ROWS - 2)
        self.x -= self.between(0, 2)
        self.ground(hole + self.between(4, 8))

    def spring(self) -> None:
        self.ground(2)
        self.put("spring", self.x, self.floor - self.between(0, 1))
        self.put("ground", self.x, self.floor + 1, 1, ROWS)
        self.x += 1
        self.ground(self.between(0, 2))
        self.x += self.between(0, 5)
        self.floor = max(self.floor - self.between(4, 7), HIGHEST_FLOOR - 6)
        self.ground(self.between(2, 6))

    def lift(self, ground: int = 3) -> None:
        self.ground(ground)
        width, start = self.between(2, 4), (self.x + self.between(0, 3), self.floor + self.between(-1, 1))
        across, up = (self.between(4, 12), 0) if self.chance(0.6) else (0, self.between(5, 8))
        end = (start[0] + across, start[1] - up)
        ends = (start, end) if self.chance(0.5) else (end, start)
        self.platforms.append(MovingPlatform(start=ends[0], end=ends[1], width=width, speed=self.between(2, 5)))
        self.x, self.floor = end[0] + width + self.between(0, 3), max(end[1], HIGHEST_FLOOR - 6)
        if self.chance(0.8) or not ground:
            self.ground(self.between(3, 6))
        else:
            self.lift(ground=0)

    def finish(self) -> None:
        self.ground(4, enemies=False)
        if self.chance(0.5):
            self.put("goal", self.x - 1, 0, 1, self.floor)
        else:
            self.put("goal", self.x - 2, self.floor - self.between(1, self.high(4)))

    def _other_physics(self, settings: Settings) -> Settings:
        uniform, usual = self.random.uniform, cast(MovementSettings, settings)
        values = {name: getattr(usual, name) * uniform(1 - by, 1 + by) for name, by in _SPREADS.items()}
        pace = uniform(0.75, 1.25)
        values |= {
            "air_control": min(values["air_control"], 2),
            "jump_height": usual.jump_height * uniform(0.77, 1.23),
            "walk_speed": usual.walk_speed * pace,
            "run_speed": max(usual.run_speed * uniform(0.75, 1), usual.walk_speed) * pace,
            "coyote_time": uniform(0, 0.12),
        }
        return type(usual).model_validate({**dict(usual), **values})

    def level(self, features: Mapping[Callable[[Any], None], float], usual: Settings) -> Level:
        """`features` are methods, with how common each is."""
        self.put("spawn", 1, self.floor - 1)
        self.ground(7, enemies=False)
        weights = np.array(list(features.values()))
        while self.x < LAST_FEATURE_BY:
            list(features)[self.random.choice(len(features), p=weights / weights.sum())](self)
        self.x = min(self.x, COLUMNS - 40)
        self.finish()
        settings = self._other_physics(usual) if self.chance(OTHER_PHYSICS_SHARE) else usual
        return Level(self.rulebook, self.tiles, settings, tuple(self.platforms), tuple(self.saws)).trimmed()
