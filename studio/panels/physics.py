"""The designer's own jump: every setting that the game declares, for one level or the whole project."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError
from PySide6.QtCore import QSettings
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QScrollArea

from engines.game import Game
from evolution.fitting.engine_numbers import CONVERTED, has_movement, settings_from
from evolution.fitting.fit import Fit
from evolution.warm_up import is_warm
from levels.errors import InputError
from levels.level import Settings
from levels.project import Project
from levels.saving import editable, save_project_settings
from levels.yaml_file import explain
from studio.forms import Form
from studio.model.current import Current
from studio.model.document import Document
from studio.model.edits import Edit
from studio.model.messages import Messages
from studio.model.moves import moves_of, setting_groups
from studio.panels.engine_numbers import EngineNumbers, RememberedUnits
from studio.panels.fit_dialog import FitDialog
from studio.panels.lazy import LazyPanel
from studio.probing.engine_loader import EngineLoader
from studio.widgets import (
    NO_SCROLL_BAR,
    Panel,
    action_button,
    button,
    column,
    configured,
    label,
    row,
    show_text,
    tool_button,
)

THIS_LEVEL, WHOLE_PROJECT = "This level", "Whole project"
OUR_UNITS, THEIR_UNITS = "Tiles and seconds", "My engine's numbers"
FIT = "Fit physics"
UNITS_KEY = "physics/units"
INDENT, WIDEST_LABEL = 10, 112  # pixels, so that a grouped form fits its dock


def _form_for(game: Game) -> Form:
    groups = setting_groups(game)
    form = Form(game.settings, [name for names in groups.values() for name in names], groups=groups, abreast=1)
    for move in moves_of(game):
        for name in move.settings[1:]:
            stem = re.sub("e?s$", "", move.settings[0])  # under "Air dashes", "Distance" says enough
            words = name.removeprefix(f"{stem}_").replace("_", " ").capitalize()
            configured(form.labels[name], text=words, indent=INDENT)
    for caption in form.labels.values() if len(groups) > 1 else ():
        if caption.sizeHint().width() > WIDEST_LABEL:
            configured(caption, wordWrap=True).setFixedWidth(WIDEST_LABEL)
    return form


def _unused(document: Document, settings: Settings) -> set[str]:
    """The numbers of the moves that are off."""
    tiles = {document.game.legend.tiles[code].name for code in _painted(document)}
    return {name for it in moves_of(document.game) if not it.is_in_use(settings, tiles) for name in it.settings[1:]}


def _painted(document: Document) -> list[int]:
    return np.flatnonzero(np.bincount(document.tiles.ravel())).tolist() if moves_of(document.game) else []


class PhysicsPanel(LazyPanel):
    def __init__(
        self, current: Current, messages: Messages, arc: QAction, loader: EngineLoader, store: QSettings
    ) -> None:
        super().__init__(current.analysed)
        self._current, self._messages, self._loader, self._store = current, messages, loader, store
        self._units = RememberedUnits(store)
        self.scope, self.face = QComboBox(), QComboBox()
        self.face.addItems([OUR_UNITS, THEIR_UNITS])
        self.face.setCurrentText(str(store.value(UNITS_KEY, OUR_UNITS)))
        self.face.setToolTip("Type the numbers from your game's own code, in pixels and per frame or per second.")
        self.fit_button = button("Fit…", self.fit)
        self.fit_button.setToolTip("Does the model match my game? Fit these settings to a recording of it.")
        self.engine_numbers = EngineNumbers()
        self.fault = label(role="banner", wraps=True)
        self.abilities = label(wraps=True)
        self.scope.setToolTip("Where your changes are saved. Settings that have been changed there are bold.")
        self.abilities.setToolTip("Measured by playing these settings in the engine.")
        self.scope.addItems([THIS_LEVEL, WHOLE_PROJECT])
        self.form: Form | None = None
        self._model: type[Settings] | None = None
        self._scroll = configured(QScrollArea(), widgetResizable=True, horizontalScrollBarPolicy=NO_SCROLL_BAR)
        top = row(self.scope, action_button(arc), tool_button("restore", "Reset the bold settings", self._reset))
        self.setLayout(
            column(
                top,
                row(self.face, self.fit_button, grows=self.face),
                self.abilities,
                self.fault,
                self._scroll,
                margin=6,
            )
        )
        self.fault.hide()
        self.scope.activated.connect(self.invalidate)
        self.face.activated.connect(self._turn)
        self.engine_numbers.units_changed.connect(self._choose_units)
        self.engine_numbers.typed.connect(self._convert)
        for signal in (current.switched, current.edited, current.files_changed, self.scope.activated):
            signal.connect(self._forget_refused)

    def _project(self, document: Document, scope: str = "") -> Project | None:
        """If changes are to go there."""
        return editable(document.file.project) if (scope or self.scope.currentText()) == WHOLE_PROJECT else None

    def _settings(self, document: Document, scope: str = "") -> Settings:
        return document.file.settings({} if self._project(document, scope) else document.own_settings)

    def _set_here(self, document: Document, scope: str = "") -> Mapping[str, Any]:
        project = self._project(document, scope)
        return project.options.settings_of(document.game) if project else document.own_settings

    def inputs(self) -> object:
        document = self._current.document
        return document and (
            document.file,
            document.own_settings,
            self.scope.currentText(),
            is_warm(document.game),
            _painted(document),
        )

    def refresh(self) -> None:
        if (document := self._current.document) is None:
            return
        self.scope.setEnabled(editable(document.file.project) is not None)
        if not self.scope.isEnabled():
            self.scope.setCurrentText(THIS_LEVEL)
        if self.form is None or self._model is not document.game.settings:
            self._model, self.form = document.game.settings, _form_for(document.game)
            self.form.changed.connect(lambda name, value: self._change(f"Set {name.replace('_', ' ')}", {name: value}))
            holder = Panel()
            holder.setLayout(column(self.engine_numbers, self.form, spacing=10))
            self._scroll.setWidget(holder)
        settings, moves = self._settings(document), has_movement(document.game)
        is_theirs = moves and self.face.currentText() == THEIR_UNITS
        for widget, is_shown in ((self.face, moves), (self.fit_button, moves), (self.engine_numbers, is_theirs)):
            widget.setVisible(is_shown)
        if is_theirs:
            self.engine_numbers.show_settings(settings, self._units.of(document.file))
        self.form.show_values(settings)
        self.form.hide_fields(_unused(document, settings) | (CONVERTED if is_theirs else set()))
        for name, caption in self.form.labels.items():
            caption.setStyleSheet("font-weight: 700" if name in self._set_here(document) else "")
        measured = document.game.abilities(settings) if is_warm(document.game) else []
        self.abilities.setText("\n".join(f"{name}: {value}" for name, value in measured))

    def _forget_refused(self) -> None:
        self.engine_numbers.waiting = {}
        self.fault.hide()

    def _turn(self) -> None:
        self._store.setValue(UNITS_KEY, self.face.currentText())
        self._forget_refused()
        self.refresh()

    def _choose_units(self, name: str, value: Any) -> None:
        if document := self._current.document:
            self._units.choose(document.file, name, value)
            self._turn()

    def _convert(self, name: str, typed: dict[str, float]) -> None:
        if document := self._current.document:
            try:
                changes = settings_from(typed, self._units.of(document.file), self._settings(document))
            except InputError as error:
                show_text(self.fault, f"Not changed: {error.problem}.")
            else:
                self._change(f"Set {name.replace('_', ' ')}", changes)

    def fit(self) -> None:
        if not (document := self._current.document):
            return
        if not has_movement(document.game):
            raise InputError(f"The player of {document.game.name} does not run and jump", "Open a side-view level.")
        file, project = document.file, editable(document.file.project)
        scopes = {"Save to This Level": THIS_LEVEL} | ({"Save to the Project": WHOLE_PROJECT} if project else {})
        saves = {text: partial(self._save_fit, document, scope) for text, scope in scopes.items()}
        folder = project.folder if project else file.path.parent if file.path else Path.home()
        settings, units = self._settings(document, THIS_LEVEL), self._units.of(file)
        dialog = FitDialog(self, self._loader, document.game, settings, units, folder, {**saves})
        dialog.units.changed.connect(self._choose_units)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _save_fit(self, document: Document, scope: str, found: Fit) -> str:
        """The fit began from this level's settings, so the project also gets those of them that it has confirmed."""
        changes, own = dict(found.changes), document.own_settings
        if scope == THIS_LEVEL:
            return self._change(FIT, changes, scope)
        changes = {name: own[name] for name in own if name in found.determined} | changes
        if refusal := self._refusal(
            document, changes, scope, own := {k: it for k, it in own.items() if k not in changes}
        ):
            return refusal
        document.undo_stack.beginMacro(f"{FIT} for the project")
        self._save_change(document, FIT, changes, scope)
        if own != document.own_settings:  # or they would hide the fit from this level
            document.change(FIT, replace(document.draft(), settings=own))
        document.undo_stack.endMacro()
        return ""

    def _reset(self) -> None:
        if document := self._current.document:
            self._change("Reset physics", dict.fromkeys(self._set_here(document)))

    def _after(self, document: Document, changes: dict[str, Any], scope: str) -> dict[str, Any]:
        return {
            name: value for name, value in {**self._set_here(document, scope), **changes}.items() if value is not None
        }

    def _refusal(self, document: Document, changes: dict[str, Any], scope: str, own: Mapping[str, Any]) -> str:
        """`own` are the level's settings, which must suit the project's."""
        after, project = self._after(document, changes, scope), self._project(document, scope)
        inherited = document.file.base_settings | after if project else document.file.inherited_settings
        try:
            for top in ({}, own) if project else (after,):
                document.game.settings.model_validate({**inherited, **top})
        except ValidationError as error:
            return f"Not changed: {explain(error, document.game.settings)[1].replace('_', ' ')}."
        return ""

    def _change(self, text: str, changes: dict[str, Any], scope: str = "") -> str:
        """A value of None forgets the setting. Returns why the change was refused, if it was."""
        if not (changes and (document := self._current.document)):
            return ""
        if refusal := self._refusal(document, changes, scope, document.own_settings):
            show_text(self.fault, refusal)
            self.refresh()
        else:
            self._forget_refused()
            self._save_change(document, text, changes, scope)
        return refusal

    def _save_change(self, document: Document, text: str, changes: dict[str, Any], scope: str) -> None:
        if project := self._project(document, scope):
            typed, before = document.file.settings({}), self._set_here(document, scope)
            old = {name: getattr(typed, name) if name in before else None for name in changes}
            document.undo_stack.push(Edit(f"{text} for the project", partial(self._save, project), old, changes))
        else:
            document.change(text, replace(document.draft(), settings=self._after(document, changes, scope)))

    def _save(self, project: Project, changes: dict[str, Any]) -> None:
        with self._messages.showing_errors("The project's physics could not be saved. "):
            save_project_settings(project, changes)
        self._current.files_changed.emit()
        self.refresh()
