"""A close view of one playthrough, drawn by pygame. Its captions are in a strip below, so they never cover it."""

from collections.abc import Mapping

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engines.environment import Environment
from evolution.results.model import PersonaResult
from levels.legend import Tiles
from levels.shapes import Cell
from studio.art import overlays
from studio.art.camera import Camera, tile_scale_of
from studio.art.look import whole_of
from studio.art.theme import colour
from studio.heatmap import heat_of
from studio.model.options import Choices, Options
from studio.model.playback import Playback
from studio.playthrough import Playthrough

VIEW_TILES = 13, 11  # at least this many are in view, across and down
WIDE_VIEW_TILES = 24, 15
WIDE_PIXELS = 620  # in a narrower pane the captions take two lines
CAPTION_GAP = 8
CLOSE_UP_MARGIN = 0.5  # tiles shown beyond the level


class Pane(QWidget):
    """With the free camera on, dragging moves the view."""

    def __init__(
        self,
        playback: Playback,
        options: Options,
        view_tiles: tuple[int, int] = VIEW_TILES,
        result: PersonaResult | None = None,
    ) -> None:
        """`result` is drawn over the replay."""
        super().__init__(minimumWidth=40, minimumHeight=40)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._playback, self._options, self._view_tiles, self._result = playback, options, view_tiles, result
        self.playthrough: Playthrough | None = None
        self.camera, self._drag_from = Camera(), QPointF()
        self._has_aimed = False
        self._heat: dict[Cell, float] = {}
        playback.moved.connect(self.update)
        options.changed.connect(self._follow_options)

    def _follow_options(self) -> None:
        self._heat = {}
        self.update()

    def _tiles(self, playthrough: Playthrough) -> Tiles:
        return playthrough.env.level.tiles

    @property
    def view_size(self) -> QSize:
        """Of the part above the captions."""
        lines = 1 if self.width() >= WIDE_PIXELS else 2
        return QSize(self.width(), max(self.height() - lines * (self.fontMetrics().height() + 2), 1))

    def _aim(self, playthrough: Playthrough) -> QRectF:
        """Returns where the picture goes. A side view lower than the pane stands on its bottom edge."""
        ratio, game, whole = self.devicePixelRatioF(), playthrough.env.game, whole_of(playthrough.env)
        across, down = (
            (tiles * game.view_scale for tiles in self._view_tiles) if game.view_scale else (whole.width, whole.height)
        )
        size = self.view_size
        zoom = min(size.width() / across, size.height() / down)
        self.camera.zoom, self.camera.tile_scale = max(int(zoom * ratio), 2) / ratio, tile_scale_of(game)
        if not (self._options.now.free_camera and self._has_aimed):
            x, y = float(playthrough.states["x"][0]), float(playthrough.states["y"][0])
            self.camera.centre_on(x, y, size, whole, CLOSE_UP_MARGIN * (self.camera.tile_scale < 1))
            if game.is_side_view:
                self.camera.top = min(self.camera.top, playthrough.env.level.rows - size.height() / self.camera.zoom)
            self._has_aimed = True
        return QRectF(QPointF(), size)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if (playthrough := self.playthrough) is None:
                painter.fillRect(self.rect(), colour("panel"))
                return
            from studio.playback.picture import Picture  # pygame would add a tenth to the launch

            if (area := self._aim(playthrough)) != QRectF(QPointF(), self.view_size):
                painter.fillRect(self.rect(), colour("void"))
            ratio, camera, playback = self.devicePixelRatioF(), self.camera, self._playback
            size = round(area.width() * ratio), round(area.height() * ratio)
            art = None if self._options.now.collision_view else playback.art()
            corner, tiles = (camera.left, camera.top), self._tiles(playthrough)
            picture = Picture(playthrough, size, round(camera.zoom * ratio), corner, art, tiles)
            others = playback.playthroughs[1:] if playback.is_population else []
            painter.drawImage(area, picture.draw(self._options.now, others))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._result and playthrough.env.game.has_ghosts:  # or it would lie on pieces that are not its own
                choices = self._options.now
                self._heat = self._heat or heat_for(playthrough.env, self._result, choices)
                draw_result(painter, camera, self.view_size, self._result, self._heat, choices, art is not None)
            self._caption(painter, playthrough, picture.scene.readout)

    def _caption(self, painter: QPainter, playthrough: Playthrough, readout: str) -> None:
        strip = QRectF(self.rect()).adjusted(0, self.view_size.height(), 0, 0)
        name, counters, state = (playthrough.name, playthrough.colour), (readout, "text"), (playthrough.caption, "dim")
        if playthrough.frame >= playthrough.frames and playthrough.is_over:
            state = playthrough.ending, "good" if playthrough.has_won else "bad"
        second = [counters, state] if state[1] == "dim" else [state, counters]
        lines = [[name, counters, state]] if self.width() >= WIDE_PIXELS else [[name], second]
        painter.fillRect(strip, colour("void"))
        height = strip.height() / len(lines)
        for number, parts in enumerate(lines):
            _write(
                painter,
                QRectF(CAPTION_GAP / 2, strip.top() + number * height, strip.width() - CAPTION_GAP, height),
                parts,
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._drag_from = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._options.now.free_camera:
            shift, self._drag_from = (event.position() - self._drag_from) / self.camera.zoom, event.position()
            self.camera.left, self.camera.top = self.camera.left - shift.x(), self.camera.top - shift.y()
            self.update()


def _write(painter: QPainter, line: QRectF, parts: list[tuple[str, str]]) -> None:
    """Texts with their colours, side by side. A later one that does not fit is left out."""
    metrics = painter.fontMetrics()
    for number, (text, tint) in enumerate(it for it in parts if it[0]):
        width = metrics.horizontalAdvance(text)
        if number == 0 or width <= line.width():
            painter.setPen(colour(tint))
            shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(line.width()))
            painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, shown)
            line = line.adjusted(width + 2 * CAPTION_GAP, 0, 0, 0)


def heat_for(env: Environment, result: PersonaResult, choices: Choices) -> dict[Cell, float]:
    return heat_of([result], choices.per_visit, env if choices.mistakes else None)


def draw_result(
    painter: QPainter,
    camera: Camera,
    size: QSize,
    result: PersonaResult,
    heat: Mapping[Cell, float],
    choices: Choices,
    is_on_art: bool = False,
) -> None:
    """One persona's routes and heatmap."""
    if is_on_art and (choices.routes or choices.heatmap):
        overlays.dim(painter, QRectF(QPointF(), size), choices.opacity)
    painter.setOpacity(choices.opacity)
    if choices.routes:
        overlays.draw_routes(painter, camera, camera.seen(size), [result], is_on_art=is_on_art)
    if choices.heatmap:
        overlays.draw_heat(painter, camera, camera.seen(size), heat)
    painter.setOpacity(1)
