"""The method of `tileworld`: scripted and evolved teams, on fresh streams of coins."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from engines.environment import Environment
from engines.game import Game
from evolution.jobs import JobContext
from evolution.methods.edits import Series
from evolution.methods.method import Method, Words, step_once
from evolution.results.model import Finding, PersonaResult, ProbeResult
from evolution.tileworld import kernels, pretraining
from evolution.tileworld.matches import MatchRunner, exam_seeds, matches_on
from evolution.tileworld.probe import ClassicTeamProbe, TeamProbe
from evolution.tileworld.remedies import arena_challenges, arena_remedies
from evolution.tileworld.solver import solve
from evolution.tileworld.studies import STUDIES
from evolution.tileworld.teams import GENES, TeamStyle, flawless, pretrained_genome, save_pretrained, teams_of
from evolution.tileworld.trainer import TeamTrainer
from levels.shapes import Box

BENCH_MATCHES = 64


def _play(env: Environment) -> None:
    MatchRunner(env).play(teams_of(env, flawless("evolved")), matches_on(0), moves=1)


class TeamMethod(Method):
    probe, classic_probe = TeamProbe, ClassicTeamProbe
    solve = staticmethod(solve)
    kernels = Path(kernels.__path__[0])
    usual_personas = ("reactive", "partitioned", "evolved")
    style = TeamStyle
    words = Words(
        beatable="On some stream of coins, a match reached the target, and did again when played back.",
        no_route="No stream of coins would let even perfect players reach the target.",
        heat="Coins missed",
        heat_help="The value that expires in a match, on the quarter of the coin tiles that lose most.",
        fitness="The share of the target score that a team is on course for. Scripted teams do not learn.",
    )
    trainers = (TeamTrainer,)
    studies = STUDIES

    def warm_ups(self) -> list[Callable[[Environment], object]]:
        return [_play, step_once]

    def benchmark(self, env: Environment) -> Callable[[], int]:
        """The evolved team, which thinks once a move and not once a frame."""
        runner, team = MatchRunner(env), teams_of(env, flawless("evolved"))
        matches = matches_on(exam_seeds(0, BENCH_MATCHES))
        return lambda: runner.play(team, matches).log.actions.size * runner.move_frames

    def pretrained(self, game: Game) -> object:
        return pretrained_genome()

    def pretrain(self, game: Game, rounds: int | None, resumes: bool, context: JobContext) -> None:
        parent = pretrained_genome() if resumes else np.zeros(len(GENES))
        save_pretrained(pretraining.pretrain(game, parent, rounds or pretraining.ROUNDS, context))

    def remedies(self, env: Environment, result: ProbeResult, finding: Finding) -> Iterable[Series]:
        return arena_remedies(env, result, finding)

    def challenges(self, env: Environment, played: PersonaResult, region: Box) -> Iterable[Series]:
        return arena_challenges(env, played)
