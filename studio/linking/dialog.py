"""The dialog in which a map's layers, tiles, classes and values get their meaning."""

from contextlib import suppress
from os.path import isfile
from pathlib import Path
from typing import cast

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QRadioButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from engines.game import Game
from engines.registry import GAMES
from levels.errors import InputError
from levels.link import MOST_NAMED, game_for, needed_roles, own_of, rules_of, tiles_for
from levels.link_saving import home_of, save_mapping
from levels.map_drift import maps_of
from levels.maps.addresses import file_of
from levels.maps.composing import compose, with_own
from levels.maps.items import Item, items_of
from levels.maps.model import Art
from levels.maps.proposals import likely_game, proposed
from levels.maps.reading import levels_of, read_map
from levels.maps.rules import IGNORE, Rules
from levels.maps.targets import rules_for, target_of, targets_of
from levels.project import PROJECT_FILE, Project
from studio.art.pictures import sprite_icon
from studio.art.theme import colour
from studio.linking.preview import Preview
from studio.widgets import STRETCH, button, column, configured, label, row, show_text, tip

FIRST_SIZE = 1180, 660
SECTIONS = {"layers": "Layers", "values": "Values", "classes": "Classes and entities", "tiles": "Tiles without a class"}
NO_RULE = "No rule"
ITEM = Qt.ItemDataRole.UserRole


def _words(target: str) -> str:
    return target.replace("_", " ").capitalize()


