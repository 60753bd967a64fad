"""The level in front, and the project that is listed."""

from PySide6.QtCore import QObject, Signal, SignalInstance

from engines.game import Game
from engines.registry import GAMES
from levels.link import Link
from levels.project import Project
from studio.art.map_art import MapArt, art_of
from studio.model.analysis import Analysis
from studio.model.document import Document


class Current(QObject):
    switched = Signal()
    # These five repeat the signals of whichever level is in front.
    edited = Signal()
    annotated = Signal()
    selected = Signal()
    analysed = Signal()
    redrawn = Signal()

    released = Signal()  # a drag has ended
    project_changed = Signal()
    files_changed = Signal()  # the studio has written a project's file

    def __init__(self) -> None:
        super().__init__()
        self.analysis: Analysis | None = None
        self.project: Project | None = None
        self._is_dragging = False
        self.is_painting = False  # lately, so that a result which appears under the pointer must not take a click
        self._art: tuple[Link | None, MapArt | None] = None, None

    @property
    def is_dragging(self) -> bool:
        """On the canvas. Work that can wait does, so that the drag stays smooth."""
        return self._is_dragging

    @is_dragging.setter
    def is_dragging(self, is_dragging: bool) -> None:
        was_dragging, self._is_dragging = self._is_dragging, is_dragging
        if was_dragging and not is_dragging:
            self.released.emit()

    @property
    def document(self) -> Document | None:
        return self.analysis.document if self.analysis else None

    @property
    def game(self) -> Game:
        """With no level open, the first."""
        return self.document.game if self.document else next(iter(GAMES.values()))

    @property
    def level_project(self) -> Project | None:
        """The level's own project, which need not be the listed one."""
        return self.document.file.project if self.document else None

    def art(self) -> MapArt | None:
        """The level's own, if it is linked to a map whose images are at hand. It is read when it is first shown."""
        link = self.document.file.link if self.document else None
        if link is not self._art[0]:
            self._art = link, art_of(link, self.game)
        return self._art[1]

    def _relays(self) -> list[tuple[SignalInstance, SignalInstance]]:
        if not (it := self.analysis):
            return []
        return [
            (it.document.edited, self.edited),
            (it.document.annotated, self.annotated),
            (it.document.selected, self.selected),
            (it.document.retiled, self.switched),
            (it.document.redrawn, self.redrawn),
            (it.changed, self.analysed),
        ]

    def switch_to(self, analysis: Analysis | None) -> None:
        if analysis is not self.analysis:
            for source, relay in self._relays():
                source.disconnect(relay)
            self.analysis = analysis
            for source, relay in self._relays():
                source.connect(relay)
            self.switched.emit()
            self.analysed.emit()

    def set_project(self, project: Project | None) -> None:
        self.project = project
        self.project_changed.emit()
