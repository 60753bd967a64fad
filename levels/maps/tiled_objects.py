"""The outlines of Tiled's objects, and the paths that their properties refer to."""

from collections.abc import Iterator
from math import cos, radians, sin
from typing import NamedTuple

import numpy as np

from levels.maps import tiled_files as files
from levels.maps.custom_properties import words_in
from levels.maps.model import MapLevel, Points, Shape, Travel
from levels.maps.placing import DECIMALS, SQUARE

ELLIPSE_POINTS = 32
PATH_WORDS = {"path", "route", "track", "rail", "waypoint", "waypoints", "patrol"}
TOUCHING = 0.5  # tiles between an object and a path that it is put on

_ANGLES = np.linspace(0, 2 * np.pi, ELLIPSE_POINTS, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_QUARTER = ELLIPSE_POINTS // 4
_QUARTERS = np.array([np.roll(_CIRCLE, -n * _QUARTER, axis=0)[: _QUARTER + 1] for n in range(4)])


def outline_of(it: files.Object) -> Points:
    """In pixels from its position, before it is turned. Not for a tile object."""
    size = np.array([it.width, it.height])
    if points := it.polygon or it.polyline:
        return np.array([(point.x, point.y) for point in points])
    if it.capsule:
        radius = size.min() / 2
        centres = radius + np.roll(SQUARE, 2, axis=0) * (size - 2 * radius)
        return np.reshape(centres[:, None] + radius * _QUARTERS, (-1, 2))
    return np.asarray(((_CIRCLE + 1) / 2 if it.ellipse else SQUARE) * size)


def placed(points: Points, it: files.Object) -> Points:
    """Turned about the object's position, and moved there."""
    if it.rotation:
        along, across = cos(radians(it.rotation)), sin(radians(it.rotation))
        points = points @ np.array([(along, across), (-across, along)])
    return np.asarray(np.add(points, (it.x, it.y)))


class Placed(NamedTuple):
    file: files.Object
    shape: Shape
    position: Points  # its x and y, in tiles

    @property
    def is_point(self) -> bool:
        return not (self.file.gid or self.file.width or self.file.height or self.is_line)

    @property
    def is_line(self) -> bool:
        return len(self.file.polygon or self.file.polyline or ()) > 1


def _names_a_path(*names: str) -> bool:
    return any(word in PATH_WORDS for name in names for word in words_in(name))


class _Step(NamedTuple):
    to: int  # an index among the map's objects
    is_only_a_path: bool


def _steps(objects: list[Placed]) -> Iterator[tuple[int, _Step]]:
    """Each object that refers to a path or a point. A switch that refers to a gate of some class is not among them."""
    ways = [(index, it.file) for index, it in enumerate(objects) if it.is_line or it.is_point]
    by_id = {str(it.id): index for index, it in ways if it.id}
    by_id_or_name = {it.name: index for index, it in ways if it.name} | by_id
    for index, it in enumerate(objects if ways else ()):
        steps: list[_Step] = []
        for own in {own.name: own for own in it.file.properties}.values():
            # Before Tiled 1.4 there was no type for it, so a path was given by its id or its name.
            known = by_id_or_name if _names_a_path(own.name) else by_id if own.type == "object" else {}
            if (to := known.get(str(own.value), index)) == index:
                continue
            target = objects[to].file
            if _names_a_path(own.name, target.class_name, target.name):
                steps.insert(0, _Step(to, True))
            elif not target.class_name:  # a named point or area may be a spawn or a wall as well
                steps.append(_Step(to, bool(target.polyline) or not target.name))
        if steps:
            yield index, steps[0]


def _nearest_on(path: Points, point: Points) -> Points:
    starts, sides = path[:-1], np.diff(path, axis=0)
    shares = ((point - starts) * sides).sum(axis=1) / np.maximum((sides**2).sum(axis=1), 10.0**-DECIMALS)
    near = starts + shares.clip(0, 1)[:, None] * sides
    return np.array(near[np.hypot(*(near - point).T).argmin()])


def _along(mover: Shape, path: Points, is_loop: bool) -> Travel:
    """Whatever part of the object is on the path follows it. If none is, its middle does."""
    low, high = mover.outline.min(axis=0), mover.outline.max(axis=0)
    middle = (low + high) / 2
    points = np.vstack([path, _nearest_on(np.vstack([path, path[:1]]) if is_loop else path, middle)])
    gaps = np.maximum(low - points, points - high).max(axis=1).clip(0)
    first = int(gaps.argmin())
    anchor = points[first] if gaps[first] <= TOUCHING else middle
    if gaps[first] <= TOUCHING and first < len(path):
        path = np.roll(path, -first, axis=0) if is_loop else path[:: -1 if first == len(path) - 1 else 1]
    return Travel((path - anchor).round(DECIMALS), "loop" if is_loop else "turn_back")


def _to_points(mover: Placed, points: Points, is_loop: bool) -> Travel:
    """Games move either an object's position or its middle to a point: here, whichever then moves more squarely."""
    middle = (mover.shape.outline.min(axis=0) + mover.shape.outline.max(axis=0)) / 2
    anchor = min(mover.position, middle, key=lambda it: float(abs(points[0] - it).min().round(DECIMALS)))
    offsets = (points - anchor).round(DECIMALS)
    if len(offsets) == 1 or (offsets[0].any() and not is_loop):
        offsets = np.vstack([(0, 0), offsets])
    return Travel(offsets, "loop" if is_loop else "turn_back")


def with_travel(objects: list[Placed], level: MapLevel) -> list[Shape | None]:
    """Their shapes, in order, with None for each that is only another's path."""
    shapes: list[Shape | None] = [it.shape for it in objects]
    steps = dict(_steps(objects))
    paths = {it.to for it in steps.values()}
    for index in steps.keys() - paths:
        mover, step = objects[index], steps[index]
        chain = {step.to: step}
        while objects[step.to].is_point and step.to in steps and objects[steps[step.to].to].is_point:
            if (step := steps[step.to]).to in chain:
                break
            chain[step.to] = step
        is_closed = step is not chain[step.to]
        first = objects[steps[index].to]
        level.spend(len(chain) + len(first.shape.outline))
        if first.is_point:
            travel = _to_points(mover, np.array([objects[it].position for it in chain]), is_closed)
        else:
            path = first.shape.outline
            is_joined = len(path) > 2 and (path[0] == path[-1]).all()
            travel = _along(mover.shape, path[:-1] if is_joined else path, is_joined or first.shape.is_closed)
        shapes[index] = mover.shape._replace(travel=travel)
        for it in chain.values():
            shapes[it.to] = None if it.is_only_a_path else shapes[it.to]
    return shapes
