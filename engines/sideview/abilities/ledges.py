"""Pulling up onto a ledge that the hero pushes against, or onto a one-way floor that a jump nearly clears."""

from math import ceil, floor
from typing import Any

from pydantic import Field

from engines.compiling import inner
from engines.records import Int, Table
from engines.sideview.abilities.ability import Ability, AbilityTuning, frames_in
from engines.sideview.collision import SKIN, traits_at
from engines.sideview.data import FLOOR, HIDDEN, LADDER, NONE, ONE_WAY, SLOPE, SOLID, Hero, Terrain
from engines.sideview.engine_state import EngineState
from engines.sideview.envelope import Extra
from engines.sideview.gait import go_across, go_up
from engines.sideview.movement import direction_of
from levels.yaml_file import Strict

TOUCH = 0.05  # tiles from a wall


class Settings(Strict):
    ledge_grab: bool = Field(False, description="The player pulls up onto a ledge by pushing against it")
    ledge_reach: float = Field(1, ge=0.1, le=4, description="Tiles above the feet that a ledge can be")
    ledge_time: float = Field(0.25, ge=0.08, le=2, description="Seconds that pulling up from that far takes")


class Tuning(AbilityTuning):
    reach: float
    speed: float


class LedgeClimber(Hero):
    pull_up_x: float
    ledge_row: Int
    ledge_side: Int  # 0 for a floor overhead
    is_pulling_up: bool


def _tune(settings: Any) -> dict[str, float]:
    return {"reach": settings.ledge_reach, "speed": settings.ledge_reach / frames_in(settings.ledge_time)}


@inner
def _is_open(state: EngineState, cells: Table, column: int, top_row: int, bottom_row: int) -> bool:
    for row in range(top_row, bottom_row):  # noqa: SIM110 (numba has no generator expressions)
        if traits_at(state, cells, column, row) & (SOLID | HIDDEN):
            return False
    return True


@inner
def _reach_for(hero: LedgeClimber, state: EngineState, world: Terrain, side: int, holds: int) -> None:
    """Begin to pull up, if a tile with these traits is in reach and the body fits on top of it."""
    body, cells = hero.body, world.cells
    own, column = floor(body.x), floor(body.x + side * (body.half_width + TOUCH))
    if not 0 <= column < cells.shape[1] or (side and column == own):
        return
    for row in range(ceil(body.y - world.tuning.ledges.reach - SKIN), ceil(body.y - SKIN)):
        head_row = row - ceil(body.height)
        is_ledge = traits_at(state, cells, column, row) & (FLOOR | SLOPE | LADDER) == holds
        if (
            is_ledge
            and _is_open(state, cells, column, head_row, row)
            and _is_open(state, cells, own, head_row, floor(body.y - SKIN))
        ):
            hero.pull_up_x, hero.ledge_row, hero.ledge_side, hero.is_pulling_up = body.x, row, side, True
            return


@inner
def _grab(hero: LedgeClimber, state: EngineState, world: Terrain) -> None:
    side = direction_of(state.intent.action)
    if hero.body.vy >= 0 and hero.dashing == 0 and hero.stunned == 0:
        if side:
            _reach_for(hero, state, world, side, SOLID)
        if state.intent.was_rising and not (hero.is_pulling_up or hero.body.grounded):
            _reach_for(hero, state, world, 0, ONE_WAY)


@inner
def _pull_up(hero: LedgeClimber, state: EngineState, world: Terrain) -> bool:
    body = hero.body
    if not hero.is_pulling_up or hero.jumping or body.vy < 0 or body.x != hero.pull_up_x:  # thrown off, or teleported
        hero.is_pulling_up = False
        return False
    body.vx, body.vy, body.grounded, hero.lift = 0.0, 0.0, False, NONE
    hero.clinging = hero.wall = hero.coyote = hero.underfoot = 0
    hero.air_frames += 1
    is_blocked = (
        go_up(state, body, world.cells, max(min(world.tuning.ledges.speed, body.y - hero.ledge_row), 0.0)) != NONE
    )
    hero.is_pulling_up = not is_blocked and body.y > hero.ledge_row + SKIN / 2
    if not (hero.is_pulling_up or is_blocked):
        body.y = hero.ledge_row
        go_across(state, body, world.cells, hero.ledge_side * (body.half_width + TOUCH))
    return True


LEDGES = Ability(
    name="ledges",
    title="Pull up onto ledges",
    settings=Settings,
    is_on=lambda settings: settings.ledge_grab,
    turned_on={"ledge_grab": True},
    tuning=Tuning,
    tune=_tune,
    hero=LedgeClimber,
    before=_pull_up,
    after=_grab,
    pickup_glyph="l",
    extra=lambda world, is_granted: Extra(1, up=world.tuning.ledges.reach),
    looks_far=False,
)
