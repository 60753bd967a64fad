"""Lists the saws near the hero as actors, for a game whose networks sense them as they would enemies."""

from math import floor

from engines.compiling import inner, outlined
from engines.records import Table
from engines.sideview.data import NONE, Blade, SideViewState, Terrain
from engines.sideview.footing import WAIT_CLASSES
from engines.sideview.hazards import first_saw_near, is_moving, saw_position

SAW_NOTICE = 9.0  # tiles
MOST_NOTICED = 12


@inner
def _range_to(state: SideViewState, saw: Blade) -> float:
    """From the hero to the box that a saw sweeps."""
    across = abs(saw.x + saw.travel_x / 2 - state.x) - abs(saw.travel_x) / 2
    down = abs(saw.y + saw.travel_y / 2 - state.y) - abs(saw.travel_y) / 2
    return max(across, down) - saw.width / 2


@inner
def _slot_for(state: SideViewState, saws: Table, distance: float) -> int:
    """A free actor, or that of the farthest saw if it is farther than this, or NONE."""
    if state.actor_count < MOST_NOTICED:
        state.actor_count += 1
        return int(state.actor_count) - 1
    slot = NONE
    for index in range(MOST_NOTICED):
        if _range_to(state, saws[state.actors[index].home]) > distance:
            slot, distance = index, _range_to(state, saws[state.actors[index].home])
    return slot


@inner
def _list_saws(state: SideViewState, world: Terrain) -> None:
    state.actor_count = 0
    for index in range(first_saw_near(world, state.x - SAW_NOTICE), len(world.saws)):
        saw = world.saws[index]
        if saw.leftmost > state.x + SAW_NOTICE:
            break
        distance = _range_to(state, saw)
        slot = _slot_for(state, world.saws, distance) if distance < SAW_NOTICE else NONE
        if slot != NONE:
            actor, body = state.actors[slot], state.actors[slot].body
            actor.home, actor.harmful, actor.armoured = index, True, True
            body.x, body.y, body.vx, body.vy = saw.x, saw.y + saw.width / 2, 0.0, 0.0
            body.half_width, body.height = saw.width / 2, saw.width


@outlined
def notice_saws(state: SideViewState, world: Terrain) -> None:
    column, row = floor(state.x), floor(state.y)
    if column != state.scanned_column or row != state.scanned_row:
        state.scanned_column, state.scanned_row = column, row
        _list_saws(state, world)
    for index in range(state.actor_count):
        saw, body = world.saws[state.actors[index].home], state.actors[index].body
        if is_moving(saw):
            (x, y), (next_x, next_y) = saw_position(saw, state.clock), saw_position(saw, state.clock + 1)
            body.x, body.y, body.vx, body.vy = x, y + body.half_width, next_x - x, next_y - y


@inner
def saw_phase(state: SideViewState, world: Terrain) -> int:
    """Of a moving saw nearby, so that to the solver, waiting for it makes a new state."""
    phase = 0
    for index in range(first_saw_near(world, state.x - SAW_NOTICE), len(world.saws)):
        saw = world.saws[index]
        if saw.leftmost > state.x + SAW_NOTICE:
            break
        if is_moving(saw) and _range_to(state, saw) < SAW_NOTICE:
            phase = state.clock % (2 * saw.frames_each_way) * WAIT_CLASSES // (2 * saw.frames_each_way)
    return int(phase)
