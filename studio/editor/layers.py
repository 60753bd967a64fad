"""All that the canvas shows, from the back to the front."""

from collections.abc import Iterable
from math import ceil

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QRegion

from engines.records import Table
from levels.legend import Role, Tiles
from levels.level import MovingPart
from levels.shapes import Box, Cell
from studio.art import overlays
from studio.art.camera import Camera
from studio.art.labels import Labels
from studio.art.look import TILE_PIXELS, look_of
from studio.art.map_art import MapArt, Moment
from studio.art.pictures import image_of, paint_sky, sprite_image
from studio.art.theme import colour
from studio.editor import coverage_marks
from studio.editor.annotation_marks import draw_annotations
from studio.editor.camera_frame import draw_camera
from studio.editor.ghosts import Ghosts
from studio.editor.jump_marks import draw_fan
from studio.editor.part_pictures import draw_parts
from studio.editor.practice_marks import draw_practice
from studio.editor.rulers import Rulers
from studio.model.analysis import Analysis
from studio.model.edits import Patch
from studio.model.options import Choices
from studio.model.playback import Playback
from studio.model.results import Proposal, Results

STALE_OPACITY = 0.35
LEAST_GRID_ZOOM = 6
CHANGED_OPACITY = 0.7  # of a replay's changes to tiles, under which the painted ones still show
GHOST_EVERY = 12  # frames of the designer's own trail
THINGS = Role.SPAWN, Role.PARTNER, Role.GOAL, Role.ENEMY, Role.PICKUP
MOST_THINGS = 150  # in view; among more, labels would find no room
MOST_OUTLINES = 2000
MOST_LARGE_TILES = 2000  # in view; past that they are drawn in their cells, with the rest


