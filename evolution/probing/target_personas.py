"""Checks that each of a level's targets is for a persona that exists."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import cast

from engines.game import Game
from engines.registry import GAMES
from evolution.probing.persona_files import persona_files
from evolution.settings.personas import Persona, load_persona
from levels.draft import Draft
from levels.errors import InputError, suggest
from levels.file_names import folded
from levels.intent import TARGETS, Intent
from levels.level_file import LevelFile, sidecar_path
from levels.link import linked_key
from levels.project import Project
from levels.yaml_file import YamlFile


def persona_names(game: Game, project: Project | None) -> list[str]:
    """As results give them, which need not be as their files are named."""
    names = []
    for path in persona_files(game, project).values():
        with suppress(InputError):  # choosing it will tell of that
            names.append(load_persona(path).name)
    return names


def _unknown(name: str, known: Collection[str], file: LevelFile, is_own: bool) -> InputError:
    fault = f"there is a target for '{name}', but no such persona", suggest(name, known)
    if file.project and file.path and (file.link or not is_own):
        under = ["linked", linked_key(file.project, file.path)] if is_own else []
        return file.project.source.error([*under, TARGETS, name], *fault)
    if file.path and file.sidecar:
        return YamlFile(sidecar_path(file.path), file.sidecar).error([TARGETS, name], *fault)
    return InputError(*fault, file.path)


def checked_intent(file: LevelFile, draft: Draft | None = None, playing: Sequence[Persona] = ()) -> Intent:
    """A project may hold levels of several games, so its target for another game's persona is left out."""
    intent, own = file.intent(draft), (draft or file.draft).targets
    names = [it.name for it in playing]
    if {*map(folded, intent.targets)} <= {*map(folded, names)}:
        return intent
    names += persona_names(cast(Game, file.rulebook), file.project)
    strangers = [name for name in intent.targets if folded(name) not in map(folded, names)]
    for name in strangers:
        of_any_game = (folded(it) for game in GAMES.values() for it in persona_files(game, file.project))
        if name in own or folded(name) not in of_any_game:
            raise _unknown(name, dict.fromkeys(names), file, name in own)
    return intent._replace(targets={name: it for name, it in intent.targets.items() if name not in strangers})
