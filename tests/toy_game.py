"""A platformer as a designer might write it, in pixels, which shares no code with our engine."""

from dataclasses import dataclass, field

import numpy as np

TILE = 16
COLUMNS = "time", "x", "y", "left", "right", "jump", "sprint", "dash"


def script(seed, seconds=25, sprints=False, dashes=False, rest=(0.1, 1.1)):
    """For each button, the spans of time in which it is held."""
    random, spans, time = np.random.default_rng(seed), {name: [] for name in COLUMNS[3:]}, 0.3
    while time < seconds:
        end = time + random.uniform(0.2, 1.2)
        for name in (random.choice(["left", "right", "right", ""]), "sprint" * (sprints and random.random() < 0.5)):
            spans.get(name, []).append((time, end))
        time = end
    for name, (least, most) in {"jump": rest, **({"dash": (1.5, 3)} if dashes else {})}.items():
        time = 0.5
        while time < seconds:
            spans[name].append((time, time := time + random.uniform(0.05, 0.5)))
            time += random.uniform(least, most)
    return spans


@dataclass
class ToyGame:
    fps: int = 60
    jump: float = 330
    gravity: float = 900
    falling: float = 1300
    cap: float = 320
    cut: float = 0.4
    speed: float = 120
    sprint: float = 200
    acceleration: float = 800
    friction: float = 1100
    air_control: float = 0.6
    lerp: float = 0  # share of the way to the target speed in each frame, in place of the three above
    air_jump: float = 0
    dash: float = 0  # for 0.2 seconds
    first_step: str = "after gravity"
    blocks: list = field(default_factory=list)  # left, top, right, bottom; the player is a point, the floor at y = 0

    def _block_at(self, x, y):
        return next((it for it in [(-1e9, 0, 1e9, 1e9), *self.blocks] if it[0] < x < it[2] and it[1] < y < it[3]), None)

    def _steered(self, vx, held, is_grounded):
        side = held["right"] - held["left"]
        target = side * (self.sprint if held["sprint"] else self.speed)
        rate = self.friction if side * vx >= 0 and abs(vx) > abs(target) else self.acceleration
        step = rate * (1 if is_grounded else self.air_control) / self.fps
        return vx + ((target - vx) * self.lerp if self.lerp else min(max(target - vx, -step), step))

    def play(self, spans, seconds=25):
        x = y = vx = vy = 0.0
        is_grounded, is_rising, spare, dashing, facing, dt = True, False, set(), 0, 1, 1 / self.fps
        before, rows = dict.fromkeys(spans, False), []
        for frame in range(round(seconds * self.fps)):
            held = {name: any(start <= frame * dt < end for start, end in it) for name, it in spans.items()}
            facing, spare = held["right"] - held["left"] or facing, {"jump", "dash"} if is_grounded else spare
            if self.dash and held["dash"] and not before["dash"] and "dash" in spare and not dashing:
                vx, vy, dashing, is_rising, spare = (
                    facing * self.dash,
                    0,
                    round(0.2 * self.fps),
                    False,
                    spare - {"dash"},
                )
            if dashing:
                dashing, dx, dy = dashing - 1, vx * dt, 1e-9
                vx = vx if dashing else np.sign(vx) * self.speed
            else:
                vx, has_jumped = self._steered(vx, held, is_grounded), False
                if held["jump"] and not before["jump"] and (is_grounded or (self.air_jump and "jump" in spare)):
                    vy, spare = (-self.jump, spare) if is_grounded else (-self.air_jump, spare - {"jump"})
                    has_jumped = is_rising = True
                if is_rising and not held["jump"]:
                    vy, is_rising = vy * self.cut if vy < 0 else vy, False
                old = vy
                if not (has_jumped and self.first_step == "full speed"):
                    vy = min(vy + (self.gravity if vy < 0 else self.falling) * dt, self.cap)
                dx, dy = vx * dt, (old + vy) / 2 * dt if self.first_step == "exact" else vy * dt
            x += dx
            if block := self._block_at(x, y):
                x, vx = block[0 if dx > 0 else 2], 0
            y, is_grounded = y + dy, False
            if block := self._block_at(x, y):
                y, vy, is_grounded = block[1 if dy > 0 else 3], 0, dy > 0
            rows.append([(frame + 1) * dt, x, y, *map(int, held.values())])
            before = held
        return np.array(rows)


def steps_and_roofs():
    """Ledges two and three tiles high, and low ceilings."""
    ledges = [(left, -TILE * (2 + left // 400 % 2), left + 150, 1) for left in range(-1500, 3000, 400)]
    return ledges + [(left + 230, -90, left + 280, -30) for left in range(-1500, 3000, 800)]


def write(path, rows, columns=COLUMNS[:6]):
    lines = [",".join(f"{row[COLUMNS.index(name)]:.10g}" for name in columns) for row in rows]
    path.write_text("\n".join([",".join(columns), *lines, ""]))
    return path
