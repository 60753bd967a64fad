"""Which part of the level is on screen: pan, zoom, and following a replay."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from levels.legend import Role
from levels.shapes import Box
from studio.art.camera import Camera, tile_scale_of
from studio.art.look import look_of
from studio.model.current import Current
from studio.model.document import Document
from studio.model.options import Options
from studio.model.playback import Playback

MARGIN_TILES = 1.0
SCREENFUL = 46, 30  # a level opens with about this many tiles in view, or fewer
MOST_FIRST_ZOOM = 48.0
ZOOM_STEP = 1.25
WHEEL_NOTCH = 120
REVEAL_MARGIN = 0.15  # share of the view, at each edge, in which a place is too near it to be seen well
FOLLOW_BAND = 0.2  # share of the view, each side of its middle, in which the lead moves freely


class LevelView(QWidget):
    """Each open level keeps its own camera."""

    panned = Signal()

    def __init__(self, current: Current, options: Options, playback: Playback) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.ClickFocus, minimumWidth=240, minimumHeight=120)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._current, self._options, self._playback, self.camera = current, options, playback, Camera()
        self._cameras: dict[str, Camera] = {}
        self._is_placed = self._is_following = False  # placed: by the designer, so a resize leaves it alone
        self._last_height = self.height()
        self._hover: QPointF | None = None  # the pointer, while it is over the view
        current.switched.connect(self._switch)
        playback.loaded.connect(self._start_following)
        playback.moved.connect(self._follow)

    def _switch(self) -> None:
        if document := self._current.document:
            self._is_placed = document.identity in self._cameras
            self.camera = self._cameras.setdefault(document.identity, Camera(tile_scale=tile_scale_of(document.game)))
            if not self._is_placed:
                self._frame_the_start()

    @property
    def _margin(self) -> float:
        return MARGIN_TILES * self.camera.tile_scale

    @property
    def _scroll_pixels(self) -> float:
        return max(self.camera.zoom * self.camera.tile_scale, 24)

    def _frame(self, document: Document) -> Box:
        return look_of(document.game).framing(document.bounds)

    def _fitting_zooms(self, bounds: Box) -> tuple[float, float]:
        return self.width() / (bounds.width + 2 * self._margin), self.height() / (bounds.height + 2 * self._margin)

    def _frame_the_start(self) -> None:
        """The whole of a small level, or a screenful around the spawn."""
        if document := self._current.document:
            across, down = self._fitting_zooms(self._frame(document))
            for_a_screenful = min(self.width() / SCREENFUL[0], max(down, self.height() / SCREENFUL[1]))
            self.camera.zoom = min(max(min(across, down), for_a_screenful), MOST_FIRST_ZOOM / self.camera.tile_scale)
            spawn = (document.sketch().cells(Role.SPAWN) or [(0, 0)])[0]
            self.camera.centre_on(*spawn, self.size(), self._frame(document), self._margin)
            self._moved()

    def fit(self) -> None:
        if document := self._current.document:
            self.camera.zoom_about(QPointF(), min(self._fitting_zooms(self._frame(document))))
            self.look_at(0, 0)

    def zoom_by(self, steps: float, about: QPointF | None = None) -> None:
        self.camera.zoom_about(about or QRectF(self.rect()).center(), self.camera.zoom * ZOOM_STEP**steps)
        self.pan_by(QPointF())

    def look_at(self, x: float, y: float) -> None:
        if document := self._current.document:
            self.camera.centre_on(x, y, self.size(), self._frame(document), self._margin)
            self.pan_by(QPointF())

    def reveal(self, x: float, y: float) -> None:
        """Scrolls only if it must, so that a cell which was clicked stays under the pointer."""
        margin = REVEAL_MARGIN * (self._hover is None)
        across, down = margin * self.width(), margin * self.height()
        if not QRectF(self.rect()).adjusted(across, down, -across, -down).contains(self.camera.point(x, y)):
            self.look_at(x, y)
        self._is_following = False

    def pan_by(self, pixels: QPointF) -> None:
        """Some of the level always stays in view."""
        if document := self._current.document:
            camera, bounds = self.camera, document.bounds
            x, y = camera.tile_at(-pixels)
            camera.left = min(max(x, 2 - self.width() / camera.zoom), bounds.right - 2)
            camera.top = min(max(y, 2 - self.height() / camera.zoom), bounds.bottom - 2)
            self._is_placed, self._is_following = True, False
            self._moved()

    def _moved(self) -> None:
        self.update()
        self.panned.emit()

    def _start_following(self) -> None:
        """Never away from the brush."""
        self._is_following = self._playback.is_followed and self._hover is None

    def _follow(self) -> None:
        lead, document, choices = self._playback.lead, self._current.document, self._options.now
        follows = self._is_following and choices.follow and not (choices.free_camera or self._current.is_dragging)
        if lead and document and follows:
            (x, y), middle = lead.position, self.camera.tile_at(QRectF(self.rect()).center())
            across, down = (FOLLOW_BAND * length / self.camera.zoom for length in (self.width(), self.height()))
            x, y = min(max(middle[0], x - across), x + across), min(max(middle[1], y - down), y + down)
            self.camera.centre_on(x, y, self.size(), self._frame(document), self._margin)
        self._moved()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if not self._is_placed:
            self._frame_the_start()
        else:  # so that a panel which opens below hides the edges of the level, and not its ground
            self.camera.top += (self._last_height - self.height()) / 2 / self.camera.zoom
        self._last_height = self.height()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A plain wheel scrolls sideways when the level's whole height is in view."""
        notches, document = QPointF(event.angleDelta()) / WHEEL_NOTCH, self._current.document
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(notches.y(), event.position())
        elif document:
            pixels = (
                QPointF(event.pixelDelta()) if not event.pixelDelta().isNull() else notches * 3 * self._scroll_pixels
            )
            area = self.camera.area(document.bounds)
            is_flat = area.top() >= 0 and area.bottom() <= self.height()
            is_sideways = is_flat or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self.pan_by(QPointF(pixels.x() + pixels.y(), 0) if is_sideways else pixels)
