"""A forecast of a probe's result, from a few attempts."""

from collections.abc import Iterable

from evolution.results.model import DeathSpot, HeatSpot, PersonaResult
from evolution.results.replay import Result
from evolution.settings.personas import Persona

LEAST_ESTIMATED_CHANGE = 0.1  # of difficulty; less is likely to be chance


class PersonaEstimate(Result):
    """Its fields mean what those of a `PersonaResult` do."""

    persona: Persona
    attempts: int
    clear_rate: float
    difficulty: float | None
    deaths: list[DeathSpot]
    heat: list[HeatSpot] | None = None

    @classmethod
    def of(cls, result: PersonaResult) -> "PersonaEstimate":
        return cls(**{name: getattr(result, name) for name in cls.model_fields})


class Estimate(Result):
    difficulty: float | None = None
    change: float | None = None  # since the earlier result; None unless both have a difficulty
    may_be_chance: bool = False  # the change is known to be no more than sampling explains
    personas: dict[str, PersonaEstimate]

    @property
    def shows_a_change(self) -> bool:
        return abs(self.change or 0) >= LEAST_ESTIMATED_CHANGE and not self.may_be_chance

    @classmethod
    def of(cls, results: Iterable[PersonaResult]) -> "Estimate":
        """The personas' figures alone."""
        return cls(personas={it.persona.name: PersonaEstimate.of(it) for it in results})
