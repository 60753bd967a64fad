"""Finds the personas that play a game."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from platformdirs import user_config_path

from engines.game import Game
from evolution.registry import method_of
from evolution.settings.personas import Persona, load_persona
from evolution.settings.presets import Preset
from levels.errors import InputError, suggest
from levels.file_names import YAML_SUFFIXES, as_spelt, files_in, find, folded, is_yaml, yaml_names
from levels.project import Project
from levels.yaml_file import YamlFile
from resources import RESOURCES

MOST_PERSONAS = 12
NEWCOMER = "newcomer"

Member = TypeVar("Member")


def user_personas() -> Path:
    return user_config_path("playprobe") / "personas"


def project_personas(project: Project) -> Path:
    return as_spelt(project.folder, "personas")


def default_personas(game: Game, is_classic: bool = False) -> tuple[str, ...]:
    """Those of a probe, from the clumsiest to the best."""
    return (NEWCOMER,) * (game.is_side_view and not is_classic) + method_of(game).usual_personas


def persona_files(game: Game, project: Project | None = None) -> dict[str, Path]:
    """By name. A project's own overrule the user's, then the game's, then those that all games share."""
    shipped = RESOURCES / "personas"
    folders = [shipped, shipped / game.name, user_personas(), *([project_personas(project)] if project else [])]
    found = {folded(path.stem): path for folder in folders for path in files_in(folder, *YAML_SUFFIXES)}
    usual = default_personas(game)
    return {name: found.pop(name) for name in usual} | {path.stem: path for path in found.values()}


def usual_of(usual: Sequence[Member]) -> Member:
    """Who plays where only one can: the middle one, since lists of personas run from the clumsiest to the best."""
    return usual[len(usual) // 2]


def persona_for(game: Game, path: Path) -> Persona:
    persona = load_persona(path)
    YamlFile(path).check(method_of(game).style, persona.games.get(game.name, {}), ["games", game.name])
    return persona


def choose_personas(
    game: Game, names: Sequence[str] = (), project: Project | None = None, preset: Preset | None = None
) -> list[Persona]:
    """Each name is a persona or a YAML file. With none: the project's personas, or else the game's usual ones.

    Given the `preset` of a probe, those include any that only probes have.
    """
    usual = default_personas(game, preset.classic is not None) if preset else method_of(game).usual_personas
    files = {folded(name): path for name, path in persona_files(game, project).items()}
    personas: dict[str, Persona] = {}
    for index, name in enumerate(names or (project and project.options.personas) or usual):
        path = files.get(folded(name)) or (Path(name) if names and is_yaml(Path(name)) else None)
        if path is None:
            fault = f"there is no persona '{name}'", suggest(name, files)
            raise (project.source.error(["personas", index], *fault) if project and not names else InputError(*fault))
        find(path.parent, *yaml_names(path.stem))  # refuses a twin, such as NAME.yml
        persona = persona_for(game, path)
        if personas.setdefault(persona.name, persona) != persona:
            raise InputError(f"two personas are named '{persona.name}'", "Rename one.", path)
    if len(personas) > MOST_PERSONAS:
        raise InputError(f"a probe takes at most {MOST_PERSONAS} personas", "Choose fewer.")
    return list(personas.values())
