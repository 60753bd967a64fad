"""The shipped cars. A probe starts from them, so that it measures the track and not the luck of a learner."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from engines.racing import senses
from engines.racing.game import RACING
from engines.racing.practice import sound_layout
from engines.stage import Stage
from evolution.crew import Crew, Progress
from evolution.neat.genome import Genome
from evolution.players.personas import USUAL_PANEL, load_persona
from evolution.racing import tracks
from evolution.racing.cars import Field, Results, neat_for
from evolution.racing.census import CarGenome
from evolution.racing.coevolution import Rivalry
from evolution.racing.drivers import habits_of
from levels.files import write_atomically
from levels.level import Level
from levels.yaml_file import FORMAT_VERSION, FormatVersion, Strict
from resources import RESOURCES

FILE = RESOURCES / "instincts" / "racing.json"
TERMS, TERM_GENERATIONS = 8, 15  # for each kind of driver
CARS, TRACKS, PIECES = 100, 20, 12
EXAM_TRACKS, GRADUATES = 100, 4


class _Garage(Strict):
    version: FormatVersion = FORMAT_VERSION
    senses: tuple[str, ...]
    cars: tuple[CarGenome, ...]


@cache
def shipped_cars() -> tuple[Genome, ...]:
    garage = _Garage.model_validate_json(FILE.read_bytes())
    if garage.senses != senses.LABELS:
        raise RuntimeError(f"{FILE.name} is for other senses; run `playprobe school --game racing`")
    return garage.cars


def _ranked(rivalry: Rivalry, genomes: list[Genome], random: np.random.Generator, crew: Crew) -> list[Genome]:
    """By how they do on fresh tracks, the best first."""
    field = Field(list(dict.fromkeys(genomes)))
    stages = [tracks.stage_for(sound_layout(PIECES, random), rivalry.like) for _ in range(EXAM_TRACKS)]
    heats = crew.map(lambda heat: field.race(stages[heat], rivalry.habits, [heat]), range(EXAM_TRACKS))
    fitness = Results.joined(list(heats)).fitness(rivalry.haste)
    return [field.genomes[car] for car in np.argsort(-fitness, kind="stable")]


def _rivalries(like: Level) -> Iterator[Rivalry]:
    """From flawless hands to the sloppiest. Started with sloppy ones, cars learn only to creep."""
    flawless = Rivalry(like, neat_for(CARS), TRACKS, PIECES)
    yield flawless
    for name in reversed(USUAL_PANEL):
        persona = load_persona(RESOURCES / "personas" / RACING.name / f"{name}.yaml")
        yield flawless._replace(habits=habits_of(persona, Stage(like)), haste=persona.haste)


def school(terms: int, resumes: bool, crew: Crew) -> None:
    """One population co-evolves with each kind of driver in turn, and meets new tracks each term."""
    random, kept = np.random.default_rng(0), list[Genome]()
    rivalries, cars = list(_rivalries(RACING.practice_level(random))), list(shipped_cars() if resumes else ())
    for turn, rivalry in enumerate(rivalries):
        champions: list[Genome] = []
        for term in range(terms):
            crew.tell(Progress("Evolving", (turn + term / terms) / len(rivalries)))
            # With those kept among the founders, no innovation number of theirs is given out again.
            founded = rivalry._replace(founders=[*kept, *champions, *cars[: CARS // 2]])
            *_, (season, _) = founded.seasons(TERM_GENERATIONS, random, crew)
            cars = _ranked(rivalry, [*champions, *season.cars.genomes], random, crew)
            champions.append(cars[0])
        kept += cars[:GRADUATES]
    garage = _Garage(senses=senses.LABELS, cars=tuple(dict.fromkeys(kept)))
    write_atomically({FILE: garage.model_dump_json().encode() + b"\n"})
    shipped_cars.cache_clear()
