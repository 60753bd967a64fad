"""The middle of the window: the start page, the editor, a person playing, or the personas side by side."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from studio import wording
from studio.editor.canvas import Canvas
from studio.editor.pacing_strip import PacingStrip
from studio.files.workspace import Workspace
from studio.model.current import Current
from studio.playback.play_view import PlayView
from studio.playback.side_by_side import SideBySide
from studio.widgets import NO_FOCUS, column, configured, label, menu_text, row, shared, show_text, tip, tool_button

CLOSER_PIXELS = 18


class CentralArea(QWidget):
    mode_changed = Signal()

    def __init__(
        self, current: Current, workspace: Workspace, canvas: Canvas, play_view: PlayView, side_by_side: SideBySide
    ) -> None:
        # Qt can leave the docks' first tab bars lying behind this widget.
        super().__init__(autoFillBackground=True)
        self._current, self._workspace = current, workspace
        self.canvas, self.play_view, self.side_by_side = canvas, play_view, side_by_side
        self.tabs = configured(QTabBar(), expanding=False, documentMode=True, focusPolicy=NO_FOCUS)
        self.problem = label(role="banner", wraps=True)
        self._pages = QStackedWidget()

        self.tabs.currentChanged.connect(lambda index: workspace.switch_to(workspace.documents[index]))
        workspace.changed.connect(self._label_tabs)
        current.switched.connect(self.edit)
        current.edited.connect(lambda: self.edit() if self.page is play_view else None)
        current.analysed.connect(self._show_problem)
        self.play_view.left.connect(self.edit)
        self.play_view.began.connect(lambda: self._turn_to(play_view))

    def lay_out(
        self, start_page: QWidget, legend: QWidget, pacing: PacingStrip, minimap: QWidget, transport: QWidget
    ) -> None:
        """With the parts that need the window's commands."""
        self.start_page, self._legend, self._minimap, self._transport = start_page, legend, minimap, transport
        for page in (start_page, self.canvas, self.play_view, self.side_by_side):
            self._pages.addWidget(page)
        foot = shared(row(minimap, transport, margin=2), 2, 5)
        self.setLayout(column(legend, self._pages, pacing, foot, spacing=0, grows=self._pages))
        self.pacing = pacing
        self.mode_changed.connect(pacing.refresh)
        # Over the canvas, so that a problem which appears in mid-stroke does not move the level under the pointer.
        self.canvas.setLayout(column(None, self.problem))
        self.problem.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def keep_room_for_pacing(self, is_wanted: bool) -> None:
        """Also before there is a probe to show in it, so that no result moves the canvas."""
        policy = self.pacing.sizePolicy()
        policy.setRetainSizeWhenHidden(is_wanted and self.page is self.canvas and self._current.game.has_ghosts)
        self.pacing.setSizePolicy(policy)

    @property
    def page(self) -> QWidget | None:
        return self._pages.currentWidget()

    def _turn_to(self, page: QWidget) -> None:
        if page is not self.play_view:
            self.play_view.end()
        self._pages.setCurrentWidget(page)
        self.tabs.setVisible(bool(self._workspace.documents) and page is not self.side_by_side)
        self._legend.setVisible(page is self.canvas)
        is_played_without_camera = page is self.play_view and not self._current.game.is_side_view
        self._minimap.setVisible(page is self.canvas or is_played_without_camera)
        self._transport.setVisible(page in (self.canvas, self.side_by_side))
        page.setFocus()
        self.mode_changed.emit()

    def edit(self) -> None:
        self._turn_to(self.canvas if self._current.document else self.start_page)

    def show_start_page(self) -> None:
        self._turn_to(self.start_page)

    def show_side_by_side(self) -> None:
        self._turn_to(self.side_by_side)
        self.side_by_side.arrange()

    def _label_tabs(self) -> None:
        documents = self._workspace.documents
        with QSignalBlocker(self.tabs):
            while self.tabs.count() > len(documents):
                self.tabs.removeTab(self.tabs.count() - 1)
            for index, document in enumerate(documents):
                if index == self.tabs.count():
                    self.tabs.setTabButton(self.tabs.addTab(""), QTabBar.ButtonPosition.RightSide, self._closer(index))
                if self.tabs.tabText(index) != (text := menu_text(document.name) + " •" * document.is_modified):
                    self.tabs.setTabText(index, text)
                self.tabs.setTabToolTip(index, tip(str(document.path or "Not saved yet")))
            if self._current.document in documents:
                self.tabs.setCurrentIndex(documents.index(self._current.document))

    def _closer(self, index: int) -> QWidget:
        button = tool_button(
            "close", "Close the level", lambda: self._workspace.close(self._workspace.documents[index])
        )
        button.setFixedSize(CLOSER_PIXELS, CLOSER_PIXELS)
        return button

    def _show_problem(self) -> None:
        problem = self._current.analysis.problem if self._current.analysis else None
        show_text(self.problem, wording.capitalised(wording.problem(problem)))
