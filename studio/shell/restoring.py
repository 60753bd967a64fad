"""Offers back the unsaved work of a studio that was killed."""

from contextlib import suppress
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from engines.registry import GAMES
from evolution.seeds import key_of
from levels.dialect import Dialect
from levels.errors import InputError
from levels.legend import AIR
from levels.level_file import LevelFile, bytes_on_disk, open_level
from levels.maps.addresses import is_map
from studio import widgets
from studio.shell.recovery import Keepsake
from studio.shell.workspace import Workspace


def _fits_its_file(keepsake: Keepsake) -> bool:
    if keepsake.path and is_map(keepsake.path):
        with suppress(InputError):
            return key_of(*open_level(keepsake.path, GAMES, **keepsake.overrides).stored_bytes) == keepsake.file_key
    return keepsake.path is not None and key_of(*bytes_on_disk(keepsake.path)) == keepsake.file_key


def offer_recovery(window: QWidget, workspace: Workspace) -> None:
    with workspace.recovery.orphans() as found:
        names = ", ".join(f"“{keepsake.name}”" for keepsake in found.values())
        lines = [f"Playprobe was stopped with unsaved work in {names}. It has not touched your files."]
        lines += [
            f"The file of “{keepsake.name}” has changed since, so that work comes back as an untitled level."
            for keepsake in found.values()
            if keepsake.path and not _fits_its_file(keepsake)
        ]
        answer = widgets.ask(window, "\n\n".join(lines), "Restore", "Discard", "Ask me later") if found else ""
        for path, keepsake in found.items():
            if answer == "Discard" or (answer == "Restore" and _restore(workspace, keepsake)):
                path.unlink()


def _restore(workspace: Workspace, keepsake: Keepsake) -> bool:
    """True once this studio holds a copy of its own."""
    if (game := GAMES.get(keepsake.game)) is None:
        return False
    path, draft = keepsake.path, keepsake.draft
    document = workspace.open(path, **keepsake.overrides) if path and _fits_its_file(keepsake) else None
    if document is None or document.is_modified or document.file.dialect.name != keepsake.dialect:
        air = Dialect.load(keepsake.dialect, game.name, game.legend).glyph_of[AIR]
        document = workspace.add(LevelFile.from_text(air, game, keepsake.dialect))
        settings = game.settings.model_validate(keepsake.inherited_settings | keepsake.settings)
        draft = replace(
            keepsake.given.absorbed_by(draft, document.file.dialect), settings=settings.model_dump(exclude_unset=True)
        )
    document.change("Restore unsaved work", draft)
    workspace.switch_to(document)
    return workspace.keep_unsaved_work()
