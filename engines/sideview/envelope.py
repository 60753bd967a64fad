"""The model behind `no-route`: an outer bound on where the hero can get.

From each perch (a floor, a lift's track, an enemy's head) it floods the open cells under the arc of the best
possible jump: at top speed from the first frame, from the very edge, at the end of coyote time, and free to
bend around anything in the way. Enemies never hurt and time never runs out.
"""

from dataclasses import dataclass, replace
from math import ceil, inf
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from engines.compiling import entry, inner
from engines.graph import UNREACHED, distances_to
from engines.records import Int, Record, Table, new, table
from engines.route import CHECK, Bounds, Mask
from engines.sideview.collision import SKIN
from engines.sideview.data import (
    ABYSS,
    DEADLY,
    FLOOR,
    FLOOR_SPIKES,
    FULL_SPIKES,
    GOAL,
    HANGING_SPIKES,
    LADDER,
    NONE,
    ONE_WAY,
    PERCENT,
    POINTED,
    SLOPE,
    SOLID,
    SPRING,
    Terrain,
)
from engines.sideview.terrain import SWEEP_SAMPLES, any_at, swept_by, with_sky

Heights = NDArray[np.float64]  # [place row, column] -> the least y of the feet; infinite for never

FALLING, JUMPING, SPRUNG, REFILLED = range(4)
MOST_VISITS = 60_000_000  # past this the model gives up, which is never wrong
VISITS_AT_A_TIME = 2_000_000
MOST_LINKS = 4_000_000
SLACK_FRAMES = 1
ROUNDING = 1e-9  # tiles
DRAGGED_CAP = 0.95  # of the speed at which drag would cancel gravity, which a fall never quite reaches


class Extra(NamedTuple):
    """A move that is made in the air, in tiles and frames."""

    uses: int  # before landing again
    across: float = 0  # the most that it adds by itself
    up: float = 0
    rise_speed: float = 0  # with which the flight then goes on
    button: int = 0  # 0 if it needs no press
    frames: int = 0  # for which the button and a direction are held
    directions: tuple[int, ...] = ()  # to try with it, the likelier ones repeated; RIGHT is forward
    spent: str = ""  # the hero's field that counts the uses so far, if it has one


class Flier(NamedTuple):
    """Upper limits on a body's flight, in tiles and frames."""

    speed: float
    gravity: float
    fall_gravity: float
    fall_cap: float
    jump_speed: float
    spring_speed: float
    coyote_frames: int
    width: float
    height: float
    extras: tuple[Extra, ...] = ()
    fall_drag: float = 0


@dataclass(frozen=True)
class Help:
    """What a game's own rules could do for the hero."""

    breakable: Mask  # [row, column]
    bounces: Heights  # whatever else can be jumped from
    boosts: Mask | bool = False  # [place row, column]: where that jump is at `boost_speed`
    boost_speed: float = 0
    top_speed: float = 0  # these three count if they exceed the usual ones
    jump_speed: float = 0
    coyote_frames: int = 0
    fatal: Mask | bool = False  # [row, column]: the feet cannot be there and live
    no_rest: Mask | bool = False  # [row, column]: a floor under this cell cannot be jumped from
    refills: Mask | bool = False  # [row, column]: with its feet here, the hero may get its extras back
    extras: tuple[Extra, ...] = ()
    least_height: float = inf  # of the body, if it can be lower than usual
    one_ways_hold: bool = False  # nothing takes the hero down through one, except a ladder

    def with_perches(self, heights: Heights, boost_speed: float = 0) -> Self:
        boosts = self.boosts | (np.isfinite(heights) & (boost_speed > 0))
        bounces, boost_speed = np.minimum(self.bounces, heights), max(self.boost_speed, boost_speed)
        return replace(self, bounces=bounces, boosts=boosts, boost_speed=boost_speed)

    def with_refills(self, cells: Mask) -> Self:
        return replace(self, refills=self.refills | cells).with_perches(cell_tops(cells))

    def with_speed(self, speed: float) -> Self:
        return replace(self, top_speed=max(self.top_speed, speed))

    def with_grace(self, frames: int) -> Self:
        return replace(self, coyote_frames=max(self.coyote_frames, frames))


class Perch(Record):
    """A run of cells from which flights start alike."""

    y: float
    row: Int  # a place row
    first: Int
    last: Int
    launch: Int
    reached: bool
    wins: bool


