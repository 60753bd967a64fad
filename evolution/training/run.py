"""A training run's folder: its plan, a file for each generation, and their history."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from pydantic import BaseModel, NonNegativeInt, ValidationError

from engines.game import Game
from engines.registry import find_game, stage_of
from evolution.crew import Crew
from evolution.methods.registry import method_of
from evolution.training.trainer import Census, Trainer
from levels.draft import Draft
from levels.errors import InputError, suggest
from levels.files import MEGABYTE, read_bytes, reporting_failure, write_atomically
from levels.level import Level
from levels.level_file import LevelFile
from levels.yaml_file import FORMAT_VERSION, FormatVersion, Strict, explain

PLAN_FILE, HISTORY_FILE = "run.json", "history.csv"
MOST_GENERATIONS = 100_000
MOST_BYTES = 256 * MEGABYTE

Model = TypeVar("Model", bound=BaseModel)

_GENERATION_FILE = re.compile(r"generation_(\d+)\.json")


class Plan(Strict):
    """It holds the level itself, so a run goes on as it began whatever becomes of the level's file."""

    version: FormatVersion = FORMAT_VERSION
    game: str
    trainer: str
    settings: dict[str, Any]
    seed: NonNegativeInt
    level: str
    physics: dict[str, Any]


class Milestone(NamedTuple):
    generation: int
    population: str
    size: int
    best: float
    mean: float
    evaluations: int


def find_trainer(game: Game, name: str | None = None) -> type[Trainer]:
    known = {trainer.name: trainer for trainer in method_of(game).trainers}
    if not known:
        raise InputError(f"{game.name} has no training runs", "A probe trains its players.")
    if name is not None and name not in known:
        raise InputError(f"{game.name} has no trainer '{name}'", suggest(name, known))
    return known[name or next(iter(known))]


def checked(model: type[Model], values: Any, path: Path | None = None) -> Model:
    try:
        return model.model_validate_json(values) if isinstance(values, bytes) else model.model_validate(values)
    except ValidationError as error:
        raise InputError(*explain(error, model)[1:], path) from error


def milestones_of(census: Census) -> list[Milestone]:
    fitness = {name: [it.fitness for it in members] for name, members in census.populations.items() if members}
    return [
        Milestone(census.generation, name, len(values), max(values), float(np.mean(values)), census.evaluations)
        for name, values in fitness.items()
    ]


class Run:
    """Killed at any moment, it loses only the generation under way."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.plan = self._read(Plan, folder / PLAN_FILE)

    @classmethod
    def begin(cls, folder: Path, level: Level, trainer: type[Trainer], settings: Strict, seed: int) -> Self:
        plan = Plan(
            game=level.rulebook.name,
            trainer=trainer.name,
            settings=settings.model_dump(),
            seed=seed,
            level=level.text,
            physics=level.settings.model_dump(),
        )
        if folder.is_dir() and any(folder.iterdir()):
            is_run = (folder / PLAN_FILE).exists()
            remedy = "Resume that run, or choose another folder." if is_run else "Choose a new or empty one."
            raise InputError("this folder is not empty", remedy, folder)
        _save(folder / PLAN_FILE, plan.model_dump_json(indent=2))
        return cls(folder)

    @cached_property
    def trainer(self) -> Trainer:
        kind = find_trainer(find_game(self.plan.game), self.plan.trainer)
        settings = checked(kind.Settings, self.plan.settings, self.folder / PLAN_FILE)
        return kind(stage_of(self.level_file(self.plan.level)), settings, self.plan.seed)

    def level_file(self, text: str) -> LevelFile:
        """An unsaved level with the run's physics."""
        game = find_game(self.plan.game)
        file, usual = LevelFile.from_text(text, game), game.settings().model_dump()
        own = {name: value for name, value in self.plan.physics.items() if value != usual.get(name)}
        return replace(file, draft=Draft(file.draft.glyphs, own))

    @property
    def generations(self) -> int:
        names = (_GENERATION_FILE.fullmatch(path.name) for path in self.folder.iterdir())
        return max((int(name[1]) for name in names if name), default=0)

    def census(self, generation: int) -> Census:
        return self._read(Census, self._file_of(generation))

    def history(self) -> list[Milestone]:
        """A row is written before its generation's file, so one cut short is either redone or past the end."""
        found, last, path = {}, self.generations, self.folder / HISTORY_FILE
        for row in csv.reader(path.read_text("utf-8", "replace").splitlines() if path.exists() else ()):
            with suppress(ValueError):
                generation, population, size, best, mean, evaluations = row
                milestone = Milestone(
                    int(generation), population, int(size), float(best), float(mean), int(evaluations)
                )
                found[milestone[:2]] = milestone
        return [it for it in found.values() if it.generation <= last]

    def advance(self, until: int, crew: Crew) -> Iterator[Census]:
        """Each generation that is still to do, once it is saved."""
        done = self.generations
        census = self.census(done) if done else None
        for generation in range(done + 1, until + 1):
            crew.check()
            census = self.trainer.next(census, crew)
            self._log(census)
            _save(self._file_of(generation), census.model_dump_json())
            yield census

    def _file_of(self, generation: int) -> Path:
        return self.folder / f"generation_{generation:04}.json"

    def _read(self, model: type[Model], path: Path) -> Model:
        return checked(model, read_bytes(path, MOST_BYTES), path)

    def _log(self, census: Census) -> None:
        path = self.folder / HISTORY_FILE
        with reporting_failure(path), path.open("a", encoding="utf-8") as file:
            if not file.tell():
                file.write(",".join(Milestone._fields))
            # The line end comes first, so that no row joins one that was cut short.
            file.writelines("\n" + ",".join(map(str, milestone)) for milestone in milestones_of(census))


def _save(path: Path, text: str) -> None:
    with reporting_failure(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically({path: text.encode()})
