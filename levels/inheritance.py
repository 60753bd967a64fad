"""Checks the keys and settings that a level gets from its project and its sidecar."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pydantic import ValidationError

from levels.bands import Bands
from levels.errors import Note
from levels.intent import ANNOTATION_KINDS
from levels.level import PART_KINDS, TOP_LEVEL_SETTINGS, RouteWaypoint, Rulebook, Settings
from levels.own_tiles import ENEMIES, LEGEND, has_legend
from levels.project import PROJECT_FILE, Gate, LevelOptions, Project, ProjectOptions
from levels.typos import could_be, note_on_own_key, notes_on_own_keys
from levels.yaml_file import Key, Strict, YamlFile, explain

_SECTIONS: dict[str, type[Strict]] = {"bands": Bands, "gate": Gate}
_PROJECT_ONLY = "personas", "bands", "gate", "classic", "mapping", "linked"


class SettingsLayer(NamedTuple):
    """The settings that one place in one file gives."""

    source: YamlFile
    under: Sequence[Key]
    settings: Mapping[str, Any]


def _under_physics(rulebook: Rulebook) -> dict[str, str]:
    return dict.fromkeys(rulebook.settings.model_fields, "under 'physics', indented")


def homes_beside_sidecar(rulebook: Rulebook) -> dict[str, str]:
    """Where each key belongs that does nothing at the top of a sidecar."""
    return _under_physics(rulebook) | dict.fromkeys(_PROJECT_ONLY, f"in the project's {PROJECT_FILE}")


def _homes_beside_project(rulebook: Rulebook) -> dict[str, str]:
    homes = {name: f"under '{key}', indented" for key, model in _SECTIONS.items() for name in model.model_fields}
    parts = [RouteWaypoint.key, *(kind.key for kind in PART_KINDS + ANNOTATION_KINDS)]
    return homes | _under_physics(rulebook) | dict.fromkeys(parts, "in the level's own YAML file")


def _keys_it_lacks(source: YamlFile, rulebook: Rulebook) -> tuple[list[str], list[Note]]:
    """The top-level keys that ask for what only another game has, and notes on those that are the user's own."""
    lacked = [key for key in ("win", ENEMIES) if key not in rulebook.settings.model_fields and source.at([key])]
    meant = [key for key in lacked if could_be(key, source.at([key])) and not isinstance(source.at([key]), list)]
    own = [key for key in lacked if key not in meant] + [LEGEND] * (LEGEND in source.data and not has_legend(source))
    return meant, [note_on_own_key(source, key) for key in own]


def _settings_for(options: LevelOptions, rulebook: Rulebook) -> dict[str, Any]:
    """Whatever is under `physics` stays, to be checked."""
    return options.physics | options.settings_of(rulebook)


def sidecar_layer(
    source: YamlFile, options: LevelOptions, key: str, rulebook: Rulebook, rulebooks: Mapping[str, Rulebook]
) -> tuple[SettingsLayer, list[Note]]:
    """`key` holds its physics."""
    meant, notes = _keys_it_lacks(source, rulebook)
    for name in meant:
        games = " or ".join(f"'game: {it.name}'" for it in rulebooks.values() if name in it.settings.model_fields)
        remedy = f"Remove it, or use {games}." if games else "Remove it."
        raise source.error([name], f"'{name}' is not a setting of {rulebook.name}", remedy)
    return SettingsLayer(source, [key], _settings_for(options, rulebook)), notes


def project_layers(
    project: Project | None, rulebook: Rulebook, rulebooks: Mapping[str, Rulebook]
) -> tuple[list[SettingsLayer], list[Note]]:
    """A project may hold levels of several games, and each takes only the settings that its game has."""
    if project is None:
        return [], []
    source, settings = project.source, _settings_for(project.options, rulebook)
    notes = notes_on_own_keys(source, ProjectOptions.model_fields, _homes_beside_project(rulebook))
    of_any_game = {name for other in rulebooks.values() for name in other.settings.model_fields}
    foreign = [name for name in settings if name in of_any_game and name not in rulebook.settings.model_fields]
    meant, on_own_keys = _keys_it_lacks(source, rulebook)
    notes += on_own_keys
    if project.options.is_of(rulebook):
        text = "'{}' is not a setting of {}, so it does nothing in that game's levels."
        notes += [source.note(["physics", name], text.format(name, rulebook.name)) for name in foreign]
        notes += [source.note([name], text.format(name, rulebook.name)) for name in meant]
    return [
        SettingsLayer(source, ["physics"], {name: it for name, it in settings.items() if name not in foreign})
    ], notes


def layered_settings(rulebook: Rulebook, base: Mapping[str, Any], layers: Sequence[SettingsLayer]) -> Settings:
    """Only the outcome has to be valid. A fault points into the last file that has a part in it."""
    for source, under, settings in layers:
        if ENEMIES in settings and ENEMIES in rulebook.settings.model_fields:
            raise source.error([*under, ENEMIES], "'enemies' does nothing here", "Put it at the top level, unindented.")
    try:
        values = {name: it for layer in layers for name, it in layer.settings.items()}
        return rulebook.settings.model_validate({**base, **values})
    except ValidationError as error:
        keys, problem, remedy = explain(error, rulebook.settings)
        named = [it for it in layers if any(name in (keys or problem) for name in it.settings)]
        source, under, _ = (named or [it for it in layers if it.settings] or layers)[-1]
        is_at_the_top = len(keys) == len(under) == 1 and keys[0] in TOP_LEVEL_SETTINGS and source.at(keys) is not None
        raise source.error(keys if is_at_the_top else [*under, *keys], problem, remedy) from error
