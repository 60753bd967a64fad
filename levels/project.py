"""A project: a folder whose `playprobe.yaml` lists levels and the settings that they share."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from os.path import relpath
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field, model_validator

from levels.bands import Bands
from levels.discovery import maps_in, text_levels_in
from levels.errors import InputError
from levels.file_names import as_spelt, find, folded, is_yaml, listing_once, natural_order, yaml_names
from levels.files import read_bytes
from levels.intent import Targets, without_own_keys
from levels.level import TOP_LEVEL_SETTINGS, Rulebook
from levels.maps.addresses import file_of, has_levels, map_at
from levels.maps.reading import identities_in, levels_of
from levels.maps.rules import Own, Rules
from levels.yaml_file import FORMAT_VERSION, MOST_BYTES, FormatVersion, Strict, YamlFile

PROJECT_STEM = "playprobe"
PROJECT_FILE = f"{PROJECT_STEM}.yaml"
DELETED = " (deleted)"  # added to the name of a room that is gone, once another has taken it
CAMPAIGNS = Path(__file__).parent / "campaigns"
SHIPPED = {CAMPAIGNS.resolve()}  # folders of levels that come with a game, and so are never written


class LevelOptions(BaseModel):
    """The keys that a project sets for all its levels and a sidecar for one."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    version: FormatVersion = FORMAT_VERSION
    game: str | None = None
    dialect: str | None = None
    time_limit: float | None = None
    physics: dict[str, Any] = Field(default_factory=dict)
    # These are checked once the game is known. In one without them, they may be keys of the user's own.
    win: Any = None
    enemies: Any = None
    legend: Any = None
    targets: Targets = {}

    @model_validator(mode="before")
    @classmethod
    def _without_own_keys(cls, values: Any) -> Any:
        return without_own_keys(values)

    @property
    def settings(self) -> dict[str, Any]:
        """Those that can be edited, which leaves out the enemies."""
        return self.physics | {name: it for name in TOP_LEVEL_SETTINGS if (it := getattr(self, name)) is not None}

    def is_of(self, rulebook: Rulebook) -> bool:
        return (self.game or "").lower() == rulebook.name

    def settings_of(self, rulebook: Rulebook) -> dict[str, Any]:
        """Those that this game has."""
        return {name: value for name, value in self.settings.items() if name in rulebook.settings.model_fields}


class Entry(Strict):
    file: str
    enabled: bool = True

    @model_validator(mode="before")
    @classmethod
    def _from_bare_name(cls, value: Any) -> Any:
        return {"file": value} if isinstance(value, str) else value

    @property
    def title(self) -> str:
        return Path(self.file.replace("\\", "/")).stem


class Gate(Strict):
    """The choices in what fails `playprobe check`."""

    most_drift: float | None = Field(None, ge=0)  # of difficulty, either way
    fail_on_unknown: bool | None = None  # by default, only where the baseline has not accepted it


Tag = Annotated[str, Field(max_length=60)]


class ProjectOptions(LevelOptions):
    name: str | None = None
    levels: tuple[Entry, ...] | None = None
    personas: tuple[str, ...] | None = Field(None, min_length=1)
    bands: Bands = Bands()
    mapping: Rules = Rules()
    linked: dict[str, Own] = Field(default_factory=dict)  # by the path of a map's level
    gate: Gate = Gate()
    tag: Tag = ""
    classic: dict[str, Any] = Field(default_factory=dict)  # checked by the probe that uses it


def is_project_file(path: Path) -> bool:
    return is_yaml(path, PROJECT_STEM)


def project_file_in(folder: Path) -> Path | None:
    found = find(folder, *yaml_names(PROJECT_STEM))
    return found if found and found.is_file() else None


@lru_cache(maxsize=16)
def _parsed(path: Path, data: bytes) -> tuple[YamlFile, ProjectOptions]:
    """Every level reads its project, whose file grows with their number."""
    source = YamlFile(path, data)
    return source, source.read(ProjectOptions)