class Spot(Record):
    highest: float  # the least y of the feet here
    perch: Int
    visitor: Int  # the last perch whose flood came here, from 1
    exit: Int  # plus one: the place to which a body that touches this is taken
    holds: bool  # the feet cannot go on down from here
    open: bool  # the feet can be here
    solid: bool
    goal: bool
    touched: bool


class Flood(Record):
    height: float
    sag: Int  # rows below its perch from which a flight can still rise
    visits: Int
    links: Int
    queued: Int
    done: Int


class Ground(NamedTuple):
    spots: Table
    perches: Table
    arcs: NDArray[np.float64]  # [launch, columns from the perch] -> the most that the feet can be above it
    links: NDArray[np.int32]  # pairs of perches: from, to
    queue: NDArray[np.int32]
    stack: NDArray[np.int32]


@inner
def _ceiling(ground: Ground, perch: Perch, column: int) -> float:
    return float(perch.y - ground.arcs[perch.launch, max(perch.first - column, column - perch.last, 0)])


@inner
def _land(ground: Ground, flood: Flood, source: int, target: int) -> None:
    is_repeat = flood.links > 0 and ground.links[flood.links - 1, 0] == source
    if target == source or (is_repeat and ground.links[flood.links - 1, 1] == target):
        return
    if flood.links < len(ground.links):
        ground.links[flood.links, 0], ground.links[flood.links, 1] = source, target
        flood.links += 1
    if not ground.perches[target].reached:
        ground.perches[target].reached = True
        ground.queue[flood.queued] = target
        flood.queued += 1


@inner
def _touch(ground: Ground, flood: Flood, index: int, column: int, row: int) -> None:
    """Mark all that a body could overlap with its feet in this cell."""
    spots, perch = ground.spots, ground.perches[index]
    for beside in range(max(column - 1, 0), min(column + 2, spots.shape[1])):
        head = max(_ceiling(ground, perch, beside), row - 1.0) - flood.height
        above = row
        while above >= 0 and above > head and not spots[above, beside].solid:
            spots[above, beside].touched = True
            perch.wins |= spots[above, beside].goal
            if spots[above, beside].exit:
                exit_row, exit_column = divmod(spots[above, beside].exit - 1, spots.shape[1])
                _land(ground, flood, index, int(spots[exit_row, exit_column].perch))
            above -= 1


@inner
def _flood_from(ground: Ground, flood: Flood, index: int) -> None:
    spots, stack, perch = ground.spots, ground.stack, ground.perches[index]
    rows, columns = spots.shape
    size = 0
    for column in range(perch.first, perch.last + 1):
        spots[perch.row, column].visitor = index + 1
        stack[size] = perch.row * columns + column
        size += 1
    while size:
        size -= 1
        row, column = divmod(int(stack[size]), columns)
        spot = spots[row, column]
        flood.visits += 1
        spot.highest = min(spot.highest, _ceiling(ground, perch, column))
        _touch(ground, flood, index, column, row)
        if spot.perch != NONE:
            _land(ground, flood, index, int(spot.perch))
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            x, y = column + dx, row + dy
            can_go = row <= perch.row + flood.sag if dy < 0 else dy == 0 or not spot.holds
            if 0 <= x < columns and 0 <= y < rows and can_go:
                # The floor of place row y is at height y. A body is in the last row until its head has left.
                lowest = y + SKIN + (flood.height if y == rows - 1 else 0.0)
                is_new = spots[y, x].open and spots[y, x].visitor != index + 1
                if is_new and _ceiling(ground, perch, x) <= lowest:
                    spots[y, x].visitor = index + 1
                    stack[size] = y * columns + x
                    size += 1


@entry
def _explore(spots: Table, ground: Ground, flood: Flood, until_visit: int) -> bool:
    """Go on flooding from each queued perch and each that they lead to. False if that would take too long."""
    while flood.done < flood.queued and flood.visits < until_visit:
        _flood_from(ground, flood, int(ground.queue[flood.done]))
        flood.done += 1
        if flood.visits > MOST_VISITS or flood.links == len(ground.links):
            return False
    return True


def _descent(flier: Flier, rise_speed: float) -> NDArray[np.float64]:
    """For each frame until the fall is fastest, the most that the feet can be above their start, then or later."""
    heights, vy = [0.0], -rise_speed
    while vy < flier.fall_cap:
        vy = min(vy + (flier.gravity if vy < 0 else flier.fall_gravity - flier.fall_drag * vy), flier.fall_cap)
        heights.append(heights[-1] - vy)
    return np.asarray(np.maximum.accumulate(heights[::-1])[::-1])


