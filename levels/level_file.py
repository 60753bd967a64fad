"""A level on disk: its grid, its sidecar and its project, resolved into one `Level`."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import Field, TypeAdapter, ValidationError

from levels.dialect import NATIVE, Dialect, dialect_names, readings
from levels.draft import Draft
from levels.errors import InputError, suggest
from levels.files import read_bytes
from levels.legend import Role
from levels.level import Level, MovingPlatform, Rulebook, Settings
from levels.project import PROJECT_FILE, LevelOptions, Project
from levels.text_grid import MOST_BYTES, TextGrid
from levels.yaml_file import YamlFile, explain

MOST_PLATFORMS = 1024


class Sidecar(LevelOptions):
    platforms: tuple[MovingPlatform, ...] = Field((), max_length=MOST_PLATFORMS)


class UnknownGameError(InputError):
    """Nothing says which game a level belongs to, so the user must."""


Layer = tuple[YamlFile, LevelOptions]


@dataclass(frozen=True)
class LevelFile:
    path: Path | None
    text: TextGrid
    rulebook: Rulebook
    dialect: Dialect
    draft: Draft  # as saved
    project: Project | None = None
    notes: tuple[str, ...] = ()  # what the files ask for and we do not act on
    sidecar: bytes | None = None  # as it was read
    overrides: Mapping[str, str] = field(default_factory=dict)  # the game or dialect, if given from outside its files

    @property
    def stored_bytes(self) -> tuple[bytes | None, bytes | None]:
        return self.text.bytes, self.sidecar

    @classmethod
    def from_text(cls, text: str, rulebook: Rulebook, dialect: str = NATIVE) -> "LevelFile":
        """A level that has no file yet."""
        grid = TextGrid(text.encode())
        return cls(None, grid, rulebook, Dialect.load(dialect, rulebook.name, rulebook.legend), Draft(grid.glyphs))

    @property
    def inherited_settings(self) -> dict[str, Any]:
        """The dialect's, then the project's."""
        return self.dialect.reading.physics | (self.project.options.settings if self.project else {})

    def settings(self, own: Mapping[str, Any]) -> Settings:
        try:
            return self.rulebook.settings.model_validate({**self.inherited_settings, **own})
        except ValidationError as error:
            raise InputError(*explain(error, self.rulebook.settings)[1:], self.path) from error

    def level(self, draft: Draft | None = None) -> Level:
        """The playable level, as saved or as edited."""
        draft = draft or self.draft
        tiles = self.dialect.complete(self.dialect.read(draft.glyphs, self.path))
        level = Level(self.rulebook, tiles, self.settings(draft.settings), draft.platforms).trimmed(self.path)
        self._check_spawn_and_goal(level)
        return level

    def _check_spawn_and_goal(self, level: Level) -> None:
        legend = self.rulebook.legend
        for role in (Role.SPAWN, Role.GOAL):
            if any(tile.role is role for tile in legend.tiles) and not legend.where(level.tiles, role).any():
                glyph = self.dialect.glyph_of.get(legend.first(role))
                remedy = f"Add a '{glyph}'." if glyph else "Leave open air above a floor at both ends."
                raise InputError(f"the level has no {role.value}", remedy, self.path)
        (first, *others) = level.cells(Role.SPAWN) or [(0, 0)]
        if others:
            problem = f"this is a second spawn; the first is at line {first[1] + 1}, column {first[0] + 1}"
            raise InputError(problem, "Keep only one.", self.path, others[0][1] + 1, others[0][0] + 1)


def sidecar_path(level: Path) -> Path:
    return level.with_suffix(".yaml")


def bytes_on_disk(path: Path) -> tuple[bytes | None, bytes | None]:
    """Of a level and its sidecar, to compare with `LevelFile.stored_bytes`."""

    def read(file: Path) -> bytes | None:
        with suppress(InputError):
            return read_bytes(file, MOST_BYTES)
        return None

    return read(path), read(sidecar_path(path))


def open_level(
    path: Path, rulebooks: Mapping[str, Rulebook], game: str | None = None, dialect: str | None = None
) -> LevelFile:
    """Read a level and all that applies to it. `game` and `dialect` overrule its files."""
    text = TextGrid(read_bytes(path, MOST_BYTES), path)
    project = Project.containing(path)
    layers: list[Layer] = [(project.source, project.options)] if project else []
    sidecar, sidecar_bytes = Sidecar(), None
    overrides = {key: name for key, name in (("game", game), ("dialect", dialect)) if name}
    if sidecar_path(path).is_file() and sidecar_path(path).name not in (path.name, PROJECT_FILE):
        source = YamlFile(sidecar_path(path))
        sidecar, sidecar_bytes = source.read(Sidecar), source.bytes
        layers.append((source, sidecar))

    dialect = _choose("dialect", dialect, layers, dialect_names()) or NATIVE
    game = _choose("game", game, layers, list(rulebooks)) or _implied_game(path, dialect, rulebooks)
    rulebook = rulebooks[game]
    reader = Dialect.load(dialect, game, rulebook.legend)
    reader.read(text.glyphs, path)
    notes = [note for source, options in layers for note in source.ignored_keys(type(options).model_fields)]
    _check_settings(rulebook, reader, layers)
    draft = Draft(
        text.glyphs,
        {name: _typed(rulebook, name, it) for name, it in sidecar.settings.items()},
        sidecar.platforms,
    )
    return LevelFile(path, text, rulebook, reader, draft, project, tuple(notes), sidecar_bytes, overrides)


def _choose(key: str, option: str | None, layers: list[Layer], known: list[str]) -> str | None:
    """The option if given, else the nearest file's value."""
    if option is not None:
        if option.lower() not in known:
            raise InputError(f"there is no {key} '{option}'", suggest(option, known))
        return option.lower()
    for source, options in reversed(layers):
        if name := getattr(options, key):
            if name.lower() not in known:
                raise source.error([key], f"there is no {key} '{name}'", suggest(name, known))
            return str(name.lower())
    return None


def _implied_game(path: Path, dialect: str, rulebooks: Mapping[str, Rulebook]) -> str:
    if len(covered := list(readings(dialect))) == 1:
        return covered[0]
    if (folder := path.resolve().parent.name.lower()) in rulebooks:
        return folder
    remedy = f"Pass --game ({', '.join(rulebooks)}), or put 'game: NAME' in {sidecar_path(path).name}."
    raise UnknownGameError("nothing says which game this level is for", remedy, path)


def _check_settings(rulebook: Rulebook, dialect: Dialect, layers: list[Layer]) -> None:
    """Layer by layer, so that an error points into the file that made it."""
    values: dict[str, Any] = dict(dialect.reading.physics)
    for source, options in layers:
        values |= options.physics
        source.check(rulebook.settings, values, under=["physics"])
        if options.time_limit is not None:
            values["time_limit"] = options.time_limit
            source.check(rulebook.settings, values)


def _typed(rulebook: Rulebook, name: str, text: Any) -> Any:
    kind: Any = rulebook.settings.model_fields[name].annotation
    return TypeAdapter(kind).validate_python(text)
