"""A task holds all that it needs as plain data, so it gives the same answer on any machine."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Generic, NamedTuple, TypeVar

from engines.registry import find_game
from engines.stage import Stage
from evolution.crew import Crew
from evolution.methods.method import Request
from evolution.methods.registry import method_of
from evolution.players.personas import Persona
from evolution.probing.presets import Preset
from evolution.probing.probe import probe_key
from evolution.results.model import ProbeResult
from evolution.results.replay import Result
from evolution.results.solution import Solution
from evolution.results.store import Store
from evolution.seeds import key_of
from evolution.warm_up import warm_up
from levels.level import Level
from levels.portable import PortableLevel

Answer = TypeVar("Answer", bound=Result)


class Done(NamedTuple, Generic[Answer]):
    answer: Answer
    steps: int = 0  # frames simulated


def level_of(portable: PortableLevel) -> Level:
    return portable.level(find_game(portable.game))


@dataclass(frozen=True)
class Task(ABC, Generic[Answer]):
    answer: ClassVar[type[Result]]
    is_stored: ClassVar[bool] = True  # false if whoever asks keeps the answer

    level: PortableLevel

    @property
    def key(self) -> str:
        return key_of(self)

    @abstractmethod
    def work(self, stage: Stage, crew: Crew, store: Store) -> Done[Answer]: ...

    def perform(self, crew: Crew, store: Store) -> Done[Answer]:
        stage = Stage(level_of(self.level))
        warm_up(stage.game, crew)
        return self.work(stage, crew, store)


@dataclass(frozen=True)
class ProbeTask(Task[ProbeResult]):
    answer = ProbeResult

    personas: list[Persona]
    preset: Preset
    seed: int | None

    @property
    def key(self) -> str:
        return probe_key(level_of(self.level), self.personas, self.preset, self.seed)

    def work(self, stage: Stage, crew: Crew, store: Store) -> Done[ProbeResult]:
        probe = method_of(stage.game).probe(stage, Request(self.personas, self.preset, self.seed, crew, store))
        return Done(probe.run(), probe.steps)


@dataclass(frozen=True)
class SolveTask(Task[Solution]):
    answer = Solution

    budget: int

    def work(self, stage: Stage, crew: Crew, store: Store) -> Done[Solution]:
        solution = method_of(stage.game).solve(stage, self.budget, crew)
        return Done(solution, solution.steps)
