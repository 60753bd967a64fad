"""One frame of the hero's movement, with any mix of abilities."""

from collections.abc import Callable, Sequence
from typing import Any

from engines.compiling import inner, outlined
from engines.sideview.abilities.ability import Ability
from engines.sideview.data import NONE, Hero, Terrain
from engines.sideview.engine_state import EngineState
from engines.sideview.movement import fall, finish_jump, launch, steer, travel, wants_to_jump

JUMP_BONUS_SHARE = 0.12  # of the speed across
STANCES = 32  # that one ability can tell apart

Steps = Callable[[Any, EngineState, Terrain, int], Any]  # the last argument has a bit for each ability to run


@inner
def _nothing(hero: Hero, state: EngineState, world: Terrain, which: int) -> int:
    return 0


def _then(earlier: Steps, bit: int, step: Callable[..., None]) -> Steps:
    @inner
    def both(hero: Hero, state: EngineState, world: Terrain, which: int) -> int:
        earlier(hero, state, world, which)
        if which & bit:
            step(hero, state, world)
        return 0

    return both


def _or_else(earlier: Steps, bit: int, step: Callable[..., bool]) -> Steps:
    @inner
    def either(hero: Hero, state: EngineState, world: Terrain, which: int) -> int:
        return int(earlier(hero, state, world, which) != 0 or (which & bit != 0 and step(hero, state, world)))

    return either


def _beside(earlier: Steps, bit: int, step: Callable[..., int]) -> Steps:
    @inner
    def packed(hero: Hero, state: EngineState, world: Terrain, which: int) -> int:
        return int(earlier(hero, state, world, which) * STANCES + (step(hero, state, world) if which & bit else 0))

    return packed


def chain(abilities: Sequence[Ability], name: str) -> Steps:
    """One kernel that runs this step of each ability, in order."""
    link: Callable[[Steps, int, Any], Steps] = _then
    if name in ("before", "in_air", "stance"):
        link = _beside if name == "stance" else _or_else
    steps: Steps = _nothing
    for number, ability in enumerate(abilities):
        if step := getattr(ability, name):
            steps = link(steps, 1 << number, step)
    return steps


@inner
def _intend(state: EngineState, world: Terrain, action: int) -> None:
    hero, body, intent = state.hero, state.hero.body, state.intent
    intent.action, intent.bumped, intent.fall_cap = action, NONE, world.motion.fall_cap
    intent.from_x, intent.from_y, intent.was_rising = body.x, body.y, body.vy < 0
    intent.was_on_ground, intent.has_jumped, intent.has_weight = body.grounded and hero.lift == NONE, False, True
    intent.steers = intent.may_jump = hero.stunned == 0
    hero.midair_place, hero.is_branching = 0, False
    if hero.stunned:
        hero.stunned -= 1
        body.vx = 0.0 if body.grounded else body.vx


def mover(abilities: Sequence[Ability]) -> Callable[[EngineState, Terrain, int], int]:
    """The `move` hook of an engine with these abilities."""
    first, before, in_air, after = (chain(abilities, name) for name in ("first", "before", "in_air", "after"))

    @outlined
    def prepare(state: EngineState, world: Terrain) -> bool:
        first(state.hero, state, world, state.hero.abilities)
        return bool(state.intent.steers and before(state.hero, state, world, state.hero.abilities))

    @outlined
    def finish(state: EngineState, world: Terrain) -> None:
        after(state.hero, state, world, state.hero.abilities)

    def move(state: EngineState, world: Terrain, action: int) -> int:
        hero, body, intent, motion = state.hero, state.hero.body, state.intent, world.motion
        _intend(state, world, action)
        if hero.abilities and prepare(state, world):
            return int(intent.bumped)
        if intent.steers:
            steer(hero, motion, int(intent.action))
        if intent.may_jump and wants_to_jump(hero, motion, int(intent.action)):
            if hero.coyote > 0:
                launch(hero, motion.jump_speed + min(motion.jump_bonus, JUMP_BONUS_SHARE * abs(body.vx)), True)
                intent.has_jumped = True
            else:
                in_air(hero, state, world, hero.abilities)
        finish_jump(hero, motion)
        if intent.has_weight:
            fall(body, motion, intent.fall_cap)
        bumped = travel(state, world)
        if hero.abilities:
            finish(state, world)
        return bumped

    return move
