"""A dash in a straight line, with no gravity while it lasts. Landing gives it back, and so does a refill."""

from math import ceil, sqrt
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from engines.compiling import inner
from engines.records import Int
from engines.route import place_of
from engines.sideview.abilities.ability import PER_FRAME, Ability, AbilityTuning, frames_in, like
from engines.sideview.data import DASH, DEVICE, DOWN, LEFT, NONE, RIGHT, UP, Hero, Terrain
from engines.sideview.engine_settings import FASTEST_RUN
from engines.sideview.engine_state import FIRST_ABILITY_DEVICE, EngineState
from engines.sideview.envelope import Extra, Help
from engines.sideview.movement import direction_of, is_supported, vertical_of
from engines.sideview.terrain import Nature, any_at
from engines.sideview.tiles.changing import take_away
from levels.legend import Role, Tile
from levels.yaml_file import Strict

MOST_SPENT = 3  # that routes tell apart
DIAGONAL = sqrt(0.5)
REFILL = Tile("dash_refill", "o", Role.EMPTY, "Gives back spent dashes, and returns after a while")


class Settings(Strict):
    air_dashes: int = Field(0, ge=0, le=8, description="Dashes that can be made before landing again")
    air_dash_distance: float = Field(4, ge=0.5, le=32, description="Tiles that a dash covers")
    air_dash_time: float = Field(0.2, ge=0.03, le=2, description="Seconds that a dash lasts")
    air_dash_directions: Annotated[Literal["2", "8"], BeforeValidator(str)] = Field(
        "2", description="Left and right only, or also up, down and diagonally"
    )
    air_dash_carry: float = Field(
        default_factory=like("walk_speed"),
        ge=0,
        le=FASTEST_RUN,
        description="Most speed across or down left after a dash",
    )
    air_dash_rise: float = Field(0, ge=0, le=FASTEST_RUN, description="Most speed upward left after a dash")
    refill_time: float = Field(2, ge=0.1, le=60, description="Seconds until a used refill comes back")


class Tuning(AbilityTuning):
    speed: float
    carry: float
    rise: float
    count: Int
    frames: Int
    refill_frames: Int
    has_eight_ways: bool


class Dasher(Hero):
    dash_x: float  # its speed
    dash_y: float
    dashes_spent: Int
    dashes_granted: Int
    dash_held: bool


def _tune(settings: Any) -> dict[str, float]:
    frames = frames_in(settings.air_dash_time)
    return {
        "speed": settings.air_dash_distance / frames,
        "carry": settings.air_dash_carry * PER_FRAME,
        "rise": settings.air_dash_rise * PER_FRAME,
        "count": settings.air_dashes,
        "frames": frames,
        "refill_frames": frames_in(settings.refill_time),
        "has_eight_ways": settings.air_dash_directions == "8",
    }


@inner
def _thirds(value: float, least: float) -> int:
    return 0 if value < -least else 2 if value > least else 1


@inner
def _stance(hero: Dasher, state: EngineState, world: Terrain) -> int:
    """The dashes spent. At a refill none are, but where the hero can go depends on how it is moving."""
    if not hero.midair_place:
        return 0 if is_supported(hero) else min(int(hero.dashes_spent), MOST_SPENT)
    slow, dash_left = world.motion.walk_speed / 3, ceil(2 * hero.dashing / world.tuning.dash.frames)
    return MOST_SPENT + 1 + (_thirds(hero.body.vx, slow) * 3 + _thirds(hero.body.vy, slow)) * 3 + int(dash_left)


@inner
def _lose_speed(hero: Dasher, tuning: Tuning) -> None:
    hero.body.vx, hero.dash_x = min(max(hero.body.vx, -tuning.carry), tuning.carry), 0.0


@inner
def _recover(hero: Dasher, state: EngineState, world: Terrain) -> None:
    if hero.dash_x != 0 and hero.dashing == 0:  # a spring or a stomp has cut it short
        _lose_speed(hero, world.tuning.dash)
    if is_supported(hero):
        hero.dashes_spent = 0


