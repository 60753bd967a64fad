"""Places the waypoints of pinned routes."""

from PySide6.QtCore import QRectF

from engines.route_game import RouteGame
from levels.level import MOST_PINNED_ROUTES, MOST_WAYPOINTS, MovingPart, RouteWaypoint
from studio.editor.part_tools import Handle, PartTool
from studio.editor.tools import Pointer
from studio.model.document import Document


class WaypointTool(PartTool):
    kind, most = RouteWaypoint, MOST_WAYPOINTS
    id, label, icon, key = "waypoint", "Waypoint", "map-marker-plus", "W"
    help = (
        "Click the places that a route must pass, in order, and probe. Shift+click starts another route. "
        "Drag moves a waypoint; right-click removes it."
    )

    @classmethod
    def suits(cls, document: Document) -> bool:
        return isinstance(document.game, RouteGame)

    def handle_at(self, pointer: Pointer) -> Handle | None:
        """Shift passes through, so that two routes can share a place."""
        here = [number for number, it in enumerate(pointer.document.parts(self.kind)) if it.bounds.holds(pointer.cell)]
        return Handle(here[-1], 0) if here and not pointer.shift else None

    def _new_part(self, pointer: Pointer) -> MovingPart:
        routes = [it.route for it in pointer.document.parts(self.kind) if isinstance(it, RouteWaypoint)]
        route = min(max(routes, default=0) + 1, MOST_PINNED_ROUTES) if pointer.shift or not routes else routes[-1]
        return RouteWaypoint(start=pointer.cell, end=pointer.cell, route=route)

    def _room(self, part: MovingPart, document: Document) -> QRectF:
        return QRectF(0, 0, document.bounds.right - 1, document.bounds.bottom - 1)
