"""The contract between a game's players and everything that uses them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from engines.game import Game
from engines.stage import Stage
from evolution.crew import Crew
from evolution.players.personas import USUAL_PANEL, Persona
from evolution.probing.presets import Preset
from evolution.probing.statistics import DECIMALS
from evolution.results.model import Finding, Jump, PersonaResult, ProbeResult
from evolution.results.showing import Sight
from evolution.results.solution import Solution
from evolution.results.store import Store
from evolution.suggest.strokes import Stroke
from evolution.training.trainer import Trainer
from levels.errors import InputError
from levels.level import Level
from levels.shapes import Box
from levels.yaml_file import Strict


@dataclass
class Request:
    personas: list[Persona]
    preset: Preset
    seed: int | None
    crew: Crew
    store: Store


class Probe(ABC):
    """One probe of one level. Its result must not depend on the number of workers."""

    def __init__(self, stage: Stage, request: Request) -> None:
        self.stage, self.personas, self.preset = stage, request.personas, request.preset
        self.seed, self.crew, self.store = request.seed, request.crew, request.store
        self.steps = 0  # frames simulated

    @abstractmethod
    def run(self) -> ProbeResult: ...

    @abstractmethod
    def sights(self, result: ProbeResult) -> dict[str, list[Sight]]:
        """By persona; the run with seed n used sight n modulo their number. `result` may be from the store."""

    def is_won(self, solution: Solution, results: Mapping[str, PersonaResult]) -> bool:
        """A persona's win counts too, once it has been played back."""
        fastest = ((one.runs, one.runs.fastest()) for one in results.values())
        return solution.verdict == "beatable" or any(
            run is not None and runs.replay(run).wins(self.stage) for runs, run in fastest
        )

    def conclude(
        self,
        solution: Solution,
        results: dict[str, PersonaResult],
        findings: list[Finding],
        jumps: list[Jump] | None = None,
    ) -> ProbeResult:
        is_won = self.is_won(solution, results)
        difficulties = [result.difficulty for result in results.values() if result.difficulty is not None]
        return ProbeResult(
            preset=self.preset.name,
            seed=self.seed,
            verdict="beatable" if is_won else solution.verdict,
            difficulty=round(float(np.mean(difficulties)), DECIMALS) if is_won else None,
            solution=solution,
            personas=results,
            jumps=jumps or [],
            findings=sorted(findings, key=lambda finding: -finding.severity),
        )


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
    run: Callable[[Crew, int], dict[str, float | str]]  # given a seed; returns figures by their labels


class Method(ABC):
    probe: type[Probe]
    kernels: Path  # the folder of its compiled loops
    panel: tuple[str, ...] = USUAL_PANEL
    style: type[Strict] = Strict  # what a persona can set under `games` for this game
    words: Words = Words()
    trainers: tuple[type[Trainer], ...] = ()  # the first is the usual one
    studies: Mapping[str, Study] = MappingProxyType({})

    @abstractmethod
    def solve(self, stage: Stage, budget: int, crew: Crew) -> Solution:
        """`budget` is in frames of a side-view game, or as much time. Depends on no seed, and uses no workers."""

    @abstractmethod
    def exercises(self) -> list[Callable[[Stage], object]]:
        """Brief work that calls every kernel. Each is compiled in a process of its own."""

    @abstractmethod
    def workout(self, stage: Stage) -> Callable[[], int]:
        """For `bench`: what plays a population once, on any thread, and returns the frames played."""

    def knowledge(self, game: Game) -> object:
        """What its players know beforehand. A stored result holds only while this stays the same."""
        return None

    def school(self, game: Game, rounds: int | None, resumes: bool, crew: Crew) -> None:
        """Train that knowledge again, and replace the shipped file."""
        raise InputError(f"the players of {game.name} know nothing beforehand", "There is nothing to school.")

    def can_suggest(self, game: Game) -> bool:
        return False

    def strokes(self, level: Level, region: Box) -> Iterable[Stroke]:
        """The edits from which suggestions are made. Those that leave the region are dropped."""
        return ()

    def stretch(self, stage: Stage, box: Box) -> Level:
        """The level, narrowed to a selection."""
        raise InputError(f"A level of {stage.game.name} can only be probed whole", "Press F5.")
