"""What the window shows with no level open."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QAction, QIcon, QPixmap, QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from engines.registry import GAMES
from evolution.probing.scale import ratings, word_for
from levels.level_file import open_level
from levels.project import level_paths
from studio import wording
from studio.art.pictures import overview
from studio.art.theme import icon
from studio.shell.workspace import Workspace
from studio.widgets import STRETCH, Panel, action_button, column, configured, label, row, tip

THUMBNAIL = QSize(256, 100)
PATH = Qt.ItemDataRole.UserRole


def _thumbnail(path: Path) -> QIcon:
    """A part of the level with the thumbnail's shape, a third of the way in."""
    level = open_level(path, GAMES).level()
    columns = min(level.rows * THUMBNAIL.width() // THUMBNAIL.height(), level.columns)
    left = (level.columns - columns) // 3
    size = QSize(THUMBNAIL.width(), THUMBNAIL.width() * level.rows // columns) * 2
    picture = overview(GAMES[level.rulebook.name], level.tiles[:, left : left + columns], size)
    made = QIcon(
        pixmap := QPixmap.fromImage(
            picture.copy(QRect(0, size.height() - 2 * THUMBNAIL.height(), size.width(), 2 * THUMBNAIL.height()))
        )
    )
    made.addPixmap(pixmap, QIcon.Mode.Selected)
    return made


class StartPage(Panel):
    def __init__(self, workspace: Workspace, buttons: Sequence[QAction]) -> None:
        super().__init__()
        self._workspace = workspace
        self.levels = configured(
            QListWidget(),
            viewMode=QListWidget.ViewMode.IconMode,
            iconSize=THUMBNAIL,
            spacing=8,
            movement=QListWidget.Movement.Static,
        )
        self.levels.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.recent, self._recent_heading = configured(QListWidget(), maximumHeight=120), label("Recent", "heading")
        heading = column(label("Playprobe", "title"), label("Paint a level, press Probe, and watch it played.", "dim"))
        starts = [action_button(action, "button" if number else "primary") for number, action in enumerate(buttons)]
        parts = (
            row(heading, STRETCH, *starts, spacing=8),
            self._recent_heading,
            self.recent,
            label("Campaigns", "heading"),
            self.levels,
        )
        self.setLayout(column(*parts, margin=28, spacing=12))
        for view in (self.levels, self.recent):
            view.setCursor(Qt.CursorShape.PointingHandCursor)
            view.itemClicked.connect(lambda item: workspace.open(Path(item.data(PATH))))

    def showEvent(self, event: QShowEvent) -> None:
        self.recent.clear()
        for path in self._workspace.recent:
            item = QListWidgetItem(
                icon("folder-outline" if path.is_dir() else "file-outline"),
                f"{path.stem}    {path.parent}",
                self.recent,
            )
            item.setData(PATH, str(path))
        for part in (self.recent, self._recent_heading):
            part.setVisible(self.recent.count() > 0)
        for game in GAMES.values() if not self.levels.count() else ():
            for path in level_paths(game.campaign):
                rating = ratings(game).get(path.stem)
                details = game.title + ("" if rating is None else f" · {word_for(rating)}")
                item = QListWidgetItem(_thumbnail(path), f"{wording.title_of(path.stem)}\n{details}", self.levels)
                item.setData(PATH, str(path))
                item.setToolTip(tip("Open it. Saving your edits makes a copy."))
