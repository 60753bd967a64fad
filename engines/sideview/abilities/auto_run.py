"""The hero runs by itself, and left and right do nothing."""

from pydantic import Field

from engines.compiling import inner
from engines.sideview.abilities.ability import Ability, AbilityTuning, no_farther
from engines.sideview.data import LEFT, RIGHT, Hero, Terrain
from engines.sideview.engine_state import EngineState
from levels.yaml_file import Strict


class Settings(Strict):
    auto_run: bool = Field(False, description="The player runs to the right by itself")
    auto_run_turns: bool = Field(False, description="It turns round when it runs into a wall on the ground")


class Tuning(AbilityTuning):
    turns: bool


@inner
def _run(hero: Hero, state: EngineState, world: Terrain) -> bool:
    if hero.body.grounded and not world.tuning.auto_run.turns:
        hero.facing = 1
    state.intent.action = state.intent.action & ~(LEFT | RIGHT) | (RIGHT if hero.facing > 0 else LEFT)
    return False


@inner
def _turn(hero: Hero, state: EngineState, world: Terrain) -> None:
    if world.tuning.auto_run.turns and hero.body.grounded and hero.body.vx == 0 and state.intent.steers:
        hero.facing = -hero.facing


@inner
def _runs_left(hero: Hero, state: EngineState, world: Terrain) -> int:
    return int(hero.facing < 0)


AUTO_RUN = Ability(
    name="auto_run",
    title="Auto-run",
    settings=Settings,
    is_on=lambda settings: settings.auto_run,
    turned_on={"auto_run": True},
    tuning=Tuning,
    tune=lambda settings: {"turns": settings.auto_run_turns},
    before=_run,
    after=_turn,
    stance=_runs_left,
    reach=no_farther,
    looks_far=False,
)
