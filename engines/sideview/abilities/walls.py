"""Sliding down walls and jumping off them. The unseen sides of a level give no grip."""

from math import ceil, floor
from typing import Any

from pydantic import Field

from engines.compiling import inner
from engines.records import Int
from engines.route import Mask
from engines.sideview.abilities.ability import Ability, AbilityTuning, frames_in, like
from engines.sideview.collision import is_level_with_shape, rows_of, traits_at
from engines.sideview.data import ICE, ON_WALL, RIGHT, SHAPE_STEP, SLOPE, SOLID, Body, Cell, Hero, Terrain
from engines.sideview.engine_settings import FASTEST_RUN
from engines.sideview.engine_state import EngineState
from engines.sideview.envelope import Help, cell_tops
from engines.sideview.hazards import is_in_the_clear
from engines.sideview.movement import direction_of, launch
from engines.sideview.scripts import Inputs
from engines.sideview.shapes import STEP
from engines.sideview.terrain import shifted
from engines.state import FRAMES_PER_SECOND
from levels.yaml_file import Strict


class Settings(Strict):
    wall_jump: bool = Field(False, description="The player slides down walls, and can jump off them")
    wall_slide_speed: float = Field(5, ge=0, le=40, description="Fastest fall while pushing into a wall")
    wall_jump_height: float = Field(
        default_factory=like("jump_height"), ge=0.5, le=32, description="Tiles that a held wall jump rises"
    )
    wall_push: float = Field(
        default_factory=like("walk_speed"),
        ge=0.5,
        le=FASTEST_RUN,
        description="Tiles a second at which it leaves the wall",
    )
    wall_push_away: float = Field(
        default_factory=like("wall_push"),
        ge=0.5,
        le=FASTEST_RUN,
        description="The same while steering away from the wall",
    )
    wall_jump_lock: float = Field(0.1, ge=0, le=1, description="Seconds without steering after a wall jump")
    wall_reach: float = Field(0.1, ge=0.01, le=0.5, description="Tiles from a wall that still count as touching it")


class Tuning(AbilityTuning):
    slide_speed: float
    jump_speed: float
    push: float
    push_away: float
    reach: float
    lock_frames: Int


class WallJumper(Hero):
    steering_lock: Int  # frames left
    is_on_ice_wall: bool


def _tune(settings: Any) -> dict[str, float]:
    return {
        "slide_speed": settings.wall_slide_speed / FRAMES_PER_SECOND,
        "jump_speed": settings.speed_to_rise(settings.wall_jump_height) / FRAMES_PER_SECOND,
        "push": settings.wall_push / FRAMES_PER_SECOND,
        "push_away": settings.wall_push_away / FRAMES_PER_SECOND,
        "reach": settings.wall_reach,
        "lock_frames": frames_in(settings.wall_jump_lock),
    }


@inner
def _touches_side(body: Body, cell: Cell, column: int, row: int, side: int, reach: float) -> bool:
    """Of a shape. One too low to be more than a step is no wall."""
    edge, height = (cell.left_edge, cell.left_height) if side > 0 else (cell.right_edge, cell.right_height)
    is_tall = height * SHAPE_STEP - cell.underside * SHAPE_STEP > STEP
    is_near = (column + edge * SHAPE_STEP - body.x) * side <= body.half_width + reach
    return is_tall and is_near and is_level_with_shape(body, cell, row, height)


@inner
def wall_touched(state: EngineState, world: Terrain, side: int) -> int:
    """Its traits, or 0."""
    body = state.hero.body
    column = floor(body.x + side * (body.half_width + world.tuning.walls.reach))
    if column != floor(body.x) and 0 <= column < world.cells.shape[1]:
        for row in rows_of(body):
            traits = traits_at(state, world.cells, column, row)
            if traits & SOLID and (
                not traits & SLOPE
                or _touches_side(body, world.cells[row, column], column, row, side, world.tuning.walls.reach)
            ):
                return traits
    return 0


@inner
def _slide(hero: WallJumper, state: EngineState, world: Terrain) -> bool:
    intent = state.intent
    if hero.steering_lock > 0:
        hero.steering_lock -= 1
        intent.steers = False
    if hero.wall != 0 and direction_of(intent.action) == hero.wall and not hero.is_on_ice_wall:
        intent.fall_cap = min(world.tuning.walls.slide_speed, intent.fall_cap)
    return False


@inner
def _jump_off(hero: WallJumper, state: EngineState, world: Terrain) -> bool:
    tuning: Tuning = world.tuning.walls
    if hero.wall:
        launch(hero, tuning.jump_speed, True)
        hero.facing, hero.steering_lock = -hero.wall, tuning.lock_frames
        steers_away = direction_of(state.intent.action) == hero.facing
        hero.body.vx = hero.facing * (tuning.push_away if steers_away else tuning.push)
    return hero.wall != 0


@inner
def _feel_for_walls(hero: WallJumper, state: EngineState, world: Terrain) -> None:
    hero.wall = 0
    if not (hero.body.grounded or is_in_the_clear(hero.body, world.cells)):
        for side in (-1, 1):
            traits = wall_touched(state, world, side) if not hero.wall or side == hero.facing else 0
            if traits:
                hero.wall, hero.is_on_ice_wall = side, traits & ICE != 0
    hero.clinging = ON_WALL if hero.wall != 0 and hero.body.vy >= 0 and hero.dashing == 0 else 0
    if hero.clinging:
        hero.air_frames = 0


def beside_walls(world: Terrain, side: int) -> Mask:
    return shifted((world.cells["traits"] | world.cells["marked_traits"]) & SOLID != 0, side, 0)


def _reach(world: Terrain, help: Help) -> Help:
    """Every cell in which the body could touch a wall is a perch."""
    tuning: Tuning = world.tuning.walls
    walls = cell_tops(beside_walls(world, -1) | beside_walls(world, 1), ceil(world.motion.height))
    return help.with_perches(walls, tuning.jump_speed).with_speed(max(tuning.push, tuning.push_away))


WALLS = Ability(
    name="walls",
    title="Wall jump",
    settings=Settings,
    is_on=lambda settings: settings.wall_jump,
    turned_on={"wall_jump": True},
    tuning=Tuning,
    tune=_tune,
    hero=WallJumper,
    before=_slide,
    in_air=_jump_off,
    after=_feel_for_walls,
    pickup_glyph="w",
    inputs=lambda world: Inputs(steps=(RIGHT,)),
    reach=_reach,
    looks_far=False,
)
