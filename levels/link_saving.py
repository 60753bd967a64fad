"""Writes what we know of a map into its project. The map itself is never written."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from ruamel.yaml.comments import CommentedMap

from levels.discovery import possible_levels
from levels.draft import Draft, intent_keys_of
from levels.errors import InputError
from levels.file_names import listing_once
from levels.files import reporting_failure, write_atomically
from levels.legend import AIR, Legend, Role, Tiles
from levels.level import Rulebook
from levels.level_file import LevelFile, UnknownGameError, open_level
from levels.link import key_in, linked_key, own_of, tiles_for
from levels.maps.addresses import file_of, is_map, map_at
from levels.maps.composing import compose
from levels.maps.reading import identities_in, read_map
from levels.maps.rules import SECTIONS, Own, Rules
from levels.own_tiles import respelt
from levels.project import DELETED, PROJECT_FILE, Entry, Project, project_file_in
from levels.saving import editable, save_entries
from levels.yaml_edit import edited_file, plain


class RepaintedError(InputError):
    """A draft has edits that only the map could hold."""


def _update(parent: CommentedMap, key: str, values: Mapping[str, Any]) -> None:
    """Only what differs, so that comments stay. A value of None removes its key."""
    holder = parent.get(key) or CommentedMap()
    for name, value in values.items():
        stored = next((it for it in holder if str(it) == name), name)
        if value is None:
            holder.pop(stored, None)
        elif holder.get(stored) != plain(value):
            holder[stored] = plain(value)
    parent[key] = holder
    if not holder:
        del parent[key]


def _game_of(path: Path, game: str, rulebooks: Mapping[str, Rulebook]) -> str | None:
    """That in which a file opens: its own, or `game` if it has none. None if it does not open."""
    with suppress(InputError):
        try:
            return open_level(path, rulebooks).rulebook.name
        except UnknownGameError:
            return None if is_map(path) else open_level(path, rulebooks, game).rulebook.name
    return None


@listing_once()
def _first_keys(folder: Path, game: str, rulebooks: Mapping[str, Rulebook]) -> dict[str, Any]:
    """Of a project begun for a map. The levels that are already there stay in play, and in their games."""
    games = {path: _game_of(path, game, rulebooks) for path in possible_levels(folder)}
    maps = _playable((it for it in games if is_map(it) and it.parent == folder), None, rulebooks)
    levels = [
        it.name if games[it] else plain({"file": it.name, "enabled": False})
        for it in games
        if it.parent == folder and (not is_map(it) or it.resolve() in maps)
    ]
    shared = {"game": game} if set(games.values()) <= {game, None} else {}
    return {"name": folder.resolve().name, **shared, "levels": levels}


def _follow_renames(project: Project) -> Project:
    """Its file gets the names that the rooms now have."""
    if not (renamed := project.renamed):
        return project

    def edit(root: CommentedMap) -> None:
        linked = root["linked"]
        moved = {renamed[key]: linked.pop(key) for key in list(linked) if key in renamed}
        linked.update({key: it for key, it in moved.items() if not key.endswith(DELETED)})
        listed = root.get("levels") or []
        for number, entry in reversed(list(enumerate(listed))):
            name: str = entry["file"] if isinstance(entry, dict) else entry
            if (now := renamed.get(name, name)).endswith(DELETED):
                del listed[number]
            elif now != name:
                listed[number] = plain({**entry, "file": now}) if isinstance(entry, dict) else now

    with reporting_failure(project.source.path):
        write_atomically(project.source.path, edited_file(project.source.path, edit))
    return project.reloaded()


def _set_rules(root: CommentedMap, old: Rules, rules: Rules) -> None:
    root["mapping"] = mapping = root.get("mapping") or CommentedMap()
    for section in SECTIONS:
        _update(mapping, section, dict.fromkeys(getattr(old, section)) | getattr(rules, section))
    guesses = [str(it) for it in rules.all() if rules.is_a_guess(it)]
    if guesses != mapping.get("guesses", []):
        mapping["guesses"] = list(dict.fromkeys(guesses))
    if not guesses:
        mapping.pop("guesses", None)


def _write(
    folder: Path, game: str, rules: Rules | None, owns: Mapping[Path, Own], rulebooks: Mapping[str, Rulebook]
) -> Project:
    """In the project at `folder`, which is begun if there is none."""
    path = project_file_in(folder) or folder / PROJECT_FILE
    old = Project.load(folder) if path.exists() else None
    if old and not editable(old):
        raise InputError("a shipped project cannot be changed", "Keep the map in a folder of your own.", path)
    first_keys = {} if old else _first_keys(folder, game, rulebooks)
    usual = (old.options.game or "").lower() if old else first_keys.get("game")

    def edit(root: CommentedMap) -> None:
        root.update(first_keys)
        if rules:
            _set_rules(root, old.options.mapping if old else Rules(), rules)
        named = {
            linked_key(old, it) if old else key_in(folder, it): own.model_copy(
                update={"game": None if game == usual else game}
            )
            for it, own in owns.items()
        }
        _update(root, "linked", {key: own.model_dump(exclude_defaults=True) or None for key, own in named.items()})

    with reporting_failure(path):
        write_atomically(path, edited_file(path, edit))
    return Project.load(folder)


def home_of(path: Path, project: Project | None) -> Path:
    """A new project goes beside the map, or beside the project file of the editor that it was made in."""
    folder = file_of(path).resolve().parent
    return project.folder if project else next((it for it in (folder, *folder.parents) if map_at(it) != it), folder)


@listing_once()
def _playable(paths: Iterable[Path], project: Project | None, rulebooks: Mapping[str, Rulebook]) -> set[Path]:
    playable = set()
    for path in paths:
        with suppress(InputError):
            open_level(path, rulebooks, config=str(project.source.path) if project else None).level()
            playable.add(path.resolve())
    return playable


def _without_unplayable_news(
    project: Project, listed: Iterable[Entry], rulebooks: Mapping[str, Rulebook]
) -> list[Entry]:
    """A project without a list takes in its folder's maps once it has a mapping. Only those that play may stay."""
    news = {it: project.path_of(it) for it in project.entries if it not in listed and is_map(project.path_of(it))}
    playable = _playable(news.values(), project, rulebooks)
    return [it for it in project.entries if it not in news or news[it].resolve() in playable]


