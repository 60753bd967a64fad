"""Moving platforms. They hold the hero from above only, and their place follows from the clock."""

from collections.abc import Sequence
from math import ceil, floor, sqrt

from engines.compiling import inner
from engines.sideview.collision import LONGEST_STEP, SKIN
from engines.sideview.data import NONE, Hero, Lift, Path, Shuttle, Terrain
from engines.state import FRAMES_PER_SECOND


def frames_for(across: float, down: float, speed: float) -> int:
    """`speed` is in tiles a second."""
    return max(ceil(sqrt(across * across + down * down) / speed * FRAMES_PER_SECOND), 1)


def lay_path(path: Path, points: Sequence[tuple[float, float]], speed: float, phase: float = 0) -> None:
    path.count = len(points)
    for index, (x, y) in enumerate(points[1:], 1):
        path.xs[index], path.ys[index] = x - points[0][0], y - points[0][1]
        frames = frames_for(x - points[index - 1][0], y - points[index - 1][1], speed)
        path.arrivals[index] = path.arrivals[index - 1] + frames
    path.head_start = round(phase * period_of(path))


@inner
def period_of(path: Path) -> int:
    return int(path.arrivals[path.count - 1])


@inner
def offset_along(path: Path, clock: int) -> tuple[float, float]:
    phase, to = (clock + path.head_start) % period_of(path), 1
    while path.arrivals[to] <= phase:
        to += 1
    share = (phase - path.arrivals[to - 1]) / (path.arrivals[to] - path.arrivals[to - 1])
    x, y = path.xs[to - 1], path.ys[to - 1]
    return x + (path.xs[to] - x) * share, y + (path.ys[to] - y) * share


@inner
def shuttle_position(shuttle: Shuttle, clock: int) -> tuple[float, float]:
    phase = clock % (2 * shuttle.frames_each_way)
    share = min(phase, 2 * shuttle.frames_each_way - phase) / shuttle.frames_each_way
    return shuttle.x + shuttle.travel_x * share, shuttle.y + shuttle.travel_y * share


@inner
def lift_position(lift: Lift, clock: int) -> tuple[float, float]:
    if lift.path.count == 0:
        return shuttle_position(lift, clock)
    across, down = offset_along(lift.path, clock)
    return lift.x + across, lift.y + down


@inner
def first_lift_near(world: Terrain, x: float) -> int:
    """No earlier lift ever comes as far right as the column before `x`."""
    return int(world.columns[min(max(floor(x) - 1, 0), len(world.columns) - 1)].first_lift)


@inner
def lift_underfoot(hero: Hero, world: Terrain, clock: int) -> int:
    """The lift that catches or keeps the hero this frame, or NONE."""
    body = hero.body
    for index in range(first_lift_near(world, body.x), len(world.lifts)):
        lift = world.lifts[index]
        if lift.leftmost > body.x + body.half_width:
            break
        left, top = lift_position(lift, clock)
        over = left - body.half_width < body.x < left + lift.width + body.half_width
        last_top = lift_position(lift, clock - 1)[1]
        was_above = body.y <= last_top + SKIN and abs(top - last_top) < LONGEST_STEP  # or it has gone back to its start
        if over and was_above and (body.y + body.vy >= top or (hero.lift == index and body.vy >= 0)):
            return index
    return NONE
