"""What is on the player's screen. A view is given by its top left corner, in tiles."""

from math import floor

from engines.compiling import inner
from engines.records import Record


class Camera(Record):
    width: float  # 0 in a game that shows the whole level
    height: float
    is_by_rooms: bool


@inner
def _edge(position: float, size: float, length: int, is_by_rooms: bool) -> float:
    if is_by_rooms:
        return floor(min(max(position, 0.0), length - 0.5) / size) * size
    return min(max(position - size / 2, min(length - size, 0.0)), length - size)


@inner
def view_at(camera: Camera, x: float, y: float, columns: int, rows: int) -> tuple[float, float]:
    """With the player's middle here. One that follows stops at the level's edges, and shows sky above a low level."""
    left = _edge(x, camera.width, max(columns, floor(camera.width)), camera.is_by_rooms)
    return left, _edge(y, camera.height, rows, camera.is_by_rooms)


@inner
def shows(camera: Camera, left: float, top: float, x: float, y: float) -> bool:
    return left <= x <= left + camera.width and top <= y <= top + camera.height
