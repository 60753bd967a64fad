"""A project: a folder whose `playprobe.yaml` lists levels and the settings that they share."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from levels.errors import InputError
from levels.files import read_bytes
from levels.maps.addresses import LDTK, file_of, maps_in
from levels.maps.reading import levels_of
from levels.maps.rules import Own, Rules
from levels.yaml_file import FORMAT_VERSION, MOST_BYTES, FormatVersion, Strict, YamlFile

PROJECT_FILE = "playprobe.yaml"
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

    @property
    def settings(self) -> dict[str, Any]:
        return self.physics | ({} if self.time_limit is None else {"time_limit": self.time_limit})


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


def _in_order(band: tuple[float, float]) -> tuple[float, float]:
    if band[0] > band[1]:
        raise ValueError("a band is [least, most]")
    return band


Band = Annotated[tuple[float, float], AfterValidator(_in_order)]


class Bands(Strict):
    """The least and most that the designer wants of each figure."""

    completion: Band = (0.4, 1.0)
    win_seconds: Band = (4, 90)
    deaths_per_run: Band = (0, 1.5)
    death_spread: Band = (0.15, 0.9)
    strategies: Band = (1, 3)
    dominant_share: Band = (0.3, 0.9)


class Gate(Strict):
    """What fails `playprobe check`, besides a level that cannot be beaten and a new trap."""

    most_drift: float | None = Field(None, ge=0)  # of difficulty, either way
    fail_on_unknown: bool = False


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
            return tuple(Entry(file=path.name) for path in sorted([*self.folder.glob("*.txt"), *maps]))
        return self.options.levels

    @classmethod
    def load(cls, folder: Path) -> "Project":
        return cls(*_parsed(folder / PROJECT_FILE, read_bytes(folder / PROJECT_FILE, MOST_BYTES)))

    @classmethod
    def containing(cls, level: Path) -> "Project | None":
        """The project in the nearest folder at or above a level's."""
        folders = (folder for folder in level.resolve().parents if (folder / PROJECT_FILE).is_file())
        return next(map(cls.load, folders), None)

    def reloaded(self) -> "Project":
        return Project.load(self.folder)

    @property
    def folder(self) -> Path:
        return self.source.path.parent

    @property
    def name(self) -> str:
        return self.options.name or self.folder.resolve().name

    def path_of(self, entry: Entry) -> Path:
        return self.folder / entry.file.replace("\\", "/")

    def enabled_levels(self) -> list[Path]:
        for index, entry in enumerate(self.entries):
            if entry.enabled and not file_of(self.path_of(entry)).is_file():
                problem = f"the level '{entry.file}' does not exist"
                raise self.source.error(["levels", index], problem, "Correct or remove the entry.")
        return [self.path_of(entry) for entry in self.entries if entry.enabled]


def _listed_levels_of(world: Path) -> list[Path]:
    """An LDtk project's, or those of them that our project lists and enables. Many rooms have no goal."""
    project = Project.containing(world)
    entries = {project.path_of(it).resolve(): it for it in project.entries} if project else {}
    levels = levels_of(world)
    return [it for it in levels if (entry := entries.get(it.resolve())) and entry.enabled] or levels


def level_paths(path: Path) -> list[Path]:
    """The levels that a path names: one file, a project or a plain folder."""
    folder = path.parent if path.name == PROJECT_FILE else path
    if not folder.is_dir():
        return _listed_levels_of(path) if path.suffix.lower() == LDTK else [path]
    is_project = (folder / PROJECT_FILE).is_file()
    paths = Project.load(folder).enabled_levels() if is_project else sorted(folder.glob("*.txt")) or maps_in(folder)
    if not paths:
        raise InputError("there are no levels here", "Add a .txt level, or enable one.", path)
    return [level for it in paths for level in levels_of(it)]
