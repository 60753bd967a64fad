"""Makes moving platforms and saws of a map's objects, from their paths and their properties."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from math import hypot, isfinite
from typing import Any

import numpy as np
import shapely

from levels.level import MOST_VIA_POINTS, MovingPart, MovingPlatform, Saw
from levels.maps import outlines
from levels.maps.model import MapLevel, Points, Shape, Travel
from levels.maps.rules import PIXELS, PIXELS_A_FRAME, TILES, Rules
from levels.shapes import Box
from levels.text_grid import MOST_TILES_A_SIDE
from levels.yaml_file import checked, within_limits

FRAMES_A_SECOND = 60
SPEEDS = "speed", "move_speed", "velocity"
STEPS = "change_x", "change_y"  # the Arcade library's, with the boundaries below
BOUNDARIES = "boundary_left", "boundary_right", "boundary_top", "boundary_bottom"  # pixels from the bottom left
ACROSS, DOWN = (
    [f"d{axis}", *(f"{it}_{axis}" for it in ("move", "motion", "distance", "travel", "range"))] for axis in "xy"
)
DISTANCES = "distance", "range"  # across, unless a property says `vertical`
SIZES = "width", "diameter"
LENGTHS = *ACROSS, *DOWN, *DISTANCES, *SIZES
TRACK_ASPECT = 4  # a rectangle with a speed, and this much longer than it is thick, is the track of something
WIDTH_ON_A_TRACK = {MovingPlatform: 2.0, Saw: 1.0}  # tiles


def _name(text: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[ -]", "_", text).lower()


def numbers_of(shape: Shape) -> Iterator[tuple[str, str, float]]:
    """Its properties that have a unit: each by its own name, by ours, and its value."""
    for key, value in (shape.properties or {}).items():
        is_a_vector = isinstance(value, list | tuple) and len(value) == 2
        for name, part in (
            zip((f"{_name(key)}_{axis}" for axis in "xy"), value, strict=True) if is_a_vector else [(_name(key), value)]
        ):
            with suppress(TypeError, ValueError, OverflowError):
                if name in (*SPEEDS, *STEPS, *LENGTHS, *BOUNDARIES) and isfinite(number := float(part)):
                    yield key, name, number


def is_moving(shape: Shape) -> bool:
    return bool(shape.travel) or any(number and name not in SIZES for _, name, number in numbers_of(shape))


def _in_tiles(shape: Shape, rules: Rules, level: MapLevel) -> dict[str, float]:
    """By our names for them, in tiles and seconds."""
    width, height = level.tile_pixels
    found = {}
    for key, name, number in numbers_of(shape):
        unit = rules.units.get(key, PIXELS_A_FRAME if name in STEPS else PIXELS if name in BOUNDARIES else TILES)
        pixels = height if name.endswith(("y", "top", "bottom")) else width
        is_a_rate = unit == PIXELS_A_FRAME and name in (*SPEEDS, *STEPS)
        found[name] = number * (FRAMES_A_SECOND if is_a_rate else 1) / (1 if unit == TILES else pixels)
    return found


def _between_boundaries(numbers: Mapping[str, float], extent: tuple[float, ...], floor: int) -> Travel | None:
    """From the end that it sets off from."""
    (left, top, right, bottom), (across, up) = extent, (numbers.get(it, 0) for it in STEPS)
    xs = numbers.get("boundary_left", left) - left, numbers.get("boundary_right", right) - right
    ys = (
        floor - numbers.get("boundary_bottom", floor - bottom) - bottom,
        floor - numbers.get("boundary_top", floor - top) - top,
    )
    ends = np.column_stack(
        [pair[:: 1 if step > 0 else -1] if step else (0, 0) for pair, step in ((xs, across), (ys, up))]
    )
    return Travel(ends.astype(float), speed=hypot(across, up)) if ends.any() else None


def _stated_travel(shape: Shape, numbers: Mapping[str, float], level: MapLevel) -> Travel | None:
    if shape.travel:
        return shape.travel
    if level.bounds and numbers.keys() & BOUNDARIES:
        return _between_boundaries(numbers, outlines.extent(shape), level.bounds.bottom)
    across, down, along = (
        next((numbers[it] for it in names if it in numbers), 0) for names in (ACROSS, DOWN, DISTANCES)
    )
    words = {str(it).lower() for it in (*shape.thing.hints, *(shape.properties or {}).values())}
    offset = (across, down) if across or down else (0, along) if words & {"vertical", "y"} else (along, 0)
    return Travel(np.array([(0, 0), offset], float)) if any(offset) else None


def _along_a_track(extent: tuple[float, ...], kind: type[MovingPart], width: float) -> Points:
    """It keeps within the track's length."""
    left, top, right, bottom = extent
    x, y, reach = (left + right) / 2, (top + bottom) / 2, min(width, max(right - left, bottom - top)) / 2
    if right - left > bottom - top:
        centres = np.array([(left + reach, y), (right - reach, y)])
        return centres if kind is Saw else centres - (width / 2, y - top)
    return (
        np.array([(x, top + reach), (x, bottom - reach)])
        if kind is Saw
        else np.array([(x, top), (x, bottom)]) - (width / 2, 0)
    )


