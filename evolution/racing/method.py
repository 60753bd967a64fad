"""The method of `racing`."""

from collections.abc import Callable, Iterable
from pathlib import Path
from types import MappingProxyType

from engines.environment import Environment
from engines.game import Game
from engines.records import new
from evolution.jobs import JobContext, threads
from evolution.methods.edits import Edit, Series
from evolution.methods.method import Method, Study, Words
from evolution.racing import kernels, pretraining
from evolution.racing.cars import CarBatch
from evolution.racing.drivers import FLAWLESS, RacingStyle
from evolution.racing.edits import track_edits
from evolution.racing.generalising import coevolution_study
from evolution.racing.kernels.drive import Habits
from evolution.racing.probe import ClassicRacingProbe, RacingProbe
from evolution.racing.remedies import track_challenges, track_remedies
from evolution.racing.solver import solve
from evolution.racing.trainers import CoevolutionTrainer, TrackTrainer
from evolution.racing.xor import xor_study
from evolution.results.model import Finding, PersonaResult, ProbeResult
from levels.level import Level
from levels.shapes import Box

BENCH_SEEDS = range(8)


def _drive(env: Environment) -> None:
    CarBatch(pretraining.pretrained_cars()[:1]).race(env, FLAWLESS)


def _search(env: Environment) -> None:
    with threads(1) as context:
        solve(env, 1, context)


class RacingMethod(Method):
    probe, classic_probe = RacingProbe, ClassicRacingProbe
    solve = staticmethod(solve)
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

    def warm_ups(self) -> list[Callable[[Environment], object]]:
        return [_drive, _search]

    def benchmark(self, env: Environment) -> Callable[[], int]:
        """The pretrained cars, with rays and network on every frame."""
        batch = CarBatch(pretraining.pretrained_cars())
        habits = new(Habits, least_steering=-1, most_steering=1, least_pedal=-1, most_pedal=1, think_frames=1)
        return lambda: int(batch.race(env, habits, BENCH_SEEDS).frames.sum())

    def pretrained(self, game: Game) -> object:
        return pretraining.pretrained_cars()

    def pretrain(self, game: Game, rounds: int | None, resumes: bool, context: JobContext) -> None:
        pretraining.pretrain(rounds or pretraining.ROUNDS, resumes, context)

    def can_suggest(self, game: Game) -> bool:
        return True

    def edits(self, level: Level, region: Box) -> Iterable[Edit]:
        return track_edits(level, region)

    def remedies(self, env: Environment, result: ProbeResult, finding: Finding) -> Iterable[Series]:
        return track_remedies(env, result, finding)

    def challenges(self, env: Environment, played: PersonaResult, region: Box) -> Iterable[Series]:
        return track_challenges(env, played, region)