def _arc(flier: Flier, rise_speed: float, columns: int, spare_uses: int = 0) -> NDArray[np.float64]:
    """For each column from a perch, the most that the feet can be above it on getting there or later.

    Each extra starts a new flight. At best, the frames of all the flights are spent in order of least fall.
    """
    extras = [extra for extra in flier.extras for _ in range(extra.uses + spare_uses * (extra.across > 0))]
    flights = [_descent(flier, speed) for speed in (rise_speed, *(extra.rise_speed for extra in extras))]
    top = sum(flight[0] for flight in flights) + sum(extra.up for extra in extras)
    heights = top - np.cumsum([0, *np.sort(np.concatenate([-np.diff(flight) for flight in flights]))])
    distances = np.arange(columns) - 1 - flier.width - sum(extra.across for extra in extras)
    frames = np.floor(distances / flier.speed) - flier.coyote_frames - SLACK_FRAMES
    known = np.clip(frames, 0, len(heights) - 1).astype(int)
    return np.asarray(heights[known] - np.maximum(frames - known, 0) * flier.fall_cap + ROUNDING)


def _perches(heights: Heights, launches: NDArray[np.int64]) -> tuple[Table, NDArray[np.int64]]:
    """The runs of equal height and launch, and each cell's run."""
    is_perch = np.isfinite(heights)
    same = (heights[:, 1:] == heights[:, :-1]) & (launches[:, 1:] == launches[:, :-1])
    begins = is_perch & ~np.pad(same, ((0, 0), (1, 0)))
    perches = table(Perch, int(begins.sum()))
    perches["row"], perches["first"] = np.nonzero(begins)
    perches["last"] = np.nonzero(is_perch & ~np.pad(same, ((0, 0), (0, 1))))[1]
    perches["y"], perches["launch"] = heights[begins], launches[begins]
    return perches, np.where(is_perch, begins.cumsum().reshape(begins.shape) - 1, NONE)


