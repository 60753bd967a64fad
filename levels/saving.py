"""Writes levels and projects. Only what changed is rewritten, and a failure leaves the old files."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ruamel.yaml.comments import CommentedMap, CommentedSeq

from levels.dialect import NATIVE
from levels.draft import Draft
from levels.errors import InputError
from levels.files import plain_name, write_atomically
from levels.level_file import LevelFile, sidecar_path
from levels.project import CAMPAIGNS, PROJECT_FILE, Entry, LevelOptions, Project
from levels.yaml_edit import edited_yaml, plain, set_settings


def is_shipped(path: Path) -> bool:
    return path.resolve().is_relative_to(CAMPAIGNS.resolve())


def _set_platforms(root: CommentedMap, before: Draft, draft: Draft) -> None:
    """Entries that did not change keep their comments."""
    listed = root.get("platforms") or CommentedSeq()
    kept = list(before.platforms) if len(listed) == len(before.platforms) else [None] * len(listed)
    for index in reversed(range(len(kept))):
        if len(kept) > len(draft.platforms) and kept[index] not in draft.platforms:
            del listed[index], kept[index]
    del listed[len(draft.platforms) :]
    for index, platform in enumerate(draft.platforms):
        if index >= len(listed):
            listed.append(plain(platform.model_dump()))
        elif kept[index] != platform:
            listed[index] = plain(platform.model_dump())
    root["platforms"] = listed or None


def _sidecar(file: LevelFile, draft: Draft, path: Path) -> bytes | None:
    """What the level at `path` needs beside it to play as `draft` does; None if that is already there."""
    project = Project.containing(path)
    there = project.options if project else LevelOptions()
    is_in_place = file.path is not None and path.resolve() == file.path.resolve()
    settings, names = dict(draft.settings), {}
    if not is_in_place:
        here, defaults = file.project.options.settings if file.project else {}, file.settings(draft.settings)
        differing = [name for name in {*here, *there.settings} if here.get(name) != there.settings.get(name)]
        if file.path is not None:
            settings = {
                name: getattr(defaults, name) for name in sorted(differing) if hasattr(defaults, name)
            } | settings
        wanted = {
            "game": (file.rulebook.name, there.game),
            "dialect": (file.dialect.name, there.dialect or NATIVE),
        }
        names = {key: own for key, (own, implied) in wanted.items() if own != implied}
    before = file.draft
    changes = {
        name: settings.get(name)
        for name in {**before.settings, **settings}
        if settings.get(name) != before.settings.get(name)
    }

    def edit(root: CommentedMap) -> None:
        root.update(names)
        set_settings(root, changes if source else settings)
        if draft.platforms != (before.platforms if source else ()):
            _set_platforms(root, before, draft)

    own = sidecar_path(file.path) if file.path else None
    source = own if own and own.exists() else None
    has_content = names or settings or draft.platforms
    if is_in_place:
        is_needed = bool(changes or draft.platforms != before.platforms or (has_content and not source))
    else:
        is_needed = bool(has_content or source or sidecar_path(path).exists())
    return edited_yaml(source, edit) if is_needed else None


def save_level(file: LevelFile, draft: Draft, path: Path) -> None:
    """Saved elsewhere, a level takes along its sidecar and whatever its project gave it."""
    if sidecar_path(path).name in (path.name, PROJECT_FILE):
        raise InputError("a level cannot have this name", "Choose another that ends in .txt.", path)
    files = {path: file.text.to_bytes(draft.glyphs)}
    if path.is_file() and path.read_bytes() == files[path]:
        files.clear()
    if (sidecar := _sidecar(file, draft, path)) is not None:
        files[sidecar_path(path)] = sidecar
    write_atomically(files)


def create_project(folder: Path, game: str) -> Project:
    if (folder / PROJECT_FILE).exists():
        raise InputError("this folder is already a project", "Open it, or choose another.", folder)
    folder.mkdir(parents=True, exist_ok=True)
    write_atomically({folder / PROJECT_FILE: edited_yaml(None, lambda root: root.update(name=folder.name, game=game))})
    return Project.load(folder)


def save_project_settings(project: Project, changes: Mapping[str, Any]) -> None:
    path = project.source.path
    write_atomically({path: edited_yaml(path, lambda root: set_settings(root, changes))})


def save_project_key(project: Project, key: str, values: Mapping[str, Any]) -> None:
    """Replaces one mapping of the project's file."""

    def edit(root: CommentedMap) -> None:
        root[key] = {name: plain(value) for name, value in values.items()} or None

    write_atomically({project.source.path: edited_yaml(project.source.path, edit)})


def _listing(project: Project, entries: Sequence[Entry], renamed: Mapping[str, str]) -> bytes:
    """A comment on an entry's line moves with the entry."""

    def edit(root: CommentedMap) -> None:
        listed = root.get("levels") or CommentedSeq()
        names = [renamed.get(entry.file, entry.file) for entry in project.options.levels or ()]
        comments = {name: listed.ca.items.get(index) for index, name in enumerate(names)}
        listed.ca.items.clear()
        list.__setitem__(listed, slice(None), [it.file if it.enabled else plain(it.model_dump()) for it in entries])
        listed.ca.items.update({index: comments[it.file] for index, it in enumerate(entries) if comments.get(it.file)})
        root["levels"] = listed

    return edited_yaml(project.source.path, edit)


def save_entries(project: Project, entries: Sequence[Entry]) -> None:
    write_atomically({project.source.path: _listing(project, entries, {})})


def free_level_path(folder: Path, name: str) -> Path:
    """The path for a level of this name, which must be a plain name that is not taken."""
    path = folder / f"{plain_name(name.strip().removesuffix('.txt'))}.txt"
    if path.exists() or sidecar_path(path).exists():
        raise InputError("a level of this name exists", "Choose another name.", path)
    return path


def rename_level(project: Project, entry: Entry, name: str) -> Path:
    """Renames the level, its sidecar and its entry, or none of them."""
    old = project.path_of(entry)
    new = free_level_path(old.parent, name)
    renamed = entry.model_copy(update={"file": new.relative_to(project.folder).as_posix()})
    listing = _listing(project, [renamed if it == entry else it for it in project.entries], {entry.file: renamed.file})
    moved = []
    try:
        for source, target in ((old, new), (sidecar_path(old), sidecar_path(new))):
            if source.exists():
                moved.append((source.rename(target), source))
        write_atomically({project.source.path: listing})
    except OSError:
        for target, source in moved:
            target.rename(source)
        raise
    return new
