"""Climbing. Up or down grabs a ladder; a jump or a step sideways leaves it."""

from math import ceil, floor
from typing import Any, Literal

from pydantic import Field

from engines.compiling import inner
from engines.records import Int, Table
from engines.sideview.abilities.ability import Ability, AbilityTuning
from engines.sideview.collision import SKIN, traits_at
from engines.sideview.data import DOWN, FLOOR, LADDER, NONE, ON_LADDER, ONE_WAY, SOLID, UP, Hero, Terrain
from engines.sideview.engine_state import EngineState
from engines.sideview.envelope import Help, cell_tops
from engines.sideview.gait import go_down, go_up
from engines.sideview.movement import direction_of, finish_jump, launch, vertical_of, wants_to_jump
from engines.sideview.scripts import Inputs
from engines.sideview.terrain import shifted
from engines.state import FRAMES_PER_SECOND
from levels.yaml_file import Strict

REGRAB_FRAMES = 10  # after a jump off a ladder
GRACE_FRAMES = 6  # in which jump works after a step off one, since nobody presses two keys at quite the same time


class Settings(Strict):
    climb: bool = Field(True, description="The player can use ladders")
    climb_speed: float = Field(5.938, ge=0.5, le=20, description="Tiles a second on a ladder")
    ladders_pass: Literal["no_floors", "one_ways", "all_floors"] = Field(
        "one_ways", description="Floors that a ladder goes through when they are drawn over it"
    )


class Tuning(AbilityTuning):
    speed: float


class Climber(Hero):
    regrab_frames: Int


@inner
def is_ladder(state: EngineState, cells: Table, y: float) -> bool:
    return traits_at(state, cells, floor(state.hero.body.x), floor(y)) & LADDER != 0


@inner
def _can_hold(state: EngineState, cells: Table) -> bool:
    body = state.hero.body
    return is_ladder(state, cells, body.y - SKIN) or is_ladder(state, cells, body.y - body.height / 2)


@inner
def _can_grab(state: EngineState, cells: Table, way: int) -> bool:
    body = state.hero.body
    return is_ladder(state, cells, body.y + SKIN) if way > 0 and body.grounded else _can_hold(state, cells)


@inner
def grab(hero: Hero) -> None:
    body = hero.body
    body.x, body.vx, body.vy = floor(body.x) + 0.5, 0.0, 0.0
    body.grounded = hero.jumping = hero.rolling = hero.curled = False
    hero.clinging, hero.lift = ON_LADDER, NONE
    hero.air_frames = hero.coyote = hero.wall = hero.underfoot = 0


@inner
def _climb(state: EngineState, world: Terrain, way: int) -> None:
    """Floors that are part of the ladder let the hero through."""
    hero, body, cells, speed = state.hero, state.hero.body, world.cells, world.tuning.ladders.speed
    body.vy, before = way * speed, body.y
    if way < 0:
        go_up(state, body, cells, speed)
        if is_ladder(state, cells, before - SKIN) and not _can_hold(state, cells):
            body.y, body.grounded = floor(before - SKIN), True
    elif is_ladder(state, cells, before + speed):
        body.y += speed
    else:
        body.grounded = go_down(state, body, cells, speed) != 0
    if body.grounded:
        body.vy, hero.coyote = 0.0, world.motion.coyote_frames + 1
    hero.clinging = ON_LADDER if not body.grounded and _can_hold(state, cells) else 0
    if not (hero.clinging or body.grounded):
        hero.air_frames, body.vy = 1, 0.0


@inner
def _use_ladders(hero: Climber, state: EngineState, world: Terrain) -> bool:
    action = state.intent.action
    way, direction = vertical_of(action), direction_of(action)
    hero.regrab_frames = max(hero.regrab_frames - 1, 0)
    is_free = hero.clinging != ON_LADDER and hero.regrab_frames == 0 and hero.dashing == 0
    if way and is_free and _can_grab(state, world.cells, way):
        grab(hero)
    if hero.clinging != ON_LADDER:
        return False
    hero.facing = direction or hero.facing
    if wants_to_jump(hero, world.motion, action):
        launch(hero, world.motion.jump_speed, True)
        hero.regrab_frames = REGRAB_FRAMES
    elif way or not direction:
        finish_jump(hero, world.motion)
        hero.body.vy = 0.0
        if way:
            _climb(state, world, way)
        return True
    else:
        hero.clinging, hero.coyote, hero.body.vy = 0, GRACE_FRAMES + 1, 0.0
    return False


def _lay_rungs(cells: Table, settings: Any) -> None:
    """A ladder is a floor at its top, and where it passes through one."""
    traits = cells["traits"]
    is_ladder = traits & LADDER != 0
    caps_a_ladder = shifted(is_ladder, 0, 1) & (cells["mark"] == NONE)
    if settings.ladders_pass != "no_floors":
        traits[caps_a_ladder & (traits == ONE_WAY)] |= LADDER
    if settings.ladders_pass == "all_floors":
        traits[caps_a_ladder & (traits == SOLID) & ~shifted(traits & SOLID != 0, 0, -1)] = LADDER | ONE_WAY
    is_ladder = traits & LADDER != 0
    is_surface = (traits & FLOOR != 0) & ~shifted(traits & SOLID != 0, 0, -1)
    meets_floor = shifted(is_surface, -1, 0) | shifted(is_surface, 1, 0)
    traits[is_ladder & (meets_floor | ~shifted(is_ladder, 0, -1))] |= ONE_WAY


def _reach(world: Terrain, help: Help) -> Help:
    rungs = cell_tops(world.cells["traits"] & LADDER != 0, ceil(world.motion.height / 2))
    return help.with_perches(rungs).with_grace(GRACE_FRAMES)


LADDERS = Ability(
    name="ladders",
    title="Ladders",
    settings=Settings,
    is_on=lambda settings: settings.climb,
    only_with=LADDER,
    buttons=UP | DOWN,
    tuning=Tuning,
    tune=lambda settings: {"speed": settings.climb_speed / FRAMES_PER_SECOND},
    hero=Climber,
    before=_use_ladders,
    pickup_glyph="h",
    lay=_lay_rungs,
    inputs=lambda world: Inputs(steps=(UP, DOWN)),
    reach=_reach,
    looks_far=False,
)
