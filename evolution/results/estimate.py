"""A forecast of a probe's result, from a few attempts."""

from evolution.results.model import DeathSpot, HeatSpot, PersonaResult
from evolution.results.replay import Result
from evolution.settings.personas import Persona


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
    difficulty: float | None
    change: float | None  # since the earlier result; None unless both have a difficulty
    personas: dict[str, PersonaEstimate]
