"""A kind of training run. Its last saved generation holds all that it knows, so resuming changes nothing."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np
from pydantic import JsonValue

from engines.environment import Environment
from evolution.jobs import NEVER, JobContext, Stop
from evolution.results.observation import ReplaySet
from evolution.results.replay import Result
from evolution.seeds import seed_of
from evolution.settings.personas import Persona
from levels.yaml_file import FORMAT_VERSION, FormatVersion, Strict


class Member(Result):
    fitness: float  # higher is better
    figures: dict[str, float | str] = {}  # columns for people to read, such as its weights
    level: str | None = None  # its text, if it is a level
    genome: JsonValue = None


class SavedGeneration(Result):
    """One generation, after it has been judged."""

    version: FormatVersion = FORMAT_VERSION
    generation: int  # from 1
    caption: str = ""  # such as the level that it played
    record: int | None = None  # the generation with the best member so far, where generations can be compared
    populations: dict[str, list[Member]]  # by a plural label; the best of each first
    evaluations: int  # games played for this generation
    state: JsonValue = None  # whatever else the next generation needs, such as innovation numbers


class Curriculum(Strict):
    """Where to read the list of levels, and how."""

    path: str
    game: str | None = None
    dialect: str | None = None


class Trainer(ABC):
    name: ClassVar[str]
    help: ClassVar[str]
    Settings: ClassVar[type[Strict]]  # flat: numbers, flags and `Literal`s, each with a default
    generations: ClassVar[int]  # of a usual run
    infeasible: ClassVar[tuple[str, ...]] = ()  # populations that break the rules, and are kept only to breed from
    takes_knobs: ClassVar[bool] = False  # the classic method's; and with them a persona and a curriculum

    def __init__(
        self,
        env: Environment,
        settings: Strict,
        seed: int,
        persona: Persona | None = None,
        curriculum: Curriculum | None = None,
    ) -> None:
        self.env, self.settings, self.seed = env, settings, seed
        self.persona, self.curriculum = persona, curriculum

    def random(self, generation: int) -> np.random.Generator:
        return np.random.default_rng(seed_of(self.seed, generation))

    @abstractmethod
    def next(self, last: SavedGeneration | None, context: JobContext) -> SavedGeneration | None:
        """Breed from `last` and judge the young, alike with any number of workers. None if nothing is left to learn."""

    @abstractmethod
    def watch(self, saved: SavedGeneration, population: str, member: int, stop: Stop = NEVER) -> ReplaySet | None:
        """That member at play, or being played. None if there is nothing to see."""
