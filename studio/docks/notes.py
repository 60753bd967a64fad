"""What a level's files ask for that is not simulated, and so is not in its verdict."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QScrollArea, QSizePolicy

from levels.errors import Note
from studio.widgets import configured, label, tip

MOST_LINES = 5  # the findings need the rest of the panel
MOST_NOTES = 50


class NotesBox(QScrollArea):
    def __init__(self) -> None:
        super().__init__()
        configured(self, widgetResizable=True, focusPolicy=Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.notes = label(role="banner", wraps=True)
        self.notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setWidget(self.notes)
        self.hide()

    def sizeHint(self) -> QSize:
        return QSize(0, MOST_LINES * self.fontMetrics().lineSpacing())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def show_notes(self, notes: list[Note]) -> None:
        shown = notes[:MOST_NOTES]
        self.notes.setText("\n".join([f"Not as the files ask ({len(notes)}):", *(f"• {it.text}" for it in shown)]))
        self.notes.setToolTip(tip("\n".join(str(it._replace(path=it.path and Path(it.path.name))) for it in shown)))
        self.setVisible(bool(notes))