def _simplified(points: Points, most: int) -> Points:
    line, tolerance = shapely.LineString(points), 0.02
    while len(points) > most:
        points, tolerance = shapely.get_coordinates(line.simplify(tolerance, preserve_topology=False)), tolerance * 2
    return points


def _held_within(kind: type[MovingPart], values: dict[str, Any], remarks: list[str]) -> None:
    for name in values.keys() & {"speed", "period", "width", "diameter"}:
        if isinstance(value := values[name], float):
            values[name] = within_limits(kind, name, value)
            if abs(values[name] - value) > value / 10:
                remarks.append(
                    f"has a {name} of {value:.3g}, and is played with the nearest that can be: {values[name]:g}"
                )


def part_of(
    kind: type[MovingPart], shape: Shape, rules: Rules, level: MapLevel, box: Box
) -> tuple[MovingPart, list[str]]:
    """And remarks on whatever is not played as the map has it."""
    numbers, remarks, size = (
        _in_tiles(shape, rules, level),
        list[str](),
        "width" if kind is MovingPlatform else "diameter",
    )
    values = {name: it for name, it in (shape.properties or {}).items() if name in kind.model_fields}
    left, top, right, bottom = extent = outlines.extent(outlines.body_of(shape))
    travel = _stated_travel(shape, numbers, level)
    speed = (travel and travel.speed) or next((abs(numbers[it]) for it in SPEEDS if it in numbers), None)
    long, thick = sorted((right - left, bottom - top), reverse=True)
    if not travel and (not shape.is_closed or shape.is_polygon):
        points, ending, width = shape.outline, "loop" if shape.is_closed else "turn_back", None
    elif not travel and speed and long >= TRACK_ASPECT * thick > 0 and not shape.sprites:
        width = numbers.get(size, WIDTH_ON_A_TRACK[kind])
        points, ending = _along_a_track(extent, kind, width), "turn_back"
    else:
        anchor, width = (
            (left, top) if kind is MovingPlatform else ((left + right) / 2, (top + bottom) / 2),
            right - left,
        )
        points, ending = (
            anchor + (travel.offsets if travel else np.zeros((2, 2))),
            travel.at_the_end if travel else "turn_back",
        )
        if not travel and kind is MovingPlatform:
            remarks.append("stays where it is wherever the map gives it no path")
    if width := numbers.get(size, width):
        values[size] = float(width)
    if len(points) > 2 and (points[0] == points[-1]).all():
        points, ending = points[:-1], "loop"
    if kind is MovingPlatform:
        points = _simplified(points, MOST_VIA_POINTS + 2)
        values = {"at_the_end": ending} | values | ({"speed": float(speed)} if speed else {})
    else:
        ends = points[[0, np.hypot(*(points - points[0]).T).argmax()]]
        if len(_simplified(points, len(points) - 1) if len(points) > 2 else points) > 2:
            remarks.append("goes straight to the farthest point of its path and back, as a saw must")
        points = ends
        if speed and (length := hypot(*ends[1] - ends[0])):
            values = {"period": float(2 * length / speed)} | values
    points = points[[0, 0]] if speed == 0 else points
    path = (points - box[:2]).clip(0, MOST_TILES_A_SIDE - 1).round(6).tolist()
    values |= {"start": path[0], "end": path[-1]} | ({"via": path[1:-1]} if kind is MovingPlatform else {})
    _held_within(kind, values, remarks)
    return checked(kind, values), remarks
