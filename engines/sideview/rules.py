"""One frame of the engine: tiles change, the hero moves, then the actors, then whatever touches."""

from math import ceil, floor

from engines.compiling import inner, outlined
from engines.route import place_of
from engines.sideview.abilities.swim import is_in_water
from engines.sideview.actors.combat import hurt, run_actors
from engines.sideview.actors.gun import pull_trigger, run_shots
from engines.sideview.actors.power_ups import hit_from_below, throw_fireball
from engines.sideview.actors.rings import run_loose_rings
from engines.sideview.contact import collect, events_touched, is_uneventful, meet_fate, report_position, set_down
from engines.sideview.data import ABYSS, DEADLY, DEVICE, FIRE, GOAL, NONE, SPIKES, Terrain
from engines.sideview.engine_state import WALL_SENSES, EngineState
from engines.sideview.gait import move
from engines.sideview.hazards import gap_to_saws
from engines.sideview.movement import run_and_jump
from engines.sideview.pool import wake_nearby
from engines.sideview.tiles.changing import are_tiles_changing, change_tiles, crack_nearby, keep_the_beat
from engines.sideview.tiles.devices import finish_teleporting, touch_devices
from engines.sideview.tiles.saws import notice_saws
from engines.state import PLAYING, lose

ADVANCE_STEPS = 32  # of a cell's `advance`, to each point of progress
ANY_SPIKES = DEADLY & ~ABYSS
TILES_PER_OBJECTIVE = 6  # by which the solver favours a state that has done more


@inner
def _report_progress(state: EngineState, world: Terrain) -> None:
    report_position(state)
    if world.tuning.scores_cells:
        row, column = min(max(floor(state.y), 0), len(world.cells) - 1), floor(state.x)
        state.advance = world.cells[row, column].advance / ADVANCE_STEPS
    if world.tuning.guides_search:
        state.work_left = TILES_PER_OBJECTIVE * state.objectives


def begin(state: EngineState, world: Terrain, column: int, row: int) -> None:
    set_down(state, world, column, row)
    tuning = world.tuning
    state.buttons, state.health = tuning.buttons, tuning.health
    state.objectives = state.work_to_do = tuning.work_to_do
    state.checkpoint, state.exit = place_of(column, row, world.cells.shape[1]), NONE
    keep_the_beat(state, world)
    _report_progress(state, world)


@outlined
def _move_in_full(state: EngineState, world: Terrain, action: int) -> int:
    state.objectives = state.work_to_do
    if are_tiles_changing(state, world):
        change_tiles(state, world)
    bumped = move(state, world, action)
    if world.tuning.crumble_frames:
        crack_nearby(state, world)
    if world.tuning.most_shots:
        pull_trigger(state, world, action & FIRE != 0)
    return bumped


@inner
def _move_hero(state: EngineState, world: Terrain, action: int) -> None:
    bumped = run_and_jump(state, world, action) if world.tuning.is_plain else _move_in_full(state, world, action)
    if bumped != NONE:
        hit_from_below(state, world, bumped)
    if action & FIRE:
        throw_fireball(state, world)


@inner
def _move_others(state: EngineState, world: Terrain, feet_before: float) -> None:
    wake_nearby(state, world)
    if state.shot_count:
        run_shots(state, world)
    if state.actor_count:
        run_actors(state, world, feet_before)
    if state.loose_count:
        run_loose_rings(state, world.cells)


@inner
def _meet_dangers(state: EngineState, world: Terrain, touched: int) -> int:
    """Returns the traits that are left to decide the hero's fate. Once it has had rings, spikes are only a hit."""
    hero, tuning = state.hero, world.tuning
    if len(world.saws) and gap_to_saws(hero.body, world, state.clock) < 0:
        lose(state, tuning.saw_cause)
    if tuning.has_water and not hero.abilities >> tuning.swim.number & 1 and is_in_water(state, world.cells):
        lose(state, tuning.water_cause)
    if touched & ANY_SPIKES and (state.rings > 0 or state.scattered_at > 0):
        hurt(state, world, SPIKES, int(tuning.health), -hero.facing)
        return touched & ~ANY_SPIKES
    return touched


@inner
def _touch_tiles(state: EngineState, world: Terrain) -> None:
    tuning, touched = world.tuning, events_touched(state, world.cells)
    if touched & DEVICE:
        touch_devices(state, world)
    else:
        state.has_left_triggers = True
    collected = collect(state, world.cells, touched)
    if tuning.counts_pickups:
        state.objectives = state.work_to_do = state.work_to_do - collected
    touched = _meet_dangers(state, world, touched)
    if tuning.work_to_do:
        touched = touched & ~GOAL if state.objectives else touched if tuning.needs_goal else touched | GOAL
    meet_fate(state, world.cells, touched)
    finish_teleporting(state, world.cells)


@inner
def _parts(distance: float, size: float) -> int:
    """Into which a move must be cut for a body to overlap every tile on its way."""
    return ceil(abs(distance) / (1 + size))


@inner
def _could_skip_a_tile(state: EngineState) -> bool:
    body, intent = state.hero.body, state.intent
    return abs(body.x - intent.from_x) > 1 + 2 * body.half_width or abs(body.y - intent.from_y) > 1 + body.height


@outlined
def _touch_tiles_on_the_way(state: EngineState, world: Terrain) -> None:
    """Across and then up or down, as the hero moved. It stops wherever it wins, dies or is teleported."""
    body, from_x, from_y = state.hero.body, state.intent.from_x, state.intent.from_y
    to_x, to_y = body.x, body.y
    across, down = _parts(to_x - from_x, 2 * body.half_width), _parts(to_y - from_y, body.height)
    for left in range(across + down - 1, -1, -1):
        x = to_x - (to_x - from_x) * max(left - down, 0) / max(across, 1)
        y = to_y - (to_y - from_y) * min(left, down) / max(down, 1)
        body.x, body.y = x, y
        _touch_tiles(state, world)
        if state.status != PLAYING or body.x != x or body.y != y:
            return


@inner
def _count_down(state: EngineState) -> None:
    if state.safe_frames | state.star_frames | state.fireball_frames:
        state.safe_frames = max(state.safe_frames - 1, 0)
        state.star_frames = max(state.star_frames - 1, 0)
        state.fireball_frames = max(state.fireball_frames - 1, 0)


@outlined
def _settle(state: EngineState, world: Terrain) -> None:
    if not world.tuning.is_plain and _could_skip_a_tile(state):
        _touch_tiles_on_the_way(state, world)
    else:
        _touch_tiles(state, world)
    _report_progress(state, world)
    if world.tuning.senses == WALL_SENSES:  # its actors are only the saws' stand-ins
        notice_saws(state, world)


def apply_rules(state: EngineState, world: Terrain, action: int) -> None:
    tuning, feet_before = world.tuning, state.hero.body.y
    _count_down(state)
    _move_hero(state, world, action)
    if tuning.senses != WALL_SENSES:
        _move_others(state, world, feet_before)
    if tuning.is_plain and is_uneventful(state.hero.body, world.cells):
        state.has_left_triggers = True
        report_position(state)
    else:
        _settle(state, world)
