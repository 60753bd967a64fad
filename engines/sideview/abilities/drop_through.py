"""Down, with no direction held, drops the hero through a one-way floor."""

from dataclasses import replace

from pydantic import Field

from engines.compiling import inner
from engines.sideview.abilities.ability import Ability
from engines.sideview.data import DOWN, LEFT, ONE_WAY, RIGHT, SOLID, TIMED, Hero, Terrain
from engines.sideview.engine_state import EngineState
from engines.sideview.scripts import TAP_FRAMES, Inputs
from levels.yaml_file import Strict

NUDGE = 0.01  # tiles below a floor, from where it no longer holds


class Settings(Strict):
    drop_through: bool = Field(False, description="Down drops the player through a one-way floor")


@inner
def _drop(hero: Hero, state: EngineState, world: Terrain) -> bool:
    is_on_one_way = hero.body.grounded and hero.underfoot & (ONE_WAY | SOLID | TIMED) == ONE_WAY
    steering = 0 if hero.abilities >> world.tuning.auto_run.number & 1 else LEFT | RIGHT
    if is_on_one_way and state.intent.action & (DOWN | steering) == DOWN and hero.dashing == 0:
        hero.body.y += NUDGE
        hero.body.grounded, hero.coyote, hero.underfoot = False, 0, 0
    return False


DROP_THROUGH = Ability(
    name="drop_through",
    title="Drop through floors",
    settings=Settings,
    is_on=lambda settings: settings.drop_through,
    turned_on={"drop_through": True},
    only_with=ONE_WAY,
    buttons=DOWN,
    before=_drop,
    pickup_glyph="f",
    inputs=lambda world: Inputs(from_rest=tuple(((DOWN, 2 * TAP_FRAMES), (then, 1)) for then in (0, RIGHT))),
    reach=lambda world, help: replace(help, one_ways_hold=False),
    looks_far=False,
)
