"""Enemies that fall, and those that keep to their floor."""

from math import floor

from engines.compiling import inner
from engines.records import Table
from engines.sideview.collision import SKIN, traits_at
from engines.sideview.data import FLOOR, NONE, SLOPE, Actor, Body, SideViewState
from engines.sideview.gait import go_across, go_down, go_up
from engines.sideview.movement import has_fallen_out
from engines.state import FRAMES_PER_SECOND

ACTOR_GRAVITY = 45 / FRAMES_PER_SECOND**2
ACTOR_FALL_CAP = 20 / FRAMES_PER_SECOND


@inner
def drop(state: SideViewState, cells: Table, body: Body) -> None:
    """One frame of plain vertical motion."""
    if body.grounded and body.vy == 0:
        below = traits_at(state, cells, int(body.x), int(body.y))
        if below & FLOOR and not below & SLOPE:
            return  # it rests, as most do
    body.vy = min(body.vy + ACTOR_GRAVITY, ACTOR_FALL_CAP)
    if body.vy >= 0:
        body.grounded = go_down(state, body, cells, body.vy) != 0
        stopped = body.grounded
    else:
        body.grounded = False
        stopped = go_up(state, body, cells, -body.vy) != NONE
    if stopped:
        body.vy = 0.0


@inner
def _has_floor_ahead(state: SideViewState, cells: Table, actor: Actor) -> bool:
    """A slope a row down counts."""
    body = actor.body
    column, row = floor(body.x + actor.facing * body.half_width / 2), floor(body.y + SKIN)
    return bool(
        traits_at(state, cells, column, row) & FLOOR
        or traits_at(state, cells, column, row + 1) & SLOPE
        or body.y > row + SKIN
    )


@inner
def patrol(state: SideViewState, cells: Table, actor: Actor, speed: float) -> None:
    """Walk along the floor, turning at walls and ledges."""
    body = actor.body
    x, y, was_grounded = body.x, body.y, body.grounded
    body.vx = actor.facing * speed * was_grounded
    turns = go_across(state, body, cells, body.vx)
    body.vy = min(body.vy + ACTOR_GRAVITY, ACTOR_FALL_CAP)
    body.grounded = go_down(state, body, cells, body.vy) != 0
    if body.grounded:
        body.vy = 0.0
    if was_grounded and not (body.grounded and _has_floor_ahead(state, cells, actor)):
        body.x, body.y, body.vy, body.grounded, turns = x, y, 0.0, True, True
    if turns:
        actor.facing = -actor.facing
    actor.gone = actor.gone or has_fallen_out(body, cells)
