"""The contract between a game's players and everything that uses them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple, Protocol

from engines.environment import Environment
from engines.game import Game
from evolution.jobs import JobContext
from evolution.methods.edits import Edit, Series, more_time
from evolution.methods.probe import Probe
from evolution.methods.trainer import Trainer
from evolution.results.model import Finding, PersonaResult, ProbeResult
from evolution.results.solution import Solution
from evolution.results.store import Store
from evolution.settings.personas import USUAL_PERSONAS
from levels.errors import InputError
from levels.level import Level
from levels.shapes import Box
from levels.yaml_file import Strict


class Words(NamedTuple):
    """What the results mean in a game."""

    beatable: str = "A winning run was found, and won again when played back."
    no_route: str = "Even a perfect player whom no enemy can hurt cannot reach the goal."
    heat: str = "Deaths"  # the heatmap's label
    heat_help: str = "Where runs fail."
    fitness: str = "In a section, passing is worth 1, speed and pickups add to that, and a failure earns part of 0.4."


class Study(NamedTuple):
    """Measures a claim that the manual makes."""

    help: str
    run: Callable[[JobContext, int], dict[str, float | str]]  # given a seed; returns figures by their labels


class CutOut(Protocol):
    """A part of a level, as a small level with a spawn and goal of its own."""

    def box_in(self, level: Level) -> Box: ...

    def __call__(self, level: Level) -> Level:
        """Of any edited version."""


def step_once(env: Environment) -> None:
    """A warm-up for the kernels that replays use."""
    env.advance(env.start(), 0)


class Method(ABC):
    probe: type[Probe[Any, Any]]
    classic_probe: type[Probe[Any, Any]] | None = None  # the source system's method, for the `classic` preset
    kernels: Path  # the folder of its compiled loops
    usual_personas: tuple[str, ...] = USUAL_PERSONAS
    style: type[Strict] = Strict  # what a persona can set under `games` for this game
    words: Words = Words()
    trainers: tuple[type[Trainer], ...] = ()  # the first is the usual one
    studies: Mapping[str, Study] = MappingProxyType({})

    @staticmethod
    @abstractmethod
    def solve(env: Environment, budget: int, context: JobContext) -> Solution:
        """`budget` is in frames of a side-view game, or as much time. Depends on no seed, and uses no workers."""

    def solutions(self, env: Environment, budget: int, context: JobContext, store: Store) -> Iterator[Solution]:
        """The solution, after one that has only its verdict and win if those are known sooner."""
        yield self.solve(env, budget, context)

    @abstractmethod
    def warm_ups(self) -> list[Callable[[Environment], object]]:
        """Brief work that calls every kernel. Each is compiled in a process of its own."""

    @abstractmethod
    def benchmark(self, env: Environment) -> Callable[[], int]:
        """For `bench`: what plays a population once, on any thread, and returns the frames played."""

    def pretrained(self, game: Game) -> object:
        """What its players know beforehand. A stored result holds only while this stays the same."""
        return None

    def pretrain(self, game: Game, rounds: int | None, resumes: bool, context: JobContext) -> None:
        """Train that again, and replace the shipped file."""
        raise InputError(f"the players of {game.name} know nothing beforehand", "There is nothing to pretrain.")

    def can_suggest(self, game: Game) -> bool:
        return False

    def edits(self, level: Level, region: Box) -> Iterable[Edit]:
        """The edits from which suggestions are made. Those that leave the region are dropped."""
        return ()

    def remedies(self, env: Environment, result: ProbeResult, finding: Finding) -> Iterable[Series]:
        """Changes that might mend a finding, the likeliest first. Only the first few are tried."""
        return [more_time(env.level)] if finding.cause == "timeout" else []

    def challenges(self, env: Environment, played: PersonaResult, region: Box) -> Iterable[Series]:
        """Likewise, changes that might make the level harder for a persona. Those outside the region are dropped."""
        return ()

    def cut_out(self, env: Environment, result: ProbeResult, box: Box) -> CutOut | None:
        """Makes a small level of this part of any edited version, on which edits are tried quickly."""
        return None

    def stretch(self, env: Environment, box: Box) -> Level:
        """The level, narrowed to a selection."""
        raise InputError(f"A level of {env.game.name} can only be probed whole", "Press F5.")
