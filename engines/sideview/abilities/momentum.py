"""Speed above the top of a run is kept while its direction is held, and slopes add to it."""

from math import sqrt
from typing import Any

from pydantic import Field

from engines.compiling import inner
from engines.sideview.abilities.ability import PER_FRAME, Ability, AbilityTuning
from engines.sideview.data import SLOPE, SPRINT, Hero, Terrain
from engines.sideview.engine_state import EngineState
from engines.sideview.envelope import Help
from engines.sideview.movement import direction_of
from levels.yaml_file import Strict

ROLLING_PULL = 1.5  # times a slope's pull
DOWNHILL_GAIN = 1.25  # slopes take the hero to at most this times its top speed on the flat


class Settings(Strict):
    momentum: bool = Field(False, description="Extra speed is kept while its direction is held, and slopes add to it")
    slope_pull: float = Field(2.75, ge=0, le=100, description="Acceleration down a slope, times its sine")


class Tuning(AbilityTuning):
    slope_pull: float
    top_speed: float


def _tune(settings: Any) -> dict[str, float]:
    fastest = max(settings.run_speed, settings.spin * max(settings.top_dash_speed, settings.dash_speed))
    return {"slope_pull": settings.slope_pull * PER_FRAME * PER_FRAME, "top_speed": DOWNHILL_GAIN * fastest * PER_FRAME}


@inner
def _keep_speed(hero: Hero, state: EngineState, world: Terrain) -> bool:
    intent, motion, direction = state.intent, world.motion, direction_of(state.intent.action)
    if intent.steers and direction * hero.body.vx > (motion.run_speed if intent.action & SPRINT else motion.walk_speed):
        hero.facing, intent.steers = direction, False
    return False


@inner
def _follow_slope(hero: Hero, state: EngineState, world: Terrain) -> None:
    body, intent, tuning = hero.body, state.intent, world.tuning.momentum
    across, down = body.x - intent.from_x, body.y - intent.from_y
    if intent.was_on_ground and body.grounded and across != 0 and down != 0:
        pull = tuning.slope_pull * (ROLLING_PULL if hero.rolling else 1.0) * down / sqrt(across * across + down * down)
        body.vx = min(max(body.vx + (pull if across > 0 else -pull), -tuning.top_speed), tuning.top_speed)


def _reach(world: Terrain, help: Help) -> Help:
    """Stepping onto a lift can pass for a slope."""
    has_slopes = len(world.lifts) or (world.cells["traits"] & SLOPE).any()
    return help.with_speed(world.tuning.momentum.top_speed) if has_slopes else help


MOMENTUM = Ability(
    name="momentum",
    title="Momentum on slopes",
    settings=Settings,
    is_on=lambda settings: settings.momentum,
    turned_on={"momentum": True},
    tuning=Tuning,
    tune=_tune,
    before=_keep_speed,
    after=_follow_slope,
    reach=_reach,
    looks_far=False,
)
