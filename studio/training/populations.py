"""One generation's populations: players as a table, and levels as pictures."""

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QHeaderView, QListWidgetItem, QTreeWidget, QTreeWidgetItem, QWidget

from engines.game import Game
from evolution.methods.trainer import Member
from levels.level_file import LevelFile
from studio import wording
from studio.art.pictures import thumbnail
from studio.widgets import column, configured, gallery, label, tip

THUMBNAIL = QSize(72, 72)
MOST_RESERVED_PIXELS = 480  # for a table; a wider one scrolls


def _thumbnail(game: Game, text: str) -> QIcon:
    file = LevelFile.from_text(text, game)
    return thumbnail(game, file.tiles(file.draft), THUMBNAIL)


class PopulationView(QWidget):
    chosen = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        self._name, self._heading, self._icons = name, label(), dict[str, QIcon]()
        self.table = configured(QTreeWidget(), rootIsDecorated=False, uniformRowHeights=True)
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.gallery = gallery(THUMBNAIL)
        self.table.hide()
        self.table.itemClicked.connect(lambda item: self.chosen.emit(self.table.indexOfTopLevelItem(item)))
        self.gallery.itemClicked.connect(lambda item: self.chosen.emit(self.gallery.row(item)))
        self.setLayout(column(self._heading, self.table, self.gallery))

    def show_members(self, game: Game, members: list[Member]) -> None:
        self._heading.setText(f"{self._name} ({len(members)})")
        self.table.clear()
        self.gallery.clear()
        columns, are_players = wording.member_columns(members), any(it.level is None for it in members)
        self.table.setVisible(are_players)
        self.gallery.setVisible(not are_players)
        if are_players:
            self.table.setColumnCount(len(columns))
            self.table.setHeaderLabels(columns)
            for member in members:
                values = wording.member_row(member, columns)
                QTreeWidgetItem(self.table, values).setToolTip(len(values) - 1, tip(values[-1]))  # it may be cut short
            whole = (
                sum(map(self._column_width, range(len(columns)))) + self.table.verticalScrollBar().sizeHint().width()
            )
            self.table.setMinimumWidth(min(whole, MOST_RESERVED_PIXELS))
            return
        # Many survive from one generation to the next.
        self._icons = {it.level: self._icons.get(it.level) or _thumbnail(game, it.level) for it in members if it.level}
        for member in members:
            values = wording.member_row(member, columns)
            item = QListWidgetItem(self._icons.get(member.level or "", QIcon()), values[0], self.gallery)
            item.setToolTip(tip("\n".join(map("{}: {}".format, columns, values))))

    def _column_width(self, number: int) -> int:
        return max(self.table.sizeHintForColumn(number), self.table.header().sectionSizeHint(number))

    def clear_selection(self) -> None:
        self.table.clearSelection()
        self.gallery.clearSelection()
