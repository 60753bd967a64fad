"""All that PEAK's config and sidecar say about one level."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict

from levels.dialect import Dialect
from levels.draft import Draft
from levels.errors import Note
from levels.fixtures import Fixture
from levels.inheritance import homes_beside_sidecar
from levels.legend import Role
from levels.level import Rulebook
from levels.peak.config import Listing
from levels.peak.dynamics import PLATFORMS, SAWS, Dynamics
from levels.peak.physics import Physics
from levels.peak.vocabulary import TILE_PIXELS, physics_names, vocabularies
from levels.peak_keys import COSMETIC_KEYS, OUR_PHYSICS
from levels.sidecar import Contents, Given, Sidecar
from levels.text_grid import MOST_TILES_A_SIDE, Glyphs
from levels.typos import notes_on_own_keys
from levels.yaml_file import Key, YamlFile

_PLACING_KEYS = ("dynamics", "spawn", "boss_level")


class _Spawn(BaseModel):
    """The player's top left corner."""

    model_config = ConfigDict(allow_inf_nan=False)

    x: float | None = None
    y: float | None = None


class _Extras(BaseModel):
    boss_level: bool = False
    tile_size: float = TILE_PIXELS
    playprobe_physics: dict[str, Any] | None = None


class _Reader:
    def __init__(self, rulebook: Rulebook, dialect: Dialect, glyphs: Glyphs) -> None:
        self._rulebook, self._dialect, self._glyphs = rulebook, dialect, glyphs
        self._words = vocabularies()[rulebook.name]
        self._physics, self._notes = Physics(self._words), list[Note]()
        self._given, self._ours = Given(), dict[str, Any]()
        self._own, self._draft = Sidecar(), Draft(glyphs)

    def read_config(self, listing: Listing) -> None:
        source, places = listing.project.source, dict[str, list[Key]]()
        for keys, data in listing.layers():
            self._physics.read(source, keys, {key: it for key, it in data.items() if key not in _PLACING_KEYS})
            places |= {key: [*keys, key] for key in _PLACING_KEYS if key in data}
            if "dynamics" in data:
                self._add_dynamics(Dynamics(source, [*keys, "dynamics"], self._dialect))
        if "spawn" in places:
            fixtures = (*self._given.fixtures, *self._spawn(source, places["spawn"]))
            self._given = self._given.model_copy(update={"fixtures": fixtures})
        if "boss_level" in places:
            self._check_the_boss(source, places["boss_level"][:-1])

    def _add_dynamics(self, dynamics: Dynamics) -> None:
        self._notes += dynamics.notes
        lists = {
            name: getattr(self._given, name) + getattr(dynamics, name) for name in ("platforms", "saws", "fixtures")
        }
        self._given = self._given.model_copy(update=lists)

    def _spawn(self, source: YamlFile, keys: Sequence[Key]) -> list[Fixture]:
        """In the cell that holds the middle of the body. A missing coordinate is the grid's."""
        spawn, legend = source.check(_Spawn, source.at(keys), keys), self._rulebook.legend
        drawn = np.argwhere(legend.where(self._dialect.read(self._glyphs), Role.SPAWN))[-1:, ::-1] * TILE_PIXELS
        corner = [
            given if given is not None else drawn[0, axis] if len(drawn) else None
            for axis, given in enumerate((spawn.x, spawn.y))
        ]
        if None in corner:
            raise source.error(keys, "the spawn needs both x and y", "Add the other.")
        x, y = (min(max(float(it) / TILE_PIXELS + 0.5, 0), MOST_TILES_A_SIDE - 1) for it in corner if it is not None)
        return [Fixture(start=(x, y), end=(x, y), listed="", glyph=self._dialect.glyph_of[legend.first(Role.SPAWN)])]

    def _check_the_boss(self, source: YamlFile, under: Sequence[Key]) -> None:
        glyph = self._words.boss_glyph
        if source.check(_Extras, source.at(under), under).boss_level and glyph and not (self._glyphs == glyph).any():
            text = f"'boss_level' is not simulated: the level has no boss ('{glyph}'), so its goal wins."
            self._notes.append(source.note([*under, "boss_level"], text))

    def read_sidecar(self, source: YamlFile) -> None:
        own, dynamics = source.read(Sidecar), Dynamics(source, ["dynamics"], self._dialect)
        for key, name, listed, dynamic in (
            ("platforms", PLATFORMS, own.platforms, dynamics.platforms),
            ("saws", SAWS, own.saws, dynamics.saws),
        ):
            if listed and dynamic:
                raise source.error([key], f"both '{key}' and 'dynamics.{name}' are here", "Keep to one of them.")
        ours, theirs = self._rulebook.settings.model_fields.keys(), physics_names()
        if own.physics.keys() & (ours - theirs) and not own.physics.keys() & (theirs - ours):
            self._ours = own.physics  # typed by hand, with names that PEAK does not have
            source.check(self._rulebook.settings, self._dialect.reading.physics | own.physics, ["physics"])
        else:
            self._physics.read(source, ["physics"], own.physics, self._words.sidecar_sets_physics, "physics.")
        self._check_the_boss(source, [])
        if source.read(_Extras).tile_size != TILE_PIXELS:
            self._notes.append(
                source.note(["tile_size"], "'tile_size' is not simulated. Pixels are read at 32 to a tile.")
            )
        self._own = own.model_copy(update={"physics": source.read(_Extras).playprobe_physics or {}})
        self._draft = Draft(
            self._glyphs,
            {},
            own.platforms or dynamics.platforms,
            own.saws or dynamics.saws,
            dynamics.fixtures,
            waypoints=own.waypoints,
        ).with_intent_of(own)
        known = (*Sidecar.model_fields, *_Extras.model_fields, "dynamics")
        homes = homes_beside_sidecar(self._rulebook)
        self._notes += dynamics.notes + notes_on_own_keys(source, known, homes, COSMETIC_KEYS)

    def contents(self) -> Contents:
        settings, notes = self._physics.settings(self._rulebook.settings, self._dialect.reading.physics)
        given = self._given.model_copy(update={"settings": settings | self._ours})
        return Contents(self._own, self._draft, notes + self._notes, given, OUR_PHYSICS)


def read_peak_files(
    sidecar: YamlFile | None, listing: Listing | None, rulebook: Rulebook, dialect: Dialect, glyphs: Glyphs
) -> Contents:
    reader = _Reader(rulebook, dialect, glyphs)
    if listing:
        reader.read_config(listing)
    if sidecar:
        reader.read_sidecar(sidecar)
    return reader.contents()
