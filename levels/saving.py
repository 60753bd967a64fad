"""Writes levels and projects. Only what changed is rewritten, and a failure leaves the old files."""

import shutil
from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ruamel.yaml.comments import CommentedMap, CommentedSeq

from levels.dialect import NATIVE, PEAK
from levels.discovery import TEXT
from levels.draft import Draft
from levels.errors import InputError
from levels.file_names import check_new_path, folded, matches, plain_name
from levels.files import draft_of, write_atomically
from levels.fixtures import Fixture
from levels.intent import overriding
from levels.journal import finish_writing, write_together
from levels.level import PART_KINDS, RouteWaypoint, TileShape
from levels.level_file import LevelFile, bytes_on_disk, resolve
from levels.maps.addresses import is_map
from levels.own_tiles import ENEMIES, LEGEND, OwnTiles, enemies_in, glyphs_in, own_tiles
from levels.part_lists import set_intent, set_parts
from levels.peak.config import Listing, find_listing, is_config
from levels.peak.dynamics import set_dynamics
from levels.peak_keys import OUR_PHYSICS
from levels.project import PROJECT_FILE, SHIPPED, Entry, LevelOptions, Project, project_file_in
from levels.sidecar import Given, may_have_sidecar, sidecar_path
from levels.text_grid import TextGrid
from levels.yaml_edit import add_entries, edited_file, edited_yaml, plain, set_settings
from levels.yaml_file import YamlFile


def is_shipped(path: Path) -> bool:
    return not SHIPPED.isdisjoint([path := path.resolve(), *path.parents])


def editable(project: Project | None) -> Project | None:
    """The project, if there is one and it is the user's own to change."""
    return project if project and project.is_ours and not is_shipped(project.folder) else None


def _sidecar(file: LevelFile, draft: Draft, names: Mapping[str, str]) -> bytes | None:
    """The one that was read, with the draft's changes, and `names` for the game and dialect."""
    old, new = file.draft.settings, draft.settings
    changes = {name: new.get(name) for name in {**old, **new} if new.get(name) != old.get(name)}
    is_peaks = file.dialect.name == PEAK

    def edit(root: CommentedMap) -> None:
        root.update(names)
        set_settings(root, changes, OUR_PHYSICS if is_peaks else "physics")
        for kind in PART_KINDS:
            if not is_peaks or root.get(kind.key):
                set_parts(root, kind, file.draft, draft)
            else:
                set_dynamics(root, kind, file.draft, draft)
        set_dynamics(root, Fixture, file.draft, draft)
        set_parts(root, TileShape, file.draft, draft)
        set_parts(root, RouteWaypoint, file.draft, draft)
        set_intent(root, file.draft, draft)

    if not names and draft.has_sidecar_of(file.draft):
        return file.sidecar
    return edited_yaml(file.sidecar or b"", edit, file.path and sidecar_path(file.path))


def _with_own_tiles(saved: LevelFile, used: set[str]) -> LevelFile:
    """With a sidecar that keeps the level's enemies, and the meaning of these characters, in its project."""
    assert saved.path
    path, mine, sidecar = sidecar_path(saved.path), saved.own_tiles, saved.sidecar

    def source() -> YamlFile | None:
        return None if sidecar is None else YamlFile(path, sidecar)

    def found() -> OwnTiles:
        return own_tiles(mine.rulebook, saved.rulebooks, saved.project, source())

    def adding(key: str, entries: Mapping[str, Any]) -> bytes | None:
        return edited_yaml(sidecar or b"", lambda root: add_entries(root, key, entries), path) if entries else sidecar

    there = enemies_in(mine.rulebook, saved.project, source())
    sidecar = adding(ENEMIES, {name: it for name, it in mine.enemies.items() if there.get(name) != it})
    sidecar = adding(LEGEND, mine.legend_for(used, found().dialect.own))
    return replace(saved, sidecar=sidecar).with_own_tiles(found())


def _settings_to_carry(file: LevelFile, draft: Draft, there: LevelOptions) -> dict[str, Any]:
    """Those in which the old and new projects differ. An untitled level takes on its new project's."""
    here = file.given.settings | (file.project.options.settings if file.project else {})
    settings = file.settings(draft.settings)
    differing = sorted(name for name in {*here, *there.settings} if here.get(name) != there.settings.get(name))
    return {name: getattr(settings, name) for name in differing if file.path and hasattr(settings, name)}


