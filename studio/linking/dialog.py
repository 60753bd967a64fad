"""The dialog in which a map's layers, tiles, classes and values get their meaning."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QDialogButtonBox, QMenu, QPushButton, QRadioButton, QWidget

from engines.game import Game
from engines.registry import GAMES
from evolution.routes.missing_moves import optional_moves
from levels.errors import InputError
from levels.file_names import listing_once
from levels.level_file import LevelFile, map_file
from levels.link import MOST_NAMED, game_for, own_of, rules_of, tiles_for
from levels.link_saving import home_of, save_mapping
from levels.map_drift import maps_of
from levels.maps.addresses import file_of
from levels.maps.items import Item, items_of
from levels.maps.proposals import likely_game, proposed
from levels.maps.reading import read_map
from levels.maps.rules import Rule, Rules
from levels.maps.targets import choices_for, rules_for
from levels.project import PROJECT_FILE, Project, levels_in
from studio.art.pictures import sprite_icon
from studio.linking.preview import Preview
from studio.linking.rule_table import RuleTable, in_words
from studio.linking.trial import Trial
from studio.widgets import STRETCH, button, column, configured, label, row, show_text

FIRST_SIZE = 1180, 660
NO_RULE = "No rule"


class MappingDialog(QDialog):
    def __init__(self, parent: QWidget, path: Path, project: Project | None, game: str | None) -> None:
        """Raises if the map cannot be read."""
        siblings = levels_in(file_of(path))
        with listing_once():
            self._levels = [read_map(it) for it in (siblings if path in (*siblings, file_of(path)) else [path])]
        self.project, chosen = project, next((n for n, it in enumerate(self._levels) if it.path == path), 0)
        name = game_for(self._levels[chosen], project, game, GAMES) or likely_game(self._levels, GAMES)
        super().__init__(parent)
        self.setWindowTitle(f"Map {file_of(path).name}")
        self.resize(*FIRST_SIZE)
        self._others, self._origin = list(maps_of(project)), (0, 0)
        self.owns = {level.path: own_of(project, level.path) for level in self._levels}
        self.rules, self._chosen = Rules(), dict[tuple[str, str], Any]()
        self._lay_out(project.source.path if project else home_of(path, None) / PROJECT_FILE)
        self._connect()
        self.games.setCurrentText(name)
        self.levels.setCurrentIndex(chosen)
        self._choose_game()

    def _lay_out(self, home: Path) -> None:
        self.games, self.levels, self.targets, self.preview = QComboBox(), QComboBox(), QComboBox(), Preview()
        self.games.addItems(list(GAMES))
        self.levels.addItems([level.path.stem for level in self._levels])
        self.levels.setEnabled(len(self._levels) > 1)
        self.targets.setMaxVisibleItems(24)
        self.table, self.moves = RuleTable(), QMenu(self)
        self.only_here, self.shows_art = QCheckBox("In this level only"), QCheckBox("Show its art")
        self._moves_button = configured(QPushButton("The Player's Moves"), autoDefault=False)
        self._moves_button.setMenu(self.moves)
        self.confirm = configured(button("", self._confirm), autoDefault=False)
        self.sets_goal, self.sets_spawn = configured(QRadioButton("the goal"), checked=True), QRadioButton("the spawn")
        self.status, self.verdict, self._fault = label(wraps=True), label(wraps=True), label(role="banner", wraps=True)
        self._trial = Trial(self.verdict)
        self._buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Save | QDialogButtonBox.StandardButton.Cancel)
        forget = configured(button("Use the Map's Own", self._forget_ends), autoDefault=False)
        left = column(
            row(label("Game"), self.games, self._moves_button, STRETCH),
            self.table,
            row(label("Selected rows play as"), self.targets, grows=self.targets),
            row(self.only_here, STRETCH, self.confirm),
            spacing=6,
        )
        ends = row(label("A click sets"), self.sets_goal, self.sets_spawn, STRETCH, forget, spacing=10)
        top = row(label("Level"), self.levels, STRETCH, self.shows_art)
        right = column(top, self.preview, ends, self.verdict, self.status, spacing=6)
        middle = row(left, right, spacing=12, grows=right)
        where = label(f"The mapping is saved in {home}. The map is never changed.", "dim", True)
        self.setLayout(column(middle, self._fault, row(where, self._buttons, grows=where), margin=12, spacing=8))

    def _connect(self) -> None:
        self.games.activated.connect(self._choose_game)
        self.levels.activated.connect(self._refresh)
        self.targets.activated.connect(lambda: self.assign(self.targets.currentData()))
        self.table.itemSelectionChanged.connect(self._show_the_rule)
        self.table.itemDoubleClicked.connect(lambda line: self.targets.showPopup() if line.parent() else None)
        self.shows_art.toggled.connect(self.preview.show_art)
        self.preview.clicked.connect(self._place)
        self._buttons.accepted.connect(self._save)
        self._buttons.rejected.connect(self.reject)
        self.finished.connect(self._trial.stop)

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

    @property
    def _rules_here(self) -> Rules:
        return rules_for(self._levels[self.levels.currentIndex()], self.rules, self._game, self.owns[self.path])

    def _change_own(self, **changes: Any) -> None:
        self.owns[self.path] = self.owns[self.path].model_copy(update=changes)
        self._refresh()

    def _choose_game(self) -> None:
        """Proposals follow the game; the designer's own choices stay wherever it has the tile."""
        self.rules = proposed(self._levels, rules_of(self.project), self._game, self._others)
        for (section, key), target in self._chosen.items():
            if section == "physics" or target in (None, *choices_for(section, self._game)):
                self.rules = self.rules.with_rule(section, key, target)
        self._refresh()

    def _show_the_rule(self) -> None:
        game, rules, selected = self._game, self._rules_here, self.table.selected
        choices = [choices_for(item.section, game) for item in selected]
        self.targets.clear()
        self.targets.addItem(NO_RULE, None)
        for target in (it for it in next(iter(choices), ()) if all(it in others for others in choices)):
            icon = sprite_icon(game, target) if target in game.legend.codes else QIcon()
            self.targets.addItem(icon, in_words(target), target)
        own = {getattr(rules, item.section).get(item.key) for item in selected}
        self.targets.setEnabled(bool(own))
        self.targets.setCurrentIndex(
            self.targets.findData(*own) if len(own) == 1 and None not in own else -(own != {None})
        )
        count = len(self._guesses())
        self.confirm.setText(f"Confirm {count} Guess{'es' * (count > 1)}" if count else "No Guesses")
        self.confirm.setEnabled(bool(count))

    def _set(self, section: str, key: str, target: Any) -> None:
        self.rules = self.rules.with_rule(section, key, target)
        self._chosen[section, key] = target

    def assign(self, target: str | None) -> None:
        own = self.owns[self.path].mapping
        for item in self.table.selected:
            own = own.with_rule(item.section, item.key, target if self.only_here.isChecked() else None)
            if not self.only_here.isChecked():
                self._set(item.section, item.key, target)
        self._change_own(mapping=own)

    def _guesses(self) -> list[Rule]:
        """Those of the selected rows, or all of them if those have none."""

        def among(items: list[Item]) -> list[Rule]:
            return list({rule: None for it in items for rule in it.rules(self.rules) if self.rules.is_a_guess(rule)})

        return among(self.table.selected) or among(items_of(self._levels, self.rules))

    def _confirm(self) -> None:
        for rule in self._guesses():
            self._set(*rule)
        self._refresh()

    def _turn(self, settings: dict[str, Any], is_on: bool, *_: object) -> None:
        for name, value in settings.items():
            self._set("physics", name, value if is_on else None)
        self._refresh()

    def _list_moves(self, file: LevelFile) -> None:
        """One that the Physics panel has set is changed there."""
        typed = {*file.draft.settings, *(self.project.options.settings if self.project else ())}
        self.moves.clear()
        for move in sorted(optional_moves(file.rulebook), key=lambda it: it.title):
            is_on = bool(move.is_on(file.settings(file.draft.settings)))
            action = configured(self.moves.addAction(move.title), checkable=True, checked=is_on)
            action.setEnabled(typed.isdisjoint(move.turned_on))
            action.triggered.connect(
                partial(self._turn, dict(move.turned_on), not is_on), Qt.ConnectionType.QueuedConnection
            )
        self._moves_button.setEnabled(not self.moves.isEmpty())
        self._moves_button.setToolTip("Choose the game 'custom' to turn moves on" * self.moves.isEmpty())

    def _place(self, x: int, y: int) -> None:
        place = x + self._origin[0], y + self._origin[1]
        self._change_own(**{"goal": (place,)} if self.sets_goal.isChecked() else {"spawn": place})

    def _forget_ends(self) -> None:
        self._change_own(goal=None, spawn=None)

    def _refresh(self) -> None:
        rules = self._rules_here
        self.table.present(items_of(self._levels, rules), rules)
        self._show_the_rule()
        try:
            level = self._levels[self.levels.currentIndex()]
            file = map_file(level, self.project, self._game.name, GAMES, self.rules, self.owns[self.path])
            self._list_moves(file)
        except InputError as error:
            show_text(self._fault, str(error))
            self.preview.present(None)
            self._trial.ask(None)
            return
        assert file.link
        self._fault.hide()
        self._origin = file.link.composed.origin
        self.preview.present(file)
        self.shows_art.setEnabled(self.preview.has_art)
        self._trial.ask(file)
        names = list(dict.fromkeys(str(it.thing) for it in file.unmapped))
        lines = [
            f"Not mapped, and marked in yellow: {', '.join(names[:MOST_NAMED])}{'…' if names[MOST_NAMED:] else '.'}"
        ] * bool(names)
        remarks = [*file.link.misplaced, *lines, *file.guesses, *file.link.composed.remarks[:2]]
        self.status.setText(" ".join(remarks) or "Everything in this level is mapped.")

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
