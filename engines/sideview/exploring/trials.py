"""Plays one script from one node, and records how that went."""

from math import floor
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.compiling import inner, outlined
from engines.hooks import begin, endow, foothold, stage
from engines.records import Int, Record, Table, assign
from engines.route import GAIN_BITS, NOWHERE, cell_of, place_of
from engines.sideview.collision import columns_of, rows_of
from engines.sideview.data import NONE, ON_FOOT, SPRINT, TIMED, SideViewState, Terrain
from engines.sideview.flights import stand_ready
from engines.sideview.gait import go_across, go_down
from engines.sideview.hazards import AMPLE, clearance, is_in_the_clear
from engines.sideview.movement import traits_touched
from engines.sideview.pilot.steering import play_frame, stand_still, toward
from engines.sideview.plans import AT_LAST_MOMENT
from engines.sideview.pool import sweep
from engines.sideview.scripts import DEEP, STEP, Script, action_in, has_ended, retime
from engines.sideview.sweeps import Sweep, note_tile
from engines.state import PLAYING, WON

WORKING, ORIGIN, BLANK = range(3)  # rows of the states. The origin is the snapshot of the node that is tried from
MOST_TOUCHES = 8
LONGEST_TRIAL, SETTLING_FRAMES = 600, 14
FARTHEST_STEP = 4.0  # tiles in a frame; more is a teleport
CLOCK_SPREAD = 37  # frames by which each deep script starts later, to meet enemies at all moments


class Trial(Record):
    script: Script  # as mistimed
    sweep: Sweep  # of all trials so far
    steps: int  # likewise
    stage: int
    mask: int  # of a stage
    clearance: float
    place: Int  # where it ended, or NOWHERE
    frames: Int
    pickups: Int
    buttons: Int
    touch_count: Int
    touches: Annotated[list[Int], MOST_TOUCHES]  # objectives
    wins: bool
    has_flown: bool
    is_timed: bool
    is_instant: bool
    is_clinging: bool


class Bench(NamedTuple):
    states: Table
    world: Terrain
    objectives: NDArray[np.int32]  # [row, column] -> its number, or NONE; empty if there are none
    trial: Trial


@inner
def _note_touches(state: SideViewState, bench: Bench) -> None:
    trial, objectives = bench.trial, bench.objectives
    for row in rows_of(state.hero.body):
        for column in columns_of(state.hero.body):
            is_inside = row < objectives.shape[0] and 0 <= column < objectives.shape[1]
            objective = objectives[row, column] if is_inside and row >= 0 else NONE
            for index in range(trial.touch_count):
                objective = NONE if trial.touches[index] == objective else objective
            if objective != NONE and trial.touch_count < MOST_TOUCHES:
                trial.touches[trial.touch_count] = objective
                trial.touch_count += 1


@inner
def _note_bodies(state: SideViewState, swept: Sweep) -> None:
    """A power-up that is out of its block may roam, and then meet the hero."""
    note_tile(swept, floor(state.hero.body.x), floor(state.hero.body.y - state.hero.body.height / 2))
    for index in range(state.actor_count):
        note_tile(swept, floor(state.actors[index].body.x), floor(state.actors[index].body.y))


@inner
def _note_surroundings(state: SideViewState, bench: Bench) -> None:
    trial, world, body = bench.trial, bench.world, state.hero.body
    trial.has_flown = trial.has_flown or state.hero.air_frames > 0
    if is_in_the_clear(body, world.cells):
        return
    touched, row = traits_touched(body, state, world.cells), floor(body.y - body.height / 2)
    trial.clearance = min(trial.clearance, max(clearance(state, world, touched), 0.0))
    is_swept = 0 <= row < len(world.cells) and world.cells[row, floor(body.x)].swept
    trial.is_timed = trial.is_timed or is_swept or (touched | state.hero.underfoot) & TIMED != 0
    if len(bench.objectives):
        _note_touches(state, bench)


