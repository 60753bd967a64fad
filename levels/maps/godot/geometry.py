"""Transforms and collision shapes. A point is a complex number, x + yj, with y down."""

from typing import Any, NamedTuple

import numpy as np

from levels.maps.godot.nodes import Node
from levels.maps.godot.resources import Resource, Vectors
from levels.maps.model import Points

UNIT_SQUARE = np.array([0, 1, 1 + 1j, 1j])
CIRCLE_SIDES = 16
CURVE_STEPS = 16  # for each bent stretch of a path
TOLERANCE = 1e-3

_HALF_CIRCLE = np.exp(2j * np.pi * np.arange(CIRCLE_SIDES // 2 + 1) / CIRCLE_SIDES).round(12)


class Transform(NamedTuple):
    """Where the two axes point, and where the origin goes. Each may be an array, for many moments at once."""

    x: Any = 1 + 0j
    y: Any = 1j
    origin: Any = 0j

    @classmethod
    def of_box(cls, corner: complex, size: complex) -> "Transform":
        """Takes the unit square to a box."""
        return cls(complex(size.real), size.imag * 1j, corner)

    @classmethod
    def of_flips(cls, across: bool, down: bool, transposed: bool = False) -> "Transform":
        """About the origin, transposing first."""
        return cls(-1 if across else 1, -1j if down else 1j) @ (cls(1j, 1 + 0j) if transposed else cls())

    @classmethod
    def stored(cls, holder: Resource, key: str) -> "Transform":
        numbers = holder.numbers(key, (1, 0, 0, 1, 0, 0))
        return cls(*(complex(*numbers[it : it + 2]) for it in (0, 2, 4)))

    def turned(self, vectors: Any) -> Any:
        return self.x * vectors.real + self.y * vectors.imag

    def __call__(self, points: Any) -> Any:
        return self.origin + self.turned(points)

    def __matmul__(self, inner: "Transform") -> "Transform":
        return Transform(self.turned(inner.x), self.turned(inner.y), self(inner.origin))

    def shifted(self, offset: complex) -> "Transform":
        return Transform(self.x, self.y, self.origin + offset)

    @property
    def is_square_on(self) -> bool:
        """Turned by quarter turns only."""
        return all(min(abs(it.real), abs(it.imag)) <= TOLERANCE * abs(it) for it in (self.x, self.y))


class Polygon(NamedTuple):
    """A collision shape. Two points are a line."""

    points: Vectors
    stops: complex = 0j  # for a one-way shape, the direction of the movement that it stops
    is_boundary: bool = False  # it has no end, and fills all to the right of the line through its two points

    def under(self, transform: Transform) -> "Polygon":
        is_mirrored = (transform.x.conjugate() * transform.y).imag < 0
        points = transform(self.points[::-1] if self.is_boundary and is_mirrored else self.points)
        return Polygon(points, transform.turned(self.stops), self.is_boundary)

    @property
    def is_sideways(self) -> bool:
        """One-way, but not a floor."""
        return bool(self.stops) and self.stops.imag < abs(self.stops) / 2


def as_points(vectors: Any) -> Points:
    return np.array(vectors, complex, ndmin=1).view(float).reshape(-1, 2)


def corners(vectors: Vectors) -> tuple[complex, complex]:
    """The top left and bottom right of the box round them."""
    return complex(vectors.real.min(), vectors.imag.min()), complex(vectors.real.max(), vectors.imag.max())


def box_round(vectors: Vectors) -> Vectors:
    first, last = corners(vectors)
    box: Vectors = Transform.of_box(first, last - first)(UNIT_SQUARE)
    return box


def _capsule(radius: float, straight: float) -> Vectors:
    end = _HALF_CIRCLE * radius + straight / 2 * 1j
    end = end if straight else end[:-1]
    return np.concatenate([end, -end])


def polygons_of(shape: Resource | None) -> list[Polygon]:
    """The defaults are Godot's."""
    match shape.kind if shape else "":
        case _ if shape is None:
            return []
        case "RectangleShape2D":
            size = shape.vector("size", 2 * shape.vector("extents", 10 + 10j))
            return [Polygon(Transform.of_box(-size / 2, size)(UNIT_SQUARE))]
        case "CircleShape2D":
            return [Polygon(_capsule(shape.number("radius", 10), 0))]
        case "CapsuleShape2D":
            radius = shape.number("radius", 10)
            straight = shape.number("height", 20) if shape.file.is_godot_3 else shape.number("height", 30) - 2 * radius
            return [Polygon(_capsule(radius, max(straight, 0)))]
        case "SegmentShape2D":
            return [Polygon(np.array([shape.vector("a"), shape.vector("b", 10j)]))]
        case "SeparationRayShape2D" | "RayShape2D":
            return [Polygon(np.array([0, shape.number("length", 20) * 1j]))]
        case "ConvexPolygonShape2D":
            return [Polygon(points)] if len(points := shape.vectors("points")) > 2 else []
        case "ConcavePolygonShape2D":
            ends = shape.vectors("segments")
            shape.file.project.spend(len(ends) // 2)
            return [Polygon(ends[it : it + 2]) for it in range(0, len(ends) - 1, 2)]
        case "WorldBoundaryShape2D" | "LineShape2D":
            normal = shape.vector("normal", -1j) or -1j
            point = normal / abs(normal) * shape.number("distance", shape.number("d"))
            return [Polygon(np.array([point, point + normal * 1j]), is_boundary=True)]
    return []


def collision_polygons(node: Node) -> list[Polygon]:
    """Of a CollisionShape2D or a CollisionPolygon2D, in its own space."""
    if node.kind not in ("CollisionShape2D", "CollisionPolygon2D") or node.flag("disabled"):
        return []
    if node.kind == "CollisionShape2D":
        polygons = polygons_of(node.resource("shape"))
    elif node.flag("build_mode"):  # hollow, as a wall round a room is
        points = node.vectors("polygon")
        node.file.project.spend(len(points))
        polygons = [Polygon(it) for it in np.column_stack([points, np.roll(points, -1)])]
    else:
        polygons = [Polygon(points)] if len(points := node.vectors("polygon")) > 2 else []
    stops = node.vector("one_way_collision_direction", 1j) * node.flag("one_way_collision")
    return [it._replace(stops=stops) for it in polygons]


def curve_of(path: Node) -> Vectors:
    """A Path2D's Bézier curve as straight stretches."""
    curve = path.resource("curve")
    stored = curve.nested(curve.values.get("_data")).vectors("points") if curve else np.empty(0, complex)
    handles_in, handles_out, points = stored[: len(stored) // 3 * 3].reshape(-1, 3).T
    steps = CURVE_STEPS if handles_in.any() or handles_out.any() else 1
    start, end, t = points[:-1, None], points[1:, None], np.arange(steps) / steps
    first, second = start + handles_out[:-1, None], end + handles_in[1:, None]
    bent = (1 - t) ** 3 * start + 3 * (1 - t) ** 2 * t * first + 3 * (1 - t) * t**2 * second + t**3 * end
    return np.append(bent, points[-1:])


def distances_along(line: Vectors) -> Any:
    return abs(np.diff(line, prepend=line[:1])).cumsum()
