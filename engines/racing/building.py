"""From a level to the arrays that the kernels read."""

from typing import cast

import numpy as np

from engines.racing.data import NONE, SHARP, SMOOTH, STRAIGHT, Car, Race, Square, Surface, Track
from engines.racing.pieces import Kind
from engines.racing.road import Road, refuse_past_the_limit, road_of
from engines.racing.settings import RacingSettings
from engines.records import Table, new, table
from engines.state import FRAMES_PER_SECOND
from levels.level import Level
from levels.roads import STEPS, turned

COASTING = 0.35  # tiles a second lost each second, with no pedal down
TARMAC = new(Surface, grip=1)
_SURFACES = {Kind.OIL: new(Surface, grip=0.15), Kind.GRAVEL: new(Surface, grip=0.55, drag=0.5 / FRAMES_PER_SECOND)}
_FORMS = {"smooth": SMOOTH, "sharp": SHARP}


def car_of(settings: RacingSettings) -> Car:
    squared = FRAMES_PER_SECOND * FRAMES_PER_SECOND
    return new(
        Car,
        top_speed=settings.top_speed / FRAMES_PER_SECOND,
        acceleration=settings.acceleration / squared,
        braking=settings.braking / squared,
        coasting=min(COASTING, settings.braking) / squared,
        grip=settings.grip / squared,
        turning_radius=settings.turning_radius,
        wheel_speed=1 / (settings.steering_time * FRAMES_PER_SECOND),
    )


def _squares(road: Road) -> Table:
    pieces, count = road.pieces, len(road.pieces)
    along = np.array([STEPS[piece.heading] for piece in pieces])
    out = np.array([STEPS[turned(piece.heading, -(piece.kind.turn or 1))] for piece in pieces])
    squares = table(Square, count)
    squares["x"], squares["y"] = (np.array([piece.cell for piece in pieces]) + (1 - along - out) / 2).T
    squares["along_x"], squares["along_y"] = along.T
    squares["out_x"], squares["out_y"] = out.T
    squares["surface"] = [_SURFACES.get(piece.kind, TARMAC) for piece in pieces]
    squares["form"] = [_FORMS.get(piece.kind.family, STRAIGHT) for piece in pieces]
    squares["next"], squares["previous"] = np.roll(range(count), -1), np.roll(range(count), 1)
    if not road.is_ring:
        squares["next"][-1] = squares["previous"][0] = NONE
    return squares


def build_track(level: Level) -> Track:
    settings, road = cast(RacingSettings, level.settings), road_of(level)
    laps = settings.laps if road.is_ring and road.finish is not None else 1
    last = len(road.pieces) if road.finish is None else road.finish
    length = last - road.start + (laps - 1) * len(road.pieces)
    refuse_past_the_limit(length, "race", "Shorten the road, or race fewer laps.")
    race = new(
        Race,
        car=car_of(settings),
        length=length,
        laps=laps,
        start=road.start,
        columns=level.columns,
        has_finish=road.finish is not None,
    )
    return Track(_squares(road), race)
