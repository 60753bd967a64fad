"""A probe's result together with the version of the level that it is about."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engines.environment import Environment
from evolution.analysis.compare import Probed
from evolution.analysis.findings import about_the_solution
from evolution.results.model import Finding, PersonaResult, ProbeResult
from evolution.results.observation import Observer
from evolution.results.solution import Solution
from levels.draft import Draft
from levels.shapes import Box


@dataclass(frozen=True, eq=False)
class Solved:
    env: Environment
    solution: Solution
    _findings: dict[bool, list[Finding]] = field(default_factory=dict)

    @cached_property
    def reachable(self) -> NDArray[np.bool_]:
        return self.solution.reachable(self.env.level)

    def findings(self, is_won: bool) -> list[Finding]:
        if is_won not in self._findings:
            self._findings[is_won] = list(about_the_solution(self.solution, self.env, is_won))
        return self._findings[is_won]


@dataclass(frozen=True, eq=False)
class Outcome:
    draft: Draft
    fingerprint: str  # of the whole level, also when only a stretch was probed
    env: Environment
    result: ProbeResult
    observers: dict[str, list[Observer]]
    stretch: Box | None = None
    when: str = ""
    key: str = ""  # of the whole level's probe
    stroke: int | None = None  # of a live probe: the document's, when it began
    is_listed: bool = True  # among the versions to compare with; false for a live probe of unsaved edits

    @cached_property
    def solved(self) -> Solved:
        return Solved(self.env, self.result.solution)

    @property
    def probed(self) -> Probed:
        return Probed(self.env.level, self.result)

    def is_the_same_as(self, other: "Outcome") -> bool:
        return (self.key, self.stretch) == (other.key, other.stretch)

    def is_comparable_with(self, other: "Outcome") -> bool:
        def method(outcome: Outcome) -> tuple[object, ...]:
            plays = {name: (one.persona.play, one.persona.games) for name, one in outcome.result.personas.items()}
            return outcome.result.preset, outcome.stretch, plays

        return method(self) == method(other)

    def shown(self, hidden: frozenset[str]) -> list[PersonaResult]:
        return [one for name, one in self.result.personas.items() if name not in hidden and one.attempts]
