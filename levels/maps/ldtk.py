"""Reads the levels of an LDtk project, one by one or joined."""

from collections import Counter
from contextlib import suppress
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

from levels.errors import InputError
from levels.file_names import listing_once
from levels.maps import ldtk_files as files
from levels.maps import worlds
from levels.maps.addresses import file_of
from levels.maps.file_cache import until_saved
from levels.maps.ldtk_layers import LayerReader
from levels.maps.ldtk_scale import GRIDS, Use, scale_of, uses_of
from levels.maps.model import MapLevel, beside, json_in
from levels.maps.placing import colour_of
from levels.maps.worlds import Room
from levels.shapes import Box
from levels.text_grid import check_size


class _Summary(NamedTuple):
    """What one level needs to know of another."""

    uses: list[Use]
    entities: set[str]


def _layers_in(data: Any, path: Path) -> list[files.Layer]:
    return files.read(files.Level, data, path).layer_instances


def _summed_up(layers: list[files.Layer]) -> _Summary:
    return _Summary(uses_of(layers), {it.identifier for layer in layers for it in layer.entity_instances})


@until_saved(worlds.MOST_ROOMS)
def _summary_of(path: Path) -> _Summary:
    return _summed_up(_layers_in(json_in(path), path))


def _rooms_of(world: files.World, prefix: str) -> list[Room]:
    """In a linear layout each level follows the last, whatever place the file gives it."""
    rooms, reached = [], 0
    for it in world.levels:
        origin, depth = (it.world_x, it.world_y), it.world_depth
        if world.world_layout == "LinearVertical":
            origin, depth, reached = (0, reached), 0, reached + it.px_hei
        elif world.world_layout == "LinearHorizontal" or (world.world_layout is None and origin == (-1, -1)):
            origin, depth, reached = (reached, 0), 0, reached + it.px_wid
        rooms.append(Room(prefix + it.identifier, origin, Box(0, 0, it.px_wid, it.px_hei).moved(*origin), depth))
    return rooms


class _Project:
    def __init__(self, path: Path) -> None:
        self._path, self._file = path, files.read(files.Project, json_in(path), path)
        self.levels: dict[str, files.Listed] = {}
        self.worlds: dict[str, list[Room]] = {}  # by the name under which they are joined
        self._summaries: dict[str, _Summary] = {}
        self._identities: dict[str, str] = {}
        listed = self._file.worlds or [self._file]
        for world in listed:
            self._add(world, [world.identifier] * (len(listed) > 1))
        if not self.levels:
            raise InputError("the project has no level", "Add one in LDtk.", path)
        worlds.check_count(len(self.levels), path)

    def _add(self, world: files.World, folders: list[str]) -> None:
        for level in world.levels:
            names = [*folders, level.identifier]
            if not all(name.replace("_", "a").isalnum() for name in names) or "/".join(names) in self.levels:
                raise InputError(f"'{names[-1]}' cannot name a level, or names two", "Rename it in LDtk.", self._path)
            self.levels["/".join(names)] = level
        if world.levels:
            prefix = "".join(f"{it}/" for it in folders)
            whole = prefix + worlds.joined_name(it.identifier for it in world.levels)
            self.worlds[whole], self._identities[whole] = _rooms_of(world, prefix), world.iid

    def _own_file(self, listed: files.Listed) -> Path:
        return beside(self._path, listed.external_rel_path or "", "level file")

    def _summary(self, name: str) -> _Summary:
        """A missing or damaged level must not stop the others from opening."""
        with suppress(InputError):
            if (listed := self.levels[name]).layer_instances is None:
                return _summary_of(self._own_file(listed))
            if name not in self._summaries:
                self._summaries[name] = _summed_up(_layers_in({"layerInstances": listed.layer_instances}, self._path))
            return self._summaries[name]
        return _Summary([], set())

    def _scale(self, layers: list[files.Layer], is_apart: bool) -> int:
        """Every level has every layer, so the files of the others are read only if this one's grids differ."""
        if is_apart and len(grids := {it.grid for it in layers if it.type in GRIDS}) == 1:
            return grids.pop()
        return scale_of(self._file, (use for name in self.levels for use in self._summary(name).uses))

    def start(self, rooms: list[Room]) -> Room:
        return worlds.first_room(rooms, lambda it: self._summary(it.name).entities)

    def _level(self, name: str, path: Path) -> MapLevel:
        listed, sources = self.levels[name], [self._path]
        if listed.layer_instances is None:
            sources.append(self._own_file(listed))
        data = json_in(sources[1]) if sources[1:] else {"layerInstances": listed.layer_instances}
        layers = _layers_in(data, sources[-1])
        scale = self._scale(layers, listed.layer_instances is None)
        bounds = Box(0, 0, ceil(listed.px_wid / scale), ceil(listed.px_hei / scale))
        check_size(bounds.width, bounds.height, path)
        level = MapLevel(path, bounds, sources=sources, tile_pixels=(scale, scale), identity=listed.iid)
        level.properties = {it.identifier: it.value for it in listed.field_instances}
        level.background = colour_of(listed.colour)
        reader = LayerReader(self._file.defs, level, self._path)
        level.layers = [*reader.background(listed), *map(reader.layer, reversed(layers))]
        return level

    def room(self, name: str, path: Path) -> MapLevel:
        level = self._level(name, path)
        room, rooms = next((it, rooms) for rooms in self.worlds.values() for it in rooms if it.name == name)
        level.doorways = worlds.doorways_of(room, rooms, lambda: self.start(rooms), level.tile_pixels)
        return level

    def joined(self, name: str, path: Path) -> MapLevel:
        rooms = self.worlds[name]
        level = worlds.joined(path, rooms, self.start(rooms), lambda it: self._level(it.name, path))
        level.identity = self._identities[name]
        return level


_project_in = until_saved(2)(_Project)  # kept, since each of its levels is opened apart


def ldtk_levels(path: Path) -> list[Path]:
    return [path / name for name in _project_in(path).levels]


def ldtk_parts(path: Path) -> list[Path]:
    project = _project_in(file := file_of(path))
    rooms = project.worlds.get(path.relative_to(file).as_posix(), [])
    depth = project.start(rooms).depth if rooms else 0
    return [file / it.name for it in rooms if it.depth == depth]


def ldtk_identities(path: Path) -> dict[str, Path]:
    """One that two rooms share tells neither."""
    levels = _project_in(path).levels
    counts = Counter(it.iid for it in levels.values())
    return {it.iid: path / name for name, it in levels.items() if counts[it.iid] == 1}


@listing_once()
def read_ldtk(path: Path) -> MapLevel:
    project = _project_in(file := file_of(path))
    is_the_only_one = path == file and len(project.levels) == 1
    name = next(iter(project.levels)) if is_the_only_one else path.relative_to(file).as_posix()
    if name in project.worlds:
        return project.joined(name, path)
    if name not in project.levels:
        raise worlds.no_such_room(path, file, project.levels, next(iter(project.worlds)))
    return project.room(name, path)
