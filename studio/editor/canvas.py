"""The level as it is painted: drawn with its results, and the pointer handed to the tools."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent

from engines.records import Table
from evolution.results.model import Finding, Jump
from evolution.warm_up import is_warm
from levels.shapes import Cell
from studio import wording
from studio.art.theme import colour
from studio.editor.layers import Layers
from studio.editor.level_view import LevelView
from studio.editor.part_tools import PartTool
from studio.editor.stamps import Stamps
from studio.editor.tools import Brush, Picker, Pointer, Tool
from studio.forms import edit_in_dialog
from studio.model.current import Current
from studio.model.options import Options
from studio.model.playback import Playback
from studio.model.replays import Replays
from studio.model.results import Highlight, Results

EDGE_SCROLL_MS, EDGE_SCROLL_SHARE = 30, 0.25
ARROWS = {Qt.Key.Key_Left: (1, 0), Qt.Key.Key_Right: (-1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}


class Canvas(LevelView):
    pointed = Signal(str)  # what is under the pointer

    def __init__(
        self, current: Current, results: Results, options: Options, playback: Playback, replays: Replays, stamps: Stamps
    ) -> None:
        super().__init__(current, options, playback)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._results, self._replays, self._picker = results, replays, Picker(stamps)
        self.tool: Tool = Brush(stamps)
        self.placed_labels: list[tuple[object, QRectF]] = []  # in the last frame, by key
        self._shift = self._space = False
        self._active_tool: Tool | None = None
        self._pan_from: QPointF | None = None
        self._clicked_result: Pointer | None = None  # a press on a hot cell: a click, unless it becomes a drag
        self._arcs: tuple[object, list[Table]] = None, []
        self._edge_scroll = QTimer(self, interval=EDGE_SCROLL_MS)
        self._edge_scroll.timeout.connect(self._scroll_toward_pointer)
        for signal in (current.edited, current.selected, results.changed, results.highlighted, stamps.stamp_changed):
            signal.connect(self.update)
        results.look_at.connect(self.reveal)
        current.switched.connect(self.cancel)

    # The pointer

    @property
    def pointer(self) -> Pointer | None:
        if self._hover is None or (document := self._current.document) is None:
            return None
        return Pointer(document, *self.camera.tile_at(self._hover), self._shift)

    def use(self, tool: Tool) -> None:
        self.cancel()
        self.tool = tool
        self.update()

    def cancel(self) -> None:
        if self._active_tool:
            self._active_tool.cancel()
        self._let_go()

    def _let_go(self) -> None:
        self._pan_from = self._active_tool = self._clicked_result = None
        self._current.is_dragging = False
        self._edge_scroll.stop()

    def _track(self, event: QMouseEvent) -> Pointer | None:
        self._hover = event.position()
        self._shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self.update()
        return self.pointer

    def _label_under_pointer(self) -> Finding | Jump | None:
        if self._hover is None or self._current.analysis is None:
            return None
        under = next((key for key, box in self.placed_labels if box.contains(self._hover)), None)
        if isinstance(under, Jump):
            return None if self._current.analysis.is_stale else under
        return next((it for it in self._current.analysis.fresh_findings if it is under), None) if under else None

    def _is_on_a_result(self, pointer: Pointer) -> bool:
        is_stale = self._current.analysis is None or self._current.analysis.is_stale
        is_hot = self._options.now.heatmap and not is_stale and pointer.cell in self._results.heat
        paints = self._shift or self.tool.ignores_results or self._current.is_painting
        return not paints and (is_hot or self._label_under_pointer() is not None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pointer, button = self._track(event), event.button()
        if event.buttons() == button:
            self.cancel()  # in case a dialog took the last release
        if pointer is None or self._active_tool or self._pan_from is not None:
            return
        self._is_placed = True
        if button == Qt.MouseButton.MiddleButton or self._space:
            self._pan_from, self._current.is_dragging = event.position(), True
        elif button == Qt.MouseButton.RightButton and isinstance(self.tool, PartTool):
            if handle := self.tool.handle_at(pointer):
                self.tool.remove(pointer.document, handle)
        elif button == Qt.MouseButton.RightButton:
            self._begin(self._picker, pointer)
        elif button == Qt.MouseButton.LeftButton and self._is_on_a_result(pointer):
            self._clicked_result = pointer
        elif button == Qt.MouseButton.LeftButton:
            self._begin(self.tool, pointer)

    def dismiss_replay(self) -> None:
        self._playback.stop()
        self._results.point_out(Highlight())

    def show_difference_at(self, cell: Cell) -> None:
        self._options.choose("difference", True)
        self._playback.stop()
        self._results.point_out(Highlight((cell,)))

    def _begin(self, tool: Tool, pointer: Pointer) -> None:
        self.dismiss_replay()
        self._active_tool, self._clicked_result, self._current.is_dragging = tool, None, True
        self._edge_scroll.start()
        tool.press(pointer)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        pointer, tool = self._track(event), self.tool
        if pointer and isinstance(tool, PartTool) and (handle := tool.handle_at(pointer)):
            document = pointer.document
            edit_in_dialog(
                self,
                tool.label,
                document.parts(tool.kind)[handle.number],
                lambda part: tool.put(document, "Change", handle.number, part),
                names=[name for name in tool.kind.model_fields if name not in ("start", "via", "end")],
            )
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (pointer := self._track(event)) is None:
            return
        self._is_following = False  # the level must hold still under someone who is aiming
        if self._pan_from is not None:
            self.pan_by(event.position() - self._pan_from)
            self._pan_from = event.position()
        elif self._clicked_result and self._clicked_result.cell != pointer.cell:
            self._begin(self.tool, self._clicked_result)
        if self._active_tool:
            self._active_tool.drag(pointer)
        self._describe(pointer)

    def _scroll_toward_pointer(self) -> None:
        if self._active_tool and self._hover is not None and not self.rect().contains(self._hover.toPoint()):
            x, y = min(max(self._hover.x(), 0), self.width()), min(max(self._hover.y(), 0), self.height())
            self.pan_by((QPointF(x, y) - self._hover) * EDGE_SCROLL_SHARE)
            if pointer := self.pointer:
                self._active_tool.drag(pointer)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pointer, tool, clicked = self._track(event), self._active_tool, self._clicked_result
        if event.buttons() or pointer is None:
            return
        self._let_go()
        if tool:
            tool.release(pointer)
        elif clicked and self._current.analysis and (subject := self._label_under_pointer()):
            if isinstance(subject, Jump):
                self._replays.show_jump(subject)
            else:
                self._replays.show_finding(self._current.analysis, subject)
        elif clicked:
            self._replays.show_heat_at(self._current.game, *clicked.cell)

    def _describe(self, pointer: Pointer) -> None:
        (x, y), document, text = pointer.cell, pointer.document, ""
        is_result = not self._active_tool and self._is_on_a_result(pointer)
        if pointer.is_on_the_level:
            text = f"{x}, {y}   {document.game.legend.tiles[document.tiles[y, x]].label}"
        if is_result and isinstance(self._label_under_pointer(), Jump):
            text = "Click to show or hide the attempts at this jump, drag to paint."
        elif is_result:
            counts = [line for one, spots in self._results.spots for line in wording.heat_at(one, spots, x, y)]
            text = "   ".join([text, *counts, "Click to watch, drag to paint."])
        self.pointed.emit(text)
        shape = Qt.CursorShape.PointingHandCursor if is_result else Qt.CursorShape.ArrowCursor
        self.setCursor(Qt.CursorShape.OpenHandCursor if self._space or self._pan_from is not None else shape)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover = None
        self.pointed.emit("")
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if direction := ARROWS.get(Qt.Key(event.key())):
            self.pan_by(QPointF(*direction) * 2 * self._scroll_pixels)
        else:
            self._note_key(event, True)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self._note_key(event, False)

    def _note_key(self, event: QKeyEvent, is_down: bool) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._space = is_down
        elif event.key() == Qt.Key.Key_Shift:
            self._shift = is_down
        self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._space = self._shift = False

    # Drawing

    def _arcs_at(self, pointer: Pointer) -> list[Table]:
        document = pointer.document
        key = document.identity, document.revision, pointer.cell
        if self._arcs[0] != key and is_warm(document.game):
            self._arcs = key, document.game.arcs(document.sketch(), pointer.cell)
        return self._arcs[1]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("void"))
            if (analysis := self._current.analysis) is None:
                return
            tool, proposal = self._active_tool or self.tool, self._results.proposal
            layers = Layers(painter, self.camera, self.size(), analysis, self._options.now, self._playback)
            layers.level(proposal, tool.kind if isinstance(tool, PartTool) else None)
            if proposal:
                layers.changes(proposal.cells)
            elif not self._results.is_set_aside:
                layers.results(self._results)
            layers.playthroughs()
            pointer = self.pointer if self._pan_from is None and not self._space else None
            if (
                pointer
                and (self._active_tool or not self._is_on_a_result(pointer))
                and (patch := tool.preview(pointer))
            ):
                layers.preview(patch)
            if pointer and self._options.now.arc and not self._active_tool:
                layers.arcs(self._arcs_at(pointer))
            for box in (
                analysis.document.selection,
                pointer and isinstance(tool, Picker) and tool.anchor and tool.box(pointer),
            ):
                if box:
                    layers.marquee(box)
            if self._options.now.annotations or tool.ignores_results:
                layers.annotations(proposal, pointer and pointer.cell)
            layers.game_camera(pointer.cell if pointer and pointer.is_on_the_level else None)
            self.placed_labels = layers.labels.draw()
            layers.rulers.draw(pointer.cell if pointer and pointer.is_on_the_level else None)
