"""A frame, as sprites."""

from math import atan2, degrees

from engines.game import Figure, Scene
from engines.racing.car import speed_of
from engines.racing.data import CAR_LENGTH, CRASH, SKID, RacingState, Track
from engines.state import FRAMES_PER_SECOND, LOST

BRAKE_LIGHT_PEDAL = -0.2
SMOKE_SIZE = 0.5  # tiles


def _centred(sprite: str, state: RacingState, size: float, box: float) -> Figure:
    angle = degrees(atan2(state.heading_y, state.heading_x))
    return Figure(sprite, state.x, state.y + size / 2, box, box, size=size, angle=angle)


def _readout(state: RacingState, track: Track) -> str:
    parts = [f"{state.frame / FRAMES_PER_SECOND:.1f} s", f"Speed {speed_of(state) * FRAMES_PER_SECOND:.1f}"]
    if (laps := int(track.race.laps)) > 1:
        laps_left = int((track.race.length - state.advance) // len(track.squares))
        parts.insert(0, f"Lap {min(max(laps - laps_left, 1), laps)} of {laps}")
    return " · ".join(parts)


def scene(state: RacingState, track: Track) -> Scene:
    is_wrecked = state.status == LOST and state.cause in (CRASH, SKID)
    effects = ["burst"] if is_wrecked else ["smoke"] if state.is_sliding else []
    car = _centred("braking_car" if state.pedal < BRAKE_LIGHT_PEDAL else "car", state, CAR_LENGTH, CAR_LENGTH)
    start = track.squares[track.race.start]
    column, row = start.x + (start.along_x + start.out_x) / 2, start.y + (start.along_y + start.out_y) / 2
    grid = int(column), int(row), "start_across" if start.along_x else "start_down"
    return Scene(car, [_centred(name, state, SMOKE_SIZE, 0) for name in effects], [grid], _readout(state, track))
