"""Joins what a designer asks for to what each level's project says."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple, cast

from engines.game import Game
from evolution.batches.tasks import ProbeTask
from evolution.probing.persona_files import choose_personas
from evolution.probing.target_personas import checked_intent
from evolution.settings.knobs import Knobs
from evolution.settings.personas import Persona
from evolution.settings.presets import Classic, Preset, find_preset
from levels.draft import Draft
from levels.intent import Intent
from levels.level import Level
from levels.level_file import LevelFile
from levels.link import Link, on_unmapped
from levels.maps.composing import Unmapped
from levels.portable import PortableLevel
from levels.project import Project, ProjectOptions


def project_knobs(project: Project | None) -> Knobs:
    return Knobs.of(find_preset("classic", project).classic or Classic())


class Subject(NamedTuple):
    """A level, and how to measure it."""

    path: Path
    level: Level
    personas: list[Persona]
    preset: Preset
    seeds: Sequence[int | None]  # a probe for each
    tag: str
    project: Project | None
    notes: list[str]  # on what its files ask for and we do not do
    unmapped_things: list[Unmapped]
    belongings: set[Path]  # the files that it came from
    name: str
    link: Link | None = None  # to its map, whose art its pictures show
    intent: Intent = Intent()

    @property
    def game(self) -> Game:
        return cast(Game, self.level.rulebook)

    @property
    def guesses(self) -> list[str]:
        return self.link.guesses if self.link else []

    @property
    def unmapped(self) -> list[str]:
        """Those of the notes that are about things in its map."""
        return [*on_unmapped(self.unmapped_things), *self.guesses]

    @property
    def options(self) -> ProjectOptions:
        return self.project.options if self.project else ProjectOptions()

    @property
    def knobs(self) -> Knobs:
        return Knobs.of(self.preset.classic or Classic())

    @property
    def tasks(self) -> list[ProbeTask]:
        portable = PortableLevel.of(self.level)
        return [ProbeTask(portable, self.personas, self.preset, seed) for seed in self.seeds]


def named_apart(subjects: list[Subject]) -> list[Subject]:
    """Levels of one game and name get their folders, from where those differ."""
    namesakes: dict[tuple[Game, str], set[Path]] = {}
    for it in subjects:
        namesakes.setdefault((it.game, it.name), set()).add(it.path.resolve().parent)

    def name(subject: Subject) -> str:
        parts = [folder.parts for folder in namesakes[subject.game, subject.name]]
        shared = len(list(takewhile(lambda names: len(set(names)) == 1, zip(*parts, strict=False))))
        return "/".join([*subject.path.resolve().parent.parts[shared:], subject.name])

    return [subject._replace(name=name(subject)) for subject in subjects]


@dataclass
class ProbeOptions:
    """Knobs come from the project, then `best`, then `knobs`."""

    personas: Sequence[str] = ()
    preset: str = "standard"
    seeds: Sequence[int] = ()
    tag: str | None = None
    knobs: Mapping[str, Any] = field(default_factory=dict)
    best: Callable[[Game], Mapping[str, Any]] | None = None
    every_seed: bool = False  # of the knobs, whatever the preset
    _chosen: dict[object, tuple[list[Persona], Preset, Sequence[int | None]]] = field(default_factory=dict, init=False)

    def subject(self, path: Path, file: LevelFile, level: Level, draft: Draft | None = None) -> Subject:
        """Give the `draft` of a level that has been edited."""
        game, project = cast(Game, level.rulebook), file.project
        if (key := (game, project and project.source.path)) not in self._chosen:
            preset, seeds = self._method(game, project)
            self._chosen[key] = choose_personas(game, self.personas, project, preset), preset, seeds
        tag = (project.options.tag if project else "") if self.tag is None else self.tag
        notes = list(dict.fromkeys(note.text for note in file.notes_on(file.draft)))
        chosen = self._chosen[key]
        intent = checked_intent(file, draft, chosen[0])
        return Subject(
            path, level, *chosen, tag, project, notes, file.unmapped, file.belongings, path.stem, file.link, intent
        )

    def _method(self, game: Game, project: Project | None) -> tuple[Preset, Sequence[int | None]]:
        """A classic probe takes all its seeds at once."""
        preset = find_preset(self.preset, project)
        if preset.classic:
            seeds = self.seeds if len(self.seeds) == 1 else (None,)
            return preset.model_copy(update={"classic": self._knobs(game, project).classic}), seeds
        return preset, self._knobs(game, project).seeds if self.every_seed else self.seeds or (None,)

    def _knobs(self, game: Game, project: Project | None) -> Knobs:
        changes = {
            **(self.best(game) if self.best else {}),
            **self.knobs,
            **({"seeds": self.seeds} if self.seeds else {}),
        }
        return project_knobs(project).changed(changes)
