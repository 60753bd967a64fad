"""Rolling, the spin dash, and curling into a ball on every jump. The figures are PEAK's."""

from typing import Any

from pydantic import Field

from engines.compiling import inner
from engines.sideview.abilities.ability import PER_FRAME, Ability, AbilityTuning
from engines.sideview.data import DOWN, JUMP, LEFT, RIGHT, Hero, Terrain
from engines.sideview.engine_state import EngineState
from engines.sideview.envelope import Help
from engines.sideview.movement import approach, direction_of
from engines.sideview.scripts import SPIN_CHARGE, TAP_FRAMES, Inputs, apex_frames
from engines.state import FRAMES_PER_SECOND
from levels.yaml_file import Strict

ROLL_FROM, ROLL_UNTIL = 1.875 / FRAMES_PER_SECOND, 0.9375 / FRAMES_PER_SECOND  # speeds


class Settings(Strict):
    spin: bool = Field(False, description="Down rolls or charges a spin dash, and a roll or a jump beats enemies")
    roll_friction: float = Field(6.25, ge=0, le=2400, description="Friction while rolling")
    dash_speed: float = Field(9.375, ge=1, le=30, description="Tiles a second of a spin dash before any tap")
    dash_per_tap: float = Field(1.875, ge=0, le=30, description="What each tap of jump adds to it")
    top_dash_speed: float = Field(17.5, ge=1, le=30, description="The most that taps can make it")


class Tuning(AbilityTuning):
    friction: float
    dash_speed: float
    per_tap: float
    top_speed: float


class Spinner(Hero):
    charge: float  # the speed that a spin dash has stored
    crouching: bool


def _tune(settings: Any) -> dict[str, float]:
    return {
        "friction": settings.roll_friction * PER_FRAME * PER_FRAME,
        "dash_speed": settings.dash_speed * PER_FRAME,
        "per_tap": settings.dash_per_tap * PER_FRAME,
        "top_speed": max(settings.top_dash_speed, settings.dash_speed) * PER_FRAME,
    }


@inner
def _crouch(hero: Spinner, tuning: Tuning, action: int) -> bool:
    """Down rolls a moving hero and stops a slow one, whose taps of jump then store a dash. True while it crouches."""
    body = hero.body
    if body.grounded and action & DOWN and not hero.rolling:
        hero.rolling = abs(body.vx) > ROLL_FROM
        if not hero.rolling:
            if action & JUMP and not hero.jump_held:
                hero.charge = min(max(hero.charge, tuning.dash_speed) + tuning.per_tap, tuning.top_speed)
            hero.jump_held, hero.buffered, body.vx = action & JUMP != 0, 0, 0.0
            hero.facing = direction_of(action) or hero.facing
            return True
    if hero.charge > 0 and body.grounded:
        body.vx, hero.rolling = hero.facing * hero.charge, True
    hero.charge = 0.0
    return False


@inner
def _roll(hero: Spinner, state: EngineState, world: Terrain) -> bool:
    intent, body = state.intent, hero.body
    if hero.dashing:
        return False
    hero.crouching = _crouch(hero, world.tuning.spin, int(intent.action))
    if hero.crouching:
        intent.steers = intent.may_jump = False
    elif hero.rolling and body.grounded:
        body.vx = approach(body.vx, 0.0, world.tuning.spin.friction)
        hero.rolling, intent.steers = abs(body.vx) >= ROLL_UNTIL, False
    return False


@inner
def _curl(hero: Spinner, state: EngineState, world: Terrain) -> None:
    if hero.stunned:
        hero.charge = 0.0
    if state.intent.has_jumped:
        hero.curled, hero.rolling = True, False
    if hero.air_frames == 0:
        hero.rolling = hero.rolling and hero.body.grounded  # a spring unrolls it
        hero.curled = hero.rolling or hero.charge > 0


def _inputs(world: Terrain) -> Inputs:
    """Face the way, charge, let go, and jump a moment later."""
    apex = apex_frames(world.motion)
    return Inputs(
        from_rest=tuple(
            (*SPIN_CHARGE, (RIGHT, roll), (RIGHT | JUMP, round(hold * apex)), (then, 1))
            for roll in (TAP_FRAMES, 8)
            for hold in (0.4, 1.3)
            for then in (RIGHT, LEFT)
        )
    )


def _reach(world: Terrain, help: Help) -> Help:
    return help.with_speed(world.tuning.spin.top_speed)


SPIN = Ability(
    name="spin",
    title="Roll and spin dash",
    settings=Settings,
    is_on=lambda settings: settings.spin,
    turned_on={"spin": True},
    buttons=DOWN,
    tuning=Tuning,
    tune=_tune,
    hero=Spinner,
    before=_roll,
    after=_curl,
    pickup_glyph="q",
    inputs=_inputs,
    reach=_reach,
    looks_far=False,
)
