"""What the window shows with no level open."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import cast

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QAction, QIcon, QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QTabBar

from engines.game import Game
from engines.registry import GAMES
from evolution.probing.scale import ratings, word_for
from levels.level_file import open_level
from levels.project import level_paths
from studio import wording
from studio.art.pictures import sprite_icon, thumbnail
from studio.art.theme import icon
from studio.files.workspace import Workspace
from studio.widgets import NO_FOCUS, STRETCH, Panel, action_button, column, configured, gallery, label, row, tip

THUMBNAIL, GAME_ICON = QSize(256, 100), QSize(24, 24)
PATH = Qt.ItemDataRole.UserRole


@cache
def _thumbnail(path: Path) -> QIcon:
    """A long level's part with the thumbnail's shape, a third of the way in; the whole of any other."""
    level = open_level(path, GAMES).level()
    columns = min(level.rows * THUMBNAIL.width() // THUMBNAIL.height(), level.columns)
    left = (level.columns - columns) // 3
    return thumbnail(cast(Game, level.rulebook), level.tiles[:, left : left + columns], THUMBNAIL)


class StartPage(Panel):
    def __init__(self, workspace: Workspace, buttons: Sequence[QAction]) -> None:
        super().__init__()
        self._workspace = workspace
        self.levels = gallery(THUMBNAIL, spacing=8)
        self.games = configured(QTabBar(), expanding=False, iconSize=GAME_ICON, focusPolicy=NO_FOCUS)
        for game in GAMES.values():
            self.games.setTabToolTip(self.games.addTab(game.title), game.name)
        self.games.currentChanged.connect(self._list_campaign)
        self.recent, self._recent_heading = configured(QListWidget(), maximumHeight=120), label("Recent", "heading")
        heading = column(label("Playprobe", "title"), label("Paint a level, press Probe, and watch it played.", "dim"))
        starts = [action_button(action, "button" if number else "primary") for number, action in enumerate(buttons)]
        campaigns = row(label("Campaigns", "heading"), self.games, STRETCH, spacing=20)
        top = row(heading, STRETCH, *starts, spacing=8)
        self.setLayout(column(top, self._recent_heading, self.recent, campaigns, self.levels, margin=28, spacing=12))
        for view in (self.levels, self.recent):
            view.setCursor(Qt.CursorShape.PointingHandCursor)
            view.itemClicked.connect(lambda item: workspace.open(Path(item.data(PATH))))

    def showEvent(self, event: QShowEvent) -> None:
        self.recent.clear()
        for path in self._workspace.recent:
            picture = icon("folder-outline" if path.is_dir() else "file-outline")
            QListWidgetItem(picture, f"{path.stem}    {path.parent}", self.recent).setData(PATH, str(path))
        for part in (self.recent, self._recent_heading):
            part.setVisible(self.recent.count() > 0)
        QTimer.singleShot(0, self, self._illustrate)

    def _illustrate(self) -> None:
        """Put off, because at launch a level usually takes this page's place at once."""
        if self.isVisible() and not self.levels.count():
            for number, game in enumerate(GAMES.values()):
                self.games.setTabIcon(number, sprite_icon(game, "spawn"))
            self._list_campaign()

    def _list_campaign(self) -> None:
        """One game's at a time, so that the page is as quick with many games as with one."""
        self.levels.clear()
        game = list(GAMES.values())[self.games.currentIndex()]
        for path in level_paths(game.campaign):
            rating = ratings(game).get(path.stem)
            details = "" if rating is None else word_for(rating)
            item = QListWidgetItem(_thumbnail(path), f"{wording.title_of(path.stem)}\n{details}", self.levels)
            item.setData(PATH, str(path))
            item.setToolTip(tip("Open it. Saving your edits makes a copy."))