def save_mapping(
    project: Project | None, game: str, rules: Rules | None, owns: Mapping[Path, Own], rulebooks: Mapping[str, Rulebook]
) -> Project:
    """Lists the levels too. One that cannot be played is disabled until it can, unless none can."""
    for path, own in owns.items() if rules else ():  # raises before anything is written
        level = read_map(path)
        compose(level, rules or Rules(), tiles_for(level, project, game, rulebooks).rulebook, own)
    project = _follow_renames(project.reloaded()) if project and editable(project) else project
    identities = {it: iid for file in set(map(file_of, owns)) for iid, it in identities_in(file).items()}
    owns = {path: own.model_copy(update={"iid": identities.get(path) or None}) for path, own in owns.items()}
    before, was_listed = _playable(owns, project, rulebooks), project.reloaded().entries if project else ()
    project = _write(home_of(next(iter(owns)), project), game, rules, owns, rulebooks)
    listed = _without_unplayable_news(project, was_listed, rulebooks)
    playable, places = _playable(owns, project, rulebooks), [project.path_of(it).resolve() for it in listed]
    new = [path.resolve() for path in owns if {path.resolve(), file_of(path).resolve()}.isdisjoint(places)]
    entries = [
        it.model_copy(update={"enabled": True}) if path in playable - before else it
        for it, path in zip(listed, places, strict=True)
    ]
    entries += [
        Entry(file=key_in(project.folder, path), enabled=path in playable or not (playable or entries or number))
        for number, path in enumerate(new)
    ]
    if tuple(entries) != project.entries:
        with reporting_failure(project.source.path):
            save_entries(project, entries)
    return project.reloaded()


def _repainted(legend: Legend, tiles: Tiles, saved: Tiles, base: Tiles) -> NDArray[np.bool_]:
    is_an_end, was_an_end = (legend.where(it, Role.SPAWN, Role.GOAL) for it in (tiles, saved))
    return np.asarray((tiles != saved) & ~is_an_end & ~(was_an_end & ((tiles == AIR) | (tiles == base))))


def own_in(file: LevelFile, draft: Draft) -> Own:
    """What a project can keep of a draft."""
    assert file.link and file.path
    legend, (base, origin, *_) = file.rulebook.legend, file.link.composed
    tiles, saved = file.dialect.read(draft.glyphs), file.dialect.read(file.draft.glyphs)
    if tiles.shape != base.shape or _repainted(legend, tiles, saved, base).any():
        raise RepaintedError("its tiles belong to its map, which Playprobe never changes", "Save a copy.", file.path)

    def places(role: Role) -> tuple[tuple[int, int], ...] | None:
        cells = legend.where(tiles, role)
        found = tuple((x + origin[0], y + origin[1]) for y, x in np.argwhere(cells).tolist())
        return None if np.array_equal(cells, legend.where(base, role)) else found

    physics = {name: it for name, it in draft.settings.items() if it != file.link.settings.get(name)}
    spawn = next(iter(places(Role.SPAWN) or ()), None)
    own = Own(spawn=spawn, goal=places(Role.GOAL), physics=physics, platforms=draft.platforms, saws=draft.saws)
    kept = {"mapping": own_of(file.project, file.path).mapping, "waypoints": draft.waypoints}
    return own.model_copy(update=kept | intent_keys_of(draft))


def save_own(file: LevelFile, draft: Draft) -> LevelFile:
    """Returns the level as it now opens."""
    assert file.path
    game, own = file.rulebook.name, own_in(file, draft)
    save_mapping(file.project, game, None, {file.path: own}, file.rulebooks)
    return open_level(file.path, file.rulebooks, **{**file.overrides, "game": game})


def carried_over(mine: Draft, old: LevelFile, new: LevelFile) -> Draft:
    """Unsaved edits, on the map as it now is."""
    assert old.link and new.link
    glyphs, painted = new.draft.glyphs.copy(), respelt(mine.glyphs, old.draft.glyphs, old.dialect, new.dialect)
    if mine.glyphs.shape == old.draft.glyphs.shape:
        shift = np.subtract(old.link.composed.origin, new.link.composed.origin)[::-1]
        cells = np.argwhere(mine.glyphs != old.draft.glyphs)
        cells = cells[((cells + shift >= 0) & (cells + shift < glyphs.shape)).all(axis=1)]
        glyphs[tuple((cells + shift).T)] = painted[tuple(cells.T)]
    return replace(mine.merged(old.draft, new.draft), glyphs=glyphs)