@inner
def _set_off(hero: Dasher, tuning: Tuning, action: int) -> None:
    """With no direction held, it goes the way that the hero faces."""
    down = vertical_of(action) if tuning.has_eight_ways else 0
    across = direction_of(action) or (0 if down else int(hero.facing))
    speed = tuning.speed * (DIAGONAL if across and down else 1.0)
    hero.dash_x, hero.dash_y, hero.facing = across * speed, down * speed, across or hero.facing
    hero.dashing, hero.clinging, hero.jumping = tuning.frames, 0, False
    hero.dashes_spent += 1
    if down < 0:
        hero.lift, hero.coyote = NONE, 0


@inner
def _dash(hero: Dasher, state: EngineState, world: Terrain) -> bool:
    intent, tuning, held = state.intent, world.tuning.dash, state.intent.action & DASH != 0
    if held and not hero.dash_held and hero.dashing == 0 and hero.dashes_spent < tuning.count + hero.dashes_granted:
        _set_off(hero, tuning, int(intent.action))
    is_mid_dash = 0 < hero.dashing < tuning.frames
    hero.dash_held = held and (hero.dash_held or not is_mid_dash)  # a press made in a dash waits for its end
    if hero.dashing:
        hero.body.vx, hero.body.vy = hero.dash_x, hero.dash_y
        intent.steers = intent.may_jump = intent.has_weight = False
    return False


@inner
def _run_out(hero: Dasher, state: EngineState, world: Terrain) -> None:
    body, tuning = hero.body, world.tuning.dash
    if hero.dashing:
        hero.dashing -= 1
        if hero.dashing == 0:
            _lose_speed(hero, tuning)
            body.vy, hero.is_branching = min(max(body.vy, -tuning.rise), tuning.carry), True


@inner
def _refill(hero: Dasher, state: EngineState, world: Terrain) -> None:
    column, row = int(state.device_column), int(state.device_row)
    if hero.dashes_spent > 0 and not is_supported(hero):
        hero.dashes_spent, hero.is_branching = 0, True
        hero.midair_place = place_of(column, row, world.cells.shape[1]) + 1
        take_away(state, world.cells, column, row, int(world.tuning.dash.refill_frames))


@inner
def _grant(hero: Dasher, state: EngineState, world: Terrain) -> None:
    hero.dashes_granted = 1


def _extra(world: Terrain, is_granted: bool) -> Extra:
    tuning: Tuning = world.tuning.dash
    distance, ways = tuning.speed * tuning.frames, tuning.has_eight_ways
    upward = (UP, UP, UP | RIGHT, UP | RIGHT, UP | RIGHT, UP | LEFT, DOWN | RIGHT) if ways else (RIGHT,)
    directions = (RIGHT, RIGHT, LEFT, *upward)
    uses, frames = tuning.count + is_granted, int(tuning.frames)
    return Extra(uses, distance, distance * ways, tuning.rise * ways, DASH, frames, directions, spent="dashes_spent")


def _reach(world: Terrain, help: Help) -> Help:
    near = any_at(
        world.cells["effect"] == FIRST_ABILITY_DEVICE + world.tuning.dash.number,
        (-1, 0, 1),
        range(-ceil(world.motion.height), 1),
    )
    return help.with_refills(near).with_speed(world.tuning.dash.carry)


AIR_DASH = Ability(
    name="dash",
    title="Dash",
    settings=Settings,
    is_on=lambda settings: settings.air_dashes,
    turned_on={"air_dashes": 1},
    buttons=DASH | UP | DOWN,
    tuning=Tuning,
    tune=_tune,
    hero=Dasher,
    first=_recover,
    before=_dash,
    after=_run_out,
    touch=_refill,
    grant=_grant,
    stance=_stance,
    tiles=((REFILL, Nature(DEVICE, marked_traits=0)),),
    pickup_glyph="d",
    extra=_extra,
    reach=_reach,
    looks_far=False,
)
