"""A card that offers an edit, for remedies and suggestions alike."""

from itertools import cycle

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtGui import QEnterEvent, QMouseEvent
from PySide6.QtWidgets import QPushButton

from evolution.suggest.screening import ProbedEdit
from studio.model.document import Document
from studio.model.results import Proposal, Results
from studio.widgets import NO_FOCUS, Panel, configured


class EditCard(Panel):
    """Under the pointer, it shows its edit on the canvas. If it has several, each click goes to the next."""

    def __init__(self, results: Results, document: Document, probed: ProbedEdit) -> None:
        super().__init__()
        self._results = results
        self.proposal = Proposal(probed.draft, document.file.tiles(probed.draft), probed.cells)
        self._edits = cycle(it for it in probed.edits if it.cells)
        self.button = configured(QPushButton("Apply"), focusPolicy=NO_FOCUS)

    def enterEvent(self, event: QEnterEvent) -> None:
        if self.proposal.cells and self.button.isEnabled():
            self._results.propose(self.proposal)
            self._show_the_next_edit()

    def leaveEvent(self, event: QEvent) -> None:
        self._results.propose(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._show_the_next_edit()

    def _show_the_next_edit(self) -> None:
        if edit := next(self._edits, None):
            self._results.look_at.emit(*np.mean(edit.cells, axis=0)[:2].tolist())
