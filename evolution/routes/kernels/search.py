"""The solver's loop: keep one real snapshot for each kind of state, return to a rarely tried one, play at random."""

from math import floor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.compiling import entry, inner
from engines.environment import Actions
from engines.hooks import World, foothold, random_action, search_key, step
from engines.records import Int, Record, Table, assign
from engines.rng import Rng, below, chance, scramble
from engines.route import NOWHERE
from engines.state import PLAYING, WON, State

RUN_FRAMES = 110
SHORT_HOLD, LONG_HOLD = 10, 45  # frames
RECENT = 24  # snapshots that count as the frontier
CANDIDATES, GUIDED_CANDIDATES = 3, 64  # the latter where the game guesses the work left
TRY_WORTH = 3  # tiles of work left for which a snapshot gets one try more
WORTH_RETRYING = 30  # frames saved by a quicker way to a known state
REFRESH_CHANCE = 0.02  # of keeping a slower way, so that an unlucky enemy position is not kept for ever
REFRESH_FRAMES = 90  # and by how much it may be slower


class Trail(Record):
    """A state, as a random run from an earlier one."""

    seed: int
    parent: Int
    frames: Int


class Known(Record):
    """A hash table's entry."""

    key: int  # plus one, so that zero is empty
    slot: Int


class Slot(Record):
    key: int
    trail: Int
    tries: Int
    work_left: Int


class RandomWalk(Record):
    rng: Rng
    heading: Int
    action: Int
    hold: Int


class Tally(Record):
    rng: Rng
    walk_state: RandomWalk
    steps: int
    last_find: int  # the step at which a new place was last stood on
    kept: int  # snapshots ever kept; the oldest slots are reused
    trails: Int
    winner: Int  # a trail, or NOWHERE


class Archive(NamedTuple):
    slots: Table  # one for each snapshot but the last, which is the working state
    known: Table  # its length is a power of two
    trails: Table
    trail_to: NDArray[np.int32]  # [place] -> a trail that stands there; 0 for none
    visited: NDArray[np.bool_]  # [row, column]


@inner
def _begin_wander(walk_state: RandomWalk, seed: int) -> None:
    walk_state.rng.counter = scramble(seed)
    walk_state.heading = 2 * below(walk_state.rng, 2) - 1
    walk_state.hold = 0


@inner
def _wander(state: State, walk_state: RandomWalk) -> int:
    if walk_state.hold == 0:
        walk_state.action = random_action(state, walk_state.rng, int(walk_state.heading))
        walk_state.hold = 1 + below(walk_state.rng, SHORT_HOLD if chance(walk_state.rng, 0.5) else LONG_HOLD)
    walk_state.hold -= 1
    return int(walk_state.action)


@inner
def _staleness(slot: Slot, is_guided: bool) -> int:
    return slot.work_left * is_guided + TRY_WORTH * slot.tries


@inner
def _choose_slot(slots: Table, tally: Tally) -> int:
    among = min(tally.kept, len(slots) if chance(tally.rng, 0.5) else RECENT)
    best, is_guided = NOWHERE, slots[0].work_left > 0 and tally.winner == NOWHERE  # after a win it only explores
    for _ in range(GUIDED_CANDIDATES if is_guided else CANDIDATES):
        slot = (tally.kept - 1 - below(tally.rng, among)) % len(slots)
        if best == NOWHERE or _staleness(slots[slot], is_guided) < _staleness(slots[best], is_guided):
            best = slot
    slots[best].tries += 1
    return best


@inner
def _add_trail(trails: Table, tally: Tally, parent: int, seed: int, frames: int) -> int:
    trail = trails[tally.trails]
    trail.parent, trail.seed, trail.frames = parent, seed, frames
    tally.trails += 1
    return int(tally.trails) - 1


@inner
def _slot_for(snapshots: Table, slots: Table, known: Table, tally: Tally, key: int) -> int:
    """Where to keep the working state, or NOWHERE if a snapshot as good is kept."""
    index = scramble(key ^ (key >> 32)) & (len(known) - 1)
    while known[index].key != 0 and known[index].key != key + 1:
        index = (index + 1) & (len(known) - 1)
    if known[index].key == 0:
        slot = tally.kept % len(slots)
        known[index].key, known[index].slot = key + 1, slot
        slots[slot].key, slots[slot].tries = key, 0
        tally.kept += 1
        return slot
    slot = int(known[index].slot)
    saved = snapshots[slot].frame - snapshots[len(slots)].frame
    if slots[slot].key != key or saved < -REFRESH_FRAMES:
        return NOWHERE
    if saved >= WORTH_RETRYING:
        slots[slot].tries = 0
    return slot if saved > 0 or chance(tally.rng, REFRESH_CHANCE) else NOWHERE


@inner
def is_full(archive: Archive, tally: Tally) -> bool:
    return tally.trails + RUN_FRAMES >= len(archive.trails) or 2 * (tally.kept + RUN_FRAMES) >= len(archive.known)


@entry
def search(
    snapshots: Table, world: World, archive: Archive, tally: Tally, until_step: int, stop: NDArray[np.bool_]
) -> None:
    """Stops at the first win, and carries on from there when called again."""
    working, visited = len(archive.slots), archive.visited
    while tally.steps < until_step and not is_full(archive, tally) and not stop[0]:
        origin = _choose_slot(archive.slots, tally)
        parent, seed = int(archive.slots[origin].trail), tally.steps
        assign(snapshots[working], snapshots[origin])
        state, last_key = snapshots[working], archive.slots[origin].key
        _begin_wander(tally.walk_state, seed)
        for frames in range(1, RUN_FRAMES + 1):
            step(state, world, _wander(state, tally.walk_state))
            tally.steps += 1
            column, row = floor(state.x), floor(state.y)
            if 0 <= row < visited.shape[0] and 0 <= column < visited.shape[1]:
                visited[row, column] = True
            if state.status != PLAYING:
                if state.status == WON and tally.winner == NOWHERE:
                    tally.winner = _add_trail(archive.trails, tally, parent, seed, frames)
                    return
                break
            key = search_key(state, world)
            if key == NOWHERE or key == last_key:
                continue
            last_key, slot = key, _slot_for(snapshots, archive.slots, archive.known, tally, key)
            if slot != NOWHERE:
                assign(snapshots[slot], snapshots[working])
                archive.slots[slot].work_left = state.work_left
                archive.slots[slot].trail = _add_trail(archive.trails, tally, parent, seed, frames)
                place = foothold(state, world)
                if place != NOWHERE:
                    if archive.trail_to[place] == 0:
                        tally.last_find = tally.steps
                    archive.trail_to[place] = archive.slots[slot].trail


@entry
def unroll(states: Table, trails: Table, walk_state: RandomWalk, actions: Actions) -> None:
    """Write out the actions of a chain of trails, first to last."""
    frame = 0
    for index in range(len(trails)):
        _begin_wander(walk_state, trails[index].seed)
        for _ in range(trails[index].frames):
            actions[frame] = _wander(states[0], walk_state)
            frame += 1
