"""The parts that a method supplies for a probe. `evolution.probing` calls them in order."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from engines.environment import Environment
from evolution.analysis.findings import explain
from evolution.jobs import Generation, JobContext
from evolution.results.coverage import Coverage
from evolution.results.model import WHOLE_LEVEL, Curve, Finding, Jump, PersonaResult, ProbeResult
from evolution.results.observation import Observer, ReplaySet
from evolution.results.replay import Result
from evolution.results.solution import Solution
from evolution.results.store import Store
from evolution.settings.personas import Persona
from evolution.settings.presets import Classic, Preset

Genome = TypeVar("Genome")
Batch = TypeVar("Batch")


@dataclass
class ProbeRequest:
    personas: list[Persona]
    preset: Preset
    seed: int | None
    context: JobContext
    store: Store


class Learned(Result, Generic[Genome]):
    genome: Genome
    curve: Curve
    steps: int  # frames simulated
    seconds: float  # of processor time


@dataclass(eq=False)
class Learner(ABC, Generic[Genome]):
    """One run of evolution, for one persona on one section. Several show how much of a result is chance."""

    probe: "Probe[Any, Any]"
    persona: Persona
    number: int
    seed: int
    section: str = WHOLE_LEVEL

    def __post_init__(self) -> None:
        self.env, self.context, self.steps = self.probe.env, self.probe.context, 0
        self.learned: Learned[Genome]  # the pipeline sets it, from `run` or from the store
        self._curve = Curve(best=[], mean=[], win_share=[], progress=[])

    @property
    def key(self) -> str | None:
        """Equal for learners that would learn the same, which is then done once and stored. None if it is not kept."""
        return None

    @abstractmethod
    def evolve(self) -> Genome:
        """Calls `report` after each generation, and counts its frames in `steps`."""

    def report(self, best: float, mean: float, wins: float, progress: float, replays: Callable[[], ReplaySet]) -> None:
        curve, whose = self._curve, (self.persona.name, self.section, self.number)
        columns = curve.best, curve.mean, curve.win_share, curve.progress
        for column, value in zip(columns, (best, mean, wins, progress), strict=True):
            column.append(float(value))
        self.context.report(Generation(*whose, len(curve.best), best, mean, list(curve.exams), replays))

    def run(self) -> Learned[Genome]:
        began, genome = time.thread_time(), self.evolve()
        seconds = time.thread_time() - began
        return self.probe.learned_type(genome=genome, curve=self._curve, steps=self.steps, seconds=seconds)


AnyLearner = TypeVar("AnyLearner", bound=Learner[Any])


class Probe(ABC, Generic[AnyLearner, Batch]):
    """One probe of one level. Its result must not depend on the number of workers.

    Personas go at their own pace, so a method that is given one may be called for several at once.
    """

    learned_type: ClassVar[type[Learned[Any]]] = Learned  # with its genome's type, if learners have keys

    def __init__(self, env: Environment, request: ProbeRequest) -> None:
        self.env, self.personas, self.preset = env, request.personas, request.preset
        self.seed, self.context, self.store = request.seed, request.context, request.store
        self.steps = 0  # frames simulated
        self.solution: Solution  # the pipeline sets it, while `prepare` may still be at work

    @property
    def classic(self) -> Classic:
        """The settings of a method's classic probe."""
        return self.preset.classic or Classic()

    def prepare(self) -> None:
        """Work that needs no solution and no other worker, and so is done beside the solver."""

    def is_playable(self) -> bool:
        """False if there is no point in making attempts."""
        return self.solution.verdict != "no-route"

    @abstractmethod
    def learners(self, persona: Persona) -> list[AnyLearner]: ...

    @abstractmethod
    def batches(self, persona: Persona, learners: list[AnyLearner]) -> Iterable[Callable[[], Batch]]:
        """The persona's attempts, in parts that workers play at the same time."""

    def further_batches(self, persona: Persona, played: list[Batch]) -> Iterable[Callable[[], Batch]]:
        """Called after each round of batches, until it gives no more."""
        return ()

    @abstractmethod
    def summarise(self, persona: Persona, learners: list[AnyLearner], batches: list[Batch]) -> PersonaResult: ...

    def early_coverage(self, persona: Persona, played: list[Batch]) -> Iterable[Callable[[], object]]:
        """Work for `cover` that needs no other persona, and so need not wait for them."""
        return ()

    def cover(self, results: Mapping[str, PersonaResult]) -> tuple[Coverage | None, Iterable[Finding]]:
        """Tries the parts of the level that the attempts left out."""
        return None, ()

    def blame(self, results: dict[str, PersonaResult]) -> tuple[dict[str, PersonaResult], list[Jump]]:
        """The results with their `misses`, and the jumps that those refer to."""
        return results, []

    def findings(self, results: Mapping[str, PersonaResult], is_won: bool, jumps: list[Jump]) -> Iterable[Finding]:
        return explain(self.env, self.solution, is_won, results, jumps)

    @abstractmethod
    def observers(self, result: ProbeResult) -> dict[str, list[Observer]]:
        """By persona; the run with seed n used observer n modulo their number. `result` may be from the store."""
