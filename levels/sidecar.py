"""What the YAML files around a level add to its grid."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field

from levels.dialect import Dialect
from levels.draft import Draft
from levels.errors import Note
from levels.fixtures import Fixture, with_fixtures
from levels.level import MOST_PARTS, MovingPlatform, Saw
from levels.peak.marks import COSMETIC_KEYS
from levels.project import PROJECT_FILE, LevelOptions
from levels.text_grid import Glyphs
from levels.yaml_file import Strict, YamlFile


class Sidecar(LevelOptions):
    platforms: tuple[MovingPlatform, ...] = Field((), max_length=MOST_PARTS)
    saws: tuple[Saw, ...] = Field((), max_length=MOST_PARTS)


class Given(Strict):
    """What a level gets from keys that we read and never write."""

    settings: dict[str, Any] = Field(default_factory=dict)
    platforms: tuple[MovingPlatform, ...] = ()
    saws: tuple[Saw, ...] = ()
    fixtures: tuple[Fixture, ...] = ()

    def joined_to(self, draft: Draft) -> Draft:
        return replace(
            draft,
            platforms=draft.platforms + self.platforms,
            saws=draft.saws + self.saws,
            fixtures=draft.fixtures + self.fixtures,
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
    return level.with_suffix(".yaml")


def sidecar_of(level: Path) -> YamlFile | None:
    path = sidecar_path(level)
    return YamlFile(path) if path.is_file() and path.name not in (level.name, PROJECT_FILE) else None


def read_sidecar(source: YamlFile | None, glyphs: Glyphs) -> Contents:
    sidecar, notes = source.read(Sidecar) if source else Sidecar(), []
    if source:
        notes = source.ignored_keys(Sidecar.model_fields, but=COSMETIC_KEYS)
        if peaks := [key for key in source.data if key in COSMETIC_KEYS]:
            text = f"'{peaks[0]}' is ignored. If this level is PEAK's, add 'dialect: peak' to read it as PEAK does."
            notes.append(source.note(peaks[:1], text))
    return Contents(sidecar, Draft(glyphs, {}, sidecar.platforms, sidecar.saws), notes)
