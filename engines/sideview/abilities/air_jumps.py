"""Further jumps in the air. Landing gives them back."""

from typing import Any

from pydantic import Field

from engines.compiling import inner
from engines.records import Int
from engines.sideview.abilities.ability import PER_FRAME, Ability, AbilityTuning, like
from engines.sideview.data import JUMP, LEFT, RIGHT, Hero, Terrain
from engines.sideview.engine_state import EngineState
from engines.sideview.envelope import Extra
from engines.sideview.movement import is_supported, launch
from levels.yaml_file import Strict


class Settings(Strict):
    air_jumps: int = Field(0, ge=0, le=8, description="Jumps that can be made before landing again")
    air_jump_height: float = Field(
        default_factory=like("jump_height"), ge=0.5, le=32, description="Tiles that a held air jump rises"
    )


class Tuning(AbilityTuning):
    speed: float
    count: Int


class AirJumper(Hero):
    air_jumps_spent: Int
    air_jumps_granted: Int


def _tune(settings: Any) -> dict[str, float]:
    return {"speed": settings.speed_to_rise(settings.air_jump_height) * PER_FRAME, "count": settings.air_jumps}


@inner
def _spent(hero: AirJumper, state: EngineState, world: Terrain) -> int:
    return 0 if is_supported(hero) else min(int(hero.air_jumps_spent), 3)


@inner
def _recover(hero: AirJumper, state: EngineState, world: Terrain) -> None:
    if is_supported(hero):
        hero.air_jumps_spent = 0


@inner
def _jump(hero: AirJumper, state: EngineState, world: Terrain) -> bool:
    tuning: Tuning = world.tuning.air_jumps
    if hero.air_jumps_spent >= tuning.count + hero.air_jumps_granted:
        return False
    launch(hero, tuning.speed, True)
    hero.air_jumps_spent += 1
    hero.is_branching = True
    return True


@inner
def _grant(hero: AirJumper, state: EngineState, world: Terrain) -> None:
    hero.air_jumps_granted = 1


def _extra(world: Terrain, is_granted: bool) -> Extra:
    tuning: Tuning = world.tuning.air_jumps
    frames = round(tuning.speed / world.motion.gravity)
    return Extra(
        tuning.count + is_granted,
        rise_speed=tuning.speed,
        button=JUMP,
        frames=frames,
        directions=(RIGHT, RIGHT, 0, LEFT),
        spent="air_jumps_spent",
    )


AIR_JUMPS = Ability(
    name="air_jumps",
    title="Double jump",
    settings=Settings,
    is_on=lambda settings: settings.air_jumps,
    turned_on={"air_jumps": 1},
    tuning=Tuning,
    tune=_tune,
    hero=AirJumper,
    first=_recover,
    in_air=_jump,
    grant=_grant,
    stance=_spent,
    pickup_glyph="j",
    extra=_extra,
    looks_far=False,
)