def _as_it_would_open(saved: LevelFile, path: Path, listing: Listing | None) -> LevelFile:
    """With the notes on its new sidecar, and what a config gives it at this path."""
    sidecar = None if saved.sidecar is None else YamlFile(sidecar_path(path), saved.sidecar)
    found = resolve(path, saved.text, sidecar, saved.rulebooks, saved.rulebook.name, saved.dialect.name, listing)
    return replace(found, draft=saved.draft, overrides=saved.overrides)


def save_level(file: LevelFile, draft: Draft, path: Path) -> LevelFile:
    """Returns the file as it now is. Saved elsewhere, a level takes its sidecar and whatever its project gave it."""
    if is_map(path):
        raise InputError("a map is never written", "Choose a name that ends in .txt.")
    if file.link:  # what its project kept for it goes into a sidecar
        file = replace(file, link=None, draft=Draft(file.draft.glyphs), key_notes=(), overrides={})
    if file.path is None:  # it has no sidecar yet, whatever it began with
        file = replace(file, draft=Draft(file.draft.glyphs))
    if path != file.path:  # first, since Windows cannot even resolve a name that it reserves
        check_new_path(path)
    is_in_place = file.path is not None and path.resolve() == file.path.resolve()
    if not may_have_sidecar(path) or is_config(sidecar_path(path)):
        raise InputError("a level cannot have this name", "Choose another that ends in .txt.")
    if not (is_in_place or path.exists()) and sidecar_path(path).exists():
        problem = f"{sidecar_path(path).name} is already there, and would be read as this level's settings"
        raise InputError(problem, "Choose another name.")
    project = file.project if is_in_place else Project.containing(path)
    there = project.options if project and project.is_ours else LevelOptions()
    is_listed = not is_in_place and find_listing(path, None) is not None
    own, implied = (file.rulebook.name, file.dialect.name), (there.game, None if is_listed else there.dialect or NATIVE)
    names = {key: name for key, name, other in zip(("game", "dialect"), own, implied, strict=True) if name != other}
    if not is_in_place:
        draft = file.given.absorbed_by(draft, file.dialect).inheriting(_settings_to_carry(file, draft, there))
        left_behind = {name: it for name, it in file.project_targets.items() if there.targets.get(name) != it}
        draft = replace(draft, targets=overriding(left_behind, draft.targets))
    elif file.sidecar is not None or draft.has_sidecar_of(file.draft):
        names = {}
    text, sidecar = TextGrid(file.text.to_bytes(draft.glyphs), path), _sidecar(file, draft, names)
    overrides = file.overrides if is_in_place and (file.config or not names) else {}
    saved = replace(file, path=path, text=text, draft=draft, project=project, sidecar=sidecar, overrides=overrides)
    saved = saved if is_in_place else replace(saved, given=Given())
    if file.dialect.name == PEAK:
        # A config that has been broken meanwhile must not stop a level being saved where it is.
        with suppress(InputError) if is_in_place else nullcontext():
            listing = file.config.listing_of(path, file.rulebook.name) if file.config and is_in_place else None
            saved = _as_it_would_open(saved, path, listing)
    else:
        saved = _with_own_tiles(
            saved, glyphs_in(draft.glyphs) - (glyphs_in(file.draft.glyphs) if is_in_place else set())
        )
    saved.settings(draft.settings)  # raises if they clash with the new project's

    if sidecar is None and bytes_on_disk(path)[1] is not None:  # one that the designer chose to overwrite
        saved = replace(saved, sidecar=edited_yaml(b"", lambda _: None))
    pairs = zip((path, sidecar_path(path)), saved.stored_bytes, strict=True)
    write_together(path, {target: data for target, data in pairs if data is not None})
    return saved


def create_project(folder: Path, game: str, settings: Mapping[str, Any] | None = None) -> Project:
    if not folder.exists():
        check_new_path(folder)
    if project_file_in(folder):
        raise InputError("this folder is already a project", "Open it, or choose another.", folder)

    def edit(root: CommentedMap) -> None:
        root.update(name=folder.name, game=game)
        set_settings(root, settings or {})

    write_atomically(folder / PROJECT_FILE, edited_yaml(b"", edit))
    return Project.load(folder)


