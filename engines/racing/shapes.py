"""Where the road is within one piece, on the piece's own axes. The look draws the same figures.

A straight lies between INNER and OUTER, and so does a smooth turn's radius. A sharp turn has a square outer
corner, and an island that slants out from INNER to a square corner at APEX.
"""

from math import sqrt

from engines.compiling import inner
from engines.racing.data import SHARP, SMOOTH, STRAIGHT, Square

INNER, OUTER, APEX = 0.2, 0.8, 0.32
SLANT_COS, SLANT_SIN = 0.8, 0.6
FAR = 1e9


@inner
def direction_in(square: Square, x: float, y: float) -> tuple[float, float]:
    return x * square.along_x + y * square.along_y, x * square.out_x + y * square.out_y


@inner
def place_in(square: Square, x: float, y: float) -> tuple[float, float]:
    return direction_in(square, x - square.x, y - square.y)


@inner
def is_past(form: int, along: float, out: float) -> bool:
    return along > 1 if form == STRAIGHT else out < 0


@inner
def share_driven(form: int, along: float, out: float) -> float:
    return along if form == STRAIGHT else along / max(along + out, INNER)


@inner
def clearance(form: int, along: float, out: float) -> float:
    """How far a point is from the road's nearer edge; not above 0 off the road."""
    if form == SHARP:
        far, near = max(along, out), min(along, out)
        beyond, also_beyond = max(far - APEX, 0.0), max(near - APEX, 0.0)
        from_slant = (far - INNER) * SLANT_COS - near * SLANT_SIN
        return min(OUTER - far, max(sqrt(beyond * beyond + also_beyond * also_beyond), from_slant))
    lane = sqrt(along * along + out * out) if form == SMOOTH else out
    return min(lane - INNER, OUTER - lane)


@inner
def reach(gap: float, closing: float) -> float:
    """The length of ray that closes a gap at this rate."""
    return gap / closing if closing > 0 else FAR


@inner
def _clipped(first: float, last: float, gap: float, closing: float) -> tuple[float, float]:
    """The part of a stretch of ray that lies beyond a line."""
    if closing > 0:
        return max(first, gap / closing), last
    if closing < 0:
        return first, min(last, gap / closing)
    return (FAR if gap > 0 else first), last


@inner
def _reach_to_island(along: float, out: float, d_along: float, d_out: float) -> float:
    first, last = 0.0, FAR
    for one, other, d_one, d_other in ((along, out, d_along, d_out), (out, along, d_out, d_along)):
        first, last = _clipped(first, last, one - APEX, -d_one)
        gap = (one - INNER) * SLANT_COS - other * SLANT_SIN
        first, last = _clipped(first, last, gap, d_other * SLANT_SIN - d_one * SLANT_COS)
    return first if first <= last else FAR


@inner
def reach_to_edge(form: int, along: float, out: float, d_along: float, d_out: float) -> float:
    """Along a ray from a point on the road, as if the piece went on for ever."""
    if form == STRAIGHT:
        return min(reach(OUTER - out, d_out), reach(out - INNER, -d_out))
    if form == SHARP:
        to_outside = min(reach(OUTER - out, d_out), reach(OUTER - along, d_along))
        return min(to_outside, _reach_to_island(along, out, d_along, d_out))
    nearest = -(along * d_along + out * d_out)
    miss_squared = along * along + out * out - nearest * nearest
    if nearest > 0 and miss_squared < INNER * INNER:
        return nearest - sqrt(INNER * INNER - miss_squared)
    return nearest + sqrt(max(OUTER * OUTER - miss_squared, 0.0))