class Layers:
    """Draws one frame."""

    def __init__(
        self, painter: QPainter, camera: Camera, size: QSize, analysis: Analysis, choices: Choices, playback: Playback
    ) -> None:
        self._painter, self._camera, self._size = painter, camera, size
        self._analysis, self._document, self._choices, self._playback = analysis, analysis.document, choices, playback
        self._seen = camera.seen(size)
        self._box = self._seen.within(self._document.bounds.right, self._document.bounds.bottom)
        self._art = None if choices.collision_view else playback.art()
        self.labels = Labels(painter, QRectF(QPointF(), size))  # every tag and pin goes through it
        self.rulers = Rulers(painter, camera, size, self._document.bounds)
        self._filled_in_play: set[Cell] = set()
        for strip in (self.rulers.across, self.rulers.down):
            self.labels.keep_clear(strip)

    def level(self, proposal: Proposal | None, edited_kind: type[MovingPart] | None) -> None:
        painter, camera, document = self._painter, self._camera, self._document
        paint_sky(painter, document.game, camera.area(document.bounds))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, look_of(document.game).is_smooth)
        if self._box:
            self._tiles(Moment(document.look, (proposal or document).tiles), self._box)
            self._changes_in_play(self._box)
            self._keep_things_clear(self._box)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        pictured = self._art.skins.platforms if self._art else ()
        for kind in document.game.moving_parts:
            given = getattr(document.file.given, kind.key)
            own = (proposal.draft if proposal else document).parts(kind)
            for parts, handles in ((given, False), (own, kind is edited_kind)):
                seen = (it for it in parts if it.bounds.meets(self._seen))
                draw_parts(painter, camera, document.game, seen, handles, pictured)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self._beyond_the_end()
        if self._choices.grid and self._box and camera.zoom >= LEAST_GRID_ZOOM:
            self._grid(self._box)

    def _tiles(self, moment: Moment, box: Box) -> None:
        box = moment.look.around(box).within(*self._document.bounds[2:]) or box
        if self._art:
            self._map_art(self._art, moment, box)
        else:
            self._sprites(box, moment.numbers(box))

    def _keep_things_clear(self, box: Box) -> None:
        """No label hides what the designer has placed, except terrain."""
        if self._camera.zoom >= overlays.LEAST_ZOOM_FOR_TEXT and self._camera.tile_scale == 1:
            cells = np.argwhere(self._document.game.legend.where(self._document.tiles[box.slices], *THINGS))
            for y, x in cells.tolist() if len(cells) <= MOST_THINGS else ():
                self.labels.keep_clear(self._camera.rect(box.left + x, box.top + y))

    def _changes_in_play(self, box: Box) -> None:
        """The cells that the replay's lead has changed, drawn again as they are in its world."""
        painter, document, lead = self._painter, self._document, self._playback.lead
        if not (lead and self._playback.shows_world):
            return
        changed = [(x + lead.origin[0], y + lead.origin[1], it) for x, y, it in lead.scene(box.left, box.right).changed]
        if not (changed := [it for it in changed if box.holds(it[:2])]):
            return
        self._filled_in_play = {(x, y) for x, y, name in changed if name != "air"}
        cells, (columns, rows, _) = QRegion(), zip(*changed, strict=True)
        for x, y in zip(columns, rows, strict=True):
            cells += self._camera.rect(x, y).toRect()
        painter.save()
        painter.setClipRegion(cells)
        painter.setOpacity(CHANGED_OPACITY)
        if not self._art:
            paint_sky(painter, document.game, self._camera.area(document.bounds))
        around = Box(min(columns), min(rows), max(columns) + 1, max(rows) + 1)
        self._tiles(Moment(document.look, document.tiles, changed), around)
        painter.restore()

    def _map_art(self, art: MapArt, moment: Moment, box: Box) -> None:
        painter = self._painter
        zoom = self._camera.zoom * painter.device().devicePixelRatioF()
        detail = min(ceil(zoom), art.tile_pixels * ceil(TILE_PIXELS / art.tile_pixels))  # which keeps our sprites whole
        pixels = art.picture(moment, Box(*(edge * detail for edge in box)), detail)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, zoom < detail or not art.is_pixel_art)
        painter.drawImage(self._camera.area(box), image_of(pixels))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, moment.look.is_smooth)

    def _sprites(self, box: Box, numbers: NDArray[np.int64]) -> None:
        """One that is larger than a tile is centred on its cell."""
        painter, game = self._painter, self._document.game
        look = self._document.look
        is_large = look.sizes[numbers] != 1
        is_large &= np.count_nonzero(is_large) <= MOST_LARGE_TILES
        detail = look.detail_for(self._camera.zoom * painter.device().devicePixelRatioF())
        picture = look.picture(np.where(is_large, look.numbers["air"], numbers), detail)
        painter.drawImage(self._camera.area(box), image_of(picture))
        for y, x in np.argwhere(is_large).tolist():
            size, name = float(look.sizes[numbers[y, x]]), look.names[numbers[y, x]]
            area = self._camera.rect(box.left + x + (1 - size) / 2, box.top + y + (1 - size) / 2, size, size)
            painter.drawImage(area, sprite_image(game, name))

    def _beyond_the_end(self) -> None:
        """A level ends at its last tile, so the air past that is dimmed."""
        bounds, env = self._document.bounds, self._analysis.last_env
        if env:
            level = env.level
            for box in (
                Box(level.columns, 0, bounds.right, bounds.bottom),
                Box(0, level.rows, level.columns, bounds.bottom),
            ):
                if box.width > 0 and box.height > 0:
                    self._painter.fillRect(self._camera.area(box), colour("void", 0.45))

    def _grid(self, box: Box) -> None:
        point = self._camera.point
        lines = [QLineF(point(x, box.top), point(x, box.bottom)) for x in range(box.left, box.right + 1)]
        lines += [QLineF(point(box.left, y), point(box.right, y)) for y in range(box.top, box.bottom + 1)]
        self._painter.setPen(QPen(colour("text", 0.12), 0))
        self._painter.drawLines(lines)

    def results(self, results: Results) -> None:
        analysis, choices, view = self._analysis, self._choices, (self._painter, self._camera, self._seen)
        comparison = analysis.comparison if choices.difference else None
        is_fresh = analysis.estimate or (results.personas and not analysis.looks_stale)
        has_marks = is_fresh and (choices.routes or choices.heatmap or comparison)
        if self._art and has_marks:
            overlays.dim(self._painter, self._camera.area(self._document.bounds), choices.opacity)
        self._reach()
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if (outcome := analysis.outcome) or analysis.people or analysis.estimate:
            fan = None if analysis.looks_stale else results.fan
            self._painter.setOpacity(choices.opacity * (STALE_OPACITY if analysis.looks_stale or fan else 1))
            if choices.routes or results.highlight.route:
                overlays.draw_routes(*view, results.personas, results.highlight.route, self._art is not None)
            if comparison:
                overlays.draw_difference(*view, comparison.difference)
            elif choices.heatmap:
                is_estimated = analysis.estimate and analysis.looks_stale and not results.mistakes_in
                self._painter.setOpacity(choices.opacity if is_estimated else self._painter.opacity())
                self._heat(results.heat)
                overlays.draw_failure_points(self._painter, self._camera, [] if is_estimated else results.personas)
            self._painter.setOpacity(1)
            if fan:
                draw_fan(*view, self.labels, fan)
            if outcome and choices.markers and not analysis.looks_stale:
                others = [it for it in results.labelled_jumps if not (fan and it is fan.jump)]
                overlays.draw_jumps(self.labels, self._camera, self._seen, others)
            if choices.practice and not (analysis.looks_stale or fan):
                draw_practice(self._painter, self._camera, self.labels, results.practice_marks)
        self._coverage(results)
        if comparison:
            self.changes(map(tuple, np.argwhere(comparison.changed_tiles)[:MOST_OUTLINES, ::-1].tolist()))
        if choices.markers:
            self._faults()
            overlays.draw_pins(self._painter, self._camera, self.labels, results.pins)
        takeoff = results.fan and results.fan.jump.takeoff  # which its zone marks
        self._outline((it for it in results.highlight.cells if it != takeoff), QPen(colour("player"), 2.5))
        self._own_trail()

    def _heat(self, heat: dict[Cell, float]) -> None:
        """Not under the pieces that a replay has laid, whose colours it would muddy."""
        covered = () if self._document.game.has_ghosts else self._filled_in_play
        overlays.draw_heat(self._painter, self._camera, self._seen, heat, covered)
        for cell in heat if self._camera.tile_scale == 1 else ():
            if self._seen.holds(cell):
                self.labels.keep_clear(self._camera.rect(*cell))

    def _coverage(self, results: Results) -> None:
        outcome, choices, view = self._analysis.outcome, self._choices, (self._painter, self._camera, self._seen)
        if outcome and (coverage := outcome.result.coverage) and not self._analysis.looks_stale:
            if choices.untested:
                coverage_marks.draw_untested(*view, coverage)
            pinned = [it for route in coverage.pinned for it in route.tried if it.persona not in results.hidden]
            for tried, width in (*((it, 1) for it in pinned if choices.routes), (results.highlight.tried, 4)):
                if tried and (result := outcome.result.personas.get(tried.persona)):
                    coverage_marks.draw_tried(*view, tried, result.persona.colour, width)
            if choices.detours:
                coverage_marks.draw_detours(*view, self.labels, coverage)
        coverage_marks.draw_waypoints(self._painter, self._camera, self._document.waypoints)

    def annotations(self, proposal: Proposal | None, pointed: Cell | None) -> None:
        intent = self._document.file.intent(proposal.draft) if proposal else self._document.intent
        draw_annotations(self._painter, self._camera, self._seen, self.labels, intent, pointed)

    def changes(self, cells: Iterable[Cell]) -> None:
        self._outline(cells, QPen(colour("good"), 1.5))

    def _outline(self, cells: Iterable[Cell], pen: QPen) -> None:
        overlays.outline_cells(self._painter, self._camera, self._seen, cells, pen)

    def _trail(self, trace: Table, tint: QColor, width: float) -> None:
        overlays.draw_trail(self._painter, self._camera, self._seen, trace["x"], trace["y"], tint, width)

    def _reach(self) -> None:
        """Shown unasked when the goal is out of reach, since then it is the answer."""
        solved, is_blocked = self._analysis.explored, self._analysis.shown_verdict in ("no-route", "unknown")
        if solved and (self._choices.reachable or is_blocked):
            level = solved.env.level
            if box := self._seen.within(level.columns, level.rows):
                overlays.draw_mask(self._painter, self._camera, box, solved.reachable[box.slices], colour("good", 0.2))

    def _faults(self) -> None:
        analysis = self._analysis
        is_standing = analysis.outcome and not analysis.looks_stale
        if live := analysis.explored if is_standing else analysis.live:
            cells = [cell for trap in live.solution.traps for cell in trap.cells]
            cells += live.solution.unreachable[:MOST_OUTLINES] if analysis.shown_verdict == "beatable" else []
            self._outline(cells, QPen(colour("bad"), 1.5, Qt.PenStyle.DotLine))

    def _own_trail(self) -> None:
        trail, game = self._analysis.trail, self._document.game
        if trail is not None and game.has_ghosts and self._playback.lead is None:
            self._trail(trail, colour("player", 0.5), 1)
            ghosts = trail[:0] if game.legend.has_roads else trail[::GHOST_EVERY]  # that spawn is a piece of road
            ghosts = ghosts[(ghosts["x"] > self._seen.left) & (ghosts["x"] < self._seen.right)]
            self._painter.setOpacity(0.3)
            for x, y in zip(ghosts["x"].tolist(), ghosts["y"].tolist(), strict=True):
                self._painter.drawImage(self._camera.rect(x - 0.5, y - 0.55), sprite_image(game, "spawn"))
            self._painter.setOpacity(1)

    def playthroughs(self) -> None:
        ghosts = Ghosts(self._painter, self._camera, self._art, self._choices.hitboxes)
        ghosts.draw(self._playback, self._seen, self.labels)

    def preview(self, patch: Patch) -> None:
        if (box := self._box) is None:
            return
        columns, rows, values = patch
        inside = (columns >= box.left) & (columns < box.right) & (rows >= box.top) & (rows < box.bottom)
        if not inside.any():
            return
        columns, rows, values = columns[inside], rows[inside], values[inside]
        box = Box(int(columns.min()), int(rows.min()), int(columns.max()) + 1, int(rows.max()) + 1)
        tiles: Tiles = np.zeros((box.height, box.width), np.uint8)
        mask = np.zeros(tiles.shape, bool)
        tiles[rows - box.top, columns - box.left], mask[rows - box.top, columns - box.left] = values, True
        look = look_of(self._document.game)
        numbers = look.sprite_numbers(tiles, Box(0, 0, box.width, box.height))
        overlays.draw_mask(self._painter, self._camera, box, mask, colour("accent", 0.35))
        self._painter.setOpacity(0.65)
        self._sprites(box, numbers)
        self._painter.setOpacity(1)

    def marquee(self, box: Box) -> None:
        self._painter.setPen(QPen(colour("text"), 1.2, Qt.PenStyle.DashLine))
        self._painter.setBrush(colour("accent", 0.15))
        self._painter.drawRect(self._camera.area(box))

    def arcs(self, arcs: list[np.ndarray]) -> None:
        for arc in arcs:
            self._trail(arc, colour("good", 0.8), 1.5)

    def game_camera(self, pointed: Cell | None) -> None:
        """For a player at the pointer, unless a replay is running or the pointer is elsewhere."""
        lead, player = self._playback.lead, (pointed[0] + 0.5, pointed[1] + 0.5) if pointed else None
        if lead and (self._playback.is_running or not pointed):
            player = lead.position
        if self._choices.camera_frame:
            draw_camera(self._painter, self._camera, self._seen, self._analysis, player)
