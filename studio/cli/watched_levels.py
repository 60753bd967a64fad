"""The levels that `watch` follows, and which of them a save concerns."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from engines.environment import Environment
from engines.registry import GAMES, env_of
from evolution.batches.subjects import ProbeOptions, Subject
from evolution.probing.estimating import Earlier
from evolution.probing.persona_files import project_personas, user_personas
from levels.errors import InputError
from levels.file_names import is_yaml, listing_once
from levels.level_file import LevelFile, Listed, list_levels
from levels.maps.addresses import file_of
from levels.maps.file_cache import stamp_of
from levels.project import PROJECT_FILE, is_project_file
from studio.cli.file_events import spellings


class Version(NamedTuple):
    """A level as one save left it."""

    file: LevelFile
    subject: Subject
    env: Environment

    @property
    def content(self) -> object:
        """All that its answer depends on."""
        it, level = self.subject, self.env.level
        return level.fingerprint, level.waypoints, it.personas, it.preset, it.intent, it.options.bands, it.notes


@dataclass(eq=False)
class WatchedLevel:
    path: Path
    version: Version | None = None  # the last that could be read
    fault: InputError | None = None  # of the last save
    earlier: Earlier | None = None  # its last final result
    sources: set[Path] = field(default_factory=set)
    stamps: dict[Path, object] = field(default_factory=dict)  # of its sources, from just before they were read
    _named: list[Path] = field(default_factory=list)  # its sources, before links are followed

    @property
    def content(self) -> object:
        return str(self.fault) if self.fault else self.version and self.version.content

    def read(self, listed: Listed, options: ProbeOptions) -> None:
        stamps = {it: stamp_of(it) for it in self.sources}
        try:
            file = listed.open()
            env = env_of(file)
            self.version, self.fault = Version(file, options.subject(self.path, file, env.level), env), None
            named = [*file.sources, *(it.source.path for it in (file.project, file.config) if it)]
        except InputError as fault:
            self.fault = fault
            named = list(dict.fromkeys([*self._named, *map(file_of, (self.path, fault.path or self.path))]))
        if named != self._named:
            self._named, self.sources = named, {it for path in named for it in spellings(path)}
        self.stamps = {it: stamps[it] if it in stamps else stamp_of(it) for it in self.sources}


class WatchedLevels:
    def __init__(self, paths: list[Path], game: str | None, dialect: str | None, options: ProbeOptions) -> None:
        self._paths, self._game, self._dialect, self._options = paths, game, dialect, options
        self.fault: InputError | None = None  # why they could not be listed
        self.levels: dict[Path, WatchedLevel] = {}
        self._unread: set[Path] = set()  # saved while they could not be listed
        self._listed = {
            (it if it.is_dir() else it.parent).resolve() for it in paths if it.is_dir() or is_project_file(it)
        }
        self._own_personas = {it for name in options.personas if is_yaml(Path(name)) for it in spellings(Path(name))}

    @property
    def files(self) -> dict[Path, object]:
        """With their stamps."""
        personas: dict[Path, object] = {it: stamp_of(it) for it in self._own_personas}
        return personas | {path: stamp for it in self.levels.values() for path, stamp in it.stamps.items()}

    @property
    def folders(self) -> set[Path]:
        """In which a new file may be a level or a persona."""
        files = (it.version.file for it in self.levels.values() if it.version)
        projects = {it.project.folder: it.project for it in files if it.project}
        others = (user_personas(), *map(project_personas, projects.values()))
        return {*self._listed, *(it.resolve() for it in others)}

    @property
    def possible_projects(self) -> set[Path]:
        return {above / PROJECT_FILE for folder in {it.parent for it in self.files} for above in folder.parents}

    def may_matter(self, path: Path) -> bool:
        """Of a file that no level was read from. A level with a fault may be waiting for any file."""
        is_awaited = bool(self.fault) or any(it.fault for it in self.levels.values())
        return not path.name.startswith(".") and (is_yaml(path) or path.parent in self._listed or is_awaited)

    @listing_once()
    def catch_up(self, saved: Collection[Path]) -> list[WatchedLevel]:
        """Reads what these files concern. Returns the levels that have changed, or else those that were saved."""
        saved = {*saved, *self._unread}
        try:
            lists = [list_levels(path, GAMES, self._game, self._dialect) for path in self._paths]
        except InputError as fault:
            self.fault, self._unread = fault, saved
            return []
        self.fault, self._unread, listing = None, set(), {it.path: it for own in lists for it in own}
        # The list may be read before its file's save is heard, and that late event should find nothing new.
        is_relisted = listing.keys() != self.levels.keys()
        is_shared = is_relisted or any(is_yaml(path) and not self._is_sidecar(path) for path in saved)
        if is_shared:
            self._options = replace(self._options)  # forgets the personas that it has read
        self.levels = {path: self.levels.get(path) or WatchedLevel(path) for path in listing}
        changed, touched = [], []
        for level in self.levels.values():
            if is_shared or level.fault or not level.version or not level.sources.isdisjoint(saved):
                content, stamps = level.content, level.stamps
                level.read(listing[level.path], self._options)
                if level.content != content:
                    changed.append(level)
                elif level.stamps != stamps:
                    touched.append(level)
        return changed or touched

    def _is_sidecar(self, path: Path) -> bool:
        return not is_project_file(path) and any(path in it.sources for it in self.levels.values())