@dataclass(frozen=True)
class Project:
    is_ours: ClassVar[bool] = True  # another tool's file is never rewritten

    source: YamlFile
    options: ProjectOptions

    @cached_property
    def entries(self) -> tuple[Entry, ...]:
        """In play order: as listed, or else every level in the folder by name."""
        if self.options.levels is None:
            maps = maps_in(self.folder) if "mapping" in self.options.model_fields_set else []
            return tuple(
                Entry(file=path.name) for path in sorted([*text_levels_in(self.folder), *maps], key=natural_order)
            )
        return self.options.levels

    @classmethod
    def load(cls, folder: Path) -> "Project":
        path = project_file_in(folder) or folder / PROJECT_FILE
        return cls(*_parsed(path, read_bytes(path, MOST_BYTES)))

    @classmethod
    def containing(cls, level: Path) -> "Project | None":
        """The project in the nearest folder at or above a level's."""
        return next(map(cls.load, filter(project_file_in, level.resolve().parents)), None)

    def reloaded(self) -> "Project":
        return Project.load(self.folder)

    @property
    def folder(self) -> Path:
        return self.source.path.parent

    @property
    def name(self) -> str:
        return self.options.name or self.folder.resolve().name

    @cached_property
    def _paths(self) -> dict[str, Path]:
        with listing_once():
            names = {it.file: self.renamed.get(it.file, it.file) for it in self.entries}
            return {file: as_spelt(self.folder, name.replace("\\", "/")) for file, name in names.items()}

    @cached_property
    def renamed(self) -> dict[str, str]:
        """What the rooms that their editor has renamed since they were linked are now called."""
        found, identities = {}, cache(identities_in)
        for key, own in self.options.linked.items():
            file = file_of(self.folder / key.replace("\\", "/"))
            if own.iid and (path := identities(file).get(own.iid)):
                found[key] = Path(relpath(path, self.folder)).as_posix()
        taken = {folded(it) for it in found.values()}
        found |= {
            key: key + DELETED
            for key, own in self.options.linked.items()
            if own.iid and key not in found and folded(key) in taken
        }
        return {key: now for key, now in found.items() if folded(now) != folded(key.replace("\\", "/"))}

    def path_of(self, entry: Entry) -> Path:
        return self._paths.get(entry.file) or self.folder / entry.file

    def enabled_levels(self) -> list[Path]:
        for index, entry in enumerate(self.entries):
            if entry.enabled and not file_of(self.path_of(entry)).is_file():
                problem = f"the level '{entry.file}' does not exist"
                raise self.source.error(["levels", index], problem, "Correct or remove the entry.")
        return [path for it in self.entries if it.enabled and not (path := self.path_of(it)).name.endswith(DELETED)]


def _listed_beside(file: Path) -> list[Path]:
    """The levels that our project lists in a file's own folder, by way of that folder as it was given."""
    project, folder = Project.containing(file), file.parent.resolve()
    paths = (project.path_of(it).resolve() for it in project.entries) if project else ()
    return [file.parent / it.relative_to(folder) for it in paths if file_of(it).parent == folder]


def levels_in(path: Path) -> list[Path]:
    """All that a map's file stands for, cut as its project has it. Any other path is one level."""
    return levels_of(path, _listed_beside)


def _listed_levels_of(world: Path) -> list[Path]:
    """All that a file stands for, or those of them that our project lists and enables. Many rooms have no goal."""
    project = Project.containing(world)
    entries = {project.path_of(it).resolve(): it for it in project.entries} if project else {}
    levels = levels_in(world)
    return [it for it in levels if (entry := entries.get(it.resolve())) and entry.enabled] or levels


def level_paths(path: Path) -> list[Path]:
    """The levels that a path names: one file, a project or a plain folder."""
    folder = path.parent if is_project_file(path) else path
    if not folder.is_dir():
        return _listed_levels_of(path) if has_levels(path) else [path]
    is_project = project_file_in(folder) is not None
    paths = Project.load(folder).enabled_levels() if is_project else text_levels_in(folder) or maps_in(folder)
    if not paths and not is_project and (own := map_at(folder)) != folder:
        return _listed_levels_of(own)
    if not paths:
        raise InputError("there are no levels here", "Add a .txt level, or enable one.", path)
    return [level for it in paths for level in levels_in(it)]
