"""The hero's gun. The figures are PEAK's."""

from engines.compiling import inner, outlined
from engines.records import assign
from engines.sideview.actors.combat import FLINCH_FRAMES, is_a_target, wound
from engines.sideview.collision import move_across, overlap
from engines.sideview.data import Terrain
from engines.sideview.engine_state import EngineState, Shot

SHOT_WIDTH, SHOT_HEIGHT = 0.4375, 0.25
SHOT_LIFE = 132  # frames
SHOT_RANGE = 14.0  # tiles from the hero, which is about as far as can be seen
TRIGGER_FRAMES = 7


@inner
def pull_trigger(state: EngineState, world: Terrain, held: bool) -> None:
    if held and not state.fire_held:
        state.trigger_frames = TRIGGER_FRAMES + 1
    state.fire_held = held
    state.reload_frames = max(state.reload_frames - 1, 0)
    if state.trigger_frames > 0 and state.reload_frames == 0 and state.shot_count < world.tuning.most_shots:
        hero, shot = state.hero, state.shots[state.shot_count]
        shot.body.x, shot.body.y = hero.body.x, hero.body.y - (hero.body.height - SHOT_HEIGHT) / 2
        shot.body.half_width = min(SHOT_WIDTH / 2, hero.body.half_width)  # so that it starts inside no wall
        shot.body.height = SHOT_HEIGHT
        shot.body.vx, shot.frames_left = hero.facing * world.tuning.shot_speed, SHOT_LIFE
        state.shot_count += 1
        state.reload_frames, state.trigger_frames = world.tuning.reload_frames, 0
    state.trigger_frames = max(state.trigger_frames - 1, 0)


@inner
def _fly(state: EngineState, world: Terrain, shot: Shot) -> bool:
    """False once the shot is spent."""
    shot.frames_left -= 1
    if move_across(shot.body, state, world.cells, shot.body.vx):
        return False
    for index in range(state.actor_count):
        actor = state.actors[index]
        if is_a_target(world, actor) and overlap(shot.body, actor.body):
            wound(state, world, actor, FLINCH_FRAMES)
            return False
    return shot.frames_left > 0 and abs(shot.body.x - state.hero.body.x) < SHOT_RANGE


@outlined
def run_shots(state: EngineState, world: Terrain) -> None:
    for index in range(state.shot_count - 1, -1, -1):
        if not _fly(state, world, state.shots[index]):
            state.shot_count -= 1
            assign(state.shots[index], state.shots[state.shot_count])
