"""Swimming in any direction, and jumping out at the surface. Without it, water drowns."""

from dataclasses import replace
from math import ceil, floor
from typing import Any

from pydantic import Field

from engines.compiling import inner
from engines.records import Table
from engines.sideview.abilities.ability import PER_FRAME, Ability, AbilityTuning, like
from engines.sideview.collision import traits_at
from engines.sideview.data import DOWN, IN_WATER, JUMP, RIGHT, SOLID, UP, WATER, Hero, Terrain
from engines.sideview.engine_state import EngineState
from engines.sideview.envelope import Help, cell_tops
from engines.sideview.movement import approach, direction_of, finish_jump, launch, travel, vertical_of, wants_to_jump
from engines.sideview.scripts import Inputs
from levels.yaml_file import Strict

STROKE_FRAMES = 10  # in which a swimmer gets to its speed
PLUNGE = 2.0  # times that speed is the most that entering water leaves
SURFACE_DEPTH = 1.0  # tiles of water over the middle of the body, under which it can jump out


class Settings(Strict):
    swim: bool = Field(False, description="The player swims, and does not drown")
    swim_speed: float = Field(default_factory=like("walk_speed", 0.7), ge=0.3, le=84, description="Tiles a second")
    sink_speed: float = Field(0.5, ge=0, le=20, description="Tiles a second with neither up nor down held")


class Tuning(AbilityTuning):
    speed: float
    sink_speed: float


def _tune(settings: Any) -> dict[str, float]:
    return {"speed": settings.swim_speed * PER_FRAME, "sink_speed": settings.sink_speed * PER_FRAME}


@inner
def is_in_water(state: EngineState, cells: Table) -> bool:
    body = state.hero.body
    return traits_at(state, cells, floor(body.x), floor(body.y - body.height / 2)) & WATER != 0


@inner
def _is_at_the_surface(state: EngineState, cells: Table) -> bool:
    body = state.hero.body
    return not traits_at(state, cells, floor(body.x), floor(body.y - body.height / 2 - SURFACE_DEPTH)) & (WATER | SOLID)


@inner
def _stroke(speed: float, wanted: float, tuning: Tuning) -> float:
    most = PLUNGE * tuning.speed
    return approach(min(max(speed, -most), most), wanted, tuning.speed / STROKE_FRAMES)


@inner
def _swim(hero: Hero, state: EngineState, world: Terrain) -> bool:
    body, action, tuning = hero.body, int(state.intent.action), world.tuning.swim
    if hero.jumping or hero.dashing or not is_in_water(state, world.cells):
        if hero.clinging == IN_WATER:
            hero.clinging, hero.coyote = 0, STROKE_FRAMES
        return False
    if wants_to_jump(hero, world.motion, action) and _is_at_the_surface(state, world.cells):
        launch(hero, world.motion.jump_speed, True)
        return False
    finish_jump(hero, world.motion)
    way = vertical_of(action | UP if action & JUMP else action)
    body.vx = _stroke(body.vx, direction_of(action) * tuning.speed, tuning)
    body.vy = _stroke(body.vy, way * tuning.speed if way else tuning.sink_speed, tuning)
    hero.facing = direction_of(action) or hero.facing
    state.intent.bumped = travel(state, world)
    hero.clinging, hero.air_frames, hero.wall = IN_WATER, 0, 0
    hero.rolling = hero.curled = False
    return True


def _reach(world: Terrain, help: Help) -> Help:
    water = cell_tops(world.cells["traits"] & WATER != 0, ceil(world.motion.height / 2))
    fastest = PLUNGE * world.tuning.swim.speed
    help = replace(help, no_rest=False, jump_speed=max(help.jump_speed, fastest))
    return help.with_perches(water).with_speed(world.tuning.swim.speed).with_grace(STROKE_FRAMES)


SWIM = Ability(
    name="swim",
    title="Swim",
    settings=Settings,
    is_on=lambda settings: settings.swim,
    turned_on={"swim": True},
    only_with=WATER,
    buttons=UP | DOWN,
    tuning=Tuning,
    tune=_tune,
    before=_swim,
    pickup_glyph="s",
    inputs=lambda world: Inputs(steps=(UP, DOWN, UP | RIGHT, DOWN | RIGHT)),
    reach=_reach,
    looks_far=False,
)
