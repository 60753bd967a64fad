"""The designer's own characters and enemies: the `legend` and `enemies` of a project and a sidecar."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from levels.dialect import NATIVE, Dialect
from levels.errors import InputError, suggest
from levels.legend import AIR
from levels.level import Rulebook
from levels.project import Project
from levels.text_grid import Glyphs
from levels.yaml_file import YamlFile, checked

LEGEND, ENEMIES = "legend", "enemies"


class OwnTiles(NamedTuple):
    rulebook: Rulebook  # with the enemies among its tiles
    dialect: Dialect
    enemies: dict[str, Any]  # as plain data

    @classmethod
    def of(cls, game: Rulebook, dialect: str, legend: Mapping[str, str], enemies: Mapping[str, Any]) -> "OwnTiles":
        enemies = _checked_enemies(game, enemies)
        rulebook = game.for_settings({ENEMIES: enemies})
        return cls(rulebook, Dialect.load(dialect, game.name, rulebook.legend, legend), enemies)

    def legend_for(self, used: set[str], there: Mapping[str, str] | None = None) -> dict[str, str]:
        """What must be added to the legend `there` for these characters to mean what they mean now.

        A character that we chose, for an enemy or in place of one that was taken, could change with the project.
        """
        if self.dialect.name != NATIVE:
            return {}
        there, meanings = there or {}, self.dialect.meanings
        settled = {tile.glyph: tile.name for tile in self.rulebook.for_settings({}).legend.tiles} | dict(there)
        wanted = {glyph: name for glyph, name in self.dialect.own.items() if glyph not in there}
        wanted |= {glyph: meanings[glyph] for glyph in sorted(used) if glyph in meanings}
        return {glyph: name for glyph, name in wanted.items() if settled.get(glyph) != name}


def _checked_enemies(game: Rulebook, enemies: Any, source: YamlFile | None = None) -> dict[str, Any]:
    if not enemies or ENEMIES not in game.settings.model_fields:
        return {}
    values = {ENEMIES: enemies}
    settings = source.check(game.settings, values) if source else checked(game.settings, values)
    return dict(settings.model_dump(mode="json", exclude_unset=True)[ENEMIES])


def _sources(project: Project | None, sidecar: YamlFile | None) -> list[YamlFile]:
    return [it for it in (project.source if project and project.is_ours else None, sidecar) if it]


def enemies_in(
    game: Rulebook, project: Project | None, sidecar: YamlFile | None, base: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    enemies = _checked_enemies(game, base)
    for source in _sources(project, sidecar):
        if own := _checked_enemies(game, source.at([ENEMIES]), source):
            enemies = _checked_enemies(game, enemies | own, source)
            try:
                game.for_settings({ENEMIES: enemies})
            except InputError as error:
                raise source.error([ENEMIES], error.problem, error.remedy) from error
    return enemies


def has_legend(source: YamlFile) -> bool:
    """Anything else under that key is the user's own text."""
    typed = source.at([LEGEND])
    return isinstance(typed, dict) or bool(isinstance(typed, str) and re.match(r"\S:\S", typed))


def _legend_in(source: YamlFile, rulebook: Rulebook, of_other_games: set[str]) -> dict[str, str]:
    typed, legend = source.at([LEGEND]) if has_legend(source) else {}, {}
    if not isinstance(typed, dict):
        raise source.error([LEGEND], "legend must hold 'character: tile' lines", "Put a space after each colon.")
    for glyph, value in typed.items():
        name, keys = "_".join(str(value).lower().replace("-", " ").split()), [LEGEND, glyph]
        if len(glyph) != 1:
            remedy = f"Write it the other way round: '{value}': {glyph}" if len(str(value)) == 1 else ""
            remedy = remedy or "Give each character a line, in quotes and with a space after the colon: '#': ground"
            raise source.error(keys, f"legend: '{glyph}' is not one character", remedy)
        if glyph.isspace() or not glyph.isprintable():
            if name != rulebook.legend.tiles[AIR].name:
                raise source.error(keys, "legend: a space is always air", "Choose a character that can be seen.")
        elif name in rulebook.legend.codes:
            legend[glyph] = name
        elif name not in of_other_games:
            problem = f"legend: {rulebook.name} has no tile '{value or ''}'"
            raise source.error(keys, problem, suggest(name, rulebook.legend.codes))
    return legend


def _project_legend(project: Project, rulebook: Rulebook, rulebooks: Mapping[str, Rulebook]) -> dict[str, str]:
    """A project may hold levels of several games, and each takes the characters of the tiles that it has."""
    others = {name for other in rulebooks.values() for name in other.legend.codes}
    others |= set(enemies) if isinstance(enemies := project.options.enemies, dict) else set()
    return _legend_in(project.source, rulebook, set() if project.options.is_of(rulebook) else others)


def own_tiles(
    game: Rulebook,
    rulebooks: Mapping[str, Rulebook],
    project: Project | None,
    sidecar: YamlFile | None = None,
    dialect: str = NATIVE,
    enemies: Mapping[str, Any] | None = None,
) -> OwnTiles:
    """A sidecar's entries add to its project's, and those to `enemies`."""
    project = project if project and project.is_ours else None
    enemies = enemies_in(game, project, sidecar, enemies)
    rulebook, legend = game.for_settings({ENEMIES: enemies}), dict[str, str]()
    if dialect == NATIVE:
        own = _legend_in(sidecar, rulebook, set()) if sidecar else {}
        legend = own | (_project_legend(project, rulebook, rulebooks) if project else {}) | own
    else:
        for source in _sources(project, sidecar):
            if has_legend(source) and (source is sidecar or str(source.at(["dialect"])).lower() == dialect):
                problem = f"a level in the {dialect} dialect has that dialect's characters"
                raise source.error([LEGEND], problem, "Remove the legend, or the dialect.")
    return OwnTiles(rulebook, Dialect.load(dialect, game.name, rulebook.legend, legend), enemies)


def glyphs_in(glyphs: Glyphs) -> set[str]:
    return {chr(code) for code in np.flatnonzero(np.bincount(glyphs.view(np.uint32).ravel())).tolist()}


def respelt(glyphs: Glyphs, saved: Glyphs, old: Dialect, new: Dialect) -> Glyphs:
    """What has been painted since `saved` stays the same tile under another legend. The rest follows the legend."""
    is_painted = glyphs != saved if glyphs.shape == saved.shape else np.ones(glyphs.shape, bool)
    result = glyphs.copy()
    for glyph in glyphs_in(glyphs[is_painted]) & old.meanings.keys():
        if (name := old.meanings[glyph]) not in new.legend.codes:
            raise InputError(f"your unsaved edits use '{name}', which is gone", "Put it back, or erase it here.")
        if new.meanings.get(glyph) != name:
            result[is_painted & (glyphs == glyph)] = new.glyph_of[new.legend.codes[name]]
    return result
