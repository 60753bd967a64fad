"""A level on disk: its grid, its sidecar and its project, resolved into one `Level`."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic import ValidationError

from levels import naming
from levels.caveats import caveats
from levels.dialect import NATIVE, PEAK, Dialect
from levels.draft import Draft
from levels.errors import InputError, Note
from levels.file_names import as_spelt, find, listing_once
from levels.files import read_bytes
from levels.fixtures import with_fixtures
from levels.inheritance import layered_settings, project_layers, sidecar_layer
from levels.intent import Intent, Targets, overriding
from levels.journal import finish_writing
from levels.legend import AIR, STARTS, Role, Tiles
from levels.level import Level, MovingPlatform, Rulebook, Saw, Settings
from levels.link import Link, linked, own_of, rules_of
from levels.maps.addresses import file_of, is_map
from levels.maps.composing import Unmapped
from levels.maps.foreign import refuse_foreign
from levels.maps.model import MapLevel
from levels.maps.reading import read_map
from levels.maps.rules import Own, Rules
from levels.naming import UnknownGameError as UnknownGameError
from levels.own_tiles import ENEMIES, OwnTiles, own_tiles
from levels.peak.config import Listing, PeakProject, configs_at, find_listing
from levels.peak.reading import read_peak_files
from levels.project import LevelOptions, Project, is_project_file, level_paths, project_file_in
from levels.sidecar import Given, check_no_sidecar, may_have_sidecar, read_sidecar, sidecar_of
from levels.sidecar import sidecar_path as sidecar_path
from levels.text_grid import MOST_BYTES, Glyphs, TextGrid, rows_of
from levels.yaml_file import YamlFile, explain

MOST_HINTS = 3  # notes on a map, to explain why it has no spawn or goal


@dataclass(frozen=True)
class LevelFile:
    path: Path | None
    text: TextGrid
    rulebook: Rulebook
    dialect: Dialect
    draft: Draft  # as saved
    project: Project | None = None
    key_notes: tuple[Note, ...] = ()  # on its YAML files
    sidecar: bytes | None = None  # as it was read
    overrides: Mapping[str, str] = field(default_factory=dict)  # the arguments of `open_level` that overruled its files
    given: Given = field(default_factory=Given)
    config: PeakProject | None = None  # that lists it
    link: Link | None = None  # if its tiles come from a map
    other_games: Mapping[str, Rulebook] = field(default_factory=dict)  # whose settings its project may also hold
    enemies: Mapping[str, Any] = field(default_factory=dict)  # its project's and its sidecar's, which are not edited

    @property
    def rulebooks(self) -> dict[str, Rulebook]:
        return {**self.other_games, self.rulebook.name: self.rulebook.for_settings({})}

    @property
    def own_tiles(self) -> OwnTiles:
        return OwnTiles(self.rulebook, self.dialect, dict(self.enemies))

    def reads_like(self, old: "LevelFile") -> bool:
        """Whatever could be written in `old` means the same here."""
        is_same_game = (self.rulebook.name, self.dialect.name) == (old.rulebook.name, old.dialect.name)
        return is_same_game and old.dialect.meanings.items() <= self.dialect.meanings.items()

    def with_own_tiles(self, own: OwnTiles) -> "LevelFile":
        return replace(self, rulebook=own.rulebook, dialect=own.dialect, enemies=own.enemies)

    @property
    def unmapped(self) -> list[Unmapped]:
        return self.link.composed.unmapped if self.link else []

    @property
    def guesses(self) -> list[str]:
        return self.link.guesses if self.link else []

    @property
    def belongings(self) -> set[Path]:
        """The user's files, which no export may replace."""
        return {*self.sources, *(self.link.level.images if self.link else ())}

    @property
    def sources(self) -> tuple[Path, ...]:
        """The files that it was read from, and those that would count if they were there."""
        return self.link.sources if self.link else (self.path, sidecar_path(self.path)) if self.path else ()

    @property
    def stored_bytes(self) -> tuple[bytes | None, bytes | None]:
        return self.text.bytes, self.sidecar

    @classmethod
    def from_text(cls, text: str, rulebook: Rulebook, dialect: str = NATIVE) -> "LevelFile":
        """A level that has no file yet."""
        grid = TextGrid(text.encode())
        return cls(None, grid, rulebook, Dialect.load(dialect, rulebook.name, rulebook.legend), Draft(grid.glyphs))

    @classmethod
    def blank(cls, text: str, game: Rulebook, own: OwnTiles) -> "LevelFile":
        """As `from_text`, rewritten in the designer's own characters."""
        usual = cls.from_text(text, game)
        rows = rows_of(own.dialect.spell(usual.dialect.read(usual.draft.glyphs)))
        return cls.from_text("".join(f"{row}\n" for row in rows), game).with_own_tiles(own)

    @property
    def notes(self) -> tuple[str, ...]:
        """What the files ask for and we do not act on."""
        return tuple(map(str, self.notes_on(self.draft)))

    def notes_on(self, draft: Draft) -> list[Note]:
        whole = self.given.joined_to(draft)
        notes = [*self.key_notes, *caveats(whole, self.dialect, self.rulebook, self.path), *self._cut_off_air(whole)]
        with suppress(InputError):  # playing it will tell of that
            notes += [Note(text, self.path) for text in self.settings(draft.settings).caveats()]
        return notes

    def _cut_off_air(self, draft: Draft) -> list[Note]:
        """Empty columns at the right count for nothing. Say so where they look like a way round the level's end."""
        if self.rulebook.keeps_air:
            return []
        if self.dialect.read(draft.glyphs[:, -1:].copy()).any() or not (tiles := self.dialect.read(draft.glyphs)).any():
            return []
        last = int(np.flatnonzero(tiles.any(axis=0))[-1])
        edge = tiles[: np.flatnonzero(tiles.any(axis=1))[-1] + 1, last]
        is_solid = self.rulebook.legend.where(edge, Role.SOLID)
        reaches_farther = any(part.bounds.right > last + 1 for part in draft.platforms)
        if reaches_farther or not (np.logical_or.accumulate(is_solid) & ~is_solid).any():
            return []
        text = "The level ends in a wall here, since the columns beyond are empty. Put any tile there to keep them."
        return [Note(text, self.path, 1, last + 2)]

    @property
    def base_settings(self) -> dict[str, Any]:
        """Those that the project builds on."""
        return self.dialect.reading.physics | self.given.settings | ({ENEMIES: self.enemies} if self.enemies else {})

    @property
    def inherited_settings(self) -> dict[str, Any]:
        return self.base_settings | (self.project.options.settings_of(self.rulebook) if self.project else {})

    def settings(self, own: Mapping[str, Any]) -> Settings:
        try:
            return self.rulebook.settings.model_validate({**self.inherited_settings, **own})
        except ValidationError as error:
            raise InputError(*explain(error, self.rulebook.settings)[1:], self.path) from error

    @property
    def project_targets(self) -> Targets:
        return self.project.options.targets if self.project else {}

    def intent(self, draft: Draft | None = None) -> Intent:
        """As saved or as edited."""
        draft = draft or self.draft
        targets = overriding(self.project_targets, draft.targets)
        return Intent(targets, draft.regions, draft.canvas_notes, draft.intended)

    def tiles(self, draft: Draft) -> Tiles:
        """With all that the YAML files place and the dialect implies."""
        glyphs, _ = with_fixtures(draft.glyphs, self.given.joined_to(draft).fixtures, self.dialect)
        return self.dialect.complete(glyphs, self.path)

    @cached_property
    def air(self) -> str:
        """What erasing writes: a space, if that is the file's own way."""
        usual, saved = self.dialect.glyph_of[AIR], self.draft.glyphs
        return " " if (saved == " ").any() and not (saved == usual).any() and not self.rulebook.keeps_air else usual

    @property
    def glyphs_by_code(self) -> Glyphs:
        """What painting each tile writes. It is empty for a tile that the dialect cannot write."""
        glyph_of = {**self.dialect.glyph_of, AIR: self.air}
        return np.array([glyph_of.get(code, "") for code in range(len(self.rulebook.legend.tiles))])

    def painted(self, draft: Draft, cells: Iterable[tuple[int, int, int]]) -> Draft:
        """A copy with a tile put in each column and row, in place of any fixture of its own there."""
        glyphs, writing, codes = draft.glyphs.copy(), self.glyphs_by_code, {(x, y): code for x, y, code in cells}
        for (x, y), code in codes.items():
            glyphs[y, x] = writing[code]
        return replace(draft, glyphs=glyphs, fixtures=draft.fixtures_left(codes))

    def sketch(self, draft: Draft, tiles: Tiles) -> Level:
        """The level as it stands, playable or not. Parts of a kind that the game lacks are left out."""
        whole, kinds = self.given.joined_to(draft), self.rulebook.moving_parts
        platforms, saws = whole.platforms if MovingPlatform in kinds else (), whole.saws if Saw in kinds else ()
        return Level(
            self.rulebook, tiles, self.settings(draft.settings), platforms, saws, whole.shapes, whole.waypoints
        )

    def level(self, draft: Draft | None = None) -> Level:
        """The playable level, as saved or as edited."""
        draft = draft or self.draft
        tiles = self.tiles(draft)
        if self.rulebook.keeps_air:  # but not the spaces that end every line, which saving drops
            is_typed = ~np.char.isspace(draft.glyphs)
            columns, rows = (int(np.flatnonzero(is_typed.any(axis=axis)).max(initial=0)) + 1 for axis in (0, 1))
            tiles = tiles[:rows, :columns].copy()
        level = self.sketch(draft, tiles).trimmed(self.path)
        self._check_spawn_and_goal(level)
        return level

    def _check_spawn_and_goal(self, level: Level) -> None:
        legend = self.rulebook.legend
        for role in (Role.SPAWN, *level.settings.needed_roles):
            if any(tile.role is role for tile in legend.tiles) and not legend.where(level.tiles, role).any():
                glyph = self.dialect.glyph_of.get(legend.first(role))
                remedy = f"Add a '{glyph}'." if glyph else "Leave open air above a floor at both ends."
                if role not in (Role.SPAWN, Role.GOAL):
                    remedy = f"It is won by them. Add {role.with_article}, or change 'win'."
                elif self.link:
                    remedy = f"Map something to it, paint one, or use `playprobe link --{role.value} X,Y`."
                    remedy = " ".join([remedy, *(note.text for note in self.key_notes[:MOST_HINTS])])
                raise InputError(f"the level has no {role.value}", remedy, self.path)
        for role in STARTS:
            (first, *others) = level.cells(role) or [(0, 0)]
            if others and self.link:
                cells = " and ".join(
                    "{},{}".format(*np.add(it, self.link.composed.origin)) for it in (first, others[0])
                )
                remedy = f"Map only one thing to it, or use `playprobe link --{role.value} X,Y`."
                raise InputError(f"the map has a {role.value} at both {cells}", remedy, self.path)
            if others:
                problem = f"this is a second {role.value}; the first is at line {first[1] + 1}, column {first[0] + 1}"
                raise InputError(problem, "Keep only one.", self.path, others[0][1] + 1, others[0][0] + 1)


