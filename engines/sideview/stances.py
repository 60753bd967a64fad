"""The places and moves that the survey of fixed plans knows besides floors: walls, ladders and spin dashes."""

from math import ceil, floor

import numpy as np

from engines.compiling import inner
from engines.records import Table, concatenated
from engines.route import WALK, Mask, Survey
from engines.sideview.abilities.ladders import grab, is_ladder
from engines.sideview.abilities.walls import beside_walls, wall_touched
from engines.sideview.collision import SKIN, traits_at
from engines.sideview.data import (
    CRUMBLING,
    DASHING,
    DEADLY,
    DOWN,
    LADDER,
    NONE,
    ON_LADDER,
    ON_WALL,
    SAWN,
    SOLID,
    SPRING,
    UP,
    Terrain,
)
from engines.sideview.engine_state import EngineState
from engines.sideview.footing import brink, floor_beside, track_at
from engines.sideview.leap_finder import safest
from engines.sideview.leaps import DASH_RUN
from engines.sideview.plans import Plan
from engines.sideview.shapes import sink
from engines.sideview.survey import walks_from
from engines.sideview.terrain import measure_floors, shifted, with_sky

CRUMBLED_RISK = 60  # of a leap that works only once some blocks have gone


@inner
def _cling(state: EngineState, world: Terrain, plan: Plan, heading: int) -> int:
    """Against the wall behind. Letting go is a leap only where that wall ends."""
    hero, body = state.hero, state.hero.body
    body.x -= heading * (0.5 - body.half_width)
    hero.wall, hero.clinging = -heading, ON_WALL
    wall_goes_on = traits_at(state, world.cells, floor(body.x) - heading, floor(body.y)) & SOLID
    return NONE if not wall_touched(state, world, -heading) or (plan.hold == 0 and wall_goes_on) else 0


@inner
def _hang(state: EngineState, world: Terrain, plan: Plan, heading: int) -> int:
    """Climbing down is a leap only off the end of a ladder."""
    grab(state.hero)
    return (
        NONE if plan.buttons & DOWN and (heading < 0 or is_ladder(state, world.cells, state.hero.body.y + SKIN)) else 0
    )


def take_stance(state: EngineState, world: Terrain, plan: Plan, heading: int) -> int:
    """On the true ground. A spin dash starts a little way back from an edge, and jumps at it."""
    if plan.stance == ON_WALL:
        return _cling(state, world, plan, heading)
    if plan.stance == ON_LADDER:
        return _hang(state, world, plan, heading)
    hero, body, cells = state.hero, state.hero.body, world.cells
    column, row = floor(body.x), floor(body.y) - 1
    underfoot = sink(state, body, cells, 0.0, 1.0) if state.has_shapes else 0
    if plan.stance != DASHING:
        return 0
    run, speed = floor_beside(cells, column, row, heading), world.tuning.spin.top_speed
    if (
        run > DASH_RUN
        or brink(state, world, column, row, heading)[1]
        or underfoot & SPRING
        or track_at(cells, column, row) != NONE
    ):
        return NONE
    body.vx, body.grounded = heading * speed, True
    hero.rolling, hero.coyote = True, 1
    return int((run + 0.5) / speed)


def _free(world: Terrain) -> Mask:
    return with_sky(world.cells["traits"] & (SOLID | DEADLY | SAWN) == 0)


def _with_headroom(places: Mask, world: Terrain) -> Mask:
    for above in range(1, ceil(world.motion.height)):
        places = places & ~shifted(with_sky(world.cells["traits"] & SOLID != 0), 0, -above)
    return places


def ladder_places(world: Terrain) -> Mask:
    return _with_headroom(with_sky(world.cells["traits"] & LADDER != 0), world)


def climbs(world: Terrain, standing: Mask) -> list[Table]:
    ladders = ladder_places(world)
    return [
        walks_from(ladders & shifted(ladders | standing, 0, -1), 0, -1, needs=UP),
        walks_from((ladders | standing) & shifted(ladders, 0, 1), 0, 1, needs=DOWN),
    ]


def wall_places(world: Terrain, standing: Mask) -> Mask:
    """[place row, column]: off the floor and against a wall, with room for the body."""
    return _with_headroom(with_sky(beside_walls(world, -1) | beside_walls(world, 1)) & _free(world) & ~standing, world)


def slides(world: Terrain, standing: Mask) -> Table:
    walls = wall_places(world, standing)
    moves = walks_from(walls & shifted(walls | standing, 0, 1), 0, 1)
    moves["heading"] = np.where(with_sky(beside_walls(world, 1)).ravel()[moves["source"]], -1, 1)
    return moves


def crumbled(world: Terrain) -> Terrain:
    cells = world.cells.copy()
    cells["traits"][cells["traits"] & CRUMBLING != 0] &= ~(SOLID | CRUMBLING)
    measure_floors(cells)
    return world._replace(cells=cells)


def _drops(world: Terrain, landings: Mask) -> Table:
    """Standing on a crumbling block until it goes, where a floor lies straight below."""
    free, crumbling = _free(crumbled(world)), with_sky(world.cells["traits"] & CRUMBLING != 0)
    drops = walks_from(_free(world) & shifted(crumbling, 0, 1), 0, 1)
    for drop in drops:
        row, column = divmod(int(drop.target), free.shape[1])
        drop.target += free.shape[1] * np.argmax(landings[row:, column] | ~free[row:, column])
    return np.compress(landings.ravel()[drops["target"]], drops)


def through_crumbling(world: Terrain, whole: Survey, gone: Survey, landings: Mask) -> Survey:
    """`whole`, with the moves that are possible once the blocks have gone. Running into one is what breaks it."""
    later = gone.moves.copy()
    later["risk"] += np.where(later["plan"] == WALK, 1, CRUMBLED_RISK)
    moves = concatenated([whole.moves, later, _drops(world, landings)])
    area = None if whole.area is None or gone.area is None else whole.area | gone.area
    return whole._replace(moves=safest(moves), steps=whole.steps + gone.steps, area=area)
