"""What has drifted apart between a project and its maps, which are edited elsewhere."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from levels.errors import InputError
from levels.maps.addresses import file_of, is_map, maps_in
from levels.maps.link import key_in
from levels.maps.model import MapLevel, Thing
from levels.maps.reading import levels_of, read_map
from levels.maps.rules import Rules
from levels.project import Project


def _levels_in(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        with suppress(InputError):  # opening it will tell of that
            yield from levels_of(path.resolve())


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
    named = dict.fromkeys(key.rpartition(":")[0] for key in (*rules.tiles, *rules.values))
    return [f"No map uses '{name}', so its rules do nothing. Was it renamed?" for name in named if name not in sheets]


def drift_in(project: Project) -> list[tuple[str, str]]:
    """Each a file of the project, and what to say of it."""
    listed = _listed(project)
    folders = dict.fromkeys(file_of(path).parent for path in listed)
    near = _levels_in(path for folder in folders if folder.is_dir() for path in maps_in(folder))
    found = [(key_in(project.folder, it), "Not in the project's list, so left out.") for it in near if it not in listed]
    rules = project.options.mapping
    things = (thing for level in maps_of(project) for layer in level.layers for thing in layer.counts)
    stale = _lost_sheets(rules, sheets_of(things)) if listed and (rules.tiles or rules.values) else []
    return found + [(project.source.path.name, text) for text in stale]
