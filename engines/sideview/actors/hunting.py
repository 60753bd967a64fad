"""Enemies that come after the hero."""

from math import floor, sqrt

from engines.compiling import inner
from engines.records import Table
from engines.sideview.collision import SKIN, is_walled, traits_at
from engines.sideview.data import FLOOR, Actor, Body
from engines.sideview.engine_state import EngineState, Kind
from engines.sideview.gait import go_across, go_down, go_up
from engines.sideview.patrol import ACTOR_GRAVITY, drop

JUMP_FRAMES = 96  # between the jumps of one that hops
LONGEST_DROP = 8  # rows


@inner
def has_floor_below(state: EngineState, cells: Table, column: int, row: int, depth: int) -> bool:
    for below in range(row, row + depth + 1):  # noqa: SIM110 (numba has no generator expressions)
        if traits_at(state, cells, column, below) & FLOOR:
            return True
    return False


@inner
def back_out_of_walls(state: EngineState, cells: Table, body: Body) -> None:
    """One that is larger than its tile may start partly inside another. Wedged in, it stays where it is."""
    left, right = floor(body.x - body.half_width + SKIN), floor(body.x + body.half_width - SKIN)
    is_left_walled, is_right_walled = is_walled(state, cells, body, left), is_walled(state, cells, body, right)
    if is_left_walled != is_right_walled and not is_walled(state, cells, body, floor(body.x)):
        body.x = left + 1 + body.half_width if is_left_walled else right - body.half_width


@inner
def hunt(state: EngineState, cells: Table, actor: Actor, kind: Kind) -> None:
    """On foot. It never leaves the level: it takes no step over a long drop, and hovers if drawn over nothing."""
    body, across = actor.body, state.hero.body.x - actor.body.x
    back_out_of_walls(state, cells, body)
    if not has_floor_below(state, cells, floor(body.x), floor(body.y), len(cells)):
        return
    if body.grounded:
        actor.facing = actor.facing if abs(across) < 1 else 1 if across > 0 else -1
        if actor.timer % JUMP_FRAMES == 0 and not is_walled(state, cells, body, floor(body.x)):
            body.vy = -sqrt(2 * ACTOR_GRAVITY * kind.hop_height)
    body.vx = actor.facing * kind.speed
    is_blocked = is_walled(state, cells, body, floor(body.x + body.vx + actor.facing * body.half_width))
    if not has_floor_below(state, cells, floor(body.x + body.vx), floor(body.y), LONGEST_DROP):
        body.vx = 0.0
    elif state.has_shapes:
        body.vx *= not go_across(state, body, cells, body.vx)
    elif is_blocked:
        body.vx = 0.0
    else:
        body.x += body.vx
    drop(state, cells, body)


@inner
def home_in(state: EngineState, cells: Table, actor: Actor, kind: Kind) -> None:
    """Through the air, straight at the hero."""
    body, hero = actor.body, state.hero.body
    across, down = hero.x - body.x, hero.y - body.y
    share = kind.speed / max(sqrt(across * across + down * down), 1.0)
    body.vx, body.vy, actor.facing = across * share, down * share, 1 if across > 0 else -1
    go_across(state, body, cells, body.vx)
    if body.vy >= 0:
        go_down(state, body, cells, body.vy)
    else:
        go_up(state, body, cells, -body.vy)
