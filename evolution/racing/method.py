"""The method of `racing`."""

from collections.abc import Callable, Iterable
from pathlib import Path
from types import MappingProxyType

from engines.game import Game
from engines.records import new
from engines.stage import Stage
from evolution.crew import Crew, threads
from evolution.methods.method import Method, Study, Words
from evolution.racing import kernels, school
from evolution.racing.cars import Field
from evolution.racing.drivers import FLAWLESS, RacingStyle
from evolution.racing.generalising import coevolution_study
from evolution.racing.kernels.drive import Habits
from evolution.racing.probe import RacingProbe
from evolution.racing.solver import solve
from evolution.racing.strokes import track_strokes
from evolution.racing.trainers import CoevolutionTrainer, TrackTrainer
from evolution.racing.xor import xor_study
from evolution.results.solution import Solution
from evolution.suggest.strokes import Stroke
from levels.level import Level
from levels.shapes import Box

BENCH_SEEDS = range(8)


def _drive(stage: Stage) -> None:
    Field(school.shipped_cars()[:1]).race(stage, FLAWLESS)


def _search(stage: Stage) -> None:
    with threads(1) as crew:
        solve(stage, 1, crew)


class RacingMethod(Method):
    probe = RacingProbe
    kernels = Path(kernels.__path__[0])
    style = RacingStyle
    words = Words(
        beatable="A drive to the finish was found, and finished again when played back.",
        no_route="The road from the start does not lead to a finish.",
        heat="Crashes",
        heat_help="The pieces on which drives end. A dot marks where each car stopped.",
        fitness="The share of the track driven, plus about 1 for finishing. The more haste, the more speed adds.",
    )
    trainers = CoevolutionTrainer, TrackTrainer
    studies = MappingProxyType(
        {
            "xor": Study("How often and how soon NEAT solves XOR, beside its paper's figure.", xor_study),
            "coevolution": Study(
                "The unseen tracks finished by co-evolved cars, and by cars trained on one track.", coevolution_study
            ),
        }
    )

    def solve(self, stage: Stage, budget: int, crew: Crew) -> Solution:
        return solve(stage, budget, crew)

    def exercises(self) -> list[Callable[[Stage], object]]:
        return [_drive, _search]

    def workout(self, stage: Stage) -> Callable[[], int]:
        """The shipped cars, with rays and network on every frame."""
        field = Field(school.shipped_cars())
        habits = new(Habits, least_steering=-1, most_steering=1, least_pedal=-1, most_pedal=1, think_frames=1)
        return lambda: int(field.race(stage, habits, BENCH_SEEDS).frames.sum())

    def knowledge(self, game: Game) -> object:
        return school.shipped_cars()

    def school(self, game: Game, rounds: int | None, resumes: bool, crew: Crew) -> None:
        school.school(rounds or school.TERMS, resumes, crew)

    def can_suggest(self, game: Game) -> bool:
        return True

    def strokes(self, level: Level, region: Box) -> Iterable[Stroke]:
        return track_strokes(level, region)
