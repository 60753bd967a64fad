"""The rings that a hit scatters. The figures are PEAK's."""

import numpy as np

from engines.compiling import inner, outlined
from engines.records import Table, assign
from engines.sideview.collision import overlap
from engines.sideview.data import NONE, Body
from engines.sideview.engine_state import MOST_SCATTERED, EngineState
from engines.sideview.movement import has_fallen_out, launch
from engines.sideview.shapes import cross_shapes, rise_under_shapes, sink
from engines.state import FRAMES_PER_SECOND

_A_SECOND = 1 / FRAMES_PER_SECOND

KNOCK_ACROSS, KNOCK_UP = 3.75 * _A_SECOND, 9.375 * _A_SECOND
STUN_FRAMES, SAFE_FRAMES = 30, 120
HARM_OF_A_HIT = 0.5

RING_SIZE = 0.5
RING_LIFE = 4 * FRAMES_PER_SECOND
RING_GRAVITY, RING_FALL_CAP = 25 * _A_SECOND * _A_SECOND, 20 * _A_SECOND
RING_BOUNCE = 0.7
RINGS_IN_A_CIRCLE = 16
RING_SPEEDS = 12.5 * _A_SECOND, 6.25 * _A_SECOND  # of the first circle and the second
# From straight up, to each side in turn. Rounding hides the last bits, in which one machine's sine differs.
_ANGLES = (
    (np.arange(RINGS_IN_A_CIRCLE) // 2 + 0.5) * 2 * np.pi / RINGS_IN_A_CIRCLE * np.resize([1, -1], RINGS_IN_A_CIRCLE)
)
RING_ACROSS, RING_DOWN = np.sin(_ANGLES).round(6), -np.cos(_ANGLES).round(6)


@inner
def lose_rings(state: EngineState, away: int) -> None:
    """Each starts as wide as a thin hero, so that it is inside no wall. The hero is knocked back."""
    hero, body = state.hero, state.hero.body
    state.loose_count, state.rings, state.scattered_at = min(state.rings, MOST_SCATTERED), 0, state.frame
    for index in range(state.loose_count):
        ring, speed = state.loose[index], RING_SPEEDS[index // RINGS_IN_A_CIRCLE]
        ring.x, ring.y, ring.grounded = body.x, body.y, False
        ring.half_width, ring.height = min(RING_SIZE / 2, body.half_width), min(RING_SIZE, body.height)
        ring.vx, ring.vy = speed * RING_ACROSS[index % RINGS_IN_A_CIRCLE], speed * RING_DOWN[index % RINGS_IN_A_CIRCLE]
    launch(hero, KNOCK_UP, False)
    body.vx, hero.stunned, hero.air_frames = away * KNOCK_ACROSS, STUN_FRAMES, 1
    hero.rolling = hero.curled = False
    state.safe_frames = SAFE_FRAMES
    state.harm += HARM_OF_A_HIT


@inner
def _bounce(state: EngineState, ring: Body, cells: Table) -> None:
    if cross_shapes(state, ring, cells, ring.vx):
        ring.vx *= -RING_BOUNCE
    ring.vy = min(ring.vy + RING_GRAVITY, RING_FALL_CAP)
    if ring.vy >= 0:
        is_stopped = sink(state, ring, cells, ring.vy, ring.vy) != 0
    else:
        is_stopped = rise_under_shapes(state, ring, cells, -ring.vy) != NONE
    if is_stopped:
        ring.vx, ring.vy = ring.vx * RING_BOUNCE, -ring.vy * RING_BOUNCE


@outlined
def run_loose_rings(state: EngineState, cells: Table) -> None:
    age = state.frame - state.scattered_at
    for index in range(state.loose_count - 1, -1, -1):
        ring = state.loose[index]
        _bounce(state, ring, cells)
        is_taken = age > STUN_FRAMES and overlap(state.hero.body, ring)
        state.rings += is_taken
        if is_taken or age > RING_LIFE or has_fallen_out(ring, cells):
            state.loose_count -= 1
            assign(state.loose[index], state.loose[state.loose_count])