def save_project_settings(project: Project, changes: Mapping[str, Any]) -> None:
    path = project.source.path
    write_atomically(path, edited_file(path, lambda root: set_settings(root, changes)))


def save_project_keys(project: Project, keys: Mapping[str, Any]) -> None:
    """Replaces each of these top-level keys. An empty value removes its key."""

    def edit(root: CommentedMap) -> None:
        for key, value in keys.items():
            root[key] = {name: plain(it) for name, it in value.items()} if isinstance(value, Mapping) else value
            if not value:
                del root[key]

    if keys:
        write_atomically(project.source.path, edited_file(project.source.path, edit))


def _listing(project: Project, entries: Sequence[Entry], renamed: Mapping[str, str]) -> bytes:
    """A comment on an entry's line moves with the entry."""

    def edit(root: CommentedMap) -> None:
        listed = root.get("levels") or CommentedSeq()
        names = [renamed.get(entry.file, entry.file) for entry in project.options.levels or ()]
        comments = {name: listed.ca.items.get(index) for index, name in enumerate(names)}
        if names and (last := comments[names[-1]]) and last[0]:
            # The lines after the last entry head the next key, and stay there.
            last[0].value = last[0].value.partition("\n")[0] + "\n"
        listed.ca.items.clear()
        list.__setitem__(listed, slice(None), [it.file if it.enabled else plain(it.model_dump()) for it in entries])
        listed.ca.items.update({index: comments[it.file] for index, it in enumerate(entries) if comments.get(it.file)})
        root["levels"] = listed

    return edited_file(project.source.path, edit)


def save_entries(project: Project, entries: Sequence[Entry]) -> None:
    write_atomically(project.source.path, _listing(project, entries, {}))


def _level_path(folder: Path, name: str) -> Path:
    stem = name.strip()
    return folder / f"{plain_name(stem[: -len(TEXT)] if stem.lower().endswith(TEXT) else stem)}{TEXT}"


def is_taken(level: Path) -> bool:
    """By a level or a YAML file, in any spelling."""
    return bool(matches(level.parent, level.name)) or sidecar_path(level).exists() or not may_have_sidecar(level)


def free_level_path(folder: Path, name: str) -> Path:
    """The path for a level of this name, which must be a plain name that is not taken."""
    if is_taken(path := _level_path(folder, name)):
        raise InputError("this name is taken", "Choose another.", path)
    return path


def _copy_atomically(source: Path, target: Path) -> None:
    """A link stays a link."""
    draft = draft_of(target)
    try:
        shutil.copy2(source, draft, follow_symlinks=False)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def rename_level(project: Project, entry: Entry, name: str) -> Path:
    """Renames the level, its sidecar and its entry. At every step the project lists a level that is whole."""
    old = project.path_of(entry)
    if is_map(old):
        raise InputError("a map is named in its own editor", "Rename it there, and in the project's file.", old)
    finish_writing(old)
    is_respelt = folded(_level_path(old.parent, name).name) == folded(old.name)
    new = _level_path(old.parent, name) if is_respelt else free_level_path(old.parent, name)
    renamed = entry.model_copy(update={"file": new.relative_to(project.folder).as_posix()})
    listing = _listing(project, [renamed if it == entry else it for it in project.entries], {entry.file: renamed.file})
    sidecar = sidecar_path(old)
    moves = [(it, to) for it, to in ((sidecar, new.with_suffix(sidecar.suffix)), (old, new)) if it.exists()]
    if is_respelt:  # either spelling finds the other
        write_atomically(project.source.path, listing)
        for source, target in moves:
            source.rename(target)
        return new
    try:
        for source, target in moves:
            _copy_atomically(source, target)
        write_atomically(project.source.path, listing)
    except OSError:
        for _, target in reversed(moves):
            target.unlink(missing_ok=True)
        raise
    with suppress(OSError):  # an old copy that stays is whole, and no longer listed
        for source, _ in reversed(moves):
            source.unlink()
    return new