def bytes_on_disk(path: Path) -> tuple[bytes | None, bytes | None]:
    """Of a level and its sidecar, to compare with `LevelFile.stored_bytes`."""

    def read(file: Path) -> bytes | None:
        with suppress(InputError):
            return read_bytes(file, MOST_BYTES) if file.is_file() else None
        return None

    with suppress(InputError):  # opening it will tell of that
        finish_writing(path)
    return read(path), read(sidecar_path(path)) if may_have_sidecar(path) else None


@listing_once()
def open_level(
    path: Path,
    rulebooks: Mapping[str, Rulebook],
    game: str | None = None,
    dialect: str | None = None,
    config: str | None = None,
) -> LevelFile:
    """Read a level and all that applies to it. `game` and `dialect` overrule its files.

    `config` is the path of a PEAK config to take it from, in place of one that lies above it. For a map, it
    is the project's file.
    """
    if is_map(path):
        return _open_map(path, rulebooks, game, config)
    refuse_foreign(path)
    listing = PeakProject.read(Path(config)).listing_of(path, game) if config else None
    file = resolve(path, *_read_pair(path), rulebooks, game, dialect, listing)
    # A level that has left its config stays in the game and dialect that the config gave it.
    names = {"game": file.rulebook.name, "dialect": PEAK} if file.config else {"game": game, "dialect": dialect}
    return replace(file, overrides={key: name for key, name in (names | {"config": config}).items() if name})


