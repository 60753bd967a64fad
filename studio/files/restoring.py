"""Offers back the unsaved work of a studio that was killed."""

from contextlib import suppress
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from engines.registry import GAMES
from evolution.seeds import key_of
from levels.errors import InputError
from levels.legend import AIR
from levels.level_file import LevelFile, open_level
from levels.own_tiles import ENEMIES, OwnTiles, glyphs_in
from studio import widgets
from studio.files.recovery import RecoveryCopy
from studio.files.workspace import Workspace


def _own_tiles(copy: RecoveryCopy) -> OwnTiles:
    return OwnTiles.of(GAMES[copy.game], copy.dialect, copy.legend, copy.inherited_settings.get(ENEMIES, {}))


def reads_the_same(copy: RecoveryCopy, file: LevelFile) -> bool:
    """Not if its project has since given one of its characters another meaning."""
    with suppress(InputError):
        if copy.game == file.rulebook.name and copy.game in GAMES:
            was = _own_tiles(copy).dialect.meanings
            return all(file.dialect.meanings.get(it) == was.get(it) for it in glyphs_in(copy.draft.glyphs))
    return False


def _fits_its_file(copy: RecoveryCopy) -> bool:
    with suppress(InputError):
        if copy.path:
            file = open_level(copy.path, GAMES, **copy.overrides)
            return reads_the_same(copy, file) and key_of(*file.stored_bytes) == copy.file_key
    return False


def offer_recovery(window: QWidget, workspace: Workspace) -> None:
    with workspace.recovery.orphans() as found:
        names = ", ".join(f"“{copy.name}”" for copy in found.values())
        lines = [f"Playprobe was stopped with unsaved work in {names}. It has not touched your files."]
        lines += [
            f"The file of “{copy.name}” has changed since, so that work comes back as an untitled level."
            for copy in found.values()
            if copy.path and not _fits_its_file(copy)
        ]
        answer = widgets.ask(window, "\n\n".join(lines), "Restore", "Discard", "Ask me later") if found else ""
        for path, copy in found.items():
            if answer == "Discard" or (answer == "Restore" and _restore(workspace, copy)):
                path.unlink()


def _restore(workspace: Workspace, copy: RecoveryCopy) -> bool:
    """True once this studio holds a copy of its own."""
    if (game := GAMES.get(copy.game)) is None:
        return False
    path, draft = copy.path, copy.draft
    document = workspace.open(path, **copy.overrides) if path and _fits_its_file(copy) else None
    if document is None or document.is_modified or document.file.dialect.name != copy.dialect:
        own = _own_tiles(copy)
        document = workspace.add(LevelFile.from_text(own.dialect.glyph_of[AIR], game, copy.dialect).with_own_tiles(own))
        settings = game.settings.model_validate(copy.inherited_settings | copy.settings)
        draft = replace(
            copy.given.absorbed_by(draft, document.file.dialect),
            settings=settings.model_dump(exclude_unset=True, exclude={ENEMIES}),
        )
    document.change("Restore unsaved work", draft)
    workspace.switch_to(document)
    return workspace.keep_unsaved_work()
