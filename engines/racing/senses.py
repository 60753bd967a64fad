"""What a car senses: five rays and its speed."""

from math import sqrt

import numpy as np
from numpy.typing import NDArray

from engines.compiling import inner
from engines.game import Ray
from engines.racing.car import speed_of
from engines.racing.data import NONE, STRAIGHT, RacingState, Track
from engines.racing.shapes import direction_in, place_in, reach, reach_to_edge
from engines.state import FRAMES_PER_SECOND

LABELS = ("left", "ahead left", "ahead", "ahead right", "right", "speed")
RAY_COUNT = 5
RAY_RANGE = 3.0  # tiles
MOST_PIECES_SEEN = 8
NEAR = 0.5  # tiles; an edge at this distance is sensed as 0, and one that touches as 1
BRISK = 1.5 / FRAMES_PER_SECOND  # tiles a frame; sensed as 0, and standing still as -1

_SLANT = sqrt(0.5)
_AHEAD, _RIGHTWARD = (0.0, _SLANT, 1.0, _SLANT, 0.0), (-1.0, -_SLANT, 0.0, _SLANT, 1.0)


@inner
def _direction(state: RacingState, ray: int) -> tuple[float, float]:
    ahead, right = _AHEAD[ray], _RIGHTWARD[ray]
    return ahead * state.heading_x - right * state.heading_y, ahead * state.heading_y + right * state.heading_x


@inner
def _ray_length(state: RacingState, track: Track, dx: float, dy: float) -> float:
    """To the road's edge, a piece at a time. Past the finish there is nothing to hit."""
    number, length = int(state.square), 0.0
    for _ in range(MOST_PIECES_SEEN):
        square = track.squares[number]
        along, out = place_in(square, state.x + length * dx, state.y + length * dy)
        d_along, d_out = direction_in(square, dx, dy)
        to_edge, to_entrance = reach_to_edge(square.form, along, out, d_along, d_out), reach(along, -d_along)
        to_exit = reach(1 - along, d_along) if square.form == STRAIGHT else reach(out, -d_out)
        length += min(to_edge, to_entrance, to_exit)
        if length >= RAY_RANGE or to_edge <= min(to_entrance, to_exit):
            break
        number = int(square.next if to_exit < to_entrance else square.previous)
        if number == NONE:
            return RAY_RANGE if to_exit < to_entrance and track.race.has_finish else max(length, 0.0)
    return min(max(length, 0.0), RAY_RANGE)


@inner
def sense(state: RacingState, track: Track, senses: NDArray[np.float64]) -> None:
    """Fill the start of `senses` in the order of `LABELS`."""
    for ray in range(RAY_COUNT):
        dx, dy = _direction(state, ray)
        length = _ray_length(state, track, dx, dy)
        senses[ray] = (NEAR - length) / (NEAR + length)
    senses[RAY_COUNT] = speed_of(state) / BRISK - 1


def rays(state: RacingState, track: Track) -> list[Ray]:
    directions = [_direction(state, ray) for ray in range(RAY_COUNT)]
    lengths = [(_ray_length(state, track, dx, dy), dx, dy) for dx, dy in directions]
    return [Ray(state.x + length * dx, state.y + length * dy, length < RAY_RANGE) for length, dx, dy in lengths]