def _open_map(path: Path, rulebooks: Mapping[str, Rulebook], game: str | None, config: str | None) -> LevelFile:
    project = Project.load(Path(config).parent) if config else Project.containing(path)
    file = map_file(read_map(path), project, game, rulebooks, rules_of(project), own_of(project, path))
    check_no_sidecar(file_of(path))
    return replace(file, overrides={key: name for key, name in {"game": game, "config": config}.items() if name})


def map_file(
    level: MapLevel,
    project: Project | None,
    game: str | None,
    rulebooks: Mapping[str, Rulebook],
    rules: Rules,
    own: Own,
) -> LevelFile:
    """As it opens with these rules and additions, which need not have been saved."""
    own_tiles, link, draft, given, notes = linked(level, project, game, rulebooks, rules, own)
    file = LevelFile.from_text("".join(f"{row}\n" for row in rows_of(draft.glyphs)), own_tiles.rulebook)
    return replace(
        file.with_own_tiles(own_tiles),
        path=level.path,
        draft=draft,
        project=project,
        key_notes=tuple(notes),
        given=given,
        link=link,
        other_games=rulebooks,
    )


class Listed(NamedTuple):
    path: Path
    open: Callable[[], LevelFile]


def list_levels(
    path: Path, rulebooks: Mapping[str, Rulebook], game: str | None = None, dialect: str | None = None
) -> list[Listed]:
    """All that a path names: one file, a project, a PEAK config or a plain folder. None is read yet."""
    path = as_spelt(Path(), path)
    if not (configs := configs_at(path)):
        own = project_file_in(path.parent if is_project_file(path) else path)
        project = str(own) if own else None  # its maps may lie outside its folder
        return [
            Listed(it, partial(open_level, it, rulebooks, game, dialect, project if is_map(it) else None))
            for it in level_paths(path)
        ]
    if naming.dialect_of(dialect, [], None) not in (None, PEAK):
        raise InputError("a config's levels are in the peak dialect", "Leave out --dialect.", path)
    game = naming.game_of(game, [], PEAK, rulebooks)
    listings = [listing for config in configs for listing in PeakProject.read(config).enabled(game)]
    if not listings:
        raise InputError(f"no {game or 'enabled'} level is listed here", "Add one under 'levels'.", path)

    def read(it: Listing) -> LevelFile:
        return resolve(it.path, *_read_pair(it.path), rulebooks, None, dialect, it)

    return [Listed(listing.path, partial(read, listing)) for listing in listings]


