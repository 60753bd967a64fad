"""A scene has no edges, so its level is the box round what matters in it."""

from collections.abc import Iterable

import numpy as np
import shapely
from numpy.typing import NDArray

from levels.maps.model import Cells, Collider, Layer, Shape
from levels.shapes import Box

SKY, SIDES, DEPTH = 4, 2, 1  # tiles of room above, beside and below, so that no edge stands in for a wall
NEAR = 16  # tiles; a thing that is further from all ground is parked there for a script
SMALL = 8  # tiles; a larger area is a zone, of which one tile is enough
ENDLESS = 1000  # tiles; a longer body stands for a floor or wall with no end
ROUNDING = 0.01  # tiles

Boxes = NDArray[np.float64]  # [box, left, top, right and bottom]


def _of_cells(cells: Cells) -> list[float]:
    points = np.array([point for it in cells.colliders for point in it.points] or [(0, 0), (1, 1)])
    first, last = np.minimum(points.min(axis=0), 0), np.maximum(points.max(axis=0), 1)
    places = np.column_stack([cells.columns, cells.rows])
    return [*(first + places.min(axis=0)), *(last + places.max(axis=0))]


def _of_shape(shape: Shape) -> list[float]:
    offsets = shape.travel.offsets if shape.travel else np.zeros((1, 2))
    return [*(shape.outline.min(axis=0) + offsets.min(axis=0)), *(shape.outline.max(axis=0) + offsets.max(axis=0))]


def _length(shape: Shape) -> float:
    return float(np.ptp(shape.outline, axis=0).max())


def _round(boxes: Iterable[Iterable[float]]) -> Boxes:
    every = np.array(list(boxes), float)
    return np.concatenate([every[:, :2].min(axis=0), every[:, 2:].max(axis=0)])


def _reaching(core: Boxes, shape: Shape) -> Boxes:
    """The part of a thing that the level must hold, which may be none of it."""
    box = np.array(_of_shape(shape))
    if (box[:2] - core[2:] > NEAR).any() or (core[:2] - box[2:] > NEAR).any():
        return core
    if (box[2:] - box[:2] <= SMALL).all():
        return box
    if box[1] >= core[3] and not shape.thing.collides:  # a kill plane, which a fall out of the level stands for
        return core
    return np.concatenate([np.minimum(core[:2], box[2:] - 1), np.maximum(core[2:], box[:2] + 1)])


def bounds_of(layers: list[Layer]) -> Box | None:
    """None if nothing is in play."""
    cells = [it for layer in layers if not layer.has_parallax for it in layer.cells]
    shapes = [it for layer in layers if not layer.has_parallax for it in layer.shapes]
    finite = [it for it in shapes if _length(it) <= ENDLESS]
    ground = [_of_cells(it) for it in cells if it.thing.collides] or list(map(_of_cells, cells))
    ground += [_of_shape(it) for it in finite if it.thing.collides or "player" in it.thing.hints]
    if not (ground := ground or list(map(_of_shape, finite))):
        return None
    core = _round(ground)
    if any(it.thing.collides and _length(it) > ENDLESS for it in shapes):  # then anything can be walked to
        core = _round([core, *(_of_shape(it) for it in finite if _length(it) <= SMALL)])
    boxes = [core, *(_reaching(core, it) for it in shapes)]
    # Ladders, water and the like have no collision, but a backdrop of tiles must not make the level larger.
    limits = core + np.array([-SKY, -SKY, SKY, SKY])
    boxes += [np.clip(_of_cells(it), limits[[0, 1, 0, 1]], limits[[2, 3, 2, 3]]) for it in cells if it.thing.names]
    box = _round(boxes)
    left, top = np.floor(box[:2] + ROUNDING).astype(int).tolist()
    right, bottom = np.ceil(box[2:] - ROUNDING).astype(int).tolist()
    return Box(left - SIDES, top - SKY, right + SIDES, bottom + DEPTH)


def cut_to(bounds: Box, shape: Shape) -> Shape:
    """An endless shape, no larger than the level needs. Any other is left as it is."""
    if _length(shape) <= ENDLESS or not shape.colliders or shape.travel:
        return shape
    colliders = []
    for collider in shape.colliders:
        points = np.array(collider.points)
        if len(points) > 2 and np.ptp(points, axis=0).max() > ENDLESS:
            first, last = np.minimum(bounds[:2], points.max(axis=0) - 1), np.maximum(bounds[2:], points.min(axis=0) + 1)
            polygon = shapely.make_valid(shapely.Polygon(points))
            parts = shapely.get_parts(polygon.intersection(shapely.box(*first, *last)))
            rings = (it.exterior.coords[:-1] for it in parts if isinstance(it, shapely.Polygon) and not it.is_empty)
            colliders += [Collider(tuple((x, y) for x, y in it), collider.is_one_way) for it in rings]
        else:
            colliders.append(collider)
    if not colliders:
        return shape
    whole = shapely.multipoints([point for it in colliders for point in it.points])
    outline = colliders[0].points if len(colliders) == 1 else shapely.box(*whole.bounds).exterior.coords[:-1]
    return shape._replace(outline=np.array(outline), colliders=tuple(colliders))
