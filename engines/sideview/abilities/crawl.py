"""Down lowers the hero to a crawl. It stays low until there is room to stand."""

from dataclasses import replace
from math import ceil
from typing import Any

from pydantic import Field

from engines.compiling import inner
from engines.sideview.abilities.ability import PER_FRAME, Ability, AbilityTuning, like
from engines.sideview.collision import LONGEST_STEP
from engines.sideview.data import DOWN, NONE, RIGHT, Hero, Terrain
from engines.sideview.engine_state import EngineState
from engines.sideview.envelope import Help
from engines.sideview.gait import go_up
from engines.sideview.movement import direction_of
from engines.sideview.scripts import Inputs
from levels.yaml_file import Strict


class Settings(Strict):
    crawl: bool = Field(False, description="Down makes the player crawl")
    crawl_height: float = Field(
        default_factory=like("body_height", 0.5), ge=0.1, le=3, description="Tiles that a crawling player is tall"
    )
    crawl_speed: float = Field(default_factory=like("walk_speed", 0.5), ge=0.2, le=60, description="Tiles a second")


class Tuning(AbilityTuning):
    height: float
    speed: float


def _tune(settings: Any) -> dict[str, float]:
    return {"height": min(settings.crawl_height, settings.body_height), "speed": settings.crawl_speed * PER_FRAME}


@inner
def _has_room_to_stand(hero: Hero, state: EngineState, world: Terrain) -> bool:
    """Found by raising the crawling body as far as its head would go."""
    body, rise = hero.body, world.motion.height - world.tuning.crawl.height
    y, parts, bumped = body.y, ceil(rise / LONGEST_STEP), NONE
    for _ in range(parts):
        bumped = max(bumped, go_up(state, body, world.cells, rise / parts))
    body.y = y
    return bumped == NONE


@inner
def _crawl(hero: Hero, state: EngineState, world: Terrain) -> bool:
    body, intent, direction = hero.body, state.intent, direction_of(state.intent.action)
    body.height = world.tuning.crawl.height
    is_cramped = not _has_room_to_stand(hero, state, world)
    if not (is_cramped or (body.grounded and intent.action & DOWN)):
        body.height = world.motion.height
    elif body.grounded and hero.dashing == 0 and not hero.rolling:
        body.vx, hero.facing = direction * world.tuning.crawl.speed, direction or hero.facing
        intent.steers, intent.may_jump = False, intent.may_jump and not is_cramped
    return False


def _reach(world: Terrain, help: Help) -> Help:
    return replace(help, least_height=world.tuning.crawl.height).with_speed(world.tuning.crawl.speed)


CRAWL = Ability(
    name="crawl",
    title="Crawl",
    settings=Settings,
    is_on=lambda settings: settings.crawl,
    turned_on={"crawl": True},
    buttons=DOWN,
    tuning=Tuning,
    tune=_tune,
    before=_crawl,
    pickup_glyph="c",
    inputs=lambda world: Inputs(steps=(DOWN | RIGHT,)),
    reach=_reach,
    looks_far=False,
)