class MappingDialog(QDialog):
    def __init__(self, parent: QWidget, path: Path, project: Project | None, game: str | None) -> None:
        """Raises if the map cannot be read."""
        self._levels, self.project = [read_map(it) for it in levels_of(file_of(path))], project
        chosen = next((number for number, it in enumerate(self._levels) if it.path == path), 0)
        name = game_for(self._levels[chosen], project, game, GAMES) or likely_game(self._levels, GAMES)
        super().__init__(parent)
        self.setWindowTitle(f"Map {file_of(path).name}")
        self.resize(*FIRST_SIZE)
        self._items, self._images = items_of(self._levels), dict[Path, QImage]()
        self._others = list(maps_of(project))
        self.owns = {level.path: own_of(project, level.path) for level in self._levels}
        self.rules, self._chosen = Rules(), dict[tuple[str, str], str | None]()
        self._lay_out(project.source.path if project else home_of(path, None) / PROJECT_FILE)
        self.games.setCurrentText(name)
        self.levels.setCurrentIndex(chosen)
        self._list_items()
        self._choose_game()

    def _lay_out(self, home: Path) -> None:
        self.games, self.levels, self.targets, self.preview = QComboBox(), QComboBox(), QComboBox(), Preview()
        self.games.addItems(list(GAMES))
        self.levels.addItems([level.path.stem for level in self._levels])
        self.levels.setEnabled(len(self._levels) > 1)
        self.targets.setMaxVisibleItems(24)
        self.table = configured(QTreeWidget(), uniformRowHeights=True, indentation=12, minimumWidth=400)
        self.table.setHeaderLabels(["In the map", "Count", "Plays as"])
        self.table.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.table.header().setStretchLastSection(False)
        self.table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table.setColumnWidth(1, 60)
        self.table.setColumnWidth(2, 150)
        self.sets_goal, self.sets_spawn = configured(QRadioButton("the goal"), checked=True), QRadioButton("the spawn")
        self.status, self._fault = label(wraps=True), label(role="banner", wraps=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Save | QDialogButtonBox.StandardButton.Cancel)
        forget = configured(button("Use the Map's Own", self._forget_ends), autoDefault=False)
        left = column(
            row(label("Game"), self.games, STRETCH),
            self.table,
            row(label("Selected rows play as"), self.targets),
            spacing=6,
        )
        ends = row(label("A click sets"), self.sets_goal, self.sets_spawn, STRETCH, forget, spacing=10)
        right = column(row(label("Level"), self.levels, STRETCH), self.preview, ends, self.status, spacing=6)
        middle = row(left, right, spacing=12, grows=right)
        where = label(f"The mapping is saved in {home}. The map is never changed.", "dim", True)
        self.setLayout(column(middle, self._fault, row(where, buttons, grows=where), margin=12, spacing=8))
        self.games.activated.connect(self._choose_game)
        self.levels.activated.connect(self._refresh)
        self.targets.activated.connect(lambda: self.assign(self.targets.currentData()))
        self.table.itemSelectionChanged.connect(self._show_the_rule)
        self.table.itemDoubleClicked.connect(lambda line: self.targets.showPopup() if line.parent() else None)
        self.preview.clicked.connect(self._place)
        buttons.accepted.connect(self._save)
        buttons.rejected.connect(self.reject)

    @property
    def _game(self) -> Game:
        """With the project's own enemies. A fault in them is shown on saving."""
        game = GAMES[self.games.currentText()]
        with suppress(InputError):
            game = cast(Game, tiles_for(self._levels[0], self.project, game.name, GAMES).rulebook)
        return game

    @property
    def path(self) -> Path:
        return self._levels[self.levels.currentIndex()].path

    def _icon(self, art: Art | None) -> QIcon:
        """Missing art does not matter."""
        if art is None or not isinstance(art.image, Path):
            return QIcon()
        if art.image not in self._images:
            self._images[art.image] = QImage(str(art.image)) if isfile(art.image) else QImage()  # noqa: PTH113 (pathlib raises on a name that is too long)
        image = self._images[art.image]
        if art.box and art.box.right <= image.width() and art.box.bottom <= image.height() and min(art.box) >= 0:
            return QIcon(QPixmap.fromImage(image.copy(QRect(*art.box[:2], art.box.width, art.box.height))))
        return QIcon() if art.box else QIcon(QPixmap.fromImage(image))

    def _list_items(self) -> None:
        heads = {
            section: QTreeWidgetItem(self.table, [SECTIONS[section]])
            for section in dict.fromkeys(it.section for it in self._items)
        }
        self.lines: list[QTreeWidgetItem] = []
        for number, item in enumerate(self._items):
            line = QTreeWidgetItem(heads[item.section], [f"{item.key}  {item.thing.label}".strip(), f"{item.amount:,}"])
            line.setData(0, ITEM, number)
            line.setIcon(0, self._icon(item.thing.art))
            line.setToolTip(0, tip(f"In {', '.join(item.layers)}"))
            self.lines.append(line)
        for head in heads.values():
            head.setFlags(Qt.ItemFlag.ItemIsEnabled)
            head.setForeground(0, colour("dim"))
        self.table.expandAll()

    def _choose_game(self) -> None:
        """Proposals follow the game; the designer's own choices stay wherever it has the tile."""
        game, targets = self._game, targets_of(self._game)
        self.rules = proposed(self._levels, rules_of(self.project), game, self._others)
        for (section, key), target in self._chosen.items():
            self.rules = self.rules.with_rule(section, key, target) if target in (None, *targets) else self.rules
        self.targets.clear()
        self.targets.addItem(NO_RULE, None)
        for target in targets:
            self.targets.addItem(
                sprite_icon(game, target) if target in game.legend.codes else QIcon(), _words(target), target
            )
        self._refresh()

    @property
    def _selected(self) -> list[Item]:
        return [self._items[line.data(0, ITEM)] for line in self.table.selectedItems()]

    def _show_the_rule(self) -> None:
        own = [getattr(self.rules, item.section).get(item.key) for item in self._selected]
        self.targets.setEnabled(bool(own))
        self.targets.setCurrentIndex(max(self.targets.findData(own[0]), 0) if len(set(own)) == 1 else -1)

    def assign(self, target: str | None) -> None:
        for item in self._selected:
            self.rules = self.rules.with_rule(item.section, item.key, target)
            self._chosen[item.section, item.key] = target
        self._refresh()

    def _place(self, x: int, y: int) -> None:
        place, own = (x + self._origin[0], y + self._origin[1]), self.owns[self.path]
        self.owns[self.path] = own.model_copy(
            update={"goal": (place,)} if self.sets_goal.isChecked() else {"spawn": place}
        )
        self._refresh()

    def _forget_ends(self) -> None:
        self.owns[self.path] = self.owns[self.path].model_copy(update={"goal": None, "spawn": None})
        self._refresh()

    def _describe(self, item: Item, rules: Rules) -> tuple[str, str]:
        """Its text and colour."""
        own = getattr(rules, item.section).get(item.key)
        if item.section == "layers":
            return (_words(own), "text") if own else ("", "dim")
        targets = {target_of(rules, layer, item.thing) for layer in item.layers}
        if None in targets:
            return "Not mapped", "warning"
        words = " or ".join(sorted(_words(str(it)) for it in targets - {IGNORE})) or _words(IGNORE)
        return (words, "text") if own in targets else (f"{words}, by layer", "dim")

    def _refresh(self) -> None:
        game, level, own = self._game, self._levels[self.levels.currentIndex()], self.owns[self.path]
        rules = rules_for(level, self.rules, game)
        for item, line in zip(self._items, self.lines, strict=True):
            text, tint = self._describe(item, rules)
            line.setText(2, text)
            line.setForeground(2, colour(tint))
        self._show_the_rule()
        try:
            composed, roles = (
                compose(level, self.rules, game, own),
                needed_roles(level, self.project, game, own, self.rules),
            )
        except InputError as error:
            show_text(self._fault, str(error))
            self.preview.present(None)
            return
        self._fault.hide()
        (tiles, misplaced), self._origin = with_own(composed, game.legend, own), composed.origin
        self.preview.present((game, tiles, composed.unmapped_cells))
        lines = [f"It needs {role.with_article}." for role in roles if not game.legend.where(tiles, role).any()]
        names = ", ".join(dict.fromkeys(str(it.thing) for it in composed.unmapped[:MOST_NAMED]))
        if names:
            lines.append(f"Not mapped, and marked in yellow: {names}{'…' if composed.unmapped[MOST_NAMED:] else '.'}")
        self.status.setText(
            " ".join([*misplaced, *lines, *composed.remarks[:2]]) or "Everything in this level is mapped."
        )

    def _save(self) -> None:
        try:
            self.project = save_mapping(self.project, self._game.name, self.rules, self.owns, GAMES)
        except InputError as error:
            show_text(self._fault, str(error))
        else:
            self.accept()


def ask_for_a_mapping(
    parent: QWidget, path: Path, project: Project | None, game: str | None
) -> tuple[Path, Project] | None:
    """The level that was chosen, and the project that holds the mapping."""
    dialog = MappingDialog(parent, path, project, game)
    is_saved = dialog.exec()
    dialog.deleteLater()
    return (dialog.path, dialog.project) if is_saved and dialog.project else None