@inner
def _get_ready(state: SideViewState, bench: Bench, place: int, heading: int, slip: int) -> int:
    """The frames for which to run on, or to wait, before the script. NONE if it does not apply here."""
    script, world, body = bench.trial.script, bench.world, state.hero.body
    if script.stance != ON_FOOT:
        return max(slip, 0)
    column, row = cell_of(place, world.cells.shape[1])
    x = body.x
    if not stand_ready(state, world, column, row, int(script.takeoff), int(script.gait), heading):
        return NONE
    frames, distance, body.x = slip + world.motion.coyote_frames * (script.takeoff == AT_LAST_MOMENT), body.x - x, x
    for part in range(1 + max(-frames, 0)):
        go_across(state, body, world.cells, -body.vx if part else distance)
        if state.has_shapes:
            go_down(state, body, world.cells, 0.0)
    return max(frames, 0) if body.vx != 0 else 0


@outlined
def try_script(bench: Bench, place: int, script: Script, number: int, heading: int, slip: int) -> bool:
    """From the origin, so many frames late or early. False if the hero ends nowhere, or dead."""
    states, world, _, trial = bench
    assign(states[WORKING], states[ORIGIN])
    assign(trial.script, script)
    state, body = states[WORKING], states[WORKING].hero.body
    first_stage, first_pickups, harm = stage(state, world) & trial.mask, state.pickups, state.harm
    retime(trial.script, 0, slip)
    if script.kind == DEEP:
        state.clock, state.scanned_column = number * CLOCK_SPREAD, NONE
    elif not len(world.homes):  # a deep script may have led here
        for index in range(state.actor_count):
            state.actors[index].gone = state.actors[index].home != NONE
        sweep(state)
    trial.place, trial.clearance, trial.is_timed = NOWHERE, AMPLE, state.hero.underfoot & TIMED != 0
    trial.buttons = trial.touch_count = 0
    trial.wins = trial.has_flown = trial.is_instant = False
    lead = _get_ready(state, bench, place, heading, slip)
    if lead == NONE:
        return False
    for frame in range(-lead, LONGEST_TRIAL):
        action, x, y = action_in(trial.script, heading, max(frame, 0)), body.x, body.y
        if frame < 0:
            action = (
                stand_still(state.hero, world.motion) if script.stance != ON_FOOT else toward(heading) | action & SPRINT
            )
        play_frame(state, world, action)
        trial.steps, trial.frames, trial.buttons = trial.steps + 1, frame + 1, trial.buttons | action
        _note_bodies(state, trial.sweep)
        if state.status != PLAYING or state.harm > harm:
            break
        trial.is_instant = trial.is_instant or abs(body.x - x) + abs(body.y - y) > FARTHEST_STEP
        _note_surroundings(state, bench)
        reached = foothold(state, world)
        if reached != NOWHERE and frame >= 0:
            trial.stage = stage(state, world) & trial.mask
            has_stepped = script.kind == STEP and (reached != place or trial.stage != first_stage)
            if has_stepped or has_ended(trial.script, frame + 1, trial.has_flown):
                trial.place = reached
                break
    if state.status == WON:
        row = min(max(floor(state.y), -1), len(world.cells) - 1)
        trial.place, trial.stage, trial.wins = place_of(floor(state.x), row, world.cells.shape[1]), first_stage, True
    trial.pickups, trial.is_clinging = state.pickups - first_pickups, state.hero.clinging != 0
    return bool(trial.place != NOWHERE)


@outlined
def set_down_at(bench: Bench, place: int, wanted_stage: int) -> bool:
    """Make the working state a hero who stands still there, with these gains and no past. False if none could."""
    states, world, _, trial = bench
    assign(states[WORKING], states[BLANK])
    state, (column, row) = states[WORKING], cell_of(place, world.cells.shape[1])
    begin(state, world, column, row)
    endow(state, world, wanted_stage & (1 << GAIN_BITS) - 1)
    for _ in range(SETTLING_FRAMES):
        play_frame(state, world, 0)
        if state.hero.body.grounded:
            break
    is_still = state.status == PLAYING and state.hero.body.grounded and state.hero.body.vx == 0
    return bool(is_still and foothold(state, world) == place and stage(state, world) & trial.mask == wanted_stage)
