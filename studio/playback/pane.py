"""A close view of one playthrough, drawn by pygame."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from evolution.results.model import PersonaResult
from levels.legend import Tiles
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
ROOMY_HEIGHT = 260  # pixels; in a lower pane a third line of text hides the player
CLOSE_UP_MARGIN = 1.5  # tiles shown beyond the level, where a player at its edge would be lost under the captions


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
        playback.moved.connect(self.update)
        options.changed.connect(self.update)

    def _tiles(self, playthrough: Playthrough) -> Tiles:
        return playthrough.env.level.tiles

    def _aim(self, playthrough: Playthrough) -> QRectF:
        """Returns where the picture goes. A side view lower than the pane stands on its bottom edge."""
        ratio, game, whole = self.devicePixelRatioF(), playthrough.env.game, whole_of(playthrough.env)
        across, down = (
            (tiles * game.view_scale for tiles in self._view_tiles) if game.view_scale else (whole.width, whole.height)
        )
        zoom = min(self.width() / across, self.height() / down)
        self.camera.zoom, self.camera.tile_scale = max(int(zoom * ratio), 2) / ratio, tile_scale_of(game)
        if not (self._options.now.free_camera and self._has_aimed):
            x, y = float(playthrough.states["x"][0]), float(playthrough.states["y"][0])
            self.camera.centre_on(x, y, self.size(), whole, CLOSE_UP_MARGIN * (self.camera.tile_scale < 1))
            if game.is_side_view:
                self.camera.top = min(self.camera.top, playthrough.env.level.rows - self.height() / self.camera.zoom)
            self._has_aimed = True
        return QRectF(self.rect())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if (playthrough := self.playthrough) is None:
                painter.fillRect(self.rect(), colour("panel"))
                return
            from studio.playback.picture import Picture  # pygame would add a tenth to the launch

            if (area := self._aim(playthrough)) != QRectF(self.rect()):
                painter.fillRect(self.rect(), colour("void"))
            ratio, camera, playback = self.devicePixelRatioF(), self.camera, self._playback
            size = round(area.width() * ratio), round(area.height() * ratio)
            art = None if self._options.now.collision_view else playback.art()
            corner, tiles = (camera.left, camera.top), self._tiles(playthrough)
            picture = Picture(playthrough, size, round(camera.zoom * ratio), corner, art, tiles)
            others = playback.playthroughs[1:] if playback.is_population else []
            painter.drawImage(area, picture.draw(self._options.now, others))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._result:
                draw_result(painter, camera, self.size(), self._result, self._options.now, art is not None)
            self._caption(painter, playthrough, picture.scene.readout)

    def _caption(self, painter: QPainter, playthrough: Playthrough, readout: str) -> None:
        caption = playthrough.caption if self.height() >= ROOMY_HEIGHT else ""  # the transport bar has it too
        lines = [(playthrough.name, playthrough.colour), (readout, "text"), (caption, "dim")]
        if playthrough.frame >= playthrough.frames and playthrough.is_over:
            lines[-1] = (playthrough.ending, "good" if playthrough.has_won else "bad")
        for number, (text, tint) in enumerate(line for line in lines if line[0]):
            width = painter.fontMetrics().horizontalAdvance(text)
            overlays.draw_tag(painter, QPointF(10 + width / 2, 13 + 19 * number), text, colour(tint))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._drag_from = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._options.now.free_camera:
            shift, self._drag_from = (event.position() - self._drag_from) / self.camera.zoom, event.position()
            self.camera.left, self.camera.top = self.camera.left - shift.x(), self.camera.top - shift.y()
            self.update()


def draw_result(
    painter: QPainter, camera: Camera, size: QSize, result: PersonaResult, choices: Choices, is_on_art: bool = False
) -> None:
    """One persona's routes and heatmap."""
    if is_on_art and (choices.routes or choices.heatmap):
        overlays.dim(painter, QRectF(QPointF(), size), choices.opacity)
    painter.setOpacity(choices.opacity)
    if choices.routes:
        overlays.draw_routes(painter, camera, camera.seen(size), [result], is_on_art=is_on_art)
    if choices.heatmap:
        overlays.draw_heat(painter, camera, camera.seen(size), heat_of([result], choices.per_visit), is_on_art)
    painter.setOpacity(1)
