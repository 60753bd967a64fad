"""What has drifted apart between a project and its maps, which are edited elsewhere."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from levels.discovery import maps_in
from levels.errors import InputError
from levels.file_names import as_spelt
from levels.link import folded_key, key_in
from levels.maps.addresses import file_of, is_map
from levels.maps.model import MapLevel, Thing
from levels.maps.reading import parts_of, read_map
from levels.maps.rules import Rules
from levels.project import Project, levels_in


def _levels_in(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        with suppress(InputError):  # opening it will tell of that
            yield from levels_in(path.resolve())


def _listed(project: Project) -> list[Path]:
    return list(_levels_in(filter(is_map, map(project.path_of, project.entries))))


def maps_of(project: Project | None) -> Iterator[MapLevel]:
    for path in _listed(project) if project else ():
        with suppress(InputError):
            yield read_map(path)


def sheets_of(things: Iterable[Thing]) -> set[str]:
    """The tilesets and IntGrids, by which rules name tiles and values."""
    return {thing.key.rpartition(":")[0] for thing in things}


def _lost_sheets(rules: Rules, sheets: set[str]) -> list[str]:
    named = dict.fromkeys(re.sub(r":[^:]*?( in .*)?$", "", key) for key in (*rules.tiles, *rules.values))
    return [f"No map uses '{name}', so its rules do nothing. Was it renamed?" for name in named if name not in sheets]


def _lost_levels(project: Project) -> list[str]:
    def exists(key: str) -> bool:
        path = as_spelt(project.folder, key.replace("\\", "/"))
        levels = _levels_in([file_of(path)] if is_map(path) and file_of(path).is_file() else [])
        return folded_key(key) in (folded_key(key_in(project.folder, it)) for it in levels)

    listed = {folded_key(key_in(project.folder, it)) for it in _listed(project)}
    keys = (project.renamed.get(it, it) for it in project.options.linked)
    lost = (key for key in keys if folded_key(key) not in listed and not exists(key))
    return [f"'{key}' under 'linked' is no level of a map, so it does nothing. Was it renamed?" for key in lost]


def unlisted_maps(project: Project) -> list[Path]:
    """Those beside the ones that it lists."""
    listed = set(_listed(project))
    folders = dict.fromkeys(file_of(path).parent for path in sorted(listed))
    listed |= parts_of(listed)
    return [it for it in _levels_in(path for folder in folders for path in maps_in(folder)) if it not in listed]


def idle_rules(project: Project) -> list[str]:
    """A sentence on each part of its mapping that no longer applies to anything."""
    rules = project.options.mapping
    things = (thing for level in maps_of(project) for layer in level.layers for thing in layer.counts)
    has_sheets = (rules.tiles or rules.values) and _listed(project)
    return (_lost_sheets(rules, sheets_of(things)) if has_sheets else []) + _lost_levels(project)
