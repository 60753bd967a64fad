"""Reads a Tiled world: a file that says where each of several maps lies."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pydantic import Field

from levels.errors import InputError
from levels.file_names import as_spelt, files_in, folded, listing_once
from levels.maps import tiled_files as files
from levels.maps import worlds
from levels.maps.addresses import file_of
from levels.maps.file_cache import stamp_of, until_saved
from levels.maps.model import MapLevel, beside, json_in
from levels.maps.placing import extent_of
from levels.maps.rules import FARTHEST
from levels.maps.tiled import read_tiled
from levels.maps.worlds import Room
from levels.shapes import Box
from levels.yaml_file import checked

MAP_SUFFIXES = ".tmx", ".tmj", ".json", ".xml"


class _Entry(files.Part):
    file_name: str = Field(alias="fileName")
    x: files.Offset = 0
    y: files.Offset = 0
    width: files.Count = 0
    height: files.Count = 0


class _Pattern(files.Part):
    regexp: str
    step_x: files.Offset = Field(1, alias="multiplierX")
    step_y: files.Offset = Field(1, alias="multiplierY")
    x: files.Offset = Field(0, alias="offsetX")
    y: files.Offset = Field(0, alias="offsetY")


class _World(files.Part):
    maps: list[_Entry] = []
    patterns: list[_Pattern] = []


class _Member(NamedTuple):
    entry: _Entry
    path: Path


class _Summary(NamedTuple):
    box: Box  # in its own pixels
    objects: frozenset[str]  # their classes and names


def _world_in(path: Path) -> _World:
    data = json_in(path)
    if not isinstance(data, dict) or data.get("type", "world") != "world":
        raise InputError("this is not a Tiled world", "Check that it is the right file.", path)
    try:
        return checked(_World, data, path)
    except InputError as error:
        raise InputError(error.problem, "Save the file again in Tiled.", path) from error


def _matched(pattern: _Pattern, world: Path) -> Iterator[_Entry]:
    remedy = "Give it two groups, which find a map's column and row in its name."
    try:
        expression = re.compile(pattern.regexp)
    except (re.error, RecursionError, OverflowError) as error:
        raise InputError(f"the pattern '{pattern.regexp}' cannot be read ({error})", remedy, world) from error
    if expression.groups != 2:
        raise InputError(f"the pattern '{pattern.regexp}' has {expression.groups} groups", remedy, world)
    for path in files_in(world.parent, *MAP_SUFFIXES):
        if found := expression.search(path.name):
            column, row = (int(it) if re.fullmatch(r"[-+]?[0-9]+", it) else 0 for it in found.groups(""))
            x, y = column * pattern.step_x + pattern.x, row * pattern.step_y + pattern.y
            if max(abs(x), abs(y)) > FARTHEST:
                raise InputError(f"a pattern puts {path.name} too far away", "Rename it, or mend the pattern.", world)
            yield _Entry(fileName=path.name, x=x, y=y, width=abs(pattern.step_x), height=abs(pattern.step_y))


@lru_cache(maxsize=4)
@listing_once()
def _listed(world: Path, _stamps: object) -> dict[str, _Member]:
    """By the room's name: that of its file, with the folders and the suffix only if another has it too."""
    file = _world_in(world)
    listed: dict[str, _Entry] = {}
    for entry in (*file.maps, *(it for pattern in file.patterns for it in _matched(pattern, world))):
        listed.setdefault(posixpath.normpath(entry.file_name.replace("\\", "/")), entry)
    if not listed:
        raise InputError("the world has no map", "Add one in Tiled.", world)
    worlds.check_count(len(listed), world)
    stems = {name: posixpath.splitext(posixpath.basename(name))[0] for name in listed}
    counts = Counter(map(folded, stems.values()))
    return {
        stem if counts[folded(stem)] == 1 and stem.strip(".") else name.replace("/", "-"): _Member(
            listed[name], as_spelt(world.parent, name)
        )
        for name, stem in stems.items()
    }


def _members(world: Path) -> dict[str, _Member]:
    """Kept until the world is saved, or its folder gains or loses a file that a pattern could match."""
    return _listed(world, (stamp_of(world), stamp_of(world.parent)))


@until_saved(worlds.MOST_ROOMS)
def _summary_of(path: Path) -> _Summary | None:
    """None for a missing or damaged map, which must not stop its neighbours from opening."""
    with suppress(InputError, OSError):
        if path.is_file():
            level = read_tiled(path)
            box = Box(*(round(it * side) for it, side in zip(extent_of(level), level.tile_pixels * 2, strict=True)))
            things = {shape.thing for layer in level.layers for shape in layer.shapes}
            return _Summary(box, frozenset(name for thing in things for name in thing.names))
    return None


def _summary(it: _Member) -> _Summary:
    return _summary_of(it.path) or _Summary(Box(0, 0, it.entry.width, it.entry.height), frozenset())


def world_levels(path: Path) -> list[Path]:
    return [path / name for name in _members(path)]


def world_parts(path: Path) -> list[Path]:
    members = _members(file := file_of(path))
    if path != file and path.name in members:
        return [members[path.name].path]
    is_joined = path.name == worlds.joined_name(members)
    return [it.path for it in members.values()] + world_levels(file) * is_joined


@listing_once()
def read_world(path: Path) -> MapLevel:
    file = file_of(path)
    members = _members(file)
    entries = {name: it.entry for name, it in members.items()}
    name = next(iter(entries)) if path == file and len(entries) == 1 else path.relative_to(file).as_posix()
    whole = worlds.joined_name(entries)
    if name not in (*entries, whole):
        raise worlds.no_such_room(path, file, entries, whole)
    summaries = {name: _summary(it) for name, it in members.items()}
    rooms = {name: Room(name, (it.x, it.y), summaries[name].box.moved(it.x, it.y)) for name, it in entries.items()}
    listed = list(rooms.values())

    def read(room: Room) -> MapLevel:
        level = read_tiled(beside(file, entries[room.name].file_name, "map"))
        return replace(level, path=path, sources=[file, *level.sources])

    def start() -> Room:
        return worlds.first_room(listed, lambda it: summaries[it.name].objects)

    if name == whole:
        return worlds.joined(path, listed, start(), read)
    level = read(rooms[name])
    level.doorways = worlds.doorways_of(rooms[name], listed, start, level.tile_pixels)
    return level
