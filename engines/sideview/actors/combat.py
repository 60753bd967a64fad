"""What happens when the hero and an actor meet, or two actors."""

from engines.compiling import inner, outlined
from engines.sideview.actors.behaviours import become, kind_of, move_actor
from engines.sideview.actors.kinds import (
    CANNON,
    CANNONBALL,
    DASH_ATTACK,
    FIREBALL,
    FLIES_STRAIGHT,
    ROLL,
    SHELL,
    SHOT,
    SLIDING_SHELL,
)
from engines.sideview.actors.power_ups import is_item, power_up
from engines.sideview.actors.rings import lose_rings
from engines.sideview.collision import overlap
from engines.sideview.data import NONE, Actor, Terrain
from engines.sideview.engine_state import BARE, EngineState
from engines.sideview.movement import launch
from engines.sideview.pool import sweep
from engines.state import FRAMES_PER_SECOND, lose

POWER_SAFE_FRAMES = 2 * FRAMES_PER_SECOND  # after armour has taken a hit
DAZE_FRAMES, FLINCH_FRAMES = 10, 6
STOMP_BOUNCE, ROLL_BOUNCE = 0.9, 0.6  # shares of the jump's speed


@inner
def _defeat(state: EngineState, world: Terrain, actor: Actor) -> None:
    state.kills += 1
    if actor.kind == CANNONBALL:
        become(world, actor, CANNON)
    else:
        actor.gone = True


@inner
def wound(state: EngineState, world: Terrain, actor: Actor, daze_frames: int) -> None:
    actor.health -= 1
    if actor.health > 0:
        actor.dazed = daze_frames
    else:
        _defeat(state, world, actor)


@inner
def is_a_target(world: Terrain, actor: Actor) -> bool:
    """For a shot, a fireball or a sliding shell."""
    return (actor.harmful or actor.kind == SHELL) and not actor.gone and kind_of(world, actor).beaten_by & SHOT != 0


@outlined
def _strike_others(state: EngineState, world: Terrain, striker: Actor) -> None:
    """A fireball is spent on the first."""
    for index in range(state.actor_count):
        other = state.actors[index]
        is_another = other.home != striker.home and not striker.gone
        if is_another and is_a_target(world, other) and overlap(striker.body, other.body):
            wound(state, world, other, FLINCH_FRAMES)
            striker.gone = striker.kind == FIREBALL


@inner
def hurt(state: EngineState, world: Terrain, cause: int, damage: int, away: int) -> None:
    """Armour goes first, then rings, then health."""
    if state.safe_frames > 0:
        return
    if state.power > BARE:
        state.power -= 1
        state.safe_frames = POWER_SAFE_FRAMES
    elif state.rings > 0:
        lose_rings(state, away)
    else:
        state.health, state.safe_frames = max(state.health - damage, 0), world.tuning.safe_frames
        state.harm += damage / world.tuning.health if world.tuning.health > 1 else 0.0
        if state.health == 0:
            lose(state, cause)


@inner
def _stomp(state: EngineState, world: Terrain, actor: Actor) -> None:
    into = int(kind_of(world, actor).stomped_into)
    if into == NONE:
        wound(state, world, actor, DAZE_FRAMES)
    else:
        become(world, actor, into)
        actor.body.vy, actor.dazed = 0.0, DAZE_FRAMES


@outlined
def _meet(state: EngineState, world: Terrain, actor: Actor, feet_before: float) -> bool:
    """The hero overlaps this actor. True if that was a stomp."""
    hero, body, other, kind = state.hero, state.hero.body, actor.body, kind_of(world, actor)
    if is_item(actor):
        power_up(state, int(actor.kind))
        actor.gone = True
        return False
    rolls, dashes = hero.curled and kind.beaten_by & ROLL != 0, hero.dashing > 0 and kind.beaten_by & DASH_ATTACK != 0
    if not (actor.harmful or actor.kind == SHELL) or (actor.dazed > 0 and (world.tuning.stomps or rolls or dashes)):
        return False
    from_above = body.y - feet_before > other.vy and feet_before <= other.y - other.vy - other.height / 2
    if state.star_frames > 0:
        _defeat(state, world, actor)
    elif rolls or dashes:
        wound(state, world, actor, DAZE_FRAMES)
        if rolls and body.vy > 0:
            launch(hero, world.motion.jump_speed * ROLL_BOUNCE, True)
            hero.air_frames = 1
    elif actor.kind == SHELL:
        become(world, actor, SLIDING_SHELL)
        actor.facing, actor.dazed = 1 if other.x >= body.x else -1, DAZE_FRAMES
    elif from_above and world.tuning.stomps and not actor.armoured:
        _stomp(state, world, actor)
        return True
    else:
        actor.gone = kind.behaviour == FLIES_STRAIGHT and state.safe_frames == 0
        hurt(state, world, int(kind.cause), int(kind.damage), 1 if body.x > other.x else -1)
    return False


@inner
def _count_quarry(state: EngineState, world: Terrain) -> None:
    """One that was left behind goes home and recovers."""
    wounds = 0
    for index in range(state.actor_count):
        actor = state.actors[index]
        if actor.home != NONE:
            kind = world.tuning.kinds[world.homes[actor.home].kind]
            if kind.is_quarry and actor.gone:
                state.work_to_do -= kind.health
            elif kind.is_quarry:
                wounds += kind.health - actor.health
    state.objectives = state.work_to_do - wounds


@inner
def run_actors(state: EngineState, world: Terrain, feet_before: float) -> None:
    stomped = False
    for index in range(state.actor_count):
        actor = state.actors[index]
        if actor.gone:
            continue
        move_actor(state, world, actor)
        if actor.kind == FIREBALL or actor.kind == SLIDING_SHELL:
            _strike_others(state, world, actor)
        if overlap(state.hero.body, actor.body) and not actor.gone and _meet(state, world, actor, feet_before):
            stomped = True
    if stomped:
        launch(state.hero, world.motion.jump_speed * STOMP_BOUNCE, True)
    if state.work_to_do:
        _count_quarry(state, world)
    sweep(state)
