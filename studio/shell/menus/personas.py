"""Chooses who plays, and edits personas."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pydantic import create_model
from PySide6.QtWidgets import QMenu, QWidget

from evolution.probing.persona_files import persona_for, project_personas, user_personas
from evolution.registry import method_of
from evolution.settings.personas import CONTROL_FIELDS, Persona, save_persona
from levels.errors import InputError
from levels.file_names import folded, plain_name
from levels.saving import editable
from resources import RESOURCES
from studio.art.theme import icon
from studio.forms import edit_in_dialog
from studio.model.current import Current
from studio.model.messages import Messages
from studio.model.probe_setup import ProbeSetup
from studio.widgets import menu_text, tip

PREFIX = "game__"  # keeps a game's own settings apart from a persona's; forms leave it out of the label
EDITED = [name for name in Persona.model_fields if name not in ("version", "classic", "games")]
# Distinct from the shipped personas' colours, with any kind of colour vision.
SPARE_COLOURS = "#f0e442", "#d55e00", "#a7a0ff", "#dddddd", "#7fd8c8"


class PersonaMenu(QMenu):
    def __init__(self, parent: QWidget, current: Current, setup: ProbeSetup, messages: Messages) -> None:
        super().__init__("Personas", parent, toolTipsVisible=True)
        self._window, self._current, self._setup, self._messages = parent, current, setup, messages
        self.aboutToShow.connect(self.fill)

    def fill(self) -> None:
        for menu in self.findChildren(QMenu):
            menu.deleteLater()
        self.clear()
        duplicate, edit = QMenu("Duplicate", self), QMenu("Edit", self)
        for key, path in self._setup.persona_files.items():
            try:
                persona = persona_for(self._current.game, path)
            except InputError as error:
                self.addAction(menu_text(f"{key} (cannot be read)"), partial(self._messages.error, str(error)))
                continue
            name, is_chosen = menu_text(persona.name), key in self._setup.personas
            choice = self.addAction(
                icon("checkbox-marked" if is_chosen else "checkbox-blank-outline", persona.colour), name
            )
            choice.setToolTip(tip(persona.description))
            choice.triggered.connect(lambda _=False, key=key: self._setup.toggle_persona(key))
            duplicate.addAction(name, partial(self.duplicate, persona))
            if not path.is_relative_to(RESOURCES):
                edit.addAction(name, partial(self._edit, "Edit persona", persona, partial(save_persona, path)))
        self.addSeparator()
        self.addMenu(duplicate)
        self.addMenu(edit).setEnabled(not edit.isEmpty())

    def _edit(self, title: str, persona: Persona, save: Callable[[Persona], object]) -> None:
        """With the settings that only the present game has."""
        game = self._current.game
        style = persona.style(game, method_of(game).style)
        own: dict[str, Any] = {PREFIX + name: (it.annotation, it) for name, it in type(style).model_fields.items()}
        values = dict(persona) | {PREFIX + name: value for name, value in style}
        both = create_model("Persona", __base__=Persona, **own)(**values)

        def split_and_save(edited: Persona) -> None:
            new = type(style)(**{name: getattr(edited, PREFIX + name) for name in type(style).model_fields})
            games = (
                persona.games if new == style else persona.games | {game.name: new.model_dump(exclude_defaults=True)}
            )
            save(Persona(**{name: getattr(edited, name) for name in Persona.model_fields} | {"games": games}))

        controls = [control.name for control in game.controls]
        edit_in_dialog(
            self._window, title, both, split_and_save, [*EDITED, *own], dict.fromkeys(CONTROL_FIELDS, controls)
        )

    def duplicate(self, original: Persona) -> None:
        """The copy belongs to the project if there is one, and otherwise to the user."""
        project, known = editable(self._current.level_project), self._setup.persona_files
        folder = project_personas(project) if project else user_personas()
        twin = original.model_copy(
            update={"name": f"my {original.name}", "colour": SPARE_COLOURS[len(known) % len(SPARE_COLOURS)]}
        )

        def save(persona: Persona) -> None:
            path = folder / f"{plain_name(persona.name)}.yaml"
            if folded(path.stem) in map(folded, known):
                raise InputError(f"there is already a persona '{path.stem}'", "Choose another name.")
            save_persona(path, persona)
            self._setup.toggle_persona(path.stem)

        self._edit("New persona", twin, save)