def explore(spots: Table, flier: Flier, perch_heights: Heights, launches: Any, starts: Heights) -> Ground | None:
    """Fill in the spots that a body can reach from the finite cells of `starts`. None if that is too much work.

    `launches` says how a flight from each perch begins.
    """
    is_start = np.isfinite(starts)
    launches = np.where(np.isfinite(perch_heights), launches, FALLING)
    arrivals = starts.copy()
    exits = spots["exit"][spots["exit"] > 0] - 1
    arrivals.flat[exits] = np.minimum(arrivals.flat[exits], exits // spots.shape[1])
    perches, spots["perch"] = _perches(np.minimum(perch_heights, arrivals), launches)
    spots["highest"] = np.inf
    fastest = max(flier.jump_speed, flier.spring_speed)
    # A dash that is refilled on its way goes on.
    arcs = [
        _arc(flier, speed, spots.shape[1], spare)
        for speed, spare in ((0, 0), (flier.jump_speed, 0), (fastest, 0), (fastest, 1))
    ]
    first = np.unique(spots["perch"][is_start])
    perches["reached"][first] = True
    queue = np.resize(first, len(perches)).astype(np.int32)
    links, stack = np.empty((MOST_LINKS, 2), np.int32), np.empty(spots.size, np.int32)
    ground = Ground(spots, perches, np.array(arcs), links, queue, stack)
    fastest_fall = flier.fall_cap / (DRAGGED_CAP if flier.fall_drag else 1)
    sag = 1 + ceil(min(flier.fall_gravity * (flier.coyote_frames + 1), fastest_fall) * flier.coyote_frames)
    flood = new(Flood, height=flier.height, sag=len(spots) if flier.extras else sag, queued=len(first))
    while flood.done < flood.queued:
        CHECK.get()()
        if not _explore(spots, ground, flood, flood.visits + VISITS_AT_A_TIME):
            return None
    return ground._replace(links=links[: flood.links])


def open_spots(world: Terrain, breakable: Mask) -> tuple[Table, Heights]:
    """The level with every changeable tile both there and not, and the height of each floor."""
    traits = world.cells["traits"]
    spots = table(Spot, (len(traits) + 1, traits.shape[1]))
    spots["solid"] = with_sky((traits & SOLID != 0) & ~breakable)
    spots["open"] = ~spots["solid"]
    over_floor = np.pad((traits | world.cells["marked_traits"]) & FLOOR != 0, ((0, 1), (0, 0)))
    return spots, np.where(over_floor & spots["open"], np.arange(len(spots))[:, None], np.inf)


def cell_tops(cells: Mask, depth: int = 0) -> Heights:
    """Perches at the top of these cells, and of those up to `depth` below them."""
    near = any_at(with_sky(cells), (0,), range(-depth, 1))
    return np.where(near, np.arange(len(near))[:, None] - 1.0, np.inf)


def _lift_heights(world: Terrain) -> Heights:
    heights = np.full((len(world.cells) + 1, world.cells.shape[1]), np.inf)
    for lift in world.lifts:
        columns, ys = swept_by(lift)
        between_samples = 1 / SWEEP_SAMPLES if np.ptp(ys) else 0
        np.minimum.at(heights, (np.ceil(ys - SKIN).astype(int), columns), ys - between_samples)
    return heights


def _hero_spots(world: Terrain, help: Help) -> tuple[Table, Heights]:
    motion, cells, traits = world.motion, world.cells, world.cells["traits"]
    spots, floors = open_spots(world, help.breakable)
    floors[with_sky((traits & DEADLY & ~HANGING_SPIKES != 0) | help.no_rest)] = np.inf
    height = min(motion.height, help.least_height)
    # A small, fast body can pass between two deadly corners from one frame to the next, which a flood cannot.
    bursts = [extra.across / max(extra.frames, 1) for extra in help.extras]
    fastest_rise = max(
        motion.jump_speed, motion.spring_speed, help.boost_speed, *(it.rise_speed for it in help.extras), *bursts
    )
    cuts_corners = max(motion.run_speed, help.top_speed, *bursts) + motion.belt_speed >= 2 * motion.half_width
    cuts_corners |= max(motion.fall_cap, fastest_rise) >= 1
    blocked = spots["solid"] | with_sky(traits & (FULL_SPIKES | ABYSS) != 0) & (not cuts_corners)
    spots["open"] = ~blocked
    spots["open"][1:] &= ~np.asarray(help.fatal)
    for above in range(1, ceil(height)):
        spots["open"][above:-1] &= ~blocked[: -above - 1]
    if not cuts_corners:
        is_too_low = (traits & (FLOOR_SPIKES | POINTED) == FLOOR_SPIKES) & (height > 1 - cells["spike_depth"] / PERCENT)
        spots["open"][1:] &= ~(is_too_low & blocked[:-1])
    spots["holds"][:-1] = (
        (traits & (ONE_WAY | LADDER | SLOPE) == ONE_WAY) & (cells["mark"] == NONE) & help.one_ways_hold
    )
    spots["exit"][1:] = cells["exit"] + 1
    return spots, floors


def hero_bounds(world: Terrain, spawn: tuple[int, int], help: Help, goals: Mask | None = None) -> Bounds | None:
    """`goals` are the cells that count as a win, if not the level's own."""
    motion, traits = world.motion, world.cells["traits"]
    spots, floors = _hero_spots(world, help)
    goals = traits & GOAL != 0 if goals is None else goals
    spots["goal"] = np.vstack([goals[:1], goals])
    heights = np.where(spots["open"], np.minimum.reduce([floors, _lift_heights(world), help.bounces]), np.inf)
    starts = np.full(spots.shape, np.inf)
    starts[spawn[1] + 1, spawn[0]] = spawn[1] + 1
    flier = Flier(
        max(motion.run_speed, help.top_speed),
        motion.gravity,
        motion.fall_gravity,
        min(motion.fall_cap, DRAGGED_CAP * motion.fall_gravity / motion.fall_drag if motion.fall_drag else inf),
        max(motion.jump_speed, help.jump_speed),
        max(motion.spring_speed, help.boost_speed),
        int(max(motion.coyote_frames, help.coyote_frames)),
        2 * motion.half_width,
        motion.height,
        help.extras,
        motion.fall_drag,
    )
    launches = np.where(np.pad(traits & SPRING != 0, ((0, 1), (0, 0))) | help.boosts, SPRUNG, JUMPING)
    launches[1:][np.broadcast_to(help.refills, traits.shape)] = REFILLED
    ground = explore(spots, flier, heights, launches, starts)
    if ground is None:
        return None
    sources, targets = ground.links.T
    can_win = distances_to(np.where(ground.perches["wins"], 0, UNREACHED), sources, targets, 1) != UNREACHED
    is_dead_end = np.append(ground.perches["reached"] & ~can_win, False)  # the last stands for NONE
    return Bounds(bool(can_win.any()), spots["touched"][1:].copy(), is_dead_end[spots["perch"]].ravel())