@listing_once()
def open_levels(
    path: Path, rulebooks: Mapping[str, Rulebook], game: str | None = None, dialect: str | None = None
) -> list[LevelFile]:
    return [listed.open() for listed in list_levels(path, rulebooks, game, dialect)]


def _read_pair(path: Path) -> tuple[TextGrid, YamlFile | None]:
    """Again if they have changed meanwhile, since another program may be saving them."""
    find(path.parent, path.name)  # refuses a twin in another case, which would share its sidecar
    while True:
        finish_writing(path)
        data, sidecar = read_bytes(path, MOST_BYTES), sidecar_of(path)
        if not path.is_file() or bytes_on_disk(path) == (data, sidecar and sidecar.bytes):  # a pipe is read only once
            return TextGrid(data, path), sidecar


def resolve(
    path: Path,
    text: TextGrid,
    sidecar: YamlFile | None,
    rulebooks: Mapping[str, Rulebook],
    game: str | None,
    dialect: str | None,
    listing: Listing | None = None,
) -> LevelFile:
    """The level that these would be at `path`, whether or not they are on disk yet."""
    project = Project.containing(path)
    own, shared = [sidecar] if sidecar else [], [project.source] if project else []
    could_be_peaks = naming.peak_could_have(path, game, [*shared, *own], rulebooks)
    dialect = naming.dialect_of(dialect, own if listing else [*shared, *own], sidecar if could_be_peaks else None)
    if dialect not in (None, PEAK):
        listing = None
    elif listing is None:
        listing = find_listing(path, naming.game_of(game, own, PEAK, rulebooks))
    game, dialect = (listing.entry.game, PEAK) if listing else (game, dialect or NATIVE)
    game = naming.game_of(game, [*shared, *own], dialect, rulebooks) or naming.implied_game(path, dialect, rulebooks)
    if sidecar:
        sidecar.read(LevelOptions)  # one of a newer format says so before anything else is refused
    rulebook, reader, enemies = own_tiles(rulebooks[game], rulebooks, project, sidecar, dialect)
    reader.read(text.glyphs, path)
    contents = (
        read_peak_files(sidecar, listing, rulebook, reader, text.glyphs)
        if dialect == PEAK
        else read_sidecar(sidecar, text.glyphs, rulebook)
    )
    layers, notes = project_layers(project, rulebook, rulebooks)
    typed: Iterable[str] = ()
    if sidecar:
        layer, on_keys = sidecar_layer(sidecar, contents.options, contents.physics_key, rulebook, rulebooks)
        layers, notes, typed = [*layers, layer], notes + on_keys, layer.settings
    settings = layered_settings(rulebook, reader.reading.physics | contents.given.settings, layers)
    draft = replace(contents.draft, settings={name: getattr(settings, name) for name in typed})
    config = listing.project if listing else None
    return LevelFile(
        path,
        text,
        rulebook,
        reader,
        draft,
        project or config,
        (*notes, *contents.notes),
        sidecar.bytes if sidecar else None,
        given=contents.given,
        config=config,
        other_games=rulebooks,
        enemies=enemies,
    )
