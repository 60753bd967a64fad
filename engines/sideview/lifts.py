"""Moving platforms. They hold the hero from above only, and their place follows from the clock."""

from math import floor

from engines.compiling import inner
from engines.sideview.collision import SKIN
from engines.sideview.data import NONE, Hero, Lift, Terrain


@inner
def lift_position(lift: Lift, clock: int) -> tuple[float, float]:
    phase = clock % (2 * lift.frames_each_way)
    share = min(phase, 2 * lift.frames_each_way - phase) / lift.frames_each_way
    return lift.x + lift.travel_x * share, lift.y + lift.travel_y * share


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
        was_above = body.y <= lift_position(lift, clock - 1)[1] + SKIN
        if over and was_above and (body.y + body.vy >= top or (hero.lift == index and body.vy >= 0)):
            return index
    return NONE
