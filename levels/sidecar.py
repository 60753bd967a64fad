"""What the YAML files around a level add to its grid."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field

from levels.dialect import Dialect
from levels.discovery import TEXT
from levels.draft import Draft
from levels.errors import InputError, Note
from levels.file_names import find, is_yaml, matches, yaml_names
from levels.fixtures import Fixture, with_fixtures
from levels.inheritance import homes_beside_sidecar
from levels.intent import IntentKeys
from levels.level import (
    MOST_PARTS,
    MOST_SHAPES,
    MOST_WAYPOINTS,
    MovingPlatform,
    RouteWaypoint,
    Rulebook,
    Saw,
    TileShape,
)
from levels.peak_keys import COSMETIC_KEYS
from levels.project import PROJECT_FILE, LevelOptions, is_project_file
from levels.text_grid import Glyphs
from levels.typos import notes_on_own_keys
from levels.yaml_file import Strict, YamlFile


class Sidecar(LevelOptions, IntentKeys):
    platforms: tuple[MovingPlatform, ...] = Field((), max_length=MOST_PARTS)
    saws: tuple[Saw, ...] = Field((), max_length=MOST_PARTS)
    shapes: tuple[TileShape, ...] = Field((), max_length=MOST_SHAPES)
    waypoints: tuple[RouteWaypoint, ...] = Field((), max_length=MOST_WAYPOINTS)


class Given(Strict):
    """What a level gets from keys that we read and never write."""

    settings: dict[str, Any] = Field(default_factory=dict)
    platforms: tuple[MovingPlatform, ...] = ()
    saws: tuple[Saw, ...] = ()
    fixtures: tuple[Fixture, ...] = ()
    shapes: tuple[TileShape, ...] = ()

    def joined_to(self, draft: Draft) -> Draft:
        return replace(
            draft,
            platforms=draft.platforms + self.platforms,
            saws=draft.saws + self.saws,
            fixtures=draft.fixtures + self.fixtures,
            shapes=draft.shapes + self.shapes,
        )

    def absorbed_by(self, draft: Draft, dialect: Dialect) -> Draft:
        """For a level that leaves these keys behind. A sidecar cannot hold a spawn, so that goes into the grid."""
        whole = self.joined_to(draft)
        glyphs, _ = with_fixtures(draft.glyphs, [it for it in whole.fixtures if not it.listed], dialect)
        return replace(whole, glyphs=glyphs, fixtures=tuple(it for it in whole.fixtures if it.listed))


class Contents(NamedTuple):
    options: LevelOptions
    draft: Draft  # without settings, which are as typed in `options`
    notes: list[Note]
    given: Given = Given()
    physics_key: str = "physics"


def sidecar_path(level: Path) -> Path:
    """The one that is there, however it is spelt, or else the name that a new one gets."""
    return next(iter(matches(level.parent, *yaml_names(level.stem))), level.with_suffix(".yaml"))


def may_have_sidecar(level: Path) -> bool:
    """Not if that would be the level itself, or its project's file."""
    return not (is_yaml(level) or is_project_file(level.with_suffix(".yaml")))


def sidecar_of(level: Path) -> YamlFile | None:
    path = find(level.parent, *yaml_names(level.stem)) or sidecar_path(level)  # which a save may have just made
    return YamlFile(path) if path.is_file() and may_have_sidecar(level) else None


def read_sidecar(source: YamlFile | None, glyphs: Glyphs, rulebook: Rulebook) -> Contents:
    sidecar, notes = source.read(Sidecar) if source else Sidecar(), []
    if source:
        notes = notes_on_own_keys(source, Sidecar.model_fields, homes_beside_sidecar(rulebook), COSMETIC_KEYS)
        if peaks := [key for key in source.data if key in COSMETIC_KEYS]:
            text = f"'{peaks[0]}' is ignored. If this level is PEAK's, add 'dialect: peak' to read it as PEAK does."
            notes.append(source.note(peaks[:1], text))
    draft = Draft(glyphs, {}, sidecar.platforms, sidecar.saws, shapes=sidecar.shapes, waypoints=sidecar.waypoints)
    return Contents(sidecar, draft.with_intent_of(sidecar), notes)


def check_no_sidecar(map_file: Path) -> None:
    """A map's own settings are in its project. Any that lie beside it would silently do nothing."""
    path = sidecar_path(map_file)
    if not path.is_file() or not may_have_sidecar(map_file) or matches(map_file.parent, map_file.stem + TEXT):
        return
    try:
        source = YamlFile(path)
        sidecar = source.read(Sidecar)
    except InputError:
        return  # it is some other program's
    if keys := sorted(sidecar.model_fields_set - {"version", "game", "dialect"}):
        remedy = f"Move it to '{map_file.name}' under 'linked' in {PROJECT_FILE}."
        raise source.error(keys[:1], f"'{keys[0]}' does nothing here, since a map has no sidecar", remedy)
