"""Short random levels on which `mario`'s instinct is trained. No shipped or outside level is among them."""

from collections.abc import Callable

import numpy as np

from engines.sideview.settings import SpringSettings
from levels.level import Level, MovingPlatform, Rulebook

ROWS, COLUMNS = 34, 140
HIGHEST_FLOOR, LOWEST_FLOOR = 18, 30
LAST_FEATURE_BY = 64
OTHER_PHYSICS_SHARE = 0.25
ENEMIES = {
    "walker": 16,
    "shellback": 2,
    "wary_shellback": 2,
    "spiky": 2,
    "hopping_walker": 1,
    "hopping_shellback": 1,
    "hopping_spiky": 0.3,
}


class _Builder:
    """Lays features from left to right, each starting on the floor where the last one ended."""

    def __init__(self, rulebook: Rulebook, random: np.random.Generator) -> None:
        self.codes, self.random = rulebook.legend.codes, random
        self.tiles = np.zeros((ROWS, COLUMNS), np.uint8)
        self.platforms: list[MovingPlatform] = []
        self.x, self.floor = 0, 26
        self.crowding = random.choice([0, 0.04, 0.08, 0.14, 0.22])

    def between(self, least: int, most: int) -> int:
        return int(self.random.integers(least, most + 1))

    def put(self, name: str, x: int, y: int, width: int = 1, height: int = 1) -> None:
        self.tiles[max(y, 0) : y + height, x : x + width] = self.codes[name]

    def shift(self, most_up: int, most_down: int) -> None:
        self.floor = int(np.clip(self.floor + self.between(-most_up, most_down), HIGHEST_FLOOR, LOWEST_FLOOR))

    def ground(self, width: int, depth: int = ROWS, name: str = "ground", enemies: bool = True) -> None:
        self.put(name, self.x, self.floor, width, depth)
        if enemies and width > 2:
            self.people(self.x + 1, self.floor - 1, width - 1)
        self.x += width

    def people(self, x: int, y: int, width: int) -> None:
        weights = np.array(list(ENEMIES.values()))
        for column in range(x, x + width):
            if self.random.random() < self.crowding and not self.tiles[y, column]:
                self.put(self.random.choice(list(ENEMIES), p=weights / weights.sum()), column, y)

    def balconies(self) -> None:
        """Blocks overhead, with enemies that drop off them."""
        start = self.x
        self.ground(self.between(8, 16))
        for _ in range(self.between(1, 3)):
            x, y, width = (
                self.between(start, self.x - 3),
                self.floor - self.random.choice([3, 4, 4, 4, 8]),
                self.between(1, 7),
            )
            self.put("brick", x, y, width)
            self.people(x, y - 1, width)

    def pack(self) -> None:
        self.ground(self.between(3, 8), enemies=False)
        for _ in range(self.between(2, 5)):
            self.put("walker", self.x, self.floor - 1)
            self.ground(self.between(1, 3), enemies=False)
        self.ground(self.between(1, 4), enemies=False)

    def treetops(self) -> None:
        """Thin platforms at all heights over nothing, some above others."""
        for _ in range(self.between(2, 5)):
            before = self.floor
            self.floor = int(np.clip(self.floor + self.between(-4, 7), HIGHEST_FLOOR - 4, LOWEST_FLOOR))
            self.x += self.between(-2 if abs(self.floor - before) > 2 else 1, 6 + (self.floor - before) // 2)
            self.ground(self.between(2, 8), depth=1)

    def flat(self) -> None:
        self.ground(self.between(3, 12))

    def gap(self) -> None:
        width = self.between(1, self.random.choice([4, 6, 10]))
        if self.random.random() < 0.2:
            self.put("flyer", self.x + width // 2, self.floor - self.between(1, 4))
        self.x += width
        if self.random.random() < 0.5:
            self.shift(3 if width < 7 else 1, 7)
        self.ground(self.between(2, 8))

    def islands(self) -> None:
        depth, name = [(ROWS, "ground"), (1, "ground"), (1, "one_way")][self.between(0, 2)]
        widest, longest, bumpiness = self.between(1, 4), self.between(2, 7), self.between(0, 4)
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

    def obstacle(self) -> None:
        self.ground(self.between(1, 4))
        name = self.random.choice(["pipe", "pipe", "pipe", "biter_pipe", "cannon"])
        width, height = 1 if name == "cannon" else self.between(1, 2), self.between(1, 4)
        self.put("pipe", self.x, self.floor - height, width, height)
        self.put(name, self.x, self.floor - height, width)
        self.people(self.x, self.floor - height - self.between(1, 2), width)
        self.ground(width)
        self.ground(self.between(1, 7))

    def spikes(self) -> None:
        for _ in range(self.between(1, 3)):
            self.ground(self.between(1, 4), enemies=False)
            width = self.between(1, self.random.choice([3, 7]))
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
        if clearance > 2 and self.random.random() < 0.25:
            self.put("spikes", start + 1, floor - clearance, self.x - start - 2)

    def tower(self) -> None:
        """Ledges up a cliff, so that the route turns back on itself."""
        width, name = self.between(5, 9), self.random.choice(["ground", "one_way"])
        start, side = self.x, self.between(0, 1)
        self.ground(width)
        while self.floor > HIGHEST_FLOOR - 6 and self.random.random() < 0.85:
            self.floor -= self.between(2, 4)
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
        across, up = (self.between(4, 12), 0) if self.random.random() < 0.6 else (0, self.between(5, 8))
        end = (start[0] + across, start[1] - up)
        ends = (start, end) if self.random.random() < 0.5 else (end, start)
        self.platforms.append(MovingPlatform(start=ends[0], end=ends[1], width=width, speed=self.between(2, 5)))
        self.x, self.floor = end[0] + width + self.between(0, 3), max(end[1], HIGHEST_FLOOR - 6)
        if self.random.random() < 0.8 or not ground:
            self.ground(self.between(3, 6))
        else:
            self.lift(ground=0)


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


def _other_physics(random: np.random.Generator) -> SpringSettings:
    usual = SpringSettings()
    spreads = {"time_to_apex": 0.25, "acceleration": 0.5, "air_control": 0.4, "friction": 0.5, "skid": 0.5}
    values = {name: getattr(usual, name) * random.uniform(1 - by, 1 + by) for name, by in spreads.items()}
    pace = random.uniform(0.75, 1.25)
    return SpringSettings(
        **values,
        jump_height=random.uniform(3.3, 5.3),
        walk_speed=usual.walk_speed * pace,
        run_speed=usual.run_speed * pace * random.uniform(0.75, 1),
        coyote_time=random.uniform(0, 0.12),
    )


def practice_level(rulebook: Rulebook, random: np.random.Generator) -> Level:
    builder = _Builder(rulebook, random)
    builder.put("spawn", 1, builder.floor - 1)
    builder.ground(7, enemies=False)
    features, weights = list(_FEATURES), np.array(list(_FEATURES.values()))
    while builder.x < LAST_FEATURE_BY:
        features[random.choice(len(features), p=weights / weights.sum())](builder)
    builder.x = min(builder.x, COLUMNS - 4)
    builder.ground(4, enemies=False)
    if random.random() < 0.5:
        builder.put("goal", builder.x - 1, 0, 1, builder.floor)
    else:
        builder.put("goal", builder.x - 2, builder.floor - builder.between(1, 4))
    settings = _other_physics(random) if random.random() < OTHER_PHYSICS_SHARE else SpringSettings()
    return Level(rulebook, builder.tiles, settings, tuple(builder.platforms)).trimmed()
