"""The designer's own jump: every setting that the game declares, for one level or the whole project."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from pydantic import ValidationError
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QScrollArea

from engines.game import Game
from evolution.warm_up import is_warm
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
from studio.panels.lazy import LazyPanel
from studio.widgets import NO_SCROLL_BAR, Panel, action_button, column, configured, label, row, show_text, tool_button

THIS_LEVEL, WHOLE_PROJECT = "This level", "Whole project"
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
    def __init__(self, current: Current, messages: Messages, arc: QAction) -> None:
        super().__init__(current.analysed)
        self._current, self._messages = current, messages
        self.scope = QComboBox()
        self.fault = label(role="banner", wraps=True)
        self.abilities = label(wraps=True)
        self.scope.setToolTip("Where your changes are saved. Settings that have been changed there are bold.")
        self.abilities.setToolTip("Measured by playing these settings in the engine.")
        self.scope.addItems([THIS_LEVEL, WHOLE_PROJECT])
        self.form: Form | None = None
        self._model: type[Settings] | None = None
        self._scroll = configured(QScrollArea(), widgetResizable=True, horizontalScrollBarPolicy=NO_SCROLL_BAR)
        top = row(self.scope, action_button(arc), tool_button("restore", "Reset the bold settings", self._reset))
        self.setLayout(column(top, self.abilities, self.fault, self._scroll, margin=6))
        self.fault.hide()
        self.scope.activated.connect(self.invalidate)

    def _project(self, document: Document) -> Project | None:
        """If changes are to go there."""
        return editable(document.file.project) if self.scope.currentText() == WHOLE_PROJECT else None

    def _set_here(self, document: Document) -> Mapping[str, Any]:
        project = self._project(document)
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
            holder.setLayout(column(self.form))
            self._scroll.setWidget(holder)
        settings = document.file.settings({} if self._project(document) else document.own_settings)
        self.form.show_values(settings)
        self.form.hide_fields(_unused(document, settings))
        for name, caption in self.form.labels.items():
            caption.setStyleSheet("font-weight: 700" if name in self._set_here(document) else "")
        measured = document.game.abilities(settings) if is_warm(document.game) else []
        self.abilities.setText("\n".join(f"{name}: {value}" for name, value in measured))

    def _reset(self) -> None:
        if document := self._current.document:
            self._change("Reset physics", dict.fromkeys(self._set_here(document)))

    def _change(self, text: str, changes: dict[str, Any]) -> None:
        """A value of None forgets the setting."""
        if not (changes and (document := self._current.document)):
            return
        before, project = self._set_here(document), self._project(document)
        after = {name: value for name, value in {**before, **changes}.items() if value is not None}
        inherited = document.file.base_settings | after if project else document.file.inherited_settings
        try:
            for own in ({}, document.own_settings) if project else (after,):
                document.game.settings.model_validate(inherited | own)
        except ValidationError as error:
            show_text(self.fault, f"Not changed: {explain(error, document.game.settings)[1].replace('_', ' ')}.")
            self.refresh()
            return
        self.fault.hide()
        if project:
            typed = document.file.settings({})
            old = {name: getattr(typed, name) if name in before else None for name in changes}
            document.undo_stack.push(Edit(f"{text} for the project", partial(self._save, project), old, changes))
        else:
            document.change(text, replace(document.draft(), settings=after))

    def _save(self, project: Project, changes: dict[str, Any]) -> None:
        with self._messages.showing_errors("The project's physics could not be saved. "):
            save_project_settings(project, changes)
        self._current.files_changed.emit()
        self.refresh()
